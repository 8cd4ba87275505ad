// Shows the view that the address names.

import { respond } from "./api.js";
import { calculator } from "./calculator.js";
import { capitalise, find, make } from "./dom.js";
import { explorer } from "./explorer.js";
import { Match } from "./play.js";
import { current } from "./state.js";
import { Trainer } from "./trainer.js";

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches);
const section = (/** @type {string} */ name) => find(document, `#view-${name}`);

/** @type {Map<string, import("./state.js").View>} */
const views = new Map([
  ["solve", calculator(section("solve"))],
  ["play", new Match(section("play"))],
  ["train", new Trainer(section("train"))],
  ["explore", explorer(section("explore"), isDark)],
]);

function route() {
  const { name, state } = current();
  const shown = views.has(name) ? name : "solve";
  for (const [each, view] of views) {
    view.close();
    section(each).hidden = each !== shown;
    find(document, `nav [href^="#${each}"]`).ariaCurrent = each === shown ? "page" : null;
  }
  document.title = `${capitalise(shown)} · grundy`;
  views.get(shown)?.open(state);
}

/** A plot has its colours drawn in, so it must be asked for again. */
function recolour() {
  if (current().name === "explore") route();
}

find(document, "#theme").addEventListener("click", () => {
  root.dataset.theme = isDark() ? "light" : "dark";
  recolour();
});
prefersDark.addEventListener("change", recolour);
addEventListener("hashchange", route);
route();

for (const { example, summary } of await respond("games", {})) {
  // Games that read a file, and rules, have no word to offer.
  const [value] = example.split(" ");
  if (!/^'|\.txt$/.test(value)) find(document, "#games").append(make("option", { value, label: summary }));
}
