//! States of a kind and a large size, by the period of their rows.

use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::{Budget, Result, Value};
use grundy_engine::found::Found;
use grundy_rules::backend::BackendKind;
use grundy_rules::{Program, Rows, RowsLaw, State, Tables, state};
use hashbrown::HashMap;

use super::Custom;
use super::reach::is_spent;
use super::words::{RulePart, state_of};
use crate::game::{Context, Explanation, PartOptions};

/// A table of the rules suits sizes up to this.
const SMALL: u64 = 1 << 12;
/// The most work that goes into looking for one period.
const PATIENCE: u64 = 16 * Budget::STEPS_A_SECOND;

enum Attempt {
    Proved(Box<RowsLaw>),
    /// With the work that is left for it.
    Open(Box<Rows>, u64),
    Failed,
}

/// For each place of the size, and each kind.
#[derive(Default)]
struct Attempts(HashMap<(usize, State), Attempt>);

/// The kind of a state, as a state of size 0, and its size.
fn parted(state: &[i64], place: usize) -> Option<(State, Nat)> {
    let mut numbers = state::numbers(state);
    let size = std::mem::take(&mut numbers[place]).into();
    Some((numbers.iter().map(|number| number.try_into().ok()).collect::<Option<_>>()?, size))
}

/// The law for `part`, if its largest number is a size that has one. Rules that leave one heap have better ways.
pub(super) fn find<'a>(
    program: &Arc<Program>,
    part: &RulePart,
    cx: &'a mut Context<'_>,
) -> Result<Option<&'a RowsLaw>> {
    let is_large = |state: &&[i64]| state.iter().any(|&word| word as u64 > SMALL);
    let Some(state) =
        part.state().filter(is_large).filter(|_| program.splits() && !program.has_rest())
    else {
        return Ok(None);
    };
    let numbers = state::numbers(state);
    let place = (0..numbers.len()).max_by_key(|&place| &numbers[place]).unwrap_or_default();
    let Some((kind, size)) =
        parted(state, place).filter(|(kind, _)| kind.iter().all(|&number| number as u64 <= SMALL))
    else {
        return Ok(None);
    };
    let attempt =
        cx.cache.get::<Attempts>().0.entry((place, kind)).or_insert_with_key(|(_, kind)| {
            match program.kinds(kind, place) {
                Some(_) => Attempt::Open(
                    Box::new(Rows::new(program, kind, place, BackendKind::default())),
                    PATIENCE,
                ),
                None => Attempt::Failed,
            }
        });
    // Up to a quarter of the size, this costs little beside the table.
    while let Attempt::Open(rows, left) = attempt
        && size > 4 * rows.len() as u64
    {
        let turn = cx.budget.turn(*left);
        let grown = rows.grow(rows.len() + rows.len() / 4 + 64, &turn);
        *left = left.saturating_sub(turn.steps_taken());
        match (grown, rows.period()) {
            (Ok(()), None) => {}
            (Ok(()), Some(period)) => {
                if let Attempt::Open(rows, _) = std::mem::replace(attempt, Attempt::Failed) {
                    *attempt = Attempt::Proved(Box::new(RowsLaw { rows: *rows, period }));
                }
            }
            // A fault may lie at a state that play does not reach.
            (Err(error), _) if is_spent(&error) || !error.is_limit() => {
                *attempt = cx.budget.check().map(|()| Attempt::Failed)?
            }
            (Err(error), _) => return Err(error),
        }
    }
    Ok(if let Attempt::Proved(law) = attempt { Some(law) } else { None })
}

/// The value of `state`, if its kind is one of the law's.
pub(super) fn value(RowsLaw { rows, period }: &RowsLaw, state: &[i64]) -> Option<u64> {
    let (kind, size) = parted(state, rows.kinds.size)?;
    Some(
        rows.get(
            rows.kinds.kinds.iter().position(|known| *known == kind)?,
            period.base(&size) as usize,
        )
        .into(),
    )
}

pub(super) fn explain(RowsLaw { period, .. }: &RowsLaw, out: &mut Explanation) {
    out.say(format!(
        "For each kind of state that this one leads to, the values repeat with period {} from size {} on; the sizes up to {} prove it.",
        period.length, period.start, period.last_read
    ));
}

impl Custom {
    /// The options of one copy of `state` that have the value `target`.
    pub(super) fn moves_by_period(
        &self,
        law: &RowsLaw,
        state: &[i64],
        target: &Value,
        limit: usize,
        budget: &Budget,
    ) -> Result<PartOptions<RulePart>> {
        let (place, period) = (law.rows.kinds.size, law.period);
        let Some((mut near, size)) = parted(state, place) else { return Ok(Found::new(limit)) };
        let shift = size.saturating_sub(&(8 * period.last_read).max(1 << 16).into())
            / period.length
            * period.length;
        near[place] = (size - &shift).at_most(usize::MAX) as i64;
        let (mut tables, half) = (Tables::new(&self.0, BackendKind::default()), near[place] / 2);
        let value = |state: &[i64]| {
            value(law, state).map_or_else(
                || Ok(tables.value(state, budget)?.0.to_u64()),
                |value| Ok(Some(value)),
            )
        };
        let options = self.each_to(
            &RulePart::Live(near, 1),
            target,
            if shift.is_zero() { limit } else { usize::MAX },
            budget,
            value,
        )?;
        if shift.is_zero() {
            return Ok(options);
        }
        // A part that is well over half of the whole can grow by whole periods. An option without large parts stays as it is.
        let lift = |mut parts: Vec<RulePart>| {
            let size = |part: &RulePart| part.state().map_or(0, |state| state[place]);
            let Some(largest) =
                parts.iter_mut().filter(|part| size(part) > half / 2).max_by_key(|part| size(part))
            else {
                return Some(parts);
            };
            let mut numbers: Vec<Nat> = largest
                .numbers()
                .filter(|_| size(largest) > half + half / 2)?
                .0
                .into_iter()
                .map(Nat::from)
                .collect();
            numbers[place] += &shift;
            *largest = RulePart::Live(state_of(&numbers)?, 1);
            Some(parts)
        };
        Ok(Found::partial(limit, options.moves.into_iter().filter_map(lift)))
    }
}
