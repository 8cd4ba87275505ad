//! The operators and functions on lanes, each with the bounds that let it go unchecked.

use grundy_core::expr::{Binary, Comparison, Fault, Function, Integer};

use super::lanes::{Active, Lanes, Machine, WIDTH, vectorised};

/// Integers below this in size are divided, and their roots taken, in floating point.
const EXACT: i64 = 1 << 50;
/// Primality is tabulated below this.
const TABULATED: i64 = 1 << 24;
/// Adding this to a float leaves the nearest integer in the low bits. Unlike a cast, that
/// vectorises on every processor.
const SHIFTER: f64 = (3u64 << 51) as f64;

#[inline(always)]
fn float(n: i64) -> f64 {
    f64::from_bits(SHIFTER.to_bits().wrapping_add_signed(n)) - SHIFTER
}

#[inline(always)]
fn nearest(x: f64) -> i64 {
    (x + SHIFTER).to_bits().wrapping_sub(SHIFTER.to_bits()) as i64
}

/// The quotient and the remainder for a positive `b`, given a guess within a little of `a / b`.
#[inline(always)]
fn divide(a: f64, b: f64, guess: f64) -> (i64, i64) {
    let quotient = guess + SHIFTER - SHIFTER;
    let rest = a - quotient * b;
    let (less, more) = if rest < 0.0 { (1.0, b) } else { (0.0, 0.0) };
    (nearest(quotient - less), nearest(rest + more))
}

#[inline(always)]
fn quotient_and_remainder(a: i64, b: i64) -> (i64, i64) {
    divide(float(a), float(b), float(a) / float(b))
}

#[inline(always)]
fn root(n: i64) -> i64 {
    let guess = nearest(float(n).sqrt());
    guess.wrapping_sub(i64::from(float(guess) * float(guess) > float(n)))
}

/// The bounds of an operation that is monotonic in each operand, if it has no fault at a corner.
#[inline]
fn corners(operator: Binary, a: (i64, i64), b: (i64, i64)) -> Option<(i64, i64)> {
    let at = |a, b| i64::binary(operator, a, b).ok();
    let [p, q, r, s] = [at(a.0, b.0)?, at(a.0, b.1)?, at(a.1, b.0)?, at(a.1, b.1)?];
    Some((p.min(q).min(r).min(s), p.max(q).max(r).max(s)))
}

/// The sum, difference or product of two lines, if that is a line.
#[inline]
fn line(operator: Binary, a: (i64, i64), b: (i64, i64)) -> Option<Lanes> {
    let (first, step) = match operator {
        Binary::Add => (a.0.checked_add(b.0)?, a.1.checked_add(b.1)?),
        Binary::Subtract => (a.0.checked_sub(b.0)?, a.1.checked_sub(b.1)?),
        _ if a.1 == 0 => (a.0.checked_mul(b.0)?, a.0.checked_mul(b.1)?),
        _ if b.1 == 0 => (a.0.checked_mul(b.0)?, a.1.checked_mul(b.0)?),
        _ => return None,
    };
    // A line with no overflow in its last lane has none in any.
    step.checked_mul(WIDTH as i64)?.checked_add(first)?;
    Some(if step == 0 { Lanes::Same(first) } else { Lanes::Line { first, step } })
}

impl Machine {
    #[inline]
    pub(super) fn binary(&mut self, operator: Binary, a: Lanes, b: Lanes, active: Active) -> Lanes {
        if let (Lanes::Same(a), Lanes::Same(b)) = (a, b) {
            return i64::binary(operator, a, b).map_or_else(|_| self.spoil(active), Lanes::Same);
        }
        if let (Binary::Add | Binary::Subtract | Binary::Multiply, Some(a), Some(b)) =
            (operator, a.line(), b.line())
            && let Some(line) = line(operator, a, b)
        {
            return line;
        }
        self.unchecked(operator, a, b, active)
            .unwrap_or_else(|| self.checked(a, b, active, |a, b| i64::binary(operator, a, b)))
    }

