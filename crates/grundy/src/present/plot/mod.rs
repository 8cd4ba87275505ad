//! Pictures of values, as SVG. Whatever is too fine to draw shape by shape is binned into one
//! embedded image, so a picture's size does not grow with the data.

mod canvas;
mod diagram;
mod scatter;
#[cfg(test)]
mod tests;
mod tiles;

use canvas::{Canvas, Theme};
use grundy_core::text::{abridge, counted};
use grundy_core::{Budget, Convention, Error, Outcome, Result};
use grundy_engine::heaps::kernel::sparse_space;
use scatter::Scatter;
use tiles::{Tile, Tiles};

use crate::game::Game;
use crate::query::sequence::{PeriodStatus, Periodicity, Reached, Sequence};
use crate::query::tabulation::{Subject, Tabulation};
use crate::solve::Solver;

/// A picture of a game's values.
///
/// ```
/// use grundy::{Budget, Plot, Sequence};
///
/// let mut kayles = Sequence::new(&"kayles".parse()?)?;
/// let plot = Plot::values(&mut kayles, 0, 100, &Budget::unlimited())?;
/// assert!(plot.svg().starts_with("<svg"));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plot {
    title: String,
    subtitle: String,
    figure: Figure,
}

#[derive(Clone, Debug)]
enum Figure {
    Diagram(diagram::Diagram),
    Scatter(Scatter),
    Tiles(Tiles),
}

/// The most heaps in one picture.
const MAX_HEAPS: u64 = 1 << 32;

/// How many heaps there are from `from` to `to`.
fn span(from: u64, to: u64, most: u64) -> Result<u64> {
    match to.checked_sub(from) {
        None => Err(Error::input(format!("the first heap, {from}, is past the last, {to}"))),
        Some(last) if last < most => Ok(last + 1),
        Some(_) => Err(Error::input(format!("this plot may cover at most {most} heaps"))
            .with_hint("choose a narrower range")),
    }
}

impl Tabulation {
    /// As [`Plot::of`], keeping the values that it computes for [`Tabulation::each`].
    pub fn plot(&mut self, from: u64, to: u64, budget: &Budget) -> Result<Plot> {
        let convention = match self.subject {
            Subject::Outcome(convention) => convention,
            Subject::Value | Subject::Genus => Convention::Normal,
        };
        if let (Some(sequence), Convention::Normal) = (&mut self.sequence, convention) {
            span(from, to, MAX_HEAPS)?;
            match sequence.try_extend_to(to, budget) {
                Reached::All => return Plot::values(sequence, from, to, budget),
                Reached::Part(limit) => return Err(limit),
                Reached::NoNumber => {}
            }
        }
        Plot::map(&self.game, from, to, convention, budget)
    }
}

