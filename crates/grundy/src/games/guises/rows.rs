//! Rows of cells, such as `IIXII`, in which each run of certain characters is a heap and a move takes neighbouring cells.

use std::ops::Range;
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Error, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::ruleset::{Moves, Ruleset};

use super::{heap, refuse_cycles, session};
use crate::game::{
    Builder, Context, Definition, Description, Explanation, Facts, Game, Guise, Method, Part,
    PartOptions, Step, Valued, Values,
};

/// `plain`, played on rows in which the characters `counters` are what the moves take.
pub(crate) fn rows(plain: &Game, counters: &str) -> Result<Game> {
    let only_splits = matches!(plain.pattern(), Some(MovePattern::Code(code)) if code.digit(0) > 0 || code.parts() > 2);
    if !plain.facts().heaps_add || plain.can_win() || only_splits {
        return Err(Error::input(format!(
            "the moves of `{plain}` do not just take neighbouring cells, so it has no rows"
        )));
    }
    if counters.is_empty() || counters.contains(char::is_whitespace) {
        return Err(Error::input("name the characters that make up a heap, without spaces"));
    }
    let facts = Facts {
        is_row: true,
        keeps_commas: true,
        digits_draw: true,
        width: Some(1),
        ..Facts::default()
    };
    let rules = Rows { plain: plain.clone(), counters: counters.to_owned() };
    Ok(plain
        .in_guise(&format!("in rows of {counters}"), Builder::new(rules, facts).values().guise()))
}

struct Rows {
    plain: Game,
    counters: String,
}

type Row = Arc<[char]>;

impl Rows {
    fn is_counter(&self, cell: char) -> bool {
        self.counters.contains(cell)
    }

    fn runs(&self, row: &[char]) -> Vec<Range<usize>> {
        let mut start = 0;
        let stretches = row.split(|&cell| !self.is_counter(cell)).map(|run| {
            start += run.len() + 1;
            start - run.len() - 1..start - 1
        });
        stretches.filter(|run| !run.is_empty()).collect()
    }

    /// The cells that a move may take from `run` to leave the heaps `to`: from either end, or with either heap first.
    fn cuts(&self, run: &Range<usize>, to: &[Part]) -> Result<Vec<Range<usize>>> {
        let sizes = self.plain.heap_sizes(to).map(|sizes| {
            sizes
                .iter()
                .map(|size| size.at_most(run.len()))
                .filter(|&size| size > 0)
                .collect::<Vec<_>>()
        });
        let (a, b) = match sizes.as_deref() {
            Some(&[]) => (0, 0),
            Some(&[a]) => (a, 0),
            Some(&[a, b]) => (a, b),
            _ => (run.len(), 0),
        };
        if a + b >= run.len() {
            let error = Error::input(format!(
                "a move of `{}` does not just take neighbouring cells, so it has no rows",
                self.plain
            ));
            return Err(error.with_hint("give the sizes of the heaps"));
        }
        let mut cuts = vec![
            run.start + a.min(b)..run.end - a.max(b),
            run.start + a.max(b)..run.end - a.min(b),
        ];
        cuts.dedup();
        Ok(cuts)
    }

    /// An empty cell looks like the first that the row has.
    fn without(&self, row: &[char], cut: Range<usize>) -> Row {
        let is_usual =
            |cell: &char| matches!((self.counters.as_str(), cell), ("+", '-') | ("1", '0'));
        let others = ['-', '0'].into_iter().filter(is_usual).chain(['.', '_', '-']).chain('a'..);
        let empty =
            row.iter().copied().chain(others).find(|&cell| !self.is_counter(cell)).unwrap_or(' ');
        row.iter()
            .enumerate()
            .map(|(at, &cell)| if cut.contains(&at) { empty } else { cell })
            .collect()
    }

    fn values(&self, row: &[char], cx: &mut Context<'_>) -> Result<Vec<Valued>> {
        let (budget, mut meter) = (cx.budget, cx.budget.meter());
        let value = |part: Part| {
            meter.spend(64).and_then(|()| refuse_cycles(&self.plain, &part, cx))?;
            session(&self.plain, cx).value(&part, budget)
        };
        self.heaps(row)?.into_iter().map(value).collect()
    }

    fn heaps(&self, row: &[char]) -> Result<Vec<Part>> {
        self.runs(row).iter().map(|run| heap(&self.plain, run.len().into())).collect()
    }
}

impl Ruleset for Rows {
    type Position = Row;

