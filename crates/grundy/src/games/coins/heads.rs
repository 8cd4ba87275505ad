//! The coins that show heads, in one row or in a table, and their words.

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Result, parse};

use super::theorems::Runs;

/// The places at which a row changes between tails and heads, each after the number of its row, in order. A lone row is row 0.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Heads(Vec<[Nat; 2]>);

const NONE: &str = "none";
/// A longer run is written as a range.
const WRITTEN_OUT: u64 = 16;

impl Heads {
    /// These heads, with each of the `runs`, which are a row, a first place and a last, turned over.
    pub(super) fn turned(&self, runs: impl IntoIterator<Item = [Nat; 3]>) -> Self {
        let mut edges = self.0.clone();
        edges.extend(
            runs.into_iter().flat_map(|[row, first, last]| [[row.clone(), first], [row, last + 1]]),
        );
        edges.sort();
        Self(
            edges
                .chunk_by(|a, b| a == b)
                .filter(|alike| alike.len() % 2 == 1)
                .map(|alike| alike[0].clone())
                .collect(),
        )
    }

    pub(super) fn runs(&self) -> impl DoubleEndedIterator<Item = [Nat; 3]> {
        self.0
            .as_chunks()
            .0
            .iter()
            .map(|[[row, first], [_, end]]| [row.clone(), first.clone(), end - 1])
    }

    /// Each head, from the last.
    pub(super) fn each(&self) -> impl Iterator<Item = [Nat; 2]> {
        self.runs().rev().flat_map(|[row, first, last]| {
            std::iter::successors(Some(last), move |place| (*place > first).then(|| place - 1))
                .map(move |place| [row.clone(), place])
        })
    }

    pub(super) fn len(&self) -> Nat {
        self.runs().fold(Nat::ZERO, |count, [_, first, last]| count + last - first + 1)
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().flatten().map(|number| size_of::<Nat>() + number.heap_bytes()).sum()
    }

    pub(super) fn words(&self, has_rows: bool) -> Vec<String> {
        let run = |[row, first, last]: [Nat; 3]| {
            let start = if has_rows { format!("{row},") } else { String::new() };
            if &last - &first < WRITTEN_OUT {
                first.up_to(last).map(|place| format!("{start}{place}")).collect()
            } else {
                vec![format!("{start}{first}..{last}")]
            }
        };
        if self.0.is_empty() { vec![NONE.to_owned()] } else { self.runs().flat_map(run).collect() }
    }

    pub(super) fn read(words: &[Text<'_>], end: Text<'_>, has_rows: bool) -> Result<Self> {
        let example = if has_rows {
            "give the row and place of each head, as in `2,3 4,1`, or rows such as `htt/tth`"
        } else {
            "give the places of the heads, as in `1 4`, or a row such as `htth`"
        };
        let is_picture = |word: &Text<'_>| {
            word.bytes().all(|cell| b"htHT".contains(&cell) || has_rows && cell == b'/')
        };
        if words.is_empty() {
            return Err(end.error("the heads are missing").with_hint(example));
        }
        if words.iter().all(is_picture) {
            let text = words
                .iter()
                .map(|word| word.to_lowercase())
                .collect::<Vec<_>>()
                .join(if has_rows { "/" } else { "" });
            let rows = (u64::from(has_rows)..).zip(text.split('/'));
            let heads = rows.flat_map(|(row, cells)| {
                cells
                    .match_indices('h')
                    .map(move |(at, _)| [row, at as u64 + 1, at as u64 + 1].map(Nat::new))
            });
            return Ok(Self::default().turned(heads));
        }
        if let Some(bits) = words.iter().find(|word| {
            word.len() > 1
                && word.starts_with('0')
                && word.bytes().all(|byte| b"01".contains(&byte))
        }) {
            return Err(bits
                .error("this is ambiguous: it could be a place, or a row of coins")
                .with_hint(example));
        }
        let (mut words, mut runs) =
            (words.iter().copied().filter(|word| word.as_str() != NONE), Vec::new());
        while let Some(word) = words.next() {
            let row = if has_rows { parse::natural(word)? } else { Nat::ZERO };
            let word = if has_rows {
                words
                    .next()
                    .ok_or_else(|| end.error("the last head lacks its place").with_hint(example))?
            } else {
                word
            };
            let (first, last) = word.split_once("..").unwrap_or((word, word));
            let (first, last) = (parse::natural(first)?, parse::natural(last)?);
            if first > last || first.is_zero() && !has_rows {
                return Err(
                    word.error("places count from 1, and a range starts at its smaller end")
                );
            }
            runs.push(([row, first, last], word));
        }
        runs.sort_by(|a, b| a.0.cmp(&b.0));
        match runs
            .windows(2)
            .find(|pair| pair[0].0[0] == pair[1].0[0] && pair[0].0[2] >= pair[1].0[1])
        {
            Some(pair) => Err(pair[1].1.error("this head is given twice")),
            None => Ok(Self::default().turned(runs.into_iter().map(|it| it.0))),
        }
    }
}

/// Each of the `rows` with each of the `places`.
pub(super) fn block(rows: &Runs, places: &Runs) -> Vec<[Nat; 3]> {
    let rows = rows.iter().flat_map(|[first, last]| first.clone().up_to(last.clone()));
    rows.flat_map(|row| {
        places.iter().map(move |[first, last]| [row.clone(), first.clone(), last.clone()])
    })
    .collect()
}
