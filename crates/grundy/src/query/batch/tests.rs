//! Descriptions of judges' inputs, and the positions that they give.

use super::*;

/// The game and the position of each case, with `|` between them.
fn cases(game: &str, read: &str, position: &str, input: &str) -> Result<String> {
    let position = Some(position).filter(|position| !position.is_empty());
    let mut batch =
        Batch::described(&Notation::new(), game, read, position, input.as_bytes(), "input")?;
    let mut found = Vec::new();
    while let Some(answer) =
        batch.next_answer(&Options::default().moves(0), &Budget::unlimited())?
    {
        let name = if answer.game == game { String::new() } else { answer.game + " " };
        found.push(name + &answer.position.join(" "));
    }
    Ok(found.join("|"))
}

#[test]
fn each_description_gives_its_positions() {
    let pairs = "(a,b) -> (a-1,b)";
    for (game, read, position, input, wanted) in [
        ("nim", "T {n _ a[n]}[T]", "a", "2\n2 9\n6 6\n1 4\nw", "6 6|w"),
        ("nim", "T {n a[2*n]}[T]", "", "1 1 3 4", "3 4"),
        ("nim", "n a[n]", "sorted(a)", "2 4 3", "3 4"),
        ("nim", "{k h}*", "[h]*k", "2 7\n10^12 5", "7 7|5x1000000000000"),
        (
            "nim",
            "{n (m x)[n]}",
            "[h for i in range(n) for h in x[i]..x[i]+m[i]-1]",
            "2 10^16 3 1 9",
            "3..10000000000000002 9",
        ),
        ("nim", "{x}*", "x*x", "3 10^20", "9|10000000000000000000000000000000000000000"),
        ("nim", "{n (k a[k])[n]}", "[sum(row) for row in a]", "3 2 1 2 0 1 7", "3 0 7"),
        ("nim", "{n m g[n][m]}", "[row[-1] for row in g]", "2 2 1 2 3 4", "2 4"),
        ("nim", "{a until 0}*", "", "1 2 0 5 0", "1 2|5"),
        ("wythoff", "{a b} until 0", "", "3 5\n1 1\n0 0", "3 5|1 1"),
        ("fibonacci", "T {n a[n]}[T]", "[(x,) for x in a]", "1 2 6 1", "6 5 + fibonacci 1 0"),
        (pairs, "{n a[n]}", "[(x,1) for x in a]", "2 5 6", "5,1 6,1"),
        ("subtract:{L}..{R}", "{n L R a[n]}", "a", "2 2 5 8 9", "subtract:2..5 8 9"),
        (
            "subtract:{S}",
            "(k S[k] m {n a[n]}[m]) until 0",
            "a",
            "1 2 2 1 5 1 6\n2 1 4 1 1 9\n0",
            "subtract:2 5|subtract:2 6|subtract:1,4 9",
        ),
        (
            "let k = 1; n -> n/k if n > 0",
            "{k n}*",
            "",
            "2 9 3 8",
            "let k = 2; n -> n/k if n > 0 9|let k = 3; n -> n/k if n > 0 8",
        ),
    ] {
        assert_eq!(
            cases(game, read, position, input).unwrap_or_else(|error| panic!("{read}: {error}")),
            wanted,
            "{read}"
        );
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    for (game, read, position, input, words) in [
        ("nim", "T {n a[n]}[T]", "a", "2 2 9 6 6", "case 1 was read as `T = 2, n = 2, a = 9 6`"),
        ("nim", "T {a}[T]", "a", "1 2 3", "the answers so far are suspect"),
        ("nim", "{n a[n]}", "a", "x 1", "should be a count"),
        ("nim", "{n a[n-3]}", "a", "1 1", "a count comes to -2"),
        ("nim", "{a[n]}", "a", "", "`n` is not defined"),
        ("nim", "{a} {b}", "a", "", "only one case"),
        ("nim", "{a", "a", "", "never closed"),
        ("nim", "{k n a[n]}", "", "1 1 1", "`--position`"),
        ("nim", "{a b}", "a/b", "1 0", "divides by zero"),
        ("subtract:{S}", "{a}", "a", "", "no name `S`"),
        ("fibonacci", "{n a[n]}", "a", "2 6 6", "ambiguous"),
    ] {
        let error = cases(game, read, position, input).expect_err(read).to_string();
        assert!(error.contains(words), "{read}: {error}");
    }
}
