//! Hiding tracks, by the subset construction.

use grundy_core::{Budget, Result};

use super::Automaton;
use super::inclusion::Inclusion;
use crate::linear::Track;

/// Moves sets of nodes through the layers.
struct Subsets<'a> {
    source: &'a Automaton,
    /// For each node, the last set that it joined.
    stamps: Vec<u64>,
    stamp: u64,
    spare: Vec<u32>,
    work: usize,
}

impl Subsets<'_> {
    /// Replaces `nodes` of `layer` by the live ones that `digit`, or else any digit, leads to.
    fn advance(&mut self, layer: usize, digit: Option<u8>, nodes: &mut Vec<u32>) {
        self.stamp += 1;
        self.spare.clear();
        let dead = self.source.graph.dead[self.source.below(layer)];
        for &node in nodes.iter() {
            let row = self.source.row(layer, node);
            let row = digit.map_or(row, |digit| std::slice::from_ref(&row[usize::from(digit)]));
            self.work += row.len();
            for &next in row.iter().filter(|&&next| next != dead) {
                if std::mem::replace(&mut self.stamps[next as usize], self.stamp) != self.stamp {
                    self.spare.push(next);
                }
            }
        }
        std::mem::swap(nodes, &mut self.spare);
    }
}

impl Automaton {
    /// The tuples that some numbers on the `hidden` tracks complete.
    pub fn project(&self, hidden: &[Track], budget: &Budget) -> Result<Self> {
        let kept: Vec<usize> =
            (0..self.tracks.len()).filter(|&at| !hidden.contains(&self.tracks[at])).collect();
        if kept.len() == self.tracks.len() {
            return Ok(self.clone());
        }
        if kept.is_empty() {
            return Ok(Self::truth(self.numeration(), !self.is_empty()));
        }
        // Most projections are over before the inclusions could be worked out.
        match self.subsets(&kept, None, &budget.turn(20_000 + Inclusion::cost(self))) {
            Err(error) if error.is_limit() => budget.check()?,
            done => return done,
        }
        let inclusion = Inclusion::of(self, budget).ok();
        self.subsets(&kept, inclusion.as_ref(), budget)
    }

    fn subsets(&self, kept: &[usize], order: Option<&Inclusion>, budget: &Budget) -> Result<Self> {
        let (arity, nodes) = (self.tracks.len(), self.nodes());
        let mut sets =
            Subsets { source: self, stamps: vec![0; nodes], stamp: 0, spare: Vec::new(), work: 0 };
        // A hidden number may be the longest, so the start is all that leading zeros reach.
        let (mut start, mut fresh) = (vec![0], vec![0]);
        let mut seen = vec![false; self.states()];
        seen[0] = true;
        while !fresh.is_empty() {
            for layer in 0..arity {
                sets.advance(layer, kept.contains(&layer).then_some(0), &mut fresh);
            }
            fresh.retain(|&state| !std::mem::replace(&mut seen[state as usize], true));
            start.extend_from_slice(&fresh);
        }
        start.sort_unstable();
        let step = |at: usize, key: &[u32], digit: u8, next: &mut Vec<u32>| {
            let first = if at == 0 { 0 } else { kept[at] };
            let end = kept.get(at + 1).copied().unwrap_or(arity);
            next.extend_from_slice(key);
            for layer in first..end {
                sets.advance(layer, (layer == kept[at]).then_some(digit), next);
            }
            if let Some(order) = order {
                sets.work += next.len() * next.len() / 4;
                order.prune(end % arity, next);
            }
            next.sort_unstable();
            std::mem::take(&mut sets.work) + 2 * next.len()
        };
        let accepts = |key: &[u32]| key.iter().any(|&state| self.graph.accepts[state as usize]);
        let tracks = kept.iter().map(|&at| self.tracks[at]).collect();
        Self::explore(self.numeration(), tracks, &start, step, accepts, budget)
    }
}
