//! Formulas into automata.

use grundy_core::{Budget, Result};
use hashbrown::HashMap;
use num_traits::ToPrimitive;

use crate::automaton::Automaton;
use crate::formula::{Formula, Shape, Test};
use crate::linear::{Linear, Track};
use crate::numeration::Numeration;
use crate::relation::Relation;

/// How many tracks are many.
const WIDE: usize = 5;

/// Builds the automata of formulas in one numeration, and remembers them.
pub struct Decider {
    numeration: Numeration,
    /// By their weights and constants, on whatever tracks.
    tests: HashMap<(Test, Vec<i64>, i64), Automaton>,
    relations: HashMap<Relation, Automaton>,
    formulas: HashMap<Formula, Automaton>,
    adopted: u64,
}

impl Decider {
    pub fn new(numeration: &Numeration) -> Self {
        let (tests, relations, formulas) = Default::default();
        Self { numeration: numeration.clone(), tests, relations, formulas, adopted: 0 }
    }

    pub fn numeration(&self) -> &Numeration {
        &self.numeration
    }

    /// Frees the automata that were adopted, and all that were made from them.
    pub fn forget(&mut self) {
        self.relations.retain(|relation, _| !relation.rows().is_empty());
        self.formulas.retain(|formula, _| !formula.is_opaque());
    }

    /// Lets `automaton` stand, on rising tracks, in this decider's formulas until it forgets.
    pub fn adopt(&mut self, automaton: &Automaton) -> Relation {
        self.adopted += 1;
        let relation = Relation::opaque(automaton.tracks().len(), self.adopted);
        self.relations.insert(relation.clone(), automaton.clone());
        relation
    }

    /// The tuples that satisfy `formula`, on `tracks` and any other free tracks of it.
    pub fn automaton(
        &mut self,
        formula: &Formula,
        tracks: &[Track],
        budget: &Budget,
    ) -> Result<Automaton> {
        self.build(formula, budget)?.widen(tracks, budget)?.widen(formula.free(), budget)
    }

    pub fn is_satisfiable(&mut self, formula: &Formula, budget: &Budget) -> Result<bool> {
        match formula.shape() {
            Shape::Exists(_, body) => self.is_satisfiable(body, budget),
            Shape::Any(cases) => {
                let mut answers = cases.iter().map(|case| self.is_satisfiable(case, budget));
                answers.find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
            }
            // With many tracks a subset construction costs far more than a wider product does.
            Shape::All(parts) if formula.free().len() >= WIDE => match opened(parts) {
                Some(opened) => self.is_satisfiable(&opened, budget),
                None => Ok(!self.build(formula, budget)?.is_empty()),
            },
            _ => Ok(!self.build(formula, budget)?.is_empty()),
        }
    }

    /// The automaton may lack free tracks on which nothing depends.
    fn build(&mut self, formula: &Formula, budget: &Budget) -> Result<Automaton> {
        if let Some(known) = self.formulas.get(formula) {
            return Ok(known.clone());
        }
        budget.spend(400)?;
        let truth = |holds| Automaton::truth(&self.numeration, holds);
        let automaton = match formula.shape() {
            Shape::Truth(holds) => truth(*holds),
            Shape::Test(test, form) => match formula.with_constant_apart(&self.numeration) {
                Some(longer) => self.build(&longer, budget)?,
                None => self.test(*test, form, budget)?.on(formula.free()),
            },
            Shape::Holds(relation, tracks) if tracks[..] == *formula.free() => {
                if !self.relations.contains_key(relation) {
                    let automaton = Automaton::of(&self.numeration, relation, tracks, budget)?;
                    self.relations.insert(relation.clone(), automaton);
                }
                self.relations[relation].on(tracks)
            }
            Shape::Holds(relation, tracks) => {
                Automaton::of(&self.numeration, relation, tracks, budget)?
            }
            Shape::Not(inner) => truth(true).without(&self.build(inner, budget)?, budget)?,
            Shape::All(parts) => self.all(parts, budget)?,
            Shape::Any(parts) => {
                let cases = parts.iter().map(|part| self.build(part, budget));
                let mut cases: Vec<Automaton> = cases.collect::<Result<_>>()?;
                // In pairs, so that a long list is not read once for each of its members.
                while cases.len() > 1 {
                    let join = |pair: &[Automaton]| match pair {
                        [a, b] => a.or(b, budget),
                        _ => Ok(pair[0].clone()),
                    };
                    cases = cases.chunks(2).map(join).collect::<Result<_>>()?;
                }
                cases.swap_remove(0)
            }
            Shape::Exists(track, body) => self.build(body, budget)?.project(&[*track], budget)?,
        };
        self.formulas.insert(formula.clone(), automaton.clone());
        Ok(automaton)
    }

    fn test(&mut self, test: Test, form: &Linear, budget: &Budget) -> Result<&Automaton> {
        let weights: Vec<i64> = form.terms.iter().map(|term| term.1).collect();
        let constant = form.constant.to_i64().expect("a large constant is on a track");
        let key = (test, weights, constant);
        if !self.tests.contains_key(&key) {
            let automaton = Automaton::test(&self.numeration, test, &key.1, constant, budget)?;
            self.tests.insert(key.clone(), automaton);
        }
        Ok(&self.tests[&key])
    }

    /// Intersects the small parts first, and takes the negated ones away last.
    fn all(&mut self, parts: &[Formula], budget: &Budget) -> Result<Automaton> {
        let (mut kept, mut removed) = (Vec::new(), Vec::new());
        for part in parts {
            match part.shape() {
                Shape::Not(inner) => removed.push(inner),
                _ => kept.push(self.build(part, budget)?),
            }
        }
        kept.sort_by_key(Automaton::nodes);
        let mut kept = kept.into_iter();
        let first = kept.next().unwrap_or_else(|| Automaton::truth(&self.numeration, true));
        let mut all = kept.try_fold(first, |all, part| all.and(&part, budget))?;
        for part in removed {
            if !all.is_empty() {
                all = all.without(&self.build(part, budget)?, budget)?;
            }
        }
        Ok(all)
    }
}

/// A formula with one quantifier fewer, which is satisfiable just if all the `parts` are together.
fn opened(parts: &[Formula]) -> Option<Formula> {
    let is_quantified = |part: &Formula| match part.shape() {
        Shape::All(parts) => parts.iter().any(|part| matches!(part.shape(), Shape::Exists(..))),
        shape => matches!(shape, Shape::Exists(..)),
    };
    parts.iter().enumerate().find_map(|(at, part)| {
        let others = || Formula::all([&parts[..at], &parts[at + 1..]].concat());
        match part.shape() {
            Shape::Exists(track, body) if !others().mentions(*track) => {
                Some(others() & body.clone())
            }
            Shape::Any(cases) if parts.len() == 2 && cases.iter().all(is_quantified) => {
                Some(Formula::any(cases.iter().map(|case| others() & case.clone())))
            }
            _ => None,
        }
    })
}
