//! The values of states, from a table or a law, and the moves to a value.

use grundy_core::{Result, Value};
use grundy_engine::found::Found;
use grundy_rules::Means;

use super::reach::Want;
use super::words::RulePart;
use super::{Custom, far};
use crate::game::{Context, Explanation, Method, PartOptions, Valued, Values};

/// The value of `copies` copies of a part, for a number of them other than 0.
fn times(value: Value, copies: i64) -> Value {
    if copies % 2 == 1 { value } else { value.plus(&value) }
}

impl Values<RulePart> for Custom {
    fn value(&self, part: &RulePart, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        if let Some(law) = self.law(part, Want::Value, cx)?
            && let Some((state, copies)) = part.numbers()
        {
            return Ok(Some((
                times(far::value(&law, &state, cx.budget)?, copies),
                far::method(&law),
            )));
        }
        let RulePart::Live(state, copies) = part else {
            return Ok(Some((Value::ZERO, Method::Table)));
        };
        let (value, means) = self.tables(cx.cache).value(state, cx.budget)?;
        let method = if means == Means::Table { Method::Table } else { Method::Retrograde };
        Ok(Some((times(value, *copies), method)))
    }

    /// A `win` counts as a move to every value.
    fn moves_to(
        &self,
        part: &RulePart,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<RulePart>>> {
        if let Some(law) = self.law(part, Want::Value, cx)?
            && let Some((state, copies)) = part.numbers()
        {
            let others = if copies == 1 {
                Value::ZERO
            } else {
                times(far::value(&law, &state, cx.budget)?, copies - 1)
            };
            return far::moves_to(
                &law,
                &state,
                copies,
                target.plus(&others).finite(),
                limit,
                cx.budget,
            )
            .map(Some);
        }
        let (tables, mut found) = (self.tables(cx.cache), Found::new(limit));
        let RulePart::Live(state, copies) = part else { return Ok(Some(found)) };
        let others = match copies {
            1 => Value::ZERO,
            _ => times(tables.value(state, cx.budget)?.0, copies - 1),
        };
        let target = target.plus(&others).to_u64();
        let has_value = |left: Option<&[i64]>| {
            let (Some(left), Some(mut rest)) = (left, target) else { return Ok(left.is_none()) };
            for part in left.chunks(state.len() + 1) {
                let (part, copies) = (&part[..state.len()], part[state.len()]);
                let value = match tables.known(part) {
                    Some(value) => Some(value.into()),
                    None => tables.value(part, cx.budget)?.0.to_u64(),
                };
                let Some(value) = value else { return Ok(false) };
                rest ^= value * (copies as u64 % 2);
            }
            Ok(rest == 0)
        };
        self.options(part, cx.budget, has_value, |to| {
            found.add(|| to);
            Ok(())
        })?;
        Ok(Some(found))
    }

    fn explain_value(
        &self,
        part: &RulePart,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        if let Some(law) = self.law(part, Want::Value, cx)? {
            far::explain(&law, out);
        }
        if self.0.can_win() {
            out.say("A move that lets the opponent win at once is as bad as no move, so it adds no value.");
        }
        Ok(())
    }
}
