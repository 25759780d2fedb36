/** Time against a field of the problems, from the records that `export --by` prints. */

import { solvabilityVaries, whereOf } from "../analysis/scaling.js";
import { isNumeric } from "../data/selection.js";
import { distinct } from "../lists.js";
import { linearAxis, rowsAxis, timeAxis } from "../plot/axes.js";
import { Plot } from "../plot/plot.js";
import { counted, fieldValue, percent, roundSeconds, seconds, whole } from "../words.js";
import { bySolver } from "./speed.js";

const MOST_ROWS = 80;
const LIMIT = { label: "time limit", colour: "var(--quiet)", width: 1, dashes: [4, 4] };

/** By size or fill, a figure for each family, and one of the share that has a solution if that varies. */
export function scalingFigures(run, field, records) {
  const stated = records.filter((record) => record[field] !== null);
  const families = Map.groupBy(stated, (record) => isNumeric(field) && record.family);
  return [...families].flatMap(([family, own]) => {
    const of = families.size > 1 ? `: ${family}` : "";
    const shown = isNumeric(field) ? own : own.slice(0, MOST_ROWS);
    const times = {
      name: `by-${field}`,
      title: `Time against ${field}${of}`,
      caption: [
        "The median, and around it the middle half of the attempts.",
        own.some((record) => record.median_s === null) &&
          `A triangle is unsolved within ${roundSeconds(run.timeout)}.`,
        shown.length < own.length && `The first ${MOST_ROWS} rows are drawn.`,
      ]
        .filter(Boolean)
        .join(" "),
      draw: (width) => (isNumeric(field) ? curves : ranges)(run, field, shown, width),
    };
    if (!isNumeric(field) || !solvabilityVaries(own)) return [times];
    const draw = (width) => solvableShares(field, own, width);
    return [times, { name: `solvable-by-${field}`, title: `Share with a solution${of}`, draw }];
  });
}

/** The low end, the median and the high end. What is unsolved is drawn at the time limit. */
function timesOf(run, record) {
  const times = [record.low_s, record.median_s, record.high_s];
  return times.map((time) => Math.min(time ?? Infinity, run.timeout));
}

function medianAxis(run, records) {
  const times = records.flatMap((record) => timesOf(run, record));
  return timeAxis(times, "median time");
}

function fieldAxis(field, records) {
  const values = distinct(records.map((record) => record[field]));
  return linearAxis(values, { title: field, ticks: values.length <= 12 ? values : undefined });
}

function addMedian(plot, x, y, solver, field, record) {
  plot.mark(x, y, { ...solver, shape: record.median_s === null ? "triangle" : "circle" });
  const text =
    `${solver.label}, ${field} ${fieldValue(record[field])}: ${seconds(record.median_s ?? Infinity)}` +
    `, having solved ${whole(record.solved_attempts)} of ${counted(record.attempts, "attempt")}`;
  plot.point(x, y, text, { solver, where: whereOf(field, record) });
}

function curves(run, field, records, width) {
  const groups = bySolver(records, run);
  const limit = records.some((record) => record.high_s === null) ? [LIMIT] : [];
  const legend = [...groups.map(([solver]) => solver), ...limit];
  const plot = new Plot({
    width,
    x: fieldAxis(field, records),
    y: medianAxis(run, records),
    legend,
  });
  if (limit.length) plot.rule({ y: run.timeout }, LIMIT);
  for (const [solver, own] of groups) {
    const [lows, medians, highs] = [0, 1, 2].map((which) =>
      own.map((record) => [record[field], timesOf(run, record)[which]]),
    );
    const band = { colour: solver.colour, opacity: 0.18, width: 10 };
    for (const stretch of solvedStretches(own)) {
      const [low, median, high] = [lows, medians, highs].map((all) => stretch.map((at) => all[at]));
      if (stretch.length > 1) plot.area([...low, ...high.reverse()], band);
      else plot.line([...low, ...high], band);
      plot.line(median, solver);
    }
    for (const [at, record] of own.entries())
      addMedian(plot, ...medians[at], solver, field, record);
  }
  return plot;
}

/** The places of the records whose median is a time, in runs. A time-out is joined to nothing. */
function solvedStretches(records) {
  const stretches = [[]];
  for (const [at, record] of records.entries()) {
    if (record.median_s === null) stretches.push([]);
    else stretches.at(-1).push(at);
  }
  return stretches.filter((stretch) => stretch.length);
}

/** For a field that has no order: a row for each of its values and each solver. */
function ranges(run, field, records, width) {
  const y = rowsAxis(records.map((record) => `${record[field]}: ${record.solver}`));
  const legend = records.some((record) => record.high_s === null) ? [LIMIT] : [];
  const plot = new Plot({ width, x: medianAxis(run, records), y, legend });
  if (legend.length) plot.rule({ x: run.timeout }, LIMIT);
  records.forEach((record, row) => {
    const solver = run.solverNamed(record.solver);
    const [low, median, high] = timesOf(run, record);
    plot.bar(low, high, row, { colour: solver.colour });
    addMedian(plot, median, row, solver, field, record);
  });
  return plot;
}

function solvableShares(field, records, width) {
  const known = records.filter((record) => record.solvable !== null);
  const steps = [...Map.groupBy(known, (record) => record[field]).values()].map(([first]) => first);
  const y = linearAxis([0, 1], { title: "solvable", text: percent });
  const plot = new Plot({ width, x: fieldAxis(field, records), y });
  const [style, place] = [{ colour: "var(--ink)" }, (step) => [step[field], step.solvable]];
  plot.line(steps.map(place), style);
  for (const step of steps) {
    plot.mark(...place(step), style);
    const text = `${field} ${fieldValue(step[field])}: ${percent(step.solvable)} have a solution`;
    plot.point(...place(step), text, { where: whereOf(field, step) });
  }
  return plot;
}
