//! A table of coloured tiles, some of them marked. Where cells are smaller than a pixel, a tile
//! shows the first of its cells, and is marked if any of them is.

use grundy_core::Result;

use super::canvas::{Area, Canvas, Colour, LEFT, TOP, blend, grouped, ticks};

const SHADES: usize = 120;
/// The width of the key.
const KEY: f64 = 190.0;
/// The least size at which a tile is drawn with its text.
const LEGIBLE: f64 = 15.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Tile {
    pub(super) shade: Option<f64>,
    pub(super) is_marked: bool,
    /// Empty for a tile past the end.
    pub(super) text: String,
}

#[derive(Clone, Debug)]
pub(super) struct Tiles {
    from: u64,
    /// Whether both axes are heaps. If not, the heaps run along each row in turn from the top.
    is_square: bool,
    count: u64,
    /// The columns and rows of cells, and those of tiles.
    cells: [u64; 2],
    size: [u64; 2],
    area: Area,
    tiles: Vec<Tile>,
    mark_name: &'static str,
    pub(super) scale_name: &'static str,
}

fn colour(share: f64) -> Colour {
    colorous::VIRIDIS.eval_continuous(share).as_array()
}

impl Tiles {
    /// `side` by `side` pairs of heaps, each from `from` on.
    pub(super) fn square(from: u64, side: u64, mark_name: &'static str) -> Self {
        Self::new(from, true, side, side * side, mark_name)
    }

    /// `count` heaps from `from` on, in rows of `width`.
    pub(super) fn wrapped(from: u64, width: u64, count: u64, mark_name: &'static str) -> Self {
        Self::new(from, false, width, count, mark_name)
    }

    fn new(from: u64, is_square: bool, width: u64, count: u64, mark_name: &'static str) -> Self {
        let cells = [width, count.div_ceil(width)];
        let room = if is_square { [720, 720] } else { [1000, 600] };
        let size = [0, 1].map(|axis| cells[axis].min(room[axis]));
        let [width, height] = [0, 1].map(|axis| (size[axis] as f64 * 44.0).min(room[axis] as f64));
        let (area, tiles) = (
            Area { x: LEFT, y: TOP, width, height },
            vec![Tile::default(); (size[0] * size[1]) as usize],
        );
        Self { from, is_square, count, cells, size, area, tiles, mark_name, scale_name: "value" }
    }

    fn tile(&mut self, column: u64, row: u64) -> &mut Tile {
        let bin = |at: u64, axis: usize| {
            u128::from(at) * u128::from(self.size[axis]) / u128::from(self.cells[axis])
        };
        let at = bin(row, 1) * u128::from(self.size[0]) + bin(column, 0);
        &mut self.tiles[at as usize]
    }

    pub(super) fn mark(&mut self, column: u64, row: u64) {
        self.tile(column, row).is_marked = true;
    }

    pub(super) fn set(&mut self, column: u64, row: u64, cell: Tile) {
        let tile = self.tile(column, row);
        let is_marked = tile.is_marked || cell.is_marked;
        if tile.text.is_empty() {
            *tile = cell;
        }
        tile.is_marked = is_marked;
    }

