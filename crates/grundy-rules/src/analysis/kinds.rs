//! Shows that the moves of rules on a kind and a size are the same at all large sizes, which is what the theorem of Guy and
//! Smith needs. `docs/periods.md` has the proof.
//!
//! Each clause is run on a size that is only known to be large. A loop that splits it into x and y is run with each small x, with
//! each small y, and with both large. Any test that such knowledge does not settle ends the attempt.

use grundy_core::expr::{Binary, Comparison, Expr, Function, ListOp, Node, Unary};

use crate::form::{Clause, Items, Qualifier, Shape, Target};
use crate::state::State;

const MAX_KINDS: usize = 256;
const MAX_MARGIN: i64 = 200;
const MAX_CONSTANT: u64 = 1 << 20;
const MAX_TURNS: usize = 1 << 20;

/// A set of kinds that moves from large sizes do not leave, with the constants of the theorem.
#[derive(Clone, Debug)]
pub struct Kinds {
    /// The place of the size in a state. The other numbers are its kind.
    pub size: usize,
    /// States of size 0, from the one that was asked about.
    pub kinds: Vec<State>,
    /// No constant that the moves depend on is this large.
    pub margin: u64,
}

impl Kinds {
    /// How many sizes must obey a period from size `start` on, for it to hold for ever.
    pub fn needed(&self, start: u64, period: u64) -> u64 {
        2 * start + 3 * period + 4 * self.margin
    }

    pub(crate) fn of(clauses: &[Clause], state: &[i64], size: usize) -> Option<Self> {
        let mut first = State::from_slice(state);
        first[size] = 0;
        let mut run = Run {
            size,
            kinds: vec![first],
            variables: Vec::new(),
            margin: 0,
            side: None,
            is_split: false,
            turns: 0,
        };
        for at in 0..MAX_KINDS {
            let Some(kind) = run.kinds.get(at) else {
                return Some(Self { size, kinds: run.kinds, margin: run.margin as u64 + 1 });
            };
            run.variables = kind.iter().map(|&number| [number, 0, 0]).collect();
            run.variables[size] = X;
            clauses.iter().try_for_each(|clause| run.from(clause, 0))?;
        }
        None
    }
}

/// A constant, and multiples of two large numbers.
type Plane = [i64; 3];

const X: Plane = [0, 1, 0];

/// `a + factor * b`
fn combine(a: Plane, factor: i64, b: Plane) -> Option<Plane> {
    let term = |at: usize| {
        factor
            .checked_mul(b[at])?
            .checked_add(a[at])
            .filter(|sum| sum.unsigned_abs() <= MAX_CONSTANT)
    };
    Some([term(0)?, term(1)?, term(2)?])
}

fn constant(plane: Plane) -> Option<i64> {
    (plane[1..] == [0, 0]).then_some(plane[0])
}

struct Run {
    size: usize,
    kinds: Vec<State>,
    variables: Vec<Plane>,
    /// The largest constant that a large number has been taken to exceed.
    margin: i64,
    /// Whether the conditions so far ask for y to be about x or more, or the reverse.
    side: Option<bool>,
    /// Whether this is inside the loop that splits.
    is_split: bool,
    turns: usize,
}

impl Run {
    fn sign(&mut self, [constant, x, y]: Plane) -> Option<i64> {
        if (x, y) == (0, 0) {
            return Some(constant.signum());
        }
        self.margin = self.margin.max(constant.abs());
        (x * y >= 0).then_some((x + y).signum())
    }

    fn truth(&mut self, expr: &Expr) -> Option<bool> {
        self.value(expr).and_then(|value| self.sign(value)).map(|sign| sign != 0)
    }