    fn unchecked(&mut self, operator: Binary, a: Lanes, b: Lanes, active: Active) -> Option<Lanes> {
        let (x, y) = (a.bounds(active), b.bounds(active));
        let bounds = || corners(operator, x, y);
        let (left, right) = if matches!(a, Lanes::Same(_)) { (b, a) } else { (a, b) };
        let ones = match x.0.min(y.0) {
            0.. => (0, i64::MAX >> ((x.1 | y.1 | 1).leading_zeros() - 1)),
            _ => (i64::MIN, i64::MAX),
        };
        Some(match operator {
            Binary::Add => self.zip(left, right, active, bounds()?, i64::wrapping_add),
            Binary::Subtract => self.zip(a, b, active, bounds()?, i64::wrapping_sub),
            Binary::Multiply => self.zip(left, right, active, bounds()?, i64::wrapping_mul),
            Binary::Divide | Binary::Remainder if y.0 > 0 => {
                self.division(operator == Binary::Divide, a, b, active)?
            }
            Binary::Power if y == (2, 2) => self.unchecked(Binary::Multiply, a, a, active)?,
            Binary::ShiftLeft if y.1 < 64 => {
                self.zip(a, b, active, bounds()?, |a, b| a << (b & 63))
            }
            Binary::ShiftRight if y.1 < 64 => {
                self.zip(a, b, active, bounds()?, |a, b| a >> (b & 63))
            }
            Binary::And => {
                let natural = [x, y].into_iter().filter(|bounds| bounds.0 >= 0);
                let bounds = natural.map(|bounds| (0, bounds.1)).min().unwrap_or(ones);
                self.zip(left, right, active, bounds, |a, b| a & b)
            }
            Binary::Or => self.zip(left, right, active, ones, |a, b| a | b),
            Binary::Xor => self.zip(left, right, active, ones, |a, b| a ^ b),
            _ => return None,
        })
    }

    /// The quotient or the remainder, for a `b` that is positive.
    fn division(&mut self, quotient: bool, a: Lanes, b: Lanes, active: Active) -> Option<Lanes> {
        let (x, y) = (a.bounds(active), b.bounds(active));
        if y.0 == y.1 && y.0.count_ones() == 1 {
            return if quotient {
                self.unchecked(Binary::ShiftRight, a, Lanes::Same(y.0.ilog2().into()), active)
            } else {
                self.unchecked(Binary::And, a, Lanes::Same(y.0 - 1), active)
            };
        }
        if x.0 <= -EXACT || x.1 >= EXACT || y.1 >= EXACT {
            return None;
        }
        let bounds = if quotient { corners(Binary::Divide, x, y)? } else { (0, y.1 - 1) };
        if y.0 == y.1 && x.0 >= 0 && (x.1 | y.0) >> 31 == 0 {
            // Division by a multiplication of 32-bit halves, which every vector unit has. The
            // rounding of the factor adds under a / 2^shift, which is less than 1 / divisor.
            let shift = 32 + y.0.ilog2();
            let (factor, divisor) = ((1u64 << shift).div_ceil(y.0 as u64) as u32, y.0 as u32);
            let over = move |a: i64| (u64::from(a as u32) * u64::from(factor)) >> (shift & 63);
            let times =
                move |quotient: u64| (u64::from(quotient as u32) * u64::from(divisor)) as i64;
            return Some(if quotient {
                self.map(a, active, bounds, move |a| over(a) as i64)
            } else {
                self.map(a, active, bounds, move |a| a.wrapping_sub(times(over(a))))
            });
        }
        let (divisor, inverse) = (float(y.0), 1.0 / float(y.0));
        let by_constant = move |a| divide(float(a), divisor, float(a) * inverse);
        Some(match (quotient, y.0 == y.1) {
            (true, true) => self.map(a, active, bounds, move |a| by_constant(a).0),
            (false, true) => self.map(a, active, bounds, move |a| by_constant(a).1),
            (true, false) => self.zip(a, b, active, bounds, |a, b| quotient_and_remainder(a, b).0),
            (false, false) => self.zip(a, b, active, bounds, |a, b| quotient_and_remainder(a, b).1),
        })
    }

    #[inline]
    pub(super) fn compare(
        &mut self,
        test: Comparison,
        a: Lanes,
        b: Lanes,
        active: Active,
    ) -> Lanes {
        let (x, y) = (a.bounds(active), b.bounds(active));
        // Two opposite corners settle an order, and equality too if the bounds do not meet.
        let (one, other) = (test.holds(&x.0, &y.1), test.holds(&x.1, &y.0));
        let is_order = !matches!(test, Comparison::Equal | Comparison::Unequal);
        if one == other && (is_order || x.1 < y.0 || y.1 < x.0 || (x.0, y.0) == (x.1, y.1)) {
            return Lanes::Same(one.into());
        }
        match test {
            Comparison::Equal => self.zip(a, b, active, (0, 1), |a, b| (a == b).into()),
            Comparison::Unequal => self.zip(a, b, active, (0, 1), |a, b| (a != b).into()),
            Comparison::Less => self.zip(a, b, active, (0, 1), |a, b| (a < b).into()),
            Comparison::AtMost => self.zip(a, b, active, (0, 1), |a, b| (a <= b).into()),
            Comparison::Greater => self.zip(a, b, active, (0, 1), |a, b| (a > b).into()),
            Comparison::AtLeast => self.zip(a, b, active, (0, 1), |a, b| (a >= b).into()),
        }
    }

