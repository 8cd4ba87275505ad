//! A sum of parts, of which some have known values.

use std::hash::Hash;
use std::ops::Range;

use grundy_core::{Convention, Outcome};

use super::fact::{Fact, Goal};
use super::table::{Node, Transpositions};
use crate::ruleset::Ruleset;

/// An option of a position that is being searched. Its parts lie in a shared list of nodes.
pub(super) struct Choice {
    /// The parts whose values are not known; once they are weighed, the easiest comes first.
    pub(super) parts: Range<usize>,
    /// The nim sum of the other parts.
    pub(super) sum: u32,
    pub(super) cost: u32,
    /// Whether it has been put off once, because another thread was working on it.
    pub(super) is_deferred: bool,
}

impl Choice {
    /// Empties `reduced` into `nodes`, with what the rules know, and starts to fetch the rest.
    #[inline]
    pub(super) fn new<R: Ruleset>(
        rules: &R,
        reduced: &mut Vec<R::Position>,
        nodes: &mut Vec<Node<R::Position>>,
        table: &Transpositions<R::Position>,
    ) -> Self {
        let (start, mut sum) = (nodes.len(), 0);
        while let Some(part) = reduced.pop() {
            if let Some(value) = rules.known_value(&part) {
                sum ^= value;
                continue;
            }
            let fact = match rules.known_outcome(&part, Convention::Normal) {
                Some(Outcome::P) => continue,
                Some(Outcome::N) => Fact::other_than(0),
                _ => Fact::default(),
            };
            let node = Node::new(rules, part, fact);
            table.prefetch(&node);
            nodes.push(node);
        }
        Self { parts: start..nodes.len(), sum, cost: 0, is_deferred: false }
    }

    /// Adds what the table knows.
    #[inline]
    pub(super) fn look_up<P: Clone + Eq + Hash>(
        &mut self,
        nodes: &mut [Node<P>],
        table: &Transpositions<P>,
    ) {
        self.absorb(nodes, |node| table.recall(node));
    }

    /// Updates each part, and moves those of known value into the sum. The others keep their order.
    #[inline]
    fn absorb<P>(&mut self, nodes: &mut [Node<P>], update: impl Fn(&mut Node<P>)) {
        let mut end = self.parts.start;
        for at in self.parts.clone() {
            update(&mut nodes[at]);
            match nodes[at].fact.value() {
                Some(value) => self.sum ^= value,
                None => {
                    if end < at {
                        nodes.swap(end, at);
                    }
                    end += 1;
                }
            }
        }
        self.parts.end = end;
    }

    /// Sorts the parts by cost, cancels equal ones, and totals the cost of the rest.
    #[inline]
    pub(super) fn weigh<R: Ruleset>(&mut self, rules: &R, nodes: &mut [Node<R::Position>]) {
        for part in &mut nodes[self.parts.clone()] {
            // A part that has been searched before has much of its tree in the table.
            let cost = rules.cost(&part.position);
            part.cost =
                cost.saturating_add(if part.fact == Fact::default() { cost / 8 } else { 0 });
        }
        if self.parts.len() > 1 {
            nodes[self.parts.clone()].sort_unstable_by_key(|part| (part.cost, part.hash));
            for at in self.parts.start + 1..self.parts.end {
                if nodes[at - 1].fact.value().is_none() && nodes[at - 1].is(&nodes[at]) {
                    nodes[at - 1..=at].iter_mut().for_each(|twin| twin.fact = Fact::exact(0));
                }
            }
            self.absorb(nodes, |_| {});
        }
        let costs = nodes[self.parts.clone()].iter().map(|part| part.cost);
        self.cost = costs.fold(0, u32::saturating_add);
    }

    /// What must be found out before it is known whether this option has the value `test`, or,
    /// with no test, before its value is known.
    #[inline]
    pub(super) fn question<P: Clone + Eq + Hash>(
        &mut self,
        test: Option<u32>,
        nodes: &mut [Node<P>],
        table: &Transpositions<P>,
    ) -> Option<(usize, Goal)> {
        let open = |choice: &Self, nodes: &[Node<P>]| {
            let goal = match (choice.parts.len(), test) {
                (0, _) => return None,
                (_, None) => Goal::Mex,
                (1, Some(value)) => Goal::is(value ^ choice.sum),
                _ => Goal::Value,
            };
            (!nodes[choice.parts.start].fact.settles(goal)).then_some((choice.parts.start, goal))
        };
        self.absorb(nodes, |_| {});
        open(self, nodes)?;
        self.look_up(nodes, table);
        open(self, nodes)
    }
}

/// Reduces a sum of `parts` to the nim sum of those whose values are known, and the rest, easiest
/// first and with equal ones cancelled.
pub(super) fn simplify<R: Ruleset>(
    rules: &R,
    parts: &[R::Position],
    table: &Transpositions<R::Position>,
) -> (u32, Vec<Node<R::Position>>) {
    let (mut reduced, mut nodes) = (Vec::new(), Vec::new());
    parts.iter().for_each(|part| rules.reduce(part.clone(), Convention::Normal, &mut reduced));
    let mut choice = Choice::new(rules, &mut reduced, &mut nodes, table);
    choice.look_up(&mut nodes, table);
    choice.weigh(rules, &mut nodes);
    nodes.truncate(choice.parts.end);
    (choice.sum, nodes)
}
