//! The values of states, from a table or a law, and the moves to a value.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::law::LawKind;
use grundy_rules::{Means, Parts, State};

use super::outcome::method;
use super::reach::Want;
use super::words::RulePart;
use super::{Custom, far, kinds, slices};
use crate::game::{Context, Explanation, Method, PartOptions, Valued, Values};

/// The value of `copies` copies of a part, for a number of them other than 0.
fn times(value: Value, copies: i64) -> Value {
    if copies % 2 == 1 { value } else { value.plus(&value) }
}

impl Custom {
    /// Goes through the moves within one copy of `part`, for those whose parts have the value `target` and any that wins.
    pub(super) fn each_to(
        &self,
        part: &RulePart,
        target: &Value,
        limit: usize,
        budget: &Budget,
        mut value: impl FnMut(&[i64]) -> Result<Option<u64>>,
    ) -> Result<PartOptions<RulePart>> {
        let (mut found, target) = (Found::new(limit), target.to_u64());
        let has_value = |left: Option<Parts<'_>>| {
            let (Some(left), Some(mut rest)) = (left, target) else { return Ok(left.is_none()) };
            for (state, copies) in left {
                let Some(value) = value(state)? else { return Ok(false) };
                rest ^= value * (copies as u64 % 2);
            }
            Ok(rest == 0)
        };
        self.options(part, budget, has_value, |to| {
            found.add(|| to);
            Ok(())
        })?;
        Ok(found)
    }
}

impl Values<RulePart> for Custom {
    fn value(&self, part: &RulePart, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let budget = cx.budget;
        if let (RulePart::Live(_, copies), Some((slice, own))) =
            (part, slices::find(&self.0, part, Convention::Normal, cx))
        {
            let (value, method) = slice.session.value(&own, budget)?;
            return Ok(Some((times(value, *copies), method)));
        }
        if let (RulePart::Live(state, copies), Some(law)) = (part, kinds::find(&self.0, part, cx)?)
            && let Some(value) = kinds::value(law, state)
        {
            return Ok(Some((
                times(Nat::new(value).into(), *copies),
                Method::Law(LawKind::Period),
            )));
        }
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
        Ok(Some((times(value, *copies), method(means))))
    }

    /// A `win` counts as a move to every value.
    fn moves_to(
        &self,
        part: &RulePart,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<RulePart>>> {
        let (budget, mut found) = (cx.budget, Found::new(limit));
        let RulePart::Live(state, copies) = part else { return Ok(Some(found)) };
        let target = match self.value(&RulePart::Live(state.clone(), 1), cx)? {
            Some((own, _)) if *copies > 1 => target.plus(&times(own, copies - 1)),
            _ => target.clone(),
        };
        let with_others = |mut parts: Vec<RulePart>| {
            RulePart::push(&mut parts, state, copies - 1);
            parts.sort_unstable();
            parts
        };
        if let Some((slice, own)) = slices::find(&self.0, part, Convention::Normal, cx) {
            if slice.lists_moves(&own) {
                let options = slice.session.moves_to(&own, &target, limit, budget)?;
                return Ok(Some(options.map(|parts| with_others(slice.lift(&parts)))));
            }
            let value =
                |state: &[i64]| Ok(slice.session.value(&slice.part(state), budget)?.0.to_u64());
            return self.each_to(part, &target, limit, budget, value).map(Some);
        }
        if let Some(law) = kinds::find(&self.0, part, cx)? {
            return Ok(Some(
                self.moves_by_period(law, state, &target, limit, budget)?.map(with_others),
            ));
        }
        if let Some(law) = self.law(part, Want::Value, cx)? {
            return far::moves_to(
                &law,
                &grundy_rules::state::numbers(state),
                *copies,
                target.finite(),
                limit,
                budget,
            )
            .map(Some);
        }
        let tables = self.tables(cx.cache);
        if let Some(ranges) =
            target.to_u64().map(|value| tables.runs_to(state, value, budget)).transpose()?.flatten()
        {
            for heaps in ranges {
                let option =
                    |heap| with_others(vec![RulePart::Live(State::from_slice(&[heap]), 1)]);
                found.add_many(
                    Some(Nat::new((heaps.end() - heaps.start()) as u64 + 1)),
                    heaps.rev().map(option),
                );
            }
            return Ok(Some(found));
        }
        let value = |state: &[i64]| match tables.known(state) {
            Some(value) => Ok(Some(value.into())),
            None => Ok(tables.value(state, budget)?.0.to_u64()),
        };
        self.each_to(part, &target, limit, budget, value).map(Some)
    }

    fn explain_value(
        &self,
        part: &RulePart,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let budget = cx.budget;
        if let Some((slice, own)) = slices::find(&self.0, part, Convention::Normal, cx) {
            slice.introduce(out);
            let (can, mut cx) = slice.session.open(budget);
            return can
                .values
                .as_ref()
                .map_or(Ok(()), |values| values.explain_value(&own, &mut cx, out));
        }
        if let Some(law) = kinds::find(&self.0, part, cx)? {
            kinds::explain(law, out);
            return Ok(());
        }
        if self.value(part, cx)?.is_some_and(|valued| valued.1 == method(Means::Runs)) {
            out.say("The values stay the same for long runs of heaps, since all the heaps of a run have their options in the same earlier runs.");
        }
        if let Some(law) = self.law(part, Want::Value, cx)? {
            far::explain(&law, out);
        }
        if self.0.can_win() {
            out.say("A move that lets the opponent win at once is as bad as no move, so it adds no value.");
        }
        Ok(())
    }
}
