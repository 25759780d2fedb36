/** The figures that compare the solvers' speeds. One is left out if it has nothing to show. */

import { distinct } from "../lists.js";
import { factorAxis, linearAxis, rowsAxis, timeAxis } from "../plot/axes.js";
import { Plot } from "../plot/plot.js";
import { counted, percent, seconds, threeDigits, whole } from "../words.js";

/** `batched` has the labels of the solvers that are timed by the batch. */
export function speedFigures(run, records, noun, batched) {
  const shares = ` For ${batched.join(" and ")}, each ${noun} has an equal share of a batch's time.`;
  const figures = { ranking, phases, cactus, profile, clues, isomorphs };
  return Object.entries(figures).flatMap(([name, describe]) => {
    const own = records[name];
    const figure = (own.points ?? own).length > 0 && describe(own, run, noun);
    if (figure && batched.length && name !== "ranking") figure.caption += shares;
    return figure ? [{ name, ...figure }] : [];
  });
}

/** Pairs of a solver and its records. */
export function bySolver(records, run) {
  return [...Map.groupBy(records, (record) => run.solverNamed(record.solver))];
}

/** A row for each solver, which `drawRow` fills from that solver's records. */
function rows(records, run, layout, drawRow) {
  const groups = bySolver(records, run);
  const y = rowsAxis(groups.map(([solver]) => solver.label));
  return (width) => {
    const plot = new Plot({ width, y, ...layout });
    for (const [row, [solver, own]] of groups.entries()) drawRow(plot, row, solver, own);
    return plot;
  };
}

function ranking(records, run, noun) {
  const isByPoints = records.some((record) => "points" in record);
  if (isByPoints && records.length < 2) return null;
  const values = records.map((record) => record.points ?? record.seconds);
  const x = isByPoints
    ? linearAxis([0, ...values], { title: "points", text: whole, isWhole: true })
    : timeAxis(values, `PAR-2: mean time for a ${noun}`);
  return {
    title: "Ranking",
    caption: isByPoints
      ? "Points, as the MiniZinc Challenge gives them. Right is better."
      : `An unsolved or declined ${noun} costs twice the time limit. Left is better.`,
    draw: rows(records, run, { x, room: 72 }, (plot, row, solver, [{ text }]) => {
      plot.mark(values[row], row, { ...solver, radius: 6 });
      plot.note(values[row], row, text);
      plot.point(values[row], row, `${solver.label}: ${text}`, { solver });
    }),
  };
}

function phases(records, run) {
  const opacities = { build: 0.35, search: 1 };
  const legend = Object.entries(opacities).map(([label, opacity]) => {
    return { label, opacity, colour: "var(--ink)", shape: "square", radius: 5 };
  });
  const x = linearAxis([0, 1], { title: "share of the time", text: percent, margin: 0 });
  return {
    title: "Build against search",
    caption: "Where each solver's time goes, over the attempts that it solved.",
    draw: rows(records, run, { x, legend }, (plot, row, solver, parts) => {
      let start = 0;
      for (const { phase, share, mean } of parts) {
        const style = { colour: solver.colour, width: 15, opacity: opacities[phase] };
        plot.bar(start, start + share, row, style);
        const text = `${solver.label}, ${phase}: ${percent(share)}, or ${mean} an attempt`;
        plot.point(start + share / 2, row, text, { solver });
        start += share;
      }
    }),
  };
}

/** A line for each solver. `place` gives a record's two values, and `say` its text. */
function curves(records, run, { x, y, place, say, isStepped, isMarked }) {
  const groups = bySolver(records, run);
  return (width) => {
    const plot = new Plot({ width, x, y, legend: groups.map(([solver]) => solver) });
    for (const [solver, own] of groups) {
      if (isStepped) plot.steps(own.map(place), solver);
      else plot.line(own.map(place), solver);
      for (const record of own) {
        if (isMarked || own.length === 1) plot.mark(...place(record), solver);
        const target = { solver, problem: record.problem };
        plot.point(...place(record), `${solver.label}: ${say(record)}`, target);
      }
    }
    return plot;
  };
}

function cactus(records, run, noun) {
  const counts = records.map((record) => record.solved);
  const times = records.map((record) => record.seconds);
  const name = ({ problem }) => (problem === undefined ? "" : ` on ${run.nameOf(problem)}`);
  return {
    title: "Cactus plot",
    caption: `Each solver's ${noun}s, from its fastest to its slowest. Lower and longer is better.`,
    draw: curves(records, run, {
      x: linearAxis(counts, { title: `${noun}s solved`, text: whole, isWhole: true }),
      y: timeAxis(times, "time for each"),
      place: (record) => [record.solved, record.seconds],
      say: (record) => `${seconds(record.seconds)}${name(record)}, number ${whole(record.solved)}`,
      isMarked: counts.every((count) => count <= 12),
    }),
  };
}

function profile(records, run, noun) {
  const factors = records.map((record) => record.factor);
  return {
    title: "Performance profile",
    caption: "The left edge is how often a solver is fastest, and the right how much it solves.",
    draw: curves(records, run, {
      x: factorAxis(factors, "within this factor of the fastest solver"),
      y: linearAxis([0, 1], { title: `share of ${noun}s`, text: percent, margin: 0.02 }),
      place: (record) => [record.factor, record.share],
      say: (each) => `${percent(each.share)} within ${threeDigits(each.factor)}× of the fastest`,
      isStepped: true,
    }),
  };
}

function clues({ rules, points }, run) {
  const counts = distinct(points.map((point) => point.clues));
  if (counts.length < 2) return null;
  const times = points.map((point) => point.seconds);
  return {
    title: "By clue count",
    caption: "A point is missing where fewer than half of such puzzles were solved.",
    draw: curves(points, run, {
      x: linearAxis(counts, { title: `clues, in ${rules} puzzles`, isWhole: true }),
      y: timeAxis(times, "median time"),
      place: (point) => [point.clues, point.seconds],
      say: (point) =>
        `${seconds(point.seconds)} over ${counted(point.puzzles, "puzzle")} with ${point.clues} clues`,
      isMarked: true,
    }),
  };
}

function isomorphs(records, run, noun) {
  const highs = records.map((record) => record.high);
  const x = factorAxis(highs, "slowest over fastest isomorph");
  return {
    title: "Spread over isomorphs",
    caption: `The range, quartiles and median, over the ${noun}s whose isomorphs were all solved.`,
    draw: rows(records, run, { x }, (plot, row, solver, [{ low, q1, median, q3, high }]) => {
      const { label, colour } = solver;
      plot.bar(low, high, row, { colour, width: 1 });
      plot.bar(q1, q3, row, { colour, width: 12, opacity: 0.6 });
      plot.mark(median, row, { colour: "var(--ink)" });
      const [least, middle, most] = [low, median, high].map(threeDigits);
      plot.point(median, row, `${label}: ${middle}×, from ${least} to ${most}`, { solver });
    }),
  };
}
