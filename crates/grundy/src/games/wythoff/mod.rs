//! Wythoff's game, Fraenkel's wider version of it, and the game on three or more heaps.

mod explain;
mod grid;
mod pairs;
mod sieve;

use grid::ValueGrid;
use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Convention, Result, Value, parse};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};
use pairs::Pairs;
use sieve::Sieve;
use smallvec::SmallVec;

use crate::game::{
    Builder, Context, Definition, Description, Explanation, Facts, Game, GameInfo, Legality, Look,
    Looks, Method, Numbers, PartOptions, Query, Request, Statement, Step, Theorem, Valued, Values,
    Verdict, heaps, statement, tuple,
};
use crate::theory::reach::{HOPELESS, afford, size, within_digits};
use crate::theory::verdict::{conclusion, verdict};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "wythoff",
    usage: "wythoff[:M] HEAP HEAP...",
    summary: "take from one heap, or equally from both",
    rules: "A move takes any positive number of counters from one of two heaps, or the same number from both. In \
            `wythoff:M` the two amounts may differ by anything less than M. With three or more heaps, a move takes \
            one amount from each of any heaps, and `:M` does not apply.",
    example: "wythoff 10 15",
    credit: "Wythoff; `wythoff:M` and misère play by Fraenkel",
    build,
};

fn build(request: &Request<'_>) -> Result<Game> {
    if request.parameter.is_none() {
        return request.plain(Wythoff { spread: Nat::ONE }.game());
    }
    let spread =
        parse::positive(request.required("M")?, "M").map_err(|error| request.advise(error))?;
    Ok(Game::new(format!("wythoff:{spread}"), Wythoff { spread }.game()))
}

struct Wythoff {
    /// M: the amounts taken from two heaps differ by less than this.
    spread: Nat,
}

type Heaps = SmallVec<[Nat; 2]>;

#[derive(Default)]
struct Tables {
    grid: ValueGrid,
    sieve: Option<Sieve>,
}

fn occupied(heaps: &[Nat]) -> impl Iterator<Item = usize> {
    (0..heaps.len()).filter(|&index| !heaps[index].is_zero())
}

/// The places of two heaps, if all the others are empty.
fn two(heaps: &[Nat]) -> Option<[usize; 2]> {
    let mut places = occupied(heaps);
    match (places.next(), places.next(), places.next()) {
        (Some(a), Some(b), None) => Some([a, b]),
        (Some(b @ 1..), None, _) => Some([0, b]),
        (_, None, _) => Some([0, 1]),
        _ => None,
    }
}

fn with(heaps: &Heaps, places: [usize; 2], sizes: [Nat; 2]) -> Heaps {
    let mut next = heaps.clone();
    places.into_iter().zip(sizes).for_each(|(place, size)| next[place] = size);
    next
}

/// Takes `amount` from each of the heaps at `places`.
fn take(heaps: &Heaps, places: &[usize], amount: &Nat) -> Heaps {
    let mut next = heaps.clone();
    places.iter().for_each(|&place| next[place] = &heaps[place] - amount);
    next
}

/// Each non-empty set of the occupied heaps. No caller gets as far as the 64th heap.
fn subsets(heaps: &[Nat]) -> impl Iterator<Item = Vec<usize>> {
    let places: Vec<usize> = occupied(heaps).take(63).collect();
    (1..1u64 << places.len()).map(move |mask| {
        (0..places.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| places[bit]).collect()
    })
}

impl Wythoff {
    fn game(self) -> Builder<Self> {
        let facts = Facts { width: Some(2), grid: true, ..Facts::default() };
        Builder::new(self, facts).theorem().values().numbers().statement().looks().legality()
    }

    /// The steps that the value of `heaps` takes.
    fn value_steps(&self, heaps: &[Nat]) -> f64 {
        let positions: f64 = heaps.iter().map(|heap| size(heap) + 1.0).product();
        let (least, most) = match two(heaps) {
            Some([a, b]) => (size((&heaps[a]).min(&heaps[b])), size((&heaps[a]).max(&heaps[b]))),
            None => {
                return 10.0
                    * positions
                    * heaps.iter().map(size).sum::<f64>()
                    * (occupied(heaps).count() as f64).exp2();
            }
        };
        if self.spread == 1 {
            positions * (8.0 + least / 256.0)
        } else {
            10.0 * positions * (most + least * size(&self.spread).min(most))
        }
    }
}

