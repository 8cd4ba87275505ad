//! Puts a game together from its moves, its words and its capabilities.

use std::any::TypeId;
use std::sync::Arc;

use grundy_engine::ruleset::Ruleset;

use super::capability::{
    Cycles, Drills, Guise, Legality, Looks, Numbers, SingleHeaps, Statement, Theorem, Values,
};
use super::definition::{Definition, Facts};
use super::erased::{Erased, OwnedRuleset};
use super::graph::NamedGraph;
use super::part::Part;
use super::search::{Searchable, Searched, Shared};

/// All that one game can do, over parts of any type.
pub(crate) struct Capabilities {
    pub(crate) ruleset: Arc<dyn Ruleset<Position = Part> + Send>,
    pub(crate) search: Arc<dyn Searchable>,
    pub(crate) definition: Arc<dyn Definition<Part>>,
    pub(crate) facts: Facts,
    pub(super) part_type: TypeId,
    pub(crate) theorem: Option<Arc<dyn Theorem<Part>>>,
    pub(crate) values: Option<Arc<dyn Values<Part>>>,
    pub(crate) cycles: Option<Arc<dyn Cycles<Part>>>,
    pub(crate) numbers: Option<Arc<dyn Numbers<Part>>>,
    pub(crate) single_heaps: Option<Arc<dyn SingleHeaps>>,
    pub(crate) statement: Option<Arc<dyn Statement>>,
    pub(crate) looks: Option<Arc<dyn Looks<Part>>>,
    pub(crate) legality: Option<Arc<dyn Legality<Part>>>,
    pub(crate) drills: Option<Arc<dyn Drills<Part>>>,
    pub(crate) guise: Option<Arc<dyn Guise<Part>>>,
    /// What a move leaves that wins the whole sum at once. A part with such a move has the value
    /// [`Value::Win`](crate::Value::Win).
    pub(crate) won: Option<Part>,
    /// The graph, if the game is played with tokens on one.
    pub(crate) graph: Option<Arc<NamedGraph>>,
}

/// Each method adds the capability of that name, which the rules must implement.
pub(crate) struct Builder<R> {
    rules: Arc<Erased<R>>,
    so_far: Capabilities,
}

impl<R: OwnedRuleset + Definition<R::Position>> Builder<R> {
    pub(crate) fn new(rules: R, facts: Facts) -> Self {
        let rules = Arc::new(Erased(Arc::new(rules)));
        let so_far = Capabilities {
            ruleset: rules.clone(),
            search: Arc::new(Searched::as_parts(rules.clone())),
            definition: rules.clone(),
            facts,
            part_type: TypeId::of::<R::Position>(),
            theorem: None,
            values: None,
            cycles: None,
            numbers: None,
            single_heaps: None,
            statement: None,
            looks: None,
            legality: None,
            drills: None,
            guise: None,
            won: None,
            graph: None,
        };
        Self { rules, so_far }
    }

    /// Gives the game a copy of the search engine that is compiled for it alone.
    pub(crate) fn own_search(mut self) -> Self {
        self.so_far.search = Arc::new(Searched::typed(self.rules.0.clone()));
        self
    }

    /// The same, but shared with the other games that have this type of part. A browser is spared even that.
    pub(crate) fn typed_search(mut self) -> Self {
        if cfg!(not(target_family = "wasm")) {
            self.so_far.search = Arc::new(Searched::typed(Arc::new(Shared(self.rules.0.clone()))));
        }
        self
    }

    pub(crate) fn theorem(mut self) -> Self
    where
        R: Theorem<R::Position>,
    {
        self.so_far.theorem = Some(self.rules.clone());
        self
    }

    pub(crate) fn values(mut self) -> Self
    where
        R: Values<R::Position>,
    {
        self.so_far.values = Some(self.rules.clone());
        self
    }

    pub(crate) fn cycles(mut self) -> Self
    where
        R: Cycles<R::Position>,
    {
        self.so_far.cycles = Some(self.rules.clone());
        self
    }

    pub(crate) fn numbers(mut self) -> Self
    where
        R: Numbers<R::Position>,
    {
        self.so_far.numbers = Some(self.rules.clone());
        self
    }

    pub(crate) fn single_heaps(mut self) -> Self
    where
        R: SingleHeaps,
    {
        self.so_far.single_heaps = Some(self.rules.clone());
        self
    }

    pub(crate) fn statement(mut self) -> Self
    where
        R: Statement,
    {
        self.so_far.statement = Some(self.rules.clone());
        self
    }

    pub(crate) fn looks(mut self) -> Self
    where
        R: Looks<R::Position>,
    {
        self.so_far.looks = Some(self.rules.clone());
        self
    }

    pub(crate) fn legality(mut self) -> Self
    where
        R: Legality<R::Position>,
    {
        self.so_far.legality = Some(self.rules.clone());
        self
    }

    pub(crate) fn drills(mut self) -> Self
    where
        R: Drills<R::Position>,
    {
        self.so_far.drills = Some(self.rules.clone());
        self
    }

    pub(crate) fn guise(mut self) -> Self
    where
        R: Guise<R::Position>,
    {
        self.so_far.guise = Some(self.rules.clone());
        self
    }

    /// Amends the facts.
    pub(crate) fn facts(mut self, amend: impl FnOnce(&mut Facts)) -> Self {
        amend(&mut self.so_far.facts);
        self
    }

    pub(crate) fn won(mut self, won: R::Position) -> Self {
        self.so_far.won = Some(Part::new(won));
        self
    }

    pub(crate) fn graph(mut self, graph: Arc<NamedGraph>) -> Self {
        self.so_far.graph = Some(graph);
        self
    }

    /// Applies `add` if the condition holds.
    pub(crate) fn when(self, condition: bool, add: impl FnOnce(Self) -> Self) -> Self {
        if condition { add(self) } else { self }
    }
}

impl<R> From<Builder<R>> for Capabilities {
    fn from(builder: Builder<R>) -> Self {
        builder.so_far
    }
}
