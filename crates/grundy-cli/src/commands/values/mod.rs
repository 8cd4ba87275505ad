//! `grundy values`

mod grid;
mod list;
mod summary;
mod vertices;

use std::io::IsTerminal;
use std::path::PathBuf;

use grundy::{BigUint, Budget, Convention, Error, ErrorKind, Game, Plot, Result, Sequence, Solver};
use list::List;

use crate::args::{self, Computing, Limits, Play, Reading};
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
}

/// What is printed for each position.
#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Value,
    Outcome,
    Genus,
}

/// A range of heaps of one game, and how to print them.
struct Job<'a> {
    game: Game,
    from: &'a BigUint,
    to: &'a BigUint,
    format: Format,
    convention: Convention,
    cells: Cell,
    budget: Budget,
}

pub fn run(args: &Args) -> Result<()> {
    let convention = args.play.convention();
    let game = args.reading.notation().game(&args.game)?;
    if game.is_graph() {
        if args.plot.is_some() {
            return Err(Error::input("--plot draws games of heaps, not graphs"));
        }
        return vertices::print(&game, args);
    }
    if !game.is_grid() {
        Sequence::new(&game)?;
    }
    let missing =
        || Error::input("the last heap is missing").with_hint("give it, as in `--to 100`");
    let job = Job {
        game,
        from: &args.from,
        to: args.to.as_ref().ok_or_else(missing)?,
        format: args.format()?,
        convention,
        cells: match args.outcomes || convention == Convention::Misere {
            _ if args.genus => Cell::Genus,
            true => Cell::Outcome,
            false => Cell::Value,
        },
        budget: args.limits.bounded(),
    };
    if job.from > job.to {
        return Err(Error::input(format!("--from {} is past --to {}", job.from, job.to)));
    }
    if job.format == Format::Json && job.to.bits() > 53 {
        return Err(Error::input("JSON numbers are exact only below 2^53")
            .with_hint("use `--format csv` for larger heaps"));
    }
    let needs_sequence = job.format == Format::Summary || args.computing.checkpoint.is_some();
    if needs_sequence && (job.cells != Cell::Value || job.game.is_grid()) {
        return Err(Error::input(
            "summaries and checkpoints are for the values of single heaps in normal play",
        ));
    }
    let picture = args.plot.as_deref().map(Picture::new).transpose()?;
    let sequence = (!job.game.is_grid()).then(|| args.computing.open(&job.game, &job.budget));
    let mut sequence = sequence.transpose()?;
    let bounds = u64::try_from(job.from)
        .ok()
        .zip(u64::try_from(job.to).ok().filter(|&to| to <= Sequence::MAX_HEAP));
    if let Some(picture) = picture {
        let (from, to) = bounds.ok_or_else(|| Error::input("a plot ends at heap 2^62"))?;
        picture.write(&job.plot(sequence.as_mut(), from, to)?)?;
        // Nobody who asks for a picture wants a million values on the screen as well.
        if args.format.is_none() && !args.json && std::io::stdout().is_terminal() {
            return output::print(format!("Wrote {picture}.\n"));
        }
    }
    let Some(mut sequence) = sequence else { return grid::print(&job) };
    // A few far heaps may have a formula, where a table would never reach them.
    let are_few_and_far = |&(from, to): &(u64, u64)| from >> 32 > 0 && to - from < 1 << 16;
    match bounds
        .filter(|bounds| needs_sequence || job.cells == Cell::Value && !are_few_and_far(bounds))
    {
        Some((0, to)) if job.format == Format::Summary => {
            summary::print(&job, &mut sequence, to, args.json)
        }
        Some(_) if job.format == Format::Summary => {
            Err(Error::input("a summary starts at heap 0; leave out --from"))
        }
        Some((from, to)) => job.print_sequence(&mut sequence, from, to),
        None if needs_sequence => Err(Error::input("summaries and checkpoints end at heap 2^62")),
        None => job.print_one_by_one(Solver::new()),
    }
}

