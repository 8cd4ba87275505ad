// The view that sets timed drills.

import { respond } from "./api.js";
import { Board } from "./board.js";
import { announce, capitalise, counted, find, make, reveal, showRules } from "./dom.js";
import { explain } from "./explanation.js";
import { plainRules } from "./gallery.js";
import { address, fillForm, keep, kept, readForm, remember } from "./state.js";
import { Tasks } from "./tasks.js";

/** @typedef {import("./state.js").State} State */

const ROUNDS = 10;

export class Trainer {
  #view;
  #board;
  #tasks;
  #form;
  /** @type {State} */
  #state = {};
  /** `used` is the seconds that the next drill has already had. */
  #score = { asked: 0, right: 0, points: 0, used: 0 };
  #clock = 0;

  /** @param {HTMLElement} view */
  constructor(view) {
    this.#view = view;
    this.#board = new Board(find(view, ".board"));
    this.#tasks = new Tasks(view);
    this.#form = /** @type {HTMLFormElement} */ (find(view, "form"));
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#start();
    });
    this.#form.addEventListener("input", () => {
      this.#prepare(readForm(this.#form));
    });
    // The second click of a double click would land on whatever the first one brought up.
    const dropRepeat = (/** @type {MouseEvent} */ event) => {
      if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("button"))) return;
      event.preventDefault();
      event.stopPropagation();
    };
    view.addEventListener("click", dropRepeat, { capture: true });
  }

  /** @param {State} given */
  open(given) {
    const state = {
      game: given.game || "nim",
      seed: given.seed || String(Math.floor(Math.random() * 1e6)),
      misere: given.misere ?? "",
    };
    fillForm(this.#form, state);
    this.#prepare(state);
    if (this.#saved()) this.#resume();
  }

  /** @returns {{ asked: number, right: number, points: number, used: number } | undefined} The score, if this set was begun. */
  #saved() {
    const saved = kept("train");
    return saved?.address === address("train", this.#state) ? saved.score : undefined;
  }

  #resume() {
    this.#score = this.#saved() ?? this.#score;
    if (this.#score.asked === ROUNDS) this.#finish();
    else this.#next();
  }

  close() {
    clearInterval(this.#clock);
    this.#tasks.stop();
  }

  /**
   * Shows the start of the set that `state` names.
   * @param {State} state
   */
  #prepare(state) {
    this.close();
    this.#state = { game: state.game, seed: state.seed, misere: state.misere ?? "" };
    this.#score = { asked: 0, right: 0, points: 0, used: 0 };
    remember("train", this.#state);
    this.#view.classList.remove("running");
    for (const name of [".round", ".points"]) find(this.#view, name).textContent = "";
    this.#clearDrill();
    announce(
      this.#view,
      "Ready?",
      "plain",
      "Each drill asks whether you would go first or second, or for a winning move.",
    );
    const start = () => this.#start();
    this.#offer(this.#saved() ? { "Go on": () => this.#resume(), "Start again": start } : { "Start the clock": start });
  }

  #save() {
    keep("train", { address: address("train", this.#state), score: this.#score });
  }

  #clearDrill() {
    for (const name of [".clock", ".reasons"]) find(this.#view, name).hidden = true;
    this.#board.clear();
  }

  #start() {
    keep("train", null);
    this.open(readForm(this.#form));
    this.#next();
  }

  #next() {
    void this.#tasks.run((signal) => this.#ask(signal), { form: this.#form });
  }

  /**
   * Replaces the buttons; a lone one is the obvious next step.
   * @param {Record<string, () => void>} actions
   * @returns {HTMLElement[]}
   */
  #offer(actions) {
    const className = Object.keys(actions).length === 1 ? "primary" : "";
    const buttons = Object.entries(actions).map(([label, onclick]) =>
      make("button", { type: "button", className, onclick }, label),
    );
    find(this.#view, ".actions").replaceChildren(...buttons);
    return buttons;
  }

  /** @param {AbortSignal} signal */
  async #ask(signal) {
    const [view, number] = [this.#view, this.#score.asked];
    const base = { game: this.#state.game, misere: Boolean(this.#state.misere), number };
    const drill = await respond("drill", { ...base, seed: this.#state.seed }, signal);
    const started = performance.now() - 1000 * this.#score.used;
    const elapsed = () => (performance.now() - started) / 1000;
    let isAnswered = false;
    const answer = (/** @type {string} */ text) => {
      if (isAnswered) return;
      isAnswered = true;
      clearInterval(this.#clock);
      // The time is that of the click, however long the marking takes and however often it is tried.
      const request = {
        ...base,
        position: drill.board.position,
        question: drill.question,
        answer: text,
        seconds: elapsed(),
      };
      const task = async (/** @type {AbortSignal} */ own) => {
        const marking = await respond("mark", request, own);
        this.#board.clear();
        this.#board.show(drill.board);
        this.#judge(marking);
      };
      const failed = (/** @type {import("./api.js").Fault} */ { kind }) => {
        if (kind !== "input") return;
        isAnswered = false;
        this.#clock = setInterval(tick, 100);
      };
      void this.#tasks.run(task, { form: this.#board.typed, failed });
    };

    this.#clearDrill();
    view.classList.add("running");
    showRules(view, plainRules(drill.board));
    find(view, ".round").textContent = `Drill ${number + 1} of ${ROUNDS} · level ${drill.level}`;
    find(view, ".points").textContent = counted(this.#score.points, "point");
    const isTurn = drill.question === "turn";
    const { mover, ending: end } = drill.board;
    const ending = `${mover ? `${capitalise(mover)} is to move. ` : ""}${base.misere ? "Misère. " : ""}${end}`;
    announce(view, isTurn ? "Would you go first or second?" : "Find a winning move", "plain", ending);
    this.#board.show(drill.board, isTurn ? undefined : answer);
    /** @type {Record<string, () => void>} */
    const turns = isTurn ? { "Go first": () => answer("first"), "Go second": () => answer("second") } : {};
    this.#offer({ ...turns, Skip: () => answer("") })
      .at(-1)
      ?.classList.remove("primary");
    find(view, ".verdict").focus({ preventScroll: true });
    reveal(find(view, ".stage .card"));

    const tick = () => {
      const left = Math.max(0, drill.seconds - elapsed());
      Object.assign(find(view, "progress"), { max: drill.seconds, value: left });
      find(view, "[role=timer]").textContent = `${Math.ceil(left)} s`;
      this.#score.used = elapsed();
      this.#save();
      if (left === 0) answer("");
    };
    find(view, ".clock").hidden = false;
    clearInterval(this.#clock);
    this.#clock = setInterval(tick, 100);
    tick();
  }

  /** @param {import("./api.js").Marking} marking */
  #judge({ correct, late, points, solution, winning, explanation }) {
    const [view, score] = [this.#view, this.#score];
    clearInterval(this.#clock);
    score.asked += 1;
    score.right += Number(correct);
    score.points += points;
    score.used = 0;
    this.#save();
    if (winning && !correct) this.#board.suggest(winning.to);
    find(view, ".points").textContent = counted(score.points, "point");
    if (correct) announce(view, late ? "Right, but too late to score" : `Right! ${points} points`, "good");
    else announce(view, late ? "Time is up" : "Missed", "bad", solution);
    explain(find(view, ".explanation"), explanation ?? []);
    find(view, ".reasons").hidden = !explanation;
    const [button] = this.#offer(
      score.asked < ROUNDS ? { "Next drill": () => this.#next() } : { "See the score": () => this.#finish() },
    );
    button.focus({ preventScroll: true });
    reveal(find(view, ".stage .card"));
  }

  #finish() {
    const { asked, right, points } = this.#score;
    this.#clearDrill();
    announce(
      this.#view,
      `${right} of ${asked} right, ${counted(points, "point")}`,
      2 * right > asked ? "good" : "plain",
      `That was set ${this.#state.seed}.`,
    );
    this.#offer({ "Try a new set": () => this.open({ ...this.#state, seed: "" }) })[0].focus();
  }
}
