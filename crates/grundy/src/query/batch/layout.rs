//! The usual ways in which a file divides into positions.

use grundy_core::text::Text;
use grundy_core::{Budget, Error, Result};

use super::case::{Case, MAX_WORDS};
use super::words::{Token, Words};
use crate::game::Facts;

/// How a file divides into positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// One position a line.
    #[default]
    Lines,
    /// Positions of this many words each, whatever the line breaks. With `None`, as many as the
    /// game needs, or else one.
    Cases(Option<std::num::NonZeroU32>),
    /// Each position is a number n and then n words, whatever the line breaks.
    Counted,
}

/// Where a file's positions end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// After as many as the first word says. [`Layout::Lines`] has no total, and reads to the end.
    #[default]
    Total,
    /// At the end of the file.
    EndOfFile,
    /// At a case that is all zeros, or at the end of the file.
    Zeros,
}

pub(super) struct Divider {
    pub(super) layout: Layout,
    ending: Ending,
    /// The total that the file gives, or that a first line of one number might be.
    pub(super) total: Option<u64>,
}

/// What a case is read from and into.
pub(super) struct Reading<'r, 'a> {
    pub(super) file: &'r mut Words<'a>,
    pub(super) case: &'r mut Case,
    /// How many cases came before it.
    pub(super) done: u64,
    pub(super) budget: &'r Budget,
}

impl Reading<'_, '_> {
    /// Adds the next word to the case. False at the end of the file.
    #[inline]
    fn word(&mut self) -> Result<bool> {
        let Some(place) = self.file.word()? else { return Ok(false) };
        self.case.push(self.file.bytes(), place, self.budget).map(|()| true)
    }

    /// Reads a word that says how many things follow; `what` names it in an error.
    fn count(&mut self, what: &str, limit: u64) -> Result<Option<u64>> {
        let count = self.word()?.then(|| self.case.count(what, limit, self.file)).transpose();
        self.case.clear();
        count
    }
}

impl Divider {
    /// Reads any total.
    pub(super) fn new(
        layout: Layout,
        ending: Ending,
        mut reading: Reading<'_, '_>,
    ) -> Result<Self> {
        let mut total = None;
        if layout != Layout::Lines && ending == Ending::Total {
            total = reading.count("the number of cases", u64::MAX)?;
            total.ok_or_else(|| {
                Error::input(format!(
                    "{} is empty, but should start with the number of cases",
                    reading.file.name
                ))
            })?;
        }
        Ok(Self { layout, ending, total })
    }

    /// Reads the next case of a game with these `facts`. False at the end.
    #[inline]
    pub(super) fn advance(&mut self, mut reading: Reading<'_, '_>, facts: &Facts) -> Result<bool> {
        reading.case.clear();
        let width = match self.layout {
            Layout::Lines => return self.read_line(reading),
            _ if self.total == Some(reading.done) => return refuse_surplus(reading),
            Layout::Cases(Some(width)) => u64::from(width.get()),
            Layout::Cases(None) => facts.width.unwrap_or(1) as u64,
            Layout::Counted => match reading.count("the number of heaps", MAX_WORDS)? {
                Some(0) if self.ending == Ending::Zeros => return Ok(false),
                Some(count) => count,
                None => return self.refuse_shortfall(&reading),
            },
        };
        // A tuple may come as one word or as several, so then it is the numbers that are counted.
        let tuple = facts.width.filter(|_| facts.keeps_commas && !facts.digits_draw);
        let (width, counts_numbers) = match (self.layout, tuple) {
            (Layout::Counted, Some(numbers)) => (width * numbers as u64, true),
            (layout, _) => (width, tuple.is_some() && layout == Layout::Cases(None)),
        };
        let mut filled = 0;
        while filled < width {
            if reading.word()? {
                let numbers = reading.file.bytes().split(|&byte| byte == b',');
                filled += if counts_numbers {
                    numbers.filter(|number| !number.is_empty()).count() as u64
                } else {
                    1
                };
                continue;
            }
            if reading.case.len() == 0 && self.layout != Layout::Counted {
                return self.refuse_shortfall(&reading);
            }
            let (case, found, text) = (reading.done + 1, reading.case.len(), reading.case.text());
            let message =
                format!("the input ends inside case {case}, after {found} of its {width} words");
            return Err(match found {
                0 => Error::input(format!("{}: {message}", reading.file.name)),
                _ => reading.case.locate(Text::new(&text).end().error(message), reading.file),
            });
        }
        Ok(self.layout == Layout::Counted || !self.is_terminator(reading.case))
    }

    #[inline]
    fn read_line(&mut self, Reading { file, case, done, budget }: Reading<'_, '_>) -> Result<bool> {
        loop {
            match file.next()? {
                Token::Word(place) => case.push(file.bytes(), place, budget)?,
                Token::LineEnd if case.len() == 0 => {}
                Token::LineEnd | Token::End => break,
            }
        }
        if let (0, Some(&[total])) = (done, case.heaps()) {
            self.total = Some(total);
        }
        Ok(case.len() > 0 && !self.is_terminator(case))
    }

    fn is_terminator(&self, case: &Case) -> bool {
        self.ending == Ending::Zeros && case.text().chars().all(|c| matches!(c, '0' | ' ' | ','))
    }

    fn refuse_shortfall(&self, reading: &Reading<'_, '_>) -> Result<bool> {
        let Some(total) = self.total else { return Ok(false) };
        let message = format!(
            "{} promises {total} cases, but ends after {}",
            reading.file.name, reading.done
        );
        Err(Error::input(message).with_hint("if the first number is not a total, use `--no-total`"))
    }
}

fn refuse_surplus(mut reading: Reading<'_, '_>) -> Result<bool> {
    if !reading.word()? {
        return Ok(false);
    }
    let error = Text::new(&reading.case.text())
        .error(format!("the input goes on after case {}, the last that it promised", reading.done));
    Err(reading.case.locate(error, reading.file).with_hint(
        "check `--layout` and `--width`; if the first number is not a total, use `--no-total`",
    ))
}
