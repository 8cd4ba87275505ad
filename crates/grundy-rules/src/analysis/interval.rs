//! The least and the greatest that an operation can give.

use grundy_core::expr::{Binary, Comparison, Expr, Function, Integer, Node, Unary};

/// Both ends are included. An operation on intervals of words may give one that is beyond them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Interval {
    pub(crate) const TRUTH: Self = Self { low: 0, high: 1 };
    pub(crate) const WORDS: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    pub(crate) fn new(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    pub(crate) fn point(number: i64) -> Self {
        Self::new(number, number)
    }

    pub(crate) fn as_point(self) -> Option<i64> {
        (self.low == self.high).then(|| self.low.try_into().ok())?
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub(crate) fn has(self, number: i128) -> bool {
        (self.low..=self.high).contains(&number)
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The greatest size.
    fn size(self) -> i128 {
        self.high.max(-self.low)
    }

    /// Whether it is never 0, or always.
    pub(crate) fn truth(self) -> Option<bool> {
        if self.has(0) { (self.low == self.high).then_some(false) } else { Some(true) }
    }

    fn of_truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::TRUTH, |holds| Self::point(holds.into()))
    }

    /// For a function that, with either operand held, never turns back.
    fn corners(a: Self, b: Self, apply: impl Fn(i128, i128) -> Option<i128>) -> Option<Self> {
        let first = apply(a.low, b.low)?;
        let mut others = [(a.low, b.high), (a.high, b.low), (a.high, b.high)].into_iter();
        others.try_fold(Self::new(first, first), |all, (a, b)| {
            apply(a, b).map(|it| all.hull(Self::new(it, it)))
        })
    }

    pub(crate) fn unary(operator: Unary, a: Self) -> Self {
        match operator {
            Unary::Negate => Self::new(-a.high, -a.low),
            Unary::Invert => Self::new(!a.high, !a.low),
            Unary::Not => Self::of_truth(a.truth().map(|holds| !holds)),
        }
    }

    /// `None` if it may be undefined, or has no bound at hand.
    pub(crate) fn binary(operator: Binary, a: Self, b: Self) -> Option<Self> {
        if let Some(exact) =
            a.as_point().zip(b.as_point()).and_then(|(a, b)| i64::binary(operator, a, b).ok())
        {
            return Some(Self::point(exact));
        }
        let ones = (1i128 << (128 - a.size().max(b.size()).leading_zeros())) - 1;
        match operator {
            Binary::Add => Some(Self::new(a.low + b.low, a.high + b.high)),
            Binary::Subtract => Some(Self::new(a.low - b.high, a.high - b.low)),
            Binary::Multiply => Self::corners(a, b, i128::checked_mul),
            Binary::Divide | Binary::Remainder if b.has(0) => None,
            Binary::Divide => Self::corners(a, b, |a, b| Some(num_integer::div_floor(a, b))),
            Binary::Remainder if b.low < 0 => Some(Self::new(b.low + 1, 0)),
            Binary::Remainder => {
                Some(Self::new(0, if a.low < 0 { b.high - 1 } else { a.high.min(b.high - 1) }))
            }
            Binary::Power | Binary::ShiftLeft | Binary::ShiftRight if b.low < 0 => None,
            Binary::Power if a.low < 1 && (a.low < 0 || b.low < 1) => None,
            Binary::Power => Self::corners(a, b, |a, b| a.checked_pow(b.try_into().ok()?)),
            Binary::ShiftLeft => Self::corners(a, b, |a, b| (b < 63).then(|| a << b)),
            Binary::ShiftRight => Self::corners(a, b, |a, b| Some(a >> b.min(64))),
            Binary::And if a.low >= 0 && b.low >= 0 => Some(Self::new(0, a.high.min(b.high))),
            Binary::And if a.low >= 0 || b.low >= 0 => {
                Some(Self::new(0, if a.low >= 0 { a.high } else { b.high }))
            }
            _ if a.low >= 0 && b.low >= 0 => Some(Self::new(0, ones)),
            _ => Some(Self::new(!ones.min(Self::WORDS.high), ones.min(Self::WORDS.high))),
        }
    }

    /// As [`Interval::binary`].
    pub(crate) fn call(function: Function, a: Self, b: Self) -> Option<Self> {
        let exact = |a: i128, b: i128| i64::call(function, a as i64, b as i64).ok().map(i128::from);
        match function {
            Function::Min | Function::Max | Function::Isqrt | Function::Iroot | Function::Ilog => {
                Self::corners(a, b, exact)
            }
            Function::BitLength if a.low >= 0 => Self::corners(a, b, exact),
            Function::Abs => Some(Self::new(a.low.max(-a.high).max(0), a.size())),
            Function::Gcd | Function::Lowbit if a.low < a.high || b.low < b.high => {
                Some(Self::new(0, a.size().max(b.size())))
            }
            Function::Popcount | Function::BitLength if a.low < a.high => Some(Self::new(0, 64)),
            Function::IsPrime | Function::IsSquare if a.low < a.high => Some(Self::TRUTH),
            _ => exact(a.as_point()?.into(), b.as_point()?.into()).map(|it| Self::new(it, it)),
        }
    }

    fn compare(comparison: Comparison, a: Self, b: Self) -> Option<bool> {
        let difference = Self::new(a.low - b.high, a.high - b.low);
        let signs = [(difference.low < 0, -1), (difference.has(0), 0), (difference.high > 0, 1)];
        let mut truths = signs.into_iter().filter(|it| it.0).map(|it| comparison.holds(&it.1, &0));
        let first = truths.next()?;
        truths.all(|truth| truth == first).then_some(first)
    }

    /// The words that `expr` can give. It is `None` if there may be a fault, or a choice may go either way.
    pub(crate) fn of(expr: &Expr, variables: &[Self]) -> Option<Self> {
        let of = |expr| Self::of(expr, variables);
        let word = |result: Option<Self>| result.filter(|it| it.is_within(Self::WORDS));
        word(match &expr.node {
            Node::Number(_, word) => word.map(Self::point),
            Node::Variable(index) => Some(variables[*index]),
            Node::Unary(operator, a) => Some(Self::unary(*operator, of(a)?)),
            Node::Binary(operator, pair) => Self::binary(*operator, of(&pair[0])?, of(&pair[1])?),
            Node::Compare(first, links) => {
                let mut left = of(first)?;
                for (comparison, right) in links {
                    let right = of(right)?;
                    if !Self::compare(*comparison, std::mem::replace(&mut left, right), right)? {
                        return Some(Self::point(0));
                    }
                }
                Some(Self::point(1))
            }
            Node::And(pair) | Node::Or(pair) => {
                let first = of(&pair[0])?;
                if first.truth()? == matches!(expr.node, Node::Or(_)) {
                    Some(first)
                } else {
                    of(&pair[1])
                }
            }
            Node::If(parts) => of(&parts[2 - usize::from(of(&parts[0])?.truth()?)]),
            Node::Call(function, arguments) if arguments.len() == 1 => {
                Self::call(*function, of(&arguments[0])?, Self::point(0))
            }
            Node::Call(function, arguments) => arguments[1..]
                .iter()
                .try_fold(of(&arguments[0])?, |a, b| word(Self::call(*function, a, of(b)?))),
            _ => {
                let points: Vec<i64> = variables.iter().map(|it| it.low as i64).collect();
                let is_fixed =
                    |(index, it): (usize, &Self)| it.low == it.high || !expr.mentions(index);
                variables
                    .iter()
                    .enumerate()
                    .all(is_fixed)
                    .then(|| expr.evaluate(&points).ok().map(Self::point))?
            }
        })
    }
}
