//! A numbered set of names, such as a graph's vertices, and the position words that stand for them.

use std::borrow::Cow;
use std::hash::BuildHasher;

use grundy_core::text::{Text, nearest};
use grundy_core::{Result, parse};
use hashbrown::{DefaultHashBuilder, HashTable};
use unicode_normalization::UnicodeNormalization;

/// Numbers below this are looked up in an array, which is several times quicker than hashing.
const SMALL: u64 = 1 << 24;

/// The word for the empty name, which DOT allows.
const NAMELESS: &str = "%00";

/// Names, numbered in the order in which they were met. `7` and `07` are different names, and the two
/// ways to spell `é` are one.
#[derive(Default)]
pub(crate) struct Names {
    text: String,
    ends: Vec<u32>,
    /// One more than the vertex of each small number, or 0.
    small: Vec<u32>,
    others: HashTable<Slot>,
    hasher: DefaultHashBuilder,
    /// The most spaces in one name.
    spaces: usize,
}

/// Holds enough of a short name to recognise it without a visit to the text.
struct Slot {
    head: u64,
    len: u32,
    vertex: u32,
}

/// The number that `name` is, if it is written in the one standard way.
pub(crate) fn number(name: &str) -> Option<u64> {
    parse::plain(name.as_bytes()).filter(|_| name.len() == 1 || !name.starts_with('0'))
}

#[inline]
fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

fn head(name: &str) -> u64 {
    name.bytes().take(8).fold(0, |head, byte| head << 8 | u64::from(byte))
}

fn slice<'a>(text: &'a str, ends: &[u32], vertex: u32) -> &'a str {
    let start = vertex.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &text[start as usize..ends[vertex as usize] as usize]
}

impl Names {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The memory that it holds, or will while its table next grows.
    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + 4 * (self.ends.len() + self.small.len()) + 40 * self.others.capacity()
    }

    pub(crate) fn name(&self, vertex: u32) -> &str {
        slice(&self.text, &self.ends, vertex)
    }

    #[inline]
    pub(crate) fn get(&self, name: &str) -> Option<u32> {
        if let Some(small) = number(name).filter(|&number| number < SMALL) {
            return self.small.get(small as usize)?.checked_sub(1);
        }
        let name = &*composed(name);
        let key = (head(name), name.len());
        let matches = |slot: &Slot| {
            (slot.head, slot.len as usize) == key
                && (name.len() <= 8 || self.name(slot.vertex) == name)
        };
        self.others.find(self.hasher.hash_one(name), matches).map(|slot| slot.vertex)
    }

    /// The vertex called `name`, which is added if it is new.
    #[inline]
    pub(crate) fn vertex(&mut self, name: &str) -> u32 {
        self.get(name).unwrap_or_else(|| self.add(&composed(name)))
    }

    fn add(&mut self, name: &str) -> u32 {
        let vertex = self.len() as u32;
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32);
        self.spaces = self.spaces.max(name.matches(' ').count());
        if let Some(small) = number(name).filter(|&number| number < SMALL) {
            self.small.resize(self.small.len().max(small as usize + 1), 0);
            self.small[small as usize] = vertex + 1;
        } else {
            let hash = |vertex| self.hasher.hash_one(slice(&self.text, &self.ends, vertex));
            let slot = Slot { head: head(name), len: name.len() as u32, vertex };
            self.others.insert_unique(hash(vertex), slot, |slot| hash(slot.vertex));
        }
        vertex
    }

    /// The number of each vertex, if every name is one.
    pub(crate) fn numbers(&self) -> Option<Vec<u64>> {
        (0..self.len() as u32).map(|vertex| number(self.name(vertex))).collect()
    }

    /// Every vertex: ascending if the names are numbers, and otherwise in the file's order.
    pub(crate) fn in_order(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.len() as u32).collect();
        if let Some(numbers) = self.numbers() {
            order.sort_unstable_by_key(|&vertex| numbers[vertex as usize]);
        }
        order
    }

    /// The name as one position word: what would split or end the word is escaped as in a URL.
    pub(crate) fn word(&self, vertex: u32) -> String {
        let (name, mut word) = (self.name(vertex), String::new());
        if name.is_empty() {
            return NAMELESS.to_owned();
        }
        for (at, c) in name.char_indices() {
            let misleads = at == 0 && (matches!(c, '\'' | '#') || name == "+");
            if misleads || matches!(c, '%' | '~' | '"') || c.is_whitespace() || c.is_control() {
                word.extend(c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")));
            } else {
                word.push(c);
            }
        }
        word
    }

    fn lookup(&self, word: &str) -> Option<u32> {
        let decoded = percent_encoding::percent_decode_str(word).decode_utf8_lossy();
        self.get(&decoded).or_else(|| self.get(if word == NAMELESS { "" } else { word }))
    }

    fn is_pair(&self, word: &str) -> bool {
        word.split_once('~').is_some_and(|(a, b)| self.lookup(a).and(self.lookup(b)).is_some())
    }

    /// The vertex that `word` stands for. The error suggests the nearest name.
    pub(crate) fn find(&self, word: Text<'_>) -> Result<u32> {
        self.lookup(&word).ok_or_else(|| {
            let some = || (0..self.len().min(20_000) as u32).map(|vertex| self.name(vertex));
            let like = some().find(|name| name.eq_ignore_ascii_case(&word)).or_else(|| {
                nearest(&word, some().filter(|name| (3..40).contains(&name.len())))
                    .filter(|_| number(&word).is_none())
            });
            let hint = match like {
                Some(name) => format!("did you mean {}?", Text::new(name).quoted()),
                None => {
                    let first: Vec<_> =
                        some().take(3).map(|name| Text::new(name).quoted()).collect();
                    format!("its vertices include {}", first.join(", "))
                }
            };
            word.error(format!("the graph has no vertex {}", word.quoted())).with_hint(hint)
        })
    }

    /// Regroups position words into one for each thing named. Unless every word is a name, a name
    /// with spaces may run over several words, and commas may separate names within one.
    pub(crate) fn regroup<'a>(&self, words: &[Text<'a>]) -> Vec<Text<'a>> {
        if words.iter().all(|word| self.lookup(word).is_some() || self.is_pair(word)) {
            return words.to_vec();
        }
        let (mut rest, mut grouped) = (words, Vec::new());
        while let Some(&first) = rest.first() {
            let runs = (0..rest.len().min(self.spaces.min(16) + 1)).rev();
            let name = runs
                .map(|last| (last, first.through(rest[last])))
                .find(|(_, run)| self.lookup(run).is_some());
            match name {
                Some((_, run)) => grouped.push(run),
                None if self.is_pair(&first) => grouped.push(first),
                None => grouped.extend(first.pieces(|c| matches!(c, ',' | ';' | '"'))),
            }
            rest = &rest[name.map_or(0, |(last, _)| last) + 1..];
        }
        grouped
    }
}
