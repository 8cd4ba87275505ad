//! What the games share whose one part is a row of any number of numbers, with a formula for its value.

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};

use super::builder::Builder;
use super::capability::{
    Drills, Legality, Looks, Numbers, Query, Sample, Statement, Theorem, Values, Verdict,
};
use super::context::Context;
use super::definition::{Definition, Facts};
use super::explanation::Explanation;
use super::look::Look;
use super::method::{Method, Valued};
use super::step::{Description, PartOptions, Step};
use super::{heaps, tuple};

pub(crate) type Row = Vec<Nat>;

/// [`RowRules::game`] gives these rules every capability that follows from them.
pub(crate) trait RowRules: Send + Sync + Sized + 'static {
    const METHOD: Method;
    /// How many numbers a row has, if that is fixed.
    const WIDTH: Option<usize> = None;
    /// Whether the numbers are heaps, to be drawn as such.
    const HAS_HEAPS: bool = true;

    /// The place of a number that cannot stand in the row, and why.
    fn fault(&self, _row: &[Nat]) -> Option<(usize, &'static str)> {
        None
    }

    fn moves(&self, row: &[Nat], moves: &mut Moves<Row>) -> Result<()>;

    /// Whether one move leads `from` a row `to` another of its length that has no fault.
    fn allows(&self, from: &[Nat], to: &[Nat]) -> bool;

    fn value(&self, row: &[Nat], budget: &Budget) -> Result<Nat>;

    /// The options that have the value `target`.
    fn options(
        &self,
        row: &[Nat],
        target: &Nat,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Row>>;

    /// The outcome and the winning moves in misère play, if a theorem gives them.
    fn misere(
        &self,
        _row: &[Nat],
        _limit: usize,
        _budget: &Budget,
    ) -> Result<Option<(Outcome, Found<Row>)>> {
        Ok(None)
    }

    fn describe(&self, from: &[Nat], to: &[Nat]) -> Description {
        tuple::describe_takes(from, to)
    }

    /// Teaches the value, or the rule of misère play.
    fn explain(
        &self,
        row: &[Nat],
        convention: Convention,
        budget: &Budget,
        out: &mut Explanation,
    ) -> Result<()>;

    /// The clauses of the rule language, for a row of numbers with these names.
    fn clauses(&self, names: &[String]) -> Vec<String>;

    /// Makes a row of random numbers a position.
    fn arrange(&self, _row: &mut Row) {}

    fn game(self) -> Builder<RowGame<Self>> {
        let facts = Facts { width: Self::WIDTH, grid: Self::WIDTH == Some(2), ..Facts::default() };
        Builder::new(RowGame(self), facts)
            .theorem()
            .values()
            .numbers()
            .statement()
            .looks()
            .legality()
            .drills()
    }
}

pub(crate) struct RowGame<R>(R);

/// `row` with the number at `place` replaced.
pub(crate) fn with(row: &[Nat], place: usize, number: Nat) -> Row {
    let mut next = row.to_vec();
    next[place] = number;
    next
}

/// The state of these `names`, with `change` written after the one at `place`.
pub(crate) fn changed(names: &[String], place: usize, change: &str) -> String {
    let mut after = names.to_vec();
    after[place] += change;
    format!("({})", after.join(","))
}

impl<R: RowRules> Ruleset for RowGame<R> {
    type Position = Row;

    fn moves(&self, row: &Row, moves: &mut Moves<Row>) -> Result<()> {
        self.0.moves(row, moves)
    }

    fn heap_bytes(&self, row: &Row) -> usize {
        tuple::list_bytes(row)
    }
}

impl<R: RowRules> Definition<Row> for RowGame<R> {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Row>> {
        let row = heaps::read(words, end)?;
        if let Some(width) = R::WIDTH.filter(|&width| width != row.len()) {
            let culprit = words.get(width).copied().unwrap_or(end);
            return Err(culprit
                .error(format!("a position of this game has {width} numbers, not {}", row.len())));
        }
        self.0.fault(&row).map_or(Ok(vec![row]), |(place, why)| Err(words[place].error(why)))
    }

