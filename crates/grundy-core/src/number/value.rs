//! The vocabulary of results: conventions, outcomes and values.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Nat, Nimber, Ordinal};
use crate::Error;

/// What happens to a player who has no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// That player loses.
    #[default]
    Normal,
    /// That player wins.
    Misere,
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Outcome {
    /// The next player, who is to move, wins.
    N,
    /// The previous player wins.
    P,
    /// Neither can force a win, so play goes on for ever.
    D,
}

impl Outcome {
    #[doc(hidden)]
    pub fn lost_if(lost: bool) -> Self {
        if lost { Self::P } else { Self::N }
    }

    /// Bouton's rule, given the nim sum's being 0 or 1 and whether any heap exceeds 1.
    #[doc(hidden)]
    pub fn of_nim(sum: Option<u64>, any_large: bool, convention: Convention) -> Self {
        let endgame = convention == Convention::Misere && !any_large;
        Self::lost_if(sum == Some(u64::from(endgame)))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::N => "N",
            Self::P => "P",
            Self::D => "D",
        })
    }
}

impl FromStr for Outcome {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "N" => Ok(Self::N),
            "P" => Ok(Self::P),
            "D" => Ok(Self::D),
            _ => Err(Error::input(format!("`{text}` is not an outcome; use N, P or D"))),
        }
    }
}

/// The value of a position in normal play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// The position plays like a Nim heap of this size.
    Finite(Nimber),
    /// The position plays like a Nim heap of this ordinal size, which is infinite.
    Transfinite(Ordinal),
    /// The position plays like no Nim heap, since it can be kept going for ever.
    Loopy(Loopy),
    /// The player to move can win at once, whatever else is in the sum. It is written `win`.
    Win,
}

impl Value {
    #[doc(hidden)]
    pub const ZERO: Self = Self::Finite(Nimber::ZERO);

    /// The infinite value of a position whose options of Nim heaps' values have the values `exits`.
    #[doc(hidden)]
    pub fn loopy(exits: impl Iterator<Item = Self>) -> Self {
        Self::Loopy(Loopy::new(exits))
    }

    /// The nimber, if the value is finite.
    pub fn nimber(&self) -> Option<&Nimber> {
        match self {
            Self::Finite(nimber) => Some(nimber),
            _ => None,
        }
    }

    /// The size of the equal Nim heap, finite or not.
    #[doc(hidden)]
    pub fn to_ordinal(&self) -> Option<Ordinal> {
        match self {
            Self::Transfinite(size) => Some(size.clone()),
            _ => self.finite().cloned().map(Ordinal::natural),
        }
    }

    #[doc(hidden)]
    pub fn finite(&self) -> Option<&Nat> {
        self.nimber().map(|nimber| &nimber.0)
    }

    #[doc(hidden)]
    pub fn to_u64(&self) -> Option<u64> {
        self.nimber()?.to_u64()
    }

    /// Whether this is more than 1, which keeps misère Nim out of its endgame.
    #[doc(hidden)]
    pub fn is_large(&self) -> bool {
        self.to_u64().is_none_or(|word| word > 1)
    }

    /// The value of the sum of two positions.
    #[doc(hidden)]
    pub fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Self::Finite(a + b),
            (Self::Win, _) | (_, Self::Win) => Self::Win,
            (Self::Loopy(_), Self::Loopy(_)) => Self::Loopy(Loopy::default()),
            (Self::Loopy(loopy), heap) | (heap, Self::Loopy(loopy)) => {
                Self::loopy(loopy.exits().iter().map(|exit| exit.plus(heap)))
            }
            (Self::Transfinite(a), Self::Transfinite(b)) => a.nim_sum(b).into(),
            (Self::Transfinite(a), Self::Finite(b)) | (Self::Finite(b), Self::Transfinite(a)) => {
                a.nim_sum(&Ordinal::natural(b.0.clone())).into()
            }
        }
    }

    /// Who wins a position of this value in normal play.
    #[doc(hidden)]
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Loopy(loopy) if loopy.exits().first() != Some(&Self::ZERO) => Outcome::D,
            _ => Outcome::lost_if(*self == Self::ZERO),
        }
    }
}

impl From<Nat> for Value {
    fn from(size: Nat) -> Self {
        Self::Finite(Nimber(size))
    }
}

impl From<Ordinal> for Value {
    fn from(size: Ordinal) -> Self {
        size.finite().map_or(Self::Transfinite(size), Self::from)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(nimber) => nimber.fmt(f),
            Self::Transfinite(size) => size.fmt(f),
            Self::Loopy(loopy) => loopy.fmt(f),
            Self::Win => f.pad("win"),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Smith's value ∞(K), written `inf(0,2)`: the position plays like no Nim heap, since a player can
/// keep it going for ever, but it has moves to the values in K.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loopy(Arc<[Value]>);

impl Loopy {
    fn new(exits: impl Iterator<Item = Value>) -> Self {
        let mut exits: Vec<Value> = exits.collect();
        exits.sort_by(|a, b| match (a.finite(), b.finite()) {
            (Some(a), Some(b)) => a.cmp(b),
            _ => a.to_ordinal().cmp(&b.to_ordinal()),
        });
        exits.dedup();
        Self(exits.into())
    }

    /// The set K, ascending. None of these values is itself loopy.
    pub fn exits(&self) -> &[Value] {
        &self.0
    }
}

impl fmt::Display for Loopy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exits: Vec<String> = self.0.iter().map(Value::to_string).collect();
        f.pad(&format!("inf({})", exits.join(",")))
    }
}
