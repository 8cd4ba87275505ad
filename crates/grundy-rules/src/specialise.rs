//! Puts the parameters into the loop form, and works out all that no state affects.
//!
//! Short lists of a known length become their items, and short loops over tuples become clauses. So most rules
//! with lists are left with none, and the analysis and the prover read them as any others. A part that is dropped
//! on the way takes any fault of its own with it.

use grundy_core::expr::{
    Binary, Comparison, Expr, Fault, Fold, Function, ListOp, Node, Order, Unary,
};
use grundy_core::number::sequences::Primes;

use crate::form::{Clause, Items, Qualifier, Shape, Source, Target};
use crate::run::lists::Lists;
use crate::run::machine::{Host, Machine};

/// The most clauses that loops over tuples are written out into.
const MAX_CLAUSES: usize = 256;
/// The longest list whose items become those of a loop.
const MAX_LOOP: usize = 1 << 17;
/// The most nodes that are copied to write out a call or a comprehension, and in all.
const MAX_COPIED: usize = 600;
const MAX_COPIED_IN_ALL: usize = 1 << 18;

pub(crate) struct Specialiser {
    /// The lists that are known. The first is empty.
    pub(crate) constants: Vec<i64>,
    pub(crate) parameters: Vec<Expr>,
    /// The longest known list that is written out as its items.
    pub(crate) longest: usize,
    pub(crate) fuel: Fuel,
    pub(crate) primes: Primes,
    copied: usize,
}

/// How many more turns of loops may be run.
pub(crate) struct Fuel(u32);

impl Host for &mut Fuel {
    fn turn(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 > 0
    }
}

fn size(expr: &Expr) -> usize {
    1 + expr.operands().map(size).sum::<usize>()
}

fn binds(expr: &Expr) -> bool {
    expr.has(&|node| matches!(node, Node::List(operation, _) if operation.binds()))
}

fn uses(expr: &Expr, variable: usize) -> usize {
    usize::from(matches!(expr.node, Node::Variable(index) if index == variable))
        + expr.operands().map(|operand| uses(operand, variable)).sum::<usize>()
}

/// Puts `value`, which binds no variable, in place of `variable`. Later ones move down.
pub(crate) fn assign(expr: &mut Expr, variable: usize, value: &Expr) {
    match &mut expr.node {
        Node::Variable(index) if *index == variable => expr.node = value.node.clone(),
        Node::Variable(index) => *index -= usize::from(*index > variable),
        _ => expr.operands_mut().for_each(|operand| assign(operand, variable, value)),
    }
}

fn shift(expr: &mut Expr, by: usize) {
    if let Node::Variable(index) = &mut expr.node {
        *index += by;
    }
    expr.operands_mut().for_each(|operand| shift(operand, by));
}

impl Specialiser {
    pub(crate) fn new(constants: Vec<i64>, parameters: Vec<Expr>) -> Self {
        Self {
            constants,
            parameters,
            longest: 64,
            fuel: Fuel(1 << 24),
            primes: Primes::default(),
            copied: 0,
        }
    }

