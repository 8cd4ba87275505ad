//! Some words of a batch, with their places in the file: those of a position, or of a name.

use std::borrow::Cow;

use grundy_core::budget::Lease;
use grundy_core::text::{Text, listing};
use grundy_core::{Budget, Error, Result, Span, parse};

use super::words::{Place, Words};

/// The most words and bytes in one position.
pub(super) const MAX_WORDS: u64 = 10_000_000;
const MAX_BYTES: usize = 1 << 28;

#[derive(Default)]
pub(super) struct Case {
    /// The words, each followed by one space.
    text: Vec<u8>,
    /// The line and the column of each, as far as they fit. The line of a word that was computed is 0.
    places: Vec<[u32; 2]>,
    /// The words that are plain numbers.
    numbers: Vec<u64>,
    /// How much text the lease covers.
    paid: usize,
    lease: Lease,
}

impl Case {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.places.clear();
        self.numbers.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, word: &[u8], place: Place, budget: &Budget) -> Result<()> {
        self.text.extend_from_slice(word);
        self.text.push(b' ');
        self.places.push([place.line as u32, place.column as u32]);
        self.numbers.extend(parse::plain(word));
        if self.text.len() > self.paid { self.account(budget) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn append(&mut self, other: &Self, budget: &Budget) -> Result<()> {
        self.text.extend_from_slice(&other.text);
        self.places.extend_from_slice(&other.places);
        self.numbers.extend_from_slice(&other.numbers);
        if self.text.len() > self.paid { self.account(budget) } else { Ok(()) }
    }

    #[cold]
    fn account(&mut self, budget: &Budget) -> Result<()> {
        if self.len() as u64 > MAX_WORDS || self.text.len() > MAX_BYTES {
            let line = self.line().map_or(String::new(), |line| format!("line {line}: "));
            return Err(Error::input(format!(
                "{line}a position may have at most {MAX_WORDS} words and {MAX_BYTES} bytes"
            )));
        }
        self.lease.resize(budget, self.text.len() + 16 * self.len())?;
        self.paid = self.text.len() + (1 << 14);
        budget.check()
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// The heaps, if every word is a plain number.
    #[inline]
    pub(super) fn heaps(&self) -> Option<&[u64]> {
        (self.numbers.len() == self.len()).then_some(&self.numbers)
    }

    pub(super) fn line(&self) -> Option<u64> {
        self.places.first().map(|place| place[0].into()).filter(|&line| line > 0)
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.text[..self.text.len().saturating_sub(1)])
    }

    /// The first words, for a message.
    pub(super) fn outline(&self) -> String {
        let start = String::from_utf8_lossy(&self.text[..self.text.len().min(1 << 12)]);
        let words: Vec<&str> = start.split_terminator(' ').take(12).collect();
        listing(&words, " ") + if words.len() < self.len() { " ..." } else { "" }
    }

    /// The last word, as a number of things up to `limit`. `what` names it in an error.
    #[inline]
    pub(super) fn count(&self, what: &str, limit: u64, file: &Words<'_>) -> Result<u64> {
        if let Some(&count) = self.heaps().and_then(<[u64]>::last).filter(|&&count| count <= limit)
        {
            return Ok(count);
        }
        let text = self.text();
        let word = Text::new(&text).slice(text.rfind(' ').map_or(0, |space| space + 1)..);
        let count = parse::natural(word)
            .ok()
            .and_then(|count| count.to_u64())
            .filter(|&count| count <= limit);
        count.ok_or_else(|| {
            self.locate(
                word.error(format!(
                    "{} should be {what}, a whole number up to {limit}",
                    word.quoted()
                )),
                file,
            )
        })
    }

    /// Moves an error about [`Case::text`] to the line and column of the file.
    pub(super) fn locate(&self, error: Error, file: &Words<'_>) -> Error {
        let (Some(span), text) = (error.span(), self.text()) else { return error };
        let words =
            || text.split(' ').zip(self.places.iter().map(|place| place.map(|it| it as usize)));
        let starts = words().scan(0, |start, (word, place)| {
            Some((place, std::mem::replace(start, *start + word.chars().count() + 1)))
        });
        let found = starts.take_while(|&(_, start)| start <= span.start).last();
        let Some(([number @ (1..), column], offset)) = found else { return error };
        let (mut line, mut columns) = (String::new(), 0);
        for (word, [_, at]) in words().filter(|(_, place)| place[0] == number) {
            line += &" ".repeat(at.saturating_sub(columns));
            line += word;
            columns = at + word.chars().count();
        }
        let (start, end) = (span.start - offset + column, span.end - offset + column);
        error.with_span(Span::new(line, start..end)).in_file(&file.name, number as u64)
    }
}
