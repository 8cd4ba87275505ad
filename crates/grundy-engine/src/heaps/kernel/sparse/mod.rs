//! The method for games with few rare heaps: guess that the next heaps are common, then check.
//!
//! The moves with a rare part give all the common options of a heap, so the least common value that
//! they miss is an upper bound on its value. That is the guess. It is right if every rare value
//! below it is an option too. Guessing is serial, but checking is not, and it may trail far behind
//! (Grossman does the same for Officers). At the first heap that fails the check, the missing value
//! is the true one; the guesses after it are thrown away, and the heap joins the rare ones.

mod moves;
mod near;
mod run;
mod space;
mod window;
mod witness;
mod worker;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use self::moves::RareMoves;
use self::near::Near;
use self::run::{Pace, Run, RunEnd};
use self::space::Space;
use self::window::Window;
use self::worker::Worker;
use super::Takes;
use super::mask::Mask;
use super::threads::LazyPool;
use super::tuning::Tuning;
use super::vector::{Backend, LINE};
use crate::heaps::store::{Store, widen, with_cells};

/// The heaps whose far options are marked together.
const BLOCK: usize = LINE;
/// The indices that one byte shuffle tells apart.
const BAND: usize = 16;
/// The indices that one stream of symbols tells apart.
const GROUP: usize = 128;

/// More threads than this find nothing to do, since one of them makes all the guesses.
const MOST_THREADS: usize = 16;

/// What the threads of a run share and none changes.
struct Rules {
    backend: Backend,
    tuning: Tuning,
    takes: Takes,
    space: Space,
    moves: RareMoves,
    near: Near,
    /// The bands of indices that marks cover.
    bands: usize,
    /// The groups of indices that windows cover.
    groups: usize,
    /// The values of heaps 1 and up, last first. Each is the smaller part of any remainder to come.
    early: Vec<u16>,
    /// Splits are tried only if their smaller part lies below this. Past it the store may have a gap.
    horizon: usize,
    /// Roughly, the cycles that a heap takes.
    cost: usize,
}

impl Rules {
    const MOST_GROUPS: usize = 16;

    /// The lines of marks for one block.
    #[inline(always)]
    fn lines(&self) -> usize {
        2 * self.bands
    }

    /// The largest value that a window can hold.
    fn ceiling(&self) -> u16 {
        (2 * GROUP * self.groups - 1) as u16
    }

    /// How far back a window must reach.
    fn reach(&self) -> usize {
        self.moves.reach().max(self.early.len() + self.takes.most())
    }
}

/// How the method would fare on the heaps to come, judged by the latest ones.
#[derive(Clone, Copy)]
pub(super) struct Forecast {
    mask: Mask,
    bands: usize,
    /// Cycles a heap, between misses.
    steady: usize,
    /// Cycles a heap, misses included.
    pub(super) cost: usize,
}

impl Forecast {
    /// There is none if the mask is empty or the values are too large.
    pub(super) fn new(
        takes: &Takes,
        values: &Store,
        largest: u32,
        mask: Mask,
        rare: usize,
    ) -> Option<Self> {
        if mask.bits == 0 || largest as usize >= 2 * GROUP * Rules::MOST_GROUPS {
            return None;
        }
        let (space, len) = (Space::new(mask), values.len());
        let sample = (len / 8).clamp(1, 4096);
        let mut in_band = vec![0; largest as usize / (2 * BAND) + GROUP / BAND];
        let mut misses = 0;
        for heap in len - sample..len {
            let value = values.get(heap) as u16;
            match in_band.get_mut(usize::from(space.index(value)) / BAND) {
                Some(count) if space.is_common(heap as u16, value) => *count += 1,
                _ => misses += 1,
            }
        }
        let moves = RareMoves::estimate(takes, rare);
        let mut beyond = sample - misses;
        let costs = in_band.iter().zip(1..).map(|(count, bands)| {
            beyond -= count;
            let overflows = beyond.saturating_mul(8 * moves + 3000) / sample;
            (marking_cost(moves, bands) + 4 * bands + overflows, bands)
        });
        let (steady, bands) = costs.min()?;
        let steady = steady + 8 * bands * bands + 8;
        let miss = BLOCK * steady + takes.split.len().saturating_mul(len) / 16 + 8000;
        let cost = steady + (miss as f64 * misses as f64 / sample as f64) as usize;
        Some(Self { mask, bands, steady, cost })
    }
}

