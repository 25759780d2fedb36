/** Starts the page of a run, and shows it again whenever the filter changes. */

import { summarise } from "./analysis/summary.js";
import { loadRun } from "./data/run.js";
import { select } from "./data/selection.js";
import { fill, html } from "./dom.js";
import { showFailures } from "./sections/failures.js";
import { addFilters, showFiltered } from "./sections/filters.js";
import { HeadToHead } from "./sections/head-to-head.js";
import { showObjectives, showSpeed, showTables } from "./sections/overview.js";
import { openProblem } from "./sections/problem.js";
import { ProblemList } from "./sections/problem-list.js";
import { Scaling } from "./sections/scaling.js";
import { withCopyButton } from "./widgets/command.js";
import { whenFollowed } from "./widgets/following.js";
import { fitted } from "./widgets/table.js";
import { addThemeButton } from "./widgets/theme.js";

addThemeButton();
document.querySelectorAll(".command").forEach(withCopyButton);
document.querySelectorAll(".scroll").forEach(fitted);

export const run = await loadRun();
const [scaling, headToHead, list] = [new Scaling(run), new HeadToHead(), new ProblemList()];
export let summary;

function show(filter) {
  summary = summarise(select(run, filter));
  // A page that lacks some attempts keeps the whole run's tables, which Python wrote.
  if (run.isComplete) showTables(summary);
  showFiltered(summary.selection, filter);
  showFailures(summary.selection);
  showObjectives(summary);
  showSpeed(summary);
  for (const section of [scaling, headToHead, list]) section.show(summary);
  const sections = [...document.querySelectorAll("section:not([hidden])")];
  const links = sections.map((each) =>
    html("a", { href: `#${each.id}` }, each.firstElementChild.textContent),
  );
  fill(document.getElementById("contents"), links);
}

show({});
if (run.isComplete) addFilters(run, show);
whenFollowed((target) => {
  if (target.problem !== undefined) openProblem(summary, target);
  else if (target.pair) headToHead.choose(target.pair);
  else list.narrow(target);
});
