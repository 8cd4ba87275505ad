//! A position as cells to click, with the cells that make each legal move. A page that draws this
//! needs to know nothing of any game.

use std::collections::HashSet;

use grundy_core::{Budget, Result};
use grundy_engine::heaps::pattern::MovePattern;
use serde::Serialize;

use crate::game::rectangle::MAX_DRAWN;
use crate::game::{Look, Mark, Move, Part, Position, Step, Surface, Term, rectangle};

const MAX_MOVES: usize = 2000;
const MAX_PARTS: usize = 24;
const MAX_QUEEN: usize = 26;

#[derive(Serialize)]
pub(crate) struct BoardView {
    pub(super) panels: Vec<Panel>,
    pub(crate) moves: Vec<Gesture>,
    /// What the panels do not show, such as a limit.
    captions: Vec<String>,
    /// Whether these are all the moves. If not, no move has picks.
    complete: bool,
}

/// One board, or all the heaps of one game.
#[derive(Serialize)]
pub(super) struct Panel {
    surface: Surface,
    /// The game's name, in a sum.
    title: Option<String>,
    pub(super) rows: Vec<Vec<Cell>>,
}

#[derive(Serialize)]
pub(super) struct Cell {
    pub(super) id: usize,
    mark: Mark,
    name: String,
}

#[derive(Serialize)]
pub(crate) struct Gesture {
    #[serde(flatten)]
    pub(super) step: Move,
    /// The cells to choose, in any order. No other move has the same, unless there are none.
    pub(super) picks: Vec<usize>,
    /// The cells that the move changes.
    covers: Vec<usize>,
    /// The move in the words of the board that is shown, where those are not the game's own.
    on_board: Option<String>,
}

/// Where a part is drawn: the ids of its cells, row by row.
struct Place {
    look: Look,
    surface: Surface,
    ids: Vec<Vec<usize>>,
    /// For a heap, the id of the gap before each counter but the first.
    gaps: Vec<usize>,
}

/// The picks, the covers, and whether the pieces lie in reverse order.
type Way = (Vec<usize>, Vec<usize>, bool);

impl BoardView {
    /// `start`, where the game began, keeps a queen's board or a bar at its first size.
    pub(crate) fn new(
        position: &Position,
        start: Option<&Position>,
        budget: &Budget,
    ) -> Result<Self> {
        let legal = position.steps(MAX_MOVES, MAX_MOVES, budget)?;
        let captions = position.parts().take(MAX_PARTS);
        let captions =
            captions.filter_map(|(.., game, part)| game.can.looks.as_ref()?.caption(part));
        let captions = captions.collect();
        let mut board =
            Self { panels: Vec::new(), moves: Vec::new(), captions, complete: legal.complete };
        let (mut next_id, mut used) = (0, HashSet::new());
        for (number, term) in position.terms.iter().enumerate() {
            let steps: Vec<&Step<Part>> =
                legal.steps.iter().filter(|(of, _)| *of == number).map(|(_, step)| step).collect();
            let splits = Splits::of(term, &steps);
            let first = start.and_then(|start| start.terms.get(number));
            let first = first.and_then(|first| first.game.look(first.parts.first()?));
            let title = (position.terms.len() > 1).then(|| term.game.name().to_owned());
            let places = board.lay_out(term, first.as_ref(), splits.has_gaps, title, &mut next_id);
            // A list that is not complete only suggests a few moves.
            for &step in steps.iter().take(if legal.complete { MAX_MOVES } else { 12 }) {
                budget.check()?;
                let looks: Option<Vec<Look>> =
                    step.to.iter().map(|part| term.game.look(part)).collect();
                let drawn = places.get(step.index).zip(looks);
                let is_alone = position.terms.len() == 1 && places.len() == 1;
                let on_board = drawn
                    .as_ref()
                    .filter(|_| is_alone)
                    .and_then(|(place, to)| place.queen_move(to));
                let mut ways = match drawn {
                    Some((place, to)) if legal.complete => place.ways(&to, splits.in_rows),
                    _ => Vec::new(),
                };
                ways.retain(|(picks, ..)| !picks.is_empty() && used.insert(picks.clone()));
                ways.extend(ways.is_empty().then(Way::default));
                for (picks, covers, is_reversed) in ways {
                    let mut step = step.clone();
                    if is_reversed {
                        step.to.reverse();
                    }
                    board.moves.push(Gesture {
                        step: position.describe(number, &step),
                        picks,
                        covers,
                        on_board: on_board.clone(),
                    });
                }
            }
        }
        Ok(board)
    }

