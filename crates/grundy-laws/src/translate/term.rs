//! The numbers that expressions stand for.

use std::ops::{Add, Neg, Sub};

use grundy_automata::{Formula, Linear, Relation, Test, Track};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{MAX_CASES, Translated, Translator};

/// A linear form, and what is known of its size.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(crate) form: Linear,
    pub(crate) low: Option<BigInt>,
    pub(crate) high: Option<BigInt>,
}

/// A number, in whichever shape lets most be done with it.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Plain(Term),
    /// A remainder on division by a number from 2 up.
    Remainder(Linear, i64),
    /// The logarithm of a power of the numeration's base, and an offset.
    Logarithm(Linear, i64),
    /// How many ones a track has, in base 2.
    Ones(Track),
}

impl Term {
    pub(crate) fn number(number: impl Into<BigInt>) -> Self {
        let number = number.into();
        Self { form: Linear::number(number.clone()), low: Some(number.clone()), high: Some(number) }
    }

    pub(crate) fn track(track: Track, high: Option<BigInt>) -> Self {
        Self { form: Linear::track(track), low: Some(BigInt::ZERO), high }
    }

    pub(super) fn is_natural(&self) -> bool {
        self.low.as_ref().is_some_and(|low| !low.is_negative())
    }

    pub(super) fn times(&self, factor: &BigInt) -> Option<Self> {
        let [low, high] = [&self.low, &self.high].map(|end| end.as_ref().map(|end| end * factor));
        let (low, high) = if factor.is_negative() { (high, low) } else { (low, high) };
        Some(Self { form: self.form.times(factor)?, low, high }.tightened())
    }

    /// Tracks are natural, which bounds a form whose coefficients have one sign.
    fn tightened(mut self) -> Self {
        let (terms, constant) = (self.form.terms(), self.form.constant());
        if terms.iter().all(|term| term.1 > 0) {
            self.low = self.low.max(Some(constant.clone()));
        }
        if terms.iter().all(|term| term.1 < 0) {
            self.high = self.high.into_iter().chain([constant.clone()]).min();
        }
        self
    }
}

impl Add for &Term {
    type Output = Term;

    fn add(self, other: Self) -> Term {
        let sum = |a: &Option<BigInt>, b: &Option<BigInt>| Some(a.as_ref()? + b.as_ref()?);
        let (low, high) = (sum(&self.low, &other.low), sum(&self.high, &other.high));
        Term { form: &self.form + &other.form, low, high }.tightened()
    }
}

impl Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        let [high, low] = [&self.low, &self.high].map(|end| end.as_ref().map(|end| -end));
        Term { form: -&self.form, low, high }
    }
}

impl Sub for &Term {
    type Output = Term;

    fn sub(self, other: Self) -> Term {
        self + &-other
    }
}

impl From<Term> for Value {
    fn from(term: Term) -> Self {
        Self::Plain(term)
    }
}

impl Value {
    pub(crate) fn number(number: impl Into<BigInt>) -> Self {
        Term::number(number).into()
    }

    pub(super) fn as_number(&self) -> Option<&BigInt> {
        if let Self::Plain(term) = self { term.form.as_number() } else { None }
    }

    pub(super) fn bounds(&self) -> (Option<BigInt>, Option<BigInt>) {
        match self {
            Self::Plain(term) => (term.low.clone(), term.high.clone()),
            Self::Remainder(_, modulus) => (Some(BigInt::ZERO), Some((modulus - 1).into())),
            Self::Logarithm(_, offset) => (Some((*offset).into()), None),
            Self::Ones(_) => (Some(BigInt::ZERO), None),
        }
    }

    /// How many numbers it may be, if they are few.
    pub(super) fn width(&self) -> Option<usize> {
        let (low, high) = self.bounds();
        (high? - low? + 1u8).max(BigInt::ZERO).to_usize().filter(|&width| width <= MAX_CASES)
    }
}

