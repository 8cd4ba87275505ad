//! Values for the parameters of rules, as `--let` gives them.

use std::fmt;

use grundy_core::expr::{Expr, ListOp, Node};
use grundy_core::text::{Text, TextFile};
use grundy_core::{Error, Result, parse};
use num_bigint::{BigInt, BigUint};

use crate::run::lists::MAX_ITEMS;

/// A number, or a list of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    Number(BigInt),
    List(Vec<Datum>),
}

#[derive(Clone, Debug)]
pub enum Setting {
    Datum(Datum),
    /// Numbers with commas or spaces between them, in any brackets. Each line may be a list of its own.
    Text(String),
    File(std::sync::Arc<TextFile>),
}

impl Datum {
    fn has_depth(&self, depth: u8) -> bool {
        match self {
            Self::Number(_) => depth == 0,
            Self::List(items) => depth > 0 && items.iter().all(|item| item.has_depth(depth - 1)),
        }
    }

    /// Its word, once its lists are among the `constants`; or else, if a number is too large, the way to make it.
    pub(crate) fn store(&self, constants: &mut Vec<i64>, span: &std::ops::Range<usize>) -> Expr {
        let node = match self {
            Self::Number(number) => Node::number(number.clone()),
            Self::List(items) => {
                let word = |item: &Self| match item {
                    Self::Number(number) => i64::try_from(number).ok(),
                    list => list.store(constants, span).word(),
                };
                match items.iter().map(word).collect::<Option<Vec<i64>>>() {
                    Some(words) => {
                        constants.push(words.len() as i64);
                        constants.extend(&words);
                        Node::number(constants.len() - words.len() - 1)
                    }
                    None => Node::List(
                        ListOp::Make,
                        items.iter().map(|item| item.store(constants, span)).collect(),
                    ),
                }
            }
        };
        Expr::new(node, span.clone())
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::List(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(at, item)| {
                    write!(f, "{}{item}", if at > 0 { "," } else { "" })
                })?;
                f.write_str("]")
            }
        }
    }
}

impl Setting {
    /// The value for the parameter `name`, which nests to this `depth`.
    pub(crate) fn value(&self, name: &str, depth: u8) -> Result<Datum> {
        let datum = match self {
            Self::Datum(datum) => datum.clone(),
            Self::Text(text) => read(Text::new(text), depth)?,
            Self::File(file) => read(file.text(), depth)?,
        };
        if datum.has_depth(depth) {
            return Ok(datum);
        }
        let (noun, example) = match depth {
            0 => ("one number", "5"),
            1 => ("a list of numbers", "2,7"),
            2 => ("a list of lists", "(1,2),(3,4)"),
            _ => ("a list of lists of lists", "[[[1,2]],[[3]]]"),
        };
        let error = Error::input(format!(
            "the rules have {noun} for `{name}`, so its setting must be that too"
        ));
        Err(error.with_hint(format!("write it like `{name}={example}`, or change its `let`")))
    }
}

fn read(text: Text<'_>, depth: u8) -> Result<Datum> {
    let mut reader = Reader { rest: text, count: 0, is_bracketed: false };
    let mut rows = reader.rows(None, 0)?;
    while rows.last().is_some_and(|row| row.0.is_empty()) {
        rows.pop();
    }
    if depth == 2 && !reader.is_bracketed {
        let first = rows.iter().take_while(|row| row.0.is_empty()).count();
        if let Some((_, end)) = rows[first..].iter().find(|row| row.0.is_empty()) {
            let error =
                end.error("this line has no numbers: it could be an empty list, or nothing");
            return Err(
                error.with_hint("remove it, or put each list in brackets, as in `[1 2] [] [3]`")
            );
        }
        return Ok(Datum::List(rows.drain(first..).map(|row| Datum::List(row.0)).collect()));
    }
    let mut items: Vec<Datum> = rows.into_iter().flat_map(|row| row.0).collect();
    Ok(match &items[..] {
        [only] if only.has_depth(depth) => items.swap_remove(0),
        _ => Datum::List(items),
    })
}

struct Reader<'a> {
    rest: Text<'a>,
    count: usize,
    is_bracketed: bool,
}