    /// Asks for just the cells that are shown.
    pub(super) fn fill(&mut self, mut cell: impl FnMut(u64, u64) -> Result<Tile>) -> Result<()> {
        let (cells, size) = (self.cells.map(u128::from), self.size.map(u128::from));
        let firsts = |axis: usize| {
            (0..size[axis]).map(move |at| (at * cells[axis]).div_ceil(size[axis]) as u64)
        };
        for (column, row) in firsts(1).flat_map(|row| firsts(0).map(move |column| (column, row))) {
            if row * self.cells[0] + column < self.count {
                self.set(column, row, cell(column, row)?);
            }
        }
        Ok(())
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) -> [f64; 2] {
        let is_narrow = canvas.lacks(self.area.x + self.area.width + KEY);
        let area = canvas.fit(
            self.area,
            self.from + if self.is_square { self.cells[0] } else { self.count },
            KEY,
        );
        let shrunk = area.height * area.width / self.area.width;
        let area = Area {
            height: if self.is_square {
                shrunk
            } else {
                shrunk.max(area.height.min(20.0 * self.size[1] as f64))
            },
            ..area
        };
        let (theme, columns) = (canvas.theme, self.size[0] as usize);
        let shades = self.tiles.iter().filter_map(|tile| tile.shade);
        let range = shades.clone().reduce(f64::min).zip(shades.reduce(f64::max));
        let share = |tile: &Tile| {
            range.zip(tile.shade).map(|((low, high), at)| (at - low) / (high - low).max(1.0))
        };
        let mut rows: Vec<&[Tile]> = self.tiles.chunks(columns).collect();
        if self.is_square {
            rows.reverse();
        }
        let [width, height] = [area.width / columns as f64, area.height / rows.len() as f64];
        let shown = || rows.iter().copied().flatten().enumerate();
        let centre = |at: usize| {
            [
                area.x + width * ((at % columns) as f64 + 0.5),
                area.y + height * ((at / columns) as f64 + 0.5),
            ]
        };
        if width.min(height) >= LEGIBLE {
            let longest = self.tiles.iter().map(|tile| tile.text.len()).max().unwrap_or(1);
            let size = (0.55 * height).min(1.35 * width / longest as f64).min(15.0);
            for (at, tile) in shown().filter(|(_, tile)| !tile.text.is_empty()) {
                let ([x, y], (width, height)) = (centre(at), (width - 1.0, height - 1.0));
                let (fill, ink) = match share(tile) {
                    _ if tile.is_marked => (theme.mark, [255; 3]),
                    Some(share) => (colour(share), if share < 0.55 { [255; 3] } else { [0; 3] }),
                    None => (theme.rule, theme.ink),
                };
                canvas.rectangle(
                    Area { x: x - width / 2.0, y: y - height / 2.0, width, height },
                    fill,
                );
                if size >= if is_narrow { 10.0 } else { 7.0 } {
                    canvas.text([x, y], "middle", size, ink, &tile.text);
                }
            }
        } else {
            let mut palette = vec![theme.paper, theme.mark, theme.rule];
            let shades = || (0..=SHADES).map(|at| colour(at as f64 / SHADES as f64));
            palette.extend(shades());
            // Where most tiles are marked, their values must still show.
            palette.extend(shades().map(|shade| blend(theme.mark, shade, 0.3)));
            let index = |(_, tile): (_, &Tile)| match (share(tile), tile.is_marked) {
                (Some(share), true) if !self.is_square => {
                    (4 + SHADES) as u8 + (share * SHADES as f64) as u8
                }
                (_, true) => 1,
                (Some(share), _) => 3 + (share * SHADES as f64) as u8,
                (None, _) => 2 * u8::from(!tile.text.is_empty()),
            };
            canvas.image(area, columns, &shown().map(index).collect::<Vec<_>>(), &palette);
            // A few marks of a pixel each would be lost.
            let is_sparse = |row: &&[Tile]| row.iter().filter(|tile| tile.is_marked).count() <= 8;
            let sparse: Vec<bool> = rows.iter().map(is_sparse).collect();
            let lone = shown().filter(|&(at, tile)| tile.is_marked && sparse[at / columns]);
            if width.min(height) < 3.0 {
                canvas.dots(lone.map(|(at, _)| centre(at)), 3.5, theme.mark);
            }
        }
        self.draw_axes(canvas, area);
        if is_narrow {
            let below = area.y + area.height + 62.0;
            self.draw_key(canvas, [area.x.min(48.0), below], range);
            return [f64::INFINITY, below + if range.is_some() { 180.0 } else { 24.0 }];
        }
        self.draw_key(canvas, [area.x + area.width + 24.0, area.y], range);
        [area.x + area.width + KEY, area.y + area.height.max(170.0) + 62.0]
    }

    fn draw_axes(&self, canvas: &mut Canvas, area: Area) {
        let [columns, rows] = self.cells;
        let first = if self.is_square { self.from } else { 0 };
        let most = (area.width / (9 * grouped(first + columns).len() + 16) as f64) as u64;
        for at in ticks(first, first + columns - 1, most.min(24)) {
            let x = area.x + area.width * ((at - first) as f64 + 0.5) / columns as f64;
            canvas.label([x, area.y + area.height + 16.0], "middle", &grouped(at));
        }
        for at in ticks(first, first + rows - 1, ((area.height / 26.0) as u64).min(24)) {
            let down = area.height * ((at - first) as f64 + 0.5) / rows as f64;
            let (y, heap) = if self.is_square {
                (area.y + area.height - down, at)
            } else {
                (area.y + down, self.from + at * columns)
            };
            canvas.label([area.x - 8.0, y], "end", &grouped(heap));
        }
        canvas.axes(
            area,
            if self.is_square {
                ["second heap", "first heap"]
            } else {
                ["place in the row", "first heap"]
            },
        );
    }

    fn draw_key(&self, canvas: &mut Canvas, [x, y]: [f64; 2], range: Option<(f64, f64)>) {
        canvas.rectangle(Area { x, y, width: 14.0, height: 14.0 }, canvas.theme.mark);
        canvas.label([x + 22.0, y + 7.0], "start", self.mark_name);
        let Some((low, high)) = range else { return };
        canvas.label([x, y + 42.0], "start", self.scale_name);
        let palette: Vec<Colour> =
            (0..=SHADES).map(|at| colour(at as f64 / SHADES as f64)).collect();
        let pixels: Vec<u8> = (1..=SHADES as u8).rev().collect();
        canvas.image(Area { x, y: y + 58.0, width: 14.0, height: 110.0 }, 1, &pixels, &palette);
        canvas.label([x + 22.0, y + 64.0], "start", &high.to_string());
        canvas.label([x + 22.0, y + 162.0], "start", &low.to_string());
    }
}
