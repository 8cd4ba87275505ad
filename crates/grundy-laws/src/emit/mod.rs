//! Laws for other programs.

mod code;
pub(crate) mod expression;

use grundy_automata::export::{self, Denial};
use grundy_automata::{Numeration, Relation};
use grundy_core::{Budget, Convention, Error, Result};

use crate::finding::{Finding, Status};
use crate::proof::Proof;
use crate::question::Subject;

fn no_law() -> Error {
    Error::out_of_reach("there is no law to write out")
}

/// A few lines that say what the law is of, and whether it is proved. They hold only printable ASCII.
fn heading(finding: &Finding) -> Vec<String> {
    let question = &finding.question;
    let subject = match (question.subject, question.convention) {
        (Subject::Values, _) => "The values",
        (_, Convention::Normal) => "The losing states",
        (_, Convention::Misere) => "The losing states, in misere play,",
    };
    let mut lines = vec![match (finding.status, &finding.checked_to) {
        (Status::Proved, _) => "This law is proved, for numbers of any size.".to_owned(),
        (_, corner) => {
            let corner = corner.as_deref().map_or_else(String::new, crate::phrase::spell);
            format!("This law is NOT proved. It was only observed, in the states up to {corner}.")
        }
    }];
    lines.extend([format!("{subject} of the game"), format!("  {}", question.program.line())]);
    lines.extend(
        question.domain.iter().map(|domain| format!("for the states where {}", domain.text())),
    );
    let plain = |c: char| {
        if matches!(c, ' '..='~') && !matches!(c, '\\' | '?') {
            c.to_string()
        } else {
            format!("<U+{:04X}>", c as u32)
        }
    };
    lines.iter().map(|line| line.chars().map(plain).collect()).collect()
}

fn comment(finding: &Finding, mark: &str) -> Result<String> {
    if !matches!(finding.status, Status::Proved | Status::Observed) {
        return Err(no_law());
    }
    Ok(heading(finding).iter().map(|line| format!("{mark} {line}\n")).collect())
}

pub fn python(finding: &Finding, budget: &Budget) -> Result<String> {
    Ok(comment(finding, "#")? + "\n" + &code::python(finding, budget)?)
}

pub fn cpp(finding: &Finding, budget: &Budget) -> Result<String> {
    Ok(comment(finding, "//")? + &code::cpp(finding, budget)?)
}

/// The table of the automaton, and its numeration.
pub fn table(finding: &Finding, budget: &Budget) -> Result<(Relation, Numeration)> {
    let (automaton, _) = finding
        .automaton
        .as_ref()
        .ok_or_else(|| Error::out_of_reach("this law has no automaton"))?;
    Ok((automaton.relation("law", budget)?, automaton.numeration().clone()))
}

pub fn dot(finding: &Finding, budget: &Budget) -> Result<String> {
    let (relation, numeration) = table(finding, budget)?;
    let title =
        format!("{}\nColumns of digits in {}", heading(finding).join("\n"), numeration.describe());
    Ok(export::dot(&relation, numeration.radix(), &title))
}

fn denials(proof: &Proof) -> Result<Vec<Denial>> {
    Ok(proof.statements()?.into_iter().map(|it| (it.flaw.denial(), it.states)).collect())
}

fn rank_line(proof: &Proof) -> String {
    let parts: Vec<String> = proof
        .question
        .rank
        .iter()
        .map(|part| part.text().split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    format!("# The rank is ({}), in dictionary order.\n", parts.join(", "))
}

pub fn mona(finding: &Finding, budget: &Budget) -> Result<String> {
    let proof = finding.proof(budget)?;
    if proof.numeration != Numeration::binary() {
        let error = Error::out_of_reach(format!(
            "MONA reads base 2, and this law is in {}",
            proof.numeration.describe()
        ));
        return Err(error.with_hint("write it for Walnut instead"));
    }
    let advice =
        "# Run `mona` on this file. The proof stands if it says that the formula is valid.\n";
    Ok(comment(finding, "#")? + &rank_line(&proof) + advice + &export::mona(&denials(&proof)?))
}

pub fn walnut(finding: &Finding, budget: &Budget) -> Result<String> {
    let proof = finding.proof(budget)?;
    let advice = "# Save each part under the name that is above it, and give Walnut the command `load proof.txt;`.\n\
                  # The proof stands if every step is TRUE.\n";
    Ok(comment(finding, "#")?
        + &rank_line(&proof)
        + advice
        + &export::walnut(&proof.numeration, &denials(&proof)?, budget)?)
}
