//! Runs the workers of one search.
//!
//! Every thread searches from the root. A thread that finds an option claimed by another puts it
//! off, and later finds the answer in the table (after Weill's ABDADA). The work goes in *rounds*:
//! when the table is full the threads stop, keeping their stacks, and it grows or forgets.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use grundy_core::{Budget, ErrorKind, Result};

use super::fact::{Fact, Goal};
use super::table::{Node, Transpositions};
use super::team::{CLAIMS, Team, Tuning};
use super::worker::{Shared, Worker};
use crate::ruleset::Ruleset;

/// A table of this many bytes is not worth giving up for the sake of a stack.
const SMALL_TABLE: usize = 1 << 14;

/// Searches until a fact settles `goal` for `root`.
pub(super) fn settle<R: Ruleset>(
    rules: &R,
    table: &mut Transpositions<R::Position>,
    mut root: Node<R::Position>,
    goal: Goal,
    tuning: Tuning,
    budget: &Budget,
) -> Result<Fact> {
    table.recall(&mut root);
    if root.fact.settles(goal) {
        return Ok(root.fact);
    }
    // The stack comes before the table: if both do not fit, start again with half the table.
    let mut cap = usize::MAX;
    loop {
        match attempt(rules, table, &root, goal, tuning, budget, cap) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && table.bytes() > SMALL_TABLE => {
                cap = table.bytes().min(cap) / 2;
                *table = Transpositions::new();
            }
            result => return result,
        }
    }
}

/// Searches with a table that grows to at most `cap` bytes.
fn attempt<R: Ruleset>(
    rules: &R,
    table: &mut Transpositions<R::Position>,
    root: &Node<R::Position>,
    goal: Goal,
    tuning: Tuning,
    budget: &Budget,
    cap: usize,
) -> Result<Fact> {
    table.expect(root);
    let mut team = Team { tuning, ..Team::default() };
    let mut workers = vec![Worker::new(root.clone(), goal, budget)];
    loop {
        table.make_room(rules, budget, cap)?;
        if team.wants_threads(team.opened.load(Relaxed)) {
            team.is_complete = true;
            workers.resize_with(budget.threads(), || Worker::new(root.clone(), goal, budget));
            if workers.len() > 1 {
                team.claims.resize_with(CLAIMS, AtomicU32::default);
            }
        }
        let results = round(&mut workers, &Shared { rules, table, budget, team: &team });
        if let Some(&Ok(Some(fact))) = results.iter().find(|result| matches!(result, Ok(Some(_)))) {
            return Ok(fact);
        }
        // A thread that has no memory for its stack leaves, so that the others can have it.
        for (index, result) in results.into_iter().enumerate().rev() {
            match result {
                Err(error) if error.kind() != ErrorKind::OutOfMemory || workers.len() == 1 => {
                    return Err(error);
                }
                Err(_) => drop(workers.remove(index)),
                Ok(_) => {}
            }
        }
        *team.has_ended.get_mut() = false;
    }
}

/// Runs each worker until it pauses.
fn round<R: Ruleset>(
    workers: &mut [Worker<R::Position>],
    cx: &Shared<'_, R>,
) -> Vec<Result<Option<Fact>>> {
    /// Ends the round for all when one thread stops, even by a panic in the rules.
    struct EndOnDrop<'a>(&'a AtomicBool);

    impl Drop for EndOnDrop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }

    let run = |worker: &mut Worker<R::Position>| {
        let _end = EndOnDrop(&cx.team.has_ended);
        worker.run(cx)
    };
    #[cfg(feature = "threads")]
    if let [first, others @ ..] = workers
        && !others.is_empty()
    {
        return on_threads(first, others, &run);
    }
    workers.iter_mut().map(run).collect()
}

/// Runs `first` on this thread, and each of `others` on its own, unless the system refuses it one.
#[cfg(feature = "threads")]
fn on_threads<W: Send>(
    first: &mut W,
    others: &mut [W],
    run: &(dyn Fn(&mut W) -> Result<Option<Fact>> + Sync),
) -> Vec<Result<Option<Fact>>> {
    let mut results = (0..=others.len()).map(|_| Ok(None)).collect::<Vec<_>>();
    let mut jobs: Vec<_> = std::iter::once(first)
        .chain(others)
        .zip(&mut results)
        .map(|(worker, result)| move || *result = run(worker))
        .collect();
    run_together(jobs.iter_mut().map(|job| job as _).collect());
    drop(jobs);
    results
}

/// Not generic, so that the code that starts threads is compiled once for all games.
#[cfg(feature = "threads")]
fn run_together(mut jobs: Vec<&mut (dyn FnMut() + Send)>) {
    let [first, others @ ..] = &mut jobs[..] else { return };
    std::thread::scope(|scope| {
        let start = |job| std::thread::Builder::new().spawn_scoped(scope, job).ok();
        let threads: Vec<_> = others.iter_mut().filter_map(start).collect();
        first();
        for thread in threads {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
