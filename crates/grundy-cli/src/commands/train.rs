//! `grundy train`

use std::time::Instant;

use grundy::play::{Drill, Marking, Question, Trainer};
use grundy::{ErrorKind, Result};

use crate::args::{Chance, Limits, Play, Reading};
use crate::dialogue::{self, say};
use crate::output::{self, BAD, GOOD, STRONG, UNSURE};

#[derive(clap::Args)]
pub struct Args {
    /// A name, a code or rules; `grundy games` lists them
    #[arg(default_value = "nim")]
    game: String,
    /// How many drills to set
    #[arg(long, value_name = "N", default_value = "10", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    chance: Chance,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args) -> Result<()> {
    let (game, seed) =
        (args.reading.notation(&args.limits.for_reading())?.game(&args.game)?, args.chance.seed());
    let trainer = Trainer::new(&game, args.play.convention(), seed);
    say(&format!(
        "Drills on {game}, in {} play. Quick answers score more. `skip` passes a drill, and `quit` ends the set.",
        output::play(args.play.convention())
    ))?;
    let (mut asked, mut right, mut points) = (0, 0, 0);
    while asked < args.rounds {
        let drill = trainer.drill(asked.into(), &args.limits.per_answer())?;
        let (level, seconds) = (drill.level, drill.time.as_secs());
        output::print(format!(
            "\n{STRONG}Drill {} of {}{STRONG:#}: level {level}, {seconds} seconds\n",
            asked + 1,
            args.rounds
        ))?;
        dialogue::show(&drill.position)?;
        let Some(marking) = ask(&drill, &args.limits)? else { break };
        output::print(match (marking.correct, marking.late) {
            (true, false) => format!("{GOOD}Right!{GOOD:#} {} points.\n", marking.points),
            (true, true) => format!("{UNSURE}Right, but too late{UNSURE:#} to score.\n"),
            (false, _) => format!("{BAD}Missed.{BAD:#}\n"),
        })?;
        if let Some(explanation) = &marking.explanation {
            say(&marking.solution)?;
            output::print(format!("\n{explanation}"))?;
        }
        (asked, right, points) =
            (asked + 1, right + u16::from(marking.correct), points + marking.points);
    }
    output::print(format!(
        "\n{STRONG}Score:{STRONG:#} {right} of {asked} right, {points} points. `--seed {seed}` repeats this set.\n"
    ))
}

/// Asks until there is an answer to mark; `None` ends the set.
fn ask(drill: &Drill, limits: &Limits) -> Result<Option<Marking>> {
    let prompt = match drill.question {
        Question::Turn => "Go first or second?".to_owned(),
        _ => {
            let example = drill.position.moves(1, &limits.per_answer())?.moves.remove(0).short;
            format!("Find a winning move (written like `{}`):", output::printable(&example))
        }
    };
    let started = Instant::now();
    while let Some(line) = dialogue::ask(&prompt)? {
        let answer = match line.to_lowercase().as_str() {
            "" => continue,
            "quit" | "q" | "exit" => break,
            "skip" => "",
            _ => &line,
        };
        match drill.mark(answer, started.elapsed(), &limits.per_answer()) {
            Err(error) if error.kind() == ErrorKind::Input => dialogue::object(&error)?,
            marking => return marking.map(Some),
        }
    }
    Ok(None)
}
