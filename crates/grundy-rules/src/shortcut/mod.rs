//! Ways to an answer that do less work than valuing every state.

mod marks;
mod probe;
mod runs;
#[cfg(test)]
mod tests;
mod translations;

pub(crate) use marks::Marks;
pub(crate) use probe::Probe;
pub(crate) use runs::Runs;
