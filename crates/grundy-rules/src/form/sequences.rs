//! The named sequences that a loop can run over.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::expr::Fault;
use num_integer::Integer as _;
use primal_sieve::Sieve;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamedSequence {
    Divisors,
    PrimeFactors,
    Primes,
    Digits,
    Bits,
}

impl NamedSequence {
    const NAMES: [(&str, Self); 5] = [
        ("divisors", Self::Divisors),
        ("prime_factors", Self::PrimeFactors),
        ("primes", Self::Primes),
        ("digits", Self::Digits),
        ("bits", Self::Bits),
    ];

    pub(super) fn called(name: &str) -> Option<Self> {
        let mut known = Self::NAMES.into_iter();
        known.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, sequence)| sequence)
    }

    /// Replaces `items` by the sequence of `n`. The primes are too many to list: see [`Primes`].
    pub(crate) fn list(self, n: i64, items: &mut Vec<i64>) {
        items.clear();
        match self {
            Self::Digits if n >= 0 => {
                let heads = std::iter::successors(Some(n), |&n| (n > 9).then_some(n / 10));
                items.extend(heads.map(|head| head % 10));
                items.reverse();
            }
            _ if n < 1 => {}
            Self::Bits => items.extend((0..=n.ilog2().into()).filter(|place| n >> place & 1 == 1)),
            Self::PrimeFactors => {
                factorise(n as u64, items);
                items.dedup();
            }
            Self::Divisors => {
                let mut factors = Vec::new();
                factorise(n as u64, &mut factors);
                items.push(1);
                for run in factors.chunk_by(|a, b| a == b) {
                    for index in 0..items.len() * run.len() {
                        items.push(items[index] * run[0]);
                    }
                }
                items.sort_unstable();
            }
            Self::Digits | Self::Primes => {}
        }
    }

    /// Whether [`NamedSequence::sieve`] suits the numbers from `low` to `high`.
    pub(crate) fn sieves(self, (low, high): (i64, i64)) -> bool {
        matches!(self, Self::Divisors | Self::PrimeFactors) && low >= 1 && high < 1 << 32
    }

    /// Lists the sequences of consecutive `numbers` together, each in no particular order. That
    /// of the i-th is `items[starts[i]..starts[i + 1]]`, and `starts` must begin as zeros.
    pub(crate) fn sieve(self, numbers: Range<i64>, items: &mut Vec<i64>, starts: &mut [usize]) {
        let (first, last) = (numbers.start as u32, (numbers.end - 1) as u32);
        let (mut found, mut rests) = (Vec::new(), Vec::from_iter(first..=last));
        for divisor in 1..=last.isqrt() {
            let skipped = divisor - 1 - (first - 1) % divisor;
            for place in (skipped as usize..rests.len()).step_by(divisor as usize) {
                let rest = &mut rests[place];
                if self == Self::Divisors {
                    let other = *rest / divisor;
                    found.extend((divisor <= other).then_some((place, divisor)));
                    found.extend((divisor < other).then_some((place, other)));
                } else if divisor > 1 && rest.is_multiple_of(divisor) {
                    found.push((place, divisor));
                    while rest.is_multiple_of(divisor) {
                        *rest /= divisor;
                    }
                }
            }
        }
        if self == Self::PrimeFactors {
            found.extend(rests.into_iter().enumerate().filter(|&(_, rest)| rest > 1));
        }
        found.iter().for_each(|&(place, _)| starts[place] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        items.resize(found.len(), 0);
        for &(place, item) in &found {
            starts[place] -= 1;
            items[starts[place]] = item.into();
        }
    }
}

/// Appends the prime factors of `n`, with repeats, in ascending order.
fn factorise(mut n: u64, factors: &mut Vec<i64>) {
    const TRIALS: u64 = 1 << 10;
    for divisor in [2].into_iter().chain((3..TRIALS).step_by(2)) {
        if divisor * divisor > n {
            break;
        }
        while n.is_multiple_of(divisor) {
            factors.push(divisor as i64);
            n /= divisor;
        }
    }
    let mut rest: smallvec::SmallVec<[u64; 8]> = (n > 1).then_some(n).into_iter().collect();
    while let Some(n) = rest.pop() {
        if n < TRIALS * TRIALS || primal_check::miller_rabin(n) {
            factors.push(n as i64);
        } else {
            let divisor = proper_divisor(n);
            rest.extend([divisor, n / divisor]);
        }
    }
    factors.sort_unstable();
}

/// Pollard's rho method, for an odd composite.
fn proper_divisor(n: u64) -> u64 {
    let mut shift = 0;
    loop {
        shift += 1;
        let next = |x: u64| ((u128::from(x).pow(2) + shift) % u128::from(n)) as u64;
        let (mut slow, mut fast, mut divisor) = (2, 2, 1);
        while divisor == 1 {
            (slow, fast) = (next(slow), next(next(fast)));
            divisor = slow.abs_diff(fast).gcd(&n);
        }
        if divisor < n {
            return divisor;
        }
    }
}

/// A sieve that grows as it is needed, to 35 MB at most.
#[derive(Default)]
pub(crate) struct Primes(Mutex<Option<Arc<Sieve>>>);

impl Primes {
    const LIMIT: i64 = 1_000_000_000;

    /// A sieve that reaches `bound`, and perhaps further.
    pub(crate) fn up_to(&self, bound: i64) -> Result<Arc<Sieve>, Fault> {
        if bound > Self::LIMIT {
            return Err(Fault::Undefined("is above 10^9, the limit of `primes`,"));
        }
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fit = kept.take().filter(|sieve| sieve.upper_bound() as i64 >= bound);
        let fresh = || Arc::new(Sieve::new((2 * bound.max(500)).min(Self::LIMIT) as usize));
        Ok(kept.insert(fit.unwrap_or_else(fresh)).clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(source: NamedSequence, n: i64) -> Vec<i64> {
        let mut items = vec![-1];
        source.list(n, &mut items);
        items
    }

    #[test]
    fn divisors_and_factors_are_those_of_trial_division() {
        for n in (-2..300).chain([1031 * 1031, 1031 * 1033, 720_720]) {
            let divisors: Vec<i64> = (1..=n).filter(|d| n % d == 0).collect();
            assert_eq!(list(NamedSequence::Divisors, n), divisors);
            let is_prime = |&d: &i64| d > 1 && (2..d).all(|e| d % e != 0);
            let primes: Vec<i64> = divisors.into_iter().filter(is_prime).collect();
            assert_eq!(list(NamedSequence::PrimeFactors, n), primes);
        }
        let (p, q) = (998_244_353, 1_000_000_007);
        assert_eq!(list(NamedSequence::Divisors, p * q), [1, p, q, p * q]);
        assert_eq!(list(NamedSequence::PrimeFactors, 4 * p * p), [2, p]);
    }

    #[test]
    fn digits_and_bits() {
        assert_eq!(list(NamedSequence::Digits, 1020), [1, 0, 2, 0]);
        assert_eq!(list(NamedSequence::Digits, 0), [0]);
        assert_eq!(list(NamedSequence::Bits, 0b10110), [1, 2, 4]);
        assert!(
            list(NamedSequence::Bits, 0).is_empty() && list(NamedSequence::Digits, -5).is_empty()
        );
    }
}