    fn value(&mut self, expr: &Expr) -> Option<Plane> {
        let truth = |holds: bool| [holds.into(), 0, 0];
        match &expr.node {
            Node::Variable(index) => Some(self.variables[*index]),
            Node::Unary(Unary::Negate, operand) => combine([0; 3], -1, self.value(operand)?),
            Node::Unary(Unary::Not, operand) => self.truth(operand).map(|holds| truth(!holds)),
            Node::Binary(operator @ (Binary::Add | Binary::Subtract), pair) => combine(
                self.value(&pair[0])?,
                if *operator == Binary::Add { 1 } else { -1 },
                self.value(&pair[1])?,
            ),
            Node::Binary(Binary::Multiply, pair) => {
                let (a, b) = (self.value(&pair[0])?, self.value(&pair[1])?);
                constant(a).map_or_else(
                    || combine([0; 3], constant(b)?, a),
                    |factor| combine([0; 3], factor, b),
                )
            }
            Node::Compare(first, links) => {
                let mut left = self.value(first)?;
                for (comparison, right) in links {
                    let right = self.value(right)?;
                    if !comparison.holds(&self.sign(combine(left, -1, right)?)?, &0) {
                        return Some(truth(false));
                    }
                    left = right;
                }
                Some(truth(true))
            }
            Node::And(pair) | Node::Or(pair) => {
                let goes_on = self.truth(&pair[0])? == matches!(expr.node, Node::And(_));
                self.value(&pair[usize::from(goes_on)])
            }
            Node::If(parts) => {
                self.truth(&parts[0]).and_then(|holds| self.value(&parts[2 - usize::from(holds)]))
            }
            Node::Call(function @ (Function::Min | Function::Max), arguments) => {
                arguments[1..].iter().try_fold(self.value(&arguments[0])?, |best, next| {
                    let next = self.value(next)?;
                    Some(
                        if (self.sign(combine(next, -1, best)?)? > 0)
                            == (*function == Function::Max)
                        {
                            next
                        } else {
                            best
                        },
                    )
                })
            }
            Node::Among(all) => {
                let item = self.value(&all[0])?;
                all[1..]
                    .iter()
                    .try_fold(false, |found, other| {
                        Some(
                            found
                                | (self
                                    .value(other)
                                    .and_then(|it| self.sign(combine(item, -1, it)?))?
                                    == 0),
                        )
                    })
                    .map(truth)
            }
            Node::List(ListOp::Let, pair) => self.bound(pair, Self::value),
            Node::List(..) | Node::Parameter(_) => None,
            _ => {
                let mut known = expr.clone();
                for operand in known.operands_mut() {
                    operand.node = Node::number(constant(self.value(operand)?)?);
                }
                combine([0; 3], known.evaluate::<i64>(&[]).ok()?, [1, 0, 0])
            }
        }
    }

    /// Reads the body of a function, with its argument as the next variable.
    fn bound<T>(&mut self, pair: &[Expr], read: fn(&mut Self, &Expr) -> Option<T>) -> Option<T> {
        let argument = self.value(&pair[0])?;
        self.variables.push(argument);
        let result = read(self, &pair[1]);
        self.variables.pop();
        result
    }

    /// A list that is written out, or a choice of such lists.
    fn list(&mut self, expr: &Expr) -> Option<Vec<Plane>> {
        match &expr.node {
            Node::List(ListOp::Make, items) => items.iter().map(|item| self.value(item)).collect(),
            Node::List(ListOp::Let, pair) => self.bound(pair, Self::list),
            Node::List(ListOp::Unpack(_), list) => self.list(&list[0]),
            Node::If(parts) => {
                self.truth(&parts[0]).and_then(|holds| self.list(&parts[2 - usize::from(holds)]))
            }
            _ => None,
        }
    }

    /// Whether `small` may be at most `large`. Where that asks only which of x and y is about the larger, it may, on that side.
    fn at_most(&mut self, small: Plane, large: &Expr) -> Option<bool> {
        match &large.node {
            Node::Call(Function::Min, all) => {
                all.iter().try_fold(true, |holds, each| Some(holds & self.at_most(small, each)?))
            }
            Node::Binary(Binary::Divide, pair) if self.value(large).is_none() => {
                let divisor = constant(self.value(&pair[1])?).filter(|&divisor| divisor > 0)?;
                self.at_most(combine([0; 3], divisor, small)?, &pair[0])
            }
            _ => {
                let room @ [constant, x, y] = combine(self.value(large)?, -1, small)?;
                if x == 0 || x != -y {
                    return self.sign(room).map(|sign| sign >= 0);
                }
                self.margin = self.margin.max(constant.abs());
                (*self.side.get_or_insert(y > 0) == (y > 0)).then_some(true)
            }
        }
    }

    fn condition(&mut self, expr: &Expr) -> Option<bool> {
        let (first, comparison, second) = match &expr.node {
            Node::And(pair) => return Some(self.condition(&pair[0])? && self.condition(&pair[1])?),
            Node::Compare(first, links) if links.len() == 1 => (&**first, links[0].0, &links[0].1),
            _ => return self.truth(expr),
        };
        let (small, gap, large) = match comparison {
            Comparison::Less | Comparison::AtMost => {
                (first, comparison == Comparison::Less, second)
            }
            Comparison::Greater | Comparison::AtLeast => {
                (second, comparison == Comparison::Greater, first)
            }
            _ => return self.truth(expr),
        };
        let small = combine(self.value(small)?, gap.into(), [1, 0, 0])?;
        self.at_most(small, large)
    }

