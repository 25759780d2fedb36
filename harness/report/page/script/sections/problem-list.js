/** Every problem of the selection, in a table that can be searched and sorted. */

import { settledAnswer } from "../data/answers.js";
import { resultCell } from "../data/results.js";
import { STATUSES } from "../data/run.js";
import { button, fill, html } from "../dom.js";
import { compare, distinct, sortedBy } from "../lists.js";
import { solverCell, tabulate } from "../tables/cells.js";
import { FIRST_ROWS, tableOf } from "../widgets/table.js";
import { counted, fieldValue, NOTHING, whole } from "../words.js";

const PAGE = Math.min(20, FIRST_ROWS);

export class ProblemList {
  #section = document.getElementById("problems");
  #search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search" });
  #narrowed = html("span");
  #table = html("div");
  #position = html("span", { role: "status" });
  #back = button("Previous", () => this.#turnTo(this.#start - PAGE));
  #forward = button("Next", () => this.#turnTo(this.#start + PAGE));
  #summary;
  /** The target that was last followed here, which narrows the list. */
  #target = {};
  /** `by` is a column's title, or a solver. */
  #order = { by: "#", isFalling: false };
  #listed = [];
  #start = 0;

  constructor() {
    this.#search.addEventListener("input", () => this.#list());
    fill(this.#section.querySelector(".slot"), [
      html("div", { class: "controls" }, this.#search, this.#narrowed),
      this.#table,
      html("div", { class: "controls" }, this.#back, this.#forward, this.#position),
    ]);
    this.#section.hidden = false;
  }

  show(summary) {
    this.#summary = summary;
    this.#target = {};
    this.#list();
  }

  /** List the problems behind a number. If it is a solver's, its slowest come first. */
  narrow(target) {
    this.#target = target;
    this.#order = { by: target.solver ?? "#", isFalling: Boolean(target.solver) };
    this.#search.value = "";
    this.#list();
    this.#section.scrollIntoView();
    this.#table.querySelector("[aria-sort] button")?.focus({ preventScroll: true });
  }

  #list() {
    const { run, selection } = this.#summary;
    const tests = [...testsOf(run, this.#target), ...searchFor(run, this.#search.value)];
    const found = selection.problems.filter((problem) => tests.every((test) => test(problem)));
    const columns = columnsOf(this.#summary);
    const { key } = columns.find(({ by }) => by === this.#order.by) ?? columns[0];
    this.#listed = ordered(found, key, this.#order.isFalling);
    const only = inWords(run, this.#target);
    const widen = () => this.narrow({ solver: this.#target.solver });
    fill(this.#narrowed, only && [`Only ${only}. `, button("List all", widen)]);
    this.#turnTo(0);
  }

  #turnTo(start) {
    this.#start = start;
    const shown = this.#listed.slice(start, start + PAGE);
    const columns = columnsOf(this.#summary, this.#target);
    const titled = columns.map((column, at) => [this.#titleOf(column, at), column.cell]);
    fill(this.#table, tableOf(tabulate(shown, titled, 4)));
    const all = counted(this.#listed.length, this.#summary.noun);
    const some = `${whole(start + 1)} to ${whole(start + shown.length)} of `;
    fill(this.#position, shown.length < this.#listed.length && some, all);
    this.#back.disabled = start === 0;
    this.#forward.disabled = start + PAGE >= this.#listed.length;
  }

  #titleOf({ by }, at) {
    const { isFalling } = this.#order;
    const isSorted = by === this.#order.by;
    const act = () => {
      this.#order = { by, isFalling: isSorted ? !isFalling : typeof by !== "string" };
      this.#list();
      this.#table.querySelectorAll("th button")[at].focus();
    };
    const title = typeof by === "string" ? { text: by } : solverCell(by);
    return { ...title, act, sort: isSorted && (isFalling ? "descending" : "ascending") };
  }
}

/** Each column has what it is known `by`, a `cell` and a `key` to sort on. */
function columnsOf({ run, selection, standings, noun }, { ending, status, solver: asked } = {}) {
  const { index, clues } = run.arrays;
  const varies = (field) => distinct(selection.kinds.map((kind) => kind[field])).length > 1;
  const numbers = (by, value) => ({
    by,
    cell: (problem) => fieldValue(value(problem)),
    key: (problem) => value(problem) ?? Number.NaN,
  });
  const results = ({ solver }) => {
    const times = run.pooled(solver);
    const cell = (at) => ({
      ...resultCell(run, solver, at),
      target: { problem: at, solver, ...(solver === asked && { ending, status }) },
    });
    return { by: solver, cell, key: (problem) => times[problem] };
  };
  const names = (by, text, target = () => null) => ({
    by,
    cell: (problem) => ({ text: text(problem) ?? NOTHING, target: target(problem) }),
    // Zeros in front of the numbers put "easy-9" before "easy-10".
    key: (problem) => text(problem).replace(/\d+/g, (digits) => digits.padStart(12, "0")),
  });
  return [
    { by: "#", cell: (problem) => whole(index[problem] + 1), key: (problem) => problem },
    names(
      noun,
      (problem) => run.nameOf(problem),
      (problem) => ({ problem, solver: asked, ending, status }),
    ),
    names("kind", (problem) => run.kindOf(problem).rules),
    names("answer", (problem) => settledAnswer(run, problem, selection.solvers) ?? "not known"),
    varies("fill") && numbers("fill", (problem) => run.kindOf(problem).fill),
    noun === "puzzle" && numbers("clues", (problem) => clues[problem]),
    ...standings.map(results),
  ].filter(Boolean);
}

/** A problem whose key is NaN, as when it was declined, comes last either way. */
function ordered(problems, key, isFalling) {
  const sign = isFalling ? -1 : 1;
  const order = (a, b) => Number.isNaN(a) - Number.isNaN(b) || sign * compare(a, b);
  return sortedBy(problems, key, order);
}

function testsOf(run, { solver, status, ending, where = {}, only }) {
  const tests = Object.entries(where).map(([field, value]) => {
    return (problem) => run.kindOf(problem)[field] === value;
  });
  if (only) tests.push(only.test);
  if (status === undefined && ending === undefined) return tests;
  const isWanted = run.endings.map((each, number) => each.status === status || number === ending);
  const allEndings = run.allSeries("endings", solver);
  return [...tests, (problem) => allEndings.some((endings) => isWanted[endings[problem]])];
}

/** Each word must be found in the problem's name, its source or its kind. */
function searchFor(run, text) {
  return (text.toLowerCase().match(/\S+/g) ?? []).map((word) => {
    const has = (name) => name.toLowerCase().includes(word);
    const isInKind = run.kinds.map((kind) =>
      [kind.family, kind.model ?? "", kind.source, kind.rules].some(has),
    );
    return (problem) => isInKind[run.arrays.kind[problem]] || has(run.nameOf(problem));
  });
}

function inWords(run, { solver, status, ending, where = {}, only }) {
  const parts = Object.entries(where).map(([field, value]) => `${field} ${fieldValue(value)}`);
  const { status: ended = status, cause } = run.endings[ending] ?? {};
  const why = cause ? ` (${cause})` : "";
  if (ended) parts.push(`where ${solver.label} has the result "${STATUSES[ended].name}"${why}`);
  return [...parts, only?.says].filter(Boolean).join(", ");
}
