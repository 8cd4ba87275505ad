//! `grundy batch`

use std::cell::RefCell;
use std::io::{self, Read};
use std::num::NonZeroU32;
use std::path::PathBuf;

use grundy::batch::{Batch, Ending, Layout};
use grundy::{Answer, Budget, Convention, Error, Options, Outcome, Result};

use crate::args::{Guess, Limits, Play, Reading};
use crate::output::{self, Stream};
use crate::{files, run};

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    /// The positions [default: standard input]
    file: Option<PathBuf>,
    /// How the file divides into positions
    #[arg(long, value_enum, default_value_t)]
    layout: Shape,
    /// The words in each of the `cases` [default: what the game needs, else 1]
    #[arg(long, value_name = "K")]
    width: Option<NonZeroU32>,
    /// There is no total: read to the end
    #[arg(long)]
    no_total: bool,
    /// There is no total: read to a case that is all zeros
    #[arg(long)]
    until_zero: bool,
    /// What to print when the player to move wins
    #[arg(long, value_name = "WORD", default_value = "First", allow_hyphen_values = true)]
    win: String,
    /// What to print when the player to move loses
    #[arg(long, value_name = "WORD", default_value = "Second", allow_hyphen_values = true)]
    lose: String,
    /// What to print when the game is a draw
    #[arg(long, value_name = "WORD", default_value = "Draw", allow_hyphen_values = true)]
    draw: String,
    /// What to print for each position
    #[arg(long, value_enum, default_value_t)]
    print: Print,
    /// The number of players, for Nim; the outcome printed is then the winner's seat
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    #[command(flatten)]
    play: Play,
    /// Print each answer as a line of the JSON of `solve`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    guess: Guess,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Shape {
    /// One position a line; blank lines and # comments are skipped
    #[default]
    Lines,
    /// A total T, then T positions of --width words each
    Cases,
    /// A total T, then T times: a number n and n heaps
    Counted,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Print {
    /// The winning or the losing word
    #[default]
    Outcome,
    /// The value
    Value,
    /// The number of winning moves
    Count,
    /// The winning moves as sorted heap:amount pairs, or the losing word
    Moves,
}

pub fn run(args: &Args) -> Result<()> {
    let game = args.reading.notation()?.game(&args.game)?;
    let layout = match (args.layout, args.width) {
        (Shape::Cases, width) => Layout::Cases(width),
        (_, Some(_)) => return Err(Error::input("--width goes with `--layout cases`")),
        (Shape::Lines, _) => Layout::Lines,
        (Shape::Counted, _) => Layout::Counted,
    };
    let ending = match (args.until_zero, args.no_total) {
        (true, _) => Ending::Zeros,
        (_, true) => Ending::EndOfFile,
        _ => Ending::Total,
    };
    if args.print == Print::Value
        && (args.play.convention() == Convention::Misere || args.players > Some(2))
    {
        return Err(Error::input("only normal play between two players has values")
            .with_hint("use `--print outcome`"));
    }
    let budget = args.limits.bounded();
    let (input, name) = files::open(args.file.as_deref())?;
    let out = RefCell::new(Stream::new());
    let mut batch = Batch::new(&game, Prompt { input, out: &out }, &name, layout, ending)?
        .guess(args.guess.is_allowed());
    if args.limits.time.is_none() {
        batch.limit_each(run::DEFAULT_TIME);
    }
    let answered = args.answer_all(&mut batch, &out, &budget);
    out.borrow_mut().flush()?;
    output::label_guess(!batch.has_guessed());
    if let Some(layout) = batch.likely_layout() {
        let layout = if layout == Layout::Counted { "counted" } else { "cases" };
        output::warn(format!(
            "the first line looks like a total of the rest, but was solved as a position; if it is a total, use `--layout {layout}`"
        ));
    }
    answered
}

impl Args {
    fn answer_all(
        &self,
        batch: &mut Batch<'_>,
        out: &RefCell<Stream>,
        budget: &Budget,
    ) -> Result<()> {
        let convention = self.play.convention();
        if self.print == Print::Outcome && !self.json && self.players.is_none() {
            let lines = [Outcome::N, Outcome::P, Outcome::D]
                .map(|outcome| format!("{}\n", self.word(outcome)));
            while let Some(outcome) = batch.next_outcome(convention, budget)? {
                out.borrow_mut().write(&lines[outcome as usize])?;
            }
            return Ok(());
        }
        let options = Options::default().convention(convention);
        let options = self.players.into_iter().fold(options, Options::players);
        let options = match self.print {
            Print::Outcome if self.json => options,
            Print::Outcome => options.moves(0),
            Print::Value => options.moves(0).value(true),
            Print::Count => options.count(true).moves(if self.json { 10 } else { 0 }),
            Print::Moves => options.all_moves(),
        };
        while let Some(answer) = batch.next_answer(&options, budget)? {
            if self.json {
                out.borrow_mut().json(&answer)?
            } else {
                out.borrow_mut().write(self.line(&answer)? + "\n")?
            }
        }
        Ok(())
    }

    fn word(&self, outcome: Outcome) -> &str {
        match outcome {
            Outcome::N => &self.win,
            Outcome::P => &self.lose,
            Outcome::D => &self.draw,
        }
    }

    fn line(&self, answer: &Answer) -> Result<String> {
        let lacks = |what| Error::input(format!("`{}` has no {what} to print", answer.game));
        Ok(match self.print {
            Print::Value => answer.value.as_ref().ok_or_else(|| lacks("value"))?.to_string(),
            Print::Count => {
                answer.winning_count.as_ref().ok_or_else(|| lacks("count"))?.to_string()
            }
            Print::Moves if !answer.winning.is_empty() => {
                let mut moves: Vec<&str> =
                    answer.winning.iter().map(|step| step.short.as_str()).collect();
                moves.sort_by_cached_key(|short| numeric_order(short));
                moves.join(" ")
            }
            Print::Outcome if answer.winner.is_some() => {
                answer.winner.unwrap_or_default().to_string()
            }
            Print::Outcome | Print::Moves => self.word(answer.outcome).to_owned(),
        })
    }
}

/// A key that puts `2:9` before `2:10`, and both before `10:1`.
fn numeric_order(short: &str) -> Vec<(usize, &str)> {
    short.split(|c: char| !c.is_alphanumeric()).map(|piece| (piece.len(), piece)).collect()
}

/// Sends the answers so far before waiting for more input, so that a program can talk to a batch.
struct Prompt<'a> {
    input: Box<dyn Read>,
    out: &'a RefCell<Stream>,
}

impl Read for Prompt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.out.borrow_mut().flush().map_err(|error| {
            if output::is_closed_pipe(&error) {
                io::ErrorKind::BrokenPipe.into()
            } else {
                io::Error::other(error)
            }
        })?;
        self.input.read(buffer)
    }
}
