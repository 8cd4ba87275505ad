//! Adjacency lists: with each vertex named, as NetworkX writes them, or counted, as judges give them.

use grundy_core::text::Text;
use grundy_core::{Result, parse};

use crate::input::edges::EdgeList;

/// The lines that hold something, without their remarks.
fn lines(text: Text<'_>) -> impl Iterator<Item = Text<'_>> {
    let remark = |line: &str| {
        line.match_indices('#')
            .map(|it| it.0)
            .find(|&at| at == 0 || line[..at].ends_with(char::is_whitespace))
    };
    text.pieces(|c| c == '\n')
        .map(move |line| line.slice(..remark(&line).unwrap_or(line.len())).trim())
        .filter(|line| !line.is_empty())
}

fn separates(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';')
}

pub(super) fn count(word: Text<'_>) -> Result<u64> {
    parse::plain(word.as_bytes())
        .ok_or_else(|| word.error(format!("{} should be a whole number", word.quoted())))
}

pub(super) fn read(text: Text<'_>, list: &mut EdgeList) -> Result<()> {
    for line in lines(text) {
        if let Some(at) =
            line.find(['(', '[', '{', '"']).filter(|&at| at == 0 || line[..at].ends_with(separates))
        {
            let error = line
                .char_at(at)
                .error("in an adjacency list a name is one word, with no brackets or quotes");
            return Err(
                error.with_hint("write `a: b, c` on each line, and say `--graph-format edges`")
            );
        }
        let mut names = line.pieces(separates).filter(|name| !matches!(name.as_str(), ":" | "->"));
        let Some(first) = names.next() else { continue };
        let from = list.vertex(first.strip_suffix(':').unwrap_or(&first))?;
        names.try_for_each(|name| list.vertex(&name).and_then(|to| list.edge(from, to)))?;
    }
    Ok(())
}

/// `first` is the number of the first vertex, if the user has said.
pub(super) fn read_counted(text: Text<'_>, first: Option<u32>, list: &mut EdgeList) -> Result<()> {
    let mut lines = lines(text);
    let Some(top) = lines.next() else { return Ok(()) };
    let (vertices, edges) = match top.pieces(separates).take(3).collect::<Vec<_>>()[..] {
        [n] => (count(n)?, None),
        [n, m] => (count(n)?, Some(count(m)?)),
        _ => {
            return Err(top
                .error("the first line should hold the number of vertices, and perhaps of edges"));
        }
    };
    let mut words = lines.flat_map(|line| line.pieces(separates));
    // Whether the vertices start at 0 or at 1 shows only at the end.
    let (mut has_zero, mut has_last) = (first == Some(0), first == Some(1));
    for vertex in 0..vertices {
        let mut next = || {
            words.next().ok_or_else(|| {
                top.error(format!(
                    "this line promises {vertices} vertices, but the file ends after {vertex}"
                ))
            })
        };
        list.step()?;
        for _ in 0..count(next()?)? {
            let word = next()?;
            let to = count(word)?;
            (has_zero, has_last) = (has_zero || to == 0, has_last || to == vertices);
            if to > vertices || has_zero && has_last {
                return Err(word.error(format!(
                    "{vertices} vertices are numbered from 0 to {}, or from 1 to {vertices}",
                    vertices - 1
                )));
            }
            list.edge(vertex as u32, to as u32)?;
        }
    }
    if let Some(extra) = words.next() {
        let error = extra.error("this comes after all the vertices that were promised");
        return Err(
            error.with_hint("keep one graph in the file, and give its tokens as the position")
        );
    }
    let listed = list.edges.len() as u64;
    if edges.is_some_and(|edges| edges != listed && edges.checked_mul(2) != Some(listed)) {
        return Err(top.error(format!(
            "this line promises another number of edges than the {listed} that follow"
        )));
    }
    if !has_zero && !has_last && listed > 0 {
        let error = top.error("this is ambiguous: the vertices could be numbered from 0 or from 1");
        return Err(
            error.with_hint("say `--graph-format counted-adjlist-0` or `counted-adjlist-1`")
        );
    }
    let first = u32::from(!has_zero);
    list.edges.iter_mut().for_each(|edge| edge[1] -= first);
    list.number(first.into()..vertices + u64::from(first))
}

/// Refuses a counted list or a matrix, where only the extension said that the file is a plain list.
pub(super) fn refuse_lookalikes(text: Text<'_>) -> Result<()> {
    let (Some(top), rows) = (lines(text).next(), lines(text).count()) else { return Ok(()) };
    let number = |word: Text<'_>| parse::plain(word.as_bytes()).map(|number| number as usize);
    let counts_itself = |row: Text<'_>| {
        row.pieces(separates).next().and_then(number)
            == row.pieces(separates).count().checked_sub(1)
    };
    let is_matrix_row = |row: Text<'_>| {
        row.pieces(separates).count() == rows
            && row.pieces(separates).all(|word| matches!(word.as_str(), "0" | "1"))
    };
    if rows > 1 && number(top) == Some(rows - 1) && lines(text).skip(1).all(counts_itself) {
        let error = top.error(
            "this is ambiguous: it could be a vertex, or the number of vertices in a counted list",
        );
        return Err(
            error.with_hint("say `--graph-format counted-adjlist` or `--graph-format adjlist`")
        );
    } else if rows > 1 && lines(text).all(is_matrix_row) {
        return Err(top
            .error("this looks like an adjacency matrix, which is not read")
            .with_hint("give the edges, one a line"));
    }
    Ok(())
}
