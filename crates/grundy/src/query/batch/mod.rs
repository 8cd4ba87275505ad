//! Many positions of one game, read from a judge's file.

mod case;
mod rows;
mod words;

use std::io::Read;
use std::time::Duration;

use case::Case;
use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Convention, Error, Outcome, Result, parse};
pub use rows::calc_each;
use words::{Token, Words};

use crate::game::{Game, Position};
use crate::input::decode;
use crate::solve::{Answer, Options, Solver};

/// The most words and bytes in one position.
const MAX_WORDS: u64 = 10_000_000;
const MAX_BYTES: usize = 1 << 28;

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

/// Reads positions from a stream and answers them one by one, in constant memory.
///
/// ```
/// use grundy::batch::{Batch, Ending, Layout};
/// use grundy::{Budget, Convention, Outcome};
///
/// let (game, file) = ("subtract:1..3".parse()?, "2\r\n8\r\n21\r\n".as_bytes());
/// let mut batch = Batch::new(&game, file, "input", Layout::Cases(None), Ending::Total)?;
/// let mut next = || batch.next_outcome(Convention::Normal, &Budget::unlimited());
/// assert_eq!([next()?, next()?, next()?], [Some(Outcome::P), Some(Outcome::N), None]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Batch<'a> {
    game: Game,
    solver: Solver,
    words: Words<'a>,
    layout: Layout,
    ending: Ending,
    case: Case,
    case_time: Option<Duration>,
    /// The total that the file gives, or that a first line of one number might be.
    total: Option<u64>,
    done: u64,
    finished: bool,
}

impl<'a> Batch<'a> {
    /// Starts on `reader`, which may be UTF-8 or UTF-16. `name` is for error messages.
    pub fn new(
        game: &Game,
        reader: impl Read + 'a,
        name: &str,
        layout: Layout,
        ending: Ending,
    ) -> Result<Self> {
        let reader = decode::utf8(reader).map_err(|cause| Error::io(name, cause))?;
        let mut batch = Self {
            game: game.clone(),
            solver: Solver::new(),
            words: Words::new(reader, name, !game.facts().keeps_commas),
            layout,
            ending,
            case: Case::default(),
            case_time: None,
            total: None,
            done: 0,
            finished: false,
        };
        if layout != Layout::Lines && ending == Ending::Total {
            let missing = || {
                Error::input(format!("{name} is empty, but should start with the number of cases"))
            };
            batch.total = Some(batch.count("the number of cases", u64::MAX)?.ok_or_else(missing)?);
        }
        Ok(batch)
    }

    /// As [`Solver::guess`].
    #[must_use]
    pub fn guess(self, guess: bool) -> Self {
        Self { solver: self.solver.guess(guess), ..self }
    }

    /// As [`Solver::has_guessed`].
    pub fn has_guessed(&self) -> bool {
        self.solver.has_guessed()
    }

    /// Limits the time for each position, within whatever the budget allows for them all.
    pub fn limit_each(&mut self, time: Duration) {
        self.case_time = Some(time);
    }

