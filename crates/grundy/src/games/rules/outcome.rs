//! The outcome of a lone state, which needs no values.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_laws::Finding;
use num_bigint::BigUint;

use super::reach::Want;
use super::words::RulePart;
use super::{Custom, far};
use crate::game::{Context, Explanation, Method, Query, Step, Theorem, Verdict};

impl Custom {
    /// The verdict of a law on a lone state.
    fn by_law(
        &self,
        law: &Finding,
        state: &[BigUint],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Verdict<RulePart>> {
        let (budget, method) = (cx.budget, far::method(law));
        let outcome = Outcome::lost_if(far::value(law, state, budget)? == Value::ZERO);
        let (mut winning, mut value) = (Found::new(query.moves), None);
        if outcome == Outcome::N && query.moves > 0 {
            let moves = far::moves_to(law, state, 1, Some(&Nat::ZERO), query.moves, budget);
            winning.absorb(moves?, |to| Step { index: 0, to });
            // The value is added if its law is as quickly found as most are.
            if query.convention == Convention::Normal && method != Method::Guess {
                let values =
                    cx.reach(&self.0).prove(Want::Value, Budget::STEPS_A_SECOND / 8, budget)?;
                value = values.map(|values| far::value(&values, state, budget)).transpose()?;
            }
        }
        Ok(Verdict { outcome, value, winning, method })
    }
}

impl Theorem<RulePart> for Custom {
    /// A lone part of rules that never split needs only its outcome: from a law, or in misère play from
    /// a table.
    fn decide(
        &self,
        parts: &[RulePart],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<RulePart>>> {
        self.refuse_misere_wins(query.convention)?;
        if let ([part @ (RulePart::Live(_, 1) | RulePart::Large(_, 1))], false) =
            (parts, self.0.splits())
            && (query.convention == Convention::Misere
                || cx.reach(&self.0).known_law(Want::Value).is_none())
            && let Some(law) = self.law(part, Want::Outcome(query.convention), cx)?
            && let Some((state, _)) = part.numbers()
        {
            return self.by_law(&law, &state, query, cx).map(Some);
        }
        let ([part @ RulePart::Live(state, 1)], Convention::Misere, false) =
            (parts, query.convention, self.0.splits())
        else {
            return Ok(None);
        };
        let tables = self.tables(cx.cache);
        let mut cell = |state: &[i64]| tables.cell(state, Convention::Misere, cx.budget);
        let Some(own) = cell(state)? else { return Ok(None) };
        let mut winning = Found::new(query.moves);
        if own > 0 && query.moves > 0 {
            let is_lost = |left: Option<&[i64]>| match left.and_then(|left| left.get(..state.len()))
            {
                Some(next) => Ok(cell(next)? == Some(0)),
                None => Ok(false),
            };
            self.options(part, cx.budget, is_lost, |to| {
                winning.add(|| Step { index: 0, to });
                Ok(())
            })?;
        }
        Ok(Some(Verdict {
            outcome: Outcome::lost_if(own == 0),
            value: None,
            winning,
            method: Method::Table,
        }))
    }

    fn explain(
        &self,
        parts: &[RulePart],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        if let Some(law) = self.law(&parts[0], Want::Outcome(query.convention), cx)? {
            far::explain(&law, out);
            return Ok(());
        }
        out.say(
            "In misère play a player with no move wins. Working back from there through every state that \
             play can reach, a state with moves is won exactly when one of them leads to a lost state.",
        );
        Ok(())
    }
}
