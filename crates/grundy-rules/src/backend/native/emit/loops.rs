//! Loops: of clauses, and of comprehensions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use grundy_core::expr::{Binary, Expr, Fold, Function, ListOp, Node};

use super::builder::{Emitter, MEMORY, Number};
use super::expression::hull;
use crate::analysis::Interval;
use crate::backend::native::frame::{MAX_WORK, Request, slot};
use crate::form::{Clause, NamedSequence, Qualifier, Source, has_lists};

/// Emits one turn. It may leave for the block that it is handed, which starts the next.
pub(super) type Body<'b, 'a> = dyn FnMut(&mut Emitter<'a>, Block) + 'b;

/// The most weight of a clause whose innermost loop is unrolled, and how often a turn is then written out: for a loop of
/// any length, and at most for a whole loop of constants.
const LIGHT: i64 = 64;
const UNROLLED: i64 = 4;
const WRITTEN_OUT: i128 = 24;

/// How a loop is to be run.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// About how many nanoseconds a turn takes, without any inner loop.
    pub(super) weight: i64,
    /// Whether it may well be left early, so that only the turns that are taken count as work.
    pub(super) may_stop: bool,
    /// Whether the lists that a turn makes are to be dropped after it.
    pub(super) drops_lists: bool,
    pub(super) is_ordered: bool,
    pub(super) is_backwards: bool,
    /// If its turns are light enough to be written out several times, how many variables the innermost one has.
    pub(super) innermost: Option<usize>,
}

/// The items of a range.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub(super) first: Number,
    pub(super) step: Number,
    /// Both are only of use if the count is positive.
    pub(super) last: Number,
    pub(super) count: Value,
}

pub(super) fn weight(expr: &Expr) -> i64 {
    let own = match &expr.node {
        Node::Binary(Binary::Divide | Binary::Remainder, pair) if pair[1].word().is_none() => 12,
        Node::Call(Function::Gcd | Function::Lcm, _) => 80,
        Node::List(..) => 16,
        Node::Call(..) => 4,
        _ => 0,
    };
    own + 1 + expr.operands().map(weight).sum::<i64>()
}

impl<'a> Emitter<'a> {
    /// Emits the qualifiers of `clause` from number `at` up to `end`, around `body`.
    pub(super) fn qualifiers(
        &mut self,
        clause: &Clause,
        span: std::ops::Range<usize>,
        manner: Manner,
        skip: Block,
        body: &mut Body<'_, 'a>,
    ) {
        let rest = span.start + 1..span.end;
        match clause.qualifiers[span].first() {
            None => body(self, skip),
            Some(Qualifier::If(condition)) => {
                self.test(condition, skip);
                self.qualifiers(clause, rest, manner, skip, body);
            }
            Some(Qualifier::For(items)) => {
                self.each(items.source(), manner, &mut |this, next| {
                    this.qualifiers(clause, rest.clone(), manner, next, body)
                });
            }
        }
    }

    /// The manner for the loops of `clause`.
    pub(super) fn manner(&self, clause: &Clause, may_stop: bool) -> Manner {
        let is_listing = |qualifier: &Qualifier| matches!(qualifier, Qualifier::For(items) if matches!(items.source(), Source::Named(..)));
        let drops_lists = clause.has_lists() || clause.qualifiers.iter().skip(1).any(is_listing);
        let is_counted = |expr: &&Expr| !matches!(expr.node, Node::Number(..));
        let weight =
            1 + clause.expressions().filter(is_counted).map(weight).sum::<i64>().min(1 << 16) / 16;
        let is_light = !drops_lists && clause.expressions().map(self::weight).sum::<i64>() <= LIGHT;
        let innermost = (is_light && self.program.clauses().len() <= 8)
            .then(|| self.program.arity() + clause.names.len());
        Manner { weight, may_stop, drops_lists, is_ordered: false, is_backwards: false, innermost }
    }

