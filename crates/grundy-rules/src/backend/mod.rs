//! The ways to run rules. The walker defines the moves, and the others are tested against it.

pub(crate) mod grid;
mod plain;
#[cfg(test)]
mod tests;
mod vector;
mod walker;

use grundy_core::{Budget, Convention, Result};
use grundy_engine::heaps::kernel::Instructions;
pub(crate) use plain::Options;
pub use walker::{Event, Flow, GO_ON, STOP};

use self::grid::Grid;
use crate::program::Program;

/// Values the states of a box, from the bottom up.
pub(crate) trait Backend: Send {
    /// Goes on from [`Grid::swept`]. A state may be left unknown, and must be if it meets a fault or
    /// an option that is unknown.
    fn sweep(&mut self, program: &Program, grid: &mut Grid, budget: &Budget) -> Result<()>;
}

/// Which back end to use.
#[derive(Clone, Copy, Debug)]
pub enum BackendKind {
    /// One state at a time, by the walker.
    Plain,
    /// Hundreds of states at a time, with vector instructions.
    Vector(Instructions),
}

impl Default for BackendKind {
    fn default() -> Self {
        Self::Vector(Instructions::Auto)
    }
}

impl BackendKind {
    pub(crate) fn start(self, program: &Program, convention: Convention) -> Box<dyn Backend> {
        match self {
            Self::Plain => Box::new(plain::Plain(convention)),
            Self::Vector(set) => Box::new(vector::Vector::new(program, convention, set)),
        }
    }
}
