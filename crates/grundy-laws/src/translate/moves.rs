//! Clauses as relations between a state and the parts that a move leaves.

use grundy_automata::{Formula, Linear, Relation, Shape, Test, Track};
use grundy_core::expr::{Binary, Comparison, Expr};
use grundy_rules::form::{Clause, Items, NamedSequence, Qualifier};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Beyond, Term, Translated, Translator, Value};

/// The most items of a range that are ever written out.
const MAX_UNROLLED: usize = 256;

/// A move for each choice of numbers on the `hidden` tracks that satisfies the `guard`.
#[derive(Clone)]
pub(crate) struct Move {
    pub(crate) hidden: Vec<Track>,
    pub(crate) guard: Formula,
    /// `None` for `win`.
    pub(crate) parts: Option<Vec<Part>>,
}

/// Under the guard of its move, none of these is negative.
#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) state: Vec<Term>,
    pub(crate) copies: Term,
}

impl Move {
    /// This move and perhaps a pass, if that has a simpler guard: where a condition says only that some of
    /// the amounts by which the numbers change is positive, it is left out.
    pub(crate) fn with_pass(&self) -> Option<Self> {
        let (Some([part]), Shape::All(conditions)) = (self.parts.as_deref(), self.guard.shape())
        else {
            return None;
        };
        let mut amounts = Vec::new();
        for (place, number) in part.state.iter().enumerate() {
            let change = &number.form - &Linear::track(super::state_track(place));
            change
                .constant()
                .is_zero()
                .then(|| amounts.extend(change.terms().iter().map(|term| term.0)))?;
        }
        let is_positive = |&track: &Track| Formula::natural(&(&Linear::track(track) + -1));
        let changes = |condition: &&Formula| match condition.shape() {
            Shape::Any(cases) => amounts.iter().all(|it| cases.contains(&is_positive(it))),
            _ => false,
        };
        let needless = conditions.iter().find(changes)?;
        let guard = Formula::all(conditions.iter().filter(|&it| it != needless).cloned());
        Some(Self { guard, ..self.clone() })
    }
}

impl Translator {
    /// Adds the moves of `clause` from its qualifier number `at` on.
    pub(crate) fn clause(
        &mut self,
        clause: &Clause,
        at: usize,
        variables: &[Value],
        moves: &mut Vec<Move>,
    ) -> Translated<()> {
        let (hidden, facts) = (self.hidden.len(), self.facts.len());
        let mut each = |this: &mut Self, item: Value| {
            this.clause(clause, at + 1, &[variables, &[item]].concat(), moves)
        };
        let done = match clause.qualifiers.get(at) {
            None => self.result(clause, variables).map(|result| moves.extend(result)),
            Some(Qualifier::If(condition)) => {
                self.condition(condition, variables).and_then(|holds| {
                    if holds.is(false) {
                        return Ok(());
                    }
                    self.facts.push(holds);
                    self.clause(clause, at + 1, variables, moves)
                })
            }
            Some(Qualifier::For(Items::List(items))) => self
                .values(items, variables)
                .and_then(|items| items.into_iter().try_for_each(|item| each(self, item))),
            Some(Qualifier::For(Items::Of(sequence, argument))) => {
                self.member(*sequence, argument, variables).and_then(|item| each(self, item))
            }
            Some(Qualifier::For(Items::Each(list))) => {
                self.span = list.span.clone();
                Err(self.beyond())
            }
            Some(Qualifier::For(Items::Range(ends))) => {
                self.range(clause, at, ends, variables, moves)
            }
        };
        self.hidden.truncate(hidden);
        self.facts.truncate(facts);
        done
    }

    fn result(&mut self, clause: &Clause, variables: &[Value]) -> Translated<Option<Move>> {
        let mut parts = Vec::new();
        for target in clause.result.iter().flatten() {
            if target.shape != grundy_rules::form::Shape::Numbers {
                self.span = target.state[0].span.clone();
                return Err(self.beyond());
            }
            let state = target.state.iter().map(|number| self.term(number, variables));
            let state = state.collect::<Translated<_>>()?;
            let copies = target.copies.as_ref().map(|copies| self.term(copies, variables));
            parts.push(Part {
                state,
                copies: copies.transpose()?.unwrap_or_else(|| Term::number(1)),
            });
        }
        let mut guard = self.facts.clone();
        for term in
            parts.iter_mut().flat_map(|part| part.state.iter_mut().chain([&mut part.copies]))
        {
            guard.push(Formula::natural(&term.form));
            term.low = term.low.take().max(Some(BigInt::ZERO));
        }
        self.steps += guard.len();
        let (guard, parts) = (Formula::all(guard), clause.result.is_some().then_some(parts));
        Ok((!guard.is(false)).then(|| Move { hidden: self.hidden.clone(), guard, parts }))
    }

