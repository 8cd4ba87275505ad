//! graph6: a graph in one line, as nauty writes it. The vertices are numbered from 0.

use grundy_core::Result;
use grundy_core::text::Text;

use crate::input::edges::EdgeList;

const MAX_VERTICES: usize = 4096;

/// The number of vertices, if `line` is whole. The library's decoder trusts its input.
pub(super) fn order(line: &str) -> Option<usize> {
    let sixes: Vec<usize> = line
        .bytes()
        .map(|byte| (63..127).contains(&byte).then(|| usize::from(byte - 63)))
        .collect::<Option<_>>()?;
    let (order, matrix) = match &sixes[..] {
        [63, a @ ..63, b, c, matrix @ ..] => (a << 12 | b << 6 | c, matrix),
        [order @ ..63, matrix @ ..] => (*order, matrix),
        _ => return None,
    };
    (matrix.len() as u64 == (order as u64 * order.saturating_sub(1) as u64 / 2).div_ceil(6))
        .then_some(order)
}

pub(super) fn read(text: Text<'_>, list: &mut EdgeList) -> Result<()> {
    let mut lines = text.locate(text.trim_start_matches(">>graph6<<")).pieces(char::is_whitespace);
    let Some(line) = lines.next() else { return Ok(()) };
    if let Some(second) = lines.next() {
        return Err(second
            .error("a second graph starts here")
            .with_hint("keep one graph in the file"));
    }
    if line.starts_with([':', ';', '&', '>']) {
        return Err(line
            .error("this is sparse6 or digraph6, and not graph6")
            .with_hint("convert it, as nauty's `copyg -g` does"));
    }
    let order = order(&line).ok_or_else(|| line.error("this is not graph6, or it is cut short"))?;
    if order > MAX_VERTICES {
        return Err(line
            .char_at(0)
            .error(format!("a graph in graph6 may have at most {MAX_VERTICES} vertices")));
    }
    list.number(0..order as u64)?;
    let (_, edges) = petgraph::graph6::from_graph6_representation::<u32>(line.to_string());
    edges.into_iter().try_for_each(|(from, to)| list.edge(from, to))
}
