//! The misère quotient of a game, written out by generators and relations.

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
use grundy_engine::misere::quotient::PartialQuotient;
use serde::Serialize;

use crate::game::Game;
use crate::query::certificate::Certificate;

/// A misère quotient: a commutative monoid, an element of it for each heap, and a P-set. A sum of
/// heaps is lost in misère play exactly when the product of their elements is in the P-set.
///
/// Elements are written as words in the generators, such as `1` or `ab^2`. It serializes as the
/// JSON of `grundy quotient --json`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Quotient {
    /// The game's name.
    pub game: String,
    /// Whether this is proved to be the quotient of the whole game. If not, it is the exact
    /// quotient of the heaps up to `computed_to`.
    pub complete: bool,
    /// The number of elements.
    pub order: usize,
    /// The number of elements in the P-set.
    pub p_size: usize,
    /// The least period of the heaps' elements, if the quotient is complete.
    pub period: Option<u64>,
    /// The least heap from which that period holds.
    pub preperiod: Option<u64>,
    /// The last heap that was taken in.
    pub computed_to: u64,
    /// The heaps whose elements are not products of smaller heaps.
    pub generators: Vec<Generator>,
    /// Rewriting rules such as `b^3 = b`. Applied in any order, they bring a word to its name.
    pub relations: Vec<String>,
    /// The elements of the lost positions.
    pub p_set: Vec<String>,
    /// The element of each heap from 0 to `computed_to`.
    pub heaps: Vec<String>,
    /// Each heap at which the quotient grew.
    pub growth: Vec<Growth>,
    /// The limit that ended the work early, if one did.
    #[serde(skip)]
    pub stopped: Option<Error>,
    #[serde(skip)]
    certificate: Certificate,
}

/// A generator of a [`Quotient`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Generator {
    /// Its letter.
    pub name: String,
    /// The smallest heap whose element it is.
    pub heap: u64,
}

/// A heap that made a [`Quotient`] larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The heap.
    pub heap: u64,
    /// The order of the quotient of the heaps up to it.
    pub order: usize,
}

/// Computes the misère quotient of `game`, heap by heap, until it is complete or covers heap `to`.
///
/// If the budget ends first, the result is the last verified partial quotient, and
/// [`Quotient::stopped`] says why.
///
/// ```
/// let kayles = grundy::quotient(&"kayles".parse()?, None, &grundy::Budget::unlimited())?;
/// assert_eq!((kayles.complete, kayles.order, kayles.p_size, kayles.period), (true, 40, 9, Some(12)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn quotient(game: &Game, to: Option<u64>, budget: &Budget) -> Result<Quotient> {
    let mut builder = game.quotient(budget)?;
    let stopped = match game.extend_quotient(&mut builder, to.map(Nat::new).as_ref(), budget) {
        Err(error) if !error.is_limit() || builder.len() == 0 => return Err(error),
        result => result.err(),
    };
    builder.prove()?;
    Ok(Quotient::new(game, &builder, stopped))
}

impl Quotient {
    fn new(game: &Game, builder: &PartialQuotient, stopped: Option<Error>) -> Self {
        let (monoid, period) = (builder.monoid(), builder.period());
        let names = monoid.names();
        let name = |x: u16| names[usize::from(x)].clone();
        let computed_to = period.map_or(builder.len() as u64 - 1, |period| period.last_read);
        let p_set: Vec<String> =
            monoid.elements().filter(|&x| monoid.is_lost(x)).map(name).collect();
        let learnt = format!("the quotient has order {} up to heap {computed_to}", monoid.order());
        let generator =
            |heap: usize| Generator { name: name(monoid.heaps[heap]), heap: heap as u64 };
        Self {
            game: game.name().to_owned(),
            complete: period.is_some(),
            order: monoid.order(),
            p_size: p_set.len(),
            period: period.map(|period| period.length),
            preperiod: period.map(|period| period.start),
            computed_to,
            generators: monoid.generators().into_iter().map(generator).collect(),
            relations: monoid
                .relations()
                .into_iter()
                .map(|(word, x)| format!("{word} = {}", name(x)))
                .collect(),
            p_set,
            heaps: monoid.heaps[..=computed_to as usize].iter().copied().map(name).collect(),
            growth: builder
                .growth()
                .iter()
                .map(|&(heap, order)| Growth { heap: heap as u64, order })
                .collect(),
            stopped: stopped.filter(|_| period.is_none()).map(|error| error.with_learnt(learnt)),
            certificate: Certificate::of_quotient(game, monoid, period, computed_to),
        }
    }

    /// The certificate of this quotient, complete or not.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }
}
