//! The interpreter, which defines what rules mean. Every other way to run them is tested against it.

pub(crate) mod lists;
pub(crate) mod machine;
pub(crate) mod partitions;
