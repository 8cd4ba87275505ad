//! Patterns that stand for whole families of games.

use std::io::Read;

use grundy_core::budget::Tab;
use grundy_core::text::Text;
use grundy_core::{Result, parse};

use super::list::each_cell;
use crate::game::Game;
use crate::games::octal;
use crate::input::decode::read_text;
use crate::input::table::unquote;
use crate::notation::Notation;
use crate::query::sequence::Sequence;
use crate::query::sweep::Sweep;

impl Notation {
    /// The games that `pattern` stands for. In a code, `?` is any octal digit, or before the point
    /// 0 or 4. `subtract:subsets:1..5` is every set of amounts from 1 to 5, and
    /// `subtract:subsets:1..9:3` those of three amounts; `all-but:` takes the same. Any other word
    /// is one game.
    ///
    /// ```
    /// let notation = grundy::Notation::new();
    /// assert_eq!(notation.games("0.?7")?[7].name(), "0.77");
    /// assert_eq!(notation.games("subtract:subsets:1..9:3")?.len(), 84);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn games(&self, pattern: &str) -> Result<Vec<Game>> {
        let mut games = Vec::new();
        self.each_game(pattern, |game| {
            games.push(game);
            Ok(())
        })?;
        Ok(games)
    }

    /// As [`Notation::games`], without keeping them.
    pub fn each_game(
        &self,
        pattern: &str,
        mut visit: impl FnMut(Game) -> Result<()>,
    ) -> Result<()> {
        let (pattern, budget) = (Text::new(pattern).trim(), self.budget());
        let mut visit =
            |word: &str| budget.check().and_then(|()| self.game(word)).and_then(&mut visit);
        match pattern.split_once(":subsets") {
            Some((name, range)) => subsets(&name, range, &mut visit),
            None if !wildcards(&pattern).is_empty() && !pattern.contains("->") => {
                codes(pattern, &mut visit)
            }
            None => visit(&pattern),
        }
    }

    /// Reads a text of up to 64 MiB with a game of single heaps or a pattern on each line, or in the
    /// column `game` or `code` of a table. Blank lines are skipped, and `#` starts a comment. `name` is for error messages.
    pub fn read_games(&self, input: impl Read, name: &str) -> Result<Vec<Game>> {
        let mut games = Vec::new();
        self.read_each_game(input, name, |game| {
            games.push(game);
            Ok(())
        })?;
        Ok(games)
    }

    /// As [`Notation::read_games`], without keeping them.
    pub fn read_each_game(
        &self,
        input: impl Read,
        name: &str,
        mut visit: impl FnMut(Game) -> Result<()>,
    ) -> Result<()> {
        let (text, mut count) = (read_text(input, name, 1 << 26, &Tab::new(&self.budget()))?, 0);
        let file = Text::in_file(&text, Some(name));
        each_cell(file, |cell| {
            let pattern = unquote(&cell);
            let add = |game: Game| {
                Sequence::new(&game).map_err(|error| Text::new(&pattern).error(error.message()))?;
                count += 1;
                if count > Sweep::MAX_GAMES {
                    Err(too_many(Text::new(&pattern)))
                } else {
                    visit(game)
                }
            };
            self.each_game(&pattern, add)
                .map_err(|error| error.in_file(name, cell.span().line.unwrap_or_default()))
        })
    }
}

fn too_many(pattern: Text<'_>) -> grundy_core::Error {
    pattern.error(format!("a sweep may have at most {} games", Sweep::MAX_GAMES))
}

/// The places of the `?` that stand for digits. One in braces is a modifier.
fn wildcards(pattern: &str) -> Vec<usize> {
    let is_braced =
        |at: usize| pattern[..at].matches('{').count() > pattern[..at].matches('}').count();
    pattern.match_indices('?').map(|it| it.0).take(64).filter(|&at| !is_braced(at)).collect()
}

fn codes(pattern: Text<'_>, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    let (places, mut word) = (wildcards(&pattern), pattern.to_string());
    let digits = |at: usize| if at == 0 { "04" } else { "01234567" };
    // With a digit for each `?`, any fault is in the same place.
    places.iter().for_each(|&at| word.replace_range(at..=at, "0"));
    if !octal::is_code(&word) {
        let error = pattern.error("`?` stands only for a digit of a code");
        return Err(
            error.with_hint("write `0.??7`, or for sets of amounts `subtract:subsets:1..7`")
        );
    }
    octal::by_code(Text::new(&word))?;
    let count = places.iter().fold(1usize, |count, &at| count.saturating_mul(digits(at).len()));
    if count > Sweep::MAX_GAMES {
        return Err(too_many(pattern));
    }
    for mut number in 0..count {
        for &at in places.iter().rev() {
            let digit = number % digits(at).len();
            word.replace_range(at..=at, &digits(at)[digit..=digit]);
            number /= digits(at).len();
        }
        visit(&word)?;
    }
    Ok(())
}

/// The sets in order of size, and those of one size in dictionary order.
fn subsets(name: &str, rest: Text<'_>, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    const MAX_SIZE: u64 = 32;
    let advise = |error: grundy_core::Error| {
        error.with_hint(
            "write `subtract:subsets:1..7`, or for sets of three `subtract:subsets:1..20:3`",
        )
    };
    let pieces: Vec<_> = rest.pieces(|c| c == ':').collect();
    let ends =
        pieces.first().filter(|_| pieces.len() <= 2).and_then(|range| range.split_once(".."));
    let (first, last) = ends.ok_or_else(|| advise(rest.error("this is not a range of amounts")))?;
    let number = |word: Text<'_>, what| {
        parse::positive(word, what)
            .map_err(advise)?
            .to_u64()
            .filter(|n| n >> 32 == 0)
            .ok_or_else(|| too_many(word))
    };
    let (first, last) = (number(first, "an amount")?, number(last, "an amount")?);
    let count = (last + 1).saturating_sub(first);
    let size = pieces.get(1).map(|&size| number(size, "the size of a set")).transpose()?;
    let sizes = size.map_or(1..=count, |size| size..=size);
    if count == 0 || *sizes.end() > count {
        return Err(advise(rest.error("there is no such set in this range")));
    }
    let ways =
        |size: u64| (0..size).map(|at| (count - at) as f64 / (at + 1) as f64).product::<f64>();
    if *sizes.end() > MAX_SIZE
        || sizes.clone().map(ways).sum::<f64>().round() > Sweep::MAX_GAMES as f64
    {
        return Err(too_many(rest));
    }
    for size in sizes {
        let mut set: Vec<u64> = (first..first + size).collect();
        loop {
            visit(&format!(
                "{name}:{}",
                set.iter().map(u64::to_string).collect::<Vec<_>>().join(",")
            ))?;
            let Some(at) = (0..set.len()).rfind(|&at| set[at] + (set.len() - at) as u64 <= last)
            else {
                break;
            };
            let next = set[at] + 1;
            (next..).zip(&mut set[at..]).for_each(|(next, amount)| *amount = next);
        }
    }
    Ok(())
}
