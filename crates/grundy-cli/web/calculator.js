// The view that solves a position and shows why.

import { respond } from "./api.js";
import { Board } from "./board.js";
import { Tasks, announce, capitalise, find, make, showRules } from "./dom.js";
import { explain } from "./explanation.js";
import { address, liveView } from "./state.js";

/** @type {Record<string, import("./state.js").State>} */
const EXAMPLES = {
  Nim: { game: "nim", position: "3 4 5" },
  "Misère Nim": { game: "nim", position: "1 1 5", misere: "on" },
  "A huge heap": { game: "kayles", position: "10^30" },
  "A sum": { game: "subtract:1..3", position: "10 + kayles 7" },
  Wythoff: { game: "wythoff", position: "10 15" },
  Fibonacci: { game: "fibonacci", position: "20" },
  Chomp: { game: "chomp", position: "4x7" },
  "Your own rules": { game: "n -> n-d for d in divisors(n) if d < n", position: "12 7" },
};

/**
 * @param {import("./api.js").Answer} answer
 * @param {import("./state.js").State} state
 * @returns {HTMLElement[]}
 */
function winningMoves({ game, outcome, winning, winning_count: count }, state) {
  if (outcome !== "N") return [];
  if (winning.length === 0) {
    return [
      make(
        "p",
        {},
        count === "0"
          ? "There is no move to make: the game is over."
          : "A winning move exists, but this method names none.",
      ),
    ];
  }
  const items = winning.map(({ text, to }) => {
    const href = address("solve", { ...state, game, position: to.join(" ") });
    return make(
      "li",
      {},
      make("a", { href }, make("span", {}, capitalise(text)), make("code", {}, `→ ${to.join(" ")}`)),
    );
  });
  const extent =
    count === String(winning.length) ? "" : count ? ` (${winning.length} of ${count})` : " (there may be more)";
  return [make("h3", {}, count === "1" ? "The winning move" : `Winning moves${extent}`), make("ul", {}, ...items)];
}

/**
 * @param {HTMLElement} view
 * @returns {import("./state.js").View}
 */
export function calculator(view) {
  const board = new Board(find(view, ".board"));
  return liveView(view, "solve", EXAMPLES, new Tasks(view), async (state, signal) => {
    const request = {
      game: state.game,
      position: state.position ? [state.position] : [],
      misere: Boolean(state.misere),
    };
    const answer = await respond("solve", { ...request, explain: true }, signal);
    // A position that is solved may still be too large to draw.
    const scene = await respond("board", request, signal).catch(() => signal.throwIfAborted());

    if (answer.outcome === "D") announce(view, "The game is a draw", "plain");
    else if (answer.outcome === "N") announce(view, "The player to move wins", "good");
    else announce(view, "The player to move loses", "bad");
    const facts = Object.entries({ Outcome: answer.outcome, Value: answer.value, Method: answer.method });
    find(view, ".facts").replaceChildren(
      ...facts.flatMap(([name, text]) => (text ? [make("div", {}, make("dt", {}, name), make("dd", {}, text))] : [])),
    );
    if (scene) board.show(scene);
    else board.clear();
    showRules(view, scene ? scene.rules : []);
    find(view, ".winning").replaceChildren(...winningMoves(answer, state));
    const onward = { game: answer.game, start: answer.position.join(" "), misere: state.misere ?? "" };
    find(view, ".onward").setAttribute("href", address("play", onward));
    explain(find(view, ".explanation"), answer.explanation ?? []);
    find(view, ".result").hidden = false;
  });
}
