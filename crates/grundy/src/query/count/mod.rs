//! How many positions of several heaps win, without listing them.
//!
//! For a mask s, call a heap *odd* if its value shares an odd number of bits with s, and give a
//! position the sign -1 if it has an odd number of odd heaps. Averaged over all masks, the sign is 1
//! if the values xor to 0, and otherwise 0. So the losing positions are the average of signed
//! counts, and each of those depends only on how many heap sizes are even and how many are odd.

mod multisets;
mod ring;
mod signed;
mod spectrum;
#[cfg(test)]
mod tests;

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Error, Result, parse};
use grundy_engine::heaps::law::Histogram;
use multisets::Multisets;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use ring::Ring;
use serde::{Serialize, Serializer};
use signed::{Kind, SignedCounts};
use spectrum::Spectrum;

use crate::game::{Game, Method, Session};
use crate::query::sequence::Sequence;

/// The most bits in a modulus, and in the number of heaps.
const MAX_BITS: u64 = 4096;

/// Which positions [`count`] counts. The default is ordered heaps, normal play and exact numbers.
#[derive(Clone, Debug)]
pub struct CountOptions {
    kind: Kind,
    from: Nat,
    to: Nat,
    /// In rising order, if they are not all those from `from` to `to`.
    sizes: Option<Vec<Nat>>,
    modulus: Option<Nat>,
    convention: Convention,
    guess: bool,
}

impl CountOptions {
    /// The positions of `heaps` heaps, each of a size in `sizes`.
    pub fn new<T: Into<BigUint>>(
        heaps: impl Into<BigUint>,
        sizes: std::ops::RangeInclusive<T>,
    ) -> Self {
        let ((from, to), heaps) = (sizes.into_inner(), Nat::from(heaps.into()));
        Self {
            kind: Kind { fewest: heaps.clone(), most: heaps, unordered: false, distinct: false },
            from: from.into().into(),
            to: to.into().into(),
            sizes: None,
            modulus: None,
            convention: Convention::Normal,
            guess: false,
        }
    }

    /// The positions of `heaps` heaps, each of one of these `sizes`. A size that is given twice counts once.
    pub fn of_sizes(
        heaps: impl Into<BigUint>,
        sizes: impl IntoIterator<Item: Into<BigUint>>,
    ) -> Self {
        let mut sizes: Vec<Nat> = sizes.into_iter().map(|size| size.into().into()).collect();
        sizes.sort_unstable();
        sizes.dedup();
        Self { sizes: Some(sizes), ..Self::new(heaps, 0..=0u8) }
    }

    /// Counts the positions with more heaps too, up to `most`.
    #[must_use]
    pub fn up_to(self, most: impl Into<BigUint>) -> Self {
        Self { kind: Kind { most: most.into().into(), ..self.kind }, ..self }
    }

    /// Counts only the positions in which no two heaps are of one size.
    #[must_use]
    pub fn distinct(self, distinct: bool) -> Self {
        Self { kind: Kind { distinct, ..self.kind }, ..self }
    }

    /// Counts positions that differ only in the order of their heaps as one.
    #[must_use]
    pub fn unordered(self, unordered: bool) -> Self {
        Self { kind: Kind { unordered, ..self.kind }, ..self }
    }

    /// Gives the remainders on division by `modulus`, which may be any number from 1.
    #[must_use]
    pub fn modulus(self, modulus: impl Into<BigUint>) -> Self {
        Self { modulus: Some(modulus.into().into()), ..self }
    }

    /// Normal or misère play. Misère play is counted only in games that follow the misère Nim rule.
    #[must_use]
    pub fn convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// Allows a law that is only observed, where neither a table nor a proof reaches.
    #[must_use]
    pub fn guess(self, guess: bool) -> Self {
        Self { guess, ..self }
    }

    /// How many sizes there are.
    fn size_count(&self) -> Nat {
        self.sizes.as_ref().map_or_else(|| &self.to - &self.from + 1, |sizes| sizes.len().into())
    }

    /// Refuses what is malformed or plainly too large, before any work is done.
    fn check(&self) -> Result<()> {
        let Self {
            kind: Kind { fewest, most: heaps, unordered, distinct }, from, to, modulus, ..
        } = self;
        if self.sizes.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::input("the list of sizes is empty"));
        }
        if let Some((from, to)) =
            [(from, to), (fewest, heaps)].into_iter().find(|(from, to)| from > to)
        {
            let message = format!("the range from {} to {} is empty", from.brief(), to.brief());
            return Err(Error::input(message).with_hint("put the smaller end first"));
        }
        if modulus.as_ref().is_some_and(Nat::is_zero) {
            return Err(Error::input("the modulus must be at least 1"));
        }
        if heaps.bits().max(modulus.as_ref().map_or(0, Nat::bits)) > MAX_BITS {
            return Err(Error::input(format!(
                "the number of heaps and the modulus must be below 2^{MAX_BITS}"
            )));
        }
        let sizes = self.size_count();
        let heaps = if *distinct { heaps.min(&sizes) } else { heaps };
        if *distinct
            && *heaps > Multisets::MAX_STEPS
            && !(*unordered && *fewest <= 1 && *heaps == sizes)
        {
            let message = format!(
                "distinct heaps can be counted only if there are at most {}",
                Multisets::MAX_STEPS
            );
            return Err(Error::out_of_reach(message));
        }
        let fewer = heaps.min(&(&sizes - 1)).clone();
        if *unordered && !distinct && fewer > Multisets::MAX_STEPS {
            let message = format!(
                "unordered positions can be counted only if there are at most {} heaps, or that many sizes",
                Multisets::MAX_STEPS
            );
            return Err(
                Error::out_of_reach(message).with_hint("ordered positions have no such limit")
            );
        }
        let times =
            |count: &Nat, bits: f64| count.big().to_f64().unwrap_or(f64::MAX).min(f64::MAX) * bits;
        let bits = match unordered {
            true if *distinct => times(heaps, log2(&sizes) - log2(heaps) + 2.0),
            true if fewer.is_zero() => 0.0,
            true => times(&fewer, log2(&(heaps + &sizes)) - log2(&fewer) + 1.0),
            false => times(heaps, log2(&sizes)),
        };
        if modulus.is_none() && bits > parse::MAX_BITS as f64 {
            let message = format!("the exact counts would have over {} digits", parse::MAX_DIGITS);
            return Err(Error::out_of_reach(message)
                .with_hint("ask for remainders, as with `--mod 10^9+7`"));
        }
        Ok(())
    }
}

