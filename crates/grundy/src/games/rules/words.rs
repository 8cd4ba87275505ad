//! The words of a position: `17`, `5,7`, `5x100` for copies, `none` and `won`.

use grundy_core::number::Nat;
use grundy_core::text::{Text, abridge};
use grundy_core::{Result, parse};
use grundy_rules::{Program, State, spell, state};
use num_bigint::BigUint;
use smallvec::SmallVec;

/// The word for a position with no parts.
const NONE: &str = "none";
/// The word for what a `win` leaves.
const WON: &str = "won";
/// More copies than this are kept as one part.
const WRITTEN_OUT: i64 = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum RulePart {
    /// A state and how many copies of it there are, which is at least 1.
    Live(State, i64),
    /// The last move was a `win`, so the whole game is over.
    Won,
}

impl RulePart {
    pub(super) fn state(&self) -> Option<&[i64]> {
        if let Self::Live(state, _) = self { Some(state) } else { None }
    }

    /// The numbers of the state, and its copies.
    pub(super) fn numbers(&self) -> Option<(Vec<BigUint>, i64)> {
        if let Self::Live(state, copies) = self {
            Some((state::numbers(state), *copies))
        } else {
            None
        }
    }

    /// Appends `copies` copies of `state`.
    pub(super) fn push(parts: &mut Vec<Self>, state: &[i64], copies: i64) {
        let (count, each) = if copies > WRITTEN_OUT { (1, copies) } else { (copies, 1) };
        parts.extend((0..count).map(|_| Self::Live(State::from_slice(state), each)));
    }
}

/// The state of these numbers, unless one is too large.
pub(super) fn state_of(numbers: &[Nat]) -> Option<State> {
    let words: Option<State> =
        numbers.iter().map(|number| number.to_u64()?.try_into().ok()).collect();
    let fits = || numbers.iter().all(|number| number.bits() <= state::MAX_BITS);
    words.or_else(|| fits().then(|| state::of(&numbers.iter().map(Into::into).collect::<Vec<_>>())))
}

pub(super) fn write(program: &Program, parts: &[RulePart]) -> Vec<String> {
    let word = |part: &RulePart| match part {
        RulePart::Live(state, 1) => match spell(state) {
            word if program.has_rest() && parts.len() > 1 && is_bare(&word) => word + ",",
            word => word,
        },
        RulePart::Live(state, copies) => format!("{}x{copies}", spell(state)),
        RulePart::Won => WON.to_owned(),
    };
    if parts.is_empty() { vec![NONE.to_owned()] } else { parts.iter().map(word).collect() }
}

/// Whether `word` is one number, with nothing to show that it is a whole state.
fn is_bare(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains([',', 'x'])
}

