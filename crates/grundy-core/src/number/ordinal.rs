//! Ordinals in Cantor normal form: the heaps and values of transfinite Nim.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::Nat;

/// An ordinal built from naturals, `w`, the epsilon numbers `e0`, `e1`, ... and the initial
/// ordinals `w1`, `w2`, ... It prints in Cantor normal form.
///
/// ```
/// # use grundy_core as grundy;
/// use grundy::Ordinal;
/// let (a, b): (Ordinal, Ordinal) = ("1+w*2+w".parse()?, "w^2+w+5".parse()?);
/// assert!(a < b);
/// assert_eq!(a.to_string(), "w*3");
/// assert_eq!(a.nim_sum(&b).to_string(), "w^2+w*2+5");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ordinal(Arc<[Term]>);

/// w^exponent · coefficient. Exponents fall from term to term, and no coefficient is 0.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Term {
    exponent: Exponent,
    coefficient: Nat,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Exponent {
    /// An ordinal A with w^A = A, at which recursion stops.
    Atom(Atom),
    /// Never an atom alone.
    Other(Ordinal),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Atom {
    Epsilon(Nat),
    Initial(Nat),
}

impl Ord for Exponent {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Atom(a), Self::Atom(b)) => a.cmp(b),
            (Self::Other(a), Self::Other(b)) => a.cmp(b),
            (Self::Other(_), Self::Atom(_)) => other.cmp(self).reverse(),
            // Whatever starts with the atom's own term, and is not the atom, is more.
            (Self::Atom(_), Self::Other(b)) => match b.0.first() {
                Some(first) => self.cmp(&first.exponent).then(Ordering::Less),
                None => Ordering::Greater,
            },
        }
    }
}

impl PartialOrd for Exponent {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Ordinal> for Exponent {
    fn from(ordinal: Ordinal) -> Self {
        match &*ordinal.0 {
            [Term { exponent: atom @ Self::Atom(_), coefficient }] if *coefficient == 1 => {
                atom.clone()
            }
            _ => Self::Other(ordinal),
        }
    }
}

impl Ordinal {
    fn term(exponent: Exponent, coefficient: Nat) -> Self {
        Self(
            (!coefficient.is_zero())
                .then_some(Term { exponent, coefficient })
                .into_iter()
                .collect(),
        )
    }

    #[doc(hidden)]
    pub fn natural(number: Nat) -> Self {
        Self::term(Self::default().into(), number)
    }

    /// `w` to the power `exponent`.
    pub(crate) fn omega_to(exponent: Self) -> Self {
        Self::term(exponent.into(), Nat::ONE)
    }

    pub(crate) fn epsilon(index: Nat) -> Self {
        Self::term(Exponent::Atom(Atom::Epsilon(index)), Nat::ONE)
    }

    /// The initial ordinal with an `index` of 1 or more.
    pub(crate) fn initial(index: Nat) -> Self {
        Self::term(Exponent::Atom(Atom::Initial(index)), Nat::ONE)
    }

    /// This ordinal added to itself `count` times, in which all but the first term are absorbed.
    pub(crate) fn times(&self, count: &Nat) -> Self {
        let mut terms = if count.is_zero() { Vec::new() } else { self.0.to_vec() };
        if let Some(first) = terms.first_mut() {
            first.coefficient = &first.coefficient * count;
        }
        Self(terms.into())
    }

    /// Ordinal addition, in which a term absorbs the smaller ones before it.
    pub(crate) fn sum(addends: &[Self]) -> Self {
        let mut terms: Vec<Term> = Vec::new();
        for term in addends.iter().flat_map(|addend| addend.0.iter()) {
            terms.truncate(terms.partition_point(|left| left.exponent >= term.exponent));
            match terms.last_mut().filter(|left| left.exponent == term.exponent) {
                Some(left) => left.coefficient += &term.coefficient,
                None => terms.push(term.clone()),
            }
        }
        Self(terms.into())
    }

    /// Each exponent, unless it is an epsilon number, with its coefficient.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (Option<&Self>, &Nat)> {
        self.0.iter().map(|term| {
            (
                if let Exponent::Other(exponent) = &term.exponent { Some(exponent) } else { None },
                &term.coefficient,
            )
        })
    }

    /// This ordinal as a natural number, if it is finite.
    #[doc(hidden)]
    pub fn finite(&self) -> Option<Nat> {
        match self.0.first() {
            None => Some(Nat::ZERO),
            Some(Term { exponent: Exponent::Other(zero), coefficient }) if zero.0.is_empty() => {
                Some(coefficient.clone())
            }
            Some(_) => None,
        }
    }

