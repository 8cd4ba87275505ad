//! Automata that decide statements about natural numbers. Programs should depend on `grundy`.
//!
//! The numbers of a tuple are written in one [`Numeration`], each on its own [`Track`], and read side
//! by side from the most significant digit. Leading zeros never matter. A [`Formula`] of linear tests,
//! relations and quantifiers then describes a regular language, which a [`Decider`] builds.
//! [`plain`] decides the same formulas by the textbook method, and shares no algorithm with it.

mod automaton;
mod cells;
mod decide;
pub mod export;
mod formula;
mod learn;
mod linear;
mod numeration;
pub mod plain;
mod quantify;
mod relation;
#[cfg(test)]
mod tests;
mod tuples;

pub use automaton::Automaton;
pub use cells::{Cells, Stencil};
pub use decide::Decider;
pub use formula::{Formula, Shape, Test};
pub use learn::Guess;
pub use linear::{Linear, Track};
pub use numeration::Numeration;
pub use relation::{Relation, Row};
pub use tuples::Tuples;
