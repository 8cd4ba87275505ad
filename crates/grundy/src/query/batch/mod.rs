//! Many positions, read from a judge's file.

mod case;
mod judge;
mod layout;
mod recipe;
mod rows;
mod script;
#[cfg(test)]
mod tests;
mod words;

use std::io::Read;
use std::time::Duration;

use case::Case;
use grundy_core::budget::Tab;
use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Convention, Error, ErrorKind, Outcome, Result, parse};
use judge::Judge;
use layout::{Divider, Reading};
pub use layout::{Ending, Layout};
use recipe::Recipe;
pub use rows::calc_each;
use script::Script;
use words::Words;

use crate::game::{Game, Position, Term};
use crate::input::decode;
use crate::notation::Notation;
pub use crate::solve::BriefMove;
use crate::solve::{Answer, Options, Solver};

/// A case of more heaps than this is not made into a position if their values will do.
const LONG: usize = 1 << 10;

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
    /// That of the case at hand.
    game: Game,
    solver: Solver,
    words: Words<'a>,
    source: Source,
    case: Case,
    case_time: Option<Duration>,
    /// How the first case was read.
    first: String,
    done: u64,
    finished: bool,
}

enum Source {
    Layout(Divider),
    Script(Box<(Judge, Recipe)>),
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
        let mut words = Words::new(decode::stream(reader, name)?, name, !game.facts().keeps_commas);
        words.are_rows = game.facts().is_row;
        let reading = Reading {
            file: &mut words,
            case: &mut Case::default(),
            done: 0,
            budget: &Budget::unlimited(),
        };
        let divider = Divider::new(layout, ending, reading)?;
        Ok(Self::start(game.clone(), words, Source::Layout(divider)))
    }

    /// Starts on an input that `read` describes, as `grundy batch --read` does. `position` makes a position of the names
    /// of each case, and may be left out if there is only one way. The `game` may have names in braces, and those that
    /// are its parameters are set.
    ///
    /// ```
    /// use grundy::batch::Batch;
    /// use grundy::{Budget, Convention, Notation, Outcome};
    ///
    /// let file = "17 2 1 4\n9 1 3\n".as_bytes();
    /// let mut batch = Batch::described(&Notation::new(), "subtract:{S}", "{n m S[m]}*", Some("n"), file, "input")?;
    /// let mut next = || batch.next_outcome(Convention::Normal, &Budget::unlimited());
    /// assert_eq!([next()?, next()?, next()?], [Some(Outcome::P), Some(Outcome::N), None]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn described(
        notation: &Notation,
        game: &str,
        read: &str,
        position: Option<&str>,
        reader: impl Read + 'a,
        name: &str,
    ) -> Result<Self> {
        let script = Script::read(Text::new(read))?;
        let recipe = Recipe::new(notation, game, position, &script)?;
        // Any game will do until the first case has been read.
        let game = recipe.first_game()?.map_or_else(|| "0.0".parse(), Ok)?;
        let mut words = Words::new(
            decode::stream(reader, name)?,
            name,
            game.facts().width.is_some() && !game.facts().digits_draw || !game.facts().keeps_commas,
        );
        words.are_rows = game.facts().is_row;
        Ok(Self::start(game, words, Source::Script(Box::new((Judge::new(script), recipe)))))
    }

    fn start(game: Game, words: Words<'a>, source: Source) -> Self {
        let (solver, case, first) = Default::default();
        Self { game, solver, words, source, case, case_time: None, first, done: 0, finished: false }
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
        if !self.advance(convention == Convention::Normal, budget)? {
            return Ok(None);
        }
        match self.quick_outcome(convention, budget) {
            Some(outcome) => Ok(Some(outcome)),
            None => self.ask(budget, |solver, position, budget| {
                solver.outcome(position, convention, budget)
            }),
        }
    }

    /// The full answer for the next position.
    pub fn next_answer(&mut self, options: &Options, budget: &Budget) -> Result<Option<Answer>> {
        if !self.advance(false, budget)? {
            return Ok(None);
        }
        self.ask(budget, |solver, position, budget| solver.solve(position, options, budget))
    }

    /// Who wins the next position, and all its winning moves. For many heaps this is much faster than an [`Answer`].
    pub fn next_moves(
        &mut self,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<(Outcome, Vec<BriefMove>)>> {
        if !self.advance(false, budget)? {
            return Ok(None);
        }
        self.ask(budget, |solver, position, budget| solver.brief(position, convention, budget))
    }

    /// After the last line: whether the first line, which was solved as a position, looks like a
    /// total of the rest, and for which layout.
    pub fn likely_layout(&self) -> Option<Layout> {
        let Source::Layout(Divider { layout: Layout::Lines, total, .. }) = self.source else {
            return None;
        };
        let (total, rest) = (total.filter(|&total| self.finished && total > 0)?, self.done - 1);
        (rest == total)
            .then_some(Layout::Cases(None))
            .or((Some(rest) == total.checked_mul(2)).then_some(Layout::Counted))
    }

    #[inline]
    fn quick_outcome(&mut self, convention: Convention, budget: &Budget) -> Option<Outcome> {
        if convention == Convention::Misere && !self.game.facts().misere_like_nim {
            return None;
        }
        let (session, heaps) = (self.solver.session(&self.game), self.case.heaps()?);
        if heaps.len() > 1 && !self.game.facts().heaps_add {
            return None;
        }
        if heaps.len() > LONG {
            // Any fault is met again, and reported, by the full solver.
            let (limited, mut meter) =
                (budget.at_most(self.case_time.unwrap_or(Duration::MAX)), budget.meter());
            for &heap in heaps.iter().max().into_iter().chain(heaps) {
                meter.spend(4).ok()?;
                if session.quick_sum(&[heap, heap]).is_none() {
                    session
                        .value(self.game.with_numbers(&[heap.into()])?.first()?, &limited)
                        .ok()?;
                    session.quick_sum(&[heap, heap])?;
                }
            }
        }
        Some(session.quick_sum(heaps)?.outcome(convention))
    }

    fn term(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Term> {
        // A counted case may have no heaps, which is the same as one empty heap.
        let numbers = if self.game.facts().row_is_state {
            words.iter().map(|&word| parse::natural(word).ok()).collect::<Option<Vec<_>>>()
        } else {
            words.is_empty().then(|| {
                vec![
                    Nat::ZERO;
                    usize::from(self.game.program.is_none() || self.game.pattern().is_some())
                ]
            })
        };
        match numbers.and_then(|numbers| self.game.with_numbers(&numbers)) {
            Some(parts) => Ok(Term { game: self.game.clone(), parts }),
            None => self.game.read_words(words, end),
        }
    }

    fn position(&self, tab: &Tab<'_>) -> Result<Position> {
        let is_list = match &self.source {
            Source::Layout(divider) => divider.layout == Layout::Counted,
            Source::Script(script) => script.1.is_bare_list(&script.0),
        };
        let text = self.case.text();
        let text = Text::new(&text).on(tab);
        if is_list && self.case.len() > 1 && self.game.facts().has_limit {
            let error = text.error(format!("this is ambiguous: these could be several piles, or one position of `{}` with its limit", self.game));
            return Err(error.with_hint(
                "for several piles, say `--read 'T {n a[n]}[T]' --position '[(x,) for x in a]'`; for one position, `--position '(a[0], a[1])'`",
            ));
        }
        tab.charge(size_of::<Text<'_>>() * self.case.len())?;
        let words: Vec<_> = text.pieces(|c| c == ' ').collect();
        // Only a computed position has several terms, and then each ends with a `+`.
        let terms = match &words[..] {
            [words @ .., last] if last.as_str() == "+" && self.case.line().is_none() => words
                .split(|word| word.as_str() == "+")
                .map(|words| self.term(words, text.end()))
                .collect::<Result<_>>()?,
            words => vec![self.term(words, text.end())?],
        };
        Ok(Position { terms })
    }

    fn ask<T>(
        &mut self,
        budget: &Budget,
        question: impl Fn(&mut Solver, &Position, &Budget) -> Result<T>,
    ) -> Result<Option<T>> {
        let limited = self.case_time.map(|time| budget.at_most(time));
        let budget = limited.as_ref().unwrap_or(budget);
        let tab = Tab::new(budget);
        let answer = self
            .position(&tab)
            .map_err(|error| self.doubt(self.case.locate(error, &self.words), self.done - 1))
            .and_then(|position| {
                match question(&mut self.solver, &position, budget) {
                    // The tables of other games may be in the way.
                    Err(error)
                        if error.kind() == ErrorKind::OutOfMemory
                            && self.done > 1
                            && matches!(self.source, Source::Script(_)) =>
                    {
                        self.solver.forget();
                        question(&mut self.solver, &position, budget)
                    }
                    answer => answer,
                }
            });
        answer.map(Some).map_err(|error| {
            let line = self.case.line().map_or(String::new(), |line| format!("on line {line} "));
            error
                .with_learnt(format!("stopped at case {}, {line}of {}", self.done, self.words.name))
        })
    }

    /// Adds to a fault of the input, after so many cases were `answered`, what it says of the layout.
    fn doubt(&self, error: Error, answered: u64) -> Error {
        let advice = match self.source {
            _ if error.kind() != ErrorKind::Input => return error,
            Source::Layout(Divider { layout: Layout::Lines, total: Some(_), .. })
                if answered == 0 =>
            {
                "if the first line is the number of cases, use `--layout cases`".to_owned()
            }
            Source::Layout(Divider { layout: Layout::Lines, .. }) => return error,
            _ if answered == 0 => return error,
            _ => format!(
                "the answers so far are suspect, since the input does not fit its layout; case 1 was read as `{}`",
                self.first
            ),
        };
        let hint = error
            .hint()
            .filter(|_| answered > 0)
            .map_or(advice.clone(), |hint| format!("{advice}; {hint}"));
        error.with_hint(hint)
    }

    /// Reads the next case. False at the end. If `pairs_cancel`, it need only have the value of that case.
    #[inline]
    fn advance(&mut self, pairs_cancel: bool, budget: &Budget) -> Result<bool> {
        if self.done % 4096 == 4095 {
            budget.check()?;
            let total = match self.source {
                Source::Layout(Divider { layout, total, .. }) if layout != Layout::Lines => total,
                _ => None,
            };
            budget.report("cases", self.done, total);
        }
        self.finished = self.finished
            || !self
                .read_case(pairs_cancel, budget)
                .map_err(|error| self.doubt(error, self.done))?;
        if self.done == 0 {
            self.first = if let Source::Script(script) = &self.source {
                script.0.outline()
            } else {
                self.case.outline()
            };
        }
        self.done += u64::from(!self.finished);
        Ok(!self.finished)
    }

    #[inline]
    fn read_case(&mut self, pairs_cancel: bool, budget: &Budget) -> Result<bool> {
        let (file, case, done) = (&mut self.words, &mut self.case, self.done);
        let (judge, recipe) = match &mut self.source {
            Source::Layout(divider) => {
                return divider.advance(Reading { file, case, done, budget }, self.game.facts());
            }
            Source::Script(script) => &mut **script,
        };
        if !judge.advance(file, done, budget)? {
            return Ok(false);
        }
        if let Some((game, are_others_gone)) = recipe.game(judge, file)? {
            if are_others_gone {
                self.solver.forget();
            }
            self.game = game;
        }
        recipe.position(judge, &self.game, pairs_cancel, file, case, budget).map(|()| true)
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
