//! Sums in which play can go on for ever. They never reach the search, which assumes that it ends.
//!
//! Only moves that make progress count as winning: those that cannot be undone, and of the others
//! the ones that come nearest to the end. The first kind run out, so a player who makes only such
//! moves ends the game.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::retrograde::{Headway, Product};
use hashbrown::HashMap;

use super::{Attempt, values};
use crate::game::{Method, Part, PartOptions, Position, Query, Step, Valued};
use crate::solve::knowledge::Knowledge;
use crate::solve::mixture::Mixture;
use crate::solve::solution::{Grounds, Methods, Solution, Winning, total, with_outcome};

/// A part's moves to the value that it must take.
enum Replies {
    Ending(PartOptions<Part>),
    Circling(Vec<(Headway, Vec<Part>)>),
}

pub(super) fn attempt(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Attempt> {
    if !knowledge.circles(position, query.convention, budget)? {
        return Ok(Attempt::Declined("play always ends"));
    }
    solve(knowledge, position, query, budget).map(Attempt::Solved)
}

fn solve(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Solution> {
    if query.convention == Convention::Misere {
        return by_product(position, query, budget);
    }
    let values = knowledge.values(position, budget)?;
    let sum = total(&values);
    if sum == Value::Win {
        return values::solve(knowledge, position, query, budget);
    }
    let (outcome, mut methods) = (sum.outcome(), Methods::default());
    methods.add_all(&values);
    let winning = if outcome == Outcome::N && query.moves > 0 {
        advancing_moves(knowledge, position, &values, query.moves, budget)
            .map_err(|error| with_outcome(error, outcome))?
    } else {
        Found::new(0)
    };
    let grounds = Grounds::LoopyValues(values);
    Ok(Solution { outcome, value: Some(sum), winning, methods, grounds })
}

/// Of the moves to value 0, those with the least sum of ranks and then those that are final.
fn advancing_moves(
    knowledge: &mut Knowledge,
    position: &Position,
    values: &[Valued],
    limit: usize,
    budget: &Budget,
) -> Result<Winning> {
    let (mut replies, mut least) = (HashMap::new(), i64::MAX);
    let (mut lease, mut held) = (Lease::default(), 0);
    let targets = values::targets(values, Convention::Normal);
    for ((term, _, game, part), target) in position.parts().zip(targets) {
        if matches!(target, Value::Loopy(_)) || replies.contains_key(&(term, part)) {
            continue;
        }
        budget.check()?;
        let session = knowledge.session(game);
        let circles = session.circles(part, Convention::Normal, budget)?;
        let found =
            session.moves_to(part, &target, if circles { usize::MAX } else { limit }, budget)?;
        held += 128 * (1 + found.moves.len());
        lease.resize(budget, held)?;
        if !circles {
            least = if found.moves.is_empty() { least } else { least.min(0) };
            replies.insert((term, part), Replies::Ending(found.repeated(game.copies(part))));
            continue;
        }
        let mut measured = Vec::new();
        for to in found.moves {
            let headway = session.headway(part, &to, budget)?;
            least = least.min(headway.change);
            measured.push((headway, to));
        }
        measured.sort_by_key(|(headway, _)| headway.change);
        replies.insert((term, part), Replies::Circling(measured));
    }
    let (mut best, mut rest, mut meter) = (Found::new(limit), Found::new(limit), budget.meter());
    for (term, index, _, part) in position.parts() {
        let step = |to: &Vec<Part>| (term, Step { index, to: to.clone() });
        match replies.get(&(term, part)) {
            None => {}
            Some(Replies::Ending(found)) => {
                rest.add_many(found.count.clone(), found.moves.iter().map(step));
            }
            Some(Replies::Circling(measured)) => {
                meter.spend(8 * measured.len())?;
                for (headway, to) in measured {
                    if headway.change == least {
                        best.add(|| step(to));
                    } else if !headway.may_return {
                        rest.add(|| step(to));
                    }
                }
            }
        }
    }
    best.absorb(rest, |step| step);
    Ok(best)
}

fn by_product(position: &Position, query: Query, budget: &Budget) -> Result<Solution> {
    let mut mixture = Mixture::default();
    let root = mixture.parts(position);
    let product = Product::new(&mixture, &root, query.convention, budget).map_err(|error| {
        if !error.is_limit() || error.hint().is_some() {
            return error;
        }
        error.with_hint(
            "misère values do not add, so with cycles every position that play can reach must be \
             listed; try fewer tokens or smaller games",
        )
    })?;
    let (outcome, mut timed) = (product.outcome(), Vec::new());
    if outcome == Outcome::N && query.moves > 0 {
        for ((term, index, game, part), key) in position.parts().zip(&root) {
            let moves = game.moves(part, budget)?;
            for to in moves.iter() {
                budget.check()?;
                let keys: Vec<_> = to.iter().map(|part| (key.0, part.clone())).collect();
                let step = |distance| (distance, (term, Step { index, to: to.to_vec() }));
                let copies = game.copies(part);
                timed.extend(product.after(key, &keys).map(step).map(|step| (step, copies)));
            }
        }
    }
    timed.sort_by_key(|&((distance, _), _)| distance);
    let mut winning = Found::new(query.moves);
    for ((_, step), copies) in timed {
        winning.add_many(Some(copies.into()), (0..copies).map(|_| step.clone()));
    }
    let grounds = Grounds::Retrograde { positions: product.len(), distance: product.distance() };
    let methods = Method::Retrograde.into();
    Ok(Solution { outcome, value: None, winning, methods, grounds })
}
