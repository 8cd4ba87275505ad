//! The search of one game.
//!
//! The engine is compiled afresh for each type of rules, and is large. So most games share one copy
//! of it, which runs on [`Part`]s. Those that live by search have their own.

use std::hash::Hash;
use std::sync::Arc;

use grundy_core::{Convention, Outcome, Result};
use grundy_engine::ruleset::{Moves, Ruleset};
use grundy_engine::search::Search;

use super::context::Context;
use super::erased::OwnedRuleset;
use super::part::{Part, typed};

pub(crate) trait Searchable: Send + Sync {
    fn value(&self, part: &Part, cx: &mut Context<'_>) -> Result<u32>;

    /// Whether the sum of `parts` has `value`, which search can tell far sooner than it finds one.
    fn has_value(&self, parts: &[Part], value: u32, cx: &mut Context<'_>) -> Result<bool>;

    fn outcome(
        &self,
        parts: &[Part],
        convention: Convention,
        cx: &mut Context<'_>,
    ) -> Result<Outcome>;
}

pub(super) struct Searched<R: Ruleset> {
    rules: Arc<R>,
    read: fn(&[Part]) -> Vec<R::Position>,
}

impl Searched<Shared<Part>> {
    pub(super) fn as_parts(rules: Arc<dyn Ruleset<Position = Part> + Send>) -> Self {
        Self { rules: Arc::new(Shared(rules)), read: <[Part]>::to_vec }
    }
}

impl<R: OwnedRuleset> Searched<R> {
    pub(super) fn typed(rules: Arc<R>) -> Self {
        Self { rules, read: typed }
    }
}

impl<R: OwnedRuleset> Searchable for Searched<R> {
    fn value(&self, part: &Part, cx: &mut Context<'_>) -> Result<u32> {
        let parts = (self.read)(std::slice::from_ref(part));
        cx.cache.get::<Search<R::Position>>().value(&*self.rules, &parts[0], cx.budget)
    }

    fn has_value(&self, parts: &[Part], value: u32, cx: &mut Context<'_>) -> Result<bool> {
        cx.cache.get::<Search<R::Position>>().has_value(
            &*self.rules,
            &(self.read)(parts),
            value,
            cx.budget,
        )
    }

    fn outcome(
        &self,
        parts: &[Part],
        convention: Convention,
        cx: &mut Context<'_>,
    ) -> Result<Outcome> {
        cx.cache.get::<Search<R::Position>>().outcome(
            &*self.rules,
            &(self.read)(parts),
            convention,
            cx.budget,
        )
    }
}

/// One type for all rules on `P`.
pub(super) struct Shared<P>(pub(super) Arc<dyn Ruleset<Position = P> + Send>);

impl<P: Clone + Eq + Hash + Send + Sync> Ruleset for Shared<P> {
    type Position = P;

    fn moves(&self, position: &P, moves: &mut Moves<P>) -> Result<()> {
        self.0.moves(position, moves)
    }

    fn heap_bytes(&self, position: &P) -> usize {
        self.0.heap_bytes(position)
    }

    fn reduce(&self, position: P, convention: Convention, parts: &mut Vec<P>) {
        self.0.reduce(position, convention, parts);
    }

    fn cost(&self, position: &P) -> u32 {
        self.0.cost(position)
    }

    fn key(&self, position: &P) -> Option<u128> {
        self.0.key(position)
    }

    fn known_value(&self, position: &P) -> Option<u32> {
        self.0.known_value(position)
    }

    fn known_outcome(&self, position: &P, convention: Convention) -> Option<Outcome> {
        self.0.known_outcome(position, convention)
    }
}
