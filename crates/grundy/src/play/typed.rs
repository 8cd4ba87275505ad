//! Reads a move as a player types it, and says what is wrong with an illegal one.

use grundy_core::number::{Nat, parse};
use grundy_core::text::{Text, abridge};
use grundy_core::{Budget, Error, ErrorKind, Result};

use super::legal::{Steps, options};
use crate::games::erased::Part;
use crate::games::family::Step;
use crate::games::{Term, theorem};
use crate::{Move, Options, Position};

/// How many moves of each part are listed before a game's own test of one move is preferred.
const FEW: usize = 256;

/// What `heap:amount` says, in numbers.
struct Takes<'a> {
    term: usize,
    /// Each heap from 0, with its amount and the words that gave them.
    amounts: Vec<(usize, Nat, Text<'a>)>,
    /// The pieces in brackets.
    pieces: Option<Vec<Nat>>,
}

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
        let named = |steps: &[(usize, Step<Part>)]| self.named(&typed, steps, budget);
        if let Some(found) = named(&steps)? {
            return Ok(found);
        }
        let takes = self.read_takes(typed)?;
        let found = match &takes {
            Some(takes) => self.by_takes(takes, budget)?,
            None => match self.by_next_position(&typed, budget)? {
                None => self.by_sizes(typed, budget)?,
                found => found,
            },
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
        self.refuse(typed, takes.as_ref(), &steps, complete)
    }

    /// The move among `steps` that has this name.
    fn named(
        &self,
        typed: &str,
        steps: &[(usize, Step<Part>)],
        budget: &Budget,
    ) -> Result<Option<Move>> {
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

    /// Reads `1:2`, `1:2,3:2`, `1:2(1,4)` or in a sum `2:1:3`; `None` if it is nothing of the kind.
    fn read_takes<'a>(&self, typed: Text<'a>) -> Result<Option<Takes<'a>>> {
        let Some((first, rest)) = typed.split_once(":") else { return Ok(None) };
        let number = |word: Text<'_>| parse::plain(word.trim().as_bytes()).map(|n| n as usize);
        let Some(first_number) = number(first) else { return Ok(None) };
        let (term, list) = match self.terms.len() {
            1 => (0, typed),
            games if !rest.contains(':') || !(1..=games).contains(&first_number) => {
                let error =
                    typed.error(format!("a move in a sum must name its game, from 1 to {games}"));
                return Err(error.with_hint("write game:heap:amount, as in `2:1:3`"));
            }
            _ => (first_number - 1, rest),
        };
        let Some(heaps) = self.terms[term].heaps_shown() else { return Ok(None) };
        let (list, pieces) = match list.split_once("(").filter(|(_, rest)| rest.ends_with(')')) {
            Some((list, pieces)) => {
                let pieces = pieces.slice(..pieces.len() - 1).pieces(separates);
                (list, Some(pieces.map(parse::natural).collect::<Result<_>>()?))
            }
            None => (list, None),
        };
        let mut amounts: Vec<(usize, Nat, Text<'a>)> = Vec::new();
        for word in list.pieces(separates) {
            let Some((heap, amount)) = word.split_once(":") else { return Ok(None) };
            let index = number(heap).and_then(|number| number.checked_sub(1));
            let Some(index) = index.filter(|&index| index < heaps.len()) else {
                return Err(heap.error(match heaps.len() {
                    1 => format!("there is no heap {}, only heap 1", abridge(&heap)),
                    last => {
                        format!("there is no heap {}; they run from 1 to {last}", abridge(&heap))
                    }
                }));
            };
            let taken = parse::natural(amount)?;
            if taken > heaps[index] {
                return Err(amount.error(match heaps[index].is_zero() {
                    true => format!("heap {} is empty", index + 1),
                    false => format!("heap {} has only {}", index + 1, heaps[index].brief()),
                }));
            }
            if amounts.iter().any(|(earlier, ..)| *earlier == index) {
                return Err(heap.error(format!("heap {} is named twice", index + 1)));
            }
            amounts.push((index, taken, word));
        }
        Ok((!amounts.is_empty()).then_some(Takes { term, amounts, pieces }))
    }

    fn by_takes(&self, takes: &Takes<'_>, budget: &Budget) -> Result<Option<(usize, Step<Part>)>> {
        let term @ Term { game, parts } = &self.terms[takes.term];
        let sizes = term.heaps_shown().unwrap_or_default();
        // Either each part is one heap, or one part has them all.
        let index = if parts.len() == 1 { 0 } else { takes.amounts[0].0 };
        let mut words = game.rules.words(&parts[index..=index]);
        let width = sizes.len() / parts.len();
        for (heap, amount, _) in &takes.amounts {
            match heap.checked_sub(index).filter(|&place| place < width) {
                Some(place) => words[place] = (&sizes[*heap] - amount).to_string(),
                None => return Ok(None),
            }
        }
        if let Some(pieces) = &takes.pieces {
            let (heap, amount, word) = &takes.amounts[0];
            let rest = &sizes[*heap] - amount;
            if words.len() > 1 {
                return Ok(None);
            } else if pieces.iter().sum::<Nat>() != rest {
                return Err(word.error(format!("the pieces must add up to {}", rest.brief())));
            }
            words = pieces.iter().map(Nat::to_string).collect();
        }
        let Ok(mut wanted) =
            game.position(&words).or_else(|_| game.position(&words[..width.min(words.len())]))
        else {
            return Ok(None);
        };
        let wanted = wanted.terms.remove(0).parts;
        let Some(to) = term.reach(index, &wanted, budget)? else {
            return Ok(None);
        };
        // Whatever else the move does, it must take from just the heaps that were named.
        let is_as_typed = width == 1
            || term.heaps_of(&to).zip(term.heaps_of(&wanted)).is_some_and(|(got, wanted)| {
                got.iter()
                    .zip(wanted)
                    .zip(&sizes)
                    .all(|((got, wanted), size)| *got.min(size) == wanted)
            });
        Ok(is_as_typed.then_some((takes.term, Step { index, to })))
    }

    fn by_next_position(
        &self,
        typed: &str,
        budget: &Budget,
    ) -> Result<Option<(usize, Step<Part>)>> {
        let Some(next) = self.read_next(typed) else { return Ok(None) };
        let (before, after): (Vec<_>, Vec<_>) =
            self.terms.iter().zip(&next).map(|(old, new)| (old.keys(), new.keys())).unzip();
        for (number, term) in self.terms.iter().enumerate() {
            let mut others = (0..before.len()).filter(|&other| other != number);
            if others.any(|other| sorted(&before[other]) != sorted(&after[other])) {
                continue;
            }
            // Of equal heaps, the one in the place where the words first differ is meant.
            let (before, after) = (&before[number], &after[number]);
            let first = before.iter().zip(after).take_while(|(old, new)| old == new).count();
            for index in (first..before.len()).chain(0..first) {
                budget.check()?;
                let mut added: Vec<usize> = (0..after.len()).collect();
                let mut kept =
                    before.iter().enumerate().filter(|&(at, key)| at != index && key != "0");
                let is_kept = |(_, key): (usize, &String)| {
                    added
                        .iter()
                        .position(|&at| after[at] == *key)
                        .map(|at| added.remove(at))
                        .is_some()
                };
                if !kept.all(is_kept) {
                    continue;
                }
                let (head, tail) = (&before[..index], &before[index + 1..]);
                if let Some(own) = after.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail))
                {
                    added = (index..index + own.len()).collect();
                }
                added.retain(|&at| after[at] != "0");
                let mut wanted: Vec<Part> =
                    added.iter().map(|&at| next[number].parts[at].clone()).collect();
                if let Some(mut empty) =
                    term.game.position(["0"]).ok().filter(|_| wanted.is_empty())
                {
                    wanted = empty.terms.remove(0).parts;
                }
                let to = term.reach(index, &wanted, budget)?;
                if let Some(to) = to.filter(|to| term.are_alike(to, &wanted)) {
                    // Pieces stay in the order in which they were typed.
                    let to = if to.len() > 1 && to.len() == wanted.len() { wanted } else { to };
                    return Ok(Some((number, Step { index, to })));
                }
            }
        }
        Ok(None)
    }

    /// The move that leaves heaps of these sizes, in a game whose words also hold a limit or the like.
    fn by_sizes(&self, typed: Text<'_>, budget: &Budget) -> Result<Option<(usize, Step<Part>)>> {
        let [term] = &self.terms[..] else { return Ok(None) };
        let sizes = typed.pieces(separates).map(parse::natural).collect::<Result<Vec<_>>>().ok();
        let both = sizes.zip(term.heaps_shown()).filter(|_| term.parts.len() == 1);
        let Some((sizes, takes)) =
            both.and_then(|(to, from)| theorem::takes(&from, &to).map(|takes| (to, takes)))
        else {
            return Ok(None);
        };
        let amounts: Vec<_> =
            takes.into_iter().map(|(heap, amount)| (heap, amount, typed)).collect();
        if amounts.is_empty() {
            return Ok(None);
        }
        let found = self.by_takes(&Takes { term: 0, amounts, pieces: None }, budget)?;
        Ok(found.filter(|(_, step)| term.heaps_of(&step.to).as_ref() == Some(&sizes)))
    }

    /// The terms of a position of the same games. Any later game's name may be left out.
    fn read_next(&self, typed: &str) -> Option<Vec<Term>> {
        let words: Vec<&str> = typed.split_whitespace().collect();
        let groups: Vec<String> =
            words.split(|&word| word == "+").map(|own| own.join(" ")).collect();
        let read = |(term, own): (&Term, &String)| {
            let name = format!("{} ", term.game.name());
            let own = own.strip_prefix(&name).unwrap_or(own);
            Some(term.game.position([own]).ok()?.terms.remove(0))
        };
        (groups.len() == self.terms.len())
            .then(|| self.terms.iter().zip(&groups).map(read).collect())?
    }

    /// Explains the refusal; or if `heap:amount` left out the pieces and there is one way, takes it.
    fn refuse(
        &self,
        typed: Text<'_>,
        takes: Option<&Takes<'_>>,
        steps: &[(usize, Step<Part>)],
        complete: bool,
    ) -> Result<Move> {
        let moves: Vec<Move> =
            steps.iter().map(|(term, step)| self.describe(*term, step)).collect();
        let starting = |start: String| -> Vec<&Move> {
            moves.iter().filter(|step| step.short.starts_with(&start)).collect()
        };
        let (mut message, mut others) = (None, Vec::new());
        if let Some(Takes { term, amounts, pieces }) = takes {
            let game = if self.terms.len() > 1 { format!("{}:", term + 1) } else { String::new() };
            let (heap, amount) = (amounts[0].0 + 1, &amounts[0].1);
            let ways = starting(format!("{game}{heap}:{amount}("));
            let take = format!("{} from heap {heap}", amount.brief());
            message = Some(match (&ways[..], pieces) {
                _ if amounts.len() > 1 => {
                    "the rules do not allow taking those amounts in one move".to_owned()
                }
                ([way], None) if complete => return Ok((*way).clone()),
                ([_, ..], None) => format!("after taking {take}, say in brackets what is left"),
                (_, Some(_)) => {
                    format!("the rules do not allow taking {take} and leaving those pieces")
                }
                ([], None) => format!("the rules do not allow taking {take}"),
            });
            others = if ways.is_empty() { starting(format!("{game}{heap}:")) } else { ways };
        }
        let is_amount = moves.iter().any(|step| step.short.strip_prefix("1:") == Some(&typed));
        let message = message.unwrap_or_else(|| match self.read_next(&typed) {
            _ if is_amount => {
                format!("a bare number is the next position; to take it, type `1:{}`", &*typed)
            }
            Some(_) if !self.game().is_board() || typed.contains(['/', ' ']) => {
                format!("no single move leads to {}", typed.quoted())
            }
            _ => format!("{} is not a legal move here", typed.quoted()),
        });
        if others.is_empty() {
            others = moves.iter().collect();
        }
        let shown: Vec<String> = others.iter().take(8).map(|step| abridge(&step.short)).collect();
        let more = if others.len() > shown.len() || !complete { "  ..." } else { "" };
        Err(typed.error(message).with_hint(format!("you could play  {}{more}", shown.join("  "))))
    }
}

