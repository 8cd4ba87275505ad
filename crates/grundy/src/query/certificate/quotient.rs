//! The certificate of a misère quotient: the monoid as tables, which the check then proves right.

use std::fmt;

use grundy_core::{Budget, Result};
use grundy_engine::heaps::period::Period;
use grundy_engine::misere::quotient::{Action, Check, Monoid, prove_period};
use serde::{Deserialize, Serialize};

use super::{Certificate, game_of, refuted, require};
use crate::game::Game;

/// Elements are numbers, in the order of the least sum of heaps that has each; 0 is the identity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct QuotientClaim {
    game: String,
    complete: bool,
    order: usize,
    period: Option<u64>,
    preperiod: Option<u64>,
    computed_to: u64,
    p_set: Vec<u32>,
    heaps: Vec<u32>,
    generators: Vec<Generator>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Generator {
    heap: usize,
    /// Its product with each element.
    products: Vec<u32>,
}

impl Certificate {
    pub(crate) fn of_quotient(
        game: &Game,
        monoid: &Monoid,
        period: Option<Period>,
        computed_to: u64,
    ) -> Self {
        Self::new(super::Claim::Quotient(QuotientClaim::new(
            game.stored_name(),
            monoid,
            period,
            computed_to,
        )))
    }
}

impl QuotientClaim {
    fn new(game: String, monoid: &Monoid, period: Option<Period>, computed_to: u64) -> Self {
        let numbers = |elements: &[u16]| elements.iter().map(|&x| x.into()).collect();
        let generator =
            |heap| Generator { heap, products: numbers(monoid.row(monoid.heaps[heap])) };
        Self {
            game,
            complete: period.is_some(),
            order: monoid.order(),
            period: period.map(|period| period.length),
            preperiod: period.map(|period| period.start),
            computed_to,
            p_set: monoid.elements().filter(|&x| monoid.is_lost(x)).map(u32::from).collect(),
            heaps: numbers(&monoid.heaps[..=computed_to as usize]),
            generators: monoid.generators().into_iter().map(generator).collect(),
        }
    }

    pub(super) fn verify(&self, budget: &Budget) -> Result<()> {
        let game = game_of(&self.game)?;
        let monoid = self.monoid(budget)?;
        let period =
            game.bounds().map(|bounds| prove_period(&monoid.heaps, bounds)).transpose()?.flatten();
        let computed_to = period.map_or(self.heaps.len() as u64 - 1, |period| period.last_read);
        let restated = Self::new(self.game.clone(), &monoid, period, computed_to);
        require(
            restated == *self,
            "the order, the period or the numbering is not what the tables give",
        )?;

        let no_quotient = |error: grundy_core::Error| {
            if error.is_limit() { error } else { refuted(error.message()) }
        };
        game.quotient(budget).map_err(no_quotient)?;
        let options = (0..self.heaps.len()).map(|heap| game.heap_options(heap, budget));
        let options = options.collect::<Result<Vec<_>>>().map_err(no_quotient)?;
        match Check::new(&monoid, &options, budget)?.least_failure(&monoid, budget)? {
            None => Ok(()),
            Some(heaps) => Err(refuted(format!("the quotient is wrong about the heaps {heaps:?}"))),
        }
    }

    /// Maps that commute, and between them reach every element from 0, are a commutative monoid.
    fn monoid(&self, budget: &Budget) -> Result<Monoid> {
        let maps: Vec<Vec<u32>> =
            self.generators.iter().map(|generator| generator.products.clone()).collect();
        let mut elements = maps.iter().flatten().chain(&self.heaps).chain(&self.p_set);
        let is_sized = (1..=Monoid::MAX_ORDER).contains(&self.order)
            && maps.iter().all(|map| map.len() == self.order);
        require(
            is_sized && !self.heaps.is_empty() && elements.all(|&x| (x as usize) < self.order),
            "the tables do not match the order",
        )?;
        for (index, first) in maps.iter().enumerate() {
            budget.check()?;
            let commutes = |second: &Vec<u32>| {
                first.iter().zip(second).all(|(&a, &b)| second[a as usize] == first[b as usize])
            };
            require(maps[..index].iter().all(commutes), "the generators do not commute")?;
        }
        let mut action = Action { maps, lost: vec![false; self.order] };
        self.p_set.iter().for_each(|&x| action.lost[x as usize] = true);
        require(action.classes(budget)?.1 == self.order, "the monoid is not reduced")?;
        let map = |heap: usize| self.generators.iter().position(|generator| generator.heap == heap);
        let heaps: Vec<_> =
            self.heaps.iter().enumerate().map(|(heap, &x)| (x, map(heap))).collect();
        Monoid::new(&action, &heaps, budget)
    }
}

impl fmt::Display for QuotientClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} has a misère quotient of order {}", self.game, self.order)?;
        match self.period.zip(self.preperiod) {
            Some((period, preperiod)) => write!(f, ", with period {period} from heap {preperiod}"),
            None => write!(f, " up to heap {}", self.computed_to),
        }
    }
}
