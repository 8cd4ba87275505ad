//! Outcomes of single heaps without their values.
//!
//! Each lost heap makes every heap that can move to it won. Lost heaps are few when the set is
//! infinite, so this is far cheaper than a mex at every heap.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Result};

use super::Amounts;

pub struct Sieve {
    won: Vec<u64>,
    len: usize,
    _lease: Lease,
}

impl Sieve {
    /// The outcomes of the heaps below `len`.
    pub fn new(
        amounts: &Amounts,
        len: usize,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self> {
        /// Heaps are settled a segment at a time, so that the marks stay in the cache.
        const SEGMENT: usize = 1 << 22;
        let mut lease = Lease::new(budget, len / 8)?;
        let runs = amounts.runs_below(len, budget)?;
        let takes: Vec<usize> = runs.iter().flat_map(|&(first, last)| first..=last).collect();
        let mut won = Vec::new();
        // Each lost heap, with the number of amounts that have been added to it so far.
        let mut lost: Vec<(usize, usize)> = Vec::new();
        // In misère play a heap with no move is won.
        let stuck = if convention == Convention::Misere {
            takes.first().map_or(len, |&least| least)
        } else {
            0
        };
        let mut meter = budget.meter();
        for start in (0..len).step_by(SEGMENT) {
            let end = len.min(start + SEGMENT);
            lease.resize(budget, len / 4 + size_of_val(&*takes) + 32 * lost.len())?;
            won.resize(end.div_ceil(64), 0u64);
            let mut mark = |won: &mut [u64], (heap, used): &mut (usize, usize)| {
                let before = *used;
                for target in takes[before..]
                    .iter()
                    .map(|take| *heap + take)
                    .take_while(|&target| target < end)
                {
                    won[target / 64] |= 1 << (target % 64);
                    *used += 1;
                }
                meter.spend(1 + *used - before)
            };
            lost.iter_mut().try_for_each(|entry| mark(&mut won, entry))?;
            for heap in start..end {
                if heap < stuck {
                    won[heap / 64] |= 1 << (heap % 64);
                } else if won[heap / 64] >> (heap % 64) & 1 == 0 {
                    let mut entry = (heap, 0);
                    mark(&mut won, &mut entry)?;
                    lost.push(entry);
                }
            }
            budget.report("heaps", end as u64, Some(len as u64));
        }
        Ok(Self { won, len, _lease: lease })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_lost(&self, heap: usize) -> bool {
        self.won[heap / 64] >> (heap % 64) & 1 == 0
    }
}
