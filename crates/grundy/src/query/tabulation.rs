//! The values, outcomes or genera of a range of heaps, or of pairs of heaps, as one stream.

use std::fmt;

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Error, Outcome, Result, Value};
use grundy_engine::misere::genus::Genus;
use num_bigint::BigUint;

use super::sequence::Reached;
use crate::game::{Game, Position};
use crate::query::sequence::Sequence;
use crate::solve::Solver;

/// What a [`Tabulation`] gives for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The value in normal play.
    Value,
    /// Who wins.
    Outcome(Convention),
    /// The genus.
    Genus,
}

/// What a [`Tabulation`] found for the next position, or for the next several.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Entry<'a> {
    /// The values of consecutive single heaps.
    Numbers(&'a [u64]),
    /// One position's value.
    Value(Value),
    /// One position's outcome.
    Outcome(Outcome),
    /// One position's genus.
    Genus(Genus),
    /// An outcome that nothing settles, as in Epstein's game. It displays as `?`.
    Open,
}

/// Goes through the positions of a game of one heap or two, by the fastest method that applies.
///
/// ```
/// use grundy::{Budget, Subject, Tabulation};
///
/// let (mut kayles, mut text) = (Tabulation::new(&"kayles".parse()?, Subject::Value)?, Vec::new());
/// kayles.each(&3u8.into(), &6u8.into(), &Budget::unlimited(), |entry| {
///     text.push(entry.to_string());
///     Ok(())
/// })?;
/// assert_eq!(text.join(" "), "3 1 4 3");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Tabulation {
    pub(crate) game: Game,
    pub(crate) subject: Subject,
    /// For single heaps.
    pub(crate) sequence: Option<Sequence>,
    /// Whether every value must come from the sequence, since it may have a checkpoint to keep.
    needs_sequence: bool,
    by_antidiagonals: bool,
    solver: Solver,
}

impl Tabulation {
    /// The most rows in the table of a two-heap game.
    pub const MAX_SIDE: u64 = 5001;

    /// Fails unless a position of `game` is a single heap, or [`Game::is_grid`].
    pub fn new(game: &Game, subject: Subject) -> Result<Self> {
        let subject = if game.facts().has_open && subject == Subject::Value {
            Subject::Outcome(Convention::Normal)
        } else {
            subject
        };
        let sequence =
            (!game.is_grid() && !game.facts().has_open).then(|| Sequence::new(game)).transpose()?;
        let (game, solver) = (game.clone(), Solver::new());
        Ok(Self { game, subject, sequence, needs_sequence: false, by_antidiagonals: false, solver })
    }

    /// Takes the values of single heaps from `sequence`, which may have a checkpoint or be held to
    /// an instruction set. It fails if that is of another game.
    pub fn with_sequence(self, sequence: Sequence) -> Result<Self> {
        if !sequence.game.is(&self.game) {
            return Err(Error::input(format!("this is not the sequence of `{}`", self.game)));
        }
        Ok(Self { needs_sequence: sequence.has_checkpoint, sequence: Some(sequence), ..self })
    }

    /// The values of single heaps that have been computed so far. A grid has none.
    pub fn sequence(&mut self) -> Option<&mut Sequence> {
        self.sequence.as_mut()
    }

    /// Goes through pairs of heaps as the OEIS reads a square array, and not row by row: by
    /// antidiagonals, as far as those are whole.
    #[must_use]
    pub fn by_antidiagonals(self) -> Self {
        Self { by_antidiagonals: true, ..self }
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

    /// The entry of the position in which each heap has this size.
    pub fn corner(&mut self, heap: &BigUint, budget: &Budget) -> Result<Entry<'static>> {
        let heap = Nat::from(heap.clone());
        self.entry(&vec![heap; 1 + usize::from(self.game.is_grid())], budget)
    }

