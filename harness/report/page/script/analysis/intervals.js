/** A 95% interval for a ratio of two sums, from a paired sign-flip permutation test. */

import { sum } from "../lists.js";

const TAIL = 0.025;
const FEWEST_SAMPLES = 6;
const MOST_SUBSETS = 2047;
const MOST_GROUPS = 1024;

/** Pairs of a numerator and a denominator, dealt into groups like cards. */
export class Samples {
  #numerators = new Float64Array(MOST_GROUPS);
  #denominators = new Float64Array(MOST_GROUPS);
  #count = 0;

  add(numerator, denominator) {
    if (denominator > 0) {
      this.#numerators[this.#count % MOST_GROUPS] += numerator;
      this.#denominators[this.#count++ % MOST_GROUPS] += denominator;
    }
  }

  /** Null with no samples, and without `low` and `high` if there are too few. */
  ratio(coins, unseenTie = 0) {
    if (!this.#count) return null;
    const value = sum(this.#numerators) / sum(this.#denominators);
    if (this.#count < FEWEST_SAMPLES) return { value };
    const subsets = this.#sumsOfSubsets(coins);
    const ratios = subsets.map(([above, below]) => above / below);
    const [low, high] = ends(ratios);
    if (!unseenTie) return { value, low, high };
    const withTie = subsets.map(([above, below]) => (above + unseenTie) / (below + unseenTie));
    const [tiedLow, tiedHigh] = ends([...ratios, ...withTie, 1]);
    return { value, low: Math.min(low, tiedLow), high: Math.max(high, tiedHigh) };
  }

  /** Of every subset if there are few, and else of those that the bits of `coins` choose. */
  #sumsOfSubsets(coins) {
    const size = Math.min(this.#count, MOST_GROUPS);
    const areFew = 2 ** size - 1 <= MOST_SUBSETS;
    const sums = [];
    for (let subset = 0; subset < Math.min(2 ** size - 1, MOST_SUBSETS); subset++) {
      let above = 0;
      let below = 0;
      for (let group = 0; group < size; group++) {
        const flip = subset * size + group;
        if ((areFew ? (subset + 1) >> group : coins[flip >> 3] >> (flip & 7)) & 1) {
          above += this.#numerators[group];
          below += this.#denominators[group];
        }
      }
      if (below) sums.push([above, below]);
    }
    return sums;
  }
}

function ends(ratios) {
  const sorted = Float64Array.from(ratios).sort();
  const outside = Math.floor(TAIL * (sorted.length + 1));
  return [sorted.at(outside - 1), sorted.at(-outside)];
}
