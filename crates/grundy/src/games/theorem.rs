//! What the families that a theorem solves have in common: fixed positions, and limits on reach.

use grundy_core::number::{Nat, parse};
use grundy_core::text::Text;
use grundy_core::{Error, Outcome, Result};
use grundy_engine::found::Found;

use super::family::{Description, Step, Verdict};

/// Work of more steps than this, each a few nanoseconds at best, is refused before it starts.
pub(super) const HOPELESS: f64 = 3e10;

/// Reads one number for each of `names`. `example` is a whole position to imitate.
pub(super) fn numbers<const N: usize>(
    words: &[Text<'_>],
    end: Text<'_>,
    names: [&str; N],
    example: &str,
) -> Result<[Nat; N]> {
    let error = match (names.get(words.len()), words.get(N)) {
        (Some(name), _) => end.error(format!("{name} is missing")),
        (_, Some(extra)) => extra
            .through(words[words.len() - 1])
            .error(format!("a position of this game has {N} numbers, not {}", words.len())),
        _ => {
            let mut numbers = [Nat::ZERO; N];
            for (number, &word) in numbers.iter_mut().zip(words) {
                *number = parse::natural(word)?;
            }
            return Ok(numbers);
        }
    };
    Err(error.with_hint(format!("give {}, as in `{example}`", names.join(", then "))))
}

/// The verdict on a position of one part, whose winning moves reach `winning`.
pub(super) fn verdict<P>(
    lost: bool,
    winning: Found<P>,
    method: &'static str,
) -> Option<Verdict<P>> {
    let winning = winning.map(|to| Step { index: 0, to: vec![to] });
    Some(Verdict { outcome: Outcome::lost_if(lost), value: None, winning, method })
}

/// Some moves, with no claim that they are all.
pub(super) fn some<M>(limit: usize, moves: impl IntoIterator<Item = M>) -> Found<M> {
    let mut found = Found::new(limit);
    found.add_many(None, moves.into_iter());
    found
}

/// A number for estimates of work. Whatever passes a machine word is too large for any.
pub(super) fn size(number: &Nat) -> f64 {
    number.to_u64().map_or(1e30, |word| word as f64)
}

/// Refuses hopeless work. `why` says why no theorem stands in for it.
pub(super) fn afford(steps: f64, why: impl FnOnce() -> String) -> Result<()> {
    if steps < HOPELESS {
        return Ok(());
    }
    Err(Error::out_of_reach(format!("{}, and this position is too large to work through", why()))
        .with_hint("use smaller numbers"))
}

/// Refuses a number past the length at which a theorem's own arithmetic takes too long.
pub(super) fn within_digits(number: &Nat, digits: u64) -> Result<()> {
    if (number.bits() as f64 - 1.0) * std::f64::consts::LOG10_2 <= digits as f64 {
        return Ok(());
    }
    Err(Error::out_of_reach(format!("this game is solved for numbers of up to {digits} digits"))
        .with_hint("use smaller numbers"))
}

/// The least number from `low` to `high` that passes `test`, or `high + 1`. Once a number passes,
/// all larger ones must. It is quickest when the answer is near `low`.
pub(super) fn first_passing(
    mut low: Nat,
    high: &Nat,
    mut test: impl FnMut(&Nat) -> Result<bool>,
) -> Result<Nat> {
    let (mut passing, mut stride) = (high + 1, Nat::ZERO);
    while low < passing {
        let probe = &low + stride.clone().min((&passing - &low) / 2);
        if test(&probe)? {
            passing = probe;
        } else {
            low = probe + 1;
            stride = (stride * 2 + 1).min(passing.clone());
        }
    }
    Ok(passing)
}

/// How an explanation ends.
pub(super) fn conclusion(lost: bool) -> &'static str {
    if lost { "the player to move loses" } else { "the player to move wins" }
}

/// The memory that a list of numbers holds outside itself.
pub(super) fn list_bytes(numbers: &[Nat]) -> usize {
    size_of_val(numbers) + numbers.iter().map(Nat::heap_bytes).sum::<usize>()
}

/// Each heap that is smaller in `to`, with the amount; `None` unless the others are unchanged.
pub(crate) fn takes(from: &[Nat], to: &[Nat]) -> Option<Vec<(usize, Nat)>> {
    let changed = from.iter().zip(to).enumerate().filter(|(_, (from, to))| from != to);
    let takes = changed.map(|(index, (from, to))| Some((index, from.checked_sub(to)?)));
    (from.len() == to.len()).then(|| takes.collect())?
}

/// Puts into words a move that may lower several heaps.
pub(super) fn describe_takes(from: &[Nat], to: &[Nat]) -> Description {
    let takes = takes(from, to).unwrap_or_default().into_iter();
    let takes: Vec<_> = takes.map(|(index, amount)| (index + 1, amount.to_string())).collect();
    let mut phrases: Vec<_> =
        takes.iter().map(|(heap, amount)| format!("{amount} from heap {heap}")).collect();
    let last = phrases.pop().unwrap_or_default();
    let others = if phrases.is_empty() { String::new() } else { phrases.join(", ") + " and " };
    let short: Vec<_> = takes.iter().map(|(heap, amount)| format!("{heap}:{amount}")).collect();
    Description { text: format!("take {others}{last}"), short: Some(short.join(",")) }
}