    /// Visits each heap from `from` to `to`, or each pair of them. After an error, what has been
    /// visited is still right.
    pub fn each(
        &mut self,
        from: &BigUint,
        to: &BigUint,
        budget: &Budget,
        mut visit: impl FnMut(Entry<'_>) -> Result<()>,
    ) -> Result<()> {
        let (first, last) = (Nat::from(from.clone()), Nat::from(to.clone()));
        if first > last {
            return Ok(());
        }
        if self.game.is_grid() {
            return self.each_pair(&first, &last, budget, &mut visit);
        }
        // A few far heaps may have a formula, where a table would never reach them.
        let suits = |&(from, to): &(u64, u64)| {
            let far =
                if self.game.program.is_some() && self.game.pattern().is_none() { 22 } else { 32 };
            let are_few_and_far =
                from >> far > 0 && to - from < 1 << 16 || far < 32 && from >> 32 > 0;
            self.subject == Subject::Value
                && to <= Sequence::MAX_HEAP
                && (self.needs_sequence || !are_few_and_far)
        };
        if let (Some((from, to)), Some(sequence)) =
            (first.to_u64().zip(last.to_u64()).filter(suits), &mut self.sequence)
        {
            if sequence.splitting_takes().is_some() {
                return stream_as_computed(sequence, from, to, budget, &mut visit);
            }
            match sequence.try_extend_to(to, budget) {
                Reached::All => return stream(sequence, from, to, budget, &mut visit),
                Reached::Part(limit) => {
                    return stream(sequence, from, to, budget, &mut visit).and(Err(limit));
                }
                // The last heap comes first, so that any graph is built once. Its error can wait.
                Reached::NoNumber => drop(self.entry(std::slice::from_ref(&last), budget)),
            }
        }
        let (unlogged, total) = (budget.unlogged(), (&last - &first + 1).to_u64());
        let quick = match self.subject {
            Subject::Outcome(play)
                if play == Convention::Normal || self.game.facts().misere_like_nim =>
            {
                Some(play)
            }
            _ => None,
        };
        let mut ahead = Nat::ZERO;
        for (done, heap) in (0..).zip(first.up_to(last.clone())) {
            // A heap further on fills the tables for all before it. Any error there can wait.
            if matches!(self.subject, Subject::Outcome(_)) && heap > ahead && done >= 64 {
                ahead = (&heap + 2 * done).min(last.clone());
                drop(
                    self.entry(std::slice::from_ref(&ahead), &unlogged.turn(64 * done + (1 << 20))),
                );
            }
            let known = quick.zip(heap.to_u64()).and_then(|(play, heap)| {
                Some(self.solver.session(&self.game).quick_sum(&[heap])?.outcome(play))
            });
            visit(match known {
                Some(outcome) => Entry::Outcome(outcome),
                None => self.entry(&[heap], if done == 0 { budget } else { &unlogged })?,
            })?;
            if done % 4096 == 4095 {
                budget.check()?;
                budget.report("heaps", done, total);
            }
        }
        Ok(())
    }

    fn each_pair(
        &mut self,
        from: &Nat,
        to: &Nat,
        budget: &Budget,
        visit: &mut dyn FnMut(Entry<'_>) -> Result<()>,
    ) -> Result<()> {
        let side = Self::side(from, to)?;
        // The far corner comes first, so that any table is built once.
        self.entry(&[to.clone(), to.clone()], budget)?;
        let unlogged = budget.unlogged();
        for row in 0..side {
            for column in 0..if self.by_antidiagonals { row + 1 } else { side } {
                let first = if self.by_antidiagonals { row - column } else { row };
                visit(self.entry(&[from + first, from + column], &unlogged)?)?;
            }
            budget.report("heaps", row, Some(side));
        }
        Ok(())
    }

    fn side(from: &Nat, to: &Nat) -> Result<u64> {
        (to + 1).saturating_sub(from).to_u64().filter(|&side| side <= Self::MAX_SIDE).ok_or_else(
            || {
                Error::input(format!("a grid may have at most {} rows", Self::MAX_SIDE))
                    .with_hint("choose a window with --from and --to")
            },
        )
    }

    fn entry(&mut self, heaps: &[Nat], budget: &Budget) -> Result<Entry<'static>> {
        budget.check()?;
        let parts = self.game.with_numbers(heaps).ok_or_else(|| {
            Error::input(format!("a heap of {} is too large for `{}`", heaps[0].brief(), self.game))
        })?;
        let position = Position::of(&self.game, parts);
        Ok(match self.subject {
            Subject::Value => Entry::Value(self.solver.value(&position, budget)?),
            Subject::Outcome(convention) => {
                match self.solver.outcome(&position, convention, budget) {
                    Err(error)
                        if error.kind() == grundy_core::ErrorKind::OutOfReach
                            && self.game.facts().has_open =>
                    {
                        Entry::Open
                    }
                    outcome => Entry::Outcome(outcome?),
                }
            }
            Subject::Genus => Entry::Genus(self.solver.genus(&position, budget)?),
        })
    }
}

/// Visits each value soon after it is computed, so that a window need not keep it.
fn stream_as_computed(
    sequence: &mut Sequence,
    from: u64,
    to: u64,
    budget: &Budget,
    visit: &mut dyn FnMut(Entry<'_>) -> Result<()>,
) -> Result<()> {
    let mut next = from;
    let computed = sequence.run_to(Some(to + 1), budget, |sequence| {
        let (first, end) = (next, sequence.computed().min(to + 1));
        if first < end {
            // After an error of the visitor's, nothing more is visited.
            next = u64::MAX;
            stream(sequence, first, end - 1, budget, visit)?;
            next = end;
        }
        Ok(!sequence.is_proved())
    });
    let rest = if next <= to { stream(sequence, next, to, budget, visit) } else { Ok(()) };
    rest.and(computed)
}

/// Visits the values from heap `from` on, as far as they are known.
fn stream(
    sequence: &Sequence,
    from: u64,
    to: u64,
    budget: &Budget,
    visit: &mut dyn FnMut(Entry<'_>) -> Result<()>,
) -> Result<()> {
    const CHUNK: u64 = 1 << 14;
    let mut chunk = vec![0; CHUNK.min(to - from + 1) as usize];
    for start in (from..=to).step_by(CHUNK as usize) {
        let wanted = CHUNK.min(to - start + 1) as usize;
        let known = sequence.read_within(start, &mut chunk[..wanted], budget)?;
        if known > 0 {
            visit(Entry::Numbers(&chunk[..known]))?;
        }
        if known < wanted {
            break;
        }
        // Values that took real work are all given; a law could supply them for ever.
        if sequence.is_proved() && to >> 32 > 0 {
            budget.check()?;
        }
    }
    Ok(())
}

/// Several numbers have spaces between them, and a genus is followed by `tame` or `wild`.
impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers(values) => {
                f.write_str(&values.iter().map(u64::to_string).collect::<Vec<_>>().join(" "))
            }
            Self::Open => f.write_str("?"),
            Self::Value(value) => value.fmt(f),
            Self::Outcome(outcome) => outcome.fmt(f),
            Self::Genus(genus) => write!(f, "{genus} {}", if genus.tame { "tame" } else { "wild" }),
        }
    }
}

