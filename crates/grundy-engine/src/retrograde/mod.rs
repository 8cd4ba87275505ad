//! Games on a directed graph that may have cycles, solved backwards from the end.
//!
//! With cycles a move can keep a win and yet lead nowhere. So each analysis also measures how far
//! a vertex is from the end, and [`Components`] tells which moves can never be undone.

mod components;
mod labels;
mod outcomes;
#[cfg(any(test, feature = "testing"))]
pub mod plain;
mod product;
#[cfg(test)]
mod tests;

pub use components::Components;
use grundy_core::{Budget, Result};
pub use labels::Labels;
pub use outcomes::Outcomes;
pub use product::Product;

/// How much nearer the end a move comes, in a game with cycles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Headway {
    /// The new rank less the old, as [`Labels`] gives them.
    pub change: i64,
    /// Whether play can come back to the part that the move leaves.
    pub may_return: bool,
}

/// The vertices 0, 1, ... and the options of each, ascending and without repeats.
#[derive(Debug)]
pub struct Digraph {
    /// Where each vertex's options start, and then where the last one's end.
    starts: Vec<u32>,
    options: Vec<u32>,
}

impl Default for Digraph {
    fn default() -> Self {
        Self { starts: vec![0], options: Vec::new() }
    }
}

impl Digraph {
    /// The most vertices, and the most edges.
    pub const LIMIT: usize = (1 << 31) - 1;

    /// Every edge must start below `vertices`, and for any analysis end there too.
    pub fn from_edges(vertices: usize, edges: &[[u32; 2]]) -> Self {
        let mut starts = vec![0u32; vertices + 1];
        edges.iter().for_each(|&[from, _]| starts[from as usize] += 1);
        accumulate(&mut starts);
        let mut options = vec![0; edges.len()];
        for &[from, to] in edges {
            starts[from as usize] -= 1;
            options[starts[from as usize] as usize] = to;
        }
        let mut kept = 0;
        for vertex in 0..vertices {
            let row = starts[vertex] as usize..starts[vertex + 1] as usize;
            starts[vertex] = kept as u32;
            kept = compact(&mut options, row, kept);
        }
        starts[vertices] = kept as u32;
        options.truncate(kept);
        Self { starts, options }
    }

    /// Adds the next vertex. Its options may be vertices that are still to come.
    pub fn push(&mut self, options: impl IntoIterator<Item = u32>) {
        let start = self.options.len();
        self.options.extend(options);
        let row = start..self.options.len();
        let end = compact(&mut self.options, row, start);
        self.options.truncate(end);
        self.starts.push(end as u32);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edges(&self) -> usize {
        self.options.len()
    }

    pub fn vertices(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    #[inline]
    pub fn options(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.options[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    pub fn bytes(&self) -> usize {
        4 * (self.starts.capacity() + self.options.capacity())
    }

    /// The graph with every edge turned round.
    fn reversed(&self, budget: &Budget) -> Result<Self> {
        let (mut starts, mut meter) = (vec![0u32; self.starts.len()], budget.meter());
        for run in self.options.chunks(1 << 14) {
            meter.spend(run.len())?;
            run.iter().for_each(|&to| starts[to as usize] += 1);
        }
        accumulate(&mut starts);
        let mut options = vec![0; self.edges()];
        for from in self.vertices().rev() {
            meter.spend(1 + self.options(from).len())?;
            for &to in self.options(from) {
                starts[to as usize] -= 1;
                options[starts[to as usize] as usize] = from;
            }
        }
        Ok(Self { starts, options })
    }
}

/// Turns the lengths of rows into their ends.
fn accumulate(lengths: &mut [u32]) {
    let mut total = 0;
    for length in lengths {
        total += *length;
        *length = total;
    }
}

/// Sorts `row` and moves its distinct entries down to `to`. Returns where they end.
fn compact(cells: &mut [u32], row: std::ops::Range<usize>, to: usize) -> usize {
    cells[row.clone()].sort_unstable();
    let mut end = to;
    for at in row {
        if end == to || cells[end - 1] != cells[at] {
            cells[end] = cells[at];
            end += 1;
        }
    }
    end
}
