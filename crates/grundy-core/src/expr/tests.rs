use num_bigint::BigInt;
use num_integer::Integer as _;

use super::{Fault, Formula};
use crate::syntax::{Dialect, Kind, Parser};
use crate::text::Text;
use crate::{ErrorKind, Result};

fn formula(text: &str) -> Result<Formula> {
    Formula::new(Text::new(text), &["t", "n"])
}

fn random(rng: &mut fastrand::Rng, depth: u32) -> String {
    if depth == 0 || rng.u8(..5) == 0 {
        let leaves = ["t", "t", "t", "n", "(n%3)", "0", "1", "2", "3", "7", "(-2)"];
        return rng.choice(leaves).unwrap().to_owned();
    }
    let [a, b, c] = [(); 3].map(|()| random(rng, depth - 1));
    let operators =
        ["+", "+", "-", "*", "*", "/", "/", "%", "**", "<<", ">>", "&", "xor", "or", "<"];
    match rng.u8(..12) {
        0 => format!("{}({a})", rng.choice(["isqrt", "abs", "-", "ilog", "is_prime"]).unwrap()),
        1 => format!("{}({a})", rng.choice(["popcount", "is_square", "~"]).unwrap()),
        2 => format!("{}({a},{b})", rng.choice(["min", "max"]).unwrap()),
        3 => format!("{}({a},{b})", rng.choice(["gcd", "lcm", "iroot", "ilog"]).unwrap()),
        5 if depth == 1 => {
            let functions =
                ["bit_length", "lowbit", "lowfib", "beatty", "least_prime", "prime_count"];
            format!("{}({a})", rng.choice(functions).unwrap())
        }
        6 if depth == 1 => format!("valuation({a},{b})"),
        4 => format!("({a} if {b} else {c})"),
        _ => format!("(({a}) {} ({b}))", rng.choice(operators).unwrap()),
    }
}

#[test]
fn operators_mean_what_they_do_in_python() {
    for (text, value) in [
        ("3t/2", 7),
        ("2t**2", 50),
        ("-2**2", -4),
        ("2**3**2", 512),
        ("10^2-t^2", 75),
        ("-7/2", -4),
        ("-7%3 + 7%-3", 0),
        ("1<<2+1 & 12", 8),
        ("6 & 1<<2 == 4", 1),
        ("1 | 6 xor 3 & 1", 7),
        ("1 < t <= 5 != n", 1),
        ("9 < t < 1/0", 0),
        ("not t == 4 and 7 or 8", 7),
        ("0 and 1/0 or 3", 3),
        ("1 if t < 3 else 2 if t < 6 else 3", 2),
        ("min(9, t, 7) + gcd(12, -18) + lcm(4, 6)", 23),
        ("isqrt(1e4) + iroot(1_000, 3) + ilog(8) + ilog(999, 10)", 115),
        ("popcount(N) + is_prime(97) + is_square(n) + abs(~t)", 10),
        ("factorial(t) + fibonacci(10) + binomial(n, 2) + binomial(2, t)", 211),
        ("bit_length(n) + lowbit(24) + lowfib(12) + valuation(162, 3)", 17),
        ("least_prime(91) + prime_index(100) + prime_count(72)", 37),
        ("beatty(100) + beatty(100, 2)", 402),
        ("(t in [1, 5]) + 2 * (n not in [9]) + sorted([n, 1, t])[1] + [7, 8][t % 2]", 14),
    ] {
        let read = formula(text).unwrap();
        assert_eq!(read.expr().evaluate(&[5i64, 9]).unwrap(), value, "{text}");
    }
    assert_eq!(formula("2T").unwrap().to_string(), "2*t");
    assert_eq!(formula("1 if  not t else ( 2 )").unwrap().to_string(), "1 if not t else (2)");
}

