//! What may stand before the edges: a title and a header row, or a judge's line `n m`.

use grundy_core::text::{Text, abridge};
use grundy_core::{Budget, Error, Result};

use super::line::{Line, Style, is_empty};
use super::list::EdgeList;
use crate::input::names::{Names, number};
use crate::input::table::unquote;

/// Words that name the two columns of a header row, alone or as the start or end of a name.
const COLUMNS: [[&str; 2]; 12] = [
    ["from", "to"],
    ["source", "target"],
    ["source", "dest"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["origin", "dest"],
    ["tail", "head"],
    ["parent", "child"],
    ["start", "end"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
];

/// Names of columns that hold no end of an edge.
const EXTRAS: [&str; 8] = ["id", "edge", "index", "no", "row", "weight", "cost", "label"];

/// What the first line of an edge list is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FirstLine {
    /// Whatever the rest of the file shows it to be. If that leaves doubt, the file is refused.
    #[default]
    Auto,
    /// The numbers of vertices and of edges, `n m`, or of vertices alone.
    Counts,
    /// The names of the columns.
    Header,
    /// An edge like any other.
    Edge,
}

/// A first line that is held back until the rest has been read.
pub(super) enum Heading<'a> {
    /// The line holds the columns' names, unless it turns out to be the edge `maybe`.
    Header {
        columns: Columns,
        maybe: Option<[&'a str; 2]>,
        is_named: bool,
        /// Where no name says which columns hold the ends: those that were taken, and the next that could.
        rival: Option<[&'a str; 3]>,
    },
    Counts(Counts<'a>),
}

/// Where an edge's ends stand in a row.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) ends: [usize; 2],
    /// Whether there are other columns, so that empty fields must keep their places.
    pub(super) is_wide: bool,
}

pub(super) struct Counts<'a> {
    line: Text<'a>,
    fields: [&'a str; 2],
    vertices: u64,
    edges: Option<u64>,
    /// Whether the line cannot be an edge.
    is_certain: bool,
}

/// The columns whose names say that they hold the two ends of an edge.
pub(super) fn named_columns(fields: &[&str]) -> Option<[usize; 2]> {
    let simple = |field: &&str| unquote(field).to_lowercase().replace([' ', '_', '-', '.'], "");
    let names: Vec<String> = fields.iter().take(100).map(simple).collect();
    let is_filler = |rest: &str| {
        let rest = rest.strip_suffix("id").unwrap_or(rest);
        matches!(rest, "" | "node" | "vertex" | "state" | "name" | "position" | "ination")
    };
    let column = |word: &str| {
        names.iter().position(|name| {
            name.strip_prefix(word).or(name.strip_suffix(word)).is_some_and(is_filler)
        })
    };
    COLUMNS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

impl<'a> Heading<'a> {
    /// Looks at the first few lines. Returns the heading and how many lines it takes up.
    pub(super) fn find(
        file: Text<'a>,
        lines: &[Line<'a>],
        setting: FirstLine,
    ) -> Result<Option<(Self, usize)>> {
        let Some(top) = lines.first() else { return Ok(None) };
        let at = lines.iter().position(|line| line.filled().len() != 1).unwrap_or(0);
        Ok(match setting {
            FirstLine::Edge => None,
            FirstLine::Header => Some((Self::header(top, false), 1)),
            FirstLine::Counts => {
                let line = file.locate(top.text).trim();
                let counts = Counts::new(line, &top.filled(), true).ok_or_else(|| {
                    line.error("this line should hold the numbers of vertices and of edges")
                })?;
                Some((Self::Counts(counts), 1))
            }
            FirstLine::Auto => Self::below_title(lines).or_else(|| {
                let (first, next) = (&lines[at], lines.get(at + 1));
                let is_number = |field: &&str| number(&unquote(field)).is_some();
                let fields = first.filled();
                if fields.len() == 2 && fields.iter().all(is_number) {
                    let differs = next.is_some_and(|next| next.filled().len() > 2);
                    let counts = Counts::new(file.locate(first.text).trim(), &fields, differs)?;
                    return Some((Self::Counts(counts), at + 1));
                }
                let next = next?.filled();
                let heads_numbers = fields.len() == next.len()
                    && !fields.iter().any(|field| {
                        unquote(field)
                            .trim_start_matches(['-', '+'])
                            .starts_with(|c: char| c.is_ascii_digit())
                    })
                    && next.get(..2)?.iter().all(is_number)
                    && !fields[0].ends_with(':');
                heads_numbers.then(|| (Self::header(first, true), at + 1))
            }),
        })
    }

    pub(super) fn counts(&self) -> Option<&Counts<'a>> {
        if let Self::Counts(counts) = self { Some(counts) } else { None }
    }

    /// A header row that names its columns, with nothing above it that could be an edge.
    fn below_title(lines: &[Line<'a>]) -> Option<(Self, usize)> {
        let is_named = |line: &Line<'_>| named_columns(&line.fields).is_some();
        // Under a title, only a table's header is sure enough.
        let in_table =
            lines.iter().take(8).position(|line| line.style != Style::Spaces && is_named(line));
        let is_below_title = |&at: &usize| {
            lines[..at].iter().all(|line| match line.style {
                Style::Arrows => false,
                style => {
                    style != lines[at].style || line.filled().len() != lines[at].filled().len()
                }
            })
        };
        let at = in_table.filter(is_below_title).or(is_named(&lines[0]).then_some(0))?;
        Some((Self::header(&lines[at], true), at + 1))
    }

    fn header(line: &Line<'a>, may_be_edge: bool) -> Self {
        let filled = line.filled();
        let is_wide = filled.len() > 2 || (line.fields.len() > 2 && is_empty(line.fields[0]));
        let fields = if is_wide { &line.fields } else { &filled };
        let named = named_columns(fields);
        let is_extra =
            |field: &str| is_wide && EXTRAS.contains(&unquote(field).to_lowercase().as_str());
        let mut places =
            (0..fields.len()).filter(|&at| !is_empty(fields[at]) && !is_extra(fields[at]));
        let place =
            |name: &str| fields.iter().position(|field| unquote(field).eq_ignore_ascii_case(name));
        let lettered = place("u").zip(place("v")).filter(|_| is_wide).map(<[usize; 2]>::from);
        let ends =
            named.or(lettered).unwrap_or([places.next().unwrap_or(0), places.next().unwrap_or(1)]);
        let rival = places
            .next()
            .filter(|_| named.or(lettered).is_none())
            .map(|at| [fields[ends[0]], fields[ends[1]], fields[at]]);
        let maybe = <[&str; 2]>::try_from(&filled[..]).ok().filter(|_| may_be_edge && !is_wide);
        Self::Header { columns: Columns { ends, is_wide }, maybe, is_named: named.is_some(), rival }
    }
}

impl<'a> Counts<'a> {
    fn new(line: Text<'a>, fields: &[&'a str], is_certain: bool) -> Option<Self> {
        let count = |field: &str| number(&unquote(field));
        let (fields, edges) = match *fields {
            [n] => ([n, n], None),
            [n, m] => ([n, m], Some(count(m)?)),
            _ => return None,
        };
        Some(Self { line, fields, vertices: count(fields[0])?, edges, is_certain })
    }

    pub(super) fn is_certain(&self) -> bool {
        self.is_certain
    }

    pub(super) fn are_met(&self, edges: usize) -> bool {
        edges > 0 && self.edges == Some(edges as u64)
    }

    /// A judge's file may go on after the promised edges, with tokens, a closing `0 0` or another
    /// case. `next` is the line after them, and `has_total` says that one stood above the counts.
    pub(super) fn refuse_more(
        &self,
        file: Text<'_>,
        next: &Line<'_>,
        names: &Names,
        has_total: bool,
    ) -> Result<()> {
        let fields = next.filled();
        let is_closing = matches!(fields[..], ["0", "0"])
            || matches!(fields[..], [lone] if number(lone).is_some());
        let fits =
            || names.numbers().is_some_and(|all| all.iter().all(|&name| name <= self.vertices));
        let advice = "keep one graph in the file, and give its tokens as the position";
        if self.is_certain && (fields.len() != 1 || is_closing) {
            let error = file
                .locate(next.text)
                .trim()
                .error("this line comes after all the edges that were promised");
            return Err(error.with_hint(advice));
        }
        if !self.is_certain && (is_closing || has_total) && fits() {
            let error = self.line.error("this line is ambiguous: it could be an edge, or the counts of a graph that more input follows");
            return Err(error.with_hint(format!(
                "if it is an edge, say `--first-line edge`; otherwise {advice}"
            )));
        }
        Ok(())
    }

    /// Whether the line does hold the counts of the `list` that follows it. If so, the
    /// vertices that no edge names are added. `stands_out` if it is written unlike the edges.
    pub(super) fn settle(&self, list: &mut EdgeList, stands_out: bool) -> Result<bool> {
        let (edges, names) = (list.edges.len() as u64, &list.names);
        let (n, m) = (self.vertices, self.edges.unwrap_or(edges));
        let numbers = names.numbers();
        let first = u64::from(!numbers.as_ref().is_some_and(|numbers| numbers.contains(&0)));
        let last = numbers.as_ref().map(|numbers| numbers.iter().copied().max().unwrap_or(0));
        let holds_vertices = last.map_or(names.len() as u64 <= n, |last| last < n + first);
        // As an edge, the line would leave a gap in the numbering, or join two strangers.
        let is_odd_edge = match last {
            Some(_) => m > n + 1,
            None => self.fields.iter().all(|field| names.get(&unquote(field)).is_none()),
        };
        let claim = format!("{n} vertices and {m} edges");
        let refuse = |message: String| Err(self.doubt(message));
        match (self.is_certain, holds_vertices && m == edges) {
            (true, true) => {}
            (true, false) if m != edges => {
                return refuse(format!(
                    "this line promises {claim}, but the edges that follow number {edges}"
                ));
            }
            (true, false) => {
                return refuse(format!(
                    "this line promises {claim}, but the edges name other vertices"
                ));
            }
            (false, true) if m == 0 => return Ok(false),
            (false, true) if is_odd_edge || stands_out => {}
            (false, true) => {
                return refuse(format!(
                    "this line is ambiguous: it could give the counts, {claim}, or be an edge from {n} to {m}"
                ));
            }
            (false, false)
                if is_odd_edge
                    && edges > 1
                    && last.is_some_and(|last| last.abs_diff(n) <= 1)
                    && holds_vertices =>
            {
                return refuse(format!(
                    "this line seems to promise {claim}, but the edges that follow number {edges}"
                ));
            }
            (false, false) => return Ok(false),
        }
        if last.is_some() && n > names.len() as u64 {
            list.number(first..first.saturating_add(n))
                .map_err(|error| error.with_span(self.line.span()))?;
        }
        Ok(true)
    }

    fn doubt(&self, message: String) -> Error {
        self.line.error(message).with_hint(
            "say what the line is with `--first-line counts` or `--first-line edge`, or skip it with `--first-line header`",
        )
    }
}

/// Refuses columns that were only guessed if the `other` one is named like `to`, and otherwise says which were taken.
pub(super) fn question_columns(
    file: Text<'_>,
    [from, to, other]: [&str; 3],
    budget: &Budget,
) -> Result<()> {
    let stem = |name| unquote(name).trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    if stem(to) == stem(other) {
        let error = file
            .locate(other)
            .trim()
            .error("this is ambiguous: the column could hold more moves, or something else");
        return Err(error.with_hint("name the two ends of an edge `from` and `to`; or remove the header, and say `--graph-format adjlist`"));
    }
    let [from, to] = [from, to].map(abridge);
    budget.warn(&format!("the edges were read from the columns {from} and {to}; name two columns `from` and `to` to choose others"));
    Ok(())
}
