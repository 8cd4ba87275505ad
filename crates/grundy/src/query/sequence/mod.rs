//! The values of single heaps as a sequence, with its period.

mod report;
mod series;
mod summary;
mod window;

use std::fmt;
#[cfg(feature = "files")]
use std::path::Path;

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, ErrorKind, Result};
#[cfg(feature = "files")]
use grundy_engine::heaps::checkpoint::{Checkpoint, Saved};
use grundy_engine::heaps::kernel::Instructions;
#[cfg(feature = "files")]
use grundy_engine::heaps::long::{LongRun, Sizes};
use grundy_engine::heaps::period::Period;
use grundy_engine::heaps::store::{widen, with_cells};
use grundy_engine::heaps::table::Table;
use grundy_rules::Rows;
use grundy_rules::backend::BackendKind;
pub use report::PeriodReport;
use serde::{Deserialize, Serialize};
pub use summary::{NearPeriod, Sparseness, Summary};

use self::window::Window;
use crate::game::Game;

/// The values of a game's single heaps, from heap 0 up.
///
/// ```
/// use grundy::{Budget, Sequence, PeriodStatus};
///
/// let mut kayles = Sequence::new(&"kayles".parse()?)?;
/// let found = kayles.period(None, &Budget::unlimited())?;
/// assert_eq!((found.status, found.period, found.preperiod), (PeriodStatus::Proved, Some(12), Some(71)));
/// assert_eq!(kayles.get(1_000_000_000_000), Some(1));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Sequence {
    pub(crate) game: Game,
    pub(crate) table: Table,
    pub(crate) has_checkpoint: bool,
    /// For rules on several numbers, those that stay the same along it.
    pub(crate) kind: Option<Vec<u32>>,
    /// Takes over from the table when the values of a sparse game grow long.
    window: Option<Window>,
    instructions: Instructions,
    /// A narrower window than this has failed.
    least_width: usize,
    /// The last heap at which a window failed. The table must pass it before another begins.
    unsettled_heap: u64,
}

/// How far [`Sequence::try_extend_to`] came.
pub(crate) enum Reached {
    All,
    /// This limit, or a fault of the checkpoint, ended the work.
    Part(Error),
    /// Some heap on the way has no number as its value: it wins at once, circles, or meets a fault
    /// in the rules. Other heaps may still be solved one by one.
    NoNumber,
}

/// How a period is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PeriodStatus {
    /// A theorem shows that it holds for ever.
    Proved,
    /// The last quarter of the computed values obey it, and it has held for two whole periods.
    /// It may fail later.
    Observed,
    /// None was found.
    None,
}

impl fmt::Display for PeriodStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Observed => "observed",
            Self::None => "none",
        })
    }
}

/// What is known of the law g(n + period) = g(n) + saltus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Periodicity {
    /// Whether the law is proved, only observed, or not found.
    pub status: PeriodStatus,
    /// The least period.
    pub period: Option<u64>,
    /// The least heap from which the law holds. Heap 0 counts.
    pub preperiod: Option<u64>,
    /// How much the values rise in each period.
    pub saltus: Option<u64>,
    /// The last heap that the proof reads or, without a proof, the last heap computed.
    pub computed_to: u64,
    /// Whether a theorem could prove a period of this game from enough values. A game that only a
    /// long run can prove counts once that run has begun.
    pub provable: bool,
}

impl Sequence {
    /// The largest heap that a sequence indexes. [`Solver`](crate::Solver) takes heaps of any size.
    pub const MAX_HEAP: u64 = 1 << 62;

    /// How far [`Sequence::period`] looks when it is not told, and going on could prove nothing.
    const GLANCE: usize = 10_000;

    /// Fails if a position of `game` cannot be a single heap.
    pub fn new(game: &Game) -> Result<Self> {
        Self::with_instructions(game, Instructions::Auto)
    }

    /// As [`Sequence::new`], holding the vector kernel to an instruction set.
    pub fn with_instructions(game: &Game, instructions: Instructions) -> Result<Self> {
        let heaps = game.can.single_heaps.as_ref().ok_or_else(|| {
            Error::input(format!(
                "a position of `{game}` is not a single heap, so the game has no sequence of values"
            ))
        })?;
        Ok(Self { instructions, ..Self::of_table(game, heaps.table(instructions)) })
    }

    fn of_table(game: &Game, table: Table) -> Self {
        Self {
            game: game.clone(),
            table,
            has_checkpoint: false,
            kind: None,
            window: None,
            instructions: Instructions::Auto,
            least_width: 0,
            unsettled_heap: 0,
        }
    }

