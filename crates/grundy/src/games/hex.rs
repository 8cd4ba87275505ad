//! Hex and misère Hex. Strategy stealing settles the empty board (Nash; in misère play Lagarias
//! and Sleator), and search settles the rest.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Convention, Error, Outcome, Result, parse};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};
use grundy_engine::search::Search;

use crate::game::{
    Builder, Context, Definition, Description, Drills, Explanation, Facts, Game, GameInfo, Look,
    Looks, Mark, Method, Query, Request, Sample, Step, Surface, Theorem, Verdict,
};
use crate::theory::verdict::{conclusion, verdict};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "hex",
    usage: "hex:N [CELL...]",
    summary: "join your two sides of a rhombus of hexagons",
    rules: "The players take turns to claim one cell of an N by N rhombus of hexagons. The position is the cells \
            claimed so far, in order, each a column letter and a row number; `a1` is an acute corner. The first \
            player joins row 1 to row N, the second joins the outer columns, and there is no swap. The first join \
            wins, or in misère play loses. Hex is not impartial, so it has no value and cannot be part of a sum.",
    example: "hex:3 b1",
    credit: "Hein and Nash; misère play by Lagarias and Sleator",
    build,
};

/// The widest board whose cells have names.
const MAX_SIDE: u64 = 26;
/// Search has no hope with more empty cells than this.
const MAX_EMPTY: usize = 40;

fn build(request: &Request<'_>) -> Result<Game> {
    let size = request.required("the size of the board")?;
    let size = parse::positive(size, "the size").map_err(|error| request.advise(error))?;
    Ok(Game::new(format!("hex:{size}"), Hex::new(size).game()))
}

/// A set of cells is a number in which bit `row * (side + 1) + column` is a cell. The spare column
/// keeps shifts from wrapping round.
struct Hex {
    size: Nat,
    /// The size, or 0 if the cells have no names.
    side: u64,
    /// From the centre outwards, which is the order that suits normal play.
    cells: Vec<u64>,
    /// The two edges that each player must join.
    edges: [[Nat; 2]; 2],
}

/// Boards are equal if their stones are, in whatever order they were played.
#[derive(Clone, Default)]
struct Stones {
    stones: [Nat; 2],
    count: u16,
    is_over: bool,
    last: Option<Arc<Turn>>,
}

struct Turn {
    cell: u64,
    previous: Option<Arc<Turn>>,
}

impl PartialEq for Stones {
    fn eq(&self, other: &Self) -> bool {
        self.stones == other.stones
    }
}

impl Eq for Stones {}

impl Hash for Stones {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.stones.hash(hasher);
    }
}

impl Stones {
    fn mover(&self) -> usize {
        usize::from(self.count % 2)
    }

    fn owner(&self, cell: u64) -> Option<usize> {
        self.stones.iter().position(|stones| stones.bit(cell))
    }

    /// The board after the mover claims `cell`; `joining` is the set of cells that end the game.
    fn claim(&self, cell: u64, joining: &Nat) -> Self {
        let mut stones = self.stones.clone();
        stones[self.mover()] ^= &(&Nat::ONE << cell);
        let last = Some(Arc::new(Turn { cell, previous: self.last.clone() }));
        Self { stones, count: self.count + 1, is_over: joining.bit(cell), last }
    }
}

impl Hex {
    fn game(self) -> Builder<Self> {
        let facts = Facts {
            last_move: Some("joins their two sides"),
            partisan: true,
            board: true,
            ..Facts::default()
        };
        Builder::new(self, facts).typed_search().theorem().looks().drills()
    }

