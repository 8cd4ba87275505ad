//! The values of single heaps: tables, the vector kernel and proofs of periods.

pub mod all_but;
#[cfg(feature = "files")]
pub mod checkpoint;
pub mod code;
pub mod extended;
pub mod kernel;
pub mod law;
pub mod long;
pub mod octal;
pub mod pattern;
pub mod period;
pub mod splits;
pub mod store;
pub mod subtraction;
pub mod table;
pub mod wide;

pub use wide::xor_places;
