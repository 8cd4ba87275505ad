//! Other ways to write the heaps of a game: in bundles, as rows of cells, or as a board of crosses. Each is a game of its
//! own, with the name of the plain one, which it asks for all values.

mod bundles;
mod crosses;
mod ranges;
mod rows;
#[cfg(test)]
mod tests;

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Error, ErrorKind, Result};
pub(crate) use rows::rows;

use crate::game::{Context, Game, Part, Session, Term};

/// Reads the position `words` of a game, in a guise if they have no plain meaning.
pub(crate) fn read(game: &Game, words: &[Text<'_>], end: Text<'_>) -> Result<Term> {
    let term = |game: Game| Ok(Term { parts: game.can.definition.read(words, end)?, game });
    match term(game.clone()) {
        Err::<_, Error>(error) if error.kind() == ErrorKind::Input && game.facts().heaps_add => {
            if game.facts().has_crosses && words.first().is_some_and(|word| crosses::is_board(word))
            {
                term(crosses::game(game))
            } else if words.iter().any(|word| bundles::is_bundle(word)) {
                term(bundles::game(game))
            } else {
                Err(error)
            }
        }
        read => read,
    }
}

/// The tables of the plain game.
fn session<'a>(plain: &Game, cx: &'a mut Context<'_>) -> &'a mut Session {
    let session = cx.cache.get_or(|| Session::new(plain));
    session.guess = cx.guess;
    session
}

fn heap(plain: &Game, size: Nat) -> Result<Part> {
    let part = plain.with_numbers(&[size]).and_then(|mut parts| parts.pop());
    part.ok_or_else(|| Error::input(format!("this heap is too large for `{plain}`")))
}

/// Refuses a part from which play can go on for ever, since a guise cannot tell which moves make progress.
fn refuse_cycles(plain: &Game, part: &Part, cx: &mut Context<'_>) -> Result<()> {
    let budget = cx.budget;
    if session(plain, cx).circles(part, grundy_core::Convention::Normal, budget)? {
        return Err(Error::out_of_reach("play from these heaps can go on for ever")
            .with_hint("give each heap as a number of its own"));
    }
    Ok(())
}
