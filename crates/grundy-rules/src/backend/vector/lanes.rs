//! Evaluates an expression for a run of states at once, one state a lane.
//!
//! A value that is the same in all lanes, or rises evenly along them, is never written out. Any
//! other is a column with known bounds. Where the bounds rule out a fault, an operation is a plain
//! loop that the compiler vectorises; otherwise it is the checked operation, lane by lane.

use std::ops::Range;

use grundy_core::expr::{Binary, Comparison, Expr, Node, Unary};
use pulp::Arch;

pub(super) const WIDTH: usize = 512;

/// Runs `work`, which must be `#[inline(always)]`, compiled for the instructions of `arch`. The
/// bound makes it a true `FnOnce`; any other closure is called through a shim that may not inline.
#[inline(always)]
pub(super) fn vectorised<R>(arch: Arch, work: impl FnOnce() -> R) -> R {
    arch.dispatch(work)
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Lanes {
    Same(i64),
    /// Lane i holds `first + step * i`.
    Line {
        first: i64,
        step: i64,
    },
    /// The bounds hold across the span that it was computed for, in masked lanes too.
    Column {
        at: usize,
        low: i64,
        high: i64,
    },
}

/// The lanes that are being evaluated. The first and the last of the span are among them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Active {
    pub(super) start: usize,
    pub(super) end: usize,
    /// The column that holds 1 for each such lane and 0 for the others, if there are others.
    pub(super) mask: Option<usize>,
}

impl Active {
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.end
    }
}

impl Lanes {
    #[inline]
    pub(super) fn bounds(self, active: Active) -> (i64, i64) {
        match self {
            Self::Same(value) => (value, value),
            Self::Line { first, step } => {
                let (a, b) = (along(first, step, active.start), along(first, step, active.end - 1));
                (a.min(b), a.max(b))
            }
            Self::Column { low, high, .. } => (low, high),
        }
    }

    /// The value in lane 0 and the step, unless this is a column.
    #[inline]
    pub(super) fn line(self) -> Option<(i64, i64)> {
        match self {
            Self::Same(value) => Some((value, 0)),
            Self::Line { first, step } => Some((first, step)),
            Self::Column { .. } => None,
        }
    }
}

#[inline(always)]
fn along(first: i64, step: i64, lane: usize) -> i64 {
    first.wrapping_add(step.wrapping_mul(lane as i64))
}

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Column(pub [i64; WIDTH]);

pub(super) struct Machine {
    pub(super) arch: Arch,
    pub(super) columns: Vec<Column>,
    /// The columns from this one on are free. Set it back to free those made since.
    pub(super) top: usize,
    pub(super) variables: Vec<Lanes>,
    /// The lanes whose results mean nothing, as after a fault.
    pub(super) spoilt: [bool; WIDTH],
    /// Which of the first numbers are prime.
    pub(super) primality: Vec<bool>,
}

