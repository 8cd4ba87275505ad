//! Limits on long work. The host supplies them, and every long loop polls them.

mod memory;
#[cfg(test)]
mod tests;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::memory::{Gauge, Pool};
pub use self::memory::{Lease, Tab, out_of_memory};
use crate::{Error, ErrorKind, Result};

/// How far a piece of work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, such as `"heaps"` or `"positions"`.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are to do, if that is known.
    pub total: Option<u64>,
}

/// The time, memory and threads that a computation may use, and the means to watch and stop it.
///
/// Clones share one deadline and one pool of memory.
///
/// ```
/// # use grundy_core as grundy;
/// use std::time::Duration;
/// let budget = grundy::Budget::unlimited().with_time(Duration::from_secs(5)).with_memory(1 << 30);
/// assert!(budget.check().is_ok());
/// assert!(budget.with_cancel(|| true).check().is_err());
/// ```
#[derive(Clone)]
pub struct Budget {
    clock: Option<Clock>,
    deadline: Option<Deadline>,
    allowance: Option<Arc<Allowance>>,
    pool: Arc<Pool>,
    gauge: Option<Arc<Gauge>>,
    threads: Option<NonZeroUsize>,
    /// Asking the system for this reads several files, so it is asked once.
    cores: Arc<OnceLock<usize>>,
    cancel: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    log: Option<Arc<Log>>,
    warnings: Option<Arc<Log>>,
}

/// The time since any fixed moment.
type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;
type Log = dyn Fn(&str) + Send + Sync;

#[derive(Clone, Copy)]
struct Deadline {
    /// As the clock will read then.
    end: Duration,
    /// The limit that the user set.
    limit: Duration,
}

/// The steps of work that one turn may take. They count against any enclosing turn too.
struct Allowance {
    limit: u64,
    used: AtomicU64,
    outer: Option<Arc<Allowance>>,
}

#[cfg(feature = "clock")]
fn system_clock() -> Option<Clock> {
    let start = std::time::Instant::now();
    Some(Arc::new(move || start.elapsed()))
}

#[cfg(not(feature = "clock"))]
fn system_clock() -> Option<Clock> {
    None
}

impl Budget {
    /// The most threads that any computation starts.
    pub const MAX_THREADS: usize = 1024;

    /// About how many steps of work one core does in a second.
    #[doc(hidden)]
    pub const STEPS_A_SECOND: u64 = 1 << 28;

    /// No limit on time or memory, and all cores.
    pub fn unlimited() -> Self {
        Self {
            clock: system_clock(),
            deadline: None,
            allowance: None,
            pool: Pool::new(u64::MAX),
            gauge: None,
            threads: None,
            cores: Arc::default(),
            cancel: None,
            progress: None,
            log: None,
            warnings: None,
        }
    }

    /// Reads the time from `now`, which gives the time since any fixed moment. A host needs this
    /// only if the `clock` feature is off, where a time limit has no effect without it.
    #[must_use]
    pub fn with_clock(mut self, now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        self.clock = Some(Arc::new(now));
        match self.deadline {
            Some(Deadline { limit, .. }) => self.with_time(limit),
            None => self,
        }
    }

    /// Ends the work once `limit` has passed, counted from this call.
    #[must_use]
    pub fn with_time(mut self, limit: Duration) -> Self {
        self.deadline = self.now().checked_add(limit).map(|end| Deadline { end, limit });
        self
    }

