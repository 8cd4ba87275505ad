//! Everything that is known about the states of one set of rules.

use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::listing;
use grundy_core::{Budget, Convention, Error, Result, Value};
use grundy_engine::heaps::store::Store;
use grundy_engine::heaps::table::Generator;
use grundy_engine::retrograde::{Components, Headway, Labels};

use crate::backend::BackendKind;
use crate::backend::grid::{UNKNOWN, WIN};
use crate::graph::{Graph, States};
use crate::memo::{Cycle, Memo};
use crate::program::{Program, State};

/// How a value was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    Table,
    Retrograde,
}

pub struct Tables {
    program: Arc<Program>,
    normal: Memo,
    /// Used only if the rules never split.
    misere: Memo,
    graph: Option<Graph>,
}

impl Tables {
    pub fn new(program: &Arc<Program>, backend: BackendKind) -> Self {
        Self {
            program: program.clone(),
            normal: Memo::new(program, Convention::Normal, backend),
            misere: Memo::new(program, Convention::Misere, backend),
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

    #[inline]
    pub fn is_known(&self, state: &[i64], convention: Convention) -> bool {
        (if convention == Convention::Normal { &self.normal } else { &self.misere }).get(state)
            < UNKNOWN
    }

    /// Sweeps the box with these `sides`, so that most of its cells are then known.
    pub fn cover(&mut self, sides: &[i64], convention: Convention, budget: &Budget) -> Result<()> {
        let memo = match convention {
            Convention::Normal => &mut self.normal,
            Convention::Misere => &mut self.misere,
        };
        let sides = sides.iter().zip(&memo.grid.sides).map(|(&new, &old)| new.max(old)).collect();
        memo.cover(&self.program, sides, budget)
    }

    /// Whether play from `state` can go round in a circle.
    pub fn circles(&mut self, state: &[i64], play: Convention, budget: &Budget) -> Result<bool> {
        let play = if self.program.splits() { Convention::Normal } else { play };
        Ok(!self.program.descent().ends && self.cell(state, play, budget)?.is_none())
    }

    /// The value of `state` in normal play.
    pub fn value(&mut self, state: &[i64], budget: &Budget) -> Result<(Value, Means)> {
        Ok(match self.cell(state, Convention::Normal, budget)? {
            Some(WIN) => (Value::Win, Means::Table),
            Some(value) => (Nat::from(value).into(), Means::Table),
            None => {
                let (graph, vertex) = self.vertex(state, budget)?;
                (graph.labels.value(&graph.states.edges, vertex), Means::Retrograde)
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
    if error.is_limit() && error.hint().is_none() {
        error.with_hint(
            "every state that play can reach must be listed; try a smaller one, and check that \
         the rules do not let a number grow for ever",
        )
    } else {
        error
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
