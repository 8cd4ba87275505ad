//! Syntax into the loop form.

use grundy_core::Result;
use grundy_core::expr::Expr;
use grundy_core::syntax::{Dialect, Kind, Parser, Tree};
use grundy_core::text::Text;

use super::results::Results;
use super::scope::{Scope, Type};
use super::values::Step;
use super::{Clause, Items, LoopForm, Parameter, Qualifier};
use crate::syntax::{ClauseSyntax, State, Syntax};

pub(super) fn form<'a>(text: Text<'a>, syntax: &'a Syntax<'a>) -> Result<LoopForm> {
    let (mut scope, mut definitions) = (Scope::new(text), Vec::new());
    for definition in &syntax.definitions {
        let parameter = definition.arguments.is_none().then_some(scope.parameters.len());
        definitions.push((definition.line.clone(), parameter));
        if parameter.is_none() {
            scope.define(definition)?;
            continue;
        }
        let (name, default) = (scope.fresh(definition.name)?, scope.value(&definition.body)?);
        scope.parameters.push(Parameter { name, depth: default.ty.depth, default: default.expr });
    }
    let State { names, has_rest } = &syntax.state;
    for (place, &name) in names.iter().enumerate() {
        let depth = u8::from(*has_rest && place + 1 == names.len());
        scope.variables.push((scope.fresh(name)?, Type::exactly(depth)));
    }
    let clauses = syntax.clauses.iter().map(|each| clause(&mut scope, &syntax.state, each));
    let mut clauses: Vec<Clause> = clauses.collect::<Result<_>>()?;
    clauses.sort_by_key(|clause| clause.result.is_some());
    Ok(LoopForm {
        text: text.as_str().to_owned(),
        file: text.span().file,
        line: syntax.line.clone(),
        definitions,
        parameters: scope.parameters,
        names: scope.variables.into_iter().map(|variable| variable.0).collect(),
        has_rest: *has_rest,
        clauses,
    })
}

fn clause(scope: &mut Scope<'_>, state: &State<'_>, clause: &ClauseSyntax) -> Result<Clause> {
    let qualifier = |step| match step {
        Step::If(condition) => Qualifier::If(condition),
        Step::For(list) => Qualifier::For(Items::of(list)),
    };
    let qualifiers = scope.steps(&clause.qualifiers, false)?.into_iter().map(qualifier).collect();
    let result =
        clause.result.as_ref().map(|tree| Results { scope, state }.targets(tree)).transpose()?;
    let loops = scope.variables.drain(state.names.len()..);
    let names = loops.map(|(name, ty)| if ty.depth == 0 { name } else { String::new() }).collect();
    Ok(Clause { qualifiers, result, names })
}

/// Numbers with commas between them, which may use the given names.
pub(super) fn expressions(
    text: Text<'_>,
    parameters: &[Parameter],
    state: &[String],
) -> Result<Vec<Expr>> {
    let (trees, mut scope) = (trees(text)?, Scope::new(text));
    scope.parameters = parameters.to_vec();
    scope.variables = state.iter().map(|name| (name.clone(), Type::NUMBER)).collect();
    scope.numbers(&trees)
}

/// One value, or a list of several with commas between them, and how deeply it nests. Each name has its own depth.
pub(crate) fn value(text: Text<'_>, names: &[(String, u8)]) -> Result<(Expr, u8)> {
    let (trees, mut scope) = (trees(text)?, Scope::new(text));
    scope.variables =
        names.iter().map(|(name, depth)| (name.clone(), Type::exactly(*depth))).collect();
    let value = match &trees[..] {
        [only] => scope.value(only),
        _ => scope
            .list(&trees, &(0..text.len()))
            .and_then(|(node, ty)| scope.build(node, ty, &(0..text.len()))),
    }?;
    Ok((value.expr, value.ty.depth))
}

fn trees(text: Text<'_>) -> Result<Vec<Tree>> {
    let (mut parser, mut trees) = (Parser::new(text, Dialect::Rules)?, Vec::new());
    while trees.is_empty() || parser.eat(",") {
        trees.push(parser.conditional()?);
    }
    if parser.peek().kind == Kind::End { Ok(trees) } else { Err(parser.expected("an operator")) }
}
