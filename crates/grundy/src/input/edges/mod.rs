//! Edge lists as people have them: from judges, spreadsheets, programs and their own hands.
//!
//! Where a file can be read in two ways that give different games, it is refused.

mod blocks;
mod heading;
mod line;
mod list;
mod rows;
#[cfg(test)]
mod tests;

use grundy_core::text::{Text, abridge};
use grundy_core::{Budget, Error, Result};
pub use heading::FirstLine;
use heading::{Columns, Heading};
use line::{Line, Style};
pub(crate) use list::EdgeList;
use rows::{Rows, SAMPLE};

use super::names;
use super::table::{Fields, unquote};

impl EdgeList {
    pub(crate) fn read<'a>(
        file: Text<'a>,
        is_csv: bool,
        first_line: FirstLine,
        directed: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut rows = Rows::new(file, is_csv, directed);
        let usual = rows.usual;
        let sample: Vec<Line<'_>> =
            std::iter::from_fn(|| rows.next().transpose()).take(SAMPLE).collect::<Result<_>>()?;
        let (heading, skipped) = Heading::find(file, &sample, first_line)?.unzip();
        let mut reader = Reader {
            file,
            directed,
            usual,
            columns: match &heading {
                Some(Heading::Header { columns, .. }) => Some(*columns),
                _ => None,
            },
            has_weights: matches!(&heading, Some(Heading::Counts(counts)) if counts.is_certain()),
            width: None,
            list: Self::new(budget),
            previous: ("", 0),
            doubts: Doubts::default(),
        };
        let (above, below) = sample.split_at(skipped.unwrap_or(0));
        let mut counts = heading.as_ref().and_then(Heading::counts);
        let mut read = |line: &Line<'a>| {
            let EdgeList { names, edges, .. } = &reader.list;
            if let Some(counts) = counts.take_if(|counts| counts.are_met(edges.len())) {
                counts.refuse_more(file, line, names, above.len() > 1)?;
            }
            if reader.columns.is_some()
                && !reader.list.edges.is_empty()
                && above.last().is_some_and(|header| header.text == line.text)
            {
                let error = reader.error(
                    line.text,
                    "this row repeats the header, so another table seems to start here",
                );
                return Err(error.with_hint("keep one graph in the file"));
            }
            reader.line(line)
        };
        below.iter().try_for_each(&mut read)?;
        while let Some(line) = rows.next()? {
            read(&line)?;
        }
        if first_line == FirstLine::Auto {
            blocks::refuse(file, directed)?;
        }
        reader.refuse_doubts()?;
        let stands_out = above.last().is_some_and(|heading| {
            below.iter().all(|line| line.style != heading.style || line.filled().len() == 1)
        });
        if let Some(Heading::Header { rival: Some(names), .. }) = &heading {
            heading::question_columns(file, *names, budget)?;
        }
        let is_header_like = match heading {
            Some(Heading::Header { is_named, .. }) => is_named,
            _ => is_csv && reader.list.names.numbers().is_none(),
        };
        let edges = reader.list.edges.len();
        let top = sample.first().filter(|_| first_line == FirstLine::Auto && above.is_empty());
        let list = reader.finish(heading, above, stands_out)?;
        // A header whose words are not known here makes an edge that touches no other.
        let is_stranger = |top: &&Line<'_>| {
            let is_word = |field: &&str| is_csv || names::number(field).is_none();
            let (first, others) = list.edges.split_first().unwrap_or((&[0, 0], &[]));
            top.style != Style::Arrows
                && top.filled().iter().all(is_word)
                && !others.is_empty()
                && !others.as_flattened().iter().any(|end| first.contains(end))
        };
        if let Some(top) = top
            .filter(is_stranger)
            .or(above.last().filter(|_| is_header_like && list.edges.len() > edges))
        {
            budget.warn(&format!(
                "the line `{}` was read as an edge; if it is a header, say `--first-line header`",
                abridge(top.text.trim())
            ));
        }
        Ok(list)
    }
}

struct Reader<'a> {
    file: Text<'a>,
    directed: bool,
    usual: Style,
    columns: Option<Columns>,
    /// Whether a line of counts shows that each row is one edge, whatever follows its ends.
    has_weights: bool,
    /// How many fields the first such row has.
    width: Option<usize>,
    list: EdgeList,
    /// The last edge's first field and its vertex, as the next edge often shares them.
    previous: (&'a str, u32),
    doubts: Doubts<'a>,
}

/// Places where a space may or may not separate two names. Only the whole file can tell.
#[derive(Default)]
struct Doubts<'a> {
    /// The first line that a space was taken to cut into two names.
    pair: Option<&'a str>,
    /// The first few names with spaces and no quotes, and whether each came after an arrow.
    loose: Vec<(&'a str, bool)>,
}

impl<'a> Reader<'a> {
    fn error(&self, culprit: &str, message: impl Into<String>) -> Error {
        self.file.locate(culprit).trim().error(message)
    }

