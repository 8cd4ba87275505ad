//! The rule language of grundy. Programs should depend on `grundy`, which uses it.
//!
//! Rules pass through these stages, each of which knows only those before it:
//!
//! 1. `syntax` reads the text into clauses of syntax trees.
//! 2. [`form`] resolves their names and types, and gives the [`LoopForm`]. Parameters are still parameters.
//! 3. `run` evaluates that form, and `specialise` puts its parameters in.
//! 4. [`Program`] is the result, with what [`analysis`] proves about it. Its `walker` defines the moves.
//! 5. [`backend`] has the ways to value a box of states, and `shortcut` the ways to do less.
//! 6. [`Tables`] keeps the values, and searches whatever a back end leaves.

pub mod analysis;
pub mod backend;
pub mod form;
mod graph;
mod memo;
mod program;
mod rows;
mod run;
mod scattered;
mod setting;
mod shortcut;
mod specialise;
pub mod state;
mod syntax;
mod tables;
pub mod template;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
mod walker;

pub use backend::grid::WIN;
pub use form::LoopForm;
pub use program::Program;
pub use rows::{Rows, RowsLaw};
pub use setting::{Datum, Setting};
pub use state::{Parts, State, spell};
pub use tables::{Means, Tables};
pub use walker::{Event, Flow, GO_ON, STOP};
