//! Learning from counterexamples. A guess that fails the recursion is still right below the least state
//! where it does, which may lie far beyond any table.

use grundy_automata::{Automaton, Formula};
use grundy_core::{Budget, Convention, Result};
use grundy_rules::{Event, GO_ON, STOP};
use num_bigint::BigUint;

use crate::describe::Cycle;
use crate::phrase::Phrase;
use crate::prover::Prover;
use crate::question::{Question, Subject};
use crate::statements::{Reading, value_track};

/// How many heaps are solved from a counterexample on.
const WINDOW: usize = 1 << 13;

/// Every state at which `law` fails the recursion.
pub(crate) fn failures(
    prover: &mut Prover,
    law: &Automaton,
    reading: Reading,
    budget: &Budget,
) -> Result<Automaton> {
    let claim = prover.claim(law, reading, budget)?;
    let statements = prover.statements.recursion(&claim)?;
    prover.states(
        &Formula::exists(
            &[value_track()],
            Formula::any(statements.into_iter().map(|it| it.states)),
        ),
        budget,
    )
}

/// A guess at the losing states, turned round wherever it fails. Doing so again and again mends a guess
/// whose errors do not spread for ever.
pub(crate) fn turned(prover: &mut Prover, law: &Automaton, budget: &Budget) -> Result<Automaton> {
    let wrong = failures(prover, law, Reading::Losing, budget)?;
    law.without(&wrong, budget)?.or(&wrong.without(law, budget)?, budget)
}

/// For single heaps whose moves lead down: `formula` below the least heap where it fails, and from there
/// on a period, if one shows.
pub(crate) fn continued(
    question: &Question,
    formula: &Phrase,
    first: &BigUint,
    budget: &Budget,
) -> Result<Option<Phrase>> {
    let (program, subject) = (&question.program, question.subject);
    let Some(first) = i64::try_from(first).ok().filter(|&it| it < 1 << 62) else { return Ok(None) };
    if program.arity() > 1 || program.splits() || program.can_win() || question.domain.is_some() {
        return Ok(None);
    }
    let (mut terms, mut meter): (Vec<i64>, _) = (Vec::new(), budget.meter());
    for heap in first..first + WINDOW as i64 {
        let (mut options, mut is_known) = (Vec::new(), true);
        let walked = program.walk(&[heap], |event| {
            meter.spend(16)?;
            let Event::Move(parts) = event else { return GO_ON };
            let option = match parts.state() {
                None if subject == Subject::Values => Some(0),
                None => Some((question.convention == Convention::Normal).into()),
                Some(&[next]) if next < first => formula.evaluate(&[next]).ok(),
                Some(&[next]) => terms.get((next - first) as usize).copied(),
                Some(_) => None,
            };
            options.extend(option);
            is_known = option.is_some();
            if is_known { GO_ON } else { STOP }
        });
        match walked {
            Err(error) if error.is_limit() => return Err(error),
            Ok(()) if is_known => {}
            _ => return Ok(None),
        }
        let must_move = question.convention == Convention::Misere && options.is_empty();
        terms.push(match subject {
            Subject::Losing => (options.iter().all(|&loses| loses == 0) && !must_move).into(),
            Subject::Values => (0..).find(|value| !options.contains(value)).unwrap_or(0),
        });
    }
    let Some(cycle) = Cycle::of(&terms, false) else { return Ok(None) };
    let name = &program.names()[0];
    let tail = cycle.formula(&terms, name, first, subject);
    let head = if formula.text().contains(" if ") {
        format!("({})", formula.text())
    } else {
        formula.text().to_owned()
    };
    Ok(Phrase::read(program, &format!("{head} if {name} < {first} else {tail}")).ok())
}
