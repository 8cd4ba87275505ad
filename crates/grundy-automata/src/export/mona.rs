//! Statements in base 2 for MONA, in which a number is the set of the places of its ones.

use num_bigint::BigUint;
use num_traits::Signed;

use super::{Denial, Names, arrows, connect};
use crate::formula::{Formula, Shape, Test};
use crate::linear::Linear;
use crate::relation::Relation;

const ARITHMETIC: &str = "\
ws1s;

pred add(var2 A, var2 B, var2 S) = ex2 C: 0 notin C & (all1 p:
  (p + 1 in C <=> ((p in A & p in B) | (p in A & p in C) | (p in B & p in C)))
  & (p in S <=> ((p in A <=> p in B) <=> p in C)));

pred at_most(var2 A, var2 B) = A = B | (ex1 p: p notin A & p in B & (all1 q: p < q => (q in A <=> q in B)));

";

/// A program whose verdict is `Formula is valid` just if no numbers satisfy any of the `denials`.
pub fn mona(denials: &[Denial]) -> String {
    let mut names = Names::new();
    let mut statements = Vec::new();
    for (sentence, formula) in denials {
        let free = if formula.free().is_empty() {
            String::new()
        } else {
            format!("ex2 {}: ", names.tracks(formula.free()))
        };
        statements.push(format!("# {sentence}\n~({free}{})", connect(formula, &mut names, &atom)));
    }
    let predicates: String =
        names.relations.iter().map(|(relation, name)| predicate(relation, name)).collect();
    let all = if statements.is_empty() { "true".to_owned() } else { statements.join("\n&\n") };
    format!("{ARITHMETIC}{predicates}{all};\n")
}

fn atom(formula: &Formula, names: &mut Names) -> String {
    match formula.shape() {
        Shape::Truth(holds) => holds.to_string(),
        Shape::Holds(relation, tracks) => {
            format!("{}({})", names.relation(relation), names.tracks(tracks))
        }
        Shape::Exists(track, body) => {
            format!("(ex2 {}: {})", names.track(*track), connect(body, names, &atom))
        }
        Shape::Test(test, form) => linear(*test, form, names),
        _ => connect(formula, names, &atom),
    }
}

fn set(number: &BigUint) -> String {
    let ones: Vec<String> =
        (0..number.bits()).filter(|&place| number.bit(place)).map(|it| it.to_string()).collect();
    if ones.is_empty() { "empty".to_owned() } else { format!("{{{}}}", ones.join(",")) }
}

/// Each side is summed by additions, in which a set shifted up is twice the number.
fn linear(test: Test, form: &Linear, names: &mut Names) -> String {
    let multiples = |name: String, weight: u64| {
        let places = (0..64).filter(move |place| weight >> place & 1 == 1);
        places.map(move |place| if place == 0 { name.clone() } else { format!("{name} + {place}") })
    };
    let mut sides = [Vec::new(), Vec::new()];
    for &(track, weight) in form.terms() {
        sides[usize::from(weight < 0)].extend(multiples(names.track(track), weight.unsigned_abs()));
    }
    if form.constant().bits() > 0 {
        sides[usize::from(form.constant().is_negative())].push(set(form.constant().magnitude()));
    }
    if let Test::MultipleOf(modulus) = test {
        sides[1].extend(multiples("Q".to_owned(), modulus.unsigned_abs()));
    }
    let (mut text, mut open) = (String::new(), 0);
    let [left, right] = sides.map(|terms| {
        let add = |sum, term| {
            open += 1;
            text += &format!("(ex2 T{open}: add({sum}, {term}, T{open}) & ");
            format!("T{open}")
        };
        terms.into_iter().reduce(add).unwrap_or_else(|| "empty".to_owned())
    });
    let last = if test == Test::NotPositive {
        format!("at_most({left}, {right})")
    } else {
        format!("({left} = {right})")
    };
    let whole = format!("{text}{last}{}", ")".repeat(open));
    if matches!(test, Test::MultipleOf(_)) { format!("(ex2 Q: {whole})") } else { whole }
}

/// There is a run from some place above all the ones down to place 0. Its states are written in binary.
fn predicate(relation: &Relation, name: &str) -> String {
    let (rows, numbers) = (relation.rows(), 0..relation.arity());
    let bits = 0..rows.len().next_power_of_two().ilog2().max(1);
    let within = |is_in: bool| if is_in { "in" } else { "notin" };
    let join = |parts: Vec<String>, symbol, none: &str| {
        if parts.is_empty() { none.to_owned() } else { parts.join(symbol) }
    };
    let state = |state: usize, place: &str| {
        join(
            bits.clone()
                .map(|bit| format!("{place} {} S{bit}", within(state >> bit & 1 == 1)))
                .collect(),
            " & ",
            "true",
        )
    };
    let column = |column: &String| {
        let digits = column.chars().enumerate().filter(|it| it.1 != '*');
        join(
            digits.map(|(at, digit)| format!("p {} A{at}", within(digit == '1'))).collect(),
            " & ",
            "true",
        )
    };
    let mut steps = Vec::new();
    for (from, arrows) in arrows(relation, 2).iter().enumerate() {
        for (&to, columns) in arrows {
            let columns = join(columns.iter().map(column).collect(), " | ", "false");
            steps.push(format!("({} & {} & ({columns}))", state(from, "p + 1"), state(to, "p")));
        }
    }
    let ends = (0..rows.len())
        .filter(|&end| rows[end].accepts)
        .map(|end| format!("({})", state(end, "0")));
    format!(
        "pred {name}({}) = ex1 top: ex2 {}:\n  (all1 p: top <= p => ({}))\n  & {}\n  & ({})\n  & (all1 p: p < top => (\n    {}));\n\n",
        join(numbers.clone().map(|at| format!("var2 A{at}")).collect(), ", ", ""),
        join(bits.clone().map(|bit| format!("S{bit}")).collect(), ", ", ""),
        join(
            numbers
                .map(|at| format!("p notin A{at}"))
                .chain(bits.clone().map(|bit| format!("p notin S{bit}")))
                .collect(),
            " & ",
            "true"
        ),
        state(0, "top"),
        join(ends.collect(), " | ", "false"),
        join(steps, "\n    | ", "false"),
    )
}
