// Sends a request to the server. The static page has a file of this name that runs the solver itself.

/** The server's own limits end a request long before this many milliseconds. */
const PATIENCE = 120_000;

/**
 * @param {string} route
 * @param {string} request
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export async function send(route, request, signal) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: request,
    signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]),
  });
  return response.text();
}
