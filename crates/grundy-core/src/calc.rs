//! Expressions in nimber arithmetic.

use crate::budget::Meter;
use crate::number::Nat;
use crate::number::closure::{Closure, Element};
use crate::number::field::Field;
use crate::syntax::{Dialect, Form, Level, Link, Parser, Tree, literal};
use crate::text::Text;
use crate::{Budget, Nimber, Ordinal, Result, Value, parse};

/// Evaluates nim sums `+`, products `*`, quotients `/`, powers `**`, `sqrt(x)` and `inv(x)`.
///
/// Exponents, and anything in square brackets, are ordinary whole numbers.
///
/// ```
/// # use grundy_core as grundy;
/// let budget = grundy::Budget::unlimited();
/// assert_eq!(grundy::calc("8 * 8 + 1", &budget)?, 12.into());
/// assert_eq!(grundy::calc("sqrt([2^64])**2 / [2^64]", &budget)?, 1.into());
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn calc(expression: &str, budget: &Budget) -> Result<Nimber> {
    Calculation::new(expression, budget)?.at(&[])
}

/// As [`calc`], where square brackets may also hold ordinals. Products need them to be below `w^w^w`.
///
/// ```
/// # use grundy_core as grundy;
/// assert_eq!(grundy::calc_value("[w^8] * [w^8]", &grundy::Budget::unlimited())?.to_string(), "w^5*2");
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn calc_value(expression: &str, budget: &Budget) -> Result<Value> {
    let Calculation { tree, nimbers } = Calculation::new(expression, budget)?;
    Ordinals { nimbers, closure: None, budget }.value(&tree).map(Value::from)
}

/// An expression of [`calc`] that has been read, and may use the names `a` to `z`.
pub struct Calculation<'a> {
    tree: Tree,
    nimbers: Nimbers<'a>,
}

impl<'a> Calculation<'a> {
    pub fn new(expression: &'a str, budget: &'a Budget) -> Result<Self> {
        let text = Text::new(expression);
        let nimbers =
            Nimbers { text, field: Field::new(budget), meter: budget.meter(), numbers: Vec::new() };
        Ok(Self { tree: Parser::new(text, Dialect::Nimber)?.whole()?, nimbers })
    }

    /// Its value when `a`, `b` and so on are these `numbers`.
    pub fn at(&mut self, numbers: &[Nat]) -> Result<Nimber> {
        numbers.clone_into(&mut self.nimbers.numbers);
        self.nimbers.value(&self.tree).map(Nimber)
    }
}

struct Nimbers<'a> {
    text: Text<'a>,
    field: Field<'a>,
    meter: Meter<'a>,
    numbers: Vec<Nat>,
}

