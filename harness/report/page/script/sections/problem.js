/** One problem, opened: its drawing, each solver's result, and one attempt in full. */

import { answerOf } from "../data/answers.js";
import { resultOf } from "../data/results.js";
import { AMORTISED, STATUSES } from "../data/run.js";
import { aside, button, factsOf, fill, html, swatch } from "../dom.js";
import { pictureOf } from "../drawing/picture.js";
import { objectiveFigure } from "../figures/objectives.js";
import { range } from "../lists.js";
import { solverCell, tabulate } from "../tables/cells.js";
import { commandOf } from "../widgets/command.js";
import { figureOf } from "../widgets/figure.js";
import { tableOf } from "../widgets/table.js";
import { batchMark, counted, FORMATS, NOTHING, number, seconds, whole } from "../words.js";

const REPLAYED = ["wrong", "crash", "error", "memout", "timeout"];
const BASES = {
  validated: "checking the solutions",
  agreed: "the word of independent engines",
  proved: "a proof that was checked",
};

export const dialog = document.getElementById("problem");
dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
});

/** It shows an attempt of `solver`, or with this `ending` or `status`, if the target names one. */
export function openProblem({ run, standings }, { problem, solver, ending, status }) {
  const solvers = standings.map((standing) => standing.solver);
  const attempts = new Map(solvers.map((each) => [each, attemptsOf(run, each, problem)]));
  const firstOf = (some) =>
    some.find((attempt) => attempt.ending === ending || attempt.status === status) ??
    some.find((attempt) => STATUSES[attempt.status].tone === "alarm") ??
    (solver && some.find((attempt) => STATUSES[attempt.status].tone));
  const ofSolver = (each) => firstOf(attempts.get(each)) ?? attempts.get(each)[0];
  const all = [...attempts.values()].flat();
  const [verdict, picture, results] = [html("p", { id: "verdict" }), html("div"), html("div")];

  const show = (attempt) => {
    const choose = (next) => () => {
      const pressed = [...results.querySelectorAll("button")].indexOf(document.activeElement);
      show(next);
      results.querySelectorAll("button")[pressed]?.focus({ preventScroll: true });
    };
    const forms = run.detailsOf(problem)?.[attempt.isomorph] ?? []; // One for each rival model.
    const isOwn = ({ solver }) => solver === attempt.solver.position;
    const form = forms.find(({ attempts }) => attempts.some(isOwn)) ?? forms[0];
    fill(verdict, verdictOn(run, problem, attempt));
    fill(picture, form ? pictureOf(run.nameOf(problem), form, attempt) : leftOut(run, problem));
    fill(results, [
      tableOf(resultsTable(run, problem, solvers.map(ofSolver), attempt, choose)),
      html("h3", {}, swatch(attempt.solver), attempt.solver.label),
      all.length > solvers.length &&
        attemptsTable(run, attempts.get(attempt.solver), attempt, choose),
      inFull(run, problem, attempt),
    ]);
  };

  const progress = run.optimisedOf(problem) && objectiveFigure(run, problem, solvers);
  fill(dialog, [
    html("header", {}, [
      html("h2", { id: "problem-name" }, run.nameOf(problem)),
      button("Close", () => dialog.close()),
    ]),
    aside(`${run.kindOf(problem).rules}, from ${run.placeOf(problem)}`),
    verdict,
    html(
      "div",
      { class: "shown" },
      picture,
      html("div", {}, results, progress && figureOf(progress)),
    ),
  ]);
  show(
    attempts.has(solver)
      ? ofSolver(solver)
      : (firstOf(all) ?? all.find((it) => it.answer >= 0) ?? all[0]),
  );
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

/** The arrays have every attempt's time and status. The details add to that, if they are here. */
function attemptsOf(run, solver, problem) {
  return range(run.isomorphs).flatMap((isomorph) => {
    const listed = run.detailsOf(problem)?.[isomorph]?.flatMap((form) => form.attempts) ?? [];
    return range(run.tries).map((number) => {
      const [time, ending, flags] = ["times", "endings", "flags"].map(
        (name) => run.series(name, solver, isomorph, number)[problem],
      );
      const details = listed.find((each) => each.solver === solver.position && each.try === number);
      const { status, cause, varies } = run.endings[ending];
      const known = {
        solver,
        isomorph,
        number,
        time,
        ending,
        status,
        isAmortised: flags & AMORTISED,
      };
      return {
        detail: details ? undefined : (varies ? "for a reason such as: " : "") + cause,
        replay: REPLAYED.includes(status) ? replayFromRun(run, problem, known) : null,
        ...details,
        ...known,
        isListed: Boolean(details),
      };
    });
  });
}

/** See `_replays` in `contents.py`. */
function replayFromRun(run, problem, { solver, isomorph, number, status }) {
  const { repeat, seed, timeout } = run.settings;
  const parts = run.replays[solver.position][Math.floor(number / repeat)];
  if (!parts) return null;
  const words = [
    parts.join(` | sed -n ${run.arrays.index[problem] + 1}p | `),
    isomorph > 0 && `--isomorphs ${isomorph + 1} --seed ${seed}`,
    status === "timeout" && !parts[1].includes(" --timeout ") && `--timeout ${timeout}`,
  ];
  return words.filter(Boolean).join(" ");
}

/** Who gave the attempt that is shown, how it ended, and what it answered or why it failed. */
function verdictOn(run, problem, attempt) {
  const { name, tone } = STATUSES[attempt.status];
  const [answer, [reason]] = [answerOf(run, problem, attempt), (attempt.detail ?? "").split("\n")];
  return [
    html("b", {}, swatch(attempt.solver), attempt.solver.label),
    ", ",
    html("span", { class: tone }, name),
    reason && `: ${reason.replace(/\.$/, "")}`,
    ".",
    answer && ` Its answer: ${answer}.`,
  ];
}

/** `attempts` has one for each solver: that which a press on its name shows. */
function resultsTable(run, problem, attempts, shown, choose) {
  const results = attempts.map((attempt) => ({
    attempt,
    ...resultOf(run, attempt.solver, problem),
  }));
  const name = ({ attempt }) => {
    const { solver } = attempt;
    return { ...solverCell(solver), act: choose(attempt), isCurrent: solver === shown.solver };
  };
  const optimised = run.optimisedOf(problem);
  const boundOf = ({ solver }) => optimised?.solvers[solver.position].bound?.text;
  const answer = ({ attempt }) => answerOf(run, problem, attempt) ?? NOTHING;
  const columns = [
    ["solver", name],
    ["result", ({ status, tone }) => ({ text: status, tone })],
    !optimised && ["answer", answer],
    [run.isomorphs * run.tries > 1 ? "median time" : "time", ({ time }) => time ?? NOTHING],
    optimised && ["objective", ({ objective }) => objective ?? NOTHING],
    attempts.some(boundOf) && ["bound", ({ attempt }) => boundOf(attempt) ?? NOTHING],
  ];
  return tabulate(results, columns, optimised ? 2 : 3);
}

function attemptsTable(run, attempts, shown, choose) {
  const has = (name) => attempts.some((attempt) => attempt[name] !== undefined);
  const number = (attempt) => {
    const text = `attempt ${whole(attempt.isomorph * run.tries + attempt.number + 1)}`;
    return { text, act: choose(attempt), isCurrent: attempt === shown };
  };
  const columns = [
    ["", number],
    ["result", ({ status }) => ({ text: STATUSES[status].name, tone: STATUSES[status].tone })],
    run.isomorphs > 1 && ["isomorph", (attempt) => whole(attempt.isomorph)],
    has("seed") && ["seed", (attempt) => attempt.seed ?? NOTHING],
    ["time", (attempt) => timeOf(attempt) ?? NOTHING],
    has("objective") && ["objective", (attempt) => attempt.objective ?? NOTHING],
  ];
  return tableOf(tabulate(attempts, columns, 2));
}

/** Null if the solver did not solve the problem. */
function timeOf(attempt) {
  return Number.isFinite(attempt.time) ? seconds(attempt.time, "", batchMark(attempt)) : null;
}

function inFull(run, problem, attempt) {
  const { status, detail, total, build, basis, memory, counters = [], replay, log } = attempt;
  const trace = (detail ?? "").split("\n").slice(1);
  const measured = total !== undefined && seconds(total, "", batchMark(attempt));
  const ran = (!attempt.solver.caches && timeOf(attempt)) || (status !== "skipped" && measured);
  const facts = [
    ["verdict rests on", BASES[basis]],
    ["model", attempt.solver.model ?? run.kindOf(problem).model],
    ["compiled by", run.kindOf(problem).compiler],
    ["got in pieces", attempt.decomposed],
    [timeOf(attempt) ? "time" : "ran for", ran],
    ["scored as", attempt.solver.caches && timeOf(attempt)],
    ["of which building", build > 0 && seconds(build)],
    ["peak memory", memory && FORMATS.megabytes(memory)],
    ["objective", attempt.objective],
    ["bound", attempt.bound],
    ["at fault", attempt.offending],
    ...counters.map(([name, value]) => [name, number(value)]),
  ];
  const also = replay?.includes(" --isomorphs ") ? ", with the isomorphs before it" : "";
  return [
    trace.length > 0 && html("pre", {}, trace.join("\n")),
    factsOf(facts),
    log && html("details", {}, html("summary", {}, "What it printed"), html("pre", {}, log)),
    replay && [aside(`This command runs and judges the attempt again${also}:`), commandOf(replay)],
    !attempt.isListed && aside("The page had no room for the rest of this attempt."),
  ];
}

function leftOut(run, problem) {
  const rows = counted(run.solvers.length * run.isomorphs * run.tries, "attempt");
  return [
    aside(`The page had no room for this drawing. This command prints the ${rows} in full:`),
    commandOf(`${run.exportCommand} | grep -F '"index": ${run.arrays.index[problem]},'`),
  ];
}
