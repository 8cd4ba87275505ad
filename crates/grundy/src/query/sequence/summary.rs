//! The statistics that researchers quote for a sequence.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::kernel::sparse_space;
use grundy_engine::heaps::law::Histogram;
use grundy_engine::heaps::period;
use grundy_engine::heaps::store::{Store, widen, with_cells};
use serde::Serialize;

use super::{Periodicity, Sequence};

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
    /// The share of the heaps n in the later half that have g(n) = g(n - p).
    pub agreement: f64,
}

impl Sequence {
    /// Computes the values up to heap `to` and sums them up.
    pub fn summary(&mut self, to: u64, budget: &Budget) -> Result<Summary> {
        self.extend_to(to, budget)?;
        let periodicity = self.periodicity(budget)?;
        let copy = (self.table.computed().len() as u64 != to + 1)
            .then(|| self.copy(to, budget))
            .transpose()?;
        let values = copy.as_ref().unwrap_or(self.table.computed());
        let (largest, largest_at, losing_count, losing, last_losing) = with_cells!(values.cells(), cells => {
            let largest = cells.iter().copied().max().unwrap_or(0);
            let losing = (0..).zip(cells).filter(|&(_, &cell)| cell == 0).map(|(heap, _)| heap);
            (
                widen(largest),
                cells.iter().position(|&cell| cell == largest).unwrap_or(0),
                cells.iter().filter(|&&cell| cell == 0).count(),
                losing.take(100).collect(),
                cells.iter().rposition(|&cell| cell == 0),
            )
        });
        let takes =
            self.table.kernel().map(|(takes, _)| takes).filter(|takes| !takes.split.is_empty());
        Ok(Summary {
            to,
            largest: largest.into(),
            largest_at: largest_at as u64,
            losing_count: losing_count as u64,
            losing,
            last_losing: last_losing.map(|heap| heap as u64),
            sparseness: takes.map(|takes| sparse_space(values, takes)).map(|space| Sparseness {
                mask: space.mask.into(),
                parity: space.parity,
                rare_count: space.rare,
                last_rare: space.last_rare.map(|heap| heap as u64),
            }),
            near_period: period::nearest(values, budget)?
                .map(|(shift, agreement)| NearPeriod { period: shift as u64, agreement }),
            periodicity,
            instructions: self.table.kernel().map(|(_, name)| name),
        })
    }

    /// Each value that the heaps from `from` to `to` have, in rising order, and how many have it.
    pub fn frequencies(&mut self, from: u64, to: u64, budget: &Budget) -> Result<Vec<(u64, u64)>> {
        if from > to {
            return Ok(Vec::new());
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
        self.extend_to(to, budget)?;
        let Some((takes, _)) = self.table.kernel().filter(|(takes, _)| !takes.split.is_empty())
        else {
            return Err(Error::input(format!(
                "`{}` has no rare heaps: those are for octal games that split a heap in two",
                self.game
            )));
        };
        let copy = (self.table.computed().len() as u64 != to + 1)
            .then(|| self.copy(to, budget))
            .transpose()?;
        let values = copy.as_ref().unwrap_or(self.table.computed());
        let space = sparse_space(values, takes);
        let _lease = Lease::new(budget, 32 * space.rare as usize)?;
        Ok((from..=to)
            .map(|heap| (heap, values.get(heap as usize).into()))
            .filter(|&(heap, value)| space.is_rare(heap, value))
            .collect())
    }

    /// The values up to `to` written out, where a period or a formula stands in for them.
    fn copy(&self, to: u64, budget: &Budget) -> Result<Store> {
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
