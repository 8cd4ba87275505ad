//! The statistics that researchers quote for a sequence.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::kernel::{SparseSpace, sparse_space_with_laps};
use grundy_engine::heaps::law::Histogram;
use grundy_engine::heaps::long::Tally;
use grundy_engine::heaps::period;
use grundy_engine::heaps::store::{Store, with_cells};
use serde::Serialize;

use super::{Periodicity, Sequence};

/// In a window, a near-period is sought among this many of the last heaps.
const LATEST: u64 = 1 << 18;

/// Facts about the values of heaps 0 to some bound.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The last heap covered.
    pub to: u64,
    /// The largest value.
    pub largest: u64,
    /// The first heap that has it.
    pub largest_at: u64,
    /// How many heaps have value 0.
    pub losing_count: u64,
    /// The first hundred of them.
    pub losing: Vec<u64>,
    /// The last of them.
    pub last_losing: Option<u64>,
    /// For a game whose moves split a heap in two, how sparse it is.
    pub sparseness: Option<Sparseness>,
    /// The best near-period that was found. It proves nothing.
    pub near_period: Option<NearPeriod>,
    /// The period, if these values prove or suggest one.
    pub periodicity: Periodicity,
    /// The instruction set that the vector kernel used, if this game runs on it.
    pub instructions: Option<&'static str>,
}

/// The mask that leaves the fewest heaps rare. A heap is rare if its value has an even number of
/// ones under the mask. Heap 0 is not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sparseness {
    /// The mask.
    pub mask: u64,
    /// Whether the parity of the heap counts as one more bit.
    pub parity: bool,
    /// How many heaps are rare.
    pub rare_count: u64,
    /// The last of them.
    pub last_rare: Option<u64>,
}

/// A shift under which the values nearly repeat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NearPeriod {
    /// The shift, p.
    pub period: u64,
    /// The share of the last `heaps` heaps n that have g(n) = g(n - p).
    pub agreement: f64,
    /// How many were compared: the later half, or at most 2^17 if a sparse game runs in a window.
    pub heaps: u64,
}

/// The values up to some heap: those of `values`, and then its last `lap` values `laps` more times.
struct Folded<'a> {
    values: &'a Store,
    lap: usize,
    laps: u64,
}

impl Folded<'_> {
    /// The heaps past `values` whose like in the last lap `is_wanted`, each with its value.
    fn later(&self, is_wanted: impl Fn(u64, u64) -> bool) -> impl Iterator<Item = (u64, u64)> {
        let last = self.values.len() - self.lap..self.values.len();
        let last = last.map(|heap| (heap as u64, self.values.get(heap).into()));
        let wanted: Vec<_> = last.filter(|&(heap, value)| is_wanted(heap, value)).collect();
        let (laps, lap) = (if wanted.is_empty() { 0 } else { self.laps }, self.lap as u64);
        (1..=laps).flat_map(move |laps| {
            wanted.clone().into_iter().map(move |(heap, value)| (heap + laps * lap, value))
        })
    }

    fn tally(&self) -> Tally {
        let (mut tally, first) = (Tally::default(), self.values.len() - self.lap);
        with_cells!(self.values.cells(), cells => tally.add(&cells[..first]));
        let before = tally.losing_count;
        with_cells!(self.values.cells(), cells => tally.add(&cells[first..]));
        if tally.losing_count > before {
            tally.losing_count += self.laps * (tally.losing_count - before);
            tally.last_losing = tally.last_losing.map(|heap| heap + self.laps * self.lap as u64);
            let room = Tally::MOST_LOSING - tally.losing.len();
            tally.losing.extend(self.later(|_, value| value == 0).take(room).map(|(heap, _)| heap));
        }
        tally
    }
}

impl Sequence {
    /// Computes the values up to heap `to` and sums them up.
    pub fn summary(&mut self, to: u64, budget: &Budget) -> Result<Summary> {
        self.count_to(to, budget)?;
        let periodicity = self.periodicity(budget)?;
        let near = |values: &Store| {
            let heaps = values.len().div_ceil(2) as u64;
            let found = period::nearest(values, budget)?;
            Ok(found.map(|(shift, agreement)| NearPeriod {
                period: shift as u64,
                agreement,
                heaps,
            }))
        };
        let (tally, space, near_period) = match self
            .long_run()
            .filter(|run| run.began() <= to && to < run.len())
        {
            Some(run) => {
                let latest = (to + 1).saturating_sub(LATEST)..to + 1;
                let latest = run.replay(latest, Store::default(), budget)?;
                (run.tally_of(to + 1, budget)?, Some(run.space()), near(&latest)?)
            }
            None => self.with_folded(to, budget, |folded| {
                let near_period = match self.table.period().filter(|_| folded.laps > 0) {
                    Some(law) => {
                        Some(NearPeriod { period: law.length, agreement: 1.0, heaps: to / 2 + 1 })
                    }
                    None => near(folded.values)?,
                };
                Ok((folded.tally(), self.space(folded), near_period))
            })?,
        };
        Ok(Summary {
            to,
            largest: tally.largest(),
            largest_at: tally.largest_at,
            losing_count: tally.losing_count,
            losing: tally.losing.into_iter().take(100).collect(),
            last_losing: tally.last_losing,
            sparseness: space.map(|space| Sparseness {
                mask: space.mask.into(),
                parity: space.parity,
                rare_count: space.rare,
                last_rare: space.last_rare,
            }),
            near_period,
            periodicity,
            instructions: self.table.kernel().map(|(_, name)| name),
        })
    }

