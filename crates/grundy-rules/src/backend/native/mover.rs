//! The moves from scattered states, by machine code once there have been enough of them.

use grundy_core::Result;

use super::code::Code;
use super::frame::{slot, status};
use super::runtime::Runtime;
use crate::program::Program;
use crate::state::{self, Parts};
use crate::walker::{Event, Flow};

pub(crate) struct Mover {
    /// How many more events come before compiling, for rules of a usual size; `u64::MAX` for never.
    patience: u64,
    events: u64,
    compiled: Option<Box<(Code, Runtime)>>,
}

impl Default for Mover {
    fn default() -> Self {
        Self::after(u64::MAX)
    }
}

impl Mover {
    pub(crate) fn after(patience: u64) -> Self {
        Self { patience, events: 0, compiled: None }
    }

    /// As [`Program::walk`], but in any order. It must always be given the same program.
    pub(crate) fn walk(
        &mut self,
        program: &Program,
        state: &[i64],
        visit: &mut dyn FnMut(Event<'_>) -> Flow,
    ) -> Result<()> {
        if self.events >= self.patience {
            let due = if self.patience == 0 { 0 } else { super::emit::cost(program) / 16 };
            self.patience = if self.events < due { due } else { u64::MAX };
            let code = (self.events >= due)
                .then(|| Code::new(program, |emitter| emitter.moves()))
                .flatten();
            self.compiled = code.map(|code| Box::new((code, Runtime::new(program))));
        }
        let Some((work, mut moves)) =
            self.compiled.as_mut().and_then(|it| list(&it.0, &mut it.1, program, state))
        else {
            return program.walk(state, |event| {
                self.events += 1;
                visit(event)
            });
        };
        for _ in 0..=work / 32 {
            if visit(Event::Turn)?.is_break() {
                return Ok(());
            }
        }
        while let Some((&len, rest)) = moves.split_first() {
            let (parts, rest) = rest.split_at(len.max(0) as usize);
            if visit(if len < 0 { Event::Win } else { Event::Move(Parts(parts)) })?.is_break() {
                break;
            }
            moves = rest;
        }
        Ok(())
    }
}

/// The work that it took, and the moves.
fn list<'a>(
    code: &Code,
    runtime: &'a mut Runtime,
    program: &Program,
    state: &[i64],
) -> Option<(i64, &'a [i64])> {
    let (named, rest) = state::is_small(state)
        .then(|| state.split_at(program.arity() - usize::from(program.has_rest())))?;
    let Runtime { frame, store } = runtime;
    store.start_moves();
    store.lists.made.truncate(program.constants().len());
    let rest = if program.has_rest() { Some(store.lists.make(rest).ok()?) } else { None };
    named
        .iter()
        .chain(&rest)
        .enumerate()
        .for_each(|(place, &word)| frame[slot::STATE + place].set(word));
    frame[slot::TOP].set(store.lists.made.len() as i64);
    frame[slot::PENDING].set(0);
    (code.run(program, runtime, None) == status::DONE)
        .then(|| (runtime.frame[slot::WORK].get(), &runtime.store.moves[..]))
}
