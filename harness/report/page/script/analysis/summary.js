/** Each solver's standing on a selection. A score is left out if it cannot be worked out. */

import { lowest, sum } from "../lists.js";
import { pointsOf, rank, reachedBy } from "./ranking.js";
import * as scores from "./scores.js";

export function summarise(selection) {
  const byPosition = selection.solvers.map((solver) => standingOf(selection, solver));
  const sound = byPosition.filter((each) => !each.tally.wrong).map((each) => each.solver);
  const { order, points } = rank(selection, sound);
  const ranked = order.map((solver) => byPosition.find((each) => each.solver === solver));
  const isByPoints = selection.optimised.length > 0;
  const virtualBest = addSharedScores(selection, ranked);
  ranked.forEach((standing, at) => {
    standing.rank = at + 1;
    if (isByPoints) standing.borda = points.get(standing.solver);
  });
  return {
    selection,
    run: selection.run,
    noun: selection.noun,
    size: selection.judged.length,
    isByPoints,
    virtualBest,
    ranked,
    /** The ranked solvers in order, then the others. */
    standings: [...ranked, ...byPosition.filter((each) => !each.rank)],
    /** The ranked solvers that solved something, and have a time for each problem. */
    timed: ranked.filter((each) => each.solved && !each.isAmortised),
  };
}

function standingOf(selection, solver) {
  const times = selection.times(solver);
  const tally = selection.tally(solver);
  const standing = {
    solver,
    times,
    tally,
    isAmortised: selection.isAmortised(solver),
    declined: scores.declined(times),
    solved: scores.solved(times),
    total: scores.total(times),
    effort: effortOf(selection, solver),
    ...optimisedSets(selection, solver),
  };
  const hasTried = sum(Object.values(tally)) > tally.skipped + tally.pending;
  if (!times.length || !hasTried) return standing;
  standing.par2 = scores.par2(times, selection.run.timeout);
  if (standing.isAmortised) return standing;
  const [median, p90, p99] = scores.percentiles(times, [50, 90, 99]);
  const geomean = scores.shiftedGeometricMean(times, selection.run.timeout);
  return { ...standing, median, p90, p99, geomean };
}

/** The optimisation problems that it finished, and those on which nobody did better. */
function optimisedSets(selection, solver) {
  const reached = reachedBy(selection, solver);
  const bestLevel = (at) => {
    const { solvers } = selection.run.optimisedOf(selection.optimised[at]);
    return lowest(selection.solvers.map((each) => solvers[each.position].bestLevel ?? Infinity));
  };
  const setOf = (test) => new Set(selection.optimised.filter((_, at) => test(reached[at], at)));
  return {
    proved: setOf((each) => each.proved),
    best: setOf((each, at) => each.proved || each.level === bestLevel(at)),
  };
}

/** Means over the attempts that it solved. */
function effortOf(selection, solver) {
  const efforts = selection.kinds.flatMap((kind) => kind.efforts[solver.position] ?? []);
  const [attempts, build, total] = ["attempts", "build", "total"].map((name) =>
    sum(efforts, (effort) => effort[name]),
  );
  const sums = new Map();
  for (const [name, value, times] of efforts.flatMap((effort) => effort.counters)) {
    const [before, timesBefore] = sums.get(name) ?? [0, 0];
    sums.set(name, [before + value, timesBefore + times]);
  }
  const means = [...sums.keys()]
    .sort()
    .map((name) => [name, sums.get(name)[0] / sums.get(name)[1]]);
  const search = Math.max(0, total - build);
  return { build: build / attempts, search: search / attempts, counters: new Map(means) };
}

/** Add the scores that depend on a solver's rivals, and return the virtual best solver's. */
function addSharedScores(selection, ranked) {
  const timed = ranked.filter((standing) => !standing.isAmortised);
  if (timed.length < 2) return null;
  const bestOf = (standings) => scores.virtualBest(standings.map((each) => each.times));
  const par2 = scores.par2(bestOf(timed), selection.run.timeout);
  const solvers = timed.map((standing) => standing.solver);
  const borda = pointsOf(selection, solvers);
  for (const standing of timed) {
    const without = bestOf(timed.filter((other) => other !== standing));
    standing.contribution = scores.par2(without, selection.run.timeout) / par2;
    standing.borda = borda.get(standing.solver);
  }
  return { solved: scores.solved(bestOf(timed)), par2 };
}
