//! Staircase Nim. Only every second stair counts, and those stairs are Nim heaps: counters that
//! slide onto one can be slid straight off again.

use grundy_core::number::Nat;
use grundy_core::text::{Text, listing};
use grundy_core::{Budget, Convention, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};

use crate::game::{
    Builder, Context, Definition, Description, Drills, Explanation, Facts, GameInfo, Legality,
    Look, Looks, Method, Numbers, PartOptions, Query, Sample, Statement, Step, Theorem, Valued,
    Values, Verdict, heaps, statement, tuple,
};
use crate::theory::columns;
use crate::theory::reach::{afford, size};
use crate::theory::verdict::verdict;

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "staircase",
    usage: "staircase COUNTERS...",
    summary: "slide counters from one stair to the next below",
    rules: "The numbers are the counters on each stair, from the bottom one, stair 1, upwards. A move slides any \
            positive number of counters from one stair to the next below. Counters on stair 1 move no further; for \
            the game in which they may leave the staircase, put a 0 first.",
    example: "staircase 0 2 1 4",
    credit: "Sprague",
    build: |request| request.plain(Staircase.game()),
};

const METHOD: Method = Method::Theorem("alternate-stairs");

struct Staircase;

type Stairs = Vec<Nat>;

/// Stairs 2, 4, 6, ...
fn counted(stairs: &[Nat]) -> impl Iterator<Item = &Nat> {
    stairs.iter().skip(1).step_by(2)
}

fn value(stairs: &[Nat]) -> Nat {
    counted(stairs).fold(Nat::ZERO, |sum, counters| sum ^ counters)
}

fn slide(stairs: &[Nat], from: usize, amount: &Nat) -> Stairs {
    let mut next = stairs.to_vec();
    next[from] = &stairs[from] - amount;
    next[from - 1] += amount;
    next
}

fn options(stairs: &[Nat], target: &Nat, limit: usize, budget: &Budget) -> Result<Found<Stairs>> {
    let (change, mut found) = (value(stairs) ^ target, Found::new(limit));
    let mut meter = budget.meter();
    for index in (1..stairs.len()).step_by(2) {
        meter.spend(if found.room() > 0 { stairs.len() } else { 1 })?;
        let wanted = &stairs[index] ^ &change;
        let from = index + usize::from(wanted > stairs[index]);
        let amount = wanted.abs_diff(&stairs[index]);
        if !amount.is_zero() && stairs.get(from).is_some_and(|counters| amount <= *counters) {
            found.add(|| slide(stairs, from, &amount));
        }
    }
    Ok(found)
}

impl Staircase {
    fn game(self) -> Builder<Self> {
        Builder::new(self, Facts::default())
            .theorem()
            .values()
            .numbers()
            .statement()
            .looks()
            .legality()
            .drills()
    }
}

impl Statement for Staircase {
    fn rules(&self, heaps: Option<usize>) -> Option<String> {
        let names = grundy_laws::heaps::names(heaps?);
        let slide = |from: usize| {
            let mut after = names.clone();
            after[from - 1] += "+k";
            after[from] += "-k";
            format!("({}) for k in 1..{}", after.join(","), names[from])
        };
        Some(statement::rules(heaps?, &(1..heaps?).map(slide).collect::<Vec<_>>()))
    }
}

impl Ruleset for Staircase {
    type Position = Stairs;

