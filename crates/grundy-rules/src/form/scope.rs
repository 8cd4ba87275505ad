//! The names that an expression may use, and how deeply the value of each nests.

use std::ops::Range;

use grundy_core::expr::{Expr, ListOp, Lowering, Node};
use grundy_core::text::Text;
use grundy_core::{Error, Result};

use super::Parameter;
use crate::syntax::Definition;

/// The deepest nesting of lists.
const MAX_DEPTH: u8 = 8;

/// A depth of 0 is a number, 1 a list of numbers, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Type {
    pub(super) depth: u8,
    /// Whether it may be taken as deeper, as the type of `[]` may.
    pub(super) is_open: bool,
}

impl Type {
    pub(super) const NUMBER: Self = Self::exactly(0);
    pub(super) const NUMBERS: Self = Self::exactly(1);
    /// That of the items of `[]`.
    pub(super) const ANY: Self = Self { depth: 0, is_open: true };

    pub(super) const fn exactly(depth: u8) -> Self {
        Self { depth, is_open: false }
    }

    pub(super) fn list(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    pub(super) fn item(self) -> Option<Self> {
        (self.depth > 0 || self.is_open)
            .then(|| Self { depth: self.depth.saturating_sub(1), ..self })
    }

    /// The type that both can be taken as.
    pub(super) fn with(self, other: Self) -> Option<Self> {
        let depth = self.depth.max(other.depth);
        let fits = |it: Self| it.is_open || it.depth == depth;
        (fits(self) && fits(other))
            .then_some(Self { depth, is_open: self.is_open && other.is_open })
    }

    pub(super) fn noun(self) -> &'static str {
        ["a number", "a list", "a list of lists"]
            .get(usize::from(self.depth))
            .unwrap_or(&"a deeper list")
    }
}

pub(super) struct Typed {
    pub(super) expr: Expr,
    pub(super) ty: Type,
}

pub(super) struct Scope<'a> {
    pub(super) text: Text<'a>,
    pub(super) lowering: Lowering<'a>,
    pub(super) parameters: Vec<Parameter>,
    /// Each with how many parameters come before it.
    pub(super) functions: Vec<(&'a Definition<'a>, usize)>,
    /// Those of the state, and then of the loops so far. A nameless one has an empty name.
    pub(super) variables: Vec<(String, Type)>,
    pub(super) sight: Sight,
    /// How many trees have been lowered, and how many are open.
    pub(super) trees: usize,
    pub(super) nesting: usize,
}

/// The body of a function sees its own arguments, and what was defined before it.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub(super) first_variable: usize,
    pub(super) parameters: usize,
    pub(super) functions: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn new(text: Text<'a>) -> Self {
        let sight = Sight { first_variable: 0, parameters: usize::MAX, functions: usize::MAX };
        let (parameters, functions, variables, trees, nesting) = Default::default();
        Self {
            text,
            lowering: Lowering::new(text),
            parameters,
            functions,
            variables,
            sight,
            trees,
            nesting,
        }
    }

    pub(super) fn written(&self, span: &Range<usize>) -> Text<'a> {
        self.text.slice(span.clone())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let parameters =
            self.parameters.iter().take(self.sight.parameters).map(|it| it.name.as_str());
        let variables = self.variables[self.sight.first_variable..].iter().map(|it| it.0.as_str());
        parameters.chain(variables).filter(|name| !name.is_empty())
    }

    /// Any number of loops may have the name `_`.
    pub(super) fn fresh(&self, name: Text<'_>) -> Result<String> {
        if name.as_str() != "_" && self.names().any(|used| used == name.as_str()) {
            return Err(name.error(format!("the name {} is already in use", name.quoted())));
        }
        Ok(name.as_str().to_owned())
    }

    pub(super) fn meaning(&self, name: Text<'_>) -> Result<(Node, Type)> {
        let variable = self.variables.iter().rposition(|known| known.0 == name.as_str());
        if let Some(index) = variable.filter(|&index| index >= self.sight.first_variable) {
            return Ok((Node::Variable(index), self.variables[index].1));
        }
        match self
            .parameters
            .iter()
            .take(self.sight.parameters)
            .position(|it| it.name == name.as_str())
        {
            Some(index) => {
                Ok((Node::Parameter(index), Type::exactly(self.parameters[index].depth)))
            }
            None => Err(self.unknown(name)),
        }
    }

    fn unknown(&self, name: Text<'_>) -> Error {
        let known: Vec<String> = self.names().map(|name| format!("`{name}`")).collect();
        let advice = match self.sight.functions {
            usize::MAX => "`for` and `let` bring in others, from left to right",
            _ => "a function sees only its arguments and what is defined before it",
        };
        name.error(format!("{} is not defined here", name.quoted())).with_hint(match known.len() {
            0 => "a `let` may use only those before it".to_owned(),
            _ => format!("the names here are {}; {advice}", known.join(", ")),
        })
    }

    /// Adds a variable, and gives the expression that reads it.
    pub(super) fn bind(&mut self, name: String, ty: Type, span: &Range<usize>) -> Expr {
        self.variables.push((name, ty));
        Expr::new(Node::Variable(self.variables.len() - 1), span.clone())
    }

    pub(super) fn build(&self, node: Node, ty: Type, span: &Range<usize>) -> Result<Typed> {
        if ty.depth > MAX_DEPTH {
            return Err(self
                .written(span)
                .error(format!("lists may be nested at most {MAX_DEPTH} deep")));
        }
        Ok(Typed { expr: self.lowering.build(node, span.clone(), span)?, ty })
    }

    pub(super) fn operation(
        &self,
        operation: ListOp,
        operands: Vec<Expr>,
        span: &Range<usize>,
    ) -> Result<Expr> {
        self.lowering.build(Node::List(operation, operands), span.clone(), span)
    }

    /// The type that `value` shares with `wanted`.
    pub(super) fn fit(&self, value: &Typed, wanted: Type) -> Result<Type> {
        value.ty.with(wanted).ok_or_else(|| {
            let written = self.written(&value.expr.span);
            written.error(format!(
                "expected {}, but {} is {}",
                wanted.noun(),
                written.quoted(),
                value.ty.noun()
            ))
        })
    }

    /// The type of the items of `value`.
    pub(super) fn item(&self, value: &Typed) -> Result<Type> {
        Ok(self.fit(value, Type::ANY.list())?.item().unwrap_or(Type::ANY))
    }
}

pub(super) fn number(value: i64, span: &Range<usize>) -> Expr {
    Expr::new(Node::number(value), span.clone())
}
