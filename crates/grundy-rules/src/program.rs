//! Rules that are ready to run.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use grundy_core::Result;
use grundy_core::expr::Expr;
use grundy_core::text::Text;
use smallvec::SmallVec;

use crate::analysis::{Descent, Known, recognise};
use crate::form::{Clause, LoopForm, Primes, Target};

/// The numbers of one part of a position. None is negative.
pub type State = SmallVec<[i64; 2]>;

/// A [`LoopForm`] with its parameters set.
pub struct Program {
    form: Arc<LoopForm>,
    parameters: Vec<i64>,
    clauses: Vec<Clause>,
    descent: OnceLock<Descent>,
    pub(crate) primes: Primes,
}

impl Program {
    /// `settings` override the parameters of those names.
    pub fn new(form: Arc<LoopForm>, settings: &[(String, i64)]) -> Result<Self> {
        let parameters = form.parameter_values(settings)?;
        let mut clauses = form.clauses.clone();
        for expr in clauses.iter_mut().flat_map(Clause::expressions_mut) {
            expr.set_parameters(&parameters);
        }
        Ok(Self { form, parameters, clauses, descent: OnceLock::new(), primes: Primes::default() })
    }

    pub fn form(&self) -> &Arc<LoopForm> {
        &self.form
    }

    /// The names of the numbers of a state.
    pub fn names(&self) -> &[String] {
        &self.form.names
    }

    /// Those that give `win` come first. They have no parameters left.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// The rules on one line, with no comments and with each parameter as it was set.
    pub fn line(&self) -> String {
        // The least number of all is the negative of no literal.
        let spell = |value: i64| {
            if value == i64::MIN { format!("{} - 1", value + 1) } else { value.to_string() }
        };
        let lets = self.form.parameter_names().zip(&self.parameters);
        let lets = lets.map(|(name, &value)| format!("let {name} = {}; ", spell(value)));
        lets.chain([self.form.line.clone()]).collect()
    }

    /// What is proved about the direction of the moves.
    pub fn descent(&self) -> &Descent {
        self.descent.get_or_init(|| Descent::of(self.arity(), &self.clauses))
    }

    /// The built-in game that these rules spell out, if their syntax shows one.
    pub fn recognise(&self) -> Option<Known> {
        let is_plain = self.arity() == 1 && !self.can_win() && !self.repeats();
        is_plain.then(|| recognise(&self.clauses))?
    }

    /// How many numbers a state has.
    pub fn arity(&self) -> usize {
        self.form.names.len()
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

    /// Reads expressions in the names of the state and the parameters, with commas between them.
    pub fn expressions(&self, text: Text<'_>) -> Result<Vec<Expr>> {
        let mut expressions = self.form.expressions(text)?;
        expressions.iter_mut().for_each(|expr| expr.set_parameters(&self.parameters));
        Ok(expressions)
    }

    /// The text that the rules were read from.
    pub fn source(&self) -> &str {
        self.form.text().as_str()
    }

    /// The text of an expression's span.
    pub fn text(&self, span: &Range<usize>) -> Text<'_> {
        self.form.text().slice(span.clone())
    }
}

/// A state as one word, such as `5,7`.
pub fn spell(state: &[i64]) -> String {
    state.iter().map(i64::to_string).collect::<Vec<_>>().join(",")
}
