//! Solving by the values of the parts: the Sprague-Grundy theorem, and Bouton's misère rule for
//! the games that obey it.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use hashbrown::HashMap;

use super::{Route, Solution, Solver, note, with_outcome};
use crate::games::Position;
use crate::games::family::{Query, Step};

pub(super) fn total(values: &[(Value, &'static str)]) -> Value {
    values.iter().fold(Value::ZERO, |sum, (value, _)| sum.plus(value))
}

/// For each part, the value that it must move to for the mover to win.
pub(super) fn targets(values: &[(Value, &'static str)], convention: Convention) -> Vec<Value> {
    let large = values.iter().filter(|(value, _)| value.is_large()).count();
    // Not every kind of value cancels itself, so the others are added up from both ends.
    let mut after = vec![Value::ZERO; values.len()];
    for index in (1..values.len()).rev() {
        after[index - 1] = after[index].plus(&values[index].0);
    }
    let mut before = Value::ZERO;
    let target = |((value, _), after): (&(Value, &str), Value)| {
        let others = before.plus(&after);
        before = before.plus(value);
        let enters_endgame =
            convention == Convention::Misere && large == usize::from(value.is_large());
        if enters_endgame { others.plus(&Nat::ONE.into()) } else { others }
    };
    values.iter().zip(after).map(target).collect()
}

impl Solver {
    /// The value of each part, with its method.
    pub(super) fn values(
        &mut self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Vec<(Value, &'static str)>> {
        let mut meter = budget.meter();
        let mut values = Vec::new();
        for (.., game, part) in position.parts() {
            meter.spend(256)?;
            values.push(self.session(game).value(part, budget)?);
        }
        Ok(values)
    }

    pub(super) fn by_values(
        &mut self,
        position: &Position,
        query: Query,
        budget: &Budget,
    ) -> Result<Solution> {
        let values = self.values(position, budget)?;
        let sum = total(&values);
        let mut methods = Vec::from_iter(values.is_empty().then_some("game-over"));
        values.iter().for_each(|(_, method)| note(&mut methods, method));
        let outcome = match query.convention {
            Convention::Normal => sum.outcome(),
            Convention::Misere => {
                note(&mut methods, "misere-nim");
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
                    self.session(game).moves_to(part, &target, winning.room(), budget)
                });
                let options = options.map_err(|error| with_outcome(error, outcome))?;
                counted.insert((term, part), options.count.clone());
                winning.absorb(options, |to| (term, Step { index, to }));
            }
        }
        let value = (query.convention == Convention::Normal).then_some(sum);
        Ok(Solution { outcome, value, winning, methods, route: Route::Values(values) })
    }
}
