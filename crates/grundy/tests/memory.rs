//! Every kind of question, on input too large for its budget, under an allocator that counts. It is a program of its
//! own with one test, so that nothing else allocates.

use std::time::Duration;

use grundy::batch::{Batch, Ending, Layout};
use grundy::{
    Budget, Convention, CountOptions, FormulaOptions, Losing, LosingOptions, Notation, Options,
    Plot, Result, Sequence, Solver, Subject, Sweep, Tabulation, Vertices,
};
use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const LIMIT: usize = 8 << 20;

#[test]
fn no_question_takes_much_more_memory_than_its_budget() {
    let mut excesses = Vec::new();
    let mut check = |name: &str, work: &dyn Fn(&Notation, &Budget) -> Result<()>| {
        let budget =
            Budget::unlimited().with_memory(LIMIT as u64).with_time(Duration::from_secs(1));
        let before = ALLOCATOR.current_usage();
        ALLOCATOR.reset_peak_usage();
        let result = work(&Notation::new().allow_files().with_budget(&budget), &budget);
        assert!(result.as_ref().err().is_none_or(grundy::Error::is_limit), "{name}: {result:?}");
        let peak = ALLOCATOR.peak_usage() - before;
        // This allocator holds a list twice while it grows.
        if peak > 2 * LIMIT + (1 << 20) {
            excesses.push(format!("{name}: {} MiB", peak >> 20));
        }
    };
    let misere = Options::default().convention(Convention::Misere);

    let ordinals: String = (1..12_000).map(|power| format!("w^{power}*3 ")).collect();
    for (game, line) in [
        ("nim", "3^200000 ".repeat(5000)),
        ("subtract:1,4", "7 ".repeat(3_000_000)),
        ("nim", ordinals),
    ] {
        check(&format!("batch {game} {}", &line[..8]), &|notation, budget| {
            let mut batch = Batch::new(
                &notation.game(game)?,
                line.as_bytes(),
                "input",
                Layout::Lines,
                Ending::Total,
            )?;
            batch.next_answer(&Options::default(), budget).map(drop)
        });
    }
    let folder = tempfile::tempdir().unwrap();
    let edges = |arrow: &str| {
        (0..400_000).map(|at| format!("v{at}{arrow}v{}\n", at + 1)).collect::<String>()
    };
    for (name, text) in [
        ("g.txt", edges(" ")),
        ("g.csv", edges(",")),
        ("g.adj", edges(" ")),
        ("g.dot", format!("digraph {{{}}}", edges("->"))),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        check(name, &|notation, budget| {
            Vertices::values(&notation.game(&format!("graph:{}", path.display()))?, budget)
                .map(drop)
        });
    }
    for line in [
        "cram 7x7",
        "wythoff:3 9000 9001 + kayles 5",
        "'n -> n-k*k for k in 1..isqrt(n); n/3' 10^8",
        "'node-kayles:queens(12)'",
    ] {
        check(line, &|notation, budget| {
            grundy::solve(&notation.line(line)?, &Options::default().value(true), budget).map(drop)
        });
    }
    check("misère", &|notation, budget| {
        grundy::solve(&notation.line("0.007 90 91")?, &misere, budget).map(drop)
    });
    check("moves", &|notation, budget| {
        Solver::new()
            .moves(&notation.line("kayles 10^6")?, Convention::Normal, 1_000_000, budget)
            .map(drop)
    });
    check("form", &|notation, budget| {
        Solver::new().form(&notation.line("kayles 60")?, budget).map(drop)
    });
    check("quotient", &|notation, budget| {
        grundy::quotient(&notation.game("0.07")?, Some(40), budget).map(drop)
    });
    check("compare", &|notation, budget| {
        grundy::compare(&notation.game("0.106")?, &notation.game("0.1060001")?, 1 << 30, budget)
            .map(drop)
    });
    check("count", &|notation, budget| {
        grundy::count(
            &notation.game("subtract:squares")?,
            &CountOptions::new(3u64, 0..=1u64 << 30),
            budget,
        )
        .map(drop)
    });
    for game in ["0.106", "0.163", "0.3F", "'subtract:primes'"] {
        check(game, &|notation, budget| {
            Sequence::new(&notation.game(game.trim_matches('\''))?)?
                .summary(1 << 32, budget)
                .map(drop)
        });
    }
    check("values", &|notation, budget| {
        Tabulation::new(&notation.game("wythoff")?, Subject::Value)?.each(
            &0u8.into(),
            &5000u16.into(),
            budget,
            |_| Ok(()),
        )
    });
    check("plot", &|notation, budget| {
        Plot::of(&notation.game("0.106")?, 0, 1 << 30, Convention::Normal, budget).map(drop)
    });
    check("formula", &|notation, budget| {
        grundy::formula(
            &notation.game("n -> n-k*k for k in 1..isqrt(n)")?,
            &FormulaOptions::default(),
            budget,
        )
        .map(drop)
    });
    check("losing", &|notation, budget| {
        Losing::new(
            &notation.game("(a,b) -> (a-k*k,b) for k in 1..isqrt(a); (b,a/2) if a > 0")?,
            &LosingOptions::new(0..=20_000u32),
            budget,
        )?
        .count(budget)
        .map(drop)
    });
    check("sweep", &|notation, budget| {
        let mut sweep = Sweep::new([], 5)?.with_memory(LIMIT as u64 / 4);
        sweep.resume(folder.path().join("sweep.jsonl"))?;
        notation.each_game("subtract:subsets:1..14", |game| sweep.include(game))?;
        sweep.run(budget)
    });
    assert!(excesses.is_empty(), "{excesses:#?}");
}
