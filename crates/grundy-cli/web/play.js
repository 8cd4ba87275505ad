// The view in which one plays against the computer.

import { line, respond } from "./api.js";
import { Board } from "./board.js";
import { announce, find, reveal, showRules } from "./dom.js";
import { explain } from "./explanation.js";
import { plainRules } from "./gallery.js";
import { address, fillForm, keep, kept, offerExamples, readForm, remember } from "./state.js";
import { Tasks } from "./tasks.js";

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

/** How long the player sees their own move, and then the reply marked on the board, in milliseconds. */
const PAUSE = 300;

/** @returns {Promise<void>} */
const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE));

/**
 * @param {string | undefined} words
 * @returns {string[]}
 */
const asPosition = (words) => (words ? [words] : []);

export class Match {
  #view;
  #board;
  #tasks;
  /** Checks a new set-up, while any game goes on. */
  #checks;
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
    this.#checks = new Tasks(view);
    this.#form = /** @type {HTMLFormElement} */ (find(view, "form"));
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const state = readForm(this.#form);
      const check = async (/** @type {AbortSignal} */ signal) => {
        await respond("board", { game: state.game, position: asPosition(state.start) }, signal);
        this.open(state);
        reveal(find(view, ".stage"));
      };
      void this.#checks.run(check, { form: this.#form });
    });
    const restart = (/** @type {State} */ changes) => this.open({ ...this.#state, position: "", turn: "", ...changes });
    find(view, ".again").onclick = () => restart({});
    find(view, ".swap").onclick = () => restart({ second: this.#state.second ? "" : "on" });
    find(view, ".undo").onclick = () => this.#undo();
    find(view, ".hint").onclick = () => this.#tasks.run((signal) => this.#hint(signal));
    find(view, ".why").onclick = () => this.#tasks.run((signal) => this.#why(signal));
    offerExamples(view, "play", EXAMPLES);
    find(view, ".examples").onclick = () => reveal(find(view, ".stage"));
  }

  /** @param {State} given */
  open(given) {
    const state = given.game ? given : EXAMPLES.Nim;
    const start = state.start ?? (state.turn ? "" : (state.position ?? ""));
    /** @type {State} */
    const begun = state.turn ? {} : { position: start, turn: state.second ? "computer" : "player" };
    this.#state = { level: "perfect", ...state, start, ...begun };
    const saved = kept("play");
    this.#history = state.turn && saved?.address === address("play", this.#state) ? saved.history : [];
    fillForm(this.#form, this.#state);
    find(this.#view, ".swap").textContent = state.second ? "I start" : "Computer starts";
    this.#board.clear();
    announce(this.#view, "", "plain");
    void this.#go("", this.#form);
  }

  close() {
    this.#tasks.stop();
    this.#checks.stop();
  }

  /**
   * Plays on from the present state. After a failure, trying again does the same.
   * @param {string} note
   * @param {HTMLFormElement} [form]
   * @returns {Promise<void>}
   */
  #go(note, form) {
    const failed = () => announce(this.#view, "The game is paused", "plain");
    return this.#tasks.run((signal) => this.#advance(note, signal), { form, failed });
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
    keep("play", { address: address("play", state), history: this.#history });
    this.#enable(false);
    find(view, ".reasons").hidden = true;
    const scene = await respond("board", { ...this.#request(), start: asPosition(state.start) }, signal);
    const isMine = state.turn === "computer";
    showRules(view, plainRules(scene));
    find(view, ".ending").textContent = `${state.misere ? "Misère. " : ""}${scene.ending}`;
    find(view, ".ending").classList.toggle("misere", Boolean(state.misere));
    this.#board.show(scene, isMine || scene.result ? undefined : (move) => this.#move(move));
    if (note) reveal(find(view, ".stage .card"));
    if (scene.result) {
      const hasWon = (scene.result === "N") !== isMine;
      return announce(view, hasWon ? "You win!" : "The computer wins", hasWon ? "good" : "bad", note);
    }
    announce(
      view,
      isMine ? "Thinking…" : "Your move",
      "plain",
      scene.mover && !isMine ? `${note} You are ${scene.mover}.` : note,
    );
    if (!isMine) return this.#enable(true);

    const seed = Math.floor(Math.random() * 2 ** 32);
    const [reply] = await Promise.all([
      respond("reply", { ...this.#request(), level: state.level, seed }, signal),
      pause(),
    ]);
    signal.throwIfAborted();
    this.#board.suggest(reply.to);
    await pause();
    signal.throwIfAborted();
    this.#state = { ...state, position: line(reply.to), turn: "player" };
    const doubt =
      !reply.outcome && state.level === "perfect" ? " That was a guess: this position is beyond its reach." : "";
    return this.#advance(`The computer chose to ${this.#board.say(reply)}.${doubt}`, signal);
  }

  /** @param {string} typed */
  #move(typed) {
    // A second click, before the board is redrawn, must not move for the computer.
    if (this.#state.turn === "computer") return;
    const task = async (/** @type {AbortSignal} */ signal) => {
      const move = await respond("move", { ...this.#request(), move: typed }, signal);
      this.#board.accept();
      this.#history.push(this.#state);
      this.#state = { ...this.#state, position: line(move.to), turn: "computer" };
      void this.#go(`You chose to ${this.#board.say(move)}.`);
    };
    void this.#tasks.run(task, { form: this.#board.typed });
  }

  #undo() {
    this.#state = this.#history.pop() ?? this.#state;
    void this.#go("Your last move is taken back.");
  }

  /** @param {AbortSignal} signal */
  async #hint(signal) {
    const { outcome, ...move } = await respond("reply", this.#request(), signal);
    const openings = {
      N: "You can win:",
      D: "You can keep the draw:",
      P: "Every move loses to perfect play. The trickiest is to",
      unknown: "This position is beyond the solver’s reach. Its guess is to",
    };
    announce(this.#view, "Your move", "plain", `${openings[outcome ?? "unknown"]} ${this.#board.say(move)}.`);
    this.#board.suggest(move.to);
  }

  /** @param {AbortSignal} signal */
  async #why(signal) {
    const answer = await respond("solve", { ...this.#request(), moves: 1, explain: true }, signal);
    const fate = { N: "you win", P: "you lose", D: "the game is drawn" }[answer.outcome];
    find(this.#view, ".reasons h2").textContent = `With perfect play, ${fate}`;
    explain(find(this.#view, ".explanation"), answer.explanation ?? []);
    if (answer.winning[0]) this.#board.suggest(answer.winning[0].to);
    find(this.#view, ".reasons").hidden = false;
    reveal(find(this.#view, ".reasons"));
  }
}
