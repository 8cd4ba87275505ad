//! Chomp. A bar whose positions all fit in memory is solved by a table of them, and a larger one
//! by search. Hooks and rectangles have theorems.

mod lattice;
#[cfg(test)]
mod tests;

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Convention, Outcome, Result, Value, parse};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};
use smallvec::SmallVec;

use self::lattice::{Lattice, Sieve, ValueTable};
use crate::game::rectangle::MAX_DRAWN;
use crate::game::{
    Builder, Context, Definition, Description, Drills, Explanation, Facts, GameInfo, Look, Looks,
    Mark, Method, PartOptions, Query, Sample, Step, Surface, Theorem, Valued, Values, Verdict,
    rectangle,
};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "chomp",
    usage: "chomp ROW...",
    summary: "bite a corner off a bar of chocolate",
    rules: "A move takes a cell of the bar, with every cell that is neither above it nor to its left. The top left \
            cell is poisoned and cannot be taken, so `1x1` has value 0. A bar is `5x7`, for 5 rows of 7, or the \
            lengths of its rows from the top, as in `5 5 3`. It has at most 10000 rows and columns.",
    example: "chomp 4x7",
    credit: "Schuh and Gale",
    build: |request| request.plain(Chomp.game()),
};

const MAX_SIDE: usize = 10_000;
/// A bar with this many positions takes only a moment.
const SMALL: u64 = 200_000;
/// Unless the value is wanted, a rectangle's winning move is sought among this many positions.
const AFFORDABLE: u64 = 1 << 30;
/// No table is filled that would take days.
const MAX_TABLE: u64 = 1 << 42;

const HOOK: Method = Method::Theorem("hook");
const STEALING: Method = Method::Theorem("strategy-stealing");

struct Chomp;

/// The lengths of the rows, from the top. There is at least one, and none is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Bar(SmallVec<[u16; 16]>);

/// The last tables that were filled. They also serve every smaller bar.
#[derive(Default)]
struct Tables {
    values: Option<ValueTable>,
    /// One for each convention.
    sieves: [Option<Sieve>; 2],
}

impl Bar {
    fn width(&self) -> usize {
        self.0[0].into()
    }

    fn cells(&self) -> u32 {
        self.0.iter().map(|&length| u32::from(length)).sum()
    }

    fn is_rectangle(&self) -> bool {
        self.0.last() == self.0.first()
    }

    /// The lengths of the two arms, if the bar is only its first row and column.
    fn hook(&self) -> Option<[u32; 2]> {
        let is_hook = self.0.get(1).is_none_or(|&length| length == 1);
        is_hook.then(|| [self.width() as u32 - 1, self.0.len() as u32 - 1])
    }

    fn bite(&self, [row, column]: [usize; 2]) -> Self {
        let mut rows =
            SmallVec::from_slice(&self.0[..if column == 0 { row } else { self.0.len() }]);
        rows[row..].iter_mut().for_each(|length| *length = (column as u16).min(*length));
        Self(rows)
    }

    /// Every move, the largest bites of each row first.
    fn options(&self) -> impl Iterator<Item = Self> {
        let rows = self.0.iter().enumerate();
        let cells =
            rows.flat_map(|(row, &length)| (0..length.into()).map(move |column| [row, column]));
        cells.skip(1).map(|cell| self.bite(cell))
    }

    fn transpose(&self) -> Self {
        let height = |column| self.0.partition_point(|&length| length > column) as u16;
        Self((0..self.0[0]).map(height).collect())
    }

    /// The winning move that a theorem names, if this is a rectangle other than the corner alone.
    fn opening(&self) -> Option<Self> {
        match (self.0.len(), self.width()) {
            (1, _) => Some(self.bite([0, 1])),
            (_, 1) => Some(self.bite([1, 0])),
            (rows, columns) if rows == columns => Some(self.bite([1, 1])),
            (rows, columns) if rows.min(columns) == 2 => Some(self.bite([rows - 1, columns - 1])),
            _ => None,
        }
    }

    /// Whether strategy stealing is all that `query` can be given without a long search.
    fn is_for_stealing(&self, query: Query) -> bool {
        let is_rectangle = self.is_rectangle() && self.cells() > 1;
        let needs_no_table = || query.moves == 0 || Lattice::new(&self.0, AFFORDABLE).is_none();
        is_rectangle && query.convention == Convention::Normal && !query.value && needs_no_table()
    }
}

impl Chomp {
    fn game(self) -> Builder<Self> {
        let facts = Facts { board: true, ..Facts::default() };
        Builder::new(self, facts).own_search().theorem().values().looks().drills()
    }
}

impl Ruleset for Chomp {
    type Position = Bar;

