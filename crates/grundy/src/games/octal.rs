//! Take-and-break games given by a code: octal, hexadecimal, or with repeating digits.

use grundy_core::Result;
use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_engine::heaps::code::{Code, leaves_whole};
use grundy_engine::heaps::extended::ExtendedCode;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;

use super::all_but::AllBut;
use super::extended::Extended;
use crate::game::heaps::HeapRules;
use crate::game::{Game, GameInfo, Origin, Request};

pub(crate) const CODE: GameInfo = GameInfo {
    name: "octal",
    usage: "CODE HEAP...",
    summary: "a take-and-break game by its code, such as 0.77, 4.07, 0.3F or 0.[37]",
    rules: "Digit k after the point says what taking k counters from a heap may leave. It is the sum of \
            1 (nothing), 2 (one heap), 4 (two heaps) and 8 (three heaps), written 0-9 or A-F. The digit \
            before the point does the same for taking no counters, so it is 0, 4, 8 or C. Digits in \
            square brackets repeat for ever. For more heaps a digit may run to V, be `&N;`, list its counts as in \
            `{0,1,3+}`, or be `*` for all. After it, `!` asks for heaps that all differ, `?` for heaps that are not all \
            equal, and `=` for equal ones. Digits further left of the point add 1, 2, ... counters.",
    example: "0.137 10^100",
    credit: "Guy and Smith",
    build: |request| by_code(request.required("a code")?),
};

pub(super) const KAYLES: GameInfo = GameInfo {
    name: "kayles",
    usage: "kayles HEAP...",
    summary: "knock down one pin or two neighbours in a row (0.77)",
    rules: "Each heap is a row of pins. A move knocks down one pin or two neighbouring pins, which may \
            leave two rows.",
    example: "kayles 17",
    credit: "Dudeney; solved by Guy and Smith",
    build: |request| named(request, "0.77"),
};

pub(super) const DAWSON_KAYLES: GameInfo = GameInfo {
    name: "dawson-kayles",
    usage: "dawson-kayles HEAP...",
    summary: "knock down two neighbouring pins in a row (0.07)",
    rules: "Each heap is a row of pins. A move knocks down two neighbouring pins, which may leave two rows.",
    example: "dawson-kayles 20",
    credit: "Dawson; solved by Guy and Smith",
    build: |request| named(request, "0.07"),
};

pub(super) const DAWSON_CHESS: GameInfo = GameInfo {
    name: "dawson-chess",
    usage: "dawson-chess HEAP...",
    summary: "take a counter from a row, with its neighbours (0.137)",
    rules: "Each heap is a row of counters. A move takes one counter together with the counters next to \
            it, which may leave two rows.",
    example: "dawson-chess 10",
    credit: "Dawson; solved by Guy and Smith",
    build: |request| named(request, "0.137"),
};

pub(super) const OFFICERS: GameInfo = GameInfo {
    name: "officers",
    usage: "officers HEAP...",
    summary: "take one counter and leave one or two heaps (0.6)",
    rules: "A move takes one counter from a heap of at least two, and may split what is left in two. No \
            period is known.",
    example: "officers 1000",
    credit: "Guy and Smith",
    build: |request| named(request, "0.6"),
};

pub(super) const TREBLECROSS: GameInfo = GameInfo {
    name: "treblecross",
    usage: "treblecross HEAP...",
    summary: "take three neighbouring counters from a row (0.007)",
    rules: "Each heap is a row of counters. A move takes three neighbouring counters, which may leave two \
            rows. The game of marking crosses on an empty strip of n squares, where three in a row wins, \
            is heap n + 2 for n of at least 3. Such a strip may be given as it stands, as in `X..X...`. No period is known.",
    example: "treblecross 30",
    credit: "Guy and Smith",
    build: |request| {
        request.plain(
            TakeAndBreak::new(read(Text::new("0.007"))?)
                .game()
                .facts(|facts| facts.has_crosses = true),
        )
    },
};

fn named(request: &Request<'_>, code: &str) -> Result<Game> {
    request.plain(TakeAndBreak::new(read(Text::new(code))?).game())
}

