//! The function that values a run of cells.
//!
//! Where the order of the cells is not known to suit the moves, a state that meets an unknown option waits on a stack, and
//! starts again once that is valued. Each fresh start is paid for by another state, so the work is at most doubled.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;
use grundy_core::Convention;

use super::builder::{Emitter, MEMORY, Number};
use super::options::{Site, Tally};
use crate::analysis::{Axis, Interval};
use crate::backend::grid::{TRIED, UNKNOWN, WIN};
use crate::backend::native::frame::{QUANTUM, slot, status};
use crate::form::{Items, Qualifier};

/// What one compiled sweep may assume.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// No side of the box is above 2 to this power.
    pub(crate) side_bits: u32,
    pub(crate) tally: Tally,
    /// Every earlier cell holds a value, and no other thread is at work.
    pub(crate) is_trusted: bool,
    /// Other threads are at work on earlier cells.
    pub(crate) is_shared: bool,
}

/// Where the sweep has got to.
struct Cursor {
    /// The numbers of the state, and then its index.
    place: Vec<Variable>,
    left: Variable,
    /// The bytes of the stack that are in use.
    depth: Variable,
    /// Looks at the cell; and values its state.
    examine: Block,
    evaluate: Block,
}

impl Emitter<'_> {
    pub(crate) fn sweep(&mut self, variant: Variant, convention: Convention, axes: &[Axis]) {
        let (arity, dives) = (axes.len(), self.program.descent().order.is_none());
        let slots: Vec<usize> = (slot::STATE..slot::STATE + arity)
            .chain([slot::INDEX, slot::LEFT, slot::DEPTH, slot::STAMP, slot::BITS])
            .collect();
        let saved: Vec<Variable> = slots.iter().map(|&slot| self.loaded(slot)).collect();
        let [examine, evaluate, next] = [(); 3].map(|()| self.b.create_block());
        let cursor = Cursor {
            place: saved[..=arity].to_vec(),
            left: saved[arity + 1],
            depth: saved[arity + 2],
            examine,
            evaluate,
        };
        let site = self.site(variant, convention, axes, [saved[arity + 3], saved[arity + 4]]);
        let (step, [done, full, failed]) =
            (self.load(slot::STEP), [(); 3].map(|()| self.cold_block()));
        self.jump(examine, examine);

        let own = self.own(&site, &cursor);
        let cell = self.b.ins().uload32(MEMORY, own, 0);
        let flags = self.b.ins().band_imm(cell, i64::from(UNKNOWN | TRIED));
        self.leave_when(flags, IntCC::NotEqual, UNKNOWN.into(), next);
        self.jump(evaluate, evaluate);
        self.begin(&site, &cursor, variant);
        self.options(&site);

        self.b.switch_to_block(site.settled);
        let (cell, own) = (self.b.use_var(site.cell), self.own(&site, &cursor));
        self.b.ins().istore32(MEMORY, cell, own, 0);
        if self.program.can_win() {
            self.leave_when(cell, IntCC::Equal, WIN.into(), next);
        }
        if variant.tally != Tally::FirstLoss {
            let bits = self.b.use_var(site.bits);
            let bits = self.b.ins().bor(bits, cell);
            self.b.def_var(site.bits, bits);
            let is_large = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, cell, site.bound);
            self.leave_if(is_large, site.paused);
        }
        self.jump(next, self.fail);

        self.mark(&site, &cursor, true);
        let one = self.word(1);
        self.store(slot::FAILED, one);
        self.jump(if variant.is_trusted { failed } else { next }, next);

        if dives {
            self.resume(&site, &cursor);
        }
        self.advance(&site, &cursor, axes, step, done);
        if let Some(missed) = site.missed {
            self.b.switch_to_block(missed);
            self.dive(&site, &cursor, full);
        }
        let exits = [
            (done, status::DONE),
            (site.paused, status::PAUSED),
            (full, status::STACK_FULL),
            (site.waiting, status::WAITING),
            (failed, status::FAILED),
        ];
        for (block, status) in exits {
            self.b.switch_to_block(block);
            for (&slot, &variable) in slots.iter().zip(&saved) {
                let value = self.b.use_var(variable);
                self.store(slot, value);
            }
            self.exit(status);
        }
    }

    fn loaded(&mut self, slot: usize) -> Variable {
        let value = self.load(slot);
        self.variable(value)
    }

    fn site(
        &mut self,
        variant: Variant,
        convention: Convention,
        axes: &[Axis],
        [stamp, bits]: [Variable; 2],
    ) -> Site {
        let arity = axes.len();
        let mut strides: Vec<Value> =
            (0..arity).map(|place| self.load(slot::STRIDES + place)).collect();
        strides[axes[arity - 1].place] =
            self.word(if axes[arity - 1].ceiling.is_some() { -1 } else { 1 });
        let [marks, has_window, cell] = [(); 3].map(|()| self.b.declare_var(I64));
        Site {
            convention,
            tally: variant.tally,
            is_trusted: variant.is_trusted,
            is_shared: variant.is_shared,
            cells: self.load(slot::CELLS),
            seen: self.load(slot::SEEN),
            bound: if variant.tally == Tally::Bits {
                self.word(64)
            } else {
                self.load(slot::BOUND)
            },
            origin: if axes.iter().any(|axis| axis.ceiling.is_some()) {
                self.load(slot::ORIGIN)
            } else {
                self.word(0)
            },
            sides: (0..arity).map(|place| self.load(slot::SIDES + place)).collect(),
            strides,
            marks,
            stamp,
            has_window,
            bits,
            cell,
            settled: self.b.create_block(),
            wanted: (0..=arity).map(|_| self.b.declare_var(I64)).collect(),
            missed: self.program.descent().order.is_none().then(|| self.b.create_block()),
            paused: self.cold_block(),
            waiting: self.cold_block(),
        }
    }

    /// The address of the cell at hand.
    fn own(&mut self, site: &Site, cursor: &Cursor) -> Value {
        let index = self.b.use_var(cursor.place[cursor.place.len() - 1]);
        self.address(site.cells, index, 2)
    }

    /// Marks the cell at hand as tried, or as not tried.
    fn mark(&mut self, site: &Site, cursor: &Cursor, is_tried: bool) {
        let own = self.own(site, cursor);
        let cell = self.b.ins().uload32(MEMORY, own, 0);
        let cell = if is_tried {
            self.b.ins().bor_imm(cell, i64::from(TRIED))
        } else {
            self.b.ins().band_imm(cell, !i64::from(TRIED))
        };
        self.b.ins().istore32(MEMORY, cell, own, 0);
    }

    /// Starts on a state.
    fn begin(&mut self, site: &Site, cursor: &Cursor, variant: Variant) {
        let (program, work) = (self.program, self.b.use_var(self.work));
        self.leave_when(work, IntCC::SignedGreaterThan, QUANTUM, site.paused);
        let once =
            program.clauses().iter().map(|clause| self.manner(clause, false).weight).sum::<i64>();
        let [once, one] = [2 + once, 1].map(|word| self.word(word));
        self.add_to(self.work, once);
        if variant.tally == Tally::Stamps {
            self.add_to(site.stamp, one);
        }
        self.set(site.marks, 0);
        self.set(site.has_window, 0);
        if program.has_lists()
            || program
                .clauses()
                .iter()
                .flat_map(|it| &it.qualifiers)
                .any(|it| matches!(it, Qualifier::For(Items::Of(..))))
        {
            let [top, zero] = [program.constants().len() as i64, 0].map(|word| self.word(word));
            self.store(slot::TOP, top);
            self.store(slot::PENDING, zero);
        }
        let range = Interval::new(0, (1i64 << variant.side_bits) - 1);
        self.variables = cursor.place[..program.arity()]
            .iter()
            .map(|&number| Number { value: self.b.use_var(number), range })
            .collect();
    }

    /// Goes to the next cell of the run, or else to the block `done`.
    fn advance(&mut self, site: &Site, cursor: &Cursor, axes: &[Axis], step: Value, done: Block) {
        let less = self.word(-1);
        let left = self.add_to(cursor.left, less);
        self.leave_when(left, IntCC::Equal, 0, done);
        let step = if axes.len() == 1 { step } else { self.word(1) };
        self.add_to(cursor.place[axes.len()], step);
        for (at, &Axis { place, ceiling }) in axes.iter().enumerate().rev() {
            let step = if ceiling.is_some() { self.b.ins().ineg(step) } else { step };
            let number = self.add_to(cursor.place[place], step);
            if at > 0 {
                let is_inside =
                    self.b.ins().icmp(IntCC::UnsignedLessThan, number, site.sides[place]);
                self.leave_if(is_inside, cursor.examine);
                let first = if ceiling.is_some() {
                    self.b.ins().iadd_imm(site.sides[place], -1)
                } else {
                    self.word(0)
                };
                self.b.def_var(cursor.place[place], first);
            }
        }
        self.b.ins().jump(cursor.examine, &[]);
    }

    /// Puts the state on the stack, and turns to the option that it wants.
    fn dive(&mut self, site: &Site, cursor: &Cursor, full: Block) {
        let (depth, room, size) =
            (self.b.use_var(cursor.depth), self.load(slot::ROOM), 4 * cursor.place.len() as i64);
        let deeper = self.b.ins().iadd_imm(depth, size);
        let is_full = self.b.ins().icmp(IntCC::SignedGreaterThan, deeper, room);
        self.leave_if(is_full, full);
        self.mark(site, cursor, true);
        let index = self.b.use_var(site.wanted[site.wanted.len() - 1]);
        let address = self.address(site.cells, index, 2);
        let cell = self.b.ins().uload32(MEMORY, address, 0);
        let is_tried = self.b.ins().band_imm(cell, i64::from(TRIED));
        self.leave_if(is_tried, self.fail);
        let stack = self.load(slot::STACK);
        let top = self.b.ins().iadd(stack, depth);
        for ((at, &own), &wanted) in (0..).zip(&cursor.place).zip(&site.wanted) {
            let (old, new) = (self.b.use_var(own), self.b.use_var(wanted));
            self.b.ins().istore32(MEMORY, old, top, 4 * at);
            self.b.def_var(own, new);
        }
        self.b.def_var(cursor.depth, deeper);
        self.b.ins().jump(cursor.evaluate, &[]);
    }

    /// Goes back to the state on top of the stack, if there is one.
    fn resume(&mut self, site: &Site, cursor: &Cursor) {
        let (depth, empty) = (self.b.use_var(cursor.depth), self.b.create_block());
        self.leave_when(depth, IntCC::Equal, 0, empty);
        let (stack, less) = (self.load(slot::STACK), self.word(-4 * cursor.place.len() as i64));
        let depth = self.add_to(cursor.depth, less);
        let top = self.b.ins().iadd(stack, depth);
        for (at, &own) in (0..).zip(&cursor.place) {
            let old = self.b.ins().uload32(MEMORY, top, 4 * at);
            self.b.def_var(own, old);
        }
        self.mark(site, cursor, false);
        self.jump(cursor.evaluate, empty);
    }
}
