//! The options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use grundy::{
    BigUint, Budget, Convention, Game, GraphFormat, Instructions, Notation, Position, Result,
    Sequence,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=Budget::MAX_THREADS as i64))]
    pub threads: Option<u16>,
    /// A time limit such as 30s or 2h, or `none` [default: 60s, or none if the work has a set
    /// end; 10s for each answer in play, train and serve]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub time: Option<Duration>,
    /// A memory limit such as 500M or 2G [default: half of what this process may use; in serve, 256M a request]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// Say on standard error which methods are tried, and why any is passed over
    #[arg(long, short)]
    pub verbose: bool,
}

/// A game and a position of it.
#[derive(clap::Args)]
pub struct Words {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    /// The position's words; a lone + starts another game of a sum
    #[arg(allow_negative_numbers = true)]
    position: Vec<String>,
}

impl Words {
    pub fn read(&self, reading: &Reading, budget: &Budget) -> Result<Position> {
        reading.notation(budget)?.position(std::iter::once(&self.game).chain(&self.position))
    }
}

#[derive(clap::Args)]
pub struct Play {
    /// Misère play: a player who has no move wins
    #[arg(long, alias = "misère")]
    misere: bool,
}

impl Play {
    pub fn convention(&self) -> Convention {
        if self.misere { Convention::Misere } else { Convention::Normal }
    }
}

#[derive(clap::Args)]
pub struct Guess {
    /// Where neither a table nor a proof reaches, use a law that is only observed
    #[arg(long)]
    guess: bool,
}

impl Guess {
    pub fn is_allowed(&self) -> bool {
        self.guess
    }
}

#[derive(clap::Args)]
pub struct Chance {
    /// A number that makes the random choices repeat [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Chance {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000))
    }
}

/// How the words of a game are read.
#[derive(clap::Args)]
pub struct Reading {
    /// Set a parameter that the rules declare with `let`: a number, a list such as 2,7, or @FILE
    #[arg(long = "let", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// What the first line of an edge list is, where the file leaves doubt
    #[arg(long, value_enum, value_name = "KIND")]
    first_line: Option<FirstLine>,
    /// The format of a graph's file: edges, csv, dot, adjlist, counted-adjlist, dimacs or graph6 [default: by its extension]
    #[arg(long, value_name = "FORMAT")]
    graph_format: Option<GraphFormat>,
    /// Read each position word as a row of cells, in which a run of these characters is a heap
    #[arg(long, value_name = "CHARACTERS", allow_hyphen_values = true)]
    row: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FirstLine {
    /// A judge's `n m`: the numbers of vertices and of edges
    Counts,
    /// The names of the columns
    Header,
    /// An edge like any other
    Edge,
}

impl Reading {
    pub fn notation(&self, budget: &Budget) -> Result<Notation> {
        let first_line = match self.first_line {
            None => grundy::FirstLine::Auto,
            Some(FirstLine::Counts) => grundy::FirstLine::Counts,
            Some(FirstLine::Header) => grundy::FirstLine::Header,
            Some(FirstLine::Edge) => grundy::FirstLine::Edge,
        };
        let define = |notation: Notation, (name, value): &(String, String)| {
            notation.define_text(name, value)
        };
        let notation = Notation::new().allow_files().first_line(first_line).with_budget(budget);
        let notation = self.graph_format.into_iter().fold(notation, Notation::graph_format);
        self.settings
            .iter()
            .try_fold(self.row.iter().fold(notation, |notation, row| notation.row(row)), define)
    }
}

/// How a sequence of values is computed.
#[derive(clap::Args)]
pub struct Computing {
    /// Resume from this file, and keep it current
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The vector instructions for octal games: auto, avx512, avx2 or portable
    #[arg(long, value_name = "SET", default_value = "auto")]
    instructions: Instructions,
}

impl Computing {
    pub fn open(&self, game: &Game, budget: &Budget) -> Result<Sequence> {
        self.resume(Sequence::with_instructions(game, self.instructions)?, budget)
    }

    pub fn resume(&self, mut sequence: Sequence, budget: &Budget) -> Result<Sequence> {
        if let Some(path) = &self.checkpoint {
            sequence.checkpoint(path, budget)?;
        }
        Ok(sequence)
    }
}

/// A number in any spelling that a heap may have.
pub fn number(word: &str) -> Result<BigUint, String> {
    Notation::new().number(word).map_err(|error| error.message().to_owned())
}

/// A heap that a sequence can index.
pub fn heap(word: &str) -> Result<u64, String> {
    let heap = u64::try_from(number(word)?).ok().filter(|&heap| heap <= Sequence::MAX_HEAP);
    heap.ok_or_else(|| "the limit is 2^62".to_owned())
}

/// A number, or a range of them such as `1..5`.
pub fn range(word: &str) -> Result<(BigUint, BigUint), String> {
    let (first, last) = word.split_once("..").unwrap_or((word, word));
    let (first, last) = (number(first)?, number(last)?);
    if first > last { Err("put the smaller end first".to_owned()) } else { Ok((first, last)) }
}

fn setting(word: &str) -> Result<(String, String), String> {
    let (name, value) = word.split_once('=').ok_or("write a name and its value, as in `k=5`")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn time(word: &str) -> Result<Duration, String> {
    if word.eq_ignore_ascii_case("none") {
        return Ok(Duration::MAX);
    }
    let seconds = word.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(word).ok());
    time.ok_or_else(|| "write a time such as 500ms, 30s, 10m or 2h, or `none`".to_owned())
}

fn size(word: &str) -> Result<u64, String> {
    let size = parse_size::Config::new().with_binary().parse_size(word);
    size.map_err(|_| "write a size such as 500M or 2G".to_owned())
}
