//! All that a solver keeps from one position to the next.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Error, Outcome, Result};
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::misere::forms::{Form, FormsOf};
use grundy_engine::misere::genus::{Genera, Genus};
use grundy_engine::misere::quotient::PartialQuotient;
use grundy_engine::search::Search;

use super::mixture::Mixture;
use crate::game::{Game, Part, Position, Session, Valued};

#[derive(Default)]
pub(super) struct Knowledge {
    sessions: Vec<Session>,
    /// Whether a law that is only observed may answer, and whether one has.
    pub(super) guess: bool,
    pub(super) has_guessed: bool,
    /// The games of the sums that were searched, and what was found of them.
    mixture: Mixture,
    search: Search<(usize, Part)>,
    genera: Genera<(usize, Part)>,
    pub(super) forms: FormsOf<(usize, Part)>,
    pub(super) quotients: Vec<QuotientWork>,
}

/// One game's misère quotient so far, and the steps of work that it and search have had.
pub(super) struct QuotientWork {
    pub(super) game: Game,
    pub(super) quotient: PartialQuotient,
    /// Whether the quotient can never take in its next heap.
    pub(super) is_stuck: bool,
    pub(super) on_quotient: u64,
    pub(super) on_search: u64,
}

impl Knowledge {
    pub(super) fn session(&mut self, game: &Game) -> &mut Session {
        let index =
            self.sessions.iter().position(|known| known.game.is(game)).unwrap_or_else(|| {
                self.sessions.push(Session::new(game));
                self.sessions.len() - 1
            });
        self.sessions[index].guess = self.guess;
        &mut self.sessions[index]
    }

    /// The value of each part.
    pub(super) fn values(&mut self, position: &Position, budget: &Budget) -> Result<Vec<Valued>> {
        let mut meter = budget.meter();
        let value = |(_, _, game, part)| {
            meter.spend(256).and_then(|()| self.session(game).value(part, budget))
        };
        let values: Vec<Valued> = position.parts().map(value).collect::<Result<_>>()?;
        self.has_guessed |= values.iter().any(|valued| valued.1 == crate::game::Method::Guess);
        Ok(values)
    }

    /// Whether play can go on for ever. Every part is asked, since each may refuse the question.
    pub(super) fn circles(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<bool> {
        position.parts().try_fold(false, |any, (.., game, part)| {
            Ok(any | self.session(game).circles(part, convention, budget)?)
        })
    }

    pub(super) fn search(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        if let [term] = &position.terms[..] {
            return self.session(&term.game).search(&term.parts, convention, budget);
        }
        let parts = self.mixture.parts(position);
        self.search.outcome(&self.mixture, &parts, convention, budget)
    }

    /// The parts of `position`, if it has misère play, and so `what` is asked for.
    fn misere_parts(&mut self, position: &Position, what: &str) -> Result<Vec<(usize, Part)>> {
        if let Some(game) = position.games().find(|game| game.facts().partisan || game.can_win()) {
            let reason = if game.can_win() { "has no misère play" } else { "is not impartial" };
            return Err(Error::input(format!("`{game}` {reason}, so it has no {what}")));
        }
        Ok(self.mixture.parts(position))
    }

    pub(super) fn genus(&mut self, position: &Position, budget: &Budget) -> Result<Genus> {
        let parts = self.misere_parts(position, "genus")?;
        let genus = self.genera.of(&self.mixture, &parts, budget)?;
        self.forms.judge(genus, &self.mixture, &parts, budget)
    }

    pub(super) fn form(&mut self, position: &Position, budget: &Budget) -> Result<Form> {
        let parts = self.misere_parts(position, "misère form")?;
        self.forms.of(&self.mixture, &parts, budget)
    }

    /// If `position` is a sum of heaps of one game that has a quotient: the place of that in
    /// [`Knowledge::quotients`], and the heaps.
    pub(super) fn quotient(
        &mut self,
        position: &Position,
        budget: &Budget,
    ) -> Option<(usize, Vec<Nat>)> {
        let game = position.game();
        let is_code = matches!(game.pattern(), Some(MovePattern::Code(_)));
        if !position
            .games()
            .all(|other| other.is(game) || is_code && other.pattern() == game.pattern())
        {
            return None;
        }
        let size = |(.., game, part): (_, _, &Game, _)| {
            game.heap_sizes(std::slice::from_ref(part)).filter(|sizes| sizes.len() == 1)?.pop()
        };
        let heaps = position.parts().map(size).collect::<Option<_>>()?;
        if let Some(index) = self.quotients.iter().position(|work| work.game.is(game)) {
            return Some((index, heaps));
        }
        let (game, quotient) = (game.clone(), game.quotient(budget).ok()?);
        self.quotients.push(QuotientWork {
            game,
            quotient,
            is_stuck: false,
            on_quotient: 0,
            on_search: 0,
        });
        Some((self.quotients.len() - 1, heaps))
    }
}
