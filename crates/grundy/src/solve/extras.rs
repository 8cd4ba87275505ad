//! What is asked for besides the outcome: long lists of moves, and values that a plan left out.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::text::abridge;
use grundy_core::{Budget, Convention, Error, ErrorKind, Outcome, Result, Value};
use grundy_engine::found::Found;

use super::answer::Options;
use super::strategy::{plan, try_each_move};
use crate::game::{Method, Position, Query, move_bytes};
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::{Grounds, Solution, total, with_outcome};

/// Counts the moves before it makes a long list of them, and refuses one that cannot be had.
pub(super) fn plan_within_memory(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    wants_all: bool,
    budget: &Budget,
) -> Result<Solution> {
    const SHORT: usize = 256;
    let first =
        plan(knowledge, position, Query { moves: query.moves.min(SHORT), ..query }, budget)?;
    let Found { moves, count, .. } = &first.winning;
    if query.moves <= SHORT || count.as_ref().is_some_and(|count| *count <= moves.len() as u64) {
        return Ok(first);
    }
    let known = |error| with_outcome(error, first.outcome);
    if wants_all && count.as_ref().is_some_and(|count| *count > Options::MAX_MOVES as u64) {
        return Err(known(too_many_moves(count.as_ref())));
    }
    let bytes = move_bytes(&position.words());
    let fitting = usize::try_from(budget.free_memory() / bytes as u64).unwrap_or(usize::MAX);
    if let Some(count) = count {
        Lease::new(budget, count.at_most(query.moves).saturating_mul(bytes)).map_err(known)?;
    }
    // With no count, one move more than fits is enough to show that the list does not.
    plan(
        knowledge,
        position,
        Query { moves: query.moves.min(fitting.saturating_add(1)), ..query },
        budget,
    )
}

/// Adds the value and the moves that the first method left out, if they are cheap or required.
pub(super) fn complete(
    knowledge: &mut Knowledge,
    solution: &mut Solution,
    position: &Position,
    query: Query,
    wants_all: bool,
    budget: &Budget,
) -> Result<()> {
    let is_small = position.parts().all(|(.., game, part)| {
        game.can.theorem.as_ref().is_some_and(|theorem| theorem.is_small(part))
    });
    let has_value = query.convention == Convention::Normal && !position.game().facts().partisan;
    if solution.outcome != Outcome::N {
        solution.winning = Found::new(0);
    } else if query.moves == 0 {
        solution.winning.count = None;
    } else if solution.winning.count.is_none()
        && matches!(solution.grounds, Grounds::Theorem)
        && (wants_all || is_small)
        && let Some(winning) =
            if_affordable(try_each_move(knowledge, position, query, budget), wants_all)?
    {
        solution.winning = winning;
        solution.methods.add(Method::Search);
    }
    if has_value && solution.value.is_none() {
        if solution.outcome == Outcome::P {
            solution.value = Some(Value::ZERO);
        } else if (query.value || is_small)
            && let Some(values) = if_affordable(knowledge.values(position, budget), query.value)?
        {
            solution.methods.add_all(&values);
            solution.value = Some(total(&values));
        }
    }
    let Found { moves, count, .. } = &solution.winning;
    if wants_all && count.as_ref().is_none_or(|count| *count > moves.len() as u64) {
        if moves.len() < Options::MAX_MOVES {
            Lease::new(budget, moves.len().saturating_mul(move_bytes(&position.words())))?;
        }
        return Err(too_many_moves(count.as_ref()));
    }
    Ok(())
}

fn too_many_moves(count: Option<&Nat>) -> Error {
    let count = count.map_or("too many".to_owned(), |count| abridge(&count.to_string()));
    let message = format!(
        "there are {count} winning moves, and at most {} can be listed",
        Options::MAX_MOVES
    );
    Error::out_of_reach(message).with_hint("ask for a number of moves instead of all")
}

/// An extra that nobody insisted on is left out if the budget does not cover it.
fn if_affordable<T>(extra: Result<T>, is_required: bool) -> Result<Option<T>> {
    match extra {
        Err(error) if !is_required && error.is_limit() && error.kind() != ErrorKind::Cancelled => {
            Ok(None)
        }
        extra => extra.map(Some),
    }
}
