//! A description of a judge's input, such as `T {n _ a[n]}[T]`, as a list of steps.

use grundy_core::Result;
use grundy_core::text::Text;
use grundy_rules::template::Template;

const MAX_NAMES: usize = 64;
const MAX_DEPTH: usize = 16;
const EXAMPLE: &str =
    "write names, lists such as `a[n]`, and a case in braces, as in `T {n a[n]}[T]`";

pub(super) enum Step {
    /// Empties a name.
    Clear(usize),
    /// Reads a word, or so many, onto a name or to be ignored.
    Read(Option<usize>, Option<Count>),
    /// Ends one of the lists of a name.
    EndList(usize),
    /// Starts a repetition.
    Enter(Option<Count>),
    /// Goes to the step `exit` unless there is another turn.
    Test {
        ending: Repeat,
        exit: usize,
    },
    Jump(usize),
    /// A case starts, and ends.
    Open,
    Answer,
}

pub(super) enum Count {
    Name(usize),
    Formula(Template),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repeat {
    Counted,
    ToEnd,
    UntilZero,
}

pub(super) struct Script {
    pub(super) steps: Vec<Step>,
    /// Each with how deeply it nests.
    pub(super) names: Vec<(String, u8)>,
    /// The names of the case that are not counts.
    pub(super) data: Vec<usize>,
}

/// An item of the description, with how it is repeated.
struct Item<'a> {
    written: Text<'a>,
    /// `None` for a name.
    inside: Option<Vec<Self>>,
    repeat: Option<(Repeat, Text<'a>)>,
}

impl Item<'_> {
    fn is_case(&self) -> bool {
        self.written.starts_with('{')
    }

    fn has_case(&self) -> bool {
        self.is_case() || self.inside.iter().flatten().any(Self::has_case)
    }
}

/// Reads items up to the bracket that closes `open`, and leaves `rest` after it.
fn items<'a>(rest: &mut Text<'a>, open: Option<Text<'a>>, depth: usize) -> Result<Vec<Item<'a>>> {
    let mut found = Vec::new();
    loop {
        *rest = rest.locate(
            rest.as_str().trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';')),
        );
        let (first, name) = (
            rest.char_at(0),
            rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()),
        );
        let written = if name > 0 { rest.slice(..name) } else { first };
        *rest = rest.slice(written.len()..);
        let inside = match (open.as_deref(), written.as_str()) {
            (None, "") | (Some("("), ")") | (Some("{"), "}") => return Ok(found),
            (Some(_), "") => {
                return Err(open.unwrap_or(first).error("this bracket is never closed"));
            }
            (_, "(" | "{") if depth == MAX_DEPTH => {
                return Err(first.error("these groups are nested too deep"));
            }
            (_, "(" | "{") => Some(items(rest, Some(first), depth + 1)?),
            _ if name > 0
                && !first.starts_with(|c: char| c.is_ascii_digit())
                && written.as_str() != "until" =>
            {
                None
            }
            _ => {
                return Err(written
                    .error(format!("{} cannot stand here", written.quoted()))
                    .with_hint(EXAMPLE));
            }
        };
        let mut item = Item { written, inside, repeat: repeat(rest)? };
        // `a[n][m]` is n lists of m.
        if let Some(inner) = repeat(rest)? {
            let outer = item.repeat.replace(inner);
            item = Item { written: written.slice(..0), inside: Some(vec![item]), repeat: outer };
        }
        found.push(item);
    }
}

fn repeat<'a>(rest: &mut Text<'a>) -> Result<Option<(Repeat, Text<'a>)>> {
    let text = rest.trim();
    let (repeat, written, length) = if text.starts_with('[') {
        let mut depth = 0;
        let close = text.bytes().position(|byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        });
        let close = close.ok_or_else(|| text.char_at(0).error("this bracket is never closed"))?;
        (Repeat::Counted, text.slice(1..close), close + 1)
    } else if text.starts_with('*') {
        (Repeat::ToEnd, text.slice(..1), 1)
    } else if let Some(after) = text.as_str().strip_prefix("until ") {
        let zero = text.locate(after.trim_start()).char_at(0);
        if zero.as_str() != "0" {
            return Err(zero.error("only `until 0` is understood"));
        }
        (Repeat::UntilZero, text.through(zero), text.through(zero).len())
    } else {
        return Ok(None);
    };
    *rest = text.slice(length..);
    Ok(Some((repeat, written)))
}

#[derive(Default)]
struct Compiler {
    steps: Vec<Step>,
    names: Vec<(String, u8)>,
    /// For each name, how many open groups repeat it.
    levels: Vec<u8>,
    counts: Vec<usize>,
    case: Option<std::ops::Range<usize>>,
}

