//! Games given by rules of the user's own, such as `n -> n-d for d in divisors(n) if d < n`.
//!
//! The crate `grundy-rules` reads and runs them. Rules that it recognises become a built-in game.

mod far;
mod kinds;
mod outcome;
mod reach;
mod slices;
#[cfg(test)]
mod tests;
mod values;
mod words;

use std::sync::{Arc, OnceLock};

use grundy_core::budget::{Lease, Tab};
use grundy_core::number::Nat;
use grundy_core::text::{Text, listing};
use grundy_core::{Budget, Convention, Error, Outcome, Result};
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;
use grundy_engine::retrograde::Headway;
use grundy_engine::ruleset::{Moves, Ruleset};
use grundy_laws::Finding;
use grundy_rules::analysis::Known;
use grundy_rules::backend::BackendKind;
use grundy_rules::{Event, GO_ON, LoopForm, Parts, Program, Setting, Tables, state};
use hashbrown::HashSet;
use reach::{Reach, Want};
pub(crate) use slices::PlainHeaps;
use words::RulePart;

use super::all_but::AllBut;
use super::grundy::Grundy;
use super::octal::TakeAndBreak;
use super::subtract::Subtract;
use crate::game::heaps::HeapRules;
use crate::game::{
    Builder, Cache, Context, Cycles, Definition, Description, Facts, Game, GameInfo, Legality,
    Look, Looks, NimSum, Numbers, Origin, SingleHeaps, Step,
};
use crate::input::files::Files;

pub(crate) const ENTRY: GameInfo = GameInfo {
    name: "rules",
    usage: "'STATE -> MOVES' PART...",
    summary: "any game, by its rules: in one line, or in a file NAME.game",
    rules: "Write the state, an arrow, and the moves, separated by `;`. A move is a result followed by \
            any number of `for NAME in SEQUENCE` and `if CONDITION`. A result is a state, a list of \
            states that are then played side by side, or `win`; with a negative number in it, it is \
            not a move. A sequence is `a..b` or any list, such as `[1,3]`, `divisors(n)` or `partitions(n)`. \
            Expressions are those of Python, with lists and comprehensions. A part is `17`, or `5,7` for \
            a state such as `(a,b)` or `(*h)`.",
    example: "'n -> n-d for d in divisors(n) if d < n' 100",
    credit: "Sprague and Grundy; games with cycles by Smith",
    build: |request| Err(request.advise(request.word.error("the rules themselves are missing"))),
};

/// The largest file of rules, in bytes.
const MAX_FILE: u64 = 1 << 20;

/// Whether `word` has the shape of rules, or of the name of a file of them.
pub(crate) fn looks_like_rules(word: &str) -> bool {
    // A slip in the arrow is best pointed out by the reader of rules.
    is_file(word) || [">", "→", "⇒", " for "].iter().any(|sign| word.contains(sign))
}

fn is_file(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("game"))
        && !word.contains("->")
}

/// The game that `word` gives, and the names of its parameters. `settings` override those.
pub(crate) fn build(
    word: Text<'_>,
    files: &Files,
    settings: &[(String, Setting)],
    budget: &Budget,
) -> Result<(Game, Vec<String>)> {
    let file = is_file(&word).then(|| files.read(word, MAX_FILE, &Tab::new(budget))).transpose()?;
    let text = file.as_ref().map_or(Text::new(word.as_str()), |file| file.text());
    let program = Program::new(Arc::new(LoopForm::read(text)?), settings)?;
    let parameters: Vec<String> = program.form().parameter_names().map(str::to_owned).collect();
    // A file's name would not say which settings apply.
    let is_set = settings.iter().any(|(name, _)| parameters.contains(name));
    let (game, _) = game_of(program);
    Ok((
        if file.is_some() && !is_set { Game { name: word.as_str().into(), ..game } } else { game },
        parameters,
    ))
}

/// The game of `program`, and whether it is a built-in one.
fn game_of(program: Program) -> (Game, bool) {
    let (line, known, program): (Arc<str>, _, _) =
        (program.line().into(), program.recognise(), Arc::new(program));
    let is_built_in = known.is_some();
    let game = match known {
        Some(Known::Subtraction(amounts)) => Game::new(line, Subtract::new(amounts).game()),
        Some(Known::AllBut(exceptions)) => Game::new(line, AllBut::new(exceptions).game()),
        Some(Known::Code(code)) => Game::new(line, TakeAndBreak::new(code).game()),
        Some(Known::Grundy) => Game::new(line, Grundy.game()),
        None => Game::new(line, Custom(program.clone(), OnceLock::new()).game()),
    };
    (Game { origin: Origin::Rules, program: Some(program), ..game }, is_built_in)
}

