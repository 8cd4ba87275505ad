//! Finds the subtraction set or the code that rules spell out, from their syntax alone.
//!
//! Loops over constants are unrolled. What is left of a clause may have one loop, over k, and its
//! bounds and conditions must be linear inequalities in n and k. They describe a region of the
//! plane, which is compared with the region that a digit of a code allows. Anything else is left
//! unrecognised, which costs speed and never truth.

use grundy_core::expr::{Binary, Comparison, Expr, Function, Node};
use grundy_core::number::Nat;
use grundy_engine::heaps::code::Code;
use grundy_engine::heaps::subtraction::Amounts;

use super::affine::Affine;
use crate::form::{Clause, Items, NamedSequence, Qualifier, Target};

/// The most turns of loops that are unrolled.
const MAX_TURNS: usize = 100_000;
/// The longest code, and the largest amount that an all-but game may leave out.
const MAX_TAKE: i64 = 256;

#[derive(Debug, PartialEq)]
pub enum Known {
    Subtraction(Amounts),
    AllBut(Vec<usize>),
    Code(Code),
    Grundy,
}

/// For rules of one number, with no `win` and no copies.
pub(crate) fn recognise(clauses: &[Clause]) -> Option<Known> {
    if let [clause] = clauses
        && let Some(amounts) = named_set(clause)
    {
        return Some(Known::Subtraction(amounts));
    }
    let mut finder = Finder { variables: vec![N], limits: Vec::new(), takes: Vec::new(), turns: 0 };
    clauses.iter().try_for_each(|clause| finder.from(clause, 0))?;
    let takes = finder.takes;
    if let [Taking { first: 0, last: 0, digit: UNEQUAL }] = takes[..] {
        return Some(Known::Grundy);
    }
    // Taking nothing must split the heap.
    let is_odd = |take: &Taking| take.digit == UNEQUAL || take.first < 1 && take.digit != 4;
    if takes.is_empty() || takes.iter().any(|take| take.first < 0 || is_odd(take)) {
        return None;
    }
    let digit = |amount: i64| {
        let allowed = takes.iter().filter(|take| (take.first..=take.last).contains(&amount));
        allowed.fold(0, |digit, take| digit | take.digit)
    };
    let most = takes.iter().map(|take| take.last).max()?;
    if takes.iter().any(|take| take.digit != 3) {
        let digits = (most <= MAX_TAKE).then(|| (0..=most).map(digit).collect())?;
        return Some(Known::Code(Code::new(digits, Vec::new())));
    }
    if most == ENDLESS {
        let from = takes.iter().filter(|take| take.last == ENDLESS).map(|take| take.first).min()?;
        let exceptions = (1..from).filter(|&amount| digit(amount) == 0).map(|a| a as usize);
        return (from <= MAX_TAKE).then(|| Known::AllBut(exceptions.collect()));
    }
    let range = |take: &Taking| (Nat::new(take.first as u64), Nat::new(take.last as u64));
    Some(Known::Subtraction(Amounts::list(takes.iter().map(range).collect())))
}

