//! Conditions and comparisons.

use grundy_automata::{Formula, Linear, Relation, Test};
use grundy_core::expr::{Comparison, Expr, Node, Order, Unary};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Translated, Translator, Value};

impl Translator {
    /// Holds where `expr` is not 0.
    pub(crate) fn condition(&mut self, expr: &Expr, variables: &[Value]) -> Translated<Formula> {
        self.count_step()?;
        let branch = |this: &mut Self, when: &Formula, branch: &Expr| {
            this.only(when.clone(), |this| this.condition(branch, variables))
        };
        match &expr.node {
            Node::Unary(Unary::Not, operand) => Ok(!self.condition(operand, variables)?),
            Node::And(pair) => {
                let first = self.condition(&pair[0], variables)?;
                Ok(first.clone() & branch(self, &first, &pair[1])?)
            }
            Node::Or(pair) => {
                let first = self.condition(&pair[0], variables)?;
                Ok(first.clone() | branch(self, &!first, &pair[1])?)
            }
            Node::If(parts) => {
                let holds = self.condition(&parts[0], variables)?;
                let then = branch(self, &holds, &parts[1])?;
                Ok(holds.choose(then, branch(self, &!holds.clone(), &parts[2])?))
            }
            Node::Compare(first, links) => self.scoped(|this| {
                let (mut left, mut holds) = (this.value(first, variables)?, Formula::truth(true));
                for (comparison, right) in links {
                    let right = this.only(holds.clone(), |this| this.value(right, variables))?;
                    this.span = expr.span.clone();
                    holds = holds & this.compare(*comparison, &left, &right)?;
                    left = right;
                }
                Ok(holds)
            }),
            Node::Among(operands) => self.scoped(|this| {
                let values = this.values(operands, variables)?;
                this.span = expr.span.clone();
                let is = |item| this.compare(Comparison::Equal, &values[0], item);
                Ok(Formula::any(values[1..].iter().map(is).collect::<Translated<Vec<_>>>()?))
            }),
            Node::Item(Order::Written, operands) => self.scoped(|this| {
                let index = this.value(&operands[0], variables)?;
                let items = operands[1..].iter().map(|item| this.condition(item, variables));
                let items: Vec<Formula> = items.collect::<Translated<_>>()?;
                this.span = expr.span.clone();
                let cases = this.places(&index, items.len())?.into_iter();
                Ok(Formula::any(cases.filter_map(|(when, at)| Some(when & items[at?].clone()))))
            }),
            _ => self.scoped(|this| {
                let value = this.value(expr, variables)?;
                Ok(!this.equals(&value, &BigInt::ZERO)?)
            }),
        }
    }

    /// Holds where `expr` is `value`.
    pub(crate) fn gives(
        &mut self,
        expr: &Expr,
        variables: &[Value],
        value: &Value,
    ) -> Translated<Formula> {
        match &expr.node {
            Node::If(parts) => {
                let holds = self.condition(&parts[0], variables)?;
                let mut branch = |when, at: usize| {
                    self.only(when, |this| this.gives(&parts[at], variables, value))
                };
                Ok(holds.choose(branch(holds.clone(), 1)?, branch(!holds.clone(), 2)?))
            }
            _ => self.scoped(|this| {
                let own = this.value(expr, variables)?;
                this.compare(Comparison::Equal, &own, value)
            }),
        }
    }

    pub(super) fn equals(&mut self, value: &Value, number: &BigInt) -> Translated<Formula> {
        self.compare(Comparison::Equal, value, &Value::number(number.clone()))
    }

    pub(crate) fn compare(&mut self, how: Comparison, a: &Value, b: &Value) -> Translated<Formula> {
        match how {
            Comparison::Unequal => return Ok(!self.compare(Comparison::Equal, a, b)?),
            Comparison::Greater => return Ok(!self.compare(Comparison::AtMost, a, b)?),
            Comparison::Less => return Ok(!self.compare(Comparison::AtMost, b, a)?),
            Comparison::AtLeast => return self.compare(Comparison::AtMost, b, a),
            Comparison::Equal | Comparison::AtMost => {}
        }
        let is_equality = how == Comparison::Equal;
        let exceeds = |a: &Value, b: &Value| matches!((a.bounds().0, b.bounds().1), (Some(low), Some(high)) if low > high);
        if exceeds(a, b) || is_equality && exceeds(b, a) {
            return Ok(Formula::truth(false));
        }
        let linear = if is_equality { Formula::equal } else { Formula::at_most };
        let is_special = |value: &Value| matches!(value, Value::Logarithm(..) | Value::Ones(_));
        let is_few = |value: &Value| value.as_number().is_none() && value.width().is_some();
        Ok(match (a, b) {
            (Value::Remainder(form, modulus), other) | (other, Value::Remainder(form, modulus))
                if is_equality && other.as_number().is_some() =>
            {
                let number = Linear::number(other.as_number().cloned().unwrap_or_default());
                Formula::test(Test::MultipleOf(*modulus), form - &number)
            }
            (Value::Remainder(a, modulus), Value::Remainder(b, other))
                if is_equality && modulus == other =>
            {
                Formula::test(Test::MultipleOf(*modulus), a - b)
            }
            _ if is_special(a) && is_few(b) => {
                let holds = self.by_cases(b, |this, b| this.flag(how, a, &b))?;
                self.equals(&holds, &1.into())?
            }
            _ if is_few(a) && is_special(b) => {
                let holds = self.by_cases(a, |this, a| this.flag(how, &a, b))?;
                self.equals(&holds, &1.into())?
            }
            (Value::Ones(track), other) | (other, Value::Ones(track)) => {
                let count =
                    other.as_number().and_then(BigInt::to_i16).ok_or_else(|| self.beyond())?;
                let at_most = |most: i16| match usize::try_from(most) {
                    Ok(most) => Formula::holds(&Relation::ones_at_most(most), &[*track]),
                    Err(_) => Formula::truth(false),
                };
                let at_least = !at_most(count.saturating_sub(1));
                match (is_equality, a) {
                    (true, _) => at_most(count) & at_least,
                    (false, Value::Ones(_)) => at_most(count),
                    (false, _) => at_least,
                }
            }
            (Value::Logarithm(..), _) | (_, Value::Logarithm(..)) => {
                let (powers, _) = self.powers(&[a.clone(), b.clone()])?;
                linear(&powers[0], &powers[1])
            }
            _ => linear(&self.plain(a.clone())?.form, &self.plain(b.clone())?.form),
        })
    }

    /// A comparison as 1 or 0.
    fn flag(&mut self, how: Comparison, a: &Value, b: &Value) -> Translated<Value> {
        let holds = self.compare(how, a, b)?;
        self.select(vec![(holds.clone(), Value::number(1)), (!holds, Value::number(0))])
    }
}
