//! The tokens of DOT.

use std::borrow::Cow;

use grundy_core::Result;
use grundy_core::text::Text;

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const MARKS: [&str; 11] = ["->", "--", "{", "}", "[", "]", ";", ",", ":", "=", "+"];

#[derive(Clone, PartialEq)]
pub(super) enum Token<'a> {
    Name(Cow<'a, str>),
    /// A keyword or a mark.
    Symbol(&'static str),
    End,
}

pub(super) struct Lexer<'a> {
    rest: Text<'a>,
    pub(super) token: Token<'a>,
    /// Where that token stands.
    pub(super) written: Text<'a>,
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_' || !c.is_ascii()
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: Text<'a>) -> Result<Self> {
        let mut lexer = Self { rest: text, token: Token::End, written: text };
        lexer.advance().map(|_| lexer)
    }

    /// Gives the token at hand, and reads the next.
    pub(super) fn advance(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        let (next, length) = self.read()?;
        (self.written, self.rest) = (self.rest.slice(..length), self.rest.slice(length..));
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            let rest = self.rest.locate(
                self.rest
                    .as_str()
                    .trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\u{feff}'),
            );
            let length = if let Some(comment) = rest.as_str().strip_prefix("/*") {
                4 + comment
                    .find("*/")
                    .ok_or_else(|| rest.slice(..2).error("this comment is never closed"))?
            } else if rest.starts_with("//") || rest.starts_with('#') {
                rest.find('\n').unwrap_or(rest.len())
            } else {
                0
            };
            self.rest = rest.slice(length..);
            if length == 0 {
                return Ok(());
            }
        }
    }

    /// The next token, and its length.
    fn read(&self) -> Result<(Token<'a>, usize)> {
        let rest = self.rest.as_str();
        let until = |start: usize, goes_on: fn(char) -> bool| {
            rest[start..].find(|c| !goes_on(c)).map_or(rest.len(), |at| start + at)
        };
        let Some(first) = rest.chars().next() else { return Ok((Token::End, 0)) };
        let length = match first {
            '"' => return self.quoted(),
            '<' => return self.html(),
            _ if is_letter(first) => until(0, |c| is_letter(c) || c.is_ascii_digit()),
            _ if rest
                .strip_prefix('-')
                .unwrap_or(rest)
                .trim_start_matches('.')
                .starts_with(|c: char| c.is_ascii_digit()) =>
            {
                let end = until(1, |c| c.is_ascii_digit() || c == '.');
                return Ok((Token::Name(rest[..end].into()), end));
            }
            _ => {
                let mark = MARKS.iter().find(|mark| rest.starts_with(**mark));
                let stray = || {
                    self.rest
                        .char_at(0)
                        .error("this has no meaning in DOT")
                        .with_hint("put a name like this in double quotes")
                };
                return mark.map(|&mark| (Token::Symbol(mark), mark.len())).ok_or_else(stray);
            }
        };
        let keyword = KEYWORDS.iter().find(|keyword| keyword.eq_ignore_ascii_case(&rest[..length]));
        Ok((
            keyword.map_or(Token::Name(rest[..length].into()), |&keyword| Token::Symbol(keyword)),
            length,
        ))
    }

    /// Whether the token at hand is a number that runs into a letter, which Graphviz cuts in two.
    pub(super) fn is_badly_delimited(&self) -> bool {
        self.written.starts_with(|c: char| c.is_ascii_digit())
            && (self.rest.starts_with(is_letter) || self.written.matches('.').count() > 1)
    }

    /// A backslash hides only a quote or a line end.
    fn quoted(&self) -> Result<(Token<'a>, usize)> {
        let (rest, mut name) = (self.rest.as_str(), String::new());
        let mut chars = rest.char_indices().skip(1);
        while let Some((at, c)) = chars.next() {
            match c {
                '"' => return Ok((Token::Name(name.into()), at + 1)),
                '\\' => match chars.next().map(|it| it.1) {
                    Some('"') => name.push('"'),
                    Some('\n') | None => {}
                    Some(other) => name.extend(['\\', other]),
                },
                _ => name.push(c),
            }
        }
        Err(self.rest.char_at(0).error("this quote is never closed"))
    }

    fn html(&self) -> Result<(Token<'a>, usize)> {
        let (rest, mut depth) = (self.rest.as_str(), 0);
        let end = rest.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        let end = end.ok_or_else(|| self.rest.char_at(0).error("this `<` is never closed"))?;
        Ok((Token::Name(rest[1..end].into()), end + 1))
    }
}
