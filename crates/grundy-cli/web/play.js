// The view in which one plays against the computer.

import { respond } from "./api.js";
import { Board } from "./board.js";
import { Tasks, announce, find, showRules } from "./dom.js";
import { explain } from "./explanation.js";
import { fillForm, offerExamples, readForm, remember } from "./state.js";

/** @typedef {import("./state.js").State} State */

/** @type {Record<string, State>} */
const EXAMPLES = {
  Nim: { game: "nim", start: "3 5 7" },
  "Misère Nim": { game: "nim", start: "1 3 5 6", misere: "on" },
  "Take 1 to 3": { game: "subtract:1..3", start: "21" },
  Kayles: { game: "kayles", start: "5 8" },
  "Grundy’s game": { game: "grundy", start: "11" },
  "Fibonacci Nim": { game: "fibonacci", start: "20" },
  "Wythoff’s queen": { game: "wythoff", start: "11 9" },
  Plainim: { game: "plainim", start: "01101 10110 01010" },
  Cram: { game: "cram", start: "4x5" },
  Chomp: { game: "chomp", start: "4x7" },
  Hex: { game: "hex:4" },
};

/** How long the player sees their own move before the reply, in milliseconds. */
const PAUSE = 550;

/**
 * @param {string | undefined} words
 * @returns {string[]}
 */
const asPosition = (words) => (words ? [words] : []);

export class Match {
  #view;
  #board;
  #tasks;
  #form;
  /**
   * The set-up, and once play has begun the `position` and whose `turn` it is.
   * @type {State}
   */
  #state = {};
  /**
   * The states from which the player has moved.
   * @type {State[]}
   */
  #history = [];

  /** @param {HTMLElement} view */
  constructor(view) {
    this.#view = view;
    this.#board = new Board(find(view, ".board"));
    this.#tasks = new Tasks(view);
    this.#form = /** @type {HTMLFormElement} */ (find(view, "form"));
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.open(readForm(this.#form));
    });
    const restart = (/** @type {State} */ changes) => this.open({ ...this.#state, position: "", turn: "", ...changes });
    find(view, ".again").onclick = () => restart({});
    find(view, ".swap").onclick = () => restart({ second: this.#state.second ? "" : "on" });
    find(view, ".undo").onclick = () => this.#undo();
    find(view, ".hint").onclick = () => this.#tasks.run((signal) => this.#hint(signal));
    find(view, ".why").onclick = () => this.#tasks.run((signal) => this.#why(signal));
    offerExamples(view, "play", EXAMPLES);
  }

  /** @param {State} given */
  open(given) {
    const state = given.game ? given : EXAMPLES.Nim;
    const start = state.start ?? (state.turn ? "" : (state.position ?? ""));
    /** @type {State} */
    const begun = state.turn ? {} : { position: start, turn: state.second ? "computer" : "player" };
    this.#state = { level: "perfect", ...state, start, ...begun };
    this.#history = [];
    fillForm(this.#form, this.#state);
    find(this.#view, ".swap").textContent = state.second ? "I start" : "Computer starts";
    this.#board.clear();
    announce(this.#view, "", "plain");
    const opening = state.misere ? "Misère play: whoever cannot move wins." : "Whoever cannot move loses.";
    void this.#tasks.run((signal) => this.#advance(opening, signal));
  }

  close() {
    this.#tasks.stop();
  }

  /** @returns {{ game: string, position: string[], misere: boolean }} */
  #request() {
    const { game, position, misere } = this.#state;
    return { game, position: asPosition(position), misere: Boolean(misere) };
  }

  /** @param {boolean} canAsk */
  #enable(canAsk) {
    for (const name of [".hint", ".why"]) find(this.#view, name).toggleAttribute("disabled", !canAsk);
    find(this.#view, ".undo").toggleAttribute("disabled", this.#history.length === 0);
  }

  /**
   * Shows the position, and lets the computer move if it is its turn.
   * @param {string} note
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  async #advance(note, signal) {
    const [view, state] = [this.#view, this.#state];
    remember("play", state);
    this.#enable(false);
    find(view, ".reasons").hidden = true;
    const scene = await respond("board", { ...this.#request(), start: asPosition(state.start) }, signal);
    const isMine = state.turn === "computer";
    showRules(view, scene.rules);
    this.#board.show(scene, isMine || scene.result ? undefined : (move) => this.#move(move));
    if (scene.result) {
      const hasWon = (scene.result === "N") !== isMine;
      const stuck = isMine ? "The computer has no move." : "You have no move.";
      return announce(view, hasWon ? "You win!" : "The computer wins", hasWon ? "good" : "bad", `${note} ${stuck}`);
    }
    announce(view, isMine ? "Thinking…" : "Your move", "plain", note);
    if (!isMine) return this.#enable(true);

    const seed = Math.floor(Math.random() * 2 ** 32);
    const [reply] = await Promise.all([
      respond("reply", { ...this.#request(), level: state.level, seed }, signal),
      new Promise((resolve) => setTimeout(resolve, PAUSE)),
    ]);
    signal.throwIfAborted();
    this.#state = { ...state, position: reply.to.join(" "), turn: "player" };
    const doubt =
      !reply.outcome && state.level === "perfect" ? " That was a guess: this position is beyond its reach." : "";
    return this.#advance(`The computer chose to ${reply.text}.${doubt}`, signal);
  }

  /** @param {string} typed */
  #move(typed) {
    // A second click, before the board is redrawn, must not move for the computer.
    if (this.#state.turn === "computer") return;
    void this.#tasks.run(async (signal) => {
      const move = await respond("move", { ...this.#request(), move: typed }, signal);
      find(this.#view, ".error").hidden = true;
      this.#history.push(this.#state);
      this.#state = { ...this.#state, position: move.to.join(" "), turn: "computer" };
      await this.#advance(`You chose to ${move.text}.`, signal);
    });
  }

  #undo() {
    this.#state = this.#history.pop() ?? this.#state;
    void this.#tasks.run((signal) => this.#advance("Your last move is taken back.", signal));
  }

  /** @param {AbortSignal} signal */
  async #hint(signal) {
    const { outcome, text, to } = await respond("reply", this.#request(), signal);
    const openings = {
      N: "You can win:",
      D: "You can keep the draw:",
      P: "Every move loses to perfect play. The trickiest is to",
      unknown: "This position is beyond the solver’s reach. Its guess is to",
    };
    announce(this.#view, "Your move", "plain", `${openings[outcome ?? "unknown"]} ${text}.`);
    this.#board.suggest(to);
  }

  /** @param {AbortSignal} signal */
  async #why(signal) {
    const answer = await respond("solve", { ...this.#request(), moves: 1, explain: true }, signal);
    const fate = { N: "you win", P: "you lose", D: "the game is drawn" }[answer.outcome];
    find(this.#view, ".reasons h2").textContent = `With perfect play, ${fate}`;
    explain(find(this.#view, ".explanation"), answer.explanation ?? []);
    find(this.#view, ".reasons").hidden = false;
  }
}
