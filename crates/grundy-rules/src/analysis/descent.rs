//! Proves that play ends, by finding quantities that fall in dictionary order with every move.

use super::affine::Affine;
use super::ranges::Ranges;
use crate::form::{Clause, Target};

/// The most falls that are worked out. Larger rules are left unproved.
const MAX_FALLS: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Descent {
    /// Every part that a move leaves comes before the state in dictionary order.
    pub leads_down: bool,
    /// No play goes on for ever.
    pub ends: bool,
}

/// What is proved about one quantity, from a state to one part of a result.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Unknown,
    NoRise,
    Fall,
}

impl Descent {
    pub(crate) fn of(arity: usize, clauses: &[Clause]) -> Self {
        let parts: usize = clauses.iter().flat_map(|clause| &clause.result).map(Vec::len).sum();
        if parts * (arity + 1) > MAX_FALLS {
            return Self::default();
        }
        let mut moves: Vec<_> = clauses.iter().flat_map(|clause| changes(arity, clause)).collect();
        let first_change = |row: &[Change]| row.iter().copied().find(|&it| it != Change::NoRise);
        let leads_down = moves.iter().all(|row| first_change(&row[..arity]) == Some(Change::Fall));
        // A quantity that no move raises settles the moves that lower it.
        while let Some(quantity) = (0..=arity).find(|&quantity| {
            moves.iter().all(|row| row[quantity] != Change::Unknown)
                && moves.iter().any(|row| row[quantity] == Change::Fall)
        }) {
            moves.retain(|row| row[quantity] != Change::Fall);
        }
        Self { leads_down, ends: moves.is_empty() }
    }
}

/// For each part of the result, the change in each number of the state, and then in their sum.
fn changes(arity: usize, clause: &Clause) -> Vec<Vec<Change>> {
    let mut ranges = Ranges::new(arity);
    clause.qualifiers.iter().for_each(|qualifier| ranges.enter(qualifier));
    let targets = clause.result.as_deref().unwrap_or_default();
    let row = |target: &Target| {
        let (mut ranges, mut falls) = (ranges.clone(), Vec::new());
        for (place, number) in target.state.iter().enumerate() {
            let number = ranges.form(number);
            ranges.order(&Affine::default(), 0, &number);
            falls.push(Affine::unknown(place).plus(-1, &number));
        }
        let sum = falls.iter().try_fold(Affine::default(), |sum, fall| sum.plus(1, fall.as_ref()?));
        let change = |fall: &Option<Affine>| match fall {
            Some(fall) if ranges.is_at_least(fall, 1) => Change::Fall,
            Some(fall) if ranges.is_at_least(fall, 0) => Change::NoRise,
            _ => Change::Unknown,
        };
        falls.iter().chain([&sum]).map(change).collect()
    };
    targets.iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::backend::{Event, GO_ON};
    use crate::testing::{program, random_rules};

    #[test]
    fn usual_rules_are_proved_to_end() {
        for (text, leads_down, ends) in [
            ("n -> n-d for d in divisors(n) if d < n", true, true),
            ("n -> [a, n-a] for a in 1..(n-1)/2", true, true),
            ("n -> n/2 if n > 0; n - k*k for k in 1..isqrt(n)", true, true),
            ("n -> n/p for p in prime_factors(n); n-d for d in digits(n) if d", true, true),
            ("(a,b) -> (a+5, b-1); (a-1, b)", false, true),
            ("(a,b) -> (a+1, b-2); (a-2, b+1)", false, true),
            ("n -> n/2", false, false),
            ("n -> n-k for k in 0..3", false, false),
            ("(a,b) -> (a+1, b-1); (a-1, b+1)", false, false),
        ] {
            let descent = *program(text).descent();
            assert_eq!((descent.leads_down, descent.ends), (leads_down, ends), "{text}");
        }
    }

    #[test]
    fn moves_that_are_proved_to_lead_down_do() {
        let (mut rng, mut proved) = (Rng::with_seed(6), 0);
        for round in 0..1500 {
            let names = &["a", "b"][..1 + round % 2];
            let text = random_rules(&mut rng, names, true, true);
            let program = program(&text);
            if !program.descent().leads_down {
                continue;
            }
            proved += 1;
            for index in 0..100 {
                let state = &[index / 10, index % 10][..names.len()];
                // A fault ends the walk, and so the moves.
                let _ = program.walk(state, |event| {
                    if let Event::Move(parts) = event {
                        let mut parts = parts.chunks(state.len() + 1);
                        assert!(parts.all(|part| part[..state.len()] < *state), "{text}");
                    }
                    GO_ON
                });
            }
        }
        assert!(proved > 300, "{proved}");
    }
}
