// The view that sets timed drills.

import { respond } from "./api.js";
import { Board } from "./board.js";
import { Tasks, announce, find, make, showRules } from "./dom.js";
import { explain } from "./explanation.js";
import { fillForm, readForm, remember } from "./state.js";

/** @typedef {import("./state.js").State} State */

const ROUNDS = 10;

export class Trainer {
  #view;
  #board;
  #tasks;
  #form;
  /** @type {State} */
  #state = {};
  #score = { asked: 0, right: 0, points: 0 };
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
  }

  /** @param {State} state */
  open(state) {
    this.#reset({ ...state, game: state.game || "nim", seed: state.seed || String(Math.floor(Math.random() * 1e6)) });
    announce(
      this.#view,
      "Ready?",
      "plain",
      "Each drill asks whether you would go first or second, or for a winning move.",
    );
    this.#offer({ "Start the clock": () => this.#start() });
  }

  close() {
    clearInterval(this.#clock);
    this.#tasks.stop();
  }

  /** @param {State} state */
  #reset(state) {
    this.close();
    this.#state = state;
    this.#score = { asked: 0, right: 0, points: 0 };
    fillForm(this.#form, state);
    remember("train", state);
    this.#view.classList.remove("running");
    for (const name of [".round", ".points"]) find(this.#view, name).textContent = "";
    this.#clearDrill();
  }

  #clearDrill() {
    for (const name of [".clock", ".reasons", ".error"]) find(this.#view, name).hidden = true;
    this.#board.clear();
  }

  #start() {
    const state = readForm(this.#form);
    this.open(state);
    void this.#tasks.run((signal) => this.#ask(signal));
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
    const started = performance.now();
    const elapsed = () => (performance.now() - started) / 1000;
    const answer = (/** @type {string} */ text) => {
      const request = {
        ...base,
        position: drill.board.position,
        question: drill.question,
        answer: text,
        seconds: elapsed(),
      };
      void this.#tasks.run(async (own) => {
        const marking = await respond("mark", request, own);
        this.#board.show(drill.board);
        this.#judge(marking);
      });
    };

    this.#clearDrill();
    view.classList.add("running");
    showRules(view, drill.board.rules);
    find(view, ".round").textContent = `Drill ${number + 1} of ${ROUNDS} · level ${drill.level}`;
    find(view, ".points").textContent = `${this.#score.points} points`;
    const isTurn = drill.question === "turn";
    const ending = base.misere ? "Misère play: whoever cannot move wins." : "Whoever cannot move loses.";
    announce(view, isTurn ? "Would you go first or second?" : "Find a winning move", "plain", ending);
    this.#board.show(drill.board, isTurn ? undefined : answer);
    /** @type {Record<string, () => void>} */
    const turns = isTurn ? { "Go first": () => answer("first"), "Go second": () => answer("second") } : {};
    this.#offer({ ...turns, Skip: () => answer("") })
      .at(-1)
      ?.classList.remove("primary");
    find(view, ".verdict").focus();

    const tick = () => {
      const left = Math.max(0, drill.seconds - elapsed());
      Object.assign(find(view, "progress"), { max: drill.seconds, value: left });
      find(view, "[role=timer]").textContent = `${Math.ceil(left)} s`;
      if (left > 0) return;
      clearInterval(this.#clock);
      answer("");
    };
    find(view, ".clock").hidden = false;
    clearInterval(this.#clock);
    this.#clock = setInterval(tick, 100);
    tick();
  }

  /** @param {import("./api.js").Marking} marking */
  #judge({ correct, late, points, solution, explanation }) {
    const [view, score] = [this.#view, this.#score];
    clearInterval(this.#clock);
    score.asked += 1;
    score.right += Number(correct);
    score.points += points;
    find(view, ".points").textContent = `${score.points} points`;
    if (correct) announce(view, late ? "Right, but too late to score" : `Right! ${points} points`, "good");
    else announce(view, late ? "Time is up" : "Missed", "bad", solution);
    explain(find(view, ".explanation"), explanation ?? []);
    find(view, ".reasons").hidden = !explanation;
    const [button] = this.#offer(
      score.asked < ROUNDS
        ? { "Next drill": () => this.#tasks.run((signal) => this.#ask(signal)) }
        : { "See the score": () => this.#finish() },
    );
    button.focus();
  }

  #finish() {
    const { asked, right, points } = this.#score;
    this.#clearDrill();
    announce(
      this.#view,
      `${right} of ${asked} right, ${points} points`,
      2 * right > asked ? "good" : "plain",
      `That was set ${this.#state.seed}.`,
    );
    this.#offer({ "Try a new set": () => this.open({ ...this.#state, seed: "" }) })[0].focus();
  }
}
