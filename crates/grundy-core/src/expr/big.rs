//! The operations on integers of any size, up to a limit that keeps each one short.

use num_bigint::BigInt;
use num_integer::Integer as _;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Binary, Fault, Function, Integer, Unary};

/// The most bits in an operand or a result: about 150 000 digits.
pub(super) const MAX_BITS: u64 = 1 << 19;

fn bounded(number: BigInt) -> Result<BigInt, Fault> {
    if number.bits() > MAX_BITS { Err(Fault::Overflow) } else { Ok(number) }
}

/// A count that is not negative, cut down to one that is too large for any number.
fn count(number: &BigInt) -> u32 {
    number.to_u64().map_or(MAX_BITS + 2, |count| count.min(MAX_BITS + 2)) as u32
}

fn logarithm(number: &BigInt, base: &BigInt) -> u32 {
    // The base lies between two powers of two, which bound the result.
    let places = number.bits() - 1;
    let mut low = (places / (base - 1u8).bits()) as u32;
    let mut high = (places / (base.bits() - 1)) as u32 + 1;
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if base.pow(middle) <= *number { &mut low } else { &mut high }) = middle;
    }
    low
}

impl Integer for BigInt {
    fn literal(big: &BigInt, _: Option<i64>) -> Result<Self, Fault> {
        bounded(big.clone())
    }

    fn unary(operator: Unary, a: Self) -> Result<Self, Fault> {
        Ok(match operator {
            Unary::Negate => -a,
            Unary::Invert => !a,
            Unary::Not => a.is_zero().into(),
        })
    }

    fn binary(operator: Binary, a: Self, b: Self) -> Result<Self, Fault> {
        let (a, b) = (bounded(a)?, bounded(b)?);
        bounded(match operator {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide | Binary::Remainder if b.is_zero() => return Err(Fault::DIVISION),
            Binary::Divide => a.div_floor(&b),
            Binary::Remainder => a.mod_floor(&b),
            Binary::Power if b.is_negative() => return Err(Fault::EXPONENT),
            Binary::Power if b.is_zero() => Self::one(),
            Binary::Power if a.bits() <= 1 => a.pow(if b.is_odd() { 1 } else { 2 }),
            Binary::Power if (a.bits() - 1) * u64::from(count(&b)) > MAX_BITS => {
                return Err(Fault::Overflow);
            }
            Binary::Power => a.pow(count(&b)),
            Binary::ShiftLeft | Binary::ShiftRight if b.is_negative() => return Err(Fault::SHIFT),
            Binary::ShiftLeft => a << count(&b),
            Binary::ShiftRight => a >> count(&b),
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
        })
    }

    fn call(function: Function, a: Self, b: Self) -> Result<Self, Fault> {
        let (a, b) = (bounded(a)?, bounded(b)?);
        bounded(match function {
            Function::Min => a.min(b),
            Function::Max => a.max(b),
            Function::Abs => a.abs(),
            Function::Gcd => a.gcd(&b),
            Function::Lcm => a.lcm(&b),
            Function::Isqrt | Function::Iroot if a.is_negative() => return Err(Fault::ROOT),
            Function::Isqrt => a.sqrt(),
            Function::Iroot if !b.is_positive() => return Err(Fault::DEGREE),
            Function::Iroot => a.nth_root(count(&b)),
            Function::Ilog if !a.is_positive() => return Err(Fault::LOGARITHM),
            Function::Ilog if b < Self::from(2) => return Err(Fault::BASE),
            Function::Ilog => logarithm(&a, &b).into(),
            Function::Popcount => a.magnitude().count_ones().into(),
            Function::IsPrime if a.is_negative() => Self::zero(),
            // Past 64 bits no quick test is a proof.
            Function::IsPrime => {
                primal_check::miller_rabin(a.to_u64().ok_or(Fault::Overflow)?).into()
            }
            Function::IsSquare => (!a.is_negative() && a.sqrt().pow(2) == a).into(),
            _ => super::arithmetic::call(function, a, b, MAX_BITS)?,
        })
    }
}