    fn moves(&self, bar: &Bar, moves: &mut Moves<Bar>) -> Result<()> {
        moves.foresee(&Nat::from(bar.cells() - 1))?;
        bar.options().try_for_each(|option| moves.push(option))
    }

    fn heap_bytes(&self, Bar(rows): &Bar) -> usize {
        if rows.spilled() { 16 + size_of_val(&rows[..]) } else { 0 }
    }

    fn reduce(&self, bar: Bar, _: Convention, parts: &mut Vec<Bar>) {
        parts.push(match bar.0.len().cmp(&bar.width()) {
            std::cmp::Ordering::Less => bar,
            std::cmp::Ordering::Greater => bar.transpose(),
            std::cmp::Ordering::Equal => Bar(bar.transpose().0.max(bar.0)),
        });
    }

    fn cost(&self, bar: &Bar) -> u32 {
        bar.cells()
    }

    /// The outline, with a 1 for each step up and a 0 for each step to the right.
    fn key(&self, bar: &Bar) -> Option<u128> {
        let steps =
            bar.0.iter().rev().enumerate().map(|(up, &length)| 1 << (up + usize::from(length)));
        (bar.0.len() + bar.width() <= 128).then(|| steps.sum())
    }

    fn known_value(&self, bar: &Bar) -> Option<u32> {
        bar.hook().map(|[across, down]| across ^ down)
    }

    fn known_outcome(&self, bar: &Bar, convention: Convention) -> Option<Outcome> {
        match bar.hook() {
            Some([a, b]) => Some(Outcome::of_nim(Some((a ^ b).into()), a.max(b) > 1, convention)),
            None => (bar.is_rectangle() && convention == Convention::Normal).then_some(Outcome::N),
        }
    }
}

impl Definition<Bar> for Chomp {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Bar>> {
        let side = |size: &Nat, word: Text<'_>| {
            if *size > MAX_SIDE as u64 {
                Err(word.error(format!("a bar may have at most {MAX_SIDE} rows and columns")))
            } else {
                Ok(size.at_most(MAX_SIDE) as u16)
            }
        };
        if let Some(&word) = words.iter().find(|word| rectangle::is_size(word)) {
            let [rows, columns] = rectangle::read(word)?;
            if words.len() > 1 {
                let error =
                    word.error(format!("{} is a whole bar, so it must stand alone", word.quoted()));
                return Err(error.with_hint("write a sum of bars as in `chomp 2x3 + chomp 3x4`"));
            }
            return Ok(vec![Bar(SmallVec::from_elem(
                side(&columns, word)?,
                side(&rows, word)?.into(),
            ))]);
        }
        let mut rows: SmallVec<[u16; 16]> = SmallVec::new();
        for (number, &word) in (1u64..).zip(words) {
            side(&number.into(), word)?;
            let length = side(&parse::natural(word)?, word)?;
            if rows.last().is_some_and(|&above| above < length) {
                let error = word.error("this row is longer than the one above it");
                return Err(error.with_hint("give the longest row first, as in `5 5 3`"));
            }
            rows.push(length);
        }
        rows.retain(|length| *length > 0);
        match words.first() {
            None => Err(end
                .error("the bar is missing")
                .with_hint("write `5x7`, or row lengths such as `5 5 3`")),
            Some(word) if rows.is_empty() => {
                Err(word.error("the first row holds the poisoned cell, so it cannot be empty"))
            }
            Some(_) => Ok(vec![Bar(rows)]),
        }
    }

    fn write(&self, bars: &[Bar]) -> Vec<String> {
        match &bars[0] {
            bar if bar.is_rectangle() && bar.0.len() > MAX_DRAWN => {
                vec![format!("{}x{}", bar.0.len(), bar.width())]
            }
            bar => bar.0.iter().map(u16::to_string).collect(),
        }
    }

    fn describe(&self, bars: &[Bar], step: &Step<Bar>) -> Description {
        let (Bar(before), Bar(after)) = (&bars[0], &step.to[0]);
        let row = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        let cell = rectangle::name([row, after.get(row).map_or(0, |&length| length.into())]);
        Description { text: format!("bite at {cell}"), short: Some(cell) }
    }
}

