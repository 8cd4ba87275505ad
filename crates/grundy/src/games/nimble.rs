//! Nimble. A coin on square i is a Nim heap of i counters, so only the squares with an odd number of coins count.

use grundy_core::number::Nat;
use grundy_core::text::listing;
use grundy_core::{Budget, Convention, Outcome, Result};
use grundy_engine::found::Found;
use grundy_engine::ruleset::Moves;

use crate::game::row::{Row, RowRules};
use crate::game::{Description, Explanation, GameInfo, Method};
use crate::theory::columns;

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "nimble",
    usage: "nimble COINS...",
    summary: "move one coin to any square further left",
    rules: "The numbers are the coins on each square of a strip, from the leftmost, square 0. A move takes one coin to any \
            square further left. For a list of the squares that the coins are on, use `nim`.",
    example: "nimble 0 2 3 0 6",
    credit: "Berlekamp, Conway and Guy",
    build: |request| request.plain(Nimble.game()),
};

struct Nimble;

fn shift(coins: &[Nat], from: usize, to: usize) -> Row {
    let mut next = coins.to_vec();
    next[from] = &coins[from] - 1;
    next[to] += 1;
    next
}

fn odd_squares(coins: &[Nat]) -> impl Iterator<Item = usize> {
    (1..coins.len()).filter(|&square| coins[square].bit(0))
}

fn nim_sum(coins: &[Nat]) -> usize {
    odd_squares(coins).fold(0, |sum, square| sum ^ square)
}

/// The moves of a coin from each square to the `goal` of that square.
fn shifts(
    coins: &[Nat],
    goal: impl Fn(usize) -> usize,
    limit: usize,
    budget: &Budget,
) -> Result<Found<Row>> {
    let (mut found, mut meter) = (Found::new(limit), budget.meter());
    for from in (1..coins.len()).filter(|&from| !coins[from].is_zero() && goal(from) < from) {
        meter.spend(if found.room() > 0 { coins.len() } else { 1 })?;
        found.add(|| shift(coins, from, goal(from)));
    }
    Ok(found)
}

impl RowRules for Nimble {
    const METHOD: Method = columns::NIM_SUM;

    fn moves(&self, coins: &[Nat], moves: &mut Moves<Row>) -> Result<()> {
        let mut squares = (1..coins.len()).filter(|&from| !coins[from].is_zero());
        squares.try_for_each(|from| (0..from).try_for_each(|to| moves.push(shift(coins, from, to))))
    }

    fn allows(&self, from: &[Nat], to: &[Nat]) -> bool {
        let changed: Vec<usize> =
            (0..from.len()).filter(|&square| from[square] != to[square]).collect();
        matches!(changed[..], [left, right] if !from[right].is_zero() && shift(from, right, left) == to)
    }

    fn value(&self, coins: &[Nat], _: &Budget) -> Result<Nat> {
        Ok(nim_sum(coins).into())
    }

    fn options(
        &self,
        coins: &[Nat],
        target: &Nat,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Row>> {
        let change = nim_sum(coins) ^ target.at_most(usize::MAX);
        shifts(coins, |square| square ^ change, limit, budget)
    }

    fn misere(
        &self,
        coins: &[Nat],
        limit: usize,
        budget: &Budget,
    ) -> Result<Option<(Outcome, Found<Row>)>> {
        let (sum, large) = (nim_sum(coins), coins.iter().skip(2).sum::<Nat>());
        let winning = shifts(
            coins,
            |square| square ^ sum ^ usize::from(large == u64::from(square > 1)),
            limit,
            budget,
        )?;
        Ok(Some((Outcome::of_nim(Some(sum as u64), !large.is_zero(), Convention::Misere), winning)))
    }

    fn describe(&self, before: &[Nat], after: &[Nat]) -> Description {
        let mut changed = (0..before.len()).filter(|&square| before[square] != after[square]);
        let [to, from] = [(); 2].map(|()| changed.next().unwrap_or_default());
        Description {
            text: format!("move a coin from square {from} to square {to}"),
            short: Some(format!("{from}>{to}")),
        }
    }

    fn explain(
        &self,
        coins: &[Nat],
        convention: Convention,
        _: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        let odd: Vec<usize> = odd_squares(coins).collect();
        out.say(format!(
            "A coin on square i moves as a Nim heap of i counters does, and two coins on one square cancel. Past square 0, {}, so the value is {}.",
            match odd.len() {
                0 => "no square has an odd number".to_owned(),
                _ => format!("the squares with an odd number are {}", listing(&odd, ", ")),
            },
            nim_sum(coins)
        ));
        if convention == Convention::Misere {
            out.say("In misère play the player to move loses at the value 0 if some coin is past square 1, and otherwise at the value 1.");
        }
        Ok(())
    }

    fn clauses(&self, names: &[String]) -> Vec<String> {
        let shift = |from: usize, to: usize| {
            let mut after = names.to_vec();
            after[from] += "-1";
            after[to] += "+1";
            format!("({})", after.join(","))
        };
        (1..names.len()).flat_map(|from| (0..from).map(move |to| shift(from, to))).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Checker, check_moves_lead_to_losses};

    #[test]
    fn agrees_with_search() {
        let (mut rng, mut checker) = (fastrand::Rng::with_seed(1), Checker::default());
        for _ in 0..60 {
            let row: Vec<u8> = (0..rng.u8(1..6)).map(|_| rng.u8(..3)).collect();
            checker.check(&format!("nimble {row:?}"));
            checker.check(&format!("nimble {row:?} + nim {}", rng.u8(..5)));
        }
        check_moves_lead_to_losses("nimble 1 10^99 3^200 7^100 5", grundy_core::Convention::Normal);
    }
}