impl Translator {
    /// A number with the given bounds that is yet to be defined. One that may be negative takes two
    /// tracks, of which one is 0.
    pub(super) fn unknown<'a>(
        &mut self,
        near: impl IntoIterator<Item = &'a Linear>,
        low: Option<BigInt>,
        high: Option<BigInt>,
    ) -> Term {
        let track = Linear::track(self.hide(near));
        let form = match (&low, &high) {
            (Some(low), _) => &track + &Linear::number(low.min(&BigInt::ZERO).clone()),
            (None, Some(high)) => &Linear::number(high.clone()) - &track,
            (None, None) => {
                let other = Linear::track(self.hide([&track]));
                let zero = |form| Formula::equal(form, &Linear::default());
                self.facts.push(zero(&track) | zero(&other));
                &track - &other
            }
        };
        Term { form, low, high }
    }

    pub(super) fn plain(&mut self, value: Value) -> Translated<Term> {
        match value {
            Value::Plain(term) => Ok(term),
            Value::Remainder(form, modulus) => {
                let rest = self.unknown([&form], Some(BigInt::ZERO), Some((modulus - 1).into()));
                self.facts.push(Formula::less(&rest.form, &Linear::number(modulus)));
                self.facts.push(Formula::test(Test::MultipleOf(modulus), &form - &rest.form));
                Ok(rest)
            }
            Value::Logarithm(..) | Value::Ones(_) => Err(self.beyond()),
        }
    }

    /// A track that holds `form`, or 0 if that is negative.
    pub(super) fn track_of(&mut self, form: &Linear) -> Track {
        form.as_track().unwrap_or_else(|| {
            let track = self.hide([form]);
            let is = |form: &Linear| Formula::equal(&Linear::track(track), form);
            self.facts.push(Formula::natural(form).choose(is(form), is(&Linear::default())));
            track
        })
    }

    /// The second number of `relation`, which is a function of the first.
    pub(super) fn image(&mut self, relation: &Relation, form: &Linear) -> Linear {
        let source = self.track_of(form);
        let image = self.hide([form]);
        self.facts.push(Formula::holds(relation, &[source, image]));
        Linear::track(image)
    }

    /// The value of the case that holds. One always does, and any others that do agree with it.
    pub(super) fn select(&mut self, mut cases: Vec<(Formula, Value)>) -> Translated<Value> {
        cases.retain(|case| !case.0.is(false));
        if cases.len() <= 1 {
            return Ok(cases.pop().map_or(Value::number(0), |case| case.1));
        }
        let (conditions, values): (Vec<Formula>, Vec<Value>) = cases.into_iter().unzip();
        let (terms, offset) = if values.iter().any(|it| matches!(it, Value::Logarithm(..))) {
            let (powers, offset) = self.powers(&values)?;
            let term = |form| Term { form, low: Some(1.into()), high: None };
            (powers.into_iter().map(term).collect(), Some(offset))
        } else {
            (values.into_iter().map(|it| self.plain(it)).collect::<Translated<Vec<_>>>()?, None)
        };
        let low = terms.iter().map(|term| term.low.clone()).min().flatten();
        let highs: Option<Vec<BigInt>> = terms.iter().map(|term| term.high.clone()).collect();
        let tested =
            conditions.iter().filter_map(|it| it.free().last().copied().map(Linear::track));
        let near: Vec<Linear> = tested.chain(terms.iter().map(|term| term.form.clone())).collect();
        let result = self.unknown(&near, low, highs.and_then(|highs| highs.into_iter().max()));
        let case = |(when, term): (Formula, &Term)| when & Formula::equal(&result.form, &term.form);
        self.facts.push(Formula::any(conditions.into_iter().zip(&terms).map(case)));
        Ok(match offset {
            Some(offset) => Value::Logarithm(result.form, offset),
            None => result.into(),
        })
    }

    /// Applies `then` to each number that `value` may be.
    pub(super) fn by_cases(
        &mut self,
        value: &Value,
        mut then: impl FnMut(&mut Self, Value) -> Translated<Value>,
    ) -> Translated<Value> {
        let (Some(width), (Some(low), _)) = (value.width(), value.bounds()) else {
            return Err(self.beyond());
        };
        let mut cases = Vec::new();
        for number in (0..width).map(|step| &low + step) {
            self.count_step()?;
            let when = self.equals(value, &number)?;
            cases.push((when.clone(), self.only(when, |this| then(this, Value::number(number)))?));
        }
        self.select(cases)
    }

    /// Logarithms and numbers as powers of the base, all with the same offset.
    pub(super) fn powers(&mut self, values: &[Value]) -> Translated<(Vec<Linear>, i64)> {
        let logarithm = |value: &Value| match value {
            Value::Logarithm(power, offset) => Some((power.clone(), *offset)),
            _ => Some((Linear::number(1), value.as_number()?.to_i16()?.into())),
        };
        let powers = || {
            let logarithms: Vec<(Linear, i64)> =
                values.iter().map(logarithm).collect::<Option<_>>()?;
            let least = logarithms.iter().map(|it| it.1).min()?;
            let base = BigInt::from(self.numeration.as_base()?);
            let scaled = logarithms.iter().map(|it| it.0.times(&base.pow((it.1 - least) as u32)));
            Some((scaled.collect::<Option<_>>()?, least))
        };
        powers().ok_or_else(|| self.beyond())
    }
}
