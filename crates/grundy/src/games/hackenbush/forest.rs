//! The value of a drawing, and of every cut in it, in time O(m log m) for m edges.
//!
//! The edges of a cycle can be fused into loops, each worth 1, and a bridge that carries the value
//! v is worth v + 1. So one depth-first tree gives the value, and going back down it gives the
//! value that each *block*, a piece without bridges, must take for the whole to have a given one.
//!
//! Cutting an edge of a block makes bridges of the edges that lie on exactly the same cycles. They
//! join the rest of the block as the links of a necklace join its beads, and the cut leaves two
//! chains of beads that hang from the bead nearest to the ground.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use super::{Drawing, Picture};

const NONE: u32 = u32::MAX;

/// A vertex that still stands. Nodes are numbered in depth-first order, and 0 is all the ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub(super) parent: u32,
    /// The edge to the parent.
    pub(super) edge: u32,
    /// The first node after this one's descendants.
    end: u32,
    /// How many edges outside the tree lead from here or a descendant to an ancestor.
    cover: u32,
    /// The xor of those edges' numbers.
    covering: u32,
    /// The value of all that is on this side of the edge to the parent, with its cycles fused.
    pub(super) value: u32,
}

impl Node {
    pub(super) fn is_on_bridge(&self) -> bool {
        self.cover == 0
    }
}

/// An edge outside the tree, from a node to itself or to an ancestor.
#[derive(Clone, Copy)]
struct Chord {
    node: u32,
    ancestor: u32,
    edge: u32,
}

/// A move: the edge, and the node that falls with its descendants, if any does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    pub(super) edge: u32,
    falls: Option<u32>,
}

pub(super) struct Forest {
    pub(super) nodes: Vec<Node>,
    chords: Vec<Chord>,
    /// The node of each vertex of the picture that stands.
    places: Vec<u32>,
    _lease: Lease,
}

impl Forest {
    pub(super) fn new(picture: &Picture, drawing: &Drawing, budget: &Budget) -> Result<Self> {
        let (vertices, edges) = (picture.names.len(), picture.edges.len());
        let lease = Lease::new(budget, 96 * vertices + 48 * edges)?;
        let (mut places, mut used) = (vec![NONE; vertices], vec![false; edges]);
        drawing.cut.iter().for_each(|&edge| used[edge as usize] = true);
        drawing.ground.iter().for_each(|&vertex| places[vertex as usize] = 0);
        let (mut nodes, mut chords) = (vec![Node::default()], Vec::new());
        let visit = |vertex: u32| (vertex, picture.meeting.options(vertex).iter());
        let mut stack: Vec<_> = drawing.ground.iter().copied().map(visit).collect();
        let mut meter = budget.meter();
        while let Some((vertex, rest)) = stack.last_mut() {
            meter.spend(4)?;
            let node = places[*vertex as usize];
            let Some(&edge) = rest.next() else {
                nodes[node as usize].end = nodes.len() as u32;
                stack.pop();
                continue;
            };
            if std::mem::replace(&mut used[edge as usize], true) {
                continue;
            }
            let [a, b] = picture.edges[edge as usize];
            let other = a ^ b ^ *vertex;
            match places[other as usize] {
                NONE => {
                    places[other as usize] = nodes.len() as u32;
                    nodes.push(Node { parent: node, edge, ..Node::default() });
                    stack.push(visit(other));
                }
                ancestor => chords.push(Chord { node, ancestor, edge }),
            }
        }
        for &Chord { node, ancestor, edge } in &chords {
            nodes[node as usize].value ^= 1;
            for (at, step) in [(node, 1), (ancestor, -1)] {
                let node = &mut nodes[at as usize];
                (node.cover, node.covering) =
                    (node.cover.wrapping_add_signed(step), node.covering ^ edge);
            }
        }
        for at in (1..nodes.len()).rev() {
            let child = nodes[at];
            let parent = &mut nodes[child.parent as usize];
            parent.cover = parent.cover.wrapping_add(child.cover);
            parent.covering ^= child.covering;
            parent.value ^= if child.is_on_bridge() { child.value + 1 } else { child.value ^ 1 };
        }
        Ok(Self { nodes, chords, places, _lease: lease })
    }

    pub(super) fn value(&self) -> u32 {
        self.nodes[0].value
    }

    /// How many edges stand.
    pub(super) fn edges(&self) -> usize {
        self.nodes.len() - 1 + self.chords.len()
    }

    /// The node that each edge outside the tree leaves.
    pub(super) fn chord_nodes(&self) -> impl Iterator<Item = u32> {
        self.chords.iter().map(|chord| chord.node)
    }

    /// Whether `vertex` still stands after `cut`.
    pub(super) fn stands(&self, vertex: u32, cut: Cut) -> bool {
        let place = self.places[vertex as usize];
        let fallen = cut.falls.map_or(0..0, |node| node..self.nodes[node as usize].end);
        place != NONE && !fallen.contains(&place)
    }

    pub(super) fn cuts(&self) -> impl Iterator<Item = Cut> {
        let tree = (1..).zip(&self.nodes[1..]);
        tree.map(|(at, node)| Cut { edge: node.edge, falls: node.is_on_bridge().then_some(at) })
            .chain(self.chords.iter().map(|chord| Cut { edge: chord.edge, falls: None }))
    }

