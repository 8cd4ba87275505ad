//! Periods of states of a kind and a size, against tables that go far past their proofs.

use grundy_core::{Budget, Convention};
use grundy_rules::Rows;
use grundy_rules::backend::BackendKind;

use crate::testing::{check_moves_lead_to_losses, position};
use crate::{PeriodStatus, Sequence};

fn random_rules(rng: &mut fastrand::Rng) -> String {
    let clause = |_| {
        let mut pick = |choices: &[&str]| choices[rng.usize(..choices.len())].to_owned();
        let kinds = ["k", "0", "1", "2", "(k+1)%3", "min(k,1)"];
        let (left, right, take) = (pick(&kinds), pick(&kinds), pick(&["1", "2", "3"]));
        let (range, guard) = (
            pick(&["0..n", "1..n-2", "1..n/2", "2..(n-3)/2", "0..3"]),
            pick(&["", "", " if k != 1", " if a != 2", " if n-a > 4", " if 2*a < n-1"]),
        );
        let split = format!("[({left},a),({right},n-a-{take})] for a in {range}{guard}");
        pick(&[
            &split,
            &split,
            &format!("({left},n-{take})"),
            &format!("({left},n-1) if n < 9 or k == 2"),
            "[] if n == 4",
            &format!("(({left},n-1) if n > 3 and k != 2 else ({right},n-{take}))"),
        ])
    };
    format!("(k,n) -> {}", (0..3).map(clause).collect::<Vec<_>>().join("; "))
}

#[test]
fn proved_periods_hold_far_past_their_proofs() {
    let (mut rng, budget, mut proved) = (fastrand::Rng::with_seed(1), Budget::unlimited(), 0);
    for _ in 0..80 {
        let rules = random_rules(&mut rng);
        let game = position(&format!("'{rules}' 0,0")).game().clone();
        let mut sequence = Sequence::of_kind(&game, &[0]).unwrap();
        if sequence.period(Some(200), &budget).unwrap().status != PeriodStatus::Proved {
            continue;
        }
        let mut far = Rows::new(game.program.as_ref().unwrap(), &[0, 0], 1, BackendKind::default());
        far.grow(700, &budget).unwrap();
        assert!(
            (0..700).all(|size| sequence.get(size as u64) == Some(far.get(0, size).into())),
            "{rules}"
        );
        proved += 1;
        if proved % 8 == 0 && rules.contains('[') && game.program.as_ref().unwrap().splits() {
            sequence.certificate(&budget).unwrap().verify(&budget).unwrap();
            check_moves_lead_to_losses(&format!("'{rules}' 0,10^30 0,5"), Convention::Normal);
        }
    }
    assert!(proved > 25, "{proved}");
}

#[test]
fn moves_that_differ_at_large_sizes_are_not_covered() {
    for moves in [
        "(k,n-1) if n%7 > 0",
        "(k,a) for a in 0..n-1",
        "[(k,a),(k,n-a)] for a in 1..n-1 if a != n-a",
        "[(k,a),(k,n-a)] for a in 1..n/3",
        "[(k,n-1),(k,n-2)]",
        "(k+1,n-1)",
        "(k,n/2)",
        "(k,n-1) if n < 10^9",
        "[(k,a),(k,n-a)] for a in 1..n/2 if 2*a >= n-4",
    ] {
        let game = position(&format!("'(k,n) -> {moves}' 0,0")).game().clone();
        assert!(game.program.unwrap().kinds(&[0, 0], 1).is_none(), "{moves}");
    }
}
