//! One run of guesses, from the last exact heap to the first miss, on one thread or several.
//!
//! The calling thread guesses, a chunk at a time, and appends the guesses to the store. Helpers
//! check them in batches behind it, and mark the far options of the chunks just ahead of it. It
//! takes those jobs too when they pile up, and redoes a late chunk of marks rather than wait for
//! it, so a helper that loses its core holds nobody up until the run ends.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use grundy_core::{Budget, Result};

use super::moves::Selection;
use super::witness::Miss;
use super::worker::Worker;
use super::{BLOCK, Rules};
use crate::heaps::kernel::direct::has_option;
use crate::heaps::kernel::threads::Pool;
use crate::heaps::kernel::vector::{Line, vectorised};
use crate::heaps::store::{Cell, Store, with_cells};

/// How often an idle thread offers its core to others before it gives up waiting.
const SPINS: usize = 200;

/// The sizes of a run's jobs, in heaps.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// Guessed at a time, a multiple of [`BLOCK`].
    pub(super) chunk: usize,
    /// Checked at a time.
    pub(super) batch: usize,
    /// The guessing thread checks too while more than this many wait.
    pub(super) backlog: usize,
    /// Helpers may mark the moves that go back at least this far.
    pub(super) far: Option<usize>,
}

/// Why a run ended.
pub(super) enum RunEnd {
    /// It came to the end that it was given.
    Done,
    /// The next heap is rare.
    Rare(u16),
    /// The next guess was too large for the windows.
    TooLarge,
    /// Too many guesses lay beyond the marks.
    Overflowing,
}

struct State<'a> {
    /// The exact values, then the guesses.
    values: &'a mut Store,
    /// The first heap that nobody has begun to check.
    unchecked: usize,
    /// The first heap for which nobody has begun to mark far options.
    unmarked: usize,
    /// Finished chunks of far marks, with their first heaps.
    marked: Vec<(usize, Vec<Line>)>,
    miss: Option<Miss>,
    /// Whether the last guess has been made.
    closed: bool,
    sleepers: usize,
}

enum Job {
    Check(Range<usize>),
    Mark(usize),
}

pub(super) struct Run<'a> {
    rules: &'a Rules,
    pace: Pace,
    end: usize,
    /// How far back the windows must reach.
    reach: usize,
    far_moves: Selection<'a>,
    state: Mutex<State<'a>>,
    /// Counts the changes to `state` that a waiting thread cares about.
    changes: AtomicUsize,
    wake: Condvar,
}

/// Tells the helpers that the guessing is over, even after a panic.
struct CloseOnDrop<'a, 'b>(&'a Run<'b>);

impl Drop for CloseOnDrop<'_, '_> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.closed = true;
        self.0.notify(&state);
    }
}

impl<'a> Run<'a> {
    pub(super) fn new(rules: &'a Rules, pace: Pace, values: &'a mut Store, end: usize) -> Self {
        let start = values.len();
        let state = State {
            values,
            unchecked: start,
            unmarked: start + pace.chunk,
            marked: Vec::new(),
            miss: None,
            closed: false,
            sleepers: 0,
        };
        Self {
            rules,
            pace,
            end,
            reach: rules.reach(),
            far_moves: pace
                .far
                .map_or_else(Selection::default, |far| rules.moves.within(far..usize::MAX)),
            state: Mutex::new(state),
            changes: AtomicUsize::new(0),
            wake: Condvar::new(),
        }
    }

    /// Guesses and checks up to the end or the first miss, and leaves only exact values stored.
    pub(super) fn complete(
        self,
        leader: &mut Worker,
        helpers: Option<(&Pool, &mut [Worker])>,
        budget: &Budget,
    ) -> Result<RunEnd> {
        let mut lead = || {
            let closer = CloseOnDrop(&self);
            let outcome = self.guess(leader, budget);
            drop(closer);
            self.help(leader);
            outcome
        };
        let outcome = match helpers {
            None => lead(),
            Some((pool, helpers)) => pool.with_helpers(helpers, |helper| self.help(helper), lead),
        };
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let Some(miss) = state.miss else { return outcome };
        state.values.truncate(miss.heap);
        outcome.map(|_| RunEnd::Rare(miss.value))
    }

