//! Take-and-break codes beyond hexadecimal: any numbers of heaps, conditions on their sizes, and moves that add counters.

mod options;
mod read;
mod values;

use std::fmt;

use grundy_core::number::Nat;
pub use values::Knapsack;

use super::code::Code;
use super::kernel::Takes;

/// What the heaps that a move leaves must be like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Any,
    Distinct,
    NotAllEqual,
    AllEqual,
}

/// The numbers of heaps that a move may leave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Digit {
    /// For each count from 0, as far as they differ from the tail.
    listed: Vec<Option<Modifier>>,
    /// For all greater counts.
    tail: Option<Modifier>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtendedCode {
    /// From the move that adds most to the one that takes most.
    digits: Vec<Digit>,
    /// How many of those add counters.
    adds: usize,
    cycle: Vec<Digit>,
}

impl Modifier {
    fn mark(self) -> &'static str {
        ["", "!", "?", "="][self as usize]
    }

    /// `parts` must be in order.
    pub fn allows<T: PartialEq>(self, parts: &[T]) -> bool {
        let mut alike = parts.windows(2).map(|pair| pair[0] == pair[1]);
        match self {
            Self::Any => true,
            Self::Distinct => alike.all(|it| !it),
            Self::NotAllEqual => parts.len() < 2 || alike.any(|it| !it),
            Self::AllEqual => alike.all(|it| it),
        }
    }
}

impl Digit {
    fn new(mut listed: Vec<Option<Modifier>>, tail: Option<Modifier>) -> Self {
        listed.iter_mut().take(2).flatten().for_each(|modifier| *modifier = Modifier::Any);
        while listed.last().is_some_and(|last| {
            *last == tail || listed.len() <= 2 && last.is_some() && tail.is_some()
        }) {
            listed.pop();
        }
        Self { listed, tail }
    }

    fn at(&self, count: usize) -> Option<Modifier> {
        self.listed
            .get(count)
            .copied()
            .unwrap_or(self.tail)
            .map(|modifier| if count < 2 { Modifier::Any } else { modifier })
    }

    /// The counts that it allows, up to `most`.
    fn counts(&self, most: usize) -> impl Iterator<Item = (usize, Modifier)> {
        let end = if self.tail.is_some() { most + 1 } else { self.listed.len().min(most + 1) };
        (0..end).filter_map(|count| Some((count, self.at(count)?)))
    }

    /// Those of two heaps or more.
    fn modifiers(&self) -> impl Iterator<Item = Modifier> {
        self.listed.iter().skip(2).chain([&self.tail]).flatten().copied()
    }

    fn bits(&self) -> u64 {
        self.listed.iter().rfold(0, |bits, count| bits << 1 | u64::from(count.is_some()))
    }

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.modifiers().next().unwrap_or(Modifier::Any);
        let shared = self.modifiers().all(|modifier| modifier == first).then(|| first.mark());
        match (shared, self.tail, self.bits()) {
            (Some(mark), Some(_), _) if self.listed.is_empty() => return write!(f, "*{mark}"),
            (Some(mark), None, bits @ 32..) => return write!(f, "&{bits};{mark}"),
            (Some(mark), None, bits) => {
                return write!(
                    f,
                    "{}{mark}",
                    char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUV"[bits as usize])
                );
            }
            _ => {}
        }
        let item = |(count, modifier): (usize, Modifier)| {
            format!("{count}{}", if shared.is_some() { "" } else { modifier.mark() })
        };
        let items: Vec<String> = self.counts(self.listed.len()).map(item).collect();
        write!(
            f,
            "{{{}{}}}{}",
            items.join(","),
            if self.tail.is_some() { "+" } else { "" },
            shared.unwrap_or_default()
        )
    }
}

impl ExtendedCode {
    fn all_digits(&self) -> impl Iterator<Item = &Digit> {
        self.digits.iter().chain(&self.cycle)
    }

    /// Each digit that applies to `heap`, with the counters that its move leaves.
    fn digits_at(&self, heap: usize) -> impl Iterator<Item = (&Digit, usize)> {
        let digits = self.digits.iter().chain(self.cycle.iter().cycle());
        digits.zip((0..=heap + self.adds).rev()).filter(|(digit, _)| !digit.is_empty())
    }

    /// Whether a move may make these `pieces`, which are in order and not empty, of `heap`.
    pub fn allows(&self, heap: &Nat, pieces: &[Nat]) -> bool {
        let Some(place) = (heap + self.adds as u64).checked_sub(&pieces.iter().sum()) else {
            return false;
        };
        let digit = match place.checked_sub(&self.digits.len().into()) {
            None => self.digits.get(place.at_most(usize::MAX)),
            Some(past) => {
                self.cycle.get((past % self.cycle.len().max(1) as u64).at_most(usize::MAX))
            }
        };
        !heap.is_zero()
            && digit
                .and_then(|digit| digit.at(pieces.len()))
                .is_some_and(|modifier| modifier.allows(pieces))
    }

    /// The same game, if it is a hexadecimal one.
    pub fn plain(&self) -> Option<Code> {
        let is_plain = |digit: &Digit| {
            digit.tail.is_none()
                && digit.bits() < 16
                && digit.modifiers().all(|it| it == Modifier::Any)
        };
        let bits = |digits: &[Digit]| digits.iter().map(|digit| digit.bits() as u8).collect();
        (self.adds == 0 && self.all_digits().all(is_plain))
            .then(|| Code::new(bits(&self.digits), bits(&self.cycle)))
    }

    /// The rules in the vector kernel's form, if they are octal but for unequal splits.
    pub fn takes(&self) -> Option<Takes> {
        let is_unequal = |modifier| matches!(modifier, Modifier::Distinct | Modifier::NotAllEqual);
        let fits = |digit: &Digit| {
            digit.tail.is_none() && digit.bits() < 8 && digit.modifiers().all(is_unequal)
        };
        let with = |count: usize| {
            (0..self.digits.len()).filter(|&take| self.digits[take].at(count).is_some()).collect()
        };
        (self.adds == 0 && self.cycle.is_empty() && self.digits.iter().all(fits)).then(|| Takes {
            whole: with(0),
            shrink: with(1),
            split: with(2),
            unequal: true,
            ..Takes::default()
        })
    }

    /// The most counters that a move takes and the most heaps that it leaves, if a theorem can prove a period.
    fn bounds(&self) -> Option<(usize, usize)> {
        let fits = |digit: &Digit| {
            digit.tail.is_none() && digit.modifiers().all(|it| it != Modifier::AllEqual)
        };
        let parts = self
            .digits
            .iter()
            .map(|digit| digit.listed.len().saturating_sub(1))
            .fold(1, usize::max);
        (self.cycle.is_empty() && self.digits.iter().all(fits))
            .then_some((self.digits.len() - 1 - self.adds, parts))
    }
}

impl fmt::Display for ExtendedCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |digits: &[Digit]| digits.iter().map(Digit::to_string).collect::<String>();
        let (before, after) = self.digits.split_at(self.adds + 1);
        write!(
            f,
            "{}.{}",
            text(before),
            if after.is_empty() && self.cycle.is_empty() { "0".to_owned() } else { text(after) }
        )?;
        if self.cycle.is_empty() { Ok(()) } else { write!(f, "[{}]", text(&self.cycle)) }
    }
}