    /// Keeps the tables within `bytes`.
    #[must_use]
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.pool = Pool::new(bytes);
        self
    }

    /// Also ends the work once `in_use`, the bytes that the whole process holds, is well past the limit that
    /// [`Budget::with_memory`] has set. It is polled often, from any thread.
    #[must_use]
    pub fn with_gauge(mut self, in_use: impl Fn() -> u64 + Send + Sync + 'static) -> Self {
        self.gauge = Some(Arc::new(Gauge { limit: self.pool.limit, read: in_use }));
        self
    }

    /// Uses at most `threads` threads; 0 means one for each core.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = NonZeroUsize::new(threads.min(Self::MAX_THREADS));
        self
    }

    /// Ends the work once `cancelled` returns true. It is polled often, from any thread.
    #[must_use]
    pub fn with_cancel(mut self, cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.cancel = Some(Arc::new(cancelled));
        self
    }

    /// Reports progress to `observer`, from any thread.
    #[must_use]
    pub fn with_progress(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(observer));
        self
    }

    /// Tells `log` of each choice of method, in one line: what was tried, and why it was passed over.
    #[must_use]
    pub fn with_log(mut self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.log = Some(Arc::new(log));
        self
    }

    /// Tells `warn` of what the user should know though the work goes on, such as a checkpoint that was mended.
    #[must_use]
    pub fn with_warnings(mut self, warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.warnings = Some(Arc::new(warn));
        self
    }

    /// Fails if the time is up or the work was cancelled.
    pub fn check(&self) -> Result<()> {
        self.spend(64)
    }

    /// As [`Budget::check`], after `steps` units of work, each of a few nanoseconds.
    #[doc(hidden)]
    pub fn spend(&self, steps: usize) -> Result<()> {
        if self.cancel.as_ref().is_some_and(|cancelled| cancelled()) {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        if let Some(Deadline { end, limit }) = self.deadline
            && self.now() >= end
        {
            let message = format!("the time limit of {limit:?} ran out");
            return Err(Error::new(ErrorKind::OutOfTime, message));
        }
        self.gauge.as_deref().map_or(Ok(()), Gauge::check)?;
        for turn in std::iter::successors(self.allowance.as_ref(), |turn| turn.outer.as_ref()) {
            if turn.used.fetch_add(steps as u64, Relaxed) >= turn.limit {
                return Err(Error::new(ErrorKind::OutOfTime, "this would take too much work"));
            }
        }
        Ok(())
    }

    /// The clock's reading, which never changes if there is no clock.
    #[doc(hidden)]
    pub fn now(&self) -> Duration {
        self.clock.as_ref().map_or(Duration::ZERO, |now| now())
    }

    /// This budget, on one thread and cut short after `steps` of work. Unlike a time limit, that
    /// stops the work at the same place on every machine.
    #[doc(hidden)]
    pub fn turn(&self, steps: u64) -> Self {
        let turn = Allowance { limit: steps, used: 0.into(), outer: self.allowance.clone() };
        Self { allowance: Some(Arc::new(turn)), ..self.clone().with_threads(1) }
    }

    /// The steps that have been counted against this turn.
    #[doc(hidden)]
    pub fn steps_taken(&self) -> u64 {
        self.allowance.as_ref().map_or(0, |turn| turn.used.load(Relaxed))
    }

    /// Tells the host of something that the user should know, though the work goes on.
    #[doc(hidden)]
    pub fn warn(&self, line: &str) {
        self.warnings.iter().for_each(|warn| warn(line));
    }

    /// Passes a line to the log, if there is one.
    #[doc(hidden)]
    #[inline]
    pub fn log(&self, line: impl FnOnce() -> String) {
        if let Some(log) = &self.log {
            log(&line());
        }
    }

    /// This budget without its log, for the many small questions that one large one asks.
    #[doc(hidden)]
    pub fn unlogged(&self) -> Self {
        Self { log: None, ..self.clone() }
    }

    /// This budget with its time counted afresh, for tidying up after it has run out.
    #[doc(hidden)]
    pub fn overtime(&self, limit: Duration) -> Self {
        Self { clock: self.clock.clone(), ..Self::unlimited() }.with_time(limit)
    }

    /// How many threads the work may use.
    pub fn threads(&self) -> usize {
        if !cfg!(feature = "threads") {
            return 1;
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(|| *self.cores.get_or_init(cores), usize::from)
    }

    /// This budget, cut short at `limit` from now.
    #[doc(hidden)]
    pub fn at_most(&self, limit: Duration) -> Self {
        let short = self.clone().with_time(limit);
        match (self.deadline, short.deadline) {
            (Some(own), Some(cut)) if cut.end < own.end => short,
            (Some(_), _) => self.clone(),
            (None, _) => short,
        }
    }

    /// This budget, cut short when `share` of the time that is left has passed.
    #[doc(hidden)]
    pub fn share(&self, share: f64) -> Self {
        let now = self.now();
        let cut = |Deadline { end, limit }| Deadline {
            end: now + end.saturating_sub(now).mul_f64(share),
            limit,
        };
        Self { deadline: self.deadline.map(cut), ..self.clone() }
    }

    /// This budget without its reports, for work that is one item of a count.
    #[doc(hidden)]
    pub fn silent(self) -> Self {
        Self { progress: None, log: None, ..self }
    }

    /// The bytes that no [`Lease`] holds.
    #[doc(hidden)]
    pub fn free_memory(&self) -> u64 {
        self.pool.limit.saturating_sub(self.pool.used.load(Relaxed))
    }

    #[doc(hidden)]
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>) {
        if let Some(observer) = &self.progress {
            observer(Progress { unit, done, total });
        }
    }

    #[doc(hidden)]
    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, steps: 0 }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("time", &self.deadline.map(|deadline| deadline.limit))
            .field("memory", &self.pool.limit)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// Polls a budget from a hot loop, reading the clock only now and then.
pub struct Meter<'a> {
    budget: &'a Budget,
    steps: usize,
}

impl Meter<'_> {
    /// Counts `steps` units of work, each of a few nanoseconds.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < 1 << 14 {
            return Ok(());
        }
        self.flush()
    }

    /// Counts the steps that have not been counted yet.
    pub fn flush(&mut self) -> Result<()> {
        self.budget.spend(std::mem::take(&mut self.steps))
    }
}
