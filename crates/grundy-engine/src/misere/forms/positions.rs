//! The forms of the positions of a ruleset.

use std::hash::Hash;

use grundy_core::{Budget, Convention, Error, Result};
use hashbrown::{HashMap, HashSet};

use super::{Form, Forms};
use crate::misere::genus::Genus;
use crate::ruleset::{Moves, Ruleset};

/// What is known of one ruleset. Every call must pass the same rules.
pub struct FormsOf<P> {
    pub forms: Forms,
    known: HashMap<P, Form>,
}

impl<P> Default for FormsOf<P> {
    fn default() -> Self {
        Self { forms: Forms::default(), known: HashMap::new() }
    }
}

fn reduced<R: Ruleset>(rules: &R, parts: &[R::Position]) -> Vec<R::Position> {
    let mut reduced = Vec::new();
    parts.iter().for_each(|part| rules.reduce(part.clone(), Convention::Misere, &mut reduced));
    reduced
}

impl<P: Clone + Eq + Hash> FormsOf<P> {
    /// The form of the sum of `parts`.
    pub fn of<R: Ruleset<Position = P>>(
        &mut self,
        rules: &R,
        parts: &[P],
        budget: &Budget,
    ) -> Result<Form> {
        let (roots, mut open, mut moves) =
            (reduced(rules, parts), HashSet::new(), Moves::new(budget));
        let mut stack: Vec<(P, bool)> = roots.iter().map(|part| (part.clone(), false)).collect();
        while let Some((part, is_ready)) = stack.pop() {
            if self.known.contains_key(&part) {
                continue;
            }
            moves.truncate(0);
            moves.append(rules, &part)?;
            let options: Vec<Vec<P>> = moves.iter().map(|parts| reduced(rules, parts)).collect();
            let (bytes, waiting) = (2 * size_of::<P>() + rules.heap_bytes(&part), stack.len());
            if is_ready {
                let options =
                    options.iter().map(|parts| self.total(parts, budget)).collect::<Result<_>>()?;
                open.remove(&part);
                self.known.insert(part, self.forms.with_options(options, budget)?);
            } else if open.insert(part.clone()) {
                stack.push((part, true));
                stack.extend(
                    options
                        .into_iter()
                        .flatten()
                        .filter(|part| !self.known.contains_key(part))
                        .map(|part| (part, false)),
                );
            } else {
                return Err(Error::input(
                    "play can return to a position, so there is no misère form",
                ));
            }
            self.forms.account(bytes * (1 + stack.len() - waiting), budget)?;
        }
        self.total(&roots, budget)
    }

    fn total(&mut self, parts: &[P], budget: &Budget) -> Result<Form> {
        parts
            .iter()
            .try_fold(Forms::ZERO, |sum, part| self.forms.sum(sum, self.known[part], budget))
    }

    /// `genus`, which is that of the sum of `parts`, with its tameness judged on the form. A wild follower may be reversible.
    pub fn judge<R: Ruleset<Position = P>>(
        &mut self,
        genus: Genus,
        rules: &R,
        parts: &[P],
        budget: &Budget,
    ) -> Result<Genus> {
        if genus.tame || !genus.is_of_nim() {
            return Ok(genus);
        }
        let form = self.of(rules, parts, budget)?;
        Ok(Genus { tame: self.forms[form].genus.tame, ..genus })
    }
}
