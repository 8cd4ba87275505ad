//! The pairs of Imitation Nim: A(n) is the least size in no earlier pair, and B(n) = A(n) + M·(n/P).
//!
//! A(n) = n + e(n), where e(n) counts the k ≥ P with h(k) = e(k) + M·(k/P) + P ≤ n. That count is
//! near ρn, for the root ρ < 1 of ρ² + ρM/P = 1. So a window of e around n follows from a window
//! around ρn, and so on down to small numbers. Each window is held as small offsets from its
//! centre, and keeps only what the one below determines, so ρ affects the speed but not the result.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Result};

use crate::theory::reach::{afford, size};

#[derive(Clone, Copy)]
pub(super) struct Pairs {
    /// P: how many pairs share each difference.
    pub(super) run: u64,
    /// M: the step between differences.
    pub(super) spread: u64,
}

/// A pair, and its number n.
#[derive(Clone)]
pub(super) struct Pair {
    pub(super) index: Nat,
    pub(super) smaller: Nat,
    pub(super) larger: Nat,
}

/// e(c + first + i) − c' for each i, where c is the level's centre and c' the next one down.
struct Window {
    first: i64,
    excess: Vec<i64>,
}

/// `a − b`, which must be small.
fn difference(a: &Nat, b: &Nat) -> i64 {
    let size = a.abs_diff(b).at_most(isize::MAX as usize) as i64;
    if a < b { -size } else { size }
}

fn offset(number: &Nat, by: i64) -> Nat {
    if by < 0 { number - by.unsigned_abs() } else { number + by as u64 }
}

impl Pairs {
    fn pair(self, index: Nat, smaller: Nat) -> Pair {
        Pair { larger: &smaller + &index / self.run * self.spread, index, smaller }
    }

    /// ρ, with `bits` binary places.
    fn ratio(self, bits: u64) -> Nat {
        let (p, m) = (Nat::new(self.run), Nat::new(self.spread));
        ((&(&m * &m + &p * &p * 4) << (2 * bits)).isqrt() - (&m << bits)) / (p * 2)
    }

    /// e(0), e(1), ..., e(last).
    fn first_excesses(self, last: usize) -> Vec<u64> {
        let (mut excess, mut k) = (Vec::with_capacity(last + 1), self.run);
        for n in 0..=last as u64 {
            while k < n && excess[k as usize] + self.spread * (k / self.run) + self.run <= n {
                k += 1;
            }
            excess.push(k - self.run);
        }
        excess
    }

