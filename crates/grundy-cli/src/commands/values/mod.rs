//! `grundy values`

mod grid;
mod list;
mod summary;
mod tallies;
mod vertices;

use std::io::IsTerminal;
use std::path::PathBuf;

use grundy::{BigUint, Budget, Convention, Error, Game, Result, Sequence, Subject, Tabulation};

use crate::args::{self, Computing, Guess, Limits, Play, Reading};
use crate::output;
use crate::picture::Picture;

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    /// The last heap; a graph needs none
    #[arg(long, value_name = "N", value_parser = args::number)]
    to: Option<BigUint>,
    /// The first heap
    #[arg(long, value_name = "M", default_value = "0", value_parser = args::number)]
    from: BigUint,
    /// How to print the values [default: table on a terminal, plain elsewhere]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print N or P in place of each value, which can be much faster
    #[arg(long)]
    outcomes: bool,
    /// Print the genus of each heap, and whether it is tame or wild
    #[arg(long, conflicts_with = "outcomes")]
    genus: bool,
    /// Draw the values, or the map of a two-heap game, as FILE.svg or FILE.png
    #[arg(long, value_name = "FILE", conflicts_with = "genus")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    play: Play,
    /// Print JSON: the values, or with `--format summary` the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    guess: Guess,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Ten values a row
    Table,
    /// One value a line
    Plain,
    /// A heading, then heap,value
    Csv,
    /// The OEIS's b-file: heap, a space, the value
    Bfile,
    /// One object, with the list in `values`
    Json,
    /// The largest value, the losing heaps, the mask, the rare heaps and the period
    Summary,
    /// Each value, a space, and how many heaps have it
    Frequencies,
    /// Each rare heap, a space, and its value
    Rare,
}

impl Format {
    /// Whether it says something of all the values, in place of listing them.
    fn sums_up(self) -> bool {
        matches!(self, Self::Summary | Self::Frequencies | Self::Rare)
    }
}

/// A range of heaps of one game, and how to print them.
struct Job<'a> {
    game: Game,
    from: &'a BigUint,
    to: &'a BigUint,
    format: Format,
    convention: Convention,
    subject: Subject,
    budget: Budget,
}

pub fn run(args: &Args) -> Result<()> {
    let convention = args.play.convention();
    let budget = args.limits.bounded();
    let game = args.reading.notation(&budget)?.game(&args.game)?;
    if game.is_graph() {
        if args.plot.is_some() {
            return Err(Error::input("--plot draws games of heaps, not graphs"));
        }
        return vertices::print(&game, args, &budget);
    }
    let subject = if args.genus {
        Subject::Genus
    } else if args.outcomes || convention == Convention::Misere {
        Subject::Outcome(convention)
    } else {
        Subject::Value
    };
    let mut tabulation = Tabulation::new(&game, subject)?.guess(args.guess.is_allowed());
    let missing =
        || Error::input("the last heap is missing").with_hint("give it, as in `--to 100`");
    let job = Job {
        game,
        from: &args.from,
        to: args.to.as_ref().ok_or_else(missing)?,
        format: args.format()?,
        convention,
        subject,
        budget,
    };
    if job.from > job.to {
        return Err(Error::input(format!("--from {} is past --to {}", job.from, job.to)));
    }
    if job.format == Format::Json && job.to.bits() > 53 {
        return Err(Error::input("JSON numbers are exact only below 2^53")
            .with_hint("use `--format csv` for larger heaps"));
    }
    let needs_sequence = job.format.sums_up() || args.computing.checkpoint.is_some();
    if needs_sequence && (job.subject != Subject::Value || job.game.is_grid()) {
        return Err(Error::input(
            "summaries and checkpoints are for the values of single heaps in normal play",
        ));
    }
    let picture = args.plot.as_deref().map(Picture::new).transpose()?;
    let bounds = u64::try_from(job.from)
        .ok()
        .zip(u64::try_from(job.to).ok().filter(|&to| to <= Sequence::MAX_HEAP));
    if needs_sequence && bounds.is_none() {
        return Err(Error::input("summaries and checkpoints end at heap 2^62"));
    }
    if tabulation.sequence().is_some() {
        tabulation = tabulation.with_sequence(args.computing.open(&job.game, &job.budget)?)?;
    }
    if let Some(picture) = picture {
        let (from, to) = bounds.ok_or_else(|| Error::input("a plot ends at heap 2^62"))?;
        picture.write(&tabulation.plot(from, to, &job.budget)?)?;
        // Nobody who asks for a picture wants a million values on the screen as well.
        if args.format.is_none() && !args.json && std::io::stdout().is_terminal() {
            return output::print(format!("Wrote {picture}.\n"));
        }
    }
    if job.format == Format::Bfile {
        tabulation = tabulation.by_antidiagonals();
    }
    let printed = match (job.format, bounds, tabulation.sequence()) {
        (Format::Summary, Some((0, to)), Some(sequence)) => {
            summary::print(&job, sequence, to, args.json)
        }
        (Format::Summary, ..) => Err(Error::input("a summary starts at heap 0; leave out --from")),
        (Format::Frequencies | Format::Rare, Some(bounds), Some(sequence)) => {
            tallies::print(&job, sequence, bounds, args.json)
        }
        _ if job.game.is_grid() => grid::print(&job, &mut tabulation),
        (format, ..) if format.sums_up() => {
            Err(Error::input("the heaps of this game have no values to sum up"))
        }
        _ => list::print(&job, &mut tabulation),
    };
    output::label_guess(!tabulation.has_guessed());
    printed
}

impl Args {
    fn format(&self) -> Result<Format> {
        match (self.format, self.json) {
            // A genus is too wide for ten in a row.
            (None, false) if self.genus && std::io::stdout().is_terminal() => Ok(Format::Bfile),
            (Some(format), json) if !json || format == Format::Json || format.sums_up() => {
                Ok(format)
            }
            (Some(_), _) => Err(Error::input(
                "--json goes only with `--format json`, `summary`, `frequencies` or `rare`",
            )),
            (None, true) => Ok(Format::Json),
            (None, false) => {
                Ok(if std::io::stdout().is_terminal() { Format::Table } else { Format::Plain })
            }
        }
    }
}

impl Job<'_> {
    fn noun(&self) -> &'static str {
        match self.subject {
            Subject::Outcome(_) => "outcome",
            Subject::Genus => "genus",
            _ => "value",
        }
    }

    /// The JSON up to the bracket that opens the values.
    fn json_head(&self) -> String {
        let (game, convention) =
            (serde_json::json!(self.game.name()), serde_json::json!(self.convention));
        format!(r#"{{"game":{game},"convention":{convention},"from":{},"values":["#, self.from)
    }
}

/// A number as it is, and anything else as a string.
fn json_cell(cell: &str) -> String {
    if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        cell.to_owned()
    } else {
        serde_json::json!(cell).to_string()
    }
}
