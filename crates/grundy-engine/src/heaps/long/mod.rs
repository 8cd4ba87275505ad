//! Long runs of sparse games, in memory that does not grow.
//!
//! A run keeps the *head*, which is the heaps below its *width*, and a *window* of the latest heaps.
//! Every rare heap lies in the head, so the window has all the common options of the next heap. A
//! heap is *settled* if splits with a part in the head also give every rare value below its guess.
//! Its value is then exact. If a heap is not settled, the run widens, or goes back to a whole table.
//!
//! The window alone decides a settled heap. So if a window recurs p heaps later, p is a period.
//! Snapshots of the window serve to find that, to give any value again, and as the checkpoint.

mod least;
mod reader;
mod recurrence;
mod tally;
#[cfg(test)]
mod tests;
mod widen;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use serde::{Deserialize, Serialize};

pub use self::reader::Reader;
use self::reader::narrow;
use self::recurrence::{Anchors, STEP};
use self::tally::Counts;
pub use self::tally::Tally;
use super::kernel::{Cursor, Instructions, Mask, SparseGame, SparseSpace, Takes, sparse_space};
use super::period::Period;
use super::store::{Store, with_cells};

/// The thresholds of a run. They change its speed and its memory, and never its values.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The least width, a multiple of 64.
    width: usize,
    /// The most heaps that are computed at a time.
    chunk: usize,
    /// The most snapshots, besides those at which the width changes.
    snapshots: usize,
}

impl Default for Sizes {
    fn default() -> Self {
        Self { width: 1 << 12, chunk: 1 << 20, snapshots: 64 }
    }
}

impl Sizes {
    /// Lets a short run widen, and thin its snapshots.
    #[cfg(test)]
    const SMALL: Self = Self { width: 64, chunk: 1 << 10, snapshots: 4 };
}

/// A run's state at one heap, from which it can go on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// The heap after the latest.
    pub next: u64,
    /// This width settles every heap from there to the next snapshot.
    pub width: usize,
    pub latest: Vec<u16>,
}

impl Snapshot {
    /// How many values one holds: a window, and a step more.
    fn len(takes: &Takes, width: usize) -> usize {
        (width + takes.reach()).next_multiple_of(STEP) + STEP
    }

    fn first(&self) -> u64 {
        self.next - self.latest.len() as u64
    }

    fn cursor(&self, game: &SparseGame, mut head: Store, budget: &Budget) -> Result<Cursor> {
        // A filler keeps the heaps in step with their parity. No split reaches it.
        let filler = (self.first() % 2 == 1).then_some(self.latest[1]);
        head.reserve(head.len() + self.latest.len() + 1, 0, budget)?;
        for &value in filler.iter().chain(&self.latest) {
            head.push(value.into(), budget)?;
        }
        Ok(Cursor::new(game, head, self.width, self.latest.len(), self.next))
    }
}

/// What a run has found so far.
#[derive(Serialize, Deserialize)]
struct Record {
    mask: Mask,
    /// In order. The first is where the run began.
    snapshots: Vec<Snapshot>,
    /// The least distance between two snapshots of one width.
    spacing: u64,
    /// Of every heap so far.
    tally: Tally,
    counts: Counts,
    /// The heaps at which two equal windows end.
    recurrence: Option<(u64, u64)>,
    /// The least period and preperiod, and the last heap that the proof reads.
    period: Option<[u64; 3]>,
}

/// A run as a checkpoint holds it.
#[derive(Deserialize)]
pub struct SavedRun {
    record: Record,
    head: Vec<u16>,
    now: Snapshot,
}

pub struct LongRun {
    takes: Takes,
    game: SparseGame,
    sizes: Sizes,
    record: Record,
    cursor: Cursor,
    anchors: Anchors,
    /// For the snapshots.
    lease: Lease,
}

