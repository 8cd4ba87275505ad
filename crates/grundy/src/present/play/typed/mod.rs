//! A move as a player types it: it is read, then resolved against the position, and if it is
//! illegal the player is told why.

mod read;
mod resolve;

use grundy_core::number::Nat;
use grundy_core::text::{Text, abridge};
use grundy_core::{Budget, Error, Result, parse};
use read::{Take, TypedTakes, separates, spelling};

use super::legal::Steps;
use crate::game::{Move, Part, Position, Step, Term};
use crate::solve::Options;

/// How many moves of each part are listed before a game's own test of one move is preferred.
const FEW: usize = 256;

type Listed = (usize, Step<Part>);

impl Position {
    /// Reads a move: as [`Move::short`] or [`Move::text`] has it, or as the next position's words.
    /// The error for an illegal move says why it is, and suggests others.
    ///
    /// ```
    /// let (position, budget) = ("kayles 7 3".parse::<grundy::Position>()?, grundy::Budget::unlimited());
    /// for typed in ["1:2(1,4)", "3 1 4", "take 2 from heap 1, leaving 1 and 4"] {
    ///     assert_eq!(position.read_move(typed, &budget)?.to.words(), ["1", "4", "3"]);
    /// }
    /// let error = position.read_move("2:5", &budget).unwrap_err();
    /// assert_eq!(error.message(), "heap 2 has only 3");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn read_move(&self, typed: &str, budget: &Budget) -> Result<Move> {
        let typed = Text::new(typed).trim();
        let Steps { steps, complete } = self.steps(FEW, 16 * FEW, budget)?;
        if steps.is_empty() {
            return Err(Error::input("there is no move to make: the game is over"));
        }
        let named = |steps: &[Listed]| self.named(&typed, steps, budget);
        if let Some(found) = named(&steps)? {
            return Ok(found);
        }
        let takes = self.read_takes(typed)?;
        let found = match &takes {
            Some(takes) => {
                self.by_takes(takes, budget)?.or_else(|| match self.ways(takes, &steps)[..] {
                    // The pieces may be left out where there is only one way to leave them.
                    [way] if complete && takes.pieces.is_none() => Some(way.clone()),
                    _ => None,
                })
            }
            None => self.by_words(typed, budget)?,
        };
        if let Some((term, step)) = found {
            return Ok(self.describe(term, &step));
        }
        let is_not_heaps = |term: &Term| term.heaps_shown().is_none();
        if !complete && takes.is_none() && self.terms.iter().any(is_not_heaps) {
            let many = Options::MAX_MOVES / 16;
            if let Some(found) = named(&self.steps(many, many, budget)?.steps)? {
                return Ok(found);
            }
        }
        Err(self.refusal(typed, takes.as_ref(), &steps, complete))
    }

    /// The move among `steps` that has this name.
    fn named(&self, typed: &str, steps: &[Listed], budget: &Budget) -> Result<Option<Move>> {
        let (loose, mut near) = (spelling(typed), None);
        for (term, step) in steps {
            budget.check()?;
            let mirrored = (step.to.len() > 1)
                .then(|| Step { to: step.to.iter().rev().cloned().collect(), ..*step });
            for step in [step].into_iter().chain(&mirrored).map(|step| self.describe(*term, step)) {
                if step.short == typed || step.text == typed {
                    return Ok(Some(step));
                }
                if near.is_none()
                    && [&step.short, &step.text].iter().any(|it| spelling(it) == loose)
                {
                    near = Some(step);
                }
            }
        }
        Ok(near)
    }

    /// The move that leaves this position, or else heaps of these sizes.
    fn by_words(&self, typed: Text<'_>, budget: &Budget) -> Result<Option<Listed>> {
        if let Some(next) = self.read_next(&typed)
            && let Some(found) = self.by_next_position(&next, budget)?
        {
            return Ok(Some(found));
        }
        match typed.pieces(separates).map(parse::natural).collect::<Result<Vec<_>>>() {
            Ok(sizes) => self.by_sizes(&sizes, typed, budget),
            Err(_) => Ok(None),
        }
    }

    /// The first heap that a move lowers, and by how much.
    fn taken(&self, (term, Step { index, to }): &Listed) -> Option<(usize, Nat)> {
        let term = &self.terms[*term];
        let (before, after) = (term.heaps_of(&term.parts[*index..=*index])?, term.heaps_of(to)?);
        if let [heap] = &before[..] {
            return Some((*index, heap.checked_sub(&after.iter().sum())?));
        }
        let falls = before.iter().zip(&after).map(|(before, after)| before.saturating_sub(after));
        falls.enumerate().find(|(_, amount)| !amount.is_zero())
    }

    /// The moves among `steps` that take just the amount typed, and leave several pieces.
    fn ways<'a>(&self, typed: &TypedTakes<'_>, steps: &'a [Listed]) -> Vec<&'a Listed> {
        let [Take { heap, amount, .. }] = &typed.takes[..] else { return Vec::new() };
        let fits = |step: &&Listed| {
            step.0 == typed.term
                && step.1.to.len() > 1
                && self.taken(step) == Some((*heap, amount.clone()))
        };
        steps.iter().filter(fits).collect()
    }

    /// Says why no move fits, and suggests some of `steps`.
    fn refusal(
        &self,
        typed: Text<'_>,
        takes: Option<&TypedTakes<'_>>,
        steps: &[Listed],
        complete: bool,
    ) -> Error {
        let (message, mut others) = match takes {
            Some(takes) => self.refuse_takes(takes, steps),
            None => (self.refuse_words(typed, steps), Vec::new()),
        };
        if others.is_empty() {
            others = steps.iter().collect();
        }
        let short = |(term, step): &&Listed| abridge(&self.describe(*term, step).short);
        let shown: Vec<String> = others.iter().take(8).map(short).collect();
        let more = if others.len() > shown.len() || !complete { "  ..." } else { "" };
        typed.error(message).with_hint(format!("you could play  {}{more}", shown.join("  ")))
    }

    /// The reason, and the moves that come nearest.
    fn refuse_takes<'a>(
        &self,
        typed: &TypedTakes<'_>,
        steps: &'a [Listed],
    ) -> (String, Vec<&'a Listed>) {
        let (Take { heap, amount, .. }, ways) = (&typed.takes[0], self.ways(typed, steps));
        let take = format!("{} from heap {}", amount.brief(), heap + 1);
        let message = match (&ways[..], &typed.pieces) {
            _ if typed.takes.len() > 1 => {
                "the rules do not allow taking those amounts in one move".to_owned()
            }
            ([_, ..], None) => format!("after taking {take}, say in brackets what is left"),
            (_, Some(_)) => {
                format!("the rules do not allow taking {take} and leaving those pieces")
            }
            ([], None) => format!("the rules do not allow taking {take}"),
        };
        let is_same_heap = |step: &&Listed| {
            step.0 == typed.term && self.taken(step).is_some_and(|(own, _)| own == *heap)
        };
        (message, if ways.is_empty() { steps.iter().filter(is_same_heap).collect() } else { ways })
    }

    fn refuse_words(&self, typed: Text<'_>, steps: &[Listed]) -> String {
        let amount = parse::natural(typed).ok().filter(|_| self.terms.len() == 1);
        let is_take = |step: &Listed| {
            step.1.to.len() == 1 && self.taken(step) == amount.clone().map(|amount| (0, amount))
        };
        if amount.is_some() && steps.iter().any(is_take) {
            format!("a bare number is the next position; to take it, type `1:{}`", &*typed)
        } else if self.read_next(&typed).is_some()
            && (!self.game().is_board() || typed.contains(['/', ' ']))
        {
            format!("no single move leads to {}", typed.quoted())
        } else {
            format!("{} is not a legal move here", typed.quoted())
        }
    }
}
