// The one way from the page to the library. To run without a server, make `respond` call a
// WebAssembly build of `grundy::respond`, which takes and gives the same JSON.

/**
 * @typedef {"N" | "P" | "D"} Outcome
 * @typedef {{ to: string[], text: string }} Move
 * @typedef {{ type: "text", text: string } | { type: "table", rows: string[][], marked: number[] }} Block
 * @typedef {{ id: number, mark: string, name: string }} Cell
 * @typedef {{ surface: string, title: string | null, rows: Cell[][] }} Panel
 * @typedef {Move & { picks: number[], covers: number[] }} Gesture
 * @typedef {{ game: string, position: string[], rules: string[],
 *   result: Outcome | null, panels: Panel[], moves: Gesture[], complete: boolean }} Scene
 * @typedef {{ game: string, position: string[], outcome: Outcome, value: string | null, winning: Move[],
 *   winning_count: string | null, method: string, explanation?: Block[] }} Answer
 * @typedef {{ status: "proved" | "observed" | "none", period: number | null, preperiod: number | null,
 *   saltus: number | null, computed_to: number, provable: boolean, stopped?: Fault }} Period
 * @typedef {{ question: "turn" | "move", level: number, seconds: number, board: Scene }} Drill
 * @typedef {{ correct: boolean, late: boolean, points: number, solution: string,
 *   explanation: Block[] | null }} Marking
 * @typedef {{ text: string, start: number, end: number }} Span
 * @typedef {{ kind: string, message: string, span?: Span | null, learnt?: string | null,
 *   hint?: string | null }} Fault
 */

/**
 * What each route answers.
 * @typedef {object} Routes
 * @property {{ name: string, summary: string, example: string }[]} games
 * @property {Answer} solve
 * @property {{ values: (number | string)[] | (number | string)[][] }} values
 * @property {Period} period
 * @property {{ svg: string }} plot
 * @property {Scene} board
 * @property {Move} move
 * @property {Move & { outcome: Outcome | null }} reply
 * @property {Drill} drill
 * @property {Marking} mark
 */

/** The library's refusal of a request. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/**
 * Asks the library. Aborting `signal` stops the work.
 * @template {keyof Routes} R
 * @param {R} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Routes[R]>}
 */
export async function respond(route, request, signal) {
  let body;
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(request), signal });
    body = await response.json();
  } catch {
    body = { error: { kind: "io", message: "the server did not answer", hint: "is `grundy serve` still running?" } };
  }
  signal?.throwIfAborted();
  if (body.error) throw new Refusal(body.error);
  return body;
}
