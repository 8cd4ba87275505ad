use grundy_core::expr::Formula;
use grundy_core::text::Text;
use grundy_core::{Budget, Convention};

use super::bases::Bases;
use super::tables::{Least, Reply};
use crate::Options;
use crate::testing::{CONVENTIONS, Checker, answer, check_moves_lead_to_losses};

/// A move function that is rising in t, and periodic in `state` if it has that.
fn rising(rng: &mut fastrand::Rng, state: &str) -> String {
    let [a, b, c] = [1..8, 1..4, 0..4].map(|range| rng.u8(range));
    match rng.u8(..7) {
        0 => format!("({a}*t+{c})/{b}"),
        1 => format!("min({b}*t,{a})-{}", c / 2),
        2 => format!("t*t/{a}+{c}"),
        3 => format!("{b}*t+{state}%{}-{}", c + 2, a / 4),
        4 => format!("min({a},t*({state}%{b}))+{c}"),
        5 => format!("isqrt({a}*t)+{c}*({state}%2)*t"),
        _ => format!("{b}*t"),
    }
}

fn any(rng: &mut fastrand::Rng, state: &str) -> String {
    match rng.u8(..8) {
        0 => format!("t%{}+{}", rng.u8(2..5), rng.u8(..3)),
        1 => format!("{state}/{}-t+{}", rng.u8(1..4), rng.u8(..9)),
        _ => rising(rng, state),
    }
}

#[test]
fn one_pile_agrees_with_search() {
    let mut rng = fastrand::Rng::with_seed(45);
    for _ in 0..70 {
        let (f, mut checker) = (any(&mut rng, "n"), Checker::default());
        for _ in 0..6 {
            checker.check(&format!("dynamic:{f} {} {}", rng.u8(..32), rng.u8(..40) >> rng.u8(..3)));
        }
    }
    Checker::default().check("fibonacci 9 + dynamic:t 6 2 + two-pile:t 2 3 1");
}

#[test]
fn two_piles_agree_with_search() {
    let mut rng = fastrand::Rng::with_seed(46);
    for (game, state) in [("two-pile", "t"), ("two-pile-gap", "d")] {
        let named = ["t", "2*t", "3*t", "3*t/2", "t+2", "4*t-1"].map(String::from);
        for f in named.into_iter().chain([(); 14].map(|()| any(&mut rng, state))) {
            let mut checker = Checker::default();
            for _ in 0..8 {
                checker.check(&format!(
                    "{game}:{f} {} {} {}",
                    rng.u8(..13),
                    rng.u8(..11),
                    rng.u8(..14)
                ));
            }
        }
    }
}

#[test]
fn the_bases_agree_with_the_table() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(47), Budget::unlimited());
    for _ in 0..150 {
        let f = Formula::new(Text::new(&rising(&mut rng, "n")), &["t", "n"]).unwrap();
        let (mut bases, mut least) =
            (Bases::new(f.expr().period(1).unwrap() as usize, 0), Least::default());
        let wins = |least: &Least, pile: usize, taken: u64| {
            let limit = f.at_small([taken, pile as u64])?;
            let reply =
                pile.checked_sub(taken as usize).map(|left| Reply { cell: Some(left), limit });
            Ok(reply.map(|reply| least.wins(reply, Convention::Normal)))
        };
        least.extend(700, &budget, "", wins).unwrap();
        for pile in 1..700 {
            bases.reach(&f, &pile.into(), &budget).unwrap();
            let terms = bases.expand(&pile.into(), &mut budget.meter()).unwrap().terms;
            assert_eq!(terms.last().unwrap().0.to_u64(), least.get(pile), "{f} at {pile}");
        }
    }
}

/// Adding `t%1` changes no value of F, but hides that it is rising.
#[test]
fn the_laws_agree_with_the_table() {
    let mut rng = fastrand::Rng::with_seed(48);
    for _ in 0..90 {
        let f = format!("({}*t+{})/{}", rng.u8(2..13), rng.i8(-2..4), rng.u8(1..4));
        let f = if rng.u8(..4) == 0 { "2*t" } else { &f };
        let game = rng.choice(["two-pile", "two-pile-gap"]).unwrap();
        let words = format!("{} {} {}", rng.u8(1..110), rng.u8(1..110), rng.u8(1..110));
        let options = Options::default().convention(rng.choice(CONVENTIONS).unwrap()).all_moves();
        let [by_law, by_table] = ["", "+t%1"].map(|mask| {
            let found = answer(&format!("{game}:{f}{mask} {words}"), &options);
            let moves: std::collections::BTreeSet<_> =
                found.winning.into_iter().map(|step| step.text).collect();
            (found.outcome, moves)
        });
        assert_eq!(by_law, by_table, "{game}:{f} {words}");
    }
}

#[test]
fn huge_positions_have_sound_moves() {
    for convention in CONVENTIONS {
        for game in [
            "dynamic:10^9",
            "dynamic:t+10^20",
            "dynamic:3+n%2",
            "dynamic:3*t+n%5",
            "two-pile:2*t 3^99",
        ] {
            check_moves_lead_to_losses(&format!("{game} 7^60 10^49"), convention);
        }
        check_moves_lead_to_losses("dynamic:t*t 10^15+37 10^14", convention);
    }
}
