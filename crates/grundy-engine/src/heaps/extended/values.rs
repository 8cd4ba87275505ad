//! The values of an extended code, without listing any partition.
//!
//! For each total and each number of heaps, a set holds the values of all such splits into the heaps that are known. Each new
//! heap is added to those sets as an item is to a knapsack.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};

use super::{Digit, ExtendedCode, Modifier};
use crate::heaps::kernel::{Instructions, Kernel, Takes};
use crate::heaps::period::{self, Bounds, Period};
use crate::heaps::store::Store;
use crate::heaps::table::{Generator, Table};
use crate::heaps::xor_places;

/// The values of the splits into heaps below `heaps`.
#[derive(Default)]
pub struct Knapsack {
    /// For each of the first three modifiers that is needed: by count, then by total, a set of so many `words`.
    sets: [Vec<u64>; 3],
    /// The last count stands for all greater ones too.
    counts: usize,
    totals: usize,
    words: usize,
    heaps: usize,
    lease: Lease,
}

impl Knapsack {
    /// Room for splits of up to `total` counters, into heaps of values up to `largest`.
    pub(super) fn new(
        code: &ExtendedCode,
        total: usize,
        largest: u32,
        budget: &Budget,
    ) -> Result<Self> {
        let has =
            |modifier| code.all_digits().flat_map(Digit::modifiers).any(|own| own == modifier);
        let counts = code.all_digits().map(|digit| digit.listed.len()).fold(2, usize::max) + 1;
        let (totals, words) = (total + 1, (largest as usize / 64 + 1).next_power_of_two());
        let is_needed = [
            has(Modifier::Any) || has(Modifier::NotAllEqual),
            has(Modifier::Distinct),
            has(Modifier::NotAllEqual),
        ];
        let lens = is_needed.map(|is_needed| {
            usize::from(is_needed)
                * counts.saturating_mul(totals).saturating_mul(words).min(usize::MAX / 32)
        });
        let lease = Lease::new(budget, 8 * lens.iter().sum::<usize>())?;
        let mut sets = lens.map(|len| vec![0; len]);
        sets.iter_mut().take(2).filter_map(|sets| sets.first_mut()).for_each(|empty| *empty = 1);
        Ok(Self { sets, counts, totals, words, heaps: 1, lease })
    }

    fn set(&self, modifier: Modifier, count: usize, total: usize) -> &[u64] {
        &self.sets[modifier as usize]
            [(count.min(self.counts - 1) * self.totals + total) * self.words..][..self.words]
    }

