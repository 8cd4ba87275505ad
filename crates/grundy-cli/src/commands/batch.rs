//! `grundy batch`

use std::cell::RefCell;
use std::io::{self, Read};
use std::num::NonZeroU32;
use std::path::PathBuf;

use grundy::batch::{Batch, BriefMove, Ending, Layout};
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
    /// Describe the input, as in 'T {n a[n]}[T]'; the game may then have its names in braces
    #[arg(long, value_name = "DESCRIPTION", conflicts_with_all = ["layout", "width", "no_total", "until_zero"])]
    read: Option<String>,
    /// The position of a case, from the names of --read, as in 'a' or '[h]*k'
    #[arg(long, value_name = "RESULT", requires = "read", allow_hyphen_values = true)]
    position: Option<String>,
    /// What to print before each answer, with {case} for its number
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "json")]
    prefix: Option<String>,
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
    /// The least amount that wins, or the losing word
    Smallest,
    /// The greatest amount that wins, or the losing word
    Largest,
    /// The position after a winning move, or the losing word
    Next,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = args.limits.bounded();
    let notation = args.reading.notation(&budget)?;
    let game = args.read.is_none().then(|| notation.game(&args.game)).transpose()?;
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
    let (input, name) = files::open(args.file.as_deref())?;
    let out = RefCell::new(Stream::new());
    let (input, read) = (Prompt { input, out: &out }, args.read.as_deref().unwrap_or_default());
    let batch = match &game {
        Some(game) => Batch::new(game, input, &name, layout, ending),
        None => {
            Batch::described(&notation, &args.game, read, args.position.as_deref(), input, &name)
        }
    };
    let mut batch = batch?.guess(args.guess.is_allowed());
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
        let (convention, mut case) = (self.play.convention(), 0u64);
        let prefix: Vec<&str> =
            self.prefix.iter().flat_map(|prefix| prefix.split("{case}")).collect();
        let mut print = |line: &str| {
            let (mut out, mut digits) = (out.borrow_mut(), itoa::Buffer::new());
            case += 1;
            for (at, piece) in prefix.iter().enumerate() {
                out.write(if at > 0 { digits.format(case) } else { "" })?;
                out.write(piece)?;
            }
            out.write(line).and_then(|()| out.write("\n"))
        };
        let is_plain = !self.json && self.players.is_none();
        let options = self
            .players
            .into_iter()
            .fold(Options::default().convention(convention), Options::players);
        let options = match self.print {
            Print::Outcome if is_plain => {
                while let Some(outcome) = batch.next_outcome(convention, budget)? {
                    print(self.word(outcome))?;
                }
                return Ok(());
            }
            Print::Moves | Print::Smallest | Print::Largest if is_plain => {
                while let Some((outcome, moves)) = batch.next_moves(convention, budget)? {
                    print(&self.brief_line(outcome, &moves)?)?;
                }
                return Ok(());
            }
            Print::Smallest | Print::Largest if !self.json => {
                return Err(Error::input("with --players, use `--print moves`"));
            }
            Print::Outcome if self.json => options,
            Print::Outcome => options.moves(0),
            Print::Value => options.moves(0).value(true),
            Print::Count => options.count(true).moves(if self.json { 10 } else { 0 }),
            Print::Next => options.moves(1),
            Print::Moves | Print::Smallest | Print::Largest => options.all_moves(),
        };
        while let Some(answer) = batch.next_answer(&options, budget)? {
            if self.json { out.borrow_mut().json(&answer) } else { print(&self.line(&answer)?) }?;
        }
        Ok(())
    }

    fn brief_line(&self, outcome: Outcome, moves: &[BriefMove]) -> Result<String> {
        let amounts = moves.iter().map(|step| step.amount.as_ref());
        let amount = match self.print {
            _ if moves.is_empty() => return Ok(self.word(outcome).to_owned()),
            Print::Smallest => amounts.min(),
            Print::Largest => amounts.max(),
            _ => return Ok(sorted(moves.iter().map(|step| step.short.as_str()).collect())),
        };
        let lacking = || {
            Error::input("the moves of this game take no amount")
                .with_hint("use `--print moves` or `--print next`")
        };
        amount.flatten().map(ToString::to_string).ok_or_else(lacking)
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
                sorted(answer.winning.iter().map(|step| step.short.as_str()).collect())
            }
            Print::Next if !answer.winning.is_empty() => answer.winning[0].to.words().join(" "),
            Print::Outcome if answer.winner.is_some() => {
                answer.winner.unwrap_or_default().to_string()
            }
            _ => self.word(answer.outcome).to_owned(),
        })
    }
}

/// Puts `2:9` before `2:10`, and both before `10:1`.
fn sorted(mut moves: Vec<&str>) -> String {
    moves.sort_by_cached_key(|short| {
        short
            .split(|c: char| !c.is_alphanumeric())
            .map(|piece| (piece.len(), piece))
            .collect::<Vec<_>>()
    });
    moves.join(" ")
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
