//! Moore's minimisation, a layer at a time.

use std::sync::Arc;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use super::{Automaton, Graph, NONE};
use crate::linear::Track;
use crate::numeration::Numeration;

/// An automaton of at least one track. All its nodes can be reached, but some may be alike.
pub(crate) struct Draft {
    pub(crate) layers: Vec<Vec<u32>>,
    pub(crate) accepts: Vec<bool>,
}

/// Given classes of the states in `classes[0]`, finds those of the nodes of each layer by where
/// their digits lead. So the states are told apart by one more column. Classes are numbered in order
/// of their first nodes. Returns how many there are of states.
pub(crate) fn refine(
    layers: &[Vec<u32>],
    accepts: &[bool],
    radix: usize,
    classes: &mut [Vec<u32>],
    pairs: &mut Pairs,
) -> usize {
    for layer in (0..layers.len()).rev() {
        let (below, rows) =
            (&classes[(layer + 1) % layers.len()], layers[layer].chunks_exact(radix));
        let first = |(node, row): (usize, &[u32])| {
            2 * below[row[0] as usize] + u32::from(layer == 0 && accepts[node])
        };
        let mut own: Vec<u32> = rows.clone().enumerate().map(first).collect();
        for digit in 1..radix {
            pairs.clear(own.len());
            for (class, row) in own.iter_mut().zip(rows.clone()) {
                *class = pairs.number(*class, below[row[digit] as usize]);
            }
        }
        classes[layer] = own;
    }
    pairs.len as usize
}

/// Numbers for pairs, in the order that they are first seen. Their count is known beforehand, so the
/// table never grows.
#[derive(Default)]
pub(crate) struct Pairs {
    slots: Vec<[u32; 3]>,
    len: u32,
}

impl Pairs {
    fn clear(&mut self, most: usize) {
        self.slots.clear();
        self.slots.resize((2 * most).next_power_of_two(), [NONE; 3]);
        self.len = 0;
    }

    #[inline]
    fn number(&mut self, a: u32, b: u32) -> u32 {
        let (mask, key) = (self.slots.len() - 1, u64::from(a) << 32 | u64::from(b));
        let mut at = ((key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
        loop {
            match &mut self.slots[at & mask] {
                [x, y, number] if (*x, *y) == (a, b) => return *number,
                slot @ [_, _, NONE] => {
                    *slot = [a, b, self.len];
                    self.len += 1;
                    return self.len - 1;
                }
                _ => at += 1,
            }
        }
    }
}

impl Draft {
    pub(crate) fn minimise(
        self,
        numeration: &Numeration,
        tracks: Vec<Track>,
        budget: &Budget,
    ) -> Result<Automaton> {
        let (radix, arity) = (numeration.radix(), tracks.len());
        let size: usize = self.layers.iter().map(Vec::len).sum();
        let mut lease = Lease::new(budget, 16 * size + 48 * size / radix)?;
        let (mut classes, mut rows, mut count) = (vec![Vec::new(); arity], Pairs::default(), 0);
        classes[0] = self.accepts.iter().map(|&accepts| accepts.into()).collect();
        loop {
            budget.spend(50 + size)?;
            let finer = refine(&self.layers, &self.accepts, radix, &mut classes, &mut rows);
            if std::mem::replace(&mut count, finer) == finer {
                break;
            }
        }
        let (mut layers, mut accepts) = (vec![Vec::new(); arity], Vec::new());
        for (layer, kept) in layers.iter_mut().enumerate() {
            let below = &classes[(layer + 1) % arity];
            for (node, row) in self.layers[layer].chunks_exact(radix).enumerate() {
                if classes[layer][node] as usize * radix == kept.len() {
                    kept.extend(row.iter().map(|&next| below[next as usize]));
                    accepts.extend((layer == 0).then(|| self.accepts[node]));
                }
            }
        }
        lease.resize(budget, layers.iter().map(|layer| 4 * layer.capacity()).sum())?;
        let dead = dead_nodes(&layers, &accepts, radix);
        let graph = Graph { numeration: numeration.clone(), layers, accepts, dead, _lease: lease };
        Ok(Automaton { tracks, graph: Arc::new(graph) })
    }
}

/// In a minimal automaton the dead nodes are one circle, which every digit follows.
fn dead_nodes(layers: &[Vec<u32>], accepts: &[bool], radix: usize) -> Vec<u32> {
    let circle = |state: u32| {
        let (mut node, mut nodes) = (state, Vec::new());
        for layer in layers {
            let row = &layer[node as usize * radix..][..radix];
            row.iter().all(|&next| next == row[0]).then(|| nodes.push(node))?;
            node = row[0];
        }
        (node == state).then_some(nodes)
    };
    let mut rejecting = (0..accepts.len() as u32).filter(|&state| !accepts[state as usize]);
    rejecting.find_map(circle).unwrap_or_else(|| vec![NONE; layers.len()])
}
