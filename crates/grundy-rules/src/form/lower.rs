//! Syntax into the loop form.

use grundy_core::expr::{Expr, Lowering, Node};
use grundy_core::syntax::{Dialect, Form, Kind, Parser, Tree};
use grundy_core::text::Text;
use grundy_core::{Error, Result};

use super::{Clause, Items, LoopForm, NamedSequence, Qualifier, Target};
use crate::syntax::{ClauseSyntax, QualifierSyntax, SEQUENCE_HINT, Syntax, TargetSyntax};

pub(super) fn form(text: Text<'_>, syntax: Syntax<'_>) -> Result<LoopForm> {
    let names = Names { parameters: Vec::new(), variables: Vec::new() };
    let mut scope = Scope { text, lowering: Lowering::new(text), names };
    let mut parameters = Vec::new();
    for (name, default) in &syntax.parameters {
        let name = scope.names.fresh(*name)?;
        parameters.push((name.clone(), scope.number(default)?));
        scope.names.parameters.push(name);
    }
    for &name in &syntax.state {
        scope.declare(name)?;
    }
    let clauses = syntax.clauses.iter().map(|clause| scope.clause(clause));
    let mut clauses: Vec<Clause> = clauses.collect::<Result<_>>()?;
    clauses.sort_by_key(|clause| clause.result.is_some());
    Ok(LoopForm {
        text: text.as_str().to_owned(),
        file: text.span().file,
        line: syntax.line,
        parameters,
        names: scope.names.variables,
        clauses,
    })
}

/// Expressions with commas between them, which may use the given names.
pub(super) fn expressions(
    text: Text<'_>,
    parameters: Vec<String>,
    state: &[String],
) -> Result<Vec<Expr>> {
    let names = Names { parameters, variables: state.to_vec() };
    let (mut parser, mut trees) = (Parser::new(text, Dialect::Rules)?, Vec::new());
    while trees.is_empty() || parser.eat(",") {
        trees.push(parser.conditional()?);
    }
    if parser.peek().kind != Kind::End {
        return Err(parser.expected("an operator"));
    }
    Scope { text, lowering: Lowering::new(text), names }.numbers(&trees)
}

struct Names {
    parameters: Vec<String>,
    /// Those of the state, and then of the loops so far.
    variables: Vec<String>,
}

impl Names {
    fn all(&self) -> impl Iterator<Item = &String> {
        self.parameters.iter().chain(&self.variables)
    }

    fn fresh(&self, name: Text<'_>) -> Result<String> {
        if self.all().any(|used| used == name.as_str()) {
            return Err(name.error(format!("the name {} is already in use", name.quoted())));
        }
        Ok(name.as_str().to_owned())
    }

    fn meaning(&self, name: Text<'_>) -> Result<Node> {
        let place = |names: &[String]| names.iter().position(|known| known == name.as_str());
        let variable = place(&self.variables).map(Node::Variable);
        variable.or(place(&self.parameters).map(Node::Parameter)).ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: Text<'_>) -> Error {
        let known: Vec<String> = self.all().map(|name| format!("`{name}`")).collect();
        let advice = "`for` and `let` bring in others, from left to right";
        name.error(format!("{} is not defined here", name.quoted())).with_hint(match known.len() {
            0 => "a parameter may use only those before it".to_owned(),
            _ => format!("the names here are {}; {advice}", known.join(", ")),
        })
    }
}

struct Scope<'a> {
    text: Text<'a>,
    lowering: Lowering<'a>,
    names: Names,
}

impl Scope<'_> {
    fn declare(&mut self, name: Text<'_>) -> Result<()> {
        self.names.variables.push(self.names.fresh(name)?);
        Ok(())
    }

    fn number(&mut self, tree: &Tree) -> Result<Expr> {
        self.lowering.lower(tree, &|name| self.names.meaning(name))
    }

    fn numbers(&mut self, trees: &[Tree]) -> Result<Vec<Expr>> {
        trees.iter().map(|tree| self.number(tree)).collect()
    }

    fn clause(&mut self, clause: &ClauseSyntax<'_>) -> Result<Clause> {
        let arity = self.names.variables.len();
        let qualifiers = clause.qualifiers.iter().map(|qualifier| self.qualifier(qualifier));
        let qualifiers = qualifiers.collect::<Result<_>>()?;
        let mut target = |TargetSyntax { state, copies }: &TargetSyntax| {
            let state = self.numbers(state)?;
            Ok(Target { state, copies: copies.as_ref().map(|it| self.number(it)).transpose()? })
        };
        let result =
            clause.result.as_ref().map(|targets| targets.iter().map(&mut target).collect());
        let result = result.map_or(Ok(None), |targets: Result<_>| targets.map(Some))?;
        Ok(Clause { qualifiers, result, names: self.names.variables.split_off(arity) })
    }

    fn qualifier(&mut self, qualifier: &QualifierSyntax<'_>) -> Result<Qualifier> {
        let (name, items) = match qualifier {
            QualifierSyntax::If(condition) => return self.number(condition).map(Qualifier::If),
            QualifierSyntax::For { name, items } => (name, self.items(items)?),
            QualifierSyntax::Range { name, first, bound, step } => {
                let (first, bound) = (self.number(first)?, self.number(bound)?);
                let step = match step {
                    Some(step) => self.number(step)?,
                    None => Expr::new(Node::number(1), bound.span.clone()),
                };
                (name, Items::Range(Box::new([first, bound, step])))
            }
        };
        self.declare(*name)?;
        Ok(Qualifier::For(items))
    }

    fn items(&mut self, tree: &Tree) -> Result<Items> {
        let written = self.text.slice(tree.span.clone());
        let error = match &tree.form {
            Form::List(items) => return self.numbers(items).map(Items::List),
            Form::Call(name, arguments) => {
                let name = self.text.slice(name.clone());
                match (NamedSequence::called(&name), &arguments[..]) {
                    (Some(named), [argument]) => {
                        return Ok(Items::Of(named, self.number(argument)?));
                    }
                    (Some(_), _) => written.error(format!("{} takes one number", name.quoted())),
                    (None, _) => {
                        name.error(format!("there is no sequence called {}", name.quoted()))
                    }
                }
            }
            _ => written.error(format!("{} is not a sequence", written.quoted())),
        };
        Err(error.with_hint(SEQUENCE_HINT))
    }
}