/// The rules, and their moves as automata, once a state has been too large to walk.
struct Custom(Arc<Program>, OnceLock<grundy_laws::Options>);

impl Custom {
    fn game(self) -> Builder<Self> {
        let (is_heap, can_win) = (self.0.is_heap(), self.0.can_win());
        let width = (!is_heap && !self.0.has_rest()).then_some(self.0.arity());
        let facts = Facts {
            width,
            grid: width == Some(2),
            keeps_commas: !is_heap,
            heaps_add: is_heap,
            row_is_state: self.0.has_rest(),
            ..Facts::default()
        };
        Builder::new(self, facts)
            .typed_search()
            .theorem()
            .values()
            .cycles()
            .numbers()
            .looks()
            .legality()
            .when(is_heap, Builder::single_heaps)
            .when(can_win, |game| game.won(RulePart::Won))
    }

    fn tables<'a>(&self, cache: &'a mut Cache) -> &'a mut Tables {
        &mut cache.get_or(|| Reach::new(&self.0)).tables
    }

    /// The law that answers for `part`, or `None` if the table does.
    #[inline]
    fn law(
        &self,
        part: &RulePart,
        want: Want,
        cx: &mut Context<'_>,
    ) -> Result<Option<Arc<Finding>>> {
        let (guess, budget) = (cx.guess, cx.budget);
        match part {
            RulePart::Won => Ok(None),
            _ => cx.reach(&self.0).law(part.state(), want, guess, budget),
        }
    }

    fn far_options(&self, budget: &Budget) -> Result<&grundy_laws::Options> {
        if let Some(options) = self.1.get() {
            return Ok(options);
        }
        let options = grundy_laws::Options::new(&self.0, budget)?;
        Ok(self.1.get_or_init(|| options))
    }

    /// Gives `keep` each distinct option of `part` that `test` accepts. The test sees the move
    /// within one copy: its parts, or `None` for `win`.
    fn options(
        &self,
        part: &RulePart,
        budget: &Budget,
        mut test: impl FnMut(Option<Parts<'_>>) -> Result<bool>,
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
            left.into_iter()
                .flatten()
                .for_each(|(next, copies)| RulePart::push(&mut option, next, copies));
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

impl Ruleset for Custom {
    type Position = RulePart;

    fn moves(&self, part: &RulePart, moves: &mut Moves<RulePart>) -> Result<()> {
        let budget = moves.budget().clone();
        if let RulePart::Live(state, copies) = part
            && !state::is_small(state)
            && let Ok(options) = self.far_options(&budget)
        {
            let state = &state::numbers(state);
            if options.wins_at_once(state) {
                moves.push_sum(far::option(None, state, *copies)?)?;
            }
            // A short list is asked for far more often than a long one.
            let mut listed = 0;
            for limit in [32, 1 << 11, 1 << 20] {
                let (count, lefts) = options.list(state, limit, &budget)?;
                lefts[listed..].iter().try_for_each(|left| {
                    moves.push_sum(far::option(Some(left), state, *copies)?)
                })?;
                listed = lefts.len();
                if count == listed.into() {
                    return Ok(());
                }
            }
            return Err(Error::out_of_reach("this state has too many moves to list"));
        }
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
        words::write(&self.0, parts)
    }

    fn copies(&self, part: &RulePart) -> u64 {
        if let RulePart::Live(_, copies) = part { *copies as u64 } else { 1 }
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
        let heap = |part: &RulePart| {
            self.numbers(part).filter(|numbers| numbers.len() == 1 && self.0.is_heap())?.pop()
        };
        if let (Some(from), [to]) = (heap(&parts[step.index]), &step.to[..])
            && let Some(to) = heap(to).filter(|to| *to < from)
        {
            return Description::take(step.index, &(&from - &to));
        }
        let to = listing(&self.write(&step.to), " ");
        Description::new(match parts.len() {
            1 => format!("move to {to}"),
            _ if step.to.is_empty() => format!("remove part {}", step.index + 1),
            _ => format!("turn part {} into {to}", step.index + 1),
        })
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
        let ends = self.0.descent().ends || cx.reach(&self.0).has_proof();
        if ends
            || slices::find(&self.0, part, Convention::Normal, cx).is_some()
            || kinds::find(&self.0, part, cx)?.is_some()
        {
            return Ok(false);
        }
        let is_plain = convention == Convention::Normal || self.0.splits();
        let law =
            self.law(part, if is_plain { Want::Value } else { Want::Outcome(convention) }, cx)?;
        let (None, Some(state)) = (law, part.state()) else { return Ok(false) };
        self.tables(cx.cache).circles(state, convention, cx.budget)
    }

    fn headway(&self, part: &RulePart, to: &[RulePart], cx: &mut Context<'_>) -> Result<Headway> {
        let RulePart::Live(state, _) = part else { return Ok(Headway::default()) };
        self.tables(cx.cache).value(state, cx.budget)?;
        let next = if let [RulePart::Live(next, _)] = to { Some(&next[..]) } else { None };
        self.tables(cx.cache).headway(state, next, cx.budget)
    }
}

impl SingleHeaps for Custom {
    fn table(&self, instructions: Instructions) -> Table {
        Table::new(Tables::new(&self.0, BackendKind::Tiered(instructions)))
    }

    fn far_table(&self, to: &Nat, cx: &mut Context<'_>) -> Result<Option<Table>> {
        if self.0.can_win() || *to < 1 << 20 {
            return Ok(None);
        }
        let (guess, budget) = (cx.guess, cx.budget);
        let law = match to
            .to_u64()
            .filter(|&to| 5 * u128::from(to) < budget.free_memory().min(1 << 34).into())
        {
            Some(to) => {
                cx.reach(&self.0).prove(Want::Value, to.max(Budget::STEPS_A_SECOND / 32), budget)?
            }
            None => cx.reach(&self.0).law(None, Want::Value, guess, budget)?,
        };
        law.map(|law| far::table(law, budget)).transpose()
    }

    fn quick_sum(&self, heaps: &[u64], cache: &Cache) -> Option<NimSum> {
        let tables = &cache.peek::<Reach>()?.tables;
        let value = |&heap: &u64| tables.known(&[heap.try_into().ok()?]).map(u64::from);
        let is_won = |heap: u64| {
            Some(
                tables.known_outcome(&[heap.try_into().ok()?], Convention::Normal)?.0 == Outcome::N,
            )
        };
        match heaps {
            &[heap] => NimSum::of(std::iter::once(is_won(heap).map(u64::from))),
            _ => NimSum::of(heaps.iter().map(value)),
        }
    }
}

impl Numbers<RulePart> for Custom {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<RulePart>> {
        let state = |numbers: &[Nat]| {
            Some(RulePart::Live(
                words::state_of(numbers).filter(|_| self.0.fits(numbers.len()))?,
                1,
            ))
        };
        if self.0.has_rest() {
            state(numbers).map(|part| vec![part])
        } else {
            numbers.chunks(self.0.arity()).map(state).collect()
        }
    }

    fn numbers(&self, part: &RulePart) -> Option<Vec<Nat>> {
        const MAX_COPIES: i64 = 1000;
        let (state, copies) =
            part.numbers().filter(|it| it.1 <= if self.0.has_rest() { 1 } else { MAX_COPIES })?;
        Some((0..copies).flat_map(|_| &state).cloned().map(Nat::from).collect())
    }
}

impl Looks<RulePart> for Custom {
    fn look(&self, part: &RulePart) -> Option<Look> {
        let (mut state, 1) = part.numbers()? else { return None };
        self.0.is_heap().then(|| Look::heap(&state.swap_remove(0).into()))
    }
}

impl Legality<RulePart> for Custom {
    /// Only a large state is checked here. The moves of a small one are listed.
    fn reach(&self, part: &RulePart, wanted: &[RulePart]) -> Result<Option<Vec<RulePart>>> {
        let single = |part: &RulePart| Some(part.numbers().filter(|it| it.1 == 1)?.0);
        match (single(part), wanted.first().and_then(single)) {
            (Some(state), Some(next))
                if wanted.len() == 1 && state.iter().any(|number| number.bits() > 8) =>
            {
                let options = self.far_options(&Budget::unlimited().turn(Budget::STEPS_A_SECOND));
                let options = options.map_err(|error| Error::out_of_reach(error.message()))?;
                // A move that leaves nothing is typed as one that leaves an empty heap.
                if options.allows(&state, &next)
                    || next.iter().any(|number| number.bits() > 0) && !self.0.splits()
                {
                    return Ok(options.allows(&state, &next).then(|| wanted.to_vec()));
                }
            }
            _ => {}
        }
        Err(Error::out_of_reach("this game checks such a move only against the list of its moves"))
    }
}
