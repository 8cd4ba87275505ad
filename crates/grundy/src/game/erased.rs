//! Lets a game over its own type of part stand as a game over [`Part`]. The traits are the same
//! ones; each method only converts its arguments and its result.

use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Convention, Outcome, Result, Value};
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::table::Table;
use grundy_engine::retrograde::Headway;
use grundy_engine::ruleset::{Moves, Ruleset};

use super::capability::{
    Cycles, Drills, Guise, Legality, Looks, NimSum, Numbers, Query, Sample, SingleHeaps, Theorem,
    Values, Verdict,
};
use super::context::{Cache, Context};
use super::definition::Definition;
use super::explanation::Explanation;
use super::look::Look;
use super::method::Valued;
use super::part::{Part, erase, typed};
use super::step::{Description, PartOptions, Step};

pub(super) struct Erased<R>(pub(super) Arc<R>);

/// A ruleset that can be kept in a [`Game`](super::Game).
pub(crate) trait OwnedRuleset: Ruleset<Position: 'static> + Send + 'static {}

impl<R: Ruleset<Position: 'static> + Send + 'static> OwnedRuleset for R {}

impl<R: OwnedRuleset> Ruleset for Erased<R> {
    type Position = Part;

    /// The moves that fitted stay in `moves` even on an error.
    fn moves(&self, part: &Part, moves: &mut Moves<Part>) -> Result<()> {
        let mut own = moves.similar();
        let listed = own.append(&*self.0, part.typed());
        own.iter().try_for_each(|parts| moves.push_sum(parts.iter().cloned().map(Part::new)))?;
        listed
    }

    fn heap_bytes(&self, part: &Part) -> usize {
        32 + size_of::<R::Position>() + self.0.heap_bytes(part.typed())
    }

    fn reduce(&self, part: Part, convention: Convention, parts: &mut Vec<Part>) {
        let mut own = Vec::new();
        self.0.reduce(part.typed::<R::Position>().clone(), convention, &mut own);
        parts.extend(own.into_iter().map(Part::new));
    }

    fn cost(&self, part: &Part) -> u32 {
        self.0.cost(part.typed())
    }

    fn key(&self, part: &Part) -> Option<u128> {
        self.0.key(part.typed())
    }

    fn known_value(&self, part: &Part) -> Option<u32> {
        self.0.known_value(part.typed())
    }

    fn known_outcome(&self, part: &Part, convention: Convention) -> Option<Outcome> {
        self.0.known_outcome(part.typed(), convention)
    }
}

impl<R: OwnedRuleset + Definition<R::Position>> Definition<Part> for Erased<R> {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Part>> {
        self.0.read(words, end).map(erase)
    }

    fn write(&self, parts: &[Part]) -> Vec<String> {
        self.0.write(&typed(parts))
    }

    fn copies(&self, part: &Part) -> u64 {
        self.0.copies(part.typed())
    }

    fn describe(&self, parts: &[Part], step: &Step<Part>) -> Description {
        self.0.describe(&typed(parts), &Step { index: step.index, to: typed(&step.to) })
    }

    fn describe_each(&self, parts: &[Part], steps: &[&Step<Part>]) -> Vec<Description> {
        let parts = typed(parts);
        steps
            .iter()
            .map(|step| self.0.describe(&parts, &Step { index: step.index, to: typed(&step.to) }))
            .collect()
    }
}

impl<R: OwnedRuleset + Theorem<R::Position>> Theorem<Part> for Erased<R> {
    fn decide(
        &self,
        parts: &[Part],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Part>>> {
        let verdict = self.0.decide(&typed(parts), query, cx)?;
        Ok(verdict.map(|Verdict { outcome, value, winning, method }| {
            let winning = winning.map(|Step { index, to }| Step { index, to: erase(to) });
            Verdict { outcome, value, winning, method }
        }))
    }

    fn explain(
        &self,
        parts: &[Part],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        self.0.explain(&typed(parts), query, cx, out)
    }

    fn is_small(&self, part: &Part) -> bool {
        self.0.is_small(part.typed())
    }
}

impl<R: OwnedRuleset + Values<R::Position>> Values<Part> for Erased<R> {
    fn value(&self, part: &Part, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        self.0.value(part.typed(), cx)
    }

    fn moves_to(
        &self,
        part: &Part,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Part>>> {
        Ok(self.0.moves_to(part.typed(), target, limit, cx)?.map(|options| options.map(erase)))
    }

    fn explain_value(
        &self,
        part: &Part,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        self.0.explain_value(part.typed(), cx, out)
    }
}

impl<R: OwnedRuleset + Cycles<R::Position>> Cycles<Part> for Erased<R> {
    fn circles(&self, part: &Part, convention: Convention, cx: &mut Context<'_>) -> Result<bool> {
        self.0.circles(part.typed(), convention, cx)
    }

    fn headway(&self, part: &Part, to: &[Part], cx: &mut Context<'_>) -> Result<Headway> {
        self.0.headway(part.typed(), &typed(to), cx)
    }
}

impl<R: OwnedRuleset + Numbers<R::Position>> Numbers<Part> for Erased<R> {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Part>> {
        self.0.with_numbers(numbers).map(erase)
    }

    fn numbers(&self, part: &Part) -> Option<Vec<Nat>> {
        self.0.numbers(part.typed())
    }
}

impl<R: SingleHeaps> SingleHeaps for Erased<R> {
    fn table(&self, instructions: Instructions) -> Table {
        self.0.table(instructions)
    }

    fn pattern(&self) -> Option<&MovePattern> {
        self.0.pattern()
    }

    fn far_table(&self, to: &Nat, cx: &mut Context<'_>) -> Result<Option<Table>> {
        self.0.far_table(to, cx)
    }

    fn quick_sum(&self, heaps: &[u64], cache: &Cache) -> Option<NimSum> {
        self.0.quick_sum(heaps, cache)
    }
}

impl<R: OwnedRuleset + Looks<R::Position>> Looks<Part> for Erased<R> {
    fn look(&self, part: &Part) -> Option<Look> {
        self.0.look(part.typed())
    }

    fn caption(&self, part: &Part) -> Option<String> {
        self.0.caption(part.typed())
    }
}

impl<R: OwnedRuleset + Legality<R::Position>> Legality<Part> for Erased<R> {
    fn reach(&self, part: &Part, wanted: &[Part]) -> Result<Option<Vec<Part>>> {
        Ok(self.0.reach(part.typed(), &typed(wanted))?.map(erase))
    }
}

impl<R: OwnedRuleset + Drills<R::Position>> Drills<Part> for Erased<R> {
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<Part> {
        let Sample { parts, moves } = self.0.sample(level, rng);
        Sample { parts: erase(parts), moves }
    }
}

impl<R: super::Statement> super::Statement for Erased<R> {
    fn rules(&self, heaps: Option<usize>) -> Option<String> {
        self.0.rules(heaps)
    }
}

impl<R: OwnedRuleset + Guise<R::Position>> Guise<Part> for Erased<R> {
    fn unmask(&self, part: &Part) -> Result<Vec<Part>> {
        self.0.unmask(part.typed())
    }

    fn lift(&self, part: &Part, place: usize, to: &[Part]) -> Result<Vec<Vec<Part>>> {
        Ok(self.0.lift(part.typed(), place, to)?.into_iter().map(erase).collect())
    }
}
