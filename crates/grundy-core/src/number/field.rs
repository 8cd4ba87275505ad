//! Nim multiplication at any size.
//!
//! The numbers below F = 2^w, with w a power of two, form a field, and F⊗F = F xor F/2 (Conway).
//! So a number of 2w bits is a1·F + a0, and a product takes three products of half the size and one
//! by F/2. Sixteen bits are multiplied by logarithms.

use std::sync::LazyLock;

use num_bigint::BigUint;

use super::Nat;
use crate::budget::Meter;
use crate::{Budget, Result};

/// How many nonzero numbers have 16 bits.
const ORDER: usize = 0xffff;
/// Its powers are all of them.
const GENERATOR: u64 = 258;

struct Logarithms {
    of: Vec<u16>,
    /// Two laps of the powers of the generator, so that logarithms add without reduction.
    powers: Vec<u16>,
}

static LOGARITHMS: LazyLock<Logarithms> = LazyLock::new(|| {
    // Multiplying by the generator is linear, so its action on each byte will do.
    let images = |shift: u32| -> Vec<u16> {
        (0..256).map(|byte| Bits.product(byte << shift, GENERATOR, 16) as u16).collect()
    };
    let (low, high) = (images(0), images(8));
    let next = |&power: &u16| Some(low[usize::from(power & 255)] ^ high[usize::from(power >> 8)]);
    let powers: Vec<u16> = std::iter::successors(Some(1), next).take(2 * ORDER).collect();
    let mut of = vec![0; ORDER + 1];
    (0..ORDER).for_each(|exponent| of[usize::from(powers[exponent])] = exponent as u16);
    Logarithms { of, powers }
});

/// A small field, and the fields up to 64 bits that are built on it.
trait Base {
    const BITS: u32;

    fn base_product(&self, a: u64, b: u64) -> u64;

    fn product(&self, a: u64, b: u64, bits: u32) -> u64 {
        if (a | b) >> Self::BITS == 0 {
            return self.base_product(a, b);
        }
        let half = bits / 2;
        let [(a0, a1), (b0, b1)] = [a, b].map(|x| (x & ((1 << half) - 1), x >> half));
        let (low, high) = (self.product(a0, b0, half), self.product(a1, b1, half));
        let middle = self.product(a0 ^ a1, b0 ^ b1, half);
        ((middle ^ low) << half) | (low ^ self.by_top_bit(high, half))
    }

    /// The product of `a` and 2^(bits - 1).
    fn by_top_bit(&self, a: u64, bits: u32) -> u64 {
        if bits <= Self::BITS {
            return self.base_product(a, 1 << (bits - 1));
        }
        let half = bits / 2;
        let (a0, a1) = (a & ((1 << half) - 1), a >> half);
        (self.by_top_bit(a0 ^ a1, half) << half) | self.by_top_bit(self.by_top_bit(a1, half), half)
    }
}

struct Bits;

impl Base for Bits {
    const BITS: u32 = 1;

    fn base_product(&self, a: u64, b: u64) -> u64 {
        a & b
    }
}

impl Base for Logarithms {
    const BITS: u32 = 16;

    fn base_product(&self, a: u64, b: u64) -> u64 {
        let log = |x: u64| usize::from(self.of[x as usize]);
        if a == 0 || b == 0 { 0 } else { self.powers[log(a) + log(b)].into() }
    }
}

/// Arithmetic within a budget.
pub struct Field<'a> {
    base: &'static Logarithms,
    meter: Meter<'a>,
}

/// The bits of the least field that holds `a`.
fn width(a: &Nat) -> u64 {
    a.bits().next_power_of_two()
}

fn limbs(a: &Nat, len: usize) -> Vec<u64> {
    let mut limbs = a.big().to_u64_digits();
    limbs.resize(len, 0);
    limbs
}

fn join(limbs: &[u64]) -> Nat {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect()).into()
}

fn xor(into: &mut [u64], other: &[u64]) {
    into.iter_mut().zip(other).for_each(|(limb, other)| *limb ^= other);
}

/// The low and the high half of `a`, and the bits in each.
fn halves(a: &Nat) -> (Nat, Nat, u64) {
    let half = width(a) / 2;
    let high = a >> half;
    (a ^ (&high << half), high, half)
}

