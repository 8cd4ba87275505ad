//! The ranges of expressions inside a clause, from the linear inequalities that hold there.
//!
//! A part that is not affine becomes a new unknown, with whatever inequalities are true of it.
//! Bounds are then proved by the elimination of Fourier and Motzkin.

use grundy_core::expr::{Binary, Comparison, Expr, Function, Node};

use super::affine::Affine;
use crate::form::{Items, NamedSequence, Qualifier};

/// Elimination gives up on more inequalities than this.
const MAX_INEQUALITIES: usize = 200;

#[derive(Clone)]
pub(super) struct Ranges {
    /// The form of each variable in scope.
    variables: Vec<Affine>,
    /// Each of these is at least 0.
    inequalities: Vec<Affine>,
    unknowns: usize,
}

impl Ranges {
    /// At the start of a clause, where the numbers of the state are the first unknowns.
    pub(super) fn new(arity: usize) -> Self {
        let variables: Vec<Affine> = (0..arity).map(Affine::unknown).collect();
        Self { inequalities: variables.clone(), variables, unknowns: arity }
    }

    /// Adds what holds after `qualifier`.
    pub(super) fn enter(&mut self, qualifier: &Qualifier) {
        match qualifier {
            Qualifier::If(condition) => self.assume(condition),
            Qualifier::For(items) => {
                let item = self.fresh();
                self.bound_item(&item, items);
                self.variables.push(item);
            }
        }
    }

    /// Adds that `low + gap <= high`.
    pub(super) fn order(&mut self, low: &Affine, gap: i64, high: &Affine) {
        let room = high.plus(-1, low).and_then(|room| room.shifted(-gap));
        self.inequalities.extend(room.map(Affine::tightened));
    }

    /// Whether `form` is proved to be at least `least`.
    pub(super) fn is_at_least(&self, form: &Affine, least: i64) -> bool {
        let Some(denial) = form.times(-1).and_then(|form| form.shifted(least - 1)) else {
            return false;
        };
        let mut system = [&self.inequalities[..], &[denial.tightened()]].concat();
        for unknown in (0..self.unknowns).rev() {
            let lower: Vec<_> = system.extract_if(.., |it| it.coefficient(unknown) > 0).collect();
            let upper: Vec<_> = system.extract_if(.., |it| it.coefficient(unknown) < 0).collect();
            if system.len() + lower.len() * upper.len() > MAX_INEQUALITIES {
                return false;
            }
            for (low, high) in lower.iter().flat_map(|low| upper.iter().map(move |it| (low, it))) {
                let scaled = low.times(-high.coefficient(unknown));
                let sum = scaled.and_then(|scaled| scaled.plus(low.coefficient(unknown), high));
                system.extend(sum.map(Affine::tightened).filter(|sum| !system.contains(sum)));
            }
        }
        system.iter().any(|left| left.constant < 0)
    }

    /// The least number that `form` is proved to be at most, if one below 2^40 is.
    pub(super) fn ceiling(&self, form: &Affine) -> Option<i64> {
        let opposite = form.times(-1)?;
        let holds = |most: i64| self.is_at_least(&opposite, -most);
        let (mut low, mut high) = (-1, Some(1 << 39).filter(|&most| holds(most))?);
        while high - low > 1 {
            let middle = (low + high) / 2;
            *(if holds(middle) { &mut high } else { &mut low }) = middle;
        }
        Some(high)
    }

    /// The form of an expression that is evaluated here without a fault.
    pub(super) fn form(&mut self, expr: &Expr) -> Affine {
        // Past this many unknowns nothing more is learnt, which bounds the work.
        if self.unknowns > MAX_INEQUALITIES {
            return self.fresh();
        }
        let form = Affine::of(expr, &mut |part| Some(self.opaque(part)));
        form.unwrap_or_else(|| self.fresh())
    }

    fn fresh(&mut self) -> Affine {
        self.unknowns += 1;
        Affine::unknown(self.unknowns - 1)
    }

    fn at_least(&mut self, form: &Affine, least: i64) {
        self.order(&Affine::default(), least, form);
    }

    /// The operands of `and`, `or` and `if` may not be evaluated, so nothing is learnt from them.
    fn opaque(&mut self, expr: &Expr) -> Affine {
        if let Node::Variable(index) = expr.node {
            return self.variables[index].clone();
        }
        let own = self.fresh();
        match &expr.node {
            Node::Binary(operator, pair) => {
                let (a, b) = (self.form(&pair[0]), self.form(&pair[1]));
                self.bound_operation(&own, *operator, &a, &b);
            }
            Node::Call(function, arguments) => {
                let arguments: Vec<Affine> = arguments.iter().map(|it| self.form(it)).collect();
                self.bound_call(&own, *function, &arguments);
            }
            _ => {}
        }
        own
    }

