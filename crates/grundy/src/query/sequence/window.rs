//! Moves the values of a sparse game from its table to a window once they grow long, and back if
//! no window serves.

use std::sync::{Mutex, PoisonError};

use grundy_core::{Budget, Error, ErrorKind, Result};
#[cfg(feature = "files")]
use grundy_engine::heaps::checkpoint::Checkpoint;
use grundy_engine::heaps::kernel::Takes;
use grundy_engine::heaps::long::{LongRun, Reader, Sizes};

use super::Sequence;

/// A table that is no longer than this stays, if the memory allows, since it answers any heap at once.
const TABLE_HEAPS: u64 = 1 << 25;

pub(crate) struct Window {
    pub(crate) run: LongRun,
    /// Stays where [`Sequence::read`] last was.
    reader: Mutex<Reader>,
    #[cfg(feature = "files")]
    pub(super) checkpoint: Option<Checkpoint>,
}

impl Window {
    pub(super) fn new(run: LongRun) -> Self {
        Self {
            run,
            reader: Mutex::default(),
            #[cfg(feature = "files")]
            checkpoint: None,
        }
    }

    /// As [`Sequence::read`].
    pub(super) fn read(&self, from: u64, out: &mut [u64], budget: &Budget) -> Result<usize> {
        let known = if self.run.period().is_some() { u64::MAX / 2 } else { self.run.len() };
        let mut values = vec![0; known.saturating_sub(from).min(out.len() as u64) as usize];
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        reader.read(&self.run, from, &mut values, budget)?;
        out.iter_mut().zip(&values).for_each(|(slot, &value)| *slot = value.into());
        Ok(values.len())
    }

    pub(super) fn save(&mut self, _only_if_due: bool) -> Result<()> {
        #[cfg(feature = "files")]
        if let Some(checkpoint) = self.checkpoint.as_mut().filter(|it| !_only_if_due || it.is_due())
        {
            checkpoint.save_run(&self.run)?;
        }
        Ok(())
    }
}

impl Sequence {
    /// The moves of a game that splits heaps in two, which may prove sparse.
    pub(crate) fn splitting_takes(&self) -> Option<&Takes> {
        self.table.kernel().map(|(takes, _)| takes).filter(|takes| !takes.split.is_empty())
    }

    pub(crate) fn long_run(&self) -> Option<&LongRun> {
        self.window.as_ref().map(|window| &window.run)
    }

    /// How many heaps have been computed one by one.
    pub(crate) fn computed(&self) -> u64 {
        self.long_run().map_or(0, LongRun::len).max(self.table.computed().len() as u64)
    }

    pub(crate) fn is_proved(&self) -> bool {
        self.table.law().is_some() || self.long_run().is_some_and(|run| run.period().is_some())
    }

    /// Computes the first `len` heaps of a game with [`Sequence::splitting_takes`], or with `None`
    /// as many as prove a period. It stops as soon as `after`, which sees each step, gives false.
    pub(crate) fn run_to(
        &mut self,
        len: Option<u64>,
        budget: &Budget,
        mut after: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<()> {
        let mut work = || {
            let is_concluding = |this: &Self| this.long_run().is_some_and(LongRun::is_concluding);
            while after(self)?
                && self.table.law().is_none()
                && (self.computed() < len.unwrap_or(u64::MAX) || is_concluding(self))
            {
                self.step(len, budget)?;
            }
            Ok(())
        };
        let result = work();
        let Some(window) = &mut self.window else { return result };
        // A run that a limit ended still keeps what it computed.
        window.save(false)?;
        let last = window.run.len() - 1;
        result.map_err(|error: Error| {
            if error.is_limit() {
                error.with_learnt(format!("heaps 0 to {last} were computed"))
            } else {
                error
            }
        })
    }

    fn step(&mut self, len: Option<u64>, budget: &Budget) -> Result<()> {
        let goal = len.unwrap_or(Self::MAX_HEAP);
        let Some(window) = &mut self.window else {
            let (done, bytes) =
                (self.table.computed().len() as u64, self.table.computed().width() as u64);
            let longest = TABLE_HEAPS.min((budget.free_memory() / bytes).saturating_add(done) / 8);
            if done < longest || !self.open_window(budget)? {
                let next = goal.min(done + (done / 8).max(1 << 12));
                let grown = self.table.grow_part(
                    Some(usize::try_from(next).unwrap_or(usize::MAX)),
                    len,
                    budget,
                );
                let is_full =
                    grown.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory);
                if !(is_full && self.open_window(budget).unwrap_or(false)) {
                    grown?;
                }
            }
            return Ok(());
        };
        if !window.run.advance(goal, budget)? {
            return self.close_window(budget);
        }
        budget.report("heaps", window.run.len(), len);
        window.save(true)
    }

    fn open_window(&mut self, budget: &Budget) -> Result<bool> {
        let Some(takes) = self.splitting_takes().cloned() else { return Ok(false) };
        if self.computed() <= self.unsettled_heap {
            return Ok(false);
        }
        let (game, sizes) = ((&takes, self.instructions), (self.least_width, Sizes::default()));
        let run = self.table.offer(budget, |values| LongRun::begin(values, game, sizes, budget))?;
        self.window = run.map(|run| Window {
            #[cfg(feature = "files")]
            checkpoint: self.table.release_checkpoint(),
            ..Window::new(run)
        });
        Ok(self.window.is_some())
    }

    fn close_window(&mut self, budget: &Budget) -> Result<()> {
        let Some(run) = self.long_run() else { return Ok(()) };
        let (heap, width) = (run.len(), run.width());
        budget.log(|| {
            format!("table: no window settles heap {heap}, so all the values are computed again")
        });
        let values = run.unfold(budget).map_err(|error| {
            error.with_hint(format!("heap {heap} is rare, or needs a wider window than fits; to pass it, all the values before it must be kept. Stop short of it"))
        })?;
        self.table.adopt(values);
        (self.least_width, self.unsettled_heap) = (2 * width, heap);
        let _window = self.window.take();
        #[cfg(feature = "files")]
        if let Some(checkpoint) = _window.and_then(|window| window.checkpoint) {
            self.table.resume(checkpoint)?;
        }
        Ok(())
    }
}
