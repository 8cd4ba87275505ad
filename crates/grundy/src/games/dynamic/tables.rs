//! The tables that serve any move function: least winning moves, and values.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Result};

use crate::theory::reach::afford;

/// The least winning move of each position, in the order that the game numbers them.
#[derive(Default)]
pub(super) struct Least {
    moves: Vec<u32>,
    lease: Lease,
}

/// A move as a table sees it.
pub(super) struct Reply {
    /// The number of the position that it leaves, unless that has no move whatever the limit.
    pub(super) cell: Option<usize>,
    pub(super) limit: u64,
}

impl Least {
    const NONE: u32 = u32::MAX;

    pub(super) fn len(&self) -> usize {
        self.moves.len()
    }

    pub(super) fn get(&self, cell: usize) -> Option<u64> {
        Some(self.moves[cell]).filter(|&least| least != Self::NONE).map(u64::from)
    }

    #[inline]
    pub(super) fn wins(&self, reply: Reply, convention: Convention) -> bool {
        match reply.cell.filter(|_| reply.limit > 0) {
            Some(cell) => self.get(cell).is_none_or(|least| reply.limit < least),
            None => convention == Convention::Normal,
        }
    }

    /// Goes on to `len` positions. `wins(table, cell, t)` says whether taking t wins, or with
    /// `None` that so many cannot be taken. `why` says why no theorem stands in.
    pub(super) fn extend(
        &mut self,
        len: usize,
        budget: &Budget,
        why: &str,
        mut wins: impl FnMut(&Self, usize, u64) -> Result<Option<bool>>,
    ) -> Result<()> {
        if len <= self.len() {
            return Ok(());
        }
        afford(len as f64 * 30.0, || why.to_owned())?;
        self.lease.resize(budget, len * 8)?;
        let (start, mut meter, mut work, mut half) = (self.len(), budget.meter(), 0.0, 1.0f64);
        for cell in start..len {
            let mut taken = 1;
            let least = loop {
                meter.spend(8)?;
                match wins(self, cell, taken)? {
                    Some(false) => taken += 1,
                    found => break found.map_or(Self::NONE, |_| taken as u32),
                }
            };
            self.moves.push(least);
            work += taken as f64;
            // The growth of the work over its latest doubling foretells the whole.
            if (cell - start).is_power_of_two() {
                let doublings = ((len - start) as f64 / (cell - start) as f64).log2();
                if work > 4e6 {
                    afford(work * (work / half).min(4.0).powf(doublings), || why.to_owned())?;
                }
                half = work;
            }
        }
        Ok(())
    }
}

/// Each position's value as a function of the limit. It never falls, so only its rises are kept.
#[derive(Default)]
pub(super) struct Profiles {
    /// The largest limit that is covered.
    pub(super) width: usize,
    /// A limit, and the value from there on.
    rises: Vec<(u32, u32)>,
    ends: Vec<usize>,
    lease: Lease,
}

impl Profiles {
    pub(super) fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    #[inline]
    pub(super) fn value(&self, cell: usize, limit: u64) -> u32 {
        let start = cell.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        let rises = &self.rises[start..self.ends[cell]];
        rises[..rises.partition_point(|rise| u64::from(rise.0) <= limit)]
            .last()
            .map_or(0, |rise| rise.1)
    }

    /// Goes on to `len` positions. `replies(cell, t)` gives the moves that take t, if there are any.
    pub(super) fn extend(
        &mut self,
        len: usize,
        budget: &Budget,
        mut replies: impl FnMut(usize, u64) -> Result<[Option<Reply>; 2]>,
    ) -> Result<()> {
        let (mut meter, mut seen, mut rises) = (budget.meter(), Vec::new(), Vec::new());
        for cell in self.ends.len()..len {
            let mut mex = 0;
            seen.clear();
            for taken in 1..=self.width as u64 {
                meter.spend(8)?;
                let both = replies(cell, taken)?;
                if both.iter().all(Option::is_none) {
                    break;
                }
                for Reply { cell, limit } in both.into_iter().flatten() {
                    let value = cell.map_or(0, |cell| self.value(cell, limit)) as usize;
                    seen.resize(seen.len().max(value + 2), false);
                    seen[value] = true;
                }
                if seen[mex] {
                    mex += seen[mex..].iter().take_while(|&&seen| seen).count();
                    rises.push((taken as u32, mex as u32));
                }
            }
            if cell % 64 == 0 {
                self.lease.resize(budget, 16 * (self.rises.len() + len))?;
            }
            self.rises.append(&mut rises);
            self.ends.push(self.rises.len());
        }
        Ok(())
    }
}
