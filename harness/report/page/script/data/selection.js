/** Some of a run's solvers and problems. */

import { distinct, range, sortedBy } from "../lists.js";
import { AMORTISED, JUDGED, STATUSES } from "./run.js";

export const FIELDS = ["family", "model", "source", "size", "fill"];

export function isNumeric(field) {
  return field === "size" || field === "fill";
}

/** Numbers come in rising order, and names in the order of the input. */
export function valuesOf(kinds, field) {
  const values = distinct(kinds.map((kind) => kind[field]));
  return isNumeric(field) ? sortedBy(values, (value) => value ?? Infinity) : values;
}

/** Each thing that a filter can choose by, with its values. */
export function choicesOf(run) {
  const fields = FIELDS.map((field) => [field, valuesOf(run.kinds, field)]);
  return [...fields, ["solver", run.solvers.map((solver) => solver.label)]];
}

export function isFiltered(filter) {
  return Object.values(filter).some((kept) => kept.length);
}

/** `filter` lists the allowed values of some fields, and under `solver` labels. None means all. */
export function select(run, filter) {
  const allows = (field, value) => !filter[field]?.length || filter[field].includes(value);
  const isAllowed = run.kinds.map((kind) => FIELDS.every((field) => allows(field, kind[field])));
  return new Selection(
    run,
    run.solvers.filter((solver) => allows("solver", solver.label)),
    range(run.size).filter((problem) => isAllowed[run.arrays.kind[problem]]),
  );
}

class Selection {
  #times = new Map();
  #endingCounts;

  constructor(run, solvers, problems) {
    this.run = run;
    this.solvers = solvers;
    this.problems = problems;
    /** Only these are scored. */
    this.judged = problems.filter((problem) => run.arrays.facts[problem] & JUDGED);
    this.kinds = distinct(problems.map((problem) => run.kindOf(problem)));
    this.optimised = this.judged.filter((problem) => run.optimisedOf(problem));
    const [noun = "puzzle", ...others] = distinct(this.kinds.map((kind) => kind.noun));
    this.noun = others.length ? "problem" : noun;
  }

  /** On each judged problem. A time is infinite if it is unsolved, and NaN if it is declined. */
  times(solver) {
    if (!this.#times.has(solver)) this.#times.set(solver, this.ofJudged(this.run.pooled(solver)));
    return this.#times.get(solver);
  }

  ofJudged(series) {
    return new Float64Array(this.judged.length).map((_, at) => series[this.judged[at]]);
  }

  /** Split the judged problems by something that their kind tells. */
  split(key) {
    const keys = this.run.kinds.map(key);
    const groups = Map.groupBy(this.judged, (problem) => keys[this.run.arrays.kind[problem]]);
    return [...groups.values()].map((problems) => new Selection(this.run, this.solvers, problems));
  }

  /** For each of the run's endings, how many of these attempts ended so. */
  get endingCounts() {
    if (!this.#endingCounts) {
      this.#endingCounts = this.run.endings.map(() => 0);
      for (const endings of this.solvers.flatMap((each) => this.run.allSeries("endings", each))) {
        for (const problem of this.problems) this.#endingCounts[endings[problem]]++;
      }
    }
    return this.#endingCounts;
  }

  /** How many of a solver's attempts have each status. */
  tally(solver) {
    const tally = Object.fromEntries(Object.keys(STATUSES).map((status) => [status, 0]));
    this.run.endings.forEach((ending, number) => {
      if (ending.solver === solver.position) tally[ending.status] += this.endingCounts[number];
    });
    return tally;
  }

  /** Whether the solver timed any of these problems as part of a batch. */
  isAmortised(solver) {
    const isInABatch = (flags) => this.problems.some((problem) => flags[problem] & AMORTISED);
    return this.run.allSeries("flags", solver).some(isInABatch);
  }
}