    fn moves(&self, row: &Row, moves: &mut Moves<Row>) -> Result<()> {
        for (run, part) in self.runs(row).iter().zip(self.heaps(row)?) {
            for to in self.plain.moves(&part, moves.budget())?.iter() {
                self.cuts(run, to)?
                    .into_iter()
                    .try_for_each(|cut| moves.push(self.without(row, cut)))?;
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, row: &Row) -> usize {
        16 + 4 * row.len()
    }
}

impl Definition<Row> for Rows {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Row>> {
        if words.is_empty() {
            let counter = self.counters.chars().next().unwrap_or_default();
            return Err(end.error("the row is missing").with_hint(format!(
                "give its cells as one word, such as `{counter}{counter}.{counter}`"
            )));
        }
        let has_digits = self.counters.contains(|c: char| c.is_ascii_digit());
        let is_size = |word: &&Text<'_>| {
            !has_digits
                && word.bytes().all(|byte| byte.is_ascii_digit())
                && word.bytes().any(|byte| byte != b'0')
        };
        if let Some(size) = words.iter().find(is_size) {
            let error = size.error(
                "this is ambiguous: it could be the size of a heap, or a row with no counters",
            );
            return Err(error.with_hint("with `--row`, write every heap as a row"));
        }
        words
            .iter()
            .map(|word| word.charge(4 * word.len()).map(|()| word.chars().collect()))
            .collect()
    }

    fn write(&self, rows: &[Row]) -> Vec<String> {
        rows.iter().map(|row| row.iter().collect()).collect()
    }

    fn describe(&self, rows: &[Row], Step { index, to }: &Step<Row>) -> Description {
        let mut taken = (1..)
            .zip(rows[*index].iter().zip(to[0].iter()))
            .filter(|(_, (was, is))| was != is)
            .map(|it| it.0);
        let first: usize = taken.next().unwrap_or_default();
        let (text, short) = match taken.last() {
            None => (format!("take cell {first}"), first.to_string()),
            Some(last) if last == first + 1 => {
                (format!("take cells {first} and {last}"), format!("{first}-{last}"))
            }
            Some(last) => (format!("take cells {first} to {last}"), format!("{first}-{last}")),
        };
        match rows.len() {
            1 => Description { text, short: Some(short) },
            _ => Description {
                text: format!("{text} of row {}", index + 1),
                short: Some(format!("{}:{short}", index + 1)),
            },
        }
    }
}

impl Values<Row> for Rows {
    fn value(&self, row: &Row, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let add = |(sum, known): Valued, (value, method): Valued| {
            (sum.plus(&value), if known == Method::Guess { known } else { method })
        };
        Ok(Some(self.values(row, cx)?.into_iter().fold((Value::ZERO, Method::NoMove), add)))
    }

    fn moves_to(
        &self,
        row: &Row,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Row>>> {
        let (values, budget, mut found) = (self.values(row, cx)?, cx.budget, Found::new(limit));
        let change = values.iter().fold(target.clone(), |sum, (value, _)| sum.plus(value));
        for ((run, part), (value, _)) in self.runs(row).iter().zip(self.heaps(row)?).zip(values) {
            for to in session(&self.plain, cx)
                .moves_to(&part, &value.plus(&change), usize::MAX, budget)?
                .moves
            {
                budget.check()?;
                self.cuts(run, &to)?
                    .into_iter()
                    .for_each(|cut| found.add(|| vec![self.without(row, cut)]));
            }
        }
        Ok(Some(found))
    }

    fn explain_value(&self, row: &Row, cx: &mut Context<'_>, out: &mut Explanation) -> Result<()> {
        let sizes = self.runs(row).iter().map(|run| Nat::from(run.len())).collect();
        explain_heaps("Each run of cells is a heap of its own.", sizes, self.values(row, cx)?, out);
        Ok(())
    }
}

/// Says why a row is a sum of heaps, and shows them.
pub(super) fn explain_heaps(
    reason: &str,
    sizes: Vec<Nat>,
    values: Vec<Valued>,
    out: &mut Explanation,
) {
    const ROWS: usize = 16;
    out.say(format!("{reason} The xor of their values is the value of the whole."));
    let mut rows = vec![vec!["heap".to_owned(), "value".to_owned()]];
    rows.extend(
        sizes
            .iter()
            .zip(&values)
            .take(ROWS)
            .map(|(size, (value, _))| vec![size.to_string(), value.to_string()]),
    );
    rows.extend((sizes.len() > ROWS).then(|| vec![format!("and {} more", sizes.len() - ROWS)]));
    out.table(rows, Vec::new());
}

impl Guise<Row> for Rows {
    fn unmask(&self, row: &Row) -> Result<Vec<Part>> {
        self.heaps(row)
    }

    fn lift(&self, row: &Row, place: usize, to: &[Part]) -> Result<Vec<Vec<Row>>> {
        Ok(self
            .cuts(&self.runs(row)[place], to)?
            .into_iter()
            .map(|cut| vec![self.without(row, cut)])
            .collect())
    }
}