impl LongRun {
    /// Takes over `values` if their rare heaps end early enough for a window of at least `least` heaps.
    pub fn begin(
        values: &mut Store,
        (takes, instructions): (&Takes, Instructions),
        (least, sizes): (usize, Sizes),
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let space = sparse_space(values, takes);
        let width = ((space.last_rare.unwrap_or(0) as usize).max(takes.reach()) + 1).max(least);
        let width = width.next_multiple_of(sizes.width);
        let (len, kept) = (values.len(), Snapshot::len(takes, width));
        let suits = space.mask != 0 && values.largest() < Some(1 << 12);
        if !suits || width + kept + 1 >= len {
            return Ok(None);
        }
        let lease = Lease::new(budget, 2 * kept)?;
        // The first value with a new top bit is a power of two. A table would add that bit to the
        // mask to keep the heap common, so a window has all such bits from the start.
        let unused = !low_bits(values.largest().unwrap_or(0)) & ((1 << 12) - 1);
        let mask = Mask { bits: space.mask | unused, ..space.division };
        let game = SparseGame { takes: takes.finite_part(), mask, instructions };
        let (mut tally, mut counts) = (Tally::default(), Counts::default());
        with_cells!(values.cells(), cells => {
            tally.add(cells);
            counts.add(cells, tally.largest());
        });
        let dropped = (len - width - kept) & !1;
        values.remove(width..width + dropped);
        values.shrink(budget)?;
        let cursor = Cursor::new(&game, std::mem::take(values), width, kept, len as u64);
        let (spacing, snapshots) = (kept.max(sizes.chunk / 64) as u64, Vec::new());
        let record =
            Record { mask, snapshots, spacing, tally, counts, recurrence: None, period: None };
        let anchors = Anchors::default();
        let mut run = Self { takes: takes.clone(), game, sizes, record, cursor, anchors, lease };
        run.keep(run.snapshot(), budget)?;
        budget.log(|| format!("table: from heap {len} on, a window of {width} heaps serves"));
        Ok(Some(run))
    }

    /// Gives `None` if `saved` is not a run of this game.
    pub fn resume(
        saved: SavedRun,
        (takes, instructions): (&Takes, Instructions),
        sizes: Sizes,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let SavedRun { record, head, now } = saved;
        let fits = |snapshot: &Snapshot| {
            (1..=head.len()).contains(&snapshot.width)
                && snapshot.latest.len() == Snapshot::len(takes, snapshot.width)
                && (snapshot.width + snapshot.latest.len()) as u64 <= snapshot.next
        };
        let is_whole = now.width == head.len() && now.next == record.tally.len;
        if !is_whole
            || record.snapshots.is_empty()
            || !record.snapshots.iter().chain([&now]).all(fits)
        {
            return Ok(None);
        }
        let game = SparseGame { takes: takes.finite_part(), mask: record.mask, instructions };
        let mut values = Store::default();
        head.into_iter().try_for_each(|value| values.push(value.into(), budget))?;
        let (cursor, anchors) = (now.cursor(&game, values, budget)?, Anchors::default());
        let lease = Lease::default();
        let mut run = Self { takes: takes.clone(), game, sizes, record, cursor, anchors, lease };
        run.index(budget)?;
        Ok(Some(run))
    }

    /// What serialises as a [`SavedRun`], with no copy of the snapshots.
    pub fn to_saved(&self) -> impl Serialize {
        (&self.record, self.head_values(), self.snapshot())
    }

    pub fn head_values(&self) -> Vec<u16> {
        let mut head = vec![0; self.cursor.width()];
        with_cells!(self.cursor.values().cells(), cells => narrow(cells, &mut head));
        head
    }

    /// How many heaps have been computed.
    pub fn len(&self) -> u64 {
        self.record.tally.len
    }

    /// The first heap that a window settled.
    pub fn began(&self) -> u64 {
        self.record.snapshots[0].next
    }

    pub fn width(&self) -> usize {
        self.cursor.width()
    }

