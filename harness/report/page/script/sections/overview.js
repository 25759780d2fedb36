/** The sections of tables and figures that sum up the selection. */

import { pairOf } from "../analysis/ratios.js";
import { fill } from "../dom.js";
import { speedRecords } from "../figures/records.js";
import { speedFigures } from "../figures/speed.js";
import { groupsTable, meansTable, objectivesTable } from "../tables/by-problem.js";
import { detailsTable, pairsTable, rankingTable, scoresTable } from "../tables/by-solver.js";
import { figureOf } from "../widgets/figure.js";
import { tableOf } from "../widgets/table.js";

export function showTable(name, table) {
  const block = document.querySelector(`[data-table="${name}"]`);
  block.hidden = !table?.rows.length;
  fill(block.querySelector(".slot"), !block.hidden && tableOf(table));
}

export function showTables(summary) {
  const { selection, ranked } = summary;
  const pairs = ranked.slice(1).map((behind, at) => pairOf(summary, ranked[at], behind));
  showTable("ranking", selection.problems.length ? rankingTable(summary) : null);
  showTable("families", groupsTable(summary, "family"));
  showTable("models", groupsTable(summary, "model"));
  showTable("objectives", objectivesTable(summary));
  showTable("scores", scoresTable(summary));
  showTable("pairs", pairsTable(summary, pairs));
  showTable("details", detailsTable(summary));
  showTable("sources", meansTable(summary, "source", "source"));
  showTable("rules", meansTable(summary, "rules", "size and rules"));
}

export function showSpeed(summary) {
  const { run, ranked } = summary;
  const batched = ranked.filter((each) => each.isAmortised).map((each) => each.solver.label);
  const figures = run.isComplete
    ? speedFigures(run, speedRecords(summary), summary.noun, batched)
    : speedFigures(run, run.figures, run.noun, batched);
  const section = document.getElementById("speed");
  section.hidden = !figures.length;
  fill(section.querySelector(".figures"), figures.map(figureOf));
}
