//! Playing a game out: legal moves, typed moves, pictures, an opponent and drills.

pub(crate) mod board;
mod drawing;
mod legal;
mod opponent;
#[cfg(test)]
mod tests;
mod trainer;
mod typed;
mod wording;

pub use legal::LegalMoves;
pub use opponent::{Level, Opponent, Reply};
pub use trainer::{Drill, Marking, Question, Trainer};
