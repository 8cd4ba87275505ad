//! Rules that have been read, and their plain meaning: the moves from one state, one at a time.

use std::ops::{ControlFlow, Range};

use grundy_core::expr::{Expr, Fault};
use grundy_core::text::Text;
use grundy_core::{Error, Result};
use smallvec::SmallVec;

use crate::sequences::{Primes, Source};

/// The numbers of one part of a position. None is negative.
pub type State = SmallVec<[i64; 2]>;

/// In its expressions, the variables of the state are numbered first and those of loops after.
pub struct Program {
    pub text: String,
    /// The file that holds the text, if one does.
    pub file: Option<String>,
    /// The same rules on one line, with no comments and with each parameter as it was set.
    pub line: String,
    pub names: Vec<String>,
    /// Those that give `win` come first.
    pub clauses: Vec<Clause>,
    pub primes: Primes,
}

pub struct Clause {
    pub steps: Vec<Step>,
    /// The parts that the move leaves, or `None` for `win`.
    pub result: Option<Vec<Target>>,
    /// The variables of the loops.
    pub names: Vec<String>,
}

pub enum Step {
    For(Sequence),
    If(Expr),
}

pub enum Sequence {
    /// The first item, the bound, and the step.
    Range(Box<[Expr; 3]>),
    List(Vec<Expr>),
    Of(Source, Expr),
}

pub struct Target {
    pub state: Vec<Expr>,
    pub copies: Option<Expr>,
}

/// What [`Program::walk`] meets.
pub enum Event<'a> {
    /// A turn of a loop, which may give no move. It is the time to poll the budget.
    Turn,
    Win,
    /// A move. Each part is its state followed by its number of copies, which is at least 1.
    Move(&'a [i64]),
}

pub(crate) type Flow = Result<ControlFlow<()>>;
pub const GO_ON: Flow = Ok(ControlFlow::Continue(()));
pub const STOP: Flow = Ok(ControlFlow::Break(()));

impl Program {
    /// How many numbers a state has.
    pub fn arity(&self) -> usize {
        self.names.len()
    }

    pub fn can_win(&self) -> bool {
        self.clauses.first().is_some_and(|clause| clause.result.is_none())
    }

    fn results(&self) -> impl Iterator<Item = &[Target]> {
        self.clauses.iter().filter_map(|clause| clause.result.as_deref())
    }

    /// Whether some clause has the form `list * k`.
    pub fn repeats(&self) -> bool {
        self.results().flatten().any(|target| target.copies.is_some())
    }

    /// Whether some clause can leave more than one part.
    pub fn splits(&self) -> bool {
        self.repeats() || self.results().any(|targets| targets.len() > 1)
    }

    /// Visits the moves from `state` in the order of the clauses. A move may come more than once.
    pub fn walk(&self, state: &[i64], visit: impl FnMut(Event<'_>) -> Flow) -> Result<()> {
        let (variables, parts) = (SmallVec::from_slice(state), SmallVec::new());
        let mut walk = Walk { program: self, variables, parts, visit };
        for clause in &self.clauses {
            if walk.from(clause, 0)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn text(&self, span: &Range<usize>) -> Text<'_> {
        Text::in_file(&self.text, self.file.as_deref()).slice(span.clone())
    }
}

struct Walk<'a, V> {
    program: &'a Program,
    variables: SmallVec<[i64; 8]>,
    parts: SmallVec<[i64; 8]>,
    visit: V,
}

impl<V: FnMut(Event<'_>) -> Flow> Walk<'_, V> {
    /// Runs `clause` from step number `at` on.
    fn from(&mut self, clause: &Clause, at: usize) -> Flow {
        match clause.steps.get(at) {
            None => self.finish(clause),
            Some(Step::If(condition)) => match self.evaluate(clause, condition)? {
                0 => GO_ON,
                _ => self.from(clause, at + 1),
            },
            Some(Step::For(Sequence::Range(ends))) => {
                let first = self.evaluate(clause, &ends[0])?;
                let bound = self.evaluate(clause, &ends[1])?;
                let step = self.evaluate(clause, &ends[2])?;
                if step == 0 {
                    return Err(self.error(clause, Fault::Undefined("is a step of 0"), &ends[2]));
                }
                let items = std::iter::successors(Some(first), |item| item.checked_add(step));
                let within = |item: &i64| if step > 0 { *item <= bound } else { *item >= bound };
                self.each(clause, at, items.take_while(within))
            }
            Some(Step::For(Sequence::List(items))) => {
                let items = items.iter().map(|item| self.evaluate(clause, item));
                let items: SmallVec<[i64; 8]> = items.collect::<Result<_>>()?;
                self.each(clause, at, items)
            }
            Some(Step::For(Sequence::Of(Source::Primes, argument))) => {
                let bound = self.evaluate(clause, argument)?;
                let sieve = self.program.primes.up_to(bound);
                let sieve = sieve.map_err(|fault| self.error(clause, fault, argument))?;
                let primes = sieve.primes_from(2).map(|prime| prime as i64);
                self.each(clause, at, primes.take_while(|&prime| prime <= bound))
            }
            Some(Step::For(Sequence::Of(source, argument))) => {
                let mut items = Vec::new();
                source.list(self.evaluate(clause, argument)?, &mut items);
                self.each(clause, at, items)
            }
        }
    }

    fn each(&mut self, clause: &Clause, at: usize, items: impl IntoIterator<Item = i64>) -> Flow {
        for item in items {
            self.variables.push(item);
            if (self.visit)(Event::Turn)?.is_break() || self.from(clause, at + 1)?.is_break() {
                return STOP;
            }
            self.variables.pop();
        }
        GO_ON
    }

    fn finish(&mut self, clause: &Clause) -> Flow {
        let Some(targets) = &clause.result else { return (self.visit)(Event::Win) };
        self.parts.clear();
        let mut signs = 0;
        for Target { state, copies } in targets {
            let start = self.parts.len();
            for expr in state {
                let number = self.evaluate(clause, expr)?;
                signs |= number;
                self.parts.push(number);
            }
            match copies.as_ref().map_or(Ok(1), |copies| self.evaluate(clause, copies))? {
                0 => self.parts.truncate(start),
                copies => {
                    signs |= copies;
                    self.parts.push(copies);
                }
            }
        }
        if signs < 0 { GO_ON } else { (self.visit)(Event::Move(&self.parts)) }
    }

    #[inline]
    fn evaluate(&self, clause: &Clause, expr: &Expr) -> Result<i64> {
        expr.evaluate(&self.variables).map_err(|(fault, part)| self.error(clause, fault, part))
    }

    #[cold]
    fn error(&self, clause: &Clause, fault: Fault, part: &Expr) -> Error {
        let names = self.program.names.iter().chain(&clause.names);
        let state: Vec<String> =
            names.zip(&self.variables).map(|(name, value)| format!("{name} = {value}")).collect();
        let culprit = self.program.text(&part.span);
        culprit.error(format!(
            "{} {} when {}",
            culprit.quoted(),
            complaint(fault),
            state.join(", ")
        ))
    }
}

/// A state as one word, such as `5,7`.
pub fn spell(state: &[i64]) -> String {
    state.iter().map(i64::to_string).collect::<Vec<_>>().join(",")
}

/// The words that complete a sentence about the expression at fault.
pub(crate) fn complaint(fault: Fault) -> &'static str {
    match fault {
        Fault::Overflow => "overflows 64 bits",
        Fault::Undefined(why) => why,
    }
}
