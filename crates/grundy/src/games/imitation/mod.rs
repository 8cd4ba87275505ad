//! Larsson's Imitation Nim: two-heap Nim in which a player may not keep copying the opponent.

mod pairs;

use std::collections::BTreeSet;

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Convention, Result, parse};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};
use pairs::{Pair, Pairs};

use crate::game::{
    Builder, Context, Definition, Description, Explanation, Facts, Game, GameInfo, Legality, Look,
    Looks, Method, Numbers, Query, Request, Step, Theorem, Valued, Values, Verdict, heaps, tuple,
};
use crate::theory::reach::{afford, size, within_digits};
use crate::theory::verdict::{conclusion, verdict};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "imitation",
    usage: "imitation:P,M HEAP HEAP [LEAD RUN]",
    summary: "two-heap Nim with a limit on copying the opponent",
    rules: "A move takes any positive number of counters from one of two heaps. It leads if that heap is no larger \
            than the other. Straight after a lead of x, taking from x to x+M-1 from the other heap imitates it. No \
            player may imitate on P of their own turns in a row, so P = 1 forbids imitation. In mid-game, LEAD is the \
            size of the last move if it led, and RUN is then the mover's run of imitations; otherwise LEAD is 0 and \
            RUN is the opponent's run.",
    example: "imitation:1,1 2 3",
    credit: "Larsson",
    build,
};

fn build(request: &Request<'_>) -> Result<Game> {
    let both = request.required("P and M")?;
    let (run, spread) =
        both.split_once(",").ok_or_else(|| request.advise(both.end().error("M is missing")))?;
    let read = |word: Text<'_>, name: &str, most: u64| {
        let number = parse::positive(word.trim(), name).map_err(|error| request.advise(error))?;
        let number = number.to_u64().filter(|&number| number <= most);
        number.ok_or_else(|| word.error(format!("{name} may be at most {most}")))
    };
    let (run, spread) = (read(run, "P", 100_000)?, read(spread, "M", 1_000_000_000)?);
    Ok(Game::new(format!("imitation:{run},{spread}"), Imitation(Pairs { run, spread }).game()))
}

struct Imitation(Pairs);

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    heaps: [Nat; 2],
    /// The size of the last move if it led, which it did from what is now the smaller heap.
    lead: Nat,
    /// After a lead, the mover's run of imitations; otherwise the opponent's.
    run: u64,
}

impl State {
    fn sorted(&self) -> [&Nat; 2] {
        let [a, b] = &self.heaps;
        [a.min(b), a.max(b)]
    }
}

impl Imitation {
    fn game(self) -> Builder<Self> {
        let facts = Facts { width: Some(2), grid: true, ..Facts::default() };
        Builder::new(self, facts).theorem().values().numbers().looks().legality()
    }

    /// Whether taking `amount` from the larger heap imitates.
    fn copies(&self, state: &State, amount: &Nat) -> bool {
        !state.lead.is_zero()
            && amount.checked_sub(&state.lead).is_some_and(|extra| extra < self.0.spread)
    }

    /// The state after heap `index` is lowered to `size`, if that is a legal move.
    fn play(&self, state: &State, index: usize, size: Nat) -> Option<State> {
        let amount = state.heaps[index].checked_sub(&size).filter(|amount| !amount.is_zero())?;
        let (lead, run) = if state.heaps[index] <= state.heaps[1 - index] {
            (amount, if state.lead.is_zero() { state.run } else { 0 })
        } else {
            (Nat::ZERO, if self.copies(state, &amount) { state.run + 1 } else { 0 })
        };
        let mut heaps = state.heaps.clone();
        heaps[index] = size;
        (run < self.0.run).then_some(State { heaps, lead, run })
    }

    /// Whether `state` is lost in normal play, given the pair that holds its smaller heap.
    fn is_lost(&self, state: &State, pair: &Pair) -> bool {
        let ([a, b], rank) = (state.sorted(), &pair.index % self.0.run);
        match b.checked_sub(&pair.larger).filter(|_| *a == pair.smaller) {
            None => false,
            Some(above) if above.is_zero() => {
                !state.lead.is_zero() || rank + state.run < self.0.run
            }
            Some(above) => self.copies(state, &above) && rank + state.run + 1 >= self.0.run,
        }
    }

