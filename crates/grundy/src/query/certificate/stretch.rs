//! Recomputes the stretches of a long run, one heap at a time, in scalar code that shares nothing
//! with the kernel.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use grundy_engine::heaps::kernel::{Mask, Takes};
use grundy_engine::heaps::long::Snapshot;

use super::refuted;

/// No value, and no nim sum of values, is as large.
const BOUND: usize = 1 << 12;
/// The heaps that a stretch computes before it drops the oldest.
const CHUNK: usize = 1 << 16;

/// Collects the values of some heaps, from whichever stretches compute them.
pub(super) struct Probe {
    heaps: Range<u64>,
    values: Mutex<Vec<u16>>,
}

impl Probe {
    pub(super) fn new(heaps: Range<u64>) -> Self {
        Self { values: Mutex::new(vec![u16::MAX; (heaps.end - heaps.start) as usize]), heaps }
    }

    pub(super) fn into_values(self) -> Vec<u16> {
        self.values.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, first: u64, values: &[u16]) {
        let (from, to) =
            (first.max(self.heaps.start), (first + values.len() as u64).min(self.heaps.end));
        if from < to {
            let shared = &values[(from - first) as usize..(to - first) as usize];
            let mut own = self.values.lock().unwrap_or_else(PoisonError::into_inner);
            own[(from - self.heaps.start) as usize..][..shared.len()].copy_from_slice(shared);
        }
    }
}

pub(super) struct Checker<'a> {
    pub(super) takes: &'a Takes,
    pub(super) mask: Mask,
    /// The first values, as claimed.
    pub(super) head: &'a [u16],
    pub(super) probes: &'a [Probe],
}

impl Checker<'_> {
    /// Computes the heaps below `end`, each stretch from its snapshot, on all threads.
    pub(super) fn run(&self, snapshots: &[Snapshot], end: u64, budget: &Budget) -> Result<()> {
        let (turn, done) = (AtomicUsize::new(0), AtomicU64::new(0));
        let note = &|first: u64, values: &[u16]| {
            self.probes.iter().for_each(|probe| probe.note(first, values));
            budget.report("heaps", done.fetch_add(values.len() as u64, Relaxed), Some(end));
        };
        let work = || loop {
            let index = turn.fetch_add(1, Relaxed);
            let checked = match index.checked_sub(1).map(|index| snapshots.get(index)) {
                None => self.beginning(&snapshots[0], note, budget),
                Some(Some(from)) => {
                    self.stretch(from, snapshots.get(index).map_or(end, |to| to.next), note, budget)
                }
                Some(None) => return Ok(()),
            };
            // After a failure no more stretches are begun.
            checked.inspect_err(|_| turn.store(snapshots.len() + 1, Relaxed))?;
        };
        match budget.threads().min(snapshots.len() + 1) {
            #[cfg(feature = "threads")]
            threads @ 2.. => std::thread::scope(|scope| {
                let started: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
                started.into_iter().try_for_each(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
            }),
            _ => work(),
        }
    }

    fn is_rare(&self, heap: u64, value: u16) -> bool {
        let parity = self.mask.parity.map_or(0, |amount| (heap ^ amount as u64) as u32 % 2);
        ((u32::from(value) & self.mask.bits).count_ones() + parity).is_multiple_of(2)
    }

    /// The heaps before the first snapshot, from nothing. None past its width may be rare.
    fn beginning(
        &self,
        first: &Snapshot,
        note: &dyn Fn(u64, &[u16]),
        budget: &Budget,
    ) -> Result<()> {
        let len = usize::try_from(first.next).unwrap_or(usize::MAX);
        let _lease = Lease::new(budget, len.saturating_mul(2))?;
        let (mut g, mut options, mut meter) =
            (Vec::new(), Options::new(self.takes), budget.meter());
        for heap in 0..len {
            let may_empty = self.takes.empties(heap);
            let value = options.value(&g, &g, may_empty, |value| self.is_rare(heap as u64, value));
            if usize::from(value) >= BOUND {
                return Err(refuted(format!("the value of heap {heap} is too large for a window")));
            } else if heap > 0 && self.is_rare(heap as u64, value) {
                if heap >= first.width {
                    return Err(refuted(format!("heap {heap} is rare, and lies past the width")));
                }
                options.add_rare(heap, value);
            }
            g.push(value);
            meter.spend(16 + options.rare.len())?;
        }
        note(0, &g);
        Ok(())
    }

    /// The heaps from a snapshot up to `end`. Each must be settled by splits with a part below the width.
    fn stretch(
        &self,
        from: &Snapshot,
        end: u64,
        note: &dyn Fn(u64, &[u16]),
        budget: &Budget,
    ) -> Result<()> {
        let (head, kept) = (&self.head[..from.width], from.latest.len());
        let _lease = Lease::new(budget, 2 * (kept + CHUNK))?;
        let (mut latest, mut options, mut meter) =
            (from.latest.clone(), Options::new(self.takes), budget.meter());
        (1..head.len())
            .filter(|&heap| self.is_rare(heap as u64, head[heap]))
            .for_each(|heap| options.add_rare(heap, head[heap]));
        for first in (from.next..end).step_by(CHUNK) {
            for heap in first..end.min(first + CHUNK as u64) {
                // Leaving out the moves that empty the heap can only make it seem rare.
                let value = options.value(head, &latest, false, |value| self.is_rare(heap, value));
                if usize::from(value) >= BOUND || self.is_rare(heap, value) {
                    return Err(refuted(format!("the window does not settle heap {heap}")));
                }
                latest.push(value);
                meter.spend(16 + options.rare.len())?;
            }
            note(first, &latest[kept..]);
            latest.drain(..latest.len() - kept);
        }
        Ok(())
    }
}

