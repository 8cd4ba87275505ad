//! The planner: a list of strategies, tried in order, each of which solves a position or declines
//! with a reason. No choice depends on the clock or on the number of threads.

mod cycles;
mod guise;
mod heaps;
pub(super) mod players;
mod quotient;
mod search;
mod theorem;
mod values;

use grundy_core::text::abridge;
use grundy_core::{Budget, Convention, Error, Outcome, Result};
use grundy_engine::found::Found;

use super::knowledge::Knowledge;
use super::solution::{Solution, Winning};
use crate::game::{Position, Query, Step};

/// One way to solve a position.
struct Strategy {
    name: &'static str,
    attempt: fn(&mut Knowledge, &Position, Query, &Budget) -> Result<Attempt>,
}

enum Attempt {
    Solved(Solution),
    Declined(&'static str),
}

/// From the cheapest. Those after `cycles` may assume that play ends.
const STRATEGIES: &[Strategy] = &[
    Strategy { name: "theorem", attempt: theorem::attempt },
    Strategy { name: "guise", attempt: guise::attempt },
    Strategy { name: "cycles", attempt: cycles::attempt },
    Strategy { name: "values", attempt: values::attempt },
    Strategy { name: "quotient", attempt: quotient::attempt },
    Strategy { name: "heaps", attempt: heaps::attempt },
    Strategy { name: "search", attempt: search::attempt },
];

/// Solves `position` by the first strategy that takes it, and logs each choice.
pub(super) fn plan(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Solution> {
    budget.log(|| format!("plan for {}", abridge(&position.to_string())));
    for Strategy { name, attempt } in STRATEGIES {
        let attempted = attempt(knowledge, position, query, budget);
        match attempted
            .inspect_err(|error| budget.log(|| format!("{name}: stopped: {}", error.message())))?
        {
            Attempt::Declined(reason) => budget.log(|| format!("{name}: declined: {reason}")),
            Attempt::Solved(solution) => {
                budget.log(|| format!("{name}: solved, by {}", solution.methods));
                knowledge.has_guessed |= !solution.methods.are_proved();
                return Ok(solution);
            }
        }
    }
    Err(Error::out_of_reach("no method applies to this position"))
}

pub(super) fn outcome(
    knowledge: &mut Knowledge,
    position: &Position,
    convention: Convention,
    budget: &Budget,
) -> Result<Outcome> {
    Ok(plan(
        knowledge,
        position,
        Query { convention, moves: 0, value: false, is_bare: true },
        budget,
    )?
    .outcome)
}

/// Tries every move, with a plan of its own for each next position.
pub(super) fn try_each_move(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Winning> {
    let (mut winning, budget) = (Found::new(query.moves), &budget.unlogged());
    for (term, index, game, part) in position.parts() {
        for to in game.moves(part, budget)?.iter() {
            budget.check()?;
            let step = Step { index, to: to.to_vec() };
            if outcome(knowledge, &position.after(term, &step), query.convention, budget)?
                == Outcome::P
            {
                let copies = game.copies(part);
                winning.add_many(Some(copies.into()), (0..copies).map(|_| (term, step.clone())));
            }
        }
    }
    Ok(winning)
}
