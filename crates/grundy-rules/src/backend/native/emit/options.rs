//! The options of one state of a box: from each result to its cell, and from those to the state's own.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;
use grundy_core::Convention;
use grundy_core::expr::Node;

use super::builder::{Emitter, MEMORY, Number};
use super::loops::{Manner, Range};
use crate::analysis::{is_straight, slope};
use crate::backend::grid::{self, TRIED, UNKNOWN, VALUE, WIN};
use crate::backend::native::frame::{Request, slot};
use crate::form::{Clause, Items, Qualifier, Shape, Target};
use crate::program::Program;

/// The fewest turns of a loop that a window is asked for.
const SHORTEST_LINE: i64 = 40;

/// How the values of the options are noted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Tally {
    /// As bits of a word.
    Bits,
    /// As stamps in an array.
    Stamps,
    /// Not at all: the first option that loses settles the state.
    FirstLoss,
}

/// What the code for the options of a state needs of the code around it.
pub(super) struct Site {
    pub(super) convention: Convention,
    pub(super) tally: Tally,
    /// Whether every cell that is read is sure to hold a value below the bound.
    pub(super) is_trusted: bool,
    pub(super) is_shared: bool,
    pub(super) cells: Value,
    pub(super) seen: Value,
    pub(super) bound: Value,
    pub(super) origin: Value,
    pub(super) sides: Vec<Value>,
    pub(super) strides: Vec<Value>,
    /// The bits of the values, or whether there is a move; the stamp; and whether a window holds some options.
    pub(super) marks: Variable,
    pub(super) stamp: Variable,
    pub(super) has_window: Variable,
    /// The union of the values, and the cell of the state for the block `settled`.
    pub(super) bits: Variable,
    pub(super) cell: Variable,
    pub(super) settled: Block,
    /// The numbers of an unknown option and then its index, for the block `missed` if there is one.
    pub(super) wanted: Vec<Variable>,
    pub(super) missed: Option<Block>,
    pub(super) paused: Block,
    pub(super) waiting: Block,
}

/// The ends of the loop of `clause`, if it has only one, and that reads a line of cells which may be long.
fn line<'c>(program: &Program, clause: &'c Clause) -> Option<&'c [grundy_core::expr::Expr; 3]> {
    let (Some(Qualifier::For(Items::Range(ends))), [_], [_]) =
        (clause.qualifiers.last(), &clause.names[..], clause.targets())
    else {
        return None;
    };
    let is_short = ends[0]
        .word()
        .zip(ends[1].word())
        .is_some_and(|(first, bound)| first.abs_diff(bound) < SHORTEST_LINE as u64);
    (!is_short && is_straight(program.arity(), clause)).then_some(ends)
}

pub(crate) fn has_line(program: &Program) -> bool {
    program.clauses().iter().any(|clause| line(program, clause).is_some())
}

