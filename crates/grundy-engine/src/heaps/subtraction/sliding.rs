//! A sliding mex for sets made of a few long ranges.
//!
//! From one heap to the next, each range gains one option and loses one. A count for each value
//! and a tree of bits over the values with no option give the mex in a few steps.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use super::Run;
use crate::heaps::store::Store;

pub(super) fn extend(runs: &[Run], values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
    let members: usize = runs.iter().map(|(first, last)| last - first + 1).sum();
    let _lease = Lease::new(budget, 5 * members)?;
    let mut options = Options::new(members);
    let start = values.len();
    for &(first, last) in runs {
        (first..=last.min(start)).for_each(|take| options.add(values.get(start - take)));
    }
    let mut meter = budget.meter();
    for heap in start..len {
        meter.spend(1 + 2 * runs.len())?;
        values.push(options.mex(), budget)?;
        for &(first, last) in runs.iter().take_while(|run| run.0 <= heap + 1) {
            options.add(values.get(heap + 1 - first));
            if last <= heap {
                options.remove(values.get(heap - last));
            }
        }
    }
    Ok(())
}

/// A multiset of values.
struct Options {
    counts: Vec<u32>,
    /// Level 0 marks the absent values, and each higher level the non-zero words below it.
    absent: Vec<Vec<u64>>,
}

impl Options {
    /// Room for values up to `largest`, and one more that stays absent.
    fn new(largest: usize) -> Self {
        let mut absent = Vec::new();
        let mut bits = largest + 2;
        while bits > 1 {
            bits = bits.div_ceil(64);
            absent.push(vec![u64::MAX; bits]);
        }
        Self { counts: vec![0; largest + 2], absent }
    }

    fn add(&mut self, value: u32) {
        let mut index = value as usize;
        self.counts[index] += 1;
        for level in &mut self.absent {
            level[index / 64] &= !(1 << (index % 64));
            index /= 64;
            if level[index] != 0 {
                break;
            }
        }
    }

    fn remove(&mut self, value: u32) {
        let mut index = value as usize;
        self.counts[index] -= 1;
        if self.counts[index] == 0 {
            for level in &mut self.absent {
                level[index / 64] |= 1 << (index % 64);
                index /= 64;
            }
        }
    }

    fn mex(&self) -> u32 {
        self.absent
            .iter()
            .rfold(0, |index, level| 64 * index + level[index as usize].trailing_zeros())
    }
}
