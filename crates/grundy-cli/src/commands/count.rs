//! `grundy count`

use grundy::{BigUint, CountOptions, Error, Result};

use crate::args::{self, Guess, Limits, Play, Reading};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    /// How many heaps a position has; A..B for any number from A to B
    #[arg(long, value_name = "K", default_value = "1", value_parser = args::range)]
    heaps: (BigUint, BigUint),
    /// The smallest heap
    #[arg(long, value_name = "A", default_value = "0", value_parser = args::number)]
    from: BigUint,
    /// The largest heap
    #[arg(long, value_name = "B", value_parser = args::number, required_unless_present = "sizes")]
    to: Option<BigUint>,
    /// The sizes that a heap may have, such as 3,5,7 or 1..4,10
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = size, conflicts_with_all = ["from", "to"])]
    sizes: Vec<(BigUint, BigUint)>,
    /// Count only positions in which no two heaps are alike
    #[arg(long)]
    distinct: bool,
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

fn size(word: &str) -> Result<(BigUint, BigUint), String> {
    if word.len() > 1 && word.starts_with('0') && !word.contains("..") {
        return Err("commas separate the sizes; write a thousand as 1000 or 1_000".to_owned());
    }
    args::range(word)
}

impl Args {
    fn positions(&self) -> Result<CountOptions> {
        const MAX_SIZES: u32 = 10_000_000;
        let (fewest, most) = self.heaps.clone();
        let options = match (&self.to, &self.sizes[..]) {
            (Some(to), _) => CountOptions::new(fewest, self.from.clone()..=to.clone()),
            (_, [(first, last)]) if first < last => {
                CountOptions::new(fewest, first.clone()..=last.clone())
            }
            _ if self.sizes.iter().map(|(first, last)| last - first).sum::<BigUint>()
                > MAX_SIZES.into() =>
            {
                return Err(Error::input(format!("a list may have at most {MAX_SIZES} sizes"))
                    .with_hint("one range may have any number"));
            }
            (_, ranges) => {
                let sizes = ranges.iter().flat_map(|(first, last)| {
                    std::iter::successors(Some(first.clone()), move |size| {
                        (size < last).then(|| size + 1u8)
                    })
                });
                CountOptions::of_sizes(fewest, sizes)
            }
        };
        Ok(options.up_to(most))
    }
}

pub fn run(args: &Args) -> Result<()> {
    // A far end is reached by a period, which may never be found, so the work has no set end.
    let budget = if args.to.as_ref().is_none_or(|to| to.bits() > 32) {
        args.limits.open_ended()
    } else {
        args.limits.bounded()
    };
    let game = args.reading.notation(&budget)?.game(&args.game)?;
    let mut options = args
        .positions()?
        .distinct(args.distinct)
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