/// Reads the words of a position of states of any length. Each word is one part.
fn read_any_length(program: &Program, words: &[Text<'_>]) -> Result<Vec<RulePart>> {
    if let [first, .., last] = words
        && words.iter().all(|word| is_bare(word))
    {
        let [a, b] = [first, last].map(|word| abridge(word));
        let error = first.through(*last).error("these numbers could be one state, or a state each");
        return Err(error.with_hint(format!(
            "write one state with commas, as in `{a},{b}`, and several as `{a}, {b},`"
        )));
    }
    if let Some(pair) = words.windows(2).find(|pair| {
        pair[0].ends_with(',') && is_bare(&pair[1])
            || pair[0].starts_with(['(', '[']) && pair[0].ends_with(',')
    }) {
        return Err(pair[0]
            .through(pair[1])
            .error("a state is one word")
            .with_hint("leave out the spaces after its commas"));
    }
    let mut parts = Vec::new();
    for &word in words.iter().filter(|word| !word.eq_ignore_ascii_case(NONE)) {
        if program.can_win() && word.eq_ignore_ascii_case(WON) {
            parts.push(RulePart::Won);
            continue;
        }
        let (numbers, copies) = word
            .split_once("x")
            .filter(|_| program.repeats())
            .map_or((word, None), |(a, b)| (a, Some(b)));
        let pieces = pieces(numbers, 2).filter(|piece| piece.as_str() != "()");
        let numbers: Vec<Nat> = pieces.map(number).collect::<Result<_>>()?;
        if !program.fits(numbers.len()) {
            let least = program.arity() - 1;
            return Err(word.error(format!(
                "a state has at least {least} numbers, but this one has {}",
                numbers.len()
            )));
        }
        RulePart::push(
            &mut parts,
            &state_of(&numbers).unwrap_or_default(),
            copies.map_or(Ok(1), count)?,
        );
    }
    Ok(parts)
}

fn number(word: Text<'_>) -> Result<Nat> {
    let too_large = || {
        word.error(format!(
            "{} is too large: the numbers of rules have at most 10,000 digits",
            word.quoted()
        ))
    };
    Some(parse::natural(word)?)
        .filter(|number| number.bits() <= state::MAX_BITS)
        .ok_or_else(too_large)
}

/// The numbers of a state may also be separate words, as a judge's input has them.
pub(super) fn read(program: &Program, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<RulePart>> {
    let arity = program.arity();
    let advice = match arity {
        _ if program.has_rest() => {
            "give each part as its numbers with commas, such as `3,4,5`".to_owned()
        }
        1 => "give a number for each part, such as `17` or `3 4 5`".to_owned(),
        _ => format!("give each part as `{}`, with numbers", program.names().join(",")),
    };
    if words.is_empty() {
        return Err(end.error("the position is missing").with_hint(advice));
    }
    if program.has_rest() {
        return read_any_length(program, words);
    }
    let (mut parts, mut state) = (Vec::new(), SmallVec::<[Nat; 4]>::new());
    for &word in words {
        if state.is_empty() && word.eq_ignore_ascii_case(NONE) {
            continue;
        }
        if state.is_empty() && program.can_win() && word.eq_ignore_ascii_case(WON) {
            parts.push(RulePart::Won);
            continue;
        }
        let repeated = word.split_once("x").filter(|_| program.repeats());
        let (numbers, copies) = repeated.map_or((word, None), |(a, b)| (a, Some(b)));
        let had = state.len();
        for piece in pieces(numbers, arity) {
            state.push(number(piece)?);
        }
        // A word of several numbers, or with copies, must end a state.
        let must_end = state.len() > had + 1 && !word.ends_with(',') || copies.is_some();
        if state.len() > arity || state.len() < arity && must_end {
            let message = format!("a state has {arity} numbers, but this one has {}", state.len());
            return Err(word.error(message).with_hint(advice));
        }
        if state.len() == arity {
            let copies = copies.map_or(Ok(1), count)?;
            RulePart::push(&mut parts, &state_of(&state).unwrap_or_default(), copies);
            state.clear();
        }
    }
    match state.len() {
        0 => Ok(parts),
        len => Err(end
            .error(format!("a state has {arity} numbers, but the last one has {len}"))
            .with_hint(advice)),
    }
}

/// The numbers in a word such as `(5,7)`, leaving alone the parentheses of one such as `2*(3+4)`.
fn pieces(word: Text<'_>, arity: usize) -> impl Iterator<Item = Text<'_>> {
    let bare = move |piece| {
        let piece: Text<'_> = piece;
        match piece.matches('(').count().cmp(&piece.matches(')').count()) {
            std::cmp::Ordering::Greater if arity > 1 && piece.starts_with('(') => piece.slice(1..),
            std::cmp::Ordering::Less if arity > 1 && piece.ends_with(')') => {
                piece.slice(..piece.len() - 1)
            }
            _ => piece,
        }
    };
    word.pieces(|c| matches!(c, ',' | ';' | '[' | ']' | '"')).map(bare).filter(|p| !p.is_empty())
}

fn count(word: Text<'_>) -> Result<i64> {
    parse::natural(word)?.to_u64().and_then(|number| number.try_into().ok()).ok_or_else(|| {
        word.error(format!("{} is too large: there must be fewer than 2^63 copies", word.quoted()))
    })
}
