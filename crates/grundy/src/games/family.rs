//! What a family of games supplies. Only the moves and the words are required; every theorem is
//! an optional shortcut, and search stands in for whatever is left out.

use grundy_core::number::Nat;
use grundy_core::text::{Text, listing};
use grundy_core::{Budget, Convention, Error, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;
pub(crate) use grundy_engine::retrograde::Headway;
use grundy_engine::ruleset::Ruleset;

use super::look::Look;
use crate::explanation::Explanation;

/// A game with its parameters fixed. A position is a list of independent *parts*, each a
/// [`Ruleset::Position`]: the heaps of Kayles are parts, while both heaps of Wythoff's game are one.
pub(crate) trait Family: Ruleset<Position: 'static> + Send + Sized + 'static {
    /// Tables that are worth keeping from one position to the next.
    type Cache: Default + Send;

    /// Reads the position words. `end` is the place to point at when one is missing.
    fn parse(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Self::Position>>;

    /// The words that [`Family::parse`] reads back as `parts`.
    fn words(&self, parts: &[Self::Position]) -> Vec<String>;

    fn traits(&self) -> Traits {
        Traits::default()
    }

    /// The picture of `part`, if it has one of a size to draw.
    fn look(&self, _part: &Self::Position) -> Option<Look> {
        None
    }

    /// The option of `part` that has the heaps of `wanted`, if a move leaves them. This checks a
    /// move where there are too many to list; any limit in `wanted` is worked out afresh.
    fn reach(
        &self,
        _part: &Self::Position,
        _wanted: &[Self::Position],
    ) -> Result<Option<Vec<Self::Position>>> {
        Err(Error::out_of_reach("this game checks a move only against the list of its moves"))
    }

    /// The words of a position to practise on, and how many random moves to make from it first.
    /// `level` is the difficulty, from 1 to 8.
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> (Vec<String>, usize) {
        let count = self.traits().width.unwrap_or((2 + level / 2).min(5));
        let most = if count == 1 { 6 + 12 * level } else { 3 + 3 * level };
        ((0..count).map(|_| rng.usize(1..=most).to_string()).collect(), 0)
    }

    /// Puts a move into words.
    fn describe(&self, parts: &[Self::Position], step: &Step<Self::Position>) -> Description {
        Description::new(format!("move to {}", listing(&self.words(&step.apply(parts)), " ")))
    }

    /// Settles a whole position of this game alone, if a theorem does.
    fn decide(
        &self,
        _parts: &[Self::Position],
        _query: Query,
        _cx: &mut Context<'_, Self>,
    ) -> Result<Option<Verdict<Self::Position>>> {
        Ok(None)
    }

    /// The value of one part and the name of the method, if anything beats search.
    fn value(
        &self,
        _part: &Self::Position,
        _cx: &mut Context<'_, Self>,
    ) -> Result<Option<(Value, &'static str)>> {
        Ok(None)
    }

    /// The options of `part` that have the value `target`, if anything beats valuing each one.
    fn moves_to(
        &self,
        _part: &Self::Position,
        _target: &Value,
        _limit: usize,
        _cx: &mut Context<'_, Self>,
    ) -> Result<Option<Options<Self::Position>>> {
        Ok(None)
    }

    /// Whether the value of `part` and all its winning moves take only a moment, so that they are
    /// worth finding even when nobody insists on them.
    fn is_small(&self, _part: &Self::Position) -> bool {
        false
    }

    /// Whether play from `part` can go on for ever. Such a part is never searched, so
    /// [`Family::value`] must give its value and [`Family::headway`] must measure its moves.
    fn may_circle(&self, _part: &Self::Position) -> bool {
        false
    }

    /// As [`Family::may_circle`], for a game in which that takes work to find out.
    fn circles(
        &self,
        part: &Self::Position,
        _convention: Convention,
        _cx: &mut Context<'_, Self>,
    ) -> Result<bool> {
        Ok(self.may_circle(part))
    }

    /// Whether `part` is what a move leaves that ends the whole sum. See [`Traits::can_win`].
    fn ends_game(&self, _part: &Self::Position) -> bool {
        false
    }

    /// Measures a move from a part that may circle to parts of finite value.
    fn headway(
        &self,
        _part: &Self::Position,
        _to: &[Self::Position],
        _cx: &mut Context<'_, Self>,
    ) -> Result<Headway> {
        Ok(Headway::default())
    }

    /// Teaches the idea behind the verdict that [`Family::decide`] gave.
    fn explain(
        &self,
        _parts: &[Self::Position],
        _query: Query,
        _cx: &mut Context<'_, Self>,
        _out: &mut Explanation,
    ) -> Result<()> {
        Ok(())
    }

    /// Teaches how [`Family::value`] found the value of `part`.
    fn explain_value(
        &self,
        _part: &Self::Position,
        _cx: &mut Context<'_, Self>,
        _out: &mut Explanation,
    ) -> Result<()> {
        Ok(())
    }

    /// The values of single heaps, if a position can be one heap.
    fn table(&self, _instructions: Instructions) -> Option<Table> {
        None
    }

    /// The value of one heap, if that needs no work at all. This is the fast path of batches.
    fn word_value(&self, _heap: u64, _cache: &Self::Cache) -> Option<u64> {
        None
    }

    /// The graph, if the game is played with tokens on one.
    fn board(&self) -> Option<std::sync::Arc<super::graph::Board>> {
        None
    }

    /// The rules in a form that certificates and quotients can use, if they have one.
    fn form(&self) -> Option<Form> {
        None
    }
}

/// Facts about a game that the solver and the readers need.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    /// How many words a position has, if that is fixed.
    pub(crate) width: Option<usize>,
    /// Whether two heap sizes make a position, so that the values form a grid.
    pub(crate) grid: bool,
    /// Whether the game is played on a board of cells.
    pub(crate) board: bool,
    /// Whether a comma belongs to a word, rather than separating two.
    pub(crate) keeps_commas: bool,
    /// Whether the players have different moves. Such a game has no value and joins no sum.
    pub(crate) partisan: bool,
    /// Whether the misère Nim rule holds for the values: no move splits a part, and every part of
    /// value 0 that has a move has an option of value 1.
    pub(crate) misere_like_nim: bool,
    /// Whether a move may win the whole sum at once. A part with such a move has [`Value::Win`].
    pub(crate) can_win: bool,
}

/// Rules as plain data.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Code(grundy_engine::heaps::code::Code),
    Subtraction(grundy_engine::heaps::subtraction::Amounts),
    AllBut(Vec<usize>),
}

