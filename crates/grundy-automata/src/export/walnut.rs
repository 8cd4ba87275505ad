//! Statements for Walnut, with the files of the automata that they name.

use grundy_core::{Budget, Result};
use num_traits::Signed;

use super::{Denial, Names, connect};
use crate::automaton::Automaton;
use crate::formula::{Formula, Shape, Test};
use crate::numeration::Numeration;
use crate::relation::Relation;

/// Several files in one text, each after a line `# file: PATH`. Every command of the last one gives
/// `TRUE` just if no numbers satisfy its denial.
pub fn walnut(numeration: &Numeration, denials: &[Denial], budget: &Budget) -> Result<String> {
    let (mut names, mut files) = (Names::new(), String::new());
    let system = match (numeration.as_base(), &numeration.multiples()[..]) {
        (Some(base), _) => format!("msd_{base}"),
        (_, [1, 1]) => "msd_fib".to_owned(),
        _ => {
            // Walnut needs to be told the valid words, and how they add.
            let digits: Vec<String> =
                (0..numeration.radix()).map(|digit| digit.to_string()).collect();
            let alphabet = format!("{{{}}}", digits.join(","));
            let valid = Automaton::all(numeration, &[0], budget)?.relation("", budget)?;
            let sum = Automaton::test(numeration, Test::Zero, &[1, 1, -1], 0, budget)?
                .relation("", budget)?;
            files += &file("Custom Bases/msd_law.txt", &valid, &alphabet);
            files += &file("Custom Bases/msd_law_addition.txt", &sum, &alphabet);
            "msd_law".to_owned()
        }
    };
    let mut commands = String::new();
    for (number, (sentence, formula)) in (1..).zip(denials) {
        let free = if formula.free().is_empty() {
            String::new()
        } else {
            format!("E {} ", names.tracks(formula.free()))
        };
        let body = write(formula, &mut names, numeration);
        commands += &format!("# {sentence}\neval step{number} \"?{system} ~({free}({body}))\":\n");
    }
    for (relation, name) in &names.relations {
        let tracks: Vec<_> = (0..relation.arity() as u64).collect();
        let valid = Automaton::of(numeration, relation, &tracks, budget)?.relation("", budget)?;
        files += &file(&format!("Automata Library/{name}.txt"), &valid, &system);
    }
    Ok(format!("{files}# file: Command Files/proof.txt\n{commands}"))
}

fn file(path: &str, relation: &Relation, alphabet: &str) -> String {
    let mut text = format!("# file: {path}\n{}\n", vec![alphabet; relation.arity()].join(" "));
    for (state, row) in relation.rows().iter().enumerate() {
        text += &format!("\n{state} {}\n", u8::from(row.accepts));
        for (column, next) in &row.next {
            text.extend(column.iter().map(|digit| format!("{digit} ")));
            text += &format!("-> {next}\n");
        }
    }
    text + "\n"
}

fn write(formula: &Formula, names: &mut Names, numeration: &Numeration) -> String {
    connect(formula, names, &|atom, names| match atom.shape() {
        Shape::Truth(holds) => if *holds { "(E t t = 0)" } else { "(E t t < 0)" }.to_owned(),
        Shape::Holds(relation, tracks) => {
            format!("${}({})", names.relation(relation), names.tracks(tracks))
        }
        Shape::Exists(track, body) => {
            format!("(E {} {})", names.track(*track), write(body, names, numeration))
        }
        Shape::Test(test, form) => {
            if let Some(longer) =
                atom.with_constant_apart(numeration).filter(|_| form.constant().bits() > 30)
            {
                return write(&longer, names, numeration);
            }
            let mut sides = [Vec::new(), Vec::new()];
            for &(track, weight) in form.terms() {
                let factor =
                    if weight.abs() == 1 { String::new() } else { format!("{}*", weight.abs()) };
                sides[usize::from(weight < 0)].push(factor + &names.track(track));
            }
            if form.constant().bits() > 0 {
                sides[usize::from(form.constant().is_negative())]
                    .push(form.constant().magnitude().to_string());
            }
            let [left, right] = sides
                .map(|terms| if terms.is_empty() { "0".to_owned() } else { terms.join(" + ") });
            match test {
                Test::Zero => format!("({left} = {right})"),
                Test::NotPositive => format!("({left} <= {right})"),
                Test::MultipleOf(modulus) => format!("(E q {left} = {modulus}*q)"),
            }
        }
        _ => write(atom, names, numeration),
    })
}
