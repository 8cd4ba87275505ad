//! The claim that an automaton is the law of some rules.

use std::collections::BTreeMap;
use std::fmt;

use grundy_core::text::abridge;
use grundy_core::{Budget, Convention, Error, Result};
use grundy_laws::{Numeration, Phrase, Proof, Question, Reading, Relation, Row, Subject, heaps};
use serde::{Deserialize, Serialize};

use super::{Certificate, Claim, refuted, require};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LawClaim {
    game: String,
    convention: Convention,
    subject: About,
    #[serde(rename = "where")]
    domain: Option<String>,
    formula: Option<String>,
    rank: Vec<String>,
    numeration: String,
    reads: Reads,
    greatest_value: Option<u32>,
    states: Vec<State>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum About {
    Losing,
    Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reads {
    State,
    Value,
    Power,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    accepts: bool,
    /// By the digits of a column.
    next: BTreeMap<String, usize>,
}

impl Certificate {
    pub(crate) fn of_law(proof: &Proof) -> Self {
        let (question, text) = (&proof.question, |phrase: &Phrase| phrase.text().to_owned());
        let word = |column: &Vec<u8>| {
            column.iter().filter_map(|&digit| char::from_digit(digit.into(), 36)).collect()
        };
        let state = |row: &Row| State {
            accepts: row.accepts,
            next: row.next.iter().map(|(it, &next)| (word(it), next)).collect(),
        };
        Self::new(Claim::Law(LawClaim {
            game: question.program.line().to_owned(),
            convention: question.convention,
            subject: if question.subject == Subject::Losing {
                About::Losing
            } else {
                About::Values
            },
            domain: question.domain.as_ref().map(text),
            formula: proof.formula.as_ref().map(text),
            rank: question.rank.iter().map(text).collect(),
            numeration: proof.numeration.to_string(),
            reads: match proof.reading {
                Reading::Losing => Reads::State,
                Reading::Value => Reads::Value,
                Reading::Power => Reads::Power,
            },
            greatest_value: proof.greatest,
            states: proof.automaton.rows().iter().map(state).collect(),
        }))
    }
}

impl LawClaim {
    fn proof(&self) -> Result<Proof> {
        let program = heaps::read(&self.game)?;
        let read = |text: &String| Phrase::read(&program, text);
        let subject = if self.subject == About::Losing { Subject::Losing } else { Subject::Values };
        let question = Question {
            domain: self.domain.as_ref().map(read).transpose()?,
            rank: self.rank.iter().map(read).collect::<Result<_>>()?,
            ..Question::new(&program, self.convention, subject)
        };
        let column = |word: &String| {
            word.chars().map(|digit| digit.to_digit(36).map_or(u8::MAX, |it| it as u8)).collect()
        };
        let row = |state: &State| Row {
            accepts: state.accepts,
            next: state.next.iter().map(|(it, &next)| (column(it), next)).collect(),
        };
        let (numeration, arity): (Numeration, _) =
            (self.numeration.parse()?, program.arity() + usize::from(self.reads != Reads::State));
        Ok(Proof {
            question,
            automaton: Relation::new(
                "law",
                &numeration,
                arity,
                self.states.iter().map(row).collect(),
            )?,
            numeration,
            reading: match self.reads {
                Reads::State => Reading::Losing,
                Reads::Value => Reading::Value,
                Reads::Power => Reading::Power,
            },
            greatest: self.greatest_value,
            formula: self.formula.as_ref().map(read).transpose()?,
        })
    }

    pub(super) fn verify(&self, budget: &Budget) -> Result<()> {
        require(
            self.subject == About::Losing || self.reads != Reads::State,
            "an automaton of states gives no values",
        )?;
        require(
            self.greatest_value.is_none() || self.reads == Reads::Value,
            "only values have a greatest",
        )?;
        let malformed =
            |error: Error| refuted(format!("the certificate is malformed: {}", error.message()));
        self.proof().map_err(malformed)?.verify(budget)
    }
}

impl fmt::Display for LawClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = match (self.subject, self.convention) {
            (About::Values, _) => "values",
            (_, Convention::Normal) => "losing states",
            (_, Convention::Misere) => "misère losing states",
        };
        let domain =
            self.domain.as_ref().map_or(String::new(), |domain| format!(", where {domain},"));
        let law = self.formula.as_ref().map_or_else(
            || format!("an automaton of {} live states", self.states.len()),
            |it| format!("`{it}`"),
        );
        let game = if self.game.len() > 400 { abridge(&self.game) } else { self.game.clone() };
        write!(f, "the {subject} of `{game}`{domain} are given by {law}")
    }
}
