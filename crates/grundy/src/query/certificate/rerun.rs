//! The certificate of a period that no pattern of moves states: of an extended code, of coins, or of states of a kind. It is
//! checked by finding the values and the proof again, for rules with the plain walker.

use std::fmt;

use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::law::Evidence;
use grundy_rules::backend::BackendKind;
use serde::{Deserialize, Serialize};

use super::{game_of, refuted, require};
use crate::query::sequence::Sequence;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RerunClaim {
    game: String,
    /// The numbers of the states but their size.
    state_kind: Option<Vec<u32>>,
    period: u64,
    preperiod: u64,
    computed_to: u64,
    values_crc32: String,
}

impl RerunClaim {
    pub(super) fn new(sequence: &Sequence, budget: &Budget) -> Result<Self> {
        let law = sequence.table.law().ok_or_else(|| {
            Error::out_of_reach("no period is proved, so there is no certificate")
        })?;
        let Evidence { period, checksum } = law.evidence(budget)?;
        let (game, state_kind, values_crc32) =
            (sequence.game.stored_name(), sequence.kind.clone(), format!("{checksum:08x}"));
        Ok(Self {
            game,
            state_kind,
            period: period.length,
            preperiod: period.start,
            computed_to: period.last_read,
            values_crc32,
        })
    }

    pub(super) fn verify(&self, budget: &Budget) -> Result<()> {
        let game = game_of(&self.game)?;
        let sequence = match &self.state_kind {
            Some(kind) => Sequence::of_kind_by(&game, kind, BackendKind::Plain),
            None => Sequence::with_instructions(&game, Instructions::Portable),
        };
        let mut sequence = sequence.map_err(|error| refuted(error.message()))?;
        require(
            sequence.table.has_period_test() && game.pattern().is_none(),
            "the theorem does not apply to this game",
        )?;
        sequence.period(Some(self.computed_to), budget)?;
        require(sequence.table.law().is_some(), "the values up to `computed_to` prove no period")?;
        require(
            Self::new(&sequence, budget)? == *self,
            "the values prove another period, or do not match their checksum",
        )
    }
}

impl fmt::Display for RerunClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, period, preperiod, .. } = self;
        match &self.state_kind {
            Some(kind) => write!(
                f,
                "the states of kind {kind:?} of {game} have period {period} from size {preperiod}"
            ),
            None => write!(f, "{game} has period {period} from heap {preperiod}"),
        }
    }
}
