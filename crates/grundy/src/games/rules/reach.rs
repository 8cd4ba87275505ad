//! The choice between a table and a law.
//!
//! The two take turns of growing length, and the table goes first. So looking for a law costs nothing
//! where a table answers at once, and little where it answers in the end.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Error, ErrorKind, Result};
use grundy_laws::{Aim, Finding, Question, Status, Subject};
use grundy_rules::backend::BackendKind;
use grundy_rules::{Program, Tables};

use crate::game::Context;

const SECOND: u64 = Budget::STEPS_A_SECOND;
/// A box of up to this many states is likely to be within the reach of a table.
const NEAR: u64 = 1 << 28;
/// The most work that goes into one search for a proof, without and with a guess to fall back on.
const MAX_TURN: [u64; 2] = [64 * SECOND, 2 * SECOND];

/// What a law is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Want {
    Outcome(Convention),
    Value,
}

#[derive(Default)]
struct Search {
    /// The longest turn that it has had. It is `u64::MAX` once there is nothing left to try.
    turn: u64,
    obstacle: Option<String>,
    proved: Option<Arc<Finding>>,
    observed: Option<Option<Arc<Finding>>>,
}

/// All that is known of one set of rules.
pub(super) struct Reach {
    program: Arc<Program>,
    pub(super) tables: Tables,
    searches: [Search; 3],
}

fn is_spent(error: &Error) -> bool {
    error.is_limit() && error.kind() != ErrorKind::Cancelled
}

impl Reach {
    pub(super) fn new(program: &Arc<Program>) -> Self {
        Self {
            program: program.clone(),
            tables: Tables::new(program, BackendKind::default()),
            searches: Default::default(),
        }
    }

    fn search(&mut self, want: Want) -> &mut Search {
        &mut self.searches[match want {
            Want::Outcome(Convention::Normal) => 0,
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
        let question = match want {
            Want::Outcome(convention) => Question::new(&self.program, convention, Subject::Losing),
            Want::Value => Question::new(&self.program, Convention::Normal, Subject::Values),
        };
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

    /// The law that answers for `state`, or `None` once the table does. A state that no table can hold is
    /// given as `None`.
    pub(super) fn law(
        &mut self,
        state: Option<&[i64]>,
        want: Want,
        guess: bool,
        budget: &Budget,
    ) -> Result<Option<Arc<Finding>>> {
        let convention =
            if let Want::Outcome(convention) = want { convention } else { Convention::Normal };
        if state.is_some_and(|state| self.tables.is_known(state, convention)) {
            return Ok(None);
        }
        let cells =
            state.into_iter().flatten().fold(1u64, |cells, &n| cells.saturating_mul(n as u64 + 1));
        let is_near = state.is_some() && cells <= NEAR;
        if let Some(law) = self.known_law(want).filter(|_| !is_near || cells > 1 << 12) {
            return Ok(Some(law));
        }
        let (mut turn, mut state, mut stop) =
            (if is_near { SECOND } else { SECOND / 64 }, state, None);
        let most = MAX_TURN[usize::from(guess)];
        while self.search(want).turn < most || guess && turn <= most {
            if let Some(numbers) = state {
                match self.tables.cell(numbers, convention, &budget.turn(turn)) {
                    Err(error) if is_spent(&error) => {
                        if let Err(spent) = budget.check() {
                            return Err(
                                if spent.kind() == error.kind()
                                    && error.message() == spent.message()
                                {
                                    error
                                } else {
                                    spent
                                },
                            );
                        }
                        if error.kind() != ErrorKind::OutOfTime {
                            (state, stop) = (None, Some(error));
                            self.tables = Tables::new(&self.program, BackendKind::default());
                        }
                    }
                    cell => return cell.map(|_| None),
                }
            }
            let share = if state.is_none() {
                most
            } else if is_near {
                turn / 16
            } else {
                8 * turn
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
            && (!is_near || state.is_none())
            && let Some(law) = self.observe(want, budget)?
        {
            return Ok(Some(law));
        }
        let error = match state.map(|state| self.tables.cell(state, convention, budget)) {
            Some(Ok(_)) => return Ok(None),
            Some(Err(error)) => error,
            None => stop.unwrap_or_else(|| {
                Error::out_of_reach("this state is too large for a table, and no law is proved")
            }),
        };
        Err(self.explain(want, error, guess))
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
