/** A Sudoku with its rules, and perhaps a solver's answer. */

import { range } from "../lists.js";
import { ANSWER, Board, FAULT, FAULT_TINT, INK, sampleOf } from "./board.js";
import { region } from "./marks.js";
import { CAGE, RULES, usersRule } from "./rules.js";

/** What is not a number from 0 to 253 is stored as this. */
const TOO_LARGE = 254;
const MOST_IN_KEY = 40;
const PIECES = "Pieces that have the same small letter form one cage or region.";

export function drawSudoku(puzzle, answer, marked) {
  const board = new Board(puzzle.size);
  const key = new Map();
  board.rule();
  for (const cells of regionsOf(puzzle)) region(board, cells);
  for (const [name, stated, { draw, says, sample }] of rulesOf(puzzle)) {
    draw?.(board, stated);
    const text = `${name}: ${typeof says === "string" ? says : says(stated, puzzle.size)}`;
    if (key.has(text) || key.size >= MOST_IN_KEY) continue;
    key.set(text, { sample: sampleOf((strip) => draw?.(strip, sample)), says: text });
    if (!draw) key.get(text).sample.style.visibility = "hidden";
  }
  addValues(board, puzzle.cells, answer, marked);
  board.number();
  if (board.lettered) key.set(PIECES, { says: PIECES });
  return { drawing: board.finish(), key: [valuesKey(answer, marked), ...key.values()] };
}

/** Each rule's name, its fields, and how it is drawn. */
function rulesOf({ size, diagonal, cages = [], rules = [] }) {
  const wayOf = (stated) =>
    Object.hasOwn(RULES, stated.rule) ? RULES[stated.rule] : usersRule(stated, size);
  return [
    ...(diagonal ? [false, true] : []).map((rising) => [
      "diagonal",
      { rising },
      RULES["single-diagonal"],
    ]),
    ...cages.map((cage) => ["killer", cage, CAGE]),
    ...rules.map((stated) => [stated.rule, stated, wayOf(stated)]),
  ];
}

function regionsOf({ size, box, regions }) {
  if (!box && !regions) return [];
  const boxOf = (cell) =>
    String([Math.floor(cell / size / box[0]), Math.floor((cell % size) / box[1])]);
  return Map.groupBy(range(size * size), regions ? (cell) => regions[cell] : boxOf).values();
}

function addValues(board, givens, answer, marked) {
  board.tint(marked, FAULT_TINT);
  givens.forEach((given, cell) => {
    const value = answer ? answer[cell] : given;
    const isGiven = given > 0 && value === given;
    const fill = marked.includes(cell) ? FAULT : isGiven ? INK : ANSWER;
    const style = { class: "value", fill, "font-weight": isGiven ? "bold" : null };
    if (marked.includes(cell))
      board.outline([cell], 1.5, { class: "fault", stroke: FAULT, "stroke-width": 3 });
    const [x, y] = board.centre(cell);
    const point = [x, board.claim(`corner ${cell}`, 0) ? y + 3 : y];
    if (value) board.text(point, value === TOO_LARGE ? "?" : value, value > 9 ? 19 : 23, style);
  });
}

function valuesKey(answer, marked) {
  const strip = [answer && [5, 3, marked.length ? 3 : 0], marked.length ? [2] : []];
  const says = [
    "Givens are bold.",
    answer && "The solver's values are blue.",
    marked.length > 0 && "Red cells show the faults.",
    answer?.includes(TOO_LARGE) && "A question mark stands for something such as -1, 1000 or None.",
  ];
  const sample = sampleOf((board) => addValues(board, [5, 0, 0], ...strip));
  return { sample, says: says.filter(Boolean).join(" ") };
}
