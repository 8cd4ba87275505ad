//! DIMACS: `p KIND n m`, and then edges `e u v` or arcs `a u v`. The vertices are numbered from 1.

use grundy_core::Result;
use grundy_core::text::Text;

use super::adjacency::count;
use crate::input::edges::EdgeList;

/// Says whether the edges have directions.
pub(super) fn read(text: Text<'_>, list: &mut EdgeList) -> Result<bool> {
    let (mut problem, mut has_arcs) = (None, None);
    for line in text.pieces(|c| c == '\n') {
        list.step()?;
        let words: smallvec::SmallVec<[Text<'_>; 5]> =
            line.pieces(char::is_whitespace).take(5).collect();
        let (kind, ends) = match (words.first().map(|word| word.as_str()), &words[..], problem) {
            (None | Some("n" | "v" | "d" | "x"), ..) => continue,
            (Some(kind), ..) if kind.starts_with(['c', '#', '%']) => continue,
            (Some("p"), &[_, _, n, m], None) => {
                problem = Some((line, count(n)?, count(m)?));
                list.number(1..count(n)?.saturating_add(1))
                    .map_err(|error| error.with_span(n.span()))?;
                continue;
            }
            (Some("p"), _, Some(_)) => {
                return Err(line
                    .error("a second graph starts here")
                    .with_hint("keep one graph in the file"));
            }
            (Some(kind @ ("e" | "a")), &[_, from, to, ..], Some(_)) => (kind, [from, to]),
            // The files of the PACE challenges leave the letter out.
            (Some(_), &[from, to], Some(_)) if count(from).is_ok() => ("e", [from, to]),
            (.., None) => return Err(line.trim().error(
                "expected a line such as `p edge 4 5`, with the numbers of vertices and of edges",
            )),
            _ => {
                return Err(line
                    .trim()
                    .error("expected an edge such as `e 1 2`, or an arc such as `a 1 2`"));
            }
        };
        if *has_arcs.get_or_insert(kind == "a") != (kind == "a") {
            return Err(words[0].error("this file has both edges and arcs"));
        }
        let vertices = list.names.len() as u64;
        let vertex = |word: Text<'_>| match count(word)? {
            number @ 1.. if number <= vertices => Ok(number as u32 - 1),
            _ => Err(word.error(format!("the vertices are numbered from 1 to {vertices}"))),
        };
        list.edge(vertex(ends[0])?, vertex(ends[1])?)?;
    }
    let (listed, has_arcs) = (list.edges.len() as u64, has_arcs == Some(true));
    if !has_arcs {
        list.merge_reverses();
    }
    // Published files list each edge once or twice, and count it once or twice.
    let merged = list.edges.len() as u64;
    match problem {
        Some((line, _, promised))
            if promised != listed && (has_arcs || ![merged, 2 * merged].contains(&promised)) =>
        {
            Err(line
                .trim()
                .error(format!("this line promises {promised} edges, but the file has {listed}")))
        }
        _ => Ok(has_arcs),
    }
}
