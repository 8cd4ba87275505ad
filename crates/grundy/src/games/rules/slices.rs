//! States in which some numbers never change. Those are as good as parameters, and the other numbers are then a game of
//! their own: often one with a period, a formula or a quotient.

use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Result};
use grundy_rules::{Program, State, state};
use hashbrown::HashMap;

use super::game_of;
use super::reach::cells;
use super::words::RulePart;
use crate::game::{Context, Explanation, Game, Part, Position, Query, Session, Step, Verdict};
use crate::games::pilesize;

/// A table of the whole rules suits a box of up to the first of these. It also suits one up to the second, once so
/// many slices are kept.
const SMALL: [u64; 2] = [1 << 12, 1 << 25];
const MANY: usize = 64;
const MOST: usize = 1 << 12;

/// The number at each place that has one for good.
type Fixed = Vec<Option<i64>>;

pub(super) struct Slice {
    fixed: Fixed,
    /// Such as `k = 3`.
    setting: String,
    pub(super) session: Session,
    /// Whether its game is a built-in one, whose parts are heaps.
    is_built_in: bool,
    /// Whether the moves of that game are just those of the rules. Otherwise they may differ by empty heaps.
    is_exact: bool,
}

struct Slices {
    /// The sets of places that may never change, the larger first.
    masks: Vec<Vec<bool>>,
    /// Those that turned out to change have no slice.
    all: HashMap<Fixed, Option<Slice>>,
}

/// The slice that is better asked about `part` than the rules are, and one copy of that part in it.
pub(super) fn find<'a>(
    program: &Arc<Program>,
    part: &RulePart,
    convention: Convention,
    cx: &'a mut Context<'_>,
) -> Option<(&'a mut Slice, Part)> {
    let (state, guess) = (part.state().filter(|state| cells(state) > SMALL[0])?, cx.guess);
    let is_short_of_memory = cx.budget.free_memory() < 1 << 26;
    let slices = cx.cache.get_or(|| Slices::new(program));
    let slice = slices.find(program, state, is_short_of_memory)?;
    // A built-in game of another name has its own ways in misère play, which may be slower than a table.
    (convention == Convention::Normal || !slice.setting.is_empty()).then_some(())?;
    slice.session.guess = guess;
    let own = slice.part(state);
    Some((slice, own))
}

impl Slices {
    fn new(program: &Program) -> Self {
        let mut masks = program.steady_places();
        // A lone heap is no slice, but may be a built-in game all the same.
        masks.extend(program.is_heap().then(|| vec![false]));
        Self { masks, all: HashMap::new() }
    }

    fn find(
        &mut self,
        program: &Program,
        state: &[i64],
        is_short_of_memory: bool,
    ) -> Option<&mut Slice> {
        let numbers = (!self.masks.is_empty()).then(|| state::numbers(state))?;
        let mut found = None;
        for mask in &self.masks {
            let fixed = numbers.iter().zip(mask).map(|(number, &is_steady)| {
                if is_steady { number.try_into().ok().map(Some) } else { Some(None) }
            });
            let Some(fixed) = fixed.collect::<Option<Fixed>>() else { continue };
            if !self.all.contains_key(&fixed) {
                if self.all.len() >= MANY && cells(state) <= SMALL[1] {
                    continue;
                }
                if self.all.len() >= MOST || is_short_of_memory {
                    self.all.clear();
                }
                self.all.insert(fixed.clone(), Slice::new(program, fixed.clone()));
            }
            if self.all[&fixed].is_some() {
                found = Some(fixed);
                break;
            }
        }
        self.all.get_mut(&found?)?.as_mut()
    }
}

impl Slice {
    fn new(program: &Program, fixed: Fixed) -> Option<Self> {
        let settings = program
            .names()
            .iter()
            .zip(&fixed)
            .filter_map(|(name, number)| Some(format!("{name} = {}", (*number)?)));
        let setting = settings.collect::<Vec<_>>().join(" and ");
        if setting.is_empty() {
            let game = pilesize::with_theorem(&grundy_laws::heaps::write(
                &program.greatest_take()?,
                &["n"],
            ))?;
            return Some(Self {
                fixed,
                setting,
                session: Session::new(&game),
                is_built_in: true,
                is_exact: true,
            });
        }
        let own = program.fix(&fixed)?;
        // Moves that make progress round a circle are measured on the whole rules.
        (own.descent().ends || own.recognise().is_some()).then_some(())?;
        let is_single = own
            .clauses()
            .iter()
            .all(|clause| clause.result.as_ref().is_some_and(|parts| parts.len() == 1));
        let (game, is_built_in) = game_of(own);
        Some(Self {
            fixed,
            setting,
            session: Session::new(&game),
            is_built_in,
            is_exact: is_single || !is_built_in,
        })
    }

