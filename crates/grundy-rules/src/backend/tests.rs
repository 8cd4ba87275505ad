//! Each back end, and the search around it, against plain recursion.

use fastrand::Rng;

use super::grid::UNKNOWN;
use super::*;
use crate::memo::Memo;
use crate::testing::{Reference, pick, program, random_rules};

const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];
const BACKENDS: [BackendKind; 4] = [
    BackendKind::Vector(Instructions::Auto),
    BackendKind::Vector(Instructions::Avx2),
    BackendKind::Vector(Instructions::Portable),
    BackendKind::Plain,
];

/// Checks a sweep of the box and then the search. Returns how many cells the sweep settled.
fn check_box(text: &str, sides: &[i64], convention: Convention, backend: BackendKind) -> usize {
    let (program, budget) = (program(text), Budget::unlimited());
    let mut reference = Reference::new(&program, convention);
    let mut swept = Memo::new(&program, convention, backend);
    swept.cover(&program, sides.into(), &budget).unwrap();
    let mut searched = Memo::new(&program, convention, backend);
    let states: Vec<_> = (0..swept.grid.len()).map(|index| swept.grid.state(index)).collect();
    for state in &states {
        let (cell, plain) = (swept.get(state), reference.cell(state));
        assert!(cell == UNKNOWN || Some(cell) == plain, "{text} at {state:?}: {cell}, {plain:?}");
    }
    for state in states.iter().step_by(states.len() / 3).chain(states.iter().rev().step_by(41)) {
        let found = searched.value(&program, state, &budget).ok().and_then(Result::ok);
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
        let settled = check_box(&text, sides, convention, BACKENDS[round / 4 % 4]);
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
            check_box(&text, &[16, 40], Convention::Normal, BACKENDS[round % 3]) >= 80,
            "{text}"
        );
    }
}

#[test]
fn filtered_loops_over_several_blocks_agree_with_the_reference() {
    for (round, result) in ["n-a", "[a, n-a]", "[n-a, a]"].into_iter().enumerate() {
        let text = format!("n -> {result} for a in 1..n/2 if (a xor (n-a)) % 3 != 0");
        assert_eq!(check_box(&text, &[1200], Convention::Normal, BACKENDS[round]), 1200);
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
        let settled = check_box(text, sides, Convention::Normal, BackendKind::default());
        assert_eq!(settled as i64, sides.iter().product::<i64>(), "{text}");
    }
}
