//! Rules as machine code, which Cranelift makes.
//!
//! `emit` writes a function that values a run of cells, or one that lists moves. For lists, number theory and the
//! `windows` along lines of cells, it calls back into the `runtime`.

mod code;
mod emit;
mod factors;
mod frame;
mod mover;
mod runtime;
mod windows;
mod worker;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use emit::cost;
use grundy_core::{Budget, Result};
pub(crate) use mover::Mover;
use worker::{Codes, Job, Worker};

use super::contract::Goal;
use super::grid::{Grid, Layout};
use crate::program::Program;

/// The work, in nanoseconds, that one thread does between looks at how the sweep is going, and that several do.
const STRETCH: u64 = 1 << 22;
const BAND: u64 = 1 << 26;
/// The least work in a row, or in a single heap, that is worth a thread.
const HEAVY_ROW: u64 = 20_000;
const HEAVY_HEAP: u64 = 2_000;

pub(super) struct Native {
    goal: Goal,
    codes: Codes,
    has_line: bool,
    workers: Vec<Worker>,
    /// The box that the workers' windows are about.
    layout: Layout,
    /// The work of a cell, in sixteenths of a nanosecond, in the last stretch.
    pace: u64,
}

impl Native {
    /// `None` if the rules cannot be compiled here.
    pub(super) fn new(program: &Program, goal: Goal, grid: &mut Grid) -> Option<Self> {
        let (has_line, workers, layout) =
            (emit::has_line(program), vec![Worker::new(program)], grid.layout.clone());
        let mut this =
            Self { goal, codes: Codes::default(), has_line, workers, layout, pace: 1 << 12 };
        let bits = grid.bits;
        let compiles =
            |job: &Job<'_>, _: &mut [Worker]| job.code(job.variant(bits, true)).is_some();
        (cost(program) < u64::MAX && this.work(program, grid, 1, &Budget::unlimited(), compiles))
            .then_some(this)
    }

    /// Hands `task` the job and so many workers, and then notes what they found.
    fn work<T>(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        threads: usize,
        budget: &Budget,
        task: impl FnOnce(&Job<'_>, &mut [Worker]) -> T,
    ) -> T {
        if self.layout != grid.layout {
            if (self.layout.origin, &self.layout.strides)
                != (grid.layout.origin, &grid.layout.strides)
            {
                self.workers.iter_mut().for_each(Worker::forget_windows);
            }
            self.layout = grid.layout.clone();
        }
        self.workers.resize_with(threads.max(self.workers.len()), || Worker::new(program));
        let workers = &mut self.workers[..threads];
        workers.iter_mut().for_each(|worker| {
            (worker.bits, worker.has_failed, worker.work) = (grid.bits, grid.has_failures, 0)
        });
        let job = Job {
            program,
            goal: self.goal,
            layout: &grid.layout,
            cells: code::shared(&mut grid.cells),
            codes: &self.codes,
            budget,
            has_line: self.has_line,
            is_shared: threads > 1,
            is_abandoned: false.into(),
        };
        let done = task(&job, workers);
        for worker in workers {
            grid.bits |= worker.bits;
            grid.has_failures |= worker.has_failed;
        }
        done
    }

    pub(super) fn settle(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        index: usize,
        budget: &Budget,
    ) -> Result<()> {
        self.work(program, grid, 1, budget, |job, workers| workers[0].run(job, index, 1, 1))
    }

    pub(super) fn sweep(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        let (row, mut cores) = (grid.layout.row(), None);
        while grid.swept < end {
            let (start, left) = (grid.swept, end - grid.swept);
            let is_heavy = if program.is_heap() {
                self.pace >= 16 * HEAVY_HEAP && !self.has_line
            } else {
                self.pace * row as u64 >= 16 * HEAVY_ROW && left >= 4 * row
            };
            let is_shared = is_heavy
                && start > 0
                && program.descent().order.is_some()
                && self.pace * left as u64 >= 16 * STRETCH;
            let threads =
                if is_shared { *cores.get_or_insert_with(|| budget.threads().min(16)) } else { 1 };
            let wanted = (16 * if threads > 1 { BAND } else { STRETCH } / self.pace) as usize;
            let count = wanted
                .min(4 * start + 1024)
                .max(if program.is_heap() || threads == 1 { 64 } else { 4 * threads * row })
                .min(left);
            self.work(program, grid, threads, budget, |job, workers| match workers {
                [only] => only.run(job, start, count, 1),
                _ => share(job, workers, start..start + count),
            })?;
            self.pace = (16
                * self.workers[..threads].iter().map(|worker| worker.work).sum::<u64>()
                / count as u64)
                .max(16);
            grid.swept += count;
            budget.report("positions", grid.swept as u64, Some(grid.len() as u64));
        }
        Ok(())
    }
}

/// Each thread takes the next row, and keeps a little behind the one before. Single heaps are dealt round instead.
fn share(job: &Job<'_>, workers: &mut [Worker], cells: std::ops::Range<usize>) -> Result<()> {
    let (threads, row) = (workers.len(), job.layout.row());
    let next = AtomicUsize::new(cells.start / row);
    let work = &|number: usize, worker: &mut Worker| {
        if job.program.is_heap() {
            let count = cells.len().saturating_sub(number).div_ceil(threads);
            return if count > 0 {
                worker.run(job, cells.start + number, count, threads)
            } else {
                Ok(())
            };
        }
        loop {
            let first = next.fetch_add(1, Relaxed) * row;
            let (start, end) = (first.max(cells.start), (first + row).min(cells.end));
            if start >= end || job.is_abandoned.load(Relaxed) {
                return Ok(());
            }
            worker.run(job, start, end - start, 1)?;
        }
    };
    std::thread::scope(|scope| {
        let started: Vec<_> = workers
            .iter_mut()
            .enumerate()
            .map(|(number, worker)| scope.spawn(move || work(number, worker)))
            .collect();
        started.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}
