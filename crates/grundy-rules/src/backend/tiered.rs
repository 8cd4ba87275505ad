//! Compiles rules once that pays, and then sweeps with whichever of machine code and vectors is faster.
//!
//! The two are timed on neighbouring cells, again and again, since their speeds change as the states and the values
//! grow. They give the same values, so the clock changes no answer.

use std::time::Duration;

use grundy_core::{Budget, ErrorKind, Result};
use grundy_engine::heaps::kernel::Instructions;

use super::contract::{Backend, Goal};
use super::grid::{Grid, TRIED, UNKNOWN};
use super::native::Native;
use super::plain::Plain;
use super::vector::Vector;
use crate::program::Program;

/// How long each is timed for, and how many times as long the faster then runs.
const TRIAL: Duration = Duration::from_millis(2);
const LEAD: u32 = 24;

pub(super) struct Tiered {
    goal: Goal,
    /// The back end that needs no compiling, once it has been used, and its instructions if it is the vector one.
    first: Option<Box<dyn Backend>>,
    set: Option<Instructions>,
    native: Option<Native>,
    /// How many more steps of work come before compiling; `u64::MAX` for never.
    patience: u64,
    /// Whether vectors won the last trial, and for how much longer that holds.
    lead: (bool, Duration),
    /// About how many cells take the time of a trial.
    cells: usize,
}

impl Tiered {
    pub(super) fn new(goal: Goal, set: Option<Instructions>, patience: u64) -> Self {
        Self {
            goal,
            first: None,
            set,
            native: None,
            patience,
            lead: (false, Duration::ZERO),
            cells: 256,
        }
    }

    fn is_due(&self, grid: &Grid) -> bool {
        self.patience <= 8 * grid.len() as u64
    }

    fn first(&mut self, program: &Program) -> &mut dyn Backend {
        &mut **self.first.get_or_insert_with(|| match self.set {
            Some(set) => Box::new(Vector::new(program, self.goal.convention, set)),
            None => Box::new(Plain(self.goal)),
        })
    }

    fn native(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        budget: &Budget,
    ) -> Option<&mut Native> {
        if self.native.is_none() && self.is_due(grid) {
            self.native = Native::new(program, self.goal, grid);
            self.patience = if self.native.is_some() { 0 } else { u64::MAX };
            if self.native.is_some() {
                budget.log(|| "rules: compiled to machine code".to_owned());
                grid.swept = 0;
            }
        }
        self.native.as_mut()
    }

    /// Sweeps to `end` with one of the two, and gives the time. If vectors stop short, machine code goes on.
    fn timed(
        &mut self,
        by_vectors: bool,
        program: &Program,
        grid: &mut Grid,
        end: usize,
        budget: &Budget,
    ) -> Result<Duration> {
        let (start, began) = (grid.swept, budget.now());
        if by_vectors {
            let swept = self.first(program).sweep(
                program,
                grid,
                end,
                &budget.turn(Budget::STEPS_A_SECOND / 8),
            );
            // Machine code trusts that an earlier cell is known, unless it is marked.
            let is_marking = grid.has_failures && program.descent().order.is_some();
            let cells = &mut grid.cells[start..grid.swept];
            if cells.iter().fold(0, |all, cell| all | cell) >= UNKNOWN {
                cells
                    .iter_mut()
                    .filter(|cell| is_marking && **cell >= UNKNOWN)
                    .for_each(|cell| *cell |= TRIED);
                grid.swept = if is_marking { grid.swept } else { start };
            }
            swept.or_else(|error| {
                if error.kind() == ErrorKind::OutOfTime { budget.check() } else { Err(error) }
            })?;
        }
        self.native.as_mut().map_or(Ok(()), |native| native.sweep(program, grid, end, budget))?;
        Ok(budget.now() - began)
    }

    fn race(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        while grid.swept < end {
            grid.swept +=
                grid.cells[grid.swept..end].iter().take_while(|&&cell| cell < UNKNOWN).count();
            // The work of a cell may change along a row, so a trial takes whole rows' worth.
            let count = self.cells.next_multiple_of(if program.is_heap() {
                256
            } else {
                grid.layout.row()
            });
            let mut run = |this: &mut Self, by_vectors, count: usize| {
                let (start, stop) = (grid.swept, end.min(grid.swept + count));
                this.timed(by_vectors, program, grid, stop, budget)
                    .map(|time| (stop - start == count, time))
            };
            if !self.lead.1.is_zero() {
                let time = run(self, self.lead.0, 8 * count)?.1;
                self.lead.1 = self.lead.1.saturating_sub(time);
                self.cells = if time < 4 * TRIAL {
                    2 * self.cells
                } else if time > 16 * TRIAL {
                    self.cells / 2
                } else {
                    self.cells
                }
                .clamp(256, 1 << 22);
                continue;
            }
            // The first run of machine code catches its windows up.
            let [_, (_, compiled), (is_whole, vectors)] =
                [run(self, false, count)?, run(self, false, count)?, run(self, true, count)?];
            if is_whole {
                self.lead = (vectors < compiled, LEAD * vectors.max(compiled));
            }
        }
        Ok(())
    }
}

impl Backend for Tiered {
    fn sweep(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        let has_rival = self.set.is_some();
        match self.native(program, grid, budget) {
            Some(_) if has_rival => return self.race(program, grid, end, budget),
            Some(native) => return native.sweep(program, grid, end, budget),
            None => {}
        }
        if self.patience == u64::MAX {
            return self.first(program).sweep(program, grid, end, budget);
        }
        let turn = budget.turn(self.patience);
        let swept = self.first(program).sweep(program, grid, end, &turn);
        self.patience = self.patience.saturating_sub(turn.steps_taken().max(1 << 10));
        match swept {
            Err(error) if error.kind() == ErrorKind::OutOfTime && budget.check().is_ok() => {
                self.sweep(program, grid, end, budget)
            }
            swept => swept,
        }
    }

    fn follows_moves(&self, grid: &Grid) -> bool {
        self.is_due(grid)
    }

    fn settle(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        index: usize,
        budget: &Budget,
    ) -> Result<()> {
        if self.patience < u64::MAX {
            self.patience = self.patience.saturating_sub(1 << 10);
        }
        match self.native(program, grid, budget) {
            Some(_) if program.descent().order.is_some() => {
                self.sweep(program, grid, grid.len(), budget)
            }
            Some(native) => native.settle(program, grid, index, budget),
            None => Ok(()),
        }
    }
}
