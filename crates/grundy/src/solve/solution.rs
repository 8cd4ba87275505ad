//! What a strategy finds, before it is put into words.

use grundy_core::{Error, Outcome, Value};
use grundy_engine::found::Found;

use crate::game::{Method, Part, Position, Step, Valued};

/// Winning moves, each with the number of the term that it is made in.
pub(super) type Winning = Found<(usize, Step<Part>)>;

pub(super) struct Solution {
    pub(super) outcome: Outcome,
    pub(super) value: Option<Value>,
    pub(super) winning: Winning,
    pub(super) methods: Methods,
    pub(super) grounds: Grounds,
}

/// What settled the outcome, as far as an explanation needs it.
pub(super) enum Grounds {
    Theorem,
    /// The value of each part.
    Values(Vec<Valued>),
    /// The same, where play can circle.
    LoopyValues(Vec<Valued>),
    /// Every position that play can reach was listed.
    Retrograde {
        positions: usize,
        distance: Option<u32>,
    },
    Quotient,
    /// The parts are heaps of a built-in game, or become so.
    PlainHeaps,
    /// The position with its heaps written out, and the solution of that.
    Guise(Box<(Position, Solution)>),
    Search,
}

/// The methods that an answer used, each once, in the order of first use.
#[derive(Default)]
pub(super) struct Methods(Vec<Method>);

impl Methods {
    pub(super) fn add(&mut self, method: Method) {
        if !self.0.contains(&method) {
            self.0.push(method);
        }
    }

    pub(super) fn are_proved(&self) -> bool {
        !self.0.contains(&Method::Guess)
    }

    pub(super) fn add_all(&mut self, values: &[Valued]) {
        values.iter().for_each(|&(_, method)| self.add(method));
    }
}

impl From<Method> for Methods {
    fn from(method: Method) -> Self {
        Self(vec![method])
    }
}

impl std::fmt::Display for Methods {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut methods = self.0.iter();
        methods.next().map_or(Ok(()), |first| first.fmt(f))?;
        methods.try_for_each(|method| write!(f, " + {method}"))
    }
}

/// The value of the sum of some parts.
pub(super) fn total(values: &[Valued]) -> Value {
    // The sum of many ordinals is long, so it is made of halves.
    match values.split_at(values.len() / 2) {
        (left, right) if left.len() > 8 => total(left).plus(&total(right)),
        _ => values.iter().fold(Value::ZERO, |sum, (value, _)| sum.plus(value)),
    }
}

/// Adds to an error that the outcome, at least, is known.
pub(super) fn with_outcome(error: Error, outcome: Outcome) -> Error {
    error.with_learnt(match outcome {
        Outcome::N => "the player to move wins",
        Outcome::P => "the player to move loses",
        Outcome::D => "the game is drawn",
    })
}
