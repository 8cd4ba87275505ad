//! Solving by the values of the parts: the Sprague-Grundy theorem, and Bouton's misère rule for
//! the games that obey it.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use hashbrown::HashMap;

use super::Attempt;
use crate::game::{Method, Position, Query, Step, Valued};
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::{Grounds, Methods, Solution, total, with_outcome};

/// For each part, the value that it must move to for the mover to win.
pub(super) fn targets(values: &[Valued], convention: Convention) -> impl Iterator<Item = Value> {
    let large = values.iter().filter(|(value, _)| value.is_large()).count();
    // The size of a Nim heap cancels itself. Of the other values, any two swamp all the rest.
    let (heaps, odd): (Vec<Valued>, Vec<Valued>) =
        values.iter().cloned().partition(|(value, _)| cancels(value));
    let (sum, wins) = (total(&heaps), odd.iter().filter(|(value, _)| *value == Value::Win).count());
    let odd: Vec<Valued> = odd.into_iter().filter(|(value, _)| *value != Value::Win).collect();
    values.iter().map(move |(value, _)| {
        let others = if cancels(value) { sum.plus(value) } else { sum.clone() };
        let own = odd.iter().take(3).position(|known| known.0 == *value);
        let rest = odd.iter().take(3).enumerate().filter(|(at, _)| Some(*at) != own);
        let others = rest.fold(others, |sum, (_, (value, _))| sum.plus(value));
        if wins > usize::from(*value == Value::Win) {
            Value::Win
        } else if convention == Convention::Misere && large == usize::from(value.is_large()) {
            others.plus(&Nat::ONE.into())
        } else {
            others
        }
    })
}

fn cancels(value: &Value) -> bool {
    matches!(value, Value::Finite(_) | Value::Transfinite(_))
}

pub(super) fn attempt(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Attempt> {
    let reason = match (query.convention, &position.parts().take(2).collect::<Vec<_>>()[..]) {
        (Convention::Misere, _) if !position.games().all(|game| game.facts().misere_like_nim) => {
            "values settle misère play only in games that follow the misère Nim rule"
        }
        (Convention::Normal, [(.., game, _)]) if game.facts().partisan => {
            "the game is not impartial"
        }
        (Convention::Normal, [(.., game, part)])
            if !query.value && knowledge.session(game).known_value(part, budget)?.is_none() =>
        {
            "a lone part's outcome is cheaper to search for than its value"
        }
        _ => return solve(knowledge, position, query, budget).map(Attempt::Solved),
    };
    Ok(Attempt::Declined(reason))
}

pub(super) fn solve(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Solution> {
    let values = knowledge.values(position, budget)?;
    let sum = total(&values);
    let mut methods = if values.is_empty() { Method::GameOver.into() } else { Methods::default() };
    methods.add_all(&values);
    let outcome = match query.convention {
        Convention::Normal => sum.outcome(),
        Convention::Misere => {
            methods.add(Method::MisereNim);
            Outcome::of_nim(
                sum.to_u64(),
                values.iter().any(|(value, _)| value.is_large()),
                query.convention,
            )
        }
    };
    let mut winning = Found::new(query.moves);
    if outcome == Outcome::N && query.moves > 0 {
        let mut counted: HashMap<_, Option<Nat>> = HashMap::new();
        let goals = values.iter().zip(targets(&values, query.convention));
        for ((term, index, game, part), ((value, _), target)) in position.parts().zip(goals) {
            // A move here would leave the opponent a part that wins at once.
            if target == Value::Win && *value != Value::Win {
                continue;
            }
            // Once the list is full, a repeated part only adds to the count.
            if let Some(count) = counted.get(&(term, part)).filter(|_| winning.room() == 0) {
                winning.add_many(count.clone(), std::iter::empty());
                continue;
            }
            let options = budget.check().and_then(|()| {
                knowledge.session(game).moves_to(part, &target, winning.room(), budget)
            });
            let options =
                options.map_err(|error| with_outcome(error, outcome))?.repeated(game.copies(part));
            counted.insert((term, part), options.count.clone());
            winning.absorb(options, |to| (term, Step { index, to }));
        }
    }
    let value = (query.convention == Convention::Normal).then_some(sum);
    Ok(Solution { outcome, value, winning, methods, grounds: Grounds::Values(values) })
}
