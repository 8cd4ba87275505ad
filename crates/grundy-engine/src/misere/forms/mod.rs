//! Misère canonical forms, after Conway: the simplest game that can stand for a position in every misère sum.

mod parts;
mod positions;
mod print;
mod read;
#[cfg(test)]
mod tests;
mod witness;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};
use hashbrown::HashMap;
pub use positions::FormsOf;

use super::genus::Genus;

/// A form, as its place in [`Forms`]. Equal games have the same one.
pub type Form = u32;

/// The greatest birthday. It also bounds all recursion here.
pub const MAX_BIRTHDAY: u32 = 500;

pub struct Node {
    /// Ascending.
    pub options: Box<[Form]>,
    pub birthday: u32,
    pub genus: Genus,
    /// The size of the Nim heap that it is.
    pub heap: Option<u32>,
    /// Whether its value and first exponent say how it adds to Nim, once wild moves are answered.
    is_plain: bool,
}

pub struct Forms {
    nodes: Vec<Node>,
    by_options: HashMap<Box<[Form]>, Form>,
    heaps: Vec<Form>,
    sums: HashMap<[Form; 2], Form>,
    differences: HashMap<[Form; 2], Option<Form>>,
    mates: HashMap<Form, Form>,
    parts: HashMap<Form, Vec<Form>>,
    terms: HashMap<Form, print::Term>,
    ranked: HashMap<Form, Vec<Form>>,
    witnesses: HashMap<[Form; 2], Form>,
    bytes: usize,
    lease: Lease,
}

impl Default for Forms {
    fn default() -> Self {
        let zero = Node {
            options: [].into(),
            birthday: 0,
            genus: Genus::of_nim(0, true),
            heap: Some(0),
            is_plain: true,
        };
        let (sums, differences, mates, parts, terms, ranked, witnesses, bytes, lease) =
            Default::default();
        let (nodes, by_options) = (vec![zero], [([].into(), Self::ZERO)].into());
        Self {
            nodes,
            by_options,
            heaps: vec![Self::ZERO],
            sums,
            differences,
            mates,
            parts,
            terms,
            ranked,
            witnesses,
            bytes,
            lease,
        }
    }
}

impl std::ops::Index<Form> for Forms {
    type Output = Node;

    fn index(&self, form: Form) -> &Node {
        &self.nodes[form as usize]
    }
}

impl Node {
    /// Whether the player to move loses it in misère play.
    pub fn is_lost(&self) -> bool {
        self.genus.exponents[0] == 0
    }

    /// The genus as short as it can be: `2` for a Nim heap, and `0^0` where the first exponent says all.
    pub fn brief_genus(&self) -> String {
        let (value, exponents) =
            (self.genus.value, self.genus.exponents.iter().map(u32::to_string).collect::<Vec<_>>());
        match self.heap {
            Some(_) => value.to_string(),
            None if self.is_plain => format!("{value}^{}", exponents[0]),
            None if exponents.iter().all(|exponent| exponent.len() == 1) => {
                format!("{value}^{}", exponents.concat())
            }
            None => format!("{value}^({})", exponents.join(",")),
        }
    }
}

impl Forms {
    pub const ZERO: Form = 0;

    fn account(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        self.bytes += bytes;
        self.lease.resize(budget, self.bytes)?;
        budget.spend(64 + bytes / 4)
    }

