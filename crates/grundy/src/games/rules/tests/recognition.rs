//! Rules that spell out a built-in game.

use super::*;

/// Asserts that rules that are recognised have the plain values and misère outcomes.
fn is_soundly_recognised(text: &str) -> bool {
    let program = program(text);
    if program.recognise().is_none() {
        return false;
    }
    let (game, budget) = (text.parse::<Game>().unwrap(), Budget::unlimited());
    let mut sequence = Sequence::new(&game).unwrap();
    sequence.extend_to(40, &budget).unwrap();
    let mut reference = Reference::new(&program, Convention::Normal);
    let custom = Game::new("custom", Custom(program.clone(), OnceLock::new()).game());
    // Options are the same but for their order, and for heaps of 0.
    let options = |game: &Game, heap: i64| -> BTreeSet<Vec<String>> {
        let words = |to: &Position| {
            let mut words = to.words();
            words.retain(|word| word != "0" && word != "none");
            words.sort();
            words
        };
        next_positions(&game.position([heap.to_string()]).unwrap()).iter().map(words).collect()
    };
    for heap in 0..=40 {
        assert_eq!(
            sequence.get(heap as u64),
            reference.cell(&[heap]).map(u64::from),
            "{text} at {heap}"
        );
        assert!(heap > 20 || options(&game, heap) == options(&custom, heap), "{text} at {heap}");
    }
    true
}

#[test]
fn recognition_never_changes_the_moves() {
    let (mut rng, mut recognised) = (Rng::with_seed(5), 0);
    for _ in 0..6000 {
        let clause = |_| {
            let [c, d, e, f] = [(); 4].map(|()| rng.u32(..3));
            let last = [
                format!("n-{e}"),
                format!("(n-{e})/2"),
                format!("{}", e + 2),
                format!("min(n-{e}, 4)"),
                format!("(n+{e})/3"),
            ];
            let range = format!(
                " for k in {}..{}",
                pick(&mut rng, &["0", "1", "2", "-1", "max(0,n-3)", "n/2"]),
                last[rng.usize(..5)]
            );
            let (result, looped) = [
                (format!("n-{c}"), false),
                ("[]".to_owned(), false),
                (format!("{}", c / 2), false),
                (format!("[n-{c}, {}]", d / 2), false),
                (format!("n-k-{c}"), true),
                (format!("k-{c}"), true),
                (format!("n-2*k+{c}"), true),
                (format!("[k-{}, n-k-{c}]", d / 2), true),
                (format!("[n-k-{c}, k]"), true),
                ("[k, n-1]".to_owned(), true),
                ("[]".to_owned(), true),
            ][rng.usize(..11)]
            .clone();
            let left = pick(&mut rng, &["n", "n", "k", "2*k", "n-k"][..if looped { 5 } else { 1 }]);
            let right = [f.to_string(), format!("n-{f}"), format!("{}", f + 2)];
            let test = pick(&mut rng, &["<", "<=", "==", ">", ">=", ">=", "!="]);
            let guard = format!(" if {left} {test} {}", right[rng.usize(..3)]);
            [result, range.repeat(looped.into()), guard.repeat(rng.usize(..2))].concat()
        };
        let clauses: Vec<String> = (0..2).map(clause).collect();
        let text = format!("n -> {}", clauses[rng.usize(..2)..].join("; "));
        recognised += usize::from(is_soundly_recognised(&text));
    }
    assert!(recognised > 300, "{recognised}");
}

#[test]
fn built_in_games_restated_have_the_same_values() {
    let budget = Budget::unlimited();
    for (name, text, is_recognised) in [
        ("nim", "n -> m for m in 0..n-1", true),
        ("subtract:1,3,4", "n -> n-k for k in [1,3,4]", true),
        ("subtract:1,2", "n -> n-1 if n >= 1; n-2", true),
        ("subtract:2..9", "let most = 9; n -> n-k for k in 2..min(n, most)", true),
        ("subtract:1,4,9", "n -> n-k*k for k in 1..3 if k*k <= n", true),
        ("subtract:1,5,7", "n -> n-k for k in 1..7 step 2 if k != 3", true),
        ("subtract:squares", "n -> n - k*k for k in 1..isqrt(n)", true),
        ("subtract:squares", "n -> n - k**2 for k in 1..n", true),
        ("subtract:primes", "n -> n-p for p in primes(n)", true),
        ("subtract:powers:3", "n -> n - 3^k for k in 0..ilog(max(n, 1), 3)", true),
        ("subtract:powers:2", "n -> n - (1 << k) for k in 0..ilog(max(1, n))", true),
        ("subtract:powers:2", "n -> n - 2^k for k in 0..30", true),
        ("all-but:1,3", "n -> n-2; n-k for k in 4..n", true),
        ("kayles", "n -> [a, n-k-a] for k in 1..2 for a in 0..n-k", true),
        ("kayles", "n -> [i-1, n-i] for i in 1..n; [i, n-2-i] for i in 0..(n-2)/2", true),
        ("officers", "n -> n-1 if n > 1; [a, n-1-a] for a in 1..n-2", true),
        ("dawson-chess", "n -> [] if 1 <= n <= 2; n-2; [a, n-3-a] for a in 0..n", true),
        ("dawson-chess", "n -> [max(0, i-2), max(0, n-i-1)] for i in 1..n", false),
        ("grundy", "n -> [a, n-a] for a in 1..(n-1)/2", true),
        ("lasker", "n -> m for m in 0..n-1; [a, n-a] for a in 1..n/2", false),
        ("0.08", "n -> [a, b, n-2-a-b] for a in 1..n/3 for b in a..n-3-a", false),
    ] {
        let values = |word: &str| {
            let mut sequence = Sequence::new(&word.parse().unwrap()).unwrap();
            sequence.extend_to(299, &budget).unwrap();
            (0..300).map(|heap| sequence.get(heap).unwrap()).collect::<Vec<_>>()
        };
        let hidden = format!("{text}; 0 if n*n % 4 == 2");
        assert_eq!(is_soundly_recognised(text), is_recognised, "{text}");
        assert!(!is_soundly_recognised(&hidden));
        assert_eq!(values(text), values(name), "{text}");
        assert_eq!(values(&hidden), values(name), "{hidden}");
    }
}
