//! Sets of cells as bits, and the reductions that search applies to them.
//!
//! A *leaf* is a cell with one free neighbour. Where it lies does not matter, nor how many leaves
//! that neighbour has, so the leaves are removed and the neighbour is *marked*: a marked cell may
//! be covered alone. Two more reductions are Beling's:
//!
//! - An unmarked cell whose neighbours are all marked is removed, since each domino on it could as
//!   well lie on the neighbour's leaf.
//! - If opposite corners of a 2x2 block are unmarked and touch nothing outside it, they serve as
//!   one leaf each for the other two corners.
//!
//! All of these keep the whole tree of moves, so they hold in misère play too.

use grundy_core::{Outcome, Result};
use num_traits::PrimInt;

/// Free cells. Bit `row * stride + column` is a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) cells: u128,
    pub(super) marked: u128,
    pub(super) stride: u8,
    /// The rows and the columns that the cells lie in.
    size: [u8; 2],
    /// What mirror play says of a reduced shape in normal play.
    pub(super) mirror: Option<Outcome>,
}

/// For each stride, the cells of the first column.
static FIRST_COLUMN: [u128; 65] = {
    let mut columns = [0; 65];
    let mut stride = 1;
    while stride < columns.len() {
        let mut bit = 0;
        while bit < 128 {
            columns[stride] |= 1 << bit;
            bit += stride;
        }
        stride += 1;
    }
    columns
};

/// How many rings round the centre have their moves listed before all the others.
const RINGS: usize = 3;

/// A marked cell alone, which is one move.
const STAR: Shape =
    Shape { cells: 1, marked: 1, stride: 8, size: [1, 1], mirror: Some(Outcome::N) };

/// Compiles `$body` once for each kind of [`Grid`], and runs the fastest that holds `$shape`.
macro_rules! in_narrowest_word {
    ($shape:expr, $grid:ident => $body:expr) => {{
        let Shape { cells, marked, stride, .. } = *$shape;
        match (u64::try_from(cells), usize::from(stride)) {
            (Ok(cells), 8) => {
                let $grid = Grid { cells, marked: marked as u64, stride: 8 };
                $body
            }
            (Ok(cells), stride @ ..32) => {
                let $grid = Grid { cells, marked: marked as u64, stride };
                $body
            }
            (_, stride) => {
                let $grid = Grid { cells, marked, stride };
                $body
            }
        }
    }};
}

impl Shape {
    /// A shape with no marks. A single row is stood on end, so that no stride is above 64.
    pub(super) fn new(cells: u128, rows: usize, columns: usize) -> Self {
        let size = if rows == 1 { [columns as u8, 1] } else { [rows as u8, columns as u8] };
        Self { cells, marked: 0, stride: size[1], size, mirror: None }
    }

    /// Gives what each move leaves, from the centre outwards.
    #[inline]
    pub(super) fn try_moves(&self, mut emit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        let [rows, columns] = self.size.map(|side| [(side - 1) / 2, side / 2].map(usize::from));
        let middle = 1u128 << columns[0] | 1 << columns[1];
        let centre =
            rows.iter().fold(0, |all, row| all | middle << (row * usize::from(self.stride)));
        let blank = Self { mirror: None, ..*self };
        in_narrowest_word!(self, grid => {
            grid.try_moves(Word::low(centre), |cells, marked| emit(Self { cells, marked, ..blank }))
        })
    }

    /// Grows with the logarithm of the work that the shape takes to solve.
    #[inline]
    pub(super) fn weight(&self) -> u32 {
        in_narrowest_word!(self, grid => {
            let [east, south] = grid.links();
            let dominoes = east.count_ones() + south.count_ones();
            // Dominoes round a 2x2 block exclude each other, so they add less than as many in a line.
            let blocks = (east & south & east >> grid.stride).count_ones();
            2 * grid.cells.count_ones() + 6 * grid.marked.count_ones() + 3 * dominoes - 2 * blocks
        })
    }

    pub(super) fn is_star(&self) -> bool {
        self.cells == STAR.cells && self.marked == STAR.marked
    }

    #[inline]
    pub(super) fn cover(&self, cells: u128) -> Self {
        Self { cells: self.cells & !cells, marked: self.marked & !cells, mirror: None, ..*self }
    }

    /// Gives the connected pieces that are left after the reductions, each in a form that it shares
    /// with all its images.
    #[inline]
    pub(super) fn reduce(&self, emit: impl FnMut(Self)) {
        in_narrowest_word!(self, grid => grid.reduce(emit))
    }
}

trait Word: PrimInt + Into<u128> {
    const BITS: usize = 8 * size_of::<Self>();

    fn low(bits: u128) -> Self;
}

impl Word for u64 {
    fn low(bits: u128) -> Self {
        bits as Self
    }
}

