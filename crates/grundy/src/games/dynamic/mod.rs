//! Games in which each move sets the limit on the next, after Holshouser, Reiter and Rudzinski.
//!
//! Throughout, L is a position's least winning move when the limit is ignored. The mover wins
//! exactly when the limit is at least L, and a move wins when the limit that it sets is below the
//! L that it leaves.

mod bases;
mod gap;
mod one_pile;
mod tables;
#[cfg(test)]
mod tests;
mod two_pile;

use grundy_core::expr::Formula;
use grundy_core::number::Nat;
use grundy_core::{Convention, Result};
pub(super) use one_pile::{FIBONACCI, ONE_PILE};
pub(super) use two_pile::{TWO_PILE, TWO_PILE_GAP};

use crate::game::Explanation;
use crate::theory::verdict::conclusion;

/// The theorems keep about as many numbers as a pile has bits, so memory grows with its square.
const MAX_DIGITS: u64 = 20_000;

/// The variables of a move function: the amount taken, and the pile or the gap.
const TAKEN: usize = 0;
const STATE: usize = 1;

/// Whether F depends on the amount alone, and never falls as that grows.
fn is_plain_rising(f: &Formula) -> bool {
    !f.expr().mentions(STATE) && f.expr().is_rising(TAKEN)
}

/// A limit of at least `limit` that no move within it can pass, or `usize::MAX`.
fn widest_limit(f: &Formula, limit: &Nat, pile: usize) -> Result<usize> {
    let mut width = limit.at_most(pile).max(1);
    while width < pile && is_plain_rising(f) {
        if f.at_small([width as u64, 0])? <= width as u64 {
            return Ok(width);
        }
        width *= 2;
    }
    Ok(usize::MAX)
}

/// Ends an explanation by holding the limit against the least winning move, if there is one.
fn compare(least: Option<&Nat>, limit: &Nat, out: &mut Explanation) {
    out.say(match least {
        None => "Here no amount wins, whatever the limit, so the player to move loses.".to_owned(),
        Some(least) => format!(
            "The least winning move takes {}, and the limit is {}, so {}.",
            least.brief(),
            limit.brief(),
            conclusion(limit < least)
        ),
    });
}

fn explain_stuck(convention: Convention, out: &mut Explanation) {
    out.say(format!("There is no move, so {}.", conclusion(convention == Convention::Normal)));
}

fn explain_table(out: &mut Explanation) {
    out.say(
        "No theorem covers this move function, so the least winning move of every smaller position was tabulated. A \
         move wins when the limit that it sets is below the least winning move of the position that it leaves.",
    );
}
