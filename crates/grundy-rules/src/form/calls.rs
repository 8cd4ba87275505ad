//! Calls: of the rules' own functions, of those on lists, and of those on numbers.

use std::ops::{Range, RangeInclusive};

use grundy_core::Result;
use grundy_core::expr::{Binary, Comparison, Expr, Fold, ListOp, Node};
use grundy_core::syntax::Tree;
use grundy_core::text::nearest;

use super::NamedSequence;
use super::scope::{Scope, Sight, Type, number};
use crate::syntax::Definition;

/// Each function on lists, how many arguments it takes, and a call to imitate.
const ON_LISTS: &[(&str, RangeInclusive<usize>, &str)] = &[
    ("len", 1..=1, "len(h)"),
    ("sum", 1..=1, "sum(h)"),
    ("any", 1..=1, "any(x > 0 for x in h)"),
    ("all", 1..=1, "all(x > 0 for x in h)"),
    ("min", 1..=usize::MAX, "min(a, b)"),
    ("max", 1..=usize::MAX, "max(a, b)"),
    ("sorted", 1..=1, "sorted((a, b))"),
    ("reversed", 1..=1, "reversed(h)"),
    ("list", 1..=1, "list(h)"),
    ("tuple", 1..=1, "tuple(h)"),
    ("range", 1..=3, "range(1, n)"),
    ("partitions", 1..=2, "partitions(n)"),
    ("distinct_partitions", 1..=2, "distinct_partitions(n)"),
    ("divisors", 1..=1, "divisors(n)"),
    ("prime_factors", 1..=1, "prime_factors(n)"),
    ("primes", 1..=1, "primes(n)"),
    ("digits", 1..=1, "digits(n)"),
    ("bits", 1..=1, "bits(n)"),
];

impl<'a> Scope<'a> {
    /// Adds a function. Its body is checked at each call, where the types of its arguments are known.
    pub(super) fn define(&mut self, function: &'a Definition<'a>) -> Result<()> {
        let arguments = function.arguments.as_deref().unwrap_or_default();
        let is_again =
            |at: &usize| arguments[..*at].iter().any(|it| it.as_str() == arguments[*at].as_str());
        let is_known =
            self.functions.iter().any(|known| known.0.name.as_str() == function.name.as_str());
        if let Some(name) = (0..arguments.len())
            .find(is_again)
            .map(|at| arguments[at])
            .or(is_known.then_some(function.name))
        {
            return Err(name.error(format!("the name {} is already in use", name.quoted())));
        }
        self.functions.push((function, self.parameters.len()));
        Ok(())
    }