    /// Consecutive pairs, none more than `radius` from number `centre`. There may be none.
    fn window(
        self,
        centre: &Nat,
        radius: u64,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = Pair>> {
        let (p, m, bits) = (self.run as i64, self.spread as i64, centre.bits() + 64);
        let levels = centre.bits() as f64 * (1.0 + 1.4 * p as f64 / m as f64);
        let levels = levels.min(size(centre) / radius as f64);
        afford(levels * 8.0 * (radius as f64 + (bits as f64 / 128.0).powi(2)), || {
            "the pairs of Imitation Nim come from a recursion that lengthens with P and with the digits".to_owned()
        })?;
        let _lease = Lease::new(budget, levels as usize * 32 + radius as usize * 96)?;
        let (ratio, mut meter) = (self.ratio(bits), budget.meter());
        let down = |centre: &Nat| {
            let spare = bits - 64 - centre.bits();
            &(centre * (&ratio >> spare)) >> (bits - spare)
        };
        // For each level: the next centre mod P, and h at that centre less this one, roughly.
        let (mut steps, top) = (Vec::new(), down(centre));
        let (mut here, mut next) = (centre.clone(), top.clone());
        while here > 4 * radius {
            meter.spend(64 + here.heap_bytes() * 4)?;
            let (after, blocks) = (down(&next), &next / self.run);
            let rest = difference(&next, &(&blocks * self.run));
            steps.push((rest, difference(&(&after + blocks * self.spread), &here) + p));
            (here, next) = (next, after);
        }
        let [here, next] = [here, next].map(|small| difference(&small, &Nat::ZERO));
        let (radius, first) = (radius as i64, -here.min(radius as i64));
        let table = self.first_excesses((here + radius) as usize);
        let excess = table[(here + first) as usize..].iter().map(|&e| e as i64 - next).collect();
        let mut window = Window { first, excess };
        for &(rest, shift) in steps.iter().rev() {
            meter.spend(4 * radius as usize)?;
            let heights = (window.first..).zip(&window.excess);
            let mut above =
                Window { first: -radius, excess: Vec::with_capacity(window.excess.len()) };
            for (i, excess) in heights {
                let height = excess + m * (rest + i).div_euclid(p) + shift;
                if i == window.first {
                    above.first = height.max(-radius);
                }
                // Below this height, the last k that counts is the one before i.
                let len = (height.min(radius + 1) - above.first).max(0);
                above.excess.resize(len as usize, i - p);
            }
            window = above;
        }
        let centre = centre.clone();
        Ok((window.first..).zip(window.excess).map(move |(i, excess)| {
            let index = offset(&centre, i);
            self.pair(index.clone(), offset(&(index + &top), excess))
        }))
    }

    /// Widens a window around `centre` until `pick` finds what it wants in it.
    fn widen<T>(
        self,
        centre: &Nat,
        budget: &Budget,
        pick: impl Fn(&mut dyn Iterator<Item = Pair>) -> Option<T>,
    ) -> Result<T> {
        let mut radius = 8 * self.run + 8;
        loop {
            if let Some(found) = pick(&mut self.window(centre, radius, budget)?) {
                return Ok(found);
            }
            radius *= 3;
        }
    }

    /// The `count` pairs from number `first` on. `count` is at most P.
    pub(super) fn from(self, first: &Nat, count: usize, budget: &Budget) -> Result<Vec<Pair>> {
        self.widen(first, budget, |window| {
            let pairs: Vec<Pair> =
                window.skip_while(|pair| pair.index < *first).take(count).collect();
            (pairs.len() == count && pairs[0].index == *first).then_some(pairs)
        })
    }

    /// The one pair that holds `heap`.
    pub(super) fn holding(self, heap: &Nat, budget: &Budget) -> Result<Pair> {
        let bits = heap.bits() + 64;
        let centre = (heap << bits) / (self.ratio(bits) + (&Nat::ONE << bits));
        self.widen(&centre, budget, |window| {
            let (passed, pair) = window.enumerate().find(|(_, pair)| pair.smaller >= *heap)?;
            if pair.smaller == *heap {
                return Some(pair);
            }
            // The sizes below this one that are not A's are B(P), B(P + 1), ...
            (passed > 0).then(|| {
                let index = heap - pair.index + self.run;
                self.pair(index.clone(), heap - index / self.run * self.spread)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recursion_agrees_with_the_definition() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(40), Budget::unlimited());
        for (run, spread) in [(1, 1), (2, 1), (3, 2), (5, 1), (1, 9), (4, 300), (30, 1), (17, 5)] {
            let (pairs, mut used, mut a) =
                (Pairs { run, spread }, std::collections::HashSet::new(), 0);
            for n in 0..30_000 {
                while used.contains(&a) {
                    a += 1;
                }
                let b = a + spread * (n / run);
                used.extend([a, b]);
                if n < 50 || rng.u16(..600) == 0 {
                    let by_size = [a, b].map(|heap| pairs.holding(&heap.into(), &budget).unwrap());
                    for pair in
                        by_size.into_iter().chain(pairs.from(&n.into(), 1, &budget).unwrap())
                    {
                        assert_eq!(
                            [pair.index, pair.smaller, pair.larger],
                            [n, a, b].map(Nat::new)
                        );
                    }
                }
            }
        }
    }
}
