//! Nim, by Bouton's theorem: the value of a heap is its size. That holds for ordinal heaps too.

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Error, Result, Value, parse};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::law::ClosedForm;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::period::Period;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::{Moves, Ruleset};

use crate::game::{
    Builder, Cache, Context, Definition, Description, Facts, GameInfo, Legality, Look, Looks,
    NimSum, Numbers, PartOptions, SingleHeaps, Step, Valued, Values, heaps,
};
use crate::theory::columns;

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "nim",
    usage: "nim HEAP...",
    summary: "take any number of counters from one heap",
    rules: "A move takes any positive number of counters from one heap. A heap may also be an ordinal, which a move \
            replaces by a smaller one: `w` is the first infinite ordinal, `e0`, `e1`, ... are the epsilon numbers and \
            `w1`, `w2`, ... the initial ordinals, as in `w^(w+3)+w*5+7`. With `--players N`, the last of N players to \
            move wins, and each player wants the winner to sit as soon after their own seat as possible.",
    example: "nim 3 4 5",
    credit: "Bouton; ordinal heaps after Hamkins; several players by Li",
    build: |request| request.plain(Nim.game()),
};

struct Nim;

fn is_lower(size: &Value, heap: &Value) -> bool {
    match size.finite().zip(heap.finite()) {
        Some((size, heap)) => size < heap,
        None => size.to_ordinal().is_some_and(|size| Some(size) < heap.to_ordinal()),
    }
}

impl Nim {
    fn game(self) -> Builder<Self> {
        let facts =
            Facts { misere_like_nim: true, is_nim: true, heaps_add: true, ..Facts::default() };
        Builder::new(self, facts).values().numbers().single_heaps().looks().legality()
    }
}

impl Ruleset for Nim {
    type Position = Value;

    fn moves(&self, heap: &Value, moves: &mut Moves<Value>) -> Result<()> {
        if let Some(heap) = heap.finite() {
            return heaps::lower(heap, moves, Value::from);
        }
        moves.foresee(&Nat::new(u64::MAX)).map_err(|_| {
            Error::out_of_reach(
                "an ordinal heap has infinitely many moves, so it cannot be searched",
            )
            .with_hint("in misère play, add it only to games that follow the misère Nim rule")
        })?;
        (0..=u64::MAX).try_for_each(|size| moves.push(Nat::new(size).into()))
    }

    fn heap_bytes(&self, heap: &Value) -> usize {
        heap.finite().map_or(0, Nat::heap_bytes)
    }
}

impl Definition<Value> for Nim {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Value>> {
        if words.is_empty() {
            return Err(heaps::missing(end));
        }
        let read = |&word: &Text<'_>| match parse::plain(word.as_bytes()) {
            Some(size) => Ok(Nat::new(size).into()),
            None if parse::is_ordinal(&word) => parse::ordinal(word).map(Value::from),
            None => parse::natural(word).map(Value::from),
        };
        words.iter().map(read).collect()
    }

    fn write(&self, heaps: &[Value]) -> Vec<String> {
        heaps.iter().map(Value::to_string).collect()
    }

    fn describe(&self, heaps: &[Value], Step { index, to }: &Step<Value>) -> Description {
        match heaps[*index].finite().zip(to[0].finite()) {
            Some((from, to)) => Description::take(*index, &(from - to)),
            None => Description::new(format!("lower heap {} to {}", index + 1, to[0])),
        }
    }
}

impl Values<Value> for Nim {
    fn value(&self, heap: &Value, _: &mut Context<'_>) -> Result<Option<Valued>> {
        Ok(Some((heap.clone(), columns::NIM_SUM)))
    }

    fn moves_to(
        &self,
        heap: &Value,
        target: &Value,
        limit: usize,
        _: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Value>>> {
        let mut found = Found::new(limit);
        if is_lower(target, heap) {
            found.add(|| vec![target.clone()]);
        }
        Ok(Some(found))
    }
}

impl SingleHeaps for Nim {
    fn table(&self, _: Instructions) -> Table {
        let period = Period { length: 1, start: 0, saltus: 1, last_read: 0 };
        Table::of_law(ClosedForm { value: Nat::clone, period })
    }

    fn pattern(&self) -> Option<&MovePattern> {
        static ANY_AMOUNT: MovePattern = MovePattern::AllBut(Vec::new());
        Some(&ANY_AMOUNT)
    }

    fn quick_sum(&self, heaps: &[u64], _: &Cache) -> Option<NimSum> {
        NimSum::of(heaps.iter().copied().map(Some))
    }
}

impl Numbers<Value> for Nim {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Value>> {
        Some(numbers.iter().cloned().map(Value::from).collect())
    }

    fn numbers(&self, heap: &Value) -> Option<Vec<Nat>> {
        Some(vec![heap.finite()?.clone()])
    }
}

impl Looks<Value> for Nim {
    fn look(&self, heap: &Value) -> Option<Look> {
        heap.finite().map(Look::heap)
    }
}

impl Legality<Value> for Nim {
    fn reach(&self, heap: &Value, wanted: &[Value]) -> Result<Option<Vec<Value>>> {
        Ok(matches!(wanted, [size] if is_lower(size, heap)).then(|| wanted.to_vec()))
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Convention;

    use crate::Options;
    use crate::testing::{CONVENTIONS, answer, check_moves_lead_to_losses};

    /// Each exponent stands for one base-4 digit of a finite heap.
    #[test]
    fn ordinal_heaps_agree_with_their_finite_models() {
        let mut rng = fastrand::Rng::with_seed(33);
        let spell = |size: u32| {
            let powers = ["w^0", "w", "w^w", "e0", "w^(e0+1)", "w1"];
            let terms = (0..6).rev().map(|at| format!("{}*{}", powers[at], size >> (2 * at) & 3));
            terms.collect::<Vec<_>>().join("+").parse::<grundy_core::Ordinal>().unwrap().to_string()
        };
        for _ in 0..200 {
            let sizes: Vec<u32> =
                (0..rng.u8(1..5)).map(|_| rng.u32(..4096) >> rng.u8(..13)).collect();
            let line =
                format!("nim {}", sizes.iter().map(|&size| spell(size) + " ").collect::<String>());
            for convention in CONVENTIONS {
                let model =
                    answer(&format!("nim {sizes:?}"), &Options::default().convention(convention));
                let found = answer(&line, &Options::default().convention(convention).explain(true));
                let words = |step: &crate::Move| -> Vec<_> {
                    step.to.words().iter().map(|word| spell(word.parse().unwrap())).collect()
                };
                assert_eq!(found.outcome, model.outcome, "{line}");
                assert!(
                    found
                        .winning
                        .iter()
                        .map(|step| step.to.words())
                        .eq(model.winning.iter().map(words))
                );
            }
        }
    }

    #[test]
    fn ordinals_add_to_other_games() {
        let found = check_moves_lead_to_losses("kayles 5 + nim w*2+1 w", Convention::Normal);
        assert_eq!(found.value.unwrap().to_string(), "w*3+5");
        assert_eq!(found.winning[0].to.to_string(), "kayles 5 + nim w+4 w");
    }
}