    /// A loop over a range. Its items are written out if there is no other way, and they are few.
    fn range(
        &mut self,
        clause: &Clause,
        at: usize,
        ends: &[Expr; 3],
        variables: &[Value],
        moves: &mut Vec<Move>,
    ) -> Translated<()> {
        let values = self.values(ends, variables)?;
        self.span = ends[2].span.clone();
        let step = values[2].as_number().and_then(BigInt::to_i64);
        let step = step.filter(|step| step.unsigned_abs() <= Linear::MAX_COEFFICIENT as u64);
        let step = step.ok_or_else(|| self.beyond())?;
        if step == 0 {
            self.hazard(Formula::truth(true), "is a step of 0");
            return Ok(());
        }
        self.span = ends[0].span.start..ends[1].span.end;
        let (first, sign) = (&values[0], step.signum());
        let (low, high) = if step > 0 { (first, &values[1]) } else { (&values[1], first) };
        let with = |this: &mut Self, item: Value, moves: &mut Vec<Move>| {
            let facts = this.facts.len();
            for (a, b) in [(low, &item), (&item, high)] {
                let holds = this.compare(Comparison::AtMost, a, b)?;
                this.facts.push(holds);
            }
            this.clause(clause, at + 1, &[variables, &[item]].concat(), moves)?;
            this.facts.truncate(facts);
            Ok(())
        };
        let marks = (self.hidden.len(), self.facts.len(), self.hazards.len(), moves.len());
        let Err(beyond) = self.item(low, high, first, step).and_then(|it| with(self, it, moves))
        else {
            return Ok(());
        };
        self.hidden.truncate(marks.0);
        self.facts.truncate(marks.1);
        self.hazards.truncate(marks.2);
        moves.truncate(marks.3);
        let far = if step > 0 { high.bounds().1 } else { low.bounds().0 };
        let (Some(first), Some(far)) = (first.as_number(), far) else { return Err(beyond) };
        let items = (0..).map(|turns: i64| first + turns * step);
        let items = items.take_while(|item| !((item - &far) * sign).is_positive());
        let items: Vec<BigInt> = items.take(MAX_UNROLLED + 1).collect();
        if items.len() > MAX_UNROLLED {
            return Err(beyond);
        }
        items.into_iter().try_for_each(|item| with(self, Value::number(item), moves))
    }

    /// Any number that is a multiple of `step` away from `first`, in a shape that suits the bounds.
    fn item(&mut self, low: &Value, high: &Value, first: &Value, step: i64) -> Translated<Value> {
        if [low, high].iter().any(|end| matches!(end, Value::Logarithm(..))) && step.abs() == 1 {
            let (powers, offset) = self.powers(&[low.clone(), high.clone()])?;
            return Ok(Value::Logarithm(self.any_power(&powers), offset));
        }
        let (low, high) = (self.plain(low.clone())?, self.plain(high.clone())?);
        let item = self.unknown([&low.form, &high.form], low.low.clone(), high.high.clone());
        if step.abs() > 1 {
            let distance = &item.form - &self.plain(first.clone())?.form;
            self.facts.push(Formula::test(Test::MultipleOf(step.abs()), distance));
        }
        Ok(item.into())
    }

    fn any_power(&mut self, near: &[Linear]) -> Linear {
        let track = self.hide(near);
        self.facts.push(Formula::holds(&Relation::places(&self.numeration, 1, 0), &[track]));
        Linear::track(track)
    }

    /// Any item of a named sequence.
    fn member(
        &mut self,
        sequence: NamedSequence,
        of: &Expr,
        variables: &[Value],
    ) -> Translated<Value> {
        let number = self.term(of, variables)?;
        if (sequence, self.numeration.as_base()) != (NamedSequence::Bits, Some(2)) {
            return Err(Beyond::Sequence(sequence));
        }
        let power = self.any_power(std::slice::from_ref(&number.form));
        self.facts.push(Formula::natural(&number.form));
        let natural = |form| Value::from(Term { form, low: Some(BigInt::zero()), high: None });
        let common = self.binary(Binary::And, natural(number.form), natural(power.clone()))?;
        let is_set = !self.equals(&common, &BigInt::ZERO)?;
        self.facts.push(is_set);
        Ok(Value::Logarithm(power, 0))
    }
}
