/**
 * How each rule of Sudoku is drawn, and what its key says.
 *
 * A rule that binds the whole grid has no drawing. `sample` has the fields of the rule that the key
 * shows on a strip of three cells, if they differ from the usual ones.
 */

import { GREY, INK, PAPER } from "./board.js";
import * as marks from "./marks.js";

const PAIR = { cells: [0, 1] };
const ONE = { cells: [1] };
const OPERATIONS = { "*": "×", "-": "−", "/": "÷" };

function rule(says, draw, sample) {
  return { says, draw, sample: { cells: [0, 1, 2], sum: 12, ...sample } };
}

export const CAGE = rule(
  "The values in a cage are distinct, and add up to its number.",
  marks.cage(({ sum }) => sum),
);

export const RULES = {
  thermometer: rule("The values rise from the bulb.", marks.thermometer(GREY)),
  "slow-thermometer": rule("The values never fall from the bulb.", marks.thermometer("#f5d3a8")),
  whisper: rule(
    ({ gap }, size) => `Neighbours on the line differ by ${gap ?? Math.ceil(size / 2)} or more.`,
    marks.line("#8fe39b"),
  ),
  renban: rule("The values are distinct and consecutive, in any order.", marks.line("#f0b0ee")),
  nabner: rule("No two values on the line are equal or consecutive.", marks.line("#f0dc6e")),
  palindrome: rule("The line reads the same both ways.", marks.line("#aeb4bc", 6)),
  "between-line": rule(
    "The values on the line lie strictly between those in its circles.",
    marks.lineBetweenCircles("#7d848d"),
  ),
  "entropic-line": rule(
    "Any three cells in a row on the line hold a low, a middle and a high value.",
    marks.line("#ffc4a3"),
  ),
  "modular-line": rule(
    "Any three cells in a row on the line differ modulo 3.",
    marks.line("#7fd8d0"),
  ),
  arrow: rule("The values on the arrow add up to its bulb.", marks.arrow, {
    bulb: [0],
    cells: [1, 2],
  }),
  "double-arrow": rule(
    "The values on the line have the same sum as those in its circles.",
    marks.lineBetweenCircles("#d9822b"),
  ),
  zipper: rule(
    "Cells equally far from the middle have one sum, which a middle cell holds.",
    marks.zipper,
  ),
  "region-sum-line": rule(
    "Each run of the line within one box has the same sum.",
    marks.line("#9cc7ff"),
  ),
  "little-killer": rule(
    "The values along the arrow add up to its number.",
    marks.clueOutside("sum", marks.FRAMES.arrow),
  ),
  kenken: rule(
    "The operation, on the values in the cage, gives its number.",
    marks.cage((it) => it.result + (OPERATIONS[it.operation] ?? it.operation), {}),
    { operation: "*", result: 6 },
  ),
  sandwich: rule(
    "The sum of the values between the lowest and the highest.",
    marks.clueOutside("sum"),
  ),
  "x-sum": rule(
    "The sum of the first x values, where x is the first.",
    marks.clueOutside("sum", marks.FRAMES.circle),
  ),
  skyscraper: rule(
    "How many values are higher than all those before them.",
    marks.clueOutside("count", marks.FRAMES.square),
    { count: 2 },
  ),
  "greater-than": rule("The sign points at the lower value.", marks.greaterThan, PAIR),
  difference: rule(
    "The two values differ by 1, or by the number in the dot.",
    marks.dot(PAPER, "difference", 1),
    { ...PAIR, difference: 1 },
  ),
  ratio: rule(
    "One value is twice the other, or as many times as the dot says.",
    marks.dot(INK, "ratio", 2),
    { ...PAIR, ratio: 2 },
  ),
  xv: rule("The two values add up to 10 for an X, and 5 for a V.", marks.xv, { ...PAIR, sum: 10 }),
  "non-consecutive": rule("Cells that share a side, and have no dot, do not differ by 1."),
  "negative-ratio": rule(
    "Cells that share a side, and have no dot, are not in the ratio that a black dot stands for.",
  ),
  "negative-xv": rule("Cells that share a side, and have no X or V, add up to neither 5 nor 10."),
  pencilmarks: rule("The cell holds one of its small values.", marks.pencilmarks, {
    ...ONE,
    values: [1, 4, 7],
  }),
  odd: rule("The value is odd.", marks.odd, ONE),
  even: rule("The value is even.", marks.even, ONE),
  minimum: rule("The value is below those beside it.", marks.extreme(false), ONE),
  maximum: rule("The value is above those beside it.", marks.extreme(true), ONE),
  quadruple: rule("The values in the circle occur in the cells around it.", marks.quadruple, {
    ...PAIR,
    values: [2, 5],
  }),
  clone: rule("Cells with the same label hold the same value.", marks.clone, {
    cells: [0],
    copies: [2],
  }),
  "column-indexer": rule(
    "A value v in row r, column c puts c in row r, column v.",
    marks.tint("#fbe3d0"),
    ONE,
  ),
  "row-indexer": rule(
    "A value v in row r, column c puts r in row v, column c.",
    marks.tint("#d6e6ff"),
    ONE,
  ),
  "box-indexer": rule(
    "A value v in the nth cell of a box puts n in its vth cell.",
    marks.tint("#d9f2d4"),
    ONE,
  ),
  "extra-region": rule(
    "The values in an outlined region of one colour are distinct.",
    marks.extraRegion,
  ),
  "single-diagonal": rule("The values on a marked diagonal are distinct.", marks.diagonal),
  "disjoint-groups": rule("Cells in the same place of their boxes are distinct."),
  "anti-knight": rule("Cells a knight's move apart are distinct."),
  "anti-king": rule("Cells a king's move apart are distinct."),
};

/** A user's own rule is shaded, if it has `cells`, and its key lists its fields. */
export function usersRule({ rule: _, ...fields }, size) {
  const isCell = (cell) => Number.isInteger(cell) && cell >= 0 && cell < size * size;
  const hasCells = Array.isArray(fields.cells) && fields.cells.every(isCell);
  const nameOf = (cell) => `r${Math.floor(cell / size) + 1}c${(cell % size) + 1}`;
  const said = Object.entries(fields).map(([name, value]) =>
    name === "cells" && hasCells ? value.map(nameOf).join(" ") : `${name} ${JSON.stringify(value)}`,
  );
  return rule(
    said.join("; ") || "A rule of your own.",
    hasCells ? marks.tint("#fdf3c4") : null,
    ONE,
  );
}
