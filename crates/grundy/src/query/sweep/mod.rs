//! The periods of a whole family of games, with a file that a rerun resumes from.

mod family;
#[cfg(feature = "files")]
mod file;
mod record;

#[cfg(feature = "files")]
use std::path::Path;
use std::time::Duration;

#[cfg(feature = "files")]
use file::SweepFile;
use grundy_core::{Budget, Error, Result};
use hashbrown::{HashMap, HashSet};
use record::Allowance;
pub use record::{SweepRecord, SweepStop};

use crate::game::Game;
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
#[derive(Debug)]
pub struct Sweep {
    games: Vec<Game>,
    allowance: Allowance,
    /// One for each game that has one, those of the file first, with the place of each by name.
    records: Vec<SweepRecord>,
    places: HashMap<String, usize>,
    #[cfg(feature = "files")]
    file: Option<SweepFile>,
}

impl Sweep {
    /// The most games in a sweep.
    pub const MAX_GAMES: usize = 1 << 20;

    /// A sweep of `games`, each once, as far as heap `to`. Each must be a game of single heaps.
    pub fn new(games: impl IntoIterator<Item = Game>, to: u64) -> Result<Self> {
        let mut seen = HashSet::new();
        let games: Vec<Game> =
            games.into_iter().filter(|game| seen.insert(game.identity.clone())).collect();
        if games.len() > Self::MAX_GAMES {
            return Err(Error::input(format!(
                "a sweep may have at most {} games",
                Self::MAX_GAMES
            )));
        }
        if to > Sequence::MAX_HEAP {
            return Err(Error::input("a sequence ends at heap 2^62"));
        }
        games.iter().try_for_each(|game| Sequence::new(game).map(drop))?;
        let allowance = Allowance { to, time: Duration::MAX, memory: u64::MAX };
        Ok(Self {
            games,
            allowance,
            records: Vec::new(),
            places: HashMap::new(),
            #[cfg(feature = "files")]
            file: None,
        })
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
        let (file, records) = SweepFile::open(path.as_ref())?;
        for record in records {
            self.keep(record);
        }
        self.file = Some(file);
        Ok(())
    }

    /// The words of the games that are left to do: those with no record, and the unsolved ones that
    /// now have a further heap to reach, or more of the time or memory that they ran out of.
    pub fn pending(&self) -> Vec<&str> {
        self.undone().map(|game| &*game.identity).collect()
    }

    fn undone(&self) -> impl Iterator<Item = &Game> {
        self.games.iter().filter(|game| {
            self.places
                .get(&*game.identity)
                .is_none_or(|&at| !self.records[at].is_done(self.allowance))
        })
    }

    /// Adds a record that another sweep made, as on another machine. A game still has one record.
    pub fn add(&mut self, record: SweepRecord) -> Result<()> {
        #[cfg_attr(not(feature = "files"), expect(unused_variables))]
        let at = self.keep(record);
        #[cfg(feature = "files")]
        if let Some(file) = &mut self.file {
            file.append(&self.records[at])?;
        }
        Ok(())
    }

    fn keep(&mut self, record: SweepRecord) -> usize {
        let at = *self.places.entry_ref(&record.game).or_insert(self.records.len());
        match self.records.get_mut(at) {
            Some(earlier) => *earlier = record.after(earlier.clone()),
            None => self.records.push(record),
        }
        at
    }

    /// Does the pending games, one a thread. After an error, those that were finished are kept.
    pub fn run(&mut self, budget: &Budget) -> Result<()> {
        let games: Vec<Game> = self.undone().cloned().collect();
        let (total, mut done) = (self.games.len(), self.games.len() - games.len());
        match budget.threads().min(games.len()) {
            #[cfg(feature = "threads")]
            workers @ 2.. => self.run_on_threads(&games, workers, &mut done, budget)?,
            _ => self.run_in_turn(&games, &mut done, budget)?,
        }
        let unfinished = if done < total { budget.check() } else { Ok(()) };
        unfinished.map_err(|error| error.with_learnt(format!("{done} of {total} games are done")))
    }

    fn run_in_turn(&mut self, games: &[Game], done: &mut usize, budget: &Budget) -> Result<()> {
        let outer = budget.clone();
        let each = budget.clone().with_cancel(move || outer.check().is_err());
        for game in games.iter().take_while(|_| each.check().is_ok()) {
            budget.report("games", *done as u64, Some(self.games.len() as u64));
            if let Ok(record) = SweepRecord::compute(game, self.allowance, &each) {
                self.add(record)?;
                *done += 1;
            }
        }
        budget.report("games", *done as u64, Some(self.games.len() as u64));
        Ok(())
    }

    #[cfg(feature = "threads")]
    fn run_on_threads(
        &mut self,
        games: &[Game],
        workers: usize,
        done: &mut usize,
        budget: &Budget,
    ) -> Result<()> {
        use std::sync::atomic::Ordering::Relaxed;
        use std::sync::atomic::{AtomicBool, AtomicUsize};
        use std::sync::{Arc, mpsc};

        let (total, allowance) = (self.games.len(), self.allowance);
        let (next, has_failed) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
        let (flag, outer) = (has_failed.clone(), budget.clone());
        let each = (budget.clone().with_threads(budget.threads() / workers))
            .with_cancel(move || flag.load(Relaxed) || outer.check().is_err());
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in vec![sender; workers] {
                let (next, each) = (&next, &each);
                scope.spawn(move || {
                    while let Some(game) = games.get(next.fetch_add(1, Relaxed))
                        && each.check().is_ok()
                        && sender.send(SweepRecord::compute(game, allowance, each)).is_ok()
                    {
                    }
                });
            }
            let mut finished = Ok(());
            loop {
                budget.report("games", *done as u64, Some(total as u64));
                match results.recv_timeout(Duration::from_millis(200)) {
                    Err(mpsc::RecvTimeoutError::Disconnected) => return finished,
                    // After a failed write, more lines would follow a torn one.
                    Ok(Ok(record)) if finished.is_ok() => {
                        finished = self.add(record);
                        *done += 1;
                        has_failed.store(finished.is_err(), Relaxed);
                    }
                    _ => {}
                }
            }
        })
    }

    /// The records of this sweep's games, in order. The file is left with one line for each game,
    /// after those of any other games that it had.
    pub fn finish(mut self) -> Result<Vec<SweepRecord>> {
        let rank: HashMap<&str, usize> =
            self.games.iter().map(|game| &*game.identity).zip(0..).collect();
        self.records.sort_by_key(|record| rank.get(record.game.as_str()));
        #[cfg(feature = "files")]
        if let Some(file) = self.file {
            file.replace(&self.records)?;
        }
        self.records.retain(|record| rank.contains_key(record.game.as_str()));
        Ok(self.records)
    }
}
