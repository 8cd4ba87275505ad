//! A law as a function in Python or C++, which needs nothing but the standard library.

use std::collections::BTreeSet;

use grundy_automata::{Automaton, Relation};
use grundy_core::{Budget, Error, Result};

use super::expression::{Syntax, Writer};
use crate::finding::Finding;
use crate::question::Subject;
use crate::statements::Reading;

/// The most entries in the table of an automaton.
const MAX_ENTRIES: usize = 1 << 20;

/// The names of the state, unless one might be a keyword or a helper's name.
fn parameters(finding: &Finding) -> Vec<String> {
    let names = finding.question.program.names();
    let is_safe = |name: &String| matches!(name.as_bytes(), [b'a'..=b'z', rest @ ..] if rest.iter().all(u8::is_ascii_digit));
    if names.iter().all(is_safe) {
        names.to_vec()
    } else {
        (1..=names.len()).map(|at| format!("x{at}")).collect()
    }
}

/// The definitions in `source` that are `called`, or that those call. `gap` lies between two of them.
fn helpers(source: &'static str, gap: &str, called: &BTreeSet<&str>) -> String {
    let name = |definition: &'static str| definition.split('(').next()?.rsplit(' ').next();
    let definitions: Vec<(&str, &str)> =
        source.split(gap).skip(1).filter_map(|it| Some((name(it)?, it.trim_end()))).collect();
    let mut wanted = called.clone();
    for _ in 0..3 {
        let bodies: Vec<&str> =
            definitions.iter().filter(|it| wanted.contains(it.0)).map(|it| it.1).collect();
        let is_called = |name: &&str| bodies.iter().any(|body| body.contains(&format!(" {name}(")));
        wanted.extend(definitions.iter().map(|it| it.0).filter(is_called));
    }
    definitions
        .iter()
        .filter(|it| wanted.contains(it.0))
        .map(|it| format!("{}{gap}", it.1))
        .collect()
}

/// What the code for an automaton needs, with each list's items joined by commas.
struct Tables {
    next: Vec<String>,
    accepts: String,
    places: String,
    multiples: String,
    radix: usize,
    /// How many digits a value may be longer than the state.
    overhang: usize,
}

impl Tables {
    fn new(automaton: &Automaton, arity: usize, budget: &Budget) -> Result<Self> {
        let (numeration, tracks) = (automaton.numeration(), automaton.tracks().len());
        let (radix, multiples) = (numeration.radix(), numeration.multiples());
        let columns = radix.saturating_pow(tracks as u32);
        if columns.saturating_mul(automaton.states()) > MAX_ENTRIES {
            return Err(Error::out_of_reach("this automaton is too large to write as code"));
        }
        let relation: Relation = automaton.relation("law", budget)?;
        fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
            items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
        }
        let row = |row: &grundy_automata::Row| {
            let mut next = vec![-1; columns];
            for (column, &state) in &row.next {
                next[column.iter().fold(0, |code, &digit| code * radix + usize::from(digit))] =
                    state as i64;
            }
            list(next)
        };
        Ok(Self {
            next: relation.rows().iter().map(row).collect(),
            accepts: list(relation.rows().iter().map(|row| u8::from(row.accepts))),
            places: list(numeration.places().take(multiples.len())),
            multiples: list(multiples),
            radix,
            overhang: automaton
                .overhang(&(0..tracks).map(|at| at < arity).collect::<Vec<_>>())
                .unwrap_or(0),
        })
    }
}

pub(super) fn python(finding: &Finding, budget: &Budget) -> Result<String> {
    let (names, is_losing) = (parameters(finding), finding.question.subject == Subject::Losing);
    let (all, head) = (names.join(", "), if is_losing { "losing" } else { "value" });
    if let Some(formula) = &finding.formula {
        let mut writer = Writer::new(Syntax::Python, &names);
        let body = writer.write(&formula.expr);
        let helpers = helpers(include_str!("helpers.py"), "\n\n\n", &writer.called);
        let import = if helpers.contains("math.") { "import math\n\n" } else { "" };
        return Ok(format!(
            "{import}\n{helpers}def {head}({all}):\n    return {}({body})\n",
            if is_losing { "bool" } else { "int" }
        ));
    }
    let (automaton, reading) = finding.automaton.as_ref().ok_or_else(super::no_law)?;
    let Tables { next, accepts, places, multiples, radix, overhang } =
        Tables::new(automaton, names.len(), budget)?;
    let rows: String = next.iter().map(|row| format!("    [{row}],\n")).collect();
    let run = if is_losing {
        format!(
            "    state = 0
    for column, _ in columns([{all}]):
        state = NEXT[state][column]
        if state < 0:
            return False
    return bool(ACCEPTS[state])\n"
        )
    } else {
        let result = if *reading == Reading::Power {
            "len(list(columns([found]))) - 1 - OVERHANG"
        } else {
            "found"
        };
        format!(
            "    reached = {{0: 0}}
    for column, place in columns([{all}]):
        steps = [(NEXT[state][column * {radix} + digit], sum_ + digit * place) for state, sum_ in reached.items() for digit in range({radix})]
        reached = {{state: sum_ for state, sum_ in steps if state >= 0}}
    for state, found in reached.items():
        if ACCEPTS[state]:
            return {result}
    return None\n"
        )
    };
    Ok(format!(
        "# The automaton reads the digits of all the numbers at once, from the most significant.
NEXT = [\n{rows}]
ACCEPTS = [{accepts}]
OVERHANG = {overhang}


def columns(numbers):
    places, multiples = [{places}], [{multiples}]
    while len(places) <= OVERHANG or places[-1 - OVERHANG] <= max(numbers):
        places.append(sum(m * place for m, place in zip(multiples, reversed(places))))
    for place in reversed(places[:-1]):
        column = 0
        for at, number in enumerate(numbers):
            digit, numbers[at] = divmod(number, place)
            column = column * {radix} + digit
        yield column, place


def {head}({all}):\n{run}"
    ))
}

