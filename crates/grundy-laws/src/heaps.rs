//! Several heaps of one game, as a single state; and laws that theorems give.

use std::sync::Arc;

use grundy_automata::{Decider, Numeration};
use grundy_core::text::Text;
use grundy_core::{Budget, Result};
use grundy_rules::form::{Clause, Items, Qualifier};
use grundy_rules::{LoopForm, Program};

use crate::describe::Cycle;
use crate::emit::expression::{Syntax, Writer};
use crate::finding::{Finding, Status};
use crate::groundwork::{attempt, usual_numerations};
use crate::phrase::Phrase;
use crate::question::{Question, Subject};
use crate::statements::{Reading, Statements};

/// The names that a named game gives to a state of so many numbers.
pub fn names(count: usize) -> Vec<String> {
    if count == 1 {
        vec!["n".to_owned()]
    } else {
        ('a'..='z').take(count).map(String::from).collect()
    }
}

pub fn read(rules: &str) -> Result<Arc<Program>> {
    Ok(Arc::new(Program::new(Arc::new(LoopForm::read(Text::new(rules))?), &[])?))
}

/// Rules with these names and no move, for reading expressions about a state.
pub fn bare(names: &[String]) -> Result<Arc<Program>> {
    read(&format!("({}) -> [] if 0", names.join(",")))
}

/// The rules of `count` heaps, of which a move changes one by the rules of `heap`. Those must give each
/// move just one part.
pub fn side_by_side(heap: &Program, count: usize) -> Option<String> {
    let (state, mut clauses) = (names(count), Vec::new());
    (!heap.has_lists()).then_some(())?;
    for place in 0..count {
        for Clause { qualifiers, result, names } in heap.clauses() {
            let loops = (1..=names.len()).map(|at| format!("k{at}"));
            let names: Vec<String> = [state[place].clone()].into_iter().chain(loops).collect();
            let (mut writer, mut loops) = (Writer::new(Syntax::Rules, &names), names[1..].iter());
            let mut text = match result.as_deref() {
                None => "win".to_owned(),
                Some([target]) if target.copies.is_none() => {
                    let mut after = state.clone();
                    after[place] = writer.write(&target.state[0]);
                    format!("({})", after.join(", "))
                }
                Some(_) => return None,
            };
            for qualifier in qualifiers {
                let items = match qualifier {
                    Qualifier::If(condition) => {
                        text += &format!(" if {}", writer.operand(condition));
                        continue;
                    }
                    Qualifier::For(Items::Range(ends)) => {
                        let [first, last, step] = ends.each_ref().map(|end| writer.operand(end));
                        format!(
                            "{first}..{last}{}",
                            if step == "1" { String::new() } else { format!(" step {step}") }
                        )
                    }
                    Qualifier::For(Items::List(items)) => {
                        format!(
                            "[{}]",
                            items
                                .iter()
                                .map(|item| writer.write(item))
                                .collect::<Vec<_>>()
                                .join(", ")
                        )
                    }
                    Qualifier::For(Items::Each(_)) => return None,
                    Qualifier::For(Items::Of(sequence, of)) => {
                        format!("{}({})", sequence.name(), writer.write(of))
                    }
                };
                text += &format!(" for {} in {items}", loops.next()?);
            }
            clauses.push(text);
        }
    }
    Some(format!("({}) -> {}", state.join(","), clauses.join("; ")))
}

/// A formula for `count` heaps, from one for the `value` of a single heap: the Sprague-Grundy theorem.
pub fn nim_sum(value: &Phrase, count: usize, subject: Subject) -> String {
    let term = |name: String| {
        let text = Writer::new(Syntax::Rules, &[name]).write(&value.expr);
        let is_loose =
            [" if ", " + ", " - ", " | ", " & ", " and ", " or ", "=", "<", ">", " in ", "not "]
                .iter()
                .any(|it| text.contains(it));
        if is_loose { format!("({text})") } else { text }
    };
    let sum = names(count).into_iter().map(term).collect::<Vec<_>>().join(" xor ");
    if subject == Subject::Losing { sum + " == 0" } else { sum }
}

/// A formula in `n` for values that, from `start` on, rise by `saltus` in each `period`. `values` must
/// reach the end of the first period.
pub fn periodic_formula(
    values: &[i64],
    start: usize,
    period: usize,
    saltus: i64,
    subject: Subject,
) -> String {
    if subject == Subject::Values {
        return Cycle { start, period, step: saltus }.formula(values, "n", 0, subject);
    }
    let losing = values.iter().map(|&value| i64::from(value == 0));
    let later =
        values[start..start + period].iter().map(|&value| i64::from(value == 0 && saltus == 0));
    let lap: Vec<i64> = later.collect();
    let terms: Vec<i64> =
        losing.chain(lap.iter().copied().cycle().take(4 * values.len() + 4)).collect();
    let cycle = Cycle::of(&terms, false).unwrap_or(Cycle { start: values.len(), period, step: 0 });
    cycle.formula(&terms, "n", 0, subject)
}

/// A formula that was proved or observed by other means, with its automaton if that is quick to build.
pub fn adopt(
    question: &Question,
    formula: Phrase,
    status: Status,
    budget: &Budget,
) -> Result<Finding> {
    let reading =
        if question.subject == Subject::Values { Reading::Value } else { Reading::Losing };
    let compile = |numeration: Numeration, budget: &Budget| {
        let mut statements = Statements::without_moves(question, &numeration).ok()?;
        let (stated, hazards) = statements.stated(&formula, reading).ok()?;
        let mut decider = Decider::new(&numeration);
        let is_sound = hazards
            .iter()
            .all(|it| matches!(decider.is_satisfiable(&it.states, budget), Ok(false)));
        is_sound
            .then(|| decider.automaton(&stated, &statements.law_tracks(reading), budget).ok())?
    };
    let first = |budget: &Budget| {
        Ok(usual_numerations(question).into_iter().find_map(|it| compile(it, budget)))
    };
    let automaton =
        attempt(budget, Budget::STEPS_A_SECOND, first)?.flatten().map(|it| (it, reading));
    Ok(Finding { formula: Some(formula), automaton, ..Finding::new(question, status) })
}

/// An expression in the rule language, with these names for its variables.
pub fn write(expr: &grundy_core::expr::Expr, names: &[&str]) -> String {
    let names: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
    Writer::new(Syntax::Rules, &names).write(expr)
}
