//! Files of graphs: which format one is in, and the reader of each.

mod adjacency;
mod dimacs;
mod dot;
mod graph6;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use grundy_core::text::{Text, TextFile};
use grundy_core::{Budget, Error, Result};

use super::edges::{EdgeList, FirstLine};

/// The largest file that is read.
pub(crate) const MAX_BYTES: u64 = 1 << 30;

/// How a file describes a graph. It parses from its name in `--graph-format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// `edges`: an edge on each line.
    Edges,
    /// `csv`: an edge in each row of a spreadsheet.
    Csv,
    /// `dot`: the language of Graphviz.
    Dot,
    /// `adjlist`: on each line a vertex, and then those that it has edges to.
    Adjlist,
    /// `counted-adjlist`: the number of vertices, and then for each the number of its edges and where they lead.
    CountedAdjlist,
    /// `counted-adjlist-0`: the same, with the vertices numbered from 0.
    CountedFromZero,
    /// `counted-adjlist-1`: the same, from 1.
    CountedFromOne,
    /// `dimacs`: a line `p`, and lines `e` or `a`.
    Dimacs,
    /// `graph6`: one line, as nauty writes it.
    Graph6,
}

/// Each format, its name and its extensions.
const FORMATS: [(GraphFormat, &str, &[&str]); 9] = [
    (GraphFormat::Edges, "edges", &[]),
    (GraphFormat::Csv, "csv", &["csv", "tsv"]),
    (GraphFormat::Dot, "dot", &["dot", "gv"]),
    (GraphFormat::Adjlist, "adjlist", &["adjlist", "adj"]),
    (GraphFormat::CountedAdjlist, "counted-adjlist", &[]),
    (GraphFormat::CountedFromZero, "counted-adjlist-0", &[]),
    (GraphFormat::CountedFromOne, "counted-adjlist-1", &[]),
    (GraphFormat::Dimacs, "dimacs", &["dimacs", "col", "clq", "gr"]),
    (GraphFormat::Graph6, "graph6", &["g6", "graph6"]),
];

/// The extensions of formats that are not read.
const FOREIGN: [&str; 12] =
    ["d6", "gexf", "gml", "graphml", "json", "mtx", "net", "ods", "s6", "tgf", "xlsx", "xml"];

impl FromStr for GraphFormat {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let known = FORMATS.iter().find(|known| known.1.eq_ignore_ascii_case(word));
        let names = || FORMATS.map(|known| known.1).join(", ");
        known
            .map(|known| known.0)
            .ok_or_else(|| Error::input(format!("the formats of graphs are: {}", names())))
    }
}

/// What the user has said about a graph's file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GraphOptions {
    pub(crate) format: Option<GraphFormat>,
    pub(crate) first_line: FirstLine,
}

impl GraphOptions {
    /// If the game is `directed`, an edge that has no direction may be crossed both ways.
    pub(crate) fn read(self, file: &TextFile, directed: bool, budget: &Budget) -> Result<EdgeList> {
        let (text, extension) = (
            file.text(),
            file.name.rsplit_once('.').map_or(String::new(), |it| it.1.to_lowercase()),
        );
        let by_name =
            FORMATS.iter().find(|known| known.2.contains(&extension.as_str())).map(|known| known.0);
        if self.format.is_none() && FOREIGN.contains(&extension.as_str()) {
            let error =
                Error::input(format!("{}: graphs are not read from .{extension} files", file.name));
            return Err(error.with_hint("export it as DOT, CSV or an edge list; if it is one already, say which with `--graph-format`"));
        }
        let mut list = EdgeList::new(budget);
        let has_directions = match self.format.or(by_name).unwrap_or(GraphFormat::Edges) {
            format @ (GraphFormat::Edges | GraphFormat::Csv) => {
                refuse_other_formats(text)?;
                list = EdgeList::read(
                    text,
                    format == GraphFormat::Csv,
                    self.first_line,
                    directed,
                    budget,
                )?;
                true
            }
            GraphFormat::Dot => dot::read(text, &mut list)?,
            GraphFormat::Dimacs => dimacs::read(text, &mut list)?,
            GraphFormat::Graph6 => graph6::read(text, &mut list).map(|()| false)?,
            lists => {
                match lists {
                    GraphFormat::Adjlist if self.format.is_none() => {
                        adjacency::refuse_lookalikes(text)
                            .and_then(|()| adjacency::read(text, &mut list))
                    }
                    GraphFormat::Adjlist => adjacency::read(text, &mut list),
                    GraphFormat::CountedFromZero => {
                        adjacency::read_counted(text, Some(0), &mut list)
                    }
                    GraphFormat::CountedFromOne => {
                        adjacency::read_counted(text, Some(1), &mut list)
                    }
                    _ => adjacency::read_counted(text, None, &mut list),
                }?;
                if !directed {
                    list.merge_reverses();
                }
                true
            }
        };
        if list.names.len() == 0 {
            return Err(text.trim().char_at(0).error("this graph has no vertices"));
        }
        if directed && !has_directions {
            list.go_both_ways()?;
        }
        list.account().map(|()| list)
    }
}

/// Some other formats would pass for edge lists with odd names.
fn refuse_other_formats(text: Text<'_>) -> Result<()> {
    let is_remark = |line: &str| ["#", "%", "//", "```"].iter().any(|mark| line.starts_with(mark));
    let mut lines = text
        .pieces(|c| c == '\n')
        .map(Text::trim)
        .filter(|line| !line.is_empty() && !is_remark(line));
    let Some(first) = lines.next() else { return Ok(()) };
    let is_problem = |line: &Text<'_>| matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["p", _, n, _] if n.parse::<u64>().is_ok());
    let (name, option) = if dot::opens(text) {
        ("DOT", "dot")
    } else if [first]
        .into_iter()
        .chain(lines)
        .find(|line| line.as_str() != "c" && !line.starts_with("c "))
        .as_ref()
        .is_some_and(is_problem)
    {
        ("DIMACS", "dimacs")
    } else if graph6::order(&first).is_some_and(|order| order > 3)
        && !text.contains([' ', ',', '\t'])
    {
        ("graph6", "graph6")
    } else if ["<?xml", "<graphml", "<gexf", "graph [", "*Vertices", "*vertices"]
        .iter()
        .any(|mark| first.starts_with(mark))
    {
        return Err(first
            .error("this is not an edge list")
            .with_hint("export the graph as DOT, CSV or an edge list"));
    } else {
        return Ok(());
    };
    Err(first
        .error(format!("this looks like {name}, and not like an edge list"))
        .with_hint(format!("say `--graph-format {option}`")))
}
