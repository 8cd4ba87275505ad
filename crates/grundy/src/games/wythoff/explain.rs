//! Why two heaps are won or lost: the Beatty sequences, and Silber's rule on Fibonacci digits.

use grundy_core::number::Nat;
use grundy_core::text::{abridge, counted};
use grundy_core::{Budget, Convention, Result};

use super::pairs::Pairs;
use crate::game::Explanation;
use crate::theory::verdict::conclusion;
use crate::theory::zeckendorf::Fibonacci;

pub(super) fn pair(
    spread: &Nat,
    a: &Nat,
    b: &Nat,
    convention: Convention,
    budget: &Budget,
    out: &mut Explanation,
) -> Result<()> {
    let (pairs, m) = (Pairs::new(spread, convention), spread.brief());
    let law = match (*spread == 1, convention) {
        (true, Convention::Normal) => "In pair n the heaps differ by n, and the smaller is n times the golden ratio, rounded down.".to_owned(),
        (true, Convention::Misere) => "In pair n the heaps differ by n. The smaller is n times the golden ratio, rounded down, as in \
            normal play, except in pairs 0 and 1.".to_owned(),
        (false, _) => format!(
            "In pair n the heaps differ by {m}n{}, and the smaller is the least size in no earlier pair.",
            if pairs.is_shifted() { " + 1" } else { "" }
        ),
    };
    if *spread == 1 && *a.max(b) < 26 {
        out.say(format!(
            "The two heaps are also a queen, {} right of the corner and {} above it. She moves left, down or \
             diagonally, and each pair below is a safe square to leave her on.",
            counted(a, "square"), b
        ));
    }
    out.say(format!(
        "The lost positions are pairs from two Beatty sequences, which between them hold every size once. {law}"
    ));
    let (index, lost) = (pairs.index(a, b), pairs.contains(a, b));
    let shown = (0..6).map(Nat::new).chain((index > 5).then(|| index.clone()));
    let mut rows = vec![["n", "smaller", "larger"].map(String::from).to_vec()];
    rows.extend(shown.map(|n| [n.clone()].iter().chain(&pairs.get(&n)).map(Nat::brief).collect()));
    out.say(if index > 5 {
        "These are the first six pairs, and the one that matters here."
    } else {
        "These are the first six pairs."
    });
    out.table(rows, Vec::new());
    out.say(format!(
        "Here the heaps differ by {}, so only pair {} could match. It {}, so {}{}.",
        a.abs_diff(b).brief(),
        index.brief(),
        if lost { "does" } else { "does not" },
        conclusion(lost),
        if lost || (a + b).is_zero() { "" } else { " by moving to a pair" }
    ));
    let (small, large) = (a.min(b), a.max(b));
    if *spread > 1 || convention == Convention::Misere || small.is_zero() || large.bits() > 10_000 {
        return Ok(());
    }
    let mut fibonacci = Fibonacci::default();
    fibonacci.reach(large, budget)?;
    let mut rows = vec![["heap", "Fibonacci digits", "final zeros"].map(String::from).to_vec()];
    for heap in [small, large] {
        let terms = fibonacci.terms(heap);
        let mut digits = vec!['0'; terms[0]];
        terms.iter().for_each(|term| digits[terms[0] - term] = '1');
        let zeros = terms[terms.len() - 1] - 1;
        rows.push(vec![heap.brief(), abridge(&String::from_iter(digits)), zeros.to_string()]);
    }
    out.say(
        "The same test in Fibonacci digits, with the weights 1, 2, 3, 5, 8, ... from the right: two heaps are a pair \
         exactly when the smaller ends in an even number of zeros, and the larger is the same with one more zero.",
    );
    out.table(rows, Vec::new());
    Ok(())
}
