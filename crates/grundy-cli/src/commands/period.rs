//! `grundy period`

use std::path::PathBuf;
use std::time::Duration;

use grundy::{Budget, Convention, Error, ErrorKind, Periodicity, Result, Status};

use crate::args::{self, Computing, Limits, Play, Reading};
use crate::files::Destination;
use crate::output::{self, GOOD, STRONG, UNSURE};

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    /// The last heap to compute [default: until a period is proved or the time is up]
    #[arg(long, value_name = "N", value_parser = args::heap)]
    to: Option<u64>,
    /// Write a certificate of the proof, which `grundy verify` rechecks
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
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

#[derive(serde::Serialize)]
struct Report<'a> {
    game: &'a str,
    #[serde(flatten)]
    found: Periodicity,
    generating_function: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = if args.to.is_some() { args.limits.bounded() } else { args.limits.open_ended() };
    let game = args.reading.notation()?.game(&args.game)?;
    let convention = args.play.convention();
    if convention == Convention::Misere && !game.obeys_misere_nim_rule() {
        return Err(Error::input(format!("the values of `{game}` do not settle its misère play, so their period says nothing of it"))
            .with_hint("`grundy quotient` finds the period of misère play"));
    }
    let mut sequence = args.computing.open(&game, &budget)?;
    let destination = args.certificate.as_deref().map(Destination::new).transpose()?;
    let (found, stopped) = match sequence.period(args.to, &budget) {
        Ok(found) => (found, None),
        Err(error) if error.is_limit() && error.kind() != ErrorKind::OutOfReach => {
            // A moment's grace, to say what the values so far show.
            let grace = Budget::unlimited().with_time(Duration::from_millis(500));
            let Ok(found) = sequence.periodicity(&grace) else { return Err(error) };
            let stopped = (found.status != Status::Proved).then_some(error);
            (found, stopped)
        }
        Err(error) => return Err(error),
    };
    let generating_function = sequence.generating_function(convention, &budget).unwrap_or(None);
    let report = Report { game: game.name(), found, generating_function };
    // The certificate comes first, so that a closed pipe cannot lose it.
    let certified = match (destination, &stopped) {
        (Some(destination), None) => sequence
            .certificate(&budget)
            .and_then(|certificate| destination.write(certificate.to_json().as_bytes())),
        _ => Ok(()),
    };
    if args.json { output::print_json(&report) } else { output::print(render(&report)) }?;
    stopped.map_or(certified, Err)
}

fn render(Report { game, found, generating_function }: &Report<'_>) -> String {
    let mut text = format!("{STRONG}{game}{STRONG:#}: {}\n", describe(found));
    if let Some(series) = generating_function {
        match series.len() {
            ..=400 => text += &format!("Losing heaps: {series}\n"),
            _ => text += "The generating function of the losing heaps is long; --json has it.\n",
        }
    }
    if !found.provable {
        text += "No theorem here can prove a period of this game.\n";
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
        Status::Proved if last == 0 => format!("{law}, {GOOD}proved{GOOD:#} by formula"),
        Status::Proved => format!("{law}, {GOOD}proved{GOOD:#} by the values up to heap {last}"),
        _ => format!("{law}, {UNSURE}observed{UNSURE:#} up to heap {last} but not proved"),
    }
}