    /// False only if no such split has this `value`.
    pub(super) fn may_have(
        &self,
        modifier: Modifier,
        count: usize,
        total: usize,
        value: u32,
    ) -> bool {
        self.set(modifier, count, total)
            .get(value as usize / 64)
            .is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    /// Takes in the next heap.
    pub(super) fn add(&mut self, value: u32, budget: &Budget) -> Result<()> {
        budget.spend(self.sets.iter().map(Vec::len).sum())?;
        let (Self { sets: [any, distinct, unequal], counts, totals, words, heaps, .. }, high) =
            (self, value as usize / 64);
        let (counts, totals, words, heap) = (*counts, *totals, *words, *heaps);
        let places = |count: usize, total: usize| {
            [count * totals + total, (count + 1).min(counts - 1) * totals + total + heap]
                .map(|set| set * words)
        };
        let extend = |sets: &mut [u64], more: &[u64], count: usize, total: usize| {
            let [from, to] = places(count, total);
            for word in 0..words {
                let bits = sets[from + word] | more.get(from + word).copied().unwrap_or(0);
                if bits != 0 {
                    sets[to + (word ^ high)] |= xor_places(bits, value);
                }
            }
        };
        let sums = 0..totals.saturating_sub(heap);
        // Any split into smaller heaps, with this one beside it, is not all equal.
        for count in 1..if unequal.is_empty() { 0 } else { counts } {
            sums.clone().for_each(|total| extend(unequal, any, count, total));
        }
        for count in 0..if any.is_empty() { 0 } else { counts } {
            sums.clone().for_each(|total| extend(any, &[], count, total));
        }
        for count in (0..if distinct.is_empty() { 0 } else { counts }).rev() {
            sums.clone().rev().for_each(|total| extend(distinct, &[], count, total));
        }
        *heaps += 1;
        Ok(())
    }

    /// The value of the heap after those in `values`, which must all have been taken in.
    fn next(&self, code: &ExtendedCode, values: &Store) -> Result<u32> {
        let (heap, mut seen) = (values.len(), vec![0u64; self.words]);
        for (digit, rest) in code.digits_at(heap) {
            let has_equal_tail = digit.tail == Some(Modifier::AllEqual);
            for (count, modifier) in
                digit.counts(if has_equal_tail { rest } else { rest.min(self.counts - 1) })
            {
                let Some(largest) = modifier.largest(count, rest) else { continue };
                if largest >= heap {
                    let error = Error::out_of_reach(format!(
                        "a move from heap {heap} of `{code}` can leave a heap of {largest}, so play need not end"
                    ));
                    return Err(
                        error.with_hint("a move that adds counters must leave only smaller heaps")
                    );
                }
                if count < 2 || modifier == Modifier::AllEqual {
                    let value = values.get(largest) as usize * (count % 2);
                    seen[value / 64] |= 1 << (value % 64);
                } else {
                    seen.iter_mut()
                        .zip(self.set(modifier, count, rest))
                        .for_each(|(word, more)| *word |= more);
                }
            }
        }
        let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
        Ok(64 * full as u32 + seen.get(full).map_or(0, |word| word.trailing_ones()))
    }
}

impl Modifier {
    /// The largest heap in any split of `total` into `count` heaps, if there is such a split.
    pub(super) fn largest(self, count: usize, total: usize) -> Option<usize> {
        match self {
            _ if count == 0 => (total == 0).then_some(0),
            Self::AllEqual => (total > 0 && total.is_multiple_of(count)).then(|| total / count),
            Self::Distinct => total
                .checked_sub(count.saturating_mul(count - 1) / 2)
                .filter(|&largest| largest >= count),
            _ => total
                .checked_sub(count - 1)
                .filter(|&largest| largest > usize::from(self == Self::NotAllEqual)),
        }
    }
}

struct Values {
    code: ExtendedCode,
    kernel: Option<(Kernel, Takes)>,
    knapsack: Knapsack,
    largest: u32,
}

impl ExtendedCode {
    pub fn table(&self, instructions: Instructions) -> Table {
        let kernel = self
            .takes()
            .map(|takes| (Kernel::with_instructions(takes.clone(), instructions), takes));
        Table::new(Values { code: self.clone(), kernel, knapsack: Knapsack::default(), largest: 0 })
    }
}

impl Generator for Values {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        if let Some((kernel, _)) = &mut self.kernel {
            return kernel.extend(values, len, budget);
        }
        self.largest = values.largest().unwrap_or(0);
        while values.len() < len {
            let total = values.len() + self.code.adds;
            if total >= self.knapsack.totals || self.largest as usize >= 64 * self.knapsack.words {
                self.knapsack.lease = Lease::default();
                self.knapsack =
                    Knapsack::new(&self.code, total + total / 2 + 64, self.largest, budget)?;
            }
            while self.knapsack.heaps < values.len() {
                self.knapsack.add(values.get(self.knapsack.heaps), budget)?;
            }
            let value =
                if values.len() == 0 { 0 } else { self.knapsack.next(&self.code, values)? };
            self.largest = self.largest.max(value);
            values.push(value, budget)?;
        }
        Ok(())
    }

    fn has_period_test(&self) -> bool {
        self.code.bounds().is_some()
    }

    /// Guy and Smith shift the largest heap by a period. If the heaps must differ, that may meet another, which is then
    /// shifted in its place; so the largest must be a period further on for each heap.
    fn prove(&mut self, values: &Store, _: &Budget) -> Result<Option<Period>> {
        let Some((take, parts)) = self.code.bounds() else { return Ok(None) };
        let is_plain =
            self.code.digits.iter().flat_map(Digit::modifiers).all(|it| it == Modifier::Any);
        let lengthen = |period: Period| {
            let more = if is_plain { 0 } else { (parts * (parts - 1)) as u64 * period.length };
            Period { last_read: period.last_read + more, ..period }
        };
        Ok(period::prove(values, Bounds { take, parts, first: 1 })
            .map(lengthen)
            .filter(|period| period.last_read < values.len() as u64))
    }

    fn kernel(&self) -> Option<(&Takes, &'static str)> {
        self.kernel.as_ref().map(|(kernel, takes)| (takes, kernel.instruction_set()))
    }
}
