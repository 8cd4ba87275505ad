//! The outcomes of three or more heaps: each lost position marks all that can move to it.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Result};
use grundy_engine::found::Found;

use super::{Heaps, occupied, subsets, take};
use crate::theory::reach::afford;

/// A box of positions, with one axis for each occupied heap.
pub(super) struct Sieve {
    convention: Convention,
    sides: Vec<usize>,
    won: Vec<u64>,
    _lease: Lease,
}

impl Sieve {
    /// A sieve for `heaps` and all that follows them, which is `kept` if that will do.
    pub(super) fn covering<'a>(
        kept: &'a mut Option<Self>,
        heaps: &[Nat],
        convention: Convention,
        budget: &Budget,
    ) -> Result<&'a Self> {
        let mut sides: Vec<usize> =
            occupied(heaps).map(|at| heaps[at].at_most(1 << 30) + 1).collect();
        let mut sorted = sides.clone();
        sorted.sort_unstable();
        // Each move that changes the other heaps wins for at most one size of the largest, so one
        // of its first few sizes is lost, and every size past that is won.
        let directions = 1usize << sides.len().min(30);
        let enough = sorted[sorted.len() - 2].saturating_mul(directions);
        sides.iter_mut().for_each(|side| *side = enough.min(*side));
        let cells: f64 = sides.iter().map(|&side| side as f64).product();
        afford(cells * directions as f64, || {
            "no formula is known for three or more heaps".to_owned()
        })?;
        let fits = |sieve: &Self| {
            let is_wide = sieve.sides.iter().zip(&sides).all(|(own, wanted)| own >= wanted);
            sieve.convention == convention && sieve.sides.len() == sides.len() && is_wide
        };
        let sieve = match kept.take().filter(fits) {
            Some(sieve) => sieve,
            None => Self::new(sides, convention, budget)?,
        };
        Ok(kept.insert(sieve))
    }

    fn new(sides: Vec<usize>, convention: Convention, budget: &Budget) -> Result<Self> {
        let cells = sides.iter().fold(1usize, |cells, &side| cells.saturating_mul(side));
        let lease = Lease::new(budget, cells / 8 + (16 << sides.len()))?;
        let (mut won, mut meter) = (vec![0u64; cells.div_ceil(64)], budget.meter());
        won[0] = u64::from(convention == Convention::Misere);
        // For each set of axes, the step in the index, and how many such steps stay in the box.
        let mut rays: Vec<(usize, usize)> = Vec::new();
        for cell in 0..cells {
            if won[cell / 64] >> (cell % 64) & 1 == 1 {
                continue;
            }
            rays.clear();
            rays.push((0, usize::MAX));
            let mut stride = 1;
            for &side in &sides {
                let room = side - 1 - cell / stride % side;
                for ray in 0..if room > 0 { rays.len() } else { 0 } {
                    rays.push((rays[ray].0 + stride, rays[ray].1.min(room)));
                }
                stride *= side;
            }
            for &(step, count) in &rays[1..] {
                meter.spend(4 + count)?;
                (1..=count).map(|k| cell + k * step).for_each(|to| won[to / 64] |= 1 << (to % 64));
            }
        }
        Ok(Self { convention, sides, won, _lease: lease })
    }

    /// Whether `heaps` is lost. It must follow from `root`, the position that the sieve covers.
    pub(super) fn is_lost(&self, root: &[Nat], heaps: &[Nat]) -> bool {
        let mut axes = occupied(root).zip(&self.sides);
        let cell = axes.try_fold((0, 1), |(cell, stride), (at, &side)| {
            let size = heaps[at].to_usize().filter(|&size| size < side)?;
            Some((cell + size * stride, stride * side))
        });
        cell.is_some_and(|(cell, _)| self.won[cell / 64] >> (cell % 64) & 1 == 0)
    }

    pub(super) fn winning(&self, heaps: &Heaps, found: &mut Found<Heaps>) {
        let longest = self.sides.iter().copied().max().unwrap_or(0);
        for places in subsets(heaps) {
            let least = places.iter().map(|&at| &heaps[at]).min().cloned().unwrap_or_default();
            let mut options = (0..least.at_most(longest) as u64)
                .map(|left| take(heaps, &places, &(&least - left)));
            if let Some(next) = options.find(|next| self.is_lost(heaps, next)) {
                found.add(|| next);
            }
        }
    }
}
