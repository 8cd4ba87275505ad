//! The law of a game: which states lose, or what each is worth, for numbers of any size.

mod subject;
mod text;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::abridge;
use grundy_core::{Budget, Convention, Error, Result};
use grundy_laws::{Aim, Finding, Phrase, Question, Status, Subject, emit};
use serde::Serialize;
pub(crate) use subject::States;

use super::certificate::Certificate;
use crate::game::Game;

/// What [`formula`] should find. The default is the losing states in normal play.
#[derive(Clone, Debug, Default)]
pub struct FormulaOptions {
    convention: Convention,
    values: bool,
    heaps: Option<usize>,
    within: Option<String>,
    check: Option<String>,
    rank: Option<String>,
}

impl FormulaOptions {
    /// Normal or misère play.
    #[must_use]
    pub fn convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// Asks for the value of each state, and not only for which states lose.
    #[must_use]
    pub fn values(self, values: bool) -> Self {
        Self { values, ..self }
    }

    /// Makes one state of so many heaps, from 1 to 8. They are called `a`, `b`, `c` and so on.
    #[must_use]
    pub fn heaps(self, heaps: usize) -> Self {
        Self { heaps: Some(heaps), ..self }
    }

    /// Narrows the states to those that meet a condition, such as `c <= 5`. No move may leave them.
    #[must_use]
    pub fn within(self, condition: impl Into<String>) -> Self {
        Self { within: Some(condition.into()), ..self }
    }

    /// Proves or refutes this formula, instead of looking for one.
    #[must_use]
    pub fn check(self, formula: impl Into<String>) -> Self {
        Self { check: Some(formula.into()), ..self }
    }

    /// Names what falls with each move: expressions with commas between them, in dictionary order.
    #[must_use]
    pub fn rank(self, rank: impl Into<String>) -> Self {
        Self { rank: Some(rank.into()), ..self }
    }
}

/// How a law is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FormulaStatus {
    /// It is true of every state.
    Proved,
    /// It is true in a box, and may fail beyond.
    Observed,
    /// The formula that was to be checked is wrong.
    Refuted,
    /// Nothing fits.
    None,
}

/// The automaton of a law.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Automaton {
    /// How it has numbers written: a base such as `2`, `fibonacci`, `metallic:2` or `recurrence:1,1,1`.
    pub numeration: String,
    /// How many states it has, with the one that rejects for good.
    pub states: usize,
}

/// What [`formula`] found. It serializes as the JSON of `grundy formula --json`, and displays as its text.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Formula {
    /// The game's name.
    pub game: String,
    /// The convention that the law is for.
    pub convention: Convention,
    /// `losing` or `values`.
    pub subject: &'static str,
    /// The names of the numbers of a state.
    pub names: Vec<String>,
    /// The condition on the states, if there is one.
    #[serde(rename = "where")]
    pub within: Option<String>,
    /// Whether the law is proved.
    pub status: FormulaStatus,
    /// An expression in the rule language, if a short one was found.
    pub formula: Option<String>,
    /// The automaton, if there is one.
    pub automaton: Option<Automaton>,
    /// What was proved to fall with each move, in dictionary order.
    pub rank: Option<Vec<String>>,
    /// Without a proof: every state whose numbers are at most this was solved.
    pub checked_to: Option<u64>,
    /// The words of a least state at which a refuted formula fails.
    pub counterexample: Option<Vec<String>>,
    /// What stood in the way of a proof.
    pub obstacle: Option<String>,
    #[serde(skip)]
    pub(crate) finding: Arc<Finding>,
    #[serde(skip)]
    period: Option<Certificate>,
}

/// What [`Formula::emit`] can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// A module with a function `losing` or `value`.
    Python,
    /// The same in C++, for numbers up to 2^62.
    Cpp,
    /// The automaton, for Graphviz.
    Dot,
    /// The automaton and the statements of its proof, for MONA. The law must be in base 2.
    Mona,
    /// The same for Walnut, in any numeration.
    Walnut,
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "python" | "py" => Self::Python,
            "cpp" | "c++" => Self::Cpp,
            "dot" => Self::Dot,
            "mona" => Self::Mona,
            "walnut" => Self::Walnut,
            _ => {
                return Err(Error::input(format!(
                    "`{}` is not one of python, cpp, dot, mona and walnut",
                    abridge(name)
                )));
            }
        })
    }
}

