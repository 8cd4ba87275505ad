//! First-order formulas about natural numbers.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashSet;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::linear::{Linear, Track};
use crate::numeration::Numeration;
use crate::relation::Relation;

/// A formula. It is cheap to clone, and its constructors settle what is plain at sight.
#[derive(Clone, Debug)]
pub struct Formula(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    shape: Shape,
    free: Vec<Track>,
    hash: u64,
    is_opaque: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Truth(bool),
    Test(Test, Linear),
    Holds(Relation, Vec<Track>),
    Not(Formula),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Exists(Track, Formula),
}

/// What is asked of a linear form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Zero,
    NotPositive,
    /// The modulus is at least 2, and the coefficients and the constant are remainders.
    MultipleOf(i64),
}

impl Formula {
    pub(crate) fn new(shape: Shape) -> Self {
        let mut free: Vec<Track> = match &shape {
            Shape::Truth(_) => Vec::new(),
            Shape::Test(_, form) => form.terms.iter().map(|term| term.0).collect(),
            Shape::Holds(_, tracks) => tracks.clone(),
            Shape::Not(inner) => inner.free().to_vec(),
            Shape::All(parts) | Shape::Any(parts) => {
                parts.iter().flat_map(Self::free).copied().collect()
            }
            Shape::Exists(hidden, body) => {
                body.free().iter().copied().filter(|track| track != hidden).collect()
            }
        };
        free.sort_unstable();
        free.dedup();
        let hash = FixedState::default().hash_one(&shape);
        let is_opaque = match &shape {
            Shape::Truth(_) | Shape::Test(..) => false,
            Shape::Holds(relation, _) => relation.rows().is_empty(),
            Shape::Not(inner) | Shape::Exists(_, inner) => inner.is_opaque(),
            Shape::All(parts) | Shape::Any(parts) => parts.iter().any(Self::is_opaque),
        };
        Self(Arc::new(Inner { shape, free, hash, is_opaque }))
    }

    /// Whether it has a relation that a decider adopted.
    pub(crate) fn is_opaque(&self) -> bool {
        self.0.is_opaque
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// The tracks that no quantifier hides, in order.
    pub fn free(&self) -> &[Track] {
        &self.0.free
    }

    pub fn mentions(&self, track: Track) -> bool {
        self.free().binary_search(&track).is_ok()
    }

    pub fn truth(holds: bool) -> Self {
        Self::new(Shape::Truth(holds))
    }

    pub fn is(&self, truth: bool) -> bool {
        *self.shape() == Shape::Truth(truth)
    }

    pub fn holds(relation: &Relation, tracks: &[Track]) -> Self {
        debug_assert_eq!(relation.arity(), tracks.len());
        Self::new(Shape::Holds(relation.clone(), tracks.to_vec()))
    }

    pub fn equal(a: &Linear, b: &Linear) -> Self {
        Self::test(Test::Zero, a - b)
    }

    pub fn at_most(a: &Linear, b: &Linear) -> Self {
        Self::test(Test::NotPositive, a - b)
    }

    pub fn less(a: &Linear, b: &Linear) -> Self {
        Self::at_most(&(a + 1), b)
    }

    pub fn natural(form: &Linear) -> Self {
        Self::test(Test::NotPositive, -form)
    }

    /// A modulus must be positive.
    pub fn test(test: Test, mut form: Linear) -> Self {
        if let Test::MultipleOf(modulus) = test {
            form.terms.iter_mut().for_each(|term| term.1 = term.1.rem_euclid(modulus));
            form.terms.retain(|term| term.1 != 0);
            form.constant = form.constant.mod_floor(&modulus.into());
            return match form.as_number() {
                Some(number) => Self::truth(number.is_zero()),
                None => Self::new(Shape::Test(test, form)),
            };
        }
        if test == Test::Zero && form.terms.first().is_some_and(|term| term.1 < 0) {
            form = -&form;
        }
        let divisor = form.terms.iter().fold(0, |gcd, term| term.1.gcd(&gcd)).max(1);
        if test == Test::Zero && !form.constant.is_multiple_of(&divisor.into()) {
            return Self::truth(false);
        }
        form.terms.iter_mut().for_each(|term| term.1 /= divisor);
        form.constant = Integer::div_ceil(&form.constant, &divisor.into());
        let rises = form.terms.iter().any(|term| term.1 > 0);
        let falls = form.terms.iter().any(|term| term.1 < 0);
        let each = form.terms.iter().map(|term| Linear::track(term.0));
        match test {
            _ if !falls && form.constant.is_positive() => Self::truth(false),
            Test::Zero if form.terms.is_empty() => Self::truth(form.constant.is_zero()),
            Test::NotPositive if !rises && !form.constant.is_positive() => Self::truth(true),
            // A sum of naturals is positive if any of them is, which needs no carries.
            Test::NotPositive if !rises && form.constant.is_one() && form.terms.len() > 1 => {
                Self::any(each.map(|track| Self::natural(&(&track + -1))))
            }
            _ => Self::new(Shape::Test(test, form)),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    /// `neutral` is what no parts at all give.
    fn join(parts: impl IntoIterator<Item = Self>, neutral: bool) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part.shape(), neutral) {
                (Shape::Truth(truth), _) if *truth == neutral => {}
                (Shape::Truth(_), _) => return part,
                (Shape::All(inner), true) | (Shape::Any(inner), false) => {
                    flat.extend_from_slice(inner);
                }
                _ => flat.push(part),
            }
        }
        let mut seen = HashSet::new();
        flat.retain(|part| seen.insert(part.clone()));
        match flat.len() {
            0 => Self::truth(neutral),
            1 => flat.swap_remove(0),
            _ => Self::new(if neutral { Shape::All(flat) } else { Shape::Any(flat) }),
        }
    }

    /// `then` where this formula holds, and elsewhere `otherwise`.
    pub fn choose(&self, then: Self, otherwise: Self) -> Self {
        (self.clone() & then) | (!self.clone() & otherwise)
    }

    /// Holds where just one of the two does.
    pub fn differs_from(&self, other: &Self) -> Self {
        self.choose(!other.clone(), other.clone())
    }

    /// A test with its constant on a hidden track, if the constant is large. There it takes a state
    /// for each digit, and not for each unit.
    pub(crate) fn with_constant_apart(&self, numeration: &Numeration) -> Option<Self> {
        let Shape::Test(test @ (Test::Zero | Test::NotPositive), form) = self.shape() else {
            return None;
        };
        if form.constant.abs() <= BigInt::from(64) {
            return None;
        }
        let sign = if form.constant.is_positive() { 1 } else { -1 };
        let terms = form.terms.iter().copied().chain([(Track::MAX, sign)]).collect();
        let test = Self::new(Shape::Test(*test, Linear { terms, constant: BigInt::zero() }));
        let number = Relation::number(numeration, form.constant.magnitude());
        Some(Self::new(Shape::Exists(Track::MAX, Self::holds(&number, &[Track::MAX]) & test)))
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.hash == other.0.hash && self.shape() == other.shape()
    }
}

impl Eq for Formula {}

impl Hash for Formula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self.shape() {
            Shape::Truth(truth) => Self::truth(!truth),
            Shape::Not(inner) => inner.clone(),
            Shape::Test(Test::NotPositive, form) => Self::test(Test::NotPositive, &-form + 1),
            _ => Self::new(Shape::Not(self)),
        }
    }
}

impl BitAnd for Formula {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Formula {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}