    /// The values of the states of one `kind`, by their size, in rules on a few numbers. With no numbers given, all are 0.
    ///
    /// The size is the number called `n`, or else the last.
    pub fn of_kind(game: &Game, kind: &[u32]) -> Result<Self> {
        Self::of_kind_by(game, kind, BackendKind::default())
    }

    pub(crate) fn of_kind_by(game: &Game, kind: &[u32], backend: BackendKind) -> Result<Self> {
        let program = game.program.as_ref().filter(|_| game.has_kinds());
        let program = program.ok_or_else(|| {
            Error::input(format!(
                "the states of `{game}` have no kinds: those are for rules such as `(k,n) -> ...`"
            ))
        })?;
        let (names, count) = (program.names(), program.arity() - 1);
        if !kind.is_empty() && kind.len() != count {
            return Err(Error::input(format!(
                "a kind is a state without its size, so here it has {count} of the numbers {}",
                names.join(",")
            )));
        }
        let (kind, size) = (
            if kind.is_empty() { vec![0; count] } else { kind.to_vec() },
            names.iter().position(|name| name == "n").unwrap_or(count),
        );
        let mut state: Vec<i64> = kind.iter().map(|&number| number.into()).collect();
        state.insert(size, 0);
        let table = Table::new(Rows::new(program, &state, size, backend));
        Ok(Self { kind: Some(kind), ..Self::of_table(game, table) })
    }

    /// Resumes from the file at `path`, creating it if need be, and keeps it current from now on.
    ///
    /// A file that is damaged, belongs to another game or is in use is refused and left untouched.
    #[cfg(feature = "files")]
    pub fn checkpoint(&mut self, path: impl AsRef<Path>, budget: &Budget) -> Result<()> {
        let name = self.game.stored_name()
            + &self.kind.as_ref().map_or(String::new(), |kind| format!(" # kind {kind:?}"));
        let (checkpoint, saved) = Checkpoint::open(path.as_ref(), &name, budget)?;
        self.has_checkpoint = true;
        match saved {
            Saved::Values(values) => {
                self.window.take_if(|window| window.run.len() < values.len() as u64);
                self.table.adopt(values);
            }
            Saved::Run(saved) => {
                let takes = self.splitting_takes().ok_or_else(|| checkpoint.damaged())?;
                let run =
                    LongRun::resume(*saved, (takes, self.instructions), Sizes::default(), budget)?;
                let run = run.ok_or_else(|| checkpoint.damaged())?;
                if self.long_run().is_none_or(|own| own.len() < run.len()) {
                    self.window = Some(Window::new(run));
                }
            }
        }
        let Some(window) = &mut self.window else { return self.table.resume(checkpoint) };
        window.checkpoint = Some(checkpoint);
        window.save(false)
    }

    /// Makes the values up to `heap` known. After an error, those computed so far stay known.
    ///
    /// It keeps them all, unless the sequence already runs in a window.
    pub fn extend_to(&mut self, heap: u64, budget: &Budget) -> Result<()> {
        if self.window.is_some() && heap <= Self::MAX_HEAP {
            return self.run_to(Some(heap + 1), budget, |this| Ok(!this.is_proved()));
        }
        self.tabulate(heap, budget)
    }

    /// Puts the values up to `heap` in the table, where any of them can be read at once.
    pub(crate) fn tabulate(&mut self, heap: u64, budget: &Budget) -> Result<()> {
        if heap > Self::MAX_HEAP {
            return Err(Error::out_of_reach("a sequence ends at heap 2^62"));
        }
        self.table.reach(&heap.into(), budget)
    }

    pub(crate) fn try_extend_to(&mut self, heap: u64, budget: &Budget) -> Reached {
        match self.extend_to(heap, budget) {
            Ok(()) => Reached::All,
            Err(error) if error.kind() == ErrorKind::Input => Reached::NoNumber,
            Err(error) => Reached::Part(error),
        }
    }

    /// The value of `heap`, if it is known: computed, or given by a proved period.
    ///
    /// After a long run of a sparse game, the value is computed again from the nearest snapshot.
    pub fn get(&self, heap: u64) -> Option<u64> {
        let mut value = [0];
        (self.read(heap, &mut value) == 1).then_some(value[0])
    }

