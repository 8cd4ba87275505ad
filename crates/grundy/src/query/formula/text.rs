//! A law in words.

use std::fmt;

use grundy_core::text::abridge;
use grundy_core::{Budget, Convention};
use grundy_laws::{Reading, Relation, arrows, emit};

use super::{Formula, FormulaStatus};

/// The most lines in the table of an automaton.
const MAX_LINES: usize = 150;

impl Formula {
    /// The table of the automaton and its number of digits, if it is of a size to show.
    pub(crate) fn table(&self) -> Option<(Relation, usize)> {
        self.automaton.as_ref().filter(|automaton| automaton.states <= MAX_LINES)?;
        let (relation, numeration) =
            emit::table(&self.finding, &Budget::unlimited().turn(1 << 26)).ok()?;
        Some((relation, numeration.radix()))
    }

    /// What the automaton reads, as in `a,b in base 2`.
    pub(crate) fn reading(&self) -> Option<String> {
        let (automaton, reading) = self.finding.automaton.as_ref()?;
        let value = match reading {
            Reading::Losing => String::new(),
            Reading::Value => " and the value".to_owned(),
            Reading::Power => {
                format!(" and {} to the power of the value", automaton.numeration().radix())
            }
        };
        Some(format!("{}{value} in {}", self.names.join(","), automaton.numeration().describe()))
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        if let Some((relation, radix)) = self.table() {
            for (state, (row, arrows)) in
                relation.rows().iter().zip(arrows(&relation, radix)).enumerate()
            {
                let mut name = format!("{state}{}", if row.accepts { " +" } else { "" });
                let arrows =
                    arrows.iter().map(|(next, columns)| format!("{} -> {next}", columns.join(" ")));
                let arrows =
                    arrows.collect::<Vec<_>>().join(";  ").replace(" -> ", "\u{a0}->\u{a0}");
                for line in textwrap::wrap(&arrows, 88) {
                    lines.push(format!(
                        "  {:6}{}",
                        std::mem::take(&mut name),
                        line.replace('\u{a0}', " ")
                    ));
                }
            }
        }
        if lines.is_empty() || lines.len() > MAX_LINES {
            return writeln!(f, "It is too large to show here; `--emit` writes it out.");
        }
        writeln!(
            f,
            "Write the numbers one under another, and read the columns from the left, starting in state 0."
        )?;
        writeln!(
            f,
            "The answer is yes if every column is listed and the last state has a +. A * is any digit."
        )?;
        lines.iter().try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let play = if self.convention == Convention::Misere { "misère" } else { "normal" };
        let within =
            self.within.as_ref().map_or(String::new(), |within| format!(", where {within}"));
        let game = if self.game.len() > 200 { abridge(&self.game) } else { self.game.clone() };
        writeln!(f, "{game}, {play} play{within}")?;
        let state = if self.names.len() == 1 {
            self.names[0].clone()
        } else {
            format!("({})", self.names.join(","))
        };
        let is_losing = self.subject == "losing";
        match (&self.formula, &self.automaton) {
            (Some(formula), _) if self.status == FormulaStatus::Refuted => {
                writeln!(f, "The formula is {formula}")?
            }
            (Some(formula), _) if is_losing && formula == "0" => {
                writeln!(f, "The player to move never loses.")?
            }
            (Some(formula), _) if is_losing && formula == "1" => {
                writeln!(f, "The player to move always loses.")?
            }
            (Some(formula), _) if is_losing => {
                writeln!(f, "The player to move loses at {state} exactly when\n  {formula}")?
            }
            (Some(formula), _) => writeln!(f, "The value of {state} is\n  {formula}")?,
            (None, Some(_)) => {
                let question = if is_losing {
                    "the player to move loses"
                } else {
                    "that is the state's value"
                };
                let reading = self.reading().unwrap_or_default();
                writeln!(
                    f,
                    "No short formula was found. This automaton reads {reading}, and says whether {question}."
                )?;
                self.write_table(f)?;
            }
            (None, None) => {}
        }
        let corner = self
            .finding
            .checked_to
            .as_ref()
            .map(|corner| corner.iter().map(u64::to_string).collect::<Vec<_>>().join(","));
        match (self.status, corner) {
            (FormulaStatus::Proved, _) => writeln!(f, "This is proved, for numbers of any size.")?,
            (FormulaStatus::Observed, corner) => {
                writeln!(
                    f,
                    "This is only observed, in the states up to {}. It may fail beyond.",
                    corner.unwrap_or_default()
                )?;
            }
            (FormulaStatus::Refuted, _) => {
                writeln!(
                    f,
                    "It is refuted: it fails at {}.",
                    self.counterexample.as_deref().unwrap_or_default().join(" ")
                )?;
            }
            (FormulaStatus::None, Some(corner)) => {
                writeln!(f, "No law was found that fits the states up to {corner}.")?
            }
            (FormulaStatus::None, None) => writeln!(f, "No law was found.")?,
        }
        if let Some(obstacle) = &self.obstacle {
            writeln!(f, "In the way of a proof: {obstacle}.")?;
        }
        if let (Some(automaton), Some(rank), Some(reading)) =
            (&self.automaton, &self.rank, self.reading())
        {
            let rank = if let [part] = &rank[..] {
                part.clone()
            } else {
                format!("({}), in dictionary order,", rank.join(", "))
            };
            writeln!(
                f,
                "Proof: {rank} falls with every move, and an automaton of {} that reads {reading} obeys the recursion of the game.",
                grundy_core::text::counted(automaton.states, "state")
            )?;
        } else if self.status == FormulaStatus::Proved {
            writeln!(
                f,
                "Proof: from the values of single heaps, by a periodicity theorem or the Sprague-Grundy theorem."
            )?;
        }
        Ok(())
    }
}