/// The cycles a heap that marking takes.
fn marking_cost(moves: usize, bands: usize) -> usize {
    moves * (3 * bands + 4) / (3 * BLOCK / 2)
}

pub(super) struct Sparse {
    rules: Rules,
    pub(super) mask: Mask,
    /// How many heaps are rare.
    pub(super) rare: usize,
    last_rare: usize,
    /// How many heaps the store leaves out.
    skipped: usize,
    /// The guessing thread's, then the helpers'.
    workers: Vec<Worker>,
    lease: Lease,
}

/// Why [`Sparse::extend`] returned.
#[derive(PartialEq, Eq)]
pub(super) enum Stop {
    Done,
    /// The forecast no longer holds.
    Surprised,
    /// The next value may be larger than this method is set up for.
    TooLarge,
    /// The next heap has no witness within the horizon.
    Unsettled,
}

impl Sparse {
    /// Lists the rare heaps. [`Sparse::tune`] must follow.
    pub(super) fn new(
        backend: Backend,
        tuning: Tuning,
        takes: &Takes,
        values: &Store,
        mask: Mask,
        budget: &Budget,
    ) -> Result<Self> {
        let space = Space::new(mask);
        // Each thread's window takes some 16 bytes for each heap that it reaches back.
        let distant = (budget.free_memory() / 256).clamp(1 << 12, tuning.distant as u64) as usize;
        let moves = RareMoves::new(takes, space, distant);
        let (takes, near, early) =
            (takes.clone(), Near::new(&moves, usize::MAX / BAND), Vec::new());
        let rules = Rules {
            backend,
            tuning,
            takes,
            space,
            moves,
            near,
            bands: 0,
            groups: 0,
            early,
            horizon: usize::MAX,
            cost: 0,
        };
        let (workers, lease) = (Vec::new(), Lease::default());
        let mut sparse = Self { rules, mask, rare: 0, last_rare: 0, skipped: 0, workers, lease };
        let mut meter = budget.meter();
        with_cells!(values.cells(), cells => {
            for (heap, &cell) in cells.iter().enumerate().skip(1) {
                meter.spend(1)?;
                if !mask.is_common(heap, widen(cell)) {
                    sparse.add_rare(heap, widen(cell) as u16);
                }
            }
        });
        Ok(sparse)
    }

    /// For a store that leaves out `gap` heaps after the first `horizon`.
    pub(super) fn within(mut self, horizon: usize, gap: u64) -> Self {
        (self.rules.horizon, self.skipped) = (horizon, gap.min(1 << 30) as usize);
        self
    }

    /// Notes that the store now leaves out this many more heaps.
    pub(super) fn skip(&mut self, heaps: usize) {
        self.skipped = (self.skipped + heaps).min(1 << 30);
        self.workers.iter_mut().for_each(Worker::forget);
    }

    /// The largest value that this method is set up for.
    pub(super) fn ceiling(&self) -> u32 {
        self.rules.ceiling().into()
    }

    fn add_rare(&mut self, heap: usize, value: u16) {
        let Rules { moves, takes, space, .. } = &mut self.rules;
        moves.add_rare(takes, *space, heap, value);
        (self.rare, self.last_rare) = (self.rare + 1, heap);
    }

    /// Notes that the last of `values` was computed by other means.
    pub(super) fn adopt_last(&mut self, values: &Store) {
        let heap = values.len() - 1;
        if !self.mask.is_common(heap, values.get(heap)) {
            self.add_rare(heap, values.get(heap) as u16);
        }
    }

    /// Prepares for the heaps to come. At least a block of them is known.
    pub(super) fn tune(&mut self, values: &Store, largest: u32, forecast: Forecast) {
        debug_assert!(forecast.mask == self.mask && values.len() >= BLOCK);
        let rules = &mut self.rules;
        let groups = largest as usize / (2 * GROUP) + 1;
        if groups != rules.groups {
            self.workers.clear();
        }
        let bands = forecast.bands.min(groups * GROUP / BAND);
        if bands != rules.bands {
            rules.near = Near::new(&rules.moves, bands);
        }
        (rules.groups, rules.bands, rules.cost) = (groups, bands, forecast.steady);
        let smaller = values.len().saturating_sub(rules.takes.most() + 1) / 2;
        let early = smaller.min(rules.tuning.early_parts).min(rules.horizon - 1) / BLOCK * BLOCK;
        if early != rules.early.len() {
            let added = (rules.early.len() + 1..=early).rev().map(|heap| values.get(heap) as u16);
            rules.early = added.chain(rules.early.iter().copied()).collect();
        }
    }