    /// The lock is held for a microsecond or so, far less than it takes to sleep and be woken.
    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        for _ in 0..SPINS {
            if let Ok(state) = self.state.try_lock() {
                return state;
            }
            (0..4).for_each(|_| std::hint::spin_loop());
        }
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn notify(&self, state: &State) {
        self.changes.fetch_add(1, Relaxed);
        if state.sleepers > 0 {
            self.wake.notify_all();
        }
    }

    /// Unlocks for a short while, and says whether anything changed.
    fn wait_briefly(&self, state: MutexGuard<State>) -> (MutexGuard<'_, State<'a>>, bool) {
        let seen = self.changes.load(Relaxed);
        drop(state);
        for _ in 0..SPINS {
            if self.changes.load(Relaxed) != seen {
                break;
            }
            (0..16).for_each(|_| std::hint::spin_loop());
            std::thread::yield_now();
        }
        let state = self.lock();
        (state, self.changes.load(Relaxed) != seen)
    }

    /// Takes jobs until the guessing is over and none is left.
    fn help(&self, worker: &mut Worker) {
        let mut state = self.lock();
        loop {
            if let Some(job) = self.next_check(&state).or_else(|| self.next_mark(&state)) {
                state = self.work(worker, state, job);
            } else if state.closed {
                return;
            } else {
                let changed;
                (state, changed) = self.wait_briefly(state);
                if !changed {
                    state.sleepers += 1;
                    state = self.wake.wait(state).unwrap_or_else(PoisonError::into_inner);
                    state.sleepers -= 1;
                }
            }
        }
    }

    /// Batches are begun in order, so after a miss those not yet begun do not matter.
    fn next_check(&self, state: &State) -> Option<Job> {
        let waiting = state.values.len() - state.unchecked;
        let ready = waiting >= self.pace.batch || (state.closed && waiting > 0);
        let heaps = state.unchecked..state.unchecked + waiting.min(self.pace.batch);
        (ready && state.miss.is_none()).then_some(Job::Check(heaps))
    }

    fn next_mark(&self, state: &State) -> Option<Job> {
        let known = state.unmarked + self.pace.chunk <= state.values.len() + self.pace.far?;
        let wanted = !state.closed && state.miss.is_none() && state.unmarked < self.end;
        (known && wanted).then_some(Job::Mark(state.unmarked))
    }

    /// The first heap that any job to come can read.
    fn oldest(&self, state: &State) -> isize {
        state.unchecked as isize - self.reach as isize
    }

    /// Claims `job`, and does it without the lock.
    fn work(
        &self,
        worker: &mut Worker,
        mut state: MutexGuard<State>,
        job: Job,
    ) -> MutexGuard<'_, State<'a>> {
        let rules = self.rules;
        worker.window.fetch(state.values, self.oldest(&state), state.values.len());
        match job {
            Job::Check(heaps) => {
                state.unchecked = heaps.end;
                drop(state);
                let miss = worker.check(rules, heaps, &|heap, value| {
                    let state = self.lock();
                    let rest = |_| rules.early.len() + 1..rules.horizon;
                    state.miss.is_some_and(|miss| miss.heap < heap)
                        || has_option(
                            rules.backend,
                            &rules.takes,
                            state.values,
                            heap,
                            value.into(),
                            rest,
                        )
                });
                let mut state = self.lock();
                state.miss = state.miss.into_iter().chain(miss).min();
                state
            }
            Job::Mark(start) => {
                state.unmarked += self.pace.chunk;
                worker.window.make_room(self.oldest(&state), state.unmarked);
                drop(state);
                let mut marks = vec![Line::ZERO; self.pace.chunk / BLOCK * rules.lines()];
                worker.mark_ahead(rules, start, &self.far_moves, &mut marks);
                let mut state = self.lock();
                state.marked.push((start, marks));
                self.changes.fetch_add(1, Relaxed);
                state
            }
        }
    }

