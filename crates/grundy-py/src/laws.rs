//! Laws, and the losing states in a box.

use grundy::{BigInt, BigUint, FormulaOptions, FormulaStatus, Losing, LosingOptions};
use pyo3::prelude::*;

use crate::input::{GameSpec, convention};
use crate::running::Limits;

/// The most states in a list. Each takes about a hundred bytes in Python.
const MAX_STATES: usize = 10_000_000;

/// Gives the JSON, the text, and any code and certificate.
#[pyfunction]
pub fn formula(
    py: Python<'_>,
    game: GameSpec,
    question: (bool, bool, Option<usize>),
    texts: [Option<String>; 4],
    wants_certificate: bool,
    limits: Limits,
) -> PyResult<(String, String, Option<String>, Option<String>)> {
    let ((misere, values, heaps), [within, check, rank, emit]) = (question, texts);
    let options = FormulaOptions::default().convention(convention(misere)).values(values);
    let options = heaps.into_iter().fold(options, FormulaOptions::heaps);
    let options = within.into_iter().fold(options, FormulaOptions::within);
    let options = check.into_iter().fold(options, FormulaOptions::check);
    let options = rank.into_iter().fold(options, FormulaOptions::rank);
    limits.run(py, |budget| {
        let language = emit.as_deref().map(str::parse).transpose()?;
        let law = grundy::formula(&game.game(budget)?, &options, &budget.share(0.95))?;
        let is_proved = law.status == FormulaStatus::Proved;
        let language = language.filter(|_| is_proved || law.status == FormulaStatus::Observed);
        let code = language.map(|language| law.emit(language, budget)).transpose()?;
        let certificate =
            (wants_certificate && is_proved).then(|| law.certificate(budget)).transpose()?;
        Ok((crate::json(&law), law.to_string(), code, certificate.map(|it| it.to_json())))
    })
}

type Listed = (Vec<String>, bool, Vec<Vec<BigUint>>, Option<BigInt>);

/// Gives the names of a state, whether the answer is proved, and the states or else the sum of `term`.
#[pyfunction]
pub fn losing(
    py: Python<'_>,
    game: GameSpec,
    numbers: (BigUint, BigUint, Option<usize>, Option<BigUint>),
    flags: (bool, bool),
    texts: [Option<String>; 2],
    limits: Limits,
) -> PyResult<Listed> {
    let ((from, to, heaps, value), (misere, guess), [filter, term]) = (numbers, flags, texts);
    let options = LosingOptions::new(from..=to).convention(convention(misere)).guess(guess);
    let options = heaps.into_iter().fold(options, LosingOptions::heaps);
    let options = value.into_iter().fold(options, LosingOptions::value);
    let options = filter.into_iter().fold(options, LosingOptions::filter);
    limits.run(py, |budget| {
        let (mut losing, mut states) =
            (Losing::new(&game.game(budget)?, &options, budget)?, Vec::new());
        let sum = term.map(|term| losing.sum(&term, budget)).transpose()?;
        if sum.is_none() {
            let most =
                MAX_STATES.min((budget.free_memory() / 256 / losing.names().len() as u64) as usize);
            losing.each(budget, |state| {
                states.push(state.to_vec());
                Ok(states.len() <= most)
            })?;
            if states.len() > most {
                let error =
                    grundy::Error::out_of_reach(format!("there are over {most} states to list"));
                return Err(error.with_hint("ask for their count or a sum, or take a smaller box"));
            }
        }
        Ok((losing.names().to_vec(), losing.is_proved(), states, sum))
    })
}