pub(super) fn cpp(finding: &Finding, budget: &Budget) -> Result<String> {
    let (names, is_losing) = (parameters(finding), finding.question.subject == Subject::Losing);
    let typed: Vec<String> =
        names.iter().map(|name| format!("[[maybe_unused]] Int {name}")).collect();
    let typed = if finding
        .formula
        .as_ref()
        .is_none_or(|it| (0..names.len()).all(|at| it.expr.mentions(at)))
    {
        typed.join(", ").replace("[[maybe_unused]] ", "")
    } else {
        typed.join(", ")
    };
    let (kind, name) = if is_losing { ("bool", "losing") } else { ("long long", "value") };
    let (before, body) = match &finding.formula {
        Some(formula) => {
            let mut writer = Writer::new(Syntax::Cpp, &names);
            let body = if is_losing {
                writer.condition(&formula.expr)
            } else {
                writer.write(&formula.expr)
            };
            (
                helpers(include_str!("helpers.hpp"), "\n\n", &writer.called),
                format!("    return {body};\n"),
            )
        }
        None => cpp_automaton(finding, &names, budget)?,
    };
    Ok(format!(
        "// The numbers may be up to 2^62. The type __int128 needs GCC or Clang.
#include <algorithm>
#include <vector>

namespace grundy {{

typedef __int128 Int;

{before}inline {kind} {name}({typed}) {{\n{body}}}

}}  // namespace grundy

using grundy::{name};\n"
    ))
}

fn cpp_automaton(finding: &Finding, names: &[String], budget: &Budget) -> Result<(String, String)> {
    let (automaton, reading) = finding.automaton.as_ref().ok_or_else(super::no_law)?;
    let Tables { next, accepts, places, multiples, radix, overhang } =
        Tables::new(automaton, names.len(), budget)?;
    let rows: String = next.iter().map(|row| format!("    {{{row}}},\n")).collect();
    let (columns, states, all) =
        (radix.pow(automaton.tracks().len() as u32), next.len(), names.join(", "));
    let tables = format!(
        "// The automaton reads the digits of all the numbers at once, from the most significant.
static const int NEXT[][{columns}] = {{\n{rows}}};
static const bool ACCEPTS[] = {{{accepts}}};

inline std::vector<Int> make_places() {{
    std::vector<Int> places = {{{places}}}, multiples = {{{multiples}}};
    while (places.size() <= {overhang} || places[places.size() - 1 - {overhang}] < Int(1) << 63) {{
        Int next = 0;
        for (size_t at = 0; at < multiples.size(); at++) next += multiples[at] * places[places.size() - 1 - at];
        places.push_back(next);
    }}
    std::reverse(places.begin(), places.end());
    return places;
}}

// Takes the digits at one place out of the numbers.
inline int take_column(Int (&numbers)[{}], Int place) {{
    int column = 0;
    for (Int& number : numbers) {{
        column *= {radix};
        for (; number >= place; number -= place) column++;
    }}
    return column;
}}\n\n",
        names.len()
    );
    let start = format!(
        "    static const std::vector<Int> places = make_places();\n    Int numbers[] = {{{all}}};\n"
    );
    let run = match reading {
        Reading::Losing => "    int state = 0;
    for (Int place : places)
        if ((state = NEXT[state][take_column(numbers, place)]) < 0) return false;
    return ACCEPTS[state];\n"
            .to_owned(),
        _ => format!(
            "    std::vector<Int> reached({states}, -1);
    reached[0] = 0;
    for (Int place : places) {{
        std::vector<Int> after({states}, -1);
        int column = take_column(numbers, place);
        for (int state = 0; state < {states}; state++)
            for (int digit = 0; digit < {radix} && reached[state] >= 0; digit++) {{
                int next = NEXT[state][column * {radix} + digit];
                if (next >= 0) after[next] = reached[state] + digit * place;
            }}
        reached = after;
    }}
    for (int state = 0; state < {states}; state++)
        if (ACCEPTS[state] && reached[state] >= 0) return {};
    return -1;\n",
            if *reading == Reading::Power {
                "places.end() - std::find(places.begin(), places.end(), reached[state]) - 1"
            } else {
                "reached[state]"
            }
        ),
    };
    Ok((tables, start + &run))
}
