//! Welter's game: Nim in which no two heaps may be equal.
//!
//! The value is the xor of the squares and, for each pair of them d apart, of d xor (d - 1). So its digit for 2^k is that of
//! the squares' xor, changed once for each pair that agree in their last k digits.

use grundy_core::number::Nat;
use grundy_core::text::listing;
use grundy_core::{Budget, Convention, Result};
use grundy_engine::found::Found;
use grundy_engine::ruleset::Moves;

use crate::game::row::{Row, RowRules, changed, with};
use crate::game::{Description, Explanation, GameInfo, Method, tuple};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "welter",
    usage: "welter SQUARE...",
    summary: "move a coin to any empty square further left",
    rules: "The numbers are the squares of a strip that have a coin, counted from 0 at the left. A move takes one coin to \
            any empty square further left, and may jump over others.",
    example: "welter 1 2 5 9",
    credit: "Welter; Sato",
    build: |request| request.plain(Welter.game()),
};

struct Welter;

/// The squares in the order of their digits from the lowest up, so that those with the same last digits are neighbours.
fn by_last_digits(squares: &[Nat]) -> Vec<&Nat> {
    let mut sorted: Vec<&Nat> = squares.iter().collect();
    sorted.sort_by(|a, b| {
        shared(a, b).map_or(std::cmp::Ordering::Equal, |place| a.bit(place).cmp(&b.bit(place)))
    });
    sorted
}

/// In how many of their last digits two numbers agree, unless they are equal.
fn shared(a: &Nat, b: &Nat) -> Option<u64> {
    (a ^ b).lowest_bit().map(|bit| bit.bits() - 1)
}

/// Those of a `class` of such neighbours that have this digit at the next `place`.
fn narrow<'s, 'n>(class: &'s [&'n Nat], place: u64, digit: bool) -> &'s [&'n Nat] {
    let (zeros, ones) = class.split_at(class.partition_point(|square| !square.bit(place)));
    if digit { ones } else { zeros }
}

impl RowRules for Welter {
    const METHOD: Method = Method::Theorem("welter-function");

    fn fault(&self, squares: &[Nat]) -> Option<(usize, &'static str)> {
        let mut seen = hashbrown::HashSet::new();
        Some((
            squares.iter().position(|square| !seen.insert(square))?,
            "this square has a coin already",
        ))
    }

    fn moves(&self, squares: &[Nat], moves: &mut Moves<Row>) -> Result<()> {
        let taken: hashbrown::HashSet<&Nat> = squares.iter().collect();
        for (place, square) in squares.iter().enumerate() {
            moves.foresee(&square.saturating_sub(&squares.len().into()))?;
            for to in Nat::ONE.up_to(square.clone()).map(|step| square - step) {
                if taken.contains(&to) {
                    moves.poll()
                } else {
                    moves.push(with(squares, place, to))
                }?;
            }
        }
        Ok(())
    }

    fn allows(&self, from: &[Nat], to: &[Nat]) -> bool {
        tuple::takes(from, to).is_some_and(|takes| takes.len() == 1)
    }

    fn value(&self, squares: &[Nat], budget: &Budget) -> Result<Nat> {
        let (sorted, mut meter, mut odd) = (by_last_digits(squares), budget.meter(), Vec::new());
        let mut classes = vec![(&sorted[..], 0)];
        while let Some((class, place)) = classes.pop() {
            meter.spend(16)?;
            if class.len() > 1 {
                odd.resize(odd.len().max(place as usize + 1), false);
                // The number of pairs is odd for 2 or 3 in every 4.
                odd[place as usize] ^= class.len() % 4 >= 2;
                classes.extend([false, true].map(|digit| (narrow(class, place, digit), place + 1)));
            }
        }
        let pairs = Nat::from_bits((0..).zip(odd).filter(|it| it.1).map(|it| it.0));
        Ok(squares.iter().fold(pairs, |sum, square| sum ^ square))
    }