    /// Writes the values from heap `from` on into `out`, and returns how many of them are known.
    pub fn read(&self, from: u64, out: &mut [u64]) -> usize {
        self.read_within(from, out, &Budget::unlimited())
            .unwrap_or_else(|_| self.read_table(from, out))
    }

    /// As [`Sequence::read`], with any replay held to `budget`.
    pub(crate) fn read_within(&self, from: u64, out: &mut [u64], budget: &Budget) -> Result<usize> {
        let known = self.read_table(from, out);
        let Some(window) = self.window.as_ref().filter(|_| known < out.len()) else {
            return Ok(known);
        };
        Ok(window.read(from, out, budget)?.max(known))
    }

    fn read_table(&self, from: u64, out: &mut [u64]) -> usize {
        let computed = with_cells!(self.table.computed().cells(), cells => {
            let cells = cells.get(usize::try_from(from).unwrap_or(usize::MAX)..).unwrap_or_default();
            out.iter_mut().zip(cells).for_each(|(slot, &cell)| *slot = widen(cell).into());
            cells.len().min(out.len())
        });
        let known = (computed..out.len()).map_while(|index| {
            let heap = Nat::new(from.checked_add(index as u64)?);
            out[index] = self.table.covers(&heap).then(|| self.table.get(&heap).to_u64())??;
            Some(())
        });
        computed + known.count()
    }

    /// Visits the heaps from `from` to `to`, which are known, with their values.
    #[cfg(feature = "plots")]
    pub(crate) fn each(
        &self,
        from: u64,
        to: u64,
        budget: &Budget,
        mut visit: impl FnMut(u64, u64),
    ) -> Result<()> {
        const CHUNK: usize = 1 << 14;
        let mut chunk = vec![0; CHUNK];
        for start in (from..=to).step_by(CHUNK) {
            budget.check()?;
            let chunk = &mut chunk[..Nat::new(to - start).at_most(CHUNK - 1) + 1];
            if self.read_within(start, chunk, budget)? < chunk.len() {
                return Err(Error::out_of_reach("some of these values are 2^64 or more"));
            }
            (start..).zip(&*chunk).for_each(|(heap, &value)| visit(heap, value));
        }
        Ok(())
    }

    /// Computes values until they prove a period or reach heap `to`.
    ///
    /// With no `to` it goes on until the budget ends, unless more values could prove nothing: then
    /// it stops at heap 10,000.
    pub fn period(&mut self, to: Option<u64>, budget: &Budget) -> Result<Periodicity> {
        if self.table.law().is_some_and(|law| law.period().is_none()) {
            return Err(Error::out_of_reach(
                "this game's period is 2^62 or more, too large to report",
            ));
        }
        let may_prove = self.table.has_period_test() || self.window.is_some();
        if self.splitting_takes().is_some() && (to.is_some() || may_prove) {
            self.run_to(to.map(|to| to.saturating_add(1)), budget, |this| Ok(!this.is_proved()))?;
            return self.periodicity(budget);
        }
        let len = to.map_or(Self::GLANCE, |to| Nat::new(to).at_most(usize::MAX - 1)) + 1;
        self.table.grow(Some(len), budget)?;
        if to.is_none() {
            self.table.grow(None, budget)?;
        }
        self.periodicity(budget)
    }

    /// What the values at hand show, without computing more.
    pub(crate) fn periodicity(&mut self, budget: &Budget) -> Result<Periodicity> {
        let has_test = self.table.has_period_test();
        let report = |period: Period, is_proved: bool| Periodicity {
            status: if is_proved { PeriodStatus::Proved } else { PeriodStatus::Observed },
            period: Some(period.length),
            preperiod: Some(period.start),
            saltus: Some(period.saltus),
            computed_to: period.last_read,
            provable: is_proved || has_test,
        };
        let found = if let (Some(run), None) = (self.long_run(), self.table.law()) {
            run.period().map(|period| report(period, true))
        } else {
            self.table.prove(budget)?;
            self.table.with_best_law(|law| Some(report(law?.period()?, law?.is_proved())))
        };
        Ok(found.unwrap_or_else(|| self.unsettled()))
    }

    /// How far the values go, with no claim about a period.
    pub(crate) fn unsettled(&self) -> Periodicity {
        Periodicity {
            status: PeriodStatus::None,
            period: None,
            preperiod: None,
            saltus: None,
            computed_to: self.computed().saturating_sub(1),
            provable: self.table.has_period_test() || self.window.is_some(),
        }
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sequence").field("game", &self.game).finish_non_exhaustive()
    }
}
