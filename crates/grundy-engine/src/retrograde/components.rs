//! Strongly connected components, by Tarjan's method with a stack of its own.

use grundy_core::{Budget, Result};

use super::Digraph;

const UNSEEN: u32 = u32::MAX;
/// Marks the number of a finished component, which thereby exceeds every visiting number.
const DONE: u32 = 1 << 31;

/// Which moves of a graph can be undone, and from where play can go on for ever.
#[derive(Debug)]
pub struct Components {
    component: Vec<u32>,
    circles: Vec<bool>,
    order: Vec<u32>,
    is_acyclic: bool,
}

struct Frame {
    vertex: u32,
    visit: u32,
    /// The least visiting number that the vertex is known to reach.
    low: u32,
    next: u32,
}

impl Components {
    /// The most memory that a vertex takes while the components are found.
    pub const BYTES: usize = 17 + 2 * size_of::<Frame>();

    pub fn new(graph: &Digraph, budget: &Budget) -> Result<Self> {
        let (mut component, mut circles) = (vec![UNSEEN; graph.len()], vec![false; graph.len()]);
        let (mut order, mut open) = (Vec::with_capacity(graph.len()), Vec::new());
        let (mut frames, mut visits, mut meter) = (Vec::<Frame>::new(), 0, budget.meter());
        for root in graph.vertices() {
            let mut entered = (component[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(vertex) = entered.take() {
                    meter.spend(4 + graph.options(vertex).len())?;
                    component[vertex as usize] = visits;
                    open.push(vertex);
                    frames.push(Frame { vertex, visit: visits, low: visits, next: 0 });
                    visits += 1;
                }
                let Some(frame) = frames.last_mut() else { break };
                let mut circling = false;
                for &option in &graph.options(frame.vertex)[frame.next as usize..] {
                    let mark = component[option as usize];
                    if mark == UNSEEN {
                        entered = Some(option);
                        break;
                    }
                    frame.next += 1;
                    frame.low = frame.low.min(mark);
                    circling = circling || mark < DONE || circles[option as usize];
                }
                circles[frame.vertex as usize] |= circling;
                if entered.is_some() {
                    continue;
                }
                // The caller reads this vertex's mark again, and so learns its low number.
                component[frame.vertex as usize] = frame.low;
                if frame.low == frame.visit {
                    while let Some(member) = open.pop() {
                        component[member as usize] = DONE | frame.visit;
                        order.push(member);
                        if member == frame.vertex {
                            break;
                        }
                    }
                }
                frames.pop();
            }
        }
        Ok(Self { is_acyclic: !circles.contains(&true), component, circles, order })
    }

    pub fn is_acyclic(&self) -> bool {
        self.is_acyclic
    }

    /// Whether play from `vertex` can reach a cycle.
    pub fn may_circle(&self, vertex: u32) -> bool {
        self.circles[vertex as usize]
    }

    /// Whether play can come back to `from` after the move to its option `to`.
    pub fn may_return(&self, from: u32, to: u32) -> bool {
        self.component[from as usize] == self.component[to as usize]
    }

    /// Every vertex, after all of its options from which play cannot return to it.
    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }
}
