//! Prints every vertex of a graph, with the outcome and the value of one token on it.

use grundy::{Budget, Convention, Error, Game, Outcome, Result, Vertex, Vertices};

use super::{Args, Format};
use crate::output::{self, Stream, printable};

pub(super) fn print(game: &Game, args: &Args, budget: &Budget) -> Result<()> {
    if args.to.is_some() || args.from.bits() > 0 || args.computing.checkpoint.is_some() {
        return Err(Error::input("a graph's values are listed for every vertex at once")
            .with_hint("leave out --from, --to and --checkpoint"));
    }
    let (format, convention) = (args.format()?, args.play.convention());
    let has_values = !args.outcomes && convention == Convention::Normal;
    let vertices = if has_values {
        Vertices::values(game, budget)?
    } else {
        Vertices::outcomes(game, convention, budget)?
    };
    let mut out = Stream::new();
    match format {
        Format::Summary => return summarise(&vertices, args.json),
        Format::Frequencies | Format::Rare => {
            return Err(Error::input("this format is for the heaps of a game, not for a graph")
                .with_hint("`--format summary` counts the vertices of each kind"));
        }
        Format::Json => {
            let (game, convention) =
                (serde_json::json!(game.name()), serde_json::json!(convention));
            out.write(format!(r#"{{"game":{game},"convention":{convention},"vertices":["#))?;
            for (at, vertex) in vertices.iter().enumerate() {
                out.write(if at == 0 { "" } else { "," })?;
                out.write(serde_json::to_vec(&vertex).unwrap_or_default())?;
            }
            out.write("]}\n")?;
        }
        Format::Plain | Format::Bfile => {
            for vertex in vertices.iter() {
                let cell = vertex
                    .value
                    .map_or_else(|| vertex.outcome.to_string(), |value| value.to_string());
                [&printable(vertex.name), " ", &cell, "\n"]
                    .iter()
                    .try_for_each(|piece| out.write(piece))?;
            }
        }
        Format::Csv => {
            for row in rows(&vertices, has_values) {
                out.write(
                    row.iter().map(|cell| crate::csv::cell(cell)).collect::<Vec<_>>().join(",")
                        + "\n",
                )?;
            }
        }
        Format::Table => {
            let mut widths = [0; 4];
            for row in rows(&vertices, has_values) {
                widths
                    .iter_mut()
                    .zip(row)
                    .for_each(|(width, cell)| *width = cell.chars().count().clamp(*width, 40));
            }
            for row in rows(&vertices, has_values) {
                let cells = row
                    .iter()
                    .zip(widths)
                    .map(|(cell, width)| format!("{:width$}", printable(cell)));
                out.write(cells.collect::<Vec<_>>().join("  ").trim_end())?;
                out.write("\n")?;
            }
        }
    }
    out.flush()
}

/// A heading, and then a row for each vertex.
fn rows(vertices: &Vertices, has_values: bool) -> impl Iterator<Item = Vec<String>> {
    let heading = ["vertex", "outcome", "value", "distance"].into_iter();
    let heading =
        heading.filter(|&name| has_values || name != "value").map(str::to_owned).collect();
    std::iter::once(heading).chain(vertices.iter().map(
        |Vertex { name, outcome, value, distance, .. }| {
            let mut row = vec![name.to_owned(), outcome.to_string()];
            row.extend(value.map(|value| value.to_string()));
            row.push(distance.map_or(String::new(), |distance| distance.to_string()));
            row
        },
    ))
}

fn summarise(vertices: &Vertices, json: bool) -> Result<()> {
    let (mut winning, mut losing, mut drawn, mut longest, mut largest) =
        (0u64, 0u64, 0u64, None, None);
    for Vertex { outcome, value, distance, .. } in vertices.iter() {
        *match outcome {
            Outcome::N => &mut winning,
            Outcome::P => &mut losing,
            Outcome::D => &mut drawn,
        } += 1;
        longest = longest.max(distance);
        largest = largest.max(value.and_then(|value| value.nimber()?.to_u64()));
    }
    let all = winning + losing + drawn;
    if json {
        return output::print_json(&serde_json::json!({
            "vertices": all, "winning": winning, "losing": losing, "drawn": drawn,
            "largest_distance": longest, "largest_finite_value": largest,
        }));
    }
    let rows = [
        ("Vertices", Some(all)),
        ("Winning", Some(winning)),
        ("Losing", Some(losing)),
        ("Drawn", Some(drawn)),
        ("Largest distance", longest),
        ("Largest finite value", largest),
    ];
    let known = rows.into_iter().filter_map(|(label, number)| Some((label, number?.to_string())));
    output::print(output::fields(&known.collect::<Vec<_>>()))
}
