// Draws the library's explanations and tables.

import { make, prose } from "./dom.js";

/**
 * A table whose first row is its heading.
 * @param {string[][]} rows
 * @param {(text: string, row: number, column: number) => boolean} isMarked
 * @returns {HTMLElement}
 */
export function table(rows, isMarked) {
  const lines = rows.map((cells, row) => {
    const drawn = cells.map((text, column) =>
      make(
        row && column ? "td" : "th",
        { className: `${isMarked(text, row, column) ? "marked" : ""} ${text.length > 12 ? "long" : ""}`.trim() },
        text,
      ),
    );
    return make("tr", {}, ...drawn);
  });
  return make(
    "div",
    { className: "scroll", tabIndex: 0, role: "group", ariaLabel: "Table" },
    make("table", {}, make("tbody", {}, ...lines)),
  );
}

/**
 * @param {HTMLElement} box
 * @param {import("./api.js").Block[]} blocks
 */
export function explain(box, blocks) {
  const drawn = blocks.map((block) =>
    block.type === "table"
      ? table(block.rows, (_text, _row, column) => block.marked.includes(column))
      : make("p", {}, ...prose(block.text)),
  );
  box.replaceChildren(...drawn);
}
