// The one way from the page to the library, whether a server runs it or the browser does.

import { send } from "./transport.js";

/**
 * @typedef {"N" | "P" | "D"} Outcome
 * @typedef {{ to: string[], text: string }} Move
 * @typedef {{ type: "text", text: string } | { type: "table", rows: string[][], marked: number[] }} Block
 * @typedef {{ id: number, mark: string, name: string }} Cell
 * @typedef {{ surface: string, title: string | null, rows: Cell[][] }} Panel
 * @typedef {Move & { picks: number[], covers: number[], on_board: string | null }} Gesture
 * @typedef {{ game: string, position: string[], rules: string[], ending: string, mover: string | null,
 *   result: Outcome | null, panels: Panel[], captions: string[], moves: Gesture[], complete: boolean }} Scene
 * @typedef {{ game: string, position: string[], outcome: Outcome, value: string | null, winning: Move[],
 *   winning_count: string | null, method: string, proved: boolean, explanation?: Block[] }} Answer
 * @typedef {{ status: "proved" | "observed" | "none", period: number | null, preperiod: number | null,
 *   saltus: number | null, computed_to: number, provable: boolean, generating_function: string | null,
 *   stopped?: Fault }} Period
 * @typedef {{ question: "turn" | "move", level: number, seconds: number, board: Scene }} Drill
 * @typedef {{ correct: boolean, late: boolean, points: number, solution: string, winning: Move | null,
 *   explanation: Block[] | null }} Marking
 * @typedef {{ status: "proved" | "observed" | "refuted" | "none", names: string[], formula: string | null,
 *   text: string, code?: string, certificate?: object }} Law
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
 * @property {Law} formula
 * @property {{ names: string[], states: string[][] }} losing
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
export async function respond(route, request, signal = new AbortController().signal) {
  let body;
  try {
    body = JSON.parse(await send(route, JSON.stringify(request), signal));
  } catch {
    body = { error: { kind: "io", message: "the solver did not answer" } };
  }
  signal.throwIfAborted();
  if (body.error) throw new Refusal(body.error);
  return body;
}

/**
 * For `catch`: gives a refusal as the result, and lets any other error go on.
 * @param {unknown} error
 * @returns {Refusal}
 */
export function orRefusal(error) {
  if (error instanceof Refusal && error.fault.kind !== "io") return error;
  throw error;
}

/**
 * Position words as one line that reads back as the same words.
 * @param {string[]} words
 * @returns {string}
 */
export function line(words) {
  return words.map((word, at) => (words[at - 1] === "+" && /\s/.test(word) ? `'${word}'` : word)).join(" ");
}
