//! Answers from a law, for states that no table reaches.

use std::ops::RangeInclusive;
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::abridge;
use grundy_core::{Budget, Error, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::law::{Histogram, Law, LawKind};
use grundy_engine::heaps::period::Period;
use grundy_engine::heaps::table::Table;
use grundy_laws::{Finding, Left, Status};
use grundy_rules::state;
use num_bigint::BigUint;

use super::words::RulePart;
use crate::game::{Explanation, Method};

pub(super) fn method(law: &Finding) -> Method {
    if law.status == Status::Proved { Method::Law(LawKind::Automaton) } else { Method::Guess }
}

/// The value of `state`. A law of the losing states gives 1 for any that wins.
pub(super) fn value(law: &Finding, state: &[BigUint], budget: &Budget) -> Result<Value> {
    match law.says(state, budget)? {
        Some(value) => Ok(Nat::from(value).into()),
        None if law.status == Status::Proved => Ok(Value::Win),
        None => Err(Error::out_of_reach("the law that was observed gives no value here")),
    }
}

/// The parts that a move within one of `copies` copies of `state` leaves of them all.
pub(super) fn option(left: Option<&Left>, state: &[BigUint], copies: i64) -> Result<Vec<RulePart>> {
    let mut parts = Vec::from_iter(left.is_none().then_some(RulePart::Won));
    for (next, copies) in left.into_iter().flatten() {
        let copies = copies
            .try_into()
            .map_err(|_| Error::out_of_reach("a move leaves 2^63 or more copies of a state"))?;
        RulePart::push(&mut parts, &state::of(next), copies);
    }
    RulePart::push(&mut parts, &state::of(state), copies - 1);
    parts.sort_unstable();
    Ok(parts)
}

/// The moves to `target` within one of `copies` copies of `state`, and any that wins at once. A law that is
/// only observed names none.
pub(super) fn moves_to(
    law: &Finding,
    state: &[BigUint],
    copies: i64,
    target: Option<&Nat>,
    limit: usize,
    budget: &Budget,
) -> Result<Found<Vec<RulePart>>> {
    let Some(law) = &law.law else { return Ok(Found::partial(limit, [])) };
    let mut found = Found::new(limit);
    if law.wins_at_once(state, budget)? {
        found.add_many(Some(Nat::ONE), [option(None, state, copies)?].into_iter());
    }
    if let Some(target) = target {
        let (count, moves) = law.moves_to(state, &target.into(), found.room(), budget)?;
        let moves: Result<Vec<_>> =
            moves.iter().map(|left| option(Some(left), state, copies)).collect();
        found.add_many(Some(count.into()), moves?.into_iter());
    }
    Ok(found)
}

pub(super) fn explain(law: &Finding, out: &mut Explanation) {
    let form = match (&law.formula, &law.automaton) {
        (Some(formula), _) => format!("`{}`", abridge(formula.text())),
        (_, Some((automaton, _))) => {
            format!("an automaton that reads the numbers in {}", automaton.numeration().describe())
        }
        _ => return,
    };
    out.say(match law.status {
        Status::Proved => format!(
            "No table reaches this far, so the answer comes from a law: {form}. It is proved, since play always ends \
             and the law obeys the recursion of the game at every state."
        ),
        _ => format!("The answer is a guess. It comes from {form}, which holds for the small states but is not proved."),
    });
}

/// The table that a law of the values of single heaps fills. No heap may win at once.
pub(super) fn table(mut law: Arc<Finding>, budget: &Budget) -> Result<Table> {
    if law.status != Status::Proved {
        let formula =
            law.formula.clone().ok_or_else(|| Error::out_of_reach("no formula was observed"))?;
        law = Arc::new(grundy_laws::heaps::adopt(&law.question, formula, law.status, budget)?);
    }
    law.automaton.as_ref().ok_or_else(|| {
        Error::out_of_reach("the formula that was observed has no automaton to count with")
    })?;
    Ok(Table::of_law(HeapLaw(law)))
}

struct HeapLaw(Arc<Finding>);

impl Law for HeapLaw {
    fn kind(&self) -> LawKind {
        LawKind::Automaton
    }

    fn is_proved(&self) -> bool {
        self.0.status == Status::Proved
    }

    fn value(&self, heap: &Nat) -> Nat {
        let value = self.0.says(&[heap.into()], &Budget::unlimited());
        // Only a guess could leave a heap without a value.
        value.ok().flatten().unwrap_or_default().into()
    }

    fn period(&self) -> Option<Period> {
        None
    }

    fn histogram(&self, heaps: RangeInclusive<&Nat>, budget: &Budget) -> Result<Histogram> {
        let counts =
            self.0.histogram(&((*heaps.start()).into()..=(*heaps.end()).into()), budget)?;
        Ok(Histogram::of_counts(counts))
    }
}
