//! From a game's rules to a proved law. Programs should depend on `grundy`, which uses this crate.
//!
//! A law is guessed from a box of states, and proved by automata. Nothing rests on the guess:
//!
//! 1. `translate` turns rules into formulas, and `statements` says what a proof must show.
//! 2. `prover` decides those statements, and `rank` finds what falls with every move.
//! 3. `sample`, `marking` and `retrograde` solve boxes. From them `learn` guesses automata, `repair` mends a guess
//!    that fails far out, and `describe` finds formulas for people.
//! 4. [`find`] and [`check`] give those their turns, and report a [`Finding`].
//! 5. A [`Law`] answers for states of any size, and a [`Proof`] can be rechecked or written out.

mod check;
mod describe;
pub mod emit;
mod finding;
mod groundwork;
pub mod heaps;
mod law;
mod learn;
mod listing;
mod marking;
mod options;
mod phrase;
mod proof;
mod prover;
mod question;
mod rank;
mod repair;
mod retrograde;
mod sample;
mod search;
mod statements;
#[cfg(test)]
mod tests;
mod translate;

pub use check::check;
pub use finding::{Finding, Status};
pub use grundy_automata::export::arrows;
pub use grundy_automata::{Numeration, Relation, Row};
pub use law::Law;
pub use listing::Listing;
pub use options::{Left, Options};
pub use phrase::Phrase;
pub use proof::Proof;
pub use question::{MAX_ARITY, Question, Subject};
pub use search::{Aim, find};
pub use statements::Reading;
