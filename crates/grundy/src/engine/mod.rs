//! Algorithms that know no game by name.

pub(crate) mod kernel;
pub(crate) mod store;
