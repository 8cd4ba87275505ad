//! `grundy solve`

use grundy::{Answer, Game, Options, Outcome, Position, Result, Solver};

use crate::args::{self, Guess, Limits, Play, Reading, Words};
use crate::output::{self, BAD, GOOD, STRONG, UNSURE};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    words: Words,
    #[command(flatten)]
    play: Play,
    /// The number of players, for Nim
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Show why the answer is what it is
    #[arg(long)]
    explain: bool,
    /// How many winning moves to list, or `all`; with 0 none is looked for
    #[arg(long, value_name = "N|all", default_value = "10", value_parser = moves)]
    moves: usize,
    /// Insist on the value, even if it takes a long search
    #[arg(long)]
    value: bool,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    guess: Guess,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

fn moves(word: &str) -> Result<usize, String> {
    if word.eq_ignore_ascii_case("all") {
        return Ok(usize::MAX);
    }
    Ok(args::number(word)?.try_into().unwrap_or(usize::MAX))
}

pub fn run(args: &Args) -> Result<()> {
    let budget = args.limits.open_ended();
    let position = args.words.read(&args.reading, &budget)?;
    let mut options = Options::default()
        .convention(args.play.convention())
        .moves(args.moves)
        .value(args.value)
        .explain(args.explain);
    if let Some(players) = args.players {
        options = options.players(players);
    }
    let answer =
        Solver::new().guess(args.guess.is_allowed()).solve(&position, &options, &budget)?;
    if args.json {
        output::print_json(&answer)
    } else {
        output::print(render(&position, &answer, args.moves))
    }
}

fn render(position: &Position, answer: &Answer, wanted: usize) -> String {
    let play = output::play(answer.convention);
    let verdict = match (answer.winner, answer.outcome) {
        (Some(0), _) => format!("{GOOD}The player to move wins{GOOD:#} (seat 0)."),
        (Some(seat), _) => {
            format!("{BAD}Seat {seat} wins{BAD:#}, counting the player to move as seat 0.")
        }
        (None, Outcome::N) => format!("{GOOD}The player to move wins{GOOD:#} (N)."),
        (None, Outcome::P) => format!("{BAD}The player to move loses{BAD:#} (P)."),
        (None, Outcome::D) => {
            format!("{UNSURE}The game is a draw{UNSURE:#} (D): neither player can force a win.")
        }
    };
    let drawing = position.games().any(Game::is_board).then(|| position.draw()).flatten();
    let board = drawing.map_or(String::new(), |drawing| format!("\n{drawing}\n"));
    let mut text = format!("{STRONG}{position}{STRONG:#}, {play} play\n{board}{verdict}\n");
    if let Some(value) = &answer.value {
        text += &format!("Value: {value}\n");
    }
    text += &format!("Method: {}\n", answer.method);
    if !answer.proved {
        text += &format!(
            "{UNSURE}This is a guess{UNSURE:#}: it comes from a law that is observed, and not proved.\n"
        );
    }
    if answer.outcome == Outcome::N && wanted > 0 {
        text += &render_moves(answer);
    }
    if let Some(explanation) = &answer.explanation {
        text += &format!("\n{explanation}");
    }
    text
}

fn render_moves(answer: &Answer) -> String {
    let listed = answer.winning.len();
    let mut text = match &answer.winning_count {
        Some(count) if *count > listed.into() => format!("Winning moves ({listed} of {count}):\n"),
        Some(_) if listed == 0 => "There is no move to make: the game is over.\n".to_owned(),
        Some(_) if listed == 1 => "Winning move:\n".to_owned(),
        Some(_) => format!("Winning moves ({listed}):\n"),
        None if listed == 0 => "A winning move exists, but this method names none.\n".to_owned(),
        None => "Winning moves (there may be more):\n".to_owned(),
    };
    let width = answer.winning.iter().map(|step| step.text.chars().count()).max().unwrap_or(0);
    for step in &answer.winning {
        let to = step.to.words().join(" ");
        text += &match step.text.strip_prefix("move to ") {
            Some(said) if said == to => format!("  {}\n", step.text),
            _ if width + to.len() > 100 => format!("  {}\n    -> {to}\n", step.text),
            _ => format!("  {:width$}  -> {to}\n", step.text),
        };
    }
    text
}