    fn bound_operation(&mut self, own: &Affine, operator: Binary, a: &Affine, b: &Affine) {
        let divisor = match (operator, b.as_constant()) {
            (Binary::Divide, Some(divisor @ 1..)) => Some(divisor),
            (Binary::ShiftRight, Some(places @ 0..32)) => Some(1 << places),
            _ => None,
        };
        if let Some((divisor, whole)) = divisor.and_then(|it| Some((it, own.times(it)?))) {
            self.order(&whole, 0, a);
            return self.order(a, 1 - divisor, &whole);
        }
        let floor = |form| (0..=2).rfind(|&least| self.is_at_least(form, least)).unwrap_or(-1);
        let (low_a, low_b) = (floor(a), floor(b));
        if low_a >= 0 && low_b >= 0 && operator != Binary::Subtract {
            self.at_least(own, 0);
        }
        match operator {
            Binary::Remainder if low_b >= 0 => {
                self.at_least(own, 0);
                self.order(own, 1, b);
            }
            Binary::Divide if low_a >= 0 && low_b >= 0 => {
                self.order(own, i64::from(low_a > 0 && low_b > 1), a);
            }
            Binary::Multiply if low_a > 0 && low_b > 0 => self.order(a, 0, own),
            Binary::Power | Binary::ShiftLeft if low_a > 0 => self.at_least(own, 1),
            Binary::And if low_a >= 0 => self.order(own, 0, a),
            _ => {}
        }
    }

    fn bound_call(&mut self, own: &Affine, function: Function, arguments: &[Affine]) {
        match function {
            Function::Min => arguments.iter().for_each(|argument| self.order(own, 0, argument)),
            Function::Max => arguments.iter().for_each(|argument| self.order(argument, 0, own)),
            Function::Beatty => {}
            _ => self.at_least(own, 0),
        }
        if matches!(function, Function::Isqrt | Function::Iroot | Function::Ilog) {
            self.order(own, i64::from(function == Function::Ilog), &arguments[0]);
        }
    }

    fn bound_item(&mut self, item: &Affine, items: &Items) {
        match items {
            Items::Range(ends) => {
                let [first, bound, step] = ends.each_ref().map(|end| self.form(end));
                let (low, high) = match step.as_constant() {
                    Some(..0) => (bound, first),
                    _ if self.is_at_least(&step, 0) => (first, bound),
                    _ => return,
                };
                self.order(&low, 0, item);
                self.order(item, 0, &high);
            }
            Items::List(items) => {
                let word = |item: &Expr| Affine::of(item, &mut |_| None)?.as_constant();
                let words: Vec<i64> =
                    items.iter().map(word).collect::<Option<_>>().unwrap_or_default();
                if let Some((&low, &high)) = words.iter().min().zip(words.iter().max()) {
                    self.at_least(item, low);
                    self.order(item, -high, &Affine::default());
                }
            }
            Items::Each(_) => {}
            Items::Of(sequence, argument) => {
                let (least, gap) = match sequence {
                    NamedSequence::Divisors => (1, 0),
                    NamedSequence::PrimeFactors | NamedSequence::Primes => (2, 0),
                    NamedSequence::Digits => (0, 0),
                    NamedSequence::Bits => (0, 1),
                };
                let argument = self.form(argument);
                self.at_least(item, least);
                self.order(item, gap, &argument);
            }
        }
    }

    fn assume(&mut self, condition: &Expr) {
        match &condition.node {
            Node::And(pair) => pair.iter().for_each(|part| self.assume(part)),
            Node::Compare(first, links) => {
                let mut left = self.form(first);
                for (comparison, right) in links {
                    let right = self.form(right);
                    self.compare(&left, *comparison, &right);
                    left = right;
                }
            }
            _ => {
                let value = self.form(condition);
                self.compare(&value, Comparison::Unequal, &Affine::default());
            }
        }
    }

    fn compare(&mut self, a: &Affine, comparison: Comparison, b: &Affine) {
        let is_at_most = |a: &Affine, b: &Affine| {
            b.plus(-1, a).is_some_and(|difference| self.is_at_least(&difference, 0))
        };
        match comparison {
            Comparison::Less => self.order(a, 1, b),
            Comparison::AtMost => self.order(a, 0, b),
            Comparison::Greater => self.order(b, 1, a),
            Comparison::AtLeast => self.order(b, 0, a),
            Comparison::Equal => {
                [(a, b), (b, a)].into_iter().for_each(|(a, b)| self.order(a, 0, b))
            }
            Comparison::Unequal if is_at_most(a, b) => self.order(a, 1, b),
            Comparison::Unequal if is_at_most(b, a) => self.order(b, 1, a),
            Comparison::Unequal => {}
        }
    }
}
