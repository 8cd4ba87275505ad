//! Operators and functions on words.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use grundy_core::expr::{Binary, Function};

use super::builder::{Emitter, MEMORY, Number};
use crate::analysis::Interval;
use crate::backend::native::frame::{MAX_MEMOS, Request, slot};

/// Numbers that are below 2^32 once a multiple of a divisor up to 2^30 has made them natural.
const SHORT: Interval = Interval { low: -(1 << 30), high: 1 << 31 };

impl Emitter<'_> {
    /// `repeats` says whether the same operands are likely to come again.
    pub(super) fn binary(
        &mut self,
        operator: Binary,
        a: Number,
        mut b: Number,
        repeats: bool,
    ) -> Number {
        match operator {
            Binary::Power | Binary::ShiftLeft | Binary::ShiftRight => b = self.at_least(b, 0),
            Binary::Divide | Binary::Remainder if b.range.low >= 0 => b = self.at_least(b, 1),
            _ => {}
        }
        let range = Interval::binary(operator, a.range, b.range);
        let (fits, x, y) =
            (range.is_some_and(|range| range.is_within(Interval::WORDS)), a.value, b.value);
        let value = match operator {
            Binary::Add if fits => self.b.ins().iadd(x, y),
            Binary::Subtract if fits => self.b.ins().isub(x, y),
            Binary::Multiply if fits => self.b.ins().imul(x, y),
            Binary::Add | Binary::Subtract | Binary::Multiply => {
                let (value, overflows) = match operator {
                    Binary::Add => self.b.ins().sadd_overflow(x, y),
                    Binary::Subtract => self.b.ins().ssub_overflow(x, y),
                    _ => self.b.ins().smul_overflow(x, y),
                };
                self.leave_if(overflows, self.fail);
                value
            }
            Binary::Divide | Binary::Remainder => {
                self.divide(a, b)[usize::from(operator == Binary::Remainder)]
            }
            Binary::Power => match (a.range.as_point(), b.range.as_point()) {
                (_, Some(exponent @ 1..=8)) => {
                    return (1..exponent)
                        .fold(a, |power, _| self.binary(Binary::Multiply, power, a, false));
                }
                (Some(2), _) => {
                    let one = self.constant(1);
                    return self.binary(Binary::ShiftLeft, one, b, false);
                }
                _ => self.costly(Request::Binary(operator), [a, b], repeats),
            },
            Binary::ShiftLeft if fits && b.range.high < 63 => self.b.ins().ishl(x, y),
            Binary::ShiftLeft => {
                self.fail_when(y, IntCC::SignedGreaterThan, 63);
                let value = self.b.ins().ishl(x, y);
                let back = self.b.ins().sshr(value, y);
                let overflows = self.b.ins().icmp(IntCC::NotEqual, back, x);
                self.leave_if(overflows, self.fail);
                value
            }
            Binary::ShiftRight => {
                let most = self.word(63);
                let places = if b.range.high > 63 { self.b.ins().smin(y, most) } else { y };
                self.b.ins().sshr(x, places)
            }
            Binary::And => self.b.ins().band(x, y),
            Binary::Or => self.b.ins().bor(x, y),
            Binary::Xor => self.b.ins().bxor(x, y),
        };
        Number::new(value, range)
    }

    /// If `a` is short and `b` a small constant: `a` made natural, how many times `b` was added for that, and 2^64 / `b`
    /// rounded up. A product with that divides exactly (Lemire, Kaser and Kurz).
    fn scaled(&mut self, a: Number, b: Number) -> Option<(Value, i64, Value)> {
        let divisor = b
            .range
            .as_point()
            .filter(|divisor| (3..=1 << 30).contains(divisor) && divisor.count_ones() > 1)?;
        let times = a
            .range
            .is_within(SHORT)
            .then(|| ((-a.range.low).max(0) as i64 + divisor - 1) / divisor)?;
        Some((
            self.b.ins().iadd_imm(a.value, times * divisor),
            times,
            self.word((u64::MAX / divisor as u64 + 1) as i64),
        ))
    }

    /// Whether `b` divides `a`, if there is a quicker way to tell than by the remainder.
    pub(super) fn divides(&mut self, a: Number, b: Number) -> Option<Value> {
        let (natural, _, inverse) = self.scaled(a, b)?;
        let fraction = self.b.ins().imul(natural, inverse);
        Some(self.b.ins().icmp(IntCC::UnsignedLessThan, fraction, inverse))
    }

    /// The quotient, rounded down, and the remainder.
    fn divide(&mut self, a: Number, b: Number) -> [Value; 2] {
        let (x, y) = (a.value, b.value);
        if let Some(divisor) =
            b.range.as_point().filter(|divisor| *divisor > 0 && divisor.count_ones() == 1)
        {
            return [
                self.b.ins().sshr_imm(x, i64::from(divisor.trailing_zeros())),
                self.b.ins().band_imm(x, divisor - 1),
            ];
        }
        if b.range.has(0) {
            self.fail_when(y, IntCC::Equal, 0);
        }
        if b.range.has(-1) && a.range.has(i64::MIN.into()) {
            self.fail_when(x, IntCC::Equal, i64::MIN);
        }
        let (halves, is_natural) =
            (Interval::new(0, u32::MAX), a.range.low >= 0 && b.range.low > 0);
        let scaled = self.scaled(a, b);
        let quotient = match scaled {
            Some((natural, times, inverse)) => {
                let quotient = self.b.ins().umulhi(natural, inverse);
                self.b.ins().iadd_imm(quotient, -times)
            }
            None if a.range.is_within(halves) && b.range.is_within(halves) => {
                let [x, y] = [x, y].map(|word| self.b.ins().ireduce(I32, word));
                let quotient = self.b.ins().udiv(x, y);
                self.b.ins().uextend(I64, quotient)
            }
            None if is_natural => self.b.ins().udiv(x, y),
            None => self.b.ins().sdiv(x, y),
        };
        let whole = self.b.ins().imul(quotient, y);
        let rest = self.b.ins().isub(x, whole);
        if is_natural || scaled.is_some() {
            return [quotient, rest];
        }
        // All ones where the remainder is not 0 and its sign is not the divisor's.
        let signs = if b.range.low > 0 {
            rest
        } else {
            let differing = self.b.ins().bxor(rest, y);
            self.b.ins().select(rest, differing, rest)
        };
        let is_over = self.b.ins().sshr_imm(signs, 63);
        let lacking = self.b.ins().band(is_over, y);
        [self.b.ins().iadd(quotient, is_over), self.b.ins().iadd(rest, lacking)]
    }

    pub(super) fn call(
        &mut self,
        function: Function,
        mut a: Number,
        b: Number,
        repeats: bool,
    ) -> Number {
        let is_binary = b.range.as_point() == Some(2);
        match function {
            Function::Isqrt | Function::Iroot => a = self.at_least(a, 0),
            Function::Ilog => a = self.at_least(a, 1),
            Function::Abs | Function::Lowbit => a = self.at_least(a, -i64::MAX),
            _ => {}
        }
        let (mut range, x) = (Interval::call(function, a.range, b.range), a.value);
        let size = if a.range.low < 0 { self.b.ins().iabs(x) } else { x };
        let is_exact = a.range.low > -(1 << 52) && a.range.high < 1 << 52;
        let value = match function {
            Function::Min => self.b.ins().smin(x, b.value),
            Function::Max => self.b.ins().smax(x, b.value),
            Function::Abs => size,
            Function::Popcount => self.b.ins().popcnt(size),
            Function::Isqrt if is_exact => self.root(x),
            Function::IsSquare if is_exact => {
                let root = self.root(size);
                let square = self.b.ins().imul(root, root);
                let is_square = self.b.ins().icmp(IntCC::Equal, square, x);
                self.b.ins().uextend(I64, is_square)
            }
            Function::BitLength | Function::Ilog
                if function == Function::BitLength || is_binary =>
            {
                let zeros = self.b.ins().clz(size);
                self.b.ins().irsub_imm(zeros, if function == Function::Ilog { 63 } else { 64 })
            }
            Function::Lowbit => {
                let opposite = self.b.ins().ineg(x);
                self.b.ins().band(x, opposite)
            }
            Function::Valuation if is_binary => {
                self.fail_when(x, IntCC::Equal, 0);
                range = Some(Interval::new(0, 63));
                self.b.ins().ctz(x)
            }
            _ => self.costly(Request::Call(function), [a, b], repeats),
        };
        Number::new(value, range)
    }

    /// The square root of a natural below 2^52, rounded down.
    fn root(&mut self, number: Value) -> Value {
        let real = self.b.ins().fcvt_from_sint(F64, number);
        let root = self.b.ins().sqrt(real);
        self.b.ins().fcvt_to_sint(I64, root)
    }

    /// Makes a request. If one argument is a constant and the other `repeats`, the answers are kept in a table.
    pub(super) fn costly(
        &mut self,
        request: Request,
        arguments: [Number; 2],
        repeats: bool,
    ) -> Value {
        let values = arguments.map(|argument| argument.value);
        let varying = arguments
            .iter()
            .position(|argument| argument.range.as_point().is_some())
            .map(|fixed| 1 - fixed);
        let Some(argument) = varying.filter(|_| repeats && self.emitted.memos < MAX_MEMOS) else {
            return self.request(request, &values);
        };
        let (memo, unknown, known) = (self.emitted.memos, self.cold_block(), self.b.create_block());
        self.emitted.memos += 1;
        let len = self.load(slot::MEMOS + 2 * memo + 1);
        let is_beyond = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, values[argument], len);
        self.leave_if(is_beyond, unknown);
        let table = self.load(slot::MEMOS + 2 * memo);
        let address = self.address(table, values[argument], 2);
        let entry = self.b.ins().sload32(MEMORY, address, 0);
        let result = self.variable(entry);
        self.leave_when(entry, IntCC::SignedLessThan, 0, unknown);
        self.jump(known, unknown);
        let request = self.register(request);
        let value = self.request(Request::Remember { request, memo, argument }, &values);
        self.b.def_var(result, value);
        self.jump(known, known);
        self.b.use_var(result)
    }
}
