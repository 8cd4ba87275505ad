//! A proof as plain data, and its recheck.

use grundy_automata::plain::Checker;
use grundy_automata::{Numeration, Relation};
use grundy_core::{Budget, Error, ErrorKind, Result};
use grundy_rules::WIN;

use crate::finding::{Finding, Status};
use crate::groundwork::{attempt, first_statements};
use crate::phrase::{Phrase, spell};
use crate::question::Question;
use crate::sample::Sampler;
use crate::statements::{Claim, Reading, Statement, Statements};

/// All that a proof rests on. The question's rank is the one that falls.
pub struct Proof {
    pub question: Question,
    pub numeration: Numeration,
    pub reading: Reading,
    pub automaton: Relation,
    /// A bound on the values, if the proof uses one to add them.
    pub greatest: Option<u32>,
    pub formula: Option<Phrase>,
}

impl Finding {
    pub fn proof(&self, budget: &Budget) -> Result<Proof> {
        let Some(law) = &self.law else {
            let why = if self.status == Status::Proved {
                "a theorem proved this law, and not automata"
            } else {
                "no law is proved"
            };
            return Err(Error::out_of_reach(format!("{why}, so there is no proof to write out")));
        };
        Ok(Proof {
            question: Question { rank: law.rank.clone(), ..self.question.clone() },
            numeration: law.automaton.numeration().clone(),
            reading: law.reading,
            automaton: law.automaton.relation("law", budget)?,
            greatest: law.prover()?.claim(&law.automaton, law.reading, budget)?.greatest,
            formula: self.formula.clone(),
        })
    }
}

impl Proof {
    fn claim(&self) -> Claim {
        Claim { relation: self.automaton.clone(), reading: self.reading, greatest: self.greatest }
    }

    /// Every statement, in the law's own numeration.
    pub(crate) fn statements(&self) -> Result<Vec<Statement>> {
        let mut statements = Statements::new(&self.question, &self.numeration)?;
        statements.proof(&self.claim(), &self.question.rank, self.formula.as_ref())
    }

    /// Decides each statement with the plain checker, and then holds the law against the evaluator.
    pub fn verify(&self, budget: &Budget) -> Result<()> {
        let refuted = |why: String| Error::new(ErrorKind::Refuted, why);
        let unreadable = |error: Error| refuted(error.message().to_owned());
        self.question.validate().map_err(unreadable)?;
        let is_known =
            self.numeration.as_base().is_some() || Numeration::pisot().contains(&self.numeration);
        let arity = self.question.arity() + usize::from(self.reading != Reading::Losing);
        if !is_known || self.automaton.arity() != arity {
            return Err(refuted("the automaton does not suit the rules".to_owned()));
        }
        // That play ends has nothing to do with the law's numeration, and a base is quickest.
        let mut first =
            first_statements(&self.question, &self.question.rank).map_err(unreadable)?;
        let mut own = Statements::new(&self.question, &self.numeration).map_err(unreadable)?;
        let ending = [first.soundness(), first.descent(&self.question.rank)];
        let agreement =
            self.formula.as_ref().map_or(Ok(Vec::new()), |it| own.agreement(it, &self.claim()));
        let law = [own.soundness(), own.recursion(&self.claim()), agreement];
        for (numeration, groups) in
            [(&first.numeration, Vec::from(ending)), (&self.numeration, law.into())]
        {
            let mut checker = Checker::new(numeration, budget);
            let groups = groups.into_iter().collect::<Result<Vec<_>>>().map_err(unreadable)?;
            for Statement { flaw, states } in groups.into_iter().flatten() {
                if checker.is_satisfiable(&states)? {
                    return Err(refuted(format!("it is not true that {}", flaw.denial())));
                }
            }
        }
        self.first_disagreement(budget)?.map_or(Ok(()), |state| {
            Err(refuted(format!("the law disagrees with the rules at the state {}", spell(&state))))
        })
    }

    /// The checker shares the translation of the rules with the prover. This test does not.
    fn first_disagreement(&self, budget: &Budget) -> Result<Option<Vec<i64>>> {
        let mut sampler = Sampler::new(&self.question, vec![None; self.question.arity()]);
        attempt(budget, Budget::STEPS_A_SECOND / 4, |budget| sampler.grow(budget))?;
        let (sample, mut state) = (&sampler.sample, vec![0; self.question.arity()]);
        for (index, cell) in
            (0..sample.len()).filter_map(|index| Some((index, sample.cell(index)?)))
        {
            sample.state(index, &mut state);
            let mut numbers: Vec<num_bigint::BigUint> =
                state.iter().map(|it| it.unsigned_abs().into()).collect();
            match self.reading {
                Reading::Losing => {}
                _ if cell == WIN => continue,
                Reading::Value => numbers.push(cell.into()),
                Reading::Power => {
                    numbers.push(num_bigint::BigUint::from(self.numeration.radix()).pow(cell))
                }
            }
            if self.automaton.contains(&self.numeration, &numbers)
                != (cell == 0 || self.reading != Reading::Losing)
            {
                return Ok(Some(state));
            }
        }
        Ok(None)
    }
}
