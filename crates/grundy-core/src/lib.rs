//! What every part of grundy shares: numbers, expressions, budgets and errors.
//!
//! Programs should depend on `grundy`, which re-exports the types that are promised to last.

pub mod budget;
mod calc;
mod error;
pub mod expr;
pub mod number;
pub mod pages;
pub mod parse;
pub mod syntax;
pub mod text;

pub use budget::{Budget, Progress};
pub use calc::{Calculation, calc, calc_value};
pub use error::{Error, ErrorKind, Result, Span};
pub use number::{Convention, Loopy, Nimber, Ordinal, Outcome, Value};
