//! The native half of the Python package. Each function passes a call to the library and gives back
//! its JSON; `python/grundy` makes objects of that, and `_native.pyi` lists the signatures.

mod files;
mod forms;
mod input;
mod laws;
mod play;
mod running;
mod search;
mod sweep;

use std::path::PathBuf;

use grundy::{
    BigUint, Convention, CountOptions, Entry, Error, Options, Plot, Sequence, Solver, Subject,
    Tabulation, Vertices,
};
use input::{GameSpec, convention};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use running::{Limits, raise};

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have only text as keys")
}

/// The JSON of a result that a limit may have cut short, that limit's exception, and any certificate.
type Partial = (String, Option<PyErr>, Option<String>);

fn partial(
    py: Python<'_>,
    result: &impl serde::Serialize,
    stopped: Option<Error>,
    certificate: Option<String>,
) -> Partial {
    (json(result), stopped.map(|error| raise(py, error)), certificate)
}

/// Whether the words of digits in a position of this game are numbers. A file's always are.
#[pyfunction]
fn digits_are_numbers(game: &str) -> bool {
    game.parse().ok().as_ref().is_none_or(grundy::Game::digits_are_numbers)
}

#[pyfunction]
fn default_memory() -> u64 {
    grundy::default_memory()
}

/// Python's own conversions refuse long numbers.
#[pyfunction]
fn to_digits(py: Python<'_>, number: BigUint) -> String {
    py.detach(|| number.to_string())
}

#[pyfunction]
fn from_digits(py: Python<'_>, digits: &str) -> Option<BigUint> {
    py.detach(|| digits.parse().ok())
}

/// Also gives the explanation as text.
#[pyfunction]
fn solve(
    py: Python<'_>,
    game: GameSpec,
    words: Vec<String>,
    options: (bool, Option<usize>, bool, bool, Option<usize>),
    guess: bool,
    limits: Limits,
) -> PyResult<(String, Option<String>)> {
    let (misere, moves, value, explain, players) = options;
    let options = Options::default().convention(convention(misere)).value(value).explain(explain);
    let options = options.moves(moves.unwrap_or(usize::MAX));
    let options = players.into_iter().fold(options, Options::players);
    limits.run(py, |budget| {
        let answer =
            Solver::new().guess(guess).solve(&game.position(words, budget)?, &options, budget)?;
        Ok((json(&answer), answer.explanation.map(|explanation| explanation.to_string())))
    })
}

#[pyfunction]
fn moves(
    py: Python<'_>,
    game: GameSpec,
    words: Vec<String>,
    misere: bool,
    limits: Limits,
) -> PyResult<String> {
    limits.run(py, |budget| {
        Ok(json(&Solver::new().moves(
            &game.position(words, budget)?,
            convention(misere),
            usize::MAX,
            budget,
        )?))
    })
}

/// The values of single heaps as 64-bit words, or `None` if only [`cells`] can give them.
#[pyfunction]
fn values<'py>(
    py: Python<'py>,
    game: GameSpec,
    heaps: (u64, u64),
    checkpoint: Option<PathBuf>,
    limits: Limits,
) -> PyResult<Option<Bound<'py, PyByteArray>>> {
    let (from, to) = heaps;
    const CHUNK: usize = 1 << 16;
    let sequence = limits.run(py, |budget| {
        let game = game.game(budget)?;
        if game.is_grid() && checkpoint.is_none() {
            return Ok(None);
        }
        let mut sequence = Sequence::new(&game)?;
        checkpoint.map_or(Ok(()), |path| sequence.checkpoint(path, budget))?;
        // Rules can give values that are not numbers. Any true fault is met again there.
        match sequence.extend_to(to, budget) {
            Err(error) if error.kind() == grundy::ErrorKind::Input => Ok(None),
            extended => extended.map(|()| Some(sequence)),
        }
    })?;
    let Some(mut sequence) = sequence else { return Ok(None) };
    let fill = |bytes: &mut [u8]| {
        let mut chunk = vec![0; CHUNK];
        for (start, bytes) in (from..).step_by(CHUNK).zip(bytes.chunks_mut(8 * CHUNK)) {
            let (sequence, chunk) = (&mut sequence, &mut chunk[..bytes.len() / 8]);
            py.detach(move || {
                sequence.read(start, chunk);
                bytes
                    .iter_mut()
                    .zip(chunk.iter().flat_map(|value| value.to_ne_bytes()))
                    .for_each(|(to, from)| *to = from);
            });
            py.check_signals()?;
        }
        Ok(())
    };
    PyByteArray::new_with(py, 8 * (to - from + 1) as usize, fill).map(Some)
}

/// Each value, outcome or genus as text, row by row, and whether the rows make a grid.
#[pyfunction]
fn cells(
    py: Python<'_>,
    game: GameSpec,
    heaps: (u64, u64),
    flags: (bool, bool, bool),
    limits: Limits,
) -> PyResult<(Vec<String>, bool)> {
    let subject = match flags {
        (.., true) => Subject::Genus,
        (false, false, _) => Subject::Value,
        (misere, ..) => Subject::Outcome(convention(misere)),
    };
    limits.run(py, |budget| {
        let (game, mut cells) = (game.game(budget)?, Vec::new());
        Tabulation::new(&game, subject)?.each(
            &heaps.0.into(),
            &heaps.1.into(),
            budget,
            |entry| {
                match entry {
                    Entry::Numbers(values) => cells.extend(values.iter().map(u64::to_string)),
                    entry => cells.push(entry.to_string()),
                }
                Ok(())
            },
        )?;
        Ok((cells, game.is_grid()))
    })
}

