//! Every [`Family`] behind one pair of object-safe traits, so that a sum can mix games. Search
//! fills in here for whatever a family leaves out.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;
use grundy_engine::search::Search;

use super::family::{
    Context, Description, Family, Form, Headway, Options, Query, Step, Traits, Verdict,
};
use super::graph::Board;
use super::look::Look;
use crate::explanation::Explanation;

/// A part of a position of any game. Only the game that made it can read it.
#[derive(Clone)]
pub(crate) struct Part(Arc<dyn Key>);

trait Key: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<P: Any + Eq + Hash + Send + Sync> Key for P {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        Key::equals(&*self.0, &*other.0)
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Key::feed(&*self.0, hasher);
    }
}

impl Part {
    fn new(part: impl Key) -> Self {
        Self(Arc::new(part))
    }

    fn typed<P: Any>(&self) -> &P {
        (&*self.0 as &dyn Any).downcast_ref().expect("a part stays with the game that made it")
    }
}

fn erase<P: Key>(parts: Vec<P>) -> Vec<Part> {
    parts.into_iter().map(Part::new).collect()
}

fn typed<P: Any + Clone>(parts: &[Part]) -> Vec<P> {
    parts.iter().map(|part| part.typed::<P>().clone()).collect()
}

/// The side of a [`Family`] that needs no tables.
pub(crate) trait Rules: Send + Sync {
    fn traits(&self) -> Traits;
    fn parse(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Part>>;
    fn words(&self, parts: &[Part]) -> Vec<String>;
    fn look(&self, part: &Part) -> Option<Look>;
    fn reach(&self, part: &Part, wanted: &[Part]) -> Result<Option<Vec<Part>>>;
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> (Vec<String>, usize);
    fn describe(&self, parts: &[Part], step: &Step<Part>) -> Description;
    /// Appends the moves from `part`; those that fitted stay even on an error.
    fn moves(&self, part: &Part, moves: &mut Moves<Part>) -> Result<()>;
    fn heap_bytes(&self, part: &Part) -> usize;
    fn reduce(&self, part: &Part, convention: Convention) -> Vec<Part>;
    fn cost(&self, part: &Part) -> u32;
    fn key(&self, part: &Part) -> Option<u128>;
    fn is_small(&self, part: &Part) -> bool;
    fn ends_game(&self, part: &Part) -> bool;
    fn table(&self, instructions: Instructions) -> Option<Table>;
    fn board(&self) -> Option<Arc<Board>>;
    fn form(&self) -> Option<Form>;
    fn session(self: Arc<Self>) -> Box<dyn Session>;
}

/// A [`Family`] with its tables and its search.
pub(crate) trait Session: Send {
    fn decide(
        &mut self,
        parts: &[Part],
        query: Query,
        budget: &Budget,
    ) -> Result<Option<Verdict<Part>>>;
    /// The value, if it is known without search.
    fn known_value(
        &mut self,
        part: &Part,
        budget: &Budget,
    ) -> Result<Option<(Value, &'static str)>>;
    fn value(&mut self, part: &Part, budget: &Budget) -> Result<(Value, &'static str)>;
    fn moves_to(
        &mut self,
        part: &Part,
        target: &Value,
        limit: usize,
        budget: &Budget,
    ) -> Result<Options<Part>>;
    fn circles(&mut self, part: &Part, convention: Convention, budget: &Budget) -> Result<bool>;
    fn headway(&mut self, part: &Part, to: &[Part], budget: &Budget) -> Result<Headway>;
    /// The outcome of a position of this game alone, by search.
    fn search(
        &mut self,
        parts: &[Part],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome>;
    fn explain(
        &mut self,
        parts: &[Part],
        query: Query,
        budget: &Budget,
        out: &mut Explanation,
    ) -> Result<()>;
    fn explain_value(&mut self, part: &Part, budget: &Budget, out: &mut Explanation) -> Result<()>;
    fn word_value(&self, heap: u64) -> Option<u64>;
}

/// Wraps a family, so that its own methods and those of [`Rules`] do not clash.
pub(crate) struct Erased<F>(pub(crate) F);

impl<F: Family> Rules for Erased<F> {
    fn traits(&self) -> Traits {
        self.0.traits()
    }

    fn parse(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Part>> {
        self.0.parse(words, end).map(erase)
    }

    fn words(&self, parts: &[Part]) -> Vec<String> {
        self.0.words(&typed(parts))
    }

    fn look(&self, part: &Part) -> Option<Look> {
        self.0.look(part.typed())
    }

    fn reach(&self, part: &Part, wanted: &[Part]) -> Result<Option<Vec<Part>>> {
        Ok(self.0.reach(part.typed(), &typed(wanted))?.map(erase))
    }

    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> (Vec<String>, usize) {
        self.0.sample(level, rng)
    }

    fn describe(&self, parts: &[Part], step: &Step<Part>) -> Description {
        self.0.describe(&typed(parts), &Step { index: step.index, to: typed(&step.to) })
    }

    fn moves(&self, part: &Part, moves: &mut Moves<Part>) -> Result<()> {
        let mut own = moves.similar();
        let listed = own.append(&self.0, part.typed());
        own.iter().try_for_each(|parts| moves.push_sum(parts.iter().cloned().map(Part::new)))?;
        listed
    }

    fn heap_bytes(&self, part: &Part) -> usize {
        32 + size_of::<F::Position>() + self.0.heap_bytes(part.typed())
    }

    fn reduce(&self, part: &Part, convention: Convention) -> Vec<Part> {
        let mut parts = Vec::new();
        self.0.reduce(part.typed::<F::Position>().clone(), convention, &mut parts);
        erase(parts)
    }

    fn cost(&self, part: &Part) -> u32 {
        self.0.cost(part.typed())
    }

    fn key(&self, part: &Part) -> Option<u128> {
        self.0.key(part.typed())
    }

    fn is_small(&self, part: &Part) -> bool {
        self.0.is_small(part.typed())
    }

    fn ends_game(&self, part: &Part) -> bool {
        self.0.ends_game(part.typed())
    }

    fn table(&self, instructions: Instructions) -> Option<Table> {
        self.0.table(instructions)
    }

    fn board(&self) -> Option<Arc<Board>> {
        self.0.board()
    }

    fn form(&self) -> Option<Form> {
        self.0.form()
    }

    fn session(self: Arc<Self>) -> Box<dyn Session> {
        Box::new(Working { rules: self, cache: Default::default(), search: Search::default() })
    }
}

struct Working<F: Family> {
    rules: Arc<Erased<F>>,
    cache: F::Cache,
    search: Search<F::Position>,
}

impl<F: Family> Working<F> {
    fn open<'a>(&'a mut self, budget: &'a Budget) -> (&'a F, Context<'a, F>) {
        (&self.rules.0, Context { cache: &mut self.cache, budget })
    }

    fn typed_value(
        &mut self,
        part: &F::Position,
        budget: &Budget,
    ) -> Result<(Value, &'static str)> {
        let (family, mut cx) = self.open(budget);
        match family.value(part, &mut cx)? {
            Some(known) => Ok(known),
            None => {
                Ok((Nat::from(self.search.value(&self.rules.0, part, budget)?).into(), "search"))
            }
        }
    }

    /// Whether the sum of `parts` has the value `target`, which search can tell far sooner than it
    /// finds the value.
    fn has_value(
        &mut self,
        parts: &[F::Position],
        target: &Value,
        budget: &Budget,
    ) -> Result<bool> {
        let (family, mut cx) = self.open(budget);
        let (mut sum, mut unknown) = (Value::ZERO, Vec::new());
        for part in parts {
            match family.value(part, &mut cx)? {
                Some((value, _)) => sum = sum.plus(&value),
                None => unknown.push(part.clone()),
            }
        }
        let wanted = sum.to_u64().zip(target.to_u64()).map(|(sum, target)| sum ^ target);
        if let Some(Ok(wanted)) = wanted.filter(|_| !unknown.is_empty()).map(u32::try_from) {
            return self.search.has_value(&self.rules.0, &unknown, wanted, budget);
        }
        for part in &unknown {
            sum = sum.plus(&self.typed_value(part, budget)?.0);
        }
        Ok(sum == *target)
    }
}

impl<F: Family> Session for Working<F> {
    fn decide(
        &mut self,
        parts: &[Part],
        query: Query,
        budget: &Budget,
    ) -> Result<Option<Verdict<Part>>> {
        let (family, mut cx) = self.open(budget);
        let verdict = family.decide(&typed(parts), query, &mut cx)?;
        Ok(verdict.map(|Verdict { outcome, value, winning, method }| {
            let winning = winning.map(|Step { index, to }| Step { index, to: erase(to) });
            Verdict { outcome, value, winning, method }
        }))
    }

    fn known_value(
        &mut self,
        part: &Part,
        budget: &Budget,
    ) -> Result<Option<(Value, &'static str)>> {
        let (family, mut cx) = self.open(budget);
        family.value(part.typed(), &mut cx)
    }

    fn value(&mut self, part: &Part, budget: &Budget) -> Result<(Value, &'static str)> {
        self.typed_value(part.typed(), budget)
    }

    fn moves_to(
        &mut self,
        part: &Part,
        target: &Value,
        limit: usize,
        budget: &Budget,
    ) -> Result<Options<Part>> {
        let (family, mut cx) = self.open(budget);
        if let Some(options) = family.moves_to(part.typed(), target, limit, &mut cx)? {
            return Ok(options.map(erase));
        }
        let mut moves = Moves::new(budget);
        moves.append(family, part.typed())?;
        let (mut found, mut meter) = (Found::new(limit), budget.meter());
        for option in moves.iter() {
            meter.spend(16)?;
            if self.has_value(option, target, budget)? {
                found.add(|| erase(option.to_vec()));
            }
        }
        Ok(found)
    }

    fn circles(&mut self, part: &Part, convention: Convention, budget: &Budget) -> Result<bool> {
        let (family, mut cx) = self.open(budget);
        family.circles(part.typed(), convention, &mut cx)
    }

    fn headway(&mut self, part: &Part, to: &[Part], budget: &Budget) -> Result<Headway> {
        let (family, mut cx) = self.open(budget);
        family.headway(part.typed(), &typed(to), &mut cx)
    }

    fn search(
        &mut self,
        parts: &[Part],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        self.search.outcome(&self.rules.0, &typed(parts), convention, budget)
    }

    fn explain(
        &mut self,
        parts: &[Part],
        query: Query,
        budget: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        let (family, mut cx) = self.open(budget);
        family.explain(&typed(parts), query, &mut cx, out)
    }

    fn explain_value(&mut self, part: &Part, budget: &Budget, out: &mut Explanation) -> Result<()> {
        let (family, mut cx) = self.open(budget);
        family.explain_value(part.typed(), &mut cx, out)
    }

    fn word_value(&self, heap: u64) -> Option<u64> {
        self.rules.0.word_value(heap, &self.cache)
    }
}
