/** What the top of the page says under a filter: who leads there, and how to export its tables. */

import { FIELDS, isFiltered, valuesOf } from "../data/selection.js";
import { fill, html } from "../dom.js";
import { commandOf, quoted } from "../widgets/command.js";
import { counted, factor, oneDecimal, whole } from "../words.js";

/** The tables that `export` prints unless it is asked for one. */
const EXPORTED = ["ranking", "families", "models", "objectives", "scores", "pairs"];

export function showFiltered(summary, filter) {
  const { run, solvers, problems } = summary.selection;
  document.body.classList.toggle("filtered", isFiltered(filter));
  document.getElementById("notes").open = !isFiltered(filter);
  const notice = document.getElementById("filtered");
  const title = document.getElementById("filtered-headline");
  if (!isFiltered(filter) || !problems.length) {
    fill(title, isFiltered(filter) && `No ${run.noun} passes all of these filters.`);
    fill(notice);
    return;
  }
  const left =
    `${whole(problems.length)} of ${counted(run.size, run.noun)} and ` +
    `${solvers.length} of ${counted(run.solvers.length, "solver")}`;
  const isShown = (name) => !document.querySelector(`[data-table="${name}"]`).hidden;
  const tables = [...EXPORTED.filter(isShown), ...run.by.map((field) => `times by ${field}`)];
  const command = [run.exportCommand, ...flagsFor(summary.selection, filter), "--format markdown"];
  fill(title, headline(summary));
  fill(notice, [
    html("p", {}, `The tables and figures below are for ${left}.`),
    html("p", {}, `This command prints these of the tables: ${tables.join(", ")}.`),
    commandOf(command.join(" ")),
  ]);
}

function headline({ ranked: [first, second], size, noun, isByPoints }) {
  if (!first) return "No solver is ranked under this filter.";
  const [ahead, behind, all] = [first.solver.label, second?.solver.label, counted(size, noun)];
  if (!second) return `Under this filter, ${ahead} solved ${whole(first.solved)} of ${all}.`;
  if (isByPoints) {
    const [ours, theirs] = [first.points, second.points].map(oneDecimal);
    return `Under this filter, ${ahead} has ${ours} points to ${behind}'s ${theirs} over ${all}.`;
  }
  const margin =
    first.solved === size && second.solved === size
      ? `${factor(second.to_best)} as fast as ${behind} in total over ${all}`
      : `it solved ${whole(first.solved)} of ${all} to ${behind}'s ${whole(second.solved)}`;
  return `Under this filter, ${ahead} leads: ${margin}.`;
}

/** If the page is itself of a part of the run, the flags must choose that part too. */
function flagsFor({ run, solvers, kinds }, filter) {
  const named = filter.solver?.length || run.isSubset ? solvers : [];
  const fields = FIELDS.filter((field) => filter[field]?.length || run.chosenBy.includes(field));
  const where = (field) => `${field}=${valuesOf(kinds, field).map((it) => it ?? "none")}`;
  return [
    ...named.map((solver) => `-s ${quoted(solver.label)}`),
    ...fields.map((field) => `--where ${quoted(where(field))}`),
  ];
}