/// `n - p for p in primes(n)`, and the usual ways to take a square or a power.
fn named_set(clause: &Clause) -> Option<Amounts> {
    let ([Qualifier::For(sequence)], [Target { state, .. }]) =
        (&clause.qualifiers[..], clause.result.as_deref()?)
    else {
        return None;
    };
    let is = |expr: &Expr, index| matches!(expr.node, Node::Variable(i) if i == index);
    let word = |expr: &Expr| if let Node::Number(_, word) = expr.node { word } else { None };
    let Node::Binary(Binary::Subtract, pair) = &state[0].node else { return None };
    let amount = is(&pair[0], 0).then_some(&pair[1])?;
    let [first, bound, step] = match sequence {
        Items::Of(NamedSequence::Primes, n) if is(n, 0) && is(amount, 1) => {
            return Some(Amounts::Primes);
        }
        Items::Range(ends) => &**ends,
        _ => return None,
    };
    let Node::Binary(operator, pair) = &amount.node else { return None };
    let [a, b] = &**pair;
    let is_heap = |expr: &Expr| match &expr.node {
        Node::Call(Function::Max, both) if both.len() == 2 => {
            (0..2).any(|at| is(&both[at], 0) && word(&both[1 - at]) == Some(1))
        }
        _ => is(expr, 0),
    };
    // The bound is n itself, or the given function of n or of `max(n, 1)`.
    let reaches = |function: Function, other: Option<i64>| match &bound.node {
        Node::Call(called, arguments) if *called == function => {
            is_heap(&arguments[0]) && arguments.get(1).is_none_or(|b| word(b) == other)
        }
        _ => is(bound, 0),
    };
    let is_square = is(a, 1)
        && (*operator == Binary::Multiply && is(b, 1)
            || *operator == Binary::Power && word(b) == Some(2));
    let base = match operator {
        Binary::Power => word(a).filter(|&base| base >= 2),
        Binary::ShiftLeft if word(a) == Some(1) => Some(2),
        _ => None,
    };
    match (word(first)?, word(step)?, base) {
        (1, 1, _) if is_square && reaches(Function::Isqrt, None) => Some(Amounts::Squares),
        (0, 1, Some(base)) if is(b, 1) && reaches(Function::Ilog, Some(base)) => {
            Some(Amounts::Powers(Nat::new(base as u64)))
        }
        _ => None,
    }
}

/// An [`Affine`] form in n and k, as the coefficients of 1, n and k. None is above 2^40 in size, so nothing here overflows.
type Plane = [i64; 3];

const N: Plane = [0, 1, 0];
const K: Plane = [0, 0, 1];
const ONE: Plane = [1, 0, 0];

/// `a + factor * b`
fn combine(a: Plane, factor: i64, b: Plane) -> Option<Plane> {
    let term = |at: usize| {
        factor.checked_mul(b[at])?.checked_add(a[at]).filter(|sum| sum.unsigned_abs() <= 1 << 40)
    };
    Some([term(0)?, term(1)?, term(2)?])
}

const ENDLESS: i64 = i64::MAX;
/// In place of a digit: the heap is split into two of different sizes.
const UNEQUAL: u8 = 16;

/// Taking any amount from `first` to `last` may leave what `digit` says.
struct Taking {
    first: i64,
    last: i64,
    digit: u8,
}

struct Finder {
    variables: Vec<Plane>,
    /// Each of these is at least 0.
    limits: Vec<Plane>,
    takes: Vec<Taking>,
    turns: usize,
}

impl Finder {
    /// Adds what `clause` allows from qualifier number `at` on, or gives up.
    fn from(&mut self, clause: &Clause, at: usize) -> Option<()> {
        let limits = self.limits.len();
        match clause.qualifiers.get(at) {
            None => return self.finish(clause.result.as_deref()?),
            Some(Qualifier::If(condition)) => match self.constant(condition) {
                Some(0) => {}
                Some(_) => self.from(clause, at + 1)?,
                None => self.assume(condition).and_then(|()| self.from(clause, at + 1))?,
            },
            Some(Qualifier::For(Items::List(items))) => {
                let items: Vec<Plane> =
                    items.iter().map(|i| self.affine(i)).collect::<Option<_>>()?;
                items.into_iter().try_for_each(|item| self.turn(clause, at, item))?;
            }
            Some(Qualifier::For(Items::Range(ends))) => {
                let kept = (self.variables.len(), self.takes.len());
                if self.symbolic(clause, at, ends).is_none() {
                    self.variables.truncate(kept.0);
                    self.takes.truncate(kept.1);
                    self.limits.truncate(limits);
                    let [first, last, step] = ends.each_ref().map(|end| self.constant(end));
                    let step = usize::try_from(step?).ok().filter(|&step| step > 0)?;
                    let mut items = (first?..=last?).step_by(step);
                    items
                        .try_for_each(|item| self.turn(clause, at, combine([0; 3], item, ONE)?))?;
                }
            }
            Some(Qualifier::For(Items::Of(..) | Items::Each(_))) => return None,
        }
        self.limits.truncate(limits);
        Some(())
    }

    fn turn(&mut self, clause: &Clause, at: usize, item: Plane) -> Option<()> {
        self.turns += 1;
        self.variables.push(item);
        (self.turns <= MAX_TURNS).then(|| self.from(clause, at + 1))??;
        self.variables.pop().map(drop)
    }

