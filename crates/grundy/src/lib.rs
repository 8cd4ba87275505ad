//! A solver for impartial games: who wins, how, and why.
//!
//! Solve a position, or a sum of positions of different games:
//!
//! ```
//! use grundy::{Budget, Options, Outcome};
//!
//! let position = "nim 3 4 5".parse()?;
//! let answer = grundy::solve(&position, &Options::default(), &Budget::unlimited())?;
//! assert_eq!(answer.outcome, Outcome::N);
//! assert_eq!(answer.winning[0].text, "take 2 from heap 1");
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | read games and positions | [`Notation`], or `parse`; [`GameInfo`] lists the games |
//! | solve positions | [`solve()`], [`Solver`], and for a judge's file [`batch`] |
//! | study a game | [`Sequence`], [`Tabulation`], [`quotient()`], [`count()`], [`Vertices`], [`Plot`], [`Certificate`] |
//! | find and prove a law | [`formula()`], [`Losing`] |
//! | compare games | [`compare()`], [`Solver::form`], [`Solver::compare_misere`] |
//! | survey many games | [`Sweep`] |
//! | define a game | [`Playable`], or for heaps [`Game::from_fn`]; [`Searcher`] searches a bare [`Ruleset`] |
//! | play | [`Position::moves`], [`play`]; as JSON, [`web`] |
//! | compute with nimbers | [`Nimber`], [`calc()`] |
//!
//! Long work takes a [`Budget`]. The library never prints, keeps no global state, and opens no
//! file unless it is asked to.

#![warn(missing_docs)]

mod game;
mod games;
mod input;
mod notation;
mod present;
mod query;
mod solve;
#[cfg(feature = "system")]
mod system;
#[cfg(test)]
mod testing;
mod theory;

pub use game::{Block, Explanation, Game, GameInfo, Move, Playable, Position};
pub use grundy_core::{
    Budget, Convention, Error, ErrorKind, Loopy, Nimber, Ordinal, Outcome, Progress, Result, Span,
    Value, calc, calc_value,
};
pub use grundy_engine::heaps::kernel::Instructions;
pub use grundy_engine::misere::genus::Genus;
pub use grundy_engine::ruleset::{Moves, Ruleset};
pub use grundy_engine::search::Searcher;
pub use input::edges::FirstLine;
pub use input::graphs::GraphFormat;
pub use notation::Notation;
/// Numbers of any size are those of num-bigint 0.4, which PyO3 also converts.
pub use num_bigint::{BigInt, BigUint};
#[cfg(feature = "plots")]
pub use present::plot::Plot;
pub use present::{play, web};
pub use query::batch;
pub use query::certificate::Certificate;
pub use query::compare::{Comparison, compare};
pub use query::count::{Count, CountOptions, count};
pub use query::form::{MisereComparison, MisereForm};
pub use query::formula::{Automaton, Formula, FormulaOptions, FormulaStatus, Language, formula};
pub use query::losing::{Losing, LosingOptions};
pub use query::options::{MoveList, ValuedMove};
pub use query::quotient::{Generator, Growth, Quotient, quotient};
pub use query::sequence::{
    NearPeriod, PeriodReport, PeriodStatus, Periodicity, Sequence, Sparseness, Summary,
};
pub use query::sweep::{Sweep, SweepRecord, SweepStop};
pub use query::tabulation::{Entry, Subject, Tabulation};
pub use query::vertices::{Vertex, Vertices};
pub use solve::{Answer, Options, Solver, solve};
#[cfg(feature = "system")]
pub use system::default_memory;
