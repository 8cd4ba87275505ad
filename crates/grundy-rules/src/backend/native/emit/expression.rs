//! Expressions, as values and as branches.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use grundy_core::expr::{Binary, Comparison, Expr, Function, ListOp, Node, Order, Unary};

use super::builder::{Emitter, MEMORY, Number};
use crate::analysis::Interval;
use crate::backend::native::frame::{Request, slot};

fn code(comparison: Comparison) -> IntCC {
    match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::Unequal => IntCC::NotEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::AtMost => IntCC::SignedLessThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::AtLeast => IntCC::SignedGreaterThanOrEqual,
    }
}

pub(super) fn hull(numbers: &[Number]) -> Option<Interval> {
    numbers.iter().map(|number| number.range).reduce(Interval::hull)
}

impl Emitter<'_> {
    pub(super) fn values(&mut self, exprs: &[Expr]) -> Vec<Number> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Inside a loop, an argument is likely to come again at other states.
    fn is_in_loop(&self) -> bool {
        self.variables.len() > self.program.arity() || self.program.arity() > 1
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Number {
        match &expr.node {
            Node::Number(_, Some(word)) => self.constant(*word),
            Node::Number(_, None) | Node::Parameter(_) => self.give_up(),
            Node::Variable(index) => self.variables[*index],
            Node::Unary(operator @ (Unary::Negate | Unary::Invert), operand) => {
                let (operand, from) =
                    (self.value(operand), self.constant(-i64::from(*operator == Unary::Invert)));
                self.binary(Binary::Subtract, from, operand, false)
            }
            Node::Unary(Unary::Not, operand) => {
                let operand = self.value(operand);
                let is_zero = self.b.ins().icmp_imm(IntCC::Equal, operand.value, 0);
                self.truth(is_zero)
            }
            Node::Binary(operator, pair) => {
                let (a, b) = (self.value(&pair[0]), self.value(&pair[1]));
                self.binary(*operator, a, b, self.is_in_loop())
            }
            Node::Compare(first, links) if links.len() == 1 => {
                let (a, b) = (self.value(first), self.value(&links[0].1));
                let holds = self.b.ins().icmp(code(links[0].0), a.value, b.value);
                self.truth(holds)
            }
            Node::Compare(..) => self.choose(
                |this, no| this.test(expr, no),
                |this| this.constant(1),
                |this| this.constant(0),
            ),
            Node::And(pair) | Node::Or(pair) => {
                let first = self.value(&pair[0]);
                let stops =
                    if matches!(expr.node, Node::And(_)) { IntCC::Equal } else { IntCC::NotEqual };
                self.choose(
                    |this, no| this.leave_when(first.value, stops, 0, no),
                    |this| this.value(&pair[1]),
                    |_| first,
                )
            }
            Node::If(parts) => self.choose(
                |this, no| this.test(&parts[0], no),
                |this| this.value(&parts[1]),
                |this| this.value(&parts[2]),
            ),
            Node::Call(function, arguments) => {
                let mut arguments = self.values(arguments);
                if arguments.len() == 1 {
                    arguments.push(self.constant(0));
                }
                let repeats = self.is_in_loop();
                arguments[1..]
                    .iter()
                    .fold(arguments[0], |a, &b| self.call(*function, a, b, repeats))
            }
            Node::Among(operands) => self.among(operands),
            Node::Item(order, operands) => self.item(*order, operands),
            Node::List(operation, operands) => self.list(*operation, operands),
        }
    }

    fn give_up(&mut self) -> Number {
        let zero = self.constant(0);
        self.fail_when(zero.value, IntCC::Equal, 0);
        zero
    }

    fn truth(&mut self, holds: Value) -> Number {
        Number { value: self.b.ins().uextend(I64, holds), range: Interval::TRUTH }
    }

    /// What `then` gives, or what `otherwise` gives if `test` leaves for the block that it is handed.
    fn choose(
        &mut self,
        test: impl FnOnce(&mut Self, Block),
        then: impl FnOnce(&mut Self) -> Number,
        otherwise: impl FnOnce(&mut Self) -> Number,
    ) -> Number {
        let (no, end) = (self.b.create_block(), self.b.create_block());
        test(self, no);
        let first = then(self);
        let result = self.variable(first.value);
        self.jump(end, no);
        let second = otherwise(self);
        self.b.def_var(result, second.value);
        self.jump(end, end);
        Number { value: self.b.use_var(result), range: first.range.hull(second.range) }
    }

    /// Leaves for the block `no` unless `condition` holds.
    pub(super) fn test(&mut self, condition: &Expr, no: Block) {
        self.branch(condition, false, no);
    }

    /// Leaves for `block` if the truth of `condition` is `when`.
    fn branch(&mut self, condition: &Expr, when: bool, block: Block) {
        let is_all = match &condition.node {
            Node::Unary(Unary::Not, operand) => return self.branch(operand, !when, block),
            Node::Compare(first, links) => match links[..] {
                [(how @ (Comparison::Equal | Comparison::Unequal), ref zero)]
                    if zero.word() == Some(0) =>
                {
                    return self.branch(first, when == (how == Comparison::Unequal), block);
                }
                _ => true,
            },
            Node::And(_) => true,
            Node::Or(_) => false,
            node => {
                let value = match node {
                    Node::Binary(Binary::Remainder, pair) => {
                        let (a, b) = (self.value(&pair[0]), self.value(&pair[1]));
                        if let Some(divides) = self.divides(a, b) {
                            return self.leave_on(divides, !when, block);
                        }
                        self.binary(Binary::Remainder, a, b, false)
                    }
                    _ => self.value(condition),
                };
                return self.leave_on(value.value, when, block);
            }
        };
        // The first part that differs from `is_all` settles the whole.
        let settled = if when == is_all { self.b.create_block() } else { block };
        match &condition.node {
            Node::And(pair) | Node::Or(pair) => {
                pair.iter().for_each(|part| self.branch(part, !is_all, settled))
            }
            Node::Compare(first, links) => {
                let mut left = self.value(first);
                for (comparison, right) in links {
                    let right = self.value(right);
                    let holds = self.b.ins().icmp(code(*comparison), left.value, right.value);
                    self.leave_on(holds, false, settled);
                    left = right;
                }
            }
            _ => {}
        }
        if when == is_all {
            self.jump(block, settled);
        }
    }

    fn leave_on(&mut self, truth: Value, when: bool, block: Block) {
        let next = self.b.create_block();
        let (yes, no) = if when { (block, next) } else { (next, block) };
        self.b.ins().brif(truth, yes, &[], no, &[]);
        self.b.switch_to_block(next);
    }

    fn among(&mut self, operands: &[Expr]) -> Number {
        let (key, items) = (self.value(&operands[0]), self.values(&operands[1..]));
        let bit = |item: &Number| {
            item.range.as_point().filter(|it| (0..63).contains(it)).map(|it| 1i64 << it)
        };
        if let Some(bits) = items.iter().try_fold(0, |bits, item| Some(bits | bit(item)?)) {
            let [bits, most] = [bits, 63].map(|word| self.word(word));
            let place = self.b.ins().umin(key.value, most);
            let shifted = self.b.ins().ushr(bits, place);
            return Number { value: self.b.ins().band_imm(shifted, 1), range: Interval::TRUTH };
        }
        items.iter().fold(self.constant(0), |found, item| {
            let is_it = self.b.ins().icmp(IntCC::Equal, key.value, item.value);
            let is_it = self.truth(is_it);
            self.binary(Binary::Or, found, is_it, false)
        })
    }

    fn item(&mut self, order: Order, operands: &[Expr]) -> Number {
        let (index, mut items) = (self.value(&operands[0]), self.values(&operands[1..]));
        if items.is_empty() || order == Order::Sorted && items.len() > 16 {
            return self.give_up();
        }
        for at in (1..items.len())
            .filter(|_| order == Order::Sorted)
            .flat_map(|end| (0..end).rev())
            .collect::<Vec<_>>()
        {
            let (a, b) = (items[at], items[at + 1]);
            [items[at], items[at + 1]] =
                [Function::Min, Function::Max].map(|function| self.call(function, a, b, false));
        }
        if let Some(&item) =
            index.range.as_point().and_then(|index| items.get(usize::try_from(index).ok()?))
        {
            return item;
        }
        let (len, array) = (self.constant(items.len() as i64), self.array(&items));
        self.element(array, index, len, hull(&items))
    }

    /// The item of an `array` at an `index`, which may count from the end.
    fn element(
        &mut self,
        array: Value,
        index: Number,
        len: Number,
        range: Option<Interval>,
    ) -> Number {
        let mut place = index.value;
        if index.range.low < 0 {
            let is_negative = self.b.ins().sshr_imm(place, 63);
            let more = self.b.ins().band(is_negative, len.value);
            place = self.b.ins().iadd(place, more);
        }
        if index.range.low < 0 || index.range.high >= len.range.low {
            let is_outside = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, place, len.value);
            self.leave_if(is_outside, self.fail);
        }
        let address = self.address(array, place, 3);
        Number::new(self.b.ins().load(I64, MEMORY, address, 0), range)
    }

    /// The address of the items of `list`, their number, and their range if the list is a constant.
    pub(super) fn open(&mut self, list: Number) -> (Value, Number, Option<Interval>) {
        let constants = self.program.constants();
        if let Some(at) =
            list.range.as_point().map(|at| at as usize).filter(|&at| at < constants.len())
        {
            let items = &constants[at + 1..][..constants[at] as usize];
            let range = items.iter().map(|&item| Interval::point(item)).reduce(Interval::hull);
            return (self.word(items.as_ptr() as i64), self.constant(items.len() as i64), range);
        }
        let lists = self.load(slot::LISTS);
        let address = self.address(lists, list.value, 3);
        let len = Number {
            value: self.b.ins().load(I64, MEMORY, address, 0),
            range: Interval::new(0, 1 << 24),
        };
        (self.b.ins().iadd_imm(address, 8), len, None)
    }

    fn list(&mut self, operation: ListOp, operands: &[Expr]) -> Number {
        let operands = match operation {
            ListOp::Fold(fold, depth) => return self.fold(fold, depth, &operands[0]),
            ListOp::Let => {
                let value = self.value(&operands[0]);
                self.variables.push(value);
                let value = self.value(&operands[1]);
                self.variables.pop();
                return value;
            }
            _ => self.values(operands),
        };
        match operation {
            ListOp::Len => self.open(operands[0]).1,
            ListOp::Index => {
                let (items, len, range) = self.open(operands[0]);
                self.element(items, operands[1], len, range)
            }
            ListOp::Unpack(count) => {
                let len = self.open(operands[0]).1;
                self.fail_when(len.value, IntCC::NotEqual, count as i64);
                operands[0]
            }
            ListOp::Search => Number {
                value: self.costly(Request::List(operation), [operands[0], operands[1]], true),
                range: Interval::TRUTH,
            },
            _ => {
                let values: Vec<Value> = operands.iter().map(|operand| operand.value).collect();
                Number::new(self.request(Request::List(operation), &values), None)
            }
        }
    }
}