impl<'a> Reader<'a> {
    /// The items of each line, and its end, up to the bracket that closes `open`.
    fn rows(
        &mut self,
        open: Option<Text<'a>>,
        nesting: usize,
    ) -> Result<Vec<(Vec<Datum>, Text<'a>)>> {
        let is_mark = |c: char| c.is_whitespace() || ",;\"#[](){}".contains(c);
        let (mut rows, mut row, mut is_remark) = (Vec::new(), Vec::new(), false);
        while let Some(first) = self.rest.chars().next() {
            let mut end = match first {
                '#' => self.rest.find('\n').unwrap_or(self.rest.len()),
                _ if is_mark(first) => first.len_utf8(),
                _ => self.rest.find(is_mark).unwrap_or(self.rest.len()),
            };
            // A number may have parentheses of its own, as `2*(3+4)` has.
            if !is_mark(first) && self.rest[end..].starts_with('(') {
                end = self
                    .rest
                    .find(|c: char| c.is_whitespace() || ",;]".contains(c))
                    .unwrap_or(self.rest.len());
            }
            let word = self.rest.slice(..end);
            self.rest = self.rest.slice(end..);
            match first {
                '#' => is_remark = row.is_empty(),
                '\n' if std::mem::take(&mut is_remark) => {}
                '\n' => rows.push((std::mem::take(&mut row), word.slice(..0))),
                '[' | '(' | '{' if nesting == 16 => {
                    return Err(word.error("these brackets are nested too deep"));
                }
                '[' | '(' | '{' => {
                    self.is_bracketed = true;
                    row.push(Datum::List(
                        self.rows(Some(word), nesting + 1)?
                            .into_iter()
                            .flat_map(|it| it.0)
                            .collect(),
                    ));
                }
                ']' | ')' | '}' if open.is_none() => {
                    return Err(word.error("this bracket closes nothing"));
                }
                ']' | ')' | '}' => {
                    rows.push((row, word));
                    return Ok(rows);
                }
                _ if is_mark(first) => {}
                _ => self.numbers(word, &mut row)?,
            }
        }
        rows.push((row, self.rest));
        open.map_or(Ok(rows), |open| Err(open.error("this bracket is never closed")))
    }

    /// Adds a number, or those of a range such as `1..5`.
    fn numbers(&mut self, word: Text<'_>, row: &mut Vec<Datum>) -> Result<()> {
        let (first, last) = match word.split_once("..") {
            Some((first, last)) => (integer(first)?, integer(last)?),
            None => integer(word).map(|only| (only.clone(), only))?,
        };
        let count = usize::try_from((last - &first + 1u8).max(BigInt::ZERO)).unwrap_or(usize::MAX);
        self.count =
            self.count.saturating_add(count.saturating_mul(1 + first.bits() as usize / 64));
        if self.count > MAX_ITEMS / 2 {
            return Err(word.error("a setting may have at most 2 million numbers"));
        }
        row.extend((0..count).map(|step| Datum::Number(&first + step)));
        Ok(())
    }
}

fn integer(word: Text<'_>) -> Result<BigInt> {
    if word.len() == 3 && word.starts_with('0') {
        let error = word.error(format!(
            "{} looks like part of a number with thousands separators",
            word.quoted()
        ));
        return Err(
            error.with_hint("commas separate numbers here; write a thousand as 1000 or 1_000")
        );
    }
    // In `-2+5` the sign does not cover the whole, so a negative number must be plain.
    match word.as_str().parse::<i64>() {
        Ok(small) => Ok(small.into()),
        Err(_) => Ok(BigUint::from(&parse::natural(word)?).into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_read_to_the_depth_of_their_parameter() {
        let value = |text: &str, depth| {
            Setting::Text(text.to_owned()).value("S", depth).map(|it| it.to_string())
        };
        for (text, depth, wanted) in [
            (" -5", 0, "-5"),
            ("2*(3+4)", 0, "14"),
            ("10^20", 0, "100000000000000000000"),
            ("5", 1, "[5]"),
            ("", 1, "[]"),
            ("2,7", 1, "[2,7]"),
            ("{1, 3..5}", 1, "[1,3,4,5]"),
            ("# amounts\n1 2\n\n3\n", 1, "[1,2,3]"),
            ("# edges\n1 2\n# more\n3,4 # last\n\n", 2, "[[1,2],[3,4]]"),
            ("(1,2)", 2, "[[1,2]]"),
            ("(1,2),(-3,4)", 2, "[[1,2],[-3,4]]"),
            ("[[1],\n []]", 2, "[[1],[]]"),
        ] {
            assert_eq!(value(text, depth).unwrap(), wanted, "{text}");
        }
        for (text, depth, words) in [
            ("2,7", 0, "one number"),
            ("1,000", 1, "thousands"),
            ("[[1]]", 1, "a list of numbers"),
            ("1 2\n\n3", 2, "no numbers"),
            ("[1", 1, "never closed"),
            ("1 x", 1, "not a number"),
            ("1..10^18", 1, "at most"),
        ] {
            assert!(value(text, depth).unwrap_err().to_string().contains(words), "{text}");
        }
    }
}
