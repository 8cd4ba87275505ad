//! Expressions and rules as formulas that automata can decide.
//!
//! A value that is not linear gets a hidden track, and a *definition* that gives the track exactly one
//! number whatever the others hold. Where the evaluator would fail, or where a definition does not
//! follow it, the number is arbitrary and a [`Hazard`] is noted. A proof must rule out every hazard.

mod condition;
mod functions;
mod moves;
mod operators;
mod term;

use std::ops::Range;

use grundy_automata::{Formula, Linear, Numeration, Track};
use grundy_core::Error;
use grundy_core::expr::{Expr, Node, Order, Unary, place_in_list};
use grundy_core::text::abridge;
use grundy_rules::form::NamedSequence;
pub(crate) use moves::{Move, Part};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
pub(crate) use term::{Term, Value};

/// The most cases that one step may be split into.
const MAX_CASES: usize = 1 << 12;
/// The most steps of translation, which bounds its time and memory.
const MAX_STEPS: usize = 1 << 19;

/// The track for number `place` of a state. Hidden tracks lie just after the ones that they derive from.
pub(crate) fn state_track(place: usize) -> Track {
    (place as Track + 1) << 32
}

/// What no automaton in the numeration computes.
#[derive(Clone, Debug)]
pub(crate) enum Beyond {
    Expression(Range<usize>),
    Sequence(NamedSequence),
}

impl Beyond {
    /// Says so, of an expression that was read from `text`.
    pub(crate) fn error(&self, text: &str) -> Error {
        let what = match self {
            Self::Expression(span) => abridge(text.get(span.clone()).unwrap_or(text)).to_string(),
            Self::Sequence(sequence) => sequence.name().to_owned(),
        };
        Error::out_of_reach(format!("the prover has no automaton for `{what}`"))
    }
}

type Translated<T> = Result<T, Beyond>;

/// A way for a translation to part from the evaluator.
#[derive(Clone)]
pub(crate) struct Hazard {
    pub(crate) when: Formula,
    pub(crate) span: Range<usize>,
    /// Completes a sentence about the expression.
    pub(crate) complaint: &'static str,
}

#[derive(Clone)]
pub(crate) struct Translator {
    numeration: Numeration,
    tracks: Track,
    steps: usize,
    /// The hidden tracks in scope, and what holds of them.
    hidden: Vec<Track>,
    facts: Vec<Formula>,
    /// The conditions under which the expression at hand is evaluated at all.
    path: Vec<Formula>,
    span: Range<usize>,
    pub(crate) hazards: Vec<Hazard>,
}

impl Translator {
    pub(crate) fn new(numeration: &Numeration) -> Self {
        let (hidden, facts, path, hazards) = Default::default();
        let numeration = numeration.clone();
        Self { numeration, tracks: 0, steps: 0, hidden, facts, path, span: 0..0, hazards }
    }

    /// A new track, which lies after `track` and before the next of a state.
    pub(crate) fn track_after(&mut self, track: Track) -> Track {
        self.tracks += 1;
        track >> 32 << 32 | self.tracks
    }

