//! From a position to its answer: a plan finds a solution, which is then put into words.

mod answer;
mod brief;
mod explain;
mod extras;
mod knowledge;
mod mixture;
mod solution;
mod strategy;

pub use answer::{Answer, Options};
pub use brief::BriefMove;
use grundy_core::{Budget, Convention, Error, Outcome, Result, Value};
use grundy_engine::misere::forms::{Form, Forms};
use grundy_engine::misere::genus::Genus;
use knowledge::Knowledge;
use solution::{total, with_outcome};
use strategy::players::{self, Seated};

use crate::game::{Game, Position, Query, Session};

/// Solves one position. To solve many of one game, keep a [`Solver`].
pub fn solve(position: &Position, options: &Options, budget: &Budget) -> Result<Answer> {
    Solver::new().solve(position, options, budget)
}

/// Solves positions, keeping each game's tables for the next position of the same game.
#[derive(Default)]
pub struct Solver {
    knowledge: Knowledge,
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows a law that is only observed to answer for rules, where neither a table nor a proof reaches.
    #[must_use]
    pub fn guess(mut self, guess: bool) -> Self {
        self.knowledge.guess = guess;
        self
    }

    /// Whether any answer so far has come from a law that is only observed.
    pub fn has_guessed(&self) -> bool {
        self.knowledge.has_guessed
    }

    /// Who wins `position`, with whatever else `options` asks for.
    pub fn solve(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer> {
        if options.count {
            let once = options.clone().count(false);
            let mut answer =
                self.solve(position, &once.clone().moves(options.moves.max(1)), budget)?;
            if answer.winning_count.is_none() {
                answer = self.solve(position, &once.all_moves(), budget)?;
            }
            answer.winning.truncate(options.moves);
            return Ok(answer);
        }
        if let Some(players) = options.players.filter(|&players| players != 2) {
            let Seated { winner, solution, explanation } =
                players::solve(&mut self.knowledge, players, position, options, budget)?;
            let answer = Answer::new(solution, position, options, explanation, budget)?;
            return Ok(Answer { winner: Some(winner), ..answer });
        }
        let normal = options.convention == Convention::Normal;
        let query = Query {
            convention: options.convention,
            moves: options.moves.min(Options::MAX_MOVES),
            value: options.value && normal,
            is_bare: false,
        };
        let wants_all = options.moves > Options::MAX_MOVES;
        let knowledge = &mut self.knowledge;
        let had_guessed = std::mem::take(&mut knowledge.has_guessed);
        let answer = Self::answer(knowledge, position, options, query, wants_all, budget);
        // A search may have rested on a guess that its own method does not show.
        let proved = !knowledge.has_guessed;
        knowledge.has_guessed |= had_guessed;
        answer.map(|answer| Answer { proved, ..answer })
    }

    fn answer(
        knowledge: &mut Knowledge,
        position: &Position,
        options: &Options,
        query: Query,
        wants_all: bool,
        budget: &Budget,
    ) -> Result<Answer> {
        let mut solution =
            extras::plan_within_memory(knowledge, position, query, wants_all, budget)?;
        let outcome = solution.outcome;
        let known = |error| with_outcome(error, outcome);
        extras::complete(knowledge, &mut solution, position, query, wants_all, budget)
            .map_err(known)?;
        let explanation = options
            .explain
            .then(|| explain::explain(knowledge, position, &solution, query, budget));
        Answer::new(solution, position, options, explanation.transpose().map_err(known)?, budget)
    }

    /// Who wins `position`, and nothing more.
    pub fn outcome(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        strategy::outcome(&mut self.knowledge, position, convention, budget)
    }

    /// The value of `position` in normal play, whatever search it takes.
    pub fn value(&mut self, position: &Position, budget: &Budget) -> Result<Value> {
        if position.game().facts().partisan {
            return Err(Error::input(format!(
                "`{}` is not impartial, so it has no value",
                position.game()
            )));
        }
        Ok(total(&self.knowledge.values(position, budget)?))
    }

    /// The genus of `position`. Unless its parts are tame, this searches all that can follow it.
    pub fn genus(&mut self, position: &Position, budget: &Budget) -> Result<Genus> {
        self.knowledge.genus(position, budget)
    }

    pub(crate) fn brief(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<(Outcome, Vec<BriefMove>)> {
        brief::moves(&mut self.knowledge, position, convention, budget)
    }

    /// The misère form of `position`, among all those that are known.
    pub(crate) fn form_among(
        &mut self,
        position: &Position,
        budget: &Budget,
    ) -> Result<(Form, &mut Forms)> {
        Ok((self.knowledge.form(position, budget)?, &mut self.knowledge.forms.forms))
    }

    /// Drops all tables.
    pub(crate) fn forget(&mut self) {
        let Knowledge { guess, has_guessed, .. } = self.knowledge;
        self.knowledge = Knowledge::default();
        (self.knowledge.guess, self.knowledge.has_guessed) = (guess, has_guessed);
    }

    pub(crate) fn session(&mut self, game: &Game) -> &mut Session {
        self.knowledge.session(game)
    }
}
