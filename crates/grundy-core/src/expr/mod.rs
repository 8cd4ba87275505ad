//! Integer expressions with variables, as move functions and rules have them.
//!
//! A [`Lowering`] makes an [`Expr`] of a syntax tree: its names are resolved, and its functions known.

mod arithmetic;
mod big;
mod formula;
mod list;
mod lower;
mod shape;
#[cfg(test)]
mod tests;
mod word;

use std::ops::Range;

pub use formula::Formula;
pub use list::{Fold, ListOp};
pub use lower::Lowering;
use num_bigint::BigInt;
pub use shape::Linear;
use smallvec::SmallVec;

use crate::Result;

/// An expression. [`Lowering`] limits its height, so recursion over it is safe.
#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    /// Its bytes in the text that was parsed.
    pub span: Range<usize>,
    height: usize,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// A literal, and the same as a machine word if it fits.
    Number(BigInt, Option<i64>),
    /// An index into the values of the parameters of rules.
    Parameter(usize),
    /// An index into the values that the expression is evaluated with.
    Variable(usize),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// `a < b <= c`: 1 if every link holds, and otherwise 0. It stops at the first that fails.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// The first operand if it is 0, and otherwise the second.
    And(Box<[Expr; 2]>),
    /// The first operand unless it is 0, and otherwise the second.
    Or(Box<[Expr; 2]>),
    /// The condition, the result if it is not 0, and the result if it is.
    If(Box<[Expr; 3]>),
    Call(Function, Vec<Expr>),
    /// `x in [a, b]`: 1 if the first operand equals any other, and otherwise 0.
    Among(Vec<Expr>),
    /// `[a, b][i]`: the first operand is the index, and the others are the list.
    Item(Order, Vec<Expr>),
    /// Only a [`Scope`] that keeps lists can evaluate it.
    List(ListOp, Vec<Expr>),
}

/// How a list is arranged before an item is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Written,
    Sorted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Invert,
    Not,
}

/// Division rounds down, and a remainder has the sign of the divisor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    Abs,
    Gcd,
    Lcm,
    Isqrt,
    /// `iroot(n, k)`: the k-th root, rounded down.
    Iroot,
    /// `ilog(n, base)`: the logarithm, rounded down. The base is 2 if it is left out.
    Ilog,
    Popcount,
    IsPrime,
    IsSquare,
    Factorial,
    /// `fibonacci(0)` is 0, and `fibonacci(1)` is 1.
    Fibonacci,
    Binomial,
    BitLength,
    /// The greatest power of 2 that divides a number, or 0 of 0.
    Lowbit,
    /// The least term of a number's Zeckendorf sum, or 0 of 0.
    Lowfib,
    /// `valuation(n, p)`: how many times `p` divides `n`. It is 2 if it is left out.
    Valuation,
    /// The least prime factor, or 1 of 1.
    LeastPrime,
    /// How many primes are at most the number.
    PrimeIndex,
    /// How many prime factors there are, with repeats.
    PrimeCount,
    /// `beatty(n, m)`: `n` times the positive root of `x*x = m*x + 1`, rounded down. If `m` is left
    /// out it is 1, which gives the golden ratio.
    Beatty,
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The result is too large for the kind of integer in use.
    Overflow,
    /// An operand is out of range. The words complete a sentence about the expression.
    Undefined(&'static str),
}

impl Comparison {
    #[inline]
    pub fn holds<T: Ord>(self, a: &T, b: &T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }
}

impl Node {
    pub fn number(number: impl Into<BigInt>) -> Self {
        let number = number.into();
        let word = i64::try_from(&number).ok();
        Self::Number(number, word)
    }
}

impl Expr {
    pub fn new(node: Node, span: Range<usize>) -> Self {
        let mut expr = Self { node, span, height: 1 };
        expr.height += expr.operands().map(|operand| operand.height).max().unwrap_or(0);
        expr
    }

    /// The expressions directly inside this one.
    pub fn operands(&self) -> impl Iterator<Item = &Self> {
        let (direct, links): (&[Self], &[(Comparison, Self)]) = match &self.node {
            Node::Number(..) | Node::Parameter(_) | Node::Variable(_) => (&[], &[]),
            Node::Unary(_, operand) => (std::slice::from_ref(operand), &[]),
            Node::Binary(_, pair) | Node::And(pair) | Node::Or(pair) => (&**pair, &[]),
            Node::Compare(first, links) => (std::slice::from_ref(first), links),
            Node::If(parts) => (&**parts, &[]),
            Node::Call(_, all) | Node::Among(all) | Node::Item(_, all) | Node::List(_, all) => {
                (all, &[])
            }
        };
        direct.iter().chain(links.iter().map(|(_, operand)| operand))
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (direct, links): (&mut [Self], &mut [(Comparison, Self)]) = match &mut self.node {
            Node::Number(..) | Node::Parameter(_) | Node::Variable(_) => (&mut [], &mut []),
            Node::Unary(_, operand) => (std::slice::from_mut(operand), &mut []),
            Node::Binary(_, pair) | Node::And(pair) | Node::Or(pair) => (&mut **pair, &mut []),
            Node::Compare(first, links) => (std::slice::from_mut(first), links),
            Node::If(parts) => (&mut **parts, &mut []),
            Node::Call(_, all) | Node::Among(all) | Node::Item(_, all) | Node::List(_, all) => {
                (all, &mut [])
            }
        };
        direct.iter_mut().chain(links.iter_mut().map(|(_, operand)| operand))
    }

    /// The literal that it is, if that fits in a word.
    pub fn word(&self) -> Option<i64> {
        if let Node::Number(_, word) = self.node { word } else { None }
    }

    /// Whether it, or any expression inside it, passes `test`.
    pub fn has(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(&self.node) || self.operands().any(|operand| operand.has(test))
    }