    /// The colour of the player to move, on a board of stones.
    pub(crate) fn mover(&self) -> Option<&'static str> {
        let panel = self.panels.iter().find(|panel| panel.surface == Surface::Hexagons)?;
        let stones = panel.rows.iter().flatten().filter(|cell| cell.mark != Mark::Empty).count();
        Some(["red", "blue"][stones % 2])
    }

    /// Adds the panels of one term, and gives each part's place; none if it cannot be drawn.
    fn lay_out(
        &mut self,
        term: &Term,
        first: Option<&Look>,
        has_gaps: bool,
        title: Option<String>,
        next_id: &mut usize,
    ) -> Vec<Place> {
        let fits = |look: &Look| {
            look.heaps().iter().all(|heap| *heap <= MAX_DRAWN as u64)
                && look.heaps().len() <= MAX_PARTS
        };
        let looks = term.parts.iter().map(|part| term.game.look(part).filter(fits));
        let looks = looks.collect::<Option<Vec<_>>>().filter(|looks| looks.len() <= MAX_PARTS);
        let mut places: Vec<Place> = Vec::new();
        for look in looks.unwrap_or_default() {
            let (surface, marks) = marks(&look, first);
            if places.is_empty() || !matches!(surface, Surface::Counters | Surface::Chips) {
                self.panels.push(Panel { surface, title: title.clone(), rows: Vec::new() });
            }
            let Some(Panel { rows, .. }) = self.panels.last_mut() else { break };
            let (mut place, height) =
                (Place { look, surface, ids: Vec::new(), gaps: Vec::new() }, marks.len());
            for row in marks {
                let (number, mut cells, mut ids) = (rows.len() + 1, Vec::new(), Vec::new());
                let mut add = |mark, name| {
                    cells.push(Cell { id: *next_id, mark, name });
                    *next_id += 1;
                    *next_id - 1
                };
                for (column, mark) in row.into_iter().enumerate() {
                    if has_gaps && column > 0 {
                        place
                            .gaps
                            .push(add(Mark::Gap, format!("heap {number}, split after {column}")));
                    }
                    ids.push(add(
                        mark,
                        match surface {
                            Surface::Counters => format!("heap {number}, counter {}", column + 1),
                            Surface::Chips => format!("row {number}, square {}", column + 1),
                            Surface::Queen => format!("{column}, {}", height - number),
                            _ => rectangle::name([number - 1, column]),
                        },
                    ));
                }
                rows.push(cells);
                place.ids.push(ids);
            }
            places.push(place);
        }
        places
    }
}

/// How the moves of a game break its heaps.
struct Splits {
    /// Whether counters are taken from the middle of a row, so that each one taken is picked.
    in_rows: bool,
    /// Whether some move cuts a heap where it takes nothing.
    has_gaps: bool,
}

impl Splits {
    fn of(Term { game, parts }: &Term, steps: &[&Step<Part>]) -> Self {
        let total = |parts: &[Part]| -> Option<usize> {
            parts.iter().map(|part| Some(game.look(part)?.heaps().first()?.at_most(1 << 20))).sum()
        };
        let in_rows = matches!(game.pattern(), Some(MovePattern::Code(code))
            if (1..=code.most_from(MAX_DRAWN)).any(|take| code.digit(take) >= 4));
        let mut splits = Self { in_rows, has_gaps: false };
        for Step { index, to } in steps.iter().filter(|step| step.to.len() > 1) {
            if let Some((before, after)) = total(&parts[*index..=*index]).zip(total(to)) {
                splits.in_rows |= after < before;
                splits.has_gaps |= after == before || to.len() > 2;
            }
        }
        splits
    }
}

