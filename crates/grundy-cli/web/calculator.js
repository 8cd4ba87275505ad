// The view that solves a position and shows why.

import { line, orRefusal, Refusal, respond } from "./api.js";
import { Board } from "./board.js";
import { abridge, announce, capitalise, find, make, showRules } from "./dom.js";
import { explain } from "./explanation.js";
import { address, liveView } from "./state.js";
import { Tasks } from "./tasks.js";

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

const OUTCOMES = {
  N: "N: the Next player, who is about to move, wins",
  P: "P: the Previous player, who has just moved, wins",
  D: "D: a Draw, since neither can force a win",
};

/**
 * @param {import("./api.js").Answer} answer
 * @param {import("./state.js").State} state
 * @param {Board} board Marks the move that is pointed at.
 * @returns {HTMLElement[]}
 */
function winningMoves({ game, outcome, winning, winning_count: count }, state, board) {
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
    const href = address("solve", { ...state, game, position: line(to) });
    const mark = () => board.suggest(to);
    return make(
      "li",
      {},
      make(
        "a",
        { href, onpointerenter: mark, onfocus: mark },
        make("span", {}, abridge(capitalise(board.say({ text, to })))),
        make("code", {}, abridge(`→ ${line(to)}`)),
      ),
    );
  });
  const extent =
    count === String(winning.length)
      ? ""
      : count
        ? abridge(` (${winning.length} of ${count})`)
        : " (there may be more)";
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
    const drawn = await respond("board", request, signal).catch(orRefusal);
    const scene = drawn instanceof Refusal ? undefined : drawn;

    const mover = scene?.mover ? `${capitalise(scene.mover)}, who is to move,` : "The player to move";
    if (answer.outcome === "D") announce(view, "The game is a draw", "plain", scene?.ending);
    else if (answer.outcome === "N") announce(view, `${mover} wins`, "good", scene?.ending);
    else announce(view, `${mover} loses`, "bad", scene?.ending);
    const facts = Object.entries({
      Outcome: OUTCOMES[answer.outcome],
      Value: answer.value && abridge(answer.value).replace(/^\d.*/, "$&: it plays like one Nim heap of that size"),
      Method: answer.method,
    });
    find(view, ".facts").replaceChildren(
      ...facts.flatMap(([name, text]) => (text ? [make("div", {}, make("dt", {}, name), make("dd", {}, text))] : [])),
    );
    board.clear();
    if (scene) board.show(scene);
    if (answer.winning[0]) board.suggest(answer.winning[0].to);
    showRules(view, scene ? scene.rules : []);
    find(view, ".winning").replaceChildren(...winningMoves(answer, state, board));
    const onward = { game: answer.game, start: line(answer.position), misere: state.misere ?? "" };
    find(view, ".onward").setAttribute("href", address("play", onward));
    explain(find(view, ".explanation"), answer.explanation ?? []);
  });
}
