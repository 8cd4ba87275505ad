//! Text into tokens, for expressions and the clauses around them.

use std::ops::Range;

use super::dialect::{Dialect, SUBSCRIPTS, SUPERSCRIPTS};
use super::literal;
use crate::Result;
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Name,
    /// An operator, a mark or a keyword.
    Symbol(&'static str),
    LineEnd,
    /// The last token of every text.
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// The length of a name such as `w1`, `ε₀` or `\epsilon_{10}` at the start of `text`.
fn ordinal_name(text: &str) -> usize {
    let goes_on = |c: char| {
        is_letter(c) || c.is_ascii_digit() || SUBSCRIPTS.contains(c) || SUPERSCRIPTS.contains(c)
    };
    let rest = text.strip_prefix('\\').unwrap_or(text).trim_start_matches(goes_on);
    let length = text.len() - rest.len();
    let has_index = text[..length].ends_with('_') && rest.starts_with('{');
    length + if has_index { rest.find('}').map_or(0, |end| end + 1) } else { 0 }
}

pub(super) fn tokens(text: Text<'_>, dialect: Dialect) -> Result<Vec<Token>> {
    let (mut tokens, mut at, mut open) = (Vec::<Token>::new(), 0, 0usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let word = || rest.find(|c: char| !is_letter(c) && !c.is_ascii_digit());
        let (kind, length) = match first {
            '#' if dialect.is_program() => (None, rest.find('\n').unwrap_or(rest.len())),
            '\n' if open == 0 && dialect == Dialect::Rules => (Some(Kind::LineEnd), 1),
            _ if dialect.allows_spaces() && (first.is_whitespace() || first == '\u{feff}') => {
                (None, first.len_utf8())
            }
            '0' if dialect == Dialect::Nimber && literal::radix(rest).is_some() => {
                (Some(Kind::Number), word().unwrap_or(rest.len()))
            }
            '0'..='9' => (Some(Kind::Number), literal::length(rest)),
            '$' if dialect == Dialect::Ordinal => (None, 1),
            _ if dialect == Dialect::Ordinal
                && (is_letter(first) || first == '\\' && dialect.symbol(rest).is_none()) =>
            {
                (Some(Kind::Name), ordinal_name(rest))
            }
            _ if is_letter(first) => {
                let word = &rest[..word().unwrap_or(rest.len())];
                (Some(dialect.keyword(word).map_or(Kind::Name, Kind::Symbol)), word.len())
            }
            _ => {
                let (typed, symbol) = dialect
                    .symbol(rest)
                    .ok_or_else(|| dialect.unexpected(text, text.char_at(at), None))?;
                open += usize::from(matches!(symbol, "(" | "["));
                open = open.saturating_sub(usize::from(matches!(symbol, ")" | "]")));
                (Some(Kind::Symbol(symbol)), typed.len())
            }
        };
        if let Some(kind) = kind {
            if let Some(Token { kind: Kind::Number, span }) = tokens.last()
                && span.end == at
                && matches!(kind, Kind::Name | Kind::Symbol("("))
                && dialect.is_program()
            {
                if dialect == Dialect::Rules {
                    let error = text.slice(span.start..at + length).error("an operator is missing");
                    return Err(error.with_hint("write a product with `*`, as in `2*k`"));
                }
                tokens.push(Token { kind: Kind::Symbol("*"), span: at..at });
            }
            tokens.push(Token { kind, span: at..at + length });
            if tokens.len() > dialect.max_tokens() {
                return Err(text.slice(at..at + length).error(format!(
                    "this is too long; the limit is {} words and symbols",
                    dialect.max_tokens()
                )));
            }
        }
        at += length;
    }
    tokens.push(Token { kind: Kind::End, span: at..at });
    Ok(tokens)
}
