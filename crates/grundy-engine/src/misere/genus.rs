//! Conway's genus of a misère position, and whether the position is tame.
//!
//! The genus of a sum does not follow from those of its parts, unless all are tame, so this
//! recurses over whole sums. Each part is first reduced to a *class*: parts with the same options
//! share one, a part that equals a Nim heap becomes that heap, and two heaps of 1 cancel.

use std::fmt;
use std::hash::Hash;

use grundy_core::budget::Lease;
use grundy_core::number::mex;
use grundy_core::{Budget, Error, Result};
use hashbrown::{HashMap, HashSet};
use serde::Serialize;
use smallvec::{SmallVec, smallvec};

use crate::ruleset::{Moves, Ruleset};

/// The normal value of a position, with its misère values beside 0, 1, 2, ... Nim heaps of size 2.
///
/// It displays as `4^146`, or with points between the exponents if any exceeds 9.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Genus {
    /// The value in normal play.
    pub value: u32,
    /// The misère values; the last two repeat for ever. The position is lost if the first is 0.
    pub exponents: Vec<u32>,
    /// Whether its canonical form and all that can follow that have the genus of some position of Nim.
    pub tame: bool,
}

impl Genus {
    pub(super) fn of_nim(value: u32, is_fickle: bool) -> Self {
        let exponents =
            if is_fickle { vec![value ^ 1, value ^ 2, value] } else { vec![value, value ^ 2] };
        Self { value, exponents, tame: true }
    }

    /// Whether some position of Nim has this value and these exponents.
    pub(crate) fn is_of_nim(&self) -> bool {
        [false, true].iter().any(|&is_fickle| {
            (self.value < 2 || !is_fickle)
                && Self::of_nim(self.value, is_fickle).exponents == self.exponents
        })
    }

    fn exponent(&self, index: usize) -> u32 {
        let cycle = self.exponents.len() - 2;
        self.exponents[if index < cycle { index } else { cycle + (index - cycle) % 2 }]
    }

    /// The genus of a position that has these options, which must not be none.
    pub(super) fn from_options(options: &[&Self]) -> Self {
        let seen = &mut Vec::new();
        let settled = options.iter().map(|option| option.exponents.len()).max().unwrap_or(0);
        let mut exponents: Vec<u32> = Vec::new();
        let repeats = |exponents: &[u32]| matches!(exponents, [.., a, _, b] if a == b);
        while exponents.len() <= settled || !repeats(&exponents) {
            let mut reached: Vec<u32> =
                options.iter().map(|option| option.exponent(exponents.len())).collect();
            reached.extend(exponents.last().into_iter().flat_map(|&last| [last, last ^ 1]));
            exponents.push(mex(reached.into_iter(), seen));
        }
        while repeats(&exponents) {
            exponents.pop();
        }
        let value = mex(options.iter().map(|option| option.value), seen);
        let like_nim = exponents[0] == value || exponents[0] + value == 1;
        Self { value, exponents, tame: like_nim && options.iter().all(|option| option.tame) }
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.exponents.iter().any(|&exponent| exponent > 9) { "." } else { "" };
        write!(
            f,
            "{}^{}",
            self.value,
            self.exponents.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
        )
    }
}

/// Classes in ascending order. Class 0 is the Nim heap of 1, and is there at most once.
type Sum = SmallVec<[u32; 6]>;

struct Class {
    options: Vec<Sum>,
    /// The size of the Nim heap that it equals. Apart from class 0, that is even.
    nim: Option<u32>,
}

/// What is known of one ruleset. Every call must pass the same rules.
pub struct Genera<P> {
    parts: HashMap<P, Sum>,
    classes: Vec<Class>,
    by_options: HashMap<Vec<Sum>, u32>,
    /// Entry k is the Nim heap k.
    nim: Vec<Sum>,
    /// The place of each sum's genus in `genera`.
    sums: HashMap<Sum, u32>,
    genera: Vec<Genus>,
    places: HashMap<Genus, u32>,
    bytes: usize,
    lease: Lease,
}

impl<P> Default for Genera<P> {
    fn default() -> Self {
        Self {
            parts: HashMap::new(),
            classes: vec![Class { options: vec![Sum::new()], nim: Some(1) }],
            by_options: HashMap::new(),
            nim: vec![Sum::new(), smallvec![0]],
            sums: HashMap::new(),
            genera: Vec::new(),
            places: HashMap::new(),
            bytes: 0,
            lease: Lease::default(),
        }
    }
}

fn add<'a>(terms: impl Iterator<Item = &'a [u32]>) -> Sum {
    let mut sum: Sum = terms.flatten().copied().collect();
    sum.sort_unstable();
    let ones = sum.partition_point(|&class| class == 0);
    sum.drain(..ones - ones % 2);
    sum
}

impl<P: Clone + Eq + Hash> Genera<P> {
    /// The genus of the sum of `parts`.
    pub fn of<R: Ruleset<Position = P>>(
        &mut self,
        rules: &R,
        parts: &[P],
        budget: &Budget,
    ) -> Result<Genus> {
        parts.iter().try_for_each(|part| self.classify(rules, part, budget))?;
        let place = self.genus(add(parts.iter().map(|part| &self.parts[part][..])), budget)?;
        Ok(self.genera[place as usize].clone())
    }

