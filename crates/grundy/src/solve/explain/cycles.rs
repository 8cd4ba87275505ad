//! The explanation of a sum in which play can go on for ever.

use grundy_core::text::{abridge, listing};
use grundy_core::{Outcome, Value};

use crate::game::{Explanation, Position, Valued};
use crate::solve::solution::total;
/// How many parts are shown.
const ROWS: usize = 16;

pub(super) fn explain_retrograde(
    positions: usize,
    distance: Option<u32>,
    outcome: Outcome,
    out: &mut Explanation,
) {
    out.say(format!(
                    "In misère play the values of the parts do not settle their sum, so all {positions} positions \
                     that play can reach were listed. A player with no move wins. Working back from there, a position \
                     is won if some move leads to a lost one, and lost if every move leads to a won one."
                ));
    out.say(match distance {
                    None => "This position is never settled in that way, so neither player can force a win.".to_owned(),
                    Some(distance) => format!(
                        "The player to move {}. If the winner hurries and the loser delays, the number of moves left is {distance}.",
                        if outcome == Outcome::N { "wins" } else { "loses" }
                    ),
                });
    explain_progress(outcome, out);
}

fn explain_progress(outcome: Outcome, out: &mut Explanation) {
    if outcome == Outcome::N {
        out.say("A move can keep the win and yet lead round in a circle. Only moves that make progress are listed.");
    }
}

pub(super) fn explain_values(position: &Position, values: &[Valued], out: &mut Explanation) {
    out.say(
        "With cycles, a part has the value n if it has moves to each smaller value and none to n, and any other move \
         can be answered by one back to n that is nearer the end. It then plays like a Nim heap of n. Any other part \
         has the value inf(K), where K lists the finite values that it can move to.",
    );
    let mut rows = vec![vec!["part".to_owned(), "value".to_owned()]];
    rows.extend(position.parts().zip(values).take(ROWS).map(|((.., game, part), (value, _))| {
        let words = listing(&game.write(std::slice::from_ref(part)), " ");
        let is_sum = position.terms.len() > 1;
        let name = if is_sum { format!("{} {words}", abridge(game.name())) } else { words };
        vec![name, abridge(&value.to_string())]
    }));
    if values.len() > ROWS {
        rows.push(vec![format!("and {} more", values.len() - ROWS)]);
    }
    out.table(rows, Vec::new());
    let (loopy, finite): (Vec<_>, Vec<_>) =
        values.iter().cloned().partition(|(value, _)| matches!(value, Value::Loopy(_)));
    let rest = abridge(&total(&finite).to_string());
    out.say(match (loopy.len(), total(values).outcome()) {
        (0, Outcome::P) => "The nim sum (xor) of the values is 0, so the player to move loses.".to_owned(),
        (0, _) => format!("The nim sum (xor) of the values is {rest}, not 0, so the player to move wins by making it 0."),
        (1, Outcome::N) => format!(
            "The finite values have the nim sum (xor) {rest}, and the infinite part can move to that value, which makes \
             the total 0: the player to move wins."
        ),
        (1, _) => format!(
            "The finite values have the nim sum (xor) {rest}, and the infinite part cannot move to that value. No move \
             makes the total 0, and no player is ever forced to allow one: the game is drawn."
        ),
        _ => "More than one part is infinite, and no move makes them all finite: the game is drawn.".to_owned(),
    });
    explain_progress(total(values).outcome(), out);
}
