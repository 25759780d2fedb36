/** How many times as long one solver takes as another, on the same problems. */

import { range } from "../lists.js";
import { batchSamples } from "./batches.js";
import { Samples } from "./intervals.js";
import { charged } from "./scores.js";

/** Which problems count towards each ratio of summed times. */
const COUNTED = {
  par2: () => true,
  bothTook: (a, b) => !Number.isNaN(a) && !Number.isNaN(b),
  total: (a, b) => Number.isFinite(a) && Number.isFinite(b),
};

/** The ratios of the times of `behind` over those of `ahead`. Both are standings. */
export function pairOf(selection, ahead, behind) {
  const { run } = selection;
  const each = { first: behind.times, second: ahead.times, ends: range(ahead.times.length) };
  const isBatched = ahead.isAmortised || behind.isAmortised;
  const batches = isBatched && batchSamples(selection, behind.solver, ahead.solver);
  const pair = { ahead, behind, typical: isBatched ? null : typicalRatio(run, each) };
  for (const [name, counts] of Object.entries(COUNTED)) {
    const estimate = ratioOfSums(run, [each], counts);
    pair[name] = isBatched ? withInterval(estimate, ratioOfSums(run, batches, counts)) : estimate;
  }
  return pair;
}

/** Each stretch has two solvers' times, and the index at which each of its samples ends. */
function ratioOfSums(run, stretches, counts) {
  const samples = new Samples();
  const penalty = 2 * run.timeout;
  let isAnyUnsolved = false;
  for (const { first, second, ends } of stretches) {
    let at = 0;
    for (const end of ends) {
      let above = 0;
      let below = 0;
      for (; at <= end; at++) {
        if (!counts(first[at], second[at])) continue;
        isAnyUnsolved ||= !Number.isFinite(first[at] + second[at]);
        above += charged(first[at], penalty);
        below += charged(second[at], penalty);
      }
      samples.add(above, below);
    }
  }
  return samples.ratio(run.arrays.coins, isAnyUnsolved ? penalty : 0);
}

function typicalRatio(run, { first, second }) {
  const samples = new Samples();
  first.forEach((time, at) => {
    const logarithm = Math.log(time / second[at]);
    if (Number.isFinite(logarithm)) samples.add(logarithm, 1);
  });
  const logs = samples.ratio(run.arrays.coins);
  return logs && Object.fromEntries(Object.entries(logs).map(([key, log]) => [key, Math.exp(log)]));
}

/** Keep the estimate, which agrees with the scores, and take the interval from the batches. */
function withInterval(estimate, sampled) {
  if (!estimate) return null;
  const { value } = estimate;
  if (sampled?.low === undefined) return { value };
  return { value, low: Math.min(sampled.low, value), high: Math.max(sampled.high, value) };
}