    /// The value of `expr`, which uses none of the `depth` variables around it. Any lists become constants.
    pub(crate) fn evaluate<'e>(
        &mut self,
        expr: &'e Expr,
        depth: usize,
    ) -> Result<i64, (Fault, &'e Expr)> {
        let len = self.constants.len();
        let mut lists = Lists::new(&[], std::mem::take(&mut self.constants));
        lists.room = lists.room.min(2 * crate::run::lists::MAX_ITEMS).max(len);
        let mut machine = Machine::new(lists, &self.primes, &mut self.fuel);
        machine.variables.resize(depth, 0);
        let value = expr.evaluate_in(&mut machine);
        self.constants = machine.lists.made;
        value.inspect_err(|_| self.constants.truncate(len))
    }

    /// Simplifies `expr`, which has `depth` variables around it.
    pub(crate) fn simplify(&mut self, expr: &mut Expr, depth: usize) {
        self.simplify_operands(expr, depth);
        let is_known = match &expr.node {
            Node::Parameter(index) => {
                expr.node = self.parameters[*index].node.clone();
                return shift(expr, depth);
            }
            Node::Number(..) | Node::Variable(_) | Node::List(ListOp::For | ListOp::Filter, _) => {
                return;
            }
            Node::List(..) => {
                !expr.has(&|node| matches!(node, Node::Variable(index) if *index < depth))
            }
            _ => expr.operands().all(|operand| matches!(operand.node, Node::Number(..))),
        };
        if is_known && let Ok(value) = self.evaluate(expr, depth) {
            expr.node = Node::number(value);
        } else if let Some(node) = self.rewrite(expr, depth) {
            *expr = Expr::new(node, expr.span.clone());
            self.simplify(expr, depth);
        }
    }

    fn simplify_operands(&mut self, expr: &mut Expr, depth: usize) {
        match &mut expr.node {
            Node::List(operation, operands) if operation.binds() => {
                match operation {
                    ListOp::For => self.simplify_source(&mut operands[0], depth),
                    _ => self.simplify(&mut operands[0], depth),
                }
                self.simplify(&mut operands[1], depth + 1);
            }
            _ => expr.operands_mut().for_each(|operand| self.simplify(operand, depth)),
        }
    }

    /// What a loop can go through item by item is not made into a list.
    fn simplify_source(&mut self, list: &mut Expr, depth: usize) {
        match Source::of(list) {
            Source::Stored(_) => self.simplify(list, depth),
            _ => self.simplify_operands(list, depth),
        }
    }

    /// The items of `list`, if it is sure to have some number of them up to `most`.
    fn items(&self, list: &Expr, most: usize) -> Option<Vec<Expr>> {
        let number = |value: i64| Expr::new(Node::number(value), list.span.clone());
        let items: Vec<Expr> = match &list.node {
            &Node::Number(_, Some(at)) => {
                let len = Some(self.constants[at as usize] as usize).filter(|&len| len <= most)?;
                return Some(
                    self.constants[at as usize + 1..][..len].iter().copied().map(number).collect(),
                );
            }
            Node::List(ListOp::Make, items) => return Some(items.clone()),
            Node::List(ListOp::Range, ends) if ends[2].word() == Some(1) => {
                (ends[0].word()?..=ends[1].word()?).take(most + 1).map(number).collect()
            }
            Node::List(ListOp::Join, lists) => {
                lists.iter().map(|it| self.items(it, most)).collect::<Option<Vec<_>>>()?.concat()
            }
            Node::List(ListOp::Reversed, list) => {
                self.items(&list[0], most)?.into_iter().rev().collect()
            }
            Node::List(ListOp::Sorted(0), inner) if size(list) <= MAX_COPIED / 8 => {
                let items = self.items(&inner[0], most).filter(|items| items.len() <= 8)?;
                let item =
                    |place| Node::Item(Order::Sorted, [&[number(place)], &items[..]].concat());
                (0..items.len() as i64)
                    .map(|place| Expr::new(item(place), list.span.clone()))
                    .collect()
            }
            _ => return None,
        };
        (items.len() <= most).then_some(items)
    }

    fn may_copy(&mut self, nodes: usize) -> Option<()> {
        (nodes <= MAX_COPIED && self.copied <= MAX_COPIED_IN_ALL).then(|| self.copied += nodes)
    }

    fn rewrite(&mut self, expr: &Expr, depth: usize) -> Option<Node> {
        let (operation, operands) = match &expr.node {
            Node::If(parts) => {
                return Some(parts[1 + usize::from(parts[0].word()? == 0)].node.clone());
            }
            Node::And(pair) | Node::Or(pair) => {
                let stops = (pair[0].word()? == 0) == matches!(expr.node, Node::And(_));
                return Some(pair[usize::from(!stops)].node.clone());
            }
            Node::List(operation, operands) => (*operation, operands),
            _ => return None,
        };
        let (list, longest) = (operands.first()?, self.longest);
        let with_items = |items: Vec<Expr>| [&operands[1..], &items].concat();
        Some(match operation {
            ListOp::Let if !binds(list) => {
                self.may_copy(uses(&operands[1], depth) * (size(list) - 1))?;
                let mut body = operands[1].clone();
                assign(&mut body, depth, list);
                body.node
            }
            ListOp::Len => Node::number(self.items(list, longest)?.len()),
            ListOp::Unpack(len) => {
                (self.items(list, len)?.len() == len).then(|| list.node.clone())?
            }
            ListOp::Index => match (&list.node, operands[1].word()) {
                (Node::List(ListOp::Sorted(0), inner), _) => {
                    Node::Item(Order::Sorted, with_items(self.items(&inner[0], longest)?))
                }
                (_, index) => {
                    let mut items = self.items(list, longest)?;
                    match index
                        .and_then(|index| grundy_core::expr::place_in_list(index, items.len()))
                    {
                        Some(place) => items.swap_remove(place).node,
                        None => Node::Item(Order::Written, with_items(items)),
                    }
                }
            },
            ListOp::Contains(0) => match self.items(list, longest) {
                Some(items) => Node::Among(with_items(items)),
                None => {
                    let sorted = Expr::new(
                        Node::List(ListOp::Sorted(0), vec![list.word().map(|_| list.clone())?]),
                        list.span.clone(),
                    );
                    let sorted =
                        Expr::new(Node::number(self.evaluate(&sorted, 0).ok()?), list.span.clone());
                    Node::List(ListOp::Search, vec![sorted, operands[1].clone()])
                }
            },
            ListOp::Compare(0) => {
                let (a, b) = (self.items(list, 8)?, self.items(&operands[1], 8)?);
                self.may_copy(2 * a.iter().chain(&b).map(size).sum::<usize>())?;
                compare(&a, &b, expr).node
            }
            ListOp::Fold(fold, items) if items == 0 || fold == Fold::Collect => {
                self.unroll(fold, list, depth)?
            }
            _ => return None,
        })
    }

    /// Writes out a comprehension of one short loop.
    fn unroll(&mut self, fold: Fold, body: &Expr, depth: usize) -> Option<Node> {
        let expr = |node| Expr::new(node, body.span.clone());
        let Node::List(ListOp::For, parts) = &body.node else { return None };
        let items = self
            .items(&parts[0], 32)
            .filter(|items| items.len() <= 32 && !items.iter().any(binds))?;
        let neutral = expr(Node::number(u8::from(fold == Fold::All)));
        let term = match &parts[1].node {
            Node::List(ListOp::Filter, parts)
                if matches!(fold, Fold::Sum | Fold::Any | Fold::All) =>
            {
                expr(Node::If(Box::new([parts[0].clone(), parts[1].clone(), neutral.clone()])))
            }
            _ => parts[1].clone(),
        };
        let is_step =
            |expr: &Expr| matches!(expr.node, Node::List(ListOp::For | ListOp::Filter, _));
        if is_step(&term) || matches!(term.node, Node::If(_)) && term.operands().any(is_step) {
            return None;
        }
        self.may_copy(
            items.iter().map(|item| size(&term) + uses(&term, depth) * size(item)).sum(),
        )?;
        let mut terms = items.iter().map(|item| {
            let mut term = term.clone();
            assign(&mut term, depth, item);
            term
        });
        let join = |make: fn(Box<[Expr; 2]>) -> Node| {
            terms.clone().reduce(|a, b| expr(make(Box::new([a, b])))).unwrap_or(neutral.clone())
        };
        let not = |operand| expr(Node::Unary(Unary::Not, Box::new(operand)));
        Some(match fold {
            Fold::Collect => Node::List(ListOp::Make, terms.collect()),
            Fold::Sum => join(|pair| Node::Binary(Binary::Add, pair)).node,
            Fold::Any => not(not(join(Node::Or))).node,
            Fold::All => not(not(join(Node::And))).node,
            _ if items.len() < 2 => terms.next_back()?.node,
            Fold::Min => Node::Call(Function::Min, terms.collect()),
            Fold::Max => Node::Call(Function::Max, terms.collect()),
        })
    }

    /// The clauses for a state of `arity` names. `width` is how many numbers it has, if that is fixed.
    pub(crate) fn clauses(
        &mut self,
        clauses: Vec<Clause>,
        arity: usize,
        width: Option<usize>,
    ) -> Vec<Clause> {
        let mut open: Vec<Clause> = clauses.into_iter().rev().collect();
        let mut done = Vec::new();
        'clauses: while let Some(mut clause) = open.pop() {
            let (mut at, mut depth) = (0, arity);
            while let Some(qualifier) = clause.qualifiers.get_mut(at) {
                self.qualifier(qualifier, depth);
                match &*qualifier {
                    Qualifier::If(condition) if condition.word() == Some(0) => continue 'clauses,
                    Qualifier::If(condition) if condition.word().is_some() => {
                        drop(clause.qualifiers.remove(at))
                    }
                    Qualifier::If(_) => at += 1,
                    Qualifier::For(Items::List(items))
                        if self.unrolls(
                            items,
                            &clause.names[depth - arity],
                            open.len() + done.len(),
                        ) =>
                    {
                        let items = items.clone();
                        clause.qualifiers.remove(at);
                        clause.names.remove(depth - arity);
                        for item in items.iter().rev() {
                            let mut copy = clause.clone();
                            copy.expressions_from(at).for_each(|expr| assign(expr, depth, item));
                            self.copied += copy.expressions().map(size).sum::<usize>();
                            open.push(copy);
                        }
                        continue 'clauses;
                    }
                    Qualifier::For(_) => (at, depth) = (at + 1, depth + 1),
                }
            }
            clause.expressions_from(at).for_each(|expr| self.simplify(expr, depth));
            clause.result = clause
                .result
                .map(|all| all.into_iter().flat_map(|it| self.targets(it, width)).collect());
            done.push(clause);
        }
        done
    }

    /// Whether a loop over `items`, whose variable has this `name`, is better written out.
    fn unrolls(&self, items: &[Expr], name: &str, clauses: usize) -> bool {
        match items {
            [Expr { node: Node::Number(..) | Node::Variable(_), .. }] => true,
            _ => {
                let is_plain = |item: &Expr| {
                    size(item) <= 32
                        && !binds(item)
                        && matches!(item.node, Node::Number(..) | Node::List(ListOp::Make, _))
                };
                name.is_empty()
                    && clauses + items.len() <= MAX_CLAUSES
                    && self.copied <= MAX_COPIED_IN_ALL
                    && items.iter().all(is_plain)
            }
        }
    }

    fn qualifier(&mut self, qualifier: &mut Qualifier, depth: usize) {
        let Qualifier::For(Items::Each(list)) = qualifier else {
            return qualifier
                .expressions_mut()
                .iter_mut()
                .for_each(|expr| self.simplify(expr, depth));
        };
        self.simplify_source(list, depth);
        let items =
            self.items(list, MAX_LOOP).filter(|_| !matches!(Source::of(list), Source::Range(_)));
        *qualifier = Qualifier::For(items.map_or_else(|| Items::of(list.clone()), Items::List));
    }

    /// `target`, with its states written out as numbers where that can be done.
    fn targets(&self, target: Target, width: Option<usize>) -> Vec<Target> {
        let with = |shape, state| Target { shape, state, copies: target.copies.clone() };
        let items =
            (target.shape != Shape::Numbers).then(|| self.items(&target.state[0], 32)).flatten();
        match (target.shape, items) {
            (Shape::List, Some(items)) if Some(items.len()) == width => {
                vec![with(Shape::Numbers, items)]
            }
            (Shape::Parts, Some(items)) if items.len() <= 32 => {
                let shape = if width == Some(1) { Shape::Numbers } else { Shape::List };
                items
                    .into_iter()
                    .flat_map(|item| self.targets(with(shape, vec![item]), width))
                    .collect()
            }
            _ => vec![target],
        }
    }
}

/// -1, 0 or 1, as the numbers `a` and `b` stand in dictionary order.
fn compare(a: &[Expr], b: &[Expr], whole: &Expr) -> Expr {
    let expr = |node| Expr::new(node, whole.span.clone());
    a.iter().zip(b).rfold(expr(Node::number(a.len().cmp(&b.len()) as i8)), |later, (a, b)| {
        [(Comparison::Greater, 1), (Comparison::Less, -1)].into_iter().fold(
            later,
            |later, (how, sign)| {
                let holds = expr(Node::Compare(Box::new(a.clone()), vec![(how, b.clone())]));
                expr(Node::If(Box::new([holds, expr(Node::number(sign)), later])))
            },
        )
    })
}
