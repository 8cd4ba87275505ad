//! The certificate of a period: the law, the theorem that proves it, and a checksum of the values.

use std::collections::BTreeSet;
use std::fmt;

use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::law::{Evidence, checksum};
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::period::{Period, saltus_test};
use grundy_engine::heaps::store::Store;
use serde::{Deserialize, Serialize};

use super::snapshots::SnapshotsClaim;
use super::{Certificate, game_of, plain, refuted, require};
use crate::query::sequence::Sequence;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PeriodClaim {
    game: String,
    theorem: Theorem,
    period: u64,
    preperiod: u64,
    saltus: u64,
    computed_to: u64,
    /// The CRC-32 of the values of heaps 0 to `computed_to`, each as four little-endian bytes.
    values_crc32: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Theorem {
    GuySmith,
    Saltus,
    Window,
    AllBut,
}

impl Theorem {
    fn for_law(pattern: &MovePattern, saltus: u64) -> Option<Self> {
        match pattern {
            MovePattern::Code(code) => {
                code.is_finite().then_some(if saltus == 0 { Self::GuySmith } else { Self::Saltus })
            }
            MovePattern::Subtraction(amounts) => amounts.largest().map(|_| Self::Window),
            MovePattern::AllBut(_) => Some(Self::AllBut),
        }
    }
}

impl Sequence {
    /// The certificate of the period that [`Sequence::period`] proved.
    pub fn certificate(&self, budget: &Budget) -> Result<Certificate> {
        if let Some(claim) = SnapshotsClaim::new(self) {
            return Ok(Certificate::new(super::Claim::Snapshots(claim)));
        }
        if self.game.pattern().is_none() && self.table.has_period_test() {
            return Ok(Certificate::new(super::Claim::Rerun(super::rerun::RerunClaim::new(
                self, budget,
            )?)));
        }
        let law = self.table.law().ok_or_else(|| {
            Error::out_of_reach("no period is proved, so there is no certificate")
        })?;
        let saltus = law.period().map_or(0, |period| period.saltus);
        let theorem =
            self.game.pattern().and_then(|pattern| Theorem::for_law(pattern, saltus)).ok_or_else(
                || {
                    Error::input(format!(
                        "the period of `{}` comes from a formula, which no certificate covers",
                        self.game
                    ))
                },
            )?;
        let Evidence { period: law, checksum } = law.evidence(budget)?;
        Ok(Certificate::new(super::Claim::Period(PeriodClaim {
            game: self.game.stored_name(),
            theorem,
            period: law.length,
            preperiod: law.start,
            saltus: law.saltus,
            computed_to: law.last_read,
            values_crc32: format!("{checksum:08x}"),
        })))
    }
}

impl PeriodClaim {
    pub(super) fn verify(&self, budget: &Budget) -> Result<()> {
        let game = game_of(&self.game)?;
        let pattern = game
            .pattern()
            .filter(|pattern| Theorem::for_law(pattern, self.saltus) == Some(self.theorem));
        let pattern = pattern.ok_or_else(|| refuted("the theorem does not apply to this game"))?;
        let fits = self.computed_to < 1 << 40
            && self.preperiod.saturating_add(self.period) <= self.computed_to + 1;
        require(self.period > 0 && fits, "the values do not cover one period")?;
        let (e, p, len) =
            (self.preperiod as usize, self.period as usize, self.computed_to as usize + 1);

        // Where the theorem fixes the length, a wrong one is refused before any long work.
        let needed = match (pattern, self.theorem) {
            (MovePattern::Code(code), Theorem::GuySmith) => {
                Some(code.parts() * (e.max(1) + p) + code.longest_take().max(1))
            }
            (MovePattern::Subtraction(amounts), _) => amounts.largest().map(|take| e + p + take),
            _ => None,
        };
        require(
            needed.is_none_or(|needed| needed == len),
            "`computed_to` is not the bound that the theorem needs",
        )?;

        let (g, _lease) = plain::values(pattern, len, budget)?;
        require(
            format!("{:08x}", checksum(g.iter().map(|&value| value.into()), budget)?)
                == self.values_crc32,
            "the values do not match their checksum",
        )?;
        let rise = |n: usize, shift: usize| i128::from(g[n + shift]) - i128::from(g[n]);
        let obeys = |n: usize| rise(n, p) == i128::from(self.saltus);
        if let Some(n) = (e..len - p).find(|&n| !obeys(n)) {
            return Err(refuted(format!("heaps {n} and {} break the law", n + p)));
        }
        require(e == 0 || !obeys(e - 1), "the law also holds from an earlier heap")?;
        // A shorter period would divide this one, and so would divide p / q for some factor q.
        let value = |n: usize| i128::from(g[e + n % p]) + (n / p) as i128 * i128::from(self.saltus);
        let is_period =
            |shift: usize| (0..p).all(|n| value(n + shift) - value(n) == value(shift) - value(0));
        require(
            !(2..=p).any(|q| p.is_multiple_of(q) && is_period(p / q)),
            "there is a shorter period",
        )?;

        let proved = match (pattern, self.theorem) {
            (MovePattern::AllBut(exceptions), _) => {
                self.states_match(&g, exceptions.last().copied().unwrap_or(0))
            }
            (MovePattern::Code(code), Theorem::Saltus) => {
                let mut values = Store::default();
                g.iter().try_for_each(|&value| values.push(value, budget))?;
                let law = Period {
                    length: self.period,
                    start: self.preperiod,
                    saltus: self.saltus,
                    last_read: self.computed_to,
                };
                saltus_test(&values, code, law, budget)? == Some(law)
            }
            _ => true,
        };
        require(proved, "the conditions of the theorem do not hold")
    }

    /// The values that every later heap can reach, and the last `reach` values in order, fix all
    /// that follows. They must be the same one period apart, once raised by the saltus.
    fn states_match(&self, g: &[u32], reach: usize) -> bool {
        let Some(settled) = g.len().checked_sub(self.period as usize + reach) else { return false };
        let later = settled + self.period as usize;
        let raised = |values: &[u32], by: u64| {
            values.iter().map(|&value| u64::from(value).saturating_add(by)).collect::<Vec<_>>()
        };
        let before: BTreeSet<u64> =
            (0..self.saltus.min(self.period)).chain(raised(&g[..settled], self.saltus)).collect();
        self.saltus <= self.period
            && before == BTreeSet::from_iter(raised(&g[..later], 0))
            && raised(&g[settled..settled + reach], self.saltus) == raised(&g[later..], 0)
    }
}

impl fmt::Display for PeriodClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, period, preperiod, saltus, .. } = self;
        write!(f, "{game} has period {period}")?;
        if *saltus > 0 {
            write!(f, " and saltus {saltus}")?;
        }
        write!(f, " from heap {preperiod}")
    }
}