impl Args {
    fn format(&self) -> Result<Format> {
        match (self.format, self.json) {
            // A genus is too wide for ten in a row.
            (None, false) if self.genus && std::io::stdout().is_terminal() => Ok(Format::Bfile),
            (Some(format @ (Format::Json | Format::Summary)), _) | (Some(format), false) => {
                Ok(format)
            }
            (Some(_), true) => {
                Err(Error::input("--json goes only with `--format json` or `--format summary`"))
            }
            (None, true) => Ok(Format::Json),
            (None, false) => {
                Ok(if std::io::stdout().is_terminal() { Format::Table } else { Format::Plain })
            }
        }
    }
}

impl Job<'_> {
    fn plot(&self, sequence: Option<&mut Sequence>, from: u64, to: u64) -> Result<Plot> {
        let values = sequence.filter(|_| self.convention == Convention::Normal);
        match values.map(|sequence| Plot::values(sequence, from, to, &self.budget)) {
            Some(Ok(plot)) => Ok(plot),
            Some(Err(error)) if error.kind() != ErrorKind::Input => Err(error),
            _ => Plot::of(&self.game, from, to, self.convention, &self.budget),
        }
    }

    /// Prints the values that are known even if the budget ran out before the last.
    fn print_sequence(&self, sequence: &mut Sequence, from: u64, to: u64) -> Result<()> {
        let computed = sequence.extend_to(to, &self.budget);
        // Rules can give values that are not numbers, or have a fault below the first heap.
        if computed.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input) {
            let mut solver = Solver::new();
            // The last heap comes first, so that any graph is built once. Its error can wait.
            let _ = self.cell(&mut solver, &[&to.to_string()]);
            return self.print_one_by_one(solver);
        }
        if sequence.get(from).is_none() {
            return computed;
        }
        let mut list = List::new(self);
        let mut chunk = vec![0; List::CHUNK];
        for start in (from..=to).step_by(List::CHUNK) {
            let wanted = (to - start).min(List::CHUNK as u64 - 1) as usize + 1;
            let known = sequence.read(start, &mut chunk[..wanted]);
            list.numbers(start, &chunk[..known])?;
            // Values that took real work are all printed; a period could supply them for ever.
            let stopped =
                if computed.is_ok() && to >> 32 > 0 { self.budget.check() } else { Ok(()) };
            if known < wanted || stopped.is_err() {
                list.finish()?;
                return computed.and(stopped);
            }
        }
        list.finish().and(computed)
    }

    fn print_one_by_one(&self, mut solver: Solver) -> Result<()> {
        let mut list = None;
        let mut heap = self.from.clone();
        let mut solved = Ok(());
        while heap <= *self.to && solved.is_ok() {
            let word = heap.to_string();
            match self.cell(&mut solver, &[&word]) {
                Ok(cell) => list.get_or_insert_with(|| List::new(self)).push(&word, &cell)?,
                Err(error) => solved = Err(error),
            }
            heap += 1u8;
        }
        list.map_or(Ok(()), List::finish).and(solved)
    }

    /// The value or outcome of one position.
    fn cell(&self, solver: &mut Solver, words: &[&str]) -> Result<String> {
        self.budget.check()?;
        let position = self.game.position(words)?;
        Ok(match self.cells {
            Cell::Value => solver.value(&position, &self.budget)?.to_string(),
            Cell::Outcome => solver.outcome(&position, self.convention, &self.budget)?.to_string(),
            Cell::Genus => {
                let genus = solver.genus(&position, &self.budget)?;
                format!("{genus} {}", if genus.tame { "tame" } else { "wild" })
            }
        })
    }

    fn noun(&self) -> &'static str {
        match self.cells {
            Cell::Value => "value",
            Cell::Outcome => "outcome",
            Cell::Genus => "genus",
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