impl Plot {
    /// The picture that suits `game`: [`Plot::values`] where single heaps have numbers as their
    /// values. Otherwise it is a map with the losing positions marked: of single heaps in rows, or
    /// of the pairs of heaps of a two-heap game, which in normal play are coloured by value.
    pub fn of(
        game: &Game,
        from: u64,
        to: u64,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self> {
        Tabulation::new(game, Subject::Outcome(convention))?.plot(from, to, budget)
    }

    /// The values of heaps `from` to `to` against their sizes. Where a game splits heaps and some
    /// mask leaves under a quarter of them rare, those are marked.
    pub fn values(sequence: &mut Sequence, from: u64, to: u64, budget: &Budget) -> Result<Self> {
        let count = span(from, to, MAX_HEAPS)?;
        sequence.tabulate(to, budget)?;
        let space =
            sequence.splitting_takes().map(|takes| sparse_space(sequence.table.computed(), takes));
        let is_rare = |heap, value| space.is_some_and(|space| space.is_rare(heap, value));
        let (mut largest, mut rare) = (0, 0u64);
        sequence.each(from, to, budget, |heap, value| {
            largest = largest.max(value);
            rare += u64::from(is_rare(heap, value));
        })?;
        let space = space.filter(|_| rare > 0 && 4 * rare < count);
        let mut scatter = Scatter::new(from, count, largest);
        sequence.each(from, to, budget, |heap, value| {
            scatter.add(heap, value, space.is_some() && is_rare(heap, value));
        })?;
        let mut subtitle = format!("The largest value is {}.", canvas::grouped(largest));
        if let Some(space) = space {
            let parity = if space.parity { " with the parity bit" } else { "" };
            let rare = canvas::grouped(rare);
            subtitle += &format!(" Rare heaps under the mask {:#x}{parity}: {rare}.", space.mask);
        }
        let title = format!(
            "{}: {}",
            name(&sequence.game),
            range(["value of heap", "values of heaps"], from, to)
        );
        Ok(Self { title, subtitle, figure: Figure::Scatter(scatter) })
    }

    /// The values in rows as long as the period `found`, or a multiple of it, with the heaps that
    /// break the law marked. Without a period, it is [`Plot::values`] of the heaps computed.
    pub fn period(sequence: &mut Sequence, found: &Periodicity, budget: &Budget) -> Result<Self> {
        let (Some(period @ 1..), Some(start), Some(saltus)) =
            (found.period, found.preperiod, found.saltus)
        else {
            let mut plot = Self::values(sequence, 0, found.computed_to, budget)?;
            plot.subtitle = format!("No period was found. {}", plot.subtitle);
            return Ok(plot);
        };
        // A short period after a long preperiod would make a tall, thin picture.
        let width = match start / period {
            ..40 => period,
            _ => period * (start.isqrt() * 3 / 2).div_ceil(period),
        };
        let rows = start.div_ceil(width).max(1);
        let mut count = width.saturating_mul(rows + (rows / 6).max(3));
        if found.status != PeriodStatus::Proved {
            count = count.min(found.computed_to + 1);
        }
        sequence.tabulate(count - 1, budget)?;
        let value = |heap| i128::from(sequence.get(heap).unwrap_or_default());
        let rise = |heap: u64| i128::from(saltus) * i128::from(heap / period);
        let mut tiles = Tiles::wrapped(0, width, count, "breaks the period");
        let mut meter = budget.meter();
        for heap in 0..start.min(count) {
            meter.spend(8)?;
            let later = heap + (start - heap).div_ceil(period) * period;
            if value(heap) - rise(heap) != value(later) - rise(later) {
                tiles.mark(heap % width, heap / width);
            }
        }
        tiles.fill(|column, row| {
            let heap = row * width + column;
            let shade = (value(heap) - rise(heap)) as f64;
            Ok(Tile { shade: Some(shade), text: value(heap).to_string(), ..Tile::default() })
        })?;
        let (gain, known) = (
            if saltus > 0 { format!(", saltus {saltus}") } else { String::new() },
            match found.status {
                PeriodStatus::Proved => "Proved.".to_owned(),
                _ => format!(
                    "Observed up to heap {}; not proved.",
                    canvas::grouped(found.computed_to)
                ),
            },
        );
        tiles.scale_name = if saltus > 0 { "value less its rise" } else { "value" };
        let [period, start, width] = [period, start, width].map(canvas::grouped);
        Ok(Self {
            title: format!("{}: period {period}{gain}, preperiod {start}", name(&sequence.game)),
            subtitle: format!("{known} Each row has {}.", counted(width, "heap")),
            figure: Figure::Tiles(tiles),
        })
    }

    fn map(
        game: &Game,
        from: u64,
        to: u64,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Self> {
        let is_pair = game.is_grid();
        let count = span(
            from,
            to,
            if is_pair { Tabulation::MAX_SIDE } else { Tabulation::MAX_SIDE.pow(2) },
        )?;
        let width = match count {
            _ if is_pair => count,
            ..=100 => 10,
            101..=400 => 20,
            _ => (count.isqrt() * 3 / 2).next_multiple_of(if count > 10_000 { 100 } else { 10 }),
        };
        let mut tiles = if is_pair {
            Tiles::square(from, count, "losing")
        } else {
            Tiles::wrapped(from, width, count, "losing")
        };
        let mut cell = 0;
        Solver::new().tabulate(game, from, to, convention, budget, |outcome, value| {
            let number = value.and_then(|value| value.to_u64());
            let text = number.map_or(outcome.to_string(), |number| number.to_string());
            let (shade, is_marked) = (number.map(|number| number as f64), outcome == Outcome::P);
            tiles.set(cell % width, cell / width, Tile { shade, is_marked, text });
            cell += 1;
        })?;
        let play = if convention == Convention::Misere { "Misère" } else { "Normal" };
        let what =
            if is_pair { ["a pair of heaps of", "pairs of heaps"] } else { ["heap", "heaps"] };
        Ok(Self {
            title: format!("{}: {}", name(game), range(what, from, to)),
            subtitle: format!("{play} play. The player to move loses from the marked positions."),
            figure: Figure::Tiles(tiles),
        })
    }

    /// The automaton of a law of `game`. If there is none of a size to draw, it shows the small states.
    pub fn formula(
        game: &Game,
        law: &crate::query::formula::Formula,
        budget: &Budget,
    ) -> Result<Self> {
        let Some((relation, radix)) = law.table().filter(|it| it.0.rows().len() <= 64) else {
            let subject = if law.subject == "values" {
                Subject::Value
            } else {
                Subject::Outcome(law.convention)
            };
            return Tabulation::new(game, subject)?.plot(
                0,
                if game.is_grid() { 63 } else { 255 },
                budget,
            );
        };
        let accepts = relation.rows().iter().map(|row| row.accepts).collect();
        let figure = Figure::Diagram(diagram::Diagram {
            accepts,
            arrows: grundy_laws::arrows(&relation, radix),
        });
        let status = if law.status == crate::query::formula::FormulaStatus::Proved {
            "proved"
        } else {
            "only observed"
        };
        let subject = if law.subject == "values" { "The values" } else { "The losing states" };
        let subtitle = format!(
            "{subject}, {status}. The automaton reads {}",
            law.reading().unwrap_or_default()
        );
        Ok(Self { title: name(game), subtitle, figure })
    }

    /// The picture, as a whole SVG file of under 2 MB.
    pub fn svg(&self) -> String {
        self.drawn(false, None)
    }

    /// The same, in either theme and at most `width` pixels wide.
    pub(crate) fn drawn(&self, is_dark: bool, width: Option<f64>) -> String {
        let mut canvas = Canvas::new(if is_dark { Theme::DARK } else { Theme::LIGHT }, width);
        let size = match &self.figure {
            Figure::Diagram(diagram) => diagram.draw(&mut canvas),
            Figure::Scatter(scatter) => scatter.draw(&mut canvas),
            Figure::Tiles(tiles) => tiles.draw(&mut canvas),
        };
        canvas.finish(size, &self.title, &self.subtitle)
    }
}

fn name(game: &Game) -> String {
    abridge(game.name())
}

fn range([one, many]: [&str; 2], from: u64, to: u64) -> String {
    let [first, last] = [from, to].map(canvas::grouped);
    if from == to { format!("{one} {first}") } else { format!("{many} {first} to {last}") }
}
