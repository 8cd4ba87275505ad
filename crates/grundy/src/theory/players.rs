//! Nim for n players, each of whom wants the winner's seat, counted from their own, to be as low
//! as possible (the standard alliance matrix).
//!
//! Call a position *balanced* if the player who just moved wins it. By Li's theorem that is when
//! every binary column sums to a multiple of n; in misère play with no heap above 1, when the ones
//! number n − 1 mod n. If D heaps must be lowered to reach balance, seat D − 1 mod n wins.

use grundy_core::budget::Meter;
use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Error, Result};

use super::columns;
use crate::game::Explanation;

pub(crate) struct Round<'a> {
    heaps: &'a [Nat],
    players: usize,
    misere: bool,
    sums: Vec<usize>,
    large: usize,
    ones: usize,
}

impl<'a> Round<'a> {
    /// Past this many sets of heaps, only the first few are tried.
    const HOPELESS: f64 = 3e9;
    const FIRST_FEW: u64 = 1 << 21;

    pub(crate) fn new(
        heaps: &'a [Nat],
        players: usize,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self> {
        let ((large, ones), sums) = (columns::census(heaps), columns::sums(heaps, budget)?);
        Ok(Self { heaps, players, misere: convention == Convention::Misere, sums, large, ones })
    }

    /// The winner's seat, counted from the mover's.
    pub(crate) fn winner(&self, budget: &Budget) -> Result<usize> {
        Ok(self.distance(budget)?.checked_sub(1).unwrap_or(self.players - 1))
    }

    /// The columns whose sums are not multiples of n, from the units up.
    fn unbalanced(&self) -> impl Iterator<Item = (u64, usize)> {
        (0..).zip(self.sums.iter().map(|sum| sum % self.players)).filter(|&(_, rest)| rest != 0)
    }

    /// Each move that balances the position: the heap's index and its new size.
    pub(crate) fn winning(&self, budget: &Budget) -> Result<Vec<(usize, Nat)>> {
        let (mut moves, mut meter) = (Vec::new(), budget.meter());
        let flips = Nat::from_bits(self.unbalanced().map(|(place, _)| place));
        for (index, heap) in self.heaps.iter().enumerate() {
            meter.spend(1 + self.sums.len())?;
            let target = if self.misere && self.large == usize::from(*heap > 1) {
                let others = (self.ones - usize::from(*heap == 1)) % self.players;
                Some(Nat::from(self.players - 1 - others)).filter(|target| *target <= 1)
            } else {
                let mends =
                    |(place, rest)| rest == if heap.bit(place) { 1 } else { self.players - 1 };
                self.unbalanced().all(mends).then(|| heap ^ &flips)
            };
            moves.extend(target.filter(|target| target < heap).map(|target| (index, target)));
        }
        Ok(moves)
    }

    /// The fewest heaps to lower to reach balance.
    fn distance(&self, budget: &Budget) -> Result<usize> {
        let n = self.players;
        if self.large < n {
            let rest = (self.ones + usize::from(self.misere)) % n;
            return Ok(if self.large + rest < n { self.large + rest } else { self.large });
        }
        // The highest unbalanced column can only lose ones; any other loses or gains them.
        let Some((_, top)) = self.unbalanced().last() else { return Ok(0) };
        let least = self.unbalanced().map(|(_, rest)| rest.min(n - rest)).fold(top, usize::max);
        let mut sorted: Vec<&Nat> = self.heaps.iter().filter(|heap| !heap.is_zero()).collect();
        sorted.sort_by(|a, b| b.cmp(a));
        for size in least..n - 1 {
            let sets: f64 = (0..size).map(|i| (sorted.len() - i) as f64 / (i + 1) as f64).product();
            let tries = if sets < Self::HOPELESS { u64::MAX } else { Self::FIRST_FEW };
            let mut search = Sets { round: self, chosen: Vec::new(), tries, meter: budget.meter() };
            let found = if size < 64 { search.extend(&sorted, size) } else { Err(too_many(size)) };
            let learnt = || format!("the winner's seat is from {} to {}", size - 1, n - 2);
            if found.map_err(|error| error.with_learnt(learnt()))? {
                return Ok(size);
            }
        }
        Ok(n - 1)
    }

    pub(crate) fn explain(&self, winner: usize, out: &mut Explanation) {
        let n = self.players;
        out.say(format!(
            "Seats are counted from the mover, 0 to {}. {} wins, and each player wants the winner's seat, counted \
             from their own, to be as low as possible.",
            n - 1,
            if self.misere { "The first player with no move" } else { "The last player to move" }
        ));
        let exception = if self.misere {
            format!(", or with no heap above 1, when the ones number {} mod {n}", n - 1)
        } else {
            String::new()
        };
        out.say(format!(
            "Call a position balanced when every binary column sums to a multiple of {n}{exception}. Whoever moves to \
             a balanced position wins."
        ));
        columns::explain(self.heaps, &self.sums, n, out);
        out.say(match winner {
            0 if self.large + self.ones == 0 => "There is no move, so the mover wins.".to_owned(),
            0 => "Lowering one heap balances the position, so the mover wins.".to_owned(),
            _ if winner == n - 1 => format!("The position is balanced, so seat {winner} wins."),
            _ if self.misere && winner == self.large + self.ones => format!(
                "The heaps are too few to be balanced. The players take one each, and seat {winner} has no move and wins."
            ),
            _ => format!(
                "Balance needs {} heaps to be lowered, and no fewer will do. The players lower one each, so seat \
                 {winner} completes it and wins.",
                winner + 1
            ),
        });
    }
}

fn too_many(size: usize) -> Error {
    Error::out_of_reach(format!(
        "the winner depends on whether some {size} heaps can balance the columns, and there are too many sets to try"
    ))
    .with_hint("use fewer players or fewer heaps")
}

/// The search for a set of heaps whose lowering balances every column.
struct Sets<'a> {
    round: &'a Round<'a>,
    chosen: Vec<&'a Nat>,
    tries: u64,
    meter: Meter<'a>,
}

