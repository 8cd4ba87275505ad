// Games by the names that people use.

/**
 * @typedef {object} Entry
 * @property {string[]} names The first is the title.
 * @property {string} rules
 * @property {string} ending
 * @property {string} game
 * @property {string} start
 * @property {boolean} [misere]
 * @property {boolean} [hasLaw] Whether the Formula view has something to show.
 */

/** @type {Entry[]} */
export const GAMES = [
  {
    names: ["21 sticks", "21", "21 matches", "the 21 game"],
    game: "subtract:1..3",
    start: "21",
    misere: true,
    hasLaw: true,
    rules: "There are 21 sticks. Take one, two or three.",
    ending: "Whoever takes the last stick loses.",
  },
  {
    names: ["Take 1 to 3", "take 1, 2 or 3", "sticks", "the subtraction game"],
    game: "subtract:1..3",
    start: "21",
    hasLaw: true,
    rules: "There is one heap. Take one, two or three counters.",
    ending: "Whoever takes the last one wins.",
  },
  {
    names: ["Race to 100", "the 100 game", "take 1 to 10"],
    game: "subtract:1..10",
    start: "100",
    hasLaw: true,
    rules: "Take turns to add 1 to 10 to a total. The heap is how far there is to go.",
    ending: "Whoever reaches 100 wins.",
  },
  {
    names: ["Nim", "heaps", "piles of stones"],
    game: "nim",
    start: "3 5 7",
    rules: "Take as many counters as you like, but from one heap only.",
    ending: "Whoever takes the last one wins.",
  },
  {
    names: ["Matches", "Marienbad", "matchsticks", "1 3 5 7"],
    game: "nim",
    start: "1 3 5 7",
    misere: true,
    rules: "Rows of 1, 3, 5 and 7 matches. Take any number from one row.",
    ending: "Whoever takes the last match loses.",
  },
  {
    names: ["Pearls", "pearls before swine"],
    game: "nim",
    start: "3 4 5",
    misere: true,
    rules: "Rows of 3, 4 and 5 pearls. Take any number from one row.",
    ending: "Whoever takes the last pearl loses.",
  },
  {
    names: ["Kayles", "skittles", "bowling pins"],
    game: "kayles",
    start: "12",
    rules: "Pins stand in a row. Knock down one pin, or two that stand side by side.",
    ending: "Whoever knocks down the last pin wins.",
  },
  {
    names: ["Corner the queen", "Wythoff’s game", "two piles"],
    game: "wythoff",
    start: "11 9",
    hasLaw: true,
    rules:
      "Move the queen any distance left, down, or diagonally left and down. With two heaps, take from one, or the same from both.",
    ending: "Whoever brings her to the corner wins.",
  },
  {
    names: ["Fibonacci Nim", "take at most double"],
    game: "fibonacci",
    start: "20",
    rules: "The first player takes some counters, but not all. After that, take at most twice what was just taken.",
    ending: "Whoever takes the last one wins.",
  },
  {
    names: ["Take a square", "subtract a square"],
    game: "subtract:squares",
    start: "30",
    rules: "Take 1, 4, 9, 16 or another square number of counters.",
    ending: "Whoever takes the last one wins.",
  },
  {
    names: ["Take at most half", "halving"],
    game: "n -> n-k for k in 1..n/2",
    start: "20",
    hasLaw: true,
    rules: "Take at least one counter, and at most half of the heap.",
    ending: "Whoever is left with a single counter loses.",
  },
  {
    names: ["Grundy’s game", "unequal splits"],
    game: "grundy",
    start: "11",
    rules: "Split one heap into two heaps of different sizes.",
    ending: "Whoever makes the last split wins.",
  },
  {
    names: ["Chomp", "poisoned chocolate", "the chocolate bar"],
    game: "chomp",
    start: "4x7",
    rules: "Bite off a piece, with all below it and to its right.",
    ending: "Whoever is left with the poisoned corner loses.",
  },
  {
    names: ["Cram", "dominoes"],
    game: "cram",
    start: "4x5",
    rules: "Lay a domino on two free squares.",
    ending: "Whoever lays the last domino wins.",
  },
  {
    names: ["Hex", "bridges"],
    game: "hex:4",
    start: "",
    rules: "Red and blue take turns to claim a cell. Red joins top to bottom, and blue left to right.",
    ending: "Whoever joins their sides wins.",
  },
];

const simplify = (/** @type {string} */ name) => name.toLowerCase().replaceAll("’", "'");

/**
 * The game that people call `name`. Numbers alone, and the solver's own names, are left to the solver.
 * @param {string} name
 * @returns {Pick<Entry, "game" | "misere"> & { start?: string } | undefined}
 */
export function knownAs(name) {
  const said = simplify(name);
  if (!/[a-z]/.test(said) || GAMES.some(({ game }) => game === said)) return undefined;
  const range = /^take (\d+) to (\d+)$/.exec(said);
  const entry = GAMES.find(({ names }) => names.map(simplify).includes(said));
  return entry ?? (range ? { game: `subtract:${range[1]}..${range[2]}` } : undefined);
}

/**
 * The rules for a player. The library's speak of notation where it cannot spell the game out.
 * @param {import("./api.js").Scene} scene
 * @returns {string[]}
 */
export function plainRules({ game, position, rules }) {
  const entry = GAMES.find((each) => each.game === game.replace(/^hex:\d+$/, "hex:4"));
  if (entry && !position.includes("+") && rules[0]?.includes("`")) return [entry.rules];
  return rules.map((text) => text.replace(/ A position is written `.*`\.$/, ""));
}
