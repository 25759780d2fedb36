/** The numbers behind the figures of speed, as `report/figure_data.py` has them. */

import * as scores from "../analysis/scores.js";
import { COLUMNS } from "../data/run.js";
import { distinct, highest, lowest, range, sortedBy } from "../lists.js";
import { FLOOR } from "../plot/axes.js";
import { cellText } from "../tables/by-solver.js";
import * as words from "../words.js";

const CURVE_POINTS = 300;

export function speedRecords(summary) {
  const { ranked, isByPoints } = summary;
  const timed = ranked.filter((standing) => standing.solved);
  const score = (each) =>
    isByPoints
      ? { points: each.points, text: cellText(COLUMNS.points, each, summary) }
      : { seconds: each.par2_s, text: cellText(COLUMNS.par2_s, each, summary) };
  return {
    ranking: ofEach(ranked, (standing) => [score(standing)]),
    phases: ofEach(timed, phases),
    cactus: ofEach(timed, (standing) => cactus(summary, standing)),
    profile: timed.length > 1 ? profile(summary, timed) : [],
    clues: byClues(summary, timed),
    isomorphs: ofEach(summary.run.isomorphs > 1 ? timed : [], (each) => spread(summary, each)),
  };
}

function ofEach(standings, recordsOf) {
  return standings.flatMap((standing) =>
    recordsOf(standing).map((record) => ({ solver: standing.solver.label, ...record })),
  );
}

/** Choose indices below `count` to plot: evenly spread, with more among the slowest. */
function thinned(count) {
  if (count <= CURVE_POINTS) return range(count);
  const shares = (points) => range(points).map((at) => at / (points - 1));
  const even = shares(CURVE_POINTS).map((share) => share * (count - 1));
  const tail = shares(CURVE_POINTS / 3).map((share) => count - count ** share);
  return distinct([...even, ...tail].map(Math.floor)).sort((a, b) => a - b);
}

function phases({ mean_build_s: build, mean_search_s: search }) {
  return Object.entries({ build, search }).map(([phase, mean]) => ({
    phase,
    share: mean / (build + search) || 0,
    mean: words.seconds(mean),
  }));
}

function cactus({ selection }, { times }) {
  const solved = range(times.length).filter((at) => Number.isFinite(times[at]));
  const order = Uint32Array.from(solved).sort((a, b) => times[a] - times[b]);
  return thinned(order.length).map((at) => ({
    solved: at + 1,
    seconds: times[order[at]],
    problem: selection.judged[order[at]],
  }));
}

/** Dolan and Moré: the share of the problems solved within a factor of the best time. */
function profile({ size }, timed) {
  const best = scores.virtualBest(timed.map((standing) => standing.times));
  const factorsOf = ({ times }) =>
    times.map((time, at) => Math.max(1, time / Math.max(best[at], FLOOR))).filter(Number.isFinite);
  const all = new Map(timed.map((standing) => [standing, factorsOf(standing).sort()]));
  const end = 1.2 * highest([...all.values()].map((factors) => factors.at(-1)));
  return ofEach(timed, (standing) => {
    const factors = all.get(standing);
    let within = 0;
    return distinct([1, ...thinned(factors.length).map((at) => factors[at]), end]).map((factor) => {
      while (factors[within] <= factor) within++;
      return { factor, share: within / size };
    });
  });
}

/** Median time by clue count. Only the commonest rules count, as sizes do not compare. */
function byClues({ run, selection }, timed) {
  const parts = selection.split((kind) => kind.rules);
  const withClues = parts.filter((part) => run.arrays.clues[part.judged[0]] >= 0);
  const [commonest] = sortedBy(withClues, (part) => -part.judged.length);
  if (!commonest) return { points: [] };
  const counts = commonest.ofJudged(run.arrays.clues);
  const step = 1 + Math.floor((highest(counts) - lowest(counts)) / 60);
  const bins = Map.groupBy(
    commonest.judged,
    (at) => Math.floor(run.arrays.clues[at] / step) * step,
  );
  const points = sortedBy([...bins], ([clues]) => clues).flatMap(([clues, problems]) =>
    ofEach(timed, ({ solver }) => {
      const pooled = run.pooled(solver);
      const times = problems.map((problem) => pooled[problem]);
      const [seconds] = scores.percentiles(times, [50]);
      return Number.isFinite(seconds) ? [{ clues, seconds, puzzles: problems.length }] : [];
    }),
  );
  return { rules: commonest.kinds[0].rules, points };
}

/** The range and quartiles of the slowest isomorph's time over the fastest's. */
function spread({ run, selection }, { solver }) {
  const byIsomorph = range(run.isomorphs).map((isomorph) => run.overTries(solver, isomorph));
  const factors = selection.judged
    .map((problem) => byIsomorph.map((times) => times[problem]))
    .map((times) => highest(times) / Math.max(lowest(times), FLOOR))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  if (!factors.length) return [];
  const [low, q1, median, q3, high] = [0, 0.25, 0.5, 0.75, 1].map((level) => {
    const at = level * (factors.length - 1);
    const [below, above] = [factors[Math.floor(at)], factors[Math.ceil(at)]];
    return below + (above - below) * (at % 1);
  });
  return [{ low, q1, median, q3, high }];
}
