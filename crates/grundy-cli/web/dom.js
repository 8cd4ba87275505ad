// Small helpers for the document. Whatever they are given as text stays text.

import { Refusal } from "./api.js";

/**
 * A new element.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * An element that the page is known to have.
 * @template {HTMLElement} [E=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {E}
 */
export function find(root, selector) {
  const element = root.querySelector(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return /** @type {E} */ (element);
}

/**
 * The library's prose, in which backquotes mark code.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));
}

/**
 * @param {string} text
 * @returns {string}
 */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Sets a view's headline, and the line below it if it has one.
 * @param {HTMLElement} view
 * @param {string} headline
 * @param {"good" | "bad" | "plain"} tone
 * @param {string} [note]
 */
export function announce(view, headline, tone, note = "") {
  const verdict = find(view, ".verdict");
  verdict.textContent = headline;
  verdict.dataset.tone = tone;
  view.querySelector(".note")?.replaceChildren(note);
}

/**
 * @param {HTMLElement} view
 * @param {string[]} rules
 */
export function showRules(view, rules) {
  find(view, ".rules").hidden = rules.length === 0;
  find(view, ".rules div").replaceChildren(...rules.map((text) => make("p", {}, ...prose(text))));
}

/**
 * @param {HTMLElement} box
 * @param {import("./api.js").Fault} fault
 */
function showFault(box, { message, span, learnt, hint }) {
  box.replaceChildren(make("p", {}, ...prose(capitalise(message))));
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
  for (const advice of [learnt, hint]) {
    if (advice) box.append(make("p", { className: "advice" }, ...prose(capitalise(advice))));
  }
  box.hidden = false;
}

/** The work of one view. Each task stops the one before it, and a refusal is shown in place. */
export class Tasks {
  #current = new AbortController();
  #view;

  /** @param {HTMLElement} view */
  constructor(view) {
    this.#view = view;
  }

  stop() {
    this.#current.abort();
  }

  /**
   * @param {(signal: AbortSignal) => Promise<void>} task
   * @returns {Promise<void>}
   */
  async run(task) {
    this.stop();
    const { signal } = (this.#current = new AbortController());
    const [box, result] = [find(this.#view, ".error"), this.#view.querySelector(".result")];
    result?.setAttribute("aria-busy", "true");
    try {
      await task(signal);
      if (!signal.aborted) box.hidden = true;
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      showFault(box, error.fault);
      result?.setAttribute("hidden", "");
    }
    if (!signal.aborted) result?.setAttribute("aria-busy", "false");
  }
}
