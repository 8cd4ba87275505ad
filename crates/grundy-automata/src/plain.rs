//! A small checker of formulas, written to be read. It lists every column of digits, and uses the
//! textbook constructions. It shares no algorithm with the [`Decider`](crate::Decider).

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::rc::Rc;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};
use num_traits::ToPrimitive;

use crate::formula::{Formula, Shape, Test};
use crate::linear::{Linear, Track};
use crate::numeration::Numeration;
use crate::relation::columns;

/// The most columns in an alphabet.
const MAX_COLUMNS: usize = 1 << 20;

/// State 0 is the start. Only valid words are accepted.
struct Machine {
    tracks: Vec<Track>,
    /// By state, and then by column in dictionary order.
    next: Vec<Vec<usize>>,
    accepts: Vec<bool>,
    _lease: Lease,
}

pub struct Checker<'a> {
    numeration: &'a Numeration,
    budget: &'a Budget,
    known: HashMap<Formula, Rc<Machine>>,
}

impl<'a> Checker<'a> {
    pub fn new(numeration: &'a Numeration, budget: &'a Budget) -> Self {
        Self { numeration, budget, known: HashMap::new() }
    }

    /// Whether any numbers satisfy `formula`.
    pub fn is_satisfiable(&mut self, formula: &Formula) -> Result<bool> {
        Ok(self.machine(formula)?.accepts.contains(&true))
    }

    fn machine(&mut self, formula: &Formula) -> Result<Rc<Machine>> {
        if let Some(known) = self.known.get(formula) {
            return Ok(known.clone());
        }
        let tracks = formula.free();
        let machine = match formula.shape() {
            Shape::Truth(holds) => self.build(tracks, (), |(), _| Some(()), |()| *holds)?,
            Shape::Test(test, form) => match formula.with_constant_apart(self.numeration) {
                Some(longer) => self.machine(&longer)?,
                None => self.test(tracks, *test, form)?,
            },
            Shape::Holds(relation, arguments) => {
                let rows = relation.rows();
                let step = |&state: &usize, column: &[u8]| {
                    rows[state]
                        .next
                        .get(&pick(tracks, column, arguments).collect::<Vec<_>>())
                        .copied()
                };
                self.build(tracks, 0, step, |&state| rows[state].accepts)?
            }
            Shape::Not(inner) => {
                let inner = self.machine(inner)?;
                self.product(&inner, &inner, |a, _| !a)?
            }
            Shape::All(parts) | Shape::Any(parts) => {
                let is_all = matches!(formula.shape(), Shape::All(_));
                let mut whole = self.machine(&parts[0])?;
                for part in &parts[1..] {
                    let part = self.machine(part)?;
                    whole =
                        self.product(&whole, &part, |a, b| if is_all { a && b } else { a || b })?;
                }
                whole
            }
            Shape::Exists(hidden, body) => {
                let body = self.machine(body)?;
                self.hide(tracks, *hidden, &body)?
            }
        };
        self.known.insert(formula.clone(), machine.clone());
        Ok(machine)
    }

    /// Where `machine` goes on its own part of a column of `tracks`.
    fn next(&self, machine: &Machine, state: usize, tracks: &[Track], column: &[u8]) -> usize {
        let digits = pick(tracks, column, &machine.tracks);
        let letter = digits.fold(0, |code, d| code * self.numeration.radix() + usize::from(d));
        machine.next[state][letter]
    }

    fn product(
        &self,
        a: &Machine,
        b: &Machine,
        join: impl Fn(bool, bool) -> bool,
    ) -> Result<Rc<Machine>> {
        let tracks: BTreeSet<Track> = a.tracks.iter().chain(&b.tracks).copied().collect();
        let tracks: Vec<Track> = tracks.into_iter().collect();
        let step = |&(p, q): &(usize, usize), column: &[u8]| {
            Some((self.next(a, p, &tracks, column), self.next(b, q, &tracks, column)))
        };
        self.build(&tracks, (0, 0), step, |&(p, q)| join(a.accepts[p], b.accepts[q]))
    }

    fn hide(&self, tracks: &[Track], hidden: Track, body: &Machine) -> Result<Rc<Machine>> {
        let wider = [tracks, &[hidden]].concat();
        let is_dead =
            |state: usize| !body.accepts[state] && body.next[state].iter().all(|&s| s == state);
        let dead = (0..body.accepts.len()).find(|&state| is_dead(state));
        let step = |states: &BTreeSet<usize>, column: &[u8]| {
            let mut next = BTreeSet::new();
            for digit in 0..self.numeration.radix() as u8 {
                let column = [column, &[digit]].concat();
                next.extend(states.iter().map(|&state| self.next(body, state, &wider, &column)));
            }
            next.retain(|&state| Some(state) != dead);
            next
        };
        // The hidden number may be longer than the others.
        let mut start = BTreeSet::from([0]);
        while let more = step(&start, &vec![0; tracks.len()])
            && !more.is_subset(&start)
        {
            start.extend(more);
        }
        let accepts = |states: &BTreeSet<usize>| states.iter().any(|&state| body.accepts[state]);
        self.build(tracks, start, |states, column| Some(step(states, column)), accepts)
    }

