//! Makes, calls and frees machine code. All the `unsafe` of this crate is here.
//!
//! The code is as safe as what emits it. That reads a cell only at an index whose numbers are tested or proved to lie in
//! the box, a stamp only for a cell that is tested or known to be below the bound, and a list only at a tested place.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU32;

use cranelift_codegen::ir::AbiParam;
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use grundy_core::Convention;

use super::emit::{Emitted, Emitter};
use super::frame::slot;
use super::runtime::{Call, Runtime};
use crate::backend::grid::Layout;
use crate::program::Program;

type Entry = unsafe extern "C" fn(*const i64, *mut Call<'_>) -> i64;

pub(super) struct Code {
    module: Option<JITModule>,
    entry: Entry,
    emitted: Emitted,
}

// SAFETY: the module is never used once the code is made, until it is dropped. The code itself is never written to.
unsafe impl Sync for Code {}

unsafe extern "C" fn answer(
    call: *mut Call<'_>,
    request: usize,
    arguments: *const i64,
    count: usize,
) -> i64 {
    // SAFETY: the code passes on the pointer that `Code::run` gave it, and that of `count` words on its own stack.
    let (call, arguments) = unsafe { (&mut *call, std::slice::from_raw_parts(arguments, count)) };
    call.answer(request, arguments)
}

impl Code {
    /// `None` if this machine has no compiler, or may not run what it makes.
    pub(super) fn new(program: &Program, emit: impl FnOnce(&mut Emitter<'_>)) -> Option<Self> {
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        let flags = [
            ("opt_level", "speed"),
            ("enable_verifier", verifies),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ];
        let mut module =
            JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names()).ok()?);
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params.extend([AbiParam::new(I64); 2]);
        context.func.signature.returns.push(AbiParam::new(I64));
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let mut emitter = Emitter::new(
            FunctionBuilder::new(&mut context.func, &mut scratch),
            program,
            answer as *const () as i64,
        );
        emit(&mut emitter);
        let emitted = emitter.finish();
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was declared with this signature, in the platform's own convention.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Some(Self { module: Some(module), entry, emitted })
    }

    /// Runs the code, which was made for `program`, from where the frame says. Code that sweeps needs a `grid`.
    pub(super) fn run(
        &self,
        program: &Program,
        runtime: &mut Runtime,
        grid: Option<(&Layout, &[AtomicU32], Convention)>,
    ) -> i64 {
        let Runtime { frame, store } = runtime;
        frame[slot::LISTS].set(store.lists.made.as_ptr() as i64);
        frame[slot::PRIMES].set(store.primes.as_ptr() as i64);
        for (at, table) in store.memos.iter().enumerate().take(self.emitted.memos) {
            frame[slot::MEMOS + 2 * at].set(table.as_ptr() as i64);
            frame[slot::MEMOS + 2 * at + 1].set(table.len() as i64);
        }
        if let Some((layout, cells, _)) = grid {
            frame[slot::CELLS].set(cells.as_ptr() as i64);
            frame[slot::SEEN].set(store.seen.as_mut_ptr() as i64);
            frame[slot::BOUND].set(store.seen.len() as i64 - 1);
            frame[slot::STACK].set(store.stack.as_mut_ptr() as i64);
            frame[slot::ROOM].set(4 * store.stack.len() as i64);
            frame[slot::ORIGIN].set(layout.origin);
            for (place, (&side, &stride)) in layout.sides.iter().zip(&layout.strides).enumerate() {
                frame[slot::SIDES + place].set(side);
                frame[slot::STRIDES + place].set(stride);
            }
        }
        (store.lists.work, store.windows.work) = (0, 0);
        let mut call = Call { frame, store, requests: &self.emitted.requests, program, grid };
        // SAFETY: each address and length in the frame was set just now, from memory that stays borrowed until the code
        // returns. A request that moves a table sets them again, and the code reads those afresh at each use.
        let status = unsafe { (self.entry)(call.frame.as_ptr().cast(), &raw mut call) };
        frame[slot::WORK]
            .set(frame[slot::WORK].get() + (store.lists.work + 4 * store.windows.work) as i64);
        status
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the only pointer to the code is `entry`, which is dropped with it.
            unsafe { module.free_memory() };
        }
    }
}

/// The cells, for several threads to fill.
pub(super) fn shared(cells: &mut [u32]) -> &[AtomicU32] {
    // SAFETY: the two types have one size and, on these processors, one alignment. The borrow is exclusive.
    unsafe { std::slice::from_raw_parts(cells.as_mut_ptr().cast(), cells.len()) }
}