    #[inline]
    fn vertex(&mut self, field: &'a str) -> Result<u32> {
        if line::is_unclosed(field) {
            return Err(self
                .error(field, "a name in quotes must end at its closing quote, on the same line"));
        }
        self.list.vertex(&unquote(field))
    }

    #[inline]
    fn edge(&mut self, from: &'a str, to: &'a str) -> Result<()> {
        if self.previous.0 != from {
            self.previous = (from, self.vertex(from)?);
        }
        let to = self.vertex(to)?;
        self.list.edge(self.previous.1, to)
    }

    #[inline]
    fn line(&mut self, line: &Line<'a>) -> Result<()> {
        if line.style == Style::Arrows {
            let statements = line::split(line.text, |byte| byte == b';');
            return statements.iter().try_for_each(|statement| self.arrows(statement));
        }
        // Among edges such as `(0, 0) (0, 1)`, a lone pair is a vertex.
        if line.style == Style::Pair && self.usual != Style::Pair {
            return self.vertex(line::trim(line.text)).map(drop);
        }
        let mut fields = line.filled();
        if let Some(Columns { ends, is_wide: true }) = self.columns {
            let field = |at: usize| line.fields.get(at).copied().filter(|at| !line::is_empty(at));
            fields = match ends.map(field) {
                [None, _] => {
                    return Err(
                        self.error(line.text, "this row lacks the vertex that its edge starts at")
                    );
                }
                // Gephi has a column that says so.
                [Some(from), Some(to)]
                    if self.directed
                        && line.fields.iter().any(|&field| {
                            field != from && field != to && unquote(field) == "Undirected"
                        }) =>
                {
                    self.edge(to, from)?;
                    [from, to].into_iter().collect()
                }
                ends => ends.into_iter().flatten().collect(),
            };
        } else if let Some((from, to)) = adjacency(line) {
            self.vertex(from)?;
            return to.iter().try_for_each(|to| self.edge(from, to));
        }
        match line.style {
            Style::Spaces if self.doubts.pair.is_some() || fields.len() != 2 => {}
            Style::Spaces if fields.iter().all(|field| names::number(field).is_some()) => {}
            Style::Spaces => self.doubts.pair = Some(line.text),
            _ => fields.iter().take(2).for_each(|field| self.note_loose(field, false)),
        }
        if self.has_weights
            && *self.width.get_or_insert(fields.len()) != fields.len()
            && fields.len() > 1
        {
            let error = self
                .error(line.text, "the rows differ in length, so they are not edges with weights");
            return Err(error.with_hint("if each row counts a vertex's moves and then lists them, say `--graph-format counted-adjlist`"));
        }
        match fields[..] {
            [] => Ok(()),
            [vertex] => self.vertex(vertex).map(drop),
            [from, to] => self.edge(from, to),
            [from, to, data, ..] if self.has_weights || data.starts_with('{') => {
                self.edge(from, to)
            }
            [_, link @ ("--" | "-"), _] => Err(self
                .error(link, "this edge has no direction")
                .with_hint("write `->`, or `<->` for both ways")),
            [_, _, extra, ..] => {
                let message = format!("this line has {} fields, and an edge has two", fields.len());
                Err(self.error(extra, message).with_hint(
                    "for several moves write `a -> b, c` or say `--graph-format adjlist`; for other columns add a header row, such as \
                     `from,to,weight`; put a name with spaces in double quotes, and `#` before a remark",
                ))
            }
        }
    }

    /// Reads `a -> b -> c` or `a -> b, c`.
    fn arrows(&mut self, statement: &'a str) -> Result<()> {
        let chain = line::chain(statement, self.directed);
        let mut before = Fields::new();
        for (at, &(stretch, [right, left])) in chain.iter().enumerate() {
            let (ends, is_last) = (self.ends(unlist(stretch, chain[0].0)), at + 1 == chain.len());
            let is_inner = at > 0 && !is_last;
            if ends.is_empty() && (!is_last || left) {
                return Err(self.error(statement, "an arrow here lacks a vertex"));
            }
            if is_inner && (ends.len() > 1 || line::is_loose(ends[0])) {
                let error = self.error(stretch, "between two arrows there must be one vertex");
                return Err(error.with_hint("put `;` between two edges, or quotes round a name"));
            }
            for &end in &ends {
                if at > 0 && line::words(end).first().is_some_and(|word| word.ends_with(':')) {
                    let error = self.error(
                        end,
                        "this is ambiguous: it could be one name, or a name and a label",
                    );
                    return Err(
                        error.with_hint("put a name in double quotes, or `#` before a label")
                    );
                }
                self.note_loose(end, at > 0);
                if at == 0 {
                    self.previous = (end, self.vertex(end)?);
                }
                for &start in &before {
                    if right {
                        self.edge(start, end)?;
                    }
                    if left {
                        self.edge(end, start)?;
                    }
                }
            }
            before = ends;
        }
        Ok(())
    }

