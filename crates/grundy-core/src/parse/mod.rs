//! Exact numbers as people type them: `1_000`, `1e18`, `10^18+7`, `2**64`, `w^2+5`.

mod ordinal;

use std::str::FromStr;

pub use self::ordinal::{is_ordinal, is_spaced_ordinal, ordinal};
use crate::number::Nat;
use crate::syntax::literal::{self, too_large};
pub use crate::syntax::literal::{MAX_BITS, MAX_DIGITS, non_digits, plain};
use crate::syntax::{Dialect, Form, Level, Parser, Tree};
use crate::text::Text;
use crate::{Error, Nimber, Result};

/// Bounds the work that one short word can ask for.
const MAX_TERMS: usize = 64;

/// Reads the whole of `text` as a natural number.
pub fn natural(text: Text<'_>) -> Result<Nat> {
    if let Some(word) = plain(text.as_bytes()) {
        return Ok(word.into());
    }
    let is_literal =
        text.starts_with(|c: char| c.is_ascii_digit()) && literal::length(&text) == text.len();
    let number = if is_literal {
        literal::value(text)
    } else {
        evaluate(&Parser::new(text, Dialect::Natural)?.whole()?, text)
    }?;
    text.charge(number.heap_bytes()).map(|()| number)
}

/// Reads a parameter that must be at least 1; `what` names it in the error.
pub fn positive(text: Text<'_>, what: &str) -> Result<Nat> {
    let number = natural(text)?;
    if number.is_zero() {
        return Err(text.error(format!("{what} must be at least 1")));
    }
    Ok(number)
}

/// `base` to the power `exponent`, or `None` at once if that passes the limit on size.
pub(crate) fn power(base: &Nat, exponent: &Nat) -> Option<Nat> {
    if exponent.is_zero() || *base <= 1 {
        return Some(if exponent.is_zero() { Nat::ONE } else { base.clone() });
    }
    let exponent = u32::try_from(exponent.to_u64()?).ok()?;
    let log = base.to_u64().map_or(base.bits() as f64 - 1.0, |word| (word as f64).log2());
    let result =
        (log * f64::from(exponent) <= MAX_BITS as f64).then(|| base.big().pow(exponent))?;
    (result.bits() <= MAX_BITS).then(|| result.into())
}

/// The natural number that `tree`, which was read from `text`, stands for.
pub(crate) fn evaluate(tree: &Tree, text: Text<'_>) -> Result<Nat> {
    evaluate_with(tree, text, &[])
}

/// The same, where `a`, `b` and so on are these `numbers`.
pub(crate) fn evaluate_with(tree: &Tree, text: Text<'_>, numbers: &[Nat]) -> Result<Nat> {
    Naturals { text, whole: text.slice(tree.span.clone()), terms: 0, numbers }.value(tree)
}

struct Naturals<'a> {
    text: Text<'a>,
    whole: Text<'a>,
    terms: usize,
    numbers: &'a [Nat],
}

impl Naturals<'_> {
    fn value(&mut self, tree: &Tree) -> Result<Nat> {
        let written = self.text.slice(tree.span.clone());
        written.charge(0)?;
        let bounded = |number: Nat| {
            if number.bits() > MAX_BITS { Err(too_large(written)) } else { Ok(number) }
        };
        match &tree.form {
            Form::Number if self.terms == MAX_TERMS => {
                Err(written.error(format!("a number may have at most {MAX_TERMS} terms")))
            }
            Form::Number => {
                self.terms += 1;
                literal::value(written)
            }
            Form::Name if !self.numbers.is_empty() => {
                let &[letter @ b'a'..=b'z'] = written.as_bytes() else {
                    return Err(written.error(format!(
                        "{} is not one of the names `a`, `b`, `c` and so on",
                        written.quoted()
                    )));
                };
                let lacking = || {
                    written.error(format!(
                        "this line has no number for {}: it has only {}",
                        written.quoted(),
                        self.numbers.len()
                    ))
                };
                self.numbers.get(usize::from(letter - b'a')).cloned().ok_or_else(lacking)
            }
            Form::Parentheses(inner) | Form::Prefix("+", inner) => self.value(inner),
            Form::Prefix("-", _) => Err(written
                .char_at(0)
                .error(format!("{} is negative; numbers here start at 0", written.quoted()))),
            Form::Chain(Level::Sum, first, links) => {
                let (mut added, mut taken) = (self.value(first)?, Nat::ZERO);
                for link in links {
                    *(if link.symbol == "+" { &mut added } else { &mut taken }) +=
                        self.value(&link.operand)?;
                }
                let negative = || written.error(format!("{} is negative", written.quoted()));
                bounded(added.checked_sub(&taken).ok_or_else(negative)?)
            }
            Form::Chain(Level::Product, first, links) => {
                links.iter().try_fold(self.value(first)?, |product, link| match link.symbol {
                    "*" => bounded(product * self.value(&link.operand)?),
                    _ => Err(self.unexpected(self.text.slice(link.span.clone()))),
                })
            }
            Form::Chain(Level::Power, base, links) => {
                power(&self.value(base)?, &self.value(&links[0].operand)?)
                    .ok_or_else(|| too_large(written))
            }
            _ => Err(self.unexpected(written.char_at(0))),
        }
    }

    fn unexpected(&self, culprit: Text<'_>) -> Error {
        Dialect::Natural.unexpected(self.whole, culprit, None)
    }
}

impl FromStr for Nimber {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        natural(Text::new(text)).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String> {
        natural(Text::new(text)).map(|number| number.to_string())
    }

    #[test]
    fn every_spelling_is_exact() {
        for (text, number) in [
            ("1_000_000", "1000000"),
            ("10^18+7", "1000000000000000007"),
            ("2**64", "18446744073709551616"),
            ("1e23", "100000000000000000000000"),
            ("2.5E+3", "2500"),
            ("3*10^2-1", "299"),
            ("2^3^2", "512"),
            ("(1+2)*4", "12"),
            ("007", "7"),
            ("12.0", "12"),
            ("1^10^100", "1"),
        ] {
            assert_eq!(read(text).unwrap(), number, "{text}");
        }
        let long = "1234567890".repeat(1001);
        assert_eq!(read(&long).unwrap(), long);
    }

    #[test]
    fn faults_are_named() {
        let deep = "(".repeat(10_000);
        for (text, fault) in [
            ("10^10^10", "too large"),
            ("1e99999999999999999999", "too large"),
            ("-3", "negative"),
            ("3-5", "negative"),
            ("1.5", "not a whole number"),
            ("1.000", "thousands"),
            ("10^", "not a complete"),
            ("12é", "not a number"),
            ("", "missing"),
            (&deep, "nested"),
        ] {
            assert!(read(text).unwrap_err().message().contains(fault), "{text}");
        }
    }
}
