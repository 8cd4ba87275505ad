//! `grundy games`

use grundy::{GameInfo, Result};

use crate::output::{self, STRONG};

#[derive(clap::Args)]
pub struct Args {
    /// The game whose rules to give [default: list them all]
    name: Option<String>,
    /// Print the catalogue as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    match (args.name.as_deref().map(GameInfo::find).transpose()?, args.json) {
        (None, true) => output::print_json(&GameInfo::all()),
        (Some(entry), true) => output::print_json(entry),
        (None, false) => output::print(list()),
        (Some(GameInfo { name, usage, summary, rules, example, credit, .. }), false) => {
            let facts = [
                ("Usage", (*usage).to_owned()),
                ("Example", format!("grundy solve {example}")),
                ("Credit", (*credit).to_owned()),
            ];
            output::print(format!(
                "{STRONG}{name}{STRONG:#}: {summary}\n\n{}\n\n{}",
                textwrap::fill(rules, 88),
                output::fields(&facts)
            ))
        }
    }
}

fn list() -> String {
    let width = GameInfo::all().iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    let line =
        |entry: &GameInfo| format!("{STRONG}{:width$}{STRONG:#}  {}\n", entry.name, entry.summary);
    GameInfo::all().iter().map(line).collect::<String>()
        + "\n`grundy games NAME` gives the rules and an example.\n"
}
