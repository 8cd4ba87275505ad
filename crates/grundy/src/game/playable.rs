//! A library user's own game.

use std::any::TypeId;

use grundy_core::text::{Text, listing};
use grundy_core::{Error, Result};
use grundy_engine::ruleset::Ruleset;

use super::builder::Builder;
use super::definition::{Definition, Facts};
use super::handle::{Game, Origin};
use super::part::erase;
use super::position::Position;
use super::step::{Description, Step};

/// The word for a position with no parts.
const NONE: &str = "none";

/// A [`Ruleset`] whose parts have words. [`Game::from_ruleset`] makes a game of it, which then
/// joins sums, [`solve`](crate::solve()) and [`play`](crate::play) like any other.
///
/// ```
/// use grundy::{Budget, Game, Moves, Options, Outcome, Playable, Result, Ruleset};
///
/// /// A move shortens a bar to less than half its length.
/// struct Snap;
///
/// impl Ruleset for Snap {
///     type Position = u32;
///
///     fn moves(&self, &length: &u32, moves: &mut Moves<u32>) -> Result<()> {
///         (0..length.div_ceil(2)).try_for_each(|left| moves.push(left))
///     }
/// }
///
/// impl Playable for Snap {
///     fn read(&self, word: &str) -> Result<u32> {
///         word.parse().map_err(|_| grundy::Error::input("this is not a length"))
///     }
///
///     fn write(&self, length: &u32) -> String {
///         length.to_string()
///     }
/// }
///
/// let snap = Game::from_ruleset("snap", Snap);
/// let sum = snap.position_of([7u32])?.plus("nim 3".parse()?)?;
/// assert_eq!(grundy::solve(&sum, &Options::default(), &Budget::unlimited())?.outcome, Outcome::P);
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Playable: Ruleset<Position: 'static> + Send + 'static {
    /// Reads one part from one word. An error is shown with carets under that word.
    fn read(&self, word: &str) -> Result<Self::Position>;

    /// The word that [`Playable::read`] reads back as `part`. It has no white space, and is not
    /// `+` or `none`, which stand between the games of a sum and for a position with no parts.
    fn write(&self, part: &Self::Position) -> String;

    /// A move in words, such as "take the left coin". By default it says what the part turns into.
    fn describe(&self, _from: &Self::Position, _to: &[Self::Position]) -> Option<String> {
        None
    }
}

impl Game {
    /// A game of your own. See [`Playable`], and [`Notation::with_game`](crate::Notation::with_game)
    /// for reading `name` in a sum.
    pub fn from_ruleset(name: &str, rules: impl Playable) -> Self {
        let facts = Facts { keeps_commas: true, ..Facts::default() };
        Self {
            is_self_contained: false,
            ..Self::new(name, Builder::new(rules, facts).own_search())
        }
    }

    /// The position of a game of your own that has these parts, with no words in between. It fails
    /// unless the game was made from a [`Playable`] with this type of part.
    pub fn position_of<P>(&self, parts: impl IntoIterator<Item = P>) -> Result<Position>
    where
        P: Eq + std::hash::Hash + Send + Sync + 'static,
    {
        if !self.is_own::<P>() {
            let name = std::any::type_name::<P>();
            return Err(Error::input(format!(
                "`{self}` is not a game of your own with parts of type {name}"
            )));
        }
        Ok(Position::of(self, erase(parts.into_iter().collect())))
    }

    fn is_own<P: 'static>(&self) -> bool {
        matches!(self.origin, Origin::Host) && self.can.part_type == TypeId::of::<P>()
    }
}

impl Position {
    /// The parts that belong to games of your own whose type of part is `P`.
    pub fn own_parts<P: 'static>(&self) -> impl Iterator<Item = &P> {
        self.parts().filter(|(.., game, _)| game.is_own::<P>()).map(|(.., part)| part.typed())
    }
}

impl<R: Playable> Definition<R::Position> for R {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<R::Position>> {
        if words.is_empty() {
            return Err(end.error("the position is missing"));
        }
        let read = |word: &Text<'_>| {
            Playable::read(self, word).map_err(|error| error.with_span(word.span()))
        };
        words.iter().filter(|word| word.as_str() != NONE).map(read).collect()
    }

    fn write(&self, parts: &[R::Position]) -> Vec<String> {
        let words = parts.iter().map(|part| Playable::write(self, part));
        words.chain(parts.is_empty().then(|| NONE.to_owned())).collect()
    }

    fn describe(
        &self,
        parts: &[R::Position],
        Step { index, to }: &Step<R::Position>,
    ) -> Description {
        let own = Playable::describe(self, &parts[*index], to);
        let to = || listing(&Definition::write(self, to), " ");
        Description::new(match (own, parts.len()) {
            (Some(own), 1) => own,
            (Some(own), _) => format!("in part {}, {own}", index + 1),
            (None, 1) => format!("move to {}", to()),
            (None, _) => format!("turn part {} into {}", index + 1, to()),
        })
    }
}