    fn account(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        self.bytes += bytes;
        self.lease.resize(budget, self.bytes)?;
        budget.spend(64 + bytes / 4)
    }

    fn classify<R: Ruleset<Position = P>>(
        &mut self,
        rules: &R,
        root: &P,
        budget: &Budget,
    ) -> Result<()> {
        let (mut stack, mut open) = (vec![(root.clone(), false)], HashSet::new());
        let mut moves = Moves::new(budget);
        while let Some((part, is_ready)) = stack.pop() {
            if self.parts.contains_key(&part) {
                continue;
            }
            moves.truncate(0);
            moves.append(rules, &part)?;
            let part_bytes = 2 * size_of::<P>() + rules.heap_bytes(&part);
            self.account(256 + moves.len() * if is_ready { 64 } else { part_bytes }, budget)?;
            if is_ready {
                let options =
                    moves.iter().map(|parts| add(parts.iter().map(|part| &self.parts[part][..])));
                let sum = self.reduce(options.collect(), budget)?;
                open.remove(&part);
                self.parts.insert(part, sum);
            } else if open.insert(part.clone()) {
                stack.push((part, true));
                stack.extend(
                    moves
                        .iter()
                        .flatten()
                        .filter(|part| !self.parts.contains_key(*part))
                        .map(|part| (part.clone(), false)),
                );
            } else {
                return Err(Error::input("play can return to a position, so there is no genus"));
            }
        }
        Ok(())
    }

    /// The simplest known form of a part that has these options.
    fn reduce(&mut self, mut options: Vec<Sum>, budget: &Budget) -> Result<Sum> {
        let nim_size = |sum: &Sum| match sum[..] {
            [] => Some(0),
            [class] => self.classes[class as usize].nim,
            [0, class] => self.classes[class as usize].nim.map(|size| size + 1),
            _ => None,
        };
        // The mex rule holds in misère play if some option is a heap of 0 or 1.
        let sizes = options.iter().map(nim_size).collect::<Option<Vec<u32>>>();
        if let Some(sizes) =
            sizes.filter(|sizes| sizes.is_empty() || sizes.iter().any(|&size| size <= 1))
        {
            let size = mex(sizes.into_iter(), &mut Vec::new());
            if size as usize == self.nim.len() {
                let class = self.class(self.nim.clone(), Some(size), budget)?;
                self.nim.extend([smallvec![class], smallvec![0, class]]);
            }
            return Ok(self.nim[size as usize].clone());
        }
        options.sort_unstable();
        options.dedup();
        if let Some(&class) = self.by_options.get(&options) {
            return Ok(smallvec![class]);
        }
        let class = self.class(options.clone(), None, budget)?;
        self.by_options.insert(options, class);
        Ok(smallvec![class])
    }

    /// A new class. Its genus is found at once, so that sums can tell whether it is tame.
    fn class(&mut self, options: Vec<Sum>, nim: Option<u32>, budget: &Budget) -> Result<u32> {
        self.classes.push(Class { options, nim });
        let class = self.classes.len() as u32 - 1;
        self.genus(smallvec![class], budget).inspect_err(|_| drop(self.classes.pop()))?;
        Ok(class)
    }

    fn place(&mut self, genus: Genus) -> u32 {
        *self.places.entry(genus).or_insert_with_key(|genus| {
            self.genera.push(genus.clone());
            self.genera.len() as u32 - 1
        })
    }

    /// The genus of a sum that has been met, or whose parts are all tame.
    fn known(&mut self, sum: &Sum) -> Option<u32> {
        if let Some(&place) = self.sums.get(sum) {
            return Some(place);
        }
        let (mut value, mut is_fickle) = (0, true);
        for &class in sum.iter().rev() {
            if class == 0 {
                value ^= 1;
            } else {
                let genus = Some(&self.genera[*self.sums.get(&[class][..])? as usize])
                    .filter(|genus| genus.tame)?;
                (value, is_fickle) =
                    (value ^ genus.value, is_fickle && genus.exponents[0] != genus.value);
            }
        }
        Some(self.place(Genus::of_nim(value, is_fickle)))
    }

    fn genus(&mut self, root: Sum, budget: &Budget) -> Result<u32> {
        let (mut stack, mut last) = (vec![root], 0);
        while let Some(sum) = stack.last().cloned() {
            if let Some(place) = self.known(&sum) {
                last = place;
                stack.pop();
                continue;
            }
            let (mut options, waiting) = (Vec::new(), stack.len());
            for index in (0..sum.len()).filter(|&index| index == 0 || sum[index - 1] != sum[index])
            {
                for choice in 0..self.classes[sum[index] as usize].options.len() {
                    let option = &self.classes[sum[index] as usize].options[choice];
                    let next = add([&sum[..index], option, &sum[index + 1..]].into_iter());
                    match self.known(&next) {
                        Some(place) => options.push(place),
                        None => stack.push(next),
                    }
                }
            }
            self.account(48 + 4 * sum.len() + 8 * (stack.len() - waiting), budget)?;
            if stack.len() == waiting {
                options.sort_unstable();
                options.dedup();
                let options: Vec<&Genus> =
                    options.iter().map(|&place| &self.genera[place as usize]).collect();
                let place = self.place(Genus::from_options(&options));
                self.sums.insert(sum, place);
            }
        }
        Ok(last)
    }
}
