//! `grundy compare`

use grundy::{Comparison, Convention, Error, MisereComparison, Outcome, Result, Solver};

use crate::args::{self, Limits, Play, Reading};
use crate::output::{self, GOOD, UNSURE};

#[derive(clap::Args)]
pub struct Args {
    /// A game of heaps; with --misere a position, as one word such as 'kayles 5'
    first: String,
    /// The game or the position to compare it with
    second: String,
    /// The last heap to compare [default: 10000]
    #[arg(long, value_name = "N", value_parser = args::heap)]
    to: Option<u64>,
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
    let notation = args.reading.notation(&budget)?;
    if args.play.convention() == Convention::Normal {
        let found = grundy::compare(
            &notation.game(&args.first)?,
            &notation.game(&args.second)?,
            args.to.unwrap_or(10_000),
            &budget,
        )?;
        return if args.json {
            output::print_json(&found)
        } else {
            output::print(of_values(&found))
        };
    }
    if args.to.is_some() {
        return Err(Error::input("--to is for games, and --misere compares two positions"));
    }
    let found = Solver::new().compare_misere(
        &notation.line(&args.first)?,
        &notation.line(&args.second)?,
        &budget,
    )?;
    if args.json { output::print_json(&found) } else { output::print(of_positions(&found)) }
}

fn of_values(
    Comparison { games, to, first_difference, values, shift, proved, .. }: &Comparison,
) -> String {
    let [first, second] = games.each_ref().map(|game| output::printable(game));
    let reach = if *proved {
        format!("for all heaps, as their periods {GOOD}prove{GOOD:#}")
    } else {
        format!("as {UNSURE}observed{UNSURE:#} up to heap {to}")
    };
    let Some(heap) = first_difference else {
        return format!("{first} and {second} have the same values, {reach}.\n");
    };
    let values = values.map_or(String::new(), |[a, b]| format!(", with the values {a} and {b}"));
    let shifted = shift.map_or(String::new(), |shift| {
        let (ahead, behind) = if shift > 0 { (&first, &second) } else { (&second, &first) };
        format!(
            "Heap n + {} of {ahead} has the value of heap n of {behind}, {reach}.\n",
            shift.abs()
        )
    });
    format!("{first} and {second} first differ at heap {heap}{values}.\n{shifted}")
}

fn of_positions(found: &MisereComparison) -> String {
    let Some((witness, [first, _])) = found.witness.as_ref().zip(found.outcomes) else {
        return "They are equal: each can stand for the other in every misère sum.\n".to_owned();
    };
    let [lost, won] = if first == Outcome::P { ["first", "second"] } else { ["second", "first"] };
    format!(
        "They differ. Beside form:{witness}, the player to move loses the {lost} and wins the {won}.\n"
    )
}
