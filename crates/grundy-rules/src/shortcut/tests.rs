//! Each shortcut against plain recursion.

use fastrand::Rng;
use grundy_core::{Budget, Convention};

use super::*;
use crate::testing::{Reference, pick, program, random_rules};
use crate::walker::{Event, GO_ON};

const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];

fn states(sides: &[i64]) -> impl Iterator<Item = Vec<i64>> {
    let stride = |place: usize| sides[place..].iter().product::<i64>();
    (0..stride(0)).map(move |index| {
        (0..sides.len()).map(|place| index / stride(place + 1) % sides[place]).collect()
    })
}

#[test]
fn marks_agree_with_the_reference() {
    let (mut rng, budget, mut marked) = (Rng::with_seed(1), Budget::unlimited(), 0);
    let boxes: [(&[&str], &[i64]); 3] =
        [(&["n"], &[400]), (&["a", "b"], &[12, 70]), (&["a", "b", "c"], &[7, 8, 9])];
    for round in 0..240 {
        let ((names, sides), convention) = (boxes[round % 3], CONVENTIONS[round / 3 % 2]);
        let clause = |_| {
            let takes = ["0", "0", "k", "k", "k", "1", "2*k", "k*k", "k+1", "k%3+1", "k-2"];
            let next: Vec<String> =
                names.iter().map(|name| format!("{name}-({})", pick(&mut rng, &takes))).collect();
            let (v, all) = (pick(&mut rng, names), names.join("+"));
            let items = [
                format!("1..{v}"),
                format!("1..{all}"),
                format!("2..{all} step 3"),
                format!("1..{v}/2"),
                format!("primes({all})"),
                "[1,2,7,66]".to_owned(),
            ];
            let guard = pick(
                &mut rng,
                &[
                    "",
                    "",
                    "",
                    "if k % 5 != 2",
                    &format!("if {v} >= k"),
                    &format!("if {v} > 3"),
                    &format!("if {v} < 9"),
                ],
            )
            .to_owned();
            format!("({}) for k in {} {guard}", next.join(","), items[rng.usize(..6)])
        };
        let text = format!(
            "({}) -> {}",
            names.join(","),
            (0..1 + round % 4).map(clause).collect::<Vec<_>>().join("; ")
        );
        let (program, mut marks) = (program(&text), Marks::default());
        if marks.cover(&program, sides, convention, &budget).unwrap() {
            let (mut reference, mut listed, high) =
                (Reference::new(&program, convention), Vec::new(), sides[0] - 1);
            for state in states(sides) {
                assert_eq!(
                    marks.get(&state),
                    reference.cell(&state).map(|cell| cell.min(1)),
                    "{text} at {state:?}"
                );
            }
            marks
                .each(1, high, &mut |state| {
                    listed.push(state.to_vec());
                    Ok(true)
                })
                .unwrap();
            let is_listed = |state: &Vec<i64>| {
                state.iter().all(|number| (1..=high).contains(number))
                    && marks.get(state) == Some(0)
            };
            assert_eq!(listed, Vec::from_iter(states(sides).filter(is_listed)), "{text}");
            marked += 1;
        }
    }
    assert!(marked > 40, "{marked}");
}

#[test]
fn probes_agree_with_the_reference() {
    let (mut rng, budget, mut solved) = (Rng::with_seed(2), Budget::unlimited(), 0);
    for round in 0..300 {
        let (names, most): (&[&str], _) =
            if round % 2 == 0 { (&["n"], 200) } else { (&["a", "b"], 24) };
        let convention = CONVENTIONS[round / 2 % 2];
        let text = random_rules(&mut rng, names, false, convention == Convention::Normal);
        let (program, mut probe) = (program(&text), Probe::default());
        let mut reference = Reference::new(&program, convention);
        for _ in 0..5 {
            let state: Vec<i64> = names.iter().map(|_| rng.i64(..most).rem_euclid(most)).collect();
            let Some(plain) = reference.cell(&state) else { continue };
            if probe.solve(&program, &state, convention, &budget).unwrap() {
                assert_eq!(probe.get(&state), Some(plain.min(1)), "{text} at {state:?}");
                let win = probe.win(&program, &state, &budget).unwrap();
                assert!(
                    win.is_none_or(
                        |next| plain > 0 && reference.cell(&next).is_none_or(|cell| cell == 0)
                    ),
                    "{text} at {state:?}"
                );
                solved += 1;
            }
        }
    }
    assert!(solved > 800, "{solved}");
}

#[test]
fn runs_agree_with_the_reference() {
    let (mut rng, budget, mut reached) = (Rng::with_seed(3), Budget::unlimited(), 0);
    for round in 0..200 {
        let clause = |_| {
            let (c, d) = (rng.u32(2..7), rng.u32(1..40));
            let choices = [
                format!("n/k for k in 2..{c} if n > 0"),
                format!("n-{d}"),
                format!("isqrt(n) if n > {d}"),
                format!("y for y in n/{}..n/{c} if n > 0", c + 2),
                format!("n-k for k in n/2+1..n-{d}"),
                format!("[n/{c}, n/7]*{c} if n > 1"),
                format!("(n+{c}-1)/{c} if 1 < n < {}", 20 * d),
                format!("win if n/{d} == 9"),
                format!("[] if n > {d}"),
            ];
            choices[rng.usize(..choices.len())].clone()
        };
        let text = match round % 4 {
            0 => random_rules(&mut rng, &["n"], true, true),
            count => format!("n -> {}", (0..count).map(clause).collect::<Vec<_>>().join("; ")),
        };
        let (program, mut runs) = (program(&text), Runs::default());
        if !runs.reach(&program, 599, &budget).unwrap() {
            continue;
        }
        let mut reference = Reference::new(&program, Convention::Normal);
        (0..600).for_each(|heap| {
            assert_eq!(runs.get(&[heap]), reference.cell(&[heap]), "{text} at {heap}")
        });
        reached += 1;
        if let Some(ranges) = runs.options(&program, 599, 0, &budget).unwrap() {
            let mut plain = std::collections::BTreeSet::new();
            let walked = program.walk(&[599], |event| {
                if let Event::Move(parts) = event {
                    plain.extend(
                        parts
                            .state()
                            .filter(|next| reference.cell(next) == Some(0))
                            .map(|next| next[0]),
                    );
                }
                GO_ON
            });
            assert!(walked.is_ok() && ranges.into_iter().rev().flatten().eq(plain), "{text}");
        }
    }
    assert!(reached > 120, "{reached}");
}
