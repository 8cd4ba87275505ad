//! All the winning moves of a position, without the positions that they lead to, which may be long.

use grundy_core::budget::Tab;
use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Outcome, Result};
use num_bigint::BigUint;

use super::answer::Options;
use super::knowledge::Knowledge;
use super::{extras, strategy};
use crate::game::{Game, Part, Position, Query, Step};

/// A winning move, as a judge's answer names it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BriefMove {
    /// As [`Move::short`](crate::Move::short).
    pub short: String,
    /// How many counters it takes, if the game has any. Of several heaps, it is the most that one loses.
    pub amount: Option<BigUint>,
}

pub(super) fn moves(
    knowledge: &mut Knowledge,
    position: &Position,
    convention: Convention,
    budget: &Budget,
) -> Result<(Outcome, Vec<BriefMove>)> {
    let query = Query { convention, moves: Options::MAX_MOVES, value: false, is_bare: false };
    // The options of one part of many are short, whatever the length of the whole.
    let mut solution = if position.parts().nth(1).is_some() {
        strategy::plan(knowledge, position, query, budget)?
    } else {
        extras::plan_within_memory(knowledge, position, query, true, budget)?
    };
    extras::complete(knowledge, &mut solution, position, query, true, budget)?;
    let (mut moves, tab) = (Vec::new(), Tab::new(budget));
    for alike in solution.winning.moves.chunk_by(|a, b| a.0 == b.0) {
        let (number, steps): (usize, Vec<&Step<Part>>) =
            (alike[0].0, alike.iter().map(|it| &it.1).collect());
        let term = &position.terms[number];
        for (step, description) in
            steps.iter().zip(term.game.can.definition.describe_each(&term.parts, &steps))
        {
            let short = position.short(number, step, description.short);
            tab.charge(128 + short.len())?;
            moves.push(BriefMove {
                short,
                amount: amount(&term.game, &term.parts[step.index], &step.to)
                    .as_ref()
                    .map(Into::into),
            });
        }
    }
    Ok((solution.outcome, moves))
}

fn amount(game: &Game, from: &Part, to: &[Part]) -> Option<Nat> {
    let heaps = |part: &Part| {
        game.look(part).map(|look| look.heaps().to_vec()).or_else(|| game.numbers(part))
    };
    let (from, to) = (heaps(from)?, to.iter().map(heaps).collect::<Option<Vec<_>>>()?);
    match (&from[..], &to[..]) {
        ([heap], _) => heap.checked_sub(&to.iter().flatten().sum()),
        (_, [to]) if to.len() == from.len() => {
            from.iter().zip(to).map(|(from, to)| from.saturating_sub(to)).max()
        }
        _ => None,
    }
}
