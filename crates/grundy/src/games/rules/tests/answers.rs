//! Whole answers against plain search: sums, wins, copies and cycles.

use grundy_core::Outcome;

use super::*;

/// Whether play from every state in the box ends, without a fault.
fn is_sound(text: &str, side: i64) -> bool {
    let program = program(text);
    let mut reference = Reference::new(&program, Convention::Normal);
    let ends =
        |index: i64| reference.cell(&[index % side, index / side][..program.arity()]).is_some();
    (0..side * side).all(ends)
}

#[test]
fn answers_agree_with_search_alone_and_in_sums() {
    let mut rng = Rng::with_seed(3);
    for round in 0..60 {
        let state: &[&str] = if round % 3 == 0 { &["a", "b"] } else { &["n"] };
        let text = random_rules(&mut rng, state, round % 2 == 0, false);
        if !is_sound(&text, 9) {
            continue;
        }
        let mut part = |most| vec![rng.u32(..most).to_string(); state.len()].join(",");
        let mut checker = Checker::default();
        checker.check(&format!("'{text}' {}", part(if state.len() == 1 { 6 } else { 3 })));
        checker.check(&format!("'{text}' {} {}", part(3), part(3)));
        checker.check(&format!("nim 2 + '{text}' {}", part(3)));
    }
}

#[test]
fn a_win_ends_the_whole_sum() {
    let mut checker = Checker::default();
    let cutting = "(w,h) -> [(a,h),(w-a,h)] for a in 1..w/2; [(w,b),(w,h-b)] for b in 1..h/2; win if w == 1 or h == 1";
    let taking = "n -> n-1; n-3; [n/2]*2 if n % 4 == 2; win if n == 4";
    let mut lines = vec![format!("'{cutting}' 4,3 2,2"), format!("'{cutting}' 1,4 + nim 1")];
    for (a, b) in (0..7).flat_map(|a| (0..6).map(move |b| (a, b))) {
        lines.extend([format!("'{taking}' {a} {b}"), format!("nim {b} + '{taking}' {a}")]);
    }
    for line in lines {
        let found = answer(&line, &crate::Options::default().all_moves().explain(true));
        let mut is_lost = |position: &Position| checker.is_lost(position, Convention::Normal);
        assert_eq!(found.outcome, Outcome::lost_if(is_lost(&position(&line))), "{line}");
        let next = next_positions(&position(&line));
        let plain: BTreeSet<_> =
            next.iter().filter(|to| is_lost(to)).map(Position::to_string).collect();
        let listed: BTreeSet<_> = found.winning.iter().map(|step| step.to.to_string()).collect();
        assert_eq!((&listed, found.winning_count), (&plain, Some(plain.len().into())), "{line}");
        for to in listed {
            assert_eq!(answer(&to, &crate::Options::default().explain(true)).outcome, Outcome::P);
        }
    }
}

#[test]
fn many_copies_play_as_if_written_out() {
    let rules = "'n -> [] if n == 1; n-1 if n > 2; [1]*(n+14) if n > 1'";
    let mut checker = Checker::default();
    for words in ["2", "3", "4 1x18", "1x17 + nim 2"] {
        checker.check(&format!("{rules} {words}"));
    }
}

/// Outcomes of all the positions that `root` can reach, by working back until nothing changes.
fn plain_outcomes(root: &Position, convention: Convention) -> HashMap<String, Outcome> {
    let (mut options, mut queue) = (HashMap::new(), vec![root.clone()]);
    while let Some(position) = queue.pop() {
        options.entry(position.to_string()).or_insert_with(|| {
            let next = next_positions(&position);
            queue.extend(next.iter().cloned());
            next.iter().map(Position::to_string).collect::<Vec<_>>()
        });
    }
    let mut outcomes: HashMap<_, _> = options.keys().map(|key| (key.clone(), Outcome::D)).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (key, next) in &options {
            let outcome = match next.iter().map(|to| outcomes[to]).collect::<Vec<_>>() {
                none if none.is_empty() => Outcome::lost_if(convention == Convention::Normal),
                some if some.contains(&Outcome::P) => Outcome::N,
                some if some.contains(&Outcome::D) => Outcome::D,
                _ => Outcome::P,
            };
            changed |= outcomes.insert(key.clone(), outcome) != Some(outcome);
        }
    }
    outcomes
}

#[test]
fn cycles_give_draws() {
    let (mut rng, mut draws) = (Rng::with_seed(4), 0);
    for round in 0..90 {
        let [a, b, c, d] = [(); 4].map(|()| rng.u32(1..7));
        let extra = ["", "; [] if n == 5", "; win if n == 6"][round % 3];
        let rules = format!("n -> n-{a}; (n*{b}+{c}) % 8 if n % 3 == {d} % 3{extra}");
        let rest = ["", " 3", " + nim 2"][round / 3 % 3];
        let line = format!("'{rules}' {}{rest}", rng.u32(..12));
        for convention in CONVENTIONS.into_iter().take(if round % 3 == 2 { 1 } else { 2 }) {
            let plain = plain_outcomes(&position(&line), convention);
            let found =
                answer(&line, &crate::Options::default().convention(convention).explain(true));
            assert_eq!(found.outcome, plain[&position(&line).to_string()], "{line} {convention:?}");
            assert!(found.winning.iter().all(|step| plain[&step.to.to_string()] == Outcome::P));
            let can_move = !next_positions(&position(&line)).is_empty();
            assert_eq!(
                found.winning.is_empty(),
                found.outcome != Outcome::N || !can_move,
                "{line}"
            );
            draws += usize::from(found.outcome == Outcome::D);
        }
    }
    assert!(draws > 10, "{draws}");
}

