//! Search of the whole position, where nothing cheaper settles it.

use grundy_core::{Budget, Convention, Error, Outcome, Result};
use grundy_engine::found::Found;

use super::{Attempt, try_each_move};
use crate::game::{Method, Position, Query};
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::{Grounds, Solution, with_outcome};

pub(super) fn attempt(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Attempt> {
    let outcome = knowledge
        .search(position, query.convention, budget)
        .map_err(|error| advise(error, query))?;
    let winning = if outcome == Outcome::N && query.moves > 0 {
        try_each_move(knowledge, position, query, budget)
            .map_err(|error| with_outcome(error, outcome))?
    } else {
        Found::new(0)
    };
    let methods = Method::Search.into();
    Ok(Attempt::Solved(Solution {
        outcome,
        value: None,
        winning,
        methods,
        grounds: Grounds::Search,
    }))
}

fn advise(error: Error, query: Query) -> Error {
    match query.convention {
        _ if !error.is_limit() || error.hint().is_some() => error,
        Convention::Normal => error.with_hint("no theorem covers this position, so it had to be searched; try a smaller one"),
        Convention::Misere => error.with_hint("no theorem covers this misère position, so the whole of it had to be searched; try a smaller one"),
    }
}
