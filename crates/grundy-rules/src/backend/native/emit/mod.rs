//! The loop form as Cranelift's instructions.
//!
//! Each number carries the interval that it is known to lie in, and only what might then go wrong is tested. The code
//! reports no fault: it gives the state up, and leaves it to the walker.

mod arithmetic;
mod builder;
mod expression;
mod loops;
mod moves;
mod options;
mod sweep;

pub(super) use builder::{Emitted, Emitter};
pub(super) use options::{Tally, has_line};
pub(super) use sweep::Variant;

/// About how many steps of work it takes to compile `program`; `u64::MAX` if it is too large.
pub(crate) fn cost(program: &crate::Program) -> u64 {
    let is_counted = |expr: &&grundy_core::expr::Expr| expr.word().is_none();
    let expressions =
        program.clauses().iter().flat_map(|clause| clause.expressions()).filter(is_counted);
    let size = expressions.map(|expr| loops::weight(expr) as u64 + 8).sum::<u64>();
    if size > 50_000 { u64::MAX } else { (1 << 20) + (size << 13) }
}
