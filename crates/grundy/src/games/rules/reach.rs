//! The choice between the tables, the shortcuts and a law.
//!
//! They take turns of growing length, and a table goes first. So looking for a law costs nothing
//! where a table answers at once, and little where it answers in the end.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Error, ErrorKind, Result};
use grundy_laws::{Aim, Finding, Question, Status, Subject};
use grundy_rules::backend::BackendKind;
use grundy_rules::{GO_ON, Program, STOP, Tables};

use crate::game::Context;

const SECOND: u64 = Budget::STEPS_A_SECOND;
/// A box of up to this many states is likely to be within the reach of a table.
const NEAR: u64 = 1 << 28;
/// The most work that goes into one search for a proof, without and with a guess to fall back on.
const MAX_TURN: [u64; 2] = [64 * SECOND, 2 * SECOND];

/// What is wanted of a state. An outcome is asked for only where the rules never split.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Want {
    Outcome(Convention),
    /// The outcome in normal play, and the value too if a table is likely to give it within seconds.
    Either,
    Value,
}

/// A way to answer without a law.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Runs,
    Values,
    Probe,
    Outcomes,
}

#[derive(Default)]
struct Search {
    /// The longest turn that it has had. It is `u64::MAX` once there is nothing left to try.
    turn: u64,
    obstacle: Option<String>,
    proved: Option<Arc<Finding>>,
    observed: Option<Option<Arc<Finding>>>,
}

/// The ways that are still in the running for one state.
struct Race<'a> {
    state: &'a [i64],
    want: Want,
    ways: Vec<Way>,
    is_near: bool,
    /// The last limit that put one out.
    stop: Option<Error>,
}

/// All that is known of one set of rules.
pub(super) struct Reach {
    program: Arc<Program>,
    pub(super) tables: Tables,
    searches: [Search; 3],
    /// The way that answered last, which is tried first.
    favourite: Option<Way>,
}

pub(super) fn is_spent(error: &Error) -> bool {
    error.is_limit() && error.kind() != ErrorKind::Cancelled
}

/// How many states are in the box that has this corner.
pub(super) fn cells(state: &[i64]) -> u64 {
    let side = |&word: &i64| u64::try_from(word).map_or(u64::MAX, |word| word + 1);
    state.iter().map(side).fold(1, u64::saturating_mul)
}

impl Want {
    fn convention(self) -> Convention {
        if let Self::Outcome(convention) = self { convention } else { Convention::Normal }
    }
}

impl Reach {
    pub(super) fn new(program: &Arc<Program>) -> Self {
        let tables = Tables::new(program, BackendKind::default());
        Self { program: program.clone(), tables, searches: Default::default(), favourite: None }
    }

    fn search(&mut self, want: Want) -> &mut Search {
        &mut self.searches[match want {
            Want::Outcome(Convention::Normal) | Want::Either => 0,
            Want::Outcome(Convention::Misere) => 1,
            Want::Value => 2,
        }]
    }

    /// Whether a law has shown that all play ends.
    pub(super) fn has_proof(&self) -> bool {
        self.searches.iter().any(|search| search.proved.is_some())
    }

    pub(super) fn known_law(&mut self, want: Want) -> Option<Arc<Finding>> {
        self.search(want).proved.clone()
    }

    fn find(&self, want: Want, aim: Aim, budget: &Budget) -> Result<Finding> {
        let subject = if want == Want::Value { Subject::Values } else { Subject::Losing };
        let question = Question::new(&self.program, want.convention(), subject);
        grundy_laws::find(&question, aim, &budget.clone().silent())
    }

