//! Affine forms: a constant and a multiple of each unknown.

use grundy_core::expr::{Binary, Expr, Node, Unary};
use smallvec::SmallVec;

use crate::form::{Clause, Qualifier, Shape, Target};

/// No number in a form is above 2^40 in size, so a product with a small factor cannot overflow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Affine {
    pub(super) constant: i64,
    /// The last is not 0.
    coefficients: SmallVec<[i64; 6]>,
}

impl Affine {
    const LIMIT: u64 = 1 << 40;

    pub(super) fn constant(constant: i64) -> Option<Self> {
        (constant.unsigned_abs() <= Self::LIMIT).then(|| Self { constant, ..Self::default() })
    }

    pub(super) fn unknown(index: usize) -> Self {
        Self { constant: 0, coefficients: (0..=index).map(|at| i64::from(at == index)).collect() }
    }

    pub(super) fn coefficient(&self, index: usize) -> i64 {
        self.coefficients.get(index).copied().unwrap_or(0)
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        self.coefficients.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`
    pub(super) fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let add = |a: i64, b: i64| {
            factor.checked_mul(b)?.checked_add(a).filter(|sum| sum.unsigned_abs() <= Self::LIMIT)
        };
        let len = self.coefficients.len().max(other.coefficients.len());
        let terms = (0..len).map(|at| add(self.coefficient(at), other.coefficient(at)));
        let mut coefficients: SmallVec<[i64; 6]> = terms.collect::<Option<_>>()?;
        coefficients.truncate(coefficients.iter().rposition(|&c| c != 0).map_or(0, |at| at + 1));
        Some(Self { constant: add(self.constant, other.constant)?, coefficients })
    }

    pub(super) fn times(&self, factor: i64) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    pub(super) fn shifted(&self, constant: i64) -> Option<Self> {
        self.plus(1, &Self::constant(constant)?)
    }

    /// The strongest form that is at least 0 at the same whole numbers as this one.
    pub(super) fn tightened(mut self) -> Self {
        let divisor = self.coefficients.iter().fold(0, |gcd, &c| num_integer::gcd(gcd, c)).max(1);
        self.coefficients.iter_mut().for_each(|coefficient| *coefficient /= divisor);
        self.constant = self.constant.div_euclid(divisor);
        self
    }

    /// The form of `expr`. `other` gives that of each part which is no sum or constant multiple.
    pub(super) fn of(expr: &Expr, other: &mut dyn FnMut(&Expr) -> Option<Self>) -> Option<Self> {
        match &expr.node {
            Node::Number(_, word) => Self::constant((*word)?),
            Node::Unary(Unary::Negate, operand) => Self::of(operand, other)?.times(-1),
            Node::Binary(operator @ (Binary::Add | Binary::Subtract), pair) => {
                let sign = if *operator == Binary::Add { 1 } else { -1 };
                Self::of(&pair[0], other)?.plus(sign, &Self::of(&pair[1], other)?)
            }
            Node::Binary(Binary::Multiply, pair) => {
                let (a, b) = (Self::of(&pair[0], other)?, Self::of(&pair[1], other)?);
                match (a.as_constant(), b.as_constant()) {
                    (Some(factor), _) => b.times(factor),
                    (_, Some(factor)) => a.times(factor),
                    _ => other(expr),
                }
            }
            _ => other(expr),
        }
    }
}

/// Whether the clause ends with a loop along which its result moves in a straight line, evenly.
pub(crate) fn is_straight(arity: usize, clause: &Clause) -> bool {
    let variable = arity + clause.names.len() - 1;
    let is_even = |Target { shape, state, copies }: &Target| {
        *shape == Shape::Numbers
            && copies.is_none()
            && state.iter().all(|number| changes_evenly(number, variable))
    };
    matches!(clause.qualifiers.last(), Some(Qualifier::For(_)))
        && clause.result.as_ref().is_some_and(|targets| targets.iter().all(is_even))
}

/// Whether `expr` and all its parts are affine in variable `v`, whatever the others are.
fn changes_evenly(expr: &Expr, v: usize) -> bool {
    let all = |pair: &[Expr; 2]| pair.iter().all(|operand| changes_evenly(operand, v));
    match &expr.node {
        Node::Variable(_) => true,
        Node::Binary(Binary::Add | Binary::Subtract, pair) => all(pair),
        Node::Binary(Binary::Multiply, pair) => {
            all(pair) && pair.iter().any(|operand| !operand.mentions(v))
        }
        _ => !expr.mentions(v),
    }
}

/// The constant by which `expr` grows when variable `v` grows by 1, if its syntax shows one.
pub(crate) fn slope(expr: &Expr, v: usize) -> Option<i64> {
    let form = Affine::of(expr, &mut |part| match part.node {
        Node::Variable(index) if index == v => Some(Affine::unknown(0)),
        _ => (!part.mentions(v)).then(|| Affine::unknown(1)),
    });
    // Different parts share one unknown here, so a factor that seems to be a constant may not be.
    let is_scaled = |node: &Node| {
        matches!(node, Node::Binary(Binary::Multiply, pair)
        if pair.iter().any(|it| it.mentions(v)) && pair.iter().all(|it| it.word().is_none()))
    };
    form.filter(|_| !expr.has(&is_scaled)).map(|form| form.coefficient(0))
}
