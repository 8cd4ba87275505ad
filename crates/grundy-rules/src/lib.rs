//! The rule language of grundy. Programs should depend on `grundy`, which uses it.
//!
//! Rules pass through these stages, each of which knows only those before it:
//!
//! 1. `syntax` reads the text into clauses of syntax trees.
//! 2. [`form`] resolves their names, and gives the [`LoopForm`]. Parameters are still parameters.
//! 3. [`Program`] is that form with its parameters set, and what [`analysis`] proves about it.
//! 4. [`backend`] has the plain walker, which defines the moves, and the ways to value a box of states.
//! 5. [`Tables`] keeps the values, and searches whatever a back end leaves.

pub mod analysis;
pub mod backend;
pub mod form;
mod graph;
mod memo;
mod program;
mod syntax;
mod tables;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use backend::grid::WIN;
pub use form::LoopForm;
pub use program::{Program, State, spell};
pub use tables::{Means, Tables};
