/** Starts the page of a run, and keeps it in step with its address. */

import { readAddress, record } from "./address.js";
import { summarise } from "./analysis/summary.js";
import { loadRun } from "./data/run.js";
import { select } from "./data/selection.js";
import { fill, html } from "./dom.js";
import { showFailures } from "./sections/failures.js";
import { showFiltered } from "./sections/filtered.js";
import { FilterBar } from "./sections/filters.js";
import { HeadToHead } from "./sections/head-to-head.js";
import { showObjectives } from "./sections/objectives.js";
import { showSpeed, showTables } from "./sections/overview.js";
import { dialog, openProblem } from "./sections/problem.js";
import { ProblemList } from "./sections/problem-list.js";
import { Scaling } from "./sections/scaling.js";
import { withCopyButton } from "./widgets/command.js";
import { whenFollowed } from "./widgets/following.js";
import { fitted } from "./widgets/table.js";
import { addThemeButton } from "./widgets/theme.js";

addThemeButton();
for (const box of document.querySelectorAll(".command")) withCopyButton(box);
document.querySelectorAll(".scroll").forEach(fitted);

export const run = await loadRun();
const [scaling, headToHead, list] = [new Scaling(run), new HeadToHead(), new ProblemList()];
const filterBar = new FilterBar(run, (filter) => {
  record(filter);
  showAddress();
});
export let summary;
let shownFilter;

function showAddress() {
  const { filter, open } = readAddress(run);
  if (JSON.stringify(filter) !== JSON.stringify(shownFilter)) show(filter);
  if (open) openProblem(summary, open);
  else dialog.close();
}

function show(filter) {
  [summary, shownFilter] = [summarise(select(run, filter)), filter];
  filterBar.show(filter);
  // A page that lacks some attempts keeps the whole run's tables, which Python wrote.
  if (run.isComplete) showTables(summary);
  showFailures(summary.selection);
  showObjectives(summary);
  showSpeed(summary);
  for (const section of [scaling, headToHead, list]) section.show(summary);
  showFiltered(summary, filter);
  const sections = [...document.querySelectorAll("section:not([hidden])")];
  fill(document.getElementById("contents"), sections.map(linkTo));
}

function linkTo(section) {
  const onclick = (event) => {
    event.preventDefault(); // The link alone would drop the filter.
    record({ at: section.id });
    section.scrollIntoView();
  };
  return html("a", { href: `#at=${section.id}`, onclick }, section.firstElementChild.textContent);
}

showAddress();
document.getElementById(readAddress(run).section)?.scrollIntoView();
addEventListener("popstate", showAddress);
dialog.addEventListener("close", () => {
  if (!dialog.open) record({ problem: undefined, of: undefined });
});
whenFollowed((target) => {
  if (target.problem !== undefined) {
    record({ problem: run.arrays.index[target.problem], of: target.solver?.label });
    openProblem(summary, target);
  } else if (target.pair) {
    record({ at: "head-to-head" });
    headToHead.choose(target.pair);
  } else {
    record({ at: "problems" });
    list.narrow(target);
  }
});
