//! Ordinals as people type them: `w^(w+3)*2+5`, `e0`, `ω1`, `\omega^{\omega+3} \cdot 2`.

use std::str::FromStr;

use crate::number::Nat;
use crate::syntax::literal::{self, DigitCount};
use crate::syntax::{Dialect, Form, Level, Parser, SUBSCRIPTS, SUPERSCRIPTS, Tree};
use crate::text::Text;
use crate::{Error, Ordinal, Result};

const MAX_TERMS: usize = 10_000;

/// Whether `word` is meant as an ordinal. The `e` of `1e18` does not make it one.
pub fn is_ordinal(word: &str) -> bool {
    let starts = |piece: &str| match piece.strip_prefix(['e', 'E']) {
        Some(rest) => !rest.starts_with(char::is_alphabetic),
        None => piece.starts_with(['w', 'W']),
    };
    word.contains(['ω', 'ε', 'ϵ'])
        || word.contains("omega")
        || word.contains("epsilon")
        || word.split(['+', '*', '^', '(']).any(starts)
        || word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('w')
}

/// Whether `word` is one ordinal with spaces in it, as `w^2 + 1` is and `w^2 1` is not.
pub fn is_spaced_ordinal(word: &str) -> bool {
    let is_operator = |piece: &str| {
        matches!(piece, "+" | "*" | "^" | "×" | "·" | "⋅") || piece.contains(['\\', '{'])
    };
    word.trim().contains(char::is_whitespace)
        && word.split_whitespace().any(is_operator)
        && word.split_whitespace().any(is_ordinal)
        && !word
            .split_whitespace()
            .any(|piece| piece.starts_with(char::is_alphabetic) && !is_ordinal(piece))
        // In TeX a space parts nothing, so such a word is one ordinal or else an error.
        && (word.contains('\\') || Parser::new(Text::new(word), Dialect::Ordinal)
            .and_then(|mut parser| parser.whole())
            .is_ok())
}

/// Reads the whole of `text` as an ordinal.
pub fn ordinal(text: Text<'_>) -> Result<Ordinal> {
    let tree = Parser::new(text, Dialect::Ordinal)?.whole()?;
    text.charge(64 * text.len())?;
    Ordinals { text, terms: 0, digits: DigitCount::default() }.value(&tree)
}

impl FromStr for Ordinal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        ordinal(Text::new(text))
    }
}

struct Ordinals<'a> {
    text: Text<'a>,
    terms: usize,
    digits: DigitCount,
}

impl Ordinals<'_> {
    fn value(&mut self, tree: &Tree) -> Result<Ordinal> {
        let written = self.text.slice(tree.span.clone());
        match &tree.form {
            Form::Parentheses(inner) => self.value(inner),
            Form::Chain(Level::Sum, first, links) => {
                let addends = [&**first].into_iter().chain(links.iter().map(|link| &link.operand));
                Ok(Ordinal::sum(&addends.map(|tree| self.value(tree)).collect::<Result<Vec<_>>>()?))
            }
            Form::Chain(Level::Product, first, links) => {
                links.iter().try_fold(self.value(first)?, |product, link| {
                    Ok(product.times(&self.natural(&link.operand)?))
                })
            }
            Form::Chain(Level::Power, base, links) if matches!(base.form, Form::Name) => {
                if self.value(base)? != omega() {
                    return Err(self.unexpected(self.text.slice(links[0].span.clone())));
                }
                Ok(Ordinal::omega_to(self.value(&links[0].operand)?))
            }
            Form::Name if self.terms == MAX_TERMS => {
                Err(written.error(format!("an ordinal may have at most {MAX_TERMS} terms")))
            }
            Form::Name => {
                self.terms += 1;
                self.named(written)
            }
            _ => self.natural(tree).map(Ordinal::natural),
        }
    }

    /// `w`, `e0`, `w1` or `ω²`, in any of their spellings.
    fn named(&mut self, name: Text<'_>) -> Result<Ordinal> {
        let bare = name.strip_prefix('\\').unwrap_or(&name);
        let after =
            |spellings: &[&str]| spellings.iter().find_map(|spelling| bare.strip_prefix(spelling));
        let omega_rest = after(&["omega", "w", "W", "ω"]);
        let rest = omega_rest.or(after(&["varepsilon", "epsilon", "e", "E", "ε", "ϵ"]));
        let rest = name.locate(rest.ok_or_else(|| self.unexpected(name))?);
        if omega_rest.is_some() && rest.is_empty() {
            return Ok(omega());
        }
        if omega_rest.is_some()
            && name.starts_with('\\')
            && rest.starts_with(|c: char| c.is_ascii_digit())
        {
            let error =
                name.error("this is ambiguous: it could be a product, or an initial ordinal");
            return Err(error.with_hint("write `\\omega\\cdot 2` or `\\omega_2`"));
        }
        let index = rest.locate(rest.trim_start_matches(['_', '{']).trim_end_matches('}'));
        let (number, is_power) =
            match (small_digits(&index, SUBSCRIPTS), small_digits(&index, SUPERSCRIPTS)) {
                (Some(number), _) => (number, false),
                (_, Some(number)) if omega_rest.is_some() => (number, true),
                _ => {
                    let digits = index.bytes().take_while(u8::is_ascii_digit).count();
                    if digits == 0 || digits < index.len() {
                        return Err(self.unexpected(index.char_at(digits)));
                    }
                    (literal::value(index)?, false)
                }
            };
        self.digits.add(&number, index)?;
        Ok(match (omega_rest.is_some(), number.is_zero()) {
            _ if is_power => Ordinal::omega_to(Ordinal::natural(number)),
            (true, true) => omega(),
            (true, false) => Ordinal::initial(number),
            (false, _) => Ordinal::epsilon(number),
        })
    }

    fn natural(&mut self, tree: &Tree) -> Result<Nat> {
        let written = self.text.slice(tree.span.clone());
        let mut letters = written.match_indices(|c: char| c.is_alphabetic());
        let is_name =
            |&(at, _): &(usize, &str)| !written[..at].ends_with(|c: char| c.is_ascii_digit());
        if let Some((at, _)) = letters.find(is_name) {
            return Err(self.unexpected(written.char_at(at)));
        }
        let number = super::evaluate(tree, self.text)?;
        self.digits.add(&number, written)?;
        written.charge(number.heap_bytes())?;
        Ok(number)
    }

    fn unexpected(&self, culprit: Text<'_>) -> Error {
        Dialect::Ordinal.unexpected(self.text, culprit, None)
    }
}

fn omega() -> Ordinal {
    Ordinal::omega_to(Ordinal::natural(Nat::ONE))
}

/// The number that `text` spells in these raised or lowered `digits`.
fn small_digits(text: &str, digits: &str) -> Option<Nat> {
    let add = |number: u64, c| {
        number.checked_mul(10)?.checked_add(digits.chars().position(|digit| digit == c)? as u64)
    };
    text.chars().try_fold(0, add).filter(|_| !text.is_empty()).map(Nat::new)
}
