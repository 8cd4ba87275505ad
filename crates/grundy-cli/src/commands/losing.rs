//! `grundy losing`

use grundy::{BigInt, BigUint, Budget, Error, Losing, LosingOptions, Result};
use serde_json::json;

use crate::args::{self, Guess, Limits, Play, Reading};
use crate::output::{self, Stream};

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    game: String,
    /// The greatest number in a state
    #[arg(long, value_name = "N", value_parser = args::number)]
    to: BigUint,
    /// The least number in a state
    #[arg(long, value_name = "M", default_value = "0", value_parser = args::number)]
    from: BigUint,
    /// Make one state of K heaps, called a, b, c...
    #[arg(long, value_name = "K")]
    heaps: Option<usize>,
    #[command(flatten)]
    play: Play,
    /// Take the states of this value instead
    #[arg(long, value_name = "V", value_parser = args::number)]
    value: Option<BigUint>,
    /// Keep only the states that meet this condition
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Print how many there are
    #[arg(long, group = "total")]
    count: bool,
    /// Print the sum of this expression over them
    #[arg(long, value_name = "EXPRESSION", group = "total", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Give the remainder of the count or the sum on division by M
    #[arg(long = "mod", value_name = "M", value_parser = args::number, requires = "total")]
    modulus: Option<BigUint>,
    /// How to print them
    #[arg(long, value_enum, default_value = "plain")]
    format: Format,
    /// The same as `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    guess: Guess,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A state a line, as in 3,5
    Plain,
    /// The same, under a row of names
    Csv,
    /// Single heaps, numbered from 1, as the OEIS has them
    Bfile,
    /// One object, with each number as a string
    Json,
}

pub fn run(args: &Args) -> Result<()> {
    let (budget, format) =
        (args.limits.open_ended(), if args.json { Format::Json } else { args.format });
    let game = args.reading.notation(&budget)?.game(&args.game)?;
    if args.modulus == Some(BigUint::ZERO) {
        return Err(Error::input("the modulus must be at least 1"));
    }
    let options = LosingOptions::new(args.from.clone()..=args.to.clone());
    let options = options.convention(args.play.convention()).guess(args.guess.is_allowed());
    let options = args.heaps.into_iter().fold(options, LosingOptions::heaps);
    let options = args.value.iter().cloned().fold(options, LosingOptions::value);
    let options = args.filter.iter().fold(options, LosingOptions::filter);
    let mut losing = Losing::new(&game, &options, &budget)?;
    output::label_guess(losing.is_proved());
    let mut head = json!({
        "game": game.name(),
        "convention": args.play.convention(),
        "names": losing.names(),
        "proved": losing.is_proved(),
    });
    let (name, mut total) = match &args.sum {
        Some(term) => ("sum", losing.sum(term, &budget)?),
        None if args.count => ("count", losing.count(&budget)?.into()),
        None => return list(&mut losing, format, &head.to_string(), &budget),
    };
    if let Some(modulus) = args.modulus.clone().map(BigInt::from) {
        total = (total % &modulus + &modulus) % &modulus;
    }
    head[name] = total.to_string().into();
    if format == Format::Json {
        output::print_json(&head)
    } else {
        output::print(format!("{total}\n"))
    }
}

/// `head` is the JSON object that the list joins.
fn list(losing: &mut Losing, format: Format, head: &str, budget: &Budget) -> Result<()> {
    let (mut out, mut count) = (Stream::new(), 0u64);
    match format {
        Format::Bfile if losing.names().len() > 1 => {
            return Err(Error::input("a b-file lists single heaps").with_hint("use `--format csv`"));
        }
        Format::Csv => out.write(losing.names().join(",") + "\n")?,
        Format::Json => out.write(format!("{},\"states\":[", &head[..head.len() - 1]))?,
        _ => {}
    }
    let listed = losing.each(budget, |state| {
        let numbers: Vec<String> = state.iter().map(BigUint::to_string).collect();
        count += 1;
        out.write(match format {
            Format::Bfile => format!("{count} {}\n", numbers[0]),
            Format::Json => format!("{}{}", if count > 1 { "," } else { "" }, json!(numbers)),
            _ => numbers.join(",") + "\n",
        })?;
        Ok(true)
    });
    if format == Format::Json {
        out.write(format!("],\"complete\":{}}}\n", listed.is_ok()))?;
    }
    out.flush().and(
        listed.map_err(|error| error.with_learnt(format!("the first {count} states were listed"))),
    )
}
