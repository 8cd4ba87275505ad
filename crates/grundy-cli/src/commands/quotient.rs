//! `grundy quotient`

use std::path::PathBuf;

use grundy::{Quotient, Result};

use crate::args::{self, Limits, Reading};
use crate::files::Destination;
use crate::output::{self, GOOD, STRONG, UNSURE};

#[derive(clap::Args)]
pub struct Args {
    /// A game of heaps: a name, a code or rules
    game: String,
    /// The last heap to take in [default: until the quotient is complete or the time is up]
    #[arg(long, value_name = "N", value_parser = args::heap)]
    to: Option<u64>,
    /// Write a certificate of the quotient, which `grundy verify` rechecks
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Quotients are always of misère play
    #[arg(long, hide = true)]
    misere: bool,
    /// Print the quotient as JSON, with every list in full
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
    let destination = args.certificate.as_deref().map(Destination::new).transpose()?;
    let quotient = grundy::quotient(&game, args.to, &budget)?;
    let certified =
        destination.map_or(Ok(()), |file| file.write(quotient.certificate().to_json().as_bytes()));
    if args.json { output::print_json(&quotient) } else { output::print(render(&quotient)) }?;
    certified.and(quotient.stopped.map_or(Ok(()), Err))
}

fn render(quotient: &Quotient) -> String {
    let Quotient { game, order, p_size, computed_to, .. } = quotient;
    let (status, shown) = match quotient.period.zip(quotient.preperiod) {
        Some((period, preperiod)) => (
            format!(
                "{GOOD}Complete{GOOD:#}: period {period}, preperiod {preperiod}, proved by the heaps up to {computed_to}."
            ),
            (preperiod + period) as usize,
        ),
        None => (
            format!("{UNSURE}Partial{UNSURE:#}: exact for sums of the heaps up to {computed_to}."),
            quotient.heaps.len(),
        ),
    };
    let generators = quotient
        .generators
        .iter()
        .map(|generator| format!("{}:{}", generator.heap, generator.name));
    let lists: [(&str, Vec<String>); 5] = [
        (
            "Order by heap",
            quotient.growth.iter().map(|step| format!("{}:{}", step.heap, step.order)).collect(),
        ),
        ("Generators", generators.collect()),
        (
            "Relations",
            quotient.relations.iter().map(|relation| relation.replace(' ', "")).collect(),
        ),
        ("P-set", quotient.p_set.clone()),
        (
            "Heaps",
            quotient.heaps[..shown]
                .iter()
                .enumerate()
                .map(|(heap, element)| format!("{heap}:{element}"))
                .collect(),
        ),
    ];
    let mut text = format!(
        "{STRONG}{game}{STRONG:#}: misère quotient of order {order}, with {p_size} in the P-set\n{status}\n"
    );
    for (label, mut items) in lists {
        const MOST: usize = 200;
        items.extend(items.is_empty().then(|| "none".to_owned()));
        if items.len() > MOST {
            let more = items.len() - MOST;
            items.splice(MOST.., [format!("and {more} more, which --json lists")]);
        }
        let label = format!("{:15}", format!("{label}:"));
        let layout = textwrap::Options::new(100)
            .initial_indent(&label)
            .subsequent_indent("               ")
            .break_words(false);
        text += textwrap::fill(&items.join("  "), layout).trim_end();
        text += "\n";
    }
    text
}