    pub fn mask(&self) -> Mask {
        self.record.mask
    }

    pub fn snapshots(&self) -> &[Snapshot] {
        &self.record.snapshots
    }

    pub fn tally(&self) -> &Tally {
        &self.record.tally
    }

    /// The period, once it is proved.
    pub fn period(&self) -> Option<Period> {
        self.record.period.map(|[length, start, last_read]| Period {
            length,
            start,
            saltus: 0,
            last_read,
        })
    }

    pub fn covers(&self, heap: u64) -> bool {
        heap < self.len() || self.record.period.is_some()
    }

    /// The first `len` values, which lie in the head.
    fn head(&self, len: usize, budget: &Budget) -> Result<Store> {
        self.cursor.values().copy(0..len, budget)
    }

    /// The rare heaps of the whole run.
    pub fn space(&self) -> SparseSpace {
        let bits = self.record.mask.bits & low_bits(self.tally().largest() as u32);
        Mask { bits, ..self.record.mask }.divide(self.cursor.values(), self.cursor.width())
    }

    /// Goes on towards `len` heaps for a moment, and proves the period if it can.
    ///
    /// It gives false if no window settles the next heap. [`LongRun::unfold`] then gives a table.
    pub fn advance(&mut self, len: u64, budget: &Budget) -> Result<bool> {
        // A limit may have ended the last attempt.
        if let (Some((anchor, again)), None) = (self.record.recurrence, self.record.period) {
            self.cursor.rest(budget)?;
            let Period { length, start, last_read, .. } =
                self.least_period(anchor, again, budget)?;
            budget.log(|| format!("table: the window at heap {anchor} recurs at heap {again}, which proves period {length}"));
            self.record.period = Some([length, start, last_read]);
            return Ok(true);
        }
        let from = self.len();
        let due = self
            .record
            .snapshots
            .last()
            .map(|last| last.next + self.record.spacing)
            .filter(|&due| due > from);
        let settled =
            self.cursor.advance(due.map_or(len, |due| due.min(len)), self.sizes.chunk, budget);
        self.take_in(from);
        if !settled? {
            return self.widen(budget);
        }
        self.snapshot_if_due(budget)?;
        Ok(true)
    }

    /// Whether a period is known to exist, and the next [`LongRun::advance`] will find the least.
    pub fn is_concluding(&self) -> bool {
        self.record.recurrence.is_some() && self.record.period.is_none()
    }

    /// All the values so far.
    pub fn unfold(&self, budget: &Budget) -> Result<Store> {
        self.replay(0..self.len(), Store::default(), budget)
    }

    /// Appends the values of `heaps` to `values`.
    pub fn replay(
        &self,
        heaps: std::ops::Range<u64>,
        mut values: Store,
        budget: &Budget,
    ) -> Result<Store> {
        let count = usize::try_from(heaps.end - heaps.start).unwrap_or(usize::MAX);
        values.reserve(
            values.len().saturating_add(count),
            self.tally().largest() as u32,
            budget,
        )?;
        self.each_chunk(heaps, budget, |chunk| {
            chunk.iter().try_for_each(|&value| values.push(value.into(), budget))
        })?;
        Ok(values)
    }

    /// Visits the values of `heaps` in order, some at a time.
    pub fn each_chunk(
        &self,
        heaps: std::ops::Range<u64>,
        budget: &Budget,
        mut visit: impl FnMut(&[u16]) -> Result<()>,
    ) -> Result<()> {
        let (mut reader, mut chunk) = (Reader::default(), vec![0; 1 << 16]);
        for first in heaps.clone().step_by(chunk.len()) {
            budget.check()?;
            chunk.truncate((heaps.end - first).min(1 << 16) as usize);
            reader.read(self, first, &mut chunk, budget)?;
            visit(&chunk)?;
        }
        Ok(())
    }

    /// How many of the latest values decide the next.
    fn window_len(&self) -> usize {
        self.cursor.width() + self.takes.reach()
    }