fn log2(number: &Nat) -> f64 {
    let shift = number.bits().saturating_sub(64);
    ((number >> shift).to_u64().unwrap_or_default() as f64).log2() + shift as f64
}

/// How many positions the player to move wins and loses. It serializes as `grundy count --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The N-positions.
    #[serde(serialize_with = "as_text")]
    pub winning: BigUint,
    /// The P-positions.
    #[serde(serialize_with = "as_text")]
    pub losing: BigUint,
    /// False only if a law that is only observed gave the values. Only then does the JSON have it.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub proved: bool,
}

fn as_text<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

/// Counts the winning and the losing positions of a game of heaps.
///
/// ```
/// use grundy::{Budget, CountOptions};
///
/// let options = CountOptions::new(3u8, 0..=29u8).unordered(true);
/// let found = grundy::count(&"subtract:squares".parse()?, &options, &Budget::unlimited())?;
/// assert_eq!(found.losing, 1160u32.into());
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn count(game: &Game, options: &CountOptions, budget: &Budget) -> Result<Count> {
    options.check()?;
    let Some(sequence) = Sequence::new(game).ok().filter(|_| game.facts().heaps_add) else {
        return Err(Error::input(format!(
            "the positions of `{game}` are not sums of single heaps, so they cannot be counted"
        )));
    };
    let is_misere = options.convention == Convention::Misere;
    if is_misere && !game.facts().misere_like_nim {
        return Err(Error::out_of_reach(format!(
            "`{game}` is not known to follow the misère Nim rule, so its values do not count its misère positions"
        )).with_hint("`values --misere` gives the outcomes of single heaps"));
    }
    let (histogram, proved) = histogram(sequence, options, budget)?;
    let spectrum = Spectrum::new(histogram, budget)?;
    // The sum over the masks is divided by their number, so it needs that many more bits.
    let ring = Ring::new(options.modulus.as_ref().map(|modulus| modulus << spectrum.bits));
    let (mut signed, sizes) =
        (SignedCounts::new(&options.kind, &ring, budget), options.size_count());
    let (mut sum, mut all) = (BigInt::ZERO, BigInt::ZERO);
    for (done, (excess, masks)) in spectrum.excesses.iter().enumerate() {
        let count = signed.count(&sizes, excess)?;
        sum += &count * BigInt::from(BigUint::from(masks));
        // With the mask 0 every sign is 1.
        if *excess == BigUint::from(&sizes).into() {
            all = count;
        }
        budget.report("terms", done as u64, Some(spectrum.excesses.len() as u64));
    }
    let mut losing = sum >> spectrum.bits;
    if is_misere {
        // Where no value exceeds 1, an odd number of ones loses in place of an even number.
        let [zeros, ones] = &spectrum.smallest;
        losing -= signed.count(&Nat::from((zeros + ones).into_parts().1), &(zeros - ones))?;
    }
    let answer = Ring::new(options.modulus.clone());
    Ok(Count { winning: answer.residue(all - &losing), losing: answer.residue(losing), proved })
}

/// How often each value occurs among the sizes, and whether those values are proved.
fn histogram(
    mut sequence: Sequence,
    options: &CountOptions,
    budget: &Budget,
) -> Result<(Histogram, bool)> {
    let mut session = Session::new(&sequence.game);
    session.guess = options.guess;
    if let Some(sizes) = &options.sizes {
        let (mut values, mut proved) = (Vec::new(), true);
        for size in sizes.iter().rev() {
            budget.check()?;
            let no_value =
                || Error::input(format!("heap {} has no value that is a number", size.brief()));
            let parts =
                session.game.with_numbers(std::slice::from_ref(size)).ok_or_else(no_value)?;
            let (value, method) = session.value(&parts[0], budget)?;
            values.push(value.finite().ok_or_else(no_value)?.clone());
            proved &= method != Method::Guess;
        }
        return Ok((Histogram::of_values(&values, budget)?, proved));
    }
    let (can, mut cx) = session.open(budget);
    if let Some(heaps) = &can.single_heaps
        && let Some(table) = heaps.far_table(&options.to, &mut cx)?
    {
        sequence.table = table;
    }
    sequence.table.reach(&options.to, budget)?;
    let histogram = sequence.table.histogram(&options.from..=&options.to, budget)?;
    Ok((histogram, sequence.table.law().is_none_or(|law| law.is_proved())))
}
