//! Rules that are ready to run.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use grundy_core::expr::{Expr, Fault, Node};
use grundy_core::number::sequences::Primes;
use grundy_core::text::Text;
use grundy_core::{Error, Result};
use num_bigint::BigInt;

use crate::analysis::{Descent, Kinds, Known, greatest_take, recognise};
use crate::form::{Clause, LoopForm, Parameter, Shape, Target, complaint, has_lists};
use crate::run::lists::Lists;
use crate::run::machine::Machine;
use crate::setting::{Datum, Setting};
use crate::specialise::{Specialiser, assign};

/// A [`LoopForm`] with its parameters set.
pub struct Program {
    form: Arc<LoopForm>,
    line: String,
    names: Vec<String>,
    parameters: Vec<Expr>,
    constants: Vec<i64>,
    large_constants: OnceLock<Vec<BigInt>>,
    clauses: Vec<Clause>,
    has_lists: bool,
    splits: bool,
    descent: OnceLock<Descent>,
    pub(crate) primes: Primes,
}

impl Program {
    /// `settings` override the parameters of those names.
    pub fn new(form: Arc<LoopForm>, settings: &[(String, Setting)]) -> Result<Self> {
        let (mut specialiser, mut line) = (Specialiser::new(vec![0], Vec::new()), String::new());
        for (written, parameter) in &form.definitions {
            let Some(Parameter { name, depth, default }) =
                parameter.map(|index| &form.parameters[index])
            else {
                line += &format!("let {written}; ");
                continue;
            };
            let datum = match settings.iter().rfind(|(set, _)| set == name) {
                Some((_, setting)) => setting.value(name, *depth)?,
                None => {
                    let value = evaluate(&mut specialiser, default.clone(), *depth, form.text())?;
                    let (Node::Number(number, _), 0) = (value.node.clone(), depth) else {
                        line += &format!("let {written}; ");
                        specialiser.parameters.push(value);
                        continue;
                    };
                    Datum::Number(number)
                }
            };
            line += &format!("let {name} = {datum}; ");
            let value = datum.store(&mut specialiser.constants, &default.span);
            specialiser.parameters.push(value);
        }
        let (names, clauses) = (form.names.clone(), form.clauses.clone());
        Ok(Self::assemble(specialiser, line + &form.line, form, names, clauses))
    }

    fn assemble(
        mut specialiser: Specialiser,
        line: String,
        form: Arc<LoopForm>,
        names: Vec<String>,
        clauses: Vec<Clause>,
    ) -> Self {
        let clauses =
            specialiser.clauses(clauses, names.len(), (!form.has_rest).then_some(names.len()));
        let is_many = |target: &Target| target.copies.is_some() || target.shape == Shape::Parts;
        Self {
            has_lists: form.has_rest || clauses.iter().any(Clause::has_lists),
            splits: clauses
                .iter()
                .map(Clause::targets)
                .any(|targets| targets.len() > 1 || targets.iter().any(is_many)),
            form,
            line,
            names,
            parameters: specialiser.parameters,
            constants: specialiser.constants,
            large_constants: OnceLock::new(),
            clauses,
            descent: OnceLock::new(),
            primes: specialiser.primes,
        }
    }

    /// The rules for the states that have these numbers at some places, if no move from them changes one.
    /// A state of those rules is the other numbers.
    pub fn fix(&self, numbers: &[Option<i64>]) -> Option<Self> {
        let mut clauses = self.clauses.clone();
        let fixed = || {
            numbers.iter().enumerate().rev().filter_map(|(place, number)| Some((place, (*number)?)))
        };
        for (place, number) in fixed() {
            for expr in clauses.iter_mut().flat_map(|clause| clause.expressions_from(0)) {
                assign(expr, place, &Expr::new(Node::number(number), 0..0));
            }
        }
        let names =
            self.names.iter().zip(numbers).filter(|it| it.1.is_none()).map(|it| it.0.clone());
        let names: Vec<String> = names.collect();
        let mut specialiser = Specialiser::new(self.constants.clone(), self.parameters.clone());
        clauses = specialiser.clauses(clauses, names.len(), None);
        for target in clauses.iter_mut().flat_map(|clause| clause.result.iter_mut().flatten()) {
            if target.shape != Shape::Numbers
                || !fixed().all(|(place, number)| target.state.remove(place).word() == Some(number))
            {
                return None;
            }
        }
        let settings = fixed().map(|(place, number)| format!(" {} = {number}", self.names[place]));
        let line = format!("{} #{}", self.line, settings.collect::<String>());
        Some(Self::assemble(specialiser, line, self.form.clone(), names, clauses))
    }

    /// The sets of places that [`Program::fix`] may accept, the larger first: those that each move keeps or sets to a
    /// constant, and those that each keeps. Each leaves some place out.
    pub fn steady_places(&self) -> Vec<Vec<bool>> {
        let targets = || self.clauses.iter().flat_map(Clause::targets);
        let is_steady = |place: usize, may_set: bool| {
            targets().all(|target| match target.state[place].node {
                Node::Variable(index) => index == place,
                _ => may_set && target.state[place].word().is_some(),
            })
        };
        if self.has_rest() || targets().any(|target| target.shape != Shape::Numbers) {
            return Vec::new();
        }
        let mut masks = Vec::from([true, false].map(|may_set| {
            Vec::from_iter((0..self.arity()).map(|place| is_steady(place, may_set)))
        }));
        masks.dedup();
        masks.retain(|mask| mask.contains(&true) && mask.contains(&false));
        masks
    }

