// The view that finds a game's law, and lets one try it and take it away.

import { Refusal, orRefusal, respond } from "./api.js";
import { abridge, announce, capitalise, find, make, prose } from "./dom.js";
import { losingPicture } from "./picture.js";
import { liveView } from "./state.js";
import { Tasks } from "./tasks.js";

/** @type {Record<string, import("./state.js").State>} */
const EXAMPLES = {
  "Take 1, 3 or 4": { game: "n -> n-1; n-3; n-4" },
  "Take at most half": { game: "n -> n-k for k in 1..n/2" },
  Wythoff: { game: "(a,b) -> (a-k,b) for k in 1..a;\n(a,b-k) for k in 1..b;\n(a-k,b-k) for k in 1..min(a,b)" },
  "Three heaps of Nim": { game: "nim", heaps: "3" },
  "Take a divisor": { game: "n -> n-d for d in divisors(n)", values: "on" },
};

/** @type {Record<string, [string, "good" | "plain" | "bad"]>} */
const HEADLINES = {
  proved: ["Proved, for numbers of any size", "good"],
  observed: ["Only observed: it may fail for larger numbers", "plain"],
};

/** What each button asks for, and the name of its file. */
const FILES = {
  Python: { emit: "python", name: "law.py" },
  "C++": { emit: "cpp", name: "law.cpp" },
  Certificate: { certificate: true, name: "certificate.json" },
};

/** What a reader of a formula may not know. */
const SIGNS = {
  "%": "`a % b` is the remainder when a is divided by b.",
  xor: "`a xor b` breaks a and b into groups of 1, 2, 4, 8 and so on, and lets equal groups cancel.",
  "beatty(":
    "`beatty(n)` is n times the golden ratio, 1.618…, rounded down. With a second number it uses another ratio.",
  "lowfib(": "`lowfib(n)` is the last term when n is written as a sum of Fibonacci numbers, each as large as fits.",
  "lowbit(": "`lowbit(n)` is the largest power of 2 that divides n.",
  "popcount(": "`popcount(n)` is how many different powers of 2 add up to n.",
  "valuation(": "`valuation(n, p)` is how many times p divides n.",
  "bit_length(": "`bit_length(n)` is how many digits n has in binary.",
  "ilog(": "`ilog(n, b)` is how many times n can be divided by b before it is less than b.",
};

/**
 * @param {string} formula
 * @returns {HTMLElement[]}
 */
function glossary(formula) {
  const used = Object.entries(SIGNS).filter(([sign]) => formula.includes(sign));
  return used.map(([, meaning]) => make("p", { className: "lead" }, ...prose(meaning)));
}

/**
 * The library's text: sentences, and indented lines that are a formula or a table. The first line only repeats the game.
 * @param {string} text
 * @returns {HTMLElement[]}
 */
function paragraphs(text) {
  const pieces = text.slice(text.indexOf("\n") + 1).match(/(^ .*\n)+|^\S.*/gm) ?? [];
  return pieces.map((piece) =>
    piece.startsWith(" ")
      ? make("pre", { tabIndex: 0 }, piece.replace(/^ {2}/gm, "").trimEnd())
      : make("p", {}, ...prose(piece)),
  );
}

/**
 * @param {HTMLElement} view
 * @returns {import("./state.js").View}
 */
export function formulaView(view) {
  const [tasks, extras] = [new Tasks(view), new Tasks(view)];
  /** @type {HTMLFormElement} */
  const trial = find(view, ".trial");
  /** @type {HTMLInputElement} */
  const position = find(trial, "input");
  /** @type {{ game: string, misere: boolean, heaps?: string, values?: boolean }} */
  let question = { game: "", misere: false };

  trial.addEventListener("submit", (event) => {
    event.preventDefault();
    const output = find(view, "output");
    output.replaceChildren();
    const { game, misere, values } = question;
    const request = { game, misere, position: position.value, guess: true, moves: 1, value: values };
    const task = async (/** @type {AbortSignal} */ signal) => {
      const { outcome, value, winning, proved } = await respond("solve", request, signal);
      const fate = { N: "The player to move wins", P: "The player to move loses", D: "The game is a draw" }[outcome];
      const facts = [fate, values && value && `The value is ${value}`, winning[0] && `To win, ${winning[0].text}`];
      const doubt = proved ? [] : ["That is only what the observed law says, and is not proved"];
      output.textContent = abridge(`${[...facts.filter(Boolean), ...doubt].join(". ")}.`);
    };
    void extras.run(task, { form: trial });
  });

  /** @param {{ emit?: string, certificate?: boolean, name: string }} file */
  const take = ({ name, ...wanted }) =>
    extras.run(async (signal) => {
      const law = await respond("formula", { ...question, ...wanted }, signal);
      const text = law.code ?? `${JSON.stringify(law.certificate, null, 2)}\n`;
      const href = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
      const link = make("a", { href, download: name, className: "onward" }, `Save ${name}`);
      find(view, ".file").replaceChildren(make("p", {}, link), make("pre", { tabIndex: 0 }, text));
    });

  const live = liveView(view, "formula", EXAMPLES, tasks, async (state, signal) => {
    extras.stop();
    const game = { game: state.game, misere: Boolean(state.misere), heaps: state.heaps || undefined };
    const picture = await losingPicture(game, signal);
    // The picture is ready long before a hard law is.
    find(view, ".picture").replaceChildren(picture);
    announce(view, "Looking for a law…", "plain");
    for (const part of [".law", ".file", "output"]) find(view, part).replaceChildren();
    find(view, ".uses").hidden = true;
    Object.assign(find(view, ".result"), { hidden: false, ariaBusy: "false" });

    question = { ...game, values: Boolean(state.values) };
    const law = await respond("formula", question, signal).catch(orRefusal);
    if (law instanceof Refusal) {
      if (law.fault.kind === "input") throw law;
      return announce(view, "No law was found", "plain", `${capitalise(law.message)}.`);
    }
    announce(view, ...(HEADLINES[law.status] ?? ["No law was found", "plain"]));
    find(view, ".law").replaceChildren(...paragraphs(law.text), ...glossary(law.formula ?? ""));
    find(view, ".uses").hidden = !(law.status in HEADLINES);
    position.value = law.names
      .map((_, at) => (at ? `${at + 1}*10^30+${at}` : "10^30"))
      .join(/->|→/.test(state.game) && !state.heaps ? "," : " ");
    const files = Object.entries(FILES).filter(([, file]) => law.status === "proved" || "emit" in file);
    const buttons = files.map(([label, file]) => make("button", { type: "button", onclick: () => take(file) }, label));
    find(view, ".actions").replaceChildren(...buttons);
  });
  return {
    open: live.open,
    close() {
      extras.stop();
      live.close();
    },
  };
}
