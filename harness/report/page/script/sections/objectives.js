/** Who finds good solutions soonest: over the whole selection, and on each model or family. */

import { gapsOn } from "../analysis/gaps.js";
import { fill } from "../dom.js";
import { gapFigure, objectiveFigure } from "../figures/objectives.js";
import { lowest } from "../lists.js";
import { linked, solverCell, tabulate } from "../tables/cells.js";
import { figureOf } from "../widgets/figure.js";
import { seconds, whole } from "../words.js";
import { showTable } from "./overview.js";

const MOST_PANELS = 60;
/** With one group, each problem gets a figure, if there are no more than this. */
const FEW_PROBLEMS = 6;

export function showObjectives({ run, selection, ranked }) {
  const solvers = ranked.map((standing) => standing.solver);
  const groupOf = (name, where, problems) => ({ name, where, ...gapsOn(run, problems, solvers) });
  // A page that lacks some problems has only a biased choice of them.
  const all = groupOf("all the problems", {}, run.isComplete ? selection.optimised : []);
  const nameOf = (problem) => run.kindOf(problem).model ?? run.kindOf(problem).family;
  const groups = [...Map.groupBy(all.problems, nameOf)].map(([name, problems]) => {
    const { model, family } = run.kindOf(problems[0]);
    return groupOf(name, model ? { model } : { family }, problems);
  });
  const few = all.problems.length <= FEW_PROBLEMS ? all.problems : [];
  const panels =
    groups.length > 1
      ? groups.slice(0, MOST_PANELS).map((group) => gapFigure(run, group, 130))
      : few.map((problem) => objectiveFigure(run, problem, solvers));
  const rows = groups.length > 1 ? [...groups, { ...all, name: "all" }] : groups;
  showTable("gaps", gapsTable(rows, solvers));
  const section = document.getElementById("objectives");
  section.hidden = section.querySelector('[data-table="objectives"]').hidden;
  const [overall, each] = section.querySelectorAll(".figures");
  fill(overall, all.problems.length > 1 && figureOf(gapFigure(run, all)));
  fill(each, panels.map(figureOf));
}

function gapsTable(groups, solvers) {
  const cellOf = ({ curves, where }, at) => {
    const { solver, integral } = curves[at];
    const isBest = integral === lowest(curves.map((curve) => curve.integral));
    return linked(seconds(integral), { solver, where }, isBest && solvers.length > 1 && "best");
  };
  return tabulate(groups, [
    [groups.some(({ where }) => where.model) ? "model" : "family", ({ name }) => name],
    ["n", ({ problems }) => whole(problems.length)],
    ...solvers.map((solver, at) => [solverCell(solver), (group) => cellOf(group, at)]),
  ]);
}
