//! Ways to write natural numbers: base k, Fibonacci digits, and their kin.

use std::fmt;
use std::str::FromStr;

use grundy_core::{Error, Result};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// A numeration in the manner of Parry and Bertrand, given by its greatest word, which is endless
/// and in the end periodic: `999...` in base 10, and `1010...` for Fibonacci digits.
///
/// A word is valid if no tail of it is greater than that. Its *phase* is how far it has just followed
/// the greatest word; any smaller digit sets the phase back to 0. The place `r` is worth the number
/// of valid words of length `r`. So the valid words of one length, in dictionary order, are the
/// numbers from 0 up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numeration {
    greatest: Vec<u8>,
    /// Where `greatest` goes on after its last digit.
    repeat: usize,
}

impl Numeration {
    pub const MAX_RADIX: u8 = 36;
    const MAX_PHASES: usize = 8;

    fn new(greatest: Vec<u8>, repeat: usize) -> Option<Self> {
        let phases = greatest.len();
        let is_sound = repeat < phases
            && phases <= Self::MAX_PHASES
            && (1..Self::MAX_RADIX).contains(&greatest[0])
            && greatest[repeat..].iter().any(|&digit| digit > 0);
        let this = Self { greatest, repeat };
        let tail = |phase| {
            let phases = std::iter::successors(Some(phase), |&at| Some(this.after(at)));
            phases.map(|at| this.greatest[at]).take(2 * Self::MAX_PHASES)
        };
        (is_sound && (1..phases).all(|phase| tail(phase).lt(tail(0)))).then(|| this.clone())
    }

    pub fn base(radix: u64) -> Option<Self> {
        Self::recurrence(&[radix.try_into().ok()?])
    }

    pub fn binary() -> Self {
        Self { greatest: vec![1], repeat: 0 }
    }

    /// Each place is worth `m` times the one below, and once the one below that.
    pub fn metallic(m: u64) -> Option<Self> {
        Self::recurrence(&[m.try_into().ok()?, 1])
    }

    /// Each place is worth these multiples of the places below it, nearest first.
    pub fn recurrence(multiples: &[i64]) -> Option<Self> {
        let digit = |number: i64| u8::try_from(number).ok();
        match *multiples {
            [a, b @ ..0] => {
                Self::new(vec![digit(a.checked_sub(1)?)?, digit((a - 1).checked_add(b)?)?], 1)
            }
            [ref first @ .., last] => {
                let digits = first.iter().copied().chain([last.checked_sub(1)?]).map(digit);
                Self::new(digits.collect::<Option<_>>()?, 0)
            }
            [] => None,
        }
    }

    /// What [`Numeration::recurrence`] takes.
    pub fn multiples(&self) -> Vec<i64> {
        let mut multiples: Vec<i64> = self.greatest.iter().map(|&digit| digit.into()).collect();
        if self.repeat == 1 {
            return vec![multiples[0] + 1, multiples[1] - multiples[0]];
        }
        multiples[self.phases() - 1] += 1;
        multiples
    }

    /// The numerations with short recurrences in which sums are automata, simplest first.
    pub fn pisot() -> Vec<Self> {
        let mut recurrences = Vec::new();
        for a in 1..=10 {
            recurrences.extend((1..=a).chain(2 - a..0).map(|b| vec![a, b]));
        }
        for (length, most) in [(3, 3i64), (4, 1)] {
            let digit = move |code: i64, place| code / (most + 1).pow(place) % (most + 1);
            let word = |code| (0..length).rev().map(|place| digit(code, place)).collect();
            recurrences.extend((0..(most + 1).pow(length)).map(word));
        }
        let numerations = recurrences.iter().filter_map(|multiples| Self::recurrence(multiples));
        let mut numerations: Vec<Self> = numerations.filter(Self::is_pisot).collect();
        numerations.sort_by_key(|it| it.multiples().iter().map(|m| m.abs() + 1).sum::<i64>());
        numerations
    }

    /// Whether, as far as floating point shows, all roots of the recurrence but one are inside the
    /// unit circle. Nothing is proved from this: otherwise the automaton of a sum is never finished.
    fn is_pisot(&self) -> bool {
        let multiples: Vec<f64> = self.multiples().iter().map(|&m| m as f64).collect();
        let root = (0..200).fold(f64::from(Self::MAX_RADIX), |x, _| {
            (x + multiples.iter().rev().fold(0.0, |sum, m| sum / x + m)) / 2.0
        });
        // Dividing the root out leaves a recurrence, all of whose solutions must die away.
        let carry = |sum: &mut f64, m: &f64| {
            *sum = *sum * root - m;
            Some(-*sum)
        };
        let rest: Vec<f64> = multiples[..multiples.len() - 1].iter().scan(1.0, carry).collect();
        let mut terms = vec![1.0];
        for _ in 0..300 {
            terms.push(terms.iter().rev().zip(&rest).map(|(term, m)| term * m).sum());
        }
        terms.iter().rev().take(8).all(|term| term.abs() < 1e-4)
    }

