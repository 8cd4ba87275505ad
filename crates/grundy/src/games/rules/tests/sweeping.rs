//! The lanes and the sweep against plain evaluation.

use super::*;

#[test]
fn lanes_agree_with_plain_evaluation() {
    let mut rng = Rng::with_seed(1);
    for round in 0..6000 {
        let text = expression(&mut rng, &["a", "b", "c"], 3);
        let mut expr = Parser::new(Text::new(&text), Dialect::Rules).unwrap().expression().unwrap();
        expr.bind(&mut |name, _| Ok(Node::Variable(usize::from(name.as_bytes()[0] - b'a'))))
            .unwrap();
        let mut machine = Machine::new(arch(SETS[round % 3]));
        let size =
            [4, 300, 1 << 20, 1 << 26, (1 << 31) - 1, (1 << 50) - 200, 1 << 53, i64::MAX - 2000]
                [rng.usize(..8)];
        let mut number = || [rng.i64(0..=size), rng.i64(-size..=size), size][rng.usize(..3)];
        let (first, same) = (number(), number());
        let at = machine.fresh();
        machine.columns[at].0.fill_with(|| if round % 2 == 0 { number().abs() } else { number() });
        let column = &machine.columns[at].0;
        let (low, high) = (*column.iter().min().unwrap(), *column.iter().max().unwrap());
        let line = Lanes::Line { first, step: [1, 1, -1, 3][rng.usize(..4)] };
        let variables = [line, Lanes::Same(same), Lanes::Column { at, low, high }];
        machine.variables.extend(variables);
        let start = rng.usize(..WIDTH - 40);
        let span = Active { start, end: start + rng.usize(1..40), mask: None };
        let some = machine.at_least(span, variables[2], low / 2 + high / 2);
        let active = some.filter(|_| rng.bool()).unwrap_or(span);
        let value = machine.evaluate(&expr, active);
        let (low, high) = value.bounds(active);
        for lane in active.span() {
            let found = machine.get(value, lane);
            assert!((low..=high).contains(&found), "{text}");
            let numbers = variables.map(|variable| machine.get(variable, lane));
            match machine.is_active(active, lane) {
                true => assert_eq!(
                    (!machine.spoilt[lane]).then_some(found),
                    expr.evaluate(&numbers).ok(),
                    "{text} at {numbers:?}"
                ),
                false => assert!(!machine.spoilt[lane], "{text}"),
            }
        }
    }
}

/// Checks a sweep of the box and then the search. Returns how many cells the sweep settled.
fn check_box(text: &str, sides: &[i64], convention: Convention, set: Instructions) -> usize {
    let (program, budget) = (program(text), Budget::unlimited());
    let mut reference = Reference::new(&program, convention);
    let mut swept = Memo::new(&program, convention, arch(set));
    swept.cover(&program, sides.into(), &budget).unwrap();
    let mut searched = Memo::new(&program, convention, arch(set));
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
    for round in 0..400 {
        let (state, sides) = boxes[round % 4];
        let (convention, is_normal) = (CONVENTIONS[usize::from(round % 5 == 0)], round % 5 > 0);
        let text = random_rules(&mut rng, state, is_normal, is_normal);
        let settled = check_box(&text, sides, convention, SETS[round % 3]);
        whole += usize::from(settled as i64 == sides.iter().product::<i64>());
    }
    assert!(whole > 200, "{whole}");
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
        assert!(check_box(&text, &[16, 40], Convention::Normal, SETS[round % 3]) >= 80, "{text}");
    }
}

#[test]
fn filtered_loops_over_several_blocks_agree_with_the_reference() {
    for (round, result) in ["n-a", "[a, n-a]", "[n-a, a]"].into_iter().enumerate() {
        let text = format!("n -> {result} for a in 1..n/2 if (a xor (n-a)) % 3 != 0");
        assert_eq!(check_box(&text, &[1200], Convention::Normal, SETS[round]), 1200);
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
        let settled = check_box(text, sides, Convention::Normal, Instructions::Auto);
        assert_eq!(settled as i64, sides.iter().product::<i64>(), "{text}");
    }
}
