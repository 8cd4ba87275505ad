//! The states of rules in which play can circle, as a graph.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};
use grundy_engine::retrograde::{Components, Digraph, Labels};
use hashbrown::HashMap;

use crate::program::Program;
use crate::state::State;
use crate::walker::{Event, GO_ON, STOP};

/// The states that can be reached from those that circle.
pub(crate) struct Graph {
    pub(crate) states: States,
    pub(crate) components: Components,
    pub(crate) labels: Labels,
}

impl Graph {
    pub(crate) fn circles(&self, state: &[i64]) -> bool {
        self.states.numbers.get(state).is_some_and(|&vertex| self.components.may_circle(vertex))
    }
}

/// A move to a state that wins at once is as bad as having no move, so it is left out.
pub(crate) struct States {
    pub(crate) numbers: HashMap<State, u32>,
    pub(crate) edges: Digraph,
    lease: Lease,
}

impl States {
    /// The vertex of the result `[]`.
    pub(crate) const END: u32 = 0;

    pub(crate) fn new() -> Self {
        let mut edges = Digraph::default();
        edges.push([]);
        Self { numbers: HashMap::new(), edges, lease: Lease::default() }
    }

    pub(crate) fn explore(
        &mut self,
        program: &Program,
        root: &[i64],
        budget: &Budget,
    ) -> Result<()> {
        let mut queue = std::collections::VecDeque::from([State::from_slice(root)]);
        self.numbers.insert(State::from_slice(root), self.edges.len() as u32);
        let (mut meter, mut row) = (budget.meter(), Vec::new());
        while let Some(state) = queue.pop_front() {
            meter.spend(32)?;
            program.walk(&state, |event| {
                let next = match event {
                    Event::Turn | Event::Win => return meter.spend(16).and(GO_ON),
                    Event::Move(parts) => parts.state(),
                };
                row.extend(match next.map(|next| (next, self.numbers.get(next))) {
                    None => Some(Self::END),
                    Some((_, Some(&vertex))) => Some(vertex),
                    Some((next, None)) if wins(program, next, budget)? => None,
                    Some((next, None)) => {
                        let vertex = self.numbers.len() as u32 + 1;
                        self.numbers.insert(State::from_slice(next), vertex);
                        queue.push_back(State::from_slice(next));
                        Some(vertex)
                    }
                });
                if row.len() % 1024 == 1023 {
                    self.account(root.len(), row.len(), budget)?;
                }
                GO_ON
            })?;
            self.account(root.len(), row.len(), budget)?;
            self.edges.push(row.drain(..));
        }
        Ok(())
    }

    fn account(&mut self, arity: usize, row: usize, budget: &Budget) -> Result<()> {
        if self.numbers.len().max(self.edges.edges() + row) > Digraph::LIMIT - 1024 {
            return Err(Error::out_of_reach("play can reach over 2^31 states or moves"));
        }
        let table = self.numbers.capacity() * (size_of::<(State, u32)>() + 1) * 7 / 2;
        let each = Components::BYTES + size_of::<State>() + 16 * arity;
        let edges = 2 * self.edges.bytes() + 16 * row;
        self.lease.resize(budget, table + self.numbers.len() * each + edges)
    }
}

/// Whether the mover can win at once from `state`.
fn wins(program: &Program, state: &[i64], budget: &Budget) -> Result<bool> {
    let (mut wins, mut meter) = (false, budget.meter());
    if program.can_win() {
        program.walk(state, |event| match event {
            Event::Turn => meter.spend(8).and(GO_ON),
            _ => {
                wins = matches!(event, Event::Win);
                STOP
            }
        })?;
    }
    Ok(wins)
}
