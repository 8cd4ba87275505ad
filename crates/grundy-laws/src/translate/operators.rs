//! The binary operators.

use grundy_automata::{Formula, Linear, Relation};
use grundy_core::expr::{Binary, Comparison, Fault, Integer};
use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Term, Translated, Translator, Value};

/// The greatest modulus for a logarithm or a count of ones.
const MAX_CYCLE: usize = 64;

impl Translator {
    pub(crate) fn binary(&mut self, operator: Binary, a: Value, b: Value) -> Translated<Value> {
        if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
            return self.outcome(BigInt::binary(operator, a.clone(), b.clone()));
        }
        if let Some(value) = self.directly(operator, &a, &b)? {
            return Ok(value);
        }
        let width = |it: &Value| it.width().filter(|_| it.as_number().is_none());
        match (width(&a), width(&b)) {
            (Some(left), right) if right.is_none_or(|right| left < right) => {
                self.by_cases(&a, |this, a| this.binary(operator, a, b.clone()))
            }
            (_, Some(_)) => self.by_cases(&b, |this, b| this.binary(operator, a.clone(), b)),
            _ => Err(self.beyond()),
        }
    }

    /// What the evaluator made of plain numbers.
    pub(super) fn outcome(&mut self, result: Result<BigInt, Fault>) -> Translated<Value> {
        match result {
            Ok(number) if number.bits() <= 1 << 12 => Ok(Value::number(number)),
            Err(Fault::Undefined(complaint)) => {
                self.hazard(Formula::truth(true), complaint);
                Ok(Value::number(0))
            }
            _ => Err(self.beyond()),
        }
    }

    /// The result, if it needs no split into cases.
    fn directly(&mut self, operator: Binary, a: &Value, b: &Value) -> Translated<Option<Value>> {
        let small = b.as_number().and_then(BigInt::to_i16).map(i64::from);
        let base = self.numeration.as_base().map(BigInt::from);
        Ok(Some(match (operator, a, b, small) {
            (Binary::Add, Value::Logarithm(power, offset), _, Some(more)) => {
                Value::Logarithm(power.clone(), offset + more)
            }
            (Binary::Subtract, Value::Logarithm(power, offset), _, Some(less)) => {
                Value::Logarithm(power.clone(), offset - less)
            }
            (Binary::Add | Binary::Multiply | Binary::And, ..) if a.as_number().is_some() => {
                return self.directly(operator, b, a);
            }
            (Binary::Add, ..) => (&self.plain(a.clone())? + &self.plain(b.clone())?).into(),
            (Binary::Subtract, ..) => (&self.plain(a.clone())? - &self.plain(b.clone())?).into(),
            (Binary::Remainder, Value::Logarithm(..) | Value::Ones(_), _, Some(modulus @ 1..)) => {
                self.cycle(a, modulus as usize)?
            }
            (Binary::Power, _, Value::Logarithm(power, offset), _)
                if a.as_number() == base.as_ref() =>
            {
                self.exponential(power, *offset)?
            }
            (Binary::ShiftLeft, _, Value::Logarithm(power, offset), _)
                if base == Some(2.into()) =>
            {
                let power = self.exponential(power, *offset)?;
                self.binary(Binary::Multiply, power, a.clone())?
            }
            (Binary::ShiftLeft | Binary::ShiftRight, _, _, Some(places)) => {
                let scale =
                    self.outcome(BigInt::binary(Binary::ShiftLeft, 1.into(), places.into()))?;
                let operator =
                    if operator == Binary::ShiftLeft { Binary::Multiply } else { Binary::Divide };
                return self.directly(operator, a, &scale);
            }
            (Binary::Power, _, _, Some(1)) => a.clone(),
            (Binary::And, _, _, Some(mask @ 0..)) if mask & (mask + 1) == 0 => {
                self.binary(Binary::Remainder, a.clone(), Value::number(mask + 1))?
            }
            (Binary::And | Binary::Or | Binary::Xor, ..) if base == Some(2.into()) => {
                let (a, b) = (self.plain(a.clone())?, self.plain(b.clone())?);
                self.bitwise(operator, &a, &b).into()
            }
            (Binary::Multiply | Binary::Divide | Binary::Remainder, ..) => {
                let Some(number) = b.as_number() else { return Ok(None) };
                let a = self.plain(a.clone())?;
                return self.scale(operator, &a, number);
            }
            _ => return Ok(None),
        }))
    }

    /// A product with, or a division by, a number.
    fn scale(&mut self, operator: Binary, a: &Term, number: &BigInt) -> Translated<Option<Value>> {
        if operator == Binary::Multiply {
            return Ok(a.times(number).map(Value::from));
        }
        if number.is_zero() {
            return self.outcome(BigInt::binary(operator, 1.into(), 0.into())).map(Some);
        }
        if number.is_negative() {
            let Some(value) = self.scale(operator, &-a, &-number)? else { return Ok(None) };
            return Ok(Some(if operator == Binary::Divide {
                value
            } else {
                (-&self.plain(value)?).into()
            }));
        }
        let Some(divisor) = number.to_i64().filter(|&it| it <= Linear::MAX_COEFFICIENT) else {
            return Ok(None);
        };
        Ok(Some(match (operator, divisor) {
            (Binary::Remainder, 1) => Value::number(0),
            (Binary::Remainder, _) => Value::Remainder(a.form.clone(), divisor),
            (_, 1) => a.clone().into(),
            _ => {
                let [low, high] =
                    [&a.low, &a.high].map(|end| Some(end.as_ref()?.div_floor(number)));
                let quotient = self.unknown([&a.form], low, high);
                let whole = quotient.form.times(number).ok_or_else(|| self.beyond())?;
                let is_floor =
                    Formula::at_most(&whole, &a.form) & Formula::less(&a.form, &(&whole + divisor));
                self.facts.push(is_floor);
                quotient.into()
            }
        }))
    }

    fn bitwise(&mut self, operator: Binary, a: &Term, b: &Term) -> Term {
        for operand in [a, b].into_iter().filter(|operand| !operand.is_natural()) {
            self.hazard(!Formula::natural(&operand.form), "has a negative operand");
        }
        let relation = match operator {
            Binary::And => Relation::bitwise("bit_and", |a, b| a & b),
            Binary::Or => Relation::bitwise("bit_or", |a, b| a | b),
            _ => Relation::bitwise("bit_xor", |a, b| a ^ b),
        };
        let tracks =
            [self.track_of(&a.form), self.track_of(&b.form), self.hide([&a.form, &b.form])];
        self.facts.push(Formula::holds(&relation, &tracks));
        let bits = a.high.as_ref().zip(b.high.as_ref()).map(|(a, b)| a.bits().max(b.bits()));
        Term::track(tracks[2], bits.map(|bits| (BigInt::one() << bits) - 1))
    }

    /// The remainder of a logarithm or of a count of ones.
    fn cycle(&mut self, value: &Value, modulus: usize) -> Translated<Value> {
        let (track, offset) = match value {
            _ if modulus > MAX_CYCLE => return Err(self.beyond()),
            Value::Logarithm(power, offset) => (self.track_of(power), *offset),
            Value::Ones(track) => (*track, 0),
            _ => return Err(self.beyond()),
        };
        let case = |rest: usize| {
            let relation = match value {
                Value::Ones(_) => Relation::ones_modulo(modulus, rest),
                _ => Relation::places(&self.numeration, modulus, rest),
            };
            let remainder = (rest as i64 + offset).rem_euclid(modulus as i64);
            (Formula::holds(&relation, &[track]), Value::number(remainder))
        };
        let cases = (0..modulus).map(case).collect();
        self.select(cases)
    }

    /// The base to the power of a logarithm.
    fn exponential(&mut self, power: &Linear, offset: i64) -> Translated<Value> {
        let (logarithm, zero) = (Value::Logarithm(power.clone(), offset), Value::number(0));
        let is_negative = self.compare(Comparison::Less, &logarithm, &zero)?;
        self.hazard(is_negative, "has a negative exponent");
        let base = BigInt::from(self.numeration.radix());
        let power = Term { form: power.clone(), low: Some(1.into()), high: None };
        let operator = if offset < 0 { Binary::Divide } else { Binary::Multiply };
        let scale = self.outcome(BigInt::binary(Binary::Power, base, offset.abs().into()))?;
        self.binary(operator, power.into(), scale)
    }
}