    fn new(size: Nat) -> Self {
        let side = size.to_u64().filter(|&side| side <= MAX_SIDE).unwrap_or(0);
        let (stride, far) = (side + 1, side.saturating_sub(1));
        let line = |start: u64, step: u64| Nat::from_bits((0..side).map(|at| start + at * step));
        let edges = [[line(0, 1), line(far * stride, 1)], [line(0, stride), line(far, stride)]];
        let mut cells: Vec<u64> = (0..side * stride).filter(|cell| cell % stride < side).collect();
        cells.sort_by_key(|cell| {
            let [x, y] = [cell % stride, cell / stride].map(|at| 2 * at as i64 - far as i64);
            x * x + x * y + y * y
        });
        Self { size, side, cells, edges }
    }

    fn name(&self, cell: u64) -> String {
        let stride = self.side + 1;
        format!("{}{}", char::from(b'a' + (cell % stride) as u8), cell / stride + 1)
    }

    fn cell(&self, word: Text<'_>) -> Result<u64> {
        if self.side == 0 {
            return Err(
                word.error(format!("a board with cells played may be at most {MAX_SIDE} wide"))
            );
        }
        let cell = word.as_bytes().split_first().and_then(|(letter, number)| {
            let column = u64::from(letter.to_ascii_lowercase().checked_sub(b'a')?);
            let row = parse::plain(number)?.checked_sub(1)?;
            (column < self.side && row < self.side).then(|| row * (self.side + 1) + column)
        });
        cell.ok_or_else(|| {
            let corner = self.name((self.side - 1) * (self.side + 2));
            let error = word.error(format!("{} is not a cell of this board", word.quoted()));
            error.with_hint(format!("the cells run from a1 to {corner}"))
        })
    }

    /// The cells that would join the mover's edges.
    fn joining(&self, board: &Stones) -> Nat {
        let own = &board.stones[board.mover()];
        let [from_one, from_other] = self.edges[board.mover()].each_ref().map(|edge| {
            let mut touched = edge.clone();
            loop {
                let chain = &touched & own;
                let steps = [1, self.side, self.side + 1].into_iter();
                let wider = steps
                    .fold(edge | &chain, |all, step| all | (&chain << step) | (&chain >> step));
                if wider == touched {
                    return touched;
                }
                touched = wider;
            }
        });
        from_one & from_other
    }

    fn empty<'a>(&'a self, board: &'a Stones) -> impl Iterator<Item = u64> {
        self.cells.iter().copied().filter(|&cell| !board.is_over && board.owner(cell).is_none())
    }

    fn opening_is_lost(&self, convention: Convention) -> bool {
        convention == Convention::Misere && self.size.bit(0)
    }

    /// Searches from the rim inwards, where the good misère moves are.
    fn loses_misere(&self, board: &Stones, cx: &mut Context<'_>) -> Result<bool> {
        let (inwards, search): &mut (Self, Search<Stones>) = cx.cache.get_or(|| {
            let cells = self.cells.iter().rev().copied().collect();
            (Self { cells, ..Self::new(self.size.clone()) }, Search::default())
        });
        let parts = std::slice::from_ref(board);
        Ok(search.outcome(inwards, parts, Convention::Misere, cx.budget)? == Outcome::P)
    }

    /// The stones of each player, if the board fits in one word.
    fn words_of(&self, board: &Stones) -> Option<[u64; 2]> {
        let [first, second] = &board.stones;
        (1..=7).contains(&self.side).then_some([first.to_u64()?, second.to_u64()?])
    }

    fn too_large(&self) -> Error {
        Error::out_of_reach(format!(
            "the theorem for the empty board names no move, and a board with over {MAX_EMPTY} empty cells is too large to search"
        ))
        .with_hint("every position up to `hex:4` is solved with its winning moves")
    }
}

impl Ruleset for Hex {
    type Position = Stones;