impl Statement for Wythoff {
    fn rules(&self, heaps: Option<usize>) -> Option<String> {
        let (count, slack) = (heaps.unwrap_or(2), &self.spread - 1);
        let same = |heap: &str, at| {
            [if at == 0 { format!(" for k in 1..{heap}") } else { String::new() }, "k".to_owned()]
        };
        if slack.is_zero() {
            return Some(statement::rules(count, &statement::lowering(count, 1..=count, same)));
        }
        let both = format!("(a-k,b-l) for k in 1..a for l in max(1,k-{slack})..k+{slack}");
        (count == 2).then(|| {
            statement::rules(2, &[statement::lowering(2, 1..=1, same), vec![both]].concat())
        })
    }
}

impl Ruleset for Wythoff {
    type Position = Heaps;

    fn moves(&self, heaps: &Heaps, moves: &mut Moves<Heaps>) -> Result<()> {
        moves.foresee(&heaps.iter().sum())?;
        for places in subsets(heaps) {
            let least =
                places.iter().map(|&place| &heaps[place]).min().cloned().unwrap_or_default();
            if places.len() == 1 || self.spread == 1 {
                Nat::ONE
                    .up_to(least)
                    .try_for_each(|amount| moves.push(take(heaps, &places, &amount)))?;
                continue;
            }
            let slack = &self.spread - 1;
            for first in Nat::ONE.up_to(heaps[0].clone().min(&heaps[1] + &slack)) {
                let (low, high) = (first.saturating_sub(&slack).max(Nat::ONE), &first + &slack);
                for second in low.up_to(high.min(heaps[1].clone())) {
                    moves.push([&heaps[0] - &first, &heaps[1] - second].into())?;
                }
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, heaps: &Heaps) -> usize {
        tuple::list_bytes(heaps)
    }
}

impl Definition<Heaps> for Wythoff {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Heaps>> {
        if words.len() > 2 && self.spread == 1 {
            return Ok(vec![heaps::read(words, end)?.into()]);
        }
        Ok(vec![tuple::read(words, end, ["the first heap", "the second heap"], "10 15")?.into()])
    }

    fn write(&self, parts: &[Heaps]) -> Vec<String> {
        heaps::write(&parts[0])
    }

    fn describe(&self, parts: &[Heaps], step: &Step<Heaps>) -> Description {
        let description = tuple::describe_takes(&parts[0], &step.to[0]);
        match (&parts[0][..], &step.to[0][..]) {
            ([a, b], [c, d]) if a - c == b - d => {
                Description { text: format!("take {} from both heaps", a - c), ..description }
            }
            _ => description,
        }
    }
}

impl Theorem<Heaps> for Wythoff {
    fn decide(
        &self,
        parts: &[Heaps],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Heaps>>> {
        let (heaps, mut winning) = (&parts[0], Found::new(query.moves));
        let Some(places) = two(heaps) else {
            let sieve = Sieve::covering(
                &mut cx.cache.get::<Tables>().sieve,
                heaps,
                query.convention,
                cx.budget,
            )?;
            let lost = sieve.is_lost(heaps, heaps);
            if query.moves > 0 {
                sieve.winning(heaps, &mut winning);
            }
            return Ok(verdict(lost, winning, Method::Sieve));
        };
        let [a, b] = places.map(|place| &heaps[place]);
        within_digits(a.max(b).max(&self.spread), 100_000)?;
        let pairs = Pairs::new(&self.spread, query.convention);
        let lost = pairs.contains(a, b);
        if !lost && query.moves > 0 {
            for sizes in pairs.reached_from(a, b, cx.budget)? {
                winning.add(|| with(heaps, places, sizes));
            }
        }
        Ok(verdict(lost, winning, Method::Theorem("beatty-pairs")))
    }

    fn explain(
        &self,
        parts: &[Heaps],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let heaps = &parts[0];
        match two(heaps) {
            Some([a, b]) => {
                explain::pair(&self.spread, &heaps[a], &heaps[b], query.convention, cx.budget, out)?
            }
            None => {
                let sieve = Sieve::covering(
                    &mut cx.cache.get::<Tables>().sieve,
                    heaps,
                    query.convention,
                    cx.budget,
                )?;
                out.say(format!(
                    "No formula is known for three or more heaps. Going up from the empty position, each lost position \
                     marks as won every position that can move to it, and one that is never marked is lost. Here {}.",
                    conclusion(sieve.is_lost(heaps, heaps))
                ));
            }
        }
        Ok(())
    }

    fn is_small(&self, heaps: &Heaps) -> bool {
        self.value_steps(heaps) < 1e7
    }
}

impl Values<Heaps> for Wythoff {
    fn value(&self, heaps: &Heaps, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let (steps, sizes) =
            (self.value_steps(heaps), two(heaps).map(|places| places.map(|at| &heaps[at])));
        if let Some([a, b]) = sizes {
            if a.is_zero() || b.is_zero() {
                return Ok(Some(((a + b).into(), Method::FORMULA)));
            }
            within_digits(a.max(b).max(&self.spread), 100_000)?;
            if steps > 1e7
                && !cx.cache.get::<Tables>().grid.covers(a, b)
                && Pairs::new(&self.spread, Convention::Normal).contains(a, b)
            {
                return Ok(Some((Value::ZERO, Method::Theorem("beatty-pairs"))));
            }
        }
        afford(steps, || "no formula gives the values of Wythoff's game".to_owned())?;
        let Some([a, b]) = sizes.filter(|_| self.spread == 1) else { return Ok(None) };
        Ok(Some((
            Nat::from(cx.cache.get::<Tables>().grid.value(a, b, cx.budget)?).into(),
            Method::Table,
        )))
    }

    /// A large part has a value only if it is a lost pair or a single heap.
    fn moves_to(
        &self,
        heaps: &Heaps,
        target: &Value,
        limit: usize,
        _: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Heaps>>> {
        let mut found = Found::new(limit);
        let Some(target) = target.finite() else { return Ok(Some(found)) };
        if let [place] = occupied(heaps).collect::<Vec<_>>()[..] {
            if *target < heaps[place] {
                found.add(|| vec![take(heaps, &[place], &(&heaps[place] - target))]);
            }
            return Ok(Some(found));
        }
        Ok((self.value_steps(heaps) >= HOPELESS).then(|| Found::partial(limit, [])))
    }
}

impl Numbers<Heaps> for Wythoff {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Heaps>> {
        (numbers.len() == 2 || numbers.len() > 2 && self.spread == 1).then(|| vec![numbers.into()])
    }

    fn numbers(&self, heaps: &Heaps) -> Option<Vec<Nat>> {
        Some(heaps.to_vec())
    }
}

impl Looks<Heaps> for Wythoff {
    fn look(&self, heaps: &Heaps) -> Option<Look> {
        Some(match &heaps[..] {
            [a, b] => Look::Queen([a.clone(), b.clone()]),
            _ => Look::Heaps(heaps.to_vec()),
        })
    }
}

impl Legality<Heaps> for Wythoff {
    fn reach(&self, heaps: &Heaps, wanted: &[Heaps]) -> Result<Option<Vec<Heaps>>> {
        let takes = tuple::takes(heaps, &wanted[0]).unwrap_or_default();
        let amounts = takes.iter().map(|(_, amount)| amount);
        let ends = amounts.clone().min().zip(amounts.max());
        Ok(ends.filter(|&(least, most)| most - least < self.spread).map(|_| wanted.to_vec()))
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::{Budget, Outcome};

    use crate::Solver;
    use crate::testing::{CONVENTIONS, Checker, check_moves_lead_to_losses, position};

    #[test]
    fn agrees_with_search() {
        let mut rng = fastrand::Rng::with_seed(38);
        for spread in [1, 2, 3, 5, 40] {
            let mut checker = Checker::default();
            for _ in 0..40 {
                checker.check(&format!("wythoff:{spread} {} {}", rng.u8(..10), rng.u8(..18)));
            }
            checker.check(&format!("wythoff:{spread} 3 4 + wythoff:{spread} 0 3"));
        }
        let mut checker = Checker::default();
        for _ in 0..40 {
            checker.check(&format!("wythoff {} {} {}", rng.u8(..4), rng.u8(..26), rng.u8(..3)));
            checker.check(&format!("wythoff {:?}", [(); 4].map(|()| rng.u8(..4))));
        }
    }

    #[test]
    fn huge_positions_have_sound_moves() {
        let mut rng = fastrand::Rng::with_seed(39);
        for convention in CONVENTIONS {
            for spread in ["1", "2", "7", "1000", "10^30"] {
                for _ in 0..20 {
                    let [a, b] = [(); 2].map(|()| rng.u128(..) >> rng.u8(..120));
                    check_moves_lead_to_losses(&format!("wythoff:{spread} {a} {b}"), convention);
                }
            }
            check_moves_lead_to_losses("wythoff 5 10^100 0 9", convention);
        }
    }

    #[test]
    fn the_zeros_of_a_large_grid_are_the_pairs() {
        let (mut solver, budget) = (Solver::new(), Budget::unlimited());
        let game = position("wythoff 0 0").game().clone();
        let mut seen = std::collections::HashSet::new();
        for (a, b) in (0..150).flat_map(|a| (0..260).map(move |b| (a, b))) {
            let position = game.position([a, b].map(|heap: i32| heap.to_string())).unwrap();
            let value = solver.value(&position, &budget).unwrap().to_u64().unwrap();
            let outcome = solver.outcome(&position, CONVENTIONS[0], &budget).unwrap();
            assert_eq!(value == 0, outcome == Outcome::P);
            assert!(
                [(0, a), (1, b), (2, a - b)].into_iter().all(|line| seen.insert((line, value)))
            );
        }
    }
}
