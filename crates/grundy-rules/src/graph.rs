//! The states of rules in which play can circle, as a graph that grows in layers.
//!
//! A layer holds the states that one question was the first to reach. No move leads to a later layer, so each is solved
//! once, with a small stand-in for each earlier state that it has a move to.

use std::collections::VecDeque;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result, Value};
use grundy_engine::retrograde::{Components, Digraph, Headway, Labels};
use hashbrown::HashMap;

use crate::program::Program;
use crate::state::State;
use crate::walker::{Event, GO_ON, STOP};

/// A layer, and a vertex of it.
pub(crate) type Place = (u32, u32);

/// A move to a state that wins at once is as bad as having no move, so it is left out.
#[derive(Default)]
pub(crate) struct Graph {
    places: HashMap<State, Place>,
    layers: Vec<Layer>,
    /// The memory of the finished layers.
    bytes: usize,
    lease: Lease,
}

struct Layer {
    edges: Digraph,
    components: Components,
    labels: Labels,
}

/// What a vertex of a new layer stands for, if it is not one of its states.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum StandIn {
    /// A Nim heap. That of size 0 is the first vertex, and is also the result `[]`.
    Heap(u32),
    /// A vertex with a loop, and a move to that heap.
    Loop(u32),
    Earlier(Place),
}

enum Waiting {
    State(State),
    StandIn(StandIn),
}

/// The vertices of a new layer that have numbers, and those of them that have no row yet.
#[derive(Default)]
struct Frontier {
    count: u32,
    stand_ins: HashMap<StandIn, u32>,
    queue: VecDeque<Waiting>,
}

impl Frontier {
    fn add(&mut self, waiting: Waiting) -> u32 {
        self.queue.push_back(waiting);
        self.count += 1;
        self.count - 1
    }

    fn stand_in(&mut self, stand_in: StandIn) -> u32 {
        self.stand_ins.get(&stand_in).copied().unwrap_or_else(|| {
            self.stand_ins.insert(stand_in, self.count);
            self.add(Waiting::StandIn(stand_in))
        })
    }
}

impl Graph {
    pub(crate) fn circles(&self, state: &[i64]) -> bool {
        self.places.get(state).is_some_and(|&(layer, vertex)| {
            self.layers[layer as usize].components.may_circle(vertex)
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    pub(crate) fn value(&self, (layer, vertex): Place) -> Value {
        let Layer { edges, labels, .. } = &self.layers[layer as usize];
        labels.value(edges, vertex)
    }

    /// Measures a move to `next`, or to nothing.
    pub(crate) fn headway(&self, (layer, from): Place, next: Option<&[i64]>) -> Headway {
        let (Layer { components, labels, .. }, (other, to)) =
            (&self.layers[layer as usize], next.map_or((layer, 0), |next| self.places[next]));
        if other < layer {
            return Headway { change: -(1 << 32), may_return: false };
        }
        Headway {
            change: i64::from(labels.rank(to)) - i64::from(labels.rank(from)),
            may_return: components.may_return(from, to),
        }
    }

    /// The place of `state`, in a new layer if it had none.
    pub(crate) fn reach(
        &mut self,
        program: &Program,
        state: &[i64],
        budget: &Budget,
    ) -> Result<Place> {
        if let Some(&place) = self.places.get(state) {
            return Ok(place);
        }
        let number = self.layers.len() as u32;
        let layer = self.explore(program, state, budget).and_then(|edges| {
            let components = Components::new(&edges, budget)?;
            Ok(Layer { labels: Labels::new(&edges, &components, budget)?, edges, components })
        });
        let layer = layer.inspect_err(|_| self.places.retain(|_, place| place.0 < number))?;
        self.bytes += 2 * size_of::<Layer>() + layer.edges.bytes() + 9 * layer.edges.len();
        self.layers.push(layer);
        Ok(self.places[state])
    }

    fn explore(&mut self, program: &Program, root: &[i64], budget: &Budget) -> Result<Digraph> {
        let (layer, mut frontier, mut edges) =
            (self.layers.len() as u32, Frontier::default(), Digraph::default());
        frontier.stand_in(StandIn::Heap(0));
        self.places.insert(
            State::from_slice(root),
            (layer, frontier.add(Waiting::State(State::from_slice(root)))),
        );
        let (mut meter, mut row) = (budget.meter(), Vec::new());
        while let Some(waiting) = frontier.queue.pop_front() {
            meter.spend(32)?;
            match waiting {
                Waiting::StandIn(stand_in) => row.extend(
                    self.options(stand_in).into_iter().map(|option| frontier.stand_in(option)),
                ),
                Waiting::State(state) => program.walk(&state, |event| {
                    let next = match event {
                        Event::Turn | Event::Win => return meter.spend(16).and(GO_ON),
                        Event::Move(parts) => parts.state(),
                    };
                    row.extend(match next.map(|next| (next, self.places.get(next))) {
                        None => Some(0),
                        Some((_, Some(&(own, vertex)))) if own == layer => Some(vertex),
                        Some((_, Some(&place))) => Some(frontier.stand_in(StandIn::Earlier(place))),
                        Some((next, None)) if wins(program, next, budget)? => None,
                        Some((next, None)) => {
                            let vertex = frontier.add(Waiting::State(State::from_slice(next)));
                            self.places.insert(State::from_slice(next), (layer, vertex));
                            Some(vertex)
                        }
                    });
                    if row.len() % 1024 == 1023 {
                        self.account(root.len(), frontier.count, &edges, row.len(), budget)?;
                    }
                    GO_ON
                })?,
            }
            self.account(root.len(), frontier.count, &edges, row.len(), budget)?;
            edges.push(row.drain(..));
        }
        Ok(edges)
    }

    /// A stand-in has the value of its state, and can circle if that can.
    fn options(&self, stand_in: StandIn) -> Vec<StandIn> {
        let heap = |value: &Value| StandIn::Heap(value.to_u64().unwrap_or_default() as u32);
        match stand_in {
            StandIn::Heap(size) => (0..size).map(StandIn::Heap).collect(),
            StandIn::Loop(size) => vec![stand_in, StandIn::Heap(size)],
            StandIn::Earlier(place @ (layer, vertex)) => match self.value(place) {
                Value::Loopy(loopy) => loopy.exits().iter().map(heap).chain([stand_in]).collect(),
                value => {
                    let (size, circles) = (
                        value.to_u64().unwrap_or_default() as u32,
                        self.layers[layer as usize].components.may_circle(vertex),
                    );
                    (0..size)
                        .map(StandIn::Heap)
                        .chain(circles.then_some(StandIn::Loop(size)))
                        .collect()
                }
            },
        }
    }

    fn account(
        &mut self,
        arity: usize,
        vertices: u32,
        edges: &Digraph,
        row: usize,
        budget: &Budget,
    ) -> Result<()> {
        if (vertices as usize).max(edges.edges() + row) > Digraph::LIMIT - 1024 {
            return Err(Error::out_of_reach("play can reach over 2^31 states or moves"));
        }
        let table = self.places.capacity() * (size_of::<(State, Place)>() + 1) * 7 / 2
            + self.places.len() * 8 * arity;
        let each = Components::BYTES + size_of::<State>() + 8 * arity;
        self.lease.resize(
            budget,
            self.bytes + table + vertices as usize * each + 2 * edges.bytes() + 16 * row,
        )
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