    /// The game that has these options.
    pub fn with_options(&mut self, mut options: Vec<Form>, budget: &Budget) -> Result<Form> {
        options.sort_unstable();
        options.dedup();
        if let Some(&known) = self.by_options.get(&options[..]) {
            return Ok(known);
        }
        let latest =
            options.iter().copied().max_by_key(|&option| self[option].birthday).unwrap_or_default();
        // Any simpler game has fewer options, and the one that is born last reverses to it.
        let is_simpler = |&simpler: &Form| {
            let kept = &self[simpler].options;
            kept.iter().all(|option| options.binary_search(option).is_ok())
                && options.iter().all(|&option| {
                    kept.binary_search(&option).is_ok()
                        || self[option].options.binary_search(&simpler).is_ok()
                })
                && (simpler != Self::ZERO || options.iter().any(|&option| self[option].is_lost()))
        };
        if let Some(simpler) = self[latest].options.iter().copied().find(is_simpler) {
            return Ok(simpler);
        }
        let birthday = self[latest].birthday + 1;
        if birthday > MAX_BIRTHDAY {
            return Err(Error::out_of_reach(format!(
                "a form may have a birthday of at most {MAX_BIRTHDAY}"
            )));
        }
        self.account(256 + 8 * options.len(), budget)?;
        let genus = Genus::from_options(
            &options.iter().map(|&option| &self[option].genus).collect::<Vec<_>>(),
        );
        let is_heap = options.len() == birthday as usize
            && options.iter().all(|&option| self[option].heap.is_some());
        let is_plain = self.is_plain(&options, &genus);
        self.by_options.insert(options.as_slice().into(), self.nodes.len() as Form);
        self.nodes.push(Node {
            options: options.into(),
            birthday,
            genus,
            heap: is_heap.then_some(birthday),
            is_plain,
        });
        Ok(self.nodes.len() as Form - 1)
    }

    /// Tame or restive in the wide sense of Winning Ways: the tame options give the genus, and each other one has tame
    /// answers that restore the value and the exponent.
    fn is_plain(&self, options: &[Form], genus: &Genus) -> bool {
        let is_tame = |form: &&Form| self[**form].is_plain && self[**form].genus.is_of_nim();
        let pair = |genus: &Genus| [genus.value, genus.exponents[0]];
        let tame: Vec<&Genus> =
            options.iter().filter(is_tame).map(|&option| &self[option].genus).collect();
        let is_answered = |option: &Form| {
            let answers = || {
                self[*option]
                    .options
                    .iter()
                    .filter(is_tame)
                    .map(|&answer| pair(&self[answer].genus))
            };
            is_tame(&option)
                || (0..2).all(|side| answers().any(|answer| answer[side] == pair(genus)[side]))
        };
        (genus.value < 2 || genus.is_of_nim())
            && !tame.is_empty()
            && pair(&Genus::from_options(&tame)) == pair(genus)
            && options.iter().all(is_answered)
    }

    pub fn heap(&mut self, size: usize, budget: &Budget) -> Result<Form> {
        while self.heaps.len() <= size {
            let next = self.with_options(self.heaps.clone(), budget)?;
            self.heaps.push(next);
        }
        Ok(self.heaps[size])
    }

    pub fn sum(&mut self, a: Form, b: Form, budget: &Budget) -> Result<Form> {
        let key = [a.min(b), a.max(b)];
        if let Some(known) =
            (key[0] == Self::ZERO).then_some(key[1]).or_else(|| self.sums.get(&key).copied())
        {
            return Ok(known);
        }
        let mut options = Vec::new();
        for (moved, other) in [(a, b), (b, a)] {
            for at in 0..self[moved].options.len() {
                options.push(self.sum(self[moved].options[at], other, budget)?);
            }
        }
        budget.spend(8 * options.len())?;
        let sum = self.with_options(options, budget)?;
        self.sums.insert(key, sum);
        self.account(32, budget).map(|()| sum)
    }

    /// `form` plus a Nim heap.
    fn plus_heap(&mut self, form: Form, size: u32, budget: &Budget) -> Result<Form> {
        let heap = self.heap(size as usize, budget)?;
        self.sum(form, heap, budget)
    }

    /// The game with *1 for each *0 that ends it. Its sum with `form` is lost.
    pub fn mate(&mut self, form: Form, budget: &Budget) -> Result<Form> {
        if let Some(&known) = self.mates.get(&form) {
            return Ok(known);
        }
        let options = self[form]
            .options
            .clone()
            .iter()
            .map(|&option| self.mate(option, budget))
            .collect::<Result<Vec<_>>>()?;
        let mate = if options.is_empty() {
            self.heap(1, budget)
        } else {
            self.with_options(options, budget)
        }?;
        self.mates.insert(form, mate);
        Ok(mate)
    }

    /// Of `form` and `form` + *1, the one that is born first.
    fn even(&mut self, form: Form, budget: &Budget) -> Result<Form> {
        let partner = self.plus_heap(form, 1, budget)?;
        Ok(if self[partner].birthday < self[form].birthday { partner } else { form })
    }
}