impl Term {
    /// The sizes of all the heaps, if every part is made of heaps.
    fn heaps_shown(&self) -> Option<Vec<Nat>> {
        self.heaps_of(&self.parts)
    }

    fn heaps_of(&self, parts: &[Part]) -> Option<Vec<Nat>> {
        let mut sizes = Vec::new();
        for part in parts {
            let look = self.game.rules.look(part).filter(|look| !look.heaps().is_empty())?;
            sizes.extend_from_slice(look.heaps());
        }
        Some(sizes)
    }

    /// Each part in words.
    fn keys(&self) -> Vec<String> {
        self.keys_of(&self.parts)
    }

    fn keys_of(&self, parts: &[Part]) -> Vec<String> {
        parts
            .iter()
            .map(|part| self.game.rules.words(std::slice::from_ref(part)).join(" "))
            .collect()
    }

    fn are_alike(&self, these: &[Part], those: &[Part]) -> bool {
        sorted(&self.keys_of(these)) == sorted(&self.keys_of(those))
    }

    /// The option of part `index` that has the heaps of `wanted`: by the game's test, or in its list.
    fn reach(&self, index: usize, wanted: &[Part], budget: &Budget) -> Result<Option<Vec<Part>>> {
        let part = &self.parts[index];
        let untested = match self.game.rules.reach(part, wanted) {
            Err(error) if error.kind() == ErrorKind::OutOfReach => error,
            reached => return reached,
        };
        let (moves, complete) = options(&self.game, part, Options::MAX_MOVES, budget)?;
        for to in moves.iter() {
            budget.check()?;
            if self.are_alike(to, wanted) {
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

fn separates(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

/// The order of parts does not matter, and nor do empty heaps.
fn sorted(keys: &[String]) -> Vec<&String> {
    let mut keys: Vec<_> = keys.iter().filter(|&key| key != "0").collect();
    keys.sort_unstable();
    keys
}

/// Ignores letter case and spacing, and the order of the cells in `b2 a2`.
fn spelling(name: &str) -> Vec<String> {
    let lower = name.to_lowercase();
    let mut words: Vec<String> = lower
        .split(|c| separates(c) || c == '-')
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect();
    let is_cell = |word: &String| {
        let row = word.trim_start_matches(|c: char| c.is_ascii_lowercase());
        row.len() < word.len() && parse::plain(row.as_bytes()).is_some()
    };
    if words.iter().all(is_cell) {
        words.sort_unstable();
    }
    words
}
