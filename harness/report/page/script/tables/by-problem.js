/** The tables that have a row for each problem or group of problems, and a column for each solver. */

import { placesOn } from "../analysis/ranking.js";
import { solvabilityVaries } from "../analysis/scaling.js";
import * as scores from "../analysis/scores.js";
import { distinct } from "../lists.js";
import * as words from "../words.js";
import { DECLINED_MARK, NOTHING, seconds, whole } from "../words.js";
import { linked, solverCell, tabulate } from "./cells.js";

/** The numbers of a group's row lead to the problems that `group.where` describes. */
function sizeColumn(title) {
  return [title, ({ problems, where }) => linked(whole(problems), { where })];
}

function solverColumn({ solver }, text) {
  return [solverCell(solver), (group) => linked(text(group), { solver, where: group.where })];
}

export function groupsTable(summary, field) {
  const columns = summary.ranked.map((standing, at) =>
    solverColumn(standing, (group) => placeText(group.places[at], group)),
  );
  return tabulate(groupsBy(field, summary), [
    [field, (group) => group.name],
    sizeColumn("n"),
    ...columns,
  ]);
}

/** The groups and then all the problems, whose score says little of one who left a family out. */
function groupsBy(field, { selection, ranked, size, isByPoints }) {
  const parts = selection.split((kind) => kind[field]);
  if (parts.length < 2 || !ranked.length) return [];
  const solvers = ranked.map((standing) => standing.solver);
  const allCompete = field === "model" && isByPoints;
  const groups = parts.map((part) => ({
    name: part.kinds[0][field] ?? "none",
    where: { [field]: part.kinds[0][field] },
    problems: part.judged.length,
    isByPoints: allCompete || part.optimised.length > 0,
    places: placesOn(part, solvers, allCompete),
  }));
  const took = (group, at) => group.places[at].declined < group.problems;
  const taken = groups.filter((it) => field === "family" && ranked.some((_, at) => took(it, at)));
  const places = ranked.map((each, at) => (taken.every((group) => took(group, at)) ? each : null));
  const all = { name: "all", where: {}, problems: size, isByPoints, places };
  return places.some(Boolean) ? [...groups, all] : groups;
}

function placeText(place, group) {
  const took = place && group.problems - place.declined;
  if (!took) return NOTHING;
  let score = `${whole(place.solved)}/${whole(took)}`;
  if (place.borda !== undefined && group.isByPoints) score = `${short(place.borda)}pt`;
  else if (place.solved === took) score = shortTime(place.total_s / took);
  return score + (place.declined ? DECLINED_MARK : "") + (place.rank ? ` #${place.rank}` : "");
}

function short(value) {
  return value < 9.95 ? words.oneDecimal(value) : whole(value);
}

function shortTime(time) {
  if (time >= 0.9995) return `${short(time)}s`;
  return time >= 0.9995e-3 ? `${short(time / 1e-3)}ms` : `${short(time * 1e6)}µs`;
}

export function scalingTable({ standings }, steps, field) {
  const hasFamilies = distinct(steps.map((step) => step.family)).length > 1;
  const solvable = ({ solvable, where }) =>
    solvable === null ? NOTHING : linked(words.percent(solvable), { where });
  const columns = [
    hasFamilies && ["family", (step) => step.family],
    [field, (step) => words.fieldValue(step.value)],
    sizeColumn("n"),
    solvabilityVaries(steps) && ["solvable", solvable],
    ...standings
      .filter((standing) => steps.some((step) => step.spreads.has(standing)))
      .map((standing) => solverColumn(standing, (step) => medianText(step, standing))),
  ];
  const hasTimes = steps.some((step) => step.spreads.size);
  return tabulate(hasTimes ? steps : [], columns, hasFamilies ? 2 : 1);
}

function medianText(step, standing) {
  const spread = step.spreads.get(standing);
  if (!spread) return NOTHING;
  const { attempts, solved_attempts: finished } = spread;
  const outOf = attempts > step.problems ? ` of ${whole(attempts)} attempts` : "";
  const solved = finished < attempts ? ` (${whole(finished)}${outOf})` : "";
  if (spread.median === Infinity) return `unsolved${solved}`;
  return seconds(spread.median, "", words.batchMark(standing) + solved);
}

/** Each solver's mean time, by `source` or by `rules`. No rows if all the problems are alike. */
export function meansTable({ selection, ranked, noun }, field, title) {
  const groups = selection
    .split((kind) => kind[field])
    .map((part) => ({
      part,
      problems: part.judged.length,
      where: { [field]: part.kinds[0][field] },
    }));
  const mean = (standing, { part, problems }) => {
    const times = part.times(standing.solver);
    const solved = scores.solved(times);
    const after = words.batchMark(standing) + (solved < problems ? ` (${whole(solved)})` : "");
    return seconds(scores.total(times) / solved, "", after);
  };
  return tabulate(groups.length > 1 && ranked.length ? groups : [], [
    [title, (group) => group.where[field]],
    sizeColumn(`${noun}s`),
    ...ranked.map((standing) => solverColumn(standing, (group) => mean(standing, group))),
  ]);
}

export function objectivesTable({ run, selection, standings }) {
  const solvers = standings
    .map((standing) => standing.solver)
    .filter((solver) => selection.optimised.some((at) => !Number.isNaN(run.pooled(solver)[at])));
  const reached = (solver, problem) => {
    const { text } = run.optimisedOf(problem).solvers[solver.position];
    return { text, tone: text === "wrong" ? "alarm" : null, target: { problem, solver } };
  };
  const known = (problem) =>
    distinct(
      solvers.flatMap((each) => run.optimisedOf(problem).solvers[each.position].known ?? []),
    );
  const hasKnown = selection.optimised.some((problem) => known(problem).length);
  const columns = [
    ["problem", (problem) => ({ text: run.nameOf(problem), target: { problem } })],
    ["goal", (problem) => run.optimisedOf(problem).goal],
    hasKnown && ["known", (problem) => known(problem).join(" / ") || NOTHING],
    ...solvers.map((solver) => [solverCell(solver), (problem) => reached(solver, problem)]),
  ];
  return tabulate(solvers.length ? selection.optimised : [], columns, 2);
}
