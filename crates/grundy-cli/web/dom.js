// Small helpers for the document. Whatever they are given as text stays text.

/**
 * A new element.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * An element that the page is known to have.
 * @template {HTMLElement} [E=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {E}
 */
export function find(root, selector) {
  const element = root.querySelector(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return /** @type {E} */ (element);
}

/**
 * The library's prose, in which backquotes mark code, without its advice for the command line.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function prose(text) {
  const sentences = text.split(/(?<=[.?;])\s+(?=(?:[^`]*`[^`]*`)*[^`]*$)/);
  const kept = sentences.filter(
    (sentence) => !/--[a-z]|`(grundy [a-z]|values|quotient|period)|the command/.test(sentence),
  );
  return withCode(kept.join(" ").replace(/;$/, "."));
}

/**
 * Text in which backquotes mark code.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function withCode(text) {
  return text.split("`").map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));
}

/**
 * A count with its noun.
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Leaves out the middle of each very long number.
 * @param {string} text
 * @returns {string}
 */
export function abridge(text) {
  return text.replace(/\d{45,}/g, (digits) => `${digits.slice(0, 8)}...${digits.slice(-6)} (${digits.length} digits)`);
}

/**
 * Scrolls `element` to the top of the screen, unless its start is well in view.
 * @param {HTMLElement} element
 */
export function reveal(element) {
  const { top, height } = element.getBoundingClientRect();
  if (top < 0 || top + Math.min(height, innerHeight / 2) > innerHeight) element.scrollIntoView();
}

/**
 * @param {string} text
 * @returns {string}
 */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Sets a view's headline, and the line below it if it has one.
 * @param {HTMLElement} view
 * @param {string} headline
 * @param {"good" | "bad" | "plain"} tone
 * @param {string} [note]
 */
export function announce(view, headline, tone, note = "") {
  const verdict = find(view, ".verdict");
  verdict.textContent = headline;
  verdict.dataset.tone = tone;
  view.querySelector(".note")?.replaceChildren(...prose(abridge(note)));
}

/**
 * @param {HTMLElement} view
 * @param {string[]} rules
 */
export function showRules(view, rules) {
  find(view, ".rules").hidden = rules.length === 0;
  find(view, ".rules div").replaceChildren(...rules.map((text) => make("p", {}, ...prose(text))));
}