impl Script {
    pub(super) fn read(text: Text<'_>) -> Result<Self> {
        let (items, mut compiler) = (items(&mut text.trim(), None, 0)?, Compiler::default());
        // With no braces, the whole input is one case.
        let has_case = items.iter().any(Item::has_case);
        if has_case {
            items.iter().try_for_each(|item| compiler.item(item, 0))
        } else {
            compiler.case(text, &items)
        }?;
        let Compiler { steps, names, counts, case, .. } = compiler;
        Ok(Self {
            steps,
            names,
            data: case.unwrap_or_default().filter(|name| !counts.contains(name)).collect(),
        })
    }
}

impl Compiler {
    fn case(&mut self, written: Text<'_>, items: &[Item<'_>]) -> Result<()> {
        if self.case.replace(0..0).is_some() {
            return Err(written
                .error("there may be only one case")
                .with_hint("put other groups in parentheses"));
        }
        let first = self.names.len();
        self.steps.push(Step::Open);
        items.iter().try_for_each(|item| self.item(item, 0))?;
        self.steps.push(Step::Answer);
        self.case = Some(first..self.names.len());
        Ok(())
    }

    /// In an open group, a count sees the latest word of each of its names.
    fn count(&mut self, text: Text<'_>) -> Result<Count> {
        let seen: Vec<(String, u8)> = self
            .names
            .iter()
            .zip(&self.levels)
            .map(|((name, depth), level)| (name.clone(), depth - level))
            .collect();
        let formula = Template::read(text, &seen)
            .map_err(|error| error.with_hint("a count may use the names before it"))?;
        if formula.depth() > 0
            || formula.uses().iter().any(|&name| seen[name].1 > 0 && self.levels[name] > 0)
        {
            return Err(
                text.error("a count must be a number, and may not use a list of its own group")
            );
        }
        self.counts.extend(formula.uses().iter().filter(|&&name| seen[name].1 == 0));
        Ok(match formula.names().as_deref() {
            Some(&[name]) => Count::Name(name),
            _ => Count::Formula(formula),
        })
    }

    /// `level` is how many open groups gather their names into lists.
    fn item(&mut self, item: &Item<'_>, level: u8) -> Result<()> {
        let (start, first) = (self.steps.len(), self.names.len());
        let gathers = item.repeat.is_some() && !item.has_case();
        let count = item
            .repeat
            .filter(|it| it.0 == Repeat::Counted)
            .map(|it| self.count(it.1))
            .transpose()?;
        match (&item.inside, item.repeat) {
            (None, None | Some((Repeat::Counted, _))) => {
                let name = self.name(item.written, level + u8::from(gathers), level)?;
                self.steps.push(Step::Read(name, count));
            }
            (_, None) => self.inside(item, level)?,
            (_, Some((ending, _))) => {
                self.steps.extend([Step::Enter(count), Step::Jump(0)]);
                self.inside(item, level + u8::from(gathers))?;
                self.steps.push(Step::Jump(start + 1));
                self.steps[start + 1] = Step::Test { ending, exit: self.steps.len() };
                self.levels[first..].iter_mut().for_each(|own| *own = level.min(*own));
            }
        }
        if gathers && level == 1 {
            self.steps.extend((first..self.names.len()).map(Step::EndList));
        }
        if level == 0 && (gathers || item.inside.is_none()) {
            let fresh = self.names.len() - first;
            for step in &mut self.steps[start..] {
                if let Step::Jump(to) | Step::Test { exit: to, .. } = step {
                    *to += fresh;
                }
            }
            self.steps.splice(start..start, (first..first + fresh).map(Step::Clear));
        }
        Ok(())
    }

    fn inside(&mut self, item: &Item<'_>, level: u8) -> Result<()> {
        match &item.inside {
            Some(items) if items.is_empty() => {
                Err(item.written.error("this reads nothing").with_hint(EXAMPLE))
            }
            Some(items) if item.is_case() => self.case(item.written, items),
            Some(items) => items.iter().try_for_each(|item| self.item(item, level)),
            None => self
                .name(item.written, level, level)
                .map(|name| self.steps.push(Step::Read(name, None))),
        }
    }

    fn name(&mut self, name: Text<'_>, depth: u8, level: u8) -> Result<Option<usize>> {
        if name.as_str() == "_" {
            return Ok(None);
        }
        if self.names.iter().any(|known| known.0 == name.as_str()) {
            return Err(name.error(format!("the name {} is already in use", name.quoted())));
        }
        if depth > 2 || self.names.len() == MAX_NAMES {
            return Err(
                name.error(format!("there may be {MAX_NAMES} names, each at most a list of lists"))
            );
        }
        self.names.push((name.as_str().to_owned(), depth));
        self.levels.push(level);
        Ok(Some(self.names.len() - 1))
    }
}
