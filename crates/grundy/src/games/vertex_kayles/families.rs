//! The graphs that have names, such as `grid(3,4)`.

use grundy_core::text::Text;
use grundy_core::{Budget, Result, parse};

use super::MAX_VERTICES;
use crate::game::rectangle;
use crate::input::edges::EdgeList;

const USAGE: &str = "write `path(n)`, `cycle(n)`, `complete(n)`, `grid(m,n)`, `queens(n)` or `petersen(n,k)`, with 2k below n";

/// The name in its standard spelling, and the graph; or `None` if `word` is not a call, and so is a file.
pub(super) fn read(word: Text<'_>, budget: &Budget) -> Result<Option<(String, EdgeList)>> {
    let Some((family, rest)) = word
        .split_once("(")
        .filter(|(family, rest)| rest.ends_with(')') && family.chars().all(char::is_alphabetic))
    else {
        return Ok(None);
    };
    let size = |word: Text<'_>| Ok(parse::natural(word.trim())?.at_most(MAX_VERTICES + 1));
    let (family, sizes) = (
        family.to_lowercase(),
        rest.slice(..rest.len() - 1)
            .pieces(|c| c == ',')
            .map(size)
            .collect::<Result<Vec<usize>>>()?,
    );
    let count = |vertex: usize| (vertex + 1).to_string();
    let mut list = EdgeList::new(budget);
    let mut fill =
        |len: usize, name: &dyn Fn(usize) -> String, joins: &dyn Fn(usize, usize) -> bool| {
            if len > MAX_VERTICES {
                return Err(
                    word.error(format!("this game is played on at most {MAX_VERTICES} vertices"))
                );
            }
            (0..len).try_for_each(|vertex| list.vertex(&name(vertex)).map(drop))?;
            let mut pairs =
                (0..len).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|&(a, b)| joins(a, b));
            pairs.try_for_each(|(a, b)| list.edge(a as u32, b as u32))
        };
    match (family.as_str(), &sizes[..]) {
        ("path", &[n]) => fill(n, &count, &|a, b| b - a == 1),
        ("cycle", &[n @ (3..)]) => fill(n, &count, &|a, b| b - a == 1 || b - a == n - 1),
        ("complete", &[n]) => fill(n, &count, &|_, _| true),
        ("grid", &[m, n]) | ("queens", &[m, n] | &[m @ n]) => {
            let cell = |vertex: usize| [vertex / n, vertex % n];
            fill(m * n, &|vertex| rectangle::name(cell(vertex)), &|a, b| {
                let [down, across] = [0, 1].map(|axis| cell(a)[axis].abs_diff(cell(b)[axis]));
                if family == "grid" {
                    down + across == 1
                } else {
                    down == across || down * across == 0
                }
            })
        }
        ("petersen", &[n, k @ (1..)]) if 2 * k < n => {
            fill(2 * n, &|vertex| format!("{}{}", ["u", "v"][vertex / n], vertex % n), &|a, b| {
                let step = if b < n { 1 } else { k };
                if a / n == b / n { b - a == step || b - a == n - step } else { b - a == n }
            })
        }
        _ => Err(word
            .error(format!("{} is not a graph that has a name", word.quoted()))
            .with_hint(USAGE)),
    }?;
    Ok(Some((
        format!("{family}({})", sizes.iter().map(usize::to_string).collect::<Vec<_>>().join(",")),
        list,
    )))
}
