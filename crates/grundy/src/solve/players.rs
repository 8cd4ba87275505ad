//! Solving for three or more players, which only Nim with finite heaps allows.

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Outcome, Result};
use grundy_engine::found::Found;

use super::{Answer, Options, Route, Solution, Solver};
use crate::games::family::Step;
use crate::games::players::{METHOD, Round};
use crate::{Explanation, Position};

impl Solver {
    pub(super) fn solve_among(
        &mut self,
        players: usize,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer> {
        if players < 2 {
            return Err(Error::input("there must be at least 2 players"));
        }
        let only_nim = || {
            Error::input("only Nim with finite heaps can be solved for more than 2 players")
                .with_hint("try `nim 3 4 5`, or leave the number of players out")
        };
        if position.terms.iter().any(|term| !matches!(term.game.name(), "nim" | "plainim")) {
            return Err(only_nim());
        }
        let values = self.values(position, budget)?;
        let heaps: Option<Vec<Nat>> =
            values.iter().map(|(size, _)| size.finite().cloned()).collect();
        let heaps = heaps.ok_or_else(only_nim)?;
        let round = Round::new(&heaps, players, options.convention, budget)?;
        let winner = round.winner(budget)?;

        let mut winning = Found::new(options.moves.min(Options::MAX_MOVES));
        if winner == 0 && options.moves == 0 {
            winning.count = None;
        } else if winner == 0 {
            let parts: Vec<_> = position.parts().collect();
            for (heap, size) in round.winning(budget)? {
                let (term, index, game, part) = parts[heap];
                let found = self.session(game).moves_to(part, &size.into(), 1, budget)?;
                winning.absorb(found, |to| (term, Step { index, to }));
            }
        }
        let explanation = options.explain.then(|| {
            let mut out = Explanation::default();
            round.explain(winner, &mut out);
            out
        });
        let (outcome, methods) = (Outcome::lost_if(winner != 0), vec![METHOD]);
        let solution = Solution { outcome, value: None, winning, methods, route: Route::Theorem };
        let answer = solution.into_answer(position, options, explanation, budget)?;
        Ok(Answer { winner: Some(winner), ..answer })
    }
}
