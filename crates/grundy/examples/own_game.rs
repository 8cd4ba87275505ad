//! A game of your own, which joins sums, `solve` and `play` like a built-in one.
//!
//! A row of coins shows heads (`h`) or tails (`t`). A move picks up one coin that shows heads and
//! turns over its neighbours, which leaves two rows. Run it with `cargo run --example own_game`.

use grundy::play::{Level, Opponent};
use grundy::{
    Budget, Convention, Error, Game, Moves, Notation, Options, Playable, Result, Ruleset,
};

struct Coins;

/// Whether each coin shows heads.
type Row = Vec<bool>;

impl Ruleset for Coins {
    type Position = Row;

    fn moves(&self, row: &Row, moves: &mut Moves<Row>) -> Result<()> {
        for taken in (0..row.len()).filter(|&at| row[at]) {
            let (mut left, mut right) = (row[..taken].to_vec(), row[taken + 1..].to_vec());
            left.last_mut().into_iter().chain(right.first_mut()).for_each(|coin| *coin = !*coin);
            moves.push_sum([left, right].into_iter().filter(|row| !row.is_empty()))?;
        }
        Ok(())
    }

    fn heap_bytes(&self, row: &Row) -> usize {
        row.len()
    }
}

impl Playable for Coins {
    fn read(&self, word: &str) -> Result<Row> {
        let coin = |face| match face {
            'h' => Ok(true),
            't' => Ok(false),
            _ => Err(Error::input(format!("`{face}` is not a coin; use h or t"))),
        };
        word.chars().map(coin).collect()
    }

    fn write(&self, row: &Row) -> String {
        row.iter().map(|&is_heads| if is_heads { 'h' } else { 't' }).collect()
    }
}

fn notation() -> Notation {
    Notation::new().with_game(Game::from_ruleset("coins", Coins))
}

/// Two perfect players play to the end. Returns their moves.
fn play_out(words: &[&str], convention: Convention, budget: &Budget) -> Result<Vec<String>> {
    let (mut position, mut moves) = (notation().position(words)?, Vec::new());
    let mut player = Opponent::new(Level::Perfect, convention, 1);
    while let Some(reply) = player.reply(&position, budget)? {
        position = position.read_move(&reply.choice.short, budget)?.to;
        moves.push(reply.choice.text);
    }
    Ok(moves)
}

fn main() -> Result<()> {
    let (words, budget) = (["coins", "hthhht", "hh", "+", "kayles", "5"], Budget::unlimited());
    let answer = grundy::solve(&notation().position(words)?, &Options::default(), &budget)?;
    println!("{}: outcome {}, by {}", words.join(" "), answer.outcome, answer.method);
    play_out(&words, Convention::Normal, &budget)?.iter().for_each(|text| println!("  {text}"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use grundy::{Outcome, Position};

    use super::*;

    fn is_lost(position: &Position, convention: Convention) -> bool {
        let moves = position.moves(1000, &Budget::unlimited()).unwrap().moves;
        if moves.is_empty() {
            return convention == Convention::Normal;
        }
        moves.iter().all(|step| !is_lost(&step.to, convention))
    }

    #[test]
    fn it_joins_sums_solve_and_play() {
        main().unwrap();
        let budget = Budget::unlimited();
        for row in ["h", "hh", "hth", "thht", "hhhh", "hthht"] {
            for convention in [Convention::Normal, Convention::Misere] {
                let words = ["coins", row, "+", "nim", "2", "+", "coins", "ht"];
                let position = notation().position(words).unwrap();
                let options = Options::default().convention(convention).explain(true);
                let answer = grundy::solve(&position, &options, &budget).unwrap();
                assert_eq!(answer.outcome == Outcome::P, is_lost(&position, convention), "{row}");
                assert!(answer.winning.iter().all(|step| is_lost(&step.to, convention)), "{row}");
                let first_moved_last =
                    play_out(&words, convention, &budget).unwrap().len() % 2 == 1;
                let first_won = first_moved_last == (convention == Convention::Normal);
                assert_eq!(first_won, answer.outcome == Outcome::N, "{row}");
            }
        }
    }

    #[test]
    fn positions_need_no_words_and_errors_point_at_the_word() {
        let game = Game::from_ruleset("coins", Coins);
        let position = game.position_of([vec![true, false]]).unwrap();
        assert_eq!(position.to_string(), "coins ht");
        assert!(position.own_parts::<Row>().eq([&vec![true, false]]));
        assert!(game.position_of([7u32]).is_err());
        assert_eq!(game.position(["hh", "hx"]).unwrap_err().span().unwrap().start, 3);
    }
}
