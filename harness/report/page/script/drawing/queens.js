/** A chessboard, and on it the queens of an answer. */

import { range } from "../lists.js";
import { Board, FAULT, FAULT_TINT, INK } from "./board.js";

/** A crown, drawn around its centre, since not every font has the chess pieces. */
const CROWN = "m-11 12h22v-4l3-15-8 8-6-14-6 14-8-8 3 15z";

/** `columns` has the column of each row's queen, and `marked` the rows that show a fault. */
export function drawQueens({ size }, columns = [], marked = []) {
  const board = new Board(size);
  const isDark = (cell) => board.place(cell).reduce((a, b) => a + b) % 2;
  board.tint(range(size * size).filter(isDark), "#dfe3e8");
  const cellOf = (row) => row * size + columns[row] - 1;
  const placed = range(size).filter((row) => columns[row] >= 1 && columns[row] <= size);
  const [attacking, astray] = [true, false].map((isPlaced) =>
    marked.filter((row) => placed.includes(row) === isPlaced),
  );
  const faulty = attacking.map(cellOf);
  const emptyRows = astray.flatMap((row) => range(size).map((column) => row * size + column));
  board.tint([...faulty, ...emptyRows], FAULT_TINT);
  for (const row of attacking) {
    const attacks = (other) => [0, other - row].includes(Math.abs(columns[other] - columns[row]));
    const next = attacking.find((other) => other > row && attacks(other));
    if (next === undefined) continue;
    const ends = [row, next].map((each) => board.centre(cellOf(each)));
    board.line(ends, { class: "fault", stroke: FAULT, "stroke-width": 3 });
  }
  for (const cell of placed.map(cellOf)) {
    const fill = faulty.includes(cell) ? FAULT : INK;
    board.path(`M${board.centre(cell)}${CROWN}`, { class: "queen", fill });
  }
  board.outline(range(size * size), 0, { stroke: INK, "stroke-width": 2 });
  board.number();
  const rule = "Each row has a queen, and no two share a column or a diagonal.";
  const says = [
    rule,
    faulty.length > 0 && "The red ones attack each other.",
    astray.length > 0 && "The queen of a red row is off the board.",
  ];
  return { drawing: board.finish(), key: [{ says: says.filter(Boolean).join(" ") }] };
}
