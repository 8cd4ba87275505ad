//! What the engine needs to know about a game: its moves.

use std::hash::Hash;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Error, Outcome, Result};

/// The rules of an impartial game in which all play ends.
///
/// Only [`Ruleset::moves`] is required, and [`Searcher`](crate::search::Searcher) shows an example. The
/// other methods make search faster. It trusts them, so a false claim gives wrong answers.
pub trait Ruleset: Sync {
    /// One independent part of a position. A move changes one part, and may break it into several.
    type Position: Clone + Eq + Hash + Send + Sync;

    /// Lists the moves from `position`, passing on any error from `moves`.
    fn moves(&self, position: &Self::Position, moves: &mut Moves<Self::Position>) -> Result<()>;

    /// The memory that `position` holds outside itself, which counts against the budget.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }

    /// Adds to `parts` a sum that can stand for `position` in every sum played under `convention`.
    ///
    /// This is the place to split a position into independent parts, drop what cannot matter, and
    /// choose one of several symmetric forms. Normal play needs only the same value. Misère play
    /// needs more: it is safe if the moves of the two correspond all the way down.
    fn reduce(
        &self,
        position: Self::Position,
        _convention: Convention,
        parts: &mut Vec<Self::Position>,
    ) {
        parts.push(position);
    }

    /// A guess at how hard a reduced part is to solve. Options are tried in order of the total
    /// cost of their unsolved parts, and in the order of [`Ruleset::moves`] where that is equal.
    fn cost(&self, _position: &Self::Position) -> u32 {
        0
    }

    /// A number that no other reduced part has. The table then stores it in place of the part.
    fn key(&self, _position: &Self::Position) -> Option<u128> {
        None
    }

    /// The value of a reduced part, if that is known without search.
    fn known_value(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    /// Who wins a reduced part that is played alone, if that is known without search.
    fn known_outcome(
        &self,
        _position: &Self::Position,
        _convention: Convention,
    ) -> Option<Outcome> {
        None
    }
}

/// The buffer that a [`Ruleset`] lists its moves in. Each move leads to a sum of positions.
#[derive(Debug)]
pub struct Moves<P> {
    parts: Vec<P>,
    ends: Vec<usize>,
    /// The most moves that one position may have.
    limit: usize,
    /// The number of moves that the buffer held before the current position's.
    first: usize,
    part_bytes: usize,
    polls: u32,
    budget: Budget,
    lease: Lease,
}

impl<P> Moves<P> {
    /// No search copes with more moves than this from one position.
    const LIMIT: usize = 1 << 22;

    #[doc(hidden)]
    pub fn new(budget: &Budget) -> Self {
        Self {
            parts: Vec::new(),
            ends: Vec::new(),
            limit: Self::LIMIT,
            first: 0,
            part_bytes: 0,
            polls: 0,
            budget: budget.clone(),
            lease: Lease::default(),
        }
    }

    /// A buffer that refuses a position with more than `limit` moves, keeping the first of them.
    #[doc(hidden)]
    pub fn with_limit(budget: &Budget, limit: usize) -> Self {
        Self { limit, ..Self::new(budget) }
    }

    /// Adds a move to `position`. It fails when the budget is spent.
    #[inline]
    pub fn push(&mut self, position: P) -> Result<()> {
        self.parts.push(position);
        self.end_move()
    }

    /// Adds a move that leaves `parts`, which are then played side by side. There may be none.
    #[inline]
    pub fn push_sum(&mut self, parts: impl IntoIterator<Item = P>) -> Result<()> {
        self.parts.extend(parts);
        self.end_move()
    }

    #[inline]
    fn end_move(&mut self) -> Result<()> {
        if self.ends.len() - self.first == self.limit {
            self.truncate(self.len());
            return Err(self.too_many());
        }
        self.ends.push(self.parts.len());
        if self.ends.len().is_multiple_of(256) { self.account() } else { Ok(()) }
    }

    #[cold]
    fn too_many(&self) -> Error {
        Error::out_of_reach(format!("a position has over {} moves, too many to search", self.limit))
    }

    /// Fails at once if `count` moves are too many to search. A buffer that wants only the first
    /// few moves still gets them.
    #[doc(hidden)]
    pub fn foresee(&self, count: &grundy_core::number::Nat) -> Result<()> {
        if self.limit == Self::LIMIT && *count > Self::LIMIT as u64 {
            return Err(self.too_many());
        }
        Ok(())
    }

    /// Counts a step of work that may list no move, failing when the budget is spent.
    #[inline]
    #[doc(hidden)]
    pub fn poll(&mut self) -> Result<()> {
        self.polls = self.polls.wrapping_add(1);
        if self.polls.is_multiple_of(1024) { self.budget.check() } else { Ok(()) }
    }

    #[cold]
    fn account(&mut self) -> Result<()> {
        // A list that is nearly full is charged for its growth before that happens.
        let room = |len: usize, capacity: usize| {
            if len + len / 4 > capacity { 2 * capacity } else { capacity }
        };
        let own = room(self.parts.len(), self.parts.capacity()) * size_of::<P>()
            + room(self.ends.len(), self.ends.capacity()) * size_of::<usize>();
        self.lease.resize(&self.budget, own + self.parts.len() * self.part_bytes)?;
        self.budget.check()
    }

    /// Appends the moves from `position`, so that one buffer can serve a whole search stack.
    #[doc(hidden)]
    pub fn append<R>(&mut self, rules: &R, position: &P) -> Result<()>
    where
        R: Ruleset<Position = P> + ?Sized,
    {
        self.first = self.len();
        self.part_bytes = self.part_bytes.max(rules.heap_bytes(position));
        rules.moves(position, self)
    }

    /// An empty buffer with the same limits, for another type of position.
    #[doc(hidden)]
    pub fn similar<Q>(&self) -> Moves<Q> {
        Moves::with_limit(&self.budget, self.limit)
    }

    #[doc(hidden)]
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    #[doc(hidden)]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The parts that move `index` leaves.
    #[doc(hidden)]
    pub fn get(&self, index: usize) -> &[P] {
        &self.parts[self.start(index)..self.ends[index]]
    }

    #[doc(hidden)]
    pub fn iter(&self) -> impl Iterator<Item = &[P]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Empties the buffer. Gives all the parts, and how many of them each move leaves.
    #[inline]
    #[doc(hidden)]
    pub fn drain(&mut self) -> (impl Iterator<Item = P>, impl Iterator<Item = usize>) {
        let length = |start: &mut usize, end| Some(end - std::mem::replace(start, end));
        (self.parts.drain(..), self.ends.drain(..).scan(0, length))
    }

    #[doc(hidden)]
    pub fn truncate(&mut self, len: usize) {
        self.parts.truncate(self.start(len));
        self.ends.truncate(len);
    }

    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }
}
