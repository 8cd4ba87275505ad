//! Runs the workers of one search.
//!
//! Every thread searches from the root. A thread that finds an option claimed by another puts it
//! off, and later finds the answer in the table (after Weill's ABDADA). The work goes in *rounds*:
//! when the table is full the threads stop, keeping their stacks, and it grows or forgets.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::thread;

use grundy_core::{Budget, ErrorKind, Result};

use super::fact::{Fact, Goal};
use super::table::{Node, Table};
use super::worker::{Shared, Worker};
use crate::ruleset::Ruleset;

/// How many positions one thread searches before others are started.
const SOLO: u64 = if cfg!(test) { 32 } else { 2048 };
/// A table of this many bytes is not worth giving up for the sake of a stack.
const SMALL_TABLE: usize = 1 << 14;
const CLAIMS: usize = 1 << 14;
const REPORT: u64 = 1 << 14;

/// What the threads tell each other, beyond the table.
#[derive(Default)]
pub(super) struct Team {
    /// Bits of the hashes of positions that are being searched. They are only hints, so they may
    /// collide or be lost. There are none while one thread works alone.
    claims: Vec<AtomicU32>,
    /// Whether the number of threads has been settled.
    is_complete: bool,
    has_ended: AtomicBool,
    opened: Box<AtomicU64>,
}

impl Team {
    pub(super) fn is_alone(&self) -> bool {
        self.claims.is_empty()
    }

    fn place(&self, hash: u64) -> Option<(&AtomicU32, u32)> {
        Some((self.claims.get(hash as usize % CLAIMS)?, (hash >> 32) as u32 | 1))
    }

    pub(super) fn claim(&self, hash: u64) {
        if let Some((place, mark)) = self.place(hash) {
            place.store(mark, Relaxed);
        }
    }

    pub(super) fn release(&self, hash: u64) {
        if let Some((place, _)) = self.place(hash).filter(|_| self.is_claimed(hash)) {
            place.store(0, Relaxed);
        }
    }

    pub(super) fn is_claimed(&self, hash: u64) -> bool {
        self.place(hash).is_some_and(|(place, mark)| place.load(Relaxed) == mark)
    }

    /// Counts `count` more positions, and says whether the round is over.
    pub(super) fn calls_pause(&self, count: u64, budget: &Budget) -> bool {
        let opened = self.opened.fetch_add(count, Relaxed) + count;
        if opened.is_multiple_of(REPORT) {
            budget.report("positions", opened, None);
        }
        self.has_ended.load(Relaxed) || self.wants_threads(opened)
    }

    fn wants_threads(&self, opened: u64) -> bool {
        !self.is_complete && opened >= SOLO
    }
}

/// Searches until a fact settles `goal` for `root`.
pub(super) fn settle<R: Ruleset>(
    rules: &R,
    table: &mut Table<R::Position>,
    mut root: Node<R::Position>,
    goal: Goal,
    budget: &Budget,
) -> Result<Fact> {
    table.recall(&mut root);
    if root.fact.settles(goal) {
        return Ok(root.fact);
    }
    // The stack comes before the table: if both do not fit, start again with half the table.
    let mut cap = usize::MAX;
    loop {
        match attempt(rules, table, &root, goal, budget, cap) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && table.bytes() > SMALL_TABLE => {
                cap = table.bytes().min(cap) / 2;
                *table = Table::new();
            }
            result => return result,
        }
    }
}

/// Searches with a table that grows to at most `cap` bytes.
fn attempt<R: Ruleset>(
    rules: &R,
    table: &mut Table<R::Position>,
    root: &Node<R::Position>,
    goal: Goal,
    budget: &Budget,
    cap: usize,
) -> Result<Fact> {
    table.expect(root);
    let mut team = Team::default();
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

/// Runs each worker until it pauses. One whose thread the system refuses just sits the round out.
fn round<R: Ruleset>(
    workers: &mut [Worker<R::Position>],
    cx: &Shared<'_, R>,
) -> Vec<Result<Option<Fact>>> {
    /// Ends the round for all when one thread stops, even by a panic in the rules.
    struct Bell<'a>(&'a AtomicBool);

    impl Drop for Bell<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }

    let run = |worker: &mut Worker<R::Position>| {
        let _bell = Bell(&cx.team.has_ended);
        worker.run(cx)
    };
    let [first, others @ ..] = workers else { return Vec::new() };
    if others.is_empty() {
        return vec![run(first)];
    }
    thread::scope(|scope| {
        let start = |worker| thread::Builder::new().spawn_scoped(scope, move || run(worker));
        let threads: Vec<_> = others.iter_mut().map(start).collect();
        let mut results = vec![run(first)];
        results.extend(threads.into_iter().map(|thread| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => Ok(None),
        }));
        results
    })
}