impl<'a> Field<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { base: &LOGARITHMS, meter: budget.meter() }
    }

    pub fn product(&mut self, a: &Nat, b: &Nat) -> Result<Nat> {
        if let Some((a, b)) = a.to_u64().zip(b.to_u64()) {
            self.meter.spend(16)?;
            return Ok(self.base.product(a, b, 64).into());
        }
        // A number from a smaller field multiplies each piece of its own size separately.
        let (small, large) = (a.min(b), a.max(b));
        let len = width(small).div_ceil(64) as usize;
        let total = (large.bits().div_ceil(64) as usize).next_multiple_of(len);
        let (small, large) = (limbs(small, len), limbs(large, total));
        let (mut out, mut scratch) = (vec![0; total], vec![0; 3 * len]);
        for (piece, out) in large.chunks(len).zip(out.chunks_mut(len)) {
            self.multiply(piece, &small, out, &mut scratch)?;
        }
        Ok(join(&out))
    }

    fn multiply(
        &mut self,
        a: &[u64],
        b: &[u64],
        out: &mut [u64],
        scratch: &mut [u64],
    ) -> Result<()> {
        if let ([a], [b]) = (a, b) {
            out[0] = self.base.product(*a, *b, 64);
            return self.meter.spend(16);
        }
        let half = a.len() / 2;
        let ((a0, a1), (b0, b1)) = (a.split_at(half), b.split_at(half));
        let (low, high) = out.split_at_mut(half);
        let (own, scratch) = scratch.split_at_mut(2 * half);
        let (x, y) = own.split_at_mut(half);
        for at in 0..half {
            (x[at], y[at]) = (a0[at] ^ a1[at], b0[at] ^ b1[at]);
        }
        self.multiply(x, y, high, scratch)?;
        self.multiply(a0, b0, low, scratch)?;
        self.multiply(a1, b1, x, scratch)?;
        self.raise(x)?;
        xor(high, low);
        xor(low, x);
        Ok(())
    }

    /// Multiplies `a` by its own top bit.
    fn raise(&mut self, a: &mut [u64]) -> Result<()> {
        if let [a] = a {
            *a = self.base.by_top_bit(*a, 64);
            return self.meter.spend(8);
        }
        let (low, high) = a.split_at_mut(a.len() / 2);
        xor(low, high);
        low.swap_with_slice(high);
        self.raise(high)?;
        self.raise(low)?;
        self.raise(low)
    }

    /// The product of `a`, which has at most `bits` bits, and 2^(bits - 1).
    fn by_top_bit(&mut self, a: &Nat, bits: u64) -> Result<Nat> {
        if let Some(a) = a.to_u64().filter(|_| bits <= 64) {
            return Ok(self.base.by_top_bit(a, bits as u32).into());
        }
        let mut limbs = limbs(a, bits as usize / 64);
        self.raise(&mut limbs).map(|()| join(&limbs))
    }

    /// The inverse of `a`, or 0 for 0. Multiplying by the conjugate gives a number of half the size.
    pub fn inverse(&mut self, a: &Nat) -> Result<Nat> {
        if *a <= 1 {
            return Ok(a.clone());
        }
        let (a0, a1, half) = halves(a);
        let square = self.product(&a1, &a1)?;
        let norm = self.product(&a0, &(&a0 ^ &a1))? ^ self.by_top_bit(&square, half)?;
        let scale = self.inverse(&norm)?;
        self.product(&(a ^ a1), &scale)
    }

    /// Squaring is linear: the square of a1·F + a0 is a1²·F + (a0² xor a1²⊗F/2).
    pub fn sqrt(&mut self, a: &Nat) -> Result<Nat> {
        if *a <= 1 {
            return Ok(a.clone());
        }
        self.meter.spend(16)?;
        let (a0, a1, half) = halves(a);
        let low = a0 ^ self.by_top_bit(&a1, half)?;
        Ok((&self.sqrt(&a1)? << half) | self.sqrt(&low)?)
    }

    pub fn power(&mut self, a: &Nat, exponent: &Nat) -> Result<Nat> {
        if a.is_zero() {
            return Ok(u64::from(exponent.is_zero()).into());
        }
        let exponent = exponent % ((&Nat::ONE << width(a)) - 1);
        (0..exponent.bits()).rev().try_fold(Nat::ONE, |power, bit| {
            let square = self.product(&power, &power)?;
            if exponent.bit(bit) { self.product(&square, a) } else { Ok(square) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Nimber;
    use crate::number::mex;

    fn draw(rng: &mut fastrand::Rng) -> Nimber {
        let bits = rng.u64(1..1200) >> rng.u8(..6);
        Nimber(Nat::from_bits((0..bits).filter(|_| rng.bool())))
    }

    #[test]
    fn products_follow_the_mex_definition() {
        const SIZE: usize = 40;
        let (mut table, mut seen) = ([[0u32; SIZE]; SIZE], Vec::new());
        for (a, b) in (0..SIZE).flat_map(|a| (0..SIZE).map(move |b| (a, b))) {
            let options = (0..a * b).map(|at| (at / b, at % b));
            table[a][b] =
                mex(options.map(|(x, y)| table[x][b] ^ table[a][y] ^ table[x][y]), &mut seen);
            let product = Nimber::from(a as u64) * Nimber::from(b as u64);
            assert_eq!(product.to_u64(), Some(table[a][b].into()), "{a} * {b}");
        }
    }

    /// These rules, with the field's laws, fix every product.
    #[test]
    fn fermat_powers_multiply_as_conway_showed() {
        let mut rng = fastrand::Rng::with_seed(1);
        for bits in (0..13).map(|log| 1 << log) {
            let fermat = Nimber(&Nat::ONE << bits);
            assert_eq!((&fermat * &fermat).0, &fermat.0 ^ (&fermat.0 >> 1));
            let below = Nimber(Nat::from_bits((0..bits).filter(|_| rng.bool())));
            assert_eq!((&fermat * &below).0, &fermat.0 * &below.0);
        }
        let top = Nimber::from(u64::MAX);
        assert_eq!((&top * &top).to_u64(), Some(0x9caf_97a4_9cfc_97f7));
        for _ in 0..200 {
            let (a, b) = (rng.u64(..), rng.u64(..) >> rng.u8(..64));
            assert_eq!(LOGARITHMS.product(a, b, 64), Bits.product(a, b, 64));
        }
    }

    #[test]
    fn nimbers_of_any_size_form_a_field() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let [a, b, c] = [(); 3].map(|()| draw(&mut rng));
            assert_eq!(&(&a * &b) * &c, &a * &(&b * &c));
            assert_eq!(&a * &(&b + &c), &b * &a + &a * &c);
            assert_eq!(a.sqrt().pow(2u8), a);
            assert_eq!(
                a.inverse().map(|inverse| &inverse * &a),
                (a != Nimber::ZERO).then(|| 1.into())
            );
            let exponent = rng.u8(..20);
            let power = (0..exponent).fold(Nimber::from(1), |power, _| &power * &a);
            assert_eq!(a.pow(exponent), power);
        }
    }
}
