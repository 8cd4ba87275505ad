//! One thread's share of a compiled sweep.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};
use hashbrown::HashMap;

use super::code::Code;
use super::emit::{Tally, Variant};
use super::frame::{slot, status};
use super::runtime::Runtime;
use super::windows::Windows;
use crate::backend::contract::Goal;
use crate::backend::grid::{Layout, TRIED};
use crate::program::Program;

/// The sweeps that have been compiled for one program.
#[derive(Default)]
pub(super) struct Codes(Mutex<HashMap<Variant, Option<Arc<Code>>>>);

/// What all the threads of a sweep share.
pub(super) struct Job<'a> {
    pub(super) program: &'a Program,
    pub(super) goal: Goal,
    pub(super) layout: &'a Layout,
    pub(super) cells: &'a [AtomicU32],
    pub(super) codes: &'a Codes,
    pub(super) budget: &'a Budget,
    pub(super) has_line: bool,
    pub(super) is_shared: bool,
    /// Set by a thread that has had to stop.
    pub(super) is_abandoned: AtomicBool,
}

pub(super) struct Worker {
    runtime: Runtime,
    code: Option<(Variant, Arc<Code>)>,
    /// The union of the values, and whether a state was left unknown.
    pub(super) bits: u32,
    pub(super) has_failed: bool,
    /// About how many nanoseconds it has worked.
    pub(super) work: u64,
    lease: Lease,
}

impl Job<'_> {
    /// What may be assumed of values with these `bits`. `is_clean` says whether all earlier cells are known.
    pub(super) fn variant(&self, bits: u32, is_clean: bool) -> Variant {
        let side = self.layout.sides.iter().copied().max().unwrap_or(0).max(1 << 12);
        let tally = match self.has_line {
            false if self.goal.stops_early => Tally::FirstLoss,
            false if bits < 64 => Tally::Bits,
            _ => Tally::Stamps,
        };
        let is_trusted = is_clean
            && !self.is_shared
            && !self.program.can_win()
            && self.program.descent().order.is_some();
        Variant {
            side_bits: ((side - 1).ilog2() + 1).next_multiple_of(6).min(32),
            tally,
            is_trusted,
            is_shared: self.is_shared,
        }
    }

    pub(super) fn code(&self, variant: Variant) -> Option<Arc<Code>> {
        let compile = || {
            Code::new(self.program, |emitter| {
                emitter.sweep(variant, self.goal.convention, &self.layout.axes)
            })
            .map(Arc::new)
        };
        self.codes
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(variant)
            .or_insert_with(compile)
            .clone()
    }
}

impl Worker {
    pub(super) fn new(program: &Program) -> Self {
        Self {
            runtime: Runtime::new(program),
            code: None,
            bits: 0,
            has_failed: false,
            work: 0,
            lease: Lease::default(),
        }
    }

    /// For a box whose cells have moved.
    pub(super) fn forget_windows(&mut self) {
        self.runtime.store.windows = Windows::default();
    }

    /// Values `count` cells, `step` apart from `start` on.
    pub(super) fn run(
        &mut self,
        job: &Job<'_>,
        start: usize,
        count: usize,
        step: usize,
    ) -> Result<()> {
        let frame = &self.runtime.frame;
        for (slot, word) in
            [(slot::INDEX, start), (slot::LEFT, count), (slot::STEP, step), (slot::DEPTH, 0)]
        {
            frame[slot].set(word as i64);
        }
        job.layout
            .state(start)
            .iter()
            .enumerate()
            .for_each(|(place, &number)| frame[slot::STATE + place].set(number));
        let done = self.drive(job);
        if done.is_err() {
            job.is_abandoned.store(true, Relaxed);
            let (stack, size) = (
                &self.runtime.store.stack[..self.runtime.frame[slot::DEPTH].get() as usize / 4],
                job.program.arity() + 1,
            );
            stack.chunks(size).for_each(|waiting| {
                _ = job.cells[waiting[size - 1] as usize].fetch_and(!TRIED, Relaxed)
            });
        }
        done
    }

    fn drive(&mut self, job: &Job<'_>) -> Result<()> {
        loop {
            let code = self.prepare(job)?;
            let status = code.run(
                job.program,
                &mut self.runtime,
                Some((job.layout, job.cells, job.goal.convention)),
            );
            let frame = &self.runtime.frame;
            let work = frame[slot::WORK].get() as u64 + 64;
            (self.bits, self.work) = (frame[slot::BITS].get() as u32, self.work + work);
            self.has_failed |= frame[slot::FAILED].replace(0) != 0;
            job.budget.spend(if status == status::WAITING { 0 } else { work as usize / 4 })?;
            match status {
                status::DONE => return Ok(()),
                status::WAITING if job.is_abandoned.load(Relaxed) => return Ok(()),
                status::WAITING => std::thread::yield_now(),
                status::STACK_FULL => {
                    let store = &mut self.runtime.store;
                    let len = (2 * store.stack.len()).max(1 << 12);
                    self.lease.resize(job.budget, store.bytes() + 4 * len)?;
                    store.stack.resize(len, 0);
                }
                _ => {}
            }
        }
    }

    /// Allows for the values so far, and gives the code that suits them.
    fn prepare(&mut self, job: &Job<'_>) -> Result<Arc<Code>> {
        let (Runtime { frame, store }, variant) =
            (&mut self.runtime, job.variant(self.bits, !self.has_failed));
        let bound = (self.bits as usize + 1).next_power_of_two().max(64);
        if store.seen.len() <= bound || frame[slot::STAMP].get() > i64::from(i32::MAX) {
            self.lease.resize(job.budget, store.bytes() + 4 * bound)?;
            store.seen = vec![0; bound + 1];
        }
        if frame[slot::STAMP].get() > i64::from(i32::MAX) {
            frame[slot::STAMP].set(0);
            store.windows = Windows::default();
        }
        frame[slot::BITS].set(self.bits.into());
        let bytes = store.bytes();
        self.lease.resize(job.budget, bytes)?;
        store.room = (job.budget.free_memory().min(1 << 34) as usize + bytes) / 8;
        if let Some((_, code)) = self.code.as_ref().filter(|known| known.0 == variant) {
            return Ok(code.clone());
        }
        let code = job
            .code(variant)
            .ok_or_else(|| Error::out_of_reach("these rules could not be compiled again"))?;
        store.memos.iter_mut().for_each(Vec::clear);
        self.code = Some((variant, code.clone()));
        Ok(code)
    }
}
