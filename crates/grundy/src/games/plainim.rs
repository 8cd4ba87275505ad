//! Plainim: Nim in disguise, each row of chips being a heap written in binary.

use grundy_core::number::Nat;
use grundy_core::text::{Text, is_punctuation};
use grundy_core::{Outcome, Result, Value, parse};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};
use num_bigint::BigUint;

use crate::game::{
    Builder, Context, Definition, Description, Drills, Explanation, Facts, GameInfo, Legality,
    Look, Looks, Mark, PartOptions, Query, Sample, Step, Surface, Theorem, Valued, Values, Verdict,
    rectangle,
};
use crate::theory::columns;

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "plainim",
    usage: "plainim ROW...",
    summary: "lift a chip, and change the squares to its right",
    rules: "The rows have one width, and each is written with `1` for a chip and `0` for an empty square. A move lifts \
            one chip, and may then fill or clear any squares to its right in that row.",
    example: "plainim 011 100 101",
    credit: "Bogomolny",
    build: |request| request.plain(Plainim.game()),
};

struct Plainim;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Row {
    chips: Nat,
    width: usize,
}

impl Row {
    fn with(&self, chips: Nat) -> Self {
        Self { chips, width: self.width }
    }

    fn word(&self) -> String {
        let digits = self.chips.big().to_str_radix(2);
        "0".repeat(self.width - digits.len()) + &digits
    }
}

fn heaps(rows: &[Row]) -> Vec<Nat> {
    rows.iter().map(|row| row.chips.clone()).collect()
}

impl Plainim {
    fn game(self) -> Builder<Self> {
        let facts = Facts {
            keeps_commas: true,
            misere_like_nim: true,
            is_nim: true,
            digits_draw: true,
            ..Facts::default()
        };
        Builder::new(self, facts).theorem().values().looks().legality().drills()
    }
}

impl Ruleset for Plainim {
    type Position = Row;

    fn moves(&self, row: &Row, moves: &mut Moves<Row>) -> Result<()> {
        crate::game::heaps::lower(&row.chips, moves, |chips| row.with(chips))
    }

    fn heap_bytes(&self, row: &Row) -> usize {
        row.chips.heap_bytes()
    }
}

impl Definition<Row> for Plainim {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Row>> {
        let rows: Vec<_> = words.iter().flat_map(|word| word.pieces(is_punctuation)).collect();
        let advice = "write each row with 1 for a chip and 0 for none, as in `011 100 101`";
        let width =
            rows.first().ok_or_else(|| end.error("the rows are missing").with_hint(advice))?.len();
        let read = |row: &Text<'_>| {
            if let Some(at) = row.find(|c| c != '0' && c != '1') {
                let culprit = row.char_at(at);
                return Err(culprit
                    .error(format!("{} is not 0 or 1", culprit.quoted()))
                    .with_hint(advice));
            }
            if row.len() != width {
                let message =
                    format!("this row has width {}, and the first has {width}", row.len());
                return Err(row
                    .error(message)
                    .with_hint("pad the shorter rows with zeros on the left"));
            }
            if width as u64 > parse::MAX_BITS {
                return Err(
                    row.error(format!("a row may have at most {} squares", parse::MAX_BITS))
                );
            }
            Ok(Row {
                chips: BigUint::parse_bytes(row.as_bytes(), 2).unwrap_or_default().into(),
                width,
            })
        };
        rows.iter().map(read).collect()
    }

    fn write(&self, rows: &[Row]) -> Vec<String> {
        rows.iter().map(Row::word).collect()
    }

    fn describe(&self, rows: &[Row], Step { index, to }: &Step<Row>) -> Description {
        let square = to[0].width + 1 - (&rows[*index].chips ^ &to[0].chips).bits() as usize;
        let (row, word) = (index + 1, to[0].word());
        Description {
            text: format!(
                "lift the chip on square {square} of row {row}, and leave the row as {word}"
            ),
            short: Some(format!("{row}:{word}")),
        }
    }
}

impl Theorem<Row> for Plainim {
    fn decide(
        &self,
        rows: &[Row],
        query: Query,
        _: &mut Context<'_>,
    ) -> Result<Option<Verdict<Row>>> {
        let (outcome, sum, targets) = columns::bouton(&heaps(rows), query);
        let winning =
            targets.map(|(index, chips)| Step { index, to: vec![rows[index].with(chips)] });
        Ok(Some(Verdict {
            outcome,
            value: sum.map(Value::from),
            winning,
            method: columns::NIM_SUM,
        }))
    }

    fn explain(
        &self,
        rows: &[Row],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        out.say(
            "Read each row as a binary number. Lifting a chip and changing squares to its right makes that number \
             smaller, and can make it any smaller number, so the rows are Nim heaps.",
        );
        let heaps = heaps(rows);
        let lost = columns::bouton(&heaps, query).0 == Outcome::P;
        columns::explain_balance(&heaps, 2, query.convention, lost, cx.budget, out)
    }
}

impl Values<Row> for Plainim {
    fn value(&self, row: &Row, _: &mut Context<'_>) -> Result<Option<Valued>> {
        Ok(Some((row.chips.clone().into(), columns::NIM_SUM)))
    }

    fn moves_to(
        &self,
        row: &Row,
        target: &Value,
        limit: usize,
        _: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Row>>> {
        let mut found = Found::new(limit);
        if let Some(target) = target.finite().filter(|&target| *target < row.chips) {
            found.add(|| vec![row.with(target.clone())]);
        }
        Ok(Some(found))
    }
}

impl Looks<Row> for Plainim {
    fn look(&self, row: &Row) -> Option<Look> {
        let mark = |place| if row.chips.bit(place) { Mark::Piece } else { Mark::Empty };
        let marks = || (0..row.width as u64).rev().map(mark).collect();
        (row.width <= rectangle::MAX_DRAWN).then(|| Look::Cells(Surface::Chips, vec![marks()]))
    }
}

impl Legality<Row> for Plainim {
    fn reach(&self, row: &Row, wanted: &[Row]) -> Result<Option<Vec<Row>>> {
        let is_legal = matches!(wanted, [to] if to.width == row.width && to.chips < row.chips);
        Ok(is_legal.then(|| wanted.to_vec()))
    }
}

impl Drills<Row> for Plainim {
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<Row> {
        let width = 3 + level / 2;
        let row = |_| Row { chips: rng.u32(1..1 << width).into(), width };
        Sample { parts: (0..2 + level.div_ceil(3)).map(row).collect(), moves: 0 }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Checker;

    #[test]
    fn agrees_with_search() {
        let (mut rng, mut checker) = (fastrand::Rng::with_seed(34), Checker::default());
        for _ in 0..40 {
            let rows = [8, 8, 2].map(|below| format!("{:03b}", rng.u8(..below)));
            checker.check(&format!("plainim {}", rows.join(" ")));
            checker.check(&format!("plainim {} + nim {}", rows[0], rng.u8(..5)));
        }
    }
}
