//! The function that is being built, and the smallest pieces of it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlags, SigRef, Signature, StackSlotData, StackSlotKind, Value,
};
use cranelift_frontend::{FunctionBuilder, Variable};

use crate::analysis::Interval;
use crate::backend::native::frame::{FAULT, MAX_WORK, Request};
use crate::program::Program;

pub(super) const MEMORY: MemFlags = MemFlags::trusted();

/// A word, and what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub(super) value: Value,
    pub(super) range: Interval,
}

/// What the code needs for as long as it lives.
#[derive(Default)]
pub(crate) struct Emitted {
    pub(crate) requests: Vec<Request>,
    pub(crate) memos: usize,
    tables: Vec<Vec<i64>>,
}

pub(crate) struct Emitter<'a> {
    pub(super) b: FunctionBuilder<'a>,
    pub(super) program: &'a Program,
    pub(super) emitted: Emitted,
    pub(super) variables: Vec<Number>,
    /// Where a state is given up.
    pub(super) fail: Block,
    /// About how many nanoseconds of work have been done.
    pub(super) work: Variable,
    frame: Value,
    call: Value,
    answer: (i64, SigRef),
}

impl<'a> Emitter<'a> {
    /// `answer` is the address of the function that answers requests.
    pub(crate) fn new(mut b: FunctionBuilder<'a>, program: &'a Program, answer: i64) -> Self {
        let (entry, fail, work) = (b.create_block(), b.create_block(), b.declare_var(I64));
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        b.set_cold_block(fail);
        let (frame, call, zero) =
            (b.block_params(entry)[0], b.block_params(entry)[1], b.ins().iconst(I64, 0));
        b.def_var(work, zero);
        let mut signature = Signature::new(b.func.signature.call_conv);
        signature.params.extend([AbiParam::new(I64); 4]);
        signature.returns.push(AbiParam::new(I64));
        let answer = (answer, b.import_signature(signature));
        Self {
            b,
            program,
            emitted: Emitted::default(),
            variables: Vec::new(),
            fail,
            work,
            frame,
            call,
            answer,
        }
    }

    pub(crate) fn finish(mut self) -> Emitted {
        self.b.seal_all_blocks();
        self.b.finalize();
        self.emitted
    }

    pub(super) fn word(&mut self, word: i64) -> Value {
        self.b.ins().iconst(I64, word)
    }

    pub(super) fn constant(&mut self, word: i64) -> Number {
        Number { value: self.word(word), range: Interval::point(word) }
    }

    pub(super) fn load(&mut self, slot: usize) -> Value {
        self.b.ins().load(I64, MEMORY, self.frame, 8 * slot as i32)
    }

    pub(super) fn store(&mut self, slot: usize, value: Value) {
        self.b.ins().store(MEMORY, value, self.frame, 8 * slot as i32);
    }

    /// The address of item `index` of an array whose items have 2^`size` bytes.
    pub(super) fn address(&mut self, array: Value, index: Value, size: i64) -> Value {
        let offset = self.b.ins().ishl_imm(index, size);
        self.b.ins().iadd(array, offset)
    }

    /// The address of an array of these `words`.
    pub(super) fn array(&mut self, words: &[Number]) -> Value {
        if let Some(table) =
            words.iter().map(|it| it.range.as_point()).collect::<Option<Vec<i64>>>()
        {
            return self.table(table);
        }
        self.spill(&words.iter().map(|word| word.value).collect::<Vec<_>>())
    }

    pub(super) fn table(&mut self, words: Vec<i64>) -> Value {
        let address = words.as_ptr() as i64;
        self.emitted.tables.push(words);
        self.word(address)
    }

    fn spill(&mut self, words: &[Value]) -> Value {
        let slot = self.b.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * words.len().max(1) as u32,
            3,
        ));
        for (at, &word) in (0..).zip(words) {
            self.b.ins().stack_store(word, slot, 8 * at);
        }
        self.b.ins().stack_addr(I64, slot, 0)
    }

    pub(super) fn variable(&mut self, value: Value) -> Variable {
        let variable = self.b.declare_var(I64);
        self.b.def_var(variable, value);
        variable
    }

    pub(super) fn set(&mut self, variable: Variable, word: i64) {
        let word = self.word(word);
        self.b.def_var(variable, word);
    }

    /// Adds `amount` to `variable`, and gives the sum.
    pub(super) fn add_to(&mut self, variable: Variable, amount: Value) -> Value {
        let old = self.b.use_var(variable);
        let sum = self.b.ins().iadd(old, amount);
        self.b.def_var(variable, sum);
        sum
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.b.create_block();
        self.b.set_cold_block(block);
        block
    }

    /// Ends this block with a jump `to` another, and goes on in the block `next`.
    pub(super) fn jump(&mut self, to: Block, next: Block) {
        self.b.ins().jump(to, &[]);
        self.b.switch_to_block(next);
    }

    /// Leaves for `block` if `condition` holds.
    pub(super) fn leave_if(&mut self, condition: Value, block: Block) {
        let next = self.b.create_block();
        self.b.ins().brif(condition, block, &[], next, &[]);
        self.b.switch_to_block(next);
    }

    pub(super) fn leave_when(&mut self, a: Value, how: IntCC, b: i64, block: Block) {
        let condition = self.b.ins().icmp_imm(how, a, b);
        self.leave_if(condition, block);
    }

    pub(super) fn fail_when(&mut self, a: Value, how: IntCC, b: i64) {
        self.leave_when(a, how, b, self.fail);
    }

    /// `number`, where the state is given up unless it is at least `least`.
    pub(super) fn at_least(&mut self, number: Number, least: i64) -> Number {
        if number.range.low < least.into() {
            self.fail_when(number.value, IntCC::SignedLessThan, least);
        }
        let (low, high) = (number.range.low.max(least.into()), number.range.high.max(least.into()));
        Number { range: Interval { low, high }, ..number }
    }

    /// Counts `amount` of work, and gives the state up if that is too much for one.
    pub(super) fn charge(&mut self, amount: Value) {
        let work = self.add_to(self.work, amount);
        self.fail_when(work, IntCC::SignedGreaterThan, MAX_WORK);
    }

    /// The number of `request`.
    pub(super) fn register(&mut self, request: Request) -> usize {
        self.emitted.requests.push(request);
        self.emitted.requests.len() - 1
    }

    pub(super) fn request(&mut self, request: Request, arguments: &[Value]) -> Value {
        let (number, array) = (self.register(request), self.spill(arguments));
        let [answer, number, count] =
            [self.answer.0, number as i64, arguments.len() as i64].map(|word| self.word(word));
        let call =
            self.b.ins().call_indirect(self.answer.1, answer, &[self.call, number, array, count]);
        let value = self.b.inst_results(call)[0];
        self.fail_when(value, IntCC::Equal, FAULT);
        value
    }
}

impl Number {
    /// A word that lies in `range`, if that is given and is of words.
    pub(super) fn new(value: Value, range: Option<Interval>) -> Self {
        let Interval { low, high } = range.unwrap_or(Interval::WORDS);
        let word = |end: i128| end.clamp(Interval::WORDS.low, Interval::WORDS.high);
        Self { value, range: Interval::new(word(low), word(high)) }
    }
}
