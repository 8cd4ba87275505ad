//! Finds the legal move, if there is one, that does what was typed.

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Error, ErrorKind, Result};
use hashbrown::HashMap;

use super::read::{Take, TypedTakes};
use crate::game::{Part, Position, Step, Term, tuple};
use crate::present::play::legal::options;
use crate::solve::Options;

/// A move, with the number of its term.
pub(super) type Resolved = Option<(usize, Step<Part>)>;

impl Position {
    pub(super) fn by_takes(&self, typed: &TypedTakes<'_>, budget: &Budget) -> Result<Resolved> {
        let term @ Term { game, parts } = &self.terms[typed.term];
        let sizes = term.heaps_shown().unwrap_or_default();
        // Either each part is one heap, or one part has them all.
        let index = if parts.len() == 1 { 0 } else { typed.takes[0].heap };
        let Some(mut numbers) = game.numbers(&parts[index]) else { return Ok(None) };
        let width = sizes.len() / parts.len();
        for Take { heap, amount, .. } in &typed.takes {
            match heap.checked_sub(index).filter(|&place| place < width) {
                Some(place) => numbers[place] = &sizes[*heap] - amount,
                None => return Ok(None),
            }
        }
        if let Some(pieces) = &typed.pieces {
            let [rest] = &numbers[..] else { return Ok(None) };
            if pieces.iter().sum::<Nat>() != *rest {
                return Err(typed.takes[0]
                    .words
                    .error(format!("the pieces must add up to {}", rest.brief())));
            }
            numbers.clone_from(pieces);
        }
        let heaps_alone = || game.with_numbers(numbers.get(..width)?);
        let Some(wanted) = game.with_numbers(&numbers).or_else(heaps_alone) else {
            return Ok(None);
        };
        let Some(to) = term.reach(index, &wanted, budget)? else { return Ok(None) };
        // Whatever else the move does, it must take from just the heaps that were named.
        let is_as_typed = width == 1
            || term.heaps_of(&to).zip(term.heaps_of(&wanted)).is_some_and(|(got, wanted)| {
                got.iter()
                    .zip(wanted)
                    .zip(&sizes)
                    .all(|((got, wanted), size)| *got.min(size) == wanted)
            });
        Ok(is_as_typed.then_some((typed.term, Step { index, to })))
    }

    /// The move that leaves the terms `next`.
    pub(super) fn by_next_position(&self, next: &[Term], budget: &Budget) -> Result<Resolved> {
        let differs =
            |&at: &usize| !self.terms[at].are_alike(&self.terms[at].parts, &next[at].parts, budget);
        let changed: Vec<usize> = (0..next.len()).filter(differs).collect();
        for number in (0..next.len()).filter(|number| changed.iter().all(|at| at == number)) {
            if let Some(step) = self.terms[number].step_to(&next[number].parts, budget)? {
                return Ok(Some((number, step)));
            }
        }
        Ok(None)
    }

    /// The move that leaves heaps of these sizes, in a game whose words also hold a limit or the like.
    pub(super) fn by_sizes(
        &self,
        sizes: &[Nat],
        words: Text<'_>,
        budget: &Budget,
    ) -> Result<Resolved> {
        let [term] = &self.terms[..] else { return Ok(None) };
        let takes = term
            .heaps_shown()
            .filter(|_| term.parts.len() == 1)
            .and_then(|from| tuple::takes(&from, sizes));
        let Some(takes) = takes.filter(|takes| !takes.is_empty()) else { return Ok(None) };
        let takes = takes.into_iter().map(|(heap, amount)| Take { heap, amount, words }).collect();
        let found = self.by_takes(&TypedTakes { term: 0, takes, pieces: None }, budget)?;
        Ok(found.filter(|(_, step)| term.heaps_of(&step.to).as_deref() == Some(sizes)))
    }
}

