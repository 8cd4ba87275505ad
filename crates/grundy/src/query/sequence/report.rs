//! The search for a period, with what it found even if a limit ended it.

use std::time::Duration;

use grundy_core::{Budget, Convention, Error, ErrorKind, Result};
use serde::Serialize;

use super::{PeriodStatus, Periodicity, Sequence};

/// What [`Sequence::report`] found. It serializes as the JSON of `grundy period --json`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PeriodReport {
    /// The game's name.
    pub game: String,
    /// For rules on several numbers, the kind of the states.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Vec<u32>>,
    /// The period, and how it is known.
    #[serde(flatten)]
    pub found: Periodicity,
    /// The sum of x^h over the losing heaps h, such as `1 + x + x^6/(1 - x^3)`. It needs a proved
    /// period, and at most 10,000 terms.
    pub generating_function: Option<String>,
    /// The limit that ended the work before a proof or the last heap, if one did.
    #[serde(skip)]
    pub stopped: Option<Error>,
    /// Whether the game could run in a window, if it proves sparse. That can prove a period where a
    /// table cannot.
    #[serde(skip)]
    pub may_run_long: bool,
}

impl Sequence {
    /// As [`Sequence::period`], but a spent budget still gives what the values so far show.
    ///
    /// Misère play is refused unless the values settle it, as they do in Nim.
    pub fn report(
        &mut self,
        to: Option<u64>,
        convention: Convention,
        budget: &Budget,
    ) -> Result<PeriodReport> {
        let game = self.game.name().to_owned();
        if convention == Convention::Misere && !self.game.facts().misere_like_nim {
            let message = format!(
                "the values of `{game}` do not settle its misère play, so their period says nothing of it"
            );
            return Err(
                Error::input(message).with_hint("`quotient` finds the period of misère play")
            );
        }
        let (found, stopped) = match self.period(to, budget) {
            Ok(found) => (found, None),
            Err(error) if error.is_limit() && error.kind() != ErrorKind::OutOfReach => {
                // The budget is spent, but reading the values so far takes little more.
                let overtime = budget.overtime(Duration::from_millis(500));
                let Ok(found) = self.periodicity(&overtime) else { return Err(error) };
                let stopped = (found.status != PeriodStatus::Proved).then_some(error);
                (found, stopped)
            }
            Err(error) => return Err(error),
        };
        let generating_function = self.generating_function(convention, budget).unwrap_or(None);
        let (kind, may_run_long) = (self.kind.clone(), self.splitting_takes().is_some());
        Ok(PeriodReport { game, kind, found, generating_function, stopped, may_run_long })
    }
}
