//! The checks that the fuzz targets share.

use std::time::Duration;

use grundy::{Budget, Convention, Notation, Options, Outcome, Position, Result, Solver};

/// Enough for small positions. Whatever is larger must stop cleanly.
pub fn budget() -> Budget {
    Budget::unlimited().with_time(Duration::from_millis(10)).with_memory(32 << 20).with_threads(1)
}

/// The value, if there is one. An error must be printable, carets and all.
pub fn accept<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// Asserts that the words of `position` are read back as the same position.
fn check_words(notation: &Notation, position: &Position) {
    let words = std::iter::once(position.game().name().to_owned()).chain(position.words());
    let again = notation.position(words).unwrap_or_else(|error| panic!("{position}: {error}"));
    assert_eq!(again.words(), position.words());
}

/// Solves `position` in both conventions. Each winning move must lead to a lost position.
pub fn check(notation: &Notation, position: &Position) {
    check_words(notation, position);
    for convention in [Convention::Normal, Convention::Misere] {
        let (mut solver, budget) = (Solver::new(), budget());
        let options = Options::default().convention(convention).moves(2).explain(true);
        let Some(answer) = accept(solver.solve(position, &options, &budget)) else { continue };
        assert!(answer.outcome == Outcome::N || answer.winning.is_empty(), "{position}");
        assert!(!answer.explanation.unwrap_or_default().to_string().is_empty(), "{position}");
        for step in &answer.winning {
            check_words(notation, &step.to);
            let next = accept(solver.outcome(&step.to, convention, &budget));
            assert!(next.is_none_or(|next| next == Outcome::P), "{position} -> {}", step.to);
        }
    }
}
