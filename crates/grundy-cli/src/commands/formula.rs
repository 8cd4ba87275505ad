//! `grundy formula`

use std::path::PathBuf;
use std::process::ExitCode;

use grundy::{FormulaOptions, FormulaStatus, Language, Plot, Result};

use crate::args::{Limits, Play, Reading};
use crate::files::Destination;
use crate::output;
use crate::picture::Picture;

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    #[command(flatten)]
    play: Play,
    /// Find each state's value, and not only which states lose
    #[arg(long)]
    values: bool,
    /// Make one state of K heaps, called a, b, c...
    #[arg(long, value_name = "K")]
    heaps: Option<usize>,
    /// Only the states that meet this condition; no move may leave them
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    within: Option<String>,
    /// Prove or refute this formula of your own
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    check: Option<String>,
    /// What falls with each move; several, with commas between them, fall in dictionary order
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    rank: Option<String>,
    /// Write a certificate that `grundy verify` rechecks
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print the law for another program: python, cpp, dot, mona or walnut
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "json")]
    emit: Option<Language>,
    /// Draw the automaton, or without one the small states, as .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let budget = args.limits.open_ended();
    let game = args.reading.notation(&budget)?.game(&args.game)?;
    let certificate = args.certificate.as_deref().map(Destination::new).transpose()?;
    let picture = args.plot.as_deref().map(Picture::new).transpose()?;
    let options = FormulaOptions::default().convention(args.play.convention()).values(args.values);
    let options = args.heaps.into_iter().fold(options, FormulaOptions::heaps);
    let options = args.within.iter().fold(options, FormulaOptions::within);
    let options = args.check.iter().fold(options, FormulaOptions::check);
    let options = args.rank.iter().fold(options, FormulaOptions::rank);
    let law = grundy::formula(&game, &options, &budget)?;
    // The search may have used up the time, and what it found is still to be written.
    let budget = args.limits.open_ended();
    let has_law = matches!(law.status, FormulaStatus::Proved | FormulaStatus::Observed);
    match args.emit {
        Some(language) if has_law => output::print(law.emit(language, &budget)?)?,
        Some(_) => output::warn(law.to_string().trim_end()),
        None if args.json => output::print_json(&law)?,
        None => output::print(
            law.to_string().lines().map(|line| output::printable(line) + "\n").collect::<String>(),
        )?,
    }
    match certificate {
        Some(file) if law.status == FormulaStatus::Proved => {
            file.write(law.certificate(&budget)?.to_json().as_bytes())?
        }
        Some(_) => output::warn("no law is proved, so no certificate was written"),
        None => {}
    }
    if let Some(picture) = picture {
        picture.write(&Plot::formula(&game, &law, &budget)?)?;
    }
    Ok(ExitCode::from(match law.status {
        FormulaStatus::Refuted => 1,
        FormulaStatus::None => 3,
        _ => 0,
    }))
}
