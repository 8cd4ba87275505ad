//! Stating what a theorem found.

use grundy_core::Outcome;
use grundy_engine::found::Found;

use crate::game::{Method, Step, Verdict};

/// The verdict on a position of one part, whose winning moves reach `winning`.
pub(crate) fn verdict<P>(lost: bool, winning: Found<P>, method: Method) -> Option<Verdict<P>> {
    let winning = winning.map(|to| Step { index: 0, to: vec![to] });
    Some(Verdict { outcome: Outcome::lost_if(lost), value: None, winning, method })
}

/// How an explanation ends.
pub(crate) fn conclusion(lost: bool) -> &'static str {
    if lost { "the player to move loses" } else { "the player to move wins" }
}