/// Finds the least value that is not an option.
struct Options<'a> {
    takes: &'a Takes,
    /// The rare heaps so far, with their values.
    rare: Vec<(usize, u16)>,
    seen: Box<[bool; BOUND]>,
    /// A power of two above every value that has been met.
    bound: usize,
}

impl<'a> Options<'a> {
    fn new(takes: &'a Takes) -> Self {
        Self { takes, rare: Vec::new(), seen: Box::new([false; BOUND]), bound: BOUND }
    }

    fn add_rare(&mut self, heap: usize, value: u16) {
        self.rare.push((heap, value));
    }

    /// The value of the heap after `latest`, by the splits with one part in `head`. The two are the
    /// same list, or else `latest` reaches back further than any such split does.
    ///
    /// Two common parts make a rare sum. So once the rare parts are tried, a common value that is
    /// missing is no option, and only the rare ones need a search.
    fn value(
        &mut self,
        head: &[u16],
        latest: &[u16],
        may_empty: bool,
        is_rare: impl Fn(u16) -> bool,
    ) -> u16 {
        let Self { takes, rare, seen, bound } = self;
        seen[..*bound].fill(false);
        seen[0] = may_empty;
        let (len, mut all) = (latest.len(), 0);
        let is_table = std::ptr::eq(head, latest);
        let mut mark = |seen: &mut [bool; BOUND], value: u16| {
            seen[usize::from(value) % BOUND] = true;
            all |= value;
        };
        // In a table the list starts at heap 0, which no move may leave as a part.
        let least = usize::from(is_table);
        let left = |amount: &usize| len.checked_sub(*amount).filter(|&rest| rest >= least);
        takes.shrink.iter().filter_map(left).for_each(|rest| mark(seen, latest[rest]));
        for rest in takes.split.iter().filter_map(left) {
            for &(part, value) in rare.iter().take_while(|(part, _)| part + least <= rest) {
                if !(is_table && takes.unequal && 2 * part == rest) {
                    mark(seen, value ^ latest[rest - part]);
                }
            }
        }
        let (mut value, mut next) = (0, 1);
        loop {
            while value < BOUND && seen[value] {
                value += 1;
            }
            if value == BOUND || !is_rare(value as u16) || next >= head.len() {
                break;
            }
            for rest in takes.split.iter().filter_map(left) {
                let half = if takes.unequal { rest.div_ceil(2) } else { rest / 2 + 1 };
                let end = (next + 16).min(if is_table { half } else { head.len() });
                (next..end).for_each(|part| mark(seen, head[part] ^ latest[rest - part]));
            }
            next += 16;
        }
        *bound = (usize::from(all) + 1).next_power_of_two().min(BOUND);
        value as u16
    }
}
