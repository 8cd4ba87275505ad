// Draws a position, and turns clicks into one of the moves that the library listed for it. Each
// move comes with the cells that pick it, so nothing here knows any game.

import { line } from "./api.js";
import { abridge, capitalise, make } from "./dom.js";

/**
 * @typedef {import("./api.js").Scene} Scene
 * @typedef {import("./api.js").Gesture} Gesture
 */

/** @type {Record<string, string>} */
const MARKS = { empty: "empty", covered: "covered", piece: "filled", poison: "poisoned", first: "red", second: "blue" };

/** @type {Record<string, string>} */
const HOW = {
  counters: "Click or tap a counter to take it. If the rules allow, those to its right go too.",
  gap: "Click a line to split a heap there.",
  queen: "Move the queen towards the gold corner.",
  squares: "Click two free squares that share a side.",
  bar: "Click a piece to bite it off, with all below it and to its right.",
  hexagons: "Click a free cell. Red moves first and joins top to bottom; blue joins left to right.",
  chips: "Click a chip, and any squares to its right that you want to change.",
};

/** The surfaces whose moves are told by the names of cells, so that each cell shows its name. */
const NAMED = ["squares", "bar", "hexagons"];

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export class Board {
  #root;
  /** @type {Map<number, HTMLElement>} */
  #cells = new Map();
  /** @type {Gesture[]} */
  #moves = [];
  /** @type {Set<number>} */
  #picked = new Set();
  /** @type {((move: string) => void) | undefined} */
  #play;
  #confirm = make("button", { type: "button", className: "primary confirm", hidden: true });
  #picture = make("div", {});
  /** It stays from one position to the next, so that neither the focus nor half a move is lost. */
  #input = make("input", {
    ariaLabel: "Type a move",
    autocapitalize: "off",
    spellcheck: false,
  });
  #submit = make("button", {}, "Move");
  typed = make("form", { className: "typed" }, this.#input, this.#submit);
  /** @type {Scene | undefined} */
  #scene;
  /** Whether the keyboard was last in this board, so that the next position should get it too. */
  #hasFocus = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.append(this.#picture);
    this.typed.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = this.#input.value.trim();
      // The library would read a bare number as the heap that is left, and a child means the amount.
      if (typed) this.#play?.(/^\d+$/.test(typed) && this.#onlyTakes() ? `take ${typed}` : typed);
    });
    root.addEventListener("keydown", (event) => this.#onKey(event));
    document.addEventListener("focusin", (event) => {
      this.#hasFocus = event.target instanceof Node && this.#picture.contains(event.target);
    });
  }

  /** @returns {boolean} Whether every move takes some amount from the only heap. */
  #onlyTakes() {
    const heaps = new Set(this.#moves.map(({ text }) => /^take \d+( from heap \d+|)($|,)/.exec(text)?.[1]));
    return heaps.size === 1 && !heaps.has(undefined);
  }

  /**
   * A move from the position that is shown, in the words of its board.
   * @param {import("./api.js").Move} move
   * @returns {string}
   */
  say(move) {
    return this.#gesture(move.to)?.on_board ?? move.text;
  }

  /**
   * @param {string[]} position
   * @returns {Gesture | undefined} The move that leads there.
   */
  #gesture(position) {
    return this.#scene?.moves.find(({ to }) => line(to) === line(position));
  }

  clear() {
    this.#picture.replaceChildren();
    this.#picture.style.minHeight = "";
    this.typed.remove();
    [this.#scene, this.#play, this.#input.value] = [undefined, undefined, ""];
  }

  /** Empties the box, once its move has been made. */
  accept() {
    this.#input.value = "";
  }

  /**
   * Draws `scene`. With `play` the moves can be made, and each is passed on as the library reads it.
   * @param {Scene} scene
   * @param {(move: string) => void} [play]
   */
  show(scene, play) {
    // What stands below the board must not jump when the board shrinks.
    if (this.#scene) this.#picture.style.minHeight = `${this.#picture.offsetHeight}px`;
    this.#scene = scene;
    this.#cells.clear();
    this.#picked.clear();
    this.#moves = play ? scene.moves : [];
    this.#play = play;
    const panels = make("div", { className: "panels" }, ...scene.panels.map((panel) => this.#panel(panel)));
    const words = make(
      "p",
      { className: scene.panels.length > 0 ? "words" : "words alone" },
      make("code", {}, abridge(`${scene.game} ${line(scene.position)}`.trim())),
    );
    this.#picture.replaceChildren(
      panels,
      ...scene.captions.map((text) => make("p", { className: "caption" }, text)),
      words,
    );
    if (play) this.#offer(scene, play);
    this.#submit.ariaDisabled = String(!play);
    this.#refresh();
    const first = [...this.#cells.values()].find((cell) => cell.ariaDisabled === "false");
    if (first) first.tabIndex = 0;
    if (this.#hasFocus && play)
      (first ?? /** @type {HTMLElement | null} */ (this.#picture.querySelector(".choices button")))?.focus({
        preventScroll: true,
      });
  }

  /**
   * Outlines the cells of the move that leads to `position`.
   * @param {string[]} position
   */
  suggest(position) {
    const move = this.#gesture(position);
    for (const [id, cell] of this.#cells) {
      cell.classList.toggle("suggested", Boolean(move?.picks.includes(id)));
      cell.classList.toggle("touched", Boolean(move?.covers.includes(id)));
    }
  }

  /**
   * @param {import("./api.js").Panel} panel
   * @returns {HTMLElement}
   */
  #panel({ surface, title, rows }) {
    const lines = rows.map((cells, index) => {
      const row = make("div", { className: "row" }, ...cells.map((cell) => this.#cell(cell, NAMED.includes(surface))));
      row.dataset.name = `heap ${index + 1}`;
      row.dataset.size = String(cells.filter(({ mark }) => mark !== "gap").length);
      row.style.setProperty("--row", String(index));
      return row;
    });
    const panel = make("div", { className: `panel ${surface}`, role: "group", ariaLabel: title ?? "Board" });
    panel.append(...(title ? [make("h3", {}, title)] : []), make("div", { className: "rows" }, ...lines));
    panel.style.setProperty("--columns", String(Math.max(...rows.map((cells) => cells.length))));
    return panel;
  }

  /**
   * @param {import("./api.js").Cell} cell
   * @param {boolean} isNamed
   * @returns {HTMLElement}
   */
  #cell({ id, mark, name }, isNamed) {
    const ariaLabel = mark in MARKS && !name.includes("counter") ? `${name}: ${MARKS[mark]}` : name;
    const cell = make("button", { type: "button", className: `cell ${mark}`, ariaLabel, tabIndex: -1 });
    if (isNamed && mark !== "poison") cell.append(make("span", {}, name));
    cell.addEventListener("click", () => this.#pick(id));
    for (const type of ["pointerenter", "focus"]) {
      cell.addEventListener(type, () =>
        this.#preview(type !== "focus" || cell.matches(":focus-visible") ? id : undefined),
      );
    }
    for (const type of ["pointerleave", "blur"]) cell.addEventListener(type, () => this.#preview(undefined));
    this.#cells.set(id, cell);
    return cell;
  }

  /**
   * Adds the other ways to move: a button for each move that has no cells, and a box to type in.
   * @param {Scene} scene
   * @param {(move: string) => void} play
   */
  #offer(scene, play) {
    const choices = scene.moves
      .filter(({ picks }) => picks.length === 0)
      .map(({ text, to }) => {
        // Two moves may have one text, once their long numbers are abridged.
        const onclick = () => play(text.includes("...") ? line(to) : text);
        return make("button", { type: "button", onclick }, abridge(capitalise(text)));
      });
    const kinds = scene.panels.flatMap(({ surface, rows }) => [surface, ...rows.flat().map(({ mark }) => mark)]);
    const advice = [...new Set(scene.complete ? kinds : [])].flatMap((kind) => HOW[kind] ?? []);
    if (!scene.complete) advice.push("There are too many moves to list them all, but any can be typed.");
    const how = make("p", { className: "words" }, advice.join(" "));
    this.#picture.append(how, make("div", { className: "choices" }, ...choices), make("p", {}, this.#confirm));
    this.#input.placeholder = this.#onlyTakes() ? "or type an amount" : "or type a move";
    if (!this.typed.isConnected) this.#root.append(this.typed);
  }

  /**
   * The moves whose cells include all of `ids`.
   * @param {Iterable<number>} ids
   * @returns {Gesture[]}
   */
  #including(ids) {
    const wanted = [...ids];
    return this.#moves.filter(({ picks }) => picks.length > 0 && wanted.every((id) => picks.includes(id)));
  }

  /**
   * The move that has just the cells `ids`.
   * @param {Set<number>} ids
   * @returns {Gesture | undefined}
   */
  #exactly(ids) {
    return this.#including(ids).find(({ picks }) => picks.length === ids.size);
  }

  /** @param {number} id */
  #pick(id) {
    if (!this.#picked.delete(id)) {
      if (this.#including([id]).length === 0) return;
      // A cell that goes with none of those picked starts afresh.
      if (this.#including([...this.#picked, id]).length === 0) this.#picked.clear();
      this.#picked.add(id);
      const move = this.#exactly(this.#picked);
      if (move && this.#including(this.#picked).length === 1) return this.#make(move);
    }
    this.#refresh();
  }

  /** @param {Gesture} move */
  #make(move) {
    this.#picked.clear();
    this.#refresh();
    this.#play?.(line(move.to));
  }

  /** @param {number | undefined} id */
  #preview(id) {
    const ids = new Set(id === undefined ? this.#picked : [...this.#picked, id]);
    const covers = this.#exactly(ids)?.covers ?? (this.#including(ids).length > 0 ? [...ids] : []);
    for (const [each, cell] of this.#cells) cell.classList.toggle("covering", covers.includes(each));
  }

  #refresh() {
    const usable = new Set(this.#moves.flatMap(({ picks }) => picks));
    const next = new Set(this.#picked.size > 0 ? this.#including(this.#picked).flatMap(({ picks }) => picks) : []);
    for (const [id, cell] of this.#cells) {
      cell.ariaDisabled = String(!usable.has(id));
      cell.ariaPressed = usable.has(id) ? String(this.#picked.has(id)) : null;
      cell.classList.toggle("next", next.has(id) && !this.#picked.has(id));
    }
    const move = this.#exactly(this.#picked);
    this.#confirm.hidden = !move;
    this.#confirm.textContent = capitalise(move?.text ?? "");
    this.#confirm.onclick = () => move && this.#make(move);
    this.#preview(undefined);
  }

  /**
   * The board is one stop for Tab; the arrow keys move within it, and Escape drops what is picked.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const cell = event.target;
    if (!(cell instanceof HTMLElement) || !cell.matches(".cell")) return;
    if (event.key === "Escape") {
      this.#picked.clear();
      return this.#refresh();
    }
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const rows = [...this.#root.querySelectorAll(".row")]
      .map((row) => [...row.children])
      .filter((row) => row.length > 0);
    const row = rows.findIndex((cells) => cells.includes(cell));
    const [down, across] = ARROWS[event.key];
    const next = rows[row + down];
    const target = next?.[Math.min(rows[row].indexOf(cell) + across, next.length - 1)];
    if (!(target instanceof HTMLElement)) return;
    for (const each of this.#cells.values()) each.tabIndex = each === target ? 0 : -1;
    target.focus();
  }
}
