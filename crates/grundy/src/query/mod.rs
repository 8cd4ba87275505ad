//! The questions about a whole game, or about many positions of it.

pub mod batch;
pub(crate) mod certificate;
pub(crate) mod compare;
pub(crate) mod count;
pub(crate) mod form;
pub(crate) mod formula;
pub(crate) mod losing;
pub(crate) mod options;
pub(crate) mod quotient;
pub(crate) mod sequence;
pub(crate) mod sweep;
pub(crate) mod tabulation;
pub(crate) mod vertices;