    fn moves(&self, board: &Stones, moves: &mut Moves<Stones>) -> Result<()> {
        if self.side == 0 {
            return Err(self.too_large());
        }
        let joining = if board.is_over { Nat::ZERO } else { self.joining(board) };
        for ends in [true, false] {
            for cell in self.empty(board).filter(|&cell| joining.bit(cell) == ends) {
                moves.push(board.claim(cell, &joining))?;
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, board: &Stones) -> usize {
        16 + board.stones.iter().map(Nat::heap_bytes).sum::<usize>()
    }

    /// Forgets the order of play. A board of one word also becomes the lesser of itself and its
    /// image under a half turn.
    fn reduce(&self, mut board: Stones, _: Convention, parts: &mut Vec<Stones>) {
        if let Some(stones) = self.words_of(&board) {
            let last = (self.side - 1) * (self.side + 2);
            let turned = stones.map(|stones| stones.reverse_bits() >> (63 - last));
            board.stones = stones.min(turned).map(Nat::from);
        }
        parts.push(Stones { last: None, ..board });
    }

    fn key(&self, board: &Stones) -> Option<u128> {
        self.words_of(board).map(|[first, second]| u128::from(first) << 64 | u128::from(second))
    }

    fn known_outcome(&self, board: &Stones, convention: Convention) -> Option<Outcome> {
        board.is_over.then(|| Outcome::lost_if(convention == Convention::Normal))
    }
}

impl Definition<Stones> for Hex {
    fn read(&self, words: &[Text<'_>], _: Text<'_>) -> Result<Vec<Stones>> {
        let mut board = Stones::default();
        for &word in words {
            let cell = self.cell(word)?;
            if board.is_over {
                return Err(
                    word.error("the game ended before this move, when a player joined their sides")
                );
            }
            if board.owner(cell).is_some() {
                return Err(word.error(format!("{} has already been played", word.quoted())));
            }
            board = board.claim(cell, &self.joining(&board));
        }
        Ok(vec![board])
    }

    fn write(&self, parts: &[Stones]) -> Vec<String> {
        let turns =
            std::iter::successors(parts[0].last.as_deref(), |turn| turn.previous.as_deref());
        let mut words: Vec<String> = turns.map(|turn| self.name(turn.cell)).collect();
        words.reverse();
        words
    }

    fn describe(&self, _: &[Stones], step: &Step<Stones>) -> Description {
        let cell = self.write(&step.to).pop().unwrap_or_default();
        Description { text: format!("play {cell}"), short: Some(cell) }
    }
}

impl Theorem<Stones> for Hex {
    fn decide(
        &self,
        parts: &[Stones],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Stones>>> {
        let board = &parts[0];
        if board.count == 0 {
            return Ok(verdict(
                self.opening_is_lost(query.convention),
                Found::partial(0, []),
                Method::Theorem("strategy-stealing"),
            ));
        }
        if self.is_small(board) {
            return Ok(match query.convention {
                Convention::Normal => None,
                Convention::Misere => {
                    verdict(self.loses_misere(board, cx)?, Found::partial(0, []), Method::Search)
                }
            });
        }
        let joining = self.joining(board);
        let joins: Vec<Stones> = self
            .empty(board)
            .filter(|&cell| joining.bit(cell))
            .map(|cell| board.claim(cell, &joining))
            .collect();
        if query.convention == Convention::Normal && !joins.is_empty() {
            return Ok(verdict(false, Found::partial(query.moves, joins), Method::ImmediateWin));
        }
        if self.empty(board).count() > MAX_EMPTY { Err(self.too_large()) } else { Ok(None) }
    }

    fn explain(
        &self,
        parts: &[Stones],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let (board, misere) = (&parts[0], query.convention == Convention::Misere);
        if self.side > 0 && (board.count > 0 || self.side <= 11) {
            out.say("Red (X) moved first and joins the top row to the bottom one; blue (O) joins the left side to the right.");
        }
        let [mover, other] =
            [board.mover(), 1 - board.mover()].map(|player| ["Red", "Blue"][player]);
        if board.is_over {
            out.say(format!(
                "{other} has joined their sides, which {}.",
                if misere { "loses" } else { "wins" }
            ));
        } else if board.count > 0 {
            let joining = self.joining(board);
            let join = self.empty(board).find(|&cell| !misere && joining.bit(cell));
            let threat = join.map_or(String::new(), |cell| {
                format!(", and joins their sides at {}", self.name(cell))
            });
            out.say(format!("{mover} is to move{threat}."));
            if misere && self.is_small(board) {
                let ending = conclusion(self.loses_misere(board, cx)?);
                out.say(format!("Whoever joins their sides loses. A search of the play from here shows that {ending}."));
            }
        } else {
            out.say(if misere { format!(
                "In misère Hex the loser can hold out until the board is full, so whoever must claim the last cell \
                 loses. The board has an {} number of cells, so {}.",
                if self.size.bit(0) { "odd" } else { "even" },
                conclusion(self.opening_is_lost(query.convention))
            ) } else { "Hex cannot be drawn, and an extra stone never hurts. If the second player had a winning strategy, \
            the first could play anywhere and then follow it. So the first player wins.".to_owned() });
            out.say("The proof steals a strategy, so it names no move. Only search finds one, on a small board.");
        }
        Ok(())
    }

    fn is_small(&self, board: &Stones) -> bool {
        self.side > 0 && self.empty(board).count() <= 16
    }
}

impl Looks<Stones> for Hex {
    fn look(&self, board: &Stones) -> Option<Look> {
        let mark =
            |cell| board.owner(cell).map_or(Mark::Empty, |by| [Mark::First, Mark::Second][by]);
        let row = |row| (0..self.side).map(|column| mark(row * (self.side + 1) + column)).collect();
        (self.side > 0).then(|| Look::Cells(Surface::Hexagons, (0..self.side).map(row).collect()))
    }
}

impl Drills<Stones> for Hex {
    fn sample(&self, level: usize, _: &mut fastrand::Rng) -> Sample<Stones> {
        Sample {
            parts: vec![Stones::default()],
            moves: self.cells.len().saturating_sub(4 + level).max(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Checker, next_positions, position};

    #[test]
    fn agrees_with_search() {
        let (mut rng, mut checker) = (fastrand::Rng::with_seed(43), Checker::default());
        ["hex:1", "hex:2"].into_iter().for_each(|line| checker.check(line));
        for _ in 0..30 {
            let (line, played) = rng.choice([("hex:3", 4), ("hex:4", 11)]).unwrap();
            let mut board = position(line);
            for _ in 0..played {
                board = rng.choice(next_positions(&board)).unwrap_or(board);
            }
            checker.check(&board.to_string());
        }
    }

    /// Play stops at the first join, and a full board always has one.
    #[test]
    fn random_games_end_in_a_join() {
        let mut rng = fastrand::Rng::with_seed(44);
        for side in [5, 8, 9, 11] {
            let mut board = position(&format!("hex:{side}"));
            while let Some(next) = rng.choice(next_positions(&board)) {
                board = next;
            }
            let words = board.words();
            let cell = |word: &String| {
                [word[1..].parse::<i32>().unwrap() - 1, i32::from(word.as_bytes()[0] - b'a')]
            };
            let joined = |words: &[String]| {
                let axis = 1 - words.len() % 2;
                let own: Vec<_> = words.iter().rev().step_by(2).map(cell).collect();
                let (mut chain, mut rest): (Vec<[i32; 2]>, Vec<_>) =
                    own.iter().partition(|at| at[axis] == 0);
                let touch = |[a, b]: [i32; 2], [c, d]: [i32; 2]| {
                    (a - c).abs().max((b - d).abs()).max((a + b - c - d).abs()) == 1
                };
                while let Some(at) = rest.iter().position(|&a| chain.iter().any(|&b| touch(a, b))) {
                    chain.push(rest.swap_remove(at));
                }
                chain.iter().any(|at| at[axis] == side - 1)
            };
            assert!(
                (1..=words.len()).all(|count| joined(&words[..count]) == (count == words.len()))
            );
        }
    }
}
