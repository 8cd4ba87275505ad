// Passes each message to the module that `crates/grundy-wasm` makes. A failure is answered with null.

/** @typedef {{ memory: WebAssembly.Memory, buffer: (length: number) => number, respond: () => number }} Exports */

/** @type {Exports | undefined} */
let solver;

onmessage = async ({ data: { module, message } }) => {
  try {
    const host = { now: () => performance.now() };
    const instantiate = (/** @type {WebAssembly.Module} */ compiled) => WebAssembly.instantiate(compiled, { host });
    solver ??= /** @type {Exports} */ ((await instantiate(module)).exports);
    const { memory, buffer, respond } = solver;
    const view = (/** @type {number} */ length) => {
      // The call may grow the memory, so it comes first.
      const address = buffer(length) >>> 0;
      return new Uint8Array(memory.buffer, address, length);
    };
    const request = new TextEncoder().encode(message);
    view(request.length).set(request);
    postMessage(new TextDecoder().decode(view(respond())));
  } catch {
    postMessage(null);
  }
};
