//! Naturals of any size, nimbers, and the values of positions.

pub(crate) mod field;
mod loopy;
mod nat;
mod nimber;
pub(crate) mod ordinal;
pub(crate) mod parse;
mod value;

pub use loopy::Loopy;
pub(crate) use nat::Nat;
pub use nimber::Nimber;
pub use ordinal::Ordinal;
pub use value::{Convention, Outcome, Value};