    fn guess(&self, worker: &mut Worker, budget: &Budget) -> Result<RunEnd> {
        let (rules, Pace { chunk, far, .. }) = (self.rules, self.pace);
        let all_moves = rules.moves.within(0..usize::MAX);
        let near_moves = far.map_or_else(Selection::default, |far| rules.moves.within(0..far));
        let (mut marks, mut premarked) = (Vec::new(), false);
        let mut meter = budget.meter();
        let mut state = self.lock();
        let first = state.values.len();
        worker.overflows = 0;
        loop {
            let start = state.values.len();
            let len = chunk.min(self.end - start);
            if !premarked {
                marks.clear();
            }
            marks.resize(len.div_ceil(BLOCK) * rules.lines(), Line::ZERO);
            worker.mark_outliers(rules, state.values, start, &mut marks);
            worker.window.fetch(state.values, self.oldest(&state), start);
            worker.window.make_room(self.oldest(&state), start + chunk);
            drop(state);

            meter.spend(len * rules.cost / 8)?;
            let moves = if premarked { &near_moves } else { &all_moves };
            worker.guess(rules, moves, &mut marks, &|heap| self.lock().values.get(heap) as u16);
            let guesses = &worker.window.values[worker.window.position(start)..][..len];
            let fitting = fitting(rules, guesses);

            state = self.lock();
            append(rules, state.values, &guesses[..fitting], budget)?;
            let next = start + fitting;
            worker.window.truncate(next);
            if fitting < len {
                return Ok(RunEnd::TooLarge);
            } else if next == self.end {
                return Ok(RunEnd::Done);
            } else if worker.overflows > 16 + (next - first) / 128 {
                return Ok(RunEnd::Overflowing);
            }
            let claimed = state.unmarked > next;
            state.unmarked = state.unmarked.max(next + chunk);
            self.notify(&state);
            while next - state.unchecked > self.pace.backlog
                && let Some(job) = self.next_check(&state)
            {
                state = self.work(worker, state, job);
            }
            premarked = false;
            if claimed {
                (state, premarked) = self.collect_marks(worker, state, &mut marks);
            }
            if state.miss.is_some() {
                return Ok(RunEnd::Done);
            }
        }
    }

    /// Does other jobs until the far marks of the next chunk arrive, and says whether they did.
    fn collect_marks<'b>(
        &'b self,
        worker: &mut Worker,
        mut state: MutexGuard<'b, State<'a>>,
        marks: &mut Vec<Line>,
    ) -> (MutexGuard<'b, State<'a>>, bool) {
        let next = state.values.len();
        state.marked.retain(|&(start, _)| start >= next);
        loop {
            if let Some(place) = state.marked.iter().position(|&(start, _)| start == next) {
                *marks = state.marked.swap_remove(place).1;
                return (state, true);
            }
            if let Some(job) = self.next_mark(&state).or_else(|| self.next_check(&state)) {
                state = self.work(worker, state, job);
                continue;
            }
            let changed;
            (state, changed) = self.wait_briefly(state);
            if !changed {
                return (state, false);
            }
        }
    }
}

/// How many of `guesses` come before the first that the windows have no group for.
fn fitting(rules: &Rules, guesses: &[u16]) -> usize {
    let most = vectorised!(rules.backend, _ => guesses.iter().fold(0, |most, &v| v.max(most)));
    if most <= rules.ceiling() {
        return guesses.len();
    }
    guesses.iter().take_while(|&&guess| guess <= rules.ceiling()).count()
}

/// The store is wide enough for any value up to the ceiling.
fn append(rules: &Rules, values: &mut Store, guesses: &[u16], budget: &Budget) -> Result<()> {
    values.reserve(values.len() + guesses.len(), rules.ceiling().into(), budget)?;
    with_cells!(values.cells_mut(), cells => extend(cells, guesses));
    Ok(())
}

fn extend<C: Cell>(cells: &mut Vec<C>, guesses: &[u16]) {
    cells.extend(guesses.iter().map(|&guess| C::truncate(guess.into())));
}
