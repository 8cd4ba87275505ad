//! What the games share whose part is several heaps at once.

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Result, parse};

use super::step::Description;

/// Reads one number for each of `names`. `example` is a whole position to imitate.
pub(crate) fn read<const N: usize>(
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

/// The memory that a list of numbers holds outside itself.
pub(crate) fn list_bytes(numbers: &[Nat]) -> usize {
    size_of_val(numbers) + numbers.iter().map(Nat::heap_bytes).sum::<usize>()
}

/// Each heap that is smaller in `to`, with the amount; `None` unless the others are unchanged.
pub(crate) fn takes(from: &[Nat], to: &[Nat]) -> Option<Vec<(usize, Nat)>> {
    let changed = from.iter().zip(to).enumerate().filter(|(_, (from, to))| from != to);
    let takes = changed.map(|(index, (from, to))| Some((index, from.checked_sub(to)?)));
    (from.len() == to.len()).then(|| takes.collect())?
}

/// Puts into words a move that may lower several heaps.
pub(crate) fn describe_takes(from: &[Nat], to: &[Nat]) -> Description {
    let takes = takes(from, to).unwrap_or_default().into_iter();
    let takes: Vec<_> = takes.map(|(index, amount)| (index + 1, amount.to_string())).collect();
    let mut phrases: Vec<_> =
        takes.iter().map(|(heap, amount)| format!("{amount} from heap {heap}")).collect();
    let last = phrases.pop().unwrap_or_default();
    let others = if phrases.is_empty() { String::new() } else { phrases.join(", ") + " and " };
    let short: Vec<_> = takes.iter().map(|(heap, amount)| format!("{heap}:{amount}")).collect();
    Description { text: format!("take {others}{last}"), short: Some(short.join(",")) }
}
