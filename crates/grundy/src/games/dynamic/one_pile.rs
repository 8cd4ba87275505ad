//! Dynamic one-pile Nim, and Fibonacci Nim, which is its best-known case.

use grundy_core::expr::Formula;
use grundy_core::number::Nat;
use grundy_core::text::{Text, listing};
use grundy_core::{Budget, Convention, ErrorKind, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::store::Store;
use grundy_engine::heaps::table::{Generator, Table};
use grundy_engine::ruleset::{Moves, Ruleset};

use super::bases::{Bases, Expansion};
use super::tables::{Least, Profiles, Reply};
use super::{MAX_DIGITS, STATE, TAKEN, compare, widest_limit};
use crate::game::{
    Builder, Context, Definition, Description, Explanation, Facts, Game, GameInfo, Legality, Look,
    Looks, Method, Numbers, Query, SingleHeaps, Statement, Step, Theorem, Valued, Values, Verdict,
    heaps, tuple,
};
use crate::theory::reach::{afford, first_passing, size, within_digits};
use crate::theory::verdict::verdict;

pub(in crate::games) const ONE_PILE: GameInfo = GameInfo {
    name: "dynamic",
    usage: "dynamic:F PILE LIMIT",
    summary: "one pile, where each move sets the limit on the next",
    rules: "A move takes t counters from the pile, from 1 up to LIMIT. The next limit is F, an expression in t and in \
            n, the pile before the move, such as `2*t` or `t+n%2`. Division rounds down, and a limit of 0 or less \
            allows no move.",
    example: "dynamic:2*t 100 99",
    credit: "Holshouser, Reiter and Rudzinski",
    build: |request| {
        let f = Formula::new(request.required("a move function")?, VARIABLES)?;
        Ok(Game::new(format!("dynamic:{f}"), OnePile::new(f, false).game()))
    },
};

pub(in crate::games) const FIBONACCI: GameInfo = GameInfo {
    name: "fibonacci",
    usage: "fibonacci PILE [LIMIT]",
    summary: "take at most twice what the opponent just took",
    rules: "The first move takes any positive number of counters but not the whole pile. Each later move takes at \
            least one and at most twice as many as the move before. In mid-game, LIMIT is the most that may be taken.",
    example: "fibonacci 100",
    credit: "Whinihan",
    build: |request| {
        request.plain(OnePile::new(Formula::new(Text::new("2*t"), VARIABLES)?, true).game())
    },
};

const VARIABLES: &[&str] = &["t", "n"];

#[derive(Clone)]
struct OnePile {
    f: Formula,
    /// The number of bases, if F is rising in t and periodic in n.
    period: Option<usize>,
    /// Whether a pile alone is a position, with all but one counter as its limit.
    has_opening: bool,
}

/// The pile and the limit.
type State = [Nat; 2];

/// The first move may take all but one counter.
fn opening(pile: &Nat) -> State {
    [pile.clone(), pile.saturating_sub(&Nat::ONE)]
}

/// Bases and least winning moves for each convention, and the values.
#[derive(Default)]
struct Tables {
    bases: [Option<Bases>; 2],
    least: [Least; 2],
    values: Profiles,
}

impl OnePile {
    fn game(self) -> Builder<Self> {
        let has_opening = self.has_opening;
        let facts = Facts {
            width: Some(if has_opening { 1 } else { 2 }),
            has_limit: true,
            ..Facts::default()
        };
        Builder::new(self, facts)
            .theorem()
            .values()
            .numbers()
            .statement()
            .looks()
            .legality()
            .when(has_opening, Builder::single_heaps)
    }

    fn new(f: Formula, has_opening: bool) -> Self {
        let period =
            f.expr().period(STATE).filter(|&p| p <= Bases::MAX_PERIOD && f.expr().is_rising(TAKEN));
        Self { f, period: period.map(|period| period as usize), has_opening }
    }

    fn play(&self, pile: &Nat, taken: &Nat) -> Result<State> {
        Ok([pile - taken, self.f.at(&[taken, pile])?])
    }

    #[inline]
    fn reply(&self, pile: usize, taken: u64) -> Result<Option<Reply>> {
        let Some(left) = pile.checked_sub(taken as usize) else { return Ok(None) };
        Ok(Some(Reply {
            cell: (left > 0).then_some(left),
            limit: self.f.at_small([taken, pile as u64])?,
        }))
    }

    /// The bases, if they apply, with the pile that they expand. While F is never 0, misère play is
    /// normal play with one counter set aside.
    fn bases<'a>(
        &self,
        pile: &Nat,
        convention: Convention,
        cx: &'a mut Context<'_>,
    ) -> Result<Option<(&'a Bases, Nat)>> {
        let Some(period) = self.period else { return Ok(None) };
        let shift = u64::from(convention == Convention::Misere);
        for n in 1..=shift * period as u64 {
            if self.f.at_small([1, n])? == 0 {
                return Ok(None);
            }
        }
        within_digits(pile, MAX_DIGITS)?;
        let bases = cx.cache.get::<Tables>().bases[convention as usize]
            .get_or_insert_with(|| Bases::new(period, shift));
        bases.reach(&self.f, pile, cx.budget)?;
        Ok(Some((bases, pile - shift)))
    }

    fn least<'a>(
        &self,
        pile: &Nat,
        convention: Convention,
        cx: &'a mut Context<'_>,
    ) -> Result<&'a Least> {
        let why = match self.period {
            Some(_) => "the base does not settle misère play when the move function can be 0",
            None => {
                "a base needs a move function whose form shows it rising in t and periodic in n"
            }
        };
        let least = &mut cx.cache.get::<Tables>().least[convention as usize];
        least.extend(pile.at_most(usize::MAX - 1) + 1, cx.budget, why, |least, pile, taken| {
            Ok(self.reply(pile, taken)?.map(|reply| least.wins(reply, convention)))
        })?;
        Ok(least)
    }

    /// The winning amounts that are sums of last terms. With one base there are no others.
    fn tails(
        &self,
        [pile, limit]: &State,
        expansion: &Expansion,
        found: &mut Found<Nat>,
        budget: &Budget,
    ) -> Result<()> {
        let (mut taken, mut meter) = (Nat::ZERO, budget.meter());
        for (index, (member, times)) in expansion.terms.iter().enumerate().rev() {
            meter.spend(64 + pile.heap_bytes())?;
            let wins = |amount: &Nat, before: Option<&Nat>| -> Result<bool> {
                Ok(amount <= limit
                    && before.map_or(Ok(true), |before| {
                        self.f.at(&[amount, pile]).map(|f| f < *before)
                    })?)
            };
            // Taking some of the copies of a repeated term leaves that term last.
            let amount = |copies: &Nat| copies * member + &taken;
            let count = first_passing(Nat::ONE, &(times - 1), |copies| {
                budget.check()?;
                Ok(!wins(&amount(copies), Some(member))?)
            })? - 1;
            found
                .add_many(Some(count.clone()), Nat::ONE.up_to(count).map(|copies| amount(&copies)));
            taken = amount(times);
            if wins(&taken, index.checked_sub(1).map(|before| &expansion.terms[before].0))? {
                found.add(|| taken.clone());
            }
            if taken >= *limit || expansion.is_cut {
                break;
            }
        }
        Ok(())
    }

    /// Whether a position with a move is lost, its winning amounts, and the method.
    fn solve(
        &self,
        state: &State,
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<(bool, Found<Nat>, Method)> {
        let ([pile, limit], budget, mut found) = (state, cx.budget, Found::new(query.moves));
        let mut meter = budget.meter();
        let Some((bases, counted)) = self.bases(pile, query.convention, cx)? else {
            let (least, cell) = (self.least(pile, query.convention, cx)?, pile.at_most(usize::MAX));
            for taken in 1..=if query.moves > 0 { limit.at_most(cell) as u64 } else { 0 } {
                meter.spend(8)?;
                if self.reply(cell, taken)?.is_some_and(|reply| least.wins(reply, query.convention))
                {
                    found.add(|| taken.into());
                }
            }
            return Ok((least.get(cell).is_none_or(|least| *limit < least), found, Method::Table));
        };
        let expansion = bases.expand(&counted, &mut meter)?;
        let least = expansion.terms.last().map(|(least, _)| least).filter(|&least| least <= limit);
        let method =
            if bases.period() == 1 { Method::Theorem("base") } else { Method::Theorem("bases") };
        let Some(least) = least.filter(|_| query.moves > 0) else {
            return Ok((least.is_none(), found, method));
        };
        let most = limit.min(&counted);
        if bases.period() == 1 {
            self.tails(state, &expansion, &mut found, budget)?;
        } else if size(most) * expansion.terms.len() as f64 <= 3e5 {
            for taken in least.clone().up_to(most.clone()) {
                let [left, next] = [&counted - &taken, self.f.at(&[&taken, pile])?];
                if bases
                    .expand(&left, &mut meter)?
                    .terms
                    .last()
                    .is_none_or(|(least, _)| next < *least)
                {
                    found.add(|| taken);
                }
            }
        } else if expansion.is_cut {
            found = Found::partial(query.moves, [least.clone()]);
        } else {
            self.tails(state, &expansion, &mut found, budget)?;
            found.count = None;
        }
        Ok((false, found, method))
    }

    fn fill(&self, values: &mut Profiles, len: usize, budget: &Budget) -> Result<()> {
        values.extend(len, budget, |pile, taken| Ok([self.reply(pile, taken)?, None]))
    }
}

