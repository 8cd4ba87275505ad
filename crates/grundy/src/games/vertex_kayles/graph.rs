//! Graphs as rows of bits, their connected pieces, and a labelling that depends little on the one they came with.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_core::Result;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Play {
    Node,
    Arc,
}

type Set = SmallVec<[u64; 2]>;
type PerVertex<T> = SmallVec<[T; 128]>;

#[derive(PartialEq, Eq)]
pub(super) struct Graph {
    hash: u64,
    pub(super) len: usize,
    /// For each vertex its neighbours, and itself if it has a loop. In Node Kayles all have one.
    rows: Box<[u64]>,
    /// For a small piece, all its edges.
    pub(super) key: Option<u128>,
    /// For a piece that is a path or a cycle, which.
    pub(super) is_cycle: Option<bool>,
}

/// What is left of a graph.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Piece {
    pub(super) graph: Arc<Graph>,
    pub(super) alive: Set,
}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.alive.iter().fold(self.graph.hash, |hash, &word| mix(hash ^ word)));
    }
}

#[inline(always)]
fn mix(word: u64) -> u64 {
    let product = word.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

#[inline(always)]
fn each_shared(a: &[u64], b: &[u64], mut visit: impl FnMut(usize)) {
    for (at, (a, b)) in a.iter().zip(b).enumerate() {
        let mut word = a & b;
        while word != 0 {
            visit(64 * at + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> + use<> {
    let mut all = PerVertex::new();
    each_shared(set, set, |vertex| all.push(vertex as u16));
    all.into_iter().map(usize::from)
}

#[inline(always)]
fn has(set: &[u64], vertex: usize) -> bool {
    set[vertex / 64] >> (vertex % 64) & 1 == 1
}

impl Graph {
    pub(super) fn new(len: usize, edges: &[[u32; 2]], play: Play) -> Self {
        let words = len.div_ceil(64);
        let (mut rows, loops) = (
            vec![0; len * words],
            (0..len as u32).filter(|_| play == Play::Node).map(|vertex| [vertex; 2]),
        );
        for [a, b] in edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).chain(loops) {
            rows[a as usize * words + b as usize / 64] |= 1 << (b % 64);
        }
        Self { hash: 0, len, rows: rows.into(), key: None, is_cycle: None }
    }

    pub(super) fn bytes(&self) -> usize {
        if self.key.is_some() { 0 } else { 128 + 8 * self.rows.len() }
    }
}

impl Piece {
    pub(super) fn whole(graph: Arc<Graph>) -> Self {
        let alive = (0..graph.len.div_ceil(64))
            .map(|at| u64::MAX >> (64 * at + 64).saturating_sub(graph.len))
            .collect();
        Self { graph, alive }
    }

    pub(super) fn remove(&mut self, vertex: usize) {
        self.alive[vertex / 64] &= !(1 << (vertex % 64));
    }

    /// Visits each move, as the ends of its edge or twice its vertex, with what it leaves.
    pub(super) fn each_move(
        &self,
        play: Play,
        mut visit: impl FnMut([usize; 2], Self) -> Result<()>,
    ) -> Result<()> {
        let words = self.alive.len();
        for vertex in members(&self.alive) {
            let (row, mut next) = (&self.graph.rows[vertex * words..][..words], self.clone());
            if play == Play::Node {
                next.alive.iter_mut().zip(row).for_each(|(alive, near)| *alive &= !near);
                visit([vertex; 2], next)?;
                continue;
            }
            next.remove(vertex);
            for other in members(row).filter(|&other| other >= vertex && has(&self.alive, other)) {
                let mut next = next.clone();
                next.remove(other);
                visit([vertex, other], next)?;
            }
        }
        Ok(())
    }

    /// Adds its connected pieces to `parts`. They have the same moves all the way down, so this serves misère play too.
    pub(super) fn reduce(self, play: Play, parts: &mut Vec<Self>) {
        match self.alive.len() {
            1 => self.reduce_in(1, play, parts),
            2 => self.reduce_in(2, play, parts),
            words => self.reduce_in(words, play, parts),
        }
    }

    #[inline(always)]
    fn reduce_in(self, words: usize, play: Play, parts: &mut Vec<Self>) {
        let (Self { graph, mut alive }, mut colours) = (self, PerVertex::<u64>::new());
        let (row, alive) =
            (|vertex: usize| &graph.rows[vertex * words..][..words], &mut alive[..words]);
        let degree = |vertex: usize, alive: &[u64]| {
            row(vertex).iter().zip(alive).map(|(a, b)| (a & b).count_ones()).sum::<u32>()
        };
        // Of two neighbours that see the same vertices, or two leaves of one vertex, either does for both.
        for vertex in members(alive) {
            let (mut is_spare, is_leaf) = (false, |vertex: usize, alive: &[u64]| {
                degree(vertex, alive) == 1 && !has(row(vertex), vertex)
            });
            match play {
                Play::Node => each_shared(row(vertex), alive, |other| {
                    is_spare |= other > vertex
                        && (0..words).all(|at| (row(vertex)[at] ^ row(other)[at]) & alive[at] == 0);
                }),
                Play::Arc if is_leaf(vertex, alive) => each_shared(row(vertex), alive, |stem| {
                    each_shared(row(stem), alive, |other| {
                        is_spare |= other > vertex && is_leaf(other, alive)
                    });
                }),
                Play::Arc => is_spare = degree(vertex, alive) == 0,
            }
            alive[vertex / 64] &= !(u64::from(is_spare) << (vertex % 64));
        }
        let mut vertices: PerVertex<u16> = members(alive).map(|vertex| vertex as u16).collect();
        colours.resize(graph.len, 0);
        vertices.iter().for_each(|&vertex| {
            colours[vertex as usize] = mix(degree(vertex.into(), alive).into())
        });
        for _ in 0..ROUNDS {
            let before = colours.clone();
            for vertex in vertices.iter().map(|&vertex| usize::from(vertex)) {
                let mut sum = before[vertex].rotate_left(7);
                each_shared(row(vertex), alive, |other| sum = sum.wrapping_add(before[other]));
                colours[vertex] = mix(sum);
            }
        }
        vertices.sort_unstable_by_key(|&vertex| colours[vertex as usize]);
        let (mut unseen, mut labels): (Set, PerVertex<u16>) =
            (Set::from_slice(alive), smallvec![0; graph.len]);
        for first in vertices {
            if !has(&unseen, first.into()) {
                continue;
            }
            let (mut order, mut at): (PerVertex<u16>, usize) = (smallvec![first], 0);
            unseen[usize::from(first) / 64] &= !(1 << (first % 64));
            while let Some(&vertex) = order.get(at) {
                let known = order.len();
                each_shared(row(vertex.into()), &unseen[..words], |other| order.push(other as u16));
                unseen
                    .iter_mut()
                    .zip(row(vertex.into()))
                    .for_each(|(unseen, near)| *unseen &= !near);
                order[known..].sort_unstable_by_key(|&other| colours[other as usize]);
                (labels[vertex as usize], at) = (at as u16, at + 1);
            }
            let stride = order.len().div_ceil(64);
            let mut rows = vec![0u64; order.len() * stride];
            for (own, &vertex) in rows.chunks_mut(stride).zip(&order) {
                each_shared(row(vertex.into()), alive, |other| {
                    own[labels[other] as usize / 64] |= 1 << (labels[other] % 64)
                });
            }
            parts.push(Self::whole(Arc::new(piece(order.len(), rows, play))));
        }
    }
}

/// How far a vertex looks for its colour.
const ROUNDS: usize = 3;

/// The connected graph that has these `rows`.
fn piece(len: usize, rows: Vec<u64>, play: Play) -> Graph {
    let (mut ends, mut is_line, own) = (0, true, u32::from(play == Play::Node));
    for (vertex, row) in rows.chunks(len.div_ceil(64)).enumerate() {
        let degree = row.iter().map(|word| word.count_ones()).sum::<u32>() - own;
        (ends, is_line) = (
            ends + u32::from(degree < 2),
            is_line && degree <= 2 && has(row, vertex) == (play == Play::Node),
        );
    }
    let triangle = |key: u128, (vertex, row): (usize, &u64)| {
        key << (vertex + 1) | u128::from(row & ((2 << vertex) - 1))
    };
    let key = (len <= 15).then(|| rows.iter().enumerate().fold(1, triangle));
    let hash = rows.iter().fold(0, |hash, &row| mix(hash ^ row));
    Graph { hash, len, rows: rows.into(), key, is_cycle: is_line.then_some(ends == 0) }
}
