//! The operations on signed 64-bit integers, all checked.

use num_bigint::BigInt;
use num_integer::Integer as _;

use super::{Binary, Fault, Function, Integer, Unary};

impl Integer for i64 {
    #[inline]
    fn literal(_: &BigInt, word: Option<i64>) -> Result<Self, Fault> {
        word.ok_or(Fault::Overflow)
    }

    #[inline]
    fn unary(operator: Unary, a: Self) -> Result<Self, Fault> {
        match operator {
            Unary::Negate => a.checked_neg().ok_or(Fault::Overflow),
            Unary::Invert => Ok(!a),
            Unary::Not => Ok((a == 0).into()),
        }
    }

    #[inline(always)]
    fn binary(operator: Binary, a: Self, b: Self) -> Result<Self, Fault> {
        match operator {
            Binary::Add => a.checked_add(b),
            Binary::Subtract => a.checked_sub(b),
            Binary::Multiply => a.checked_mul(b),
            Binary::Divide | Binary::Remainder if b == 0 => return Err(Fault::DIVISION),
            Binary::Divide if b == -1 => a.checked_neg(),
            Binary::Divide => Some(num_integer::div_floor(a, b)),
            Binary::Remainder if b == -1 => Some(0),
            Binary::Remainder => Some(a.mod_floor(&b)),
            Binary::Power if b < 0 => return Err(Fault::EXPONENT),
            // Past 64 only the exponent's parity can matter.
            Binary::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Binary::ShiftLeft | Binary::ShiftRight if b < 0 => return Err(Fault::SHIFT),
            Binary::ShiftLeft => (i128::from(a) << b.min(64)).try_into().ok(),
            Binary::ShiftRight => Some(a >> b.min(63)),
            Binary::And => Some(a & b),
            Binary::Or => Some(a | b),
            Binary::Xor => Some(a ^ b),
        }
        .ok_or(Fault::Overflow)
    }

    #[inline]
    fn call(function: Function, a: Self, b: Self) -> Result<Self, Fault> {
        let (size, other) = (a.unsigned_abs(), b.unsigned_abs());
        match function {
            Function::Min => Some(a.min(b)),
            Function::Max => Some(a.max(b)),
            Function::Abs => a.checked_abs(),
            Function::Gcd => size.gcd(&other).try_into().ok(),
            Function::Lcm => u128::from(size).lcm(&other.into()).try_into().ok(),
            Function::Isqrt | Function::Iroot if a < 0 => return Err(Fault::ROOT),
            Function::Isqrt => Some(a.isqrt()),
            Function::Iroot if b < 1 => return Err(Fault::DEGREE),
            Function::Iroot => Some(root(a, b.min(64) as u32)),
            Function::Ilog if a < 1 => return Err(Fault::LOGARITHM),
            Function::Ilog if b < 2 => return Err(Fault::BASE),
            Function::Ilog => Some(a.ilog(b).into()),
            Function::Popcount => Some(size.count_ones().into()),
            Function::IsPrime => Some((a > 1 && primal_check::miller_rabin(size)).into()),
            Function::IsSquare => Some((a >= 0 && a.isqrt().pow(2) == a).into()),
            Function::BitLength => Some((64 - size.leading_zeros()).into()),
            Function::Lowbit => (size & size.wrapping_neg()).try_into().ok(),
            Function::Valuation if a != 0 && b == 2 => Some(a.trailing_zeros().into()),
            Function::Valuation if a != 0 && b > 2 => {
                let parts = std::iter::successors(Some(a), |n| (n % b == 0).then(|| n / b));
                Some(parts.count() as i64 - 1)
            }
            _ => super::arithmetic::call(function, a.into(), b.into(), 64)?.try_into().ok(),
        }
        .ok_or(Fault::Overflow)
    }
}

/// The root of a natural, rounded down. A float comes within 1 of it.
fn root(number: i64, degree: u32) -> i64 {
    let near =
        if degree == 1 { number } else { (number as f64).powf(f64::from(degree).recip()) as i64 };
    let fits = |root: &i64| root.checked_pow(degree).is_some_and(|power| power <= number);
    [near.saturating_add(1), near].into_iter().find(fits).unwrap_or(near - 1)
}
