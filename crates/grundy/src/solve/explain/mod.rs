//! Says why a solution is what it is.

use grundy_core::number::Nat;
use grundy_core::text::listing;
use grundy_core::{Budget, Convention, Outcome, Result};

use crate::game::{Explanation, Position, Query};
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::{Grounds, Solution};

mod cycles;
mod genus;
mod quotient;
mod transfinite;
mod values;

pub(super) fn explain(
    knowledge: &mut Knowledge,
    position: &Position,
    solution: &Solution,
    query: Query,
    budget: &Budget,
) -> Result<Explanation> {
    let (mut explanation, convention) = (Explanation::default(), query.convention);
    let (out, lead) = (&mut explanation, lead(position, solution));
    if !matches!(solution.grounds, Grounds::Values(_) | Grounds::Guise(_)) {
        out.say(&lead);
    }
    match &solution.grounds {
        Grounds::Theorem => explain_theorem(knowledge, position, query, budget, out)?,
        Grounds::Values(values) => {
            values::explain(knowledge, position, values, (convention, &lead), budget, out)?
        }
        Grounds::LoopyValues(values) => cycles::explain_values(position, values, out),
        &Grounds::Retrograde { positions, distance } => {
            cycles::explain_retrograde(positions, distance, solution.outcome, out)
        }
        Grounds::Quotient => {
            quotient::explain(knowledge, position, budget, out);
            genus::explain(knowledge, position, convention, budget, out);
        }
        Grounds::PlainHeaps => {
            out.say(
                "Here, or after any one move, each part plays just as a heap of a built-in game does. The misère theory \
                 of that game settles every sum of its heaps, and so this position.",
            );
        }
        Grounds::Guise(plain) => return explain(knowledge, &plain.0, &plain.1, query, budget),
        Grounds::Search => {
            // A partisan game shows whose turn it is, which its words alone do not.
            if position.game().facts().partisan {
                explain_theorem(knowledge, position, query, budget, out)?;
            }
            explain_search(position, solution.outcome, convention, budget, out);
            genus::explain(knowledge, position, convention, budget, out);
        }
    }
    out.say(position.ending(convention));
    Ok(explanation)
}

/// What to do, before any theory.
fn lead(position: &Position, solution: &Solution) -> String {
    match (solution.outcome, solution.winning.moves.first()) {
        (Outcome::N, Some((term, step))) => {
            let text = abridge_words(&position.describe(*term, step).text);
            format!("To win, {text}. After that, the other player has no good move.")
        }
        (Outcome::N, None) if solution.winning.count.as_ref().is_some_and(Nat::is_zero) => {
            "The game is over, and the player to move has won.".to_owned()
        }
        (Outcome::N, None) => "The player to move can make sure of winning.".to_owned(),
        (Outcome::P, _) => {
            "There is no good move: whatever the player to move does, the other can win.".to_owned()
        }
        _ => "Neither player can force a win, so play can go on for ever.".to_owned(),
    }
}

fn abridge_words(text: &str) -> String {
    listing(&text.split(' ').collect::<Vec<_>>(), " ")
}

fn explain_theorem(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
    out: &mut Explanation,
) -> Result<()> {
    let term = &position.terms[0];
    let (can, mut cx) = knowledge.session(&term.game).open(budget);
    can.theorem.iter().try_for_each(|theorem| theorem.explain(&term.parts, query, &mut cx, out))
}

fn explain_search(
    position: &Position,
    outcome: Outcome,
    convention: Convention,
    budget: &Budget,
    out: &mut Explanation,
) {
    let is_over = position.parts().all(|(.., game, part)| game.is_terminal(part, budget));
    let verb = if convention == Convention::Misere { "wins" } else { "loses" };
    if is_over {
        return out.say(format!("There is no move, and a player with no move {verb}."));
    }
    if convention == Convention::Misere && !position.game().facts().partisan {
        out.say("In misère play the values of the parts do not settle their sum, so the whole position was searched.");
    }
    let finding = match outcome {
        Outcome::P => "Here every move leads to a position that the opponent wins.",
        _ => "Here some move leads to a position that the opponent loses.",
    };
    out.say(format!(
        "A player with no move {verb}. Working back from there, a position is won exactly when some move leads to a lost one. {finding}"
    ));
}
