//! Who wins at the end, in words.

use grundy_core::Convention;
use grundy_engine::heaps::pattern::MovePattern;

use super::{Game, Position};

impl Game {
    /// What the last move does.
    fn last_move(&self) -> &'static str {
        let can_take_one = match self.pattern() {
            Some(MovePattern::AllBut(exceptions)) => !exceptions.contains(&1),
            Some(MovePattern::Subtraction(amounts)) => {
                amounts.iter().next().is_some_and(|least| least == 1)
            }
            Some(MovePattern::Code(code)) => code.digit(1) & 3 == 3,
            None => false,
        };
        self.facts().last_move.unwrap_or(if can_take_one { "takes the last counter" } else { LAST })
    }
}

const LAST: &str = "makes the last move";

impl Position {
    /// A sentence that says who wins at the end.
    pub(crate) fn ending(&self, convention: Convention) -> String {
        let own = self.game().last_move();
        let deed = if self.games().all(|game| game.last_move() == own) { own } else { LAST };
        format!(
            "Whoever {deed} {}.",
            if convention == Convention::Misere { "loses" } else { "wins" }
        )
    }
}