    pub(super) fn call(
        &mut self,
        call: &Tree,
        name: &Range<usize>,
        arguments: &[Tree],
    ) -> Result<(Node, Type)> {
        let (span, written) = (&call.span, self.written(name));
        let own = self.functions.iter().position(|known| known.0.name.as_str() == written.as_str());
        if let Some(index) = own.filter(|&index| index < self.sight.functions) {
            return self.expand(index, arguments, span);
        }
        let Some((known, counts, example)) =
            ON_LISTS.iter().find(|known| known.0.eq_ignore_ascii_case(&written))
        else {
            let function =
                self.lowering.function(call, name, arguments.len()).map_err(|error| {
                    let others = self.functions.iter().map(|known| known.0.name.as_str());
                    match nearest(&written, others.chain(ON_LISTS.iter().map(|known| known.0))) {
                        _ if own.is_some() => error
                            .with_hint("a function may call only those before it, and not itself"),
                        Some(near)
                            if error
                                .hint()
                                .is_some_and(|hint| hint.starts_with("the functions")) =>
                        {
                            error.with_hint(format!("did you mean `{near}`?"))
                        }
                        _ => error,
                    }
                })?;
            return Ok((function.call(self.numbers(arguments)?, span), Type::NUMBER));
        };
        if !counts.contains(&arguments.len()) {
            let excess = if arguments.len() < *counts.start() { "few" } else { "many" };
            let error = self
                .written(span)
                .error(format!("{} has too {excess} arguments", written.quoted()));
            return Err(error.with_hint(format!("write it as `{example}`")));
        }
        let extreme = if *known == "min" { Fold::Min } else { Fold::Max };
        Ok(match (*known, NamedSequence::called(known)) {
            (_, Some(named)) => {
                (Node::List(ListOp::Sequence(named), self.numbers(arguments)?), Type::NUMBERS)
            }
            ("sum", _) => self.fold(Fold::Sum, &arguments[0])?,
            ("any", _) => self.fold(Fold::Any, &arguments[0])?,
            ("all", _) => self.fold(Fold::All, &arguments[0])?,
            ("min" | "max", _) if arguments.len() == 1 => self.fold(extreme, &arguments[0])?,
            ("min" | "max", _) => match self.list(arguments, span)? {
                (Node::List(ListOp::Make, numbers), Type::NUMBERS) => {
                    (Node::Call(self.lowering.function(call, name, 2)?, numbers), Type::NUMBER)
                }
                (list, ty) => {
                    let item = ty.item().unwrap_or(Type::ANY);
                    let each = [list, Node::Variable(self.variables.len())]
                        .map(|it| Expr::new(it, span.clone()));
                    let each = self.operation(ListOp::For, each.into(), span)?;
                    (Node::List(ListOp::Fold(extreme, item.depth), vec![each]), item)
                }
            },
            ("range", _) => (range(self.numbers(arguments)?, span), Type::NUMBERS),
            ("partitions" | "distinct_partitions", _) => {
                let operation = ListOp::Partitions { are_distinct: *known != "partitions" };
                (Node::List(operation, self.numbers(arguments)?), Type::exactly(2))
            }
            _ => {
                let list = self.value(&arguments[0])?;
                let item = self.item(&list)?;
                match *known {
                    "len" => (Node::List(ListOp::Len, vec![list.expr]), Type::NUMBER),
                    "sorted" => {
                        (Node::List(ListOp::Sorted(item.depth), vec![list.expr]), item.list())
                    }
                    "reversed" => (Node::List(ListOp::Reversed, vec![list.expr]), item.list()),
                    _ => (list.expr.node, item.list()),
                }
            }
        })
    }

    /// Writes out a call of the function with this `index`.
    fn expand(
        &mut self,
        index: usize,
        arguments: &[Tree],
        span: &Range<usize>,
    ) -> Result<(Node, Type)> {
        let ((function, parameters), outer) = (self.functions[index], self.variables.len());
        let names = function.arguments.as_deref().unwrap_or_default();
        if names.len() != arguments.len() {
            let (name, wanted, given) = (function.name.quoted(), names.len(), arguments.len());
            let noun = if wanted == 1 { "argument" } else { "arguments" };
            return Err(self
                .written(span)
                .error(format!("{name} takes {wanted} {noun}, not {given}")));
        }
        let mut values = Vec::new();
        for argument in arguments {
            let value = self.value(argument)?;
            self.bind(String::new(), value.ty, span);
            values.push(value.expr);
        }
        for (variable, name) in self.variables[outer..].iter_mut().zip(names) {
            variable.0 = name.as_str().to_owned();
        }
        let sight = std::mem::replace(
            &mut self.sight,
            Sight { first_variable: outer, parameters, functions: index },
        );
        let body = self.value(&function.body)?;
        self.sight = sight;
        self.variables.truncate(outer);
        let bind = |body, value| self.operation(ListOp::Let, vec![value, body], span);
        Ok((values.into_iter().try_rfold(body.expr, bind)?.node, body.ty))
    }
}

/// Python's `range`, as a range that includes its bound.
fn range(mut arguments: Vec<Expr>, span: &Range<usize>) -> Node {
    let expr = |node| Expr::new(node, span.clone());
    if arguments.len() == 1 {
        arguments.insert(0, number(0, span));
    }
    arguments.resize(3, number(1, span));
    let (stop, step) = (arguments[1].clone(), &arguments[2]);
    let rises =
        expr(Node::Compare(Box::new(step.clone()), vec![(Comparison::Greater, number(0, span))]));
    let sign = expr(Node::If(Box::new([rises, number(1, span), number(-1, span)])));
    arguments[1] = match (&stop.node, step.word()) {
        (Node::Binary(Binary::Add, pair), Some(1..)) if pair[1].word() == Some(1) => {
            pair[0].clone()
        }
        (_, Some(1..)) => expr(Node::Binary(Binary::Subtract, Box::new([stop, number(1, span)]))),
        _ => expr(Node::Binary(Binary::Subtract, Box::new([stop, sign]))),
    };
    Node::List(ListOp::Range, arguments)
}
