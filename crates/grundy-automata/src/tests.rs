use std::ops::ControlFlow;

use fastrand::Rng;
use grundy_core::{Budget, ErrorKind};
use num_bigint::{BigInt, BigUint};

use crate::plain::Checker;
use crate::*;

fn numerations() -> Vec<Numeration> {
    ["2", "3", "10", "fibonacci", "metallic:2", "recurrence:3,-1", "recurrence:2,2"]
        .map(|it| it.parse().unwrap())
        .into()
}

fn big(numbers: &[u64]) -> Vec<BigUint> {
    numbers.iter().map(|&number| number.into()).collect()
}

fn form(weights: &[i64], constant: i64) -> Linear {
    let term = |(track, &weight): (u64, &i64)| Linear::track(track).times(&weight.into()).unwrap();
    (0..).zip(weights).map(term).fold(Linear::number(constant), |sum, term| &sum + &term)
}

/// A formula in tracks 0 and 1. A hidden track is at most 12, so that `holds` can try them all.
fn random(rng: &mut Rng, tracks: usize, depth: u32) -> Formula {
    if depth == 0 {
        let weights: Vec<i64> = (0..tracks).map(|_| rng.i64(-2..=2) * rng.i64(0..2)).collect();
        let test =
            [Test::Zero, Test::NotPositive, Test::NotPositive, Test::MultipleOf(3)][rng.usize(..4)];
        return Formula::test(test, form(&weights, rng.i64(-6..=6)));
    }
    let mut inner = |tracks| random(rng, tracks, depth - 1);
    let (a, b, wider) = (inner(tracks), inner(tracks), inner(tracks + 1) & inner(tracks + 1));
    let is_small = Formula::at_most(&Linear::track(tracks as Track), &Linear::number(12));
    match rng.u32(..5) {
        0 => a & b,
        1 => a | b,
        2 => !(a & b),
        // The plain quantifier stands beside the one that is rearranged.
        _ if tracks < 4 => {
            let body = is_small & wider;
            let exists = Formula::exists(&[tracks as Track], body.clone());
            let plain = Formula::new(Shape::Exists(tracks as Track, body));
            let state: Vec<i64> = (0..tracks).map(|_| rng.i64(0..9)).collect();
            assert_eq!(holds(&exists, &state), holds(&plain, &state));
            exists
        }
        _ => a,
    }
}

fn holds(formula: &Formula, numbers: &[i64]) -> bool {
    match formula.shape() {
        Shape::Truth(holds) => *holds,
        Shape::Test(test, form) => {
            let sum: i64 =
                form.terms().iter().map(|&(track, weight)| weight * numbers[track as usize]).sum();
            let sum = form.constant() + sum;
            match test {
                Test::Zero => sum == BigInt::ZERO,
                Test::NotPositive => sum <= BigInt::ZERO,
                Test::MultipleOf(modulus) => sum % modulus == BigInt::ZERO,
            }
        }
        Shape::Not(inner) => !holds(inner, numbers),
        Shape::All(parts) => parts.iter().all(|part| holds(part, numbers)),
        Shape::Any(parts) => parts.iter().any(|part| holds(part, numbers)),
        Shape::Exists(track, body) => (0..=12).any(|number| {
            let mut numbers = numbers.to_vec();
            numbers.resize(numbers.len().max(*track as usize + 1), 0);
            numbers[*track as usize] = number;
            holds(body, &numbers)
        }),
        Shape::Holds(..) => unreachable!(),
    }
}

#[test]
fn valid_words_in_dictionary_order_are_the_numbers() {
    for numeration in numerations().into_iter().chain(Numeration::pisot()) {
        assert_eq!(numeration.to_string().parse::<Numeration>().unwrap(), numeration);
        let is_valid = |word: &Vec<u8>| {
            word.iter().try_fold(0, |phase, &it| numeration.step(phase, it)).is_some()
        };
        for (number, word) in
            (0u64..).zip(relation::columns(numeration.radix(), 4).filter(is_valid))
        {
            assert_eq!(numeration.number(&word), number.into());
            assert_eq!(numeration.words(&big(&[number]), 4), [word]);
        }
        let places: Vec<i128> = numeration.small_places().into_iter().map(Into::into).collect();
        let multiples = numeration.multiples();
        for run in places.windows(multiples.len() + 1) {
            let sum: i128 = run
                .iter()
                .rev()
                .skip(1)
                .zip(&multiples)
                .map(|(place, &m)| place * i128::from(m))
                .sum();
            assert_eq!(run[multiples.len()], sum, "{numeration}");
        }
    }
    let known = Numeration::pisot();
    assert!(
        ["recurrence:1,1,1", "recurrence:1,0,0,1", "recurrence:3,2"]
            .iter()
            .all(|it| known.contains(&it.parse().unwrap()))
    );
    assert!(
        ["", "1", "37", "metallic:0", "recurrence:1,2", "recurrence:"]
            .iter()
            .all(|it| it.parse::<Numeration>().is_err())
    );
}