/// What the caller wants to know about a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query {
    pub(crate) convention: Convention,
    /// How many winning moves to list. With 0, none need be sought.
    pub(crate) moves: usize,
    /// Whether the value will be computed whatever it costs.
    pub(crate) value: bool,
}

pub(crate) struct Context<'a, F: Family> {
    pub(crate) cache: &'a mut F::Cache,
    pub(crate) budget: &'a Budget,
}

/// Options of one part, each the list of parts that replace it.
pub(crate) type Options<P> = Found<Vec<P>>;

/// A move: part `index` is replaced by the parts `to`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Step<P> {
    pub(crate) index: usize,
    pub(crate) to: Vec<P>,
}

impl<P: Clone> Step<P> {
    pub(crate) fn apply(&self, parts: &[P]) -> Vec<P> {
        [&parts[..self.index], &self.to, &parts[self.index + 1..]].concat()
    }
}

/// What a theorem says about a position.
pub(crate) struct Verdict<P> {
    pub(crate) outcome: Outcome,
    /// In normal play, if the theorem gives it.
    pub(crate) value: Option<Value>,
    /// Its count is `None` if the theorem does not name every winning move.
    pub(crate) winning: Found<Step<P>>,
    pub(crate) method: &'static str,
}

/// A move in words.
pub(crate) struct Description {
    /// For people: "take 2 from heap 1".
    pub(crate) text: String,
    /// For scripts and quick typing, without spaces: `1:2`.
    pub(crate) short: Option<String>,
}

impl Description {
    pub(crate) fn new(text: String) -> Self {
        Self { text, short: None }
    }

    /// Taking `amount` from the heap at `index`, which is counted from 0.
    pub(crate) fn take(index: usize, amount: &Nat) -> Self {
        let (heap, amount) = (index + 1, amount.to_string());
        Self {
            text: format!("take {amount} from heap {heap}"),
            short: Some(format!("{heap}:{amount}")),
        }
    }
}
