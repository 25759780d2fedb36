/**
 * How soon each solver finds good solutions, by Berthold's primal gap and primal integral.
 *
 * The *gap* is how far a solver's best objective so far is from the best that any found, as a share
 * of the larger of the two. It is 1 before its first solution, and never more.
 */

import { highest, lowest, sortedBy, sum } from "../lists.js";

/**
 * For each solver, its mean gap on these problems: as `steps` of a time and a gap, and `integral`
 * over the time limit. Problems on which none of them found a solution are left out.
 */
export function gapsOn(run, problems, solvers) {
  const stepsOf = (problem, solver) => run.optimisedOf(problem).solvers[solver.position].steps;
  const bestOf = (problem) => {
    const ends = solvers.flatMap((solver) => stepsOf(problem, solver).at(-1)?.[1] ?? []);
    return (run.optimisedOf(problem).goal === "minimise" ? lowest : highest)(ends);
  };
  const reached = problems.filter((problem) => Number.isFinite(bestOf(problem)));
  const curveOf = (solver) => {
    const falls = reached.flatMap((problem) => fallsOf(stepsOf(problem, solver), bestOf(problem)));
    let left = reached.length;
    const steps = sortedBy(falls, ([time]) => time).map(([time, fall]) => {
      left -= fall;
      return [Math.min(time, run.timeout), Math.max(0, left / reached.length)];
    });
    const spared = sum(falls, ([time, fall]) => fall * Math.max(0, run.timeout - time));
    return { solver, steps, integral: run.timeout - spared / reached.length };
  };
  return { problems: reached, curves: solvers.map(curveOf) };
}

/** The time of each better solution, and by how much it lowers the gap. */
function fallsOf(steps, best) {
  const gaps = steps.map(([, objective]) => gap(objective, best));
  const falls = steps.map(([time], at) => [time, (gaps[at - 1] ?? 1) - gaps[at]]);
  return falls.filter(([, fall]) => fall > 0);
}

function gap(objective, best) {
  const larger = Math.max(Math.abs(objective), Math.abs(best));
  return larger && Math.min(1, Math.abs(objective - best) / larger);
}
