//! Stands in for the compiler where there is none.

use grundy_core::{Budget, Result};

use super::contract::Goal;
use super::grid::Grid;
use crate::program::Program;
use crate::walker::{Event, Flow};

pub(super) fn cost(_: &Program) -> u64 {
    u64::MAX
}

pub(super) enum Native {}

impl Native {
    pub(super) fn new(_: &Program, _: Goal, _: &mut Grid) -> Option<Self> {
        None
    }

    pub(super) fn sweep(&mut self, _: &Program, _: &mut Grid, _: usize, _: &Budget) -> Result<()> {
        match *self {}
    }

    pub(super) fn settle(&mut self, _: &Program, _: &mut Grid, _: usize, _: &Budget) -> Result<()> {
        match *self {}
    }
}

#[derive(Default)]
pub(crate) struct Mover {}

impl Mover {
    pub(super) fn after(_: u64) -> Self {
        Self {}
    }

    pub(super) fn walk(
        &mut self,
        program: &Program,
        state: &[i64],
        visit: &mut dyn FnMut(Event<'_>) -> Flow,
    ) -> Result<()> {
        program.walk(state, visit)
    }
}
