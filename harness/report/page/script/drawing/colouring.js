/** A graph on a ring, with the nodes of each colour side by side. */

import { distinct, range, sortedBy } from "../lists.js";
import { counted } from "../words.js";
import { Board, CELL, FAULT, hueOf, INK, PAPER } from "./board.js";

const NODE = 13;

/** `colours` has each node's colour, and `marked` the nodes that show a fault, counted from 0. */
export function drawColouring({ size, edges }, colours, marked) {
  const radius = Math.max(130, (size * (2 * NODE + 5)) / (2 * Math.PI));
  const board = new Board(Math.ceil((2 * (radius + 3 * NODE)) / CELL));
  const ring = sortedBy(range(size), (node) => colours?.[node] ?? 0);
  const at = (node, out = 0) => {
    const angle = (2 * Math.PI * ring.indexOf(node)) / size;
    const middle = (board.columns * CELL) / 2;
    return [Math.sin(angle), -Math.cos(angle)].map((it) =>
      Math.round(middle + (radius + out) * it),
    );
  };
  const through = (some) => some.map(([a, b]) => `M${at(a - 1)}L${at(b - 1)}`).join("");
  const clashes = edges.filter(([a, b]) => colours && colours[a - 1] === colours[b - 1]);
  board.path(through(edges), { layer: "lines", stroke: "#9aa0a8" });
  board.path(through(clashes), { layer: "grid", class: "fault", stroke: FAULT, "stroke-width": 3 });
  for (const node of ring) {
    const fill = colours ? hueOf(colours[node], 78) : PAPER;
    const rim = marked.includes(node) ? { stroke: FAULT, "stroke-width": 3 } : { stroke: INK };
    board.disc(at(node), NODE, { class: "node", fill, ...rim });
    board.text(at(node), node + 1, 12);
    if (colours)
      board.text(at(node, 2 * NODE), colours[node] ?? "?", 12, { "font-weight": "bold" });
  }
  const says = [
    `${counted(size, "node")} and ${counted(edges.length, "edge")}.`,
    "The two ends of an edge must differ in colour.",
    colours &&
      `Outside each node is its colour, of ${counted(distinct(colours).length, "colour")}.`,
    clashes.length > 0 && "A red edge joins two nodes of one colour.",
  ];
  return { drawing: board.finish(), key: [{ says: says.filter(Boolean).join(" ") }] };
}
