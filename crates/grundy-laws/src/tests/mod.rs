mod random;
mod traps;

use grundy_core::{Budget, Convention};
use num_bigint::BigUint;

use crate::*;

fn budget() -> Budget {
    Budget::unlimited().turn(8 * Budget::STEPS_A_SECOND)
}

fn question(rules: &str, subject: Subject) -> Question {
    Question::new(&grundy_rules::testing::program(rules), Convention::Normal, subject)
}

fn big(state: &[i64]) -> Vec<BigUint> {
    state.iter().map(|number| number.unsigned_abs().into()).collect()
}

#[test]
fn laws_are_found_proved_and_rechecked() {
    for (rules, subject, numeration, formula) in [
        ("n -> n-1; n-3; n-4", Subject::Losing, "2", "n % 7 in [0, 2]"),
        (
            "n -> n-k for k in 1..n; [k,n-k] for k in 1..n/2",
            Subject::Values,
            "2",
            "n + [-1, 0, 0, 1][n % 4]",
        ),
        ("n -> n-k for k in 1..n/2", Subject::Losing, "2", "popcount(n + 1)"),
        ("n -> y for y in 0..n/2 if n > 0", Subject::Values, "2", "bit_length(n)"),
        ("n -> n-1; n-2; n/3 if n > 0", Subject::Losing, "3", "valuation(n, 3)"),
        ("n -> n - 2**i for i in bits(n)", Subject::Losing, "2", "popcount(n) % 2 == 0"),
        ("(n,r) -> (n-k,2*k) for k in 1..min(n,r)", Subject::Losing, "fibonacci", "r < lowfib(n)"),
        ("(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b", Subject::Values, "2", "a xor b"),
        (
            "(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (a-k,b-k) for k in 1..a",
            Subject::Losing,
            "fibonacci",
            "min(a, b) == beatty(abs(a - b))",
        ),
    ] {
        let finding = find(&question(rules, subject), Aim::Formula, &budget()).unwrap();
        assert_eq!(finding.status, Status::Proved, "{rules}");
        let (proof, found) = (finding.proof(&budget()).unwrap(), finding.formula.unwrap());
        assert!(found.text().contains(formula), "{rules}: {}", found.text());
        assert_eq!(proof.numeration.to_string(), numeration);
        proof.verify(&budget()).unwrap();
        assert_eq!(check(&finding.question, &found, &budget()).unwrap().status, Status::Proved);
    }
}

#[test]
#[ignore = "slow"]
fn rules_beyond_the_prover_are_only_observed() {
    for (rules, subject, formula) in [
        ("n -> n-d for d in divisors(n)", Subject::Values, "valuation(n, 2) + 1"),
        ("n -> d for d in divisors(n) if d < n", Subject::Values, "prime_count(n)"),
        (
            "(a,b) -> (a-k*b,b) for k in 1..(a-1)/b; (a,b-k*a) for k in 1..(b-1)/a",
            Subject::Losing,
            "beatty(",
        ),
    ] {
        let finding =
            find(&question(rules, subject), Aim::Formula, &budget().turn(1 << 31)).unwrap();
        assert_eq!(finding.status, Status::Observed, "{rules}");
        assert!(
            finding.formula.as_ref().unwrap().text().contains(formula),
            "{:?}",
            finding.formula
        );
        assert!(
            finding.obstacle.as_ref().unwrap().contains("no automaton")
                && finding.proof(&budget()).is_err()
        );
    }
}

#[test]
fn a_refuted_formula_has_a_least_counterexample() {
    for (rules, formula, least) in [
        ("n -> n-1; n-2", "n % 2 == 0", &[2][..]),
        ("n -> n-1; n-2 if n == 10^12", "n % 2 == 0", &[1_000_000_000_000]),
        ("n -> n-1", "n % 2 == 0 or n == 777777777", &[777_777_777]),
        (
            "(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b",
            "a == b and a != 5000 or a + b == 9000 and b < 7",
            &[8994, 6],
        ),
        ("n -> [k,n-k] for k in 1..n/2", "n % 2 == 1 and n != 1000001 or n == 0", &[1_000_001]),
    ] {
        let question = question(rules, Subject::Losing);
        let finding =
            check(&question, &Phrase::read(&question.program, formula).unwrap(), &budget())
                .unwrap();
        assert_eq!(
            (finding.status, finding.counterexample),
            (Status::Refuted, Some(big(least))),
            "{rules}"
        );
    }
}

#[test]
fn ranks_are_found_where_numbers_rise() {
    for rules in [
        "(a,b) -> (a+k,b-k) for k in 1..b; (a-1,b)",
        "(a,b) -> (a+3,b-1); (a-1,b)",
        "n -> n+k for k in 1..3 if n+k <= 100",
        "(a,b,c) -> (a-k,b+k,c) for k in 1..(a-b)/2; (a,b-k,c+k) for k in 1..(b-c)/2; (a+k,b,c-k) for k in 1..(c-a)/2",
    ] {
        let mut groundwork = groundwork::Groundwork::new(&question(rules, Subject::Losing));
        groundwork.lay(&budget()).unwrap();
        assert!(groundwork.rank.is_some(), "{rules}: {:?}", groundwork.obstacle);
    }
}
