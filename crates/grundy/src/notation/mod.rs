//! Words into validated games and positions, with spans for errors.

mod catalogue;
mod words;

use std::str::FromStr;

use catalogue::is_rules;
use grundy_core::budget::Tab;
use grundy_core::text::{Text, abridge, listing};
use grundy_core::{Budget, Error, Result, parse};
use grundy_rules::{Datum, Setting};

use self::words::{first_word, holds_position, split_game};
use crate::game::{Game, GameInfo, Origin, Position, Request, Term};
use crate::games::{guises, octal, rules};
use crate::input::edges::FirstLine;
use crate::input::files::Files;
use crate::input::graphs::{GraphFormat, GraphOptions};
use crate::input::list;

/// Reads games and positions from the words of a command line.
///
/// ```
/// let position = grundy::Notation::new().position(["subtract:1..3", "10^18+7", "+", "nim", "3 4"])?;
/// assert_eq!(position.words(), ["1000000000000000007", "+", "nim", "3", "4"]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notation {
    files: Files,
    own_games: Vec<Game>,
    settings: Vec<(String, Setting)>,
    graphs: GraphOptions,
    row: Option<String>,
    budget: Option<Budget>,
}

/// About the memory that one word of a position takes while that is read and solved.
pub(crate) const BYTES_A_WORD: usize = 256;

impl Notation {
    /// A reader with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overrides the parameter that rules set with `let name = ...`. Reading then fails unless
    /// some game has a parameter of that name.
    ///
    /// ```
    /// let game = grundy::Notation::new().define("k", 5).game("let k = 3; n -> n-1; n/k if n > 0")?;
    /// assert_eq!(game.name(), "let k = 5; n -> n-1; n/k if n > 0");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    #[must_use]
    pub fn define(mut self, name: &str, value: i64) -> Self {
        self.settings.push((name.to_owned(), Setting::Datum(Datum::Number(value.into()))));
        self
    }

