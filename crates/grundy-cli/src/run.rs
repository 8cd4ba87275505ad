//! The budget of one command: its limits, Ctrl-C, and its reports.

use std::io::{IsTerminal, Write as _};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use grundy::Budget;

use crate::args::Limits;
use crate::progress;

/// The exit status after Ctrl-C, as shells expect it.
pub const INTERRUPTED: u8 = 130;
pub const DEFAULT_TIME: Duration = Duration::from_secs(60);
pub const ANSWER_TIME: Duration = Duration::from_secs(10);

impl Limits {
    /// The budget for work that might never end, which has a time limit by default.
    pub fn open_ended(&self) -> Budget {
        self.budget(DEFAULT_TIME)
    }

    /// The budget for work whose end the user has set.
    pub fn bounded(&self) -> Budget {
        self.budget(Duration::MAX)
    }

    /// The budget for one answer in a dialogue, which Ctrl-C simply ends.
    pub fn per_answer(&self) -> Budget {
        self.limits(ANSWER_TIME)
    }

    /// The budget for reading the game of a dialogue.
    pub fn for_reading(&self) -> Budget {
        self.limits(DEFAULT_TIME)
    }

    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(grundy::default_memory)
    }

    fn limits(&self, default_time: Duration) -> Budget {
        let budget = Budget::unlimited()
            .with_time(self.time.unwrap_or(default_time))
            .with_memory(self.memory())
            .with_gauge(resident_memory())
            .with_warnings(|warning| crate::output::warn(crate::output::printable(warning)))
            .with_threads(self.threads.map_or(0, usize::from));
        if self.verbose { budget.with_log(log) } else { budget }
    }

    fn budget(&self, default_time: Duration) -> Budget {
        let interrupted = watch_for_interrupt();
        let budget = self.limits(default_time).with_cancel(move || interrupted.load(Relaxed));
        let started = Instant::now();
        if std::io::stderr().is_terminal() {
            budget.with_progress(move |done| progress::show(done, started))
        } else {
            budget
        }
    }
}

fn log(line: &str) {
    progress::hide();
    // A closed pipe must not end the work. The stream drops any escape codes in a game's name.
    let _ = writeln!(anstream::StripStream::new(std::io::stderr()), "{line}");
}

/// The memory that the process holds. The system is asked only now and then, and not at all in a short run.
fn resident_memory() -> impl Fn() -> u64 {
    const INTERVAL: u64 = 10;
    let (started, asked, held) = (Instant::now(), AtomicU64::new(0), AtomicU64::new(0));
    move || {
        let now = started.elapsed().as_millis() as u64;
        if now >= asked.load(Relaxed) + INTERVAL {
            asked.store(now, Relaxed);
            held.store(
                memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64),
                Relaxed,
            );
        }
        held.load(Relaxed)
    }
}

/// Ctrl-C sets the flag, so that the work stops in good order. A process that is waiting for
/// input polls nothing, so it is ended after a pause.
fn watch_for_interrupt() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = interrupted.clone();
    // If no handler can be set, Ctrl-C still ends the process, only less tidily.
    let _ = ctrlc::set_handler(move || {
        flag.store(true, Relaxed);
        std::thread::sleep(Duration::from_secs(2));
        progress::hide();
        std::process::exit(INTERRUPTED.into());
    });
    interrupted
}
