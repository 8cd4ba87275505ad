// Draws the small states of a game, with the losing ones marked.

import { Refusal, orRefusal, respond } from "./api.js";
import { capitalise, make, prose } from "./dom.js";

/** How many values each number takes, by how many numbers a state has. */
const SIDES = [100, 24, 8];

/**
 * @param {{ text: string, isLost: boolean, title: string }[]} cells Row by row.
 * @param {number} columns
 * @param {string} caption
 * @returns {HTMLElement}
 */
function grid(cells, columns, caption) {
  const drawn = cells.map(({ text, isLost, title }) => make("span", { className: isLost ? "lost" : "", title }, text));
  const lost = cells.filter(({ isLost }) => isLost).map(({ title }) => title);
  const box = make(
    "div",
    { className: "states", role: "img", ariaLabel: `Losing: ${lost.join("; ") || "none"}` },
    ...drawn,
  );
  box.style.setProperty("--columns", String(columns));
  return make("figure", {}, box, make("figcaption", {}, caption));
}

/**
 * @param {{ game: string, misere: boolean, heaps?: string }} game
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
export async function losingPicture(game, signal) {
  const first = await respond("losing", { ...game, to: 0 }, signal).catch(orRefusal);
  if (first instanceof Refusal && first.fault.span) throw first;
  const side = first instanceof Refusal ? 0 : (SIDES[first.names.length - 1] ?? 3);
  const found = side ? await respond("losing", { ...game, to: side - 1 }, signal).catch(orRefusal) : first;
  if (found instanceof Refusal) return make("p", {}, ...prose(`There is no picture. ${capitalise(found.message)}.`));

  const { names, states } = found;
  const lost = new Set(states.map(String));
  const cell = (/** @type {number[]} */ state, text = "") => ({
    text,
    isLost: lost.has(String(state)),
    title: String(state),
  });
  const range = [...Array(side).keys()];
  const plane = (/** @type {number[]} */ ...rest) =>
    range.toReversed().flatMap((up) => range.map((across) => cell([across, up, ...rest])));
  const axes = `${names[0]} runs right and ${names[1]} runs up, each from 0 to ${side - 1}`;
  const key = "The player to move loses at the filled squares.";
  if (names.length === 1)
    return grid(
      range.map((heap) => cell([heap], String(heap))),
      10,
      key,
    );
  if (names.length === 2) return grid(plane(), side, `${key} From the lower left corner, ${axes}.`);
  if (names.length > 3)
    return make(
      "p",
      {},
      `With numbers up to ${side - 1}, these lose: ${[...lost].slice(0, 200).join("; ")}${lost.size > 200 ? "; and more" : ""}.`,
    );
  const slices = range.map((third) => grid(plane(third), side, `${names[2]} = ${third}`));
  return make(
    "div",
    {},
    make("div", { className: "slices" }, ...slices),
    make("p", { className: "lead" }, `${key} In each, ${axes}.`),
  );
}
