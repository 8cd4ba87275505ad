//! Mathematics that several games share.

pub(crate) mod columns;
pub(crate) mod players;
pub(crate) mod reach;
pub(crate) mod verdict;
pub(crate) mod zeckendorf;
