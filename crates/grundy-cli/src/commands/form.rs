//! `grundy form`

use grundy::{Result, Solver};

use crate::args::{Limits, Reading, Words};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    words: Words,
    /// Forms are always those of misère play
    #[arg(long, hide = true)]
    misere: bool,
    /// Print the form as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = args.limits.open_ended();
    let found = Solver::new().form(&args.words.read(&args.reading, &budget)?, &budget)?;
    if args.json {
        return output::print_json(&found);
    }
    let kinds = [(found.tame, "tame"), (found.restive, "restive"), (found.restless, "restless")];
    let kind = kinds.iter().find(|kind| kind.0).map_or("wild", |kind| kind.1);
    let sums = found
        .partitions
        .iter()
        .flatten()
        .filter(|parts| parts.len() > 1)
        .map(|parts| ("Sum of primes", parts.join(" + ")));
    let rows = [
        ("Form", found.form),
        ("Birthday", found.birthday.to_string()),
        ("Genus", format!("{}, {kind}", found.genus)),
        ("Mate", found.mate),
    ];
    output::print(output::fields(&rows.into_iter().chain(sums).collect::<Vec<_>>()))
}
