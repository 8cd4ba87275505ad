//! What a game may offer beyond its moves and words. Each trait is one capability, over the game's
//! own type of part; [`Builder`](super::Builder) adds it to a game.

use grundy_core::number::Nat;
use grundy_core::{Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::table::Table;
use grundy_engine::retrograde::Headway;

use super::context::{Cache, Context};
use super::explanation::Explanation;
use super::look::Look;
use super::method::{Method, Valued};
use super::part::Part;
use super::step::{PartOptions, Step};

/// What the caller wants to know about a position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query {
    pub(crate) convention: Convention,
    /// How many winning moves to list. With 0, none need be sought.
    pub(crate) moves: usize,
    /// Whether the value will be computed whatever it costs.
    pub(crate) value: bool,
    /// Whether only the outcome will be used, so that even a cheap value is a waste.
    pub(crate) is_bare: bool,
}

impl Query {
    /// The most moves that are ever listed.
    pub(crate) const MAX_MOVES: usize = 1_000_000;
}

/// What a theorem says about a position.
pub(crate) struct Verdict<P> {
    pub(crate) outcome: Outcome,
    /// In normal play, if the theorem gives it.
    pub(crate) value: Option<Value>,
    /// Its count is `None` if the theorem does not name every winning move.
    pub(crate) winning: Found<Step<P>>,
    pub(crate) method: Method,
}

/// Settles a whole position of this game alone, without the values of its parts.
pub(crate) trait Theorem<P>: Send + Sync {
    /// The verdict, if the theorem's conditions hold.
    fn decide(&self, parts: &[P], query: Query, cx: &mut Context<'_>)
    -> Result<Option<Verdict<P>>>;

    /// Teaches the idea behind the verdict.
    fn explain(
        &self,
        parts: &[P],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()>;

    /// Whether the value of `part` and all its winning moves take so little work that they are
    /// worth adding to a verdict, even when nobody insists on them.
    fn is_small(&self, _part: &P) -> bool {
        false
    }
}

/// Gives the values of parts faster than search does.
pub(crate) trait Values<P>: Send + Sync {
    /// The value of `part`, or `None` to leave it to search.
    fn value(&self, part: &P, cx: &mut Context<'_>) -> Result<Option<Valued>>;

    /// The options of `part` that have the value `target`, if anything beats valuing each one.
    fn moves_to(
        &self,
        _part: &P,
        _target: &Value,
        _limit: usize,
        _cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<P>>> {
        Ok(None)
    }

    /// Teaches how the value of `part` was found.
    fn explain_value(
        &self,
        _part: &P,
        _cx: &mut Context<'_>,
        _out: &mut Explanation,
    ) -> Result<()> {
        Ok(())
    }
}

/// Play may go on for ever. A part from which it can is never searched, so [`Values`] must give its
/// value.
pub(crate) trait Cycles<P>: Send + Sync {
    /// Whether play from `part` can go on for ever.
    fn circles(&self, part: &P, convention: Convention, cx: &mut Context<'_>) -> Result<bool>;

    /// Measures a move from a part that circles to parts of finite value.
    fn headway(&self, part: &P, to: &[P], cx: &mut Context<'_>) -> Result<Headway>;
}

/// A position is given by numbers, so that it can be made and taken apart without words.
pub(crate) trait Numbers<P>: Send + Sync {
    /// The position that has these numbers, if one does.
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<P>>;

    /// The numbers of `part`, with the sizes of its heaps first.
    fn numbers(&self, part: &P) -> Option<Vec<Nat>>;
}

/// One number makes a position, so that the values form a sequence. It needs [`Numbers`] too.
pub(crate) trait SingleHeaps: Send + Sync {
    /// A new table of the values.
    fn table(&self, instructions: Instructions) -> Table;

    /// The moves as data, if they have such a form.
    fn pattern(&self) -> Option<&MovePattern> {
        None
    }

    /// A table that a law fills, if one is found sooner than a table would reach heap `to`.
    fn far_table(&self, _to: &Nat, _cx: &mut Context<'_>) -> Result<Option<Table>> {
        Ok(None)
    }

    /// The sum of the values of `heaps`, if they need no work at all: the fast path of batches.
    fn quick_sum(&self, _heaps: &[u64], _cache: &Cache) -> Option<NimSum> {
        None
    }
}

/// What Bouton's rules need to know of some values.
#[derive(Clone, Copy, Default)]
pub(crate) struct NimSum {
    xor: u64,
    union: u64,
}

impl NimSum {
    /// `None` if any value is.
    #[inline]
    pub(crate) fn of(mut values: impl Iterator<Item = Option<u64>>) -> Option<Self> {
        values.try_fold(Self::default(), |Self { xor, union }, value| {
            Some(Self { xor: xor ^ value?, union: union | value? })
        })
    }

    pub(crate) fn outcome(self, convention: Convention) -> Outcome {
        Outcome::of_nim(Some(self.xor), self.union > 1, convention)
    }
}

/// The rules can be written in the rule language, so that a law can be looked for. A game with a
/// [`SingleHeaps::pattern`] needs no more.
pub(crate) trait Statement: Send + Sync {
    /// The rules of one part. If a part may have any number of heaps, it has `heaps`.
    fn rules(&self, heaps: Option<usize>) -> Option<String>;
}

/// Parts have pictures.
pub(crate) trait Looks<P>: Send + Sync {
    /// The picture of `part`, if it is of a size to draw.
    fn look(&self, part: &P) -> Option<Look>;

    /// What a player must know of `part` that its picture does not show.
    fn caption(&self, _part: &P) -> Option<String> {
        None
    }
}

/// Checks one move, where there are too many to list.
pub(crate) trait Legality<P>: Send + Sync {
    /// The option of `part` that has the heaps of `wanted`, if a move leaves them. Any limit in
    /// `wanted` is worked out afresh.
    fn reach(&self, part: &P, wanted: &[P]) -> Result<Option<Vec<P>>>;
}

/// Makes positions to practise on. Without this, a game of [`Numbers`] gets random ones.
pub(crate) trait Drills<P>: Send + Sync {
    /// `level` is the difficulty, from 1 to 8. No `usize` may be drawn, since that would give the
    /// static page other drills than the command.
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<P>;
}

pub(crate) struct Sample<P> {
    pub(crate) parts: Vec<P>,
    /// How many random moves to make from there first.
    pub(crate) moves: usize,
}

/// A part is a way to write several parts of a plainer game, which is [`Game::plain`](super::Game::plain).
pub(crate) trait Guise<P>: Send + Sync {
    /// The parts of the plain game, for misère play.
    fn unmask(&self, part: &P) -> Result<Vec<Part>>;

    /// The options of `part` that turn the plain part at this `place` into the parts `to`.
    fn lift(&self, part: &P, place: usize, to: &[Part]) -> Result<Vec<Vec<P>>>;
}
