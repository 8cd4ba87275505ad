//! Numerals: `17`, `1_000`, `2.5e3`, `0xff`.

use num_bigint::BigUint;

use crate::number::Nat;
use crate::text::Text;
use crate::{Error, Result};

/// The most decimal digits in a number. The limit in bits also admits 10^1000000 itself.
pub const MAX_DIGITS: usize = 1_000_000;
pub const MAX_BITS: u64 = 3_321_929;

/// Zero if all eight bytes are digits. Otherwise its lowest one is in the first byte that is not.
#[inline]
pub fn non_digits(bytes: u64) -> u64 {
    let digits = bytes ^ 0x3030_3030_3030_3030;
    (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080
}

/// The value of a run of at most 19 digits, which is nearly every number that anyone types.
#[inline]
pub fn plain(word: &[u8]) -> Option<u64> {
    if word.is_empty() || word.len() > 19 {
        return None;
    }
    let (eights, rest) = word.as_chunks::<8>();
    let mut number = 0;
    for &eight in eights {
        // Eight digits at once: pair them up, then the pairs, then the fours.
        let bytes = u64::from_le_bytes(eight);
        if non_digits(bytes) != 0 {
            return None;
        }
        let digits = bytes & 0x0f0f_0f0f_0f0f_0f0f;
        let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        number = number * 100_000_000 + (fours & 0xffff) * 10_000 + (fours >> 32);
    }
    rest.iter().try_fold(number, |number, byte| {
        byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'))
    })
}

/// The length of the decimal literal that `rest` starts with.
pub(crate) fn length(rest: &str) -> usize {
    let run = |from: usize| {
        let run = rest[from..].bytes().take_while(|&b| b.is_ascii_digit() || b == b'_').count();
        from + rest[from..from + run].trim_end_matches('_').len()
    };
    let mut end = run(0);
    for marks in [&["."][..], &["e+", "E+", "e", "E"]] {
        let after = marks.iter().find_map(|mark| rest[end..].strip_prefix(mark));
        if let Some(after) = after.filter(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
            end = run(rest.len() - after.len());
        }
    }
    end
}

/// The base that `0x` or `0b` at the start of `rest` stands for.
pub(super) fn radix(rest: &str) -> Option<u32> {
    match rest.get(..2)? {
        "0x" | "0X" => Some(16),
        "0b" | "0B" => Some(2),
        _ => None,
    }
}

/// The value of a token of the kind [`super::Kind::Number`].
pub fn value(literal: Text<'_>) -> Result<Nat> {
    if let Some(word) = plain(literal.as_bytes()) {
        return Ok(word.into());
    }
    if let Some(radix) = radix(&literal) {
        if literal.len() as u64 * u64::from(radix.ilog2()) > MAX_BITS {
            return Err(too_large(literal));
        }
        let number = BigUint::parse_bytes(&literal.as_bytes()[2..], radix).map(Nat::from);
        let refuse =
            || literal.error(format!("{} is not a number in base {radix}", literal.quoted()));
        return number.ok_or_else(refuse);
    }
    let bare = literal.replace('_', "");
    let (mantissa, exponent) = bare.split_once(['e', 'E']).unwrap_or((&bare, ""));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if fraction.len() == 3 && exponent.is_empty() {
        let message =
            format!("{} could be a fraction or use a point for thousands", literal.quoted());
        return Err(literal.error(message).with_hint("write whole numbers as 1000 or 1_000"));
    }
    let exponent = if exponent.is_empty() { 0 } else { exponent.parse().unwrap_or(usize::MAX) };
    let fraction = fraction.trim_end_matches('0');
    let Some(zeros) = exponent.checked_sub(fraction.len()) else {
        return Err(literal.error(format!("{} is not a whole number", literal.quoted())));
    };
    let digits = [whole, fraction].concat();
    let digits = digits.trim_start_matches('0');
    if digits.len().saturating_add(zeros) > MAX_DIGITS + 1 {
        return Err(too_large(literal));
    }
    let number = decimal(digits.as_bytes()) * BigUint::from(10u8).pow(zeros as u32);
    if number.bits() > MAX_BITS { Err(too_large(literal)) } else { Ok(number.into()) }
}

pub(crate) fn too_large(culprit: Text<'_>) -> Error {
    culprit.error(format!("{} is too large; the limit is {MAX_DIGITS} digits", culprit.quoted()))
}

/// Counts the digits of all the numbers in one text, so that `1e999999` cannot be repeated.
#[derive(Default)]
pub struct DigitCount(u64);

impl DigitCount {
    pub fn add(&mut self, number: &Nat, written: Text<'_>) -> Result<()> {
        self.0 += number.bits();
        if self.0 > 2 * MAX_BITS {
            let limit = 2 * MAX_DIGITS;
            return Err(
                written.error(format!("this is too long; the limit is {limit} digits in all"))
            );
        }
        Ok(())
    }
}

/// Converts by halves, since digit-by-digit conversion is quadratic.
fn decimal(digits: &[u8]) -> BigUint {
    if digits.len() <= 4000 {
        return BigUint::parse_bytes(digits, 10).unwrap_or_default();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    decimal(high) * BigUint::from(10u8).pow(low.len() as u32) + decimal(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_word_parser_agrees_with_the_standard_one() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let mut word: Vec<u8> = (0..rng.usize(1..20)).map(|_| rng.u8(b'0'..=b'9')).collect();
            if rng.bool() {
                let at = rng.usize(..word.len());
                word[at] = rng.u8(..);
            }
            let digits = word.iter().all(u8::is_ascii_digit);
            let expected = digits.then(|| str::from_utf8(&word).unwrap().parse().unwrap());
            assert_eq!(plain(&word), expected, "{word:?}");
        }
    }
}
