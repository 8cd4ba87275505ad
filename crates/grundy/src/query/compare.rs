//! The values of two games of heaps, side by side.

use grundy_core::{Budget, Error, Result};
use serde::Serialize;

use super::sequence::Sequence;
use crate::game::Game;

const MAX_SHIFT: i64 = 64;

/// How the values of two games are related. It serializes as the JSON of `grundy compare --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The names of the games.
    pub games: [String; 2],
    /// The last heap that was asked about.
    pub to: u64,
    /// The first heap at which their values differ, if one does.
    pub first_difference: Option<u64>,
    /// The two values there.
    pub values: Option<[u64; 2]>,
    /// The least s, of up to 64 either way, for which heap n + s of the first game always has the value of heap n of the second.
    pub shift: Option<i64>,
    /// Whether proved periods show that this holds for all heaps.
    pub proved: bool,
}

/// Compares the values of the heaps up to `to`.
///
/// ```
/// let found = grundy::compare(&"0.07".parse()?, &"0.137".parse()?, 1000, &grundy::Budget::unlimited())?;
/// assert_eq!((found.first_difference, found.shift, found.proved), (Some(1), Some(1), true));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn compare(first: &Game, second: &Game, to: u64, budget: &Budget) -> Result<Comparison> {
    let (mut sequences, games) = (
        [Sequence::new(first)?, Sequence::new(second)?],
        [first, second].map(|game| game.name().to_owned()),
    );
    let mut found =
        Comparison { games, to, first_difference: None, values: None, shift: None, proved: false };
    // A shift must be borne out by more heaps than it skips.
    let mut shifts: Vec<i64> =
        (-MAX_SHIFT..=MAX_SHIFT).filter(|shift| 2 * shift.unsigned_abs() <= to).collect();
    let (mut start, mut meter) = (0, budget.meter());
    while start <= to && !shifts.is_empty() && !found.proved {
        let last = to.min(start + start / 4 + 255);
        let agreed = |error: Error| {
            if start > 0 && shifts.contains(&0) {
                error.with_learnt(format!("they agree below heap {start}"))
            } else {
                error
            }
        };
        sequences
            .iter_mut()
            .try_for_each(|sequence| sequence.extend_to(last, budget))
            .map_err(agreed)?;
        for heap in start..=last {
            meter.spend(8 * shifts.len())?;
            let pair = |shift: i64| {
                let earlier = heap.checked_sub(shift.unsigned_abs())?;
                let heaps = if shift > 0 { [heap, earlier] } else { [earlier, heap] };
                Some([0, 1].map(|side| sequences[side].table.get(&heaps[side].into())))
            };
            if let Some([a, b]) =
                pair(0).filter(|[a, b]| a != b && found.first_difference.is_none())
            {
                (found.first_difference, found.values) =
                    (Some(heap), a.to_u64().zip(b.to_u64()).map(Into::into));
            }
            shifts.retain(|&shift| pair(shift).is_none_or(|[a, b]| a == b));
        }
        // Past both preperiods, two periods together fix the differences of both sequences.
        let periods = sequences[0].table.period().zip(sequences[1].table.period());
        found.proved = !shifts.is_empty()
            && periods.is_some_and(|(a, b)| {
                last > a.start.max(b.start) + a.length + b.length + 2 * MAX_SHIFT as u64
            });
        start = last + 1;
    }
    Ok(Comparison { shift: shifts.into_iter().min_by_key(|shift| shift.abs()), ..found })
}
