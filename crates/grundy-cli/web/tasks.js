// The work of one view: that it is running, how to stop it, and where its errors stand.

import { Refusal } from "./api.js";
import { capitalise, find, make, prose, reveal, withCode } from "./dom.js";

/**
 * @typedef {import("./api.js").Fault} Fault
 * @typedef {(signal: AbortSignal) => Promise<void>} Task
 * @typedef {HTMLInputElement | HTMLTextAreaElement} Field
 */

/** Work that ends within this many milliseconds is not worth a sign. */
const BRIEF = 900;

/**
 * @param {Fault} fault
 * @returns {HTMLElement}
 */
function describe({ message, span, learnt, hint }) {
  const box = make("div", { className: "error", role: "alert", id: `error-${Math.random()}` });
  // A message with a span quotes what was typed, which may look like advice for the command line.
  box.append(make("p", {}, ...(span ? withCode : prose)(capitalise(message))));
  if (span) {
    // The library counts characters, not UTF-16 units.
    const letters = [...span.text];
    const [before, culprit, after] = [
      letters.slice(Math.max(0, span.start - 80), span.start),
      letters.slice(span.start, span.end),
      letters.slice(span.end, span.end + 80),
    ].map((piece) => piece.join(""));
    box.append(make("pre", {}, before, make("mark", {}, culprit || " "), after));
  }
  for (const advice of [learnt, hint].map((text) => prose(capitalise(text ?? "")))) {
    if (advice.join("")) box.append(make("p", { className: "advice" }, ...advice));
  }
  if (message.startsWith("there is no game"))
    box.append(make("p", {}, make("a", { href: "#games" }, "See the games, or how to write rules")));
  return box;
}

/**
 * The field whose text is at fault. The library reads a game and its position as one line.
 * @param {HTMLFormElement} form
 * @param {Fault} fault
 * @returns {Field | undefined}
 */
function culprit(form, { span }) {
  const fields = /** @type {Field[]} */ ([...form.querySelectorAll("input:not([type=checkbox]), textarea")]);
  const named = (/** @type {string[]} */ ...names) => fields.find(({ name }) => names.includes(name));
  const game = named("game")?.value.trim();
  if (!span || game === undefined) return fields[0];
  const isPast = span.text.startsWith(game) && span.start > [...game].length;
  const isMissing = span.text === game && span.start >= [...game].length && !/[-(:>]/.test(game);
  const whole = fields.find(({ value }) => value.trim() === span.text);
  return (isPast || isMissing ? named("position", "start") : whole) ?? fields[0];
}

/** Each task stops the one before it. */
export class Tasks {
  #current = new AbortController();
  #view;
  #working = make("div", { className: "working", role: "status", hidden: true });
  /** @type {HTMLElement | undefined} */
  #error;
  /** @type {Field | undefined} */
  #field;

  /** @param {HTMLElement} view */
  constructor(view) {
    this.#view = view;
    view.append(this.#working);
    view.addEventListener("input", ({ target }) => {
      // A slip in one field can show in another, as a position does with the wrong game.
      if (target instanceof Node && this.#field?.form?.contains(target)) this.#dismiss();
    });
  }

  stop() {
    this.#current.abort();
    this.#working.hidden = true;
    this.#dismiss();
  }

  #dismiss() {
    this.#error?.remove();
    for (const name of ["aria-invalid", "aria-describedby"]) this.#field?.removeAttribute(name);
    this.#field = undefined;
  }

  /**
   * Runs `task`. Bad input is shown by its field in `form`, and any other failure with a way to try again.
   * @param {Task} task
   * @param {{ form?: HTMLFormElement | null, failed?: (fault: Fault) => void }} [options]
   * @returns {Promise<void>}
   */
  async run(task, options = {}) {
    this.stop();
    const own = (this.#current = new AbortController());
    const fail = (/** @type {Fault} */ fault) => {
      options.failed?.(fault);
      const field = fault.kind === "input" && options.form ? culprit(options.form, fault) : undefined;
      this.#show(fault, field, () => this.run(task, options));
    };
    const stop = () => {
      this.stop();
      fail({ kind: "cancelled", message: "stopped" });
    };
    const timer = setTimeout(() => {
      if (own.signal.aborted) return;
      this.#working.replaceChildren("Working…", make("button", { type: "button", onclick: stop }, "Stop"));
      this.#working.hidden = false;
    }, BRIEF);
    try {
      await task(own.signal);
    } catch (error) {
      if (own.signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      fail(error.fault);
    } finally {
      clearTimeout(timer);
      if (own === this.#current) this.#working.hidden = true;
    }
  }

  /**
   * @param {Fault} fault
   * @param {Field | undefined} field
   * @param {() => unknown} retry
   */
  #show(fault, field, retry) {
    const box = (this.#error = describe(fault));
    if (fault.kind !== "input")
      box.append(make("p", {}, make("button", { type: "button", onclick: retry }, "Try again")));
    if ((this.#field = field)) {
      field.setAttribute("aria-invalid", "true");
      field.setAttribute("aria-describedby", box.id);
      (field.closest("label") ?? field.form)?.after(box);
      field.closest("details")?.setAttribute("open", "");
    } else find(this.#view, ".faults").append(box);
    if (field !== document.activeElement) reveal(box);
  }
}
