//! Moore's Nim: a move lowers up to K heaps. By Moore's theorem a position is lost exactly when
//! every binary column sums to a multiple of K + 1.

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Convention, Result, Value, parse};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};

use crate::game::{
    Builder, Context, Definition, Description, Drills, Explanation, Facts, Game, GameInfo,
    Legality, Look, Looks, Numbers, PartOptions, Query, Request, Sample, Statement, Step, Theorem,
    Valued, Values, Verdict, heaps, statement, tuple,
};
use crate::theory::columns;
use crate::theory::reach::{afford, size};
use crate::theory::verdict::{conclusion, verdict};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "moore",
    usage: "moore:K HEAP...",
    summary: "Nim in which a move may lower up to K heaps",
    rules: "A move takes counters from at least one heap and at most K, any positive number from each. With \
            `moore:all` a move may take from every heap.",
    example: "moore:2 3 4 5",
    credit: "Moore",
    build,
};

fn build(request: &Request<'_>) -> Result<Game> {
    let most = request.required("the most heaps that a move may lower")?;
    if most.eq_ignore_ascii_case("all") {
        return Ok(Game::new("moore:all", Moore { most: usize::MAX }.game()));
    }
    let most = parse::positive(most, "K").map_err(|error| request.advise(error))?;
    Ok(Game::new(format!("moore:{most}"), Moore { most: most.at_most(usize::MAX) }.game()))
}

struct Moore {
    most: usize,
}

type Heaps = Vec<Nat>;

fn occupied(heaps: &[Nat]) -> impl Iterator<Item = usize> {
    (0..heaps.len()).filter(|&index| !heaps[index].is_zero())
}

fn replace(heaps: &[Nat], index: usize, size: Nat) -> Heaps {
    let mut next = heaps.to_vec();
    next[index] = size;
    next
}

impl Moore {
    fn game(self) -> Builder<Self> {
        Builder::new(self, Facts::default())
            .theorem()
            .values()
            .numbers()
            .statement()
            .looks()
            .legality()
            .drills()
    }

    /// Whether one move can lower every heap, so that only the total matters.
    fn reaches_all(&self, heaps: &[Nat]) -> bool {
        occupied(heaps).count() <= self.most
    }

    /// The number of moves, or a lower bound if they are very many.
    fn move_count(&self, heaps: &[Nat]) -> f64 {
        // Entry j counts the moves that lower j heaps.
        let mut ways = vec![0.0; self.most.min(heaps.len()).min(40) + 1];
        ways[0] = 1.0;
        for heap in heaps {
            (1..ways.len())
                .rev()
                .for_each(|j| ways[j] = (ways[j] + ways[j - 1] * size(heap)).min(1e30));
        }
        ways[1..].iter().sum()
    }

    fn search_steps(&self, heaps: &[Nat]) -> f64 {
        heaps.iter().map(|heap| size(heap) + 1.0).product::<f64>() * self.move_count(heaps)
    }

    fn is_lost(&self, heaps: &[Nat], convention: Convention, budget: &Budget) -> Result<bool> {
        let (modulus, (large, ones)) = (self.most.saturating_add(1), columns::census(heaps));
        if convention == Convention::Misere && large == 0 {
            return Ok(ones % modulus == 1);
        }
        Ok(columns::sums(heaps, budget)?.iter().all(|sum| sum % modulus == 0))
    }

    /// Balances the columns from the top down. A heap that has been lowered can take either bit.
    fn balance(&self, heaps: &[Nat], budget: &Budget) -> Result<Heaps> {
        let modulus = self.most.saturating_add(1);
        let mut untouched: Vec<usize> = occupied(heaps).collect();
        // Each lowered heap, its bits above the place where it was lowered, and its later ones.
        let mut lowered: Vec<(usize, Nat, Vec<u64>)> = Vec::new();
        let mut meter = budget.meter();
        for place in (0..heaps.iter().map(Nat::bits).max().unwrap_or(0)).rev() {
            meter.spend(heaps.len())?;
            let has_one = |index: &usize| heaps[*index].bit(place);
            let mut rest = untouched.iter().copied().filter(has_one).count() % modulus;
            if rest > 0 && modulus - rest <= lowered.len() {
                lowered[..modulus - rest].iter_mut().for_each(|(.., ones)| ones.push(place));
                continue;
            }
            untouched.retain(|&index| {
                let lowers = rest > 0 && has_one(&index);
                if lowers {
                    lowered.push((
                        index,
                        &(&heaps[index] >> (place + 1)) << (place + 1),
                        Vec::new(),
                    ));
                    rest -= 1;
                }
                !lowers
            });
        }
        let mut next = heaps.to_vec();
        lowered.into_iter().for_each(|(index, top, ones)| next[index] = top | Nat::from_bits(ones));
        Ok(next)
    }

