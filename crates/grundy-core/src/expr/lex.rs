//! Text into tokens, for expressions and the clauses around them.

use std::ops::Range;

use crate::Result;
use crate::number::{Nat, parse};
use crate::text::Text;

/// The most tokens in one text.
const MAX_TOKENS: usize = 50_000;
/// The most digits in all the literals of one text, so that `1e999999` cannot be repeated.
const MAX_BITS: u64 = 2 * parse::MAX_BITS;

const KEYWORDS: &[&str] =
    &["and", "else", "for", "if", "in", "let", "not", "or", "step", "win", "xor"];
/// A longer symbol comes before any that it starts with.
const SYMBOLS: &[&str] = &[
    "->", "..", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+", "-", "*", "/", "%", "^", "&",
    "|", "~", "<", ">", "=", "(", ")", "[", "]", ",", ";",
];
/// Characters that arrive by pasting from a book, and what they stand for.
const TYPESET: &[(&str, &str)] =
    &[("→", "->"), ("−", "-"), ("×", "*"), ("·", "*"), ("≤", "<="), ("≥", ">="), ("≠", "!=")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A move function, in which `2t` is `2*t`.
    Formula,
    /// The rule language, in which line ends outside brackets are tokens.
    Rules,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Number(Nat),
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

/// The length of the literal that `rest` starts with, such as `1_000` or `2.5e3`.
fn literal_length(rest: &str) -> usize {
    let run = |from: usize| {
        from + rest[from..].bytes().take_while(|&b| b.is_ascii_digit() || b == b'_').count()
    };
    let mut end = run(0);
    for marks in [&['.'][..], &['e', 'E']] {
        let after = rest[end..].strip_prefix(marks);
        if after.is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
            end = run(end + 1);
        }
    }
    end
}

pub(super) fn tokens(text: Text<'_>, dialect: Dialect) -> Result<Vec<Token>> {
    let (mut tokens, mut at, mut open, mut bits) = (Vec::<Token>::new(), 0, 0usize, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (kind, length) = match first {
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '\n' if open == 0 && dialect == Dialect::Rules => (Some(Kind::LineEnd), 1),
            _ if first.is_whitespace() || first == '\u{feff}' => (None, first.len_utf8()),
            '0'..='9' => {
                let literal = text.slice(at..at + literal_length(rest));
                let number =
                    parse::natural(literal).map_err(|error| match literal.contains('.') {
                        true => error.with_hint("all numbers are whole: write 1.5*t as `3*t/2`"),
                        false => error,
                    })?;
                bits += number.bits();
                (Some(Kind::Number(number)), literal.len())
            }
            _ if is_letter(first) => {
                let end = rest.find(|c: char| !is_letter(c) && !c.is_ascii_digit());
                let word = &rest[..end.unwrap_or(rest.len())];
                let keyword = KEYWORDS.iter().find(|&&keyword| keyword == word);
                (Some(keyword.map_or(Kind::Name, |keyword| Kind::Symbol(keyword))), word.len())
            }
            _ => {
                let mut spellings =
                    SYMBOLS.iter().map(|&symbol| (symbol, symbol)).chain(TYPESET.iter().copied());
                let Some((typed, symbol)) = spellings.find(|(typed, _)| rest.starts_with(typed))
                else {
                    let culprit = text.char_at(at);
                    return Err(culprit.error(format!("{} has no meaning here", culprit.quoted())));
                };
                open += usize::from(matches!(symbol, "(" | "["));
                open = open.saturating_sub(usize::from(matches!(symbol, ")" | "]")));
                (Some(Kind::Symbol(symbol)), typed.len())
            }
        };
        if let Some(kind) = kind {
            if let Some(Token { kind: Kind::Number(_), span }) = tokens.last()
                && span.end == at
                && matches!(kind, Kind::Name | Kind::Symbol("("))
            {
                if dialect == Dialect::Rules {
                    let error = text.slice(span.start..at + length).error("an operator is missing");
                    return Err(error.with_hint("write a product with `*`, as in `2*k`"));
                }
                tokens.push(Token { kind: Kind::Symbol("*"), span: at..at });
            }
            tokens.push(Token { kind, span: at..at + length });
            if tokens.len() > MAX_TOKENS || bits > MAX_BITS {
                return Err(text.slice(at..at + length).error(format!(
                    "this is too long; the limits are {MAX_TOKENS} words and symbols, and {} digits",
                    2 * parse::MAX_DIGITS
                )));
            }
        }
        at += length;
    }
    tokens.push(Token { kind: Kind::End, span: at..at });
    Ok(tokens)
}
