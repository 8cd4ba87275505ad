//! `grundy play`

use grundy::play::{Level, Opponent};
use grundy::{Convention, Move, Options, Outcome, Position, Result};

use crate::args::{Chance, Guess, Limits, Play, Reading, Words};
use crate::dialogue::{self, say};
use crate::output::{self, BAD, GOOD, STRONG, UNSURE};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    words: Words,
    #[command(flatten)]
    play: Play,
    /// Let the computer start
    #[arg(long)]
    second: bool,
    /// How well the computer plays: careless, casual, strong or perfect
    #[arg(long, default_value = "perfect")]
    level: Level,
    #[command(flatten)]
    chance: Chance,
    #[command(flatten)]
    guess: Guess,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: Limits,
}

const HELP: &str = "\
Type a move, or the next position's words, or one of these:
  moves   list the legal moves
  hint    suggest a move
  why     say who is winning, and why
  undo    take back your last move
  rules   give the rules
  quit    end the game
";

struct Match<'a> {
    args: &'a Args,
    opponent: Opponent,
    position: Position,
    /// The positions from which the player has moved.
    history: Vec<Position>,
}

pub fn run(args: &Args) -> Result<()> {
    let position = args.words.read(&args.reading, &args.limits.for_reading())?;
    let convention = args.play.convention();
    let opponent =
        Opponent::new(args.level, convention, args.chance.seed()).guess(args.guess.is_allowed());
    let examples = position.moves(1, &args.limits.per_answer())?.moves;
    let end = if convention == Convention::Misere { "wins" } else { "loses" };
    say(&format!(
        "This is {} play: whoever has no move {end}. My level is {}.",
        output::play(convention),
        args.level
    ))?;
    if let Some(Move { short, text, .. }) = examples.first().filter(|step| step.text.len() < 100) {
        say(&format!("Type a move such as `{short}` ({text}), or `help`."))?;
    }
    Match { args, opponent, position, history: Vec::new() }.play()
}

impl Match<'_> {
    fn play(&mut self) -> Result<()> {
        let mut is_mine = self.args.second;
        loop {
            dialogue::show(&self.position)?;
            if self.position.moves(1, &self.args.limits.per_answer())?.moves.is_empty() {
                return self.announce(is_mine);
            }
            if is_mine {
                self.reply()?;
                is_mine = false;
            } else if let Some(has_moved) = self.take_turn()? {
                is_mine = has_moved;
            } else {
                return say("The game is left unfinished.");
            }
        }
    }

    fn announce(&self, is_mine: bool) -> Result<()> {
        let stuck = if is_mine { "I have" } else { "You have" };
        output::print(if is_mine == (self.args.play.convention() == Convention::Normal) {
            format!("{stuck} no move. {GOOD}You win!{GOOD:#}\n")
        } else {
            format!("{stuck} no move. {BAD}I win.{BAD:#}\n")
        })
    }

    fn reply(&mut self) -> Result<()> {
        if let Some(reply) = self.opponent.reply(&self.position, &self.args.limits.per_answer())? {
            let text = output::printable(&reply.choice.text);
            output::print(format!("{STRONG}My move:{STRONG:#} {text}\n"))?;
            output::label_guess(!self.opponent.has_guessed());
            if reply.outcome.is_none() && self.args.level == Level::Perfect {
                output::print(format!(
                    "{UNSURE}That is a guess:{UNSURE:#} this position is beyond my reach.\n"
                ))?;
            }
            self.position = reply.choice.to;
        }
        Ok(())
    }

    /// Asks until the position changes. Says whether a move changed it; `None` ends the game.
    fn take_turn(&mut self) -> Result<Option<bool>> {
        while let Some(line) = dialogue::ask("Your move:")? {
            let budget = self.args.limits.per_answer();
            // A vertex may be called `hint`, so a legal move comes before a command.
            let refusal = match self.position.read_move(&line, &budget) {
                Ok(step) => {
                    if line != step.short && line != step.text {
                        output::print(format!("That is: {}\n", output::printable(&step.text)))?;
                    }
                    self.history.push(std::mem::replace(&mut self.position, step.to));
                    return Ok(Some(true));
                }
                Err(refusal) => refusal,
            };
            let answer = match line.to_lowercase().as_str() {
                "" => continue,
                "quit" | "q" | "exit" => break,
                "undo" => match self.history.pop() {
                    Some(earlier) => {
                        self.position = earlier;
                        return Ok(Some(false));
                    }
                    None => Ok("There is no move of yours to take back.\n".to_owned()),
                },
                "help" | "?" => Ok(HELP.to_owned()),
                "rules" => Ok(self.rules()),
                "moves" => self.moves(),
                "hint" => self.hint(),
                "why" => self.why(),
                _ => Err(refusal),
            };
            answer.map_or_else(|error| dialogue::object(&error), output::print)?;
        }
        Ok(None)
    }

    fn rules(&self) -> String {
        let rules = self.position.games().filter_map(|game| game.rules_in_words());
        rules.map(|rules| textwrap::fill(&output::printable(&rules), 88) + "\n").collect()
    }

    fn moves(&self) -> Result<String> {
        let legal = self.position.moves(40, &self.args.limits.per_answer())?;
        let width = legal.moves.iter().map(|step| step.short.len()).max().unwrap_or(0).min(40);
        let line = |step: &Move| {
            output::printable(&format!("  {:width$}  {}", step.short, step.text)).into_owned()
                + "\n"
        };
        Ok(legal.moves.iter().map(line).collect::<String>()
            + if legal.complete { "" } else { "  and more\n" })
    }

    fn hint(&mut self) -> Result<String> {
        let Some(reply) = self.opponent.best(&self.position, &self.args.limits.per_answer())?
        else {
            return Ok(String::new());
        };
        output::label_guess(!self.opponent.has_guessed());
        let opening = match reply.outcome {
            Some(Outcome::N) => "You can win:",
            Some(Outcome::D) => "You can keep the draw:",
            Some(Outcome::P) => "Every move loses to perfect play. The trickiest is to",
            None => "This position is beyond my reach. My guess is to",
        };
        let Move { text, short, .. } = reply.choice;
        Ok(output::printable(&format!("{opening} {text} (`{short}`).")).into_owned() + "\n")
    }

    fn why(&self) -> Result<String> {
        let options =
            Options::default().convention(self.args.play.convention()).moves(1).explain(true);
        let answer = grundy::solve(&self.position, &options, &self.args.limits.per_answer())?;
        let verdict = match answer.outcome {
            Outcome::N => "With perfect play you win.",
            Outcome::P => "With perfect play you lose.",
            Outcome::D => "With perfect play the game is drawn.",
        };
        Ok(format!("{verdict}\n\n{}\n", answer.explanation.unwrap_or_default()))
    }
}