#[test]
fn faults_point_at_their_cause() {
    let (deep, signs, long) = ("(".repeat(5000), "-".repeat(5000), "t+".repeat(4000) + "t");
    for (text, culprit, words) in [
        ("t^n", "^", "`xor`"),
        ("2*x", "x", "`t` and `n`"),
        ("sqrt(t)", "sqrt", "`isqrt`"),
        ("min(t)", "min(t)", "too few"),
        ("1.5*t", "1.5", "3*t/2"),
        ("(t+1", "", "`)` is missing"),
        ("t=1", "=", "`==`"),
        ("t$", "$", "no meaning"),
        ("n+6/(t-5)", "6/(t-5)", "divides by zero when t = 5"),
        (&deep, "(", "nested"),
        (&signs, "-", "nested"),
        (&long, "t", "at most 250"),
    ] {
        let error = formula(text).and_then(|read| read.at_small([5, 9])).unwrap_err();
        let span = error.span().unwrap();
        assert_eq!(&span.text[span.start..span.end], culprit, "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
    let tower = formula("t**t**t**t").unwrap().at_small([9, 9]).unwrap_err();
    assert_eq!(tower.kind(), ErrorKind::OutOfReach);
}

#[test]
fn clauses_can_drive_the_tokens() {
    let text = Text::new("n -> [n-1,\n 2] if n # why\n1..5");
    let mut parser = Parser::new(text, Dialect::Rules).unwrap();
    for symbols in [&["->", "["][..], &[","], &["]", "if"], &[]] {
        parser.expression().unwrap();
        symbols.iter().for_each(|symbol| parser.expect(symbol).unwrap());
    }
    assert_eq!(parser.advance().kind, Kind::LineEnd);
    let first = parser.expression().unwrap();
    assert_eq!(parser.text(&first.span).as_str(), "1");
    assert!(parser.eat(".."));
}

#[test]
fn words_agree_with_big_integers() {
    let mut rng = fastrand::Rng::with_seed(30);
    for _ in 0..4000 {
        let read = formula(&random(&mut rng, 2)).unwrap();
        let words =
            [(); 2].map(|()| rng.choice([0, 1, 5, 63, 64, -1, i64::MIN, i64::MAX]).unwrap());
        let small = read.expr().evaluate(&words).map(BigInt::from).map_err(|(fault, _)| fault);
        if small != Err(Fault::Overflow) {
            let big = read.expr().evaluate(&words.map(BigInt::from)).map_err(|(fault, _)| fault);
            assert_eq!(small, big, "{read} at {words:?}");
        }
    }
}

#[test]
fn what_the_syntax_proves_is_true() {
    let mut rng = fastrand::Rng::with_seed(31);
    for _ in 0..10_000 {
        let read = formula(&random(&mut rng, 3)).unwrap();
        let expr = read.expr();
        let at = |t: i64, n: i64| expr.evaluate(&[t, n]).ok();
        if at(3, 3).is_none() {
            continue;
        }
        let (rising, gentle) = (expr.is_rising(0), expr.has_unit_jumps(0));
        let (line, period) = (expr.linear(0), expr.period(1));
        for t in 0..20 {
            let n = rng.i64(0..20);
            let Some((here, next)) = at(t, n).zip(at(t + 1, n)) else { continue };
            assert!(!rising || here <= next, "{read} is not rising");
            assert!(!gentle || here == next || here + 1 == next, "{read} jumps");
            assert!(period.is_none_or(|p| at(t, n + i64::from(p)) == Some(here)), "{read}");
            if let Some(line) = &line {
                let value = (&line.slope * t + &line.offset).div_floor(&line.divisor);
                assert_eq!(value, here.into(), "{read}");
            }
        }
    }
    let [rising, periodic] = ["2*(t-1)+t*t/3+n%2", "t+n%4*(n%6)"].map(|f| formula(f).unwrap());
    assert!(rising.expr().is_rising(0) && formula("t-t/3").unwrap().expr().has_unit_jumps(0));
    assert_eq!(periodic.expr().period(1), Some(12));
    assert_eq!(formula("2*n%3").unwrap().expr().period(1), None);
}
