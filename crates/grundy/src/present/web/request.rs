//! A request of the web API. What is far too large to read is refused first, and reading the rest is charged to its budget.

use std::hash::{BuildHasher, RandomState};

use grundy_core::text::Text;
use grundy_core::{Budget, Convention, Error, Result, parse};
use serde::Deserialize;

use crate::game::{Game, Position};
use crate::notation::Notation;
use crate::present::play::{Level, Question};

const MAX_BYTES: usize = 1 << 16;
const MAX_TERMS: usize = 8;
/// A power is the one way to write a long number in a short text.
const MAX_POWERS: usize = 64;
/// A game's parameter is also written out, which costs as much as this many powers.
const PARAMETER_COST: usize = 16;
/// The most memory that the parts of a position may hold, which is some 20,000 digits and a few
/// hundred heaps.
const MAX_POSITION_BYTES: usize = 1 << 15;
/// Reading stops at this much memory, long before it has made many long numbers.
const MAX_READING_BYTES: u64 = 1 << 19;

/// A number, or text that spells one or holds several words.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number below 2^64, or a string")]
pub(super) enum Word {
    Number(u64),
    Text(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of strings and whole numbers from 0, or one string")]
pub(super) enum Words {
    List(Vec<Word>),
    One(Word),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub(super) struct Request {
    game: Option<String>,
    position: Option<Words>,
    start: Option<Words>,
    misere: bool,
    pub(super) moves: Option<Word>,
    pub(super) value: bool,
    pub(super) explain: bool,
    pub(super) players: Option<Word>,
    pub(super) from: Option<Word>,
    pub(super) to: Option<Word>,
    pub(super) wrap: bool,
    pub(super) dark: bool,
    pub(super) width: Option<Word>,
    #[serde(rename = "move")]
    pub(super) step: Option<Words>,
    pub(super) answer: Option<Words>,
    pub(super) level: Level,
    seed: Option<Word>,
    number: Option<Word>,
    pub(super) question: Option<Question>,
    pub(super) seconds: f64,
    pub(super) guess: bool,
    pub(super) values: bool,
    pub(super) heaps: Option<Word>,
    #[serde(rename = "where")]
    pub(super) condition: Option<String>,
    pub(super) check: Option<String>,
    pub(super) rank: Option<String>,
    pub(super) emit: Option<String>,
    pub(super) certificate: bool,
    pub(super) of_value: Option<Word>,
    pub(super) count: bool,
    pub(super) sum: Option<String>,
    #[serde(rename = "mod")]
    pub(super) modulus: Option<Word>,
    row: Option<String>,
    pub(super) kind: Vec<u32>,
    other: Option<String>,
    #[serde(skip)]
    notation: Notation,
}

impl Word {
    fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

impl Words {
    fn texts(&self) -> Vec<String> {
        match self {
            Self::List(words) => words.iter().map(Word::text).collect(),
            Self::One(word) => vec![word.text()],
        }
    }
}

fn too_large() -> Error {
    Error::input("this position is too large for a request")
        .with_hint("keep to about 300 heaps and 20,000 digits")
}

fn unless_too_large(error: Error) -> Error {
    if error.kind() == grundy_core::ErrorKind::OutOfMemory { too_large() } else { error }
}

fn missing(field: &str) -> Error {
    Error::input(format!("the field `{field}` is missing"))
}

/// Refuses words that could spell very many digits or games.
fn screen(words: &[String]) -> Result<()> {
    let (mut powers, mut terms) = (0, 1);
    for word in words {
        let bytes = word.as_bytes();
        let is_power = |pair: &&[u8]| {
            matches!(pair, [b'^', _] | [b'*', b'*'] | [b'0'..=b'9' | b'.', b'e' | b'E'])
        };
        let cost = if word.contains(':') { PARAMETER_COST } else { 1 };
        powers += cost * bytes.windows(2).filter(is_power).count();
        // In rules a lone `+` is an addition, and only a game with a parameter costs much.
        let pieces = word.split_whitespace().filter(|&piece| piece == "+").count();
        terms += if word.contains("->") { pieces.min(word.matches(':').count()) } else { pieces };
    }
    let limit = if powers > MAX_POWERS {
        format!("{MAX_POWERS} powers, or {} in a game's parameter", MAX_POWERS / PARAMETER_COST)
    } else if terms > MAX_TERMS {
        format!("{MAX_TERMS} games in a sum")
    } else {
        return Ok(());
    };
    Err(Error::input(format!("a request may have at most {limit}"))
        .with_hint("the command has no such limit"))
}

impl Request {
    /// JSON numbers are exact only below this.
    pub(super) const MAX_HEAP: u64 = (1 << 53) - 1;

    /// A number of up to 100 digits.
    pub(super) fn large(
        &self,
        field: &str,
        word: &Option<Word>,
    ) -> Result<Option<num_bigint::BigUint>> {
        let number = word.as_ref().map(|word| Notation::new().number(&word.text())).transpose()?;
        if number.as_ref().is_some_and(|number| number.bits() > 333) {
            return Err(Error::input(format!("the field `{field}` may have at most 100 digits")));
        }
        Ok(number)
    }

    pub(super) fn read(json: &str, budget: &Budget) -> Result<Self> {
        if json.len() > MAX_BYTES {
            return Err(Error::input(format!("a request may have at most {MAX_BYTES} bytes")));
        }
        let json = json.trim_start_matches('\u{feff}');
        if !json.trim_start().starts_with('{') {
            return Err(Text::new(json).char_at(0).error("a request must be a JSON object"));
        }
        let request: Self = serde_json::from_str(json).map_err(|cause| {
            let line = json.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
            let starts = line.char_indices().map(|(at, _)| at);
            let at = starts.take_while(|&at| at < cause.column()).last().unwrap_or(0);
            Text::new(line).char_at(at).error(format!("the request is malformed: {cause}"))
        })?;
        let notation = Notation::new()
            .with_budget(&budget.clone().with_memory(budget.free_memory().min(MAX_READING_BYTES)));
        Ok(Self {
            notation: request.row.iter().fold(notation, |notation, row| notation.row(row)),
            ..request
        })
    }

    pub(super) fn convention(&self) -> Convention {
        if self.misere { Convention::Misere } else { Convention::Normal }
    }

    pub(super) fn game(&self) -> Result<Game> {
        let word = self.game.as_ref().ok_or_else(|| missing("game"))?;
        screen(std::slice::from_ref(word))?;
        self.notation.game(word).map_err(unless_too_large)
    }

    pub(super) fn position(&self) -> Result<Position> {
        self.read_position(self.position.as_ref())
    }

    /// The request for the game or the position that this one is compared with.
    pub(super) fn other(&self) -> Result<Self> {
        Ok(Self {
            game: Some(self.other.clone().ok_or_else(|| missing("other"))?),
            notation: self.notation.clone(),
            ..Self::default()
        })
    }

    pub(super) fn start(&self) -> Result<Option<Position>> {
        self.start.as_ref().map(|start| self.read_position(Some(start))).transpose()
    }

    fn read_position(&self, own: Option<&Words>) -> Result<Position> {
        let mut words = vec![self.game.clone().ok_or_else(|| missing("game"))?];
        words.extend(own.map(Words::texts).unwrap_or_default());
        screen(&words)?;
        let position = self.notation.position(&words).map_err(unless_too_large)?;
        let bytes: usize =
            position.parts().map(|(.., game, part)| game.can.ruleset.heap_bytes(part)).sum();
        if bytes > MAX_POSITION_BYTES {
            return Err(too_large());
        }
        Ok(position)
    }

    /// A typed move, or the answer to a drill.
    pub(super) fn typed(&self, field: &str, words: &Option<Words>) -> Result<String> {
        let typed = words.as_ref().ok_or_else(|| missing(field))?.texts().join(" ");
        screen(&[typed.replace(':', " ")]).map(|()| typed)
    }

    pub(super) fn number(
        &self,
        field: &str,
        word: &Option<Word>,
        most: u64,
    ) -> Result<Option<u64>> {
        let Some(text) = word.as_ref().map(Word::text) else { return Ok(None) };
        screen(std::slice::from_ref(&text))?;
        let word = Text::new(&text).trim();
        let number = parse::natural(word)?.to_u64().filter(|&number| number <= most);
        number.map(Some).ok_or_else(|| word.error(format!("`{field}` may be at most {most}")))
    }

    pub(super) fn range(&self) -> Result<(u64, u64)> {
        let to = self.number("to", &self.to, Self::MAX_HEAP)?.ok_or_else(|| missing("to"))?;
        Ok((self.number("from", &self.from, to)?.unwrap_or(0), to))
    }

    pub(super) fn seed(&self) -> Result<u64> {
        let fresh = || RandomState::new().hash_one(());
        Ok(self.number("seed", &self.seed, u64::MAX)?.unwrap_or_else(fresh))
    }

    pub(super) fn drill_number(&self) -> Result<usize> {
        Ok(self.number("number", &self.number, 1_000_000)?.unwrap_or(0) as usize)
    }
}