/// The values of opening positions.
struct Openings(OnePile, Profiles);

impl Generator for Openings {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        self.0.fill(&mut self.1, len, budget)?;
        (values.len()..len).try_for_each(|pile| {
            values.push(self.1.value(pile, pile.saturating_sub(1) as u64), budget)
        })
    }
}

impl Statement for OnePile {
    fn rules(&self, heaps: Option<usize>) -> Option<String> {
        let limit = grundy_laws::heaps::write(self.f.expr(), &["k", "a"]);
        (heaps != Some(1)).then(|| format!("(a,b) -> (a-k, max({limit}, 0)) for k in 1..min(a,b)"))
    }
}

impl Ruleset for OnePile {
    type Position = State;

    fn moves(&self, [pile, limit]: &State, moves: &mut Moves<State>) -> Result<()> {
        moves.foresee(pile.min(limit))?;
        Nat::ONE
            .up_to(pile.min(limit).clone())
            .try_for_each(|taken| moves.push(self.play(pile, &taken)?))
    }

    fn heap_bytes(&self, state: &State) -> usize {
        state.iter().map(Nat::heap_bytes).sum()
    }
}

impl Definition<State> for OnePile {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<State>> {
        if self.has_opening && words.len() < 2 {
            let [pile] = tuple::read(words, end, ["the pile"], "100")?;
            return Ok(vec![opening(&pile)]);
        }
        Ok(vec![tuple::read(words, end, ["the pile", "the limit"], "100 99")?])
    }