impl Solver {
    /// Visits each heap from `from` to `to`, or if [`Game::is_grid`] each pair of them row by row,
    /// with its outcome and in normal play its value. A grid may have 5,001 rows.
    ///
    /// For single heaps whose values are all numbers, a [`Tabulation`] is much faster.
    ///
    /// ```
    /// use grundy::{Budget, Convention, Solver};
    ///
    /// let (game, mut outcomes) = ("wythoff".parse()?, String::new());
    /// let note = |outcome: grundy::Outcome, _| outcomes += &outcome.to_string();
    /// Solver::new().tabulate(&game, 0, 2, Convention::Normal, &Budget::unlimited(), note)?;
    /// assert_eq!(outcomes, "PNNNNPNPN");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn tabulate(
        &mut self,
        game: &Game,
        from: u64,
        to: u64,
        convention: Convention,
        budget: &Budget,
        mut visit: impl FnMut(Outcome, Option<Value>),
    ) -> Result<()> {
        let subject = match convention {
            Convention::Normal => Subject::Value,
            Convention::Misere => Subject::Outcome(convention),
        };
        let fresh = Tabulation::new(game, subject)?;
        if game.is_grid() {
            Tabulation::side(&from.into(), &to.into())?;
        }
        let mut tabulation = Tabulation { sequence: None, solver: std::mem::take(self), ..fresh };
        // The far end comes first, so that any table is built once.
        let visited = tabulation.corner(&to.into(), budget).and_then(|_| {
            tabulation.each(&from.into(), &to.into(), budget, |entry| {
                match entry {
                    Entry::Value(value) => visit(value.outcome(), Some(value)),
                    Entry::Outcome(outcome) => visit(outcome, None),
                    Entry::Open => {
                        return Err(Error::out_of_reach(
                            "the outcome of a heap in this range is open",
                        ));
                    }
                    Entry::Numbers(_) | Entry::Genus(_) => {}
                }
                Ok(())
            })
        });
        *self = tabulation.solver;
        visited
    }
}
