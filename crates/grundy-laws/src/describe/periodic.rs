//! Formulas for sequences that repeat in the end, perhaps rising by the same step each time.

use super::membership;
use crate::question::Subject;
use crate::sample::Sample;

/// The most terms of a sequence that a formula lists.
const MAX_LISTED: usize = 6000;

/// From `start` on, each term is `step` more than the one `period` before.
#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    pub(crate) start: usize,
    pub(crate) period: usize,
    pub(crate) step: i64,
}

impl Cycle {
    /// The cycle that explains most of `terms`, if it is seen three times and for half their length.
    pub(crate) fn of(terms: &[i64], may_rise: bool) -> Option<Self> {
        let level = Self::level(terms);
        if level.is_some() || !may_rise {
            return level;
        }
        let changes: Vec<i64> = terms.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let cycle = Self::level(&changes)?;
        Some(Self { step: terms[cycle.start + cycle.period] - terms[cycle.start], ..cycle })
    }

    /// Knuth, Morris and Pratt's borders of the reversed terms give the period of each tail.
    fn level(terms: &[i64]) -> Option<Self> {
        let back = |at: usize| terms[terms.len() - 1 - at];
        let mut borders = vec![0; terms.len()];
        for at in 1..terms.len() {
            let mut border = borders[at - 1];
            while border > 0 && back(at) != back(border) {
                border = borders[border - 1];
            }
            borders[at] = border + usize::from(back(at) == back(border));
        }
        let cycle = |(at, border): (usize, &usize)| Self {
            start: terms.len() - 1 - at,
            period: at + 1 - border,
            step: 0,
        };
        let best = borders.iter().enumerate().map(cycle).min_by_key(|it| it.start + it.period)?;
        let is_seen = 2 * best.start + 3 * best.period <= terms.len()
            && best.start + best.period <= MAX_LISTED;
        is_seen.then_some(best)
    }

    /// The formula in `name`, for terms that begin where it is `origin`. For the losing states, a term is
    /// 1 or 0, and the formula is a condition. It says nothing of numbers below the origin.
    pub(crate) fn formula(
        self,
        terms: &[i64],
        name: &str,
        origin: i64,
        subject: Subject,
    ) -> String {
        let (period, first) = (self.period as i64, origin + self.start as i64);
        let at = |rest: i64| first + (rest - first).rem_euclid(period);
        let lap = |rest: i64| terms[(at(rest) - origin) as usize] - self.step * (at(rest) / period);
        let cycle: Vec<i64> = (0..period).map(lap).collect();
        let expected = |n: i64| cycle[(n % period) as usize] + self.step * (n / period);
        let odd: Vec<i64> =
            (origin..first).filter(|&n| terms[(n - origin) as usize] != expected(n)).collect();
        let term = |n: i64| terms[(n - origin) as usize];
        if subject == Subject::Values {
            let main = self.value(&cycle, name);
            if odd.len() > 3 {
                let index =
                    if origin == 0 { name.to_owned() } else { format!("{name} - {origin}") };
                return format!(
                    "{}[{index}] if {name} < {first} else {main}",
                    list(&terms[..self.start])
                );
            }
            return odd
                .iter()
                .map(|&n| format!("{} if {name} == {n} else ", term(n)))
                .chain([main])
                .collect();
        }
        let rests: Vec<i64> = (0..period).filter(|&rest| cycle[rest as usize] == 1).collect();
        let main = (period > 1)
            .then(|| format!("{name} % {period} {}", membership(&rests, Some(period), true)));
        let is = |numbers: Vec<i64>, is_in| {
            (!numbers.is_empty()).then(|| format!("{name} {}", membership(&numbers, None, is_in)))
        };
        let spell = |unless: Option<String>, also: Option<String>| {
            let usual: Vec<String> = main.iter().cloned().chain(unless).collect();
            let usual = (!rests.is_empty())
                .then(|| if usual.is_empty() { "1".to_owned() } else { usual.join(" and ") });
            let cases: Vec<String> = usual.into_iter().chain(also).collect();
            if cases.is_empty() { "0".to_owned() } else { cases.join(" or ") }
        };
        let (extra, missing) = odd.iter().partition(|&&n| term(n) == 1);
        let early = (origin..first).filter(|&n| term(n) == 1).collect();
        let by_exceptions = spell(is(missing, false), is(extra, true));
        let by_start = spell(Some(format!("{name} >= {first}")), is(early, true));
        if by_start.len() < by_exceptions.len() { by_start } else { by_exceptions }
    }

