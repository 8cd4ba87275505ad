//! Syntax trees into expressions, each with its type.

use std::ops::Range;

use grundy_core::Result;
use grundy_core::expr::{Comparison, Expr, Fold, ListOp, Node, Unary};
use grundy_core::syntax::{Form, Level, Link, Qualifier, Tree};

use super::scope::{Scope, Type, Typed, number};

/// The most trees in all, and open at once, with the body of a function counted at each call.
const MAX_TREES: usize = 200_000;
const MAX_NESTING: usize = 360;

const SEQUENCE_HINT: &str = "a sequence is `a..b` with both ends included, `range(a, b)`, or any list, \
    such as `[1, 3]`, `divisors(n)`, `prime_factors(n)`, `primes(n)`, `digits(n)` or `bits(n)`";

/// A loop over a list, which adds a variable, or a condition.
pub(super) enum Step {
    For(Expr),
    If(Expr),
}

impl Scope<'_> {
    pub(super) fn number(&mut self, tree: &Tree) -> Result<Expr> {
        let value = self.value(tree)?;
        self.fit(&value, Type::NUMBER).map(|_| value.expr)
    }

    pub(super) fn numbers(&mut self, trees: &[Tree]) -> Result<Vec<Expr>> {
        trees.iter().map(|tree| self.number(tree)).collect()
    }

    /// A list holds unless it is empty.
    pub(super) fn truth(&self, value: Typed) -> Result<Expr> {
        let span = value.expr.span.clone();
        if value.ty.depth == 0 {
            Ok(value.expr)
        } else {
            self.operation(ListOp::Len, vec![value.expr], &span)
        }
    }

    fn condition(&mut self, tree: &Tree) -> Result<Expr> {
        self.value(tree).and_then(|value| self.truth(value))
    }

    pub(super) fn value(&mut self, tree: &Tree) -> Result<Typed> {
        (self.trees, self.nesting) = (self.trees + 1, self.nesting + 1);
        if self.trees > MAX_TREES || self.nesting > MAX_NESTING {
            let message = "these rules are too large, or nested too deep, with each function written out at its calls";
            return Err(self.written(&tree.span).error(message));
        }
        let value = self.lower(tree)?;
        self.nesting -= 1;
        Ok(value)
    }

    fn lower(&mut self, tree: &Tree) -> Result<Typed> {
        let span = &tree.span;
        let (node, ty) = match &tree.form {
            Form::Number => (self.lowering.literal(span)?, Type::NUMBER),
            Form::Name => self.meaning(self.written(span))?,
            Form::Parentheses(inner) => self.value(inner).map(|it| (it.expr.node, it.ty))?,
            Form::Prefix("+", inner) => (self.number(inner)?.node, Type::NUMBER),
            Form::Prefix(symbol, operand) => {
                let operand =
                    if *symbol == "not" { self.condition(operand) } else { self.number(operand) }?;
                (Node::Unary(Unary::of(symbol), Box::new(operand)), Type::NUMBER)
            }
            Form::Chain(Level::Compare, first, links) => {
                (self.comparison(first, links, span)?, Type::NUMBER)
            }
            Form::Chain(_, first, links) => {
                return links
                    .iter()
                    .try_fold(self.value(first)?, |left, link| self.link(left, link));
            }
            Form::If(parts) => self.choice(parts)?,
            Form::Call(name, arguments) => self.call(tree, name, arguments)?,
            Form::List(items) | Form::Tuple(items) => self.list(items, span)?,
            Form::Comprehension(..) => self.fold(Fold::Collect, tree)?,
            Form::Index(parts) => {
                let (list, index) = (self.value(&parts[0])?, self.number(&parts[1])?);
                let item = self.item(&list)?;
                (Node::List(ListOp::Index, vec![list.expr, index]), item)
            }
            Form::Slice(list, ends) => self.slice(list, ends, span)?,
            Form::Range(ends) => {
                let mut ends = self.numbers(ends)?;
                ends.resize(3, number(1, &ends[1].span));
                (Node::List(ListOp::Range, ends), Type::NUMBERS)
            }
            Form::Spread(_) => {
                return Err(self
                    .written(span)
                    .error("a star spreads a list only inside a tuple or a list"));
            }
        };
        self.build(node, ty, span)
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Tree; 3]) -> Result<(Node, Type)> {
        let (then, condition, otherwise) =
            (self.value(then)?, self.condition(condition)?, self.value(otherwise)?);
        let ty = self.fit(&otherwise, then.ty)?;
        Ok((Node::If(Box::new([condition, then.expr, otherwise.expr])), ty))
    }

    fn slice(
        &mut self,
        list: &Tree,
        ends: &[Option<Tree>; 3],
        span: &Range<usize>,
    ) -> Result<(Node, Type)> {
        let list = self.value(list)?;
        let (ty, mut operands) = (self.item(&list)?.list(), vec![list.expr]);
        for end in ends {
            operands
                .push(end.as_ref().map_or_else(|| Ok(number(1, span)), |end| self.number(end))?);
        }
        Ok((
            Node::List(
                ListOp::Slice { has_start: ends[0].is_some(), has_stop: ends[1].is_some() },
                operands,
            ),
            ty,
        ))
    }

    fn link(&mut self, left: Typed, link: &Link) -> Result<Typed> {
        let right = self.value(&link.operand)?;
        let span = &(left.expr.span.start..right.expr.span.end);
        let (a, b) = match link.symbol {
            "+" if left.ty.depth > 0 => {
                let ty = self.fit(&right, left.ty)?;
                return self.build(Node::List(ListOp::Join, vec![left.expr, right.expr]), ty, span);
            }
            "*" if left.ty.depth > 0 || right.ty.depth > 0 => {
                let (list, times) = if left.ty.depth > 0 { (left, right) } else { (right, left) };
                self.fit(&times, Type::NUMBER)?;
                return self.build(
                    Node::List(ListOp::Repeat, vec![list.expr, times.expr]),
                    list.ty,
                    span,
                );
            }
            "and" | "or" => (self.truth(left)?, self.truth(right)?),
            _ => {
                self.fit(&left, Type::NUMBER).and(self.fit(&right, Type::NUMBER))?;
                (left.expr, right.expr)
            }
        };
        Ok(Typed { expr: self.lowering.link(a, link, b)?, ty: Type::NUMBER })
    }

    fn comparison(&mut self, first: &Tree, links: &[Link], span: &Range<usize>) -> Result<Node> {
        let first = self.value(first)?;
        let is_search = |link: &Link| link.symbol.ends_with("in");
        match links {
            [link] if is_search(link) => return self.membership(first, link, span),
            [link] if first.ty.depth > 0 => {
                let second = self.value(&link.operand)?;
                let depth = self.fit(&second, first.ty)?.depth - 1;
                let order =
                    self.operation(ListOp::Compare(depth), vec![first.expr, second.expr], span)?;
                return Ok(Node::Compare(
                    Box::new(order),
                    vec![(Comparison::of(link.symbol), number(0, span))],
                ));
            }
            _ if first.ty.depth > 0 || links.iter().any(is_search) => {
                let what = if first.ty.depth > 0 { "a comparison of lists" } else { "`in`" };
                let error = self
                    .written(span)
                    .error(format!("{what} cannot be chained with another comparison"));
                return Err(error.with_hint("join the two with `and`"));
            }
            _ => {}
        }
        let link = |link: &Link| Ok((Comparison::of(link.symbol), self.number(&link.operand)?));
        Ok(Node::Compare(Box::new(first.expr), links.iter().map(link).collect::<Result<_>>()?))
    }

    fn membership(&mut self, item: Typed, link: &Link, span: &Range<usize>) -> Result<Node> {
        let list = self.value(&link.operand)?;
        let depth = self.fit(&item, self.item(&list)?)?.depth;
        let found = match &list.expr.node {
            Node::List(ListOp::Range, ends) if ends[2].word() == Some(1) => Node::Compare(
                Box::new(ends[0].clone()),
                vec![(Comparison::AtMost, item.expr), (Comparison::AtMost, ends[1].clone())],
            ),
            _ => Node::List(ListOp::Contains(depth), vec![list.expr, item.expr]),
        };
        Ok(if link.symbol == "in" {
            found
        } else {
            Node::Unary(Unary::Not, Box::new(Expr::new(found, span.clone())))
        })
    }

    /// The list of `items`, which must all be of one type.
    pub(super) fn list(&mut self, items: &[Tree], span: &Range<usize>) -> Result<(Node, Type)> {
        if let [only @ Tree { form: Form::Comprehension(..), .. }] = items {
            return self.fold(Fold::Collect, only);
        }
        let (mut ty, mut pieces, mut run) = (Type::ANY, Vec::new(), Vec::new());
        for item in items {
            if let Form::Spread(inner) = &item.form {
                let inner = self.value(inner)?;
                ty = self.fit(&inner, ty.list())?.item().unwrap_or(ty);
                if !run.is_empty() {
                    pieces.push(self.operation(ListOp::Make, std::mem::take(&mut run), span)?);
                }
                pieces.push(inner.expr);
            } else {
                let item = self.value(item)?;
                ty = self.fit(&item, ty).map_err(|error| {
                    error.with_hint("the items of a list must all be of one kind")
                })?;
                run.push(item.expr);
            }
        }
        if pieces.is_empty() || !run.is_empty() {
            pieces.push(self.operation(ListOp::Make, run, span)?);
        }
        Ok((
            if pieces.len() == 1 {
                pieces.swap_remove(0).node
            } else {
                Node::List(ListOp::Join, pieces)
            },
            ty.list(),
        ))
    }

    /// Folds the items of a comprehension, or of any other list.
    pub(super) fn fold(&mut self, fold: Fold, items: &Tree) -> Result<(Node, Type)> {
        let (outer, span) = (self.variables.len(), &items.span);
        let (steps, item) = match &items.form {
            Form::List(inner) | Form::Tuple(inner)
                if matches!(inner[..], [Tree { form: Form::Comprehension(..), .. }]) =>
            {
                return self.fold(fold, &inner[0]);
            }
            Form::Comprehension(item, qualifiers) => {
                (self.steps(qualifiers, true)?, self.value(item)?)
            }
            _ => {
                let list = self.value(items)?;
                let ty = self.item(&list)?;
                (vec![Step::For(list.expr)], Typed { expr: self.bind(String::new(), ty, span), ty })
            }
        };
        self.variables.truncate(outer);
        let (depth, ty) = match fold {
            Fold::Collect => (item.ty.depth, item.ty.list()),
            Fold::Min | Fold::Max => (item.ty.depth, item.ty),
            Fold::Sum => (0, self.fit(&item, Type::NUMBER)?),
            Fold::Any | Fold::All => (0, Type::NUMBER),
        };
        let body =
            if matches!(fold, Fold::Any | Fold::All) { self.truth(item)? } else { item.expr };
        let body = steps.into_iter().try_rfold(body, |body, step| match step {
            Step::For(list) => self.operation(ListOp::For, vec![list, body], span),
            Step::If(condition) => self.operation(ListOp::Filter, vec![condition, body], span),
        })?;
        Ok((Node::List(ListOp::Fold(fold, depth), vec![body]), ty))
    }

    /// Lowers loops and conditions, and adds their variables. In a comprehension those `may_hide` others.
    pub(super) fn steps(&mut self, qualifiers: &[Qualifier], may_hide: bool) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for qualifier in qualifiers {
            match qualifier {
                Qualifier::If(condition) => steps.push(Step::If(self.condition(condition)?)),
                Qualifier::For(pattern, items) => {
                    let list = self.value(items)?;
                    let item = self.item(&list).map_err(|error| error.with_hint(SEQUENCE_HINT))?;
                    steps.push(Step::For(list.expr));
                    self.unpack(pattern, item, may_hide, &mut steps)?;
                }
            }
        }
        Ok(steps)
    }

    /// Names the variable of the last loop. Each name of a tuple gets a loop over one item.
    fn unpack(
        &mut self,
        pattern: &Tree,
        ty: Type,
        may_hide: bool,
        steps: &mut Vec<Step>,
    ) -> Result<()> {
        const MAX_STEPS: usize = 128;
        let (span, written) = (&pattern.span, self.written(&pattern.span));
        let Form::Tuple(names) = &pattern.form else {
            let name = if may_hide { written.as_str().to_owned() } else { self.fresh(written)? };
            self.bind(name, ty, span);
            return Ok(());
        };
        let item = ty
            .item()
            .ok_or_else(|| written.error("this loop runs over numbers, so it has one name"))?;
        if steps.len() + names.len() > MAX_STEPS {
            return Err(
                written.error(format!("the limit is {MAX_STEPS} names in the loops of a clause"))
            );
        }
        let tuple = self.bind(String::new(), item.list(), span);
        let tuple = self.operation(ListOp::Unpack(names.len()), vec![tuple], span)?;
        for (place, name) in (0..).zip(names) {
            let value =
                self.operation(ListOp::Index, vec![tuple.clone(), number(place, span)], span)?;
            steps.push(Step::For(self.operation(ListOp::Make, vec![value], span)?));
            self.unpack(name, item, may_hide, steps)?;
        }
        Ok(())
    }
}
