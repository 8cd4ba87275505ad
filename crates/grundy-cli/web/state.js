// The address holds the state: `#play?game=nim&start=3+4+5`. Forms are filled from it and read into it.

import { find, make } from "./dom.js";

/**
 * @typedef {Record<string, string>} State
 * @typedef {{ open: (state: State) => void, close: () => void }} View
 */

const FLAGS = ["misere", "second", "wrap"];

/** @returns {{ name: string, state: State }} */
export function current() {
  const [name, ...query] = location.hash.slice(1).split("?");
  const isSet = (/** @type {string[]} */ [key, value]) =>
    !FLAGS.includes(key) || !["false", "off", "0"].includes(value);
  return { name, state: Object.fromEntries([...new URLSearchParams(query.join("?"))].filter(isSet)) };
}

/**
 * @param {string} name
 * @param {State} state
 * @returns {string}
 */
export function address(name, state) {
  const query = new URLSearchParams(Object.entries(state).filter(([, value]) => value !== ""));
  return `#${name}?${query.toString().replaceAll("%3A", ":").replaceAll("%2C", ",")}`;
}

/**
 * Keeps the address current without adding to the browser's history, and has the view's link lead back to it.
 * @param {string} name
 * @param {State} state
 */
export function remember(name, state) {
  history.replaceState(null, "", address(name, state));
  find(document, `nav [href^="#${name}"]`).setAttribute("href", location.hash);
}

/**
 * @param {HTMLFormElement} form
 * @returns {State}
 */
export function readForm(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
}

/**
 * @param {HTMLFormElement} form
 * @param {State} state
 */
export function fillForm(form, state) {
  for (const element of form.querySelectorAll("[name]")) {
    const input = /** @type {HTMLInputElement} */ (element);
    if (input.type === "checkbox") input.checked = Boolean(state[input.name]);
    else input.value = state[input.name] ?? "";
  }
}

/**
 * @param {HTMLElement} view
 * @param {string} name
 * @param {Record<string, State>} examples
 */
export function offerExamples(view, name, examples) {
  const links = Object.entries(examples).map(([label, state]) => make("a", { href: address(name, state) }, label));
  find(view, ".examples").replaceChildren(...links);
}

/**
 * A view that answers its form whenever the typing pauses.
 * @param {HTMLElement} view
 * @param {string} name
 * @param {Record<string, State>} examples The first is also the default.
 * @param {import("./dom.js").Tasks} tasks
 * @param {(state: State, signal: AbortSignal) => Promise<void>} answer
 * @returns {View}
 */
export function liveView(view, name, examples, tasks, answer) {
  /** @type {HTMLFormElement} */
  const form = find(view, "form");
  let timer = 0;
  const refresh = () => {
    clearTimeout(timer);
    const state = readForm(form);
    remember(name, state);
    void tasks.run((signal) => answer(state, signal));
  };
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 350);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    refresh();
  });
  offerExamples(view, name, examples);
  return {
    open(state) {
      fillForm(form, state.game ? state : Object.values(examples)[0]);
      refresh();
    },
    close() {
      clearTimeout(timer);
      tasks.stop();
    },
  };
}
