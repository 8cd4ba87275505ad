//! The loop form: rules as loops and conditions around a result, with every name resolved.

mod calls;
mod lower;
mod results;
mod scope;
mod values;

use grundy_core::Result;
use grundy_core::expr::{Expr, Fault, ListOp, Node};
pub use grundy_core::number::sequences::NamedSequence;
use grundy_core::text::Text;
pub(crate) use lower::value;

/// In its expressions, the variables of the state are numbered first and those of loops after.
pub struct LoopForm {
    text: String,
    /// The file that holds the text, if one does.
    file: Option<String>,
    /// The state and the clauses on one line, with no comments.
    pub(crate) line: String,
    /// Each `let` on one line, and which parameter it defines, unless it is a function.
    pub(crate) definitions: Vec<(String, Option<usize>)>,
    /// Each may use those before it.
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) names: Vec<String>,
    /// Whether the last name is a list, of any further numbers.
    pub(crate) has_rest: bool,
    /// Those that give `win` come first.
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Clone)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    /// 0 for a number, 1 for a list of numbers, and so on.
    pub(crate) depth: u8,
    pub(crate) default: Expr,
}

#[derive(Clone)]
pub struct Clause {
    pub qualifiers: Vec<Qualifier>,
    /// The parts that the move leaves, or `None` for `win`.
    pub result: Option<Vec<Target>>,
    /// The variables of the loops. One that holds a list has an empty name here.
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
    /// The items of any other list.
    Each(Expr),
}

#[derive(Clone)]
pub struct Target {
    pub shape: Shape,
    pub state: Vec<Expr>,
    pub copies: Option<Expr>,
}

/// What the expressions of a [`Target`] are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// The numbers of one state.
    Numbers,
    /// One list, of the numbers of one state.
    List,
    /// One list, of states.
    Parts,
}

/// What a loop of a clause or of a comprehension runs over. Only the last is ever kept in memory whole.
#[derive(Clone, Copy)]
pub(crate) enum Source<'e> {
    Range(&'e [Expr]),
    Listed(&'e [Expr]),
    Named(NamedSequence, &'e Expr),
    Partitions { are_distinct: bool, arguments: &'e [Expr], whole: &'e Expr },
    Stored(&'e Expr),
}

impl<'e> Source<'e> {
    pub(crate) fn of(list: &'e Expr) -> Self {
        match &list.node {
            Node::List(ListOp::Range, ends) => Self::Range(ends),
            Node::List(ListOp::Make, items) => Self::Listed(items),
            Node::List(ListOp::Sequence(named), argument) => Self::Named(*named, &argument[0]),
            &Node::List(ListOp::Partitions { are_distinct }, ref arguments) => {
                Self::Partitions { are_distinct, arguments, whole: list }
            }
            _ => Self::Stored(list),
        }
    }
}

impl Items {
    pub(crate) fn of(list: Expr) -> Self {
        match Source::of(&list) {
            Source::Range([first, bound, step]) => {
                Self::Range(Box::new([first, bound, step].map(Expr::clone)))
            }
            Source::Listed(items) => Self::List(items.to_vec()),
            Source::Named(named, argument) => Self::Of(named, argument.clone()),
            _ => Self::Each(list),
        }
    }

    pub(crate) fn source(&self) -> Source<'_> {
        match self {
            Self::Range(ends) => Source::Range(&**ends),
            Self::List(items) => Source::Listed(items),
            Self::Of(named, argument) => Source::Named(*named, argument),
            Self::Each(list) => Source::of(list),
        }
    }
}

impl LoopForm {
    pub fn read(text: Text<'_>) -> Result<Self> {
        lower::form(text, &crate::syntax::read(text)?)
    }

    pub(crate) fn expressions(&self, text: Text<'_>, state: &[String]) -> Result<Vec<Expr>> {
        lower::expressions(text, &self.parameters, state)
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.name.as_str())
    }

    pub(crate) fn text(&self) -> Text<'_> {
        Text::in_file(&self.text, self.file.as_deref())
    }
}

impl Qualifier {
    pub fn expressions(&self) -> &[Expr] {
        match self {
            Self::If(expr) | Self::For(Items::Of(_, expr) | Items::Each(expr)) => {
                std::slice::from_ref(expr)
            }
            Self::For(Items::Range(ends)) => &**ends,
            Self::For(Items::List(items)) => items,
        }
    }

    pub(crate) fn expressions_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::If(expr) | Self::For(Items::Of(_, expr) | Items::Each(expr)) => {
                std::slice::from_mut(expr)
            }
            Self::For(Items::Range(ends)) => &mut **ends,
            Self::For(Items::List(items)) => items,
        }
    }
}

impl Clause {
    pub(crate) fn targets(&self) -> &[Target] {
        self.result.as_deref().unwrap_or_default()
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let results =
            self.targets().iter().flat_map(|target| target.state.iter().chain(&target.copies));
        self.qualifiers.iter().flat_map(Qualifier::expressions).chain(results)
    }

    /// The expressions from qualifier number `at` on.
    pub(crate) fn expressions_from(&mut self, at: usize) -> impl Iterator<Item = &mut Expr> {
        let targets = self.result.iter_mut().flatten();
        let results = targets.flat_map(|target| target.state.iter_mut().chain(&mut target.copies));
        self.qualifiers[at..].iter_mut().flat_map(Qualifier::expressions_mut).chain(results)
    }

    /// Whether it keeps a list while it runs.
    pub(crate) fn has_lists(&self) -> bool {
        self.qualifiers.iter().any(|qualifier| matches!(qualifier, Qualifier::For(Items::Each(_))))
            || self.targets().iter().any(|target| target.shape != Shape::Numbers)
            || self.expressions().any(has_lists)
    }
}

pub(crate) fn has_lists(expr: &Expr) -> bool {
    expr.has(&|node| matches!(node, Node::List(..)))
}

/// The words that complete a sentence about the expression at fault.
pub fn complaint(fault: Fault) -> &'static str {
    match fault {
        Fault::Overflow => "is too large to compute",
        Fault::Undefined(why) => why,
    }
}
