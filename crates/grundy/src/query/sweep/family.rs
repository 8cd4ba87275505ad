//! Patterns that stand for whole families of games.

use std::io::Read;

use grundy_core::text::Text;
use grundy_core::{Result, parse};

use crate::game::Game;
use crate::games::octal;
use crate::input::decode::read_text;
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
        let pattern = Text::new(pattern).trim();
        let words = match pattern.split_once(":subsets") {
            Some((name, range)) => subsets(&name, range)?,
            None if pattern.contains('?') && !pattern.contains("->") => codes(pattern)?,
            None => vec![pattern.to_string()],
        };
        words.iter().map(|word| self.game(word)).collect()
    }

    /// Reads a text of up to 64 MiB with a game of single heaps or a pattern on each line, or in the
    /// first column of a table whose heading is `game`. Blank lines are skipped, and `#` starts a
    /// comment. `name` is for error messages.
    pub fn read_games(&self, input: impl Read, name: &str) -> Result<Vec<Game>> {
        let text = read_text(input, name, 1 << 26)?;
        let (mut games, mut delimiter) = (Vec::new(), None);
        for (number, line) in (1..).zip(text.lines()) {
            let row = line.split('#').next().unwrap_or_default().trim();
            if games.is_empty()
                && first_cell(row, row.matches(DELIMITERS).next()).eq_ignore_ascii_case("game")
            {
                delimiter = row.matches(DELIMITERS).next();
                continue;
            }
            let pattern = Text::new(first_cell(row, delimiter));
            let read = |own: Vec<Game>| match own.first().map(Sequence::new) {
                Some(Err(error)) => Err(pattern.error(error.message())),
                _ => Ok(own),
            };
            if !pattern.is_empty() {
                games.extend(
                    self.games(&pattern)
                        .and_then(read)
                        .map_err(|error| error.in_file(name, number))?,
                );
            }
            if games.len() > Sweep::MAX_GAMES {
                return Err(too_many(Text::new(line)).in_file(name, number));
            }
        }
        Ok(games)
    }
}

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// The first cell of a row, without the quotes that a spreadsheet puts round one with a comma.
fn first_cell<'a>(row: &'a str, delimiter: Option<&str>) -> &'a str {
    let quoted = |quote| Some(row.strip_prefix(quote)?.split_once(quote)?.0);
    let plain = delimiter.and_then(|delimiter| row.split(delimiter).next()).unwrap_or(row);
    quoted('"').or(quoted('\'')).unwrap_or(plain).trim_end_matches(DELIMITERS).trim()
}

fn too_many(pattern: Text<'_>) -> grundy_core::Error {
    pattern.error(format!("a sweep may have at most {} games", Sweep::MAX_GAMES))
}

fn codes(pattern: Text<'_>) -> Result<Vec<String>> {
    // With a digit for each `?`, any fault is in the same place.
    let example = pattern.replace('?', "0");
    if !octal::is_code(&example) {
        let error = pattern.error("`?` stands only for a digit of a code");
        return Err(
            error.with_hint("write `0.??7`, or for sets of amounts `subtract:subsets:1..7`")
        );
    }
    octal::read(Text::new(&example))?;
    let mut words = vec![String::new()];
    for (at, c) in pattern.char_indices() {
        let digits = match c {
            '?' if at == 0 => "04".to_owned(),
            '?' => "01234567".to_owned(),
            c => c.to_string(),
        };
        if words.len() * digits.chars().count() > Sweep::MAX_GAMES {
            return Err(too_many(pattern));
        }
        words = words
            .iter()
            .flat_map(|word| digits.chars().map(move |c| format!("{word}{c}")))
            .collect();
    }
    Ok(words)
}

/// The sets in order of size, and those of one size in dictionary order.
fn subsets(name: &str, rest: Text<'_>) -> Result<Vec<String>> {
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
    let mut words = Vec::new();
    for size in sizes {
        let mut set: Vec<u64> = (first..first + size).collect();
        loop {
            words.push(format!(
                "{name}:{}",
                set.iter().map(u64::to_string).collect::<Vec<_>>().join(",")
            ));
            let Some(at) = (0..set.len()).rfind(|&at| set[at] + (set.len() - at) as u64 <= last)
            else {
                break;
            };
            let next = set[at] + 1;
            (next..).zip(&mut set[at..]).for_each(|(next, amount)| *amount = next);
        }
    }
    Ok(words)
}
