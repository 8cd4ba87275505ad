//! A game as the rest of the library holds it.

use std::fmt;
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::ruleset::Moves;

use super::builder::Capabilities;
use super::definition::Facts;
use super::look::Look;
use super::part::Part;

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
    pub(crate) name: Arc<str>,
    /// The word that gives the same game anywhere. It is the name, unless that is a file of rules.
    pub(crate) identity: Arc<str>,
    /// Whether `identity` alone fixes the rules, as it does not when a file may have changed.
    pub(crate) is_self_contained: bool,
    pub(crate) origin: Origin,
    /// The rules as the user gave them, even if they spell out a built-in game.
    pub(crate) program: Option<Arc<grundy_rules::Program>>,
    /// The game itself, if this is a guise of it.
    pub(crate) guised: Option<Arc<Self>>,
    pub(crate) can: Arc<Capabilities>,
}

/// Where a game's rules came from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// The catalogue, by a name. It has these rules in words, and this outline of a position.
    Name { rules: &'static str, usage: &'static str },
    /// The catalogue, by a code, with the same two texts for codes in general.
    Code { rules: &'static str, usage: &'static str },
    /// A text in the rule language.
    Rules,
    /// The program that uses the library.
    Host,
}

impl Game {
    pub(crate) fn new(name: impl Into<Arc<str>>, can: impl Into<Capabilities>) -> Self {
        let (name, can) = (name.into(), Arc::new(can.into()));
        Self {
            identity: name.clone(),
            name,
            is_self_contained: true,
            origin: Origin::Host,
            program: None,
            guised: None,
            can,
        }
    }

    /// This game with its positions written in another way, which `manner` names.
    pub(crate) fn in_guise(&self, manner: &str, can: impl Into<Capabilities>) -> Self {
        let identity = format!("{} # {manner}", self.identity).into();
        Self {
            identity,
            program: None,
            guised: Some(self.clone().into()),
            can: Arc::new(can.into()),
            ..self.clone()
        }
    }

    /// This game without any guise.
    pub(crate) fn plain(&self) -> &Self {
        self.guised.as_deref().unwrap_or(self)
    }

    /// The word that names this game, in its standard spelling.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether two heap sizes make a position, so that the values form a grid.
    pub fn is_grid(&self) -> bool {
        self.facts().grid
    }

    /// Whether the game is played on a board of cells, as Cram, Chomp and Hex are.
    pub fn is_board(&self) -> bool {
        self.facts().board
    }

    /// Whether it has rules on several numbers, so that one can be a size and the others a kind.
    pub fn has_kinds(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.arity() > 1 && !program.has_rest())
    }

    /// Whether both are sure to have the same rules, and so can share their tables.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.can, &other.can)
            || self.is_self_contained && other.is_self_contained && self.identity == other.identity
    }

    /// Whether a position word made of digits is a number. In Plainim it is a row of chips.
    pub fn digits_are_numbers(&self) -> bool {
        !self.facts().digits_draw
    }

    pub(crate) fn facts(&self) -> &Facts {
        &self.can.facts
    }

    /// Whether a move may win the whole sum at once.
    pub(crate) fn can_win(&self) -> bool {
        self.can.won.is_some()
    }

    pub(crate) fn write(&self, parts: &[Part]) -> Vec<String> {
        self.can.definition.write(parts)
    }

    pub(crate) fn copies(&self, part: &Part) -> u64 {
        self.can.definition.copies(part)
    }

    /// All the moves from `part`.
    pub(crate) fn moves(&self, part: &Part, budget: &Budget) -> Result<Moves<Part>> {
        let mut moves = Moves::new(budget);
        self.can.ruleset.moves(part, &mut moves).map(|()| moves)
    }

    /// Whether `part` is sure to have no move.
    pub(crate) fn is_terminal(&self, part: &Part, budget: &Budget) -> bool {
        self.can.ruleset.moves(part, &mut Moves::with_limit(budget, 0)).is_ok()
    }

    pub(crate) fn look(&self, part: &Part) -> Option<Look> {
        self.can.looks.as_ref()?.look(part)
    }

    pub(crate) fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Part>> {
        self.can.numbers.as_ref()?.with_numbers(numbers)
    }

    pub(crate) fn numbers(&self, part: &Part) -> Option<Vec<Nat>> {
        self.can.numbers.as_ref()?.numbers(part)
    }

    pub(crate) fn pattern(&self) -> Option<&MovePattern> {
        self.can.single_heaps.as_ref()?.pattern()
    }

    /// What a stored file calls this game. It names no other rules, whatever files or options change.
    pub(crate) fn stored_name(&self) -> String {
        match self.pattern() {
            Some(MovePattern::Code(code)) => code.to_string(),
            _ => self.identity.to_string(),
        }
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