/// The name, the outcome and any value and distance.
type Vertex = (String, String, Option<String>, Option<u64>);

#[pyfunction]
fn vertices(py: Python<'_>, game: GameSpec, misere: bool, limits: Limits) -> PyResult<Vec<Vertex>> {
    limits.run(py, |budget| {
        let game = game.game(budget)?;
        let all = if misere {
            Vertices::outcomes(&game, Convention::Misere, budget)
        } else {
            Vertices::values(&game, budget)
        }?;
        Ok(all
            .iter()
            .map(|it| {
                (
                    it.name.to_owned(),
                    it.outcome.to_string(),
                    it.value.map(|value| value.to_string()),
                    it.distance,
                )
            })
            .collect())
    })
}

#[pyfunction]
fn period(
    py: Python<'_>,
    game: GameSpec,
    heaps: (Option<u64>, Vec<u32>),
    flags: (bool, bool),
    checkpoint: Option<PathBuf>,
    limits: Limits,
) -> PyResult<Partial> {
    let ((to, kind), (misere, wants_certificate)) = (heaps, flags);
    let (mut report, certificate) = limits.run(py, |budget| {
        let game = game.game(budget)?;
        let mut sequence = if game.has_kinds() || !kind.is_empty() {
            Sequence::of_kind(&game, &kind)
        } else {
            Sequence::new(&game)
        }?;
        checkpoint.map_or(Ok(()), |path| sequence.checkpoint(path, budget))?;
        let report = sequence.report(to, convention(misere), budget)?;
        let is_proved = report.found.status == grundy::PeriodStatus::Proved;
        let certificate =
            (wants_certificate && is_proved).then(|| sequence.certificate(budget)).transpose()?;
        Ok((report, certificate.map(|it| it.to_json())))
    })?;
    let stopped = report.stopped.take();
    Ok(partial(py, &report, stopped, certificate))
}

#[pyfunction]
fn quotient(
    py: Python<'_>,
    game: GameSpec,
    to: Option<u64>,
    wants_certificate: bool,
    limits: Limits,
) -> PyResult<Partial> {
    let mut quotient =
        limits.run(py, |budget| grundy::quotient(&game.game(budget)?, to, budget))?;
    let (stopped, certificate) =
        (quotient.stopped.take(), wants_certificate.then(|| quotient.certificate().to_json()));
    Ok(partial(py, &quotient, stopped, certificate))
}

#[pyfunction]
fn count(
    py: Python<'_>,
    game: GameSpec,
    heaps: (BigUint, BigUint),
    sizes: (BigUint, BigUint, Option<Vec<BigUint>>),
    options: (bool, bool, Option<BigUint>, bool, bool),
    limits: Limits,
) -> PyResult<(BigUint, BigUint, bool)> {
    let (unordered, distinct, modulus, misere, guess) = options;
    let options = match sizes {
        (.., Some(sizes)) => CountOptions::of_sizes(heaps.0, sizes),
        (from, to, None) => CountOptions::new(heaps.0, from..=to),
    };
    let options = options
        .up_to(heaps.1)
        .unordered(unordered)
        .distinct(distinct)
        .convention(convention(misere));
    let options = modulus.into_iter().fold(options.guess(guess), CountOptions::modulus);
    let count = limits.run(py, |budget| grundy::count(&game.game(budget)?, &options, budget))?;
    Ok((count.winning, count.losing, count.proved))
}

#[pyfunction]
fn plot(
    py: Python<'_>,
    game: GameSpec,
    heaps: (u64, u64),
    misere: bool,
    wrap: bool,
    limits: Limits,
) -> PyResult<String> {
    let (from, to) = heaps;
    limits.run(py, |budget| {
        let game = game.game(budget)?;
        if !wrap {
            return Ok(Plot::of(&game, from, to, convention(misere), budget)?.svg());
        }
        let mut sequence = Sequence::new(&game)?;
        let found = sequence.period(Some(to), budget)?;
        Ok(Plot::period(&mut sequence, &found, budget)?.svg())
    })
}

#[pyfunction]
fn calc(py: Python<'_>, expression: &str) -> PyResult<BigUint> {
    let work = |budget: &grundy::Budget| Ok(grundy::calc(expression, budget)?.to_biguint());
    match expression.len() {
        // This takes less time than starting a thread.
        ..200 => work(&grundy::Budget::unlimited()).map_err(|error| raise(py, error)),
        _ => Limits::NONE.run(py, work),
    }
}

#[pyfunction]
fn calc_value(py: Python<'_>, expression: &str, limits: Limits) -> PyResult<String> {
    limits.run(py, |budget| Ok(grundy::calc_value(expression, budget)?.to_string()))
}

#[pyfunction]
fn games() -> String {
    json(&grundy::GameInfo::all())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        calc, calc_value, cells, count, default_memory, digits_are_numbers, from_digits, games,
        moves, period, plot, quotient, solve, to_digits, values, vertices,
    };
    #[pymodule_export]
    use crate::files::{batch, verify};
    #[pymodule_export]
    use crate::forms::{compare, compare_misere, form};
    #[pymodule_export]
    use crate::laws::{formula, losing};
    #[pymodule_export]
    use crate::play::{Board, Drill, Player};
    #[pymodule_export]
    use crate::search::{search, search_heaps};
    #[pymodule_export]
    use crate::sweep::Sweep;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
