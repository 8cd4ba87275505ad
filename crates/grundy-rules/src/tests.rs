//! What the language means: the moves that rules give, and the errors for rules that mean nothing.

use std::sync::Arc;

use fastrand::Rng;
use grundy_core::Result;
use grundy_core::text::Text;
use num_bigint::BigUint;

use crate::testing::{expression, of_list};
use crate::{Event, GO_ON, LoopForm, Program, spell, state};

/// The moves, with `|` between them.
fn moves(text: &str, numbers: &str) -> Result<String> {
    let program = Program::new(Arc::new(LoopForm::read(Text::new(text))?), &[])?;
    let numbers: Vec<BigUint> = numbers.split(',').flat_map(str::parse).collect();
    let mut moves = Vec::new();
    program.walk(&state::of(&numbers), |event| {
        match event {
            Event::Turn => {}
            Event::Win => moves.push("win".to_owned()),
            Event::Move(parts) => moves.push(
                parts
                    .flat_map(|(state, copies)| vec![spell(state); copies as usize])
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
        }
        GO_ON
    })?;
    Ok(moves.join("|"))
}

#[test]
fn each_construct_gives_its_moves() {
    for (text, state, wanted) in [
        ("let S = [2,7]; n -> [n/s]*s for s in S if n%s == 0", "4", "2 2"),
        ("let a = [5,1,6]; (m,x) -> (m - 2**i, x xor a[i]) for i in bits(m)", "5,0", "4,5|1,6"),
        ("(x,y) -> (x+p,y+q) for (p,q) in [(-2,1),(1,-2),(-1,-1)]", "2,1", "0,2|1,0"),
        ("(x,y) -> (x-p,y-q) for p, q in [(1,0),(0,1)]", "2,1", "1,1|2,0"),
        (
            "n -> [a+i for i in 0..k-1] for k in 2..n for a in 1..n if k*a + k*(k-1)/2 == n",
            "9",
            "4 5|2 3 4",
        ),
        ("n -> p for p in distinct_partitions(n) if len(p) > 1", "6", "5 1|4 2|3 2 1"),
        ("n -> p for p in partitions(n, 2)", "4", "3 1|2 2"),
        ("let f(x) = x*(x+1)/2; n -> n - f(k) for k in 1..n", "7", "6|4|1"),
        ("let f(x) = x+1; let g(x,y) = f(y)*x; n -> g(2,n) - g(n,2) + 9", "4", "7"),
        (
            "(*h) -> (*h[:i], h[i]-k, *h[i+1:]) for i in range(len(h)) if h[i] == max(h) for k in 1..h[i]",
            "2,1,2",
            "1,1,2|0,1,2|2,1,1|2,1,0",
        ),
        ("(a, *rest) -> (*reversed(rest), a-1)", "3,4,5", "5,4,2"),
        ("(*h) -> [h[:i], h[i+1:]] for i in range(len(h))", "7,8", "() 8|7 ()"),
        ("(*h) -> tuple(x for x in h if x != y) for y in h", "1,2,1", "2|1,1|2"),
        ("(a,b) -> sorted((b-1, a))", "5,3", "2,5"),
        ("let E = [[1,2],[],[0]]; v -> w for w in E[v]", "0", "1|2"),
        ("n -> k for k in range(n-1, 0, -2) if k not in [3]", "6", "5|1"),
        ("n -> sum(d for d in divisors(n) if d < n) if all(n % p for p in primes(3))", "25", "6"),
        ("n -> max(k*(n-k) % n for k in 1..n) if any(d == 1 for d in digits(n))", "10", "9"),
        ("n -> n*n/(n+1); n - 2**64", "18446744073709551617", "18446744073709551616|1"),
        (
            "n -> n*k for k in [1, 2, 3]",
            "4611686018427387904",
            "4611686018427387904|9223372036854775808|13835058055282163712",
        ),
    ] {
        assert_eq!(moves(text, state).unwrap(), wanted, "{text}");
    }
}

#[test]
fn errors_name_the_remedy() {
    for (text, state, words) in [
        ("(a,b) -> (a-k*b,b) for k in 1..a/b if b > 0", "3,0", "put `if b > 0` before the `for`"),
        ("let S = [1,2]; n -> n - S[n]", "2", "when n = 2"),
        ("let S = [1,2]; n -> n - S", "2", "a list"),
        ("let f(x) = f(x-1); n -> f(n)", "2", "not itself"),
        ("let f(x) = x; n -> f(n, 1)", "2", "takes 1 argument"),
        ("n -> n-a for (a,b) in [1,2]", "2", "number"),
        ("n -> min(d for d in divisors(n) if d > n)", "2", "when n = 2"),
        ("(*h) -> [x-1 for x in h]", "2", "square brackets make a sum"),
        ("n -> lenn(digits(n))", "2", "did you mean `len`"),
    ] {
        let error = moves(text, state).unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}

/// As parameters the numbers are folded into the rules, and in the state they are not.
#[test]
fn parameters_mean_what_the_same_numbers_do_in_a_state() {
    let (mut rng, mut compared) = (Rng::with_seed(1), 0);
    for round in 0..3000 {
        let names = ["a", "b", "n"];
        let value = if round % 2 == 0 {
            of_list(&mut rng, &names)
        } else {
            expression(&mut rng, &names, 3)
        };
        let [a, b, n] = [(); 3].map(|()| rng.u32(..12));
        let Ok(plain) = moves(&format!("(a,b,n) -> (abs({value}),0,0)"), &format!("{a},{b},{n}"))
        else {
            continue;
        };
        let folded = moves(&format!("let a = {a}; let b = {b}; n -> abs({value})"), &n.to_string());
        assert_eq!(folded.unwrap() + ",0,0", plain, "{value} at {a},{b},{n}");
        compared += 1;
    }
    assert!(compared > 2000, "{compared}");
}
