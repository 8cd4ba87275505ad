//! A sufficient test for g(n + p) = g(n) + s when moves leave up to three heaps.
//!
//! Take s a power of two and write g = s·high + low. A part *grows* if it is at least e: adding p
//! to it adds 1 to its high and keeps its low. So an option of n stands for a family of options of
//! n + jp, whose lows xor to the same L and whose highs have the sum H + j, shared freely among
//! the growing parts, except that a *raised* part (one whose least form has high 1) keeps at least
//! one. An xor of highs is at most their sum and has its parity. Hence:
//!
//! 1. g(n) + js is out of reach unless an option with L = low(n) has H = high(n), or has two
//!    growing parts and H above high(n) by an even amount.
//! 2. Three growing parts reach every high from 1 to H + j - 2 of the right parity, as (v, w, w).
//!    Two or more, with at most two raised, reach 0.
//! 3. An option with at most one raised part reaches H + j itself.
//!
//! Checking these for one whole period of heaps from 3(e + p) + t proves the law by induction.

use grundy_core::{Budget, Result};
use hashbrown::HashSet;

use super::{Period, observe};
use crate::heaps::code::Code;
use crate::heaps::store::Store;

/// The law that the values follow, if the test proves it or a multiple of it.
pub fn prove_with_saltus(values: &Store, code: &Code, budget: &Budget) -> Result<Option<Period>> {
    observe(values).map_or(Ok(None), |period| saltus_test(values, code, period, budget))
}

/// Runs the test on a law that all of `values` obey. A proved law comes back with its bound.
pub fn saltus_test(
    values: &Store,
    code: &Code,
    period: Period,
    budget: &Budget,
) -> Result<Option<Period>> {
    if !period.saltus.is_power_of_two() || period.saltus > 1 << 20 {
        return Ok(None);
    }
    let start = (period.start as usize).max(1);
    let (mut length, mut saltus) = (period.length as usize, period.saltus as u32);
    loop {
        let first = 3 * (start + length) + code.longest_take();
        // The test is cubic, so a large multiple is not worth trying.
        if first + length > values.len() || length > 256 * period.length as usize {
            return Ok(None);
        }
        let law = Law { values, code, start, length, saltus };
        if law.is_small_at_first() && law.holds_from(first, budget)? {
            return Ok(Some(Period { last_read: (first + length - 1) as u64, ..period }));
        }
        (length, saltus) = (2 * length, 2 * saltus);
    }
}

struct Law<'a> {
    values: &'a Store,
    code: &'a Code,
    start: usize,
    length: usize,
    saltus: u32,
}

/// What the options with one low and one parity of H can do.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// The largest H among those with three growing parts.
    shared: Option<u32>,
    zero: bool,
}

impl Law<'_> {
    fn is_small_at_first(&self) -> bool {
        let bound = |heap| if heap < self.start { self.saltus } else { 2 * self.saltus };
        (0..self.start + self.length).all(|heap| self.values.get(heap) < bound(heap))
    }

    fn holds_from(&self, first: usize, budget: &Budget) -> Result<bool> {
        for heap in first..first + self.length {
            if !self.holds_at(heap, budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn holds_at(&self, heap: usize, budget: &Budget) -> Result<bool> {
        let s = self.saltus;
        let value = self.values.get(heap);
        let mut reach = vec![Reach::default(); 2 * s as usize];
        let mut loaded = HashSet::new();
        let mut reachable = false;
        let mut meter = budget.meter();
        self.code.each_option(heap, |parts| {
            let (mut low, mut high, mut growing, mut raised) = (0, 0, 0, 0);
            for &part in parts {
                low ^= self.values.get(part) % s;
                high += self.values.get(part) / s;
                if let Some(offset) = part.checked_sub(self.start) {
                    growing += 1;
                    raised += self.values.get(self.start + offset % self.length) / s;
                }
            }
            let above = high.checked_sub(value / s);
            reachable |=
                low == value % s && above.is_some_and(|by| by == 0 || growing >= 2 && by % 2 == 0);
            let entry = &mut reach[(2 * low + high % 2) as usize];
            entry.shared = entry.shared.max((growing == 3).then_some(high));
            entry.zero |= growing >= 2 && raised <= 2;
            if raised <= 1 {
                loaded.insert(s * high + low);
            }
            meter.spend(8)
        })?;
        let covers = |(index, entry): (usize, &Reach)| {
            let low = index as u32 / 2;
            let rest =
                |high| (s * high + low..value).step_by(2 * s as usize).all(|v| loaded.contains(&v));
            entry.zero && entry.shared.is_some_and(rest)
        };
        Ok(!reachable && reach.iter().enumerate().all(covers))
    }
}
