//! Misère play of a position in a guise, by way of its plain heaps.

use grundy_core::budget::Tab;
use grundy_core::{Budget, Convention, Result};
use grundy_engine::found::Found;

use super::{Attempt, plan};
use crate::game::{Position, Query, Step, Term};
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::{Grounds, Solution};

pub(super) fn attempt(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Attempt> {
    if query.convention == Convention::Normal
        || position.games().all(|game| game.can.guise.is_none())
    {
        return Ok(Attempt::Declined("there are no heaps to write out"));
    }
    // For each term, where the heaps of each of its parts start.
    let (mut plain, mut starts, tab) = (position.clone(), Vec::new(), Tab::new(budget));
    for Term { game, parts } in &mut plain.terms {
        let (mut heaps, mut own) = (Vec::new(), Vec::new());
        if let Some(guise) = &game.can.guise {
            for part in &*parts {
                let more = guise.unmask(part)?;
                tab.charge(256 * more.len())?;
                own.push(heaps.len());
                heaps.extend(more);
            }
            (*game, *parts) = (game.plain().clone(), heaps);
        }
        starts.push(own);
    }
    let mut solution = plan(knowledge, &plain, query, budget)?;
    let Found { moves, count, .. } = std::mem::replace(&mut solution.winning, Found::new(0));
    let is_whole = count.is_some_and(|count| count == moves.len() as u64);
    let mut winning =
        if is_whole { Found::new(query.moves) } else { Found::partial(query.moves, []) };
    for (term, step) in moves {
        let Term { game, parts } = &position.terms[term];
        let Some(guise) = &game.can.guise else {
            winning.add(|| (term, step));
            continue;
        };
        let index = starts[term].partition_point(|&start| start <= step.index) - 1;
        for to in guise.lift(&parts[index], step.index - starts[term][index], &step.to)? {
            winning.add(|| (term, Step { index, to }));
        }
    }
    let (outcome, methods) = (solution.outcome, std::mem::take(&mut solution.methods));
    Ok(Attempt::Solved(Solution {
        outcome,
        value: None,
        winning,
        methods,
        grounds: Grounds::Guise(Box::new((plain, solution))),
    }))
}