    /// Treats a range as the loop over k.
    fn symbolic(&mut self, clause: &Clause, at: usize, ends: &[Expr; 3]) -> Option<()> {
        if self.variables.contains(&K) || self.constant(&ends[2])? != 1 {
            return None;
        }
        self.bound(K, -1, &ends[0])?;
        self.bound(K, 1, &ends[1])?;
        self.turn(clause, at, K)
    }

    /// Assumes that `value` is at most `expr`, or with a `sign` of -1 at least `expr`.
    fn bound(&mut self, value: Plane, sign: i64, expr: &Expr) -> Option<()> {
        match &expr.node {
            Node::Call(function @ (Function::Min | Function::Max), arguments)
                if (*function == Function::Min) == (sign > 0) =>
            {
                arguments.iter().try_for_each(|argument| self.bound(value, sign, argument))
            }
            Node::Binary(Binary::Divide, pair) if sign > 0 && self.constant(expr).is_none() => {
                let divisor = self.constant(&pair[1]).filter(|&divisor| divisor > 0)?;
                self.bound(combine([0; 3], divisor, value)?, sign, &pair[0])
            }
            _ => {
                self.limits.push(combine([0; 3], sign, combine(self.affine(expr)?, -1, value)?)?);
                Some(())
            }
        }
    }

    fn assume(&mut self, condition: &Expr) -> Option<()> {
        let (first, links) = match &condition.node {
            Node::And(pair) => return pair.iter().try_for_each(|part| self.assume(part)),
            Node::Compare(first, links) => (first, links),
            _ => return None,
        };
        let mut left = self.affine(first)?;
        for (comparison, right) in links {
            let sides: &[(i64, i64)] = match comparison {
                Comparison::Less => &[(1, 1)],
                Comparison::AtMost => &[(0, 1)],
                Comparison::Greater => &[(-1, -1)],
                Comparison::AtLeast => &[(0, -1)],
                Comparison::Equal => &[(0, 1), (0, -1)],
                Comparison::Unequal => return None,
            };
            for &(gap, sign) in sides {
                self.bound(combine(left, gap, ONE)?, sign, right)?;
            }
            left = self.affine(right)?;
        }
        Some(())
    }

    fn constant(&self, expr: &Expr) -> Option<i64> {
        let is_fixed =
            |(index, value): (usize, &Plane)| value[1..] == [0, 0] || !expr.mentions(index);
        let values: Vec<i64> = self.variables.iter().map(|value| value[0]).collect();
        self.variables.iter().enumerate().all(is_fixed).then(|| expr.evaluate(&values).ok())?
    }

    fn affine(&self, expr: &Expr) -> Option<Plane> {
        let form = Affine::of(expr, &mut |part| match part.node {
            Node::Variable(index) => {
                let [constant, n, k] = self.variables[index];
                let form = Affine::constant(constant)?.plus(n, &Affine::unknown(0))?;
                form.plus(k, &Affine::unknown(1))
            }
            _ => Affine::constant(self.constant(part)?),
        })?;
        Some([form.constant, form.coefficient(0), form.coefficient(1)])
    }

    fn finish(&mut self, targets: &[Target]) -> Option<()> {
        let parts = targets.iter().map(|target| self.affine(&target.state[0]));
        let mut parts: Vec<Plane> = parts.collect::<Option<_>>()?;
        // A heap of 0 has no move in any game that is recognised, so it is the same as nothing.
        parts.retain(|&part| part != [0; 3]);
        let take = parts.iter().try_fold(N, |rest, &part| combine(rest, -1, part))?;
        let has_loop = self.variables.contains(&K);
        let found = match (&parts[..], take) {
            (&[], _) if !has_loop => {
                let (first, last) = self.interval()?;
                Taking { first: first.max(0), last, digit: 1 }
            }
            (&[_], [amount, 0, 0]) if !has_loop => {
                let (least, most) = self.interval()?;
                let digit = match (least.saturating_sub(amount), most) {
                    (..=0, ENDLESS) => 3,
                    (1, ENDLESS) => 2,
                    _ => return None,
                };
                Taking { first: amount, last: amount, digit }
            }
            (&[rest], _) => self.shrinking(take, rest)?,
            (&[x, y], [amount, 0, 0]) => {
                Taking { first: amount, last: amount, digit: self.splitting(x, y)? }
            }
            _ => return None,
        };
        self.takes.extend((found.first <= found.last).then_some(found));
        Some(())
    }

