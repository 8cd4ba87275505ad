//! A bounded list of moves with a count of all of them.

use grundy_core::number::Nat;

/// Some of the moves that meet a condition, and how many there are in all.
#[derive(Clone, Debug)]
pub struct Found<M> {
    /// At most `limit` distinct moves.
    pub moves: Vec<M>,
    /// `None` if there may be more than were seen.
    pub count: Option<Nat>,
    limit: usize,
}

impl<M> Found<M> {
    /// No moves so far, and room to list `limit`.
    pub fn new(limit: usize) -> Self {
        Self { moves: Vec::new(), count: Some(Nat::ZERO), limit }
    }

    /// Up to `limit` of `moves`, with no claim that they are all.
    pub fn partial(limit: usize, moves: impl IntoIterator<Item = M>) -> Self {
        let mut found = Self::new(limit);
        found.add_many(None, moves.into_iter());
        found
    }

    /// How many more moves can be listed.
    pub fn room(&self) -> usize {
        self.limit - self.moves.len()
    }

    /// Counts a move, and lists it if there is room.
    pub fn add(&mut self, build: impl FnOnce() -> M) {
        self.add_many(Some(Nat::ONE), std::iter::once_with(build));
    }

    /// Counts `count` moves, and lists as many of them as there is room for.
    pub fn add_many(&mut self, count: Option<Nat>, moves: impl Iterator<Item = M>) {
        self.count = self.count.take().zip(count).map(|(a, b)| a + b);
        let room = self.room();
        self.moves.extend(moves.take(room));
    }

    pub fn absorb<T>(&mut self, other: Found<T>, convert: impl FnMut(T) -> M) {
        self.add_many(other.count, other.moves.into_iter().map(convert));
    }

    /// These moves, made in each of so many `copies` of a part.
    pub fn repeated(mut self, copies: u64) -> Self
    where
        M: Clone,
    {
        if copies > 1 && !self.moves.is_empty() {
            let more: Vec<M> =
                (1..copies).flat_map(|_| &self.moves).take(self.room()).cloned().collect();
            self.moves.extend(more);
        }
        Self { count: self.count.map(|count| count * copies), ..self }
    }

    pub fn map<T>(self, convert: impl FnMut(M) -> T) -> Found<T> {
        let mut mapped = Found::new(self.limit);
        mapped.absorb(self, convert);
        mapped
    }
}
