//! Guesses an automaton from the part of its set that lies in a box, after Trakhtenbrot and Barzdin.
//!
//! The first digits of a tuple name a block at each scale. Going breadth first, two prefixes become
//! one state if their blocks agree at every scale that the box holds.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use hashbrown::HashMap;

use crate::automaton::interner::Interner;
use crate::automaton::{Automaton, Draft, NONE, Pairs, refine};
use crate::linear::Track;
use crate::numeration::Numeration;

pub struct Guess {
    pub automaton: Automaton,
    /// How many more digits the box holds than the longest prefix that was needed.
    pub spare: usize,
}

impl Automaton {
    /// The set of `tuples`, which are given end to end, but for those of more than `length` digits.
    pub fn finite(
        numeration: &Numeration,
        tracks: &[Track],
        tuples: &[u32],
        length: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let (arity, radix, places) = (tracks.len(), numeration.radix(), numeration.small_places());
        let width = arity * length;
        let fits = |tuple: &&[u32]| tuple.iter().all(|&number| u64::from(number) < places[length]);
        let tuples = tuples.chunks_exact(arity).filter(fits);
        let count = tuples.clone().count();
        let _lease = Lease::new(budget, count * (width + 16))?;
        budget.spend(count * width * 2)?;
        let mut digits = vec![0u8; count * width];
        for (tuple, word) in tuples.zip(digits.chunks_exact_mut(width.max(1))) {
            for (track, &number) in tuple.iter().enumerate() {
                let mut rest = number;
                for (column, &place) in places[..length].iter().rev().enumerate() {
                    let place = u32::try_from(place).unwrap_or(u32::MAX);
                    (word[column * arity + track], rest) = ((rest / place) as u8, rest % place);
                }
            }
        }
        let mut words: Vec<&[u8]> = (0..count).map(|at| &digits[at * width..][..width]).collect();
        words.sort_unstable();
        // Node 0 is the empty set, and node 1 the empty word.
        let mut nodes = Interner::new();
        nodes.number(&vec![0; radix]);
        nodes.number(&[]);
        let root = diagram(&words, 0, radix, &mut nodes);
        // A short tuple may be read with any number of leading zeros. So the start is the set of the
        // nodes that columns of zeros reach, and that the start lies among them makes it loop.
        let zeros = |&node: &u32| {
            (node > 1).then(|| (0..arity).fold(node, |node, _| nodes.get(node as usize)[0]))
        };
        let roots: Vec<u32> =
            std::iter::successors(Some(root), zeros).filter(|&it| it > 0).collect();
        let step = |layer: usize, key: &[u32], digit: u8, next: &mut Vec<u32>| {
            let is_leading = digit == 0 && key.first() == Some(&NONE);
            next.extend(is_leading.then_some(NONE));
            if is_leading && layer + 1 == arity {
                next.extend_from_slice(&roots);
            } else {
                let inner = key.iter().filter(|&&node| node != NONE && node > 1);
                let children = inner.map(|&node| nodes.get(node as usize)[usize::from(digit)]);
                next.extend(children.filter(|&node| node > 0));
            }
            key.len()
        };
        let start = [&[NONE], &roots[..]].concat();
        Self::explore(numeration, tracks.to_vec(), &start, step, |key| key.contains(&1), budget)
    }

    /// A small automaton that agrees with this one on the tuples of at most `length` digits, unless
    /// that needs a prefix with fewer than `spare` digits to follow.
    pub fn generalise(
        &self,
        length: usize,
        spare: usize,
        budget: &Budget,
    ) -> Result<Option<Guess>> {
        let (graph, arity, radix) = (&self.graph, self.tracks.len(), self.numeration().radix());
        let _lease = Lease::new(budget, 4 * length * self.states() + 64 * self.nodes())?;
        // The classes of the states by what they accept within each number of columns.
        let (mut classes, mut rows) = (vec![Vec::new(); arity], Pairs::default());
        classes[0] = graph.accepts.iter().map(|&accepts| accepts.into()).collect();
        let mut within = vec![classes[0].clone()];
        while within.len() < length {
            budget.spend(4 * radix * self.nodes())?;
            refine(&graph.layers, &graph.accepts, radix, &mut classes, &mut rows);
            within.push(classes[0].clone());
        }
        // Each layer's nodes in the order that they are met, and their places in that order.
        let mut met: Vec<Vec<u32>> = vec![Vec::new(); arity];
        let mut places: Vec<HashMap<u32, u32>> = vec![HashMap::new(); arity];
        let (mut layers, mut depth) = (vec![Vec::new(); arity], 0);
        met[0].push(0);
        while layers[0].len() < radix * met[0].len() {
            depth += 1;
            let Some(left) = length.checked_sub(depth).filter(|&left| left >= spare) else {
                return Ok(None);
            };
            places[0].clear();
            for (place, &state) in met[0].iter().enumerate() {
                places[0].entry(within[left][state as usize]).or_insert(place as u32);
            }
            for layer in 0..arity {
                let below = self.below(layer);
                for at in layers[layer].len() / radix..met[layer].len() {
                    for &next in self.row(layer, met[layer][at]) {
                        let name = if below == 0 { within[left][next as usize] } else { next };
                        layers[layer].push(*places[below].entry(name).or_insert_with(|| {
                            met[below].push(next);
                            met[below].len() as u32 - 1
                        }));
                    }
                }
            }
        }
        let accepts = met[0].iter().map(|&state| graph.accepts[state as usize]).collect();
        let draft =
            Draft { layers, accepts }.minimise(self.numeration(), self.tracks.clone(), budget)?;
        let automaton = draft.and(&Self::all(self.numeration(), &self.tracks, budget)?, budget)?;
        Ok(Some(Guess { automaton, spare: length - depth }))
    }
}

/// The node for the tails, from digit `at` on, of sorted words of one length.
fn diagram(words: &[&[u8]], at: usize, radix: usize, nodes: &mut Interner<u32>) -> u32 {
    if words.first().is_none_or(|word| word.len() == at) {
        return u32::from(!words.is_empty());
    }
    let mut row = [0; Numeration::MAX_RADIX as usize];
    for run in words.chunk_by(|a, b| a[at] == b[at]) {
        row[usize::from(run[0][at])] = diagram(run, at + 1, radix, nodes);
    }
    nodes.number(&row[..radix])
}