    /// The width that settled `heap`.
    fn width_at(&self, heap: u64) -> usize {
        self.record
            .snapshots
            .iter()
            .rfind(|snapshot| snapshot.next <= heap)
            .map_or(0, |it| it.width)
    }

    /// Counts the heaps from `from` on, and looks for a window among them that was seen before.
    fn take_in(&mut self, from: u64) {
        let Self { takes, cursor, record, anchors, .. } = self;
        let len = Snapshot::len(takes, cursor.width()) - STEP;
        let first = (from + 1 - len as u64).next_multiple_of(STEP as u64);
        with_cells!(cursor.values().cells(), cells => {
            record.tally.add(&cells[cursor.place(from)..]);
            record.counts.add(&cells[cursor.place(from)..], record.tally.largest());
            if record.recurrence.is_none() {
                record.recurrence = anchors.find(&record.snapshots, (first, &cells[cursor.place(first)..]), len);
            }
        });
    }

    fn snapshot(&self) -> Snapshot {
        let (width, values) = (self.cursor.width(), self.cursor.values());
        let mut latest = vec![0; Snapshot::len(&self.takes, width)];
        with_cells!(values.cells(), cells => narrow(&cells[cells.len() - latest.len()..], &mut latest));
        Snapshot { next: self.cursor.next(), width, latest }
    }

    /// Snapshots stay about evenly spaced: when there are too many, every other one goes.
    fn snapshot_if_due(&mut self, budget: &Budget) -> Result<()> {
        let (len, width) = (self.len(), self.cursor.width());
        let Record { snapshots, spacing, recurrence, .. } = &mut self.record;
        let is_due = |snapshots: &[Snapshot], spacing| {
            snapshots.last().is_some_and(|last| len - last.next >= spacing)
        };
        if recurrence.is_some() || !is_due(snapshots, *spacing) {
            return Ok(());
        }
        let own = snapshots.iter().filter(|snapshot| snapshot.width == width).count();
        let bytes = 2 * Snapshot::len(&self.takes, width) as u64;
        // A checkpoint or a certificate takes up to two more copies of them.
        let held: u64 = snapshots.iter().map(|snapshot| 2 * snapshot.latest.len() as u64).sum();
        let has_room = budget.free_memory() > 2 * held + 4 * bytes;
        if own > self.sizes.snapshots || !has_room && own > 1 {
            *spacing *= 2;
            let mut last = (0, 0);
            snapshots.retain(|snapshot| {
                let stays = snapshot.width != last.0 || snapshot.next - last.1 >= *spacing;
                last = if stays { (snapshot.width, snapshot.next) } else { last };
                stays
            });
            self.index(budget)?;
        }
        if is_due(&self.record.snapshots, self.record.spacing) {
            self.keep(self.snapshot(), budget)?;
        }
        Ok(())
    }

    fn keep(&mut self, snapshot: Snapshot, budget: &Budget) -> Result<()> {
        let snapshots = &mut self.record.snapshots;
        self.lease.resize(
            budget,
            snapshots.iter().chain([&snapshot]).map(|it| 2 * it.latest.len()).sum(),
        )?;
        snapshots.push(snapshot);
        self.anchors.add(snapshots, snapshots.len() - 1);
        Ok(())
    }

    /// Makes anchors of the snapshots of the present width.
    fn index(&mut self, budget: &Budget) -> Result<()> {
        let snapshots = &self.record.snapshots;
        self.anchors = Anchors::default();
        for index in
            (0..snapshots.len()).filter(|&index| snapshots[index].width == self.cursor.width())
        {
            self.anchors.add(snapshots, index);
        }
        self.lease.resize(budget, snapshots.iter().map(|it| 2 * it.latest.len()).sum())
    }
}

/// All the bits that values up to `largest` can have.
fn low_bits(largest: u32) -> u32 {
    (largest + 1).next_power_of_two() - 1
}
