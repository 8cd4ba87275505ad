//! How the names of a case make its game and its position.

use grundy_core::text::Text;
use grundy_core::{Budget, Error, Result};
use grundy_rules::Setting;
use grundy_rules::template::{Piece, Template};
use hashbrown::HashMap;

use super::case::{Case, MAX_WORDS};
use super::judge::Judge;
use super::script::Script;
use super::words::{Place, Words};
use crate::game::{Game, Origin};
use crate::notation::Notation;

/// How many games keep their tables.
const MAX_GAMES: usize = 64;
/// Copies of a heap are written out up to this many.
const WRITTEN_OUT: u64 = 16;

pub(super) struct Recipe {
    notation: Notation,
    word: String,
    /// The names that stand in the game's word, and those that are its parameters.
    in_word: Vec<usize>,
    parameters: Option<Vec<usize>>,
    games: HashMap<String, Game>,
    position: Option<Template>,
    /// The names whose words are the position, if it is no more than that.
    names: Option<Vec<usize>>,
}

impl Recipe {
    pub(super) fn new(
        notation: &Notation,
        word: &str,
        position: Option<&str>,
        script: &Script,
    ) -> Result<Self> {
        let (text, mut in_word) = (Text::new(word), Vec::new());
        for name in word.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)) {
            match script.names.iter().position(|known| known.0 == name) {
                Some(place) => in_word.push(place),
                None if name.starts_with(char::is_alphabetic)
                    && name.chars().all(char::is_alphanumeric) =>
                {
                    return Err(text.locate(name).error(format!("`--read` has no name `{name}`")));
                }
                None => {}
            }
        }
        let template = position
            .map(|position| Template::read(Text::new(position), &script.names))
            .transpose()?;
        if template.as_ref().is_some_and(|template| template.depth() > 2) {
            return Err(Error::input(
                "a position is a number, a list of numbers, or a list of tuples",
            ));
        }
        let (notation, word, names) =
            (notation.clone(), word.to_owned(), template.as_ref().and_then(Template::names));
        Ok(Self {
            notation,
            word,
            in_word,
            parameters: None,
            games: HashMap::new(),
            position: template,
            names,
        })
    }

    /// The game, unless its word has names in it.
    pub(super) fn first_game(&self) -> Result<Option<Game>> {
        self.in_word.is_empty().then(|| self.notation.game(&self.word)).transpose()
    }

    /// The game of this case if it may have changed, and whether all earlier games have been dropped.
    #[inline]
    pub(super) fn game(
        &mut self,
        judge: &mut Judge,
        file: &Words<'_>,
    ) -> Result<Option<(Game, bool)>> {
        let is_fresh = |names: &[usize]| names.iter().any(|&name| judge.variables[name].is_fresh);
        if self
            .parameters
            .as_ref()
            .is_some_and(|parameters| !is_fresh(parameters) && !is_fresh(&self.in_word))
        {
            return Ok(None);
        }
        judge.variables.iter_mut().for_each(|variable| variable.is_fresh = false);
        let (names, mut word) = (&judge.script.names, self.word.clone());
        for &name in &self.in_word {
            word = word.replace(
                &format!("{{{}}}", names[name].0),
                &judge.variables[name].words.text().replace(' ', ","),
            );
        }
        let parameters = match &self.parameters {
            Some(known) => known,
            None => {
                let own = self.notation.game_with(&word, Vec::new())?.1;
                self.parameters
                    .insert((0..names.len()).filter(|&name| own.contains(&names[name].0)).collect())
            }
        };
        if self.position.is_none() && self.names.is_none() {
            let is_free = |name: &usize| !parameters.contains(name) && !self.in_word.contains(name);
            let free: Vec<usize> = judge.script.data.iter().copied().filter(is_free).collect();
            if free.is_empty() && self.in_word.is_empty()
                || free.len() > 1 && free.iter().any(|&name| names[name].1 > 0)
            {
                return Err(Error::input(
                    "say with `--position` which of the names make the position",
                ));
            }
            self.names = Some(free);
        }
        let data = parameters
            .iter()
            .map(|&name| judge.variables[name].datum(names[name].1, file))
            .collect::<Result<Vec<_>>>()?;
        let key = data.iter().fold(word.clone(), |key, datum| format!("{key} {datum}"));
        if let Some(game) = self.games.get(&key) {
            return Ok(Some((game.clone(), false)));
        }
        let settings = parameters
            .iter()
            .zip(data)
            .map(|(&name, datum)| (names[name].0.clone(), Setting::Datum(datum)));
        let (game, is_full) =
            (self.notation.game_with(&word, settings.collect())?.0, self.games.len() == MAX_GAMES);
        self.games.retain(|_, _| !is_full);
        self.games.insert(key, game.clone());
        Ok(Some((game, is_full)))
    }

    /// Whether the position is a list of any length, as the input gave it.
    pub(super) fn is_bare_list(&self, judge: &Judge) -> bool {
        self.names.iter().flatten().any(|&name| judge.script.names[name].1 > 0)
    }

    /// Puts the words of the position in `case`. If `pairs_cancel`, some pairs of equal parts may be left out.
    #[inline]
    pub(super) fn position(
        &self,
        judge: &Judge,
        game: &Game,
        pairs_cancel: bool,
        file: &Words<'_>,
        case: &mut Case,
        budget: &Budget,
    ) -> Result<()> {
        case.clear();
        let (None, Some(template)) = (&self.names, &self.position) else {
            return self
                .names
                .iter()
                .flatten()
                .try_for_each(|&name| case.append(&judge.variables[name].words, budget));
        };
        let (facts, is_rules) = (game.facts(), matches!(game.origin, Origin::Rules));
        let pairs_cancel = pairs_cancel && (facts.heaps_add || template.depth() == 2);
        let mut writer = Writer {
            case,
            open: Vec::new(),
            has_bundles: facts.heaps_add,
            has_tuples: is_rules && facts.keeps_commas,
            pairs_cancel,
            budget,
        };
        let restart = |writer: &mut Writer<'_>| {
            writer.case.clear();
            writer.open.clear();
        };
        template.evaluate(
            &judge.inputs(template, file)?,
            budget,
            &mut writer,
            restart,
            Writer::piece,
        )
    }
}

