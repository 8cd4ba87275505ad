//! Rules and claims that invite a false proof.

use grundy_automata::Relation;
use grundy_core::ErrorKind;

use super::*;

fn checked(rules: &str, domain: Option<&str>, rank: Option<&str>, formula: &str) -> Finding {
    let mut question = question(rules, Subject::Losing);
    question.domain = domain.map(|domain| Phrase::read(&question.program, domain).unwrap());
    question.rank =
        rank.map_or(Vec::new(), |rank| Phrase::read_list(&question.program, rank).unwrap());
    check(&question, &Phrase::read(&question.program, formula).unwrap(), &budget().turn(1 << 27))
        .unwrap()
}

#[test]
fn a_law_that_obeys_the_recursion_is_not_enough() {
    for (rules, domain, rank, obstacle) in [
        ("n -> n-1; n+1 if n > 10^9", None, None, "no rank"),
        ("n -> n-1; n+1 if n == 10^15", None, None, "no rank"),
        ("n -> n-1; n+1 if n == 10^15", None, Some("n"), "does not fall"),
        (
            "n -> n-1 if n < 10^9; n+1 if n >= 10^9",
            None,
            Some("(n < 10^9, n if n < 10^9 else 0-n)"),
            "negative",
        ),
        ("n -> n-1", Some("n != 10^9"), None, "leaves the set"),
        ("n -> n-1 if 1/min(abs(n - 10^9), 1)", None, None, "divides by zero"),
        ("n -> n-1 if (10^9 - n) | 1", None, None, "negative operand"),
        ("n -> n-1 if [1, 1][2*(n > 10^9)]", None, None, "index"),
    ] {
        let finding = checked(rules, domain, rank, "n % 2 == 0");
        assert_eq!(finding.status, Status::Observed, "{rules}");
        assert!(
            finding.obstacle.as_ref().unwrap().contains(obstacle),
            "{rules}: {:?}",
            finding.obstacle
        );
    }
}

#[test]
fn negative_numbers_on_the_way_do_not_lose_moves() {
    for (rules, formula) in [
        ("n -> n+k for k in -3..-1", "n % 4 == 0"),
        ("n -> n+k for k in -1..-n step -1", "n == 0"),
        ("n -> n + (0-n)/2 if n > 0", "n == 0 or bit_length(n) % 2 == 0"),
        ("n -> n - 1 - (0-n) % 2", "n % 4 < 2"),
        ("n -> n - 1 if n/-2 < -5", "n <= 10 or n % 2 == 0"),
    ] {
        assert_eq!(checked(rules, None, None, formula).status, Status::Proved, "{rules}");
    }
}

#[test]
fn a_late_exception_is_learnt_from_its_counterexample() {
    for rules in [
        "n -> n-1; n-2 if n == 10^12",
        "(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (0,0) if a == 10^9 and b == 10^9 - 1",
    ] {
        let finding = find(&question(rules, Subject::Losing), Aim::Proof, &budget()).unwrap();
        assert_eq!(finding.status, Status::Proved, "{rules}");
        if finding.question.arity() == 1 {
            let loses =
                |n: i64| finding.says(&big(&[n]), &budget()).unwrap() == Some(BigUint::ZERO);
            assert_eq!(
                [-2, -1, 0, 1, 2, 3].map(|step| loses(1_000_000_000_000 + step)),
                [true, false, false, true, false, true]
            );
        }
    }
}

#[test]
fn the_period_of_factorials_is_not_proved() {
    let rules = "n -> n-k for k in [1,2,6,24,120,720,5040,40320,362880,3628800]";
    let finding =
        find(&question(rules, Subject::Losing), Aim::Formula, &budget().turn(1 << 27)).unwrap();
    assert!(
        finding
            .formula
            .is_none_or(|it| !it.text().starts_with("n % 25 in") || it.text().contains(" if "))
    );
}

#[test]
fn misere_play_has_no_values_splits_or_wins() {
    for (rules, subject, kind) in [
        ("n -> [k,n-k] for k in 1..n/2", Subject::Losing, ErrorKind::OutOfReach),
        ("n -> n-1; win if n == 5", Subject::Losing, ErrorKind::Input),
        ("n -> n-1", Subject::Values, ErrorKind::Input),
    ] {
        let question = Question { convention: Convention::Misere, ..question(rules, subject) };
        assert_eq!(find(&question, Aim::Proof, &budget()).err().unwrap().kind(), kind);
    }
}

#[test]
fn every_small_change_to_a_proved_automaton_is_refuted() {
    for (rules, subject) in [
        ("n -> n-1; n/2 if n > 0", Subject::Losing),
        ("n -> n-1; n-2; win if n % 4 == 3", Subject::Values),
        ("(n,r) -> (n-k,2*k) for k in 1..min(n,r)", Subject::Losing),
    ] {
        let finding = find(&question(rules, subject), Aim::Proof, &budget()).unwrap();
        let (mut proof, law) = (finding.proof(&budget()).unwrap(), finding.law.unwrap());
        let (rows, mut changes) = (proof.automaton.rows().to_vec(), Vec::new());
        for (state, row) in rows.iter().enumerate() {
            changes.push((state, Row { accepts: !row.accepts, ..row.clone() }));
            for (column, target) in
                row.next.keys().flat_map(|it| (0..=rows.len()).map(move |target| (it, target)))
            {
                let mut row = row.clone();
                row.next.remove(column);
                row.next.extend((target < rows.len()).then(|| (column.clone(), target)));
                changes.push((state, row));
            }
        }
        let (mut prover, mut refuted) = (law.prover().unwrap(), 0);
        for (state, row) in changes {
            let mut rows = rows.clone();
            rows[state] = row;
            let Ok(relation) =
                Relation::new("law", &proof.numeration, proof.automaton.arity(), rows)
            else {
                continue;
            };
            let changed = grundy_automata::Automaton::of(
                &proof.numeration,
                &relation,
                law.automaton.tracks(),
                &budget(),
            )
            .unwrap();
            if !changed.is_copy_of(&law.automaton) {
                assert!(
                    prover.refute(&changed, law.reading, &budget()).unwrap().is_some(),
                    "{rules}"
                );
                proof = Proof { automaton: relation, formula: None, ..proof };
                assert_eq!(proof.verify(&budget()).unwrap_err().kind(), ErrorKind::Refuted);
                refuted += 1;
            }
        }
        assert!(refuted > 8, "{rules}: {refuted}");
    }
}
