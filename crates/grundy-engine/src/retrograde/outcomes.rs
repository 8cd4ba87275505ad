//! Who wins from each vertex, and in how many moves, in time linear in the size of the graph.
//!
//! A lost vertex makes its predecessors won. A won vertex lowers their counts of open options, and
//! a count of zero makes a loss. What is never settled is drawn. Taking the settled vertices first
//! in, first out gives each its distance: the winner hurries and the loser delays.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Outcome, Result};

use super::{Components, Digraph};

/// Marks a settled vertex, whose other bits are its distance. An open one holds its count.
const SETTLED: u32 = 1 << 31;

#[derive(Debug)]
pub struct Outcomes {
    cells: Vec<u32>,
    convention: Convention,
    _lease: Lease,
}

impl Outcomes {
    pub fn new(graph: &Digraph, convention: Convention, budget: &Budget) -> Result<Self> {
        let lease = Lease::new(budget, 4 * graph.len())?;
        let _scratch = Lease::new(budget, 8 * graph.len() + 4 * graph.edges())?;
        let mut queue = Vec::with_capacity(graph.len());
        queue.extend(graph.vertices().filter(|&vertex| graph.options(vertex).is_empty()));
        let mut cells: Vec<u32> =
            graph.vertices().map(|vertex| graph.options(vertex).len() as u32).collect();
        queue.iter().for_each(|&end| cells[end as usize] = SETTLED);
        let (sources, mut meter, mut done) = (graph.reversed(budget)?, budget.meter(), 0);
        while let Some(&vertex) = queue.get(done) {
            done += 1;
            meter.spend(4 + sources.options(vertex).len())?;
            let own = cells[vertex as usize];
            let is_lost = Self::is_lost(own, convention);
            for &source in sources.options(vertex) {
                let cell = &mut cells[source as usize];
                if *cell >= SETTLED {
                    continue;
                }
                *cell -= 1;
                if is_lost || *cell == 0 {
                    *cell = own + 1;
                    queue.push(source);
                }
            }
        }
        Ok(Self { cells, convention, _lease: lease })
    }

    /// The parity of the distance says who makes the last move.
    fn is_lost(cell: u32, convention: Convention) -> bool {
        cell & 1 == u32::from(convention == Convention::Misere)
    }

    pub fn outcome(&self, vertex: u32) -> Outcome {
        match self.distance(vertex) {
            Some(distance) => Outcome::lost_if(Self::is_lost(distance, self.convention)),
            None => Outcome::D,
        }
    }

    /// How many moves the game lasts with best play, unless it is drawn.
    pub fn distance(&self, vertex: u32) -> Option<u32> {
        self.cells[vertex as usize].checked_sub(SETTLED)
    }

    /// Whether the move from `from` to its option `to` wins and makes progress: it is a quickest
    /// win, or it keeps the win and cannot be undone. A player who makes only such moves ends the
    /// game, since moves of the second kind run out.
    pub fn advances(&self, from: u32, to: u32, components: &Components) -> bool {
        self.outcome(to) == Outcome::P
            && (self.distance(to) < self.distance(from) || !components.may_return(from, to))
    }
}
