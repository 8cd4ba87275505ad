//! The result of a clause: one state, or a sum of parts.
//!
//! Square brackets always make a sum. Any other value is told by how deeply it nests.

use grundy_core::expr::{Binary, Expr, ListOp, Node};
use grundy_core::syntax::{Form, Level, Tree};
use grundy_core::{Error, Result};

use super::scope::{Scope, Type, Typed};
use super::{Shape, Target};
use crate::syntax::{MAX_ITEMS, State};

pub(super) struct Results<'s, 'a> {
    pub(super) scope: &'s mut Scope<'a>,
    pub(super) state: &'s State<'s>,
}

/// Whether `tree` starts with square brackets that nothing indexes.
fn is_sum(tree: &Tree) -> bool {
    match &tree.bare().form {
        Form::List(_) => true,
        Form::Chain(Level::Product, first, links) => {
            is_sum(first) || links.len() == 1 && is_sum(&links[0].operand)
        }
        Form::Chain(Level::Sum, first, _) => is_sum(first),
        _ => false,
    }
}

/// Whether `tree` is like `n-1 or n/2`.
fn is_choice_of_moves(tree: &Tree) -> bool {
    let is_move = |side: &Tree| {
        let Form::Chain(_, _, links) = &side.bare().form else { return false };
        links.last().is_some_and(|link| matches!(link.symbol, "-" | "/" | "//"))
    };
    matches!(&tree.bare().form, Form::Chain(Level::Or, first, links)
        if links.len() == 1 && is_move(first) && is_move(&links[0].operand))
}

impl Results<'_, '_> {
    /// The type of one state.
    fn one(&self) -> Type {
        Type::exactly(u8::from(self.state.has_rest || self.state.names.len() > 1))
    }

    pub(super) fn targets(&mut self, tree: &Tree) -> Result<Vec<Target>> {
        let targets = if is_sum(tree) { self.sum(tree)? } else { vec![self.target(tree, true)?] };
        if targets.len() > MAX_ITEMS {
            return Err(self
                .scope
                .written(&tree.span)
                .error(format!("the limit is {MAX_ITEMS} parts in a result")));
        }
        Ok(targets)
    }

    fn sum(&mut self, tree: &Tree) -> Result<Vec<Target>> {
        match &tree.bare().form {
            Form::List(items) => {
                let item = |item: &Tree| match &item.form {
                    Form::Spread(parts) => self.parts(parts),
                    Form::Comprehension(..) => self.parts(item),
                    _ => self.target(item, false),
                };
                items.iter().map(item).collect()
            }
            Form::Chain(level, first, links) if is_sum(tree) => {
                let is_odd = |at: usize| !matches!((links[at].symbol, at), ("+", _) | ("*", 0));
                if let Some(at) = (0..links.len()).find(|&at| is_odd(at)) {
                    return Err(self.misused(&links[at].span));
                }
                if *level == Level::Product {
                    let (list, times) = if is_sum(first) {
                        (&**first, &links[0].operand)
                    } else {
                        (&links[0].operand, &**first)
                    };
                    return self.repeated(list, times);
                }
                let mut targets = self.sum(first)?;
                for link in links {
                    if matches!(link.operand.form, Form::Number) {
                        return Err(self.misused(&link.span));
                    }
                    targets.extend(self.sum(&link.operand)?);
                }
                Ok(targets)
            }
            _ => Ok(vec![self.parts(tree)?]),
        }
    }

    fn misused(&self, operator: &std::ops::Range<usize>) -> Error {
        let error =
            self.scope.written(operator).error("a list can only be repeated, or added to a list");
        error.with_hint("put the number of copies in parentheses, as in `[d] * (n/d)`")
    }

    fn repeated(&mut self, list: &Tree, times: &Tree) -> Result<Vec<Target>> {
        let (mut targets, times) = (self.sum(list)?, self.scope.number(times)?);
        for target in &mut targets {
            target.copies = Some(match target.copies.take() {
                Some(own) => Expr::new(
                    Node::Binary(Binary::Multiply, Box::new([own, times.clone()])),
                    times.span.clone(),
                ),
                None => times.clone(),
            });
        }
        Ok(targets)
    }

    /// A list of states.
    fn parts(&mut self, tree: &Tree) -> Result<Target> {
        let list = self.scope.value(tree)?;
        self.scope.fit(&list, self.one().list()).map_err(|error| error.with_hint(self.advice()))?;
        Ok(Target { shape: Shape::Parts, state: vec![list.expr], copies: None })
    }

    /// One state; or, if it stands `alone`, a list of them.
    fn target(&mut self, tree: &Tree, alone: bool) -> Result<Target> {
        let written = self.scope.written(&tree.span);
        if is_choice_of_moves(tree) {
            let error = written.error("`or` gives one number here, not a choice of moves");
            return Err(
                error.with_hint("separate moves with `;`; for one move, write `(A if A else B)`")
            );
        }
        let (Typed { expr, ty }, one) = (self.scope.value(tree)?, self.one());
        let (arity, is_tuple) =
            (self.state.names.len(), matches!(tree.bare().form, Form::Tuple(_)));
        let target = |shape, state| Ok(Target { shape, state, copies: None });
        let count = match &expr.node {
            Node::List(ListOp::Make, items)
                if ty.depth == 1 && is_tuple && !self.state.has_rest =>
            {
                if items.len() == arity {
                    return target(Shape::Numbers, items.clone());
                }
                items.len()
            }
            _ if ty.with(one).is_some() => {
                return target(
                    if one.depth == 0 { Shape::Numbers } else { Shape::List },
                    vec![expr],
                );
            }
            _ if alone && !is_tuple && ty.with(one.list()).is_some() => {
                return target(Shape::Parts, vec![expr]);
            }
            _ if ty.depth == 0 && !self.state.has_rest => 1,
            _ => {
                let error = written.error(format!(
                    "{} is {}, and not a state",
                    written.quoted(),
                    ty.noun()
                ));
                return Err(error.with_hint(self.advice()));
            }
        };
        let numbers = if arity == 1 { "one number".to_owned() } else { format!("{arity} numbers") };
        Err(written
            .error(format!("a state has {numbers}, but this one has {count}"))
            .with_hint(self.advice()))
    }

    fn advice(&self) -> String {
        match self.state.names.len() {
            _ if self.state.has_rest => {
                "square brackets make a sum of states; write one state as `(x, *rest)` or `tuple(x for ...)`".to_owned()
            }
            1 => "write a split into parts as a list: `[a, b]`".to_owned(),
            _ => format!("write each state like `({})`", self.state.spelling()),
        }
    }
}