impl Emitter<'_> {
    /// Goes through the options of the state in the variables, and ends with a jump to [`Site::settled`].
    pub(super) fn options(&mut self, site: &Site) {
        let program = self.program;
        let mut clauses: Vec<(usize, &Clause)> = program.clauses().iter().enumerate().collect();
        // The nearest options come last, since another thread may still be at work on them.
        let is_pipelined = site.is_shared && program.is_heap();
        clauses.sort_by_key(|(_, clause)| {
            is_pipelined && clause.result.is_some() && clause.names.is_empty()
        });
        for (number, clause) in clauses {
            let (next, mut manner) = (
                self.b.create_block(),
                self.manner(clause, site.tally == Tally::FirstLoss || clause.result.is_none()),
            );
            let rises = |target: &Target| {
                slope(&target.state[0], clause.names.len()).is_some_and(|slope| slope > 0)
            };
            manner.is_backwards = is_pipelined && !clause.targets().iter().all(rises);
            let (len, mut finish) =
                (clause.qualifiers.len(), |this: &mut Self, skip| this.option(site, number, skip));
            match line(program, clause).filter(|_| site.tally == Tally::Stamps) {
                None => self.qualifiers(clause, 0..len, manner, next, &mut finish),
                Some(ends) => {
                    self.qualifiers(clause, 0..len - 1, manner, next, &mut |this, skip| {
                        let range = this.range(ends, skip);
                        this.slide(site, number, range, skip);
                        this.count(range, Manner { drops_lists: false, ..manner }, &mut finish);
                    })
                }
            }
            self.jump(next, next);
        }
        self.conclude(site);
    }

    /// Leaves for the block `done` if a window takes the whole loop of a clause.
    fn slide(&mut self, site: &Site, clause: usize, range: Range, done: Block) {
        let (plain, stamp) = (self.b.create_block(), self.b.use_var(site.stamp));
        self.leave_when(range.count, IntCC::SignedLessThan, SHORTEST_LINE, plain);
        let (mut arguments, second) =
            (vec![range.count, stamp], self.b.ins().iadd(range.first.value, range.step.value));
        // The last result is worked out only for any fault. Those between the ends then have none.
        for value in [range.first.value, second, range.last.value] {
            self.variables.push(Number { value, range: range.first.range.hull(range.last.range) });
            arguments.extend(
                self.values(&self.program.clauses()[clause].targets()[0].state)
                    .iter()
                    .map(|it| it.value),
            );
            self.variables.pop();
        }
        let taken =
            self.request(Request::Slide(clause), &arguments[..2 + 2 * self.program.arity()]);
        self.leave_when(taken, IntCC::Equal, 0, plain);
        let work = self.word(24);
        self.add_to(self.work, work);
        self.set(site.has_window, 1);
        self.jump(done, plain);
    }

    fn settle(&mut self, site: &Site, cell: u32) {
        self.set(site.cell, cell.into());
        let unreached = self.b.create_block();
        self.jump(site.settled, unreached);
    }

    /// Notes the result of a clause, unless it is not a move: then it leaves for `skip`.
    fn option(&mut self, site: &Site, clause: usize, skip: Block) {
        let (program, mut parts) = (self.program, Vec::new());
        let Some(targets) = &program.clauses()[clause].result else {
            return self.settle(site, WIN);
        };
        for target in targets {
            parts.push((
                self.values(&target.state),
                target.copies.as_ref().map(|copies| self.value(copies)),
            ));
        }
        let mut doubtful = Vec::new();
        for (part, (target, (numbers, copies))) in targets.iter().zip(&parts).enumerate() {
            let numbers = numbers.iter().enumerate().filter(|_| target.shape == Shape::Numbers);
            let numbers = numbers
                .filter(|(place, _)| !program.descent().change(clause, part, *place).is_natural);
            doubtful.extend(
                numbers
                    .map(|it| it.1)
                    .chain(copies)
                    .filter(|it| it.range.low < 0)
                    .map(|it| it.value),
            );
        }
        if let Some(signs) = doubtful.into_iter().reduce(|a, b| self.b.ins().bor(a, b)) {
            self.leave_when(signs, IntCC::SignedLessThan, 0, skip);
        }
        let empty =
            self.word(if targets.is_empty() { grid::empty(site.convention).into() } else { 0 });
        // A sum with a part that wins at once is no option. Its other parts are still looked up, as the search does.
        let (sum, zero) = (self.variable(empty), self.word(0));
        let has_win = program.can_win().then(|| self.variable(zero));
        for (part, (target, (numbers, copies))) in targets.iter().zip(parts).enumerate() {
            let absent = self.b.create_block();
            let cell = match target.shape {
                Shape::Numbers => {
                    copies
                        .iter()
                        .for_each(|copies| self.leave_when(copies.value, IntCC::Equal, 0, absent));
                    self.cell(site, (clause, part), &numbers, has_win, absent)
                }
                shape => self.cells(site, shape, numbers[0], copies, has_win, [skip, absent]),
            };
            let cell = match copies.filter(|_| target.shape == Shape::Numbers) {
                Some(copies) => {
                    let is_odd = self.b.ins().band_imm(copies.value, 1);
                    self.b.ins().imul(cell, is_odd)
                }
                None => cell,
            };
            let before = self.b.use_var(sum);
            let after = self.b.ins().bxor(before, cell);
            self.b.def_var(sum, after);
            self.jump(absent, absent);
        }
        if let Some(has_win) = has_win.map(|it| self.b.use_var(it)) {
            self.leave_when(has_win, IntCC::NotEqual, 0, skip);
        }
        let sum = self.b.use_var(sum);
        self.note(site, sum);
    }

    fn note(&mut self, site: &Site, value: Value) {
        match site.tally {
            Tally::Bits => {
                let (one, marks) = (self.word(1), self.b.use_var(site.marks));
                let bit = self.b.ins().ishl(one, value);
                let marks = self.b.ins().bor(marks, bit);
                self.b.def_var(site.marks, marks);
            }
            Tally::Stamps => {
                let (address, stamp) =
                    (self.address(site.seen, value, 2), self.b.use_var(site.stamp));
                self.b.ins().istore32(MEMORY, stamp, address, 0);
            }
            Tally::FirstLoss => {
                let goes_on = self.b.create_block();
                self.set(site.marks, 1);
                self.leave_when(value, IntCC::NotEqual, 0, goes_on);
                self.settle(site, 1);
                self.jump(goes_on, goes_on);
            }
        }
    }

    /// The value of a part. If that wins at once, it sets `has_win` and leaves for `absent`.
    fn cell(
        &mut self,
        site: &Site,
        (clause, part): (usize, usize),
        numbers: &[Number],
        has_win: Option<Variable>,
        absent: Block,
    ) -> Value {
        let program = self.program;
        let exprs = &program.clauses()[clause].targets()[part].state;
        let is_kept =
            |place: &usize| matches!(exprs[*place].node, Node::Variable(index) if index == *place);
        let (kept, changed): (Vec<usize>, Vec<usize>) = (0..numbers.len()).partition(is_kept);
        for &place in changed
            .iter()
            .filter(|&&place| !program.descent().change(clause, part, place).never_rises)
        {
            let is_outside = self.b.ins().icmp(
                IntCC::UnsignedGreaterThanOrEqual,
                numbers[place].value,
                site.sides[place],
            );
            self.leave_if(is_outside, self.fail);
        }
        // The numbers that stay come first, so that their share is worked out once for a whole loop.
        let [near, far] = [(site.origin, kept), (self.word(0), changed)].map(|(start, places)| {
            places.into_iter().fold(start, |index, place| {
                let share = self.b.ins().imul(numbers[place].value, site.strides[place]);
                self.b.ins().iadd(index, share)
            })
        });
        let (row, index) = (self.address(site.cells, near, 2), self.b.ins().iadd(near, far));
        let address = self.address(row, far, 2);
        let cell = self.b.ins().uload32(MEMORY, address, 0);
        if site.is_trusted {
            return cell;
        }
        let wanted: Vec<Value> = numbers.iter().map(|number| number.value).chain([index]).collect();
        self.examine(site, cell, Some(address), has_win, absent, &mut |_| wanted.clone())
    }

    /// As [`Emitter::cell`], for a list and its copies.
    fn cells(
        &mut self,
        site: &Site,
        shape: Shape,
        list: Number,
        copies: Option<Number>,
        has_win: Option<Variable>,
        [skip, absent]: [Block; 2],
    ) -> Value {
        let copies = copies.unwrap_or_else(|| self.constant(1));
        let cell = self.request(Request::Cells(shape), &[list.value, copies.value]);
        self.leave_when(cell, IntCC::Equal, -1, skip);
        self.leave_when(cell, IntCC::Equal, -2, absent);
        let count = site.wanted.len();
        self.examine(site, cell, None, has_win, absent, &mut |this| {
            (0..count).map(|place| this.load(slot::WANTED + place)).collect()
        })
    }

    /// Deals with a `cell` that is not a value below the bound.
    fn examine(
        &mut self,
        site: &Site,
        cell: Value,
        address: Option<Value>,
        has_win: Option<Variable>,
        absent: Block,
        wanted: &mut dyn FnMut(&mut Self) -> Vec<Value>,
    ) -> Value {
        let ([odd, unknown, large], fine) =
            ([(); 3].map(|()| self.cold_block()), self.b.create_block());
        let (result, spins) = (self.variable(cell), self.b.declare_var(I64));
        let bound = if site.tally == Tally::FirstLoss { self.word(WIN.into()) } else { site.bound };
        let is_fine = self.b.ins().icmp(IntCC::UnsignedLessThan, cell, bound);
        self.set(spins, 1 << 14);
        self.b.ins().brif(is_fine, fine, &[], odd, &[]);
        self.b.switch_to_block(odd);
        let cell = self.b.use_var(result);
        self.leave_when(cell, IntCC::UnsignedGreaterThanOrEqual, UNKNOWN.into(), unknown);
        self.leave_when(cell, IntCC::UnsignedLessThan, WIN.into(), large);
        has_win.into_iter().for_each(|has_win| self.set(has_win, 1));
        self.jump(absent, large);
        // Another thread has found a value that this one has not allowed for.
        let bits = self.b.use_var(site.bits);
        let bits = self.b.ins().bor(bits, cell);
        self.b.def_var(site.bits, bits);
        self.jump(site.paused, unknown);
        match (site.missed, address.filter(|_| site.is_shared)) {
            (Some(missed), _) => {
                for (&variable, value) in site.wanted.iter().zip(wanted(self)) {
                    self.b.def_var(variable, value);
                }
                self.jump(missed, fine);
            }
            (None, Some(address)) => {
                let (is_tried, less) =
                    (self.b.ins().band_imm(cell, i64::from(TRIED)), self.word(-1));
                self.leave_if(is_tried, self.fail);
                let spins = self.add_to(spins, less);
                self.leave_when(spins, IntCC::Equal, 0, site.waiting);
                let again = self.b.ins().atomic_load(I32, MEMORY, address);
                let again = self.b.ins().uextend(I64, again);
                self.b.def_var(result, again);
                let is_fine = self.b.ins().icmp(IntCC::UnsignedLessThan, again, bound);
                self.b.ins().brif(is_fine, fine, &[], odd, &[]);
                self.b.switch_to_block(fine);
            }
            (None, None) => self.jump(self.fail, fine),
        }
        self.b.use_var(result)
    }

    /// The mex, or in misère play the outcome.
    fn conclude(&mut self, site: &Site) {
        let (marks, stamp, is_misere) = (
            self.b.use_var(site.marks),
            self.b.use_var(site.stamp),
            site.convention == Convention::Misere,
        );
        let cell = match site.tally {
            Tally::FirstLoss if is_misere => self.b.ins().bxor_imm(marks, 1),
            Tally::FirstLoss => self.word(0),
            Tally::Bits if is_misere => {
                let wins = self.b.ins().icmp_imm(IntCC::NotEqual, marks, 2);
                self.b.ins().uextend(I64, wins)
            }
            Tally::Bits => {
                let missing = self.b.ins().bnot(marks);
                self.b.ins().ctz(missing)
            }
            Tally::Stamps => {
                let (has_window, scan) = (self.b.use_var(site.has_window), self.b.create_block());
                if !is_misere {
                    self.leave_when(has_window, IntCC::Equal, 0, scan);
                }
                let cell = self.request(Request::Conclude, &[stamp]);
                self.b.def_var(site.cell, cell);
                self.jump(site.settled, scan);
                let (before, one, head) = (self.word(-1), self.word(1), self.b.create_block());
                let (value, stamp) = (self.variable(before), self.b.ins().ireduce(I32, stamp));
                self.jump(head, head);
                let value = self.add_to(value, one);
                let address = self.address(site.seen, value, 2);
                let mark = self.b.ins().load(I32, MEMORY, address, 0);
                let is_marked = self.b.ins().icmp(IntCC::Equal, mark, stamp);
                self.leave_if(is_marked, head);
                self.fail_when(value, IntCC::SignedGreaterThan, VALUE.into());
                value
            }
        };
        self.b.def_var(site.cell, cell);
        self.b.ins().jump(site.settled, &[]);
    }
}
