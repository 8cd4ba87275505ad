//! `grundy count`

use grundy::{BigUint, CountOptions, Result};

use crate::args::{self, Guess, Limits, Play, Reading};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    /// How many heaps a position has
    #[arg(long, value_name = "K", default_value = "1", value_parser = args::number)]
    heaps: BigUint,
    /// The smallest heap
    #[arg(long, value_name = "A", default_value = "0", value_parser = args::number)]
    from: BigUint,
    /// The largest heap
    #[arg(long, value_name = "B", value_parser = args::number)]
    to: BigUint,
    /// Count positions that differ only in the order of their heaps as one
    #[arg(long)]
    unordered: bool,
    /// Give the remainders on division by M
    #[arg(long = "mod", value_name = "M", value_parser = args::number)]
    modulus: Option<BigUint>,
    #[command(flatten)]
    play: Play,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    guess: Guess,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args) -> Result<()> {
    // A far end is reached by a period, which may never be found, so the work has no set end.
    let budget = if args.to.bits() > 32 { args.limits.open_ended() } else { args.limits.bounded() };
    let game = args.reading.notation().game(&args.game)?;
    let mut options = CountOptions::new(args.heaps.clone(), args.from.clone()..=args.to.clone())
        .unordered(args.unordered)
        .guess(args.guess.is_allowed())
        .convention(args.play.convention());
    if let Some(modulus) = &args.modulus {
        options = options.modulus(modulus.clone());
    }
    let count = grundy::count(&game, &options, &budget)?;
    output::label_guess(count.proved);
    if args.json {
        return output::print_json(&count);
    }
    let suffix = args.modulus.as_ref().map_or(String::new(), |modulus| format!(" (mod {modulus})"));
    output::print(output::fields(&[
        ("Winning", format!("{}{suffix}", count.winning)),
        ("Losing", format!("{}{suffix}", count.losing)),
    ]))
}
