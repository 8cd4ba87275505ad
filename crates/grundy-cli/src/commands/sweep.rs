//! `grundy sweep`

use std::cmp::Reverse;
use std::path::PathBuf;

use grundy::{Error, ErrorKind, PeriodStatus, Result, Sweep, SweepRecord};

use crate::args::{self, Limits, Reading};
use crate::files::{self, Destination};
use crate::output::{self, STRONG};

#[derive(clap::Args)]
#[command(after_help = "--time limits each game, and the threads share out --memory.")]
pub struct Args {
    /// A code with ? for any digit, as in '0.???'; sets of amounts, as in subtract:subsets:1..7; or a game
    #[arg(required_unless_present = "games")]
    pattern: Vec<String>,
    /// A file with a game or a pattern on each line, or - for standard input
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,
    /// The last heap to compute in each game
    #[arg(long, value_name = "N", value_parser = args::heap)]
    to: u64,
    /// The file of JSON lines to resume from and add to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write the records as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Default, serde::Serialize)]
struct Totals {
    games: usize,
    proved: usize,
    observed: usize,
    none: usize,
    /// These are also counted by what their values show.
    stopped: usize,
    computed: usize,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = args.limits.bounded().with_time(std::time::Duration::MAX);
    let notation = args.reading.notation(&budget)?;
    let mut sweep = Sweep::new([], args.to)?;
    for pattern in &args.pattern {
        notation.each_game(pattern, |game| sweep.include(game))?;
    }
    if let Some(path) = &args.games {
        let (input, name) = files::open(Some(path))?;
        notation.read_each_game(input, &name, |game| sweep.include(game))?;
    }
    if sweep.len() == 0 {
        return Err(Error::input("the list of games is empty"));
    }
    let sharers = budget.threads().min(sweep.len()) as u64;
    let mut sweep = sweep.with_memory(args.limits.memory() / sharers);
    if let Some(time) = args.limits.time {
        sweep = sweep.with_time(time);
    }
    let table = args.csv.as_deref().map(Destination::new).transpose()?;
    sweep.resume(&args.out)?;
    let csv_path = args.csv.as_ref().and_then(|csv| csv.canonicalize().ok());
    if args
        .games
        .iter()
        .chain([&args.out])
        .any(|kept| csv_path.is_some() && kept.canonicalize().ok() == csv_path)
    {
        return Err(Error::input("--csv names the file of --out or --games, which would be lost"));
    }
    let computed = sweep.pending().len();
    sweep.run(&budget).map_err(|error| error.with_hint("the same command goes on from here"))?;
    let (mut totals, mut longest, mut faults) =
        (Totals { computed, ..Totals::default() }, Vec::new(), 0);
    let mut csv = "game,status,period,preperiod,saltus,computed_to,largest,stopped\n".to_owned();
    sweep.finish_each(|record| {
        csv.extend(table.is_some().then(|| csv_row(&record)));
        if let Some(stop) =
            record.stopped.as_ref().filter(|stop| stop.kind == ErrorKind::Input && faults < 10)
        {
            faults += 1;
            output::warn(output::printable(&format!(
                "`{}` has a fault: {}",
                record.game, stop.message
            )));
        }
        totals.add(&record);
        if record.found.status == PeriodStatus::Proved {
            longest.push(record);
            longest.sort_by_key(|record| Reverse(record.found.computed_to));
            longest.truncate(5);
        }
    })?;
    table.map_or(Ok(()), |table| table.write(csv.as_bytes()))?;
    if args.json {
        output::print_json(&totals)
    } else {
        output::print(render(&totals, &longest, args.to))
    }
}

impl Totals {
    fn add(&mut self, record: &SweepRecord) {
        self.games += 1;
        self.stopped += usize::from(record.stopped.is_some());
        match record.found.status {
            PeriodStatus::Proved => self.proved += 1,
            PeriodStatus::Observed => self.observed += 1,
            _ => self.none += 1,
        }
    }
}

fn csv_row(record: &SweepRecord) -> String {
    let found = &record.found;
    let numbers =
        [found.period, found.preperiod, found.saltus, Some(found.computed_to), record.largest];
    let numbers = numbers.map(|number| number.map(|number| number.to_string()).unwrap_or_default());
    let stopped = record.stopped.as_ref().map_or("", |stop| &stop.message);
    let [game, stopped] = [&record.game, stopped].map(crate::csv::cell);
    format!("{game},{},{},{stopped}\n", found.status, numbers.join(","))
}

fn render(totals: &Totals, proved: &[SweepRecord], to: u64) -> String {
    let Totals { games, computed, .. } = totals;
    let mut text = format!(
        "{STRONG}Games to heap {to}: {games}{STRONG:#}, of which {computed} were computed now.\n\n"
    );
    let counts = [
        ("period proved", totals.proved),
        ("period observed, not proved", totals.observed),
        ("no period found", totals.none),
        ("of all these, stopped early", totals.stopped),
    ];
    text.extend(counts.map(|(name, count)| format!("  {name:28} {count:>7}\n")));
    let Some(width) = proved.iter().map(|record| record.game.chars().count().clamp(4, 40)).max()
    else {
        return text;
    };
    text += &format!(
        "\nThe longest proofs:\n\n  {:width$} {:>10} {:>10} {:>8}\n",
        "game", "period", "preperiod", "largest"
    );
    for SweepRecord { game, found, largest, .. } in proved {
        let [period, start, largest] = [found.period, found.preperiod, *largest]
            .map(|it| it.map_or("-".to_owned(), |it| it.to_string()));
        text += &format!(
            "  {:width$.width$} {period:>10} {start:>10} {largest:>8}\n",
            output::printable(game)
        );
    }
    text
}
