//! The words of a position: `17`, `5,7`, `5x100` for copies, `none` and `won`.

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Result, parse};
use grundy_rules::{Program, State, spell};
use num_bigint::BigUint;
use smallvec::SmallVec;

/// The word for a position with no parts.
const NONE: &str = "none";
/// The word for what a `win` leaves.
const WON: &str = "won";
/// The most bits in a number, which is a little over 10,000 digits. A law keeps a node for each digit.
pub(super) const MAX_BITS: u64 = 33_300;
/// More copies than this are kept as one part.
const WRITTEN_OUT: i64 = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum RulePart {
    /// A state and how many copies of it there are, which is at least 1.
    Live(State, i64),
    /// The same, where some number is 2^63 or more. Only a law answers for it.
    Large(Box<[BigUint]>, i64),
    /// The last move was a `win`, so the whole game is over.
    Won,
}

impl RulePart {
    /// One part, of one or more copies.
    pub(super) fn of(numbers: &[BigUint], copies: i64) -> Self {
        let words: Option<State> = numbers.iter().map(|number| number.try_into().ok()).collect();
        words.map_or_else(|| Self::Large(numbers.into(), copies), |state| Self::Live(state, copies))
    }

    /// The state, if it fits in machine words.
    pub(super) fn small(&self) -> Option<&[i64]> {
        if let Self::Live(state, _) = self { Some(state) } else { None }
    }

    /// The numbers of the state, and its copies.
    pub(super) fn numbers(&self) -> Option<(Vec<BigUint>, i64)> {
        match self {
            Self::Live(state, copies) => {
                Some((state.iter().map(|number| number.unsigned_abs().into()).collect(), *copies))
            }
            Self::Large(state, copies) => Some((state.to_vec(), *copies)),
            Self::Won => None,
        }
    }

    /// As [`RulePart::push`], for numbers of any size.
    pub(super) fn push_numbers(parts: &mut Vec<Self>, state: &[BigUint], copies: i64) {
        let (count, each) = if copies > WRITTEN_OUT { (1, copies) } else { (copies, 1) };
        parts.extend((0..count).map(|_| Self::of(state, each)));
    }

    /// Appends `copies` copies of `state`.
    pub(super) fn push(parts: &mut Vec<Self>, state: &[i64], copies: i64) {
        let (count, each) = if copies > WRITTEN_OUT { (1, copies) } else { (copies, 1) };
        parts.extend((0..count).map(|_| Self::Live(State::from_slice(state), each)));
    }
}

pub(super) fn write(parts: &[RulePart]) -> Vec<String> {
    let word = |part: &RulePart| match part {
        RulePart::Live(state, 1) => spell(state),
        RulePart::Live(state, copies) => format!("{}x{copies}", spell(state)),
        RulePart::Large(state, copies) => {
            let numbers: Vec<String> = state.iter().map(BigUint::to_string).collect();
            numbers.join(",") + &if *copies == 1 { String::new() } else { format!("x{copies}") }
        }
        RulePart::Won => WON.to_owned(),
    };
    if parts.is_empty() { vec![NONE.to_owned()] } else { parts.iter().map(word).collect() }
}

/// The numbers of a state may also be separate words, as a judge's input has them.
pub(super) fn read(program: &Program, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<RulePart>> {
    let arity = program.arity();
    let advice = match arity {
        1 => "give a number for each part, such as `17` or `3 4 5`".to_owned(),
        _ => format!("give each part as `{}`, with numbers", program.names().join(",")),
    };
    if words.is_empty() {
        return Err(end.error("the position is missing").with_hint(advice));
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
            let number = parse::natural(piece)?;
            if number.bits() > MAX_BITS {
                return Err(piece.error(format!(
                    "{} is too large: the numbers of rules have at most 10,000 digits",
                    piece.quoted()
                )));
            }
            state.push(number);
        }
        // A word of several numbers, or with copies, must end a state.
        let must_end = state.len() > had + 1 && !word.ends_with(',') || copies.is_some();
        if state.len() > arity || state.len() < arity && must_end {
            let message = format!("a state has {arity} numbers, but this one has {}", state.len());
            return Err(word.error(message).with_hint(advice));
        }
        if state.len() == arity {
            let copies = copies.map_or(Ok(1), count)?;
            match state
                .iter()
                .map(|number| number.to_u64()?.try_into().ok())
                .collect::<Option<State>>()
            {
                Some(words) => RulePart::push(&mut parts, &words, copies),
                None => RulePart::push_numbers(
                    &mut parts,
                    &state.iter().map(Into::into).collect::<Vec<_>>(),
                    copies,
                ),
            }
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
