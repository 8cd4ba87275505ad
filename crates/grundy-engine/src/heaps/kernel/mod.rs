//! The values of take-and-break games in which a move leaves at most two heaps.
//!
//! There are three methods, all exact: `direct`, `sparse` and `dense`. Each time the sequence
//! has grown by a fraction, the kernel estimates what each would cost, and goes on with the cheapest.

mod cursor;
mod dense;
mod direct;
mod instructions;
mod mask;
mod sparse;
#[cfg(test)]
mod tests;
mod threads;
mod tuning;
mod vector;

use std::ops::Range;

use grundy_core::{Budget, Result};
pub use instructions::Instructions;
pub use mask::{Mask, SparseSpace, sparse_space, sparse_space_with_laps};

pub(crate) use self::cursor::{Cursor, SparseGame};
use self::dense::Dense;
use self::direct::Direct;
use self::mask::Census;
use self::sparse::{Forecast, Sparse, Stop};
use self::threads::LazyPool;
use self::tuning::Tuning;
use self::vector::{Backend, vectorised};
use crate::heaps::store::{Store, widen, with_cells};

/// Up to this heap nothing repays its setting up, and the direct method runs.
const SMALL: usize = 512;

/// The amounts that a move may take from a heap, by what it leaves. Each list ascends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Takes {
    /// Amounts that may be the whole heap.
    pub whole: Vec<usize>,
    /// Amounts, all positive, that may leave one non-empty heap.
    pub shrink: Vec<usize>,
    /// Amounts, 0 allowed, that may leave two non-empty heaps.
    pub split: Vec<usize>,
    /// Whether those two heaps must differ in size.
    pub unequal: bool,
    /// Whether each heap from `cycle_start` on may be taken whole, as a pattern that repeats for ever.
    pub cycle: Vec<bool>,
    pub cycle_start: usize,
}

impl Takes {
    /// Whether one move may take all of `heap`.
    pub fn empties(&self, heap: usize) -> bool {
        let place =
            heap.checked_sub(self.cycle_start).and_then(|past| past.checked_rem(self.cycle.len()));
        place.map_or_else(|| self.whole.contains(&heap), |place| self.cycle[place])
    }

    /// These moves without those that repeat for ever.
    pub(crate) fn finite_part(&self) -> Self {
        Self { cycle: Vec::new(), ..self.clone() }
    }

    /// The largest amount, but for those that repeat for ever.
    pub fn reach(&self) -> usize {
        self.most().max(self.whole.last().copied().unwrap_or(0))
    }

    /// The largest amount that leaves something.
    fn most(&self) -> usize {
        self.shrink.last().max(self.split.last()).copied().unwrap_or(0)
    }

    /// What the splitting moves leave of `heap`.
    fn rests(&self, heap: usize) -> impl Iterator<Item = usize> {
        self.split.iter().map_while(move |&amount| heap.checked_sub(amount))
    }

    /// The smaller part of each split of `rest`.
    fn smaller_parts(&self, rest: usize) -> Range<usize> {
        1..if self.unequal { rest.div_ceil(2) } else { rest / 2 + 1 }
    }
}

enum Method {
    Direct(Box<Direct>),
    Sparse(Box<Sparse>),
    Dense(Box<Dense>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Direct,
    Sparse,
    Dense,
}

pub(crate) struct Kernel {
    takes: Takes,
    backend: Backend,
    tuning: Tuning,
    pool: LazyPool,
    method: Method,
    /// The heap at which the method is chosen again.
    review: usize,
    /// The length of the store when the kernel last saw it.
    seen: usize,
    /// The largest value among the first `measured`.
    largest: u32,
    measured: usize,
    census: Census,
    /// How many heaps were rare at the last census.
    rare: usize,
    /// A method to use wherever it applies, whatever it costs.
    #[cfg(test)]
    forced: Option<Choice>,
}

impl Kernel {
    pub fn with_instructions(takes: Takes, instructions: Instructions) -> Self {
        Self::tuned(takes, instructions, Tuning::default())
    }

    fn tuned(takes: Takes, instructions: Instructions, tuning: Tuning) -> Self {
        Self {
            takes,
            backend: Backend::new(instructions),
            tuning,
            pool: LazyPool::default(),
            method: Method::Direct(Box::new(Direct::new(tuning))),
            review: 0,
            seen: 0,
            largest: 0,
            measured: 0,
            census: Census::default(),
            rare: 0,
            #[cfg(test)]
            forced: None,
        }
    }

    /// The name of the instruction set in use.
    pub(crate) fn instruction_set(&self) -> &'static str {
        self.backend.instructions().name()
    }

