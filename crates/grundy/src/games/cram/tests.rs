use std::collections::{BTreeSet, HashMap};

use grundy_core::{Budget, Convention, Outcome};
use grundy_engine::ruleset::{Moves, Ruleset};

use super::shape::places;
use super::{Board, Cram};
use crate::testing::{Checker, answer, position};
use crate::{Options, Position};

/// A board of any proportions, whose free cells lie along a few random walks.
fn random_board(rng: &mut fastrand::Rng, free: u32) -> Board {
    let short = rng.usize(1..=11);
    let long = if rng.bool() { 128 / short } else { rng.usize(short..=128 / short) };
    let [rows, columns] = if rng.bool() { [short, long] } else { [long, short] };
    let (mut cells, mut at, mut step) = (0u128, [rng.usize(..rows), rng.usize(..columns)], [0, 1]);
    let straightness = rng.u32(1..6);
    while cells.count_ones() < free.min((rows * columns) as u32) {
        if rng.u32(..straightness) == 0 {
            step = [[0, 1], [0, -1], [1, 0], [-1, 0]][rng.usize(..4)];
        }
        let side =
            |axis: usize, len: usize| at[axis].saturating_add_signed(step[axis]).min(len - 1);
        at = [side(0, rows), side(1, columns)];
        cells |= u128::from(rng.u32(..40) > 0) << (at[0] * columns + at[1]);
    }
    Board::new(rows, columns, cells)
}

fn reduced(board: &Board) -> Vec<Board> {
    let mut parts = Vec::new();
    Cram.reduce(*board, Convention::Misere, &mut parts);
    parts.sort_by_key(|part| (part.shape.cells, part.shape.marked, part.shape.stride));
    parts
}

/// Numbers the trees of moves, so that two games have one number exactly when they are identical.
#[derive(Default)]
struct Trees {
    numbers: HashMap<BTreeSet<usize>, usize>,
    sums: HashMap<Vec<Board>, usize>,
}

impl Trees {
    fn number(&mut self, options: BTreeSet<usize>) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(options).or_insert(next)
    }

    /// By the rules of the game, with no shifts or masks.
    fn plain(&mut self, board: &Board, known: &mut HashMap<u128, usize>) -> usize {
        if let Some(&number) = known.get(&board.shape.cells) {
            return number;
        }
        let mut options = BTreeSet::new();
        for first in places(board.shape.cells) {
            for second in places(board.shape.cells).filter(|&second| second > first) {
                let [a, b] = [first, second].map(|cell| board.place(cell));
                if a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1 {
                    options.insert(self.plain(&board.cover(1 << first | 1 << second), known));
                }
            }
        }
        let number = self.number(options);
        *known.entry(board.shape.cells).or_insert(number)
    }

    /// With every position reduced.
    fn of_sum(&mut self, parts: Vec<Board>) -> usize {
        if let Some(&number) = self.sums.get(&parts) {
            return number;
        }
        let mut options = BTreeSet::new();
        for at in 0..parts.len() {
            let mut moves = Moves::new(&Budget::unlimited());
            Cram.moves(&parts[at], &mut moves).unwrap();
            for to in moves.iter() {
                options.insert(
                    self.of_sum([&parts[..at], &reduced(&to[0]), &parts[at + 1..]].concat()),
                );
            }
        }
        let number = self.number(options);
        *self.sums.entry(parts).or_insert(number)
    }
}

#[test]
fn reductions_keep_the_tree_of_moves() {
    let (mut rng, mut trees) = (fastrand::Rng::with_seed(63), Trees::default());
    let dense = (0..1 << 12).step_by(3).map(|cells| Board::new(3, 4, cells));
    for board in (0..400).map(|round| random_board(&mut rng, 4 + round % 13)).chain(dense) {
        let plain = trees.plain(&board, &mut HashMap::new());
        assert_eq!(trees.of_sum(reduced(&board)), plain, "{}", board.word());
    }
}