impl<'a> Sets<'a> {
    /// Whether adding `more` of the sorted heaps `rest` gives such a set.
    fn extend(&mut self, rest: &[&'a Nat], more: usize) -> Result<bool> {
        if more == 0 {
            self.tries = self.tries.checked_sub(1).ok_or_else(|| too_many(self.chosen.len()))?;
            return self.balances(self.round.sums.len(), (1 << self.chosen.len()) - 1);
        }
        for index in 0..(rest.len() + 1).saturating_sub(more) {
            self.meter.spend(1)?;
            if index == 0 || rest[index] != rest[index - 1] {
                self.chosen.push(rest[index]);
                if self.extend(&rest[index + 1..], more - 1)? {
                    return Ok(true);
                }
                self.chosen.pop();
            }
        }
        Ok(false)
    }

    /// Whether the columns below `top` can be balanced. The chosen heaps in the mask `untouched`
    /// have not been lowered yet, and the others can supply either bit.
    fn balances(&mut self, top: usize, untouched: u64) -> Result<bool> {
        let (n, size) = (self.round.players, self.chosen.len());
        for place in (0..top).rev() {
            self.meter.spend(size)?;
            let bit = |index: usize| u64::from(self.chosen[index].bit(place as u64)) << index;
            let ones: u64 = (0..size).map(bit).sum();
            let needed = (n - (self.round.sums[place] - ones.count_ones() as usize) % n) % n;
            let kept = needed.saturating_sub(size - untouched.count_ones() as usize);
            match ((ones & untouched).count_ones() as usize).checked_sub(kept) {
                None => return Ok(false),
                Some(0) => {}
                Some(count) => return self.lower(place, untouched, ones & untouched, count),
            }
        }
        Ok(true)
    }

    /// Tries each way to lower `count` of the `candidates` at `place`.
    fn lower(
        &mut self,
        place: usize,
        untouched: u64,
        candidates: u64,
        count: usize,
    ) -> Result<bool> {
        if count == 0 {
            return self.balances(place, untouched);
        }
        let mut rest = candidates;
        while rest.count_ones() as usize >= count {
            let first = 1 << rest.trailing_zeros();
            rest ^= first;
            if self.lower(place, untouched ^ first, rest, count - 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use grundy_core::Convention;

    use crate::Options;
    use crate::testing::{CONVENTIONS, answer};

    fn options(heaps: &[u32]) -> impl Iterator<Item = Vec<u32>> {
        let lower = |index, size| [&heaps[..index], &[size], &heaps[index + 1..]].concat();
        (0..heaps.len()).flat_map(move |index| (0..heaps[index]).map(move |to| lower(index, to)))
    }

    fn seat(
        mut heaps: Vec<u32>,
        n: usize,
        last: usize,
        memo: &mut HashMap<Vec<u32>, usize>,
    ) -> usize {
        heaps.sort_unstable();
        if let Some(&known) = memo.get(&heaps) {
            return known;
        }
        let best = options(&heaps).map(|next| (seat(next, n, last, memo) + 1) % n).min();
        *memo.entry(heaps).or_insert(best.unwrap_or(last))
    }

    #[test]
    fn agrees_with_the_recursion() {
        let mut rng = fastrand::Rng::with_seed(32);
        for (n, convention) in (2..=7).flat_map(|n| CONVENTIONS.map(|convention| (n, convention))) {
            let last = if convention == Convention::Misere { 0 } else { n - 1 };
            let (mut memo, asked) = (HashMap::new(), Options::default().convention(convention));
            for _ in 0..150 {
                let (count, below) =
                    rng.choice([(2, 3), (4, 14), (5, 10), (7, 8), (9, 4)]).unwrap();
                let heaps: Vec<u32> = (0..count).map(|_| rng.u32(..below)).collect();
                let found =
                    answer(&format!("nim {heaps:?}"), &asked.clone().players(n).explain(true));
                let wins = |next: &Vec<u32>| seat(next.clone(), n, last, &mut memo) == n - 1;
                let expected: Vec<_> =
                    options(&heaps).filter(wins).map(|to| format!("{to:?}")).collect();
                let listed: Vec<_> = found
                    .winning
                    .iter()
                    .map(|step| format!("[{}]", step.to.words().join(", ")))
                    .collect();
                let context = format!("{heaps:?} for {n} in {convention:?} play");
                assert_eq!(found.winner, Some(seat(heaps, n, last, &mut memo)), "{context}");
                assert_eq!(listed, expected, "{context}");
            }
        }
    }
}