    /// Emits `body` with each item of `source` as the next variable.
    pub(super) fn each(&mut self, source: Source<'_>, manner: Manner, body: &mut Body<'_, 'a>) {
        let (array, len, range) = match source {
            Source::Range(ends) => {
                if let [Some(first), Some(bound), Some(1)] = [0, 1, 2].map(|end| ends[end].word())
                    && i128::from(bound) - i128::from(first) < WRITTEN_OUT
                    && manner.innermost == Some(self.variables.len() + 1)
                {
                    let amount = self.word(8 * manner.weight);
                    self.add_to(self.work, amount);
                    return (first..=bound).for_each(|item| {
                        let item = self.constant(item);
                        self.turn(item, manner, body);
                    });
                }
                let end = self.b.create_block();
                let range = self.range(ends, end);
                self.count(range, manner, body);
                return self.jump(end, end);
            }
            Source::Listed([only]) => {
                let item = self.value(only);
                return self.turn(item, Manner { drops_lists: false, ..manner }, body);
            }
            Source::Listed(items) => {
                match items.iter().map(Expr::word).collect::<Option<Vec<i64>>>() {
                    Some(words) => {
                        let (len, range) = (
                            self.constant(words.len() as i64),
                            words.iter().map(|&it| Interval::point(it)).reduce(Interval::hull),
                        );
                        (self.table(words), len, range)
                    }
                    None => {
                        let items = self.values(items);
                        (self.array(&items), self.constant(items.len() as i64), hull(&items))
                    }
                }
            }
            Source::Named(NamedSequence::Primes, bound) => {
                let bound = self.value(bound);
                let (count, range) = (
                    self.request(Request::Primes, &[bound.value]),
                    Interval::new(2, bound.range.high.max(2)),
                );
                return self.places(
                    Number::new(count, Some(Interval::new(0, u32::MAX))),
                    manner,
                    body,
                    |this, place| {
                        let primes = this.load(slot::PRIMES);
                        let address = this.address(primes, place, 2);
                        Number { value: this.b.ins().uload32(MEMORY, address, 0), range }
                    },
                );
            }
            Source::Named(named, argument) => {
                let argument = self.value(argument);
                if named == NamedSequence::Bits
                    || named == NamedSequence::Digits && !manner.is_ordered
                {
                    return self.peel(named, argument, manner, body);
                }
                let request = if manner.is_ordered {
                    Request::List(ListOp::Sequence(named))
                } else {
                    Request::Unordered(named)
                };
                let list = self.request(request, &[argument.value]);
                let (array, len, _) = self.open(Number::new(list, None));
                let (low, high) = if named == NamedSequence::Digits {
                    (0, 9)
                } else {
                    (1, argument.range.high.max(1))
                };
                (array, len, Some(Interval::new(low, high)))
            }
            Source::Partitions { whole: list, .. } | Source::Stored(list) => {
                let list = self.value(list);
                self.open(list)
            }
        };
        self.places(len, manner, body, |this, place| {
            let address = this.address(array, place, 3);
            Number::new(this.b.ins().load(I64, MEMORY, address, 0), range)
        });
    }

    /// A loop over the bits or the digits of `number`, from the lowest.
    fn peel(
        &mut self,
        named: NamedSequence,
        number: Number,
        manner: Manner,
        body: &mut Body<'_, 'a>,
    ) {
        let ([head, end], high) =
            ([(); 2].map(|()| self.b.create_block()), number.range.high.max(1));
        self.leave_when(
            number.value,
            IntCC::SignedLessThan,
            (named == NamedSequence::Bits).into(),
            end,
        );
        let (rest, amount) = (self.variable(number.value), self.word(8 * manner.weight));
        self.charge(amount);
        self.jump(head, head);
        let left = Number { value: self.b.use_var(rest), range: Interval::new(0, high) };
        let (item, next) = if named == NamedSequence::Bits {
            let less = self.b.ins().iadd_imm(left.value, -1);
            (
                Number {
                    value: self.b.ins().ctz(left.value),
                    range: Interval::new(0, high.ilog2()),
                },
                self.b.ins().band(left.value, less),
            )
        } else {
            let ten = self.constant(10);
            (
                self.binary(Binary::Remainder, left, ten, false),
                self.binary(Binary::Divide, left, ten, false).value,
            )
        };
        self.b.def_var(rest, next);
        self.turn(item, manner, body);
        self.leave_if(next, head);
        self.jump(end, end);
    }

