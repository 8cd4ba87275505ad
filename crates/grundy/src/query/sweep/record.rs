//! What a sweep keeps of one game.

use std::time::Duration;

use grundy_core::{Budget, Convention, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::query::sequence::{PeriodStatus, Periodicity, Sequence};

pub(super) const VERSION: u32 = 1;

/// One line of a sweep's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweepRecord {
    /// The version of the format.
    pub version: u32,
    /// The game's word. For a file of rules it is the rules, on one line.
    pub game: String,
    /// The period, and how it is known.
    #[serde(flatten)]
    pub found: Periodicity,
    /// As in [`PeriodReport`](crate::PeriodReport).
    pub generating_function: Option<String>,
    /// The largest value that was computed, or with a proved period the largest of all. It is
    /// `None` if the values are proved to rise for ever.
    pub largest: Option<u64>,
    /// The last heap that was asked for.
    pub to: u64,
    /// Why the work ended before a proof or that heap, if it did.
    pub stopped: Option<SweepStop>,
    /// Fields that a user or a later release added, which stay in the file.
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

/// Why the work on one game of a sweep ended early.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweepStop {
    /// The kind of limit or fault.
    pub kind: ErrorKind,
    /// The error's message.
    pub message: String,
    /// The limit that was met: seconds if time ran out, and bytes if memory did.
    pub limit: Option<f64>,
}

/// The limits on each game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub(super) to: u64,
    pub(super) time: Duration,
    pub(super) memory: u64,
}

impl Allowance {
    fn limit(&self, kind: ErrorKind) -> Option<f64> {
        match kind {
            ErrorKind::OutOfTime => Some(self.time.as_secs_f64()),
            ErrorKind::OutOfMemory => Some(self.memory as f64),
            _ => None,
        }
    }
}

/// As much of a record as shows whether its game is done.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    settled: u64,
    to: u64,
    stopped: Option<(ErrorKind, f64)>,
}

impl Reach {
    /// Whether more work under `allowance` could add nothing.
    pub(super) fn is_done(&self, allowance: Allowance) -> bool {
        let is_no_looser = |(kind, limit)| allowance.limit(kind).is_none_or(|own| own <= limit);
        self.settled >= allowance.to
            || self.to >= allowance.to && self.stopped.is_none_or(is_no_looser)
    }
}

impl SweepRecord {
    /// Only the end of `budget` itself is an error. Whatever else stops the game is recorded.
    pub(super) fn compute(game: &Game, allowance: Allowance, budget: &Budget) -> Result<Self> {
        let Allowance { to, time, memory } = allowance;
        let own = budget.at_most(time).with_memory(memory).silent();
        let mut sequence = Sequence::new(game)?;
        let (found, generating_function, stopped) =
            match sequence.report(Some(to), Convention::Normal, &own) {
                Ok(report) => (report.found, report.generating_function, report.stopped),
                Err(error) => (sequence.unsettled(), None, Some(error)),
            };
        if stopped.is_some() {
            budget.check()?;
        }
        let stopped = stopped.map(|error| SweepStop {
            kind: error.kind(),
            message: error.message().to_owned(),
            limit: allowance.limit(error.kind()),
        });
        let (game, largest) = (game.identity.to_string(), sequence.largest());
        Ok(Self {
            version: VERSION,
            game,
            found,
            generating_function,
            largest,
            to,
            stopped,
            others: Default::default(),
        })
    }

    pub(super) fn reach(&self) -> Reach {
        let is_proved = self.found.status == PeriodStatus::Proved;
        let stopped =
            self.stopped.as_ref().map(|stop| (stop.kind, stop.limit.unwrap_or(f64::NEG_INFINITY)));
        Reach {
            settled: if is_proved { u64::MAX } else { self.found.computed_to },
            to: self.to,
            stopped,
        }
    }

    /// This record, with the findings of `earlier` if a limit kept it from getting as far.
    pub(super) fn after(self, earlier: Self) -> Self {
        let reach =
            |record: &Self| (record.found.status == PeriodStatus::Proved, record.found.computed_to);
        if reach(&self) >= reach(&earlier) {
            Self { others: earlier.others.into_iter().chain(self.others).collect(), ..self }
        } else if self.stopped.is_some() && self.to >= earlier.to && !reach(&earlier).0 {
            Self { to: self.to, stopped: self.stopped, ..earlier }
        } else {
            earlier
        }
    }
}

impl Sequence {
    /// The largest value of all if a law is proved, and otherwise the largest that was computed.
    fn largest(&self) -> Option<u64> {
        match self.table.law() {
            Some(law) => law.largest()?.to_u64(),
            None => self
                .long_run()
                .map(|run| run.tally().largest())
                .max(self.table.computed().largest().map(u64::from)),
        }
    }
}
