//! Subtraction games: a move takes a member of a fixed set from one heap.
//!
//! Ferguson showed that a heap of value 0 that has a move always has an option of value 1, so the
//! misère Nim rule holds for the values, whatever the set.

use grundy_core::number::Nat;
use grundy_core::text::{Text, abridge, nearest};
use grundy_core::{Budget, Outcome, Result, parse};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::law::Blocks;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::subtraction::{Amounts, Sieve, Subtraction};
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;

use crate::game::heaps::{HeapGame, HeapRules};
use crate::game::{
    Builder, Context, Explanation, Game, GameInfo, Method, Query, Request, Step, Theorem, Verdict,
    heaps,
};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "subtract",
    usage: "subtract:SET HEAP...",
    summary: "take an amount in a fixed set from one heap",
    rules: "A move takes a member of SET from one heap. SET is a list of numbers and ranges, such as \
            `1,3,4` or `2..5`, or one of `squares`, `primes`, `fibonacci` and `powers:B` (1, B, B², ...). \
            Play can end with counters left; in misère play the player who is stuck wins.",
    example: "subtract:1..3 21",
    credit: "Bachet; misère play by Ferguson",
    build,
};

fn build(request: &Request<'_>) -> Result<Game> {
    let set = request.required("the amounts that may be taken")?;
    let (word, base) = set.split_once(":").map_or((set, None), |(word, base)| (word, Some(base)));
    let lower = word.to_lowercase();
    let (name, amounts) = match (lower.as_str(), base) {
        ("squares", None) => (lower, Amounts::Squares),
        ("primes", None) => (lower, Amounts::Primes),
        ("fibonacci", None) => (lower, Amounts::Fibonacci),
        ("powers", _) => {
            let base = base.unwrap_or(word.end());
            match parse::natural(base)
                .map_err(|error| error.with_hint("name the base, as in `subtract:powers:2`"))?
            {
                small if small < 2 => return Err(base.error("the base must be at least 2")),
                base => (format!("powers:{base}"), Amounts::Powers(base)),
            }
        }
        _ if word.starts_with(char::is_alphabetic) => {
            let named = ["squares", "primes", "fibonacci", "powers:2"];
            let error = set.error(format!("there is no set called {}", set.quoted()));
            return Err(error.with_hint(match nearest(&lower, named.into_iter()) {
                Some(near) => format!("did you mean `subtract:{near}`?"),
                None => format!(
                    "give a list such as `1,3,4`, a range such as `2..5`, or one of {}",
                    named.join(", ")
                ),
            }));
        }
        _ => read_list(set)?,
    };
    Ok(Game::new(format!("subtract:{name}"), Subtract::new(amounts).game()))
}

/// Reads numbers and ranges between commas, and gives their standard spelling too.
pub(super) fn read_list(list: Text<'_>) -> Result<(String, Amounts)> {
    let separates = |c: char| matches!(c, ',' | '{' | '}' | '[' | ']') || c.is_whitespace();
    let (mut spellings, mut ranges) = (Vec::new(), Vec::new());
    for item in list.pieces(separates) {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        if first.len() > 1 && first.starts_with('0') {
            let error = first.error(format!(
                "{} looks like part of a number with thousands separators",
                first.quoted()
            ));
            return Err(
                error.with_hint("commas separate the amounts; write a thousand as 1000 or 1_000")
            );
        }
        if first.split_once("-").is_some_and(|(a, b)| {
            parse::plain(a.as_bytes()).and(parse::plain(b.as_bytes())).is_some()
        }) {
            let hint = format!("write a range as `{}`", first.replace('-', ".."));
            return Err(first
                .error(format!("{} is not an amount or a range", first.quoted()))
                .with_hint(hint));
        }
        let (first, last) =
            (parse::positive(first, "an amount")?, parse::positive(last, "an amount")?);
        if first > last {
            return Err(item.error(format!(
                "the range {} is empty; put the smaller end first",
                item.quoted()
            )));
        }
        spellings.push(if first == last { first.to_string() } else { format!("{first}..{last}") });
        ranges.push((first, last));
    }
    if ranges.is_empty() {
        return Err(list.error("the list of amounts is empty"));
    }
    Ok((spellings.join(","), Amounts::list(ranges)))
}

pub(super) struct Subtract {
    amounts: Amounts,
    pattern: MovePattern,
}

impl Subtract {
    pub(super) fn new(amounts: Amounts) -> Self {
        Self { pattern: MovePattern::Subtraction(amounts.clone()), amounts }
    }

    /// Below this, the values cost so little that the sieve is not worth it.
    const SIEVE_FROM: u64 = 100_000;

    /// The ends of the set, if it is one range a..b. Then g(h) = (h mod (a + b)) / a.
    fn range(&self) -> Option<(&Nat, &Nat)> {
        match &self.amounts {
            Amounts::List(ranges) if ranges.len() == 1 => Some((&ranges[0].0, &ranges[0].1)),
            _ => None,
        }
    }

    /// Every heap that one move leaves, from the largest down.
    fn options<'a>(&'a self, heap: &'a Nat) -> impl Iterator<Item = Nat> + 'a {
        self.amounts.iter().map_while(|take| heap.checked_sub(&take))
    }
}

