/** What was answered, in words. */

import { range, sortedBy } from "../lists.js";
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
  const reachedBy = (solver) => run.optimisedOf(problem)?.solvers[solver.position];
  for (const status of ANSWERED) {
    for (const solver of solvers) {
      const [endings, counts] = ["endings", "solutions"].map((it) => run.allSeries(it, solver));
      const at = range(endings.length).find(
        (it) => run.endings[endings[it][problem]].status === status,
      );
      if (at === undefined) continue;
      const optimum = reachedBy(solver)?.proved && reachedBy(solver).objective;
      const words = inWords(run, problem, counts[at][problem], optimum);
      return status === "correct" ? words : `${words} (unconfirmed)`;
    }
  }
  const reached = solvers.map(reachedBy).filter((each) => each?.objective);
  const [best] = sortedBy(reached, (each) => each.level);
  return best ? `a solution with the objective ${best.objective}` : null;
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
