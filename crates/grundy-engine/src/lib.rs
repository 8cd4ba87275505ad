//! The algorithms of grundy, which know no game by name.
//!
//! Programs should depend on `grundy`, which re-exports the types that are promised to last.

pub mod found;
pub mod heaps;
pub mod misere;
pub mod retrograde;
pub mod ruleset;
pub mod search;
