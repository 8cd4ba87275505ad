//! What the words of a move say, whether or not the move is legal.

use grundy_core::number::Nat;
use grundy_core::text::{Text, abridge};
use grundy_core::{Result, parse};

use crate::game::{Position, Term};

/// What `heap:amount` says, in numbers.
pub(super) struct TypedTakes<'a> {
    pub(super) term: usize,
    pub(super) takes: Vec<Take<'a>>,
    /// The pieces in brackets.
    pub(super) pieces: Option<Vec<Nat>>,
}

pub(super) struct Take<'a> {
    /// Counted from 0.
    pub(super) heap: usize,
    pub(super) amount: Nat,
    pub(super) words: Text<'a>,
}

impl Position {
    /// Reads `1:2`, `1:2,3:2`, `1:2(1,4)`, `take 2` or in a sum `2:1:3`; `None` if it is nothing of
    /// the kind.
    pub(super) fn read_takes<'a>(&self, typed: Text<'a>) -> Result<Option<TypedTakes<'a>>> {
        let Some((first, rest)) = typed.split_once(":") else { return self.read_take(typed) };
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
        let mut takes: Vec<Take<'a>> = Vec::new();
        for word in list.pieces(separates) {
            let Some((heap, amount)) = word.split_once(":") else { return Ok(None) };
            let index = read_heap(heap, &heaps)?;
            let taken = read_amount(amount, index, &heaps)?;
            if takes.iter().any(|earlier| earlier.heap == index) {
                return Err(heap.error(format!("heap {} is named twice", index + 1)));
            }
            takes.push(Take { heap: index, amount: taken, words: word });
        }
        Ok((!takes.is_empty()).then_some(TypedTakes { term, takes, pieces }))
    }

    /// Reads `take 2 from heap 1`, or `take 2` if only one heap is left.
    fn read_take<'a>(&self, typed: Text<'a>) -> Result<Option<TypedTakes<'a>>> {
        let [term] = &self.terms[..] else { return Ok(None) };
        let Some(heaps) = term.heaps_shown() else { return Ok(None) };
        let words: Vec<_> = typed.pieces(char::is_whitespace).collect();
        let is = |word: Text<'_>, wanted| word.eq_ignore_ascii_case(wanted);
        let left: Vec<_> = (0..heaps.len()).filter(|&heap| !heaps[heap].is_zero()).collect();
        let heap = match (&words[..], &left[..]) {
            (&[take, _], &[only]) if is(take, "take") => only,
            (&[take, amount], [first, ..]) if is(take, "take") => {
                let hint = format!("write `take {} from heap {}`", abridge(&amount), first + 1);
                return Err(typed.error("say which heap to take from").with_hint(hint));
            }
            (&[take, _, from, noun, heap], _)
                if is(take, "take") && is(from, "from") && is(noun, "heap") =>
            {
                read_heap(heap, &heaps)?
            }
            _ => return Ok(None),
        };
        let take = Take { heap, amount: read_amount(words[1], heap, &heaps)?, words: typed };
        Ok(Some(TypedTakes { term: 0, takes: vec![take], pieces: None }))
    }

    /// The terms of a position of the same games. Any later game's name may be left out.
    pub(super) fn read_next(&self, typed: &str) -> Option<Vec<Term>> {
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
}

fn number(word: Text<'_>) -> Option<usize> {
    parse::plain(word.trim().as_bytes()).and_then(|number| number.try_into().ok())
}

/// The place among `heaps` of the one that has this number.
fn read_heap(word: Text<'_>, heaps: &[Nat]) -> Result<usize> {
    let index = number(word).and_then(|number| number.checked_sub(1));
    index.filter(|&index| index < heaps.len()).ok_or_else(|| {
        word.error(match heaps.len() {
            1 => format!("there is no heap {}, only heap 1", abridge(&word)),
            last => format!("there is no heap {}; they run from 1 to {last}", abridge(&word)),
        })
    })
}

/// An amount that the heap at `index` holds.
fn read_amount(word: Text<'_>, index: usize, heaps: &[Nat]) -> Result<Nat> {
    match parse::natural(word)? {
        taken if taken <= heaps[index] => Ok(taken),
        _ if heaps[index].is_zero() => Err(word.error(format!("heap {} is empty", index + 1))),
        _ => Err(word.error(format!("heap {} has only {}", index + 1, heaps[index].brief()))),
    }
}

pub(super) fn separates(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

/// Ignores letter case and spacing, and the order of the cells in `b2 a2`.
pub(super) fn spelling(name: &str) -> Vec<String> {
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
