/** The marks that rules are made of. Most functions return one that takes a board and a rule. */

import { CELL, GREY, hueOf, INK, PAPER, SIDES } from "./board.js";

const DARK_GREY = "#7d848d";
const OUTLINED = { fill: PAPER, stroke: INK, "stroke-width": 1.2 };
/** Text that lies over a line gets a rim of paper. */
const CLEAR = {
  stroke: PAPER,
  "stroke-width": 3,
  "paint-order": "stroke",
  "stroke-linejoin": "round",
};

function centres(board, cells) {
  return cells.map((cell) => board.centre(cell));
}

function towards(from, to, distance) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  return from.map((at, axis) => at + ((to[axis] - at) * distance) / length);
}

export function line(stroke, width = 10) {
  return (board, { cells }) => board.line(centres(board, cells), { stroke, "stroke-width": width });
}

export function thermometer(colour) {
  return (board, rule) => {
    line(colour, 12)(board, rule);
    board.disc(board.centre(rule.cells[0]), 15, { layer: "lines", fill: colour });
  };
}

export function lineBetweenCircles(stroke) {
  return (board, rule) => {
    line(stroke, 3)(board, rule);
    const circle = { layer: "lines", fill: PAPER, stroke, "stroke-width": 2.5 };
    for (const end of [rule.cells[0], rule.cells.at(-1)]) board.disc(board.centre(end), 16, circle);
  };
}

export function zipper(board, rule) {
  const { length } = rule.cells;
  line("#cdb8f0", 7)(board, rule);
  const middle = rule.cells.slice((length - 1) >> 1, (length >> 1) + 1);
  board.disc(board.amid(middle), 10, { layer: "lines", fill: "#cdb8f0" });
}

export function arrow(board, { bulb, cells }) {
  const [rim, shaft] = [centres(board, bulb), centres(board, cells)];
  const distance = ([x, y]) => Math.hypot(x - shaft[0][0], y - shaft[0][1]);
  const points = [rim.reduce((a, b) => (distance(b) < distance(a) ? b : a)), ...shaft];
  const style = { stroke: DARK_GREY, "stroke-width": 2.5 };
  const tip = towards(points.at(-1), points.at(-2), -10);
  board.line([...points, tip], style);
  board.arrowhead(points.at(-2), tip, 10, style);
  board.line(rim, { ...style, "stroke-width": 35 });
  board.line(rim, { stroke: PAPER, "stroke-width": 30 });
}

/** Small text in a cell's corner. Further texts go beside it. */
export function cornerText(board, cell, text) {
  const [x, y] = board.centre(cell).map((at) => at - CELL / 2);
  const point = [x + 3 + board.claim(`corner ${cell}`, 3 + 7 * String(text).length), y + 8];
  board.text(point, text, 12, {
    ...CLEAR,
    class: "sum",
    "text-anchor": "start",
    "font-weight": "bold",
  });
}

/** If it lies in pieces, as on an isomorph, each has its number and the cage's own letter. */
export function cage(text, style = { "stroke-dasharray": "3 3", "stroke-linecap": "butt" }) {
  return (board, rule) => {
    const depth = Math.max(...rule.cells.map((cell) => board.claim(`cage ${cell}`)));
    board.outline(rule.cells, 3.5 + 2.5 * depth, { class: "cage", stroke: INK, ...style });
    const pieces = board.piecesOf(rule.cells);
    const label = `${text?.(rule) ?? ""}${pieces.length > 1 ? board.nextLetter() : ""}`;
    for (const cell of label ? pieces : []) cornerText(board, cell, label);
  };
}

/** A mark between two cells. If they do not touch, a thin line joins them. */
function between(board, cells) {
  const [from, to] = centres(board, cells);
  if (Math.hypot(to[0] - from[0], to[1] - from[1]) > 1.5 * CELL) {
    board.line([from, to], { stroke: DARK_GREY, "stroke-dasharray": "1 3" });
  }
  return board.amid(cells);
}

/** A dot has its number in it, unless that is the usual one. */
export function dot(fill, field, usual) {
  return (board, rule) => {
    const [point, isUsual] = [between(board, rule.cells), rule[field] === usual];
    board.disc(point, isUsual ? 5 : 7, { ...OUTLINED, fill });
    if (!isUsual) board.text(point, rule[field], 11, { fill: fill === INK ? PAPER : INK });
  };
}

export function xv(board, { cells, sum }) {
  const letter = { 5: "V", 10: "X" }[sum] ?? sum;
  board.text(between(board, cells), letter, 15, {
    ...CLEAR,
    "stroke-width": 5,
    "font-weight": "bold",
  });
}

