//! Prime factors, and the places of primes.

use std::sync::OnceLock;

use num_integer::Integer as _;
use primal_sieve::Sieve;

/// The greatest number that a sieve reaches. It then takes 35 MB.
pub const SIEVE_LIMIT: u64 = 1_000_000_000;

/// How many primes are at most `n`, if a sieve reaches that far.
pub fn count_to(n: u64) -> Option<u64> {
    const REACHES: [u64; 5] = [1 << 12, 1 << 18, 1 << 22, 1 << 26, SIEVE_LIMIT];
    static SIEVES: [OnceLock<Sieve>; 5] = [const { OnceLock::new() }; 5];
    let at = REACHES.iter().position(|&reach| n <= reach)?;
    Some(SIEVES[at].get_or_init(|| Sieve::new(REACHES[at] as usize)).prime_pi(n as usize) as u64)
}

/// Appends the prime factors of `n`, with repeats, in ascending order.
pub fn factorise(mut n: u64, factors: &mut Vec<i64>) {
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
