//! The one grammar of arithmetic: Python's operators and precedence.
//!
//! A [`Parser`] turns text into a [`Tree`], which has no meaning yet. Its evaluators are elsewhere:
//! naturals and ordinals in `parse`, nimbers in `calc`, and integers with variables in `expr`.
//! A [`Dialect`] only chooses the symbols, the limits and the words of the errors.

mod dialect;
mod lex;
pub mod literal;
mod loops;
mod parser;

use std::ops::Range;

pub use dialect::Dialect;
pub(crate) use dialect::{SUBSCRIPTS, SUPERSCRIPTS};
pub use lex::{Kind, Token};
pub use loops::Qualifier;
pub use parser::Parser;

/// A syntax tree. Its depth is limited, so recursion over it is safe.
#[derive(Clone, Debug)]
pub struct Tree {
    pub form: Form,
    /// Its bytes in the text that was parsed.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// A literal, which [`literal::value`] reads.
    Number,
    Name,
    Prefix(&'static str, Box<Tree>),
    /// Operators of one precedence, from left to right. A power has one link.
    Chain(Level, Box<Tree>, Vec<Link>),
    /// The condition, the result if it holds, and the result if it does not.
    If(Box<[Tree; 3]>),
    /// The span of the function's name, and the arguments.
    Call(Range<usize>, Vec<Tree>),
    Parentheses(Box<Tree>),
    /// Items in square brackets.
    List(Vec<Tree>),
    /// A list, and the index in square brackets after it.
    Index(Box<[Tree; 2]>),
    /// Items in parentheses. This form and those below are for rules only.
    Tuple(Vec<Tree>),
    /// An item with a star, which stands for the items of a list.
    Spread(Box<Tree>),
    /// A list, and then `[start:stop:step]`.
    Slice(Box<Tree>, Box<[Option<Tree>; 3]>),
    /// `a..b`, perhaps with a step, after the `in` of a loop.
    Range(Vec<Tree>),
    /// An expression and its loops, as the only item between brackets of any kind.
    Comprehension(Box<Tree>, Vec<Qualifier>),
}

/// An operator and its right operand.
#[derive(Clone, Debug)]
pub struct Link {
    pub symbol: &'static str,
    /// The span of the operator.
    pub span: Range<usize>,
    pub operand: Tree,
}

/// How tightly each kind of operator binds, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Level {
    Or,
    And,
    Not,
    Compare,
    BitOr,
    Xor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Power,
}

impl Tree {
    /// This tree without any parentheses around it.
    pub fn bare(&self) -> &Self {
        match &self.form {
            Form::Parentheses(inner) => inner.bare(),
            _ => self,
        }
    }
}