impl Term {
    /// The move that turns this term's parts into `after`, in any order.
    fn step_to(&self, after: &[Part], budget: &Budget) -> Result<Option<Step<Part>>> {
        let (before, empty) = (&self.parts, self.empty_heap(budget));
        let counts = |part: &&Part| Some(*part) != empty.as_ref();
        // Of equal heaps, the one in the place where the two first differ is meant.
        let first = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        for index in (first..before.len()).chain(0..first) {
            budget.check()?;
            let (head, tail) = (&before[..index], &before[index + 1..]);
            let in_place = after.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
            let Some(added) = in_place
                .map(<[_]>::to_vec)
                .or_else(|| without(after, head.iter().chain(tail).filter(counts)))
            else {
                continue;
            };
            let mut wanted: Vec<Part> = added.iter().filter(counts).cloned().collect();
            wanted.extend(empty.clone().filter(|_| wanted.is_empty()));
            let to = self.reach(index, &wanted, budget)?;
            if let Some(to) = to.filter(|to| self.are_alike(to, &wanted, budget)) {
                // Pieces stay in the order in which they were typed.
                let to = if to.len() > 1 && to.len() == wanted.len() { wanted } else { to };
                return Ok(Some(Step { index, to }));
            }
        }
        Ok(None)
    }

    /// The heap of 0, if this is a game of heaps in which it has no move. It may be left unsaid.
    fn empty_heap(&self, budget: &Budget) -> Option<Part> {
        let empty =
            self.game.with_numbers(&[Nat::ZERO]).filter(|_| self.game.facts().heaps_add)?.pop()?;
        self.game.is_terminal(&empty, budget).then_some(empty)
    }

    /// The sizes of all the heaps, if every part is made of heaps.
    pub(super) fn heaps_shown(&self) -> Option<Vec<Nat>> {
        self.heaps_of(&self.parts)
    }

    pub(super) fn heaps_of(&self, parts: &[Part]) -> Option<Vec<Nat>> {
        let mut sizes = Vec::new();
        for part in parts {
            let look = self.game.look(part).filter(|look| !look.heaps().is_empty())?;
            sizes.extend_from_slice(look.heaps());
        }
        Some(sizes)
    }

    /// The order of parts does not matter, and nor do empty heaps.
    fn are_alike(&self, these: &[Part], those: &[Part], budget: &Budget) -> bool {
        are_alike(these, those, self.empty_heap(budget).as_ref())
    }

    /// The option of part `index` that has the heaps of `wanted`: by the game's test, or in its list.
    fn reach(&self, index: usize, wanted: &[Part], budget: &Budget) -> Result<Option<Vec<Part>>> {
        let part = &self.parts[index];
        let untested =
            match self.game.can.legality.as_ref().map(|legality| legality.reach(part, wanted)) {
                None => Error::out_of_reach(
                    "this game checks a move only against the list of its moves",
                ),
                Some(Err(error)) if error.kind() == ErrorKind::OutOfReach => error,
                Some(reached) => return reached,
            };
        let (moves, complete) = options(&self.game, part, Options::MAX_MOVES, budget)?;
        let empty = self.empty_heap(budget);
        for to in moves.iter() {
            budget.check()?;
            if are_alike(to, wanted, empty.as_ref()) {
                return Ok(Some(to.to_vec()));
            }
        }
        if complete {
            Ok(None)
        } else {
            Err(untested.with_hint("there are too many moves to list"))
        }
    }
}

fn are_alike(these: &[Part], those: &[Part], empty: Option<&Part>) -> bool {
    let counts = |part: &&Part| Some(*part) != empty;
    without(these, those.iter().filter(counts))
        .is_some_and(|rest| !rest.iter().any(|part| counts(&part)))
}

/// `parts` in their order, less the first copy of each of `removed`, if they are all there.
fn without<'a>(parts: &[Part], removed: impl Iterator<Item = &'a Part>) -> Option<Vec<Part>> {
    let mut owed: HashMap<&Part, usize> = HashMap::new();
    removed.for_each(|part| *owed.entry(part).or_default() += 1);
    let mut rest = Vec::new();
    for part in parts {
        match owed.get_mut(part) {
            Some(count @ 1..) => *count -= 1,
            _ => rest.push(part.clone()),
        }
    }
    owed.values().all(|&count| count == 0).then_some(rest)
}
