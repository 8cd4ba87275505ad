//! What a proof needs before any law: rules that automata can read, a closed domain, and a rank.

use grundy_automata::{Automaton, Numeration};
use grundy_core::{Budget, ErrorKind, Result};
use hashbrown::HashMap;

use crate::phrase::Phrase;
use crate::prover::{Prover, greatest};
use crate::question::Question;
use crate::rank;
use crate::statements::{Flaw, Statements};

/// Runs `work` for one turn. `None` means that it needs a longer one, or more than the limits allow.
pub(crate) fn attempt<T>(
    budget: &Budget,
    steps: u64,
    work: impl FnOnce(&Budget) -> Result<T>,
) -> Result<Option<T>> {
    match work(&budget.turn(steps)) {
        Err(error) if error.is_limit() => budget.check().map(|()| None),
        result => result.map(Some),
    }
}

/// The numerations that are tried on any game, the likeliest first.
pub(crate) fn usual_numerations(question: &Question) -> Vec<Numeration> {
    let constants = question.constants().into_iter().filter(|&it| it <= 16).map(|it| it as u64);
    // A power of a base has the automata of the base.
    let bases = [3, 5].into_iter().chain(constants).filter(|base| ![4, 8, 9, 16].contains(base));
    let first = [Numeration::base(2), Numeration::metallic(1)].into_iter();
    let mut numerations: Vec<Numeration> = Vec::new();
    for numeration in
        first.chain(bases.map(Numeration::base)).chain([Numeration::metallic(2)]).flatten()
    {
        if !numerations.contains(&numeration) {
            numerations.push(numeration);
        }
    }
    numerations
}

/// The statements in the first usual numeration that can read the rules, the domain and `rank`.
pub(crate) fn first_statements(question: &Question, rank: &[Phrase]) -> Result<Statements> {
    let read = |numeration: &Numeration| {
        let statements = Statements::new(question, numeration)?;
        statements.clone().descent(rank)?;
        Ok(statements)
    };
    let numerations = usual_numerations(question);
    read(&numerations[0])
        .or_else(|error| numerations[1..].iter().find_map(|it| read(it).ok()).ok_or(error))
}

pub(crate) struct Groundwork {
    question: Question,
    /// `None` where the rules cannot be read, or where their arithmetic cannot be followed.
    provers: HashMap<Numeration, Option<Prover>>,
    /// The numeration in which play is shown to end.
    pub(crate) first: Option<Numeration>,
    pub(crate) rank: Option<Vec<Phrase>>,
    /// Why there can be no proof.
    pub(crate) obstacle: Option<String>,
}

impl Groundwork {
    pub(crate) fn new(question: &Question) -> Self {
        let statements = first_statements(question, &question.rank);
        let obstacle = statements.as_ref().err().map(|error| error.message().to_owned());
        let first = statements.ok().map(|statements| statements.numeration);
        Self { question: question.clone(), provers: HashMap::new(), first, rank: None, obstacle }
    }

    /// The greatest that each number can be in the domain, where that is known.
    pub(crate) fn bounds(&self, budget: &Budget) -> Result<Vec<Option<u32>>> {
        let arity = self.question.arity();
        let bounds = |budget: &Budget| {
            let Some(domain) = Statements::domain_alone(&self.question) else {
                return Ok(vec![None; arity]);
            };
            let tracks: Vec<_> = (0..arity).map(crate::translate::state_track).collect();
            let states: Automaton = grundy_automata::Decider::new(&Numeration::binary())
                .automaton(&domain, &tracks, budget)?;
            let others = |place| [&tracks[..place], &tracks[place + 1..]].concat();
            (0..arity)
                .map(|place| greatest(&states.project(&others(place), budget)?, budget))
                .collect()
        };
        Ok(attempt(budget, Budget::STEPS_A_SECOND, bounds)?.unwrap_or_else(|| vec![None; arity]))
    }

    /// Settles whether a proof is possible, unless the budget stops it.
    pub(crate) fn lay(&mut self, budget: &Budget) -> Result<()> {
        let Some(first) =
            self.first.clone().filter(|_| self.rank.is_none() && self.obstacle.is_none())
        else {
            return Ok(());
        };
        match self.sound_prover(&first, budget)? {
            Ok(mut prover) => {
                let rank = rank::find(&mut prover, budget);
                self.provers.insert(first, Some(prover));
                match rank {
                    Ok(Ok(rank)) => self.rank = Some(rank),
                    Ok(Err(obstacle)) => self.obstacle = Some(obstacle),
                    Err(error) if error.kind() == ErrorKind::OutOfReach => {
                        self.obstacle = Some(error.message().to_owned())
                    }
                    Err(error) => return Err(error),
                }
            }
            Err(obstacle) => self.obstacle = Some(obstacle),
        }
        Ok(())
    }

    /// A prover whose translation is proved to follow the evaluator, on a domain that is proved closed.
    fn sound_prover(
        &self,
        numeration: &Numeration,
        budget: &Budget,
    ) -> Result<Result<Prover, String>> {
        let read = Prover::new(&self.question, numeration)
            .and_then(|mut it| Ok((it.statements.soundness()?, it)));
        let (statements, mut prover) = match read {
            Ok(read) => read,
            Err(error) => return Ok(Err(error.message().to_owned())),
        };
        Ok(match prover.failure(&statements, budget)? {
            Some(failure) if matches!(failure.flaw, Flaw::Fault(_)) => Err(format!(
                "{}; a condition on the states could leave that out",
                failure.sentence()
            )),
            Some(failure) => Err(failure.sentence()),
            None => Ok(prover),
        })
    }

    /// The prover for `numeration`, if a law that obeys the recursion there is thereby proved.
    pub(crate) fn prover(
        &mut self,
        numeration: &Numeration,
        budget: &Budget,
    ) -> Result<Option<&mut Prover>> {
        if self.rank.is_none() {
            return Ok(None);
        }
        if !self.provers.contains_key(numeration) {
            let prover = self.sound_prover(numeration, budget)?.ok();
            self.provers.insert(numeration.clone(), prover);
        }
        Ok(self.provers.get_mut(numeration).and_then(Option::as_mut))
    }

    /// Whether `formula` and the rules both have automata in `numeration`.
    pub(crate) fn reads(
        &self,
        numeration: &Numeration,
        formula: &Phrase,
        reading: crate::statements::Reading,
    ) -> bool {
        Statements::new(&self.question, numeration)
            .is_ok_and(|mut it| it.stated(formula, reading).is_ok())
    }
}
