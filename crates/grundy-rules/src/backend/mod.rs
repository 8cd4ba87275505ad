//! The ways to value a box of states. Each is tested against plain recursion over the walker's moves.

mod contract;
pub(crate) mod grid;
#[cfg_attr(
    not(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "native/absent.rs"
)]
mod native;
mod plain;
#[cfg(test)]
mod tests;
mod tiered;
mod vector;

pub(crate) use contract::{Backend, Goal};
use grundy_engine::heaps::kernel::Instructions;
pub(crate) use plain::Options;

use self::native::Mover;
use self::tiered::Tiered;
use crate::program::Program;

/// Which back end to use.
#[derive(Clone, Copy, Debug)]
pub enum BackendKind {
    /// One state at a time, by the walker.
    Plain,
    /// Hundreds of states at a time, with vector instructions, if the rules allow it.
    Vector(Instructions),
    /// Machine code, where there is a compiler.
    Compiled,
    /// As `Vector` until the work is enough to pay for compiling, and then whichever is faster.
    Tiered(Instructions),
}

impl Default for BackendKind {
    fn default() -> Self {
        Self::Tiered(Instructions::Auto)
    }
}

impl BackendKind {
    pub(crate) fn start(self, program: &Program, goal: Goal) -> Box<dyn Backend> {
        let (first, patience) = match self {
            Self::Plain => return Box::new(plain::Plain(goal)),
            Self::Vector(set) => (Some(set), u64::MAX),
            Self::Compiled => (None, 0),
            Self::Tiered(set) => (Some(set), native::cost(program)),
        };
        Box::new(Tiered::new(goal, first.filter(|_| !program.has_lists()), patience))
    }

    pub(crate) fn mover(self) -> Mover {
        match self {
            Self::Plain | Self::Vector(_) => Mover::default(),
            Self::Compiled => Mover::after(0),
            Self::Tiered(_) => Mover::after(1 << 16),
        }
    }
}
