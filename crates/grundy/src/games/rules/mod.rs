//! Games given by rules of the user's own, such as `n -> n-d for d in divisors(n) if d < n`.
//!
//! The crate `grundy-rules` reads and runs them. Rules that it recognises become a built-in game.

#[cfg(test)]
mod tests;
mod words;

use std::sync::Arc;

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::text::{Text, listing};
use grundy_core::{Budget, Convention, Error, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;
use grundy_engine::retrograde::Headway;
use grundy_engine::ruleset::{Moves, Ruleset};
use grundy_rules::analysis::Known;
use grundy_rules::backend::{BackendKind, Event, GO_ON};
use grundy_rules::{LoopForm, Means, Program, Tables};
use hashbrown::HashSet;
use words::RulePart;

use super::all_but::AllBut;
use super::grundy::Grundy;
use super::octal::TakeAndBreak;
use super::subtract::Subtract;
use crate::game::heaps::HeapRules;
use crate::game::{
    Builder, Cache, Context, Cycles, Definition, Description, Explanation, Facts, Game, GameInfo,
    Look, Looks, Method, NimSum, Numbers, Origin, PartOptions, Query, SingleHeaps, Step, Theorem,
    Valued, Values, Verdict,
};
use crate::input::files::Files;

pub(crate) const ENTRY: GameInfo = GameInfo {
    name: "rules",
    usage: "'STATE -> MOVES' PART...",
    summary: "any game, by its rules: in one line, or in a file NAME.game",
    rules: "Write the state, an arrow, and the moves, separated by `;`. A move is a result followed by \
            any number of `for NAME in SEQUENCE` and `if CONDITION`. A result is a state, a list of \
            states that are then played side by side, or `win`; with a negative number in it, it is \
            not a move. A sequence is `a..b`, a list, `divisors(n)`, `prime_factors(n)`, `primes(n)`, \
            `digits(n)` or `bits(n)`. Expressions are those of Python. A part is `17`, or `5,7` for a \
            state such as `(a,b)`.",
    example: "'n -> n-d for d in divisors(n) if d < n' 100",
    credit: "Sprague and Grundy; games with cycles by Smith",
    build: |request| Err(request.advise(request.word.error("the rules themselves are missing"))),
};

/// The largest file of rules, in bytes.
const MAX_FILE: u64 = 1 << 20;

/// Whether `word` has the shape of rules, or of the name of a file of them.
pub(crate) fn looks_like_rules(word: &str) -> bool {
    is_file(word) || word.contains("->") || word.contains('→')
}

fn is_file(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("game"))
        && !word.contains("->")
}

/// The game that `word` gives, and the names of its parameters. `settings` override those.
pub(crate) fn build(
    word: Text<'_>,
    files: &Files,
    settings: &[(String, i64)],
) -> Result<(Game, Vec<String>)> {
    let file = is_file(&word).then(|| files.read(word, MAX_FILE)).transpose()?;
    let text = file.as_ref().map_or(Text::new(word.as_str()), |file| file.text());
    let program = Program::new(Arc::new(LoopForm::read(text)?), settings)?;
    let parameters: Vec<String> = program.form().parameter_names().map(str::to_owned).collect();
    let line: Arc<str> = program.line().into();
    // A file's name would not say which settings apply.
    let is_set = settings.iter().any(|(name, _)| parameters.contains(name));
    let name = if file.is_some() && !is_set { word.as_str().into() } else { line.clone() };
    let game = match program.recognise() {
        Some(Known::Subtraction(amounts)) => Game::new(name, Subtract::new(amounts).game()),
        Some(Known::AllBut(exceptions)) => Game::new(name, AllBut::new(exceptions).game()),
        Some(Known::Code(code)) => Game::new(name, TakeAndBreak::new(code).game()),
        Some(Known::Grundy) => Game::new(name, Grundy.game()),
        None => Game::new(name, Custom(Arc::new(program)).game()),
    };
    Ok((Game { identity: line, origin: Origin::Rules, ..game }, parameters))
}

struct Custom(Arc<Program>);

impl Custom {
    fn game(self) -> Builder<Self> {
        let (arity, can_win) = (self.0.arity(), self.0.can_win());
        let facts = Facts {
            width: (arity > 1).then_some(arity),
            grid: arity == 2,
            keeps_commas: arity > 1,
            heaps_add: arity == 1,
            ..Facts::default()
        };
        Builder::new(self, facts)
            .theorem()
            .values()
            .cycles()
            .numbers()
            .looks()
            .when(arity == 1, Builder::single_heaps)
            .when(can_win, |game| game.won(RulePart::Won))
    }

