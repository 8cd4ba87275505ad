//! `grundy period`

use std::path::PathBuf;

use grundy::{Convention, PeriodReport, PeriodStatus, Periodicity, Plot, Result, Sequence};

use crate::args::{self, Computing, Limits, Play, Reading};
use crate::files::Destination;
use crate::output::{self, GOOD, STRONG, UNSURE};
use crate::picture::Picture;
use crate::run::DEFAULT_TIME;

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    /// The last heap to compute [default: until a period is proved or the time is up]
    #[arg(long, value_name = "N", value_parser = args::heap)]
    to: Option<u64>,
    /// For rules on a kind and a size: the numbers of the kind, as in 1 or 0,2 [default: all 0]
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<u32>,
    /// Write a certificate of the proof, which `grundy verify` rechecks
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Draw the values wrapped at their period, as FILE.svg or FILE.png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    play: Play,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = if args.to.is_some() { args.limits.bounded() } else { args.limits.open_ended() };
    let game = args.reading.notation(&budget)?.game(&args.game)?;
    let convention = args.play.convention();
    let mut sequence = if game.has_kinds() || !args.kind.is_empty() {
        args.computing.resume(Sequence::of_kind(&game, &args.kind)?, &budget)
    } else {
        args.computing.open(&game, &budget)
    }?;
    let destination = args.certificate.as_deref().map(Destination::new).transpose()?;
    let picture = args.plot.as_deref().map(Picture::new).transpose()?;
    let mut report = sequence.report(args.to, convention, &budget)?;
    let stopped = report.stopped.take();
    // The files come first, so that a closed pipe cannot lose them.
    let certified = match (destination, &stopped) {
        (Some(destination), None) => sequence
            .certificate(&budget)
            .and_then(|certificate| destination.write(certificate.to_json().as_bytes())),
        _ => Ok(()),
    };
    // A run that used up its time still gets its picture.
    let plotted = picture.map_or(Ok(()), |picture| {
        picture.write(&Plot::period(&mut sequence, &report.found, &budget.with_time(DEFAULT_TIME))?)
    });
    if args.json {
        output::print_json(&report)
    } else {
        output::print(render(&report, convention))
    }?;
    stopped.map_or(certified.and(plotted), Err)
}

fn render(
    PeriodReport { game, kind, found, generating_function, may_run_long, .. }: &PeriodReport,
    convention: Convention,
) -> String {
    let mut text = format!("{STRONG}{game}{STRONG:#}: {}\n", describe(found));
    if let Some(kind) = kind {
        let kind: Vec<String> = kind.iter().map(u32::to_string).collect();
        text += &format!(
            "That is for the states of kind {}, by their size; --kind picks another.\n",
            kind.join(",")
        );
    }
    if convention == Convention::Misere {
        text += "That is of the values in normal play. In misère play the heaps of value 1 lose.\n";
    }
    if let Some(series) = generating_function {
        match series.len() {
            ..=400 => text += &format!("Losing heaps: {series}\n"),
            _ => text += "The generating function of the losing heaps is long; --json has it.\n",
        }
    }
    if !found.provable {
        text += "No theorem here can prove a period of this game";
        text += if *may_run_long {
            " from a table.\nIf the game is sparse, a long run may: try `--to 1e9`.\n"
        } else {
            ".\n"
        };
    }
    text
}

/// What is known of the period, as the end of a sentence.
pub fn describe(found: &Periodicity) -> String {
    let last = found.computed_to;
    let Some((period, preperiod)) = found.period.zip(found.preperiod) else {
        return format!("no period found up to heap {last}");
    };
    let saltus =
        found.saltus.filter(|&saltus| saltus > 0).map(|saltus| format!(", saltus {saltus}"));
    let law = format!("period {period}{}, preperiod {preperiod}", saltus.unwrap_or_default());
    match found.status {
        PeriodStatus::Proved if last == 0 => format!("{law}, {GOOD}proved{GOOD:#} by formula"),
        PeriodStatus::Proved => {
            format!("{law}, {GOOD}proved{GOOD:#} by the values up to heap {last}")
        }
        _ => format!("{law}, {UNSURE}observed{UNSURE:#} up to heap {last} but not proved"),
    }
}