#[test]
fn linear_tests_agree_with_arithmetic_at_any_size() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::unlimited());
    for numeration in numerations().into_iter().chain(["recurrence:1,1,1".parse().unwrap()]) {
        let mut decider = Decider::new(&numeration);
        for round in 0..6 {
            let (weight, constant) = (rng.i64(1..4), [3, -70, 0, 1_000_000_000_007, 9, -5][round]);
            let test = [Test::Zero, Test::NotPositive, Test::MultipleOf(5)][round % 3];
            let formula = Formula::test(test, form(&[weight, -1], constant));
            let automaton = decider.automaton(&formula, &[0, 1], &budget).unwrap();
            for _ in 0..300 {
                let a = rng.i64(0..1 << 50) >> rng.u32(..50);
                let b = (weight * a + constant + rng.i64(-2..=2)).max(0);
                assert_eq!(
                    automaton.contains(&big(&[a as u64, b as u64])),
                    holds(&formula, &[a, b]),
                    "{numeration} {a} {b}"
                );
            }
        }
    }
}

#[test]
fn formulas_agree_with_trial_and_with_the_plain_checker() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::unlimited());
    for (numeration, rounds) in [("2", 150), ("3", 30), ("fibonacci", 30), ("recurrence:3,-1", 6)] {
        let numeration: Numeration = numeration.parse().unwrap();
        let mut decider = Decider::new(&numeration);
        for _ in 0..rounds {
            let formula = random(&mut rng, 2, if numeration.radix() == 2 { 2 } else { 1 });
            let automaton = decider.automaton(&formula, &[0, 1], &budget).unwrap();
            for (a, b) in (0..400).map(|code| (code / 20, code % 20)) {
                assert_eq!(
                    automaton.contains(&big(&[a as u64, b as u64])),
                    holds(&formula, &[a, b]),
                    "{formula:?}"
                );
            }
            assert!(automaton.example().is_none_or(|example| automaton.contains(&example)));
            let relation = automaton.relation("set", &budget).unwrap();
            let mut checker = Checker::new(&numeration, &budget);
            assert_eq!(checker.is_satisfiable(&formula).unwrap(), !automaton.is_empty());
            assert!(
                !checker
                    .is_satisfiable(&formula.differs_from(&Formula::holds(&relation, &[0, 1])))
                    .unwrap()
            );
        }
    }
}

#[test]
fn a_hidden_number_may_be_the_longest() {
    for numeration in numerations() {
        let below_some =
            Formula::new(Shape::Exists(1, Formula::test(Test::NotPositive, form(&[3, -1], 1000))));
        let budget = Budget::unlimited();
        assert!(!Decider::new(&numeration).is_satisfiable(&!below_some.clone(), &budget).unwrap());
        assert!(!Checker::new(&numeration, &budget).is_satisfiable(&!below_some).unwrap());
    }
}

#[test]
fn a_box_is_counted_summed_and_listed() {
    let (mut rng, budget) = (Rng::with_seed(3), Budget::unlimited());
    for numeration in numerations() {
        for _ in 0..8 {
            let formula = random(&mut rng, 2, 0) | random(&mut rng, 2, 0);
            let automaton =
                Decider::new(&numeration).automaton(&formula, &[0, 1], &budget).unwrap();
            let (from, to) = (rng.i64(0..20), rng.i64(20..45));
            let all = (from..=to).flat_map(|a| (from..=to).map(move |b| [a, b]));
            let wanted: Vec<_> = all
                .filter(|it| holds(&formula, it))
                .map(|it| big(&it.map(|it| it as u64)))
                .collect();
            let range = Some(BigUint::from(from as u64)..=BigUint::from(to as u64));
            let (tuples, mut listed) =
                (automaton.tuples(&[range.clone(), range], 0, &budget).unwrap(), Vec::new());
            let mut keep = |tuple: &[BigUint]| {
                listed.push(tuple.to_vec());
                Ok(ControlFlow::Continue(()))
            };
            assert!(tuples.each(&[0, 1], &budget, &mut keep).unwrap().is_continue());
            assert_eq!(listed, wanted);
            assert_eq!(tuples.count(&budget).unwrap(), wanted.len().into());
            assert_eq!(tuples.sum(1, &budget).unwrap(), wanted.iter().map(|it| &it[1]).sum());
        }
    }
}

#[test]
fn an_automaton_is_learnt_from_a_box() {
    let budget = Budget::unlimited();
    for (numeration, length) in [("2", 7), ("fibonacci", 12)] {
        let numeration: Numeration = numeration.parse().unwrap();
        let formula = Formula::test(Test::Zero, form(&[1, -1], 1));
        let truth = Decider::new(&numeration).automaton(&formula, &[0, 1], &budget).unwrap();
        let tuples: Vec<u32> = (0..1000).flat_map(|a| [a, a + 1]).collect();
        let finite = Automaton::finite(&numeration, &[0, 1], &tuples, length, &budget).unwrap();
        assert!(finite.contains(&big(&[5, 6])) && !finite.contains(&big(&[900, 901])));
        assert!(
            finite.generalise(length, 2, &budget).unwrap().unwrap().automaton.is_copy_of(&truth)
        );
    }
}

#[test]
fn limits_hold_inside_the_automata() {
    let formula = Formula::test(Test::Zero, form(&[1_000_003, -999_983, 524_287], 0));
    for (budget, kind) in [
        (Budget::unlimited().turn(1 << 20), ErrorKind::OutOfTime),
        (Budget::unlimited().with_memory(1 << 20), ErrorKind::OutOfMemory),
    ] {
        let error =
            Decider::new(&Numeration::binary()).is_satisfiable(&formula, &budget).unwrap_err();
        assert_eq!(error.kind(), kind);
        assert_eq!(
            Checker::new(&Numeration::binary(), &budget)
                .is_satisfiable(&formula)
                .unwrap_err()
                .kind(),
            kind
        );
    }
}