/// The cells of one part. `first` is how it looked when the game began.
fn marks(look: &Look, first: Option<&Look>) -> (Surface, Vec<Vec<Mark>>) {
    let widest =
        |look: &Look| look.heaps().iter().map(|heap| heap.at_most(MAX_DRAWN)).max().unwrap_or(0);
    match (look, first) {
        (Look::Queen([x, y]), _) if widest(look).max(first.map_or(0, widest)) < MAX_QUEEN => {
            let side = 1 + widest(look).max(first.map_or(0, widest)).max(3) as u64;
            let mark =
                |column, row| if *x == column && *y == row { Mark::Piece } else { Mark::Empty };
            let row = |row| (0..side).map(|column| mark(column, row)).collect();
            (Surface::Queen, (0..side).rev().map(row).collect())
        }
        (Look::Cells(Surface::Bar, rows), Some(Look::Cells(Surface::Bar, whole))) => {
            let mut rows = rows.clone();
            rows.resize(rows.len().max(whole.len()), Vec::new());
            for (row, whole) in rows.iter_mut().zip(whole) {
                row.resize(row.len().max(whole.len()), Mark::Empty);
            }
            (Surface::Bar, rows)
        }
        (Look::Cells(surface, rows), _) => (*surface, rows.clone()),
        _ => {
            let rows = look.heaps().iter().map(|heap| vec![Mark::Piece; heap.at_most(MAX_DRAWN)]);
            (Surface::Counters, rows.collect())
        }
    }
}

impl Place {
    /// The words for the move to `to`, if this is a queen's board.
    fn queen_move(&self, to: &[Look]) -> Option<String> {
        let (Surface::Queen, Look::Queen(from), [Look::Queen(to)]) = (self.surface, &self.look, to)
        else {
            return None;
        };
        let [left, down] = [0, 1].map(|axis| from[axis].saturating_sub(&to[axis]));
        Some(match (left.is_zero(), down.is_zero()) {
            (false, true) => format!("move the queen {left} left"),
            (true, _) => format!("move the queen {down} down"),
            _ => format!("move the queen {left} left and {down} down"),
        })
    }

    /// The ways to click the move that leaves the parts `to`.
    fn ways(&self, to: &[Look], in_rows: bool) -> Vec<Way> {
        let sizes = |looks: &[Look]| -> Vec<usize> {
            looks.iter().flat_map(Look::heaps).map(|heap| heap.at_most(MAX_DRAWN + 1)).collect()
        };
        match (&self.look, to, &sizes(to)[..]) {
            (Look::Cells(_, before), [Look::Cells(_, after)], _) => {
                let mut changed = Vec::new();
                for (row, marks) in before.iter().enumerate() {
                    let now = |column: usize| after.get(row).and_then(|marks| marks.get(column));
                    let columns =
                        (0..marks.len()).filter(|&column| now(column) != Some(&marks[column]));
                    changed.extend(columns.map(|column| self.ids[row][column]));
                }
                let picked = if self.surface == Surface::Bar { 1 } else { changed.len() };
                vec![(changed.iter().copied().take(picked).collect(), changed, false)]
            }
            (_, _, &[x, y]) if self.surface == Surface::Queen => {
                let square = self.ids[self.ids.len() - 1 - y][x];
                vec![(vec![square], vec![square], false)]
            }
            (_, _, pieces) if self.ids.len() == 1 => self.ways_in_heap(pieces, in_rows),
            (_, _, heaps) => {
                let taken = self.ids.iter().zip(heaps).filter_map(|(row, &left)| row.get(left..));
                let picks = taken.clone().filter_map(|ids| ids.first().copied());
                vec![(picks.collect(), taken.flatten().copied().collect(), false)]
            }
        }
    }

    /// The pieces lie in order, with the counters that are taken after the first.
    fn ways_in_heap(&self, pieces: &[usize], in_rows: bool) -> Vec<Way> {
        let row = &self.ids[0];
        let mut pieces: Vec<usize> = pieces.iter().copied().filter(|&piece| piece > 0).collect();
        let Some(taken) = row.len().checked_sub(pieces.iter().sum()) else { return Vec::new() };
        if pieces.len() < 2 && !in_rows {
            let gone = &row[row.len() - taken..];
            return vec![(gone.iter().copied().take(1).collect(), gone.to_vec(), false)];
        }
        pieces.resize(pieces.len().max(2), 0);
        let mut way = |is_reversed: bool| {
            if is_reversed {
                pieces.reverse();
            }
            let (mut picks, mut at) = (row[pieces[0]..][..taken].to_vec(), pieces[0] + taken);
            for (index, piece) in pieces[1..].iter().enumerate() {
                if index > 0 || taken == 0 {
                    picks.push(*self.gaps.get(at.checked_sub(1)?)?);
                }
                at += piece;
            }
            picks.sort_unstable();
            Some((picks.clone(), picks, is_reversed))
        };
        [way(false), way(true)].into_iter().flatten().collect()
    }
}
