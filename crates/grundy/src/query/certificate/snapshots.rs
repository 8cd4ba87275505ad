//! The certificate of a period that a window proved: snapshots, with stretches between them that
//! can each be rechecked alone.
//!
//! The verifier computes the heaps before the first snapshot from nothing. A stretch takes on trust
//! only values of earlier heaps, and each of those is compared with what its own stretch computes.
//! So by induction on the heap, all are right.

use std::fmt;
use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use grundy_core::budget::Lease;
use grundy_core::number::primes::factorise;
use grundy_core::{Budget, Result};
use grundy_engine::heaps::kernel::Mask;
use grundy_engine::heaps::long::Snapshot;
use serde::{Deserialize, Serialize};

use super::stretch::{Checker, Probe};
use super::{game_of, refuted, require};
use crate::query::sequence::Sequence;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SnapshotsClaim {
    game: String,
    period: u64,
    preperiod: u64,
    computed_to: u64,
    mask: u32,
    /// Whether the parity of the heap counts as one more bit under the mask.
    parity: bool,
    /// The values of as many heaps as the widest snapshot needs.
    head: String,
    snapshots: Vec<Written>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    next: u64,
    width: u32,
    latest: String,
}

/// Each value is two little-endian bytes.
fn encode(values: &[u16]) -> String {
    BASE64_STANDARD.encode(values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
}

fn decode(text: &str) -> Result<Vec<u16>> {
    let bytes =
        BASE64_STANDARD.decode(text).map_err(|_| refuted("some values are not in base64"))?;
    let (pairs, rest) = bytes.as_chunks::<2>();
    let values: Vec<u16> = pairs.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    require(
        rest.is_empty() && values.iter().all(|&value| value < 1 << 12),
        "some values are malformed",
    )?;
    Ok(values)
}

impl SnapshotsClaim {
    pub(super) fn new(sequence: &Sequence) -> Option<Self> {
        let run = sequence.long_run().filter(|_| sequence.table.law().is_none())?;
        let period = run.period()?;
        let written = |Snapshot { next, width, latest }: &Snapshot| Written {
            next: *next,
            width: *width as u32,
            latest: encode(latest),
        };
        let needed = run.snapshots().iter().filter(|snapshot| snapshot.next <= period.last_read);
        Some(Self {
            game: sequence.game.stored_name(),
            period: period.length,
            preperiod: period.start,
            computed_to: period.last_read,
            mask: run.mask().bits,
            parity: run.mask().parity.is_some(),
            head: encode(&run.head_values()),
            snapshots: needed.map(written).collect(),
        })
    }

    pub(super) fn verify(&self, budget: &Budget) -> Result<()> {
        let sequence =
            Sequence::new(&game_of(&self.game)?).map_err(|error| refuted(error.message()))?;
        let takes = sequence
            .splitting_takes()
            .ok_or_else(|| refuted("the theorem does not apply to this game"))?;
        let has_one_parity = takes.cycle.is_empty()
            && takes.split.iter().all(|amount| amount % 2 == takes.split[0] % 2);
        require(
            !self.parity || has_one_parity,
            "the parity of the heap cannot count in this game",
        )?;
        let mask = Mask { bits: self.mask, parity: self.parity.then_some(takes.split[0] % 2) };
        let (head, snapshots) = (decode(&self.head)?, self.read_snapshots()?);
        let fits = |snapshot: &Snapshot| {
            let window = snapshot.width + takes.reach();
            (takes.reach() + 1..=head.len()).contains(&snapshot.width)
                && snapshot.latest.len() >= window
                && ((snapshot.width + snapshot.latest.len()) as u64..=self.computed_to)
                    .contains(&snapshot.next)
        };
        let in_order = snapshots.is_sorted_by(|a, b| a.next <= b.next && a.width <= b.width);
        require(
            !snapshots.is_empty() && in_order && snapshots.iter().all(fits),
            "the snapshots do not fit together",
        )?;

        let (start, length) = (self.preperiod, self.period);
        let window = (head.len() + takes.reach()) as u64;
        require(
            length > 0 && start.max(length).max(self.computed_to) < Sequence::MAX_HEAP,
            "the period is out of range",
        )?;
        let settled = (start + window).max(snapshots[0].next).max(head.len() as u64 + window);
        require(
            self.computed_to + 1 == settled + length,
            "`computed_to` is not the bound that the theorem needs",
        )?;

        // A shorter period would divide this one, and so would divide it by some prime.
        let mut primes = Vec::new();
        factorise(length, &mut primes);
        primes.dedup();
        let shifted = |heaps: Range<u64>, by: u64| heaps.start + by..heaps.end + by;
        let lap = start.saturating_sub(1)..settled;
        let mut wanted = vec![lap.clone(), shifted(lap, length), 0..head.len() as u64];
        wanted.extend(
            primes.iter().map(|&prime| shifted(settled - window..settled, length / prime as u64)),
        );
        wanted.extend(
            snapshots
                .iter()
                .map(|snapshot| snapshot.next - snapshot.latest.len() as u64..snapshot.next),
        );
        let count: u64 = wanted.iter().map(|heaps| heaps.end - heaps.start).sum();
        let _lease =
            Lease::new(budget, usize::try_from(count.saturating_mul(2)).unwrap_or(usize::MAX))?;
        let probes: Vec<Probe> = wanted.into_iter().map(Probe::new).collect();
        Checker { takes, mask, head: &head, probes: &probes }.run(
            &snapshots,
            self.computed_to + 1,
            budget,
        )?;

        let mut found = probes.into_iter().map(Probe::into_values);
        let [first, second, true_head] = [(); 3].map(|()| found.next().unwrap_or_default());
        let shorter: Vec<Vec<u16>> = found.by_ref().take(primes.len()).collect();
        let are_true = true_head == head
            && found.zip(&snapshots).all(|(values, snapshot)| values == snapshot.latest);
        require(are_true, "a snapshot does not hold the values of its heaps")?;
        let before = usize::from(start > 0);
        require(first[before..] == second[before..], "the values do not repeat with this period")?;
        require(start == 0 || first[0] != second[0], "the law also holds from an earlier heap")?;
        require(!shorter.iter().any(|values| first.ends_with(values)), "there is a shorter period")
    }

    fn read_snapshots(&self) -> Result<Vec<Snapshot>> {
        let read = |written: &Written| {
            Ok(Snapshot {
                next: written.next,
                width: written.width as usize,
                latest: decode(&written.latest)?,
            })
        };
        self.snapshots.iter().map(read).collect()
    }
}

impl fmt::Display for SnapshotsClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} has period {} from heap {}", self.game, self.period, self.preperiod)
    }
}