    /// Appends values up to `len`, unless it has a reason to stop sooner.
    pub(super) fn extend(
        &mut self,
        values: &mut Store,
        len: usize,
        pool: &mut LazyPool,
        budget: &Budget,
    ) -> Result<Stop> {
        let most_rare = self.rare + self.rare / 8 + 32;
        while values.len() < len {
            budget.check()?;
            let (start, cost) = (values.len(), self.rules.cost);
            let quiet = start - self.last_rare + self.skipped;
            let worthwhile =
                quiet.min(len - start).saturating_mul(cost) >= self.rules.tuning.quiet_cycles;
            let pool = if worthwhile { pool.get(budget) } else { None };
            let window = Window::bytes(self.rules.groups, self.rules.reach() + (1 << 16));
            let room = (budget.free_memory() / 4 / window as u64).min(MOST_THREADS as u64) as usize;
            let threads = pool.map_or(1, |pool| pool.threads().min(MOST_THREADS));
            let threads = threads.min(self.workers.len().max(room).max(1));
            let pace = self.pace(quiet, threads);
            // Stopping when the quiet stretch has doubled lets the pace grow with it.
            let end = len.min(start + quiet.max(4 * BLOCK).next_multiple_of(pace.chunk));
            self.provide_workers(threads, pace, end, budget)?;

            let (leader, helpers) = self.workers[..threads].split_at_mut(1);
            let run = Run::new(&self.rules, pace, values, end);
            let outcome = run.complete(&mut leader[0], pool.map(|pool| (pool, helpers)), budget);
            self.workers.iter_mut().for_each(|worker| worker.window.truncate(values.len()));
            match outcome? {
                RunEnd::Done => {}
                RunEnd::TooLarge => return Ok(Stop::TooLarge),
                RunEnd::Overflowing => return Ok(Stop::Surprised),
                RunEnd::Rare(_) if self.rules.horizon != usize::MAX => return Ok(Stop::Unsettled),
                RunEnd::Rare(value) => {
                    values.push(value.into(), budget)?;
                    self.add_rare(values.len() - 1, value);
                    if self.rare > most_rare {
                        return Ok(Stop::Surprised);
                    }
                }
            }
        }
        Ok(Stop::Done)
    }

    /// Jobs are long enough to be worth handing over, and short while a miss is likely.
    fn pace(&self, quiet: usize, threads: usize) -> Pace {
        const SHORT: usize = 4 * BLOCK;
        let Rules { moves, bands, cost, .. } = &self.rules;
        let batch = (self.rules.tuning.quiet_cycles / 2 / cost).min(quiet / 4).next_power_of_two();
        if threads == 1 {
            let chunk = if quiet >= 2 * SHORT { batch.clamp(SHORT, 4096) } else { BLOCK };
            return Pace { chunk, batch: chunk, backlog: 0, far: None };
        }
        let batch = batch.clamp(SHORT, 8192);
        let short = if self.rules.takes.split.len() > 1 { 2 * SHORT } else { SHORT };
        let far = (threads + 2) * short;
        let far_moves = moves.within(far..usize::MAX).len();
        let far = (4 * marking_cost(far_moves, *bands) >= *cost).then_some(far);
        let chunk = if far.is_some() { short } else { batch };
        Pace { chunk, batch, backlog: 2 * threads * batch, far }
    }

    /// Provides `threads` workers, and the memory that they need up to heap `end`.
    fn provide_workers(
        &mut self,
        threads: usize,
        pace: Pace,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        let rules = &self.rules;
        let workers = self.workers.len().max(threads);
        let span = rules.reach() + pace.backlog + pace.batch + 2 * pace.chunk;
        let window = Window::bytes(rules.groups, span.min(end / 2));
        let moves = 16 * self.rare * rules.takes.split.len();
        self.lease.resize(budget, workers * window + moves + 2 * rules.early.len())?;
        self.workers.resize_with(workers, || Worker::new(rules.groups));
        Ok(())
    }
}