    /// How many digits there are.
    #[inline]
    pub fn radix(&self) -> usize {
        usize::from(self.greatest[0]) + 1
    }

    /// The base, if every word is valid.
    pub fn as_base(&self) -> Option<u64> {
        (self.phases() == 1).then(|| self.radix() as u64)
    }

    /// The `m` of [`Numeration::metallic`].
    pub fn as_metallic(&self) -> Option<u64> {
        (self.repeat == 0 && self.greatest[1..] == [0]).then(|| self.greatest[0].into())
    }

    #[inline]
    pub fn phases(&self) -> usize {
        self.greatest.len()
    }

    /// The greatest digit that `phase` allows.
    #[inline]
    pub(crate) fn most(&self, phase: usize) -> u8 {
        self.greatest[phase]
    }

    /// The phase after that digit.
    #[inline]
    pub(crate) fn after(&self, phase: usize) -> usize {
        if phase + 1 == self.phases() { self.repeat } else { phase + 1 }
    }

    /// The phase after `digit`, if the word is still valid.
    #[inline]
    pub fn step(&self, phase: usize, digit: u8) -> Option<usize> {
        (digit <= self.most(phase))
            .then(|| if digit < self.most(phase) { 0 } else { self.after(phase) })
    }

    /// What the places are worth, from 1 up.
    pub fn places(&self) -> impl Iterator<Item = BigUint> {
        let longer = |words: &Vec<BigUint>| {
            let from = |phase| &words[0] * self.most(phase) + &words[self.after(phase)];
            Some((0..self.phases()).map(from).collect())
        };
        let words = std::iter::successors(Some(vec![BigUint::from(1u8); self.phases()]), longer);
        words.map(|mut words| words.swap_remove(0))
    }

    /// The places that are worth less than 2^62.
    pub fn small_places(&self) -> Vec<u64> {
        self.places().map_while(|place| place.to_u64().filter(|&it| it < 1 << 62)).collect()
    }

    /// The digits, most significant first, with no leading zero.
    pub fn digits(&self, number: &BigUint) -> Vec<u8> {
        if number.is_zero() {
            return Vec::new();
        }
        if let Some(base) = self.as_base() {
            return number.to_radix_be(base as u32);
        }
        let places: Vec<BigUint> = self.places().take_while(|place| place <= number).collect();
        let mut rest = number.clone();
        let digit = |place| {
            let (digit, left) = rest.div_rem(place);
            rest = left;
            digit.to_u8().unwrap_or_default()
        };
        places.iter().rev().map(digit).collect()
    }

    /// The words of `numbers`, padded to one length of at least `length`.
    pub fn words<'a>(
        &self,
        numbers: impl IntoIterator<Item = &'a BigUint>,
        length: usize,
    ) -> Vec<Vec<u8>> {
        let words: Vec<Vec<u8>> = numbers.into_iter().map(|number| self.digits(number)).collect();
        let length = words.iter().map(Vec::len).fold(length, usize::max);
        words.into_iter().map(|word| [vec![0; length - word.len()], word].concat()).collect()
    }

    pub fn number(&self, digits: &[u8]) -> BigUint {
        match self.as_base() {
            Some(base) => BigUint::from_radix_be(digits, base as u32).unwrap_or_default(),
            None => digits.iter().rev().zip(self.places()).map(|(&d, place)| place * d).sum(),
        }
    }

    /// How the numbers are written, to follow the word "in".
    pub fn describe(&self) -> String {
        let places: Vec<String> = self.places().take(6).map(|place| place.to_string()).collect();
        match (self.as_base(), self.as_metallic()) {
            (Some(base), _) => format!("base {base}"),
            (_, Some(1)) => "Fibonacci digits".to_owned(),
            _ => format!("digits worth {}...", places.join(", ")),
        }
    }
}

/// A base as its number, `fibonacci`, `metallic:2`, or `recurrence:1,1,1`.
impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let multiples: Vec<String> = self.multiples().iter().map(i64::to_string).collect();
        match (self.as_base(), self.as_metallic()) {
            (Some(base), _) => write!(f, "{base}"),
            (_, Some(1)) => f.write_str("fibonacci"),
            (_, Some(m)) => write!(f, "metallic:{m}"),
            _ => write!(f, "recurrence:{}", multiples.join(",")),
        }
    }
}

impl FromStr for Numeration {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let numeration = match name.split_once(':') {
            None if name == "fibonacci" => Self::metallic(1),
            None => name.parse().ok().and_then(Self::base),
            Some(("metallic", m)) => m.parse().ok().and_then(Self::metallic),
            Some(("recurrence", list)) => {
                let multiples: Option<Vec<i64>> = list.split(',').map(|m| m.parse().ok()).collect();
                multiples.and_then(|multiples| Self::recurrence(&multiples))
            }
            Some(_) => None,
        };
        let name = grundy_core::text::abridge(name);
        numeration.ok_or_else(|| Error::input(format!("`{name}` is not a numeration")))
    }
}
