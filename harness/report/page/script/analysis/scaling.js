/** How the solvers' times change with the size, fill, family, model or source of the problems. */

import { SHOWS_A_SOLUTION, SHOWS_NONE } from "../data/run.js";
import { isNumeric } from "../data/selection.js";
import { count, distinct, sortedBy } from "../lists.js";
import * as scores from "./scores.js";

/** The problems that have each value of the field. The sizes of two families are kept apart. */
export function stepsBy(summary, field) {
  const familyOf = (kind) => (isNumeric(field) ? kind.family : null);
  const sound = summary.standings.filter((standing) => !standing.tally.wrong);
  const steps = summary.selection
    .split((kind) => JSON.stringify([familyOf(kind), kind[field]]))
    .map((part) => ({
      family: familyOf(part.kinds[0]),
      value: part.kinds[0][field],
      where: whereOf(field, part.kinds[0]),
      problems: part.judged.length,
      solvable: solvableShare(part),
      spreads: new Map(sound.flatMap((standing) => spreadOf(part, standing))),
    }));
  if (!isNumeric(field)) return steps;
  const families = distinct(steps.map((step) => step.family));
  const rising = sortedBy(steps, (step) => step.value ?? Infinity);
  return sortedBy(rising, (step) => families.indexOf(step.family));
}

/** What picks out the problems of a step, given their kind or one of the step's records. */
export function whereOf(field, { family, [field]: value }) {
  return { ...(isNumeric(field) && { family }), [field]: value };
}

/** Whether some of the problems are known to have a solution, and some to have none. */
export function solvabilityVaries(steps) {
  const shares = steps.map((step) => step.solvable).filter((share) => share !== null);
  return shares.some((share) => share > 0) && shares.some((share) => share < 1);
}

/** The records that `export --by` prints. A time is null if it is that of an unsolved problem. */
export function scalingRecords(steps, field) {
  const known = (time) => (time === Infinity ? null : time);
  return steps.flatMap(({ family, value, problems, solvable, spreads }) =>
    [...spreads].map(([standing, { median, low, high, ...counts }]) => ({
      ...(family && { family }),
      ...{ [field]: value, problems, solvable, solver: standing.solver.label, ...counts },
      ...{ median_s: known(median), low_s: known(low), high_s: known(high) },
    })),
  );
}

function solvableShare({ run, solvers, judged }) {
  const allFlags = solvers.flatMap((solver) => run.allSeries("flags", solver));
  const [some, none] = [SHOWS_A_SOLUTION, SHOWS_NONE].map((bit) =>
    count(judged, (problem) => allFlags.some((flags) => flags[problem] & bit)),
  );
  return some + none ? some / (some + none) : null;
}

/** No entry if the solver declined them all. */
function spreadOf(part, standing) {
  const times = part.times(standing.solver);
  const tried = times.length - scores.declined(times);
  if (!tried) return [];
  const allSeries = part.run.allSeries("times", standing.solver);
  const attempts = allSeries.flatMap((series) => part.judged.map((problem) => series[problem]));
  const [low, high] = scores.percentiles(attempts, [25, 75]);
  const [median] = scores.percentiles(times, [50]);
  const counts = { attempts: attempts.length, solved_attempts: scores.solved(attempts) };
  return [[standing, { tried, solved: scores.solved(times), ...counts, median, low, high }]];
}