    fn moves(&self, stairs: &Stairs, moves: &mut Moves<Stairs>) -> Result<()> {
        moves.foresee(&stairs[1..].iter().sum())?;
        for from in 1..stairs.len() {
            for amount in Nat::ONE.up_to(stairs[from].clone()) {
                moves.push(slide(stairs, from, &amount))?;
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, stairs: &Stairs) -> usize {
        tuple::list_bytes(stairs)
    }
}

impl Definition<Stairs> for Staircase {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Stairs>> {
        Ok(vec![heaps::read(words, end)?])
    }

    fn write(&self, parts: &[Stairs]) -> Vec<String> {
        heaps::write(&parts[0])
    }

    fn describe(&self, parts: &[Stairs], step: &Step<Stairs>) -> Description {
        let changes = parts[0].iter().zip(&step.to[0]).map(|(from, to)| from.saturating_sub(to));
        let (below, amount) =
            changes.enumerate().find(|(_, amount)| *amount > 0).unwrap_or_default();
        Description {
            text: format!("slide {amount} from stair {} to stair {below}", below + 1),
            ..Description::take(below, &amount)
        }
    }
}

impl Theorem<Stairs> for Staircase {
    fn decide(
        &self,
        parts: &[Stairs],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Stairs>>> {
        let stairs = &parts[0];
        if query.convention == Convention::Misere {
            // Sliding any part of each stair down once already gives this many positions.
            let positions: f64 = stairs[1..].iter().map(|counters| size(counters) + 1.0).product();
            let moves: f64 = stairs[1..].iter().map(size).sum();
            afford(positions * moves, || "no theorem covers misère staircase Nim".to_owned())?;
            return Ok(None);
        }
        let (sum, winning) = (value(stairs), options(stairs, &Nat::ZERO, query.moves, cx.budget)?);
        Ok(verdict(sum.is_zero(), winning, METHOD)
            .map(|found| Verdict { value: Some(sum.into()), ..found }))
    }

    fn explain(
        &self,
        parts: &[Stairs],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        self.explain_value(&parts[0], cx, out)?;
        let heaps: Vec<Nat> = counted(&parts[0]).cloned().collect();
        columns::explain_balance(
            &heaps,
            2,
            query.convention,
            value(&parts[0]).is_zero(),
            cx.budget,
            out,
        )
    }
}

impl Values<Stairs> for Staircase {
    fn value(&self, stairs: &Stairs, _: &mut Context<'_>) -> Result<Option<Valued>> {
        Ok(Some((value(stairs).into(), METHOD)))
    }

    fn moves_to(
        &self,
        stairs: &Stairs,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Stairs>>> {
        let Some(target) = target.finite() else { return Ok(Some(Found::new(limit))) };
        Ok(Some(options(stairs, target, limit, cx.budget)?.map(|to| vec![to])))
    }

    fn explain_value(
        &self,
        stairs: &Stairs,
        _: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let heaps: Vec<&Nat> = counted(stairs).collect();
        out.say(format!(
            "Only stairs 2, 4, 6, ... count: whatever slides onto one of them, the opponent can slide straight off it. \
             So the position plays like Nim with {}, and its value is {}.",
            if heaps.is_empty() { "no heaps".to_owned() } else { format!("the heaps {}", listing(&heaps, ", ")) },
            value(stairs).brief()
        ));
        Ok(())
    }
}

impl Numbers<Stairs> for Staircase {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Stairs>> {
        (!numbers.is_empty()).then(|| vec![numbers.to_vec()])
    }

    fn numbers(&self, stairs: &Stairs) -> Option<Vec<Nat>> {
        Some(stairs.clone())
    }
}

impl Looks<Stairs> for Staircase {
    fn look(&self, stairs: &Stairs) -> Option<Look> {
        Some(Look::Heaps(stairs.clone()))
    }
}

impl Legality<Stairs> for Staircase {
    fn reach(&self, stairs: &Stairs, wanted: &[Stairs]) -> Result<Option<Vec<Stairs>>> {
        let from = stairs.iter().zip(&wanted[0]).position(|(before, after)| after < before);
        let slid = |from: usize| vec![slide(stairs, from, &(&stairs[from] - &wanted[0][from]))];
        Ok(from.filter(|&from| from > 0).map(slid))
    }
}

impl Drills<Stairs> for Staircase {
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<Stairs> {
        let stairs = (0..4 + level / 2).map(|_| rng.u64(..=2 + level as u64).into());
        Sample { parts: vec![stairs.collect()], moves: 0 }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Convention;

    use crate::testing::{Checker, check_moves_lead_to_losses};

    #[test]
    fn agrees_with_search() {
        let (mut rng, mut checker) = (fastrand::Rng::with_seed(35), Checker::default());
        for _ in 0..40 {
            let stairs: Vec<u8> = (0..rng.u8(1..6)).map(|stair| rng.u8(..7 - stair)).collect();
            checker.check(&format!("staircase {stairs:?}"));
            checker.check(&format!(
                "staircase 0 {} {} + nim {}",
                rng.u8(..5),
                rng.u8(..4),
                rng.u8(..5)
            ));
        }
        check_moves_lead_to_losses("staircase 1 10^999 3^2000 7^1000 5", Convention::Normal);
    }
}
