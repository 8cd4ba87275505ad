//! Each back end, and the search around it, against plain recursion.

use fastrand::Rng;
use grundy_core::{Budget, Convention};

use super::grid::UNKNOWN;
use super::*;
use crate::memo::Memo;
use crate::testing::{Reference, pick, program, random_rules, rules_with_lists};

const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];
const BACKENDS: [BackendKind; 5] = [
    BackendKind::Compiled,
    BackendKind::Vector(Instructions::Auto),
    BackendKind::Vector(Instructions::Avx2),
    BackendKind::Vector(Instructions::Portable),
    BackendKind::Plain,
];

/// Checks a sweep of the box and then the search. Returns how many cells the sweep settled.
fn check_box(text: &str, sides: &[i64], convention: Convention, backend: BackendKind) -> usize {
    let (program, budget) = (program(text), Budget::unlimited());
    let mut reference = Reference::new(&program, convention);
    let goal = Goal { convention, stops_early: false };
    let mut swept = Memo::new(&program, goal, backend);
    swept.cover(&program, sides.into(), &budget).unwrap();
    let mut searched = Memo::new(&program, goal, backend);
    let states: Vec<_> =
        (0..swept.grid.len()).map(|index| swept.grid.layout.state(index)).collect();
    for state in &states {
        let (cell, plain) = (swept.get(state), reference.cell(state));
        assert!(cell >= UNKNOWN || Some(cell) == plain, "{text} at {state:?}: {cell}, {plain:?}");
    }
    for state in states.iter().step_by(states.len() / 3).chain(states.iter().rev().step_by(41)) {
        let found = searched.value(&program, state, &|_| false, &budget).ok().and_then(Result::ok);
        assert_eq!(found, reference.cell(state), "{text} at {state:?}");
    }
    states.iter().filter(|state| swept.get(state) < UNKNOWN).count()
}

#[test]
fn random_rules_agree_with_the_reference() {
    let (mut rng, mut whole) = (Rng::with_seed(2), 0);
    let boxes: [(&[&str], &[i64]); 4] = [
        (&["n"], &[300]),
        (&["a", "b"], &[9, 30]),
        (&["a", "b"], &[40, 9]),
        (&["a", "b", "c"], &[4, 9, 9]),
    ];
    for round in 0..540 {
        let (state, sides) = boxes[round % 4];
        let (convention, is_normal) = (CONVENTIONS[usize::from(round % 5 == 0)], round % 5 > 0);
        let text = random_rules(&mut rng, state, is_normal, is_normal);
        let settled = check_box(&text, sides, convention, BACKENDS[round / 4 % 5]);
        whole += usize::from(settled as i64 == sides.iter().product::<i64>());
    }
    assert!(whole > 270, "{whole}");
}

#[test]
fn loops_with_affine_results_agree_with_the_reference() {
    let mut rng = Rng::with_seed(9);
    for round in 0..60 {
        let (a, b) = (
            pick(&mut rng, &["a-k", "a-2*k+1", "a-k-1", "a-1"]),
            pick(&mut rng, &["b", "b-k", "b+k-7", "k*2", "b%3*k", "b-k*a"]),
        );
        let range =
            pick(&mut rng, &["1..a", "1..min(a,b)", "a..1 step -1", "1..a step 2", "1..a/2+b/9"]);
        let guard = pick(&mut rng, &["", "if b % 3 > 0"]);
        let part = format!("({a},{b})");
        let result = if round % 2 == 0 { part } else { format!("[{part}, (a-k,b/2)]") };
        let text = format!("(a,b) -> (a,b-1); {result} if a > 1 {guard} for k in {range}");
        assert!(
            check_box(&text, &[16, 40], Convention::Normal, BACKENDS[round / 2 % 4]) >= 80,
            "{text}"
        );
    }
}

#[test]
fn filtered_loops_over_several_blocks_agree_with_the_reference() {
    for (round, result) in ["n-a", "[a, n-a]", "[n-a, a]"].into_iter().enumerate() {
        let text = format!("n -> {result} for a in 1..n/2 if (a xor (n-a)) % 3 != 0");
        for backend in [BACKENDS[0], BACKENDS[round + 1]] {
            assert_eq!(check_box(&text, &[1200], Convention::Normal, backend), 1200);
        }
    }
}