#[test]
fn lists_and_states_of_any_length_agree_with_search() {
    let mut checker = Checker::default();
    for line in [
        "'n -> p for p in distinct_partitions(n) if len(p) > 1' 9 4",
        "'let S = [2,3]; n -> [n/s]*s for s in S if n%s == 0 and n > 0' 6 4",
        "'(*h) -> (*h[:i], h[i]-k, *h[i+1:]) for i in range(len(h)) if h[i] == max(h) for k in 1..h[i]' 3,2,3 2,",
        "'(*h) -> [h[:i], h[i+1:]] for i in range(len(h)) if h[i] == min(h)' 2,1,3,1,2 + nim 1",
        "'(a,b) -> sorted((a-1,b)); sorted((a,b-2))' 4,5",
        "'n -> n / 2**30 if n > 0; n / 2**41 if n > 0' 2^90 2^64",
    ] {
        checker.check(line);
    }
}

/// These states are large enough for the shortcuts to be tried, and small enough for the reference.
#[test]
fn shortcuts_give_the_plain_answers() {
    let mut rng = Rng::with_seed(6);
    for (text, least) in [
        ("(n,k) -> (n-1,k); (n-2,k); (n-k,k) if k > 0", &[900, 4][..]),
        ("(n,k) -> [(a,k), (n-k-a,k)] for a in 0..n-k if k > 0", &[300, 14]),
        ("(a,b,k) -> (a-k,b,k); (a,b-1,k); (a-1,b-k,k)", &[30, 30, 5]),
        ("(n,first) -> (n-k,0) for k in 1..2+first", &[2500, 1]),
        ("n -> n-k for k in 1..n/3", &[4100]),
        ("n -> n-k for k in 1..isqrt(n)", &[4100]),
        ("n -> n/k for k in 2..9 if n > 0", &[70_000]),
        (
            "(a,b) -> (a-k*b,b) for k in 1..a/b if a-k*b > 0; (a,b-k*a) for k in 1..b/a if b-k*a > 0",
            &[900, 7],
        ),
        ("(a,b) -> (a-k,b) for k in 1..a; (a-k,b-2*k) for k in 1..a; (a,b-3)", &[70, 70]),
    ] {
        let (program, mut solver) = (program(text), crate::Solver::new());
        for convention in CONVENTIONS.into_iter().take(if program.splits() { 1 } else { 2 }) {
            let mut reference = Reference::new(&program, convention);
            for _ in 0..4 {
                let state: Vec<i64> = least.iter().map(|least| least + rng.i64(0..6)).collect();
                let (line, budget) =
                    (format!("'{text}' {}", grundy_rules::spell(&state)), Budget::unlimited());
                let mut cell = |position: &Position| {
                    let numbers = |word: &String| {
                        Vec::from_iter(word.split(',').map(|it| it.parse().unwrap()))
                    };
                    position
                        .words()
                        .iter()
                        .fold(0, |sum, word| sum ^ reference.cell(&numbers(word)).unwrap())
                };
                // Going up keeps the reference's recursion shallow.
                (0..state[0]).step_by(20).for_each(|first| {
                    _ = cell(&position(&format!(
                        "'{text}' {}",
                        grundy_rules::spell(&[&[first.max(1)], &state[1..]].concat())
                    )))
                });
                let (root, plain) = (position(&line), cell(&position(&line)));
                assert_eq!(
                    solver.outcome(&root, convention, &budget).unwrap(),
                    Outcome::lost_if(plain == 0),
                    "{line}"
                );
                let options =
                    crate::Options::default().convention(convention).all_moves().explain(true);
                let found = answer(&line, &options.value(convention == Convention::Normal));
                assert!(
                    found.value.is_none_or(|value| value.to_u64() == Some(plain.into())),
                    "{line}"
                );
                let winning: BTreeSet<_> = next_positions(&root)
                    .iter()
                    .filter(|to| cell(to) == 0)
                    .map(Position::to_string)
                    .collect();
                assert_eq!(
                    BTreeSet::from_iter(found.winning.iter().map(|step| step.to.to_string())),
                    winning,
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn a_ring_that_falls_into_plain_heaps_has_their_quotient() {
    let ring = "'(n,ring) -> (n-k,0) for k in 1..2 if ring; [(a,0),(n-k-a,0)] if not ring for k in 1..2 for a in 0..n-k'";
    let mut checker = Checker::default();
    (0..9).for_each(|n| checker.check(&format!("{ring} {n},1")));
    let options = crate::Options::default().convention(Convention::Misere);
    for n in [59, 60, 61] {
        let is_lost = |heap: u32| answer(&format!("kayles {heap}"), &options).outcome == Outcome::P;
        assert_eq!(
            answer(&format!("{ring} {n},1"), &options).outcome,
            Outcome::lost_if(!is_lost(n - 1) && !is_lost(n - 2))
        );
    }
}