impl Word for u128 {
    fn low(bits: u128) -> Self {
        bits
    }
}

/// A [`Shape`] in the narrowest word that holds it. The methods are inlined so that a stride of 8,
/// which nearly every piece has, becomes a constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Grid<W> {
    cells: W,
    marked: W,
    stride: usize,
}

impl<W: Word> Grid<W> {
    #[inline(always)]
    fn map(self, change: impl Fn(W) -> W) -> Self {
        Self { cells: change(self.cells), marked: change(self.marked), ..self }
    }

    #[inline(always)]
    fn first_column(self) -> W {
        W::low(FIRST_COLUMN[self.stride])
    }

    #[inline(always)]
    fn neighbours(self, of: W) -> W {
        let inner = !self.first_column();
        (of & inner) >> 1 | of << 1 & inner | of >> self.stride | of << self.stride
    }

    /// The cells that have a neighbour to the east, and those that have one to the south.
    #[inline(always)]
    fn links(self) -> [W; 2] {
        [(self.cells & !self.first_column()) >> 1, self.cells >> self.stride]
            .map(|next| next & self.cells)
    }

    #[inline(always)]
    fn try_moves(self, centre: W, mut emit: impl FnMut(u128, u128) -> Result<()>) -> Result<()> {
        let [east, south] = self.links();
        // The first cell of each move, and how far on its second is.
        let mut kinds = [(east, 1), (south, self.stride), (self.marked, 0)];
        let mut near = centre;
        for reach in 0..=RINGS {
            for (firsts, step) in &mut kinds {
                let mut ring =
                    if reach < RINGS { *firsts & (near | near >> *step) } else { *firsts };
                *firsts = *firsts ^ ring;
                while !ring.is_zero() {
                    let first = ring ^ (ring & (ring - W::one()));
                    let Self { cells, marked, .. } =
                        self.map(|bits| bits & !(first | first << *step));
                    emit(cells.into(), marked.into())?;
                    ring = ring ^ first;
                }
            }
            near = near | self.neighbours(near);
        }
        Ok(())
    }

    #[inline(always)]
    fn prune(self) -> Self {
        let Self { cells, marked, stride } = self;
        let [east, south] = self.links();
        let (west, north) = (east << 1, south << stride);
        let plain = cells & !marked;
        let ends = plain & !(east & west | south & north | (east | west) & (south | north));
        // Of two leaves that form a domino, one stays to carry the mark.
        let leaves = ends & !(east & ends >> 1 | south & ends >> stride);
        let (top, bottom) = (plain & south & !north, (plain & north & !south) >> stride);
        let (left, right) = (east & !west, west & !east);
        let falling = top & left & (bottom & right >> stride) >> 1;
        let rising = (top & right) >> 1 & bottom & left >> stride & !falling;
        let gone = leaves | falling | rising << 1 | (rising | falling << 1) << stride;
        let cells = cells & !gone;
        let marked = marked | self.neighbours(gone) & cells;
        let plain = cells & !marked;
        Self { cells: marked | plain & self.neighbours(plain), marked, stride }
    }

    #[inline(always)]
    fn reduce(self, mut emit: impl FnMut(Shape)) {
        let pruned = self.prune();
        let (Self { cells: all, marked, stride }, [east, _]) = (pruned, pruned.links());
        let mut rest = all & self.neighbours(all);
        places((all ^ rest).into()).for_each(|_| emit(STAR));
        while !rest.is_zero() {
            let mut cells = rest ^ (rest & (rest - W::one()));
            // A carry runs along each row to the east, as far as the cells are joined.
            let spread =
                |cells: W| self.neighbours(cells) & rest | cells | (east + (cells & east)) ^ east;
            // Steps cost less than the wrong guesses of a loop that tests after each.
            cells = spread(spread(spread(cells)));
            loop {
                let wider = spread(cells);
                cells = spread(wider);
                if (cells == wider) | (cells == rest) {
                    break;
                }
            }
            emit(Self { cells, marked: marked & cells, stride }.standard());
            rest = rest ^ cells;
        }
    }

