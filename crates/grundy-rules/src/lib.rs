//! The rule language of grundy.

pub mod grid;
pub mod lanes;
pub mod memo;
mod operations;
pub mod program;
pub mod read;
pub mod recognise;
pub mod sequences;
mod sets;
mod sweep;
pub mod tables;
mod tally;
