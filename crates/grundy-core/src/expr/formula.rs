//! Move functions: expressions that limit the size of a move.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use smallvec::SmallVec;

use super::{Expr, Fault, Lowering, Node};
use crate::number::Nat;
use crate::syntax::{Dialect, Kind, Parser};
use crate::text::{Text, abridge};
use crate::{Error, Result};

/// A function of natural numbers of any size. A result below 0 counts as 0.
#[derive(Clone, Debug)]
pub struct Formula {
    spelling: String,
    variables: &'static [&'static str],
    expr: Expr,
}

impl Formula {
    /// The longest text, in bytes. It bounds the work of one evaluation.
    const MAX_LENGTH: usize = 10_000;

    pub fn new(text: Text<'_>, variables: &'static [&'static str]) -> Result<Self> {
        if text.len() > Self::MAX_LENGTH {
            let message =
                format!("a move function may have at most {} characters", Self::MAX_LENGTH);
            return Err(text.error(message));
        }
        let spelling = Self::read(text, variables)?.1;
        // Read again, so that the spans lie in the text that is kept.
        let expr = Self::read(Text::new(&spelling), variables)?.0;
        Ok(Self { spelling, variables, expr })
    }

    /// The tree, and the standard spelling: lower case, `*` written out, no needless spaces.
    fn read(text: Text<'_>, variables: &[&str]) -> Result<(Expr, String)> {
        let mut parser = Parser::new(text, Dialect::Formula)?;
        let expr = Lowering::new(text).lower(&parser.whole()?, &|name| {
            let index = variables.iter().position(|known| known.eq_ignore_ascii_case(&name));
            index.map(Node::Variable).ok_or_else(|| {
                name.error(format!("{} is not a variable of this game", name.quoted()))
                    .with_hint(format!("its move function may use `{}`", variables.join("` and `")))
            })
        })?;
        let (count, mut spelling) = (std::mem::take(&mut parser.at), String::new());
        for _ in 0..count {
            let token = parser.advance();
            spelling += &match token.kind {
                Kind::Symbol(word) if word.starts_with(char::is_alphabetic) => format!(" {word} "),
                Kind::Symbol(symbol) => symbol.to_owned(),
                _ => parser.text(&token.span).to_lowercase(),
            };
        }
        Ok((expr, spelling.trim().replace("  ", " ")))
    }

    /// The syntax, in which the variables are numbered as they were given.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// The value at `arguments`, one for each variable.
    #[inline]
    pub fn at(&self, arguments: &[&Nat]) -> Result<Nat> {
        let words: Option<SmallVec<[i64; 2]>> =
            arguments.iter().map(|argument| argument.to_u64()?.try_into().ok()).collect();
        match words.and_then(|words| self.expr.evaluate(&words).ok()) {
            Some(word) => Ok(Nat::new(word.max(0) as u64)),
            None => self.at_any_size(arguments),
        }
    }

    /// The value at arguments below 2^63, or `u64::MAX` if it is more than that.
    #[inline]
    pub fn at_small<const N: usize>(&self, arguments: [u64; N]) -> Result<u64> {
        match self.expr.evaluate(&arguments.map(|argument| argument as i64)) {
            Ok(word) => Ok(word.max(0) as u64),
            Err(_) => {
                let value = self.at_any_size(&arguments.map(Nat::new).each_ref())?;
                Ok(value.to_u64().unwrap_or(u64::MAX))
            }
        }
    }

    fn at_any_size(&self, arguments: &[&Nat]) -> Result<Nat> {
        let values: Vec<BigInt> = arguments.iter().map(|&n| BigUint::from(n).into()).collect();
        match self.expr.evaluate(&values) {
            Ok(value) => Ok(BigUint::try_from(value).unwrap_or_default().into()),
            Err((fault, part)) => Err(self.error(fault, part, arguments)),
        }
    }

    #[cold]
    fn error(&self, fault: Fault, part: &Expr, arguments: &[&Nat]) -> Error {
        let culprit = Text::new(&self.spelling).slice(part.span.clone());
        let used = (0..self.variables.len()).filter(|&index| part.mentions(index));
        let state: Vec<String> = used
            .map(|index| {
                format!("{} = {}", self.variables[index], abridge(&arguments[index].to_string()))
            })
            .collect();
        let when =
            if state.is_empty() { String::new() } else { format!(" when {}", state.join(" and ")) };
        let name = culprit.quoted();
        match fault {
            Fault::Undefined(why) => {
                culprit.error(format!("in the move function, {name} {why}{when}"))
            }
            Fault::Overflow => Error::out_of_reach(format!(
                "in the move function, {name} is too large to compute{when}"
            ))
            .with_span(culprit.span()),
        }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelling)
    }
}