    /// The cuts that leave the value `target`, in the order of their edges.
    pub(super) fn cuts_to(&self, target: u32, budget: &Budget) -> Result<Vec<Cut>> {
        let (nodes, mut meter) = (&self.nodes, budget.meter());
        let mut cuts = Vec::new();
        // For each node, what must be xored into the value of its block, if any change can serve.
        let mut changes = vec![Some(self.value() ^ target); nodes.len()];
        for (at, node) in nodes.iter().enumerate().skip(1) {
            changes[at] = changes[node.parent as usize];
            if let Some(change) = changes[at].filter(|_| node.is_on_bridge()) {
                let worth = (node.value + 1) ^ change;
                changes[at] = worth.checked_sub(1).map(|value| value ^ node.value);
                cuts.extend(
                    (worth == 0).then_some(Cut { edge: node.edge, falls: Some(at as u32) }),
                );
            }
        }
        let (below, mut is_linked) = self.necklaces(budget)?;
        let mut chains = Chains::new(self.edges());
        let (mut links, mut beads, mut threaded) = (Vec::new(), Vec::new(), Vec::new());
        for top in 1..nodes.len() {
            let is_top =
                !std::mem::replace(&mut is_linked[top], true) && !nodes[top].is_on_bridge();
            let Some(change) = changes[top].filter(|_| is_top) else { continue };
            let mut at = top;
            links.push(nodes[at].edge);
            while below[at] != NONE {
                let next = below[at] as usize;
                beads.push(nodes[at].value ^ nodes[next].value ^ 1);
                links.push(nodes[next].edge);
                at = next;
            }
            if nodes[at].cover == 1 {
                beads.push(nodes[at].value ^ 1);
                links.push(nodes[at].covering);
                threaded.push(nodes[at].covering);
            }
            meter.spend(64 * links.len())?;
            let fused = beads.iter().fold(links.len() as u32 & 1, |sum, bead| sum ^ bead);
            let (left, right) = (chains.values(beads.iter()), chains.values(beads.iter().rev()));
            for ((edge, left), right) in links.drain(..).zip(left).zip(right.into_iter().rev()) {
                cuts.extend((fused ^ left ^ right == change).then_some(Cut { edge, falls: None }));
            }
            beads.clear();
        }
        // Any other chord makes no bridge, and so takes just one loop with it.
        threaded.sort_unstable();
        for &Chord { node, edge, .. } in &self.chords {
            meter.spend(8)?;
            if changes[node as usize] == Some(1) && threaded.binary_search(&edge).is_err() {
                cuts.push(Cut { edge, falls: None });
            }
        }
        cuts.sort_unstable();
        Ok(cuts)
    }

    /// For each node, the nearest descendant whose edge the same chords cover as its own, and
    /// whether it is such a descendant itself.
    fn necklaces(&self, budget: &Budget) -> Result<(Vec<u32>, Vec<bool>)> {
        let (nodes, mut meter) = (&self.nodes, budget.meter());
        // The nearest ancestor that a covering chord reaches. `skip` leads past the nodes done.
        let (mut nearest, mut skip) = (vec![0; nodes.len()], Vec::from_iter(0..nodes.len() as u32));
        let mut chords = self.chords.clone();
        chords.sort_unstable_by_key(|chord| std::cmp::Reverse(chord.ancestor));
        for Chord { node: mut at, ancestor, .. } in chords {
            while at > ancestor {
                meter.spend(4)?;
                if skip[at as usize] == at {
                    (nearest[at as usize], skip[at as usize]) =
                        (ancestor, nodes[at as usize].parent);
                }
                skip[at as usize] = skip[skip[at as usize] as usize];
                at = skip[at as usize];
            }
        }
        // An ancestor that all of a node's chords pass has the same ones if it has as many.
        let (mut below, mut is_linked) = (vec![NONE; nodes.len()], vec![false; nodes.len()]);
        let (mut latest, mut earlier) = (vec![0; self.chords.len() + 1], vec![0; nodes.len()]);
        for (at, node) in nodes.iter().enumerate().filter(|(_, node)| !node.is_on_bridge()) {
            let mut above = std::mem::replace(&mut latest[node.cover as usize], at as u32);
            while nodes[above as usize].end <= at as u32 {
                above = earlier[above as usize];
            }
            earlier[at] = above;
            if nearest[at] < above {
                (below[above as usize], is_linked[at]) = (at as u32, true);
            }
        }
        Ok((below, is_linked))
    }
}

/// Values the chains made of the first 0, 1, 2, ... beads, in logarithmic time each.
///
/// A chain maps the value x that hangs from its end to its own value, and each bead w puts
/// x -> (x xor w) + 1 in front of that map. Such a map settles the bits from the lowest up, so it is
/// held as whether it flips each bit, given the lower bits of the result.
struct Chains {
    flips: Vec<bool>,
    bits: u32,
}

impl Chains {
    /// No value exceeds the number of edges.
    fn new(edges: usize) -> Self {
        let bits = usize::BITS - edges.leading_zeros();
        Self { flips: vec![false; 1 << bits], bits }
    }

    fn values<'a>(&mut self, beads: impl Iterator<Item = &'a u32>) -> Vec<u32> {
        let place = |value: u32, bit: u32| ((1 << bit) | (value & ((1 << bit) - 1))) as usize;
        let (mut values, mut value, mut mask) = (vec![0], 0, 0);
        for bead in beads {
            // Adding 1 flips a bit just where the lower bits of the sum are 0.
            (0..self.bits).for_each(|bit| self.flips[place(value, bit)] ^= true);
            mask ^= bead;
            value = (0..self.bits).fold(0, |low, bit| {
                low | ((mask & (1 << bit)) ^ (u32::from(self.flips[place(low, bit)]) << bit))
            });
            values.push(value);
        }
        for &value in &values[..values.len() - 1] {
            (0..self.bits).for_each(|bit| self.flips[place(value, bit)] = false);
        }
        values
    }
}