    /// Brings a hidden track into scope, near the tracks of `forms`.
    fn hide<'a>(&mut self, forms: impl IntoIterator<Item = &'a Linear>) -> Track {
        let last = forms.into_iter().filter_map(|form| Some(form.terms().last()?.0)).max();
        let track = self.track_after(last.unwrap_or(0));
        self.hidden.push(track);
        track
    }

    /// The formula that `body` gives, closed over the hidden tracks that it brought into scope.
    pub(crate) fn scoped(
        &mut self,
        body: impl FnOnce(&mut Self) -> Translated<Formula>,
    ) -> Translated<Formula> {
        let (hidden, facts) = (self.hidden.len(), self.facts.len());
        let formula = body(self);
        let (hidden, facts) = (self.hidden.split_off(hidden), self.facts.split_off(facts));
        Ok(Formula::exists(&hidden, Formula::all(facts) & formula?))
    }

    /// Translates what is evaluated only `when` a condition holds.
    fn only<T>(&mut self, when: Formula, body: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(when);
        let result = body(self);
        self.path.pop();
        result
    }

    fn hazard(&mut self, when: Formula, complaint: &'static str) {
        let when = Formula::all(self.path.iter().cloned()) & when;
        if !when.is(false) {
            self.steps += self.facts.len();
            let when = Formula::exists(&self.hidden, Formula::all(self.facts.clone()) & when);
            self.hazards.push(Hazard { when, span: self.span.clone(), complaint });
        }
    }

    fn beyond(&self) -> Beyond {
        Beyond::Expression(self.span.clone())
    }

    fn count_step(&mut self) -> Translated<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS { Err(self.beyond()) } else { Ok(()) }
    }

    /// Lets the next expression take as many steps as the first.
    pub(crate) fn restart(&mut self) {
        self.steps = 0;
    }

    pub(crate) fn term(&mut self, expr: &Expr, variables: &[Value]) -> Translated<Term> {
        let value = self.value(expr, variables)?;
        self.span = expr.span.clone();
        self.plain(value)
    }

    fn values(&mut self, exprs: &[Expr], variables: &[Value]) -> Translated<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr, variables)).collect()
    }

    pub(crate) fn value(&mut self, expr: &Expr, variables: &[Value]) -> Translated<Value> {
        self.span = expr.span.clone();
        self.count_step()?;
        match &expr.node {
            Node::Number(number, _) => Ok(Value::number(number.clone())),
            Node::Parameter(_) | Node::List(..) => Err(self.beyond()),
            Node::Variable(index) => Ok(variables[*index].clone()),
            Node::Unary(Unary::Negate, operand) => Ok((-&self.term(operand, variables)?).into()),
            Node::Unary(Unary::Invert, operand) => {
                Ok((&Term::number(-1) - &self.term(operand, variables)?).into())
            }
            Node::Unary(Unary::Not, _) | Node::Compare(..) | Node::Among(_) => {
                let holds = self.condition(expr, variables)?;
                self.select(vec![(holds.clone(), Value::number(1)), (!holds, Value::number(0))])
            }
            Node::And(pair) | Node::Or(pair) => {
                let first = self.value(&pair[0], variables)?;
                let is_zero = self.equals(&first, &BigInt::ZERO)?;
                let stops = if matches!(expr.node, Node::And(_)) { is_zero } else { !is_zero };
                let second = self.only(!stops.clone(), |this| this.value(&pair[1], variables))?;
                self.select(vec![(stops.clone(), first), (!stops, second)])
            }
            Node::If(parts) => {
                let holds = self.condition(&parts[0], variables)?;
                let branch = |(when, branch): (Formula, &Expr)| {
                    Ok((when.clone(), self.only(when, |this| this.value(branch, variables))?))
                };
                let cases = [holds.clone(), !holds].into_iter().zip(&parts[1..]).map(branch);
                let cases = cases.collect::<Translated<_>>()?;
                self.select(cases)
            }
            Node::Binary(operator, pair) => {
                let (a, b) = (self.value(&pair[0], variables)?, self.value(&pair[1], variables)?);
                self.span = expr.span.clone();
                self.binary(*operator, a, b)
            }
            Node::Call(function, arguments) => {
                let arguments = self.values(arguments, variables)?;
                self.span = expr.span.clone();
                self.call(*function, arguments)
            }
            Node::Item(order, operands) => {
                let mut items = self.values(operands, variables)?;
                let index = items.remove(0);
                self.span = expr.span.clone();
                let mut cases = Vec::new();
                for (when, place) in self.places(&index, items.len())? {
                    cases.push(match (place, order) {
                        (None, _) => (when, Value::number(0)),
                        (Some(place), Order::Written) => (when, items[place].clone()),
                        (Some(place), Order::Sorted) => (when, self.ranked(&items, place)?),
                    });
                }
                self.select(cases)
            }
        }
    }

    /// When `index` points at each place of a list, and last when it points at none.
    fn places(&mut self, index: &Value, len: usize) -> Translated<Vec<(Formula, Option<usize>)>> {
        let mut cases = Vec::new();
        for number in -(len as i64)..len as i64 {
            self.count_step()?;
            cases.push((self.equals(index, &number.into())?, place_in_list(number, len)));
        }
        cases.retain(|case| !case.0.is(false));
        let fits = |end: &BigInt| end.to_i64().and_then(|end| place_in_list(end, len)).is_some();
        if !matches!(index.bounds(), (Some(low), Some(high)) if fits(&low) && fits(&high)) {
            let outside = !Formula::any(cases.iter().map(|case| case.0.clone()));
            self.hazard(outside.clone(), "has an index outside its list");
            cases.push((outside, None));
        }
        Ok(cases)
    }
}
