//! Which states accept all that others do. A subset needs only its greatest members.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use super::Automaton;

/// A square matrix of bits for each layer.
pub(super) struct Inclusion {
    /// Row `p` has bit `q` if node `q` accepts all that node `p` does.
    above: Vec<Vec<u64>>,
    words: Vec<usize>,
    _lease: Lease,
}

impl Inclusion {
    /// About the steps that [`Inclusion::of`] takes.
    pub(super) fn cost(automaton: &Automaton) -> u64 {
        let radix = automaton.numeration().radix() as u64;
        automaton.graph.layers.iter().map(|layer| (layer.len() as u64).pow(2) / radix).sum::<u64>()
    }

    pub(super) fn of(automaton: &Automaton, budget: &Budget) -> Result<Self> {
        let (graph, radix) = (&automaton.graph, automaton.numeration().radix());
        let nodes: Vec<usize> = graph.layers.iter().map(|layer| layer.len() / radix).collect();
        let words: Vec<usize> = nodes.iter().map(|nodes| nodes.div_ceil(64)).collect();
        let sizes = nodes.iter().zip(&words).map(|(nodes, words)| nodes * words);
        let lease = Lease::new(budget, 8 * sizes.clone().sum::<usize>())?;
        let mut above: Vec<Vec<u64>> = sizes.map(|size| vec![u64::MAX; size]).collect();
        for (layer, matrix) in above.iter_mut().enumerate() {
            let spare = 64 * words[layer] - nodes[layer];
            matrix.chunks_mut(words[layer]).for_each(|row| row[words[layer] - 1] >>= spare);
        }
        for (row, _) in above[0].chunks_mut(words[0]).zip(&graph.accepts).filter(|it| *it.1) {
            (0..nodes[0])
                .filter(|&q| !graph.accepts[q])
                .for_each(|q| row[q / 64] &= !(1 << (q % 64)));
        }
        let (mut this, mut meter) = (Self { above, words, _lease: lease }, budget.meter());
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for layer in (0..nodes.len()).rev() {
                let below = automaton.below(layer);
                for p in 0..nodes[layer] {
                    let (own, mut tried) = (automaton.row(layer, p as u32), 0);
                    for word in 0..this.words[layer] {
                        let at = p * this.words[layer] + word;
                        let (mut left, mut kept) = (this.above[layer][at], this.above[layer][at]);
                        while left != 0 {
                            let bit = left.trailing_zeros();
                            let other = automaton.row(layer, 64 * word as u32 + bit);
                            let holds = own.iter().zip(other).all(|(&p, &q)| this.has(below, p, q));
                            kept &= !(u64::from(!holds) << bit);
                            left &= left - 1;
                            tried += 1;
                        }
                        has_changed |= std::mem::replace(&mut this.above[layer][at], kept) != kept;
                    }
                    meter.spend(tried + this.words[layer])?;
                }
            }
        }
        Ok(this)
    }

    #[inline]
    fn has(&self, layer: usize, p: u32, q: u32) -> bool {
        self.above[layer][p as usize * self.words[layer] + q as usize / 64] >> (q % 64) & 1 == 1
    }

    /// Drops each node that another covers. In a minimal automaton no two cover each other.
    pub(super) fn prune(&self, layer: usize, nodes: &mut Vec<u32>) {
        let mut at = 0;
        while at < nodes.len() {
            let p = nodes[at];
            if nodes.iter().any(|&q| q != p && self.has(layer, p, q)) {
                nodes.swap_remove(at);
            } else {
                at += 1;
            }
        }
    }
}