    fn tables<'a>(&self, cache: &'a mut Cache) -> &'a mut Tables {
        cache.get_or(|| Tables::new(&self.0, BackendKind::default()))
    }

    /// Gives `keep` each distinct option of `part` that `test` accepts. The test sees the move
    /// within one copy: its parts as [`Event::Move`] has them, or `None` for `win`.
    fn options(
        &self,
        part: &RulePart,
        budget: &Budget,
        mut test: impl FnMut(Option<&[i64]>) -> Result<bool>,
        mut keep: impl FnMut(Vec<RulePart>) -> Result<()>,
    ) -> Result<()> {
        let RulePart::Live(state, copies) = part else { return Ok(()) };
        let (mut meter, mut lease, mut bytes) = (budget.meter(), Lease::default(), 0);
        let mut listed = HashSet::new();
        self.0.walk(state, |event| {
            let left = match event {
                Event::Turn => return meter.spend(16).and(GO_ON),
                Event::Win => None,
                Event::Move(left) => Some(left),
            };
            if !test(left)? {
                return GO_ON;
            }
            let mut option = Vec::from_iter(left.is_none().then_some(RulePart::Won));
            for part in left.unwrap_or_default().chunks(state.len() + 1) {
                RulePart::push(&mut option, &part[..state.len()], part[state.len()]);
            }
            RulePart::push(&mut option, state, copies - 1);
            option.sort_unstable();
            if listed.insert(option.clone()) {
                bytes += 112 + option.len() * (size_of::<RulePart>() + self.heap_bytes(part));
                lease.resize(budget, bytes)?;
                keep(option)?;
            }
            GO_ON
        })
    }

    fn refuse_misere_wins(&self, convention: Convention) -> Result<()> {
        if convention == Convention::Misere && self.0.can_win() {
            Err(Error::input("rules with `win` are for normal play only")
                .with_hint("if a move loses at once, leave that move out of the rules"))
        } else {
            Ok(())
        }
    }
}

/// The value of `copies` copies of a part, for a number of them other than 0.
fn times(value: Value, copies: i64) -> Value {
    if copies % 2 == 1 { value } else { value.plus(&value) }
}

impl Ruleset for Custom {
    type Position = RulePart;

    fn moves(&self, part: &RulePart, moves: &mut Moves<RulePart>) -> Result<()> {
        let budget = moves.budget().clone();
        self.options(part, &budget, |_| Ok(true), |option| moves.push_sum(option))
    }

    fn heap_bytes(&self, part: &RulePart) -> usize {
        match part {
            RulePart::Live(state, _) if state.spilled() => 8 * state.len(),
            _ => 0,
        }
    }
}

impl Definition<RulePart> for Custom {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<RulePart>> {
        words::read(&self.0, words, end)
    }

    fn write(&self, parts: &[RulePart]) -> Vec<String> {
        words::write(parts)
    }

    fn describe(&self, parts: &[RulePart], step: &Step<RulePart>) -> Description {
        if step.to.contains(&RulePart::Won) {
            let place = if parts.len() > 1 {
                format!(" in part {}", step.index + 1)
            } else {
                String::new()
            };
            return Description::new(format!("win at once{place}"));
        }
        if let (RulePart::Live(from, 1), [RulePart::Live(to, 1)]) =
            (&parts[step.index], &step.to[..])
            && let ([from], [to]) = (&from[..], &to[..])
            && to < from
        {
            return Description::take(step.index, &Nat::new(from.abs_diff(*to)));
        }
        let to = listing(&words::write(&step.to), " ");
        Description::new(match parts.len() {
            1 => format!("move to {to}"),
            _ if step.to.is_empty() => format!("remove part {}", step.index + 1),
            _ => format!("turn part {} into {to}", step.index + 1),
        })
    }
}

impl Theorem<RulePart> for Custom {
    /// In misère play, a lone part of rules that never split needs only a table of outcomes.
    fn decide(
        &self,
        parts: &[RulePart],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<RulePart>>> {
        self.refuse_misere_wins(query.convention)?;
        let ([part @ RulePart::Live(state, 1)], Convention::Misere, false) =
            (parts, query.convention, self.0.splits())
        else {
            return Ok(None);
        };
        let tables = self.tables(cx.cache);
        let mut cell = |state: &[i64]| tables.cell(state, Convention::Misere, cx.budget);
        let Some(own) = cell(state)? else { return Ok(None) };
        let mut winning = Found::new(query.moves);
        if own > 0 && query.moves > 0 {
            let is_lost = |left: Option<&[i64]>| match left.and_then(|left| left.get(..state.len()))
            {
                Some(next) => Ok(cell(next)? == Some(0)),
                None => Ok(false),
            };
            self.options(part, cx.budget, is_lost, |to| {
                winning.add(|| Step { index: 0, to });
                Ok(())
            })?;
        }
        Ok(Some(Verdict {
            outcome: Outcome::lost_if(own == 0),
            value: None,
            winning,
            method: Method::Table,
        }))
    }

    fn explain(
        &self,
        _: &[RulePart],
        _: Query,
        _: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        out.say(
            "In misère play a player with no move wins. Working back from there through every state that \
             play can reach, a state with moves is won exactly when one of them leads to a lost state.",
        );
        Ok(())
    }
}

impl Values<RulePart> for Custom {
    fn value(&self, part: &RulePart, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let RulePart::Live(state, copies) = part else {
            return Ok(Some((Value::ZERO, Method::Table)));
        };
        let (value, means) = self.tables(cx.cache).value(state, cx.budget)?;
        let method = if means == Means::Table { Method::Table } else { Method::Retrograde };
        Ok(Some((times(value, *copies), method)))
    }

