//! Expressions about a state, with their text.

use std::fmt;

use grundy_core::expr::{Expr, Fault, Integer};
use grundy_core::text::{Text, abridge};
use grundy_core::{Error, Result};
use grundy_rules::Program;

/// An expression in the names of a state: a condition, a formula, or a part of a rank.
#[derive(Clone, Debug)]
pub struct Phrase {
    text: String,
    pub(crate) expr: Expr,
}

impl Phrase {
    pub fn read(program: &Program, text: &str) -> Result<Self> {
        let mut expressions = program.expressions(Text::new(text))?;
        if let Some(second) = expressions.get(1) {
            return Err(Text::new(text)
                .slice(second.span.clone())
                .error("expected one expression"));
        }
        Ok(Self { text: text.to_owned(), expr: expressions.swap_remove(0) })
    }

    /// Expressions with commas between them, and perhaps brackets around them all.
    pub fn read_list(program: &Program, text: &str) -> Result<Vec<Self>> {
        let split = |text: &str| -> Result<Vec<Self>> {
            let spans = program.expressions(Text::new(text))?.into_iter().map(|expr| expr.span);
            spans.map(|span| Self::read(program, &text[span])).collect()
        };
        let inner = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        split(text).or_else(|error| inner.and_then(|inner| split(inner).ok()).ok_or(error))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn evaluate<I: Integer + fmt::Display>(&self, state: &[I]) -> Result<I> {
        self.expr.evaluate(state).map_err(|(fault, part)| {
            let culprit = Text::new(&self.text).slice(part.span.clone());
            let why = match fault {
                Fault::Overflow => "is too large to compute",
                Fault::Undefined(why) => why,
            };
            culprit.error(format!("{} {why} at the state {}", culprit.quoted(), spell(state)))
        })
    }

    /// An error about this whole expression.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Text::new(&self.text).error(message)
    }
}

/// A state as one word for a message, with long numbers cut short.
pub(crate) fn spell(state: &[impl fmt::Display]) -> String {
    let numbers = state.iter().map(|number| abridge(&number.to_string()).to_string());
    numbers.collect::<Vec<_>>().join(",")
}
