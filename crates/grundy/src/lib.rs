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
//! | study a game | [`Sequence`], [`quotient()`], [`count()`], [`Vertices`], [`Plot`], [`Certificate`] |
//! | survey many games | [`Sweep`] |
//! | define a game | [`Ruleset`] with [`Searcher`], or [`Game::from_fn`] |
//! | play | [`Position::moves`], [`play`]; as JSON, [`web`] |
//! | compute with nimbers | [`Nimber`], [`calc()`] |
//!
//! Long work takes a [`Budget`]. The library never prints, keeps no global state, and opens no
//! file unless it is asked to.

#![warn(missing_docs)]

pub mod batch;
mod certificate;
mod count;
mod explanation;
mod games;
mod notation;
pub mod play;
mod plot;
mod quotient;
mod sequence;
mod solve;
mod sweep;
#[cfg(test)]
mod testing;
mod vertices;
pub mod web;

pub use certificate::Certificate;
pub use count::{Count, CountOptions, count};
pub use explanation::{Block, Explanation};
pub use games::catalogue::GameInfo;
pub use games::edges::FirstLine;
pub use games::{Game, Position};
pub use grundy_core::{
    Budget, Convention, Error, ErrorKind, Loopy, Nimber, Ordinal, Outcome, Progress, Result, Span,
    Value, calc,
};
pub use grundy_engine::heaps::kernel::Instructions;
pub use grundy_engine::misere::genus::Genus;
pub use grundy_engine::ruleset::{Moves, Ruleset};
pub use grundy_engine::search::Searcher;
pub use notation::Notation;
/// Numbers of any size are those of num-bigint 0.4, which PyO3 also converts.
pub use num_bigint::BigUint;
pub use plot::Plot;
pub use quotient::{Generator, Growth, Quotient, quotient};
pub use sequence::{
    NearPeriod, PeriodReport, PeriodStatus, Periodicity, Sequence, Sparseness, Summary,
};
pub use solve::{Answer, Move, Options, Solver, solve};
pub use sweep::{Sweep, SweepRecord, SweepStop};
pub use vertices::{Vertex, Vertices};
