//! Certificates: claims that anyone can recheck without trusting the tuned code that found them.

mod law;
mod period;
mod plain;
mod quotient;
mod rerun;
mod snapshots;
mod stretch;

use grundy_core::budget::Tab;
use grundy_core::{Budget, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use crate::game::Game;

const FORMAT: &str = "grundy-certificate";
const VERSION: u32 = 1;

/// A claim about a game, with what it takes to check it.
///
/// ```
/// use grundy::{Budget, Certificate, Sequence};
///
/// let budget = Budget::unlimited();
/// let mut kayles = Sequence::new(&"kayles".parse()?)?;
/// kayles.period(None, &budget)?;
/// let json = kayles.certificate(&budget)?.to_json();
/// assert!(Certificate::from_json(&json)?.verify(&budget).is_ok());
/// assert!(Certificate::from_json(&json.replace(": 71", ": 70"))?.verify(&budget).is_err());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Certificate {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    claim: Claim,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Claim {
    Law(law::LawClaim),
    Period(period::PeriodClaim),
    Quotient(quotient::QuotientClaim),
    Rerun(rerun::RerunClaim),
    Snapshots(snapshots::SnapshotsClaim),
}

impl Certificate {
    fn new(claim: Claim) -> Self {
        Self { format: FORMAT, version: VERSION, claim }
    }

    /// The text of a certificate file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a certificate has only plain fields") + "\n"
    }

    /// As [`Certificate::from_json`], from a file of up to 256 MiB. `name` is for error messages.
    pub fn read(input: impl std::io::Read, name: &str) -> Result<Self> {
        Self::from_json(&crate::input::decode::read_text(
            input,
            name,
            1 << 28,
            &Tab::new(&Budget::unlimited()),
        )?)
    }

    /// Reads the text of a certificate. It checks the form alone; [`Certificate::verify`] checks the claim.
    pub fn from_json(text: &str) -> Result<Self> {
        let malformed = |cause| refuted(format!("this is not a well-formed certificate: {cause}"));
        let mut fields: serde_json::Map<_, _> = serde_json::from_str(text).map_err(malformed)?;
        if fields.remove("format").is_none_or(|format| format != FORMAT) {
            return Err(refuted(format!(
                "this is not a certificate: its `format` is not \"{FORMAT}\""
            )));
        }
        match fields.remove("version").unwrap_or_default() {
            version if version == VERSION => {
                serde_json::from_value(fields.into()).map(Self::new).map_err(malformed)
            }
            version => Err(refuted(format!(
                "the certificate has version {version}, and this program reads version {VERSION}"
            ))),
        }
    }

    /// Recomputes everything that the claim rests on. A false claim gives [`ErrorKind::Refuted`].
    pub fn verify(&self, budget: &Budget) -> Result<()> {
        match &self.claim {
            Claim::Law(claim) => claim.verify(budget),
            Claim::Period(claim) => claim.verify(budget),
            Claim::Quotient(claim) => claim.verify(budget),
            Claim::Rerun(claim) => claim.verify(budget),
            Claim::Snapshots(claim) => claim.verify(budget),
        }
    }
}

/// The claim, as a sentence.
impl std::fmt::Display for Certificate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.claim {
            Claim::Law(claim) => claim.fmt(f),
            Claim::Period(claim) => claim.fmt(f),
            Claim::Quotient(claim) => claim.fmt(f),
            Claim::Rerun(claim) => claim.fmt(f),
            Claim::Snapshots(claim) => claim.fmt(f),
        }
    }
}

/// Reads the game of a claim. It cannot name a file.
fn game_of(word: &str) -> Result<Game> {
    word.parse()
        .map_err(|error: Error| refuted(format!("the game is malformed: {}", error.message())))
}

fn refuted(reason: impl Into<String>) -> Error {
    Error::new(ErrorKind::Refuted, reason)
}

/// Fails with `reason` unless the condition holds.
fn require(condition: bool, reason: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(refuted(reason)) }
}
