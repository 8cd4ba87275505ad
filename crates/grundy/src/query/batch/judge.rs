//! Follows a [`Script`] through a judge's input, from one case to the next.

use grundy_core::text::Text;
use grundy_core::{Budget, Error, Result, parse};
use grundy_rules::Datum;
use grundy_rules::template::{Input, Numbers, Piece, Template};
use num_bigint::{BigInt, BigUint};

use super::case::{Case, MAX_WORDS};
use super::script::{Count, Repeat, Script, Step};
use super::words::Words;

/// What has been read under one name.
#[derive(Default)]
pub(super) struct Variable {
    pub(super) words: Case,
    /// Where its lists end, if it has several.
    ends: Vec<usize>,
    /// Whether it has been read again since this was last cleared.
    pub(super) is_fresh: bool,
}

pub(super) struct Judge {
    pub(super) script: Script,
    pub(super) variables: Vec<Variable>,
    at: usize,
    /// The turns that each open repetition has left.
    turns: Vec<u64>,
    /// Whether the input has ended with a zero, which others may follow.
    has_closed: bool,
    is_in_case: bool,
}

impl Variable {
    /// With `is_latest`, only its last word.
    fn input(&self, is_latest: bool, file: &Words<'_>) -> Result<Input<'_>> {
        let first = if is_latest { self.words.len() - 1 } else { 0 };
        let numbers = match self.words.heaps() {
            Some(words) => Numbers::Words(&words[first..]),
            None => {
                let read = |word: Text<'_>| match word.parse::<i64>() {
                    Ok(small) => Ok(BigInt::from(small)),
                    Err(_) => Ok(BigUint::from(
                        &parse::natural(word).map_err(|error| self.words.locate(error, file))?,
                    )
                    .into()),
                };
                Numbers::Large(
                    Text::new(&self.words.text())
                        .pieces(|c| c == ' ')
                        .skip(first)
                        .map(read)
                        .collect::<Result<_>>()?,
                )
            }
        };
        Ok(Input { numbers, ends: &self.ends })
    }

    /// As the setting of a parameter that nests to this `depth`.
    pub(super) fn datum(&self, depth: u8, file: &Words<'_>) -> Result<Datum> {
        let mut numbers: Vec<Datum> = match self.input(false, file)?.numbers {
            Numbers::Words(words) => words.iter().map(|&word| Datum::Number(word.into())).collect(),
            Numbers::Large(numbers) => numbers.into_iter().map(Datum::Number).collect(),
        };
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        Ok(match depth {
            0 => numbers.swap_remove(0),
            1 => Datum::List(numbers),
            _ => Datum::List(
                starts
                    .zip(&self.ends)
                    .map(|(start, &end)| Datum::List(numbers[start..end].to_vec()))
                    .collect(),
            ),
        })
    }
}

impl Judge {
    pub(super) fn new(script: Script) -> Self {
        let variables = script.names.iter().map(|_| Variable::default()).collect();
        Self { script, variables, at: 0, turns: Vec::new(), has_closed: false, is_in_case: false }
    }

    /// What `template` needs.
    pub(super) fn inputs(&self, template: &Template, file: &Words<'_>) -> Result<Vec<Input<'_>>> {
        template
            .uses()
            .iter()
            .map(|&name| self.variables[name].input(template.is_number(name), file))
            .collect()
    }

    /// Each name with its words, for a message.
    pub(super) fn outline(&self) -> String {
        let read = self
            .script
            .names
            .iter()
            .zip(&self.variables)
            .filter(|(_, variable)| variable.words.len() > 0);
        read.map(|((name, _), variable)| format!("{name} = {}", variable.words.outline()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[inline]
    fn count(&self, count: &Count, limit: u64, file: &Words<'_>, budget: &Budget) -> Result<u64> {
        let formula = match count {
            &Count::Name(name) => return self.variables[name].words.count("a count", limit, file),
            Count::Formula(formula) => formula,
        };
        let (inputs, mut text) = (self.inputs(formula, file)?, String::new());
        formula.evaluate(&inputs, budget, &mut text, String::clear, |text, piece| {
            if let Piece::Number(number) = piece {
                *text = number.to_string();
            }
            Ok(())
        })?;
        let wrong = || {
            Error::input(format!(
                "{}: a count comes to {text}, where {}",
                file.name,
                self.outline()
            ))
        };
        text.parse().ok().filter(|&count| count <= limit).ok_or_else(wrong)
    }

    /// Reads on to the end of the next case, after so many that are `done`. False at the end of the input.
    pub(super) fn advance(
        &mut self,
        file: &mut Words<'_>,
        done: u64,
        budget: &Budget,
    ) -> Result<bool> {
        let mut meter = budget.meter();
        while let Some(step) = self.script.steps.get(self.at) {
            self.at += 1;
            match *step {
                Step::Clear(name) => {
                    let variable = &mut self.variables[name];
                    variable.words.clear();
                    variable.ends.clear();
                    variable.is_fresh = true;
                }
                Step::Read(name, ref count) => {
                    let count = count
                        .as_ref()
                        .map_or(Ok(1), |count| self.count(count, MAX_WORDS, file, budget))?;
                    for _ in 0..count {
                        let place = file.word()?.ok_or_else(|| self.shortfall(name, file, done))?;
                        if let Some(name) = name {
                            self.variables[name].words.push(file.bytes(), place, budget)?;
                        }
                    }
                    self.has_closed = false;
                }
                Step::EndList(name) => {
                    let Variable { words, ends, .. } = &mut self.variables[name];
                    ends.push(words.len());
                    if ends.len() as u64 > MAX_WORDS {
                        return Err(Error::input(format!(
                            "a name may have at most {MAX_WORDS} lists"
                        )));
                    }
                }
                Step::Enter(ref count) => {
                    let turns = count
                        .as_ref()
                        .map_or(Ok(u64::MAX), |count| self.count(count, u64::MAX, file, budget))?;
                    self.turns.push(turns);
                }
                Step::Test { ending, exit } => {
                    meter.spend(8)?;
                    let left = self.turns.pop().unwrap_or_default();
                    if left > 0 && self.goes_on(ending, file)? {
                        self.turns.push(left - 1)
                    } else {
                        self.at = exit
                    }
                }
                Step::Jump(to) => self.at = to,
                Step::Open => self.is_in_case = true,
                Step::Answer => {
                    self.is_in_case = false;
                    return Ok(true);
                }
            }
        }
        while let Some(place) = file.word()? {
            if !self.has_closed || file.bytes() != b"0" {
                let error = Text::new(&String::from_utf8_lossy(file.bytes()))
                    .error("the input goes on after all that `--read` describes");
                return Err(file.locate(error, place));
            }
        }
        Ok(false)
    }

    fn goes_on(&mut self, ending: Repeat, file: &mut Words<'_>) -> Result<bool> {
        if ending == Repeat::Counted {
            return Ok(true);
        }
        let Some(place) = file.word()? else { return Ok(false) };
        self.has_closed = ending == Repeat::UntilZero && file.bytes() == b"0";
        if !self.has_closed {
            file.unread(place);
        }
        Ok(!self.has_closed)
    }

    #[cold]
    fn shortfall(&self, name: Option<usize>, file: &Words<'_>, done: u64) -> Error {
        let name = name.map_or("_", |name| &self.script.names[name].0);
        let place = if self.is_in_case { "in" } else { "before" };
        Error::input(format!(
            "{} ends {place} case {}, where `{name}` needs another word",
            file.name,
            done + 1
        ))
    }
}