impl HeapRules for Subtract {
    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        self.options(heap).try_for_each(|left| moves.push(left))
    }

    fn allows(&self, _: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool> {
        Ok(pieces.len() < 2 && self.amounts.contains(taken)?)
    }

    fn table(&self, _: Instructions) -> Table {
        match self.range() {
            Some((least, most)) => Table::of_law(Blocks::new(least, most)),
            None => Table::new(Subtraction(self.amounts.clone())),
        }
    }

    fn more(game: Builder<HeapGame<Self>>) -> Builder<HeapGame<Self>> {
        game.theorem()
    }

    fn misere_like_nim(&self) -> bool {
        true
    }

    fn explain_value(
        &self,
        heap: &Nat,
        table: &Table,
        _: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        let Some((least, most)) = self.range() else {
            heaps::explain_period(heap, table, out);
            return Ok(());
        };
        let modulus = least + most;
        let [least, most, modulus, shown, rest, value] =
            [least, most, &modulus, heap, &(heap % &modulus), &table.get(heap)]
                .map(|n| abridge(&n.to_string()));
        let division = if least == "1" {
            String::new()
        } else {
            format!(", and {rest} / {least} rounds down to {value}")
        };
        let pair = if least == most {
            format!("Every move takes {least}, so two moves total {modulus}")
        } else {
            format!(
                "Any take of {least} to {most} can be answered so that the two moves total {modulus}"
            )
        };
        out.say(format!(
            "{pair}, and only the remainder matters: {shown} mod {modulus} = {rest}{division}. \
             Heap {shown} has value {value}."
        ));
        Ok(())
    }

    fn pattern(&self) -> Option<&MovePattern> {
        Some(&self.pattern)
    }
}

impl Theorem<Nat> for HeapGame<Subtract> {
    /// One large heap of squares or primes needs only the outcomes below it.
    fn decide(
        &self,
        heaps: &[Nat],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Nat>>> {
        let ([heap], Amounts::Squares | Amounts::Primes, false) =
            (heaps, &self.0.amounts, query.value)
        else {
            return Ok(None);
        };
        let fits = |&size: &usize| {
            size as u64 >= Subtract::SIEVE_FROM
                && size as u64 / 4 < cx.budget.free_memory().min(1 << 40)
        };
        let Some(size) = heap.to_usize().filter(fits) else { return Ok(None) };
        let kept = &mut cx.cache.get::<[Option<Sieve>; 2]>()[query.convention as usize];
        let sieve = match kept.take() {
            Some(sieve) if sieve.len() > size => sieve,
            // A batch asks for ever larger heaps, so a second sieve goes well past the first.
            short => {
                let len = (size + 1).max(short.map_or(0, |sieve| sieve.len() * 3 / 2));
                Sieve::new(&self.0.amounts, len, query.convention, cx.budget)?
            }
        };
        let sieve = kept.insert(sieve);
        let mut winning = Found::new(query.moves);
        if query.moves > 0 {
            for left in self.0.options(heap).filter(|left| sieve.is_lost(left.at_most(size))) {
                winning.add(|| Step { index: 0, to: vec![left] });
            }
        }
        Ok(Some(Verdict {
            outcome: Outcome::lost_if(sieve.is_lost(size)),
            value: None,
            winning,
            method: Method::Sieve,
        }))
    }

    fn explain(
        &self,
        _: &[Nat],
        _: Query,
        _: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        out.say(
            "A heap is won exactly when some move leaves a lost heap. Going up from the smallest heap, \
             each lost heap marks as won every heap that can move to it, and a heap that is never marked is lost.",
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Convention;

    use crate::Options;
    use crate::testing::{CONVENTIONS, Checker, answer, check_moves_lead_to_losses};

    fn random_set(rng: &mut fastrand::Rng) -> String {
        let item = |_| match (rng.u32(1..10), rng.u32(..8)) {
            (first, more @ 0..4) => format!("{first}..{}", first + more),
            (first, _) => first.to_string(),
        };
        (0..3).map(item).collect::<Vec<_>>()[rng.usize(..3)..].join(",")
    }

    #[test]
    fn agrees_with_search() {
        let mut rng = fastrand::Rng::with_seed(5);
        let named = ["squares", "primes", "fibonacci", "powers:3"].map(String::from);
        let sets: Vec<String> = (0..40).map(|_| random_set(&mut rng)).chain(named).collect();
        for set in sets {
            let mut checker = Checker::default();
            for _ in 0..5 {
                checker.check(&format!("subtract:{set} {}", rng.u32(..200)));
                checker.check(&format!("subtract:{set} {} {}", rng.u32(..20), rng.u32(..12)));
            }
        }
    }

    #[test]
    fn huge_heaps_and_ranges_have_sound_moves() {
        let mut rng = fastrand::Rng::with_seed(6);
        for _ in 0..30 {
            let heaps = format!("10^100+{} 10^50+{}", rng.u32(..), rng.u32(..));
            for convention in CONVENTIONS {
                check_moves_lead_to_losses(
                    &format!("subtract:{} {heaps}", random_set(&mut rng)),
                    convention,
                );
                check_moves_lead_to_losses(
                    &format!("subtract:10^30..7*10^30+1 {heaps}"),
                    convention,
                );
            }
        }
    }

    #[test]
    fn the_sieve_agrees_with_the_values() {
        for line in ["subtract:squares 100_020", "subtract:primes 100_001"] {
            let options = Options::default().all_moves();
            let (sieved, valued) =
                (answer(line, &options), answer(line, &options.clone().value(true)));
            assert_eq!((sieved.method.as_str(), valued.method.as_str()), ("sieve", "table"));
            assert_eq!(
                (sieved.outcome, sieved.winning_count),
                (valued.outcome, valued.winning_count)
            );
            let misere = options.convention(Convention::Misere);
            let (sieved, valued) = (answer(line, &misere), answer(&format!("{line} 0"), &misere));
            assert_eq!(
                (sieved.outcome, sieved.winning_count),
                (valued.outcome, valued.winning_count)
            );
        }
    }
}
