//! The vertices and edges of a graph, as any reader finds them.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};

use crate::input::names::Names;

const MAX_EDGES: usize = 200_000_000;
/// The most vertices that a count may declare beyond those that the edges name.
pub(crate) const MAX_ISOLATED: u64 = 10_000_000;
/// The memory of an edge and of a vertex, up to when the game has been built from them.
const EDGE_BYTES: usize = 12;
const VERTEX_BYTES: usize = 32;

pub(crate) struct EdgeList {
    pub(crate) names: Names,
    /// With any repeats.
    pub(crate) edges: Vec<[u32; 2]>,
    pub(crate) lease: Lease,
    budget: Budget,
    steps: u32,
}

impl EdgeList {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self {
            names: Names::default(),
            edges: Vec::new(),
            lease: Lease::default(),
            budget: budget.clone(),
            steps: 0,
        }
    }

    /// The vertex called `name`, which is added if it is new.
    #[inline]
    pub(crate) fn vertex(&mut self, name: &str) -> Result<u32> {
        self.step().map(|()| self.names.vertex(name))
    }

    #[inline]
    pub(crate) fn edge(&mut self, from: u32, to: u32) -> Result<()> {
        self.edges.push([from, to]);
        self.step()
    }

    /// Adds the vertices whose names are these numbers.
    pub(crate) fn number(&mut self, mut numbers: std::ops::Range<u64>) -> Result<()> {
        if numbers.end - numbers.start > self.names.len() as u64 + MAX_ISOLATED {
            return Err(Error::input(format!(
                "a graph may declare at most {MAX_ISOLATED} vertices that have no edge"
            )));
        }
        numbers.try_for_each(|number| self.vertex(&number.to_string()).map(drop))
    }

    /// Counts a small piece of work.
    #[inline]
    pub(crate) fn step(&mut self) -> Result<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(1 << 12) { self.account() } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn account(&mut self) -> Result<()> {
        if self.edges.len() > MAX_EDGES {
            return Err(Error::input(format!("a graph may have at most {MAX_EDGES} edges")));
        }
        let bytes =
            EDGE_BYTES * self.edges.len() + VERTEX_BYTES * self.names.len() + self.names.bytes();
        self.lease.resize(&self.budget, bytes).and_then(|()| self.budget.check())
    }

    /// Adds the reverse of each edge.
    pub(crate) fn go_both_ways(&mut self) -> Result<()> {
        (0..self.edges.len()).try_for_each(|at| self.edge(self.edges[at][1], self.edges[at][0]))
    }

    /// Takes an edge and its reverse for one edge that was listed at both its ends.
    pub(crate) fn merge_reverses(&mut self) {
        let key = |&[a, b]: &[u32; 2]| (a.min(b), a.max(b));
        self.edges.sort_unstable_by_key(key);
        let (mut start, mut kept) = (0, 0);
        while let Some(&edge) = self.edges.get(start) {
            let run =
                self.edges[start..].iter().take_while(|other| key(other) == key(&edge)).count();
            let alike =
                self.edges[start..start + run].iter().filter(|&&other| other == edge).count();
            let copies = alike.max(run - alike);
            self.edges[kept..kept + copies].fill(edge);
            (start, kept) = (start + run, kept + copies);
        }
        self.edges.truncate(kept);
    }
}
