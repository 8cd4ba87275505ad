//! How an answer was found.

use std::fmt;

use grundy_core::Value;
use grundy_engine::heaps::law::LawKind;

/// A way to an outcome or a value. It is displayed as the `method` of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Table,
    Law(LawKind),
    /// A law that is only observed.
    Guess,
    Sieve,
    Search,
    Retrograde,
    Quotient,
    /// Bouton's rule for misère play, applied to values.
    MisereNim,
    /// A move has won the whole sum.
    GameOver,
    NoMove,
    ImmediateWin,
    /// A theorem, by the name that its game gives it.
    Theorem(&'static str),
}

impl Method {
    pub(crate) const FORMULA: Self = Self::Law(LawKind::ClosedForm);
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Table => "table",
            Self::Law(LawKind::Period) => "period",
            Self::Law(LawKind::ClosedForm) => "formula",
            Self::Law(LawKind::Automaton) => "automaton",
            Self::Guess => "guess",
            Self::Sieve => "sieve",
            Self::Search => "search",
            Self::Retrograde => "retrograde",
            Self::Quotient => "quotient",
            Self::MisereNim => "misere-nim",
            Self::GameOver => "game-over",
            Self::NoMove => "no-move",
            Self::ImmediateWin => "immediate-win",
            Self::Theorem(name) => name,
        })
    }
}

/// The value of a part, and how it is known.
pub(crate) type Valued = (Value, Method);