    /// The part that `state` is in this slice.
    pub(super) fn part(&self, state: &[i64]) -> Part {
        let free = state::numbers(state)
            .into_iter()
            .zip(&self.fixed)
            .filter(|it| it.1.is_none())
            .map(|it| Nat::from(it.0));
        let parts = self.session.game.with_numbers(&free.collect::<Vec<_>>());
        parts.and_then(|mut parts| parts.pop()).expect("a slice has the other numbers of the state")
    }

    /// Parts of this slice, as parts of the whole rules.
    pub(super) fn lift(&self, parts: &[Part]) -> Vec<RulePart> {
        let lift = |part: &Part| {
            let own = if self.is_built_in {
                Some((vec![part.typed::<Nat>().into()], 1))
            } else {
                part.typed::<RulePart>().numbers()
            };
            let Some((free, copies)) = own else { return RulePart::Won };
            let mut free = free.into_iter();
            let number = |fixed: &Option<i64>| {
                fixed.map(|number| number.unsigned_abs().into()).or_else(|| free.next())
            };
            RulePart::Live(
                state::of(&self.fixed.iter().filter_map(number).collect::<Vec<_>>()),
                copies,
            )
        };
        parts.iter().map(lift).collect()
    }

    /// Whether this slice is the one to list the moves of its `part`. They are exact, or else too many to go through.
    pub(super) fn lists_moves(&self, part: &Part) -> bool {
        self.is_exact || *part.typed::<Nat>() > 1 << 16
    }

    /// The verdict on a lone `part`, unless this is a built-in game. That has its values, or its quotient.
    pub(super) fn decide(
        &mut self,
        part: Part,
        query: Query,
        budget: &Budget,
    ) -> Result<Option<Verdict<RulePart>>> {
        let (can, mut cx) = self.session.open(budget);
        let Some(theorem) = can.theorem.as_ref().filter(|_| self.is_exact) else { return Ok(None) };
        Ok(theorem.decide(&[part], query, &mut cx)?.map(
            |Verdict { outcome, value, winning, method }| Verdict {
                outcome,
                value,
                winning: winning.map(|step| Step { index: 0, to: self.lift(&step.to) }),
                method,
            },
        ))
    }

    pub(super) fn introduce(&self, out: &mut Explanation) {
        out.say(match self.setting.as_str() {
            "" => format!("These are the rules of `{}`.", self.session.game),
            setting => format!(
                "No move from here changes {setting}, so the other numbers are a game of their own."
            ),
        });
    }
}

/// Sees positions of rules as heaps of a built-in game, where all their parts are in one slice that is.
pub(crate) struct PlainHeaps {
    program: Arc<Program>,
    slices: Slices,
}

impl PlainHeaps {
    /// `None` unless `game` is of rules that may have such a slice.
    pub(crate) fn new(game: &Game) -> Option<Self> {
        let program = game.program.clone().filter(|program| !program.is_heap())?;
        Some(Self { slices: Slices::new(&program), program })
            .filter(|this| !this.slices.masks.is_empty())
    }

    /// The sum of all the numbers of `parts`.
    pub(crate) fn size(parts: &[Part]) -> u64 {
        let states = parts.iter().filter_map(|part| part.typed::<RulePart>().state());
        states.flatten().fold(0, |sum, &word| sum.saturating_add(word as u64))
    }

    fn slice(&mut self, state: &State) -> Option<&mut Slice> {
        self.slices.find(&self.program, state, false).filter(|slice| slice.is_built_in)
    }

    /// The heaps that `parts` are, one for each.
    pub(crate) fn position(&mut self, parts: &[Part]) -> Option<Position> {
        let (mut game, mut heaps) = (None::<Game>, Vec::new());
        for part in parts {
            let RulePart::Live(state, 1) = part.typed() else { return None };
            let slice = self.slice(state)?;
            game.get_or_insert_with(|| slice.session.game.clone())
                .is(&slice.session.game)
                .then_some(())?;
            heaps.push(slice.part(state));
        }
        Some(Position::of(&game?, heaps))
    }

    /// The parts that stand for `heaps`, which a move has made of `part`.
    pub(crate) fn lift(&mut self, part: &Part, heaps: &[Part]) -> Vec<Part> {
        let RulePart::Live(state, _) = part.typed() else { return Vec::new() };
        self.slice(state)
            .map_or_else(Vec::new, |slice| slice.lift(heaps).into_iter().map(Part::new).collect())
    }
}
