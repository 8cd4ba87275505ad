//! The graph of every sum that play can reach, for sums with cycles whose values do not add.

use std::hash::Hash;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Error, Outcome, Result};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Components, Digraph, Outcomes};
use crate::ruleset::{Moves, Ruleset};

/// A sum, as the ascending numbers of its parts.
type Sum = SmallVec<[u32; 4]>;

/// Things numbered in the order in which they were met.
struct Numbering<T> {
    numbers: HashMap<T, u32>,
    items: Vec<T>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn new() -> Self {
        Self { numbers: HashMap::new(), items: Vec::new() }
    }

    fn number(&mut self, item: &T) -> u32 {
        self.numbers.get(item).copied().unwrap_or_else(|| {
            self.numbers.insert(item.clone(), self.items.len() as u32);
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }

    /// At the peak, while the tables double.
    fn bytes(&self) -> usize {
        self.numbers.capacity() * (size_of::<(T, u32)>() + 1) * 7 / 2
            + self.items.capacity() * size_of::<T>() * 3
    }
}

/// A solved sum. Here the moves of a [`Ruleset`] may lead round in circles.
pub struct Product<P> {
    parts: Numbering<P>,
    /// The first is the sum that was asked about.
    sums: Numbering<Sum>,
    components: Components,
    outcomes: Outcomes,
    _lease: Lease,
}

impl<P: Clone + Eq + Hash> Product<P> {
    pub fn new<R: Ruleset<Position = P>>(
        rules: &R,
        root: &[P],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut parts, mut sums) = (Numbering::new(), Numbering::new());
        let mut first: Sum = root.iter().map(|part| parts.number(part)).collect();
        first.sort_unstable();
        sums.number(&first);
        let (mut graph, mut moves) = (Digraph::default(), Moves::new(budget));
        let (mut lease, mut meter, mut held) = (Lease::default(), budget.meter(), 0);
        let (mut options, mut row) = (Vec::<Vec<Sum>>::new(), Vec::new());
        while let Some(sum) = sums.items.get(graph.len()).cloned() {
            while sum.last().is_some_and(|&last| last as usize >= options.len()) {
                let part = parts.items[options.len()].clone();
                moves.truncate(0);
                moves.append(rules, &part)?;
                meter.spend(64 * (1 + moves.len()))?;
                held += rules.heap_bytes(&part) + 48 + moves.len() * size_of::<Sum>();
                let numbers = |to: &[P]| to.iter().map(|part| parts.number(part)).collect();
                options.push(moves.iter().map(numbers).collect());
            }
            for at in (0..sum.len()).filter(|&at| at == 0 || sum[at - 1] != sum[at]) {
                for option in &options[sum[at] as usize] {
                    meter.spend(16 + sum.len())?;
                    let mut next = sum.clone();
                    next.remove(at);
                    next.extend_from_slice(option);
                    next.sort_unstable();
                    let known = sums.items.len();
                    row.push(sums.number(&next));
                    if sums.items.len() > known && (next.spilled() || known % 256 == 0) {
                        held += if next.spilled() { 32 + 8 * next.len() } else { 0 };
                        let tables = parts.bytes() + sums.bytes() + 2 * graph.bytes();
                        lease.resize(budget, held + tables + known * Components::BYTES)?;
                    }
                }
            }
            if sums.items.len().max(graph.edges() + row.len()) > Digraph::LIMIT {
                return Err(Error::out_of_reach("the sum has over 2^31 positions or moves"));
            }
            graph.push(row.drain(..));
            if graph.len() % 1024 == 0 {
                let tables = parts.bytes() + sums.bytes() + 2 * graph.bytes();
                lease.resize(budget, held + tables + sums.items.len() * Components::BYTES)?;
                budget.report("positions", graph.len() as u64, None);
            }
        }
        let components = Components::new(&graph, budget)?;
        let outcomes = Outcomes::new(&graph, convention, budget)?;
        Ok(Self { parts, sums, components, outcomes, _lease: lease })
    }

    pub fn outcome(&self) -> Outcome {
        self.outcomes.outcome(0)
    }

    pub fn distance(&self) -> Option<u32> {
        self.outcomes.distance(0)
    }

    /// How many sums play can reach.
    pub fn len(&self) -> usize {
        self.sums.items.len()
    }

    /// If the move that replaces `part` by `to` wins and makes progress, how long play then lasts.
    pub fn after(&self, part: &P, to: &[P]) -> Option<u32> {
        let mut next = self.sums.items[0].clone();
        next.remove(next.binary_search(self.parts.numbers.get(part)?).ok()?);
        for part in to {
            next.push(*self.parts.numbers.get(part)?);
        }
        next.sort_unstable();
        let &next = self.sums.numbers.get(&next)?;
        self.outcomes.distance(next).filter(|_| self.outcomes.advances(0, next, &self.components))
    }
}
