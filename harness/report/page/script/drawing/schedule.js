/** A schedule as a Gantt chart. Without an answer there is nothing to draw. */

import { distinct, highest, lowest, sortedBy } from "../lists.js";
import { linearAxis } from "../plot/axes.js";
import { whole } from "../words.js";
import { Board, CELL, FAULT, GREY, hueOf, INK } from "./board.js";

const COLUMNS = 14;
/** In pixels. */
const [NAMES, MARGIN, DIGIT] = [76, 20, 7];
const AT_FAULT = "A red rim marks those at fault.";

/** `starts` has the start of each step of each job, in order. */
export function drawJobShop({ jobs }, starts, marked) {
  if (!starts) return null;
  const steps = jobs.flatMap((job, at) => job.map((step) => [at + 1, ...step]));
  const machines = distinct(steps.map(([, machine]) => machine)).sort((a, b) => a - b);
  const bars = steps.map(([job, machine, length], variable) => {
    const row = machines.indexOf(machine);
    return { variable, row, length, start: starts[variable], text: job, fill: hueOf(job, 80) };
  });
  const says = "Time runs to the right. Each bar is a step, with its job's number and colour.";
  const rows = machines.map((machine) => `machine ${machine}`);
  return gantt(rows, bars, marked, says);
}

/** `values` has the start of each task, and then the mode of each that has several. */
export function drawProject({ tasks }, values, marked) {
  if (!values) return null;
  let choice = tasks.length;
  const bars = tasks.map((modes, variable) => {
    const mode = modes.length > 1 ? values[choice++] : 1;
    const [length, text] = [modes[mode - 1]?.[0] ?? 0, modes.length > 1 ? mode : ""];
    return { variable, length, start: values[variable], text, fill: hueOf(1.5, 80) };
  });
  const inTime = sortedBy(bars, (bar) => bar.start).map((bar, row) => ({ ...bar, row }));
  const rows = inTime.map((bar) => `task ${bar.variable + 1}`);
  const modes = choice > tasks.length ? " A number in a bar is its mode." : "";
  return gantt(rows, inTime, marked, `Time runs to the right. Each bar is a task.${modes}`);
}

function gantt(rows, allBars, marked, says) {
  const bars = allBars.filter((bar) => bar.start !== null);
  if (!bars.length) return null;
  const step = rows.length > 20 ? 14 : 26;
  const [bottom, right] = [rows.length * step, COLUMNS * CELL - MARGIN];
  const board = new Board(COLUMNS, (bottom + 26) / CELL);
  const end = highest([0, ...bars.map((bar) => bar.start + bar.length)]);
  const first = lowest([0, ...bars.map((bar) => bar.start)]);
  const axis = linearAxis([first, end], { margin: 0, isWhole: true });
  const x = (time) => NAMES + axis.share(time) * (right - NAMES);
  for (const tick of axis.ticks) {
    board.path(`M${x(tick)} 0V${bottom + 4}`, { layer: "tints", stroke: GREY });
    board.text([x(tick), bottom + 15], whole(tick), 12);
  }
  for (const [row, name] of rows.entries()) {
    board.text([NAMES - 6, (row + 0.5) * step], name, 12, { "text-anchor": "end" });
  }
  for (const { variable, row, start, length, text, fill } of bars) {
    const [left, width] = [x(start), x(start + length) - x(start)];
    const rim = marked.includes(variable)
      ? { class: "bar fault", layer: "marks", stroke: FAULT, "stroke-width": 2.5 }
      : { class: "bar", layer: "lines", stroke: INK, "stroke-width": 0.5 };
    const outline = `M${left} ${row * step + 2}h${width}v${step - 4}h${-width}z`;
    board.path(outline, { fill, "fill-opacity": 0.8, ...rim });
    if (width >= DIGIT * String(text).length + 2) {
      board.text([left + width / 2, (row + 0.5) * step], text, 11);
    }
  }
  const sentences = [says, `The last ends at ${whole(end)}.`, marked.length > 0 && AT_FAULT];
  return { drawing: board.finish(), key: [{ says: sentences.filter(Boolean).join(" ") }] };
}