    /// The least image of a connected piece. If it fits in 8x8 it has stride 8 and is no higher
    /// than wide; otherwise its stride is its width, which is its shorter side.
    #[inline(always)]
    fn standard(self) -> Shape {
        let (mut columns, mut span) = (self.cells, self.stride);
        while span < W::BITS {
            (columns, span) = (columns | columns >> span, 2 * span);
        }
        let columns = columns & ((W::one() << self.stride) - W::one());
        let left = columns.trailing_zeros() as usize;
        let width = W::BITS - columns.leading_zeros() as usize - left;
        let top = self.cells.trailing_zeros() / self.stride as u32;
        let piece = self.map(|bits| bits >> (top as usize * self.stride + left));
        let height =
            ((W::BITS as u32 - 1 - piece.cells.leading_zeros()) / self.stride as u32) as usize + 1;
        if height <= 8 && width <= 8 {
            return piece.restride::<u64>(height, width, 8).least_small(height, width);
        }
        match width.cmp(&height) {
            std::cmp::Ordering::Less => {
                piece.restride::<W>(height, width, width).least_long(height)
            }
            std::cmp::Ordering::Greater => piece.transpose(height).least_long(width),
            std::cmp::Ordering::Equal => {
                let own = piece.restride::<W>(height, width, width).least_long(height);
                let other = piece.transpose(height).least_long(height);
                std::cmp::min_by_key(own, other, |shape| (shape.cells, shape.marked))
            }
        }
    }

    #[inline(always)]
    fn restride<V: Word>(self, height: usize, width: usize, stride: usize) -> Grid<V> {
        let row = (W::one() << width) - W::one();
        let lay = |bits: W| {
            if stride == self.stride {
                V::low(bits.into())
            } else {
                (0..height).fold(V::zero(), |all, at| {
                    all | V::low((bits >> (at * self.stride) & row).into()) << (at * stride)
                })
            }
        };
        Grid { cells: lay(self.cells), marked: lay(self.marked), stride }
    }

    /// Only a piece that is not yet reduced needs this, or one that is nearly square and large.
    #[cold]
    fn transpose(self, height: usize) -> Grid<u128> {
        let turn = |bits: W| {
            let turned = |at: usize| 1 << (at % self.stride * height + at / self.stride);
            places(bits.into()).map(turned).sum()
        };
        Grid { cells: turn(self.cells), marked: turn(self.marked), stride: height }
    }

    /// The least of the four images of a piece whose stride is its width.
    fn least_long(self, height: usize) -> Shape {
        let width = self.stride;
        if height * width > W::BITS {
            let wide = Grid { cells: self.cells.into(), marked: self.marked.into(), stride: width };
            return wide.least_long(height);
        }
        let mirrored = self.map(|bits| {
            let column = |at: usize| (bits >> at & self.first_column()) << (width - 1 - at);
            (0..width).fold(W::zero(), |all, at| all | column(at))
        });
        let half_turn =
            |grid: Self| grid.map(|bits| bits.reverse_bits() >> (W::BITS - height * width));
        let images = [mirrored, half_turn(mirrored), half_turn(self)];
        images.into_iter().fold(self, Ord::min).shape(height, width, images[2] == self)
    }

    #[inline(always)]
    fn shape(self, height: usize, width: usize, is_symmetric: bool) -> Shape {
        Shape {
            cells: self.cells.into(),
            marked: self.marked.into(),
            stride: self.stride as u8,
            size: [height as u8, width as u8],
            mirror: if is_symmetric { self.mirror_play(height, width) } else { None },
        }
    }

    /// In a piece that a half turn leaves unchanged, every move has an image to answer it with,
    /// except one at the very centre.
    fn mirror_play(self, height: usize, width: usize) -> Option<Outcome> {
        let centre = W::one() << (height / 2 * self.stride + width / 2);
        match height % 2 + width % 2 {
            0 => Some(Outcome::P),
            _ if (self.cells & centre).is_zero() => Some(Outcome::P),
            1 => Some(Outcome::N),
            _ => (!(self.marked & centre).is_zero()).then_some(Outcome::N),
        }
    }
}

impl Grid<u64> {
    #[inline(always)]
    fn least_small(self, height: usize, width: usize) -> Shape {
        let turned = if height >= width { self.map(transpose_8x8) } else { self };
        let (is_square, height, width) = (height == width, height.min(width), height.max(width));
        let flip = |grid: Self| grid.map(|bits| bits.swap_bytes() >> (64 - 8 * height));
        let mirror = |grid: Self| grid.map(|bits| bits.reverse_bits().swap_bytes() >> (8 - width));
        let images = |grid: Self| [grid, flip(grid), mirror(grid), flip(mirror(grid))];
        // Comparing the two words as one number needs no branch.
        let least = |images: [Self; 4]| {
            let [a, b, c, d] =
                images.map(|grid| u128::from(grid.cells) << 64 | u128::from(grid.marked));
            a.min(b).min(c.min(d))
        };
        let lying = images(turned);
        let both = if is_square { least(lying).min(least(images(self))) } else { least(lying) };
        let grid = Self { cells: (both >> 64) as u64, marked: both as u64, stride: 8 };
        grid.shape(height, width, lying[0] == lying[3])
    }
}

#[inline(always)]
fn transpose_8x8(mut bits: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped | swapped << shift;
    }
    bits
}

/// The numbers of the bits that are set.
#[inline]
pub(super) fn places(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
