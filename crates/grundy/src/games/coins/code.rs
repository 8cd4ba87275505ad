//! Codes that say which sets of coins a move may turn, such as `1-3`, `1+C` and `4FS`.

use std::fmt;

use grundy_core::Result;
use grundy_core::budget::Meter;
use grundy_core::text::Text;

const MAX_NUMBER: usize = 1 << 20;
const MAX_CLAUSES: usize = 64;
const USAGE: &str = "list how many coins are turned, as `k`, `a-b` or `a+`, each with any of `C`, `C(n)`, `E`, `S` and `F`";

/// One kind of set. Its rightmost coin is the head that the move is made at.
#[derive(Clone, PartialEq)]
pub(super) struct Clause {
    pub(super) least: usize,
    /// `usize::MAX` for any number.
    pub(super) most: usize,
    pub(super) is_adjacent: bool,
    /// They lie within so many adjacent places.
    pub(super) window: Option<usize>,
    pub(super) is_even: bool,
    pub(super) is_symmetric: bool,
    pub(super) has_first: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Code(pub(super) Vec<Clause>);

/// A family of sets of lower coins: all the `fixed` ones, with any of the `groups` that make the right number.
pub(super) struct Choice<'a> {
    pub(super) fixed: &'a [usize],
    /// A lone coin is there twice.
    pub(super) groups: &'a [[usize; 2]],
    /// How many coins the groups may add.
    pub(super) least: usize,
    pub(super) most: usize,
}

pub(super) fn weight([a, b]: [usize; 2]) -> usize {
    1 + usize::from(a != b)
}

impl Clause {
    fn read(word: Text<'_>) -> Result<Self> {
        let mut rest = word;
        let least = number(&mut rest)?;
        let most = if eat(&mut rest, "+") {
            usize::MAX
        } else if eat(&mut rest, "-") {
            number(&mut rest)?
        } else {
            least
        };
        let mut clause = Self {
            least,
            most,
            is_adjacent: false,
            window: None,
            is_even: false,
            is_symmetric: false,
            has_first: false,
        };
        while !rest.is_empty() {
            if eat(&mut rest, "C(") {
                clause.window = Some(number(&mut rest)?);
                eat(&mut rest, ")")
                    .then_some(())
                    .ok_or_else(|| rest.char_at(0).error("`)` is missing here"))?;
                continue;
            }
            let flags = [
                ("C", &mut clause.is_adjacent),
                ("E", &mut clause.is_even),
                ("S", &mut clause.is_symmetric),
                ("F", &mut clause.has_first),
            ];
            let flag = flags.into_iter().find(|(letter, _)| eat(&mut rest, letter));
            *flag
                .ok_or_else(|| {
                    rest.char_at(0).error("this has no meaning in a code of coins").with_hint(USAGE)
                })?
                .1 = true;
        }
        if most < least { Err(word.error("put the smaller number first")) } else { Ok(clause) }
    }

    /// The most places that a set spans, if there is a bound.
    pub(super) fn span(&self) -> Option<usize> {
        let own =
            (self.most == 1 || self.is_adjacent && self.most < usize::MAX).then_some(self.most);
        own.into_iter().chain(self.window).min()
    }

    /// Visits its sets for a head at `place`, in families. `visit` says whether to go on, and so does this.
    pub(super) fn each(
        &self,
        place: usize,
        meter: &mut Meter<'_>,
        visit: &mut dyn FnMut(Choice<'_>, &mut Meter<'_>) -> Result<bool>,
    ) -> Result<bool> {
        let lowest = self.span().map_or(1, |span| (place + 1).saturating_sub(span).max(1));
        let mut offer = |fixed: &[usize], groups: &[[usize; 2]], meter: &mut Meter<'_>| {
            let (count, has_first) = (fixed.len() + 1, place == 1 || fixed.last() == Some(&1));
            meter.spend(4 + groups.len())?;
            if count > self.most || self.has_first && !has_first {
                return Ok(true);
            }
            visit(
                Choice {
                    fixed,
                    groups,
                    least: self.least.saturating_sub(count),
                    most: self.most - count,
                },
                meter,
            )
        };
        if !self.is_adjacent && !self.is_even && !self.is_symmetric {
            let fixed = Vec::from_iter((self.has_first && lowest == 1 && place > 1).then_some(1));
            let free = (lowest + fixed.len()..place).rev().filter(|_| self.most > 1 + fixed.len());
            return offer(&fixed, &free.map(|coin| [coin; 2]).collect::<Vec<_>>(), meter);
        }
        let mut goes_on = offer(&[], &[], meter)?;
        if self.is_adjacent || self.is_even {
            for step in 1..=if self.is_adjacent { 1 } else { place - lowest } {
                let mut run = Vec::new();
                for coin in (lowest..=place).rev().step_by(step).skip(1).take(self.most - 1) {
                    run.push(coin);
                    goes_on = goes_on && offer(&run, &[], meter)?;
                }
                if !goes_on {
                    break;
                }
            }
            return Ok(goes_on);
        }
        for left in (lowest..if self.has_first { 2.min(place) } else { place })
            .rev()
            .filter(|_| self.most > 1)
        {
            let pairs = (1..=(place - left) / 2)
                .map(|inset| [place - inset, left + inset])
                .filter(|&pair| weight(pair) + 2 <= self.most);
            if !goes_on || !offer(&[left], &pairs.collect::<Vec<_>>(), meter)? {
                return Ok(false);
            }
        }
        Ok(goes_on)
    }
}

