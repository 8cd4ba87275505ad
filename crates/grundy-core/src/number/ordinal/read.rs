//! Ordinals as people type them: `w^(w+3)*2+5`, `e0`, `ω1`.

use super::{Atom, Exponent, Ordinal, Term};
use crate::number::{Nat, parse};
use crate::text::Text;
use crate::{Error, Result};

const MAX_DEPTH: usize = 64;
const MAX_TERMS: usize = 10_000;

/// Whether `word` is meant as an ordinal. The `e` of `1e18` does not make it one.
pub fn is_ordinal(word: &str) -> bool {
    let starts = |piece: &str| match piece.strip_prefix(['e', 'E']) {
        Some(rest) => !rest.starts_with(char::is_alphabetic),
        None => piece.starts_with(['w', 'W']),
    };
    word.contains(['ω', 'ε'])
        || word.split(['+', '*', '^', '(']).any(starts)
        || word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('w')
}

/// Reads the whole of `text` as an ordinal.
pub fn ordinal(text: Text<'_>) -> Result<Ordinal> {
    let mut reader = Reader { text, at: 0, terms: 0, bits: 0 };
    let ordinal = reader.sum(0)?;
    if reader.at < text.len() {
        return Err(reader.unexpected());
    }
    Ok(ordinal)
}

struct Reader<'a> {
    text: Text<'a>,
    at: usize,
    terms: usize,
    bits: u64,
}

impl Reader<'_> {
    fn eat(&mut self, spellings: &[&str]) -> bool {
        let found = spellings.iter().find(|&token| self.text[self.at..].starts_with(token));
        self.at += found.map_or(0, |token| token.len());
        found.is_some()
    }

    fn sees_digit(&self) -> bool {
        self.text[self.at..].starts_with(|c: char| c.is_ascii_digit())
    }

    fn unexpected(&self) -> Error {
        let (word, culprit) = (self.text.quoted(), self.text.char_at(self.at));
        let message = match culprit.as_str() {
            "" => format!("{word} is not a complete ordinal"),
            _ => format!("{word} is not an ordinal: {} cannot stand here", culprit.quoted()),
        };
        culprit.error(message).with_hint(
            "add terms of the form `w^EXPONENT*NUMBER`, as in `w^(w+1)*2+w+5`; \
             `e0`, `e1`, ... and `w1`, `w2`, ... are terms too",
        )
    }

    /// Ordinal addition, in which a term absorbs the smaller ones before it.
    fn sum(&mut self, depth: usize) -> Result<Ordinal> {
        let mut terms: Vec<Term> = Vec::new();
        loop {
            let term = self.term(depth)?;
            if !term.coefficient.is_zero() {
                terms.truncate(terms.partition_point(|left| left.exponent >= term.exponent));
                match terms.last_mut().filter(|left| left.exponent == term.exponent) {
                    Some(left) => left.coefficient += term.coefficient,
                    None => terms.push(term),
                }
            }
            if !self.eat(&["+"]) {
                return Ok(Ordinal(terms.into()));
            }
        }
    }

    fn term(&mut self, depth: usize) -> Result<Term> {
        let is_natural = self.sees_digit();
        let exponent = if is_natural { Ordinal::default().into() } else { self.power(depth)? };
        let coefficient = if is_natural || self.eat(&["*"]) { self.natural()? } else { Nat::ONE };
        Ok(Term { exponent, coefficient })
    }

    /// Reads a power of `w`, and gives its exponent.
    fn power(&mut self, depth: usize) -> Result<Exponent> {
        self.terms += 1;
        if depth > MAX_DEPTH || self.terms > MAX_TERMS {
            return Err(self.text.char_at(self.at).error(format!(
                "an ordinal may have at most {MAX_TERMS} terms, nested {MAX_DEPTH} deep"
            )));
        }
        if self.eat(&["e", "E", "ε"]) {
            self.eat(&["_"]);
            return Ok(Exponent::Atom(Atom::Epsilon(self.index()?)));
        }
        if !self.eat(&["w", "W", "ω"]) {
            return Err(self.unexpected());
        }
        if self.eat(&["_"]) || self.sees_digit() {
            let index = self.index()?;
            if !index.is_zero() {
                return Ok(Exponent::Atom(Atom::Initial(index)));
            }
        }
        let exponent = if !self.eat(&["^", "**"]) {
            Ordinal::natural(Nat::ONE)
        } else if self.sees_digit() {
            Ordinal::natural(self.natural()?)
        } else if self.eat(&["("]) {
            let inner = self.sum(depth + 1)?;
            if !self.eat(&[")"]) {
                return Err(self.unexpected());
            }
            inner
        } else {
            Ordinal::term(self.power(depth + 1)?, Nat::ONE)
        };
        Ok(exponent.into())
    }

    fn index(&mut self) -> Result<Nat> {
        self.number(&[])
    }

    fn natural(&mut self) -> Result<Nat> {
        self.number(&["_", "e", "^", "**"])
    }

    /// Reads runs of digits with any of `joints` between them.
    fn number(&mut self, joints: &[&str]) -> Result<Nat> {
        let (start, mut end) = (self.at, self.at);
        while self.sees_digit() {
            self.at += self.text[self.at..].bytes().take_while(u8::is_ascii_digit).count();
            end = self.at;
            self.eat(joints);
        }
        self.at = end;
        if start == end {
            return Err(self.unexpected());
        }
        let literal = self.text.slice(start..end);
        let number = parse::natural(literal)?;
        self.bits += number.bits();
        if self.bits > 2 * parse::MAX_BITS {
            let limit = 2 * parse::MAX_DIGITS;
            return Err(literal.error(format!("an ordinal may have at most {limit} digits")));
        }
        Ok(number)
    }
}