    /// Runs `clause` from qualifier number `at` on.
    fn from(&mut self, clause: &Clause, at: usize) -> Option<()> {
        let side = self.side;
        match clause.qualifiers.get(at) {
            None => self.finish(clause.result.as_deref()?)?,
            Some(Qualifier::If(condition)) => {
                if self.condition(condition)? {
                    self.from(clause, at + 1)?;
                }
            }
            Some(Qualifier::For(Items::List(items))) => items.iter().try_for_each(|item| {
                self.value(item).and_then(|item| self.turn(clause, at, item))
            })?,
            Some(Qualifier::For(Items::Range(ends))) => {
                let (first, step) = (
                    self.value(&ends[0])?,
                    constant(self.value(&ends[2])?).filter(|&step| step > 0)?,
                );
                match self.value(&ends[1]).and_then(|last| constant(combine(last, -1, first)?)) {
                    Some(span) => (0..=span).step_by(step as usize).try_for_each(|offset| {
                        self.turn(clause, at, combine(first, offset, [1, 0, 0])?)
                    })?,
                    None if step == 1 && !self.is_split => {
                        self.split(clause, at, constant(first)?, &ends[1])?
                    }
                    None => return None,
                }
            }
            Some(Qualifier::For(_)) => return None,
        }
        self.side = side;
        Some(())
    }

    fn turn(&mut self, clause: &Clause, at: usize, item: Plane) -> Option<()> {
        self.turns += 1;
        self.variables.push(item);
        (self.turns <= MAX_TURNS).then(|| self.from(clause, at + 1))??;
        self.variables.pop().map(drop)
    }

    /// A loop over x from `first` up to `last`, where y is the rest of the size.
    fn split(&mut self, clause: &Clause, at: usize, first: i64, last: &Expr) -> Option<()> {
        let (outer, margin) =
            (self.variables.clone(), std::mem::replace(&mut self.margin, first.abs()));
        self.is_split = true;
        self.variables.iter_mut().for_each(|plane| plane[2] = plane[1]);
        if self.at_most(X, last)? {
            self.turn(clause, at, X)?;
        }
        let small = Some(self.margin + 1).filter(|&small| small <= MAX_MARGIN)?;
        (self.variables, self.side) = (outer, None);
        (!self.at_most([small + 1, 1, 0], last)?).then_some(())?;
        for item in (first..small).map(|x| [x, 0, 0]).chain((-small..small).map(|y| [-y, 1, 0])) {
            if self.at_most(item, last)? {
                self.turn(clause, at, item)?;
            }
        }
        (self.is_split, self.margin) = (false, self.margin.max(margin).max(small));
        Some(())
    }

    /// The large parts must share out the size, or there must be none.
    fn finish(&mut self, targets: &[Target]) -> Option<()> {
        let (mut large, mut kinds) = (Vec::new(), Vec::new());
        for target in targets {
            let mut numbers = match target.shape {
                _ if target.copies.is_some() => None,
                Shape::Numbers => target.state.iter().map(|number| self.value(number)).collect(),
                Shape::List => self.list(&target.state[0]),
                Shape::Parts => None,
            }
            .filter(|numbers| numbers.len() == self.kinds[0].len())?;
            let size = std::mem::take(&mut numbers[self.size]);
            let kind: State = numbers.into_iter().map(constant).collect::<Option<_>>()?;
            if self.sign(size)? < 0 || kind.iter().any(|&number| number < 0) {
                return Some(());
            }
            self.margin = self.margin.max(size[0].abs());
            if constant(size).is_none() {
                large.push(size);
                kinds.push(kind);
            }
        }
        large.sort_unstable_by_key(|size| size[2]);
        match large[..] {
            [] | [[_, 1, 0], [_, 0, 1]] => {}
            [[..=0, x, y]] if [0, x, y] == self.variables[self.size] => {}
            _ => return None,
        }
        for kind in kinds {
            if !self.kinds.contains(&kind) {
                self.kinds.push(kind);
            }
        }
        Some(())
    }
}
