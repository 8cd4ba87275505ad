//! What a law is wanted for.

use std::sync::Arc;

use grundy_core::expr::{Expr, Node};
use grundy_core::{Convention, Error, Result};
use grundy_rules::Program;
use grundy_rules::form::Qualifier;

use crate::phrase::Phrase;

/// The most numbers in a state.
pub const MAX_ARITY: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Which states lose.
    Losing,
    /// The value of each state, in normal play.
    Values,
}

#[derive(Clone)]
pub struct Question {
    pub program: Arc<Program>,
    pub convention: Convention,
    pub subject: Subject,
    /// The states that the law is about, if not all. No move may leave them.
    pub domain: Option<Phrase>,
    /// What falls with each move, in dictionary order. If it is empty, a rank is looked for.
    pub rank: Vec<Phrase>,
}

impl Question {
    pub fn new(program: &Arc<Program>, convention: Convention, subject: Subject) -> Self {
        Self { program: program.clone(), convention, subject, domain: None, rank: Vec::new() }
    }

    /// Refuses a question that has no meaning, or is past the limits.
    pub fn validate(&self) -> Result<()> {
        let is_misere = self.convention == Convention::Misere;
        if is_misere && self.subject == Subject::Values {
            Err(Error::input("values are for normal play: they say nothing of misère sums")
                .with_hint("ask for the losing states instead"))
        } else if is_misere && self.program.can_win() {
            Err(Error::input("rules with `win` are for normal play only")
                .with_hint("if a move loses at once, leave that move out of the rules"))
        } else if is_misere && self.program.splits() {
            Err(Error::out_of_reach(
                "a law for rules that split needs values, and misère play has none",
            )
            .with_hint("a misère quotient may describe this game"))
        } else if self.program.has_rest() {
            Err(Error::out_of_reach("a law is for states of a fixed length"))
        } else if self.arity() > MAX_ARITY {
            Err(Error::out_of_reach(format!("a law is for states of at most {MAX_ARITY} numbers")))
        } else {
            Ok(())
        }
    }

    pub fn arity(&self) -> usize {
        self.program.arity()
    }

    /// Whether the proof needs every state's value, and not only its outcome.
    pub(crate) fn needs_values(&self) -> bool {
        self.subject == Subject::Values || self.program.splits()
    }

    /// The numbers that the rules and the domain mention, in order. Guesses start from them.
    pub(crate) fn constants(&self) -> Vec<i64> {
        let mut open: Vec<&Expr> = self.domain.iter().map(|domain| &domain.expr).collect();
        for clause in self.program.clauses() {
            open.extend(clause.qualifiers.iter().flat_map(Qualifier::expressions));
            open.extend(clause.result.iter().flatten().flat_map(|target| &target.state));
        }
        let mut constants = Vec::new();
        while let Some(expr) = open.pop() {
            if let Node::Number(_, Some(number)) = expr.node {
                constants.extend(number.checked_abs().filter(|&number| number < 1 << 62));
            }
            open.extend(expr.operands());
        }
        constants.sort_unstable();
        constants.dedup();
        constants
    }
}
