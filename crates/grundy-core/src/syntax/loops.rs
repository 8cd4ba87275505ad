//! Loops and conditions, as they follow a result or stand in a comprehension.

use super::{Form, Kind, Parser, Tree};
use crate::Result;

/// The most loops and conditions in a row, which bounds the depth of recursion over them.
const MAX_QUALIFIERS: usize = 32;

#[derive(Clone, Debug)]
pub enum Qualifier {
    If(Tree),
    /// A name or a tuple of such patterns, and what it runs over.
    For(Tree, Tree),
}

impl Parser<'_> {
    /// Reads any loops and conditions that come next. Each may stand on a new line.
    pub fn qualifiers(&mut self) -> Result<Vec<Qualifier>> {
        let mut qualifiers = Vec::new();
        loop {
            let start = self.at;
            while self.peek().kind == Kind::LineEnd {
                self.advance();
            }
            if !self.sees("for") && !self.sees("if") {
                self.at = start;
                return Ok(qualifiers);
            }
            if qualifiers.len() == MAX_QUALIFIERS {
                let message =
                    format!("the limit is {MAX_QUALIFIERS} loops and conditions in a clause");
                return Err(self.text(&self.peek().span).error(message));
            }
            qualifiers.push(if self.advance().kind == Kind::Symbol("if") {
                Qualifier::If(self.expression()?)
            } else {
                let pattern = self.pattern()?;
                self.expect("in")?;
                Qualifier::For(pattern, self.sequence()?)
            });
        }
    }

    fn pattern(&mut self) -> Result<Tree> {
        let (start, mut items) = (self.peek().span.start, Vec::new());
        while items.is_empty() || self.eat(",") {
            items.push(if self.eat("(") {
                let inner = self.nested(Self::pattern)?;
                self.expect(")").map(|()| inner)?
            } else if self.peek().kind == Kind::Name {
                Tree { form: Form::Name, span: self.advance().span }
            } else {
                return Err(self.expected("a name"));
            });
        }
        Ok(if items.len() == 1 {
            items.swap_remove(0)
        } else {
            self.tree(Form::Tuple(items), start)
        })
    }

    /// Reads a list, or `a..b step s`.
    fn sequence(&mut self) -> Result<Tree> {
        let first = self.expression()?;
        if !self.eat("..") {
            return Ok(first);
        }
        let (start, mut ends) = (first.span.start, vec![first, self.expression()?]);
        if self.eat("step") {
            ends.push(self.expression()?);
        }
        Ok(self.tree(Form::Range(ends), start))
    }
}