    /// The nim sum: the xor of the coefficients of each power of `w`.
    #[must_use]
    pub fn nim_sum(&self, other: &Self) -> Self {
        let mut all: Vec<&Term> = self.0.iter().chain(other.0.iter()).collect();
        all.sort_by(|a, b| b.exponent.cmp(&a.exponent));
        let terms = all.chunk_by(|a, b| a.exponent == b.exponent).map(|like| Term {
            exponent: like[0].exponent.clone(),
            coefficient: like.iter().fold(Nat::ZERO, |sum, term| sum ^ &term.coefficient),
        });
        Self(terms.filter(|term| !term.coefficient.is_zero()).collect())
    }

    /// The distinct powers of two that add up to this ordinal, largest first.
    #[doc(hidden)]
    pub fn powers_of_two(&self) -> impl Iterator<Item = Self> {
        self.0.iter().flat_map(|Term { exponent, coefficient }| {
            let places = (0..coefficient.bits()).rev().filter(|&place| coefficient.bit(place));
            places.map(|place| Self::term(exponent.clone(), &Nat::ONE << place))
        })
    }

    /// Whether `power`, one of [`Ordinal::powers_of_two`] of any ordinal, is among this one's.
    #[doc(hidden)]
    pub fn holds(&self, power: &Self) -> bool {
        power.0.iter().all(|bit| {
            self.0.iter().any(|term| {
                term.exponent == bit.exponent && !(&term.coefficient & &bit.coefficient).is_zero()
            })
        })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.exponent {
            Exponent::Atom(Atom::Epsilon(index)) => write!(f, "e{index}")?,
            Exponent::Atom(Atom::Initial(index)) => write!(f, "w{index}")?,
            Exponent::Other(exponent) => match exponent.to_string().as_str() {
                "0" => return write!(f, "{}", self.coefficient),
                "1" => f.write_str("w")?,
                plain if plain == "w" || exponent.finite().is_some() => write!(f, "w^{plain}")?,
                compound => write!(f, "w^({compound})")?,
            },
        }
        if self.coefficient == 1 { Ok(()) } else { write!(f, "*{}", self.coefficient) }
    }
}

impl fmt::Display for Ordinal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms: Vec<String> = self.0.iter().map(Term::to_string).collect();
        f.pad(&if terms.is_empty() { "0".to_owned() } else { terms.join("+") })
    }
}

impl fmt::Debug for Ordinal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ordinal({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Ordinal {
        text.parse().unwrap_or_else(|error| panic!("{error}"))
    }

    #[test]
    fn sums_reach_normal_form() {
        for (text, normal) in [
            ("1+w", "w"),
            ("w+w", "w*2"),
            ("e0+w1", "w1"),
            ("w^e0", "e0"),
            ("w^(w^e0)*2", "e0*2"),
            ("ω^ω^ω+ε0*0+ω^1*10^3+1e2", "w^(w^w)+w*1000+100"),
            ("w^0*7+W^(1+w)", "w^w"),
            ("ω_1+w0", "w1+w"),
            (
                r"\epsilon_0 + \omega^{\omega+3} + \omega^\omega\cdot 2 + \omega\cdot 4",
                "e0+w^(w+3)+w^w*2+w*4",
            ),
            (r"$\omega_{1} + \varepsilon_{10} \times 2$", "w1+e10*2"),
            ("ε₀ + ω² × 3 + omega·2", "e0+w^2*3+w*2"),
        ] {
            assert_eq!(read(text).to_string(), normal, "{text}");
        }
    }

    #[test]
    fn a_chain_is_in_order_and_prints_as_read() {
        let chain = "0 9 w w+1 w*2 w^2 w^w w^(w+1) w^(w^w) e0 e0+1 e0*2 w^(e0+1) w^(e0*2) \
                     w^(w^(e0+1)) e1 e10 w1 w1+e3 w^(w1+e0) w2";
        let ordinals: Vec<Ordinal> = chain.split(' ').map(read).collect();
        for (i, (a, text)) in ordinals.iter().zip(chain.split(' ')).enumerate() {
            assert_eq!(a.to_string(), text);
            for (j, b) in ordinals.iter().enumerate() {
                assert_eq!(a.cmp(b), i.cmp(&j), "{a} against {b}");
                assert_eq!(a.nim_sum(b).nim_sum(b), *a);
            }
        }
    }
}