    /// As [`Notation::define`], for a number of any size or a list: `10^30`, `2,7` or `(1,2),(3,4)`. A value of `@FILE`
    /// is read from that file, where each line may be a list of its own.
    ///
    /// ```
    /// let game = grundy::Notation::new().define_text("S", "2, 7")?.game("let S = [1]; n -> n-s for s in S")?;
    /// assert_eq!(game.name(), "let S = [2,7]; n -> n-s for s in S");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn define_text(mut self, name: &str, value: &str) -> Result<Self> {
        const MAX_FILE: u64 = 1 << 25;
        let setting = match value.trim().strip_prefix('@') {
            Some(file) => Setting::File(
                self.files.read(Text::new(file), MAX_FILE, &Tab::new(&self.budget()))?.into(),
            ),
            None => Setting::Text(value.to_owned()),
        };
        self.settings.push((name.to_owned(), setting));
        Ok(self)
    }

    /// Says what the first line of an edge list is, which settles whether `3 2` counts the
    /// vertices and edges or is an edge itself.
    #[must_use]
    pub fn first_line(mut self, first_line: FirstLine) -> Self {
        self.graphs.first_line = first_line;
        self
    }

    /// Says what format the files of graphs have. Otherwise their extensions do.
    #[must_use]
    pub fn graph_format(mut self, format: GraphFormat) -> Self {
        self.graphs.format = Some(format);
        self
    }

    /// Reads the position words of a game of heaps as rows of cells. Each run of the characters in `counters` is a heap.
    ///
    /// ```
    /// let row = grundy::Notation::new().row("I").position(["kayles", "IIIXI"])?;
    /// let answer = grundy::solve(&row, &Default::default(), &grundy::Budget::unlimited())?;
    /// assert_eq!(answer.winning[0].text, "take cells 1 and 2");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    #[must_use]
    pub fn row(self, counters: &str) -> Self {
        Self { row: Some(counters.to_owned()), ..self }
    }

    /// Counts the reading of files and of long numbers against `budget`.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: Some(budget.clone()), ..self }
    }

    pub(crate) fn budget(&self) -> Budget {
        self.budget.clone().unwrap_or_else(Budget::unlimited)
    }

    /// Lets a game's word name any file that the process can read, as `graph:edges.csv` does.
    ///
    /// Without this such a word is refused, so words from strangers cannot reach the file system.
    #[must_use]
    #[cfg(feature = "files")]
    pub fn allow_files(mut self) -> Self {
        self.files.allow_all();
        self
    }

    /// Supplies the `contents` of a file called `name`, which a game's word may then name even if
    /// files are not allowed. Nothing is opened.
    #[must_use]
    pub fn with_file(mut self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.files.give(name, contents.as_ref());
        self
    }

    /// Lets words name a game of your own, which comes before any built-in game of that name.
    #[must_use]
    pub fn with_game(mut self, game: Game) -> Self {
        self.own_games.push(game);
        self
    }

    /// Reads a game's word.
    pub fn game(&self, word: &str) -> Result<Game> {
        self.game_with(word, Vec::new()).map(|(game, _)| game)
    }

    /// The same with some `more` settings. It also gives the names of the game's parameters.
    pub(crate) fn game_with(
        &self,
        word: &str,
        more: Vec<(String, Setting)>,
    ) -> Result<(Game, Vec<String>)> {
        if !more.is_empty() {
            return Self { settings: [self.settings.clone(), more].concat(), ..self.clone() }
                .game_with(word, Vec::new());
        }
        let (budget, mut parameters) = (self.budget(), Vec::new());
        let game = self.read_game(Text::new(word).on(&Tab::new(&budget)), &mut parameters)?;
        self.refuse_unknown_settings(&parameters)?;
        Ok((self.in_rows(game)?, parameters))
    }

    fn in_rows(&self, game: Game) -> Result<Game> {
        self.row.as_ref().map_or_else(|| Ok(game.clone()), |counters| guises::rows(&game, counters))
    }

    /// Reads a game's word and then its position words. A lone `+` starts another game of a sum.
    pub fn position(&self, words: impl IntoIterator<Item: AsRef<str>>) -> Result<Position> {
        let (line, budget) = (Line::new(words), self.budget());
        let tab = Tab::new(&budget);
        self.read_sum(line.words(&tab).collect(), Text::new(&line.text).end())
    }

    /// As [`Notation::position`], from words with white space between them. Quotes keep a word with spaces together.
    pub fn line(&self, line: &str) -> Result<Position> {
        let budget = self.budget();
        let tab = Tab::new(&budget);
        let line = Text::new(line).on(&tab);
        let (mut words, mut rest) = (Vec::new(), line.trim());
        while !rest.is_empty() {
            let (word, after) = first_word(rest)?;
            words.push(word);
            rest = after;
        }
        self.read_sum(words, line.end())
    }

    /// Reads a natural number in any of the spellings that heaps may have, such as `10^18+7`.
    pub fn number(&self, word: &str) -> Result<num_bigint::BigUint> {
        let word = Text::new(word).trim();
        list::refuse_thousands(word)?;
        Ok((&parse::natural(word)?).into())
    }

    fn refuse_unknown_settings(&self, parameters: &[String]) -> Result<()> {
        let Some((name, _)) = self.settings.iter().find(|(name, _)| !parameters.contains(name))
        else {
            return Ok(());
        };
        let error = Error::input(format!("there is no parameter called `{}`", abridge(name)));
        Err(error.with_hint(match parameters {
            [] => "only rules have parameters, which they declare as in `let k = 3`".to_owned(),
            _ => format!("the parameters are: {}", listing(parameters, ", ")),
        }))
    }

    /// Adds the names of the game's `let` clauses to `parameters`.
    fn read_game(&self, word: Text<'_>, parameters: &mut Vec<String>) -> Result<Game> {
        let word = word.trim();
        if word.is_empty() {
            return Err(word.error("the game is missing").with_hint("name one, as in `nim 3 4 5`"));
        }
        if let Some(own) = self.own_games.iter().rfind(|game| game.name() == word.as_str()) {
            return Ok(own.clone());
        }
        if is_rules(&word) {
            let (game, own) = rules::build(word, &self.files, &self.settings, &self.budget())?;
            parameters.extend(own);
            return Ok(game);
        }
        if octal::is_code(&word) {
            return octal::by_code(word);
        }
        let (name, parameter) =
            word.split_once(":").map_or((word, None), |(name, rest)| (name, Some(rest.trim())));
        let entry = GameInfo::named(name.trim())?;
        let (files, graphs, budget) = (&self.files, self.graphs, &self.budget());
        let request =
            Request { entry, word, parameter, files, graphs, budget, has_read: false.into() };
        let mut game = (entry.build)(&request)?;
        game.is_self_contained = !request.has_read.get();
        if matches!(game.origin, Origin::Host) {
            game.origin = Origin::Name { rules: entry.rules, usage: entry.usage };
        }
        Ok(game)
    }

    fn read_sum<'a>(&self, mut words: Vec<Text<'a>>, end: Text<'a>) -> Result<Position> {
        // Words are taken from the end, and a word with spaces in it is put back in pieces.
        words.reverse();
        let (mut terms, mut parameters) = (Vec::<Term>::new(), Vec::new());
        loop {
            let mut name = words.pop().unwrap_or(end).trim();
            if holds_position(&name) {
                words
                    .extend(name.pieces(char::is_whitespace).collect::<Vec<_>>().into_iter().rev());
                name = words.pop().unwrap_or(end);
            }
            if !terms.is_empty() && parse::natural(name).is_ok() && !name.contains('.') {
                let error = name.error(format!(
                    "a lone `+` starts another game, and {} is not one",
                    name.quoted()
                ));
                return Err(error.with_hint("write a number without spaces, as in `10^18+7`, or name the game, as in `+ nim 7`"));
            }
            let game = self.read_game(name, &mut parameters)?;
            let twin =
                terms.iter().map(|term| &term.game).find(|earlier| earlier.name() == game.name());
            let game = self.in_rows(twin.map_or(game, |twin| twin.plain().clone()))?;

            let (mut own, mut plus) = (Vec::new(), None);
            while plus.is_none()
                && let Some(word) = words.pop()
            {
                if game.facts().is_nim && parse::is_spaced_ordinal(&word) {
                    own.push(word.trim());
                    continue;
                }
                // A row of one cell may be a `+`.
                if self.row.as_ref().is_some_and(|row| row.contains('+'))
                    && word.as_str() == "+"
                    && (own.is_empty() || words.is_empty())
                {
                    own.push(word);
                    continue;
                }
                let mut pieces = word.pieces(char::is_whitespace);
                own.extend(pieces.by_ref().map_while(|piece| {
                    plus = (piece.as_str() == "+").then_some(piece);
                    plus.is_none().then_some(piece)
                }));
                if let Some(next) = pieces.next() {
                    words.extend(split_game(next.through(word))?.into_iter().flatten().rev());
                }
            }
            if game.facts().partisan && (plus.is_some() || !terms.is_empty()) {
                return Err(
                    name.error(format!("`{game}` is not impartial, so it cannot be part of a sum"))
                );
            }
            let place = own.last().copied().unwrap_or(name).end();
            terms.push(game.read_term(&own, place)?);
            match plus {
                None => {
                    return self.refuse_unknown_settings(&parameters).map(|()| Position { terms });
                }
                Some(plus) if terms.len() == Position::MAX_TERMS => {
                    return Err(plus.error(format!("a sum may have at most {} games", terms.len())));
                }
                Some(_) => {}
            }
        }
    }
}

