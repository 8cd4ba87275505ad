// A service worker that keeps a copy of the page, and serves it only when the host cannot be reached.

/** @typedef {Event & { request: Request, waitUntil: (work: Promise<unknown>) => void, respondWith: (response: Promise<Response>) => void }} WorkerEvent */

const CACHE = `grundy ${location.pathname}`;

/** @returns {Promise<void>} */
async function keepAll() {
  const names = (await (await fetch("files.txt")).text()).trim().split("\n");
  await (await caches.open(CACHE)).addAll(["./", ...names]);
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function answer(request) {
  const cache = await caches.open(CACHE);
  try {
    const response = await fetch(request);
    if (response.status === 200) await cache.put(request, response.clone());
    return response;
  } catch {
    return (await cache.match(request, { ignoreSearch: true })) ?? Response.error();
  }
}

addEventListener("install", (event) => /** @type {WorkerEvent} */ (event).waitUntil(keepAll()));
addEventListener("fetch", (event) => {
  const own = /** @type {WorkerEvent} */ (event);
  if (own.request.url.startsWith(location.origin)) own.respondWith(answer(own.request));
});