    fn write(&self, parts: &[Row]) -> Vec<String> {
        heaps::write(&parts[0])
    }

    fn describe(&self, parts: &[Row], step: &Step<Row>) -> Description {
        self.0.describe(&parts[0], &step.to[0])
    }
}

impl<R: RowRules> Theorem<Row> for RowGame<R> {
    fn decide(
        &self,
        parts: &[Row],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Row>>> {
        let verdict = |value, (outcome, winning): (Outcome, Found<Row>)| Verdict {
            outcome,
            value,
            winning: winning.map(|to| Step { index: 0, to: vec![to] }),
            method: R::METHOD,
        };
        if query.convention == Convention::Misere {
            return Ok(self
                .0
                .misere(&parts[0], query.moves, cx.budget)?
                .map(|found| verdict(None, found)));
        }
        let value = self.0.value(&parts[0], cx.budget)?;
        let is_settled = query.moves == 0 || value.is_zero();
        let winning = if is_settled {
            Found::new(0)
        } else {
            self.0.options(&parts[0], &Nat::ZERO, query.moves, cx.budget)?
        };
        let outcome = Outcome::lost_if(value.is_zero());
        Ok(Some(verdict(Some(value.into()), (outcome, winning))))
    }

    fn explain(
        &self,
        parts: &[Row],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        self.0.explain(&parts[0], query.convention, cx.budget, out)?;
        if query.convention == Convention::Normal {
            out.say("The player to move loses exactly when the value is 0.");
        }
        Ok(())
    }
}

impl<R: RowRules> Values<Row> for RowGame<R> {
    fn value(&self, row: &Row, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        Ok(Some((self.0.value(row, cx.budget)?.into(), R::METHOD)))
    }

    fn moves_to(
        &self,
        row: &Row,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Row>>> {
        let Some(target) = target.finite() else { return Ok(Some(Found::new(limit))) };
        Ok(Some(self.0.options(row, target, limit, cx.budget)?.map(|to| vec![to])))
    }

    fn explain_value(&self, row: &Row, cx: &mut Context<'_>, out: &mut Explanation) -> Result<()> {
        self.0.explain(row, Convention::Normal, cx.budget, out)
    }
}

impl<R: RowRules> Numbers<Row> for RowGame<R> {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Row>> {
        let fits = R::WIDTH.map_or(!numbers.is_empty(), |width| width == numbers.len());
        (fits && self.0.fault(numbers).is_none()).then(|| vec![numbers.to_vec()])
    }

    fn numbers(&self, row: &Row) -> Option<Vec<Nat>> {
        Some(row.clone())
    }
}

impl<R: RowRules> Statement for RowGame<R> {
    fn rules(&self, heaps: Option<usize>) -> Option<String> {
        let names = grundy_laws::heaps::names(R::WIDTH.or(heaps)?);
        Some(super::statement::rules(names.len(), &self.0.clauses(&names)))
    }
}

impl<R: RowRules> Looks<Row> for RowGame<R> {
    fn look(&self, row: &Row) -> Option<Look> {
        R::HAS_HEAPS.then(|| Look::Heaps(row.clone()))
    }
}

impl<R: RowRules> Legality<Row> for RowGame<R> {
    fn reach(&self, row: &Row, wanted: &[Row]) -> Result<Option<Vec<Row>>> {
        let is_legal = matches!(wanted, [to] if to.len() == row.len() && self.0.fault(to).is_none() && self.0.allows(row, to));
        Ok(is_legal.then(|| wanted.to_vec()))
    }
}

impl<R: RowRules> Drills<Row> for RowGame<R> {
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<Row> {
        let mut row = (0..R::WIDTH.unwrap_or(3 + level / 3))
            .map(|_| rng.u64(1..=4 + 2 * level as u64).into())
            .collect();
        self.0.arrange(&mut row);
        Sample { parts: vec![row], moves: 0 }
    }
}
