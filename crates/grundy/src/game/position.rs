//! A position of one game or a sum of several, and the moves that lead from one to the next.

use std::fmt;

use grundy_core::text::abridge;
use grundy_core::{Error, Result};
use serde::{Serialize, Serializer};

use super::handle::Game;
use super::part::Part;
use super::step::Step;

/// A position of one game, or a sum of positions of several.
///
/// ```
/// let position: grundy::Position = "Nim 3,4 + kayles 17".parse()?;
/// assert_eq!(position.to_string(), "nim 3 4 + kayles 17");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    /// Never empty.
    pub(crate) terms: Vec<Term>,
}

/// One game of a sum.
#[derive(Clone)]
pub(crate) struct Term {
    pub(crate) game: Game,
    pub(crate) parts: Vec<Part>,
}

impl Position {
    /// The most games in one sum.
    pub(crate) const MAX_TERMS: usize = 1000;

    /// The position of `game` alone that has these parts.
    pub(crate) fn of(game: &Game, parts: Vec<Part>) -> Self {
        Self { terms: vec![Term { game: game.clone(), parts }] }
    }

    /// The sum of this position and `other`, which fails if either game is not impartial.
    ///
    /// ```
    /// let [nim, kayles] = ["nim 3 4", "kayles 17"].map(str::parse::<grundy::Position>);
    /// assert_eq!(nim?.plus(kayles?)?.to_string(), "nim 3 4 + kayles 17");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn plus(mut self, other: Self) -> Result<Self> {
        self.terms.extend(other.terms);
        if let Some(game) = self.games().find(|game| game.facts().partisan) {
            return Err(Error::input(format!(
                "`{game}` is not impartial, so it cannot be part of a sum"
            )));
        }
        if self.terms.len() > Self::MAX_TERMS {
            return Err(Error::input(format!("a sum may have at most {} games", Self::MAX_TERMS)));
        }
        Ok(self)
    }

    /// The game, or the first game of a sum.
    pub fn game(&self) -> &Game {
        &self.terms[0].game
    }

    /// The words that follow the first game's name. In a sum they run on through `+` and the
    /// names of the later games.
    pub fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for (index, Term { game, parts }) in self.terms.iter().enumerate() {
            if index > 0 {
                words.extend(["+".to_owned(), game.name().to_owned()]);
            }
            words.extend(game.write(parts));
        }
        words
    }

    /// The games of the sum, in order.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &Game> {
        self.terms.iter().map(|term| &term.game)
    }

    /// Each part, with the number of its term and its place in that term. There are none once
    /// a move has ended the whole game.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (usize, usize, &Game, &Part)> {
        let is_over = self.terms.iter().any(|Term { game, parts }| {
            game.can.won.as_ref().is_some_and(|won| parts.contains(won))
        });
        self.terms.iter().enumerate().filter(move |_| !is_over).flat_map(|(number, term)| {
            term.parts
                .iter()
                .enumerate()
                .map(move |(index, part)| (number, index, &term.game, part))
        })
    }

    /// The position after a move in term number `term`.
    pub(crate) fn after(&self, term: usize, step: &Step<Part>) -> Self {
        let mut next = self.clone();
        next.terms[term].parts = step.apply(&self.terms[term].parts);
        next
    }

    /// Puts a move in term number `term` into words.
    pub(crate) fn describe(&self, term: usize, step: &Step<Part>) -> Move {
        let (game, to) = (&self.terms[term].game, self.after(term, step));
        let description = game.can.definition.describe(&self.terms[term].parts, step);
        let text = if self.terms.len() > 1 {
            format!("in game {} ({}), {}", term + 1, abridge(game.name()), description.text)
        } else {
            description.text
        };
        Move { to, text, short: self.short(term, step, description.short) }
    }

    /// [`Move::short`], from the game's `own`.
    pub(crate) fn short(&self, term: usize, step: &Step<Part>, own: Option<String>) -> String {
        match own {
            Some(short) if self.terms.len() > 1 => format!("{}:{short}", term + 1),
            Some(short) => short,
            None => self.after(term, step).words().join(","),
        }
    }
}

/// The game and the words, with quotes around any word that needs them to be read back.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = std::iter::once(self.game().name().to_owned()).chain(self.words());
        let quoted = words.map(|word| match word.contains(char::is_whitespace) {
            true if word.contains('\'') => format!("\"{word}\""),
            true => format!("'{word}'"),
            false => word,
        });
        f.write_str(&quoted.collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

/// A move, as the position that it leads to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The next position. It serializes as its words.
    #[serde(serialize_with = "as_words")]
    pub to: Position,
    /// The move in words, such as "take 2 from heap 1".
    pub text: String,
    /// The move without spaces: `heap:amount` where that fits, with any pieces of a split in
    /// brackets and in a sum the game's number and a colon in front. Otherwise it is the next
    /// position's words between commas.
    #[serde(skip)]
    pub short: String,
}

fn as_words<S: Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    position.words().serialize(serializer)
}

/// About the memory that one listed move from a position with these words takes.
pub(crate) fn move_bytes(words: &[String]) -> usize {
    256 + words.iter().map(|word| 48 + 4 * word.len()).sum::<usize>()
}
