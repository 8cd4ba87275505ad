//! A solver for impartial games.

mod budget;
mod engine;
mod error;

pub use budget::{Budget, Progress};
pub use error::{Error, ErrorKind, Result, Span};