/// Turns the pieces of a position into its words.
struct Writer<'a> {
    case: &'a mut Case,
    /// The words of each stretch that is to be repeated.
    open: Vec<Vec<String>>,
    has_bundles: bool,
    /// Whether a tuple is one word. If not, each is a position of its own, and they make a sum.
    has_tuples: bool,
    pairs_cancel: bool,
    budget: &'a Budget,
}

impl Writer<'_> {
    fn word(&mut self, word: &str) -> Result<()> {
        match self.open.last_mut() {
            Some(words) if words.len() as u64 == MAX_WORDS => Err(too_many()),
            Some(words) => {
                words.push(word.to_owned());
                Ok(())
            }
            None => self.case.push(word.as_bytes(), Place::default(), self.budget),
        }
    }

    fn piece(&mut self, piece: Piece<'_>) -> Result<()> {
        match piece {
            Piece::Number(number) => self.word(&number.to_string()),
            Piece::Tuple(numbers) if self.has_tuples => {
                let word = numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
                self.word(&if numbers.len() > 1 {
                    word
                } else {
                    format!("({word}{})", ",".repeat(numbers.len()))
                })
            }
            Piece::Tuple(numbers) => numbers
                .iter()
                .try_for_each(|number| self.word(&number.to_string()))
                .and_then(|()| self.word("+")),
            Piece::Range(first, last) if self.has_bundles => self.word(&format!("{first}..{last}")),
            Piece::Range(first, last) => {
                let [first, last] = [first, last]
                    .map(|end| end.to_string().parse::<i128>().map_err(|_| too_many()));
                (first?..=last?).try_for_each(|number| self.word(&number.to_string()))
            }
            Piece::Open => {
                self.open.push(Vec::new());
                Ok(())
            }
            Piece::Close(times) => {
                let (words, times) = (
                    self.open.pop().unwrap_or_default(),
                    if self.pairs_cancel { times.min(2 + times % 2) } else { times },
                );
                if self.has_bundles
                    && times > WRITTEN_OUT
                    && words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
                {
                    return words.iter().try_for_each(|word| self.word(&format!("{word}x{times}")));
                }
                (0..if words.is_empty() { 0 } else { times })
                    .flat_map(|_| &words)
                    .try_for_each(|word| self.word(word))
            }
        }
    }
}

fn too_many() -> Error {
    Error::input(format!("a position may have at most {MAX_WORDS} words"))
}
