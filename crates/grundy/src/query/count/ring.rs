//! Arithmetic that is exact or under any modulus, with division of numbers known to divide.

use grundy_core::Result;
use grundy_core::number::Nat;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

pub(super) struct Ring {
    modulus: Option<Nat>,
}

/// A positive integer, as `shared * numerator / denominator`. Its primes that divide the modulus
/// are all in `shared`, which is exact, so the denominator has an inverse.
#[derive(Clone)]
pub(super) struct Fraction {
    shared: Nat,
    numerator: Nat,
    denominator: Nat,
}

impl Fraction {
    pub(super) const ONE: Self =
        Self { shared: Nat::ONE, numerator: Nat::ONE, denominator: Nat::ONE };

    /// Roughly the nanoseconds that it takes to scale it.
    pub(super) fn cost(&self) -> usize {
        256 + self.shared.heap_bytes() + self.numerator.heap_bytes()
    }
}

fn gcd(a: &Nat, b: &Nat) -> Nat {
    let (small, large) = (a.min(b), a.max(b));
    let rest = large % small;
    match small.to_u64().zip(rest.to_u64()) {
        Some((a, b)) => a.gcd(&b).into(),
        None => small.big().gcd(&rest.big()).into(),
    }
}

impl Ring {
    pub(super) fn new(modulus: Option<Nat>) -> Self {
        Self { modulus }
    }

    pub(super) fn residue(&self, number: BigInt) -> BigUint {
        match &self.modulus {
            Some(modulus) => number.mod_floor(&BigUint::from(modulus).into()).into_parts().1,
            None => number.into_parts().1,
        }
    }

    /// A number with the same residue, which may be negative.
    pub(super) fn reduce(&self, number: BigInt) -> BigInt {
        match &self.modulus {
            Some(modulus) => match modulus.to_u64() {
                Some(word) => number % word,
                None => number % BigInt::from(BigUint::from(modulus)),
            },
            None => number,
        }
    }

    /// The ring in which a multiple of `whole` can still be divided by it.
    pub(super) fn with_room_for(&self, whole: &Fraction) -> Self {
        Self::new(self.modulus.as_ref().map(|modulus| modulus * &whole.shared))
    }

    /// To divide by `whole`, which has no denominator: what to divide by exactly, and what to multiply by then.
    pub(super) fn reciprocal(&self, whole: &Fraction) -> (Nat, Nat) {
        let inverse =
            |modulus: &Nat| whole.numerator.big().modinv(&modulus.big()).unwrap_or_default().into();
        (whole.shared.clone(), self.modulus.as_ref().map_or(Nat::ONE, inverse))
    }

    fn product(&self, a: &Nat, b: &Nat) -> Nat {
        let Some(modulus) = &self.modulus else { return a * b };
        match [a, b, modulus].map(Nat::to_u64) {
            [Some(a), Some(b), Some(modulus)] => {
                Nat::new((u128::from(a) * u128::from(b) % u128::from(modulus)) as u64)
            }
            _ => a * b % modulus,
        }
    }

    /// Without a modulus, the caller has seen to it that the power is not too large.
    pub(super) fn power(&self, base: &Nat, exponent: &Nat) -> Nat {
        (0..exponent.bits()).rev().fold(Nat::ONE, |power, bit| {
            let square = self.product(&power, &power);
            if exponent.bit(bit) { self.product(&square, base) } else { square }
        })
    }

    /// A positive number as the part made of the modulus's primes, and the rest.
    fn separate(&self, number: &Nat) -> (Nat, Nat) {
        let Some(modulus) = &self.modulus else { return (number.clone(), Nat::ONE) };
        let (mut shared, mut rest, mut common) = (Nat::ONE, number.clone(), gcd(number, modulus));
        while common != 1 {
            (shared, rest) = (shared * &common, rest / &common);
            common = gcd(&rest, &common);
        }
        (shared, rest)
    }

    /// Multiplies by `up / down`, which are positive. The result must be an integer.
    pub(super) fn scale(&self, fraction: &mut Fraction, up: &Nat, down: &Nat) {
        let ((shared_up, up), (shared_down, down)) = (self.separate(up), self.separate(down));
        fraction.shared = &fraction.shared * shared_up / shared_down;
        fraction.numerator = self.product(&fraction.numerator, &up);
        fraction.denominator = self.product(&fraction.denominator, &down);
    }

    /// The sum of `term` and those after it, each the last one scaled by what `next` gives.
    pub(super) fn series<E>(
        &self,
        mut term: Fraction,
        mut next: impl FnMut() -> Result<Option<[Nat; 2]>, E>,
    ) -> Result<Nat, E> {
        // The sum is kept over the current term's denominator, so that one inverse serves.
        let mut sum = self.product(&term.shared, &term.numerator);
        while let Some([up, down]) = next()? {
            let earlier = std::mem::replace(&mut term.denominator, Nat::ONE);
            self.scale(&mut term, &up, &down);
            sum =
                self.product(&sum, &term.denominator) + self.product(&term.shared, &term.numerator);
            term.denominator = self.product(&term.denominator, &earlier);
        }
        let Some(modulus) = &self.modulus else { return Ok(sum) };
        let inverse = term.denominator.big().modinv(&modulus.big()).unwrap_or_default();
        Ok(self.product(&sum, &inverse.into()))
    }
}
