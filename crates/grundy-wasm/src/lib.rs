//! The routes of the page, for a browser. `web/static/worker.js` is the other side.
//!
//! Text passes through one buffer. The host asks for room, writes a route's name, a space and the
//! request, calls [`respond`], and reads the answer from the same buffer.

// Only a name that is not mangled can be exported, and only a foreign function imported.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::time::Duration;

use grundy::Budget;

const TIME: Duration = Duration::from_secs(20);
const MEMORY: u64 = 512 << 20;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

// SAFETY: the host's function takes nothing and gives a number, and WebAssembly checks that when it links.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The milliseconds since any fixed moment.
    safe fn now() -> f64;
}

/// Gives the buffer this length, and returns its address.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(len: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(len, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer by its answer, and returns the length of that.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn respond() -> usize {
    let message = BUFFER.take();
    let message = String::from_utf8_lossy(&message);
    let (route, request) = message.split_once(' ').unwrap_or_default();
    let clock = || Duration::from_secs_f64(now() / 1000.0);
    let budget = Budget::unlimited().with_clock(clock).with_time(TIME).with_memory(MEMORY);
    let answer = grundy::web::respond(route, request, &budget)
        .unwrap_or_else(|error| serde_json::json!({ "error": error }).to_string());
    let len = answer.len();
    BUFFER.set(answer.into_bytes());
    len
}
