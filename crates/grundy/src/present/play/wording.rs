//! The rules of one game, as a player needs them.

use grundy_core::text::listing;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::subtraction::Amounts;

use crate::game::{Game, Origin};

impl Game {
    /// The rules in plain words: of this very game where they can be spelt out, and otherwise of its
    /// family. Backquotes mark code. There are none for a game of your own.
    pub fn rules_in_words(&self) -> Option<String> {
        let general = match self.origin {
            Origin::Host => return None,
            Origin::Rules => format!("The moves are `{}`.", self.identity),
            Origin::Name { rules, usage } | Origin::Code { rules, usage } => {
                format!("{rules} A position is written `{usage}`.")
            }
        };
        let has_name = matches!(self.origin, Origin::Name { .. });
        Some(match self.pattern() {
            Some(MovePattern::AllBut(none)) if none.is_empty() => {
                "A move takes any positive number of counters from one heap.".to_owned()
            }
            Some(MovePattern::Subtraction(Amounts::List(ranges))) => {
                let spell =
                    |(a, b): &(_, _)| if a == b { format!("{a}") } else { format!("{a} to {b}") };
                format!(
                    "A move takes {} from one heap.",
                    listing(&ranges.iter().map(spell).collect::<Vec<_>>(), " or ")
                )
            }
            Some(MovePattern::Code(code)) if code.is_finite() && !has_name => {
                let way = |take: usize| {
                    let kinds = (0..).zip(["nothing", "one heap", "two heaps", "three heaps"]);
                    let left: Vec<_> = kinds
                        .filter(|(bit, _)| code.digit(take) >> bit & 1 == 1)
                        .map(|it| it.1)
                        .collect();
                    (!left.is_empty())
                        .then(|| format!("take {take} from a heap and leave {}", left.join(" or ")))
                };
                let ways: Vec<_> = (0..=code.longest_take()).filter_map(way).collect();
                if ways.is_empty() {
                    "There is no move.".to_owned()
                } else {
                    format!("A move may {}.", ways.join("; or "))
                }
            }
            _ => general,
        })
    }
}
