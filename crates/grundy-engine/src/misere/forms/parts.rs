//! Differences of forms, and their partitions into primes.

use grundy_core::{Budget, Result};

use super::{Form, Forms};

impl Forms {
    /// The game that gives `whole` when `part` is added, if there is one.
    ///
    /// By Conway's lemma it is the difference of an option of each, or else its options are the differences with one option.
    pub(super) fn difference(
        &mut self,
        whole: Form,
        part: Form,
        budget: &Budget,
    ) -> Result<Option<Form>> {
        if let Some(known) = (part == Self::ZERO)
            .then_some(Some(whole))
            .or_else(|| self.differences.get(&[whole, part]).copied())
        {
            return Ok(known);
        }
        let (wholes, parts) = (self[whole].options.clone(), self[part].options.clone());
        let (mut candidates, mut options) = (Vec::new(), Some(Vec::new()));
        for (whole, part) in wholes
            .iter()
            .map(|&option| (option, part))
            .chain(parts.iter().map(|&option| (whole, option)))
        {
            options = options
                .zip(self.difference(whole, part, budget)?)
                .map(|(options, next)| [options, vec![next]].concat());
            if options.is_none() {
                break;
            }
        }
        candidates.extend(options.map(|options| self.with_options(options, budget)).transpose()?);
        for &whole in &wholes {
            for &part in &parts {
                candidates.extend(self.difference(whole, part, budget)?);
            }
        }
        candidates.push(self.heap(1, budget)?);
        let (value, mut found) = (self[whole].genus.value ^ self[part].genus.value, None);
        for candidate in candidates {
            if found.is_none()
                && self[candidate].genus.value == value
                && self.sum(candidate, part, budget)? == whole
            {
                found = Some(candidate);
            }
        }
        self.differences.insert([whole, part], found);
        self.account(32 + wholes.len() * parts.len() / 8, budget).map(|()| found)
    }

    /// The even parts of `form`, other than 0. By the same lemma, each or its counterpart is a part of an option.
    fn parts(&mut self, form: Form, budget: &Budget) -> Result<Vec<Form>> {
        if let Some(known) = self.parts.get(&form) {
            return Ok(known.clone());
        }
        let mut parts = vec![self.even(form, budget)?];
        for option in self[form].options.clone() {
            for part in self.parts(option, budget)? {
                if let Some(rest) = self.difference(form, part, budget)? {
                    parts.extend([part, self.even(rest, budget)?]);
                }
            }
        }
        parts.sort_unstable();
        parts.dedup();
        parts.retain(|&part| part != Self::ZERO);
        self.parts.insert(form, parts.clone());
        self.account(64 + 4 * parts.len(), budget).map(|()| parts)
    }

    /// Each way to write `form` as a sum of even primes, from the least up, and then *1 if that is needed.
    pub fn partitions(&mut self, form: Form, budget: &Budget) -> Result<Vec<Vec<Form>>> {
        let mut primes = Vec::new();
        for part in self.parts(form, budget)? {
            primes.extend((self.parts(part, budget)?.len() == 1).then_some(part));
        }
        let primes = self.rank(primes, budget)?;
        let (mut partitions, mut open) = (Vec::new(), vec![(form, 0, Vec::new())]);
        while let Some((rest, least, taken)) = open.pop() {
            if self[rest].birthday < 2 {
                partitions.push(
                    [taken.clone(), Vec::from_iter((rest != Self::ZERO).then_some(rest))].concat(),
                );
            }
            for (at, &prime) in primes.iter().enumerate().skip(least).rev() {
                open.extend(
                    self.difference(rest, prime, budget)?
                        .map(|rest| (rest, at, [&taken[..], &[prime]].concat())),
                );
            }
        }
        Ok(partitions)
    }
}