    pub(super) fn call(&mut self, function: Function, a: Lanes, b: Lanes, active: Active) -> Lanes {
        let (x, y) = (a.bounds(active), b.bounds(active));
        if (x.0, y.0) == (x.1, y.1) {
            return i64::call(function, x.0, y.0).map_or_else(|_| self.spoil(active), Lanes::Same);
        }
        // These never fall, so the same result at both bounds is the result between them.
        if matches!(function, Function::Isqrt | Function::Iroot | Function::Ilog)
            && y.0 == y.1
            && let Ok(low) = i64::call(function, x.0, y.0)
            && i64::call(function, x.1, y.0) == Ok(low)
        {
            return Lanes::Same(low);
        }
        let is_plain = x.0.min(y.0) >= 0 && x.1.max(y.1) < EXACT;
        match function {
            Function::Min if x.1 <= y.0 => a,
            Function::Min if y.1 <= x.0 => b,
            Function::Min => self.zip(a, b, active, (x.0.min(y.0), x.1.min(y.1)), i64::min),
            Function::Max if x.0 >= y.1 => a,
            Function::Max if y.0 >= x.1 => b,
            Function::Max => self.zip(a, b, active, (x.0.max(y.0), x.1.max(y.1)), i64::max),
            Function::Abs if x.0 >= 0 => a,
            Function::Abs if x.0 > i64::MIN => {
                self.map(a, active, (0, x.1.max(-x.0)), i64::wrapping_abs)
            }
            Function::Popcount => {
                self.map(a, active, (0, 64), |a| a.unsigned_abs().count_ones().into())
            }
            Function::Isqrt if is_plain => self.map(a, active, (root(x.0), root(x.1)), root),
            Function::IsSquare if is_plain => {
                self.map(a, active, (0, 1), |a| (float(root(a)).powi(2) == float(a)).into())
            }
            Function::Gcd if is_plain => self.gcd(a, b, active),
            Function::IsPrime if x.1 < TABULATED => self.is_prime(a, x.1.max(0) as usize, active),
            _ => self.checked(a, b, active, |a, b| i64::call(function, a, b)),
        }
    }

    /// Euclid's algorithm with least remainders, in step in all lanes.
    fn gcd(&mut self, a: Lanes, b: Lanes, active: Active) -> Lanes {
        let bounds = (0, a.bounds(active).1.max(b.bounds(active).1));
        let (a, b, at) = (self.column(a, active), self.column(b, active), self.fresh());
        let [mut a, mut b] = [a, b].map(|column| self.columns[column].0.map(float));
        let (a, b) = (&mut a[active.span()], &mut b[active.span()]);
        let out = &mut self.columns[at].0[active.span()];
        vectorised(
            self.arch,
            #[inline(always)]
            move || {
                let mut unfinished = 1;
                while unfinished != 0 {
                    unfinished = 0;
                    for (a, b) in a.iter_mut().zip(&mut *b) {
                        let rest = (*a - (*a / *b + SHIFTER - SHIFTER) * *b).abs();
                        (*a, *b) = if *b == 0.0 { (*a, 0.0) } else { (*b, rest) };
                        unfinished |= b.to_bits();
                    }
                }
                for (out, &a) in out.iter_mut().zip(&*a) {
                    *out = nearest(a);
                }
            },
        );
        Lanes::Column { at, low: bounds.0, high: bounds.1 }
    }

    fn is_prime(&mut self, a: Lanes, largest: usize, active: Active) -> Lanes {
        let mut table = std::mem::take(&mut self.primality);
        if table.len() <= largest {
            table = vec![false; (largest + 1).next_power_of_two().max(1024)];
            let sieve = primal_sieve::Sieve::new(table.len());
            sieve
                .primes_from(2)
                .map_while(|p| table.get_mut(p).map(|is| *is = true))
                .for_each(drop);
        }
        let result = self.map(a, active, (0, 1), |a| (table.get(a as usize) == Some(&true)).into());
        self.primality = table;
        result
    }

    /// Applies `operation` in the active lanes alone, and spoils those in which it has a fault.
    fn checked(
        &mut self,
        a: Lanes,
        b: Lanes,
        active: Active,
        operation: impl Fn(i64, i64) -> Result<i64, Fault>,
    ) -> Lanes {
        let (at, mut low, mut high, mut result) = (self.fresh(), i64::MAX, i64::MIN, 0);
        // The first lane is active, and a masked lane repeats the one before it.
        for lane in active.span() {
            if self.is_active(active, lane) {
                match operation(self.get(a, lane), self.get(b, lane)) {
                    Ok(value) => result = value,
                    Err(_) => self.spoilt[lane] = true,
                }
            }
            self.columns[at].0[lane] = result;
            (low, high) = (low.min(result), high.max(result));
        }
        if low == high { Lanes::Same(low) } else { Lanes::Column { at, low, high } }
    }
}