    /// Leaves no heap above 1, and a number of ones that is 1 mod K + 1.
    fn enter_endgame(&self, heaps: &[Nat]) -> Heaps {
        let (modulus, (large, ones)) = (self.most + 1, columns::census(heaps));
        let short = (modulus + 1 - ones % modulus) % modulus;
        let (mut kept, mut removed) =
            if short <= large { (short, 0) } else { (0, modulus - short) };
        let spend = |count: &mut usize| std::mem::replace(count, count.saturating_sub(1)) > 0;
        let next = |heap: &Nat| match heap.to_u64() {
            Some(0) => false,
            Some(1) => !spend(&mut removed),
            _ => spend(&mut kept),
        };
        heaps.iter().map(next).map(|is_one| Nat::new(is_one.into())).collect()
    }

    /// The value, if the position is Nim or plays like one heap.
    fn plain_value(&self, heaps: &[Nat]) -> Option<Nat> {
        match self.most {
            1 => Some(heaps.iter().fold(Nat::ZERO, |sum, heap| sum ^ heap)),
            _ => self.reaches_all(heaps).then(|| heaps.iter().sum()),
        }
    }

    /// The value, where any theorem gives it.
    fn known_value(&self, heaps: &[Nat], budget: &Budget) -> Result<Option<Nat>> {
        match self.plain_value(heaps) {
            None => Ok(self.is_lost(heaps, Convention::Normal, budget)?.then_some(Nat::ZERO)),
            known => Ok(known),
        }
    }
}

impl Statement for Moore {
    fn rules(&self, heaps: Option<usize>) -> Option<String> {
        let amount = |heap: &str, at| [format!(" for k{at} in 1..{heap}"), format!("k{at}")];
        Some(statement::rules(heaps?, &statement::lowering(heaps?, 1..=self.most, amount)))
    }
}

impl Ruleset for Moore {
    type Position = Heaps;

