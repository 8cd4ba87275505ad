//! Automata and statements, for other programs.

mod mona;
mod walnut;

use std::collections::BTreeMap;

use hashbrown::HashMap;
pub use mona::mona;
pub use walnut::walnut;

use crate::formula::{Formula, Shape};
use crate::linear::Track;
use crate::relation::Relation;

/// A formula that no numbers may satisfy, and a sentence for what that shows.
pub type Denial = (&'static str, Formula);

/// For each state, the columns that lead to each other. A `*` stands for any digit.
pub fn arrows(relation: &Relation, radix: usize) -> Vec<BTreeMap<usize, Vec<String>>> {
    let arrows = |row: &crate::Row| {
        let mut arrows: BTreeMap<usize, Vec<Vec<char>>> = BTreeMap::new();
        for (column, &next) in &row.next {
            let digits = column.iter().filter_map(|&digit| char::from_digit(digit.into(), 36));
            arrows.entry(next).or_default().push(digits.collect());
        }
        arrows.into_iter().map(|(next, columns)| (next, merged(columns, radix))).collect()
    };
    relation.rows().iter().map(arrows).collect()
}

fn merged(mut columns: Vec<Vec<char>>, radix: usize) -> Vec<String> {
    for track in (0..columns[0].len()).rev().filter(|_| radix > 1) {
        let mut groups: BTreeMap<Vec<char>, Vec<Vec<char>>> = BTreeMap::new();
        for column in columns {
            let mut pattern = column.clone();
            pattern[track] = '*';
            groups.entry(pattern).or_default().push(column);
        }
        let merge = |(pattern, group): (_, Vec<_>)| {
            if group.len() == radix { vec![pattern] } else { group }
        };
        columns = groups.into_iter().flat_map(merge).collect();
    }
    columns.sort_unstable();
    columns.into_iter().map(String::from_iter).collect()
}

/// The automaton in Graphviz's language. `title` may be any text.
pub fn dot(relation: &Relation, radix: usize, title: &str) -> String {
    let title = title.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    let mut text = format!(
        "digraph law {{\n  label=\"{title}\";\n  rankdir=LR;\n  start [shape=point];\n  start -> 0;\n"
    );
    for (state, (row, arrows)) in relation.rows().iter().zip(arrows(relation, radix)).enumerate() {
        text += &format!(
            "  {state} [shape={}];\n",
            if row.accepts { "doublecircle" } else { "circle" }
        );
        for (next, columns) in arrows {
            let lines: Vec<String> = columns.chunks(4).map(|line| line.join(" ")).collect();
            text += &format!("  {state} -> {next} [label=\"{}\"];\n", lines.join("\\n"));
        }
    }
    text + "}\n"
}

/// Short names for the tracks and the relations of some formulas.
struct Names {
    tracks: HashMap<Track, usize>,
    /// In the order that they were met.
    relations: Vec<(Relation, String)>,
}

impl Names {
    fn new() -> Self {
        Self { tracks: HashMap::new(), relations: Vec::new() }
    }

    fn track(&mut self, track: Track) -> String {
        let count = self.tracks.len();
        format!("x{}", self.tracks.entry(track).or_insert(count))
    }

    fn tracks(&mut self, tracks: &[Track]) -> String {
        tracks.iter().map(|&track| self.track(track)).collect::<Vec<_>>().join(", ")
    }

    fn relation(&mut self, relation: &Relation) -> String {
        if let Some((_, name)) = self.relations.iter().find(|known| known.0 == *relation) {
            return name.clone();
        }
        let alike = self.relations.iter().filter(|known| known.0.name() == relation.name()).count();
        let name = if alike == 0 {
            relation.name().to_owned()
        } else {
            format!("{}{}", relation.name(), alike + 1)
        };
        self.relations.push((relation.clone(), name.clone()));
        name
    }
}

/// `formula` with its connectives written in the notation that MONA and Walnut share.
fn connect(
    formula: &Formula,
    names: &mut Names,
    atom: &dyn Fn(&Formula, &mut Names) -> String,
) -> String {
    let mut join = |parts: &[Formula], symbol| {
        let parts: Vec<String> = parts.iter().map(|part| connect(part, names, atom)).collect();
        format!("({})", parts.join(symbol))
    };
    match formula.shape() {
        Shape::All(parts) => join(parts, " & "),
        Shape::Any(parts) => join(parts, " | "),
        Shape::Not(inner) => format!("~{}", join(std::slice::from_ref(inner), "")),
        _ => atom(formula, names),
    }
}
