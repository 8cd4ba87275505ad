//! Expressions in nimber arithmetic.

use num_bigint::BigUint;

use crate::number::field::Field;
use crate::number::{Nat, parse};
use crate::text::Text;
use crate::{Budget, Error, Nimber, Result};

const MAX_DEPTH: usize = 200;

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
    let mut calculator =
        Calculator { rest: Text::new(expression), field: Field::new(budget), budget };
    let value = calculator.sum(0)?;
    match calculator.rest.trim().is_empty() {
        true => Ok(Nimber(value)),
        false => Err(calculator.unexpected("an operator")),
    }
}

struct Calculator<'a> {
    rest: Text<'a>,
    field: Field<'a>,
    budget: &'a Budget,
}

impl<'a> Calculator<'a> {
    fn take(&mut self, len: usize) -> Text<'a> {
        let taken = self.rest.slice(..len);
        self.rest = self.rest.slice(len..).trim();
        taken
    }

    fn eat(&mut self, tokens: &[&str]) -> Option<Text<'a>> {
        self.rest = self.rest.trim();
        let token = tokens.iter().find(|&token| self.rest.starts_with(token))?;
        Some(self.take(token.len()))
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let culprit = self.rest.trim().char_at(0);
        match culprit.as_str() {
            "" => culprit.error(format!("{wanted} is missing here")),
            "^" => culprit.error("`^` is ambiguous among nimbers").with_hint(
                "write `a + b` for xor, `a ** n` for a nim power, and `[2^64]` for an ordinary number",
            ),
            _ => culprit
                .error(format!("{wanted} should come here, not {}", culprit.quoted()))
                .with_hint("use numbers, `+ * / **`, `sqrt(x)`, `inv(x)` and brackets"),
        }
    }

    /// Each nimber is its own negative, so subtracting is adding.
    fn sum(&mut self, depth: usize) -> Result<Nat> {
        let mut sum = self.product(depth)?;
        while self.eat(&["+", "-", "⊕"]).is_some() {
            sum ^= &self.product(depth)?;
        }
        Ok(sum)
    }

    fn product(&mut self, depth: usize) -> Result<Nat> {
        let mut product = self.power(depth)?;
        while let Some(operator) = self.eat(&["*", "/", "⊗"]) {
            let mut factor = self.power(depth)?;
            if operator.as_str() == "/" {
                factor = self.invert(&factor, operator)?;
            }
            product = self.field.product(&product, &factor)?;
        }
        Ok(product)
    }

    fn invert(&mut self, value: &Nat, operator: Text<'_>) -> Result<Nat> {
        match value.is_zero() {
            true => Err(operator.error("0 has no inverse, so nothing can be divided by it")),
            false => self.field.inverse(value),
        }
    }

    fn power(&mut self, depth: usize) -> Result<Nat> {
        let base = self.atom(depth)?;
        let Some(operator) = self.eat(&["**"]) else { return Ok(base) };
        let (is_negative, exponent) = self.exponent(depth)?;
        let power = self.field.power(&base, &exponent)?;
        if is_negative { self.invert(&power, operator) } else { Ok(power) }
    }

    /// An ordinary integer, as its sign and its size.
    fn exponent(&mut self, depth: usize) -> Result<(bool, Nat)> {
        self.descend(depth)?;
        let mut is_negative = self.eat(&["-"]).is_some();
        let size = if self.rest.starts_with("(-") {
            self.take(2);
            is_negative = !is_negative;
            let size = self.number()?;
            self.eat(&[")"]).ok_or_else(|| self.unexpected("`)`"))?;
            size
        } else if self.rest.starts_with('(') {
            self.ordinary(['(', ')'])?
        } else {
            self.number()?
        };
        let Some(operator) = self.eat(&["**"]) else { return Ok((is_negative, size)) };
        let size = match self.exponent(depth + 1)? {
            (false, exponent) => parse::power(&size, &exponent),
            (true, _) => return Err(operator.error("an exponent must be a whole number")),
        };
        Ok((is_negative, size.ok_or_else(|| too_large(operator))?))
    }

    fn descend(&self, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(self
                .rest
                .char_at(0)
                .error(format!("an expression may nest at most {MAX_DEPTH} deep")));
        }
        self.budget.check()
    }

    fn atom(&mut self, depth: usize) -> Result<Nat> {
        self.descend(depth)?;
        // Books write the nimber 3 as *3.
        self.eat(&["*", "-"]);
        let function = self.eat(&["sqrt", "inv"]);
        if self.eat(&["("]).is_none() {
            return if function.is_some() { Err(self.unexpected("`(`")) } else { self.number() };
        }
        let value = self.sum(depth + 1)?;
        self.eat(&[")"]).ok_or_else(|| self.unexpected("`)`"))?;
        match function {
            Some(name) if name.as_str() == "inv" => self.invert(&value, name),
            Some(_) => self.field.sqrt(&value),
            None => Ok(value),
        }
    }

    fn number(&mut self) -> Result<Nat> {
        if self.rest.starts_with('[') {
            return self.ordinary(['[', ']']);
        }
        if !self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self.unexpected("a number"));
        }
        let ends = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.';
        let word = self.take(self.rest.find(ends).unwrap_or(self.rest.len()));
        let (radix, bits) = match word.get(..2) {
            Some("0x" | "0X") => (16, 4),
            Some("0b" | "0B") => (2, 1),
            _ => return parse::natural(word),
        };
        if word.len() as u64 * bits > parse::MAX_BITS {
            return Err(too_large(word));
        }
        let number = BigUint::parse_bytes(&word.as_bytes()[2..], radix).map(Nat::from);
        number
            .ok_or_else(|| word.error(format!("{} is not a number in base {radix}", word.quoted())))
    }

    /// Ordinary arithmetic between `brackets`.
    fn ordinary(&mut self, [open, close]: [char; 2]) -> Result<Nat> {
        let mut depth = 0;
        let end = self.rest.find(|c| {
            depth += i32::from(c == open) - i32::from(c == close);
            depth == 0
        });
        let end = end.ok_or_else(|| self.rest.char_at(0).error("this bracket is never closed"))?;
        let inner = self.take(end + 1).slice(1..end).trim();
        // The reader of numbers takes no spaces, but here they are natural round an operator.
        let pieces: Vec<&str> = inner.split_whitespace().collect();
        let is_digit = |c: char| c.is_ascii_digit();
        if pieces.len() < 2
            || pieces
                .windows(2)
                .any(|two| two[0].ends_with(is_digit) && two[1].starts_with(is_digit))
        {
            return parse::natural(inner);
        }
        parse::natural(Text::new(&pieces.concat())).map_err(|error| error.with_span(inner.span()))
    }
}

fn too_large(culprit: Text<'_>) -> Error {
    culprit.error(format!("this number is too large; the limit is {} digits", parse::MAX_DIGITS))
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
            ("[1 2]", 2, "not a number"),
            (&deep, MAX_DEPTH + 1, "nest"),
        ] {
            let error = calc(expression, &Budget::unlimited()).unwrap_err();
            assert_eq!(error.span().unwrap().start, at, "{error}");
            assert!(error.message().contains(words), "{error}");
        }
    }

    #[test]
    fn a_long_power_stops_at_the_budget() {
        let budget = Budget::unlimited().with_time(std::time::Duration::from_millis(20));
        assert_eq!(calc("[3^50000]**[3^50000]", &budget).unwrap_err().kind(), ErrorKind::OutOfTime);
    }
}