    /// A `win` counts as a move to every value.
    fn moves_to(
        &self,
        part: &RulePart,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<RulePart>>> {
        let (tables, mut found) = (self.tables(cx.cache), Found::new(limit));
        let RulePart::Live(state, copies) = part else { return Ok(Some(found)) };
        let others = match copies {
            1 => Value::ZERO,
            _ => times(tables.value(state, cx.budget)?.0, copies - 1),
        };
        let target = target.plus(&others).to_u64();
        let has_value = |left: Option<&[i64]>| {
            let (Some(left), Some(mut rest)) = (left, target) else { return Ok(left.is_none()) };
            for part in left.chunks(state.len() + 1) {
                let (part, copies) = (&part[..state.len()], part[state.len()]);
                let value = match tables.known(part) {
                    Some(value) => Some(value.into()),
                    None => tables.value(part, cx.budget)?.0.to_u64(),
                };
                let Some(value) = value else { return Ok(false) };
                rest ^= value * (copies as u64 % 2);
            }
            Ok(rest == 0)
        };
        self.options(part, cx.budget, has_value, |to| {
            found.add(|| to);
            Ok(())
        })?;
        Ok(Some(found))
    }

    fn explain_value(
        &self,
        _: &RulePart,
        _: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        if self.0.can_win() {
            out.say("A move that lets the opponent win at once is as bad as no move, so it adds no value.");
        }
        Ok(())
    }
}

impl Cycles<RulePart> for Custom {
    fn circles(
        &self,
        part: &RulePart,
        convention: Convention,
        cx: &mut Context<'_>,
    ) -> Result<bool> {
        self.refuse_misere_wins(convention)?;
        let RulePart::Live(state, _) = part else { return Ok(false) };
        self.tables(cx.cache).circles(state, convention, cx.budget)
    }

    fn headway(&self, part: &RulePart, to: &[RulePart], cx: &mut Context<'_>) -> Result<Headway> {
        let RulePart::Live(state, _) = part else { return Ok(Headway::default()) };
        let next = if let [RulePart::Live(next, _)] = to { Some(&next[..]) } else { None };
        self.tables(cx.cache).headway(state, next, cx.budget)
    }
}

impl SingleHeaps for Custom {
    fn table(&self, instructions: Instructions) -> Table {
        Table::new(Tables::new(&self.0, BackendKind::Vector(instructions)))
    }

    fn quick_sum(&self, heaps: &[u64], cache: &Cache) -> Option<NimSum> {
        let tables: &Tables = cache.peek()?;
        let value = |&heap: &u64| tables.known(&[heap.try_into().ok()?]).map(u64::from);
        NimSum::of(heaps.iter().map(value))
    }
}

impl Numbers<RulePart> for Custom {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<RulePart>> {
        let word = |number: &Nat| i64::try_from(number.to_u64()?).ok();
        let state = |numbers: &[Nat]| {
            let state = numbers.iter().map(word).collect::<Option<_>>()?;
            (numbers.len() == self.0.arity()).then_some(RulePart::Live(state, 1))
        };
        numbers.chunks(self.0.arity()).map(state).collect()
    }

    fn numbers(&self, part: &RulePart) -> Option<Vec<Nat>> {
        const MAX_COPIES: i64 = 1000;
        let RulePart::Live(state, copies @ ..=MAX_COPIES) = part else { return None };
        let numbers = (0..*copies).flat_map(|_| state);
        Some(numbers.map(|number| Nat::new(number.unsigned_abs())).collect())
    }
}

impl Looks<RulePart> for Custom {
    fn look(&self, part: &RulePart) -> Option<Look> {
        let RulePart::Live(state, 1) = part else { return None };
        let [size] = state[..] else { return None };
        Some(Look::heap(&Nat::new(size.unsigned_abs())))
    }
}