    fn search_steps(&self, state: &State) -> f64 {
        let [a, b] = state.sorted().map(|heap| size(heap) + 1.0);
        a * b * a * (a + b) * (self.0.run as f64).min(a) * 4.0
    }
}

impl Ruleset for Imitation {
    type Position = State;

    fn moves(&self, state: &State, moves: &mut Moves<State>) -> Result<()> {
        moves.foresee(&state.heaps.iter().sum())?;
        for (index, heap) in state.heaps.iter().enumerate() {
            let mut amount = Nat::ONE;
            while amount <= *heap {
                match self.play(state, index, heap - &amount) {
                    Some(next) => moves.push(next).map(|()| amount += 1)?,
                    None => amount += self.0.spread,
                }
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, state: &State) -> usize {
        3 * state.sorted()[1].heap_bytes()
    }
}

impl Definition<State> for Imitation {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<State>> {
        let (first, second) = ("the first heap", "the second heap");
        if words.len() <= 2 {
            let heaps = tuple::read(words, end, [first, second], "2 3")?;
            return Ok(vec![State { heaps, lead: Nat::ZERO, run: 0 }]);
        }
        let names = [first, second, "the last lead", "the run of imitations"];
        let [a, b, lead, run] = tuple::read(words, end, names, "1 3 1 0")?;
        if a == b && !lead.is_zero() {
            return Err(words[2].error("a lead cannot leave equal heaps, so this must be 0"));
        }
        let run = run.to_u64().filter(|&run| run < self.0.run).ok_or_else(|| {
            words[3].error(format!("a run of imitations must be below P, which is {}", self.0.run))
        })?;
        Ok(vec![State { heaps: [a, b], lead, run }])
    }

    fn write(&self, parts: &[State]) -> Vec<String> {
        heaps::write(&self.numbers(&parts[0]).unwrap_or_default())
    }

    fn describe(&self, parts: &[State], step: &Step<State>) -> Description {
        let mut description = tuple::describe_takes(&parts[0].heaps, &step.to[0].heaps);
        if step.to[0].lead.is_zero() && step.to[0].run > 0 {
            description.text += ", imitating the last move";
        }
        description
    }
}

impl Theorem<State> for Imitation {
    fn decide(
        &self,
        parts: &[State],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<State>>> {
        let (state, pairs) = (&parts[0], self.0);
        if query.convention == Convention::Misere {
            afford(self.search_steps(state), || {
                "no theorem covers misère Imitation Nim".to_owned()
            })?;
            return Ok(None);
        }
        let [a, b] = state.sorted();
        within_digits(b, 20_000)?;
        let mut near = vec![pairs.holding(a, cx.budget)?];
        let (lost, mut winning) = (self.is_lost(state, &near[0]), Found::new(query.moves));
        if !lost && query.moves > 0 {
            // A winning move reaches a pair, or leads so that the imitation that would is of no use.
            let count = state.run + 1;
            let first = ((b - a) / pairs.spread + 1) * pairs.run - count;
            near.push(pairs.holding(b, cx.budget)?);
            near.extend(pairs.from(&first, count as usize, cx.budget)?);
            let mut seen = BTreeSet::new();
            for (index, pair) in (0..2).flat_map(|index| near.iter().map(move |pair| (index, pair)))
            {
                for size in [&pair.smaller, &pair.larger] {
                    let next = self.play(state, index, size.clone());
                    if let Some(next) = next.filter(|next| self.is_lost(next, pair))
                        && seen.insert((index, size))
                    {
                        winning.add(|| next);
                    }
                }
            }
        }
        Ok(verdict(lost, winning, Method::Theorem("blocking-pairs")))
    }

    fn explain(
        &self,
        parts: &[State],
        _: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let (state, Pairs { run, spread }) = (&parts[0], self.0);
        let [a, b] = state.sorted();
        out.say(format!(
            "Pair n has the least size in no earlier pair as its smaller heap, and its heaps differ by {spread} × (n / {run}), \
             rounded down before multiplying. Its rank is n mod {run}. These are the lost positions of `wythoff:{spread}` \
             when the opponent may first bar {} of the moves on both heaps: a lead and its imitation act as one such move.",
            run - 1
        ));
        let pair = self.0.holding(a, cx.budget)?;
        let mut rows = vec![["n", "smaller", "larger", "rank"].map(String::from).to_vec()];
        let first =
            (0..6).map(|n| self.0.from(&Nat::new(n), 1, cx.budget)).collect::<Result<Vec<_>>>()?;
        for Pair { index, smaller, larger } in
            first.iter().flatten().chain((pair.index > 5).then_some(&pair))
        {
            rows.push([index, smaller, larger, &(index % run)].map(Nat::brief).to_vec());
        }
        out.table(rows, Vec::new());
        let rule = match (state.lead.is_zero(), state.run) {
            (true, 0) => "A fresh start is lost exactly when it is a pair.".to_owned(),
            (true, past) => format!(
                "As the opponent's run of imitations is {past}, the position is lost exactly when it is a pair of rank below {}.",
                run - past
            ),
            (false, past) => format!(
                "After a lead, with the mover's run of imitations at {past}, the position is lost exactly when it is a pair, or \
                 an imitation would leave the smaller heap in a pair of rank {} or more.",
                run - past - 1
            ),
        };
        out.say(format!(
            "{rule} Here the heaps are {} and {}, and the first of them lies in pair {}, so {}.",
            a.brief(),
            b.brief(),
            pair.index.brief(),
            conclusion(self.is_lost(state, &pair))
        ));
        Ok(())
    }

    fn is_small(&self, state: &State) -> bool {
        self.search_steps(state) < 4e6
    }
}

impl Values<State> for Imitation {
    fn value(&self, state: &State, _: &mut Context<'_>) -> Result<Option<Valued>> {
        afford(self.search_steps(state), || {
            "no formula gives the values of Imitation Nim".to_owned()
        })?;
        Ok(None)
    }
}

impl Numbers<State> for Imitation {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<State>> {
        let heaps = <&[Nat; 2]>::try_from(numbers).ok()?.clone();
        Some(vec![State { heaps, lead: Nat::ZERO, run: 0 }])
    }

    fn numbers(&self, State { heaps: [a, b], lead, run }: &State) -> Option<Vec<Nat>> {
        let count = if lead.is_zero() && *run == 0 { 2 } else { 4 };
        Some([a.clone(), b.clone(), lead.clone(), Nat::new(*run)][..count].to_vec())
    }
}

impl Looks<State> for Imitation {
    fn look(&self, state: &State) -> Option<Look> {
        Some(Look::Heaps(state.heaps.to_vec()))
    }
}

impl Legality<State> for Imitation {
    fn reach(&self, state: &State, wanted: &[State]) -> Result<Option<Vec<State>>> {
        let heaps = &wanted[0].heaps;
        Ok(match tuple::takes(&state.heaps, heaps).as_deref() {
            Some(&[(index, _)]) => self.play(state, index, heaps[index].clone()).map(|to| vec![to]),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Convention;

    use crate::testing::{Checker, check_moves_lead_to_losses};

    #[test]
    fn agrees_with_search() {
        let mut rng = fastrand::Rng::with_seed(41);
        for (run, spread) in [(1, 1), (2, 1), (1, 3), (2, 2), (3, 1), (4, 3)] {
            let mut checker = Checker::default();
            for _ in 0..60 {
                let (a, b, past) = (rng.u8(..10), rng.u8(..13), rng.u8(..run));
                let lead = if a == b { 0 } else { rng.u8(..4) };
                checker.check(&format!("imitation:{run},{spread} {a} {b} {lead} {past}"));
            }
        }
    }

    #[test]
    fn huge_positions_have_sound_moves() {
        let mut rng = fastrand::Rng::with_seed(42);
        for _ in 0..40 {
            let (run, spread) = (rng.u8(1..6), rng.choice([1, 2, 3, 1_000_000_000]).unwrap());
            let (a, b, lead, past) = (rng.u128(..), rng.u128(..), rng.u8(..2), rng.u8(..run));
            let line = format!("imitation:{run},{spread} {a} {b} {lead} {past}");
            check_moves_lead_to_losses(&line, Convention::Normal);
        }
    }
}
