/**
 * The run that the page carries, as `contents.py` packs it.
 *
 * A *problem* is a place in the page's arrays. A *series* is one solver's attempts on every
 * problem, for one isomorph and one try.
 */

import { median } from "../analysis/scores.js";
import { range } from "../lists.js";
import { pageData, unpacked, unpackedArray } from "./unpacking.js";

// The bits of `flags`, and then of `facts`. `arrays.py` has the same.
export const [AMORTISED, STARTS_BATCH, SHOWS_A_SOLUTION, SHOWS_NONE] = [1, 2, 4, 8];
export const [JUDGED, STARTS_BLOCK] = [1, 2];

/** The registry of `analysis/columns.py`, which explains each field of a column. */
const registry = pageData("columns");
/** The columns by key, and the keys of the columns that each table can have. */
export const { COLUMNS, TABLES } = registry;
/** How an attempt can end, with the worst first. */
export const STATUSES = Object.fromEntries(registry.STATUSES);

export async function loadRun() {
  const data = pageData();
  const arrays = {};
  for (const [name, packed] of Object.entries(data.arrays)) {
    arrays[name] = await unpackedArray(packed);
  }
  for (const steps of [arrays.index, arrays.line]) {
    for (let at = 1; at < steps.length; at++) steps[at] += steps[at - 1];
  }
  return new Run(await unpacked(data.about).json(), arrays, await unpacked(data.details).json());
}

class Run {
  #details;
  #pooled = new Map();

  constructor(about, arrays, details) {
    Object.assign(this, about);
    this.arrays = arrays;
    this.#details = details;
    this.solvers = about.solvers.map((solver, position) => ({ ...solver, position }));
    this.size = arrays.index.length;
    this.timeout = about.settings.timeout;
    this.isomorphs = about.settings.isomorphs;
    this.tries = about.settings.seeds * about.settings.repeat;
    /** Whether it has every attempt. If not, `figures` has the records of the whole run's. */
    this.isComplete = about.figures === null;
  }

  /** `name` is `times`, `endings`, `flags` or `solutions`. */
  series(name, solver, isomorph, number) {
    const start = ((solver.position * this.isomorphs + isomorph) * this.tries + number) * this.size;
    return this.arrays[name].subarray(start, start + this.size);
  }

  /** A solver's series, by isomorph and then by try. */
  allSeries(name, solver) {
    return range(this.isomorphs).flatMap((isomorph) =>
      range(this.tries).map((number) => this.series(name, solver, isomorph, number)),
    );
  }

  /** A solver's one time on each problem: the median over tries, and then over isomorphs. */
  pooled(solver) {
    if (!this.#pooled.has(solver)) {
      const byIsomorph = range(this.isomorphs).map((isomorph) => this.overTries(solver, isomorph));
      this.#pooled.set(solver, medians(byIsomorph));
    }
    return this.#pooled.get(solver);
  }

  /** A solver's value of a column's measure on each problem, unless no problem has one. */
  measure(key, { position }) {
    return this.arrays[`measure ${key}`]?.subarray(
      position * this.size,
      (position + 1) * this.size,
    );
  }

  /** The least that its pooled time can be, if each unsolved attempt needs the time limit. */
  pooledAtLeast(solver, problem) {
    const capped = (isomorph, number) =>
      Math.min(this.series("times", solver, isomorph, number)[problem], this.timeout);
    const overTries = (isomorph) => median(range(this.tries).map((each) => capped(isomorph, each)));
    return median(range(this.isomorphs).map(overTries));
  }

  overTries(solver, isomorph) {
    return medians(range(this.tries).map((each) => this.series("times", solver, isomorph, each)));
  }

  solverNamed(label) {
    return this.solvers.find((solver) => solver.label === label);
  }

  /** Its family, model, source, size, fill and rules. */
  kindOf(problem) {
    return this.kinds[this.arrays.kind[problem]];
  }

  placeOf(problem) {
    return `${this.kindOf(problem).source}:${this.arrays.line[problem]}`;
  }

  nameOf(problem) {
    return this.names?.[problem] || this.placeOf(problem);
  }

  /** What each solver reached on it, if it was optimised. */
  optimisedOf(problem) {
    return this.optimised[this.arrays.index[problem]];
  }

  /** By isomorph, its drawing and its attempts, unless they were left out for want of room. */
  detailsOf(problem) {
    return this.#details[this.arrays.index[problem]];
  }
}

function medians(allSeries) {
  if (allSeries.length === 1) return allSeries[0];
  return allSeries[0].map((_, problem) => median(allSeries.map((times) => times[problem])));
}
