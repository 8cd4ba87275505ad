//! The loop form: rules as loops and conditions around a result, with every name resolved.

mod lower;
mod sequences;

use grundy_core::Result;
use grundy_core::expr::{Expr, Fault};
use grundy_core::text::Text;
pub use sequences::NamedSequence;
pub(crate) use sequences::Primes;

/// In its expressions, the variables of the state are numbered first and those of loops after.
pub struct LoopForm {
    text: String,
    /// The file that holds the text, if one does.
    file: Option<String>,
    /// The state and the clauses on one line, with no comments.
    pub(crate) line: String,
    /// Each may use those before it.
    parameters: Vec<(String, Expr)>,
    pub(crate) names: Vec<String>,
    /// Those that give `win` come first.
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Clone)]
pub struct Clause {
    pub qualifiers: Vec<Qualifier>,
    /// The parts that the move leaves, or `None` for `win`.
    pub result: Option<Vec<Target>>,
    /// The variables of the loops.
    pub names: Vec<String>,
}

#[derive(Clone)]
pub enum Qualifier {
    For(Items),
    If(Expr),
}

#[derive(Clone)]
pub enum Items {
    /// The first item, the bound, and the step.
    Range(Box<[Expr; 3]>),
    List(Vec<Expr>),
    Of(NamedSequence, Expr),
}

#[derive(Clone)]
pub struct Target {
    pub state: Vec<Expr>,
    pub copies: Option<Expr>,
}

impl LoopForm {
    pub fn read(text: Text<'_>) -> Result<Self> {
        lower::form(text, crate::syntax::read(text)?)
    }

    pub(crate) fn expressions(&self, text: Text<'_>) -> Result<Vec<Expr>> {
        lower::expressions(text, self.parameter_names().map(str::to_owned).collect(), &self.names)
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn text(&self) -> Text<'_> {
        Text::in_file(&self.text, self.file.as_deref())
    }

    pub(crate) fn parameter_values(&self, settings: &[(String, i64)]) -> Result<Vec<i64>> {
        let mut values = Vec::new();
        for (name, default) in &self.parameters {
            let mut default = default.clone();
            default.set_parameters(&values);
            values.push(match settings.iter().rfind(|(set, _)| set == name) {
                Some(&(_, value)) => value,
                None => default.evaluate(&[]).map_err(|(fault, part)| {
                    let culprit = self.text().slice(part.span.clone());
                    culprit.error(format!("{} {}", culprit.quoted(), complaint(fault)))
                })?,
            });
        }
        Ok(values)
    }
}

impl Clause {
    pub(crate) fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let qualifiers = self.qualifiers.iter_mut().flat_map(|qualifier| match qualifier {
            Qualifier::If(expr) | Qualifier::For(Items::Of(_, expr)) => std::slice::from_mut(expr),
            Qualifier::For(Items::Range(ends)) => &mut **ends,
            Qualifier::For(Items::List(items)) => items,
        });
        let targets = self.result.iter_mut().flatten();
        qualifiers
            .chain(targets.flat_map(|target| target.state.iter_mut().chain(&mut target.copies)))
    }
}

/// The words that complete a sentence about the expression at fault.
pub fn complaint(fault: Fault) -> &'static str {
    match fault {
        Fault::Overflow => "overflows 64 bits",
        Fault::Undefined(why) => why,
    }
}