    /// The least and the greatest n that the limits allow, where there is no k.
    fn interval(&self) -> Option<(i64, i64)> {
        self.limits.iter().try_fold((i64::MIN, ENDLESS), |(least, most), &limit| {
            Some(match (limit[0], limit[1]) {
                (c, slope @ 1..) => (least.max(-c.div_euclid(slope)), most),
                (c, slope @ ..0) => (least, most.min(c.div_euclid(-slope))),
                (c, 0) => (c >= 0).then_some((least, most))?,
            })
        })
    }

    /// The limits as coefficients of 1, x and y, if x and y run over all pairs as n and k do.
    fn in_terms_of(&self, x: Plane, y: Plane) -> Option<Vec<Plane>> {
        let small = |form: &Plane| form[1].abs().max(form[2].abs()) <= 1 << 10;
        let is_small = self.limits.iter().chain([&x, &y]).all(small);
        let sign = is_small.then(|| x[1] * y[2] - x[2] * y[1]).filter(|sign| sign.abs() == 1)?;
        let rewrite = |&[c, n, k]: &Plane| {
            let (a, b) = (sign * (n * y[2] - k * y[1]), sign * (k * x[1] - n * x[2]));
            Some([combine(combine([c, 0, 0], -a, x)?, -b, y)?[0], a, b])
        };
        self.limits.iter().map(rewrite).collect()
    }

    /// A move that takes an amount in a range, and leaves one heap.
    fn shrinking(&self, take: Plane, rest: Plane) -> Option<Taking> {
        let limits = self.in_terms_of(take, rest)?;
        let [first, least] = floors(&limits);
        let (mut last, least) = (ENDLESS, least.max(0));
        for limit in limits {
            match limit {
                [c, slope, 0] if slope < 0 => last = last.min(c.div_euclid(-slope)),
                _ if follows(limit, first, least) => {}
                _ => return None,
            }
        }
        Some(Taking { first, last, digit: *[3, 2].get(least as usize)? })
    }

    /// The digit of a move that leaves the heaps `x` and `y`, of which either may be empty.
    fn splitting(&self, x: Plane, y: Plane) -> Option<u8> {
        let mut limits = self.in_terms_of(x, y)?;
        if limits.iter().any(|limit| limit[1..] == [1, -1]) {
            limits.iter_mut().for_each(|limit| limit.swap(1, 2));
        }
        // A limit y - x >= gap with a gap of 0 or less drops only mirror images.
        let gaps = limits.extract_if(.., |limit| limit[1..] == [-1, 1]).map(|limit| -limit[0]);
        let gap = gaps.max();
        let [x, y] = floors(&limits).map(|least| least.max(0));
        let y = gap.map_or(y, |gap| y.max(x + gap));
        if !limits.iter().all(|&limit| follows(limit, x, y)) {
            return None;
        }
        match (x, y, gap) {
            (1, 2, Some(1)) => Some(UNEQUAL),
            (.., Some(1..)) => None,
            (0, 0, _) => Some(7),
            (0, 1, _) | (1, 0, None) => Some(6),
            (1, 1, _) => Some(4),
            _ => None,
        }
    }
}

/// The least x and y that the limits on each alone allow, or -1.
fn floors(limits: &[Plane]) -> [i64; 2] {
    let floor = |own: usize| {
        let alone = limits.iter().filter(|limit| limit[own] > 0 && limit[3 - own] == 0);
        alone.map(|limit| -limit[0].div_euclid(limit[own])).fold(-1, i64::max)
    };
    [floor(1), floor(2)]
}

/// Whether `limit` holds at every point from (x, y) up.
fn follows([c, a, b]: Plane, x: i64, y: i64) -> bool {
    a >= 0 && b >= 0 && i128::from(a) * i128::from(x) + i128::from(b) * i128::from(y) >= (-c).into()
}