impl Nimbers<'_> {
    fn value(&mut self, tree: &Tree) -> Result<Nat> {
        let written = self.text.slice(tree.span.clone());
        self.meter.spend(if matches!(tree.form, Form::List(_)) {
            1 << 14
        } else {
            16 + written.len()
        })?;
        match &tree.form {
            Form::Number => literal::value(written),
            // Books write the nimber 3 as *3, and each nimber is its own negative.
            Form::Parentheses(inner) | Form::Prefix(_, inner) => self.value(inner),
            Form::Name if !self.numbers.is_empty() => self.ordinary(tree),
            Form::List(_) => self.ordinary(tree),
            Form::Chain(_, first, links) => {
                links.iter().try_fold(self.value(first)?, |left, link| self.apply(left, link))
            }
            Form::Call(name, arguments) => {
                let name = self.text.slice(name.clone());
                match (name.as_str(), &arguments[..]) {
                    ("sqrt", [argument]) => {
                        let square = self.value(argument)?;
                        self.field.sqrt(&square)
                    }
                    ("inv", [argument]) => {
                        let value = self.value(argument)?;
                        self.invert(&value, name)
                    }
                    _ => Err(Dialect::Nimber.unexpected(self.text, written, None)),
                }
            }
            _ => Err(Dialect::Nimber.unexpected(self.text, written, Some("a number"))),
        }
    }

    fn apply(&mut self, left: Nat, link: &Link) -> Result<Nat> {
        let operator = self.text.slice(link.span.clone());
        match link.symbol {
            "^" => Err(operator.error("`^` is ambiguous among nimbers").with_hint(
                "write `a + b` for xor, `a ** n` for a nim power, and `[2^64]` for an ordinary number",
            )),
            "**" => {
                let (is_negative, size) = self.exponent(&link.operand)?;
                let power = self.field.power(&left, &size)?;
                if is_negative { self.invert(&power, operator) } else { Ok(power) }
            }
            "*" | "/" => {
                let mut factor = self.value(&link.operand)?;
                if link.symbol == "/" {
                    factor = self.invert(&factor, operator)?;
                }
                self.field.product(&left, &factor)
            }
            _ => Ok(left ^ &self.value(&link.operand)?),
        }
    }

    fn invert(&mut self, value: &Nat, operator: Text<'_>) -> Result<Nat> {
        if value.is_zero() {
            return Err(operator.error("0 has no inverse, so nothing can be divided by it"));
        }
        self.field.inverse(value)
    }

    /// An ordinary integer, as its sign and its size.
    fn exponent(&mut self, tree: &Tree) -> Result<(bool, Nat)> {
        match &tree.form {
            Form::Prefix("-", size) => self.exponent(size).map(|(sign, size)| (!sign, size)),
            Form::Parentheses(inner) if matches!(inner.form, Form::Prefix("-", _)) => {
                self.exponent(inner)
            }
            Form::Chain(Level::Power, base, links) => {
                let operator = self.text.slice(links[0].span.clone());
                if links[0].symbol == "^" {
                    return self.apply(Nat::ZERO, &links[0]).map(|size| (false, size));
                }
                let (is_negative, base) = self.exponent(base)?;
                let (false, exponent) = self.exponent(&links[0].operand)? else {
                    return Err(operator.error("an exponent must be a whole number"));
                };
                let limit = literal::MAX_DIGITS;
                let too_large = || {
                    operator.error(format!("this number is too large; the limit is {limit} digits"))
                };
                let size = parse::power(&base, &exponent).ok_or_else(too_large)?;
                Ok((is_negative && exponent.bit(0), size))
            }
            _ => Ok((false, self.ordinary(tree)?)),
        }
    }

    /// Ordinary arithmetic, with or without square brackets around it.
    fn ordinary(&self, tree: &Tree) -> Result<Nat> {
        match &tree.form {
            Form::List(items) if items.len() == 1 => {
                parse::evaluate_with(&items[0], self.text, &self.numbers)
            }
            _ => parse::evaluate_with(tree, self.text, &self.numbers),
        }
    }
}

struct Ordinals<'a> {
    nimbers: Nimbers<'a>,
    closure: Option<Closure<'a>>,
    budget: &'a Budget,
}

impl<'a> Ordinals<'a> {
    fn value(&mut self, tree: &Tree) -> Result<Ordinal> {
        let written = self.nimbers.text.slice(tree.span.clone());
        let is_ordinal = |piece: &str| {
            !piece.starts_with(|c: char| c.is_ascii_digit()) && parse::is_ordinal(piece)
        };
        if !written.split(|c: char| !c.is_alphanumeric()).any(is_ordinal) {
            return self.nimbers.value(tree).map(Ordinal::natural);
        }
        match &tree.form {
            Form::Name => parse::ordinal(written),
            Form::List(_) => parse::ordinal(written.slice(1..written.len() - 1)),
            Form::Parentheses(inner) | Form::Prefix(_, inner) => self.value(inner),
            Form::Chain(_, first, links) => {
                links.iter().try_fold(self.value(first)?, |left, link| self.apply(&left, link))
            }
            Form::Call(name, arguments) if arguments.len() == 1 => {
                let (name, argument) =
                    (self.nimbers.text.slice(name.clone()), self.value(&arguments[0])?);
                match name.as_str() {
                    "sqrt" => {
                        self.compute(&argument, |closure, square| Ok(closure.degree(&square)?.1))
                    }
                    "inv" => self.invert(&argument, name),
                    _ => Err(Dialect::Nimber.unexpected(self.nimbers.text, written, None)),
                }
            }
            _ => Err(Dialect::Nimber.unexpected(self.nimbers.text, written, Some("a number"))),
        }
    }

