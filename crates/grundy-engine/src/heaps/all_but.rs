//! Games in which any amount may be taken, except a finite set X.
//!
//! Angela Siegel showed that their values always settle into g(n + p) = g(n) + s. With a = max X,
//! every heap below n - a is an option of n. So the values of those heaps, as a set U, and the last
//! a values in order determine all that follows, and shifting all of them by u = mex U changes
//! nothing. Two heaps with equal shifted states therefore prove the law.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use super::period::{self, Period};
use super::store::Store;
use super::table::Generator;

pub struct AllBut {
    /// Ascending.
    exceptions: Vec<usize>,
    /// How many of the first `counted` heaps have each value. No value is skipped.
    counts: Vec<u32>,
    counted: usize,
    lease: Lease,
}

impl AllBut {
    pub fn new(exceptions: Vec<usize>) -> Self {
        Self { exceptions, counts: Vec::new(), counted: 0, lease: Lease::default() }
    }

    fn reach(&self) -> usize {
        self.exceptions.last().copied().unwrap_or(0)
    }

    /// The least value that only barred heaps have, or else a new one.
    fn value(&mut self, values: &Store, heap: usize) -> u32 {
        let barred = || {
            self.exceptions
                .iter()
                .map_while(|&take| heap.checked_sub(take))
                .map(|m| values.get(m) as usize)
        };
        let mut least = self.counts.len();
        for value in barred() {
            self.counts[value] -= 1;
            if self.counts[value] == 0 {
                least = least.min(value);
            }
        }
        barred().for_each(|value| self.counts[value] += 1);
        least as u32
    }

    /// u, then the members of U above u and the last a values, all less u.
    fn state(&self, values: &Store, heap: usize) -> (u32, Vec<i64>, Vec<i64>) {
        let settled = heap - self.reach();
        let mut present = vec![false; settled + 1];
        (0..settled).for_each(|m| present[values.get(m) as usize] = true);
        let u = present.iter().take_while(|&&flag| flag).count();
        let above =
            (u..present.len()).filter(|&value| present[value]).map(|value| (value - u) as i64);
        let recent = (settled..heap).map(|m| i64::from(values.get(m)) - u as i64);
        (u as u32, above.collect(), recent.collect())
    }
}

impl Generator for AllBut {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        self.lease.resize(budget, len.saturating_mul(12))?;
        let mut meter = budget.meter();
        while self.counted < len {
            meter.spend(1 + self.exceptions.len())?;
            if self.counted == values.len() {
                values.push(self.value(values, self.counted), budget)?;
            }
            let value = values.get(self.counted) as usize;
            self.counts.resize(self.counts.len().max(value + 1), 0);
            self.counts[value] += 1;
            self.counted += 1;
        }
        Ok(())
    }

    fn has_period_test(&self) -> bool {
        true
    }

    fn prove(&mut self, values: &Store, _: &Budget) -> Result<Option<Period>> {
        let len = values.len();
        Ok(period::observe(values).filter(|period| {
            let earlier = len - period.length as usize;
            earlier >= self.reach() && {
                let (before, now) = (self.state(values, earlier), self.state(values, len));
                u64::from(now.0 - before.0) == period.saltus
                    && (before.1, before.2) == (now.1, now.2)
            }
        }))
    }
}
