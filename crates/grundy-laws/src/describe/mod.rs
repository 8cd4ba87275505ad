//! Formulas for people. They are fitted to a few hundred states, and each state that shows one wrong
//! joins those. Nothing here is trusted: an oracle has the last word.

mod atoms;
mod bits;
mod conditions;
mod oracle;
mod periodic;
mod terms;

use atoms::Atoms;
use bits::{Bits, MAX_POINTS};
use fastrand::Rng;
use grundy_core::{Budget, Result};
use grundy_rules::WIN;
pub(crate) use oracle::{Corner, Oracle, Proved};
pub(crate) use periodic::{Cycle, periodic};
use terms::Term;
pub(crate) use terms::Vocabulary;

use crate::phrase::Phrase;
use crate::question::{Question, Subject};

/// The most that a formula may cost, and the cost at which no shorter one is looked for.
const MAX_COST: u32 = 72;
const LOW_COST: [u32; 3] = [12, 24, MAX_COST];
/// How many times a formula is fitted anew to the states that showed it wrong.
const MAX_REFITS: usize = 7;

/// What a formula should give for a cell, if anything.
fn label(cell: u32, subject: Subject) -> Option<i64> {
    match subject {
        Subject::Losing => Some((cell == 0).into()),
        Subject::Values => (cell != WIN).then_some(cell.into()),
    }
}

/// The end of a test for being among `numbers`, or not. They may be remainders of a `modulus`.
fn membership(numbers: &[i64], modulus: Option<i64>, is_in: bool) -> String {
    let others: Vec<i64> =
        (0..modulus.unwrap_or(0)).filter(|it| numbers.binary_search(it).is_err()).collect();
    let is_shorter = others.len() < numbers.len() || others.len() == numbers.len() && !is_in;
    let (numbers, is_in) =
        if modulus.is_some() && is_shorter { (&others[..], !is_in) } else { (numbers, is_in) };
    match (numbers, is_in) {
        ([number], true) => format!("== {number}"),
        ([number], false) => format!("!= {number}"),
        ([0, _, .., last], _) if *last + 1 == numbers.len() as i64 => {
            format!("{} {last}", if is_in { "<=" } else { ">" })
        }
        (_, true) => format!("in {}", periodic::list(numbers)),
        (_, false) => format!("not in {}", periodic::list(numbers)),
    }
}

#[derive(Default)]
struct Points {
    states: Vec<Vec<i64>>,
    labels: Vec<i64>,
}

impl Points {
    /// The least states, some that lose, their neighbours, and some at random.
    fn draw(oracle: &dyn Oracle, rng: &mut Rng, budget: &Budget) -> Result<Self> {
        let (sides, mut points) = (oracle.sides(), Self::default());
        let side: i64 = [0, 96, 11, 5, 3, 2, 2, 2, 2][sides.len()];
        let digits = |code: i64| {
            (0..sides.len() as u32).map(|place| code / side.pow(place) % side).collect()
        };
        points.add((0..side.pow(sides.len() as u32).min(128)).map(digits), oracle, budget)?;
        let losing = oracle.losing(150, rng, budget)?;
        points.add(losing.iter().cloned(), oracle, budget)?;
        let mut others = Vec::new();
        for turn in 0..1000 {
            let mut state = rng.choice(&losing).cloned().unwrap_or_else(|| vec![0; sides.len()]);
            let [a, b] = [(); 2].map(|()| rng.usize(..sides.len()));
            let anywhere = |rng: &mut Rng, side: i64| {
                rng.i64(0..side.max(1)) >> rng.u32(..side.max(2).ilog2() / 2 + 1)
            };
            match turn % 5 {
                0 | 1 => state[a] += [1, -1, 2, -2][rng.usize(..4)],
                2 if a != b => state[a] = state[b] + rng.i64(0..2),
                2 | 3 => state[a] = anywhere(rng, sides[a]) * i64::from(turn % 4 > 0),
                _ => state = sides.iter().map(|&side| anywhere(rng, side)).collect(),
            }
            others.push(state);
        }
        for state in others {
            if points.states.len() + 16 * MAX_REFITS < MAX_POINTS {
                points.add([state], oracle, budget)?;
            }
        }
        Ok(points)
    }

    fn add(
        &mut self,
        states: impl IntoIterator<Item = Vec<i64>>,
        oracle: &dyn Oracle,
        budget: &Budget,
    ) -> Result<()> {
        for state in states {
            if self.states.len() < MAX_POINTS
                && !self.states.contains(&state)
                && let Some(label) = oracle.label(&state, budget)?
            {
                self.states.push(state);
                self.labels.push(label);
            }
        }
        Ok(())
    }

    fn with(&self, test: impl Fn(usize, i64) -> bool) -> Bits {
        Bits::of(self.labels.iter().enumerate().map(|(at, &label)| test(at, label)))
    }

