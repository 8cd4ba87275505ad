//! Intersections, unions and complements.

use grundy_core::{Budget, Result};

use super::{Automaton, NONE};
use crate::linear::Track;

impl Automaton {
    pub fn and(&self, other: &Self, budget: &Budget) -> Result<Self> {
        self.product(other, |a, b| a && b, budget)
    }

    pub fn or(&self, other: &Self, budget: &Budget) -> Result<Self> {
        let (a, b) = (self.valid_on(&other.tracks, budget)?, other.valid_on(&self.tracks, budget)?);
        a.product(&b, |a, b| a || b, budget)
    }

    pub fn without(&self, other: &Self, budget: &Budget) -> Result<Self> {
        self.valid_on(&other.tracks, budget)?.product(other, |a, b| a && !b, budget)
    }

    /// The same set, which also reads any number on those of `tracks` that it lacks.
    pub fn widen(&self, tracks: &[Track], budget: &Budget) -> Result<Self> {
        let lacking: Vec<Track> =
            tracks.iter().copied().filter(|track| !self.tracks.contains(track)).collect();
        if lacking.is_empty() {
            return Ok(self.clone());
        }
        self.and(&Self::all(self.numeration(), &lacking, budget)?, budget)
    }

    /// Rejects words that are not valid on `tracks`.
    fn valid_on(&self, tracks: &[Track], budget: &Budget) -> Result<Self> {
        self.widen(if self.numeration().as_base().is_some() { &[] } else { tracks }, budget)
    }

    /// `join` must be false of two falsehoods.
    fn product(&self, other: &Self, join: fn(bool, bool) -> bool, budget: &Budget) -> Result<Self> {
        let mut tracks = [&self.tracks[..], &other.tracks[..]].concat();
        tracks.sort_unstable();
        tracks.dedup();
        let sides = [self, other];
        let layers: Vec<[Option<usize>; 2]> = (tracks.iter())
            .map(|track| sides.map(|side| side.tracks.binary_search(track).ok()))
            .collect();
        let is_needed = [!join(false, true), !join(true, false)];
        let step = |layer: usize, key: &[u64], digit: u8, next: &mut Vec<u64>| {
            let mut pair = [(key[0] >> 32) as u32, key[0] as u32];
            for at in 0..2 {
                if let Some(own) = layers[layer][at]
                    && pair[at] != NONE
                {
                    pair[at] = sides[at].row(own, pair[at])[usize::from(digit)];
                    if is_needed[at] && pair[at] == sides[at].graph.dead[sides[at].below(own)] {
                        pair = [NONE; 2];
                    }
                }
            }
            next.push(u64::from(pair[0]) << 32 | u64::from(pair[1]));
            0
        };
        let accepts = |key: &[u64]| {
            let of = |side: &Self, state: u32| state != NONE && side.graph.accepts[state as usize];
            join(of(self, (key[0] >> 32) as u32), of(other, key[0] as u32))
        };
        Self::explore(self.numeration(), tracks, &[0], step, accepts, budget)
    }
}