impl Game {
    /// Reads a position of this game alone.
    pub fn position(&self, words: impl IntoIterator<Item: AsRef<str>>) -> Result<Position> {
        let (line, budget, mut words) = (Line::new(words), Budget::unlimited(), Vec::new());
        let tab = Tab::new(&budget);
        for word in line.words(&tab) {
            if self.facts().is_nim && parse::is_spaced_ordinal(&word) {
                words.push(word.trim())
            } else {
                words.extend(word.pieces(char::is_whitespace))
            }
        }
        Ok(Position { terms: vec![self.read_term(&words, Text::new(&line.text).end())?] })
    }

    fn read_term(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Term> {
        if self.facts().keeps_commas {
            self.read_words(words, end)
        } else {
            self.read_words(&list::split_all(words)?, end)
        }
    }

    /// Reads words that hold no lists.
    pub(crate) fn read_words(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Term> {
        words.first().map_or(Ok(()), |word| word.charge(BYTES_A_WORD * words.len()))?;
        guises::read(self, words, end)
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        Notation::new().game(word)
    }
}

/// Words are separated by white space. Quotes keep a word with spaces together.
impl FromStr for Position {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        Notation::new().line(line)
    }
}

/// Words joined into the one line that an error shows.
struct Line {
    text: String,
    ranges: Vec<std::ops::Range<usize>>,
}

impl Line {
    fn new(words: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let (mut text, mut ranges) = (String::new(), Vec::new());
        for word in words {
            if !ranges.is_empty() {
                text.push(' ');
            }
            ranges.push(text.len()..text.len() + word.as_ref().len());
            text.push_str(word.as_ref());
        }
        Self { text, ranges }
    }

    fn words<'a>(&'a self, tab: &'a Tab<'a>) -> impl Iterator<Item = Text<'a>> {
        self.ranges.iter().map(move |range| Text::new(&self.text).on(tab).slice(range.clone()))
    }
}
