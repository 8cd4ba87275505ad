//! Minimal automata that read a column one digit at a time.
//!
//! There is a layer of nodes for each track. A digit leads to a node of the next layer, and from the
//! last layer back to the first, whose nodes are the states. Equal nodes are shared as in a decision
//! diagram, so the work does not grow with the number of possible columns.

mod explore;
mod inclusion;
pub(crate) mod interner;
mod minimise;
mod product;
mod project;
mod tables;
mod test;

use std::sync::Arc;

use grundy_core::budget::Lease;
pub(crate) use minimise::{Draft, Pairs, refine};
use num_bigint::BigUint;

use crate::linear::Track;
use crate::numeration::Numeration;

/// In place of a node that a layer does not have.
pub(crate) const NONE: u32 = u32::MAX;

/// A set of tuples of naturals. It accepts only valid words, with any number of leading zeros.
#[derive(Clone)]
pub struct Automaton {
    /// In rising order.
    pub(crate) tracks: Vec<Track>,
    pub(crate) graph: Arc<Graph>,
}

/// Node 0 of the first layer is the start.
pub(crate) struct Graph {
    pub(crate) numeration: Numeration,
    /// For each layer, where each digit leads from each node.
    pub(crate) layers: Vec<Vec<u32>>,
    pub(crate) accepts: Vec<bool>,
    /// In each layer, the node from which nothing is accepted.
    pub(crate) dead: Vec<u32>,
    _lease: Lease,
}

impl Automaton {
    /// The automaton of no tracks.
    pub fn truth(numeration: &Numeration, holds: bool) -> Self {
        let graph = Graph {
            numeration: numeration.clone(),
            layers: Vec::new(),
            accepts: vec![holds],
            dead: vec![if holds { NONE } else { 0 }],
            _lease: Lease::default(),
        };
        Self { tracks: Vec::new(), graph: Arc::new(graph) }
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn numeration(&self) -> &Numeration {
        &self.graph.numeration
    }

    /// How many states there are, with the dead one if there is one.
    pub fn states(&self) -> usize {
        self.graph.accepts.len()
    }

    pub(crate) fn nodes(&self) -> usize {
        self.graph.layers.iter().map(Vec::len).sum::<usize>() / self.numeration().radix()
    }

    /// Whether the two are known at a glance to be the same set. Those that were made alike are.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.graph, &other.graph);
        (&self.tracks, &a.numeration, &a.accepts, &a.layers)
            == (&other.tracks, &b.numeration, &b.accepts, &b.layers)
    }

    pub fn is_empty(&self) -> bool {
        self.graph.dead[0] == 0
    }

    /// The same set on as many other `tracks`, which must rise.
    pub fn on(&self, tracks: &[Track]) -> Self {
        debug_assert!(tracks.len() == self.tracks.len() && tracks.is_sorted_by(|a, b| a < b));
        Self { tracks: tracks.to_vec(), graph: self.graph.clone() }
    }

    /// Where each digit leads from a node.
    #[inline]
    pub(crate) fn row(&self, layer: usize, node: u32) -> &[u32] {
        let radix = self.numeration().radix();
        &self.graph.layers[layer][node as usize * radix..][..radix]
    }

    /// The layer after `layer`.
    #[inline]
    pub(crate) fn below(&self, layer: usize) -> usize {
        if layer + 1 == self.tracks.len() { 0 } else { layer + 1 }
    }

    pub fn contains(&self, tuple: &[BigUint]) -> bool {
        let words = self.numeration().words(tuple, 0);
        let mut node = 0;
        for place in 0..words.first().map_or(0, Vec::len) {
            for (layer, word) in words.iter().enumerate() {
                node = self.row(layer, node)[usize::from(word[place])];
            }
        }
        self.graph.accepts[node as usize]
    }

    /// As [`Automaton::contains`], given the [`Numeration::small_places`], all of which but the last
    /// the numbers may use.
    pub fn contains_small(&self, places: &[u64], tuple: &[u64]) -> bool {
        let most = tuple.iter().copied().max().unwrap_or(0);
        let (mut rests, mut node) = (tuple.to_vec(), 0);
        for &place in places[..places.partition_point(|&place| place <= most)].iter().rev() {
            for (layer, rest) in rests.iter_mut().enumerate() {
                node = self.row(layer, node)[(*rest / place) as usize];
                *rest %= place;
            }
        }
        self.graph.accepts[node as usize]
    }

    /// A tuple of the set, with as few digits as any. Of one track, it is the least.
    pub fn example(&self) -> Option<Vec<BigUint>> {
        let arity = self.tracks.len();
        if self.is_empty() || arity == 0 {
            return (!self.is_empty()).then(Vec::new);
        }
        let mut seen: Vec<Vec<bool>> =
            self.graph.layers.iter().map(|layer| vec![false; layer.len()]).collect();
        // Each entry is a layer, a node, the entry before it and the digit from there.
        let (mut queue, mut at) = (vec![(0, 0u32, 0, 0u8)], 0);
        while queue[at].0 != 0 || !self.graph.accepts[queue[at].1 as usize] {
            let (layer, node, ..) = queue[at];
            for (digit, &next) in self.row(layer, node).iter().enumerate() {
                if !std::mem::replace(&mut seen[self.below(layer)][next as usize], true) {
                    queue.push((self.below(layer), next, at, digit as u8));
                }
            }
            at += 1;
        }
        let path = std::iter::successors(Some(at), |&at| Some(queue[at].2));
        let mut digits: Vec<u8> = path.take_while(|&at| at > 0).map(|at| queue[at].3).collect();
        digits.reverse();
        let word = |track| digits.iter().skip(track).step_by(arity).copied().collect::<Vec<u8>>();
        Some((0..arity).map(|track| self.numeration().number(&word(track))).collect())
    }
}
