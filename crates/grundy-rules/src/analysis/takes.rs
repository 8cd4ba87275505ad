//! Rules in which the size of a heap limits what may be taken from it.

use grundy_core::expr::{Binary, Expr, Function, Node};

use crate::form::{Clause, Items, Qualifier};

/// F, for rules of one heap that are `n-k for k in 1..F`, or `y for y in n-F..n-1`.
pub(crate) fn greatest_take(clauses: &[Clause]) -> Option<Expr> {
    let [clause] = clauses else { return None };
    let ([Qualifier::For(Items::Range(ends))], [target]) =
        (&clause.qualifiers[..], clause.targets())
    else {
        return None;
    };
    let is =
        |expr: &Expr, variable| matches!(expr.node, Node::Variable(index) if index == variable);
    let less_than_heap = |expr: &'_ Expr| match &expr.node {
        Node::Binary(Binary::Subtract, pair) if is(&pair[0], 0) => Some(pair[1].clone()),
        _ => None,
    };
    let [first, bound, step] = &**ends;
    (step.word() == Some(1) && target.copies.is_none()).then_some(())?;
    if is(&target.state[0], 1) && less_than_heap(bound)?.word() == Some(1) {
        let pair = Box::new([Expr::new(Node::Variable(0), first.span.clone()), first.clone()]);
        return less_than_heap(first)
            .or(Some(Expr::new(Node::Binary(Binary::Subtract, pair), first.span.clone())));
    }
    (is(&less_than_heap(&target.state[0])?, 1) && first.word() == Some(1)).then_some(())?;
    // No more than the heap can be taken in any case.
    Some(match &bound.node {
        Node::Call(Function::Min, both) if both.len() == 2 && both.iter().any(|it| is(it, 0)) => {
            both[usize::from(is(&both[0], 0))].clone()
        }
        _ => bound.clone(),
    })
}
