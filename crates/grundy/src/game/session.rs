//! One game with its tables. Here search fills in for the capabilities that the game lacks.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::retrograde::Headway;

use super::builder::Capabilities;
use super::capability::NimSum;
use super::context::{Cache, Context};
use super::handle::Game;
use super::method::{Method, Valued};
use super::part::Part;
use super::step::PartOptions;

pub(crate) struct Session {
    pub(crate) game: Game,
    cache: Cache,
    /// See [`Context::guess`].
    pub(crate) guess: bool,
}

impl Session {
    pub(crate) fn new(game: &Game) -> Self {
        Self { game: game.clone(), cache: Cache::default(), guess: false }
    }

    /// The game's capabilities, and the context to call them with.
    pub(crate) fn open<'a>(&'a mut self, budget: &'a Budget) -> (&'a Capabilities, Context<'a>) {
        (&self.game.can, Context { cache: &mut self.cache, budget, guess: self.guess })
    }

    /// The value of `part`, if it is known without search.
    pub(crate) fn known_value(&mut self, part: &Part, budget: &Budget) -> Result<Option<Valued>> {
        let (can, mut cx) = self.open(budget);
        can.values.as_ref().map_or(Ok(None), |values| values.value(part, &mut cx))
    }

    pub(crate) fn value(&mut self, part: &Part, budget: &Budget) -> Result<Valued> {
        if let Some(known) = self.known_value(part, budget)? {
            return Ok(known);
        }
        let (can, mut cx) = self.open(budget);
        Ok((Nat::from(can.search.value(part, &mut cx)?).into(), Method::Search))
    }

    /// The options of `part` that have the value `target`.
    pub(crate) fn moves_to(
        &mut self,
        part: &Part,
        target: &Value,
        limit: usize,
        budget: &Budget,
    ) -> Result<PartOptions<Part>> {
        let (can, mut cx) = self.open(budget);
        if let Some(values) = &can.values
            && let Some(options) = values.moves_to(part, target, limit, &mut cx)?
        {
            return Ok(options);
        }
        let (mut found, mut meter) = (Found::new(limit), budget.meter());
        for option in self.game.moves(part, budget)?.iter() {
            meter.spend(16)?;
            if self.has_value(option, target, budget)? {
                found.add(|| option.to_vec());
            }
        }
        Ok(found)
    }

    fn has_value(&mut self, parts: &[Part], target: &Value, budget: &Budget) -> Result<bool> {
        let (mut sum, mut unknown) = (Value::ZERO, Vec::new());
        for part in parts {
            match self.known_value(part, budget)? {
                Some((value, _)) => sum = sum.plus(&value),
                None => unknown.push(part.clone()),
            }
        }
        let wanted = sum.to_u64().zip(target.to_u64()).map(|(sum, target)| sum ^ target);
        if let Some(Ok(wanted)) = wanted.filter(|_| !unknown.is_empty()).map(u32::try_from) {
            let (can, mut cx) = self.open(budget);
            return can.search.has_value(&unknown, wanted, &mut cx);
        }
        for part in &unknown {
            sum = sum.plus(&self.value(part, budget)?.0);
        }
        Ok(sum == *target)
    }

    /// The outcome of a position of this game alone, by search.
    pub(crate) fn search(
        &mut self,
        parts: &[Part],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        let (can, mut cx) = self.open(budget);
        can.search.outcome(parts, convention, &mut cx)
    }

    pub(crate) fn circles(
        &mut self,
        part: &Part,
        convention: Convention,
        budget: &Budget,
    ) -> Result<bool> {
        let (can, mut cx) = self.open(budget);
        can.cycles.as_ref().map_or(Ok(false), |cycles| cycles.circles(part, convention, &mut cx))
    }

    pub(crate) fn headway(&mut self, part: &Part, to: &[Part], budget: &Budget) -> Result<Headway> {
        let (can, mut cx) = self.open(budget);
        can.cycles
            .as_ref()
            .map_or(Ok(Headway::default()), |cycles| cycles.headway(part, to, &mut cx))
    }

    #[inline]
    pub(crate) fn quick_sum(&self, heaps: &[u64]) -> Option<NimSum> {
        self.game.can.single_heaps.as_ref()?.quick_sum(heaps, &self.cache)
    }
}
