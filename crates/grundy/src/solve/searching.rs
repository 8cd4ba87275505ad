//! Solving by search of the whole position, where values do not settle it or cost too much.

use grundy_core::{Budget, Convention, Error, Outcome, Result};
use grundy_engine::found::Found;
use grundy_engine::misere::genus::{Genera, Genus};
use grundy_engine::ruleset::{Moves, Ruleset};
use grundy_engine::search::Search;

use super::{Route, Solution, Solver, Winning, with_outcome};
use crate::games::erased::Part;
use crate::games::family::{Query, Step};
use crate::games::{Game, Position};

pub(super) const METHOD: &str = "search";

/// The search of sums that mix games.
#[derive(Default)]
pub(super) struct Sums {
    games: Mixture,
    search: Search<(usize, Part)>,
    genera: Genera<(usize, Part)>,
}

/// Several games as one, whose parts say which game they belong to.
#[derive(Default)]
pub(super) struct Mixture(pub(super) Vec<Game>);

impl Ruleset for Mixture {
    type Position = (usize, Part);

    fn moves(&self, (game, part): &(usize, Part), moves: &mut Moves<(usize, Part)>) -> Result<()> {
        let mut own = moves.similar();
        self.0[*game].rules.moves(part, &mut own)?;
        own.iter()
            .try_for_each(|parts| moves.push_sum(parts.iter().map(|part| (*game, part.clone()))))
    }

    fn heap_bytes(&self, (game, part): &(usize, Part)) -> usize {
        self.0[*game].rules.heap_bytes(part)
    }

    fn reduce(
        &self,
        (game, part): (usize, Part),
        convention: Convention,
        parts: &mut Vec<(usize, Part)>,
    ) {
        parts.extend(
            self.0[game].rules.reduce(&part, convention).into_iter().map(|part| (game, part)),
        );
    }

    fn cost(&self, (game, part): &(usize, Part)) -> u32 {
        self.0[*game].rules.cost(part)
    }

    /// The part's own key, and then the game's number in four bits if it fits there.
    fn key(&self, (game, part): &(usize, Part)) -> Option<u128> {
        let key = self.0[*game].rules.key(part).filter(|_| *game < 16)?;
        Some(key.checked_mul(16)? + *game as u128)
    }
}

impl Sums {
    fn outcome(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        let parts = self.parts(position);
        self.search.outcome(&self.games, &parts, convention, budget)
    }

    pub(super) fn genus(&mut self, position: &Position, budget: &Budget) -> Result<Genus> {
        let parts = self.parts(position);
        self.genera.of(&self.games, &parts, budget)
    }

    fn parts(&mut self, position: &Position) -> Vec<(usize, Part)> {
        let games = &mut self.games.0;
        let mut number = |game: &Game| {
            games.iter().position(|known| known.is(game)).unwrap_or_else(|| {
                games.push(game.clone());
                games.len() - 1
            })
        };
        position.parts().map(|(.., game, part)| (number(game), part.clone())).collect()
    }
}

impl Solver {
    pub(super) fn by_search(
        &mut self,
        position: &Position,
        query: Query,
        budget: &Budget,
    ) -> Result<Solution> {
        let outcome = self
            .search(position, query.convention, budget)
            .map_err(|error| advise(error, query))?;
        let winning = match outcome == Outcome::N && query.moves > 0 {
            true => self
                .search_moves(position, query, budget)
                .map_err(|error| with_outcome(error, outcome))?,
            false => Found::new(0),
        };
        Ok(Solution { outcome, value: None, winning, methods: vec![METHOD], route: Route::Search })
    }

    pub(super) fn search(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        match &position.terms[..] {
            [term] => self.session(&term.game).search(&term.parts, convention, budget),
            _ => self.sums.outcome(position, convention, budget),
        }
    }

    /// Tries every move, settling each next position by the best method that applies to it.
    pub(super) fn search_moves(
        &mut self,
        position: &Position,
        query: Query,
        budget: &Budget,
    ) -> Result<Winning> {
        let mut winning = Found::new(query.moves);
        for (term, index, game, part) in position.parts() {
            let mut moves = Moves::new(budget);
            game.rules.moves(part, &mut moves)?;
            for to in moves.iter() {
                budget.check()?;
                let step = Step { index, to: to.to_vec() };
                if self.outcome(&position.after(term, &step), query.convention, budget)?
                    == Outcome::P
                {
                    winning.add(|| (term, step));
                }
            }
        }
        Ok(winning)
    }
}

fn advise(error: Error, query: Query) -> Error {
    match query.convention {
        _ if !error.is_limit() || error.hint().is_some() => error,
        Convention::Normal => error.with_hint("no theorem covers this position, so it had to be searched; try a smaller one"),
        Convention::Misere => error.with_hint("no theorem covers this misère position, so the whole of it had to be searched; try a smaller one"),
    }
}