export function greaterThan(board, { cells }) {
  const from = board.centre(cells[0]);
  const tip = towards(between(board, cells), from, -3);
  board.arrowhead(from, tip, 9, { layer: "marks", stroke: PAPER, "stroke-width": 7 });
  board.arrowhead(from, tip, 9, { layer: "marks", stroke: INK, "stroke-width": 2 });
}

export function quadruple(board, { cells, values }) {
  const [x, y] = board.amid(cells);
  board.disc([x, y], 12, OUTLINED);
  const rows = [values.slice(0, 2), values.slice(2)].filter((row) => row.length);
  rows.forEach((row, at) => {
    board.text([x, y + 9 * at - 4.5 * (rows.length - 1)], row.join(" "), 9.5);
  });
}

export function inEachCell(draw) {
  return (board, rule) => {
    for (const cell of rule.cells) draw(board, board.centre(cell), rule);
  };
}

export const odd = inEachCell((board, at) => board.disc(at, 15, { layer: "lines", fill: GREY }));
export const even = inEachCell((board, at) => board.square(at, 28, { layer: "lines", fill: GREY }));

export const pencilmarks = inEachCell((board, [x, y], { values }) => {
  const text = values.join(values.some((value) => value > 9) ? " " : "");
  board.text([x, y + 14], text, Math.min(10, 64 / text.length), { fill: "#59616b" });
});

/** Four small arrows that point out of each cell, or into it. */
export function extreme(isMaximum) {
  return inEachCell((board, [x, y]) => {
    board.square([x, y], CELL, { layer: "tints", fill: "#e3e5e8" });
    for (const [right, down] of SIDES) {
      const out = (distance) => [x + right * distance, y + down * distance];
      const [from, tip] = isMaximum ? [out(0), out(18)] : [out(CELL), out(14)];
      board.arrowhead(from, tip, 5, { stroke: INK, "stroke-width": 1.3 });
    }
  });
}

/** In a cell that has a tint already, it covers only a corner, so that both show. */
export function tint(fill) {
  return (board, { cells }) => {
    for (const cell of cells) {
      const depth = board.claim(`tint ${cell}`);
      const [x, y] = board.centre(cell).map((at) => at + CELL / 2);
      const side = CELL / depth;
      if (depth) board.path(`M${x} ${y}h${-side}l${side} ${-side}z`, { layer: "tints", fill });
      else board.tint([cell], fill);
    }
  };
}

/** A jigsaw region that lies in pieces gets a hue of its own, and a letter in each piece. */
export function region(board, cells) {
  board.outline(cells, 0, { layer: "grid", stroke: INK, "stroke-width": 2.5 });
  const pieces = board.piecesOf(cells);
  if (pieces.length < 2) return;
  const letter = board.nextLetter();
  tint(hueOf(board.lettered, 90))(board, { cells });
  for (const [x, y] of centres(board, pieces)) {
    board.text([x + 13, y + 12], letter, 12, { class: "region", "font-weight": "bold" });
  }
}

/** A cage that has no sum. Each gets a hue of its own, so that those that touch stay apart. */
export function extraRegion(board, rule) {
  tint(hueOf(board.claim("extra region") + 0.3, 92))(board, rule);
  cage(null, { stroke: DARK_GREY })(board, rule);
}

/** Each clone has a hue and a letter, and its cells are numbered, to show which copies which. */
export function clone(board, { cells, copies }) {
  const number = board.claim("clone");
  const letter = String.fromCharCode(65 + (number % 26));
  for (const shape of [cells, copies]) {
    tint(hueOf(number + 1.25, 88))(board, { cells: shape });
    for (const [at, cell] of shape.entries()) cornerText(board, cell, `${letter}${at + 1}`);
  }
}

/** A number outside the grid, perhaps in a frame. If it has no place there, it gets a cage. */
export function clueOutside(field, frame) {
  return (board, rule) => {
    const point = board.outside(rule.cells);
    if (!point) return cage(() => rule[field], { "stroke-dasharray": "1 3" })(board, rule);
    frame?.(board, point, rule);
    return board.text(point, rule[field], 17, { class: "clue" });
  };
}

export const FRAMES = {
  circle: (board, point) => board.disc(point, 15, OUTLINED),
  square: (board, point) => board.square(point, 26, OUTLINED),
  arrow(board, point, { cells }) {
    const [from, tip] = [15, 27].map((distance) =>
      towards(point, board.centre(cells[0]), distance),
    );
    board.line([from, tip], { stroke: INK, "stroke-width": 1.3 });
    board.arrowhead(from, tip, 6, { stroke: INK, "stroke-width": 1.3 });
  },
};

export function diagonal(board, { rising }) {
  const [width, height] = [board.columns * CELL, board.rows * CELL];
  const d = rising ? `M0 ${height}L${width} 0` : `M0 0L${width} ${height}`;
  board.path(d, { layer: "lines", stroke: "#5bb4e5", "stroke-width": 2 });
}
