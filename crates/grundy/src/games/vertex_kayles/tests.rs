//! Both games against plain search, on random graphs and on those with names.

use grundy_core::Budget;

use crate::testing::{CONVENTIONS, Checker, answer};
use crate::{Notation, Options, Outcome, Solver};

#[test]
fn random_graphs_agree_with_search() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
    for round in 0..300 {
        let len = rng.u32(2..12);
        let file: String = (0..rng.u32(1..2 * len))
            .map(|_| format!("v{} v{}\n", rng.u32(..len), rng.u32(..len)))
            .collect();
        let position = Notation::new()
            .with_file("g", &file)
            .position([["node-kayles:g", "arc-kayles:g"][round % 2]])
            .unwrap();
        let (mut checker, mut solver) = (Checker::default(), Solver::new());
        assert_eq!(
            solver.value(&position, &budget).unwrap().to_u64(),
            Some(checker.value(&position)),
            "{round}: {file}"
        );
        for convention in CONVENTIONS {
            let plain = Outcome::lost_if(checker.is_lost(&position, convention));
            assert_eq!(
                solver.outcome(&position, convention, &budget).unwrap(),
                plain,
                "{round}: {file}"
            );
        }
    }
}

#[test]
fn named_graphs_agree_with_search_and_with_other_games() {
    for graph in [
        "path(7)",
        "cycle(8) 2",
        "cycle(7)",
        "complete(4)",
        "grid(2,4) a1",
        "queens(3) + nim 2",
        "petersen(4,1)",
        "path(0)",
    ] {
        ["node", "arc"]
            .iter()
            .for_each(|play| Checker::default().check(&format!("{play}-kayles:{graph}")));
    }
    let value = |line: &str| answer(line, &Options::default().value(true).moves(0)).value;
    assert_eq!(value("arc-kayles:grid(3,6)"), value("cram 3x6"));
    assert_eq!(value("node-kayles:path(300) 100"), value("dawson-chess 99 200"));
}