    /// Counts down like an odometer on which at most K wheels have left their start.
    fn moves(&self, heaps: &Heaps, moves: &mut Moves<Heaps>) -> Result<()> {
        moves.foresee(&Nat::new(self.move_count(heaps) as u64))?;
        let (mut next, mut lowered, mut index) = (heaps.clone(), 0, 0);
        while index < heaps.len() {
            let is_lowered = next[index] != heaps[index];
            if !next[index].is_zero() && (is_lowered || lowered < self.most) {
                lowered += usize::from(!is_lowered);
                next[index] = &next[index] - 1;
                moves.push(next.clone())?;
                index = 0;
            } else {
                lowered -= usize::from(is_lowered);
                next[index] = heaps[index].clone();
                index += 1;
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, heaps: &Heaps) -> usize {
        tuple::list_bytes(heaps)
    }
}

impl Definition<Heaps> for Moore {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Heaps>> {
        Ok(vec![heaps::read(words, end)?])
    }

    fn write(&self, parts: &[Heaps]) -> Vec<String> {
        heaps::write(&parts[0])
    }

    fn describe(&self, parts: &[Heaps], step: &Step<Heaps>) -> Description {
        tuple::describe_takes(&parts[0], &step.to[0])
    }
}

impl Theorem<Heaps> for Moore {
    fn decide(
        &self,
        parts: &[Heaps],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Heaps>>> {
        let (heaps, misere) = (&parts[0], query.convention == Convention::Misere);
        let lost = self.is_lost(heaps, query.convention, cx.budget)?;
        let mut winning = Found::new(query.moves);
        if lost || query.moves == 0 {
            winning.count = None;
        } else if self.most == 1 {
            winning =
                columns::bouton(heaps, query).2.map(|(index, size)| replace(heaps, index, size));
        } else if self.reaches_all(heaps) {
            let empty = vec![Nat::ZERO; heaps.len()];
            if misere {
                occupied(heaps).for_each(|index| winning.add(|| replace(&empty, index, Nat::ONE)))
            } else {
                winning.add(|| empty)
            }
        } else if misere && columns::census(heaps).0 <= self.most {
            winning = Found::partial(query.moves, [self.enter_endgame(heaps)]);
        } else {
            winning = Found::partial(query.moves, [self.balance(heaps, cx.budget)?]);
        }
        let value = self.plain_value(heaps).filter(|_| !misere).map(Value::from);
        Ok(verdict(lost, winning, columns::COLUMN_SUMS).map(|found| Verdict { value, ..found }))
    }

    fn explain(
        &self,
        parts: &[Heaps],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let (heaps, lost) = (&parts[0], self.is_lost(&parts[0], query.convention, cx.budget)?);
        if !self.reaches_all(heaps) {
            out.say(format!(
                "A move changes at most {} of the bits in any binary column.",
                self.most
            ));
            return columns::explain_balance(
                heaps,
                self.most + 1,
                query.convention,
                lost,
                cx.budget,
                out,
            );
        }
        out.say(format!(
            "One move can lower every heap, so the heaps play like a single Nim heap of their total, {}. Only a total \
             of {} is lost, so {}.",
            heaps.iter().sum::<Nat>().brief(),
            u8::from(query.convention == Convention::Misere),
            conclusion(lost)
        ));
        Ok(())
    }

    fn is_small(&self, heaps: &Heaps) -> bool {
        self.search_steps(heaps) < 2e6
    }
}

impl Values<Heaps> for Moore {
    fn value(&self, heaps: &Heaps, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let known = self.known_value(heaps, cx.budget)?;
        if known.is_none() {
            afford(self.search_steps(heaps), || {
                "no formula gives the values of Moore's Nim".to_owned()
            })?;
        }
        Ok(known.map(|value| (value.into(), columns::COLUMN_SUMS)))
    }

    fn moves_to(
        &self,
        heaps: &Heaps,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Heaps>>> {
        let mut found = Found::new(limit);
        let Some(target) = target.finite() else { return Ok(Some(found)) };
        let Some(value) = self.known_value(heaps, cx.budget)? else { return Ok(None) };
        if self.most == 1 {
            for (index, heap) in heaps.iter().enumerate() {
                let size = heap ^ &value ^ target;
                if size < *heap {
                    found.add(|| vec![replace(heaps, index, size)]);
                }
            }
        } else if !self.reaches_all(heaps) {
            return Ok((self.search_steps(heaps) > 1e8).then(|| Found::partial(limit, [])));
        } else if *target < value {
            if self.move_count(heaps) < 1e5 {
                return Ok(None);
            }
            let mut left = target.clone();
            let keep = |heap: &Nat| {
                let kept = heap.min(&left).clone();
                left = &left - &kept;
                kept
            };
            found = Found::partial(limit, [vec![heaps.iter().map(keep).collect()]]);
        }
        Ok(Some(found))
    }
}

impl Numbers<Heaps> for Moore {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Heaps>> {
        (!numbers.is_empty()).then(|| vec![numbers.to_vec()])
    }

    fn numbers(&self, heaps: &Heaps) -> Option<Vec<Nat>> {
        Some(heaps.clone())
    }
}

impl Looks<Heaps> for Moore {
    fn look(&self, heaps: &Heaps) -> Option<Look> {
        Some(Look::Heaps(heaps.clone()))
    }
}

impl Legality<Heaps> for Moore {
    fn reach(&self, heaps: &Heaps, wanted: &[Heaps]) -> Result<Option<Vec<Heaps>>> {
        let takes = tuple::takes(heaps, &wanted[0]).unwrap_or_default();
        Ok((1..=self.most).contains(&takes.len()).then(|| wanted.to_vec()))
    }
}

impl Drills<Heaps> for Moore {
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<Heaps> {
        let heaps =
            (0..self.most.min(3) + 1 + level / 5).map(|_| rng.u64(1..=2 + level as u64).into());
        Sample { parts: vec![heaps.collect()], moves: 0 }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{CONVENTIONS, Checker, check_moves_lead_to_losses};

    #[test]
    fn agrees_with_search() {
        let mut rng = fastrand::Rng::with_seed(36);
        for most in ["1", "2", "3", "all"] {
            let mut checker = Checker::default();
            for _ in 0..25 {
                let (count, below) = rng.choice([(1, 5), (3, 6), (4, 4), (6, 2)]).unwrap();
                let heaps: Vec<u8> = (0..count).map(|_| rng.u8(..below)).collect();
                checker.check(&format!("moore:{most} {heaps:?}"));
                checker.check(&format!(
                    "moore:{most} 2 {} {} + nim {}",
                    rng.u8(..3),
                    rng.u8(..3),
                    rng.u8(..5)
                ));
            }
        }
    }

    #[test]
    fn the_constructed_move_is_legal_and_wins() {
        let mut rng = fastrand::Rng::with_seed(37);
        for _ in 0..300 {
            let (most, mut heaps) = (rng.usize(1..6), vec![1 << 40]);
            heaps.extend(
                (0..rng.u8(..12)).map(|_| rng.u64(..) >> rng.choice([0, 30, 63, 63]).unwrap()),
            );
            for convention in CONVENTIONS {
                for step in
                    check_moves_lead_to_losses(&format!("moore:{most} {heaps:?}"), convention)
                        .winning
                {
                    let next: Vec<u64> =
                        step.to.words().iter().map(|word| word.parse().unwrap()).collect();
                    assert!(next.iter().zip(&heaps).all(|(to, from)| to <= from));
                    assert!(next.iter().zip(&heaps).filter(|(to, from)| to < from).count() <= most);
                }
            }
        }
    }
}