    fn value(self, cycle: &[i64], name: &str) -> String {
        let period = self.period as i64;
        let is_line = self.step == period;
        let offsets: Vec<i64> =
            (0..).zip(cycle).map(|(rest, value)| value - if is_line { rest } else { 0 }).collect();
        let rest = if offsets.iter().all(|&it| it == offsets[0]) {
            offsets[0].to_string()
        } else if offsets.iter().copied().eq(0..period) {
            format!("{name} % {period}")
        } else {
            format!("{}[{name} % {period}]", list(&offsets))
        };
        let rise = match self.step {
            0 => return rest,
            _ if is_line => name.to_owned(),
            1 => format!("{name}/{period}"),
            step => format!("{step}*({name}/{period})"),
        };
        match rest.strip_prefix('-') {
            Some(less) => format!("{rise} - {less}"),
            None if rest == "0" => rise,
            None => format!("{rise} + {rest}"),
        }
    }
}

pub(super) fn list(numbers: &[i64]) -> String {
    format!("[{}]", numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(", "))
}

/// A formula for a sample that is open on at most one track, if it repeats along that track. With it
/// comes the number of terms on that track that it was read from.
pub(crate) fn periodic(
    sample: &Sample,
    names: &[String],
    subject: Subject,
) -> Option<(String, usize)> {
    let open: Vec<usize> = (0..names.len()).filter(|&place| !sample.is_bounded[place]).collect();
    let [open] = open[..] else { return None };
    let mut rows = Rows { sample, names, subject, open, used: 0, state: vec![0; names.len()] };
    (sample.len() / sample.sides[open] <= 256).then(|| Some((rows.formula(0)?, rows.used)))?
}

struct Rows<'a> {
    sample: &'a Sample,
    names: &'a [String],
    subject: Subject,
    open: usize,
    used: usize,
    state: Vec<i64>,
}

impl Rows<'_> {
    /// By cases on the bounded numbers from `place` on.
    fn formula(&mut self, place: usize) -> Option<String> {
        if place == self.names.len() {
            return self.row();
        }
        if place == self.open {
            return self.formula(place + 1);
        }
        let mut cases: Vec<(String, Vec<i64>)> = Vec::new();
        for number in 0..self.sample.sides[place] as i64 {
            self.state[place] = number;
            let formula = self.formula(place + 1)?;
            match cases.iter_mut().find(|case| case.0 == formula) {
                Some(case) => case.1.push(number),
                None if formula.is_empty() => {}
                None => cases.push((formula, vec![number])),
            }
        }
        let (name, last) = (&self.names[place], cases.pop().unwrap_or_default().0);
        let case = |(formula, numbers): &(String, Vec<i64>)| {
            let formula =
                if formula.contains(" if ") { format!("({formula})") } else { formula.clone() };
            format!("{formula} if {name} {} else ", membership(numbers, None, true))
        };
        Some(cases.iter().map(case).chain([last]).collect())
    }

    /// It is empty if no state of the row matters.
    fn row(&mut self) -> Option<String> {
        let term = |number: usize| {
            self.state[self.open] = number as i64;
            let cell = self.sample.cell(self.sample.index(&self.state)?)?;
            super::label(cell, self.subject)
        };
        let terms: Vec<Option<i64>> = (0..self.sample.sides[self.open]).map(term).collect();
        let Some(origin) = terms.iter().position(Option::is_some) else {
            return Some(String::new());
        };
        let terms: Vec<i64> = terms[origin..].iter().map(|term| term.unwrap_or(0)).collect();
        let cycle = Cycle::of(&terms, self.subject == Subject::Values)?;
        self.used = self.used.max(origin + cycle.start + cycle.period);
        Some(cycle.formula(&terms, &self.names[self.open], origin as i64, self.subject))
    }
}