    /// A loop over the `item` at each place below `len`.
    fn places(
        &mut self,
        len: Number,
        manner: Manner,
        body: &mut Body<'_, 'a>,
        item: impl Fn(&mut Self, Value) -> Number,
    ) {
        let (end, [first, step]) = (self.b.create_block(), [0, 1].map(|word| self.constant(word)));
        self.leave_when(len.value, IntCC::Equal, 0, end);
        let last = self.binary(Binary::Subtract, len, step, false);
        self.count(Range { first, step, last, count: len.value }, manner, &mut |this, next| {
            let place = this.variables.len() - 1;
            this.variables[place] = item(this, this.variables[place].value);
            body(this, next);
        });
        self.jump(end, end);
    }

    /// Evaluates the ends of a range, and leaves for the block `empty` if it has no item.
    pub(super) fn range(&mut self, ends: &[Expr], empty: Block) -> Range {
        let (first, bound, step) =
            (self.value(&ends[0]), self.value(&ends[1]), self.value(&ends[2]));
        let span = self.binary(Binary::Subtract, bound, first, false);
        let turns = self.binary(Binary::Divide, span, step, false);
        self.leave_when(turns.value, IntCC::SignedLessThan, 0, empty);
        if turns.range.high > MAX_WORK.into() {
            self.fail_when(turns.value, IntCC::SignedGreaterThan, MAX_WORK);
        }
        let gone = self.b.ins().imul(turns.value, step.value);
        let last = if step.range.as_point() == Some(1) {
            bound.value
        } else {
            self.b.ins().iadd(first.value, gone)
        };
        let range = match step.range {
            Interval { low: 0.., .. } => {
                Interval::new(first.range.low, bound.range.high.max(first.range.low))
            }
            _ => first.range.hull(bound.range),
        };
        Range {
            first,
            step,
            last: Number { value: last, range },
            count: self.b.ins().iadd_imm(turns.value, 1),
        }
    }

    /// A loop over a `range` that has an item.
    pub(super) fn count(
        &mut self,
        Range { first, step, last, count }: Range,
        manner: Manner,
        body: &mut Body<'_, 'a>,
    ) {
        let range = Interval::new(
            first.range.low.min(last.range.low),
            last.range.high.max(first.range.low),
        );
        let range = if step.range.low >= 0 { range } else { range.hull(first.range) };
        let amount = if manner.may_stop {
            self.word(0)
        } else {
            self.b.ins().imul_imm(count, manner.weight)
        };
        self.charge(amount);
        let (from, to, step) = if manner.is_backwards && !manner.is_ordered {
            (last.value, first.value, self.b.ins().ineg(step.value))
        } else {
            (first.value, last.value, step.value)
        };
        let (item, beyond, head) =
            (self.variable(from), self.b.ins().iadd(to, step), self.b.create_block());
        let end = self.b.create_block();
        if !manner.may_stop && manner.innermost == Some(self.variables.len() + 1) {
            let (many, odd) = (self.b.create_block(), self.b.ins().band_imm(count, UNROLLED - 1));
            let [rest, stride] =
                [self.b.ins().imul(odd, step), self.b.ins().imul_imm(step, UNROLLED)];
            let stop = self.b.ins().isub(beyond, rest);
            self.leave_when(count, IntCC::SignedLessThan, UNROLLED, head);
            self.jump(many, many);
            let start = self.b.use_var(item);
            for turn in 0..UNROLLED {
                let offset = self.b.ins().imul_imm(step, turn);
                let value = self.b.ins().iadd(start, offset);
                self.turn(Number { value, range }, manner, body);
            }
            let next = self.add_to(item, stride);
            let goes_on = self.b.ins().icmp(IntCC::NotEqual, next, stop);
            self.leave_if(goes_on, many);
            self.leave_when(odd, IntCC::Equal, 0, end);
        }
        self.jump(head, head);
        if manner.may_stop {
            let weight = self.word(manner.weight);
            if manner.weight > 4 {
                self.charge(weight)
            } else {
                self.add_to(self.work, weight);
            }
        }
        let value = self.b.use_var(item);
        self.turn(Number { value, range }, manner, body);
        let next = self.b.ins().iadd(value, step);
        self.b.def_var(item, next);
        let goes_on = self.b.ins().icmp(IntCC::NotEqual, next, beyond);
        self.leave_if(goes_on, head);
        self.jump(end, end);
    }