    /// Each value that the heaps from `from` to `to` have, in rising order, and how many have it.
    pub fn frequencies(&mut self, from: u64, to: u64, budget: &Budget) -> Result<Vec<(u64, u64)>> {
        if from > to {
            return Ok(Vec::new());
        }
        if self.splitting_takes().is_some() {
            self.run_to(Some(to.saturating_add(1)), budget, |this| Ok(!this.is_proved()))?;
        }
        if let Some(run) = self.long_run().filter(|_| !self.table.covers(&to.into())) {
            let before = run.counts_of(from, budget)?.into_iter().chain(std::iter::repeat(0));
            let counts = run
                .counts_of(to.saturating_add(1), budget)?
                .into_iter()
                .zip(before)
                .map(|(all, before)| all - before);
            return Ok((0..).zip(counts).filter(|row| row.1 > 0).collect());
        }
        self.extend_to(to, budget)?;
        let Histogram::Counts { counts, laps, .. } =
            self.table.histogram(&from.into()..=&to.into(), budget)?
        else {
            return Err(Error::out_of_reach("these heaps have too many different values to list"));
        };
        let laps = laps.to_u64().unwrap_or_default();
        Ok((0..)
            .zip(counts)
            .map(|(value, [once, each])| (value, once as u64 + laps * each as u64))
            .filter(|row| row.1 > 0)
            .collect())
    }

    /// The heaps from `from` to `to` that are rare under the mask of the [`Summary`] up to `to`, each with its value.
    pub fn rare(&mut self, from: u64, to: u64, budget: &Budget) -> Result<Vec<(u64, u64)>> {
        self.count_to(to, budget)?;
        // In a window no heap is rare, and no other mask can gain on its own.
        let to = self.long_run().map_or(to, |run| to.min(run.began()));
        let no_splits = || {
            Error::input(format!(
                "`{}` has no rare heaps: those are for octal games that split a heap in two",
                self.game
            ))
        };
        self.splitting_takes().ok_or_else(no_splits)?;
        self.with_folded(to, budget, |folded| {
            let space = self.space(folded).ok_or_else(no_splits)?;
            let bytes = usize::try_from(space.rare.saturating_mul(32)).unwrap_or(usize::MAX);
            let _lease = Lease::new(budget, bytes)?;
            let is_rare = |heap, value| space.is_rare(heap, value);
            let stored = (from..folded.values.len() as u64)
                .map(|heap| (heap, folded.values.get(heap as usize).into()))
                .filter(|&(heap, value)| is_rare(heap, value));
            Ok(stored.chain(folded.later(is_rare).filter(|row| row.0 >= from)).collect())
        })
    }

    fn space(&self, &Folded { values, lap, laps }: &Folded) -> Option<SparseSpace> {
        Some(sparse_space_with_laps(values, self.splitting_takes()?, lap, laps))
    }

    /// Lets `read` have the values up to `to`. Where a proved period fills most of them, only one
    /// lap is written out.
    fn with_folded<T>(
        &self,
        to: u64,
        budget: &Budget,
        read: impl FnOnce(&Folded) -> Result<T>,
    ) -> Result<T> {
        // Heap 0 is not counted as rare, and a mask may count the parity of a heap.
        let law = self.table.period().filter(|law| law.saltus == 0);
        let cycle = law.map(|law| (law.start.max(1), law.length << (law.length % 2)));
        let cycle = cycle.filter(|&(start, lap)| start.saturating_add(lap) <= to / 4);
        let (lap, laps) = cycle.map_or((0, 0), |(start, lap)| (lap, (to + 1 - start) / lap - 1));
        let (last, lap) = (to - laps * lap, lap as usize);
        if self.table.computed().len() as u64 == last + 1 {
            return read(&Folded { values: self.table.computed(), lap, laps });
        }
        read(&Folded { values: &self.copy(last, budget)?, lap, laps })
    }

    /// Makes the values up to `to` known. A window counts them as they pass, so it goes on past a proof.
    fn count_to(&mut self, to: u64, budget: &Budget) -> Result<()> {
        if self.splitting_takes().is_some() && to <= Self::MAX_HEAP {
            return self.run_to(Some(to + 1), budget, |_| Ok(true));
        }
        self.extend_to(to, budget)
    }

    /// The values up to `to` written out, where a period or a formula stands in for them.
    fn copy(&self, to: u64, budget: &Budget) -> Result<Store> {
        if let Some(run) = self.long_run().filter(|run| run.covers(to)) {
            return run.replay(0..to + 1, Store::default(), budget);
        }
        let too_many = || Error::out_of_reach("there are too many values to sum up");
        let (mut values, mut meter) = (Store::default(), budget.meter());
        values.reserve(usize::try_from(to + 1).map_err(|_| too_many())?, 0, budget)?;
        for heap in 0..=to {
            meter.spend(4)?;
            values.push(
                self.get(heap).and_then(|value| value.try_into().ok()).ok_or_else(too_many)?,
                budget,
            )?;
        }
        Ok(values)
    }
}