fn image(board: &Board, turn: usize) -> Board {
    let size = [board.rows, board.columns].map(usize::from);
    let [first, second] = [turn / 4, 1 - turn / 4];
    let moved = |cell| {
        let at = board.place(cell);
        let at = [0, 1]
            .map(|axis| if turn >> axis & 1 == 1 { size[axis] - 1 - at[axis] } else { at[axis] });
        1 << (at[first] * size[second] + at[second])
    };
    Board::new(size[first], size[second], places(board.shape.cells).map(moved).sum())
}

#[test]
fn images_share_one_form_and_keys_tell_forms_apart() {
    let (mut rng, mut keys) = (fastrand::Rng::with_seed(64), HashMap::new());
    for round in 0..600 {
        let board = random_board(&mut rng, 2 + round % 110);
        let parts = reduced(&board);
        (1..8)
            .for_each(|turn| assert_eq!(reduced(&image(&board, turn)), parts, "{}", board.word()));
        for part in parts {
            assert!(Cram.key(&part).is_none_or(|key| *keys.entry(key).or_insert(part) == part));
        }
    }
}

#[test]
fn agrees_with_plain_search() {
    let (mut rng, mut checker) = (fastrand::Rng::with_seed(65), Checker::default());
    for round in 0..40 {
        checker.check(&format!("cram {}", random_board(&mut rng, round % 12).word()));
    }
    for line in ["3x4", "2x3 2x3", "1x5 ../.# 3x1", "2x3 + cram 1x4", "3x3 + kayles 3 + chomp 2x2"]
    {
        checker.check(&format!("cram {line}"));
    }
}

#[test]
fn mirror_play_agrees_with_plain_search() {
    let (mut rng, mut checker) = (fastrand::Rng::with_seed(66), Checker::default());
    for _ in 0..120 {
        let [rows, columns] = [rng.usize(1..5), rng.usize(1..6)];
        let half = Board::new(rows, columns, rng.u128(..1 << (rows * columns)));
        let board = Board::new(rows, columns, half.shape.cells | image(&half, 3).shape.cells);
        if board.shape.cells.count_ones() <= 13 {
            let line = format!("cram {}", board.word());
            checker.check(&line);
            let is_lost = checker.is_lost(&position(&line), Convention::Normal);
            if let [part] = &reduced(&board)[..] {
                assert!(
                    part.shape.mirror.is_none_or(|said| said == Outcome::lost_if(is_lost)),
                    "{line}"
                );
            }
        }
    }
    let large = answer("cram 10x11", &Options::default());
    assert_eq!(
        (large.method.as_str(), large.winning[0].text.as_str()),
        ("mirror", "cover f5 and f6")
    );
    assert_eq!(answer("cram 8x16", &Options::default()).outcome, Outcome::P);
}

#[test]
fn published_values() {
    let value = |line: &str| answer(line, &Options::default().value(true).moves(0)).value.unwrap();
    for (board, expected) in
        [("4x5", 2), ("4x6", 0), ("4x7", 3), ("5x5", 0), ("5x6", 2), ("6x5", 2)]
    {
        assert_eq!(value(&format!("cram {board}")).to_u64(), Some(expected), "{board}");
    }
    for length in [1, 2, 33, 64, 65, 127, 128] {
        let heap = value(&format!("dawson-kayles {length}"));
        assert_eq!(value(&format!("cram 1x{length}")), heap);
        assert_eq!(value(&format!("cram {length}x1")), heap);
    }
    assert_eq!(value("cram 2x63").to_u64(), Some(1));
}

#[test]
fn bad_boards_are_pointed_at() {
    for (board, message, start) in [
        ("", "the board is missing", 4),
        ("12x11", "at most 128 cells, and this has 132", 5),
        ("5x0", "the number of columns", 7),
        ("57", "`57` is not a board", 5),
        ("..o/...", "`o` is not a cell", 7),
        (".../..", "this row has length 2", 9),
        ("..//..", "this row is empty", 8),
    ] {
        let error = format!("cram {board}").parse::<Position>().unwrap_err();
        assert!(error.message().contains(message), "{error}");
        assert_eq!(error.span().unwrap().start, start, "{error}");
    }
}
