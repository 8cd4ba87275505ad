//! The periods of a whole family of games, with a file that a rerun resumes from.

mod family;
#[cfg(feature = "files")]
mod file;
mod ledger;
mod list;
mod record;

#[cfg(feature = "files")]
use std::path::Path;
use std::time::Duration;

use grundy_core::{Budget, Error, Result};
use hashbrown::HashMap;
use ledger::Ledger;
use record::Allowance;
pub use record::{SweepRecord, SweepStop};

use crate::game::{Game, Origin};
use crate::query::sequence::Sequence;

/// Seeks the period of each of many games, up to one heap.
///
/// ```
/// use grundy::{Budget, Notation, PeriodStatus, Sweep};
///
/// let mut sweep = Sweep::new(Notation::new().games("0.7?")?, 1000)?;
/// sweep.run(&Budget::unlimited())?;
/// let kayles = &sweep.finish()?[7];
/// assert_eq!((kayles.found.status, kayles.found.period, kayles.largest), (PeriodStatus::Proved, Some(12), Some(8)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Sweep {
    games: Games,
    allowance: Allowance,
    ledger: Ledger,
}

/// A sweep's own games, by their numbers in its ledger.
#[derive(Default)]
struct Games {
    order: Vec<u32>,
    is_own: Vec<bool>,
    /// Those that their words alone would not give again.
    kept: HashMap<u32, Game>,
}

impl std::fmt::Debug for Sweep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sweep")
            .field("games", &self.len())
            .field("allowance", &self.allowance)
            .finish_non_exhaustive()
    }
}

impl Sweep {
    /// The most games in a sweep.
    pub const MAX_GAMES: usize = 1 << 20;

    /// A sweep of `games`, each once, as far as heap `to`. Each must be a game of single heaps.
    pub fn new(games: impl IntoIterator<Item = Game>, to: u64) -> Result<Self> {
        if to > Sequence::MAX_HEAP {
            return Err(Error::input("a sequence ends at heap 2^62"));
        }
        let allowance = Allowance { to, time: Duration::MAX, memory: u64::MAX };
        let mut sweep = Self { games: Games::default(), allowance, ledger: Ledger::default() };
        games.into_iter().try_for_each(|game| sweep.include(game)).map(|()| sweep)
    }

    /// Adds a game, unless the sweep has it. Only its word is kept, if that will give it again.
    pub fn include(&mut self, game: Game) -> Result<()> {
        Sequence::new(&game)?;
        let (number, Games { order, is_own, kept }) =
            (self.ledger.number(&game.identity), &mut self.games);
        is_own.resize(self.ledger.names.len(), false);
        if is_own[number as usize] {
            return Ok(());
        }
        if order.len() == Self::MAX_GAMES {
            return Err(Error::input(format!(
                "a sweep may have at most {} games",
                Self::MAX_GAMES
            )));
        }
        is_own[number as usize] = true;
        order.push(number);
        if !game.is_self_contained
            || matches!(game.origin, Origin::Host)
            || game.identity.len() > 1 << 12
        {
            kept.insert(number, game);
        }
        Ok(())
    }

    /// How many games it has.
    pub fn len(&self) -> usize {
        self.games.order.len()
    }

