//! Everything that is known about the states of one set of rules.

use std::sync::Arc;

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::text::listing;
use grundy_core::{Budget, Convention, Error, Result, Value};
use grundy_engine::heaps::store::Store;
use grundy_engine::heaps::table::Generator;
use grundy_engine::retrograde::{Components, Digraph, Headway, Labels};
use hashbrown::HashMap;
use pulp::Arch;

use crate::grid::{UNKNOWN, WIN};
use crate::memo::{Cycle, Memo};
use crate::program::{Event, GO_ON, Program, STOP, State};

pub struct Tables {
    program: Arc<Program>,
    normal: Memo,
    /// Used only if the rules never split.
    misere: Memo,
    graph: Option<Graph>,
}

impl Tables {
    pub fn new(program: &Arc<Program>, arch: Arch) -> Self {
        Self {
            program: program.clone(),
            normal: Memo::new(program, Convention::Normal, arch),
            misere: Memo::new(program, Convention::Misere, arch),
            graph: None,
        }
    }

    /// The value of `state`, if it is known to be a nimber and play from it ends.
    #[inline]
    pub fn known(&self, state: &[i64]) -> Option<u32> {
        Some(self.normal.get(state)).filter(|&cell| cell < WIN)
    }

    /// The cell of `state`, or `None` if play from it can go round in a circle.
    #[inline]
    pub fn cell(
        &mut self,
        state: &[i64],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let memo = match convention {
            Convention::Normal => &mut self.normal,
            Convention::Misere => &mut self.misere,
        };
        if let cell @ ..UNKNOWN = memo.get(state) {
            return Ok(Some(cell));
        }
        if self.graph.as_ref().is_some_and(|graph| graph.circles(state)) {
            return Ok(None);
        }
        match memo.value(&self.program, state, budget).map_err(advise)? {
            Ok(cell) => Ok(Some(cell)),
            Err(cycle) if self.program.splits() => Err(refuse(&cycle)),
            Err(_) => Ok(None),
        }
    }

    /// The value of `state` in normal play, and the name of the method.
    pub fn value(&mut self, state: &[i64], budget: &Budget) -> Result<(Value, &'static str)> {
        Ok(match self.cell(state, Convention::Normal, budget)? {
            Some(WIN) => (Value::Win, "table"),
            Some(value) => (Nat::from(value).into(), "table"),
            None => {
                let (graph, vertex) = self.vertex(state, budget)?;
                (graph.labels.value(&graph.states.edges, vertex), "retrograde")
            }
        })
    }

    /// Measures the move from `state`, which circles, to `next` or to nothing.
    pub fn headway(
        &mut self,
        state: &[i64],
        next: Option<&[i64]>,
        budget: &Budget,
    ) -> Result<Headway> {
        let (graph, from) = self.vertex(state, budget)?;
        let to = next.map_or(States::END, |next| graph.states.numbers[next]);
        Ok(Headway {
            change: i64::from(graph.labels.rank(to)) - i64::from(graph.labels.rank(from)),
            may_return: graph.components.may_return(from, to),
        })
    }

    /// The graph, grown if need be to hold all that `state` can reach, and the state's vertex.
    fn vertex(&mut self, state: &[i64], budget: &Budget) -> Result<(&Graph, u32)> {
        let graph = match self.graph.take() {
            Some(graph) if graph.states.numbers.contains_key(state) => graph,
            smaller => {
                let mut states = smaller.map_or_else(States::new, |graph| graph.states);
                states.explore(&self.program, state, budget).map_err(advise)?;
                let components = Components::new(&states.edges, budget)?;
                let labels = Labels::new(&states.edges, &components, budget)?;
                Graph { states, components, labels }
            }
        };
        let graph = self.graph.insert(graph);
        Ok((graph, graph.states.numbers[state]))
    }
}

/// The values of single heaps.
impl Generator for Tables {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        let known = self.normal.grid.len();
        if known < len {
            // Heaps from a checkpoint are not computed again.
            if known < values.len() {
                self.normal.recall(values, budget)?;
            }
            self.normal.cover(&self.program, State::from_elem(len as i64, 1), budget)?;
        }
        // With cycles, the graph of the last heap often holds all the others.
        if self.graph.is_some() {
            self.value(&[len as i64 - 1], budget)?;
        }
        for heap in values.len()..len {
            let value = match self.known(&[heap as i64]) {
                Some(value) => value,
                None => {
                    let (value, _) = self.value(&[heap as i64], budget)?;
                    value.to_u64().ok_or_else(|| {
                        Error::input(format!(
                            "heap {heap} has the value `{value}`, so the values are not a sequence of numbers"
                        ))
                    })? as u32
                }
            };
            values.push(value, budget)?;
        }
        Ok(())
    }
}

fn advise(error: Error) -> Error {
    match error.is_limit() && error.hint().is_none() {
        true => error.with_hint(
            "every state that play can reach must be listed; try a smaller one, and check that \
             the rules do not let a number grow for ever",
        ),
        false => error,
    }
}

fn refuse(Cycle(states): &Cycle) -> Error {
    let round: Vec<String> =
        states.iter().chain(&states[..1]).map(|s| crate::program::spell(s)).collect();
    Error::input(format!(
        "play can return to a state, which rules that split must not allow: {}",
        listing(&round, " -> ")
    ))
    .with_hint(
        "make sure that no part of a result can lead back, with a condition such as `if n > 0`",
    )
}

/// The states that can be reached from those that circle.
struct Graph {
    states: States,
    components: Components,
    labels: Labels,
}

impl Graph {
    fn circles(&self, state: &[i64]) -> bool {
        self.states.numbers.get(state).is_some_and(|&vertex| self.components.may_circle(vertex))
    }
}

/// A move to a state that wins at once is as bad as having no move, so it is left out.
struct States {
    numbers: HashMap<State, u32>,
    edges: Digraph,
    lease: Lease,
}

impl States {
    /// The vertex of the result `[]`.
    const END: u32 = 0;

    fn new() -> Self {
        let mut edges = Digraph::default();
        edges.push([]);
        Self { numbers: HashMap::new(), edges, lease: Lease::default() }
    }

    fn explore(&mut self, program: &Program, root: &[i64], budget: &Budget) -> Result<()> {
        let mut queue = std::collections::VecDeque::from([State::from_slice(root)]);
        self.numbers.insert(State::from_slice(root), self.edges.len() as u32);
        let (mut meter, mut row) = (budget.meter(), Vec::new());
        while let Some(state) = queue.pop_front() {
            meter.spend(32)?;
            program.walk(&state, |event| {
                let next = match event {
                    Event::Turn | Event::Win => return meter.spend(16).and(GO_ON),
                    Event::Move(parts) => parts.get(..root.len()),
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