    /// The names on one side of an arrow.
    fn ends(&self, stretch: &'a str) -> Fields<'a> {
        if !stretch.is_empty() && stretch.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return smallvec::smallvec![stretch];
        }
        // As in DOT, attributes may follow in square brackets, and several names may stand in braces.
        let stretch = match stretch.split_once('[') {
            Some((name, rest)) if rest.ends_with(']') && rest.contains('=') => line::trim(name),
            _ => stretch,
        };
        let braced = stretch.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let is_numbers =
            stretch.bytes().all(|byte| byte.is_ascii_digit() || b" \t,".contains(&byte));
        let spaces_separate = braced.is_some() || is_numbers;
        let separates = |byte| matches!(byte, b',' | b'\t') || (byte == b' ' && spaces_separate);
        let mut ends = line::split(braced.unwrap_or(stretch), separates);
        ends.retain(|end| !line::is_empty(end));
        ends
    }

    #[inline]
    fn note_loose(&mut self, field: &'a str, after_arrow: bool) {
        if self.doubts.loose.len() < 1000
            && field.bytes().any(|byte| byte == b' ')
            && line::is_loose(field)
        {
            self.doubts.loose.push((field, after_arrow));
        }
    }

    fn refuse_doubts(&self) -> Result<()> {
        let (Doubts { pair, loose }, EdgeList { names, edges, .. }) = (&self.doubts, &self.list);
        let all = || (0..names.len() as u32).map(|vertex| names.name(vertex));
        let whole = |name| str::strip_suffix(name, ".0").filter(|it| names::number(it).is_some());
        if let Some(number) = all().filter_map(whole).find(|number| names.get(number).is_some()) {
            let message = format!(
                "the file has both `{number}` and `{number}.0`, which could be one vertex or two"
            );
            return Err(Error::input(message).with_hint("write each vertex in one way"));
        }
        if self.usual == Style::Pair
            && edges.len() == 1
            && all().all(|name| name.starts_with(['(', '[']))
        {
            let error = self
                .file
                .trim()
                .char_at(0)
                .error("this is ambiguous: it could be one edge, or a list of two");
            return Err(error.with_hint("write one edge a line"));
        }
        let is_list =
            |name: &str| line::words(name).iter().all(|word| self.list.names.get(word).is_some());
        let list = loose.iter().find(|&&(name, after_arrow)| after_arrow && is_list(name));
        match list.map(|&(name, _)| name).or(pair.filter(|_| !loose.is_empty())) {
            None => Ok(()),
            Some(culprit) => Err(self
                .error(
                    culprit,
                    "this is ambiguous: it could be one name with a space, or several names",
                )
                .with_hint("put one name in double quotes, or a comma between several")),
        }
    }

    /// Decides what the lines `above` the edges were.
    fn finish(
        mut self,
        heading: Option<Heading<'a>>,
        above: &[Line<'a>],
        stands_out: bool,
    ) -> Result<EdgeList> {
        let is_edge = match heading {
            None => false,
            Some(Heading::Counts(counts)) => {
                if counts.settle(&mut self.list, stands_out)? && self.list.names.len() > 0 {
                    return Ok(self.list);
                }
                !counts.is_certain()
            }
            Some(Heading::Header { columns, maybe, is_named, .. }) => {
                let EdgeList { names, edges, .. } = &mut self.list;
                let recurs = |field: &&str| names.get(&unquote(field)).is_some();
                let is_edge = maybe.is_some_and(|ends| {
                    ends.iter().any(recurs) || (!is_named && names.numbers().is_none())
                });
                if !is_edge && !columns.is_wide && columns.ends == [1, 0] {
                    edges.iter_mut().for_each(|edge| edge.reverse());
                }
                is_edge
            }
        };
        if is_edge {
            above.iter().try_for_each(|line| self.line(line))?;
        }
        if self.list.edges.is_empty() {
            let error = self.file.trim().char_at(0).error("this file has no edges");
            return Err(error.with_hint("write one edge a line, as `a b`, `a,b` or `a -> b`"));
        }
        Ok(self.list)
    }
}

/// The items of a list in square brackets or braces, unless names such as `from` have them too.
fn unlist<'a>(names: &'a str, from: &str) -> &'a str {
    let bare = line::trim(names);
    let inner = |[open, close]: [char; 2]| {
        bare.strip_prefix(open)?.strip_suffix(close).filter(|_| !from.starts_with(open))
    };
    inner(['[', ']']).or(inner(['{', '}'])).unwrap_or(names)
}

/// The two sides of `a: b c`.
#[inline]
fn adjacency<'a>(line: &Line<'a>) -> Option<(&'a str, Fields<'a>)> {
    let first = line.fields.first().filter(|first| first.bytes().any(|byte| byte == b':'))?;
    let [from, _, ..] = line::split(first, |byte| byte == b':')[..] else { return None };
    let start = from.as_ptr() as usize - line.text.as_ptr() as usize + from.len();
    let rest = line.text[start..].strip_prefix(':').filter(|_| !from.is_empty())?;
    let mut to = line::split(unlist(rest, from), |byte| matches!(byte, b' ' | b'\t' | b','));
    to.retain(|to| !line::is_empty(to));
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some((from, to))
}