    /// Limits the time for each game. One that runs out is recorded, and the rest go on.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.allowance.time = time;
        self
    }

    /// Limits the memory for each game. Each thread works on one game at a time.
    #[must_use]
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.allowance.memory = bytes;
        self
    }

    /// Takes in the records of the file at `path`, creating it if need be, and appends each new one.
    ///
    /// A torn last line is mended. A file that is otherwise damaged, or in use, is left untouched.
    #[cfg(feature = "files")]
    pub fn resume(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.ledger.resume(path.as_ref())
    }

    /// The words of the games that are left to do: those with no record, and the unsolved ones that
    /// now have a further heap to reach, or more of the time or memory that they ran out of.
    pub fn pending(&self) -> Vec<&str> {
        self.undone().map(|number| self.ledger.names.name(number)).collect()
    }

    fn undone(&self) -> impl Iterator<Item = u32> {
        self.games.order.iter().copied().filter(|&number| {
            self.ledger.reach(number).is_none_or(|reach| !reach.is_done(self.allowance))
        })
    }

    fn game(&self, number: u32) -> Result<Game> {
        self.games
            .kept
            .get(&number)
            .cloned()
            .map_or_else(|| self.ledger.names.name(number).parse(), Ok)
    }

    /// Adds a record that another sweep made, as on another machine. A game still has one record.
    pub fn add(&mut self, record: SweepRecord) -> Result<()> {
        self.ledger.add(record)
    }

    /// Does the pending games, one a thread. After an error, those that were finished are kept.
    pub fn run(&mut self, budget: &Budget) -> Result<()> {
        let games: Vec<u32> = self.undone().collect();
        let (total, mut done) = (self.len(), self.len() - games.len());
        match budget.threads().min(games.len()) {
            #[cfg(feature = "threads")]
            workers @ 2.. => self.run_on_threads(&games, workers, &mut done, budget)?,
            _ => self.run_in_turn(&games, &mut done, budget)?,
        }
        let unfinished = if done < total { budget.check() } else { Ok(()) };
        unfinished.map_err(|error| error.with_learnt(format!("{done} of {total} games are done")))
    }

    fn run_in_turn(&mut self, games: &[u32], done: &mut usize, budget: &Budget) -> Result<()> {
        let outer = budget.clone();
        let each = budget.clone().with_cancel(move || outer.check().is_err());
        for &number in games.iter().take_while(|_| each.check().is_ok()) {
            budget.report("games", *done as u64, Some(self.len() as u64));
            if let Ok(record) = SweepRecord::compute(&self.game(number)?, self.allowance, &each) {
                self.add(record)?;
                *done += 1;
            }
        }
        budget.report("games", *done as u64, Some(self.len() as u64));
        Ok(())
    }

    #[cfg(feature = "threads")]
    fn run_on_threads(
        &mut self,
        games: &[u32],
        workers: usize,
        done: &mut usize,
        budget: &Budget,
    ) -> Result<()> {
        use std::sync::atomic::Ordering::Relaxed;
        use std::sync::atomic::{AtomicBool, AtomicUsize};
        use std::sync::{Arc, Mutex, PoisonError};

        let (total, allowance) = (self.len() as u64, self.allowance);
        let (next, has_failed) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
        let (flag, outer) = (has_failed.clone(), budget.clone());
        let each = (budget.clone().with_threads(budget.threads() / workers))
            .with_cancel(move || flag.load(Relaxed) || outer.check().is_err());
        budget.report("games", *done as u64, Some(total));
        let shared = Mutex::new((self, done));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let work = || {
            while let Some(&number) =
                games.get(next.fetch_add(1, Relaxed)).filter(|_| each.check().is_ok())
            {
                let game = lock().0.game(number)?;
                let Ok(record) = SweepRecord::compute(&game, allowance, &each) else { continue };
                let (sweep, done) = &mut *lock();
                // After a failed write, more lines would follow a torn one.
                if !has_failed.load(Relaxed) {
                    sweep.add(record).inspect_err(|_| has_failed.store(true, Relaxed))?;
                    **done += 1;
                    budget.report("games", **done as u64, Some(total));
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let started: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            started.into_iter().try_for_each(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    /// The records of this sweep's games, in order. The file is left with one line for each game,
    /// after those of any other games that it had.
    pub fn finish(self) -> Result<Vec<SweepRecord>> {
        let mut records = Vec::new();
        self.finish_each(|record| records.push(record)).map(|()| records)
    }

    /// As [`Sweep::finish`], without keeping the records.
    pub fn finish_each(self, visit: impl FnMut(SweepRecord)) -> Result<()> {
        let others = (0..self.ledger.names.len() as u32)
            .filter(|&number| self.games.is_own.get(number as usize) != Some(&true));
        self.ledger.finish(others, &self.games.order, visit)
    }
}
