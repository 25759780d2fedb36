/** Cities, and the tour of an answer. */

import { highest, lowest, range } from "../lists.js";
import { ANSWER, Board, CELL, FAULT, INK } from "./board.js";

const COLUMNS = 13;
/** In pixels. */
const MARGIN = 24;
const MOST_NUMBERED = 100;

/** `after` has the city that follows each. Cities count from 1, and `marked` from 0. */
export function drawTour({ size, points, metric }, after, marked) {
  if (!points.length && !after) return null;
  const places = fitted(points.length ? onAMap(points, metric) : onARing(size, after));
  const board = new Board(COLUMNS, (highest(places.map(([, y]) => y)) + MARGIN) / CELL);
  const legs = range(after ? size : 0).filter((city) => places[after[city] - 1]);
  for (const city of legs) {
    const style = marked.includes(city)
      ? { class: "leg fault", stroke: FAULT, "stroke-width": 3 }
      : { class: "leg", stroke: ANSWER, "stroke-width": 1.5 };
    board.line([places[city], places[after[city] - 1]], style);
  }
  for (const [city, [x, y]] of places.entries()) {
    const fill = marked.includes(city) ? FAULT : INK;
    board.disc([x, y], size > MOST_NUMBERED ? 1.5 : 3, { class: "city", fill });
    if (size <= MOST_NUMBERED) board.text([x + 9, y - 9], city + 1, 11);
  }
  const says = [
    points.length
      ? "Each dot is a city, at its first two coordinates."
      : "These cities have only distances, so they stand in a ring, in the order of the tour.",
    after && "A line leads from each city to the next.",
    marked.length > 0 && "Red shows the fault.",
  ];
  return { drawing: board.finish(), key: [{ says: says.filter(Boolean).join(" ") }] };
}

/** On a screen, y grows downwards. A geographical point has its latitude first. */
function onAMap(points, metric) {
  return points.map(([a, b]) => (metric === "GEO" ? [b, -a] : [a, -b]));
}

function onARing(size, after) {
  const turns = new Map();
  for (const first of range(size)) {
    for (let city = first; city >= 0 && city < size && !turns.has(city); city = after[city] - 1) {
      turns.set(city, turns.size);
    }
  }
  const angles = range(size).map((city) => (2 * Math.PI * turns.get(city)) / size);
  return angles.map((angle) => [Math.sin(angle), -Math.cos(angle)]);
}

/** Both axes get the same scale. */
function fitted(places) {
  const along = [0, 1].map((axis) => places.map((place) => place[axis]));
  const lows = along.map(lowest);
  const span = highest(along.map((values, axis) => highest(values) - lows[axis])) || 1;
  const scale = (COLUMNS * CELL - 2 * MARGIN) / span;
  return places.map((place) => place.map((at, axis) => MARGIN + (at - lows[axis]) * scale));
}