    /// A formula that gives every label, if one costs less than `bound`.
    fn fit(
        &self,
        vocabulary: &Vocabulary,
        subject: Subject,
        depth: usize,
        bound: u32,
        budget: &Budget,
    ) -> Result<Option<(String, u32)>> {
        if self.labels.iter().all(|&label| label == self.labels[0]) {
            return Ok(Some((self.labels.first().unwrap_or(&0).to_string(), 1)));
        }
        let terms = vocabulary.terms(&self.states, depth);
        budget.spend(3 * terms.len() * self.states.len())?;
        let losing = self.with(|_, label| label == i64::from(subject == Subject::Losing));
        if subject == Subject::Values
            && let Some(term) = terms
                .iter()
                .find(|term| term.values[..] == self.labels && vocabulary.allows_value(term))
        {
            return Ok(Some((term.text.clone(), term.cost)).filter(|it| it.1 < bound));
        }
        let atoms = Atoms::new(&terms, vocabulary, losing, budget)?;
        match subject {
            Subject::Losing => {
                atoms.separate(losing, self.with(|_, label| label == 0), bound, budget)
            }
            Subject::Values => self.by_cases(&atoms, vocabulary, bound, budget),
        }
    }

    /// A few terms that between them give every value, and conditions that choose among them.
    fn by_cases(
        &self,
        atoms: &Atoms<'_>,
        vocabulary: &Vocabulary,
        bound: u32,
        budget: &Budget,
    ) -> Result<Option<(String, u32)>> {
        let numbers: Vec<Term> = (0..12).map(|number| atoms.terms[0].number(number)).collect();
        fn right<'a>(points: &Points, term: &'a Term) -> (&'a Term, Bits) {
            (term, points.with(|at, label| term.values[at] == label))
        }
        let terms: Vec<(&Term, Bits)> = numbers
            .iter()
            .chain(atoms.terms.iter().filter(|it| vocabulary.allows_value(it)))
            .map(|term| right(self, term))
            .collect();
        let (mut wrong, mut chosen) = (self.with(|_, _| true), Vec::new());
        while !wrong.is_empty() {
            let worth =
                |(term, right): &&(&Term, Bits)| (*right & wrong).len() * 1000 / (12 + term.cost);
            let Some(best) = terms.iter().rev().max_by_key(worth).filter(|_| chosen.len() < 5)
            else {
                return Ok(None);
            };
            wrong = wrong - best.1;
            chosen.push(best);
        }
        let (mut text, mut cost, mut left) = (String::new(), 0, self.with(|_, _| true));
        while let Some((term, right)) = chosen.pop() {
            cost += term.cost + 1;
            if chosen.is_empty() {
                return Ok(Some((text + &term.text, cost)).filter(|it| it.1 < bound));
            }
            // The condition must take in what no later term gives, and then only what this one does.
            let needed = chosen.iter().fold(left, |needed, later| needed - later.1);
            if needed.is_empty() {
                continue;
            }
            let condition =
                atoms.separate(needed, left - *right, bound.saturating_sub(cost), budget)?;
            let Some((condition, more)) = condition else { return Ok(None) };
            text += &format!("{} if {condition} else ", term.text);
            (cost, left) = (cost + more, left - needed);
        }
        Ok(None)
    }
}

/// Gives `keep` ever shorter formulas that `oracle` accepts, until none is worth looking for.
pub(crate) fn describe(
    question: &Question,
    vocabulary: &Vocabulary,
    oracle: &mut dyn Oracle,
    budget: &Budget,
    mut keep: impl FnMut(Phrase),
) -> Result<()> {
    let mut rng = Rng::with_seed(7);
    let mut points = Points::draw(oracle, &mut rng, budget)?;
    let (mut bound, drawn) = (MAX_COST, points.states.len());
    for (depth, low_cost) in LOW_COST.into_iter().enumerate() {
        if points.states.len() > drawn + 48 {
            points.states.truncate(drawn + 16);
            points.labels.truncate(drawn + 16);
        }
        for _ in 0..MAX_REFITS {
            let most = bound.min([32, 56, MAX_COST][depth]);
            let Some((text, cost)) =
                points.fit(vocabulary, question.subject, depth, most, budget)?
            else {
                break;
            };
            let formula = Phrase::read(&question.program, &text)?;
            let Some(errors) = oracle.errors(&formula, &mut rng, budget)? else { break };
            if errors.is_empty() {
                keep(formula);
                bound = cost;
                break;
            }
            let before = points.states.len();
            points.add(errors, oracle, budget)?;
            if points.states.len() == before {
                break;
            }
        }
        if bound <= low_cost {
            break;
        }
    }
    Ok(())
}
