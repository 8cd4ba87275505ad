// The address holds the state: `#play?game=nim&start=3+4+5`. Forms are filled from it and read into it.

import { find, make, reveal } from "./dom.js";
import { knownAs } from "./gallery.js";

/**
 * @typedef {Record<string, string>} State
 * @typedef {{ open: (state: State) => void, close: () => void }} View
 */

const FLAGS = ["misere", "second", "wrap", "values"];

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
  keep(`address-${name}`, location.hash);
}

/**
 * After a reload, has the view's link lead back to where the view was left.
 * @param {string} name
 */
export function recall(name) {
  const saved = kept(`address-${name}`);
  if (saved) find(document, `nav [href^="#${name}"]`).setAttribute("href", saved);
}

/**
 * @param {HTMLFormElement} form
 * @returns {State}
 */
export function readForm(form) {
  const state = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
  const place = ["position", "start"].find((name) => name in state);
  const known = knownAs(state.game ?? "");
  if (known) {
    const start = place && known.start !== undefined && { [place]: known.start };
    return { ...state, game: known.game, misere: known.misere ? "on" : "", ...start };
  }
  const [game, position] = splitQuestion(state.game ?? "");
  return place && position ? { ...state, game, [place]: position } : state;
}

/**
 * A name with a position after it, as in `nim 3 4 5` or `subtract:1..3 21`, is the whole question. Rules are not, nor
 * is a name whose argument goes on after a space, as in `subtract:1, 3` or `pilesize:n / 2`.
 * @param {string} text
 * @returns {string[]} The game, and any position.
 */
function splitQuestion(text) {
  const [, game, position] = /^(\S+)\s+([^>→]+)$/.exec(text) ?? [];
  if (!game || /\bfor\b/.test(position)) return [text];
  const isOpen = (game.match(/[([{]/g) ?? []).length > (game.match(/[)\]}]/g) ?? []).length;
  const goesOn = isOpen || /[^\w)\]}!?]$/.test(game) || /^([-+*/%^,<=&|]|\.\.\s*\d|(if|xor|and|or)\b)/.test(position);
  return game.includes(":") && goesOn ? [text] : [game, position];
}

/**
 * Keeps `value` for as long as this tab is open. A browser may refuse, and then nothing is kept.
 * @param {string} name
 * @param {unknown} value
 * @param {"sessionStorage" | "localStorage"} [store]
 */
export function keep(name, value, store = "sessionStorage") {
  try {
    window[store].setItem(`grundy-1-${name}`, JSON.stringify(value));
  } catch {
    // The page works without it.
  }
}

/**
 * @param {string} name
 * @param {"sessionStorage" | "localStorage"} [store]
 * @returns {any}
 */
export function kept(name, store = "sessionStorage") {
  try {
    return JSON.parse(window[store].getItem(`grundy-1-${name}`) ?? "null");
  } catch {
    return null;
  }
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
 * @param {import("./tasks.js").Tasks} tasks
 * @param {(state: State, signal: AbortSignal) => Promise<void>} answer
 * @returns {View}
 */
export function liveView(view, name, examples, tasks, answer) {
  /** @type {HTMLFormElement} */
  const form = find(view, "form");
  const result = find(view, ".result");
  let timer = 0;
  /** Whether the question came by a click or a link, so that the answer should come into view. */
  let isAsked = false;
  const refresh = () => {
    clearTimeout(timer);
    const state = readForm(form);
    remember(name, state);
    const task = async (/** @type {AbortSignal} */ signal) => {
      result.ariaBusy = "true";
      await answer(state, signal);
      result.ariaBusy = "false";
      result.hidden = false;
      if (isAsked) reveal(result);
      isAsked = false;
    };
    void tasks.run(task, { form, failed: () => (result.hidden = true) });
  };
  form.addEventListener("input", () => {
    clearTimeout(timer);
    isAsked = false;
    timer = setTimeout(refresh, 350);
  });
  form.addEventListener("change", () => fillForm(form, readForm(form)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    isAsked = true;
    fillForm(form, readForm(form));
    refresh();
  });
  offerExamples(view, name, examples);
  return {
    open(state) {
      fillForm(form, state.game ? state : Object.values(examples)[0]);
      isAsked = Boolean(state.game);
      refresh();
    },
    close() {
      clearTimeout(timer);
      tasks.stop();
    },
  };
}