impl Machine {
    pub(super) fn new(arch: Arch) -> Self {
        Self {
            arch,
            columns: Vec::new(),
            top: 0,
            variables: Vec::new(),
            spoilt: [false; WIDTH],
            primality: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn evaluate(&mut self, expr: &Expr, active: Active) -> Lanes {
        match expr.node {
            Node::Number(_, Some(word)) => Lanes::Same(word),
            Node::Variable(index) => self.variables[index],
            _ => self.compound(expr, active),
        }
    }

    fn compound(&mut self, expr: &Expr, active: Active) -> Lanes {
        match &expr.node {
            Node::Number(..) | Node::Parameter(_) | Node::Variable(_) => self.spoil(active),
            Node::Unary(operator, operand) => {
                let a = self.evaluate(operand, active);
                match operator {
                    Unary::Negate => self.binary(Binary::Subtract, Lanes::Same(0), a, active),
                    Unary::Invert => self.binary(Binary::Subtract, Lanes::Same(-1), a, active),
                    Unary::Not => self.compare(Comparison::Equal, a, Lanes::Same(0), active),
                }
            }
            Node::Binary(operator, pair) => {
                let (a, b) = (self.evaluate(&pair[0], active), self.evaluate(&pair[1], active));
                self.binary(*operator, a, b, active)
            }
            Node::Compare(first, links) => {
                let left = self.evaluate(first, active);
                if let [(comparison, right)] = &links[..] {
                    let right = self.evaluate(right, active);
                    return self.compare(*comparison, left, right, active);
                }
                let holds = self.chain(left, links, active);
                self.merge(holds.map(|holds| (holds, Lanes::Same(1))), Lanes::Same(0), active)
            }
            Node::And(pair) | Node::Or(pair) => {
                let first = self.evaluate(&pair[0], active);
                let rest = self.narrow(active, first, matches!(expr.node, Node::And(_)));
                let second = rest.map(|rest| (rest, self.evaluate(&pair[1], rest)));
                self.merge(second, first, active)
            }
            Node::If(parts) => {
                let condition = self.evaluate(&parts[0], active);
                let mut result = Lanes::Same(0);
                for (branch, truth) in parts[1..].iter().zip([true, false]) {
                    let chosen = self.narrow(active, condition, truth);
                    let value = chosen.map(|chosen| (chosen, self.evaluate(branch, chosen)));
                    result = self.merge(value, result, active);
                }
                result
            }
            Node::Among(operands) => {
                let key = self.evaluate(&operands[0], active);
                operands[1..].iter().fold(Lanes::Same(0), |found, item| {
                    let item = self.evaluate(item, active);
                    let is_it = self.compare(Comparison::Equal, key, item, active);
                    self.binary(Binary::Or, found, is_it, active)
                })
            }
            // These states are left to the walker.
            Node::Item(..) | Node::List(..) => self.spoil(active),
            Node::Call(function, arguments) => {
                let first = self.evaluate(&arguments[0], active);
                if arguments.len() == 1 {
                    return self.call(*function, first, Lanes::Same(0), active);
                }
                arguments[1..].iter().fold(first, |a, b| {
                    let b = self.evaluate(b, active);
                    self.call(*function, a, b, active)
                })
            }
        }
    }

    /// The lanes in which `condition` holds.
    pub(super) fn filter(&mut self, condition: &Expr, active: Active) -> Option<Active> {
        match &condition.node {
            Node::And(pair) => pair.iter().try_fold(active, |rest, part| self.filter(part, rest)),
            Node::Compare(first, links) => {
                let left = self.evaluate(first, active);
                self.chain(left, links, active)
            }
            _ => {
                let value = self.evaluate(condition, active);
                self.narrow(active, value, true)
            }
        }
    }

    fn chain(
        &mut self,
        mut left: Lanes,
        links: &[(Comparison, Expr)],
        active: Active,
    ) -> Option<Active> {
        links.iter().try_fold(active, |rest, (comparison, right)| {
            let right = self.evaluate(right, rest);
            let left = std::mem::replace(&mut left, right);
            match (comparison, right) {
                (Comparison::Equal, Lanes::Same(0)) => self.narrow(rest, left, false),
                (Comparison::Unequal, Lanes::Same(0)) => self.narrow(rest, left, true),
                _ => {
                    let holds = self.compare(*comparison, left, right, rest);
                    self.narrow(rest, holds, true)
                }
            }
        })
    }

    /// The lanes in which `value` has the given truth.
    #[inline]
    pub(super) fn narrow(&mut self, active: Active, value: Lanes, truth: bool) -> Option<Active> {
        match value.bounds(active) {
            (0, 0) => (!truth).then_some(active),
            (1.., _) | (_, ..0) => truth.then_some(active),
            _ if truth => self.keep(active, value, |value| value != 0),
            _ => self.keep(active, value, |value| value == 0),
        }
    }

    /// The lanes in which `value` is at least `least`.
    #[inline]
    pub(super) fn at_least(&mut self, active: Active, value: Lanes, least: i64) -> Option<Active> {
        let (low, high) = value.bounds(active);
        match value {
            _ if low >= least => Some(active),
            _ if high < least => None,
            Lanes::Line { step, .. } if active.mask.is_none() => {
                let count = (high.abs_diff(least) / step.unsigned_abs()) as usize + 1;
                Some(if step > 0 {
                    Active { start: active.end - count, ..active }
                } else {
                    Active { end: active.start + count, ..active }
                })
            }
            _ => self.keep(active, value, move |value| value >= least),
        }
    }

    fn keep(&mut self, active: Active, value: Lanes, test: impl Fn(i64) -> bool) -> Option<Active> {
        match active.mask {
            None => self.map(value, active, (0, 1), |value| i64::from(test(value))),
            Some(at) => {
                let mask = Lanes::Column { at, low: 0, high: 1 };
                self.zip(value, mask, active, (0, 1), |value, mask| i64::from(test(value)) & mask)
            }
        };
        let at = self.top - 1;
        let kept = &self.columns[at].0[active.span()];
        vectorised(
            self.arch,
            #[inline(always)]
            || {
                // Each search looks at many lanes at once, and mostly ends with the first of them.
                let some = |lanes: &[i64]| lanes.iter().fold(0, |any, lane| any | lane) != 0;
                let all = |lanes: &[i64]| lanes.iter().fold(1, |all, lane| all & lane) != 0;
                let skipped = 32 * kept.chunks(32).position(some)?;
                let start = skipped + kept[skipped..].iter().position(|&lane| lane != 0)?;
                let end = kept.iter().rposition(|&lane| lane != 0)? + 1;
                let mask = (!kept[start..end].chunks(32).all(all)).then_some(at);
                Some(Active { start: active.start + start, end: active.start + end, mask })
            },
        )
    }

    /// The value of `chosen` in its lanes, and `otherwise` in the rest of `active`.
    pub(super) fn merge(
        &mut self,
        chosen: Option<(Active, Lanes)>,
        otherwise: Lanes,
        active: Active,
    ) -> Lanes {
        let Some((chosen, value)) = chosen else { return otherwise };
        if chosen.span() == active.span() && chosen.mask == active.mask {
            return value;
        }
        let (a, b) = (value.bounds(chosen), otherwise.bounds(active));
        let source = self.column(value, chosen);
        let merged = self.map(otherwise, active, (a.0.min(b.0), a.1.max(b.1)), |value| value);
        let (earlier, out) = self.columns.split_at_mut(self.top - 1);
        let (out, source) = (&mut out[0].0[chosen.span()], &earlier[source].0[chosen.span()]);
        let Some(mask) = chosen.mask.map(|mask| &earlier[mask].0[chosen.span()]) else {
            out.copy_from_slice(source);
            return merged;
        };
        vectorised(
            self.arch,
            #[inline(always)]
            || {
                for ((out, &value), &mask) in out.iter_mut().zip(source).zip(mask) {
                    *out ^= (*out ^ value) & mask.wrapping_neg();
                }
            },
        );
        merged
    }

    #[inline]
    pub(super) fn is_active(&self, active: Active, lane: usize) -> bool {
        active.mask.is_none_or(|mask| self.columns[mask].0[lane] != 0)
    }

    #[inline]
    pub(super) fn get(&self, value: Lanes, lane: usize) -> i64 {
        match value {
            Lanes::Same(value) => value,
            Lanes::Line { first, step } => along(first, step, lane),
            Lanes::Column { at, .. } => self.columns[at].0[lane],
        }
    }

    /// Gives up on the active lanes.
    #[cold]
    pub(super) fn spoil(&mut self, active: Active) -> Lanes {
        for lane in active.span() {
            self.spoilt[lane] |= self.is_active(active, lane);
        }
        Lanes::Same(0)
    }

    /// A new column, with anything in it.
    #[inline]
    pub(super) fn fresh(&mut self) -> usize {
        if self.top == self.columns.len() {
            self.columns.push(Column([0; WIDTH]));
        }
        self.top += 1;
        self.top - 1
    }

    /// A column that holds `value`, written out if need be.
    pub(super) fn column(&mut self, value: Lanes, active: Active) -> usize {
        if let Lanes::Column { at, .. } = value {
            return at;
        }
        self.map(value, active, value.bounds(active), |value| value);
        self.top - 1
    }

    /// Applies `operation` across the span. The result, the newest column, must lie in the bounds.
    #[inline]
    pub(super) fn map(
        &mut self,
        a: Lanes,
        active: Active,
        (low, high): (i64, i64),
        operation: impl Fn(i64) -> i64,
    ) -> Lanes {
        if let Some((first, step)) = a.line() {
            let at = self.fresh();
            let out = &mut self.columns[at].0[active.span()];
            vectorised(
                self.arch,
                #[inline(always)]
                move || {
                    let mut next = along(first, step, active.start);
                    for out in out {
                        *out = operation(next);
                        next = next.wrapping_add(step);
                    }
                },
            );
            return Lanes::Column { at, low, high };
        }
        let (Lanes::Column { at: a, .. }, at) = (a, self.fresh()) else {
            unreachable!("it is no line")
        };
        let (earlier, out) = self.columns.split_at_mut(at);
        let (out, a) = (&mut out[0].0[active.span()], &earlier[a].0[active.span()]);
        vectorised(
            self.arch,
            #[inline(always)]
            move || {
                for (out, &a) in out.iter_mut().zip(a) {
                    *out = operation(a);
                }
            },
        );
        Lanes::Column { at, low, high }
    }

    /// As [`Machine::map`], with two operands.
    pub(super) fn zip(
        &mut self,
        a: Lanes,
        b: Lanes,
        active: Active,
        (low, high): (i64, i64),
        operation: impl Fn(i64, i64) -> i64,
    ) -> Lanes {
        if let Lanes::Same(b) = b {
            return self.map(a, active, (low, high), move |a| operation(a, b));
        }
        let (a, b, at) = (self.column(a, active), self.column(b, active), self.fresh());
        let (earlier, out) = self.columns.split_at_mut(at);
        let (a, b) = (&earlier[a].0[active.span()], &earlier[b].0[active.span()]);
        let out = &mut out[0].0[active.span()];
        vectorised(
            self.arch,
            #[inline(always)]
            move || {
                for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                    *out = operation(a, b);
                }
            },
        );
        Lanes::Column { at, low, high }
    }
}
