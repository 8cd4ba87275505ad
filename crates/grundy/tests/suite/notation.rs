//! Words, and the errors that point into them.

use grundy::{Budget, ErrorKind, GameInfo, Notation, Options, Position};

/// Asserts that `line` is refused with carets under `culprit`, and that the error has `words`.
pub fn refused(line: &str, culprit: &str, words: &str) {
    let error = line.parse::<Position>().expect_err(line);
    let span = error.span().unwrap_or_else(|| panic!("{line}: no span in {error}"));
    let marked: String = span.text.chars().take(span.end).skip(span.start).collect();
    assert_eq!((error.kind(), marked.as_str()), (ErrorKind::Input, culprit), "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn spellings_become_standard() {
    for (words, standard) in [
        (&["NIM", "3,4,5"][..], "nim 3 4 5"),
        (&["nim", "3 4 5"], "nim 3 4 5"),
        (&["nim 3 4 + Kayles 17"], "nim 3 4 + kayles 17"),
        (&["nim", "[3,", "4]", "+", ".770", "1e3"], "nim 3 4 + 0.77 1000"),
        (&["subtract:1, 3..4", "2**4"], "subtract:1,3..4 16"),
        (&["Subtract:Powers:2", "1_0"], "subtract:powers:2 10"),
        (&["0.3f", "1", "+", "4.[37]", "2"], "0.3F 1 + 4.[37] 2"),
        (&["dawson_chess", "10,20"], "dawson-chess 10 20"),
        (
            &["kayles", "7 + all-but:2 10 + subtract:1, 4 5 6"],
            "kayles 7 + all-but:2 10 + subtract:1,4 5 6",
        ),
        (&["nim", "1 + 'n -> n-1' 5 + nim 2"], "nim 1 + 'n -> n-1' 5 + nim 2"),
        (
            &["nim", "1 + n -> n + 1 - k for k in 2..n + 1 if 3 < k 5 6 + nim 2"],
            "nim 1 + 'n -> n + 1 - k for k in 2..n + 1 if 3 < k' 5 6 + nim 2",
        ),
        (&["nim", "1 + n -> n-1", "5"], "nim 1 + 'n -> n-1' 5"),
    ] {
        assert_eq!(Notation::new().position(words).unwrap().to_string(), standard);
    }
}

#[test]
fn errors_point_at_the_cause() {
    refused("kales 17", "kales", "did you mean `kayles`");
    refused("0.7x 5", "x", "not a code digit");
    refused("3.7 5", "3", "before the point");
    refused("0.7[3 5", "3", "square brackets");
    refused("nim 3 10^10^10", "10^10^10", "too large");
    refused("nim 3 1,000", "1,000", "ambiguous");
    refused("nim 3 -4", "-", "negative");
    refused("nim", "", "heaps are missing");
    refused("nim 3 +", "", "game is missing");
    refused("nim 10^18 + 7", "7", "without spaces");
    refused("nim:3 4", "3", "no parameter");
    refused("3 4 5", "3", "name the game first");
    refused("subtract 4", "", "after a colon");
    refused("subtract:0,1 4", "0", "at least 1");
    refused("subtract:5..2 4", "5..2", "is empty");
    refused("subtract:1-3 4", "1-3", "`1..3`");
    refused("subtract:sqares 4", "sqares", "subtract:squares");
    refused("subtract:powers:1 4", "1", "at least 2");
    refused("all-but:10^9 4", "10^9", "at most");
}

#[test]
fn every_catalogue_example_is_solved_and_explained() {
    for entry in GameInfo::all() {
        let position = if entry.example.contains("examples/") {
            let line = entry.example.replace("examples/", "../../examples/");
            Notation::new().allow_files().position(line.split(' ')).unwrap()
        } else {
            entry.example.parse().unwrap()
        };
        let answer =
            grundy::solve(&position, &Options::default().explain(true), &Budget::unlimited())
                .unwrap();
        assert!(!answer.explanation.unwrap().blocks().is_empty(), "{}", entry.name);
    }
}

#[test]
fn a_slip_in_rules_is_marked_where_it_is() {
    refused("'n -> n-k fro k in 1..3' 5", "fro", "`for`");
    refused("'n => n-1' 5", "=>", "`->`");
    refused("'n > n-1' 5", ">", "`->`");
    refused("'n - > n-1' 5", "-", "`->`");
    refused("'n -> n-k for k in 1..isqrt(n if k > 1' 5", "(", "`)` is missing");
    refused("'n -> [1, n-2; n-1' 5", "[", "`]` is missing");
}

#[test]
fn an_explanation_starts_with_the_move_and_marks_the_column_that_decides() {
    let explain = |line: &str| {
        let answer = grundy::solve(
            &line.parse().unwrap(),
            &Options::default().explain(true),
            &Budget::unlimited(),
        );
        answer.unwrap().explanation.unwrap().to_string()
    };
    assert!(explain("nim 3 4 5").starts_with("Take 2 from the heap of 3"));
    for low in 0..70 {
        let text = explain(&format!("nim 2^70 2^70+2^{low}"));
        assert!(text.lines().any(|line| line.trim() == "^"), "{text}");
    }
    assert!(explain("wythoff 10^100 2*10^100").contains("(101 digits)"));
    assert!(explain("hex:3 b1").trim_end().ends_with("Whoever joins their two sides wins."));
    assert!(explain("subtract:1..3 21").contains("loses at 0, 4, 8, 12, 16, 20."));
    assert!(!explain("kayles 12").contains("loses at"));
    assert!(explain("kayles 12").contains("joined by xor"));
    let pair = explain("'(a,b) -> (a-1,b)' 10^50+1,10^60");
    assert!(pair.contains("(51 digits),10000000...000000 (61 digits)"), "{pair}");
    assert!(!explain("subtract:3..3 10").contains("3 to 3"));
}

#[test]
fn tex_that_could_mean_two_things_is_refused() {
    for word in [r"\omega2", r"\omega 2", r"\omega^2 3"] {
        assert!(Notation::new().position(["nim", word]).is_err(), "{word}");
    }
}
