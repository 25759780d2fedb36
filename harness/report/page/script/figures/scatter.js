/** One solver's time against another's, with a point for each problem. */

import { resultCell } from "../data/results.js";
import { distinct, highest, lowest, sortedBy } from "../lists.js";
import { timeAxis } from "../plot/axes.js";
import { Plot } from "../plot/plot.js";
import { roundSeconds, whole } from "../words.js";

const [MOST_POINTS, HARDEST_POINTS] = [2000, 300];
const SHAPES = ["circle", "square"];
const DIAGONAL = { colour: "var(--quiet)", width: 1, dashes: [4, 4] };

/** `problems` are those that both took. Those in `wanted` are drawn even if there are very many. */
export function scatterFigure({ run, noun }, [across, up], problems, wanted) {
  const [first, second] = [run.pooled(across), run.pooled(up)];
  const drawn = sortedBy(
    chosen(run, problems, (at) => Math.max(first[at], second[at]), wanted),
    (problem) => first[problem],
  );
  const place = (problem) => [first, second].map((times) => Math.min(times[problem], run.timeout));
  const isUnsolved = (problem) => first[problem] + second[problem] === Infinity;
  const [xs, ys] = [0, 1].map((side) => drawn.map((problem) => place(problem)[side]));
  // Each axis fits its own solver, so equal times are out of sight if one is always far ahead.
  const equal = [Math.max(lowest(xs), lowest(ys)), Math.min(highest(xs), highest(ys))];
  const sentences = [
    `A point for each ${noun} that both took, marked as the faster solver's.`,
    equal[0] < equal[1] && "On the dashed line their times are equal.",
    drawn.some(isUnsolved) && `A triangle is unsolved within ${roundSeconds(run.timeout)}.`,
    drawn.length < problems.length &&
      `${whole(drawn.length)} are drawn: the hardest, the largest wins and a sample.`,
  ];
  return {
    name: "scatter",
    title: `${across.label} against ${up.label}`,
    caption: sentences.filter(Boolean).join(" "),
    draw(width) {
      const [x, y] = [timeAxis(xs, across.label), timeAxis(ys, up.label)];
      const legend = [across, up].map(({ label, colour }, side) => {
        return { label: `${label} is faster`, colour, shape: SHAPES[side] };
      });
      const plot = new Plot({ width, height: Math.min(0.8 * width, 420), x, y, legend });
      const diagonal = equal.map((time) => [time, time]);
      if (equal[0] < equal[1]) plot.line(diagonal, DIAGONAL);
      for (const problem of drawn) {
        const [a, b] = place(problem);
        const colour = a === b ? "var(--quiet)" : (a < b ? across : up).colour;
        plot.mark(a, b, {
          colour,
          opacity: 0.75,
          shape: isUnsolved(problem) ? "triangle" : SHAPES[Number(b < a)],
        });
        const target = { problem, solver: b < a ? up : across };
        const said = [across, up].map((it) => `${it.label} ${resultCell(run, it, problem).text}`);
        plot.point(a, b, `${run.nameOf(problem)}: ${said.join("; ")}`, target);
      }
      return plot;
    },
  };
}

/** The sample prefers problems whose drawings the page has. */
function chosen(run, problems, hardness, wanted) {
  if (problems.length <= MOST_POINTS) return problems;
  const hardest = sortedBy(problems, (problem) => -hardness(problem)).slice(0, HARDEST_POINTS);
  const described = problems.filter((problem) => run.detailsOf(problem));
  const pool = described.length >= MOST_POINTS ? described : problems;
  const stride = Math.ceil(pool.length / (MOST_POINTS - HARDEST_POINTS));
  return distinct([...wanted, ...hardest, ...pool.filter((_, at) => at % stride === 0)]);
}
