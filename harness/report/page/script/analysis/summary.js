/** Each solver's standing on a selection. A score is left out if it cannot be worked out. */

import { STATUSES } from "../data/run.js";
import { lowest, sum } from "../lists.js";
import { areasOf, pointsOf } from "./challenge.js";
import { rank } from "./ranking.js";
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
    standing.to_best = { value: at ? standing.par2_s / ranked[0].par2_s : 1 };
  });
  if (isByPoints) addChallengeScores(selection, ranked, points);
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

/** A solver's value in a column. */
export function valueIn({ key, statistic, measure, marks }, standing, { run, selection }) {
  if (!statistic) return key in STATUSES ? standing.tally[key] : standing[key];
  const values = measure ? measured(selection, measure, standing) : singleTimes(standing, marks);
  return values ? scores.STATISTICS[statistic.name](values, statistic, run.timeout) : undefined;
}

function measured(selection, measure, { solver }) {
  const all = selection.run.measure(measure, solver);
  const values = all && selection.ofJudged(all);
  return values?.some((value) => !Number.isNaN(value)) && values;
}

function singleTimes({ par2_s, isAmortised, times }, marks) {
  return par2_s !== undefined && (!isAmortised || marks.includes("batch")) && times;
}

/** A field that a column shows is named by that column's key. */
function standingOf(selection, solver) {
  const times = selection.times(solver);
  const tally = selection.tally(solver);
  const hasTimes = times.length && sum(Object.values(tally)) > tally.skipped + tally.pending;
  const best = whereBest(selection, solver);
  return {
    solver,
    times,
    tally,
    isAmortised: selection.isAmortised(solver),
    declined: scores.declined(times),
    solved: scores.solved(times),
    best: best.size,
    total_s: scores.total(times),
    par2_s: hasTimes ? scores.par2(times, selection.run.timeout) : undefined,
    ...effortOf(selection, solver),
    /** Whether one of its counts includes a problem. */
    counts: {
      solved: (problem) => Number.isFinite(selection.run.pooled(solver)[problem]),
      best: (problem) => best.has(problem),
    },
  };
}

/** The optimisation problems on which nobody did better. */
function whereBest({ run, optimised, solvers }, solver) {
  const isBest = (problem) => {
    const all = run.optimisedOf(problem).solvers;
    const { proved, level } = all[solver.position];
    return proved || level === lowest(solvers.map((it) => all[it.position].bestLevel ?? Infinity));
  };
  return new Set(optimised.filter(isBest));
}

/** Means over the attempts that it solved. */
function effortOf(selection, solver) {
  const efforts = selection.kinds.flatMap((kind) => kind.efforts[solver.position] ?? []);
  const [attempts, build, total] = ["attempts", "build", "total"].map((name) =>
    sum(efforts, (effort) => effort[name]),
  );
  const reported = efforts.flatMap((effort) => effort.counters);
  const counters = Map.groupBy(reported, ([name]) => name);
  const mean = (sums) => sum(sums, ([, value]) => value) / sum(sums, ([, , count]) => count);
  return {
    mean_build_s: build / attempts,
    mean_search_s: Math.max(0, total - build) / attempts,
    counters: new Map([...counters.keys()].sort().map((name) => [name, mean(counters.get(name))])),
  };
}

function addChallengeScores(selection, ranked, points) {
  const solvers = ranked.map((standing) => standing.solver);
  const [incomplete, areas] = [pointsOf(selection, solvers, false), areasOf(selection, solvers)];
  for (const standing of ranked) {
    standing.points = standing.borda = points.get(standing.solver);
    standing.area_s = areas.get(standing.solver);
    if (ranked.length > 1) standing.incomplete = incomplete.get(standing.solver);
  }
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
  return { solved: scores.solved(bestOf(timed)), par2_s: par2 };
}