    /// A proved law, if a search of `turn` steps finds one.
    pub(super) fn prove(
        &mut self,
        want: Want,
        turn: u64,
        budget: &Budget,
    ) -> Result<Option<Arc<Finding>>> {
        if self.search(want).proved.is_none() && self.search(want).turn < turn {
            let own = budget.turn(turn);
            let found = self.find(want, Aim::Proof, &own);
            let search = self.search(want);
            match found {
                Ok(finding) if finding.status == Status::Proved => {
                    search.proved = Some(Arc::new(finding))
                }
                Err(error) if !is_spent(&error) => return Err(error),
                found => {
                    budget.check()?;
                    search.turn = if own.steps_taken() < turn { u64::MAX } else { turn };
                    search.obstacle = found
                        .map_or_else(|error| Some(error.message().to_owned()), |it| it.obstacle);
                }
            }
        }
        Ok(self.known_law(want))
    }

    fn observe(&mut self, want: Want, budget: &Budget) -> Result<Option<Arc<Finding>>> {
        if self.search(want).observed.is_none() {
            let finding = self.find(want, Aim::Guess, &budget.turn(8 * SECOND))?;
            budget.check()?;
            self.search(want).observed =
                Some((finding.status != Status::None).then(|| Arc::new(finding)));
        }
        Ok(self.search(want).observed.clone().flatten())
    }

    /// The law that answers for `state`, or `None` once the tables do. With no state, only a law will do.
    pub(super) fn law(
        &mut self,
        state: Option<&[i64]>,
        want: Want,
        guess: bool,
        budget: &Budget,
    ) -> Result<Option<Arc<Finding>>> {
        let is_known = |state| match want {
            Want::Value => self.tables.is_known(state, Convention::Normal),
            _ => self.tables.known_outcome(state, want.convention()).is_some(),
        };
        if state.is_some_and(is_known) {
            return Ok(None);
        }
        let cells = state.map_or(u64::MAX, cells);
        let is_near = cells <= NEAR;
        if let Some(law) = self.known_law(want).filter(|_| cells > 1 << 12) {
            return Ok(Some(law));
        }
        let mut race =
            Race { state: state.unwrap_or_default(), want, ways: Vec::new(), is_near, stop: None };
        if state.is_some() && self.begin(&mut race, budget)? {
            return Ok(None);
        }
        let (mut turn, most) = (
            if is_near && want == Want::Value { SECOND } else { SECOND / 64 },
            MAX_TURN[usize::from(guess)],
        );
        while self.search(want).turn < most || guess && turn <= most {
            if self.round(&mut race, turn, budget)? {
                return Ok(None);
            }
            let share = match is_near {
                _ if race.ways.is_empty() => most,
                true if turn < SECOND => 0,
                true => turn / 16,
                false => 8 * turn,
            };
            if let Some(law) = self
                .prove(want, share.min(most), budget)
                .map_err(|error| self.explain(want, error, guess))?
            {
                if !is_near {
                    self.tables = Tables::new(&self.program, BackendKind::default());
                }
                return Ok(Some(law));
            }
            turn = turn.saturating_mul(4);
        }
        if guess
            && (!is_near || race.ways.is_empty())
            && let Some(law) = self.observe(want, budget)?
        {
            return Ok(Some(law));
        }
        while !race.ways.is_empty() {
            turn = if race.ways.len() == 1 { u64::MAX } else { turn };
            if self
                .round(&mut race, turn, budget)
                .map_err(|error| self.explain(want, error, guess))?
            {
                return Ok(None);
            }
            turn = turn.saturating_mul(4);
        }
        let none =
            || Error::out_of_reach("this state is too large for a table, and no law is proved");
        Err(self.explain(want, race.stop.unwrap_or_else(none), guess))
    }

