//! The functions of number theory, on integers of any size.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer as _;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Fault, Function};
use crate::number::primes;

const NEGATIVE: Fault = Fault::Undefined("has a negative argument");
const NOT_POSITIVE: Fault = Fault::Undefined("has an argument below 1");

/// A result of more than about `most_bits` may be refused before it is worked out.
pub(super) fn call(
    function: Function,
    a: BigInt,
    b: BigInt,
    most_bits: u64,
) -> Result<BigInt, Fault> {
    let count = |n: &BigInt| n.to_u64().filter(|&n| n <= 2 * most_bits).ok_or(Fault::Overflow);
    Ok(match function {
        Function::BitLength => a.bits().into(),
        Function::Lowbit => &a & -&a,
        Function::Valuation if a.is_zero() => {
            return Err(Fault::Undefined("takes the valuation of 0"));
        }
        Function::Valuation if b < BigInt::from(2) => {
            return Err(Fault::Undefined("takes a valuation at a number below 2"));
        }
        Function::Valuation => strip(&mut a.into_parts().1, b.magnitude()).into(),
        Function::Beatty if !b.is_positive() => return Err(NOT_POSITIVE),
        Function::Beatty => {
            // The root is irrational, so its product with a negative number is never whole.
            let root = (&a * &a * (&b * &b + 4u8)).sqrt();
            (&a * b + if a.is_negative() { !root } else { root }) >> 1
        }
        Function::Binomial if a.is_negative() => return Err(NEGATIVE),
        Function::Binomial if b.is_negative() || b > a => BigInt::zero(),
        Function::Binomial => {
            (0..count(&(&a - &b).min(b))?).try_fold(BigInt::one(), |whole, i| {
                Some(whole * (&a - i) / (i + 1))
                    .filter(|it| it.bits() <= most_bits)
                    .ok_or(Fault::Overflow)
            })?
        }
        Function::LeastPrime | Function::PrimeCount if !a.is_positive() => {
            return Err(NOT_POSITIVE);
        }
        Function::LeastPrime => factors(a.into_parts().1, true)?.0.into(),
        Function::PrimeCount => factors(a.into_parts().1, false)?.1.into(),
        Function::PrimeIndex => {
            let count = a.max(BigInt::zero()).to_u64().and_then(primes::count_to);
            count.ok_or(Fault::Undefined("is above 10^9, the limit of `prime_index`,"))?.into()
        }
        _ if a.is_negative() => return Err(NEGATIVE),
        Function::Factorial => (1..=count(&a)?).try_fold(BigInt::one(), |whole, factor| {
            Some(whole * factor).filter(|it| it.bits() <= most_bits).ok_or(Fault::Overflow)
        })?,
        Function::Fibonacci => fibonacci(count(&a)?).0,
        Function::Lowfib => {
            let ((mut low, mut high), mut rest) = (fibonacci(a.bits() * 3 / 2 + 2), a);
            while !rest.is_zero() && rest != high {
                if rest > high {
                    rest -= &high;
                }
                (low, high) = (high - &low, low);
            }
            rest
        }
        _ => unreachable!("the evaluators know the other functions"),
    })
}

/// The Fibonacci numbers `n` and `n + 1`.
fn fibonacci(n: u64) -> (BigInt, BigInt) {
    if n == 0 {
        return (BigInt::zero(), BigInt::one());
    }
    let (a, b) = fibonacci(n / 2);
    let (even, odd) = (&a * (&b * 2u8 - &a), &a * &a + &b * &b);
    if n.is_even() { (even, odd) } else { (odd.clone(), even + odd) }
}

/// Divides `factor` out of a positive `n`, and counts the times.
fn strip(n: &mut BigUint, factor: &BigUint) -> u64 {
    if !n.is_multiple_of(factor) {
        return 0;
    }
    *n /= factor;
    let times = 1 + 2 * strip(n, &(factor * factor));
    times + u64::from(n.is_multiple_of(factor).then(|| *n /= factor).is_some())
}

/// The least prime factor, and how many there are. What small primes leave must fit in 63 bits.
fn factors(mut n: BigUint, only_least: bool) -> Result<(u64, u64), Fault> {
    let (mut least, mut count, mut trials) = (None, 0, 2..1u64 << 16);
    while n.bits() > 63 {
        let prime = trials.find(|&trial| (&n % trial).is_zero()).ok_or(Fault::Overflow)?;
        if only_least {
            return Ok((prime, 0));
        }
        least.get_or_insert(prime);
        count += strip(&mut n, &prime.into());
    }
    let mut rest = Vec::new();
    primes::factorise(n.to_u64().unwrap_or(1), &mut rest);
    Ok((least.or(rest.first().map(|&it| it as u64)).unwrap_or(1), count + rest.len() as u64))
}
