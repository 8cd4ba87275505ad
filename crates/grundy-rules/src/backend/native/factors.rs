//! Prime factors from a sieve, which grows once it is asked often enough to pay for itself.

use grundy_core::number::primes::factorise;

/// The greatest number that is sieved, which takes 128 MB.
const LIMIT: i64 = 1 << 27;

#[derive(Default)]
pub(super) struct Factors {
    /// The least prime factor of each odd number, or 0 if it is a prime or 1.
    least: Vec<u16>,
    calls: i64,
}

impl Factors {
    pub(super) fn bytes(&self) -> usize {
        2 * self.least.capacity()
    }

    /// Replaces `factors` by those of `n`, which is positive, in rising order and with repeats. The sieve may take `room` bytes.
    #[inline]
    pub(super) fn list(&mut self, n: i64, room: usize, factors: &mut Vec<i64>) {
        factors.clear();
        self.calls += 1;
        if n / 2 >= self.least.len() as i64 {
            let reach = n.saturating_mul(2).clamp(1 << 12, LIMIT);
            if n >= LIMIT || n > 64 * self.calls + (1 << 12) || reach as usize > room {
                return factorise(n as u64, factors);
            }
            self.sieve(reach as usize / 2);
        }
        factors.extend((0..n.trailing_zeros()).map(|_| 2));
        let mut rest = (n >> n.trailing_zeros()) as u32;
        while let factor @ 1.. = u32::from(self.least[rest as usize / 2]) {
            factors.push(factor.into());
            rest /= factor;
        }
        factors.extend((rest > 1).then_some(i64::from(rest)));
    }

    /// Extends the table to `len` odd numbers, a piece that fits the cache at a time.
    fn sieve(&mut self, len: usize) {
        let primes: Vec<usize> = primal_sieve::Primes::all()
            .skip(1)
            .take_while(|prime| prime * prime <= 2 * len)
            .collect();
        let known = self.least.len();
        self.least.reserve_exact(len - known);
        self.least.resize(len, 0);
        for start in (known..len).step_by(1 << 16) {
            let piece = &mut self.least[start..len.min(start + (1 << 16))];
            for &prime in primes.iter().rev() {
                let first =
                    (prime * prime / 2).max(start + (prime / 2 + prime - start % prime) % prime);
                piece
                    .iter_mut()
                    .skip(first - start)
                    .step_by(prime)
                    .for_each(|least| *least = prime as u16);
            }
        }
    }
}
