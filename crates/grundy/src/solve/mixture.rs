//! Sums that mix games, as one ruleset that search can run on.

use grundy_core::{Convention, Outcome, Result};
use grundy_engine::ruleset::{Moves, Ruleset};

use crate::game::{Game, Part, Position};

/// Several games as one, whose parts say which game they belong to.
#[derive(Default)]
pub(super) struct Mixture(Vec<Game>);

impl Mixture {
    /// The parts of `position`, taking in any of its games that are new.
    pub(super) fn parts(&mut self, position: &Position) -> Vec<(usize, Part)> {
        let games = &mut self.0;
        let mut number = |game: &Game| {
            games.iter().position(|known| known.is(game)).unwrap_or_else(|| {
                games.push(game.clone());
                games.len() - 1
            })
        };
        position.parts().map(|(.., game, part)| (number(game), part.clone())).collect()
    }
}

impl Ruleset for Mixture {
    type Position = (usize, Part);

    fn moves(&self, (game, part): &(usize, Part), moves: &mut Moves<(usize, Part)>) -> Result<()> {
        let mut own = moves.similar();
        self.0[*game].can.ruleset.moves(part, &mut own)?;
        own.iter()
            .try_for_each(|parts| moves.push_sum(parts.iter().map(|part| (*game, part.clone()))))
    }

    fn heap_bytes(&self, (game, part): &(usize, Part)) -> usize {
        self.0[*game].can.ruleset.heap_bytes(part)
    }

    fn reduce(
        &self,
        (game, part): (usize, Part),
        convention: Convention,
        parts: &mut Vec<(usize, Part)>,
    ) {
        let mut own = Vec::new();
        self.0[game].can.ruleset.reduce(part, convention, &mut own);
        parts.extend(own.into_iter().map(|part| (game, part)));
    }

    fn cost(&self, (game, part): &(usize, Part)) -> u32 {
        self.0[*game].can.ruleset.cost(part)
    }

    /// The part's own key, and then the game's number in four bits if it fits there.
    fn key(&self, (game, part): &(usize, Part)) -> Option<u128> {
        let key = self.0[*game].can.ruleset.key(part).filter(|_| *game < 16)?;
        Some(key.checked_mul(16)? + *game as u128)
    }

    fn known_value(&self, (game, part): &(usize, Part)) -> Option<u32> {
        self.0[*game].can.ruleset.known_value(part)
    }

    fn known_outcome(
        &self,
        (game, part): &(usize, Part),
        convention: Convention,
    ) -> Option<Outcome> {
        self.0[*game].can.ruleset.known_outcome(part, convention)
    }
}