    fn compute(
        &mut self,
        operand: &Ordinal,
        work: impl FnOnce(&mut Closure<'a>, Element) -> Result<Element>,
    ) -> Result<Ordinal> {
        let closure = self.closure.get_or_insert_with(|| Closure::new(self.budget));
        let operand = closure.element(operand)?;
        work(closure, operand).map(|result| closure.ordinal(&result))
    }

    fn invert(&mut self, value: &Ordinal, operator: Text<'_>) -> Result<Ordinal> {
        match value.finite() {
            Some(value) => self.nimbers.invert(&value, operator).map(Ordinal::natural),
            None => self.compute(value, |closure, value| closure.inverse(&value)),
        }
    }

    fn apply(&mut self, left: &Ordinal, link: &Link) -> Result<Ordinal> {
        let operator = self.nimbers.text.slice(link.span.clone());
        match link.symbol {
            "^" => Err(operator.error("`^` is ambiguous among nimbers").with_hint(
                "put an ordinal in square brackets, as in `[w^3]`, and write `**` for a nim power",
            )),
            "**" => {
                let (is_negative, size) = self.nimbers.exponent(&link.operand)?;
                let power = self.compute(left, |closure, base| closure.power(&base, &size))?;
                if is_negative { self.invert(&power, operator) } else { Ok(power) }
            }
            "*" | "/" => {
                let factor = self.value(&link.operand)?;
                let factor =
                    if link.symbol == "/" { self.invert(&factor, operator)? } else { factor };
                self.compute(left, |closure, left| {
                    closure.element(&factor).and_then(|factor| closure.product(&left, &factor))
                })
            }
            _ => Ok(left.nim_sum(&self.value(&link.operand)?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn operators_bind_as_in_school() {
        for (expression, value) in [
            ("3 + 5", 6),
            ("2*2 + 4*4", 5),
            ("2 * (2 + 4)", 11),
            ("*2 * *3", 1),
            ("2 ⊗ 2 ⊕ 1", 2),
            ("1/2", 3),
            ("1 / 2 * 2", 1),
            ("inv(4) + 4**-1 + 4**(-1)", 15),
            ("2 * 2**2", 1),
            ("2**(1 + 1)", 3),
            ("2**2**3", 3),
            ("258**65535", 1),
            ("258**[10^30 * 65535 + 1]", 258),
            ("0**0", 1),
            ("sqrt(13)", 8),
            ("0xffff_ffff_ffff_ffff**2", 0x9caf_97a4_9cfc_97f7),
            ("[2^32] * 0b101 + 1e3", (5 << 32) + 1000),
        ] {
            assert_eq!(
                calc(expression, &Budget::unlimited()).unwrap(),
                value.into(),
                "{expression}"
            );
        }
    }

    #[test]
    fn errors_point_at_the_cause() {
        let deep = "(".repeat(10_000);
        for (expression, at, words) in [
            ("", 0, "missing"),
            ("2^64", 1, "ambiguous"),
            ("1 / (3 + 3)", 2, "no inverse"),
            ("0 ** -1", 2, "no inverse"),
            ("(1 + 2", 6, "`)` is missing"),
            ("3 4", 2, "an operator"),
            ("0xg", 0, "base 16"),
            ("2**9**9**9", 4, "too large"),
            ("[1 2]", 3, "expected `]`"),
            (&deep, Dialect::Nimber.max_depth() + 1, "nest"),
        ] {
            let error = calc(expression, &Budget::unlimited()).unwrap_err();
            assert_eq!(error.span().unwrap().start, at, "{error}");
            assert!(error.message().contains(words), "{error}");
        }
    }

    #[test]
    fn ordinals_make_a_field() {
        let (mut rng, value) = (fastrand::Rng::with_seed(1), |text: String| {
            calc_value(&text, &Budget::unlimited()).unwrap().to_string()
        });
        for _ in 0..12 {
            let [a, b, c] = [(); 3].map(|()| {
                format!(
                    "[w^(w*{}+{})*{}+w+{}]",
                    rng.u8(..5),
                    rng.u8(2..9),
                    rng.u8(1..16),
                    rng.u8(..16)
                )
            });
            assert_eq!(
                value(format!("{a} * ({b} + {c})")),
                value(format!("{c} * {a} + {b} * {a}"))
            );
            assert_eq!(value(format!("({a} * {b}) * {c}")), value(format!("{a} * ({b} * {c})")));
            assert_eq!(value(format!("sqrt({a})**2 / {a}")), "1");
        }
        assert_eq!(
            calc_value("[e0] * 2", &Budget::unlimited()).unwrap_err().kind(),
            ErrorKind::OutOfReach
        );
    }

    #[test]
    fn a_long_power_stops_at_the_budget() {
        let budget = Budget::unlimited().with_time(std::time::Duration::from_millis(20));
        assert_eq!(calc("[3^50000]**[3^50000]", &budget).unwrap_err().kind(), ErrorKind::OutOfTime);
    }
}
