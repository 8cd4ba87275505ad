//! Values and outcomes of subtraction games, each by the method that suits the set.

mod ring;
mod set;
mod sieve;
mod sliding;

use grundy_core::{Budget, Result};
pub use set::Amounts;
pub use sieve::Sieve;

use super::period::{self, Period};
use super::store::{Store, widen, with_cells};
use super::table::Generator;

/// An inclusive range of amounts.
type Run = (usize, usize);

pub struct Subtraction(pub Amounts);

impl Generator for Subtraction {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        let runs = self.0.runs_below(len, budget)?;
        let members: usize = runs.iter().map(|(first, last)| last - first + 1).sum();
        let words = runs.last().map_or(1, |run| run.1 / 64 + 1);
        let recent = values.len().saturating_sub(64)..values.len();
        let typical = recent.map(|heap| values.get(heap) as usize).sum::<usize>() / 64;
        // Rough costs of one heap.
        let (by_scan, by_ring, by_sliding) = (members, words / 2 + 2 * typical, 5 * runs.len());
        if by_sliding < by_scan.min(by_ring) {
            sliding::extend(&runs, values, len, budget)
        } else if by_ring < by_scan {
            ring::extend(&runs, values, len, budget)
        } else {
            scan(&runs, values, len, budget)
        }
    }

    fn is_bounded(&self) -> bool {
        matches!(self.0, Amounts::List(_))
    }

    fn has_period_test(&self) -> bool {
        self.0.largest().is_some()
    }

    fn prove(&mut self, values: &Store, _: &Budget) -> Result<Option<Period>> {
        Ok(self.0.bounds().and_then(|bounds| period::prove(values, bounds)))
    }
}

/// Looks at every option in turn: the best way for a sparse set.
fn scan(runs: &[Run], values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
    let amounts: Vec<usize> = runs.iter().flat_map(|&(first, last)| first..=last).collect();
    let mut seen_at = vec![usize::MAX; amounts.len() + 2];
    let mut meter = budget.meter();
    for heap in values.len()..len {
        let legal = &amounts[..amounts.partition_point(|&take| take <= heap)];
        meter.spend(1 + legal.len())?;
        with_cells!(values.cells(), cells => for take in legal {
            if let Some(mark) = seen_at.get_mut(widen(cells[heap - take]) as usize) {
                *mark = heap;
            }
        });
        values.push(seen_at.iter().take_while(|&&mark| mark == heap).count() as u32, budget)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use grundy_core::Convention;

    use super::*;

    #[test]
    fn every_method_gives_the_plain_values() {
        let mut rng = fastrand::Rng::with_seed(4);
        let budget = Budget::unlimited();
        for _ in 0..120 {
            let (mut runs, mut next) = (Vec::new(), 0);
            let (gap, width) = (1 << rng.usize(..8), 1 << rng.usize(..7));
            for _ in 0..rng.usize(1..7) {
                let first = next + 1 + rng.usize(..gap);
                next = first + rng.usize(..width);
                runs.push((first, next));
            }
            let mut plain: Vec<u32> = Vec::new();
            for heap in 0..900 {
                let takes = runs.iter().flat_map(|&(first, last)| first..=last.min(heap));
                let options: Vec<u32> = takes.map(|take| plain[heap - take]).collect();
                plain.push(grundy_core::number::mex(options.into_iter(), &mut Vec::new()));
            }
            for method in [scan, ring::extend, sliding::extend] {
                let mut values = Store::default();
                while values.len() < 900 {
                    let len = (values.len() + rng.usize(1..400)).min(900);
                    method(&runs, &mut values, len, &budget).unwrap();
                }
                assert_eq!(
                    (0..900).map(|heap| values.get(heap)).collect::<Vec<_>>(),
                    plain,
                    "{runs:?}"
                );
            }
            let amounts = Amounts::list(runs.iter().map(|&(a, b)| (a.into(), b.into())).collect());
            for (convention, lost) in [(Convention::Normal, 0), (Convention::Misere, 1)] {
                let sieve = Sieve::new(&amounts, 900, convention, &budget).unwrap();
                assert!(
                    (0..900).all(|heap| sieve.is_lost(heap) == (plain[heap] == lost)),
                    "{runs:?}"
                );
            }
        }
    }
}
