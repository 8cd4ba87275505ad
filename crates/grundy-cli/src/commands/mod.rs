//! One module a command, each with its `Args` and its `run`.

pub mod batch;
pub mod calc;
pub mod compare;
pub mod count;
pub mod form;
pub mod formula;
pub mod games;
pub mod losing;
pub mod moves;
pub mod period;
pub mod play;
pub mod quotient;
pub mod serve;
pub mod solve;
pub mod sweep;
pub mod train;
pub mod values;
pub mod verify;
