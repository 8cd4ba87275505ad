//! What the syntax of an expression proves about all its values. Sampling could prove none of it.
//!
//! Variables stand for natural numbers. Each test may miss a property, but never invents one.

use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Binary, Expr, Function, Node, Unary};

/// The function (slope·v + offset) / divisor, rounded down. The divisor is positive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
    pub slope: BigInt,
    pub offset: BigInt,
    pub divisor: BigInt,
}

impl Linear {
    fn whole(slope: impl Into<BigInt>, offset: impl Into<BigInt>) -> Self {
        Self { slope: slope.into(), offset: offset.into(), divisor: BigInt::one() }
    }

    fn negated(self) -> Self {
        Self { slope: -self.slope, offset: &self.divisor - 1 - self.offset, divisor: self.divisor }
    }

    /// The sum, unless both round.
    fn plus(self, other: Self) -> Option<Self> {
        let (whole, rest) = if self.divisor.is_one() { (self, other) } else { (other, self) };
        whole.divisor.is_one().then(|| Self {
            slope: rest.slope + whole.slope * &rest.divisor,
            offset: rest.offset + whole.offset * &rest.divisor,
            divisor: rest.divisor,
        })
    }
}

impl Expr {
    pub(crate) fn is_constant(&self) -> bool {
        !matches!(self.node, Node::Parameter(_) | Node::Variable(_))
            && self.operands().all(Self::is_constant)
    }

    /// The value, if there is one and no variable affects it.
    pub fn constant(&self) -> Option<BigInt> {
        self.is_constant().then(|| self.evaluate(&[]).ok())?
    }

    fn is_constant_from(&self, least: u8) -> bool {
        self.constant().is_some_and(|constant| constant >= least.into())
    }

    pub fn mentions(&self, v: usize) -> bool {
        matches!(self.node, Node::Variable(index) if index == v)
            || self.operands().any(|operand| operand.mentions(v))
    }

    /// Whether the value is never negative.
    fn is_natural(&self) -> bool {
        match &self.node {
            Node::Binary(Binary::Subtract, _) | Node::Unary(Unary::Negate | Unary::Invert, _) => {
                self.is_constant_from(0)
            }
            Node::Number(number, _) => !number.is_negative(),
            Node::Call(Function::Max, arguments) => arguments.iter().any(Self::is_natural),
            Node::Binary(..)
            | Node::And(_)
            | Node::Or(_)
            | Node::Item(..)
            | Node::Call(Function::Min | Function::Beatty, _) => {
                self.operands().all(Self::is_natural)
            }
            Node::If(parts) => parts[1..].iter().all(Self::is_natural),
            Node::Parameter(_) | Node::List(..) => false,
            Node::Variable(_)
            | Node::Unary(Unary::Not, _)
            | Node::Compare(..)
            | Node::Among(_)
            | Node::Call(..) => true,
        }
    }

    /// Whether the value never falls as `v` grows.
    pub fn is_rising(&self, v: usize) -> bool {
        if !self.mentions(v) {
            return true;
        }
        let rises = |part: &Self| part.is_rising(v);
        let by_parts = match &self.node {
            Node::Variable(_) => true,
            Node::Binary(operator, pair) => {
                let [a, b] = &**pair;
                let scales =
                    |factor: &Self, other: &Self| !factor.mentions(v) || other.is_natural();
                match operator {
                    Binary::Add => rises(a) && rises(b),
                    Binary::Subtract | Binary::ShiftRight => !b.mentions(v) && rises(a),
                    Binary::Multiply => {
                        (a.is_natural() && scales(a, b) || b.is_natural() && scales(b, a))
                            && rises(a)
                            && rises(b)
                    }
                    Binary::Divide => b.is_natural() && !b.mentions(v) && rises(a),
                    Binary::Power if b.mentions(v) => a.is_constant_from(1) && rises(b),
                    Binary::Power | Binary::ShiftLeft => a.is_natural() && rises(a) && rises(b),
                    _ => false,
                }
            }
            Node::If(parts) => !parts[0].mentions(v) && parts[1..].iter().all(rises),
            Node::Call(Function::Min | Function::Max | Function::Isqrt, arguments) => {
                arguments.iter().all(rises)
            }
            Node::Call(Function::Iroot | Function::Ilog, arguments) => {
                !arguments[1].mentions(v) && rises(&arguments[0])
            }
            _ => false,
        };
        by_parts || self.linear(v).is_some_and(|line| !line.slope.is_negative())
    }

    /// Whether the value grows by 0 or 1 each time that `v` grows by 1.
    pub fn has_unit_jumps(&self, v: usize) -> bool {
        if let Some(line) = self.linear(v) {
            return !line.slope.is_negative() && line.slope <= line.divisor;
        }
        let gentle = |part: &Self| part.has_unit_jumps(v);
        match &self.node {
            Node::Binary(Binary::Add, pair) if pair[0].is_constant() => gentle(&pair[1]),
            Node::Binary(Binary::Add | Binary::Subtract | Binary::ShiftRight, pair) => {
                pair[1].is_constant() && gentle(&pair[0])
            }
            Node::Binary(Binary::Divide, pair) => pair[1].is_constant_from(1) && gentle(&pair[0]),
            Node::Call(Function::Min | Function::Max | Function::Isqrt, arguments) => {
                arguments.iter().all(gentle)
            }
            Node::Call(Function::Iroot | Function::Ilog, arguments) => {
                arguments[1].is_constant() && gentle(&arguments[0])
            }
            _ => false,
        }
    }

    /// A period in `v`, if `v` occurs only as the whole left side of `v % c`. It is 1 without `v`.
    pub fn period(&self, v: usize) -> Option<u32> {
        match &self.node {
            Node::Variable(index) if *index == v => None,
            Node::Binary(Binary::Remainder, pair) if matches!(pair[0].node, Node::Variable(index) if index == v) => {
                pair[1].constant()?.to_u32().filter(|&modulus| modulus > 0)
            }
            _ => self.operands().try_fold(1u32, |period, operand| {
                u64::from(period).lcm(&operand.period(v)?.into()).try_into().ok()
            }),
        }
    }

    /// This expression as a rounded line in `v`, if it is one and has no other variable.
    pub fn linear(&self, v: usize) -> Option<Linear> {
        if self.is_constant() {
            return Some(Linear::whole(0, self.constant()?));
        }
        let (operator, [a, b]) = match &self.node {
            Node::Variable(index) if *index == v => return Some(Linear::whole(1, 0)),
            Node::Unary(Unary::Negate, operand) => return Some(operand.linear(v)?.negated()),
            Node::Binary(operator, pair) => (operator, &**pair),
            _ => return None,
        };
        match operator {
            Binary::Add => a.linear(v)?.plus(b.linear(v)?),
            Binary::Subtract => a.linear(v)?.plus(b.linear(v)?.negated()),
            Binary::Multiply => {
                let (factor, line) = if a.is_constant() { (a, b) } else { (b, a) };
                let (factor, line) = (factor.constant()?, line.linear(v)?);
                (line.divisor.is_one() || factor.is_zero())
                    .then(|| Linear::whole(line.slope * &factor, line.offset * &factor))
            }
            Binary::Divide => {
                let (divisor, line) = (b.constant().filter(Signed::is_positive)?, a.linear(v)?);
                Some(Linear { divisor: line.divisor * divisor, ..line })
            }
            _ => None,
        }
    }
}
