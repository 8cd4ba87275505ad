// Shows the view that the address names.

import { respond } from "./api.js";
import { calculator } from "./calculator.js";
import { capitalise, find, make } from "./dom.js";
import { explorer } from "./explorer.js";
import { formulaView } from "./formula.js";
import { GAMES } from "./gallery.js";
import { gamesView } from "./games.js";
import { Match } from "./play.js";
import { current, keep, kept, recall } from "./state.js";
import { Trainer } from "./trainer.js";

const root = document.documentElement;
if (kept("theme", "localStorage")) root.dataset.theme = kept("theme", "localStorage");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches);
const section = (/** @type {string} */ name) => find(document, `#view-${name}`);

/** @type {Map<string, import("./state.js").View>} */
const views = new Map([
  ["solve", calculator(section("solve"))],
  ["play", new Match(section("play"))],
  ["train", new Trainer(section("train"))],
  ["explore", explorer(section("explore"), isDark)],
  ["formula", formulaView(section("formula"))],
  ["games", gamesView(section("games"))],
]);

function route() {
  const { name, state } = current();
  const shown = views.has(name) ? name : "solve";
  if (section(shown).hidden) scrollTo(0, 0);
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
  keep("theme", root.dataset.theme, "localStorage");
  recolour();
});
prefersDark.addEventListener("change", recolour);
for (const name of views.keys()) recall(name);
addEventListener("hashchange", route);
route();

const offered = new Map(GAMES.map(({ game, names }) => [game, names[0]]));
for (const { example, summary } of await respond("games", {}).catch(() => [])) {
  // Games that read a file, and rules, have no word to offer.
  const [value] = example.split(" ");
  if (!/^'|\.txt$/.test(value)) offered.set(value, summary);
}
find(document, "#game-words").append(...[...offered].map(([value, label]) => make("option", { value, label })));
