// Runs the solver in a worker, one request at a time. To stop a request is to end its worker.

/**
 * @typedef {{ source: string, module: WebAssembly.Module }} Solver
 */

/** @type {Promise<Solver> | undefined} */
let loading;
/** @type {Worker | undefined} */
let worker;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Keeps the worker's code and the module, so that a new worker needs no network.
 * @returns {Promise<Solver>}
 */
async function load() {
  const [code, bytes] = await Promise.all(
    ["worker.js", "grundy.wasm"].map(async (name) => {
      const response = await fetch(new URL(name, import.meta.url));
      if (!response.ok) throw new Error(`${name} did not load`);
      return response.arrayBuffer();
    }),
  );
  // Without it the page still works offline, but cannot be reloaded there.
  navigator.serviceWorker?.register(new URL("offline.js", import.meta.url)).catch(() => {});
  const source = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  return { source, module: await WebAssembly.compile(bytes) };
}

/**
 * @param {string} message
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
async function ask(message, signal) {
  const { source, module } = await (loading ??= load()).catch((/** @type {unknown} */ error) => {
    loading = undefined;
    throw error;
  });
  signal.throwIfAborted();
  const own = (worker ??= new Worker(source));
  const done = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      own.addEventListener(
        "message",
        ({ data }) => (data === null ? reject(new Error("the solver failed")) : resolve(data)),
        done,
      );
      own.addEventListener("error", reject, done);
      signal.addEventListener("abort", reject, done);
      own.postMessage({ module, message });
    });
  } catch (error) {
    own.terminate();
    worker = undefined;
    throw error;
  } finally {
    done.abort();
  }
}

/**
 * @param {string} route
 * @param {string} request
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export function send(route, request, signal) {
  const answer = queue.then(() => ask(`${route} ${request}`, signal));
  queue = answer.catch(() => {});
  return answer;
}
