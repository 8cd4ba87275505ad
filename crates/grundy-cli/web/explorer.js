// The view that plots a game's values and seeks their period.

import { Refusal, orRefusal, respond } from "./api.js";
import { announce, capitalise, counted, find, make } from "./dom.js";
import { table } from "./explanation.js";
import { liveView } from "./state.js";
import { Tasks } from "./tasks.js";

/** @type {Record<string, import("./state.js").State>} */
const EXAMPLES = {
  Kayles: { game: "0.77", to: "300" },
  "Dawson’s chess, wrapped": { game: "0.137", to: "300", wrap: "on" },
  Officers: { game: "0.6", to: "100000" },
  "Take a square": { game: "n -> n - k*k for k in 1..isqrt(n)", to: "20000" },
  "Take a divisor": { game: "n -> n-d for d in divisors(n) if d < n", to: "256" },
  Wythoff: { game: "wythoff", to: "120" },
  "Misère Kayles": { game: "kayles", to: "199", misere: "on" },
};

/** How many heaps the table shows: of one heap, in rows of ten, and of each of two. */
const [FIRST, SIDE] = [60, 12];

/**
 * @param {HTMLElement} view
 * @param {import("./api.js").Period | Refusal} found
 */
function showPeriod(view, found) {
  if (found instanceof Refusal)
    return announce(
      view,
      found.fault.kind === "input" ? "No period to report" : "The period was not sought",
      "plain",
      `${capitalise(found.message)}.`,
    );
  const [period, start, last] = [found.period, found.preperiod, found.computed_to].map((number) =>
    number?.toLocaleString("en"),
  );
  const law = `Period ${period}${found.saltus ? `, rising by ${found.saltus}` : ""}, from heap ${start}`;
  if (found.status === "proved") {
    return announce(
      view,
      `${law}: proved`,
      "good",
      found.computed_to ? `The values up to heap ${last} prove that it holds for ever.` : "A formula gives it.",
    );
  }
  const hope = found.provable ? "More heaps might prove one." : "No theorem here can prove a period of this game.";
  const prospect = found.stopped ? `The search ended there, as ${found.stopped.message}. ${hope}` : hope;
  if (found.status === "observed")
    announce(view, `${law}: only observed`, "plain", `It holds up to heap ${last}, and may fail later. ${prospect}`);
  else announce(view, "No period found", "plain", `The heaps up to ${last} show none. ${prospect}`);
}

/**
 * In misère play the period of the values says little, so the headline is read from the losing heaps.
 * @param {HTMLElement} view
 * @param {import("./api.js").Period} found
 */
function showMiserePeriod(view, { generating_function: series, computed_to: last }) {
  if (series === null)
    return announce(
      view,
      "No period of misère play is proved",
      "plain",
      `The heaps up to ${last.toLocaleString("en")} were tried.`,
    );
  const exponents = [...series.matchAll(/x(?:\^(\d+))?/g)].map(([, exponent]) => Number(exponent ?? 1));
  const reason = "In this game’s misère play, a heap loses exactly when its normal value is 1.";
  if (series.includes("/"))
    return announce(view, `The losing heaps repeat with period ${exponents.at(-1)}: proved`, "good", reason);
  const few =
    exponents.length > 8
      ? counted(exponents.length, "heap")
      : `heaps ${new Intl.ListFormat("en-GB").format(exponents.map(String))}`;
  const claim = ["No heap loses", `Only heap ${exponents[0]} loses`][exponents.length] ?? `Only ${few} lose`;
  announce(view, `${claim}: proved`, "good", reason);
}

/**
 * @param {import("./api.js").Routes["values"]["values"]} values
 * @returns {HTMLElement}
 */
function firstValues(values) {
  const isGrid = Array.isArray(values[0]);
  const [cells, width] = [values.flat().map(String), isGrid ? values.length : 10];
  const rows = [["heap", ...Array.from({ length: width }, (_, at) => (isGrid ? `${at}` : `+${at}`))]];
  for (let at = 0; at < cells.length; at += width)
    rows.push([String(isGrid ? at / width : at), ...cells.slice(at, at + width)]);
  return table(rows, (text, row, column) => row > 0 && column > 0 && ["0", "P"].includes(text));
}

/**
 * @param {HTMLElement} view
 * @param {() => boolean} isDark
 * @returns {import("./state.js").View}
 */
export function explorer(view, isDark) {
  /** The width inside a card, in pixels. */
  const room = () =>
    Math.floor(find(view, ".faults").clientWidth - 2 * parseFloat(getComputedStyle(find(view, ".card")).paddingLeft));
  let drawnFor = 0;
  addEventListener("resize", () => {
    if (!view.hidden && Math.abs(room() - drawnFor) > 16) find(view, "form").dispatchEvent(new Event("input"));
  });
  return liveView(view, "explore", EXAMPLES, new Tasks(view), async (state, signal) => {
    const request = { game: state.game, to: state.to || "300", misere: Boolean(state.misere) };
    const look = { wrap: Boolean(state.wrap), dark: isDark(), width: (drawnFor = room()) };
    const { svg } = await respond("plot", { ...request, ...look }, signal);
    const found = await respond("period", request, signal).catch(orRefusal);
    let first = await respond("values", { ...request, to: SIDE - 1 }, signal).catch(orRefusal);
    if (!(first instanceof Refusal) && !Array.isArray(first.values[0])) {
      const few = first;
      first = await respond("values", { ...request, to: FIRST - 1 }, signal).catch(() => few);
      signal.throwIfAborted();
    }

    const source = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    Object.assign(find(view, ".plot img"), { src: source, alt: `A plot of ${state.game} up to heap ${request.to}` });
    find(view, ".onward").setAttribute("href", source);
    if (request.misere && !(found instanceof Refusal)) showMiserePeriod(view, found);
    else showPeriod(view, found);
    const box = find(view, ".first");
    if (first instanceof Refusal) return box.replaceChildren(capitalise(first.message));
    const entries = request.misere
      ? "P marks a loss for the player to move, and N a win."
      : "The player to move loses at value 0.";
    box.replaceChildren(
      firstValues(first.values),
      make("p", { className: "lead" }, `This shows only heaps 0 to ${first.values.length - 1}. ${entries}`),
    );
  });
}