    /// If the only move takes from 1 up to some function of the heap, that function.
    pub fn greatest_take(&self) -> Option<Expr> {
        (self.is_heap() && !self.has_lists && !self.can_win())
            .then(|| greatest_take(&self.clauses))?
    }

    pub fn form(&self) -> &Arc<LoopForm> {
        &self.form
    }

    /// The names of the numbers of a state.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Those that give `win` come first. They have no parameters left.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// The rules on one line, with no comments and with each parameter as it was set.
    pub fn line(&self) -> &str {
        &self.line
    }

    /// The lists that no state affects.
    pub(crate) fn constants(&self) -> &[i64] {
        &self.constants
    }

    pub(crate) fn large_constants(&self) -> &[BigInt] {
        self.large_constants
            .get_or_init(|| self.constants.iter().map(|&word| word.into()).collect())
    }

    /// What is proved about the direction of the moves.
    pub fn descent(&self) -> &Descent {
        self.descent.get_or_init(|| {
            if self.has_rest() {
                Descent::default()
            } else {
                Descent::of(self.arity(), &self.clauses)
            }
        })
    }

    /// The built-in game that these rules spell out, if their syntax shows one.
    pub fn recognise(&self) -> Option<Known> {
        let is_plain = self.is_heap() && !self.has_lists && !self.can_win() && !self.repeats();
        is_plain.then(|| recognise(&self.clauses))?
    }

    /// The kinds that large states of the kind of `state` lead to, if the number at the place `size` is a size that the
    /// periodicity theorem covers.
    pub fn kinds(&self, state: &[i64], size: usize) -> Option<Kinds> {
        (!self.has_rest() && !self.can_win()).then(|| Kinds::of(&self.clauses, state, size))?
    }

    /// How many names a state has.
    pub fn arity(&self) -> usize {
        self.names.len()
    }

    /// Whether the last name stands for any further numbers, so that a state is of any length.
    pub fn has_rest(&self) -> bool {
        self.form.has_rest
    }

    /// Whether a state is one number.
    pub fn is_heap(&self) -> bool {
        self.arity() == 1 && !self.has_rest()
    }

    /// Whether a state may have `len` numbers.
    #[inline]
    pub fn fits(&self, len: usize) -> bool {
        if self.has_rest() { len + 1 >= self.arity() } else { len == self.arity() }
    }

    /// Whether any list is left that depends on the state, or is too long to write out.
    pub fn has_lists(&self) -> bool {
        self.has_lists
    }

    /// Whether some clause gives `win`, even one that the parameters rule out.
    pub fn can_win(&self) -> bool {
        self.form.clauses.first().is_some_and(|clause| clause.result.is_none())
    }

    /// Whether some clause has the form `list * k`, even one that the parameters rule out.
    pub fn repeats(&self) -> bool {
        self.form.clauses.iter().flat_map(Clause::targets).any(|target| target.copies.is_some())
    }

    /// Whether some clause can leave more than one part.
    pub fn splits(&self) -> bool {
        self.splits
    }

    /// Reads numbers in the names of the state and the parameters, with commas between them.
    pub fn expressions(&self, text: Text<'_>) -> Result<Vec<Expr>> {
        let mut expressions = self.form.expressions(text, &self.names)?;
        let mut specialiser = Specialiser::new(self.constants.clone(), self.parameters.clone());
        specialiser.longest = 1 << 16;
        for expr in &mut expressions {
            specialiser.simplify(expr, self.arity());
            if has_lists(expr) {
                let error = text
                    .slice(expr.span.clone())
                    .error("only lists of a fixed length can stand here");
                return Err(error.with_hint(
                    "loops and slices that depend on the state are for the rules themselves",
                ));
            }
        }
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

/// The default of a parameter. A list that has a number of over 63 bits is left as the way to make it.
fn evaluate(
    specialiser: &mut Specialiser,
    mut value: Expr,
    depth: u8,
    text: Text<'_>,
) -> Result<Expr> {
    let refuse = |(fault, part): (Fault, &Expr)| -> Error {
        let culprit = text.slice(part.span.clone());
        culprit.error(format!("{} {}", culprit.quoted(), complaint(fault).trim_end_matches(',')))
    };
    specialiser.simplify(&mut value, 0);
    let number = match specialiser.evaluate(&value, 0) {
        Err((Fault::Overflow, _)) => {
            let constants: Vec<BigInt> =
                specialiser.constants.iter().map(|&word| word.into()).collect();
            let mut machine = Machine::new(
                Lists::new(&constants, Vec::new()),
                &specialiser.primes,
                &mut specialiser.fuel,
            );
            Some(value.evaluate_in(&mut machine).map_err(refuse)?).filter(|_| depth == 0)
        }
        word => Some(word.map_err(refuse)?.into()),
    };
    Ok(number.map_or_else(
        || value.clone(),
        |number| Expr::new(Node::number(number), value.span.clone()),
    ))
}
