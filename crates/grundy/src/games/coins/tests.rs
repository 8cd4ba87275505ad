//! Codes, theorems and products against plain search.

use grundy_core::{Budget, Convention};

use super::*;
use crate::testing::{Checker, check_moves_lead_to_losses};

const SOLVED: [&str; 7] = ["1-2", "2", "1-3", "3", "1+C", "1+", "3E"];

fn random_code(rng: &mut fastrand::Rng, clauses: usize) -> String {
    let clause = |_| {
        let flags =
            ["", "", "C", "C(4)", "E", "S", "F", "FS", "EF", "C(5)S", "CF"][rng.usize(..11)];
        format!("{}{flags}", ["1", "2", "3", "4", "1-3", "2-4", "1+", "3+"][rng.usize(..8)])
    };
    (0..clauses).map(clause).collect::<Vec<_>>().join(",")
}

/// Whether the coins of `set`, as bits from place 1, suit a clause.
fn suits(clause: &code::Clause, set: u32) -> bool {
    let coins: Vec<usize> = (1..=12).filter(|coin| set >> (coin - 1) & 1 == 1).collect();
    let (first, last, steps) = (
        coins[0],
        coins[coins.len() - 1],
        coins.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>(),
    );
    (clause.least..=clause.most).contains(&coins.len())
        && clause.window.is_none_or(|window| last - first < window)
        && (!clause.is_adjacent || steps.iter().all(|&step| step == 1))
        && (!clause.is_even || steps.iter().all(|&step| step == steps[0]))
        && (!clause.is_symmetric || steps.iter().eq(steps.iter().rev()))
        && (!clause.has_first || first == 1)
}

#[test]
fn moves_and_values_follow_the_definition() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
    for text in
        (0..150).map(|round| random_code(&mut rng, 1 + round % 2)).chain(SOLVED.map(String::from))
    {
        let code = Code::read(Text::new(&text)).unwrap();
        let (mut line, mut values) = (line::Line::new(&code), vec![0]);
        for place in 1..=11 {
            let sets: Vec<u32> = (1 << (place - 1)..1 << place)
                .filter(|&set| code.0.iter().any(|clause| suits(clause, set)))
                .collect();
            let mut listed = Vec::new();
            let mut note = |coins: &[usize]| {
                listed.push(coins.iter().fold(1 << (place - 1), |set, coin| set | 1 << (coin - 1)));
                Ok(true)
            };
            code.each_set(place, &mut budget.meter(), &mut note).unwrap();
            listed.sort_unstable();
            assert_eq!(listed, sets, "{text} at {place}");
            let reached: Vec<u64> = sets
                .iter()
                .map(|set| {
                    (1..place)
                        .filter(|coin| set >> (coin - 1) & 1 == 1)
                        .fold(0, |sum, coin| sum ^ values[coin])
                })
                .collect();
            values.push((0..).find(|value| !reached.contains(value)).unwrap());
            assert_eq!(
                line.value(&place.into(), &budget).unwrap(),
                values[place],
                "{text} at {place}"
            );
        }
    }
}

#[test]
fn each_theorem_gives_the_mex_and_a_move_to_every_smaller_value() {
    let budget = Budget::unlimited();
    for (text, len) in SOLVED.map(|text| (text, if text == "1+" { 10 } else { 250 })) {
        let code = Code::read(Text::new(text)).unwrap();
        let (formula, mut values) = (Formula::of(&code).unwrap(), vec![0]);
        for place in 1..len {
            let mut reached = mex::Reached::new(1024, &budget).unwrap();
            reached.add(&code, place, &|coin| values[coin], &mut budget.meter()).unwrap();
            values.push(reached.mex());
            assert_eq!(
                formula.value(&place.into()).unwrap(),
                u64::from(values[place]),
                "{text} at {place}"
            );
            for target in 0..values[place] {
                let coins: Vec<usize> =
                    line::coins(&formula.set_for(&place.into(), &target.into()).unwrap())
                        .map(|coin| coin.at_most(len))
                        .collect();
                assert_eq!(
                    coins.iter().fold(0, |sum, &coin| sum ^ values[coin]),
                    target,
                    "{text} at {place}"
                );
                assert!(
                    place > 12
                        || suits(
                            &code.0[0],
                            coins.iter().fold(1 << (place - 1), |set, coin| set | 1 << (coin - 1))
                        )
                );
            }
        }
    }
}

#[test]
fn positions_and_products_agree_with_search() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..12 {
        let (a, b) = (random_code(&mut rng, 2), random_code(&mut rng, 1));
        for line in [
            format!("{a} thhtth"),
            format!("{b} 2 5 + nim 1"),
            format!("{a}*{b} 2,3 1,2"),
            format!("{a}|{b} th/ht/tt"),
        ] {
            Checker::default().check(&format!("coins:{line}"));
        }
    }
}

#[test]
fn far_heads_have_sound_moves() {
    for line in [
        "1-3 10^50 3^70 5",
        "3 10^50 7",
        "2 10^50 9",
        "1+C 2^90 2^89 3..10^20",
        "1+ 500 77",
        "3E 3^40 2*3^30+1",
        "3C(5) 10^40",
        "1-4 150 9",
    ] {
        check_moves_lead_to_losses(&format!("coins:{line}"), Convention::Normal);
    }
    for line in ["1-3*1+C 10^18,96 5,5", "2*2 300,10^9 7,7", "1-3|1-2 40,90 31,77"] {
        check_moves_lead_to_losses(&format!("coins:{line}"), Convention::Normal);
    }
}
