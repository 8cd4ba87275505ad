//! Euclid's game. The moves from a pair run down one line of Euclid's algorithm, and end at the start of the next. So a
//! pair is a Nim heap that stands on that next pair.

use grundy_core::number::Nat;
use grundy_core::text::listing;
use grundy_core::{Budget, Convention, Outcome, Result};
use grundy_engine::found::Found;
use grundy_engine::ruleset::Moves;

use crate::game::row::{Row, RowRules, with};
use crate::game::{Explanation, GameInfo, Method, tuple};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "euclid",
    usage: "euclid HEAP HEAP",
    summary: "take a multiple of the smaller heap from the larger",
    rules: "A move takes a positive multiple of one heap from the other. There is no move once a heap is empty, so whoever \
            empties one wins.",
    example: "euclid 25 7",
    credit: "Cole and Davie",
    build: |request| request.plain(Euclid.game()),
};

struct Euclid;

/// The quotients of Euclid's algorithm.
fn quotients(pair: &[Nat], budget: &Budget) -> Result<Vec<Nat>> {
    let (mut small, mut large) =
        (pair[0].clone().min(pair[1].clone()), pair[0].clone().max(pair[1].clone()));
    let (mut quotients, mut meter) = (Vec::new(), budget.meter());
    while !small.is_zero() {
        meter.spend(8 + large.heap_bytes())?;
        let quotient = &large / &small;
        (small, large) = (large - &quotient * &small, small);
        quotients.push(quotient);
    }
    Ok(quotients)
}

/// The mex rule, from the value `last` of a pair with an empty heap. That is 1 in misère play, where 0 still marks a loss.
fn value(quotients: &[Nat], last: Nat) -> Nat {
    quotients.iter().rev().fold(last, |next, quotient| quotient - u64::from(*quotient <= next))
}

/// The options that have the value `target`.
fn options(pair: &[Nat], quotients: &[Nat], last: Nat, target: &Nat, limit: usize) -> Found<Row> {
    let mut found = Found::new(limit);
    let Some((quotient, rest)) = quotients.split_first() else { return found };
    let next = value(rest, last);
    let kept = if *target == next { Nat::ZERO } else { target + u64::from(*target < next) };
    for large in (0..2).filter(|&large| pair[large] >= pair[1 - large] && kept < *quotient) {
        found.add(|| with(pair, large, &pair[large] - (quotient - &kept) * &pair[1 - large]));
    }
    found
}

impl RowRules for Euclid {
    const METHOD: Method = Method::Theorem("continued-fraction");
    const WIDTH: Option<usize> = Some(2);

    fn moves(&self, pair: &[Nat], moves: &mut Moves<Row>) -> Result<()> {
        for large in (0..2).filter(|_| !pair.contains(&Nat::ZERO)) {
            let most = &pair[large] / &pair[1 - large];
            moves.foresee(&most)?;
            Nat::ONE.up_to(most).try_for_each(|times| {
                moves.push(with(pair, large, &pair[large] - times * &pair[1 - large]))
            })?;
        }
        Ok(())
    }

    fn allows(&self, from: &[Nat], to: &[Nat]) -> bool {
        let takes = tuple::takes(from, to).unwrap_or_default();
        matches!(&takes[..], [(large, amount)] if !from[1 - large].is_zero() && (amount % &from[1 - large]).is_zero())
    }

    fn value(&self, pair: &[Nat], budget: &Budget) -> Result<Nat> {
        Ok(value(&quotients(pair, budget)?, Nat::ZERO))
    }

    fn options(
        &self,
        pair: &[Nat],
        target: &Nat,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Row>> {
        Ok(options(pair, &quotients(pair, budget)?, Nat::ZERO, target, limit))
    }

    fn misere(
        &self,
        pair: &[Nat],
        limit: usize,
        budget: &Budget,
    ) -> Result<Option<(Outcome, Found<Row>)>> {
        let quotients = quotients(pair, budget)?;
        let outcome = Outcome::lost_if(value(&quotients, Nat::ONE).is_zero());
        Ok(Some((outcome, options(pair, &quotients, Nat::ONE, &Nat::ZERO, limit))))
    }

    fn explain(
        &self,
        pair: &[Nat],
        convention: Convention,
        budget: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        let quotients = quotients(pair, budget)?;
        if quotients.is_empty() {
            out.say("A heap is empty, so there is no move.");
            return Ok(());
        }
        let forced = quotients.iter().take_while(|quotient| **quotient == 1).count();
        out.say(format!(
            "Euclid's algorithm has the quotients {}. At a quotient of 1 the move is forced. The first player who meets a larger \
             one wins, since that player can either finish its step or make the opponent do so. Here {}.",
            listing(&quotients, ", "),
            match forced {
                _ if forced == quotients.len() => "the only move ends the game".to_owned(),
                0 => "that is the player to move".to_owned(),
                1 => "one forced move comes first".to_owned(),
                _ => format!("{forced} forced moves come first"),
            }
        ));
        if convention == Convention::Normal {
            out.say(format!(
                "From the last quotient back, the value is each quotient, less 1 unless it is above the value that follows. That gives {}.",
                value(&quotients, Nat::ZERO).brief()
            ));
        }
        Ok(())
    }

    fn clauses(&self, _: &[String]) -> Vec<String> {
        ["(a-k*b,b) if b > 0 for k in 1..a/b", "(a,b-k*a) if a > 0 for k in 1..b/a"]
            .map(String::from)
            .into()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Checker, check_moves_lead_to_losses};

    #[test]
    fn agrees_with_search() {
        let (mut rng, mut checker) = (fastrand::Rng::with_seed(1), Checker::default());
        for _ in 0..60 {
            let row = [rng.u8(..25), rng.u8(..25)];
            checker.check(&format!("euclid {row:?}"));
            checker.check(&format!("euclid {row:?} + nim {}", rng.u8(..5)));
        }
        check_moves_lead_to_losses("euclid 10^999 7^1000", grundy_core::Convention::Normal);
    }
}