impl Theorem<Bar> for Chomp {
    fn decide(
        &self,
        bars: &[Bar],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Bar>>> {
        let (bar, mut winning) = (&bars[0], Found::new(query.moves));
        let step = |to| Step { index: 0, to: vec![to] };
        let is_valued =
            query.convention == Convention::Normal && (query.value || self.is_small(bar));
        if is_valued || bar.hook().is_some() {
            return Ok(None);
        }
        if bar.is_for_stealing(query) {
            winning.add_many(None, bar.opening().map(step).into_iter());
            return Ok(Some(Verdict {
                outcome: Outcome::N,
                value: None,
                winning,
                method: STEALING,
            }));
        }
        let kept = &mut cx.cache.get::<Tables>().sieves[query.convention as usize];
        let sieve = match kept.take().filter(|sieve| sieve.is_lost(&bar.0).is_some()) {
            Some(sieve) => kept.insert(sieve),
            None => {
                match Lattice::new(&bar.0, cx.budget.free_memory().saturating_mul(7).min(MAX_TABLE))
                {
                    Some(lattice) => kept.insert(Sieve::new(lattice, query.convention, cx.budget)?),
                    None => return Ok(None),
                }
            }
        };
        let is_lost = |bar: &Bar| sieve.is_lost(&bar.0) == Some(true);
        if query.moves > 0 {
            bar.options().filter(is_lost).for_each(|option| winning.add(|| step(option)));
        }
        Ok(Some(Verdict {
            outcome: Outcome::lost_if(is_lost(bar)),
            value: None,
            winning,
            method: Method::Sieve,
        }))
    }

    fn explain(
        &self,
        bars: &[Bar],
        query: Query,
        _: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let bar = &bars[0];
        if !bar.is_for_stealing(query) {
            out.say(
                "A bar is won exactly when some bite leaves a lost bar. Going up from the poisoned cell alone, each lost \
                 bar marks as won every bar that one bite turns into it, and a bar that is never marked is lost.",
            );
            return Ok(());
        }
        out.say(
            "The player to move wins every rectangle larger than one cell. If taking just the last cell loses, the \
             opponent has a winning reply. But that reply takes the last cell too, so it could have been played first.",
        );
        out.say(match bar.opening() {
            Some(_) if bar.0.len() == bar.width() => "On a square, leave two equal arms and then copy each move on the other arm.",
            Some(_) => "On a bar two cells across, keep one of its two lines exactly one cell longer than the other.",
            None => "This proof steals a strategy, so it names no move.",
        });
        Ok(())
    }

    fn is_small(&self, bar: &Bar) -> bool {
        bar.cells() <= 2000 && Lattice::new(&bar.0, SMALL).is_some()
    }
}

impl Values<Bar> for Chomp {
    fn value(&self, bar: &Bar, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        if let Some(value) = self.known_value(bar) {
            return Ok(Some((Nat::from(value).into(), HOOK)));
        }
        let kept = &mut cx.cache.get::<Tables>().values;
        let values = match kept.take().filter(|values| values.get(&bar.0).is_some()) {
            Some(values) => kept.insert(values),
            None => match Lattice::new(&bar.0, (cx.budget.free_memory() / 2).min(MAX_TABLE)) {
                Some(lattice) if bar.cells() <= u16::MAX.into() => {
                    kept.insert(ValueTable::new(lattice, cx.budget)?)
                }
                _ => return Ok(None),
            },
        };
        Ok(values.get(&bar.0).map(|value| (Nat::from(u32::from(value)).into(), Method::Table)))
    }

    fn moves_to(
        &self,
        bar: &Bar,
        target: &Value,
        limit: usize,
        _: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Bar>>> {
        let (Some([across, down]), Some(target)) = (bar.hook(), target.to_u64()) else {
            return Ok(None);
        };
        let shorten = |arm: u32, other: u32| {
            let length = target ^ u64::from(other);
            (length < arm.into()).then(|| length as usize + 1)
        };
        let bites = [
            shorten(across, down).map(|column| [0, column]),
            shorten(down, across).map(|row| [row, 0]),
        ];
        let mut found = Found::new(limit);
        bites.into_iter().flatten().for_each(|cell| found.add(|| vec![bar.bite(cell)]));
        Ok(Some(found))
    }

    fn explain_value(&self, bar: &Bar, _: &mut Context<'_>, out: &mut Explanation) -> Result<()> {
        if let Some([across, down]) = bar.hook() {
            out.say(format!(
                "Only the first row and column are left, and a bite shortens one of them. So they are two Nim heaps, \
                 of {across} and {down}, and the value is {across} xor {down} = {}.",
                across ^ down
            ));
        }
        Ok(())
    }
}

impl Looks<Bar> for Chomp {
    fn look(&self, bar: &Bar) -> Option<Look> {
        if bar.0.len().max(bar.width()) > MAX_DRAWN {
            return None;
        }
        let mut rows: Vec<_> = bar.0.iter().map(|&len| vec![Mark::Piece; len.into()]).collect();
        rows[0][0] = Mark::Poison;
        Some(Look::Cells(Surface::Bar, rows))
    }
}

impl Drills<Bar> for Chomp {
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<Bar> {
        let mut rows: SmallVec<_> =
            (0..2 + level / 3).map(|_| rng.u64(1..=3 + level as u64) as u16).collect();
        rows.sort_unstable_by(|a: &u16, b| b.cmp(a));
        Sample { parts: vec![Bar(rows)], moves: 0 }
    }
}