    /// Chooses the ways of a race. Where the value is welcome, its table has a turn before them, which may answer.
    fn begin(&mut self, race: &mut Race<'_>, budget: &Budget) -> Result<bool> {
        let has_runs = race.want.convention() == Convention::Normal
            && self.program.is_heap()
            && race.state[0] > 1 << 16;
        race.ways = Vec::from_iter(has_runs.then_some(Way::Runs));
        if race.want == Want::Value {
            race.ways.push(Way::Values);
            return Ok(false);
        }
        if race.want == Want::Either
            || race.want == Want::Outcome(Convention::Normal)
                && self.favourite.is_none_or(|way| way == Way::Values)
        {
            race.ways.push(Way::Values);
            let turn = if race.want == Want::Either && race.is_near {
                self.patience(race.state, budget)?
            } else {
                SECOND / 64
            };
            if self.round(race, turn, budget)? {
                return Ok(true);
            }
            race.ways.retain(|&way| way != Way::Values);
        }
        race.ways.extend([Way::Probe, Way::Outcomes]);
        race.ways.sort_by_key(|&way| Some(way) != self.favourite);
        Ok(false)
    }

    /// The work that the value of `state` is worth, where its outcome would do: much, if that is likely to be enough.
    fn patience(&self, state: &[i64], budget: &Budget) -> Result<u64> {
        let (mut left, mut meter) = (((1 << 35) / cells(state)).min(1 << 18), budget.meter());
        if cells(state) < 1 << 12 {
            return Ok(8 * SECOND);
        }
        self.program.walk(state, |_| {
            left -= 1;
            meter.spend(8).and(if left > 0 { GO_ON } else { STOP })
        })?;
        Ok(if left > 0 { 8 * SECOND } else { SECOND / 8 })
    }

    /// Gives each way its share of a `turn`, and drops those that cannot answer. Says whether one has.
    fn round(&mut self, race: &mut Race<'_>, turn: u64, budget: &Budget) -> Result<bool> {
        let (state, convention) = (race.state, race.want.convention());
        for way in race.ways.clone() {
            let is_shortcut = matches!(way, Way::Runs | Way::Probe) && race.ways.len() > 1;
            let share = if is_shortcut && race.is_near && self.favourite != Some(way) {
                (turn / 16).clamp(SECOND / 256, SECOND / 4)
            } else {
                turn
            };
            // What a table holds does not depend on how many threads fill it.
            let own = if turn < SECOND / 4 {
                budget.turn(share)
            } else {
                budget.turn(share).with_threads(budget.threads())
            };
            let answered = match way {
                Way::Runs => self.tables.run_to(state, &own),
                Way::Values => self.tables.cell(state, convention, &own).map(|_| true),
                Way::Probe => self.tables.probe(state, convention, &own),
                Way::Outcomes => self.tables.sweep_outcome(state, convention, &own).map(|_| true),
            };
            let is_out = match answered {
                Ok(true) => {
                    self.favourite = Some(way);
                    return Ok(true);
                }
                Ok(false) => true,
                Err(error) if is_spent(&error) => {
                    if let Err(spent) = budget.check() {
                        return Err(if spent.message() == error.message() { error } else { spent });
                    }
                    let is_full = error.kind() != ErrorKind::OutOfTime;
                    if is_full {
                        (self.tables, race.stop) =
                            (Tables::new(&self.program, BackendKind::default()), Some(error));
                    }
                    is_full || is_shortcut && race.is_near && turn >= 16 * SECOND
                }
                Err(error) => return Err(error),
            };
            if is_out {
                race.ways.retain(|&other| other != way);
            }
        }
        Ok(false)
    }

    /// Adds to a limit why no law took over.
    fn explain(&mut self, want: Want, error: Error, guess: bool) -> Error {
        let search = self.search(want);
        let error = match search
            .obstacle
            .as_ref()
            .filter(|_| search.turn == u64::MAX && error.learnt().is_none())
        {
            Some(obstacle) => error.with_learnt(format!("no law could be proved: {obstacle}")),
            None => error,
        };
        if is_spent(&error) && error.hint().is_none() && !guess {
            return error.with_hint("`--guess` allows a law that is only observed");
        }
        error
    }
}

impl Context<'_> {
    pub(super) fn reach(&mut self, program: &Arc<Program>) -> &mut Reach {
        self.cache.get_or(|| Reach::new(program))
    }
}