    /// Who wins the next position. This is much faster than [`Batch::next_answer`].
    pub fn next_outcome(
        &mut self,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<Outcome>> {
        if !self.advance(budget)? {
            return Ok(None);
        }
        match self.quick_outcome(convention) {
            Some(outcome) => Ok(Some(outcome)),
            None => self.ask(budget, |solver, position, budget| {
                solver.outcome(position, convention, budget)
            }),
        }
    }

    /// The full answer for the next position.
    pub fn next_answer(&mut self, options: &Options, budget: &Budget) -> Result<Option<Answer>> {
        if self.advance(budget)? {
            self.ask(budget, |solver, position, budget| solver.solve(position, options, budget))
        } else {
            Ok(None)
        }
    }

    /// After the last line: whether the first line, which was solved as a position, looks like a
    /// total of the rest, and for which layout.
    pub fn likely_layout(&self) -> Option<Layout> {
        let total = self
            .total
            .filter(|&total| self.layout == Layout::Lines && self.finished && total > 0)?;
        let rest = self.done - 1;
        (rest == total)
            .then_some(Layout::Cases(None))
            .or((Some(rest) == total.checked_mul(2)).then_some(Layout::Counted))
    }

    fn quick_outcome(&mut self, convention: Convention) -> Option<Outcome> {
        if convention == Convention::Misere && !self.game.facts().misere_like_nim {
            return None;
        }
        Some(self.solver.session(&self.game).quick_sum(self.case.heaps()?)?.outcome(convention))
    }

    fn ask<T>(
        &mut self,
        budget: &Budget,
        question: impl FnOnce(&mut Solver, &Position, &Budget) -> Result<T>,
    ) -> Result<Option<T>> {
        let text = self.case.text();
        let text = Text::new(&text);
        let words: Vec<_> = text.pieces(|c| c == ' ').collect();
        // A counted case may have no heaps, which is the same as one empty heap.
        let numbers = match self.game.facts().row_is_state {
            true => words.iter().map(|&word| parse::natural(word).ok()).collect::<Option<Vec<_>>>(),
            false => words.is_empty().then(|| vec![Nat::ZERO]),
        };
        let plain = numbers.and_then(|numbers| self.game.with_numbers(&numbers));
        let read = || self.game.can.definition.read(&words, text.end());
        let parts = plain.map_or_else(read, Ok).map_err(|error| {
            let error = self.case.locate(error, &self.words);
            match (self.layout, self.done, self.total) {
                (Layout::Lines, 1, Some(_)) => error
                    .with_hint("if the first line is the number of cases, use `--layout cases`"),
                _ => error,
            }
        })?;
        let position = Position::of(&self.game, parts);
        let limited = self.case_time.map(|time| budget.at_most(time));
        let answer = question(&mut self.solver, &position, limited.as_ref().unwrap_or(budget));
        answer.map(Some).map_err(|error| {
            let line = self.case.line().unwrap_or_default();
            error.with_learnt(format!(
                "stopped at case {}, on line {line} of {}",
                self.done, self.words.name
            ))
        })
    }

    /// Reads the next case. False at the end.
    fn advance(&mut self, budget: &Budget) -> Result<bool> {
        if self.done % 4096 == 4095 {
            budget.check()?;
            budget.report("cases", self.done, self.total.filter(|_| self.layout != Layout::Lines));
        }
        self.finished = self.finished || !self.read_case()?;
        self.done += u64::from(!self.finished);
        Ok(!self.finished)
    }

    fn read_case(&mut self) -> Result<bool> {
        self.case.clear();
        let width = match self.layout {
            Layout::Lines => return self.read_line(),
            _ if self.total == Some(self.done) => return self.refuse_surplus().map(|()| false),
            Layout::Cases(Some(width)) => u64::from(width.get()),
            Layout::Cases(None) => self.game.facts().width.unwrap_or(1) as u64,
            Layout::Counted => match self.count("the number of heaps", MAX_WORDS)? {
                Some(0) if self.ending == Ending::Zeros => return Ok(false),
                Some(count) => count,
                None => return self.refuse_shortfall().map(|()| false),
            },
        };
        // A tuple may come as one word or as several, so then it is the numbers that are counted.
        let traits = self.game.facts();
        let tuple = traits.width.filter(|_| traits.keeps_commas);
        let (width, counts_numbers) = match (self.layout, tuple) {
            (Layout::Counted, Some(numbers)) => (width * numbers as u64, true),
            (layout, _) => (width, tuple.is_some() && layout == Layout::Cases(None)),
        };
        let mut filled = 0;
        while filled < width {
            if self.read_word()? {
                let numbers = self.words.bytes().split(|&byte| byte == b',');
                filled += if counts_numbers {
                    numbers.filter(|number| !number.is_empty()).count() as u64
                } else {
                    1
                };
                continue;
            }
            if self.case.len() == 0 && self.layout != Layout::Counted {
                return self.refuse_shortfall().map(|()| false);
            }
            let (case, found, text) = (self.done + 1, self.case.len(), self.case.text());
            let message =
                format!("the input ends inside case {case}, after {found} of its {width} words");
            return Err(match found {
                0 => Error::input(format!("{}: {message}", self.words.name)),
                _ => self.case.locate(Text::new(&text).end().error(message), &self.words),
            });
        }
        Ok(self.layout == Layout::Counted || !self.is_terminator())
    }

    fn read_line(&mut self) -> Result<bool> {
        loop {
            match self.words.next()? {
                Token::Word(place) => self.keep(place)?,
                Token::LineEnd if self.case.len() == 0 => {}
                Token::LineEnd | Token::End => break,
            }
        }
        if let (0, Some(&[total])) = (self.done, self.case.heaps()) {
            self.total = Some(total);
        }
        Ok(self.case.len() > 0 && !self.is_terminator())
    }

    fn is_terminator(&self) -> bool {
        self.ending == Ending::Zeros
            && self.case.text().chars().all(|c| matches!(c, '0' | ' ' | ','))
    }

    /// Adds the next word to the case. False at the end of the file.
    fn read_word(&mut self) -> Result<bool> {
        loop {
            match self.words.next()? {
                Token::Word(place) => return self.keep(place).map(|()| true),
                Token::LineEnd => {}
                Token::End => return Ok(false),
            }
        }
    }

    #[inline]
    fn keep(&mut self, place: words::Place) -> Result<()> {
        if self.case.len() as u64 == MAX_WORDS || self.case.bytes() > MAX_BYTES {
            let (name, line) = (&self.words.name, place.line);
            return Err(Error::input(format!(
                "{name}, line {line}: a position may have at most {MAX_WORDS} words and {MAX_BYTES} bytes"
            )));
        }
        self.case.push(self.words.bytes(), place);
        Ok(())
    }

    /// Reads a word that says how many things follow; `what` names it in an error.
    fn count(&mut self, what: &str, limit: u64) -> Result<Option<u64>> {
        if !self.read_word()? {
            return Ok(None);
        }
        let text = self.case.text();
        let word = Text::new(&text);
        let count = parse::natural(word)
            .ok()
            .and_then(|count| count.to_u64())
            .filter(|&count| count <= limit);
        let count = count.ok_or_else(|| {
            let error = word
                .error(format!("{} should be {what}, a whole number up to {limit}", word.quoted()));
            self.case.locate(error, &self.words)
        })?;
        self.case.clear();
        Ok(Some(count))
    }

    fn refuse_shortfall(&self) -> Result<()> {
        let Some(total) = self.total else { return Ok(()) };
        let message =
            format!("{} promises {total} cases, but ends after {}", self.words.name, self.done);
        Err(Error::input(message).with_hint("if the first number is not a total, use `--no-total`"))
    }

    fn refuse_surplus(&mut self) -> Result<()> {
        if !self.read_word()? {
            return Ok(());
        }
        let error = Text::new(&self.case.text()).error(format!(
            "the input goes on after case {}, the last that it promised",
            self.done
        ));
        Err(self.case.locate(error, &self.words).with_hint(
            "check `--layout` and `--width`; if the first number is not a total, use `--no-total`",
        ))
    }
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch")
            .field("game", &self.game)
            .field("done", &self.done)
            .finish_non_exhaustive()
    }
}
