/** How good the solvers' solutions are against time: on one problem, and on many. */

import { highest, lowest } from "../lists.js";
import { gapAxis, linearAxis, timeAxis } from "../plot/axes.js";
import { Plot } from "../plot/plot.js";
import { counted, FORMATS, seconds, whole } from "../words.js";

const CLAIM = { label: "claimed optimal", colour: "var(--ink)", shape: "diamond", radius: 4 };
const BOUND = { label: "its bound", colour: "var(--ink)", shape: "square", radius: 3 };
const FAR = { label: "off the scale", colour: "var(--ink)", shape: "triangle", radius: 3 };
const MOST_STEPS = 200;

/** Each solver's best objective so far. Null if none of them found a solution. */
export function objectiveFigure(run, problem, solvers) {
  const { goal, span, solvers: reached } = run.optimisedOf(problem);
  const stepsOf = (solver) => reached[solver.position].steps;
  const drawn = solvers.filter((solver) => stepsOf(solver).length);
  if (!drawn.length) return null;
  const x = timeAxis(drawn.flatMap(stepsOf).map(([time]) => time));
  const y = linearAxis(span, { title: `objective to ${goal}`, text: whole, isWhole: true });
  const edges = [0, 1].map(y.valueAt);
  const placed = (objective) => Math.max(edges[0], Math.min(objective, edges[1]));
  const marksOf = (solver) => {
    const { steps, bound } = reached[solver.position];
    const bounds = bound ? [[steps.at(-1)[0], bound.value, BOUND.label, bound.text]] : [];
    return [...steps, ...bounds].map(([time, objective, event, exact]) => {
      const style = [CLAIM, BOUND].find((each) => each.label === event);
      const text = `${solver.label}: ${event} at ${seconds(time)}, with ${exact}`;
      const isFar = placed(objective) !== objective;
      return { place: [time, placed(objective)], event, text, style: isFar ? FAR : style };
    });
  };
  const used = drawn.flatMap(marksOf).map((mark) => mark.style);
  const legend = [...drawn, ...[CLAIM, BOUND, FAR].filter((style) => used.includes(style))];
  return {
    name: "objectives",
    title: `Objective against time on ${run.nameOf(problem)}`,
    caption: "Each solver's best solution so far, in its median attempt.",
    draw(width) {
      const plot = new Plot({ width, height: 160, x, y, legend });
      for (const solver of drawn) {
        const marks = marksOf(solver);
        const found = marks.filter(({ event }) => event !== BOUND.label);
        plot.steps(
          found.map(({ place }) => place),
          solver,
        );
        for (const { place, event, text, style = { radius: 2.5 } } of marks) {
          if (event !== "stopped") plot.mark(...place, { ...style, colour: solver.colour });
          plot.point(...place, text, { problem, solver });
        }
      }
      return plot;
    },
  };
}

/** The mean gap to the best on a group of problems, as `analysis/gaps.js` works it out. */
export function gapFigure(run, { name, where, problems, curves }, height) {
  const times = curves.flatMap(({ steps }) => steps.map(([time]) => time));
  const isOpen = curves.some(({ steps }) => (steps.at(-1)?.[1] ?? 1) > 1e-9);
  const start = lowest([run.timeout, ...times]) / 1.5;
  const end = isOpen ? run.timeout : Math.min(1.5 * highest(times), run.timeout);
  const [x, y] = [timeAxis([start, end]), gapAxis("mean gap to the best")];
  return {
    name: "gaps",
    title: `Gap to the best on ${name}`,
    caption: `Over ${counted(problems.length, "problem")}. Lower and sooner is better.`,
    draw(width) {
      const plot = new Plot({ width, height, x, y, legend: curves.map(({ solver }) => solver) });
      for (const { solver, steps } of curves) {
        plot.steps([[start, 1], ...steps, [end, steps.at(-1)?.[1] ?? 1]], solver);
        const stride = Math.ceil(steps.length / MOST_STEPS);
        for (const [time, gap] of steps.filter((_, at) => (steps.length - 1 - at) % stride === 0)) {
          const text = `${solver.label}: ${FORMATS.percent(gap)} at ${seconds(time)}`;
          plot.point(time, gap, text, { solver, where });
        }
      }
      return plot;
    },
  };
}