    fn turn(&mut self, item: Number, manner: Manner, body: &mut Body<'_, 'a>) {
        let (next, mark) =
            (self.b.create_block(), manner.drops_lists.then(|| self.load(slot::TOP)));
        self.variables.push(item);
        body(self, next);
        self.variables.pop();
        self.jump(next, next);
        mark.into_iter().for_each(|mark| self.store(slot::TOP, mark));
    }

    pub(super) fn fold(&mut self, fold: Fold, depth: u8, body: &Expr) -> Number {
        let (may_stop, weight) =
            (matches!(fold, Fold::Any | Fold::All), 1 + weight(body).min(1 << 16) / 16);
        let drops_lists = depth == 0 && body.operands().skip(1).any(has_lists);
        let manner = Manner {
            weight,
            may_stop,
            drops_lists,
            is_ordered: true,
            is_backwards: false,
            innermost: None,
        };
        let (start, zero) = (self.load(slot::PENDING), self.word(0));
        let (total, has_item, settled, mut range) =
            (self.variable(zero), self.variable(zero), self.b.create_block(), None);
        self.set(total, (fold == Fold::Any).into());
        self.produce(body, manner, settled, &mut |this, item| match fold {
            Fold::Collect => _ = this.request(Request::Push, &[item.value]),
            Fold::Any => this.leave_when(item.value, IntCC::NotEqual, 0, settled),
            Fold::All => this.leave_when(item.value, IntCC::Equal, 0, settled),
            Fold::Sum => {
                let sum = Number::new(this.b.use_var(total), None);
                let sum = this.binary(Binary::Add, sum, item, false);
                this.b.def_var(total, sum.value);
            }
            Fold::Min | Fold::Max => {
                let (best, has) = (this.b.use_var(total), this.b.use_var(has_item));
                let best = this.b.ins().select(has, best, item.value);
                let (a, b) = match depth.checked_sub(1) {
                    Some(items) => (
                        this.request(Request::List(ListOp::Compare(items)), &[item.value, best]),
                        zero,
                    ),
                    None => (item.value, best),
                };
                let how = if fold == Fold::Min {
                    IntCC::SignedLessThan
                } else {
                    IntCC::SignedGreaterThan
                };
                let is_better = this.b.ins().icmp(how, a, b);
                let best = this.b.ins().select(is_better, item.value, best);
                this.b.def_var(total, best);
                this.set(has_item, 1);
                range = Some(item.range);
            }
        });
        if may_stop {
            self.set(total, (fold == Fold::All).into());
        }
        self.jump(settled, settled);
        let (total, has_item) = (self.b.use_var(total), self.b.use_var(has_item));
        match fold {
            Fold::Collect => return Number::new(self.request(Request::Collect, &[start]), None),
            Fold::Min | Fold::Max => self.fail_when(has_item, IntCC::Equal, 0),
            _ => range = may_stop.then_some(Interval::TRUTH),
        }
        Number::new(total, range)
    }

    fn produce(
        &mut self,
        body: &Expr,
        manner: Manner,
        skip: Block,
        take: &mut dyn FnMut(&mut Self, Number),
    ) {
        match &body.node {
            Node::List(ListOp::For, parts) => {
                self.each(Source::of(&parts[0]), manner, &mut |this, next| {
                    this.produce(&parts[1], manner, next, take)
                })
            }
            Node::List(ListOp::Filter, parts) => {
                self.test(&parts[0], skip);
                self.produce(&parts[1], manner, skip, take);
            }
            _ => {
                let item = self.value(body);
                take(self, item);
            }
        }
    }
}
