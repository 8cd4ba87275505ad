//! Values against heap sizes: dots while there are few, and then a density.

use super::canvas::{Area, Canvas, LEFT, TOP, blend, grouped, ticks};

const AREA: Area = Area { x: LEFT, y: TOP, width: 1000.0, height: 440.0 };
/// Up to this many heaps, each gets a dot.
const DOTTED: u64 = 20_000;
/// Rare heaps that are nearer than this many pixels share one dot.
const GRAIN: usize = 3;
const SHADES: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct Scatter {
    from: u64,
    count: u64,
    largest: u64,
    /// The bins across and up, of a pixel or more each.
    size: [usize; 2],
    /// How many common heaps each bin has, and whether it has a rare one, from the bottom row up.
    bins: Vec<(u32, bool)>,
}

/// The bin among `bins` of item `at` among those up to `last`.
fn bin(at: u64, last: u64, bins: usize) -> usize {
    (u128::from(at) * bins as u128 / (u128::from(last) + 1)) as usize
}

impl Scatter {
    pub(super) fn new(from: u64, count: u64, largest: u64) -> Self {
        let size = [count.min(AREA.width as u64), largest.min(AREA.height as u64 - 1) + 1];
        let size = size.map(|bins| bins as usize);
        Self { from, count, largest, size, bins: vec![(0, false); size[0] * size[1]] }
    }

    #[inline]
    pub(super) fn add(&mut self, heap: u64, value: u64, is_rare: bool) {
        let column = bin(heap - self.from, self.count - 1, self.size[0]);
        let (common, rare) =
            &mut self.bins[bin(value, self.largest, self.size[1]) * self.size[0] + column];
        *common += u32::from(!is_rare);
        *rare |= is_rare;
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) -> [f64; 2] {
        let area = canvas.fit(AREA, self.largest, 48.0);
        let area = Area { height: area.height.min(area.width), ..area };
        let (theme, [columns, rows], bottom) = (canvas.theme, self.size, area.y + area.height);
        let last = self.from + self.count - 1;
        for value in ticks(0, self.largest, 10) {
            let y = bottom - area.height * (value as f64 + 0.5) / (self.largest as f64 + 1.0);
            canvas.rectangle(Area { y: y - 0.5, height: 1.0, ..area }, theme.rule);
            canvas.label([area.x - 8.0, y], "end", &grouped(value));
        }
        canvas.rectangle(Area { y: bottom + 4.0, height: 1.0, ..area }, theme.faint);
        for heap in ticks(
            self.from,
            last,
            (area.width as u64 / 9 / (grouped(last).len() as u64 + 1)).clamp(2, 12),
        ) {
            let x = area.x + area.width * ((heap - self.from) as f64 + 0.5) / self.count as f64;
            canvas.rectangle(
                Area { x: x - 0.5, y: bottom + 4.0, width: 1.0, height: 5.0 },
                theme.faint,
            );
            canvas.label([x, bottom + 20.0], "middle", &grouped(heap));
        }
        canvas.axes(area, ["heap", "value"]);

        let centre = |at: usize| {
            let [x, y] = [(at % columns, columns), (at / columns, rows)]
                .map(|(at, of)| (at as f64 + 0.5) / of as f64);
            [area.x + area.width * x, bottom - area.height * y]
        };
        let size =
            (90.0 / (self.count as f64).sqrt()).clamp(2.0, 10.0).min(area.width / 50.0).max(2.0);
        if self.count <= DOTTED {
            canvas.dots(
                (0..self.bins.len()).filter(|&at| self.bins[at].0 > 0).map(centre),
                size,
                theme.data,
            );
        } else {
            let most = f64::from(self.bins.iter().map(|bin| bin.0).max().unwrap_or(0).max(2)).ln();
            let shade = |&(count, _): &(u32, bool)| match count {
                0 => 0,
                _ => 1 + (f64::from(count).ln() / most * (SHADES - 1) as f64) as u8,
            };
            let pixels: Vec<u8> = self.bins.chunks(columns).rev().flatten().map(shade).collect();
            let colour =
                |shade| blend(theme.paper, theme.data, 0.3 + 0.7 * shade as f64 / SHADES as f64);
            canvas.image(area, columns, &pixels, &(0..=SHADES).map(colour).collect::<Vec<_>>());
        }
        let mut taken = std::collections::HashSet::new();
        let rare: Vec<[f64; 2]> = (0..self.bins.len())
            .filter(|&at| self.bins[at].1)
            .map(centre)
            .filter(|at| taken.insert(at.map(|pixel| pixel as usize / GRAIN)))
            .collect();
        // In a narrow picture the key has a line of its own.
        let key = bottom + if area.width < 420.0 && !rare.is_empty() { 64.0 } else { 42.0 };
        if !rare.is_empty() {
            canvas.dots(rare.into_iter(), size.max(3.5), theme.mark);
            for (x, colour, name) in [(150.0, theme.data, "common"), (50.0, theme.mark, "rare")] {
                let x = area.x + area.width - x;
                canvas.dots([[x, key]].into_iter(), 9.0, colour);
                canvas.label([x + 10.0, key], "start", name);
            }
        }
        [area.x + area.width + 48.0, key + 20.0]
    }
}