/// Whether `word` is meant as a code rather than a name.
pub(crate) fn is_code(word: &str) -> bool {
    let is_lone_letter = |before: &str| {
        before.starts_with(|c: char| c.is_ascii_alphabetic())
            && !before[1..].contains(char::is_alphabetic)
    };
    word.starts_with(|c: char| c.is_ascii_digit() || ".{&*".contains(c))
        || word.split_once('.').is_some_and(|(before, _)| is_lone_letter(before))
}

pub(crate) fn by_code(word: Text<'_>) -> Result<Game> {
    let extended = ExtendedCode::read(word)?;
    let game = match extended.plain().map(|code| (code.exceptions(), code)) {
        Some((Some(exceptions), code)) => {
            Game::new(code.to_string(), AllBut::new(exceptions).game())
        }
        Some((None, code)) => Game::new(code.to_string(), TakeAndBreak::new(code).game()),
        None => Game::new(extended.to_string(), Extended(extended).game()),
    };
    Ok(Game { origin: Origin::Code { rules: CODE.rules, usage: CODE.usage }, ..game })
}

/// A hexadecimal code.
fn read(word: Text<'_>) -> Result<Code> {
    ExtendedCode::read(word)?.plain().ok_or_else(|| word.error("this is not a hexadecimal code"))
}

pub(super) struct TakeAndBreak {
    code: Code,
    pattern: MovePattern,
}

/// Lists the splits of `total` into two heaps, the smaller of at most `most` counters.
pub(super) fn push_pairs(total: &Nat, most: Nat, moves: &mut Moves<Nat>) -> Result<()> {
    Nat::ONE.up_to(most).try_for_each(|a| moves.push_sum([a.clone(), total - a]))
}

impl TakeAndBreak {
    pub(super) fn new(code: Code) -> Self {
        Self { pattern: MovePattern::Code(code.clone()), code }
    }
}