#[test]
fn the_sweep_settles_large_values_and_crowded_blocks() {
    for (text, sides) in [
        ("n -> n-k for k in 1..n if k % 7 != 3; n/2 if n > 0", &[700][..]),
        ("n -> n xor k for k in 1..n if n xor k < n", &[700]),
        ("n -> [a, n-a-1] for a in 0..n; k for k in 0..n-1", &[400]),
        ("n -> [a, b, n-a-b] for a in 1..n/3 for b in a..(n-a)/2 if a*b % 3", &[150]),
        ("n -> n-k for k in 1..n if gcd(n, k) == 1; n-d for d in divisors(n)", &[600]),
        (
            "(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (a-k,b-k) for k in 1..a",
            &[5, 300],
        ),
    ] {
        for backend in [BackendKind::Compiled, BackendKind::Vector(Instructions::Auto)] {
            let settled = check_box(text, sides, Convention::Normal, backend);
            assert_eq!(settled as i64, sides.iter().product::<i64>(), "{text}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn compiled_lists_agree_with_the_reference() {
    let (mut rng, mut settled) = (Rng::with_seed(12), 0);
    for round in 0..120 {
        let (state, sides): (&[&str], &[i64]) =
            if round % 3 == 0 { (&["a", "b"], &[9, 12]) } else { (&["n"], &[108]) };
        settled += check_box(
            &rules_with_lists(&mut rng, state),
            sides,
            Convention::Normal,
            BackendKind::Compiled,
        );
    }
    assert!(settled > 4000, "{settled}");
}

#[test]
fn moving_ranges_agree_with_the_reference() {
    let mut rng = Rng::with_seed(13);
    for round in 0..24 {
        let convention = CONVENTIONS[usize::from(round % 6 == 5)];
        let (text, sides): (_, &[i64]) = if round % 3 > 0 {
            let (first, last) = (
                pick(&mut rng, &["1", "n/3", "n%50+1", "isqrt(n)", "n*n%97+1"]),
                pick(&mut rng, &["n", "n/2", "n-n%7", "70", "2*n"]),
            );
            let (result, step) = (
                pick(
                    &mut rng,
                    &["n-k-1", "n-2*k-1", "min(n,1)*(n-k)-1", "(k-1) % max(n,1) - (n == 0)"],
                ),
                rng.u32(1..4),
            );
            (
                format!("n -> {result} for k in {first}..{last} step {step}; n/5 if n % 4 == 1"),
                &[500],
            )
        } else {
            let [one, other] = [(); 2].map(|()| {
                pick(
                    &mut rng,
                    &["(a-k,b)", "(a,b-k)", "(a-k,b-k)", "(a-k,b+k-40)", "(a-1,k)", "(a-2*k,b-k)"],
                )
            });
            let last = pick(&mut rng, &["a", "b", "a+b", "b/2+9"]);
            (
                format!(
                    "(a,b) -> {one} for k in 1..max(a,b); {other} for k in {}..{last}",
                    pick(&mut rng, &["1", "1+b/4"])
                ),
                &[12, 70],
            )
        };
        check_box(&text, sides, convention, BackendKind::Compiled);
    }
}

#[test]
fn moves_in_any_direction_are_swept() {
    for (text, sides) in [
        ("(a,b) -> (a+1,b-1) if a < 29; (a-2,b)", &[30, 30][..]),
        ("n -> n+k for k in [1,4,9] if n+k < 300", &[300]),
        ("(a,b) -> (b,a-k) for k in 1..3", &[30, 30]),
        ("(a,b) -> sorted((a-k,b)) for k in 1..2; sorted((a,b/2)) if b > 0", &[30, 30]),
        ("n -> n*7 % 300 if n*7 % 300 % 13 < n % 13; n+1 if n % 13 == 12 and n < 299", &[300]),
    ] {
        for convention in CONVENTIONS {
            let settled = check_box(text, sides, convention, BackendKind::Compiled);
            check_box(text, sides, convention, BackendKind::Vector(Instructions::Auto));
            assert!(
                settled as i64 == sides.iter().product::<i64>() || !cfg!(feature = "jit"),
                "{text}: {settled}"
            );
        }
    }
}

#[test]
fn stopping_at_the_first_win_gives_the_outcomes() {
    let (mut rng, budget) = (Rng::with_seed(14), Budget::unlimited());
    for round in 0..160 {
        let (state, sides): (&[&str], &[i64]) =
            if round % 2 == 0 { (&["a", "b"], &[12, 20]) } else { (&["n"], &[240]) };
        let (convention, backend) = (
            CONVENTIONS[round / 2 % 2],
            [BackendKind::Compiled, BackendKind::Plain][round / 4 % 2],
        );
        let text = random_rules(&mut rng, state, false, convention == Convention::Normal);
        let program = program(&text);
        let (mut memo, mut reference) = (
            Memo::new(&program, Goal { convention, stops_early: program.descent().ends }, backend),
            Reference::new(&program, convention),
        );
        memo.cover(&program, sides.into(), &budget).unwrap();
        for state in
            (0..memo.grid.len()).map(|index| memo.grid.layout.state(index)).collect::<Vec<_>>()
        {
            if let Some(plain) = reference.cell(&state) {
                let cell = memo.value(&program, &state, &|_| false, &budget).unwrap().ok();
                assert_eq!(cell.map(|cell| cell == 0), Some(plain == 0), "{text} at {state:?}");
            }
        }
    }
}

#[test]
fn threads_and_a_race_of_back_ends_find_the_same_cells_as_one_thread() {
    for (text, sides) in [
        ("n -> [a, n-a] for a in 1..n/2 if (a xor (n-a)) % 3 != 0", &[9000][..]),
        ("n -> n-k for k in 1..n if k*n % 5 != 1; win if n % 1000 == 999", &[7000]),
        ("(w,h) -> [(a,h),(w-a,h)] for a in 2..w/2; [(w,b),(w,h-b)] for b in 2..h/2", &[250, 400]),
        (
            "(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (a-k,b-k) for k in 1..a",
            &[500, 900],
        ),
        (
            "(a,b) -> (a-1,k) for k in 0..b if k*a % 7 < 3; (a,b-1) if 1/(a*b-40000) < 2",
            &[250, 400],
        ),
    ] {
        let (program, goal) =
            (program(text), Goal { convention: Convention::Normal, stops_early: false });
        let [one, three, raced] = [(1, BACKENDS[0]), (3, BACKENDS[0]), (2, BackendKind::default())]
            .map(|(threads, backend)| {
                let mut memo = Memo::new(&program, goal, backend);
                memo.cover(&program, sides.into(), &Budget::unlimited().with_threads(threads))
                    .unwrap();
                Vec::from_iter(memo.grid.cells.iter().map(|&cell| cell.min(UNKNOWN)))
            });
        assert!(one == three && one == raced && one[one.len() / 5] < UNKNOWN, "{text}");
    }
}
