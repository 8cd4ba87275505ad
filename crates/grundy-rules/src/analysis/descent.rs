//! Proves that play ends, by finding quantities that fall in dictionary order with every move.

use super::affine::Affine;
use super::ranges::Ranges;
use crate::form::{Clause, Shape, Target};

/// The most changes that are worked out. Larger rules are left unproved.
const MAX_CHANGES: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Descent {
    /// Every part that a move leaves comes before the state in dictionary order.
    pub leads_down: bool,
    /// No play goes on for ever.
    pub ends: bool,
    /// An order of the states in which every part comes before its state. The first axis changes most slowly.
    pub(crate) order: Option<Vec<Axis>>,
    /// For each clause, each of its parts, and each number of that.
    changes: Vec<Vec<Vec<Change>>>,
}

/// One number of a state, in an order of the states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub(crate) place: usize,
    /// If its greatest comes first: what no move raises it above.
    pub(crate) ceiling: Option<i64>,
}

/// What is proved about one quantity, from a state to one part of a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Change {
    /// It is never negative, so the result needs no test of its sign.
    pub(crate) is_natural: bool,
    pub(crate) never_rises: bool,
    falls: bool,
    /// It rises, or else at least never falls, and stays at most this.
    rises_to: Option<(bool, i64)>,
}

impl Descent {
    pub(crate) fn of(arity: usize, clauses: &[Clause]) -> Self {
        let parts: usize = clauses.iter().map(|clause| clause.targets().len()).sum();
        if parts * (arity + 1) > MAX_CHANGES {
            return Self::default();
        }
        let changes: Vec<_> = clauses.iter().map(|clause| changes(arity, clause)).collect();
        let all: Vec<&[Change]> = changes.iter().flatten().map(Vec::as_slice).collect();
        let leads_down = all.iter().all(|row| {
            row[..arity].iter().find(|it| it.falls || !it.never_rises).is_some_and(|it| it.falls)
        });
        let natural = || (0..arity).map(|place| Axis { place, ceiling: None });
        let order = if leads_down { Some(Vec::new()) } else { settle(all.clone(), arity) };
        let order = order.map(|mut axes| {
            let rest: Vec<Axis> =
                natural().filter(|axis| axes.iter().all(|it| it.place != axis.place)).collect();
            axes.extend(rest);
            axes
        });
        Self {
            leads_down,
            ends: order.is_some() || settle(all, arity + 1).is_some(),
            order,
            changes,
        }
    }

    /// Whether a move may raise the number at `place` by what it takes from others, and no move raises their sum.
    pub(crate) fn gathers(&self, place: usize) -> bool {
        let rows = || self.changes.iter().flatten();
        self.order.is_some()
            && rows().all(|row| row[row.len() - 1].never_rises)
            && rows().any(|row| !row[place].never_rises)
    }

    /// What is proved of the number at `place` in one `part` of the result of a `clause`.
    #[cfg_attr(not(feature = "jit"), expect(dead_code))]
    pub(crate) fn change(&self, clause: usize, part: usize, place: usize) -> Change {
        self.changes.get(clause).map_or_else(Change::default, |parts| parts[part][place])
    }
}

/// A quantity that moves only one way settles the moves that change it. Gives those that settle all the `moves`.
fn settle(mut moves: Vec<&[Change]>, quantities: usize) -> Option<Vec<Axis>> {
    let mut axes: Vec<Axis> = Vec::new();
    while !moves.is_empty() {
        let all = |place: usize| moves.iter().map(move |row| row[place]);
        let falling = (0..quantities)
            .find(|&place| all(place).all(|it| it.never_rises) && all(place).any(|it| it.falls));
        let rising = |place| {
            let ceiling = all(place).try_fold(0, |most, it| Some(it.rises_to?.1.max(most)))?;
            all(place)
                .any(|it| it.rises_to.is_some_and(|it| it.0))
                .then_some(Axis { place, ceiling: Some(ceiling) })
        };
        let axis = falling
            .map(|place| Axis { place, ceiling: None })
            .or_else(|| (0..quantities).find_map(rising))?;
        moves.retain(|row| {
            !row[axis.place].falls && !row[axis.place].rises_to.is_some_and(|it| it.0)
        });
        axes.push(axis);
    }
    Some(axes)
}

/// For each part of the result, the change in each number of the state, and then in their sum.
fn changes(arity: usize, clause: &Clause) -> Vec<Vec<Change>> {
    let mut ranges = Ranges::new(arity);
    clause.qualifiers.iter().for_each(|qualifier| ranges.enter(qualifier));
    let row = |target: &Target| {
        if target.shape != Shape::Numbers {
            return vec![Change::default(); arity + 1];
        }
        let mut ranges = ranges.clone();
        let mut after: Vec<Option<Affine>> =
            target.state.iter().map(|number| Some(ranges.form(number))).collect();
        let natural: Vec<bool> =
            after.iter().flatten().map(|number| ranges.is_at_least(number, 0)).collect();
        after.iter().flatten().for_each(|number| ranges.order(&Affine::default(), 0, number));
        let mut before: Vec<Option<Affine>> =
            (0..arity).map(|place| Some(Affine::unknown(place))).collect();
        for forms in [&mut before, &mut after] {
            forms.push(
                forms.iter().flatten().try_fold(Affine::default(), |sum, form| sum.plus(1, form)),
            );
        }
        let change = |place: usize| {
            let (before, after) = before[place].as_ref().zip(after[place].as_ref())?;
            let (fall, rise) = (before.plus(-1, after)?, after.plus(-1, before)?);
            let never_rises = ranges.is_at_least(&fall, 0);
            let falls = never_rises && ranges.is_at_least(&fall, 1);
            let ceiling = || if never_rises { Some(0) } else { ranges.ceiling(after) };
            let rises_to = (!falls && ranges.is_at_least(&rise, 0)).then(ceiling).flatten();
            let rises_to = rises_to.map(|ceiling| (ranges.is_at_least(&rise, 1), ceiling));
            Some(Change {
                is_natural: natural.get(place) == Some(&true),
                never_rises,
                falls,
                rises_to,
            })
        };
        (0..=arity).map(|place| change(place).unwrap_or_default()).collect()
    };
    clause.targets().iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::testing::{program, random_rules};
    use crate::{Event, GO_ON};

    #[test]
    fn usual_rules_are_proved_to_end() {
        for (text, leads_down, ends) in [
            ("n -> n-d for d in divisors(n) if d < n", true, true),
            ("n -> [a, n-a] for a in 1..(n-1)/2", true, true),
            ("n -> n/2 if n > 0; n - k*k for k in 1..isqrt(n)", true, true),
            ("n -> n/p for p in prime_factors(n); n-d for d in digits(n) if d", true, true),
            ("(a,b) -> (a+5, b-1); (a-1, b)", false, true),
            ("(a,b) -> (a+1, b-2); (a-2, b+1)", false, true),
            ("n -> n+k for k in 1..3 if n+k <= 100", false, true),
            ("n -> n+1", false, false),
            ("n -> n/2", false, false),
            ("n -> n-k for k in 0..3", false, false),
            ("(a,b) -> (a+1, b-1); (a-1, b+1)", false, false),
        ] {
            let descent = program(text).descent().clone();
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
                    if let Event::Move(mut parts) = event {
                        assert!(parts.all(|part| part.0 < state), "{text}");
                    }
                    GO_ON
                });
            }
        }
        assert!(proved > 300, "{proved}");
    }
}
