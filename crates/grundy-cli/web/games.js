// The view that lists the games, above a guide to writing rules.

import { find, make } from "./dom.js";
import { GAMES } from "./gallery.js";
import { address } from "./state.js";

/**
 * @param {import("./gallery.js").Entry} entry
 * @returns {HTMLElement}
 */
function card({ names: [title, ...others], rules, ending, game, start, misere, hasLaw }) {
  const state = { game, misere: misere ? "on" : "" };
  const ways = {
    Play: address("play", { ...state, start }),
    "Who wins?": address("solve", { ...state, position: start }),
    Drills: address("train", state),
    ...(hasLaw && { Formula: address("formula", state) }),
  };
  const links = Object.entries(ways).map(([label, href]) =>
    make("a", { href, ariaLabel: `${label}: ${title}` }, label),
  );
  return make(
    "li",
    { className: "card" },
    make("h2", {}, title),
    make("p", { className: "lead" }, `Also called: ${others.join("; ")}`),
    make("p", {}, `${rules} ${ending}`),
    make("div", { className: "links" }, ...links),
  );
}

/**
 * @param {HTMLElement} view
 * @returns {import("./state.js").View}
 */
export function gamesView(view) {
  const cards = GAMES.map(card);
  find(view, ".gallery").replaceChildren(...cards);
  /** @type {HTMLInputElement} */
  const search = find(view, "input");
  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const each of cards) each.hidden = !words.every((word) => each.textContent?.toLowerCase().includes(word));
    find(view, ".none").hidden = cards.some(({ hidden }) => !hidden);
  });
  for (const example of view.querySelectorAll("code.try")) {
    const game = example.textContent ?? "";
    example.replaceChildren(make("a", { href: address("formula", { game }) }, game));
  }
  return { open() {}, close() {} };
}
