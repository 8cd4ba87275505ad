//! The games: one file a family, with its moves, its theorem and its explanation.

mod all_but;
pub(crate) mod catalogue;
mod chomp;
mod columns;
mod cram;
mod dynamic;
pub(crate) mod edges;
pub(crate) mod erased;
pub(crate) mod family;
mod function;
pub(crate) mod graph;
mod grundy;
mod hackenbush;
mod heaps;
mod hex;
mod imitation;
mod lasker;
pub(crate) mod look;
mod moore;
pub(crate) mod nim;
pub(crate) mod octal;
mod pilesize;
mod plainim;
pub(crate) mod players;
pub(crate) mod rectangle;
pub(crate) mod rules;
mod single;
mod staircase;
mod subtract;
pub(crate) mod theorem;
mod wythoff;
mod zeckendorf;

use std::fmt;
use std::sync::Arc;

use erased::{Erased, Part, Rules};
use family::{Family, Step};

/// A game with its parameters fixed, such as `kayles` or `subtract:1..3`. Clones are cheap.
///
/// ```
/// let game: grundy::Game = ".77".parse()?;
/// assert_eq!(game.name(), "0.77");
/// assert_eq!(game.position(["3,4", "10^2"])?.words(), ["3", "4", "100"]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    name: Arc<str>,
    /// The word that gives the same game anywhere. It is the name, unless that is a file of rules.
    pub(crate) identity: Arc<str>,
    /// Whether `identity` alone fixes the rules, as it does not when a file may have changed.
    pub(crate) is_self_contained: bool,
    pub(crate) rules: Arc<dyn Rules>,
}

impl Game {
    pub(crate) fn new(name: impl Into<Arc<str>>, family: impl Family) -> Self {
        let name = name.into();
        Self {
            identity: name.clone(),
            name,
            is_self_contained: true,
            rules: Arc::new(Erased(family)),
        }
    }

    /// The word that names this game, in its standard spelling.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether two heap sizes make a position, so that the values form a grid.
    pub fn is_grid(&self) -> bool {
        self.rules.traits().grid
    }

    /// Whether the game is played on a board of cells, as Cram, Chomp and Hex are.
    pub fn is_board(&self) -> bool {
        self.rules.traits().board
    }

    /// Whether both are sure to have the same rules, and so can share their tables.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rules, &other.rules)
            || self.is_self_contained && other.is_self_contained && self.identity == other.identity
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({})", self.name)
    }
}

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
            words.extend(game.rules.words(parts));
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
            game.rules.traits().can_win && parts.iter().any(|part| game.rules.ends_game(part))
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
