/**
 * What the reader is looking at, kept in the address, so that Back, Reload and a shared link work.
 *
 * It is a query after the `#`, such as `problem=3&of=learn&family=queens&family=sat`:
 *
 * - `problem` is the index of the open problem, and `of` the solver whose attempt is shown.
 * - A field of the filter lists the values that are kept.
 * - `at` is the section that the reader went to.
 */

import { choicesOf } from "./data/selection.js";

/** What the run does not have is ignored, since an address may have been typed. */
export function readAddress(run) {
  const query = currentQuery();
  const filter = choicesOf(run).map(([field, values]) => [
    field,
    values.filter((value) => query.getAll(field).includes(textOf(value))),
  ]);
  const problem = run.arrays.index.indexOf(Number.parseInt(query.get("problem"), 10));
  return {
    filter: run.isComplete ? Object.fromEntries(filter) : {},
    open: problem >= 0 && { problem, solver: run.solverNamed(query.get("of")) },
    section: query.get("at"),
  };
}

/** Add a step to the browser's history. Each change is a value, a list of them, or undefined. */
export function record(changes) {
  const query = currentQuery();
  const before = String(query);
  for (const [key, values = []] of Object.entries(changes)) {
    query.delete(key);
    for (const value of [values].flat()) query.append(key, textOf(value));
  }
  if (String(query) !== before) history.pushState(null, "", `#${query}`);
}

function currentQuery() {
  return new URLSearchParams(location.hash.slice(1));
}

function textOf(value) {
  return String(value ?? "");
}
