//! Misère play as a game in normal play.
//!
//! Misère values do not add and equal parts do not cancel, so a whole sum becomes one position.
//! A sum with no move is given one last move, which makes it a win.

use std::ops::Range;

use grundy_core::{Convention, Outcome, Result};
use smallvec::SmallVec;

use super::table::hash_of;
use crate::ruleset::{Moves, Ruleset};

/// Reduced parts in a standard order.
pub(super) type Sum<P> = SmallVec<[P; 3]>;

pub(super) struct Misere<'a, R>(pub(super) &'a R);

impl<R: Ruleset> Misere<'_, R> {
    pub(super) fn sum(&self, parts: &[R::Position]) -> Sum<R::Position> {
        let mut reduced = Vec::new();
        parts.iter().for_each(|part| self.0.reduce(part.clone(), Convention::Misere, &mut reduced));
        reduced.sort_by_cached_key(|part| self.rank(part));
        reduced.into()
    }

    /// The order of parts. If two ranks collide, a sum may be searched twice, and that is all.
    fn rank(&self, part: &R::Position) -> u128 {
        self.0.key(part).unwrap_or_else(|| hash_of(part).into())
    }
}

impl<R: Ruleset> Ruleset for Misere<'_, R> {
    type Position = Sum<R::Position>;

    fn moves(&self, sum: &Self::Position, moves: &mut Moves<Self::Position>) -> Result<()> {
        // The parts that have a move, each with its rank and its moves. A repeated part lists none.
        let mut own = moves.similar();
        let mut live: SmallVec<[(_, u128, Range<usize>); 8]> = SmallVec::new();
        for part in sum {
            let (first, is_repeated) =
                (own.len(), live.last().is_some_and(|&(last, ..)| last == part));
            if !is_repeated {
                own.append(self.0, part)?;
            }
            if is_repeated || own.len() > first {
                live.push((part, self.rank(part), first..own.len()));
            }
        }
        if live.is_empty() {
            return moves.push_sum([]);
        }
        let mut reduced = Vec::new();
        for (moved, (.., options)) in live.iter().enumerate() {
            for option in options.clone().map(|index| own.get(index)) {
                for part in option {
                    self.0.reduce(part.clone(), Convention::Misere, &mut reduced);
                }
                if reduced.len() > 1 {
                    reduced.sort_by_key(|part| self.rank(part));
                }
                let mut others = live[..moved].iter().chain(&live[moved + 1..]).peekable();
                let mut next = Sum::with_capacity(live.len() - 1 + reduced.len());
                for part in reduced.drain(..) {
                    let rank = others.peek().map_or(0, |_| self.rank(&part));
                    while let Some((other, ..)) = others.next_if(|(_, other, _)| *other < rank) {
                        next.push((*other).clone());
                    }
                    next.push(part);
                }
                next.extend(others.map(|(other, ..)| (*other).clone()));
                moves.push(next)?;
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, sum: &Self::Position) -> usize {
        let own = if sum.len() > sum.inline_size() { 16 + size_of_val(&sum[..]) } else { 0 };
        own + sum.iter().map(|part| self.0.heap_bytes(part)).sum::<usize>()
    }

    fn cost(&self, sum: &Self::Position) -> u32 {
        sum.iter().map(|part| self.0.cost(part)).fold(0, u32::saturating_add)
    }

    /// A lone part's key, doubled; or a leading 1, each key in groups of seven bits with a flag on
    /// its first group, and a final 1.
    fn key(&self, sum: &Self::Position) -> Option<u128> {
        if let [part] = &sum[..] {
            return self.0.key(part)?.checked_mul(2);
        }
        let mut packed: u128 = 1;
        for part in sum {
            let (mut key, mut flag) = (self.0.key(part)?, 0x80);
            while key > 0 || flag > 0 {
                packed = packed.checked_mul(256)? | flag | key & 0x7f;
                (key, flag) = (key >> 7, 0);
            }
        }
        Some(packed.checked_mul(2)? | 1)
    }

    fn known_outcome(&self, sum: &Self::Position, _: Convention) -> Option<Outcome> {
        match &sum[..] {
            [] => Some(Outcome::N),
            [part] => self.0.known_outcome(part, Convention::Misere),
            _ => None,
        }
    }
}
