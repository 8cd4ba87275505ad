//! Solving for three or more players, which only Nim with finite heaps allows.

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Outcome, Result};
use grundy_engine::found::Found;

use crate::game::{Explanation, Position, Step};
use crate::solve::answer::Options;
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::{Grounds, Solution};
use crate::theory::columns::COLUMN_SUMS;
use crate::theory::players::Round;

/// The winner's seat, counted from the mover's, with the rest of the solution.
pub(in crate::solve) struct Seated {
    pub(in crate::solve) winner: usize,
    pub(in crate::solve) solution: Solution,
    pub(in crate::solve) explanation: Option<Explanation>,
}

pub(in crate::solve) fn solve(
    knowledge: &mut Knowledge,
    players: usize,
    position: &Position,
    options: &Options,
    budget: &Budget,
) -> Result<Seated> {
    if players < 2 {
        return Err(Error::input("there must be at least 2 players"));
    }
    let only_nim = || {
        Error::input("only Nim with finite heaps can be solved for more than 2 players")
            .with_hint("try `nim 3 4 5`, or leave the number of players out")
    };
    if !position.games().all(|game| game.facts().is_nim) {
        return Err(only_nim());
    }
    let values = knowledge.values(position, budget)?;
    let heaps: Option<Vec<Nat>> = values.iter().map(|(size, _)| size.finite().cloned()).collect();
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
            let found = knowledge.session(game).moves_to(part, &size.into(), 1, budget)?;
            winning.absorb(found, |to| (term, Step { index, to }));
        }
    }
    let explanation = options.explain.then(|| {
        let mut out = Explanation::default();
        round.explain(winner, &mut out);
        out
    });
    let (outcome, methods) = (Outcome::lost_if(winner != 0), COLUMN_SUMS.into());
    budget.log(|| format!("players: solved, by {methods}"));
    let solution = Solution { outcome, value: None, winning, methods, grounds: Grounds::Theorem };
    Ok(Seated { winner, solution, explanation })
}