/// Looks for the law of a game, and proves it if it can. When the budget ends, the result says what was
/// established by then. Some games have no law, so give the budget a limit.
///
/// ```
/// use grundy::{Budget, FormulaOptions, FormulaStatus};
///
/// let game = "n -> n-1; n-3; n-4".parse()?;
/// let law = grundy::formula(&game, &FormulaOptions::default(), &Budget::unlimited())?;
/// assert_eq!((law.status, law.formula.as_deref()), (FormulaStatus::Proved, Some("n % 7 in [0, 2]")));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn formula(game: &Game, options: &FormulaOptions, budget: &Budget) -> Result<Formula> {
    let states = States::new(game, options.heaps)?;
    let read = |text: &Option<String>| {
        text.as_deref().map(|text| Phrase::read(&states.program, text)).transpose()
    };
    let rank = options.rank.as_deref().map(|rank| Phrase::read_list(&states.program, rank));
    let subject = if options.values { Subject::Values } else { Subject::Losing };
    let question = Question {
        domain: read(&options.within)?,
        rank: rank.transpose()?.unwrap_or_default(),
        ..Question::new(&states.program, options.convention, subject)
    };
    question.validate()?;
    let (finding, period) = match read(&options.check)? {
        Some(formula) => (
            states
                .require_rules()
                .and_then(|()| grundy_laws::check(&question, &formula, budget))?,
            None,
        ),
        None => states.find(&question, Aim::Formula, budget)?,
    };
    let words = |state: &Vec<num_bigint::BigUint>| {
        let numbers: Vec<Nat> = state.iter().cloned().map(Nat::from).collect();
        let plain = || numbers.iter().map(Nat::to_string).collect();
        game.with_numbers(&numbers).map_or_else(plain, |parts| game.write(&parts))
    };
    let automaton = finding.automaton.as_ref().map(|(automaton, _)| Automaton {
        numeration: automaton.numeration().to_string(),
        states: automaton.states(),
    });
    Ok(Formula {
        game: game.name().to_owned(),
        convention: options.convention,
        subject: if options.values { "values" } else { "losing" },
        names: states.program.names().to_vec(),
        within: options.within.clone(),
        status: match finding.status {
            Status::Proved => FormulaStatus::Proved,
            Status::Observed => FormulaStatus::Observed,
            Status::Refuted => FormulaStatus::Refuted,
            Status::None => FormulaStatus::None,
        },
        formula: finding.formula.as_ref().map(|formula| formula.text().to_owned()),
        automaton,
        rank: finding
            .law
            .as_ref()
            .map(|law| law.rank().iter().map(|part| part.text().to_owned()).collect()),
        checked_to: finding.checked_to.as_ref().and_then(|corner| corner.iter().copied().max()),
        counterexample: finding.counterexample.as_ref().map(words),
        obstacle: finding.obstacle.clone(),
        finding: Arc::new(finding),
        period,
    })
}

impl Formula {
    /// The law as source text for another program.
    pub fn emit(&self, language: Language, budget: &Budget) -> Result<String> {
        let write = match language {
            Language::Python => emit::python,
            Language::Cpp => emit::cpp,
            Language::Dot => emit::dot,
            Language::Mona => emit::mona,
            Language::Walnut => emit::walnut,
        };
        write(&self.finding, budget)
    }

    /// The certificate of a proved law. If a period proved it, this is the certificate of that period.
    pub fn certificate(&self, budget: &Budget) -> Result<Certificate> {
        match (&self.finding.law, &self.period) {
            (None, Some(period)) => Ok(period.clone()),
            _ => self.finding.proof(budget).map(|proof| Certificate::of_law(&proof)),
        }
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Formula");
        fields
            .field("game", &self.game)
            .field("status", &self.status)
            .field("formula", &self.formula)
            .finish_non_exhaustive()
    }
}
