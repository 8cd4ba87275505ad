//! The named sequences that a loop can run over.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive, Zero};
use primal_sieve::Sieve;

use super::primes::factorise;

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

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|named| named.1 == self).map_or("", |named| named.0)
    }

    pub fn called(name: &str) -> Option<Self> {
        let mut known = Self::NAMES.into_iter();
        known.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, sequence)| sequence)
    }

    /// Replaces `items` by the sequence of `n`. The primes are too many to list: see [`Primes`].
    pub fn list(self, n: i64, items: &mut Vec<i64>) {
        items.clear();
        match self {
            Self::Digits if n >= 0 => {
                let heads = std::iter::successors(Some(n), |&n| (n > 9).then_some(n / 10));
                items.extend(heads.map(|head| head % 10));
                items.reverse();
            }
            _ if n < 1 => {}
            Self::Bits => {
                let rests = std::iter::successors(Some(n), |&rest| {
                    Some(rest & (rest - 1)).filter(|&rest| rest > 0)
                });
                items.extend(rests.map(|rest| i64::from(rest.trailing_zeros())));
            }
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

    /// As [`NamedSequence::list`], for a number of any size. There is none if it has over `most` items, or
    /// if what the primes below 2^16 leave of it has over 63 bits.
    pub fn list_large(self, n: &BigInt, most: usize) -> Option<Vec<BigInt>> {
        let (size, mut factors) = (n.magnitude(), Vec::new());
        match self {
            _ if n.is_negative() => return Some(Vec::new()),
            Self::Digits => {
                return Some(size.to_radix_be(10).into_iter().map(BigInt::from).collect());
            }
            Self::Bits => {
                return Some(
                    (0..size.bits()).filter(|&at| size.bit(at)).map(BigInt::from).collect(),
                );
            }
            _ if n.is_zero() => return Some(Vec::new()),
            Self::Primes => return None,
            Self::Divisors | Self::PrimeFactors => {}
        }
        let (mut rest, mut trial): (BigUint, u32) = (size.clone(), 2);
        while rest.bits() > 63 {
            trial = (trial..1 << 16).find(|&trial| (&rest % trial).is_zero())?;
            factors.push(i64::from(trial));
            rest /= trial;
        }
        factorise(rest.to_u64()?, &mut factors);
        let runs = factors.chunk_by(|a, b| a == b);
        if self == Self::PrimeFactors {
            return Some(runs.map(|run| run[0].into()).collect());
        }
        let mut items = vec![BigInt::from(1)];
        for run in runs {
            let more = Some(items.len() * run.len()).filter(|&more| more <= most)?;
            (0..more).for_each(|index| items.push(&items[index] * run[0]));
        }
        items.sort_unstable();
        Some(items)
    }

    /// Whether [`NamedSequence::sieve`] suits the numbers from `low` to `high`.
    pub fn sieves(self, (low, high): (i64, i64)) -> bool {
        matches!(self, Self::Divisors | Self::PrimeFactors) && low >= 1 && high < 1 << 32
    }

    /// Lists the sequences of consecutive `numbers` together, each in no particular order. That
    /// of the i-th is `items[starts[i]..starts[i + 1]]`, and `starts` must begin as zeros.
    pub fn sieve(self, numbers: Range<i64>, items: &mut Vec<i64>, starts: &mut [usize]) {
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

/// A sieve that grows as it is needed, to 35 MB at most.
#[derive(Default)]
pub struct Primes(Mutex<Option<Arc<Sieve>>>);

impl Primes {
    const LIMIT: i64 = 1_000_000_000;

    /// A sieve that reaches `bound`, and perhaps further. There is none past 10^9.
    pub fn up_to(&self, bound: i64) -> Option<Arc<Sieve>> {
        if bound > Self::LIMIT {
            return None;
        }
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fit = kept.take().filter(|sieve| sieve.upper_bound() as i64 >= bound);
        let fresh = || Arc::new(Sieve::new((2 * bound.max(500)).min(Self::LIMIT) as usize));
        Some(kept.insert(fit.unwrap_or_else(fresh)).clone())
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
    fn large_numbers_have_the_sequences_that_words_have() {
        for (_, sequence) in
            NamedSequence::NAMES.into_iter().filter(|it| it.1 != NamedSequence::Primes)
        {
            for n in [-3, 0, 1, 360, 1031 * 1033, i64::MAX] {
                let words = list(sequence, n).into_iter().map(BigInt::from).collect();
                assert_eq!(sequence.list_large(&n.into(), 1000), Some(words));
            }
        }
        assert_eq!(
            NamedSequence::Divisors.list_large(&BigInt::from(10).pow(30), 1000).unwrap().len(),
            31 * 31
        );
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
