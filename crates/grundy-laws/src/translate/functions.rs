//! The functions.

use grundy_automata::{Formula, Linear, Relation};
use grundy_core::expr::{Binary, Comparison, Function, Integer};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{Term, Translated, Translator, Value};

impl Translator {
    pub(super) fn call(&mut self, function: Function, arguments: Vec<Value>) -> Translated<Value> {
        let mut arguments = arguments.into_iter();
        let first = arguments.next().expect("a function has an argument");
        if arguments.len() == 0 {
            return self.apply(function, first, Value::number(0));
        }
        arguments.try_fold(first, |a, b| self.apply(function, a, b))
    }

    fn apply(&mut self, function: Function, a: Value, b: Value) -> Translated<Value> {
        if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
            return self.outcome(BigInt::call(function, a.clone(), b.clone()));
        }
        let (base, metallic) = (self.numeration.as_base(), self.numeration.as_metallic());
        let second = b.as_number().and_then(BigInt::to_u64);
        let (last, first) = (Relation::last_place, Relation::first_place);
        Ok(match function {
            Function::Min | Function::Max => self.extreme(function == Function::Min, a, b)?,
            Function::Abs => self.size(a)?.into(),
            Function::Lowbit if base == Some(2) => {
                let size = self.size(a)?;
                self.place(&last(&self.numeration), &size)
            }
            Function::Lowfib if metallic == Some(1) => {
                let a = self.at_least(a, 0, "has a negative argument")?;
                self.place(&last(&self.numeration), &a)
            }
            Function::Popcount if base == Some(2) && a.width().is_none() => {
                let size = self.size(a)?;
                Value::Ones(self.track_of(&size.form))
            }
            Function::BitLength if base == Some(2) && a.width().is_none() => {
                let size = self.size(a)?.form;
                Value::Logarithm(self.image(&first(&self.numeration), &(&(&size + &size) + 1)), 0)
            }
            Function::Valuation if base.is_some() && second == base && a.width().is_none() => {
                let size = self.size(a)?.into();
                let a = self.at_least(size, 1, "takes the valuation of 0")?;
                Value::Logarithm(self.image(&last(&self.numeration), &a.form), 0)
            }
            Function::Ilog if base.is_some() && second == base && a.width().is_none() => {
                let a = self.at_least(a, 1, "takes the logarithm of a number below 1")?;
                Value::Logarithm(self.image(&first(&self.numeration), &a.form), 0)
            }
            Function::Beatty if metallic.is_some() && second == metallic => self.beatty(a, b)?,
            _ if b.as_number().is_none() => {
                self.by_cases(&b, |this, b| this.apply(function, a.clone(), b))?
            }
            _ => self.by_cases(&a, |this, a| this.apply(function, a, b.clone()))?,
        })
    }

    fn place(&mut self, relation: &Relation, of: &Term) -> Value {
        let form = self.image(relation, &of.form);
        Term { form, low: Some(BigInt::ZERO), high: of.high.clone() }.into()
    }

    fn extreme(&mut self, is_least: bool, a: Value, b: Value) -> Translated<Value> {
        let mut settle = |value| match value {
            Value::Remainder(..) => self.plain(value).map(Value::from),
            _ => Ok(value),
        };
        let (a, b) = (settle(a)?, settle(b)?);
        let ((low_a, high_a), (low_b, high_b)) = (a.bounds(), b.bounds());
        let how = if is_least { Comparison::AtMost } else { Comparison::AtLeast };
        let takes_a = self.compare(how, &a, &b)?;
        if !is_least && matches!((&a, &b), (Value::Plain(_), Value::Plain(_))) {
            // Either bound from below holds of the greater, which may save it a sign.
            let (a, b) = (self.plain(a)?.form, self.plain(b)?.form);
            let most =
                self.unknown([&a, &b], low_a.max(low_b), high_a.zip(high_b).map(|(a, b)| a.max(b)));
            self.facts.push(
                takes_a.choose(Formula::equal(&most.form, &a), Formula::equal(&most.form, &b)),
            );
            return Ok(most.into());
        }
        let mut result = self.select(vec![(takes_a.clone(), a), (!takes_a, b)])?;
        if let (Value::Plain(least), true) = (&mut result, is_least) {
            least.high = high_a.into_iter().chain(high_b).min();
        }
        Ok(result)
    }

    /// The absolute value.
    fn size(&mut self, value: Value) -> Translated<Term> {
        let term = self.plain(value)?;
        if term.is_natural() {
            return Ok(term);
        }
        let high = term.low.as_ref().zip(term.high.as_ref()).map(|(a, b)| a.abs().max(b.abs()));
        let size = self.unknown([&term.form], Some(BigInt::ZERO), high);
        self.facts.push(
            Formula::equal(&size.form, &term.form) | Formula::equal(&size.form, &-&term.form),
        );
        Ok(size)
    }

    /// `value`, which it is a hazard to find below `least`. There the result is `least`.
    fn at_least(&mut self, value: Value, least: i64, complaint: &'static str) -> Translated<Term> {
        let term = self.plain(value)?;
        if term.low >= Some(least.into()) {
            return Ok(term);
        }
        self.hazard(Formula::less(&term.form, &Linear::number(least)), complaint);
        let raised = self.extreme(false, term.into(), Value::number(least))?;
        self.plain(raised)
    }

    /// Let `S` add a 0 to a word, and let `x` be the metallic ratio of `m`. Then `S(k) - k*x` lies between
    /// `1/x - 1` and `x - 1`, and `S(k)` leaves the remainder of `k` on division by `m`. So for a
    /// positive `n`, the number `S(m*n - 1) + 1` is the multiple of `m` just below `m*n*x`.
    fn beatty(&mut self, n: Value, m: Value) -> Translated<Value> {
        let n = self.at_least(n, 0, "has a negative argument")?;
        let scaled = self.binary(Binary::Multiply, n.clone().into(), m.clone())?;
        let below = &self.plain(scaled)?.form + -1;
        let shifted = self.image(&Relation::shift(&self.numeration), &below);
        let result = self.unknown([&n.form], Some(BigInt::ZERO), None);
        let whole = self.binary(Binary::Multiply, result.clone().into(), m)?;
        let (whole, zero) = (self.plain(whole)?.form, Linear::default());
        let is = |form: &Linear| Formula::equal(&whole, form);
        self.facts.push(Formula::equal(&n.form, &zero).choose(is(&zero), is(&(&shifted + 1))));
        Ok(result.into())
    }

    /// The item that would stand at `place` if `items` were sorted.
    pub(super) fn ranked(&mut self, items: &[Value], place: usize) -> Translated<Value> {
        let terms = items.iter().map(|item| self.plain(item.clone()));
        let terms: Vec<Term> = terms.collect::<Translated<_>>()?;
        let low = terms.iter().map(|term| term.low.clone()).min().flatten();
        let result = self.unknown(terms.iter().map(|term| &term.form), low, None);
        // So many items are at most the result, and so many at least.
        let below = terms.iter().map(|term| Formula::at_most(&term.form, &result.form));
        let above = terms.iter().map(|term| Formula::at_most(&result.form, &term.form));
        self.steps += terms.len().pow(2);
        self.count_step()?;
        if terms.len() > 12 {
            return Err(self.beyond());
        }
        self.facts.push(enough(below, place + 1) & enough(above, terms.len() - place));
        Ok(result.into())
    }
}

/// Holds where at least `count` of the `tests` do.
fn enough(tests: impl Iterator<Item = Formula>, count: usize) -> Formula {
    let mut met: Vec<Formula> = (0..=count).map(|count| Formula::truth(count == 0)).collect();
    for test in tests {
        for at in (1..=count).rev() {
            met[at] = met[at].clone() | (met[at - 1].clone() & test.clone());
        }
    }
    met.swap_remove(count)
}
