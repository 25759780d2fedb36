/** What was answered, in words. */

import { range } from "../lists.js";
import { counted } from "../words.js";

/** A larger count is stored as this. See `arrays.py`. */
const MOST_COUNTED = 2 ** 32 - 1;
const ANSWERED = ["correct", "unconfirmed"];

/** The answer of one attempt, or null if it gave none that stands. */
export function answerOf(run, problem, { solver, isomorph, number, objective }) {
  const [ending, count] = ["endings", "solutions"].map(
    (name) => run.series(name, solver, isomorph, number)[problem],
  );
  const { status } = run.endings[ending];
  if (ANSWERED.includes(status)) return inWords(run, problem, count, objective);
  const isReached = objective && status !== "wrong" && run.optimisedOf(problem);
  return isReached ? `a solution with the objective ${objective}, perhaps not the best` : null;
}

/** What the solvers' answers settle about a problem. One that was confirmed comes first. */
export function settledAnswer(run, problem, solvers) {
  const optimised = run.optimisedOf(problem);
  for (const status of ANSWERED) {
    for (const solver of solvers) {
      const [endings, counts] = ["endings", "solutions"].map((it) => run.allSeries(it, solver));
      const at = range(endings.length).find(
        (it) => run.endings[endings[it][problem]].status === status,
      );
      if (at === undefined) continue;
      const words = inWords(run, problem, counts[at][problem], optimised?.best);
      return status === "correct" ? words : `${words} (unconfirmed)`;
    }
  }
  return optimised?.best ? `the best found is ${optimised.best}` : null;
}

function inWords(run, problem, count, objective) {
  const { task, limit } = run.settings;
  if (!count) return "no solution";
  if (run.optimisedOf(problem)) return objective ? `the optimum is ${objective}` : "an optimum";
  if (task === "unique") return count > 1 ? "several solutions" : "exactly one solution";
  if (task === "smallest") return "the smallest solution";
  if (task !== "count") return "a solution";
  const isCutShort = count >= Math.min(limit, MOST_COUNTED);
  return `${isCutShort ? "at least" : "exactly"} ${counted(count, "solution")}`;
}