    /// Appends values until `values` holds `len` of them. It may already hold a prefix that this
    /// kernel did not compute. Whatever the result, every value in it is exact.
    pub fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        if values.len() != self.seen {
            (self.method, self.review) = (Method::Direct(Box::new(Direct::new(self.tuning))), 0);
        }
        if values.len() < self.seen {
            (self.largest, self.measured, self.census) = Default::default();
        }
        self.pool.forget_budget();
        let mut result = Ok(());
        while values.len() < len && result.is_ok() {
            result = self.advance(values, len, budget);
        }
        self.seen = values.len();
        result
    }

    /// Goes on towards `len` as far as one choice of method holds.
    fn advance(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        budget.check()?;
        self.measure(values);
        if values.len() >= self.review {
            self.choose(values, budget)?;
        }
        let Self { takes, backend, pool, largest, .. } = self;
        let end = len.min(self.review);
        match &mut self.method {
            Method::Direct(direct) => {
                direct.extend((*backend, takes), values, end, *largest, pool, budget)?
            }
            Method::Dense(dense) => {
                dense.extend((*backend, takes), values, end, *largest, pool, budget)?;
                if values.len() < end {
                    self.review = 0;
                }
            }
            Method::Sparse(sparse) => match sparse.extend(values, end, pool, budget)? {
                Stop::Done => {}
                Stop::Surprised | Stop::Unsettled => self.review = 0,
                Stop::TooLarge => {
                    self.review = 0;
                    self.measure(values);
                    let (next, largest) = (values.len() + 1, self.largest);
                    Direct::new(self.tuning).extend(
                        (self.backend, &self.takes),
                        values,
                        next,
                        largest,
                        &mut self.pool,
                        budget,
                    )?;
                    if let Method::Sparse(sparse) = &mut self.method {
                        sparse.adopt_last(values);
                    }
                }
            },
        }
        Ok(())
    }

    fn measure(&mut self, values: &Store) {
        let largest = with_cells!(values.cells(), cells => {
            let cells = &cells[self.measured..];
            widen(vectorised!(self.backend, _ => cells.iter().fold(0, |most, &v| v.max(most))))
        });
        (self.largest, self.measured) = (self.largest.max(largest), values.len());
    }

    /// Sets up the method that should be fastest for the heaps after `values`.
    fn choose(&mut self, values: &Store, budget: &Budget) -> Result<()> {
        let len = values.len();
        if len < SMALL || self.takes.split.is_empty() {
            self.review = if len < SMALL { SMALL } else { usize::MAX };
            return Ok(());
        }
        // A mask under which rare heaps have all but stopped is not worth a count of every value.
        let (mask, rare) = match &self.method {
            Method::Sparse(sparse) if len > 1 << 14 && sparse.rare <= self.rare + self.rare / 8 => {
                (sparse.mask, sparse.rare)
            }
            _ => {
                self.census.catch_up(values, budget)?;
                let (mask, rare) = self.census.best_mask(&self.takes);
                self.rare = rare as usize;
                (mask, self.rare)
            }
        };
        let forecast = Forecast::new(&self.takes, values, self.largest, mask, rare);
        let choice = self.cheapest(len, forecast);
        match (choice, &mut self.method, forecast) {
            (Choice::Direct, Method::Direct(_), _) | (Choice::Dense, Method::Dense(_), _) => {}
            (Choice::Sparse, Method::Sparse(sparse), Some(forecast)) if sparse.mask == mask => {
                sparse.tune(values, self.largest, forecast);
            }
            (Choice::Sparse, method, Some(forecast)) => {
                *method = Method::Direct(Box::new(Direct::new(self.tuning)));
                let mut sparse =
                    Sparse::new(self.backend, self.tuning, &self.takes, values, mask, budget)?;
                sparse.tune(values, self.largest, forecast);
                *method = Method::Sparse(Box::new(sparse));
            }
            (Choice::Dense, method, _) => {
                *method = Method::Dense(Box::new(Dense::new(self.tuning)))
            }
            (_, method, _) => *method = Method::Direct(Box::new(Direct::new(self.tuning))),
        }
        self.review = len + (len / 8).clamp(256, 1 << 22);
        Ok(())
    }

    fn cheapest(&self, len: usize, forecast: Option<Forecast>) -> Choice {
        let current = match self.method {
            Method::Direct(_) => Choice::Direct,
            Method::Sparse(_) => Choice::Sparse,
            Method::Dense(_) => Choice::Dense,
        };
        let costs = [
            (Choice::Direct, Some(direct::cost(self.backend, self.tuning, len, self.largest))),
            (Choice::Sparse, forecast.map(|forecast| forecast.cost)),
            (Choice::Dense, dense::cost(&self.takes, len, self.largest)),
        ];
        let applicable = costs.into_iter().filter_map(|(choice, cost)| Some((choice, cost?)));
        #[cfg(test)]
        if let Some((choice, _)) = applicable.clone().find(|pair| Some(pair.0) == self.forced) {
            return choice;
        }
        // A change of method throws away what the old one has learnt, so it must promise more.
        let handicapped = |&(choice, cost): &(Choice, usize)| {
            if choice == current { cost } else { cost.saturating_add(cost / 4) }
        };
        applicable.min_by_key(handicapped).map_or(Choice::Direct, |(choice, _)| choice)
    }
}
