//! `grundy moves`

use grundy::{Result, Solver, ValuedMove};

use crate::args::{Guess, Limits, Play, Reading, Words};
use crate::output::{self, Stream};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    words: Words,
    #[command(flatten)]
    play: Play,
    /// Print only how many moves there are
    #[arg(long)]
    count: bool,
    /// Print the moves as JSON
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
    let budget = args.limits.open_ended();
    let position = args.words.read(&args.reading, &budget)?;
    let mut solver = Solver::new().guess(args.guess.is_allowed());
    let list = solver.moves(
        &position,
        args.play.convention(),
        if args.count { 0 } else { usize::MAX },
        &budget,
    )?;
    output::label_guess(!solver.has_guessed());
    if args.json {
        return output::print_json(&list);
    }
    if args.count {
        return output::print(format!("{}\n", list.count));
    }
    let worth = |each: &ValuedMove| {
        each.value.as_ref().map_or(each.outcome.to_string(), ToString::to_string)
    };
    let width = |cell: &dyn Fn(&ValuedMove) -> String| {
        list.moves.iter().map(|it| cell(it).chars().count()).max().unwrap_or(0).min(60)
    };
    let (values, texts, mut out) =
        (width(&worth), width(&|each| each.step.text.clone()), Stream::new());
    for each in &list.moves {
        out.write(format!(
            "{:>values$}  {:texts$}  -> {}\n",
            worth(each),
            each.step.text,
            each.step.to.words().join(" ")
        ))?;
    }
    out.flush()
}
