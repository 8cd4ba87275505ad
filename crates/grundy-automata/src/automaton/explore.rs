//! Builds an automaton by visiting every node that a start can reach.

use std::hash::Hash;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};

use super::interner::Interner;
use super::{Automaton, Draft};
use crate::linear::Track;
use crate::numeration::Numeration;

/// The most nodes in one layer.
const MAX_NODES: usize = 1 << 30;

impl Automaton {
    /// A node is named by a key. `step` is given a layer, a key and a digit, and writes the next key
    /// into an empty vector. It returns the work that it did beyond a few steps.
    pub(crate) fn explore<T: Copy + Eq + Hash>(
        numeration: &Numeration,
        tracks: Vec<Track>,
        start: &[T],
        mut step: impl FnMut(usize, &[T], u8, &mut Vec<T>) -> usize,
        accepts: impl Fn(&[T]) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        let (radix, arity) = (numeration.radix(), tracks.len());
        if arity == 0 {
            return Ok(Self::truth(numeration, accepts(start)));
        }
        let mut keys = vec![Interner::new(); arity];
        let mut layers: Vec<Vec<u32>> = vec![Vec::new(); arity];
        let (mut lease, mut meter, mut unleased) = (Lease::default(), budget.meter(), 0);
        let (mut key, mut next) = (Vec::new(), Vec::new());
        keys[0].number(start);
        while layers[0].len() < radix * keys[0].len() {
            for layer in 0..arity {
                while layers[layer].len() < radix * keys[layer].len() {
                    key.clear();
                    key.extend_from_slice(keys[layer].get(layers[layer].len() / radix));
                    for digit in 0..radix as u8 {
                        next.clear();
                        let work = step(layer, &key, digit, &mut next);
                        meter.spend(8 + work + next.len())?;
                        layers[layer].push(keys[(layer + 1) % arity].number(&next));
                        unleased += 4 + next.len();
                    }
                    if unleased > 1 << 14 {
                        let rows: usize = layers.iter().map(|rows| 8 * rows.capacity()).sum();
                        lease.resize(
                            budget,
                            keys.iter().map(Interner::bytes).sum::<usize>() + rows,
                        )?;
                        if keys.iter().any(|keys| keys.len() > MAX_NODES) {
                            return Err(Error::out_of_reach("an automaton has over 2^30 states"));
                        }
                        unleased = 0;
                    }
                }
            }
        }
        let accepts = (0..keys[0].len()).map(|state| accepts(keys[0].get(state))).collect();
        drop((keys, lease));
        meter.flush()?;
        Draft { layers, accepts }.minimise(numeration, tracks, budget)
    }

    /// As [`Automaton::explore`] over the valid words alone. `step` changes a key in place, and says
    /// whether any word may still be accepted.
    pub(crate) fn explore_valid(
        numeration: &Numeration,
        tracks: Vec<Track>,
        start: &[i64],
        mut step: impl FnMut(usize, &mut [i64], u8) -> bool,
        accepts: impl Fn(&[i64]) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        // A key starts with the phase of each track, and the dead node's is empty.
        let arity = tracks.len();
        let start = [&vec![0; arity], start, &[0]].concat();
        let step = |layer: usize, key: &[i64], digit, next: &mut Vec<i64>| {
            if let Some(phase) = key.get(layer).and_then(|&it| numeration.step(it as usize, digit))
            {
                next.extend_from_slice(key);
                next[layer] = phase as i64;
                if !step(layer, &mut next[arity..key.len() - 1], digit) {
                    next.clear();
                }
            }
            4 * key.len()
        };
        let accepts = |key: &[i64]| !key.is_empty() && accepts(&key[arity..key.len() - 1]);
        Self::explore(numeration, tracks, &start, step, accepts, budget)
    }

    /// Every tuple.
    pub fn all(numeration: &Numeration, tracks: &[Track], budget: &Budget) -> Result<Self> {
        Self::explore_valid(numeration, tracks.to_vec(), &[], |_, _, _| true, |_| true, budget)
    }
}