impl Choice<'_> {
    /// Visits each set, which is made in `coins`. Says whether to go on.
    pub(super) fn each(
        &self,
        coins: &mut Vec<usize>,
        meter: &mut Meter<'_>,
        visit: &mut dyn FnMut(&[usize]) -> Result<bool>,
    ) -> Result<bool> {
        // For each group that is taken, its number.
        let (mut taken, mut next) = (Vec::new(), 0);
        self.fixed.clone_into(coins);
        if self.least == 0 && !visit(coins)? {
            return Ok(false);
        }
        loop {
            meter.spend(4)?;
            let added = coins.len() - self.fixed.len();
            match self.groups.get(next).filter(|_| {
                added < self.most && added + 2 * (self.groups.len() - next) >= self.least
            }) {
                Some(&group) if added + weight(group) > self.most => {}
                Some(group) => {
                    coins.extend(&group[..weight(*group)]);
                    taken.push(next);
                    if added + weight(*group) >= self.least && !visit(coins)? {
                        return Ok(false);
                    }
                }
                None => {
                    let Some(last) = taken.pop() else { return Ok(true) };
                    coins.truncate(coins.len() - weight(self.groups[last]));
                    next = last;
                }
            }
            next += 1;
        }
    }
}

fn eat(rest: &mut Text<'_>, mark: &str) -> bool {
    let is_there = rest.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark));
    *rest = rest.slice(if is_there { mark.len() } else { 0 }..);
    is_there
}

fn number(rest: &mut Text<'_>) -> Result<usize> {
    let digits = rest.slice(..rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = rest.slice(digits.len()..);
    let number = digits.parse().ok().filter(|number| (1..=MAX_NUMBER).contains(number));
    number.ok_or_else(|| {
        digits.error(format!("expected a number from 1 to {MAX_NUMBER}")).with_hint(USAGE)
    })
}

impl Code {
    pub(super) fn read(text: Text<'_>) -> Result<Self> {
        let clauses: Vec<Clause> = text
            .pieces(|c| c == ',')
            .map(|word| Clause::read(word.trim()))
            .collect::<Result<_>>()?;
        if !(1..=MAX_CLAUSES).contains(&clauses.len()) {
            return Err(text
                .error(format!("a code has from 1 to {MAX_CLAUSES} items"))
                .with_hint(USAGE));
        }
        // `1,2,3` is `1-3`.
        let mut merged: Vec<Clause> = Vec::new();
        for clause in clauses {
            match merged.last_mut() {
                Some(last)
                    if last.most.checked_add(1) == Some(clause.least)
                        && *last == (Clause { least: last.least, most: last.most, ..clause }) =>
                {
                    last.most = clause.most;
                }
                _ => merged.push(clause),
            }
        }
        Ok(Self(merged))
    }

    /// The most places that any set spans, if there is a bound.
    pub(super) fn span(&self) -> Option<usize> {
        self.0.iter().try_fold(1, |most, clause| Some(clause.span()?.max(most)))
    }

    /// Visits the lower coins of each move at `place`. Says whether it got to the end.
    pub(super) fn each_set(
        &self,
        place: usize,
        meter: &mut Meter<'_>,
        visit: &mut dyn FnMut(&[usize]) -> Result<bool>,
    ) -> Result<bool> {
        let (mut coins, mut seen) = (Vec::new(), hashbrown::HashSet::new());
        let mut once = |coins: &[usize]| {
            let mut sorted = coins.to_vec();
            sorted.sort_unstable();
            if self.0.len() == 1 || seen.len() > 1 << 22 || seen.insert(sorted.clone()) {
                visit(&sorted)
            } else {
                Ok(true)
            }
        };
        let mut clauses = self.0.iter().filter(|_| place > 0);
        clauses.try_fold(true, |goes_on, clause| {
            Ok(goes_on
                && clause.each(place, meter, &mut |choice, meter| {
                    choice.each(&mut coins, meter, &mut once)
                })?)
        })
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, clause) in self.0.iter().enumerate() {
            write!(f, "{}{}", if at > 0 { "," } else { "" }, clause.least)?;
            match clause.most {
                usize::MAX => f.write_str("+")?,
                most if most > clause.least => write!(f, "-{most}")?,
                _ => {}
            }
            f.write_str(if clause.is_adjacent { "C" } else { "" })?;
            clause.window.iter().try_for_each(|window| write!(f, "C({window})"))?;
            let flags =
                [("E", clause.is_even), ("F", clause.has_first), ("S", clause.is_symmetric)];
            flags.iter().filter(|flag| flag.1).try_for_each(|flag| f.write_str(flag.0))?;
        }
        Ok(())
    }
}