impl HeapRules for TakeAndBreak {
    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        for (digit, rest) in self.code.digits_at(heap) {
            if leaves_whole(digit, &rest) {
                moves.push(rest.clone())?;
            }
            if digit & 4 != 0 {
                push_pairs(&rest, &rest / 2, moves)?;
            }
            if digit & 8 != 0 {
                for a in Nat::ONE.up_to(&rest / 3) {
                    let two = &rest - &a;
                    a.clone()
                        .up_to(&two / 2)
                        .try_for_each(|b| moves.push_sum([a.clone(), b.clone(), &two - b]))?;
                }
            }
            moves.poll()?;
        }
        Ok(())
    }

    fn allows(&self, _: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool> {
        Ok(pieces.len() < 4 && self.code.digit_at(taken) >> pieces.len() & 1 == 1)
    }

    fn table(&self, instructions: Instructions) -> Table {
        self.code.table(instructions)
    }

    fn misere_like_nim(&self) -> bool {
        self.code.is_subtraction()
    }

    fn pattern(&self) -> Option<&MovePattern> {
        Some(&self.pattern)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use grundy_core::{Budget, Convention};
    use grundy_engine::heaps::splits;

    use super::*;
    use crate::testing::{Checker, check_moves_lead_to_losses};

    fn random_code(rng: &mut fastrand::Rng, base: u32) -> String {
        let mut digits = |count| (0..count).map(|_| rng.digit(base)).collect::<String>();
        let (fixed, cycle) = (digits(3), digits(2));
        let first = ["0", "0", "0", "4", if base > 8 { "8" } else { "0" }][rng.usize(..5)];
        let cycle = if rng.u32(..4) == 0 {
            format!("[{}]", &cycle[rng.usize(..2)..])
        } else {
            String::new()
        };
        format!("{first}.{}{cycle}", &fixed[rng.usize(..3)..])
    }

    #[test]
    fn small_positions_agree_with_search() {
        let mut rng = fastrand::Rng::with_seed(8);
        let named = ["kayles", "grundy", "lasker", "0.30[3]"].map(String::from);
        let games: Vec<String> =
            (0..60).map(|round| random_code(&mut rng, [8, 16][round % 2])).chain(named).collect();
        for game in games {
            let mut checker = Checker::default();
            checker.check(&format!("{game} {}", rng.u32(..10)));
            checker.check(&format!("{game} {} {}", rng.u32(..6), rng.u32(..6)));
            checker.check(&format!(
                "{game} {} + nim {} + subtract:2,3 4",
                rng.u32(..7),
                rng.u32(..3)
            ));
        }
    }

    /// The values by the mex rule alone.
    fn plain_values(code: &Code, len: usize) -> Vec<u32> {
        let mut values: Vec<u32> = Vec::new();
        for heap in 0..len {
            let mut options = Vec::new();
            let visit = |parts: &[usize]| {
                options.push(parts.iter().fold(0, |sum, &part| sum ^ values[part]));
                Ok(())
            };
            code.each_option(heap, visit).unwrap();
            values.push(grundy_core::number::mex(options.into_iter(), &mut Vec::new()));
        }
        values
    }

    #[test]
    fn tables_and_proved_periods_give_the_plain_values() {
        let mut rng = fastrand::Rng::with_seed(9);
        let mut proved = [0, 0];
        for round in 0..240 {
            let code = read(Text::new(&random_code(&mut rng, [8, 16][round % 2]))).unwrap();
            let plain = plain_values(&code, if code.is_finite() { 260 } else { 70 });
            let mut table = code.table(Instructions::Auto);
            for (heap, &value) in plain.iter().enumerate() {
                assert_eq!(
                    table.value(&heap.into(), &Budget::unlimited()).unwrap(),
                    u64::from(value),
                    "{code} at {heap}"
                );
            }
            if let Some(period) = table.period() {
                proved[usize::from(period.saltus > 0)] += 1;
            }
        }
        assert!(proved[0] > 40 && proved[1] > 10, "{proved:?}");
    }

    #[test]
    fn splits_found_through_a_period_are_the_plain_ones() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(10), Budget::unlimited());
        for word in [
            "0.77", "0.137", "0.4", "0.26", "4.7", "0.8", "0.28", "0.9C", "0.B", "0.F", "0.0B",
            "0.18",
        ] {
            let mut table = read(Text::new(word)).unwrap().table(Instructions::Auto);
            table.reach(&Nat::new(2000), &budget).unwrap();
            for round in 0..8 {
                let (total, parts) = (rng.u64(401..520), 2 + round % 2);
                let value = |heap: u64| table.get(&heap.into());
                let target = value(rng.u64(1..total)) ^ value(rng.u64(..9));
                let firsts = if parts == 2 { 0..1 } else { 1..total / 3 + 1 };
                let plain: BTreeSet<Vec<Nat>> = firsts
                    .flat_map(|a| (a.max(1)..=(total - a) / 2).map(move |b| [a, b, total - a - b]))
                    .filter(|&[a, b, c]| value(a) ^ value(b) ^ value(c) == target)
                    .map(|split| split[3 - parts..].iter().map(|&part| part.into()).collect())
                    .collect();
                let all =
                    splits::with_value(&table, &total.into(), parts, &target, 1 << 20, &budget)
                        .unwrap();
                assert_eq!(all.count, Some(plain.len().into()), "{word} {total} {parts}");
                assert_eq!(BTreeSet::from_iter(all.moves), plain, "{word} {total} {parts}");
                let few =
                    splits::with_value(&table, &total.into(), parts, &target, 2, &budget).unwrap();
                assert_eq!(few.moves.len(), plain.len().min(2));
                assert!(few.count.is_none_or(|count| count == plain.len() as u64));
            }
        }
    }

    #[test]
    fn huge_heaps_have_sound_moves() {
        let mut rng = fastrand::Rng::with_seed(11);
        for game in ["kayles", "dawson-chess", "0.156", "lasker", "0.8", "0.28", "0.9C"] {
            for _ in 0..3 {
                let line = format!("{game} 10^100+{} 10^99+{} 5", rng.u32(..), rng.u32(..));
                check_moves_lead_to_losses(&line, Convention::Normal);
            }
        }
    }
}
