/** The attempts that gave no right answer, by solver and cause. */

import { STATUSES } from "../data/run.js";
import { fill, html, swatch } from "../dom.js";
import { link } from "../widgets/following.js";
import { counted, roundSeconds, whole } from "../words.js";

const UNSOLVED = ["wrong", "crash", "error", "memout", "timeout", "skipped"];
const EXAMPLES = 3;
/** With more solvers than this, each starts folded up. */
const MOST_UNFOLDED = 4;

export function showFailures(selection) {
  const { run } = selection;
  const counts = run.isComplete ? selection.endingCounts : run.endings.map((each) => each.count);
  const endings = run.endings
    .map((ending, number) => ({ ...ending, number, count: counts[number] }))
    .filter((ending) => ending.count && UNSOLVED.includes(ending.status));
  const groups = [...Map.groupBy(endings, (ending) => run.solvers[ending.solver])];
  const hasFailed = (own) => STATUSES[own[0].status].tone === "alarm";
  const isFew = groups.filter(([, own]) => hasFailed(own)).length <= MOST_UNFOLDED;
  const folds = groups.map(([solver, own]) =>
    html("details", { open: isFew && hasFailed(own) }, [
      html("summary", {}, swatch(solver), html("b", {}, solver.label), ": ", tallyOf(own)),
      html(
        "ul",
        { class: "causes" },
        own.map((ending) => causeOf(selection, solver, ending)),
      ),
    ]),
  );
  const section = document.getElementById("failures");
  section.hidden = !folds.length && !document.getElementById("file-faults");
  fill(section.querySelector(".slot"), folds);
}

function tallyOf(endings) {
  return [...Map.groupBy(endings, (ending) => ending.status)].map(([status, alike], at) => {
    const count = alike.reduce((total, ending) => total + ending.count, 0);
    return [at ? ", " : "", statusOf(status, count)];
  });
}

function statusOf(status, count) {
  return html("span", { class: STATUSES[status].tone }, `${whole(count)} ${STATUSES[status].name}`);
}

function causeOf({ run, problems, noun }, solver, { status, count, cause, varies, number }) {
  const allEndings = run.allSeries("endings", solver);
  const met = problems.filter((problem) => allEndings.some((each) => each[problem] === number));
  const examples = met
    .slice(0, EXAMPLES)
    .map((problem, at) => [
      at ? ", " : "On ",
      link(run.nameOf(problem), { problem, solver, ending: number }),
    ]);
  const listed = run.isComplete
    ? `all ${counted(met.length, noun)}`
    : `${whole(met.length)} of them`;
  const all = met.length > EXAMPLES && [
    " and more: ",
    link(`list ${listed}`, { solver, ending: number }),
  ];
  const why = status === "timeout" ? `the limit was ${roundSeconds(run.timeout)}` : cause;
  return html("li", {}, statusOf(status, count), varies && ", such as", why && `: ${why}`, [
    html("div", { class: "aside" }, examples, all),
  ]);
}