    fn write(&self, parts: &[State]) -> Vec<String> {
        heaps::write(&parts[0])
    }

    fn describe(&self, parts: &[State], step: &Step<State>) -> Description {
        let taken = &parts[0][0] - &step.to[0][0];
        Description { text: format!("take {taken}"), ..Description::take(0, &taken) }
    }
}

impl Theorem<State> for OnePile {
    fn decide(
        &self,
        parts: &[State],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<State>>> {
        let ([pile, limit], normal) = (&parts[0], query.convention == Convention::Normal);
        if pile.is_zero() || limit.is_zero() {
            return Ok(verdict(normal, Found::new(0), Method::NoMove));
        }
        let (lost, amounts, method) = match self.solve(&parts[0], query, cx) {
            Err(error) if error.kind() == ErrorKind::OutOfReach && normal && limit >= pile => {
                (false, Found::partial(query.moves, [pile.clone()]), Method::ImmediateWin)
            }
            solved => solved?,
        };
        let states =
            amounts.moves.iter().map(|taken| self.play(pile, taken)).collect::<Result<Vec<_>>>()?;
        let mut winning = Found::new(query.moves);
        winning.add_many(amounts.count, states.into_iter());
        Ok(verdict(lost, winning, method))
    }

    fn explain(
        &self,
        parts: &[State],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        let ([pile, limit], budget) = (&parts[0], cx.budget);
        if pile.is_zero() || limit.is_zero() {
            super::explain_stuck(query.convention, out);
            return Ok(());
        }
        if self
            .decide(parts, Query { moves: 0, ..query }, cx)?
            .is_some_and(|found| found.method == Method::ImmediateWin)
        {
            out.say("The limit allows the whole pile to be taken, which wins at once.");
            return Ok(());
        }
        let Some((bases, counted)) = self.bases(pile, query.convention, cx)? else {
            let (least, cell) = (self.least(pile, query.convention, cx)?, pile.at_most(usize::MAX));
            super::explain_table(out);
            let row = |label: &str, entry: &dyn Fn(usize) -> Option<u64>| {
                let cells = (cell.saturating_sub(9).max(1)..=cell)
                    .map(|n| entry(n).map_or("none".to_owned(), |n| n.to_string()));
                std::iter::once(label.to_owned()).chain(cells).collect::<Vec<_>>()
            };
            let rows = vec![
                row("pile", &|n| Some(n as u64)),
                row("least winning move", &|n| least.get(n)),
            ];
            out.table(rows, vec![cell.min(10)]);
            compare(least.get(cell).map(Nat::new).as_ref(), limit, out);
            return Ok(());
        };
        if query.convention == Convention::Misere {
            out.say("The limit is never 0, so whoever takes the last counter loses. Set it aside, and play normally on the rest.");
        }
        let members = |base| {
            bases.members(base).take(12).map(|member| member.brief()).collect::<Vec<_>>().join(", ")
        };
        if bases.period() == 1 {
            out.say(format!(
                "Some sizes are special: {}. Write the pile as a sum of them, each time taking the largest that fits. \
                 They are the base of the move function {}: start with 1, and to the last member b add the least member \
                 whose taking allows a reply of b.",
                members(0) + ", and so on", self.f
            ));
        } else {
            out.say(format!(
                "The move function {} has period {} in n, and as many bases. Write the pile as a sum, starting in base 0: take \
                 the largest member b that fits, then move on b bases, wrapping round.",
                self.f, bases.period()
            ));
            (0..bases.period().min(6))
                .for_each(|base| out.say(format!("Base {base} begins {}.", members(base))));
        }
        let expansion = bases.expand(&counted, &mut budget.meter())?;
        let spell = |(member, times): &(Nat, Nat)| {
            if *times == 1 {
                member.brief()
            } else {
                format!("{} × {}", times.brief(), member.brief())
            }
        };
        let mut terms: Vec<String> = expansion.terms.iter().map(spell).collect();
        if expansion.is_cut || terms.len() > 12 {
            let shown = if expansion.is_cut { 1 } else { 4 };
            terms.splice(shown.min(terms.len() - 1)..terms.len() - shown, ["...".to_owned()]);
        }
        if !terms.is_empty() {
            out.say(format!(
                "{} = {}. The last term is the least winning move: it leaves the term before it beyond the opponent's limit.",
                counted.brief(), listing(&terms, " + ")
            ));
        }
        compare(expansion.terms.last().map(|(least, _)| least), limit, out);
        Ok(())
    }

    fn is_small(&self, [pile, _]: &State) -> bool {
        *pile <= 1000
    }
}

impl Values<State> for OnePile {
    fn value(&self, [pile, limit]: &State, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        if pile.is_zero() || limit.is_zero() {
            return Ok(Some((Value::ZERO, Method::Table)));
        }
        let cell = pile.at_most(u32::MAX as usize);
        let width = widest_limit(&self.f, limit, cell)?;
        afford(size(pile) * (width.min(cell / 2) as f64 + 8.0) * 4.0, || {
            "no formula gives the values of dynamic Nim".to_owned()
        })?;
        let values = &mut cx.cache.get::<Tables>().values;
        if values.width < width.min(cell) {
            *values = Profiles::new(width);
        }
        self.fill(values, cell + 1, cx.budget)?;
        Ok(Some((Nat::from(values.value(cell, limit.at_most(cell) as u64)).into(), Method::Table)))
    }
}

impl SingleHeaps for OnePile {
    fn table(&self, _: Instructions) -> Table {
        Table::new(Openings(self.clone(), Profiles::new(usize::MAX)))
    }
}

impl Numbers<State> for OnePile {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<State>> {
        match numbers {
            [pile] if self.has_opening => Some(vec![opening(pile)]),
            [pile, limit] => Some(vec![[pile.clone(), limit.clone()]]),
            _ => None,
        }
    }

    fn numbers(&self, state: &State) -> Option<Vec<Nat>> {
        Some(state.to_vec())
    }
}

impl Looks<State> for OnePile {
    fn look(&self, [pile, _]: &State) -> Option<Look> {
        Some(Look::heap(pile))
    }

    fn caption(&self, [pile, limit]: &State) -> Option<String> {
        (!pile.is_zero()).then(|| format!("At most {} may be taken now.", limit.min(pile).brief()))
    }
}

impl Legality<State> for OnePile {
    fn reach(&self, [pile, limit]: &State, wanted: &[State]) -> Result<Option<Vec<State>>> {
        let taken = pile.checked_sub(&wanted[0][0]).filter(|taken| *taken > 0 && taken <= limit);
        taken.map(|taken| Ok(vec![self.play(pile, &taken)?])).transpose()
    }
}