    /// The state is what the digits so far would be worth with 0, 1, 2... more places to come: as many
    /// terms as the recurrence of the places needs.
    fn test(&self, tracks: &[Track], test: Test, form: &Linear) -> Result<Rc<Machine>> {
        let multiples = self.numeration.multiples();
        let places: Vec<i128> =
            self.numeration.small_places().iter().map(|&it| it.into()).collect();
        let constant = form.constant().to_i128().expect("a large constant is on a track");
        let weights: Vec<i128> = form.terms().iter().map(|term| term.1.into()).collect();
        let reach = weights.iter().map(|weight| weight.abs()).sum::<i128>() + constant.abs();
        let further = |terms: &[i128]| -> i128 {
            terms.iter().rev().zip(&multiples).map(|(term, &m)| term * i128::from(m)).sum()
        };
        // Whether `sign` times the worth is beyond the reach of the digits to come, however many. The
        // margins obey the recurrence, which keeps a run positive, or else positive and rising.
        let is_settled = |worths: &[i128], sign: i128| {
            let mut margins = worths.iter().zip(&places).map(|(w, place)| sign * w - reach * place);
            let mut last = 0;
            margins.all(|margin| {
                let floor = if multiples.iter().all(|&m| m >= 0) { 0 } else { last };
                last = margin;
                margin > floor
            })
        };
        let step = |state: &Result<Vec<i128>, i128>, column: &[u8]| {
            let Ok(worths) = state else { return Some(state.clone()) };
            let added: i128 = weights.iter().zip(column).map(|(w, &d)| w * i128::from(d)).sum();
            let shifted = worths[1..].iter().copied().chain([further(worths)]);
            let worths: Vec<i128> =
                shifted.zip(&places).map(|(w, place)| w + added * place).collect();
            if let Test::MultipleOf(modulus) = test {
                return Some(Ok(worths.iter().map(|w| w.rem_euclid(modulus.into())).collect()));
            }
            assert!(
                worths.iter().all(|worth| worth.abs() < 1 << 100),
                "sums are not automata here"
            );
            Some(
                [1, -1].into_iter().find(|&sign| is_settled(&worths, sign)).map_or(Ok(worths), Err),
            )
        };
        let accepts = |state: &Result<Vec<i128>, i128>| {
            let sum = state.as_ref().map_or_else(|&sign| sign, |worths| worths[0] + constant);
            match test {
                Test::Zero => sum == 0,
                Test::NotPositive => sum <= 0,
                Test::MultipleOf(modulus) => sum % i128::from(modulus) == 0,
            }
        };
        self.build(tracks, Ok(vec![0; multiples.len()]), step, accepts)
    }

    /// The least machine for the valid words that `step` takes from `start` to an accepted state.
    fn build<S: Clone + Eq + Hash>(
        &self,
        tracks: &[Track],
        start: S,
        step: impl Fn(&S, &[u8]) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Rc<Machine>> {
        let radix = self.numeration.radix();
        if radix.checked_pow(tracks.len() as u32).is_none_or(|size| size > MAX_COLUMNS) {
            let message = format!("the checker cannot read {} numbers at once", tracks.len());
            return Err(Error::out_of_reach(message));
        }
        let alphabet: Vec<Vec<u8>> = columns(radix, tracks.len()).collect();
        let mut states = vec![Some((start, vec![0; tracks.len()]))];
        let mut numbers = HashMap::from([(states[0].clone(), 0)]);
        let (mut next, mut lease): (Vec<Vec<usize>>, _) = (Vec::new(), Lease::default());
        while let Some(state) = states.get(next.len()).cloned() {
            self.budget.spend(50 * alphabet.len())?;
            lease.resize(
                self.budget,
                16 * alphabet.len() * (next.len() + 4) + 1000 * states.len(),
            )?;
            let follow = |column: &Vec<u8>| {
                let after = state.as_ref().and_then(|(own, phases)| {
                    let phases =
                        phases.iter().zip(column).map(|(&p, &d)| self.numeration.step(p, d));
                    let phases: Vec<usize> = phases.collect::<Option<_>>()?;
                    Some((step(own, column)?, phases))
                });
                *numbers.entry(after).or_insert_with_key(|after| {
                    states.push(after.clone());
                    states.len() - 1
                })
            };
            next.push(alphabet.iter().map(follow).collect());
        }
        let accepts: Vec<bool> =
            states.iter().map(|state| state.as_ref().is_some_and(|it| accepts(&it.0))).collect();
        // Moore's method: split the classes by where their columns lead, until none splits.
        let (mut classes, mut count) = (vec![0; states.len()], 0);
        loop {
            self.budget.spend(4 * alphabet.len() * states.len())?;
            let (mut numbers, mut rows) = (HashMap::new(), Vec::new());
            let class = |(row, &accepts): (&Vec<usize>, &bool)| {
                let row: Vec<usize> = row.iter().map(|&state| classes[state]).collect();
                *numbers.entry((row, accepts)).or_insert_with_key(|row| {
                    rows.push(row.clone());
                    rows.len() - 1
                })
            };
            classes = next.iter().zip(&accepts).map(class).collect();
            if std::mem::replace(&mut count, rows.len()) == rows.len() {
                lease.resize(self.budget, 8 * alphabet.len() * count)?;
                let (next, accepts) = rows.into_iter().unzip();
                return Ok(Rc::new(Machine {
                    tracks: tracks.to_vec(),
                    next,
                    accepts,
                    _lease: lease,
                }));
            }
        }
    }
}

/// The digits that a column of `tracks` has on the `wanted` tracks.
fn pick(tracks: &[Track], column: &[u8], wanted: &[Track]) -> impl Iterator<Item = u8> {
    let place = |track| tracks.iter().position(|own| own == track).expect("the track is read");
    wanted.iter().map(move |track| column[place(track)])
}
