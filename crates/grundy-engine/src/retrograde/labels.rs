//! Smith's values for games with cycles, with Fraenkel and Yesha's measure of progress.
//!
//! Round i calls a vertex *covered* once it has an option labelled i. It gives the label i to each
//! open, uncovered vertex all of whose options have a finite label or are covered, and then calls
//! infinite whatever is still open and uncovered. A round takes time linear in the graph's size.
//!
//! A vertex's *rank* counts the waves of labelling before its own. A move from a finite label
//! either lowers both label and rank, or can be answered by a move to that label at a lower rank.

use grundy_core::budget::Lease;
use grundy_core::number::{Nat, mex};
use grundy_core::{Budget, Result, Value};

use super::{Components, Digraph};

const INFINITE: u32 = u32::MAX;

#[derive(Debug)]
pub struct Labels {
    labels: Vec<u32>,
    ranks: Vec<u32>,
    _lease: Lease,
}

/// A vertex during the rounds.
#[derive(Clone, Copy)]
struct State {
    /// Its options without a finite label.
    unlabelled: u32,
    /// Those of them that are not covered in this round; `u32::MAX` once the vertex is closed.
    blocking: u32,
    /// The first round in which it is not yet covered; `u32::MAX` once its label is finite.
    uncovered: u32,
}

impl Labels {
    pub fn new(graph: &Digraph, components: &Components, budget: &Budget) -> Result<Self> {
        let lease = Lease::new(budget, 8 * graph.len())?;
        let mut found = Self {
            labels: vec![INFINITE; graph.len()],
            ranks: vec![0; graph.len()],
            _lease: lease,
        };
        if components.is_acyclic() {
            found.label_in_order(graph, components, budget)?
        } else {
            found.label_in_rounds(graph, budget)?
        }
        Ok(found)
    }

    /// Without cycles the mex rule gives the values in linear time, and no rank is needed.
    fn label_in_order(
        &mut self,
        graph: &Digraph,
        components: &Components,
        budget: &Budget,
    ) -> Result<()> {
        let (mut seen, mut meter) = (Vec::new(), budget.meter());
        for &vertex in components.order() {
            let options = graph.options(vertex);
            meter.spend(4 + options.len())?;
            let labels = options.iter().map(|&option| self.labels[option as usize]);
            self.labels[vertex as usize] = mex(labels, &mut seen);
        }
        Ok(())
    }

    fn label_in_rounds(&mut self, graph: &Digraph, budget: &Budget) -> Result<()> {
        let _scratch = Lease::new(budget, 32 * graph.len() + 4 * graph.edges())?;
        let (sources, mut meter) = (graph.reversed(budget)?, budget.meter());
        let start = |vertex| State {
            unlabelled: graph.options(vertex).len() as u32,
            blocking: 0,
            uncovered: 0,
        };
        let mut states: Vec<State> = graph.vertices().map(start).collect();
        let mut open: Vec<u32> = graph.vertices().collect();
        let (mut wave, mut next, mut round, mut rank) = (Vec::new(), Vec::new(), 0, 0);
        while !open.is_empty() {
            meter.spend(open.len())?;
            for &vertex in &open {
                let state = &mut states[vertex as usize];
                state.blocking = state.unlabelled;
                wave.extend((state.blocking == 0).then_some(vertex));
            }
            while !wave.is_empty() {
                for vertex in wave.drain(..) {
                    (self.labels[vertex as usize], self.ranks[vertex as usize]) = (round, rank);
                    states[vertex as usize].uncovered = u32::MAX;
                    meter.spend(4 + sources.options(vertex).len())?;
                    // The vertex goes on blocking its sources, as they cannot share its label.
                    for &covered in sources.options(vertex) {
                        let state = &mut states[covered as usize];
                        state.unlabelled -= 1;
                        if state.uncovered > round {
                            continue;
                        }
                        state.uncovered = round + 1;
                        meter.spend(sources.options(covered).len())?;
                        for &source in sources.options(covered) {
                            let state = &mut states[source as usize];
                            if state.blocking != u32::MAX {
                                state.blocking -= 1;
                                next.extend((state.blocking == 0).then_some(source));
                            }
                        }
                    }
                }
                std::mem::swap(&mut wave, &mut next);
                rank += 1;
            }
            round += 1;
            open.retain(|&vertex| {
                let state = &mut states[vertex as usize];
                state.blocking = u32::MAX;
                state.uncovered == round
            });
            budget.report("vertices", (graph.len() - open.len()) as u64, Some(graph.len() as u64));
        }
        Ok(())
    }

    /// The value of `vertex`, if it is finite.
    pub fn label(&self, vertex: u32) -> Option<u32> {
        Some(self.labels[vertex as usize]).filter(|&label| label != INFINITE)
    }

    /// Meaningful for a finite label only.
    pub fn rank(&self, vertex: u32) -> u32 {
        self.ranks[vertex as usize]
    }

    pub fn value(&self, graph: &Digraph, vertex: u32) -> Value {
        let finite = |vertex: u32| self.label(vertex).map(|label| Value::from(Nat::from(label)));
        finite(vertex).unwrap_or_else(|| {
            Value::loopy(graph.options(vertex).iter().filter_map(|&option| finite(option)))
        })
    }
}
