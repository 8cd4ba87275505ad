//! The outcome of a lone state, which needs no values.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Error, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_laws::Finding;
use grundy_rules::{Means, Parts, State, state};
use num_bigint::BigUint;

use super::reach::{Want, is_spent};
use super::words::RulePart;
use super::{Custom, far, slices};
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

    /// The verdict on a lone `state` whose outcome the tables know, by these `means`.
    fn by_outcomes(
        &self,
        state: &[i64],
        outcome: Outcome,
        means: Means,
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Verdict<RulePart>> {
        let (part, convention, whole) =
            (RulePart::Live(State::from_slice(state), 1), query.convention, cx.budget);
        let mut verdict = Verdict {
            outcome,
            value: None,
            winning: Found::new(query.moves),
            method: method(means),
        };
        if outcome == Outcome::P || query.moves == 0 {
            return Ok(verdict);
        }
        // A search has looked at few of the options, and the others may be far too many.
        let budget = &if means == Means::Probe {
            whole.turn(Budget::STEPS_A_SECOND / 2)
        } else {
            whole.clone()
        };
        let tables = self.tables(cx.cache);
        let is_lost = |left: Option<Parts<'_>>| {
            let Some(next) = left.and_then(Parts::state) else {
                return Ok(convention == Convention::Normal);
            };
            let is_known = tables.known_outcome(next, convention).is_some()
                || if means == Means::Probe {
                    tables.probe(next, convention, budget)
                } else {
                    tables.sweep_outcome(next, convention, budget)
                }?;
            let outcome = tables.known_outcome(next, convention).filter(|_| is_known);
            outcome
                .map(|known| known.0 == Outcome::P)
                .ok_or_else(|| Error::out_of_reach("play from an option can go round in a circle"))
        };
        let listed = self.options(&part, budget, is_lost, |to| {
            verdict.winning.add(|| Step { index: 0, to });
            Ok(())
        });
        match listed {
            Err(error) if means == Means::Probe && is_spent(&error) => whole.check()?,
            listed => return listed.map(|()| verdict),
        }
        if let Some(law) =
            cx.reach(&self.0).prove(Want::Outcome(convention), Budget::STEPS_A_SECOND / 2, whole)?
        {
            return self.by_law(&law, &state::numbers(state), query, cx);
        }
        if verdict.winning.moves.is_empty() {
            let next = self.tables(cx.cache).probed_win(state, convention, whole)?;
            verdict
                .winning
                .moves
                .extend(next.map(|next| Step { index: 0, to: vec![RulePart::Live(next, 1)] }));
        }
        verdict.winning.count = None;
        Ok(verdict)
    }
}

pub(super) fn method(means: Means) -> Method {
    match means {
        Means::Table => Method::Table,
        Means::Retrograde => Method::Retrograde,
        Means::Runs => Method::Theorem("runs"),
        Means::Marks => Method::Sieve,
        Means::Probe => Method::Search,
    }
}

fn want(query: Query) -> Want {
    if query.convention == Convention::Normal && !query.is_bare {
        Want::Either
    } else {
        Want::Outcome(query.convention)
    }
}

impl Theorem<RulePart> for Custom {
    /// A lone part of rules that never split needs only its outcome. Where its value is at hand, that is left to answer.
    fn decide(
        &self,
        parts: &[RulePart],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<RulePart>>> {
        self.refuse_misere_wins(query.convention)?;
        let is_normal = query.convention == Convention::Normal;
        let ([part @ RulePart::Live(state, 1)], false) = (parts, self.0.splits() || query.value)
        else {
            return Ok(None);
        };
        let budget = cx.budget;
        if let Some((slice, own)) = slices::find(&self.0, part, query.convention, cx) {
            return slice.decide(own, query, budget);
        }
        if is_normal && cx.reach(&self.0).known_law(Want::Value).is_some() {
            return Ok(None);
        }
        if let Some(law) = self.law(part, want(query), cx)? {
            return self.by_law(&law, &state::numbers(state), query, cx).map(Some);
        }
        let tables = self.tables(cx.cache);
        match tables.known_outcome(state, query.convention) {
            Some(_)
                if is_normal && !query.is_bare && tables.is_known(state, Convention::Normal) =>
            {
                Ok(None)
            }
            Some((outcome, means)) => self.by_outcomes(state, outcome, means, query, cx).map(Some),
            None => Ok(None),
        }
    }

    fn explain(
        &self,
        parts: &[RulePart],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let budget = cx.budget;
        if let Some((slice, own)) = slices::find(&self.0, &parts[0], query.convention, cx) {
            slice.introduce(out);
            let (can, mut cx) = slice.session.open(budget);
            return can
                .theorem
                .as_ref()
                .map_or(Ok(()), |theorem| theorem.explain(&[own], query, &mut cx, out));
        }
        if let Some(law) =
            cx.reach(&self.0).known_law(want(query)).or(self.law(&parts[0], want(query), cx)?)
        {
            far::explain(&law, out);
            return Ok(());
        }
        out.say(match query.convention {
            Convention::Normal => {
                "A player with no move loses. Working back from there, a state is won exactly when one of its moves \
                 leads to a lost state. That settles a lone state, and needs no values."
            }
            Convention::Misere => {
                "In misère play a player with no move wins. Working back from there through every state that \
                 play can reach, a state with moves is won exactly when one of them leads to a lost state."
            }
        });
        Ok(())
    }
}
