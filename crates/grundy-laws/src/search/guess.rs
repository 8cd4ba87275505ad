//! Guesses laws from the boxes that have been solved.

use grundy_automata::Guess;
use grundy_core::{Budget, Result};

use super::{Candidate, Helper, MAX_SHOWN, Queued, Search};
use crate::describe::{Corner, Vocabulary, describe, periodic};
use crate::groundwork::attempt;
use crate::law::Law;
use crate::learn::Learner;
use crate::phrase::Phrase;
use crate::question::Subject;
use crate::statements::Reading;

impl Search {
    /// Replaces the guesses by those that fit a new sample.
    pub(super) fn guess(
        &mut self,
        learner: Option<Learner>,
        turn: u64,
        budget: &Budget,
    ) -> Result<()> {
        let (sample, names) = (&self.sampler.sample, self.question.program.names());
        let corner = |subject| Corner { sample, subject };
        if let Some(formula) = self.observed.take()
            && corner(self.question.subject).agrees(&formula, budget)?
        {
            self.observed = Some(formula);
        }
        let mut queue = Vec::new();
        for queued in std::mem::take(&mut self.queue) {
            if matches!(&queued.candidate, Candidate::Formula(it) if corner(self.inner.subject).agrees(it, budget)?)
            {
                queue.push(queued);
            }
        }
        (self.guessed, self.observed_automaton) = (sample.len(), None);
        for subject in [self.inner.subject, self.question.subject] {
            if let Some((text, used)) = periodic(sample, names, subject)
                && !self.refuted.contains(&text)
                && let Ok(formula) = Phrase::read(&self.question.program, &text)
            {
                if subject == self.question.subject
                    && 8 * used <= sample.reach()
                    && self.observed.is_none()
                {
                    self.observed = Some(formula.clone()).filter(|it| it.text().len() <= MAX_SHOWN);
                }
                let is_new = !queue
                    .iter()
                    .any(|it| matches!(&it.candidate, Candidate::Formula(it) if it.text() == text));
                queue.extend(
                    (is_new && subject == self.inner.subject)
                        .then(|| Candidate::Formula(formula).into()),
                );
            }
        }
        self.queue = queue;
        let wants_values = self.inner.subject == Subject::Values;
        let learner = match learner {
            None if sample.is_whole() => {
                attempt(budget, 4 * turn, |budget| Learner::new(sample, wants_values, budget))?
            }
            learner => learner,
        };
        learner.map_or(Ok(()), |learner| self.learn(&learner, turn, budget))
    }

    /// Replaces the automata that were guessed by those that fit a larger box.
    pub(super) fn learn(&mut self, learner: &Learner, turn: u64, budget: &Budget) -> Result<()> {
        let mut guesses = Vec::new();
        self.reach = learner.reach;
        attempt(budget, 4 * turn, |budget| {
            learner.learn(&self.question, budget, |guess, reading| guesses.push((guess, reading)))
        })?;
        guesses.sort_by_key(|(guess, _)| (guess.spare < 2, guess.automaton.states()));
        self.observed_automaton = guesses
            .iter()
            .find(|it| it.0.spare >= 3 && it.0.automaton.states() <= 200)
            .map(|it| (it.0.automaton.clone(), it.1));
        let candidate = |(Guess { automaton, spare }, reading)| {
            Queued::from(Candidate::Automaton { automaton, reading, spare })
        };
        self.queue.retain(|it| matches!(it.candidate, Candidate::Formula(_)));
        self.queue.extend(guesses.into_iter().take(3).map(candidate));
        Ok(())
    }

    /// Solves larger boxes on whole sets, where tables are slow. Says whether there is more to do.
    pub(super) fn analyse(&mut self, turn: u64, budget: &Budget) -> Result<bool> {
        let Helper::Retrograde(retrograde) = &mut self.helper else { return Ok(false) };
        let (reach, queue) = (self.sampler.sample.reach() as u64, &mut self.queue);
        // With few heaps it seldom gets ahead of the table.
        let share = if self.question.arity() > 2 { turn } else { turn / 8 };
        attempt(budget, share, |budget| {
            while retrograde.can_grow() {
                let Some((losing, length)) = retrograde.grow(budget)? else { continue };
                budget.log(|| {
                    format!(
                        "solved the states of {length} digits in {}",
                        losing.numeration().describe()
                    )
                });
                if retrograde.reach() > reach
                    && let Some(Guess { automaton, spare }) =
                        losing.generalise(length, 1, budget)?
                {
                    queue.retain(|it| {
                        !matches!(it.candidate, Candidate::Automaton { spare: ..2, .. })
                    });
                    queue.insert(
                        0,
                        Candidate::Automaton { automaton, reading: Reading::Losing, spare }.into(),
                    );
                    break;
                }
            }
            Ok(())
        })?;
        Ok(retrograde.can_grow())
    }

    pub(super) fn vocabulary(&self, law: Option<&Law>) -> Vocabulary {
        Vocabulary {
            names: self.question.program.names().to_vec(),
            constants: self.question.constants(),
            numeration: law.map(|law| law.automaton.numeration().clone()),
            reading: law.map(|law| law.reading),
            has_primes: law.is_none() && self.groundwork.first.is_none(),
        }
    }

    /// Fits a formula to the sample, if there is none that holds on it.
    pub(super) fn fit(&mut self, turn: u64, budget: &Budget) -> Result<()> {
        let sample = &self.sampler.sample;
        if self.observed.is_some() || self.fitted == sample.len() || sample.len() < 1000 {
            return Ok(());
        }
        let (vocabulary, mut found) = (self.vocabulary(None), None);
        let mut corner = Corner { sample, subject: self.question.subject };
        let work = |budget: &Budget| {
            describe(&self.question, &vocabulary, &mut corner, budget, |it| found = Some(it))
        };
        if attempt(budget, turn, work)?.is_some() || found.is_some() {
            self.fitted = sample.len();
        }
        self.observed = found.filter(|formula| !self.refuted.contains(formula.text()));
        let is_provable = self.question.subject == self.inner.subject;
        self.queue.extend(
            self.observed.clone().filter(|_| is_provable).map(|it| Candidate::Formula(it).into()),
        );
        Ok(())
    }
}
