//! What every back end does.

use grundy_core::{Budget, Convention, Result};

use super::grid::Grid;
use crate::program::Program;

/// Values the states of a box, in the order of its cells.
pub(crate) trait Backend: Send {
    /// Goes on from [`Grid::swept`] to the cell `end`. A state may be left unknown, and must be if it meets a fault or
    /// an option that stays unknown.
    fn sweep(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        end: usize,
        budget: &Budget,
    ) -> Result<()>;

    /// Whether it values the options of a state first, wherever they are in the box.
    fn follows_moves(&self, _grid: &Grid) -> bool {
        false
    }

    /// If it follows moves, values the state at `index` and no more than that needs.
    fn settle(
        &mut self,
        _program: &Program,
        _grid: &mut Grid,
        _index: usize,
        _budget: &Budget,
    ) -> Result<()> {
        Ok(())
    }
}

/// What the cells of a box say.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub(crate) convention: Convention,
    /// Whether a state may be given any cell but 0 as soon as one move wins.
    pub(crate) stops_early: bool,
}