    /// The value, once any parameters are set. A fault comes with the part that caused it.
    pub fn evaluate<I: Integer>(&self, variables: &[I]) -> Result<I, (Fault, &Self)> {
        self.evaluate_in(&mut Variables(variables))
    }

    /// As [`Expr::evaluate`], with the variables and lists of a `scope`.
    pub fn evaluate_in<I: Integer>(&self, scope: &mut impl Scope<I>) -> Result<I, (Fault, &Self)> {
        let here = |fault| (fault, self);
        match &self.node {
            Node::Number(big, word) => I::literal(big, *word).map_err(here),
            Node::Parameter(_) => Err(here(Fault::Undefined("has no value"))),
            Node::Variable(index) => Ok(scope.variable(*index)),
            Node::Unary(operator, a) => I::unary(*operator, a.evaluate_in(scope)?).map_err(here),
            Node::Binary(operator, pair) => {
                let (a, b) = (pair[0].evaluate_in(scope)?, pair[1].evaluate_in(scope)?);
                I::binary(*operator, a, b).map_err(here)
            }
            Node::Compare(first, links) => {
                let mut left = first.evaluate_in(scope)?;
                for (comparison, right) in links {
                    let right = right.evaluate_in(scope)?;
                    if !comparison.holds(&left, &right) {
                        return Ok(I::zero());
                    }
                    left = right;
                }
                Ok(I::one())
            }
            Node::And(pair) | Node::Or(pair) => match pair[0].evaluate_in(scope)? {
                first if first.is_zero() == matches!(self.node, Node::And(_)) => Ok(first),
                _ => pair[1].evaluate_in(scope),
            },
            Node::If(parts) => {
                let fails = parts[0].evaluate_in(scope)?.is_zero();
                parts[1 + usize::from(fails)].evaluate_in(scope)
            }
            Node::Call(function, arguments) => {
                let first = arguments[0].evaluate_in(scope)?;
                if arguments.len() == 1 {
                    return I::call(*function, first, I::zero()).map_err(here);
                }
                arguments[1..].iter().try_fold(first, |a, b| {
                    I::call(*function, a, b.evaluate_in(scope)?).map_err(here)
                })
            }
            Node::Among(operands) | Node::Item(_, operands) => self.look_up(operands, scope),
            Node::List(operation, operands) => scope.list(self, *operation, operands),
        }
    }

    /// Evaluates the whole list, as Python does.
    fn look_up<I: Integer>(
        &self,
        operands: &[Self],
        scope: &mut impl Scope<I>,
    ) -> Result<I, (Fault, &Self)> {
        let mut value =
            |operand: &Self| operand.evaluate_in(scope).map_err(|(fault, _)| (fault, self));
        let key = value(&operands[0])?;
        let mut items: SmallVec<[I; 8]> =
            operands[1..].iter().map(value).collect::<Result<_, _>>()?;
        let Node::Item(order, _) = self.node else {
            return Ok(if items.contains(&key) { I::one() } else { I::zero() });
        };
        if order == Order::Sorted {
            items.sort_unstable();
        }
        let place = key.to_i64().and_then(|index| place_in_list(index, items.len()));
        Ok(items.swap_remove(place.ok_or((Fault::INDEX, self))?))
    }
}

/// What an expression is evaluated with.
pub trait Scope<I> {
    fn variable(&self, index: usize) -> I;

    /// The value of `expr`, which is this `operation` on these `operands`.
    fn list<'e>(
        &mut self,
        expr: &'e Expr,
        operation: ListOp,
        operands: &'e [Expr],
    ) -> Result<I, (Fault, &'e Expr)>;
}

struct Variables<'a, I>(&'a [I]);

impl<I: Clone> Scope<I> for Variables<'_, I> {
    #[inline]
    fn variable(&self, index: usize) -> I {
        self.0[index].clone()
    }

    fn list<'e>(
        &mut self,
        expr: &'e Expr,
        _: ListOp,
        _: &'e [Expr],
    ) -> Result<I, (Fault, &'e Expr)> {
        Err((Fault::Undefined("needs a list"), expr))
    }
}

/// Where an index points in a list of `len` items. A negative one counts from the end.
#[inline]
pub fn place_in_list(index: i64, len: usize) -> Option<usize> {
    let place = if index < 0 { index + len as i64 } else { index };
    usize::try_from(place).ok().filter(|&place| place < len)
}

/// What expressions are evaluated on: a checked `i64`, or a `BigInt` of limited size.
pub trait Integer:
    Clone
    + Ord
    + num_traits::Zero
    + num_traits::One
    + num_traits::ToPrimitive
    + From<i64>
    + Into<BigInt>
{
    fn literal(big: &BigInt, word: Option<i64>) -> Result<Self, Fault>;
    fn unary(operator: Unary, a: Self) -> Result<Self, Fault>;
    fn binary(operator: Binary, a: Self, b: Self) -> Result<Self, Fault>;
    /// A function of one argument ignores `b`, and one of many is applied from left to right.
    fn call(function: Function, a: Self, b: Self) -> Result<Self, Fault>;
}

impl Fault {
    const DIVISION: Self = Self::Undefined("divides by zero");
    const EXPONENT: Self = Self::Undefined("has a negative exponent");
    const SHIFT: Self = Self::Undefined("shifts by a negative amount");
    const ROOT: Self = Self::Undefined("takes the root of a negative number");
    const DEGREE: Self = Self::Undefined("takes a root of degree below 1");
    const LOGARITHM: Self = Self::Undefined("takes the logarithm of a number below 1");
    pub const INDEX: Self = Self::Undefined("has an index outside its list");
    const BASE: Self = Self::Undefined("takes a logarithm to a base below 2");
}
