//! Exact natural numbers as people type them: `1_000`, `1e18`, `10^18+7`, `2**64`.

use num_bigint::BigUint;

use super::Nat;
use crate::text::Text;
use crate::{Error, Result};

/// The most decimal digits in a number. The limit in bits also admits 10^1000000 itself.
pub const MAX_DIGITS: usize = 1_000_000;
pub const MAX_BITS: u64 = 3_321_929;
const MAX_DEPTH: usize = 32;
/// Bounds the work that one short word can ask for.
const MAX_OPERATORS: usize = 64;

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

/// Reads the whole of `text` as a natural number.
pub fn natural(text: Text<'_>) -> Result<Nat> {
    if let Some(word) = plain(text.as_bytes()) {
        return Ok(word.into());
    }
    let mut parser = Parser { text, at: 0, operators: 0 };
    let number = parser.sum(0)?;
    if parser.at < text.len() {
        return Err(parser.unexpected());
    }
    Ok(number)
}

/// Reads a parameter that must be at least 1; `what` names it in the error.
pub fn positive(text: Text<'_>, what: &str) -> Result<Nat> {
    let number = natural(text)?;
    if number.is_zero() {
        return Err(text.error(format!("{what} must be at least 1")));
    }
    Ok(number)
}

/// `base` to the power `exponent`, or `None` at once if that passes the limit on size.
pub fn power(base: &Nat, exponent: &Nat) -> Option<Nat> {
    if exponent.is_zero() || *base <= 1 {
        return Some(if exponent.is_zero() { Nat::ONE } else { base.clone() });
    }
    let exponent = u32::try_from(exponent.to_u64()?).ok()?;
    let log = base.to_u64().map_or(base.bits() as f64 - 1.0, |word| (word as f64).log2());
    let result =
        (log * f64::from(exponent) <= MAX_BITS as f64).then(|| base.big().pow(exponent))?;
    (result.bits() <= MAX_BITS).then(|| result.into())
}

struct Parser<'a> {
    text: Text<'a>,
    at: usize,
    operators: usize,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let found = self.text[self.at..].starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn unexpected(&self) -> Error {
        let (word, culprit) = (self.text.quoted(), self.text.char_at(self.at));
        culprit.error(match culprit.as_str() {
            "" if self.at == 0 => "a number is missing here".to_owned(),
            "" => format!("{word} is not a complete number"),
            "-" | "\u{2212}" if self.at == 0 => {
                format!("{word} is negative; numbers here start at 0")
            }
            _ => format!("{word} is not a number; write one like 17, 1_000, 1e18 or 10^18+7"),
        })
    }

    fn too_large(&self, start: usize) -> Error {
        let culprit = self.text.slice(start..self.at);
        culprit
            .error(format!("{} is too large; the limit is {MAX_DIGITS} digits", culprit.quoted()))
    }

    fn bounded(&self, start: usize, number: Nat) -> Result<Nat> {
        if number.bits() > MAX_BITS { Err(self.too_large(start)) } else { Ok(number) }
    }

    fn sum(&mut self, depth: usize) -> Result<Nat> {
        let start = self.at;
        self.eat("+");
        let (mut added, mut taken) = (self.product(depth)?, Nat::ZERO);
        loop {
            if self.eat("+") {
                added += self.product(depth)?;
            } else if self.eat("-") {
                taken += self.product(depth)?;
            } else {
                let whole = self.text.slice(start..self.at);
                let negative = || whole.error(format!("{} is negative", whole.quoted()));
                return self.bounded(start, added.checked_sub(&taken).ok_or_else(negative)?);
            }
        }
    }

    fn product(&mut self, depth: usize) -> Result<Nat> {
        let start = self.at;
        let mut product = self.power(depth)?;
        while self.eat("*") {
            let factor = self.power(depth)?;
            product = self.bounded(start, product * factor)?;
        }
        Ok(product)
    }

    fn power(&mut self, depth: usize) -> Result<Nat> {
        self.operators += 1;
        if depth > MAX_DEPTH || self.operators > MAX_OPERATORS {
            return Err(self.text.char_at(self.at).error(format!(
                "a number may have at most {MAX_OPERATORS} terms, nested {MAX_DEPTH} deep"
            )));
        }
        let start = self.at;
        let base = if self.eat("(") {
            let inner = self.sum(depth + 1)?;
            if !self.eat(")") {
                return Err(self.unexpected());
            }
            inner
        } else {
            self.literal()?
        };
        if self.eat("^") || self.eat("**") {
            let exponent = self.power(depth + 1)?;
            return power(&base, &exponent).ok_or_else(|| self.too_large(start));
        }
        Ok(base)
    }

    fn digits(&mut self) -> Result<String> {
        let rest = &self.text.as_str()[self.at..];
        if !rest.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self.unexpected());
        }
        let end = rest.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(rest.len());
        let run = rest[..end].trim_end_matches('_');
        self.at += run.len();
        Ok(run.replace('_', ""))
    }

    fn literal(&mut self) -> Result<Nat> {
        let start = self.at;
        let whole = self.digits()?;
        let fraction = if self.eat(".") { self.digits()? } else { String::new() };
        let has_exponent = self.eat("e") || self.eat("E");
        let exponent = if has_exponent {
            self.eat("+");
            self.digits()?.parse().unwrap_or(usize::MAX)
        } else {
            0
        };
        let literal = self.text.slice(start..self.at);
        if fraction.len() == 3 && !has_exponent {
            return Err(literal
                .error(format!(
                    "{} could be a fraction or use a point for thousands",
                    literal.quoted()
                ))
                .with_hint("write whole numbers as 1000 or 1_000"));
        }
        let fraction = fraction.trim_end_matches('0');
        let Some(zeros) = exponent.checked_sub(fraction.len()) else {
            return Err(literal.error(format!("{} is not a whole number", literal.quoted())));
        };
        let digits = whole + fraction;
        let digits = digits.trim_start_matches('0');
        if digits.len().saturating_add(zeros) > MAX_DIGITS + 1 {
            return Err(self.too_large(start));
        }
        let scale = BigUint::from(10u8).pow(zeros as u32);
        self.bounded(start, (decimal(digits.as_bytes()) * scale).into())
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

    fn read(text: &str) -> Result<String> {
        natural(Text::new(text)).map(|number| number.to_string())
    }

    #[test]
    fn every_spelling_is_exact() {
        for (text, number) in [
            ("1_000_000", "1000000"),
            ("10^18+7", "1000000000000000007"),
            ("2**64", "18446744073709551616"),
            ("1e23", "100000000000000000000000"),
            ("2.5E+3", "2500"),
            ("3*10^2-1", "299"),
            ("2^3^2", "512"),
            ("(1+2)*4", "12"),
            ("007", "7"),
            ("12.0", "12"),
            ("1^10^100", "1"),
        ] {
            assert_eq!(read(text).unwrap(), number, "{text}");
        }
        let long = "1234567890".repeat(1001);
        assert_eq!(read(&long).unwrap(), long);
    }

    #[test]
    fn faults_are_named() {
        let deep = "(".repeat(10_000);
        for (text, fault) in [
            ("10^10^10", "too large"),
            ("1e99999999999999999999", "too large"),
            ("-3", "negative"),
            ("3-5", "negative"),
            ("1.5", "not a whole number"),
            ("1.000", "thousands"),
            ("10^", "not a complete"),
            ("12é", "not a number"),
            ("", "missing"),
            (&deep, "nested"),
        ] {
            assert!(read(text).unwrap_err().message().contains(fault), "{text}");
        }
    }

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