    /// For each coin just one square gives the target. Its digits follow one from another, from the lowest up.
    fn options(
        &self,
        squares: &[Nat],
        target: &Nat,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Row>> {
        let (change, sorted) = (self.value(squares, budget)? ^ target, by_last_digits(squares));
        let places = squares.iter().chain([&change]).map(Nat::bits).max().unwrap_or(0);
        let (mut found, mut meter) = (Found::new(limit), budget.meter());
        for (coin, from) in squares.iter().enumerate() {
            meter.spend(8 * places as usize + if found.room() > 0 { squares.len() } else { 0 })?;
            let (mut old, mut new, mut has_parted, mut ones) =
                (&sorted[..], &sorted[..], false, Vec::new());
            for place in 0..places {
                let others = old.len() - 1 + new.len() - usize::from(!has_parted);
                let digit = from.bit(place) ^ change.bit(place) ^ (others % 2 == 1);
                ones.extend(digit.then_some(place));
                has_parted |= digit != from.bit(place);
                (old, new) = (narrow(old, place, from.bit(place)), narrow(new, place, digit));
            }
            let to = Nat::from_bits(ones);
            if new.is_empty() && to < *from {
                found.add(|| with(squares, coin, to));
            }
        }
        Ok(found)
    }

    fn describe(&self, before: &[Nat], after: &[Nat]) -> Description {
        let coin = before.iter().zip(after).position(|(from, to)| from != to).unwrap_or_default();
        let text = format!("move the coin on square {} to square {}", before[coin], after[coin]);
        Description { text, ..tuple::describe_takes(before, after) }
    }

    fn explain(
        &self,
        squares: &[Nat],
        _: Convention,
        budget: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        let (sorted, mut waiting, mut terms) =
            (by_last_digits(squares), Vec::<&Nat>::new(), Vec::new());
        // Neighbours mate unless the later of them has a closer match still to come.
        for (at, &square) in sorted.iter().enumerate() {
            waiting.push(square);
            while let [.., a, b] = waiting[..]
                && sorted.get(at + 1).is_none_or(|next| shared(a, b) >= shared(b, next))
            {
                terms.push(format!("({} xor {}) - 1", a.brief(), b.brief()));
                waiting.truncate(waiting.len() - 2);
            }
        }
        terms.extend(waiting.iter().map(|square| square.brief()));
        out.say(format!(
            "Pair off the two squares whose binary digits end alike for longest, and go on so with the rest. A pair a, b is \
             worth (a xor b) - 1, and a square that is left over is worth its number. Here that gives {}. Their xor is the value, {}.",
            listing(&terms, ", "),
            self.value(squares, budget)?.brief()
        ));
        Ok(())
    }

    fn clauses(&self, names: &[String]) -> Vec<String> {
        let clause = |coin: usize| {
            let own = &names[coin];
            let is_empty = names
                .iter()
                .filter(|other| *other != own)
                .map(|other| format!(" if {own}-k != {other}"));
            format!(
                "{} for k in 1..{own}{}",
                changed(names, coin, "-k"),
                is_empty.collect::<String>()
            )
        };
        (0..names.len()).map(clause).collect()
    }

    fn arrange(&self, squares: &mut Row) {
        squares.sort();
        squares.dedup();
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Checker, check_moves_lead_to_losses};

    #[test]
    fn agrees_with_search() {
        let (mut rng, mut checker) = (fastrand::Rng::with_seed(1), Checker::default());
        for _ in 0..60 {
            let mut row: Vec<u8> = (0..9).collect();
            rng.shuffle(&mut row);
            row.truncate(rng.usize(1..4));
            checker.check(&format!("welter {row:?}"));
            checker.check(&format!("welter {row:?} + nim {}", rng.u8(..5)));
        }
        check_moves_lead_to_losses(
            "welter 1 7^100 3^200 10^99 10^100",
            grundy_core::Convention::Normal,
        );
    }
}
