/** Two solvers of the reader's choice: their ratio, a scatter plot, and the largest wins of each. */

import { quality } from "../analysis/challenge.js";
import { pairOf } from "../analysis/ratios.js";
import { resultCell } from "../data/results.js";
import { aside, fill, html } from "../dom.js";
import { scatterFigure } from "../figures/scatter.js";
import { distinct, sortedBy } from "../lists.js";
import { FLOOR } from "../plot/axes.js";
import { pairsTable } from "../tables/by-solver.js";
import { solverCell, tabulate } from "../tables/cells.js";
import { commandOf, quoted } from "../widgets/command.js";
import { figureOf } from "../widgets/figure.js";
import { tableOf } from "../widgets/table.js";
import { counted, threeDigits, whole } from "../words.js";

const WINS_LISTED = 5;

export class HeadToHead {
  #section = document.getElementById("head-to-head");
  #controls = html("div", { class: "controls" });
  #results = html("div");
  #summary;
  #chosen = [];

  constructor() {
    fill(this.#section.querySelector(".slot"), this.#controls, this.#results);
  }

  /** The pair that was chosen stays, if the filter leaves it. At first it is the best two. */
  show(summary) {
    this.#summary = summary;
    const { run, ranked, timed } = summary;
    const rivals = ranked.filter(
      (each) => run.isComplete || run.ranked.includes(each.solver.position),
    );
    this.#section.hidden = rivals.length < 2;
    if (this.#section.hidden) return;
    const kept = this.#chosen.map((solver) => rivals.find((each) => each.solver === solver));
    const pair = distinct([...kept, ...timed, ...rivals].filter((it) => rivals.includes(it))).slice(
      0,
      2,
    );
    const menus = pair.map((standing, side) => {
      const options = rivals.map((each) =>
        html("option", { selected: each === standing }, each.solver.label),
      );
      const onchange = () => {
        const picked = rivals[menus[side].selectedIndex];
        // To pick the other side's solver swaps the two.
        const swapped = picked === pair[1 - side] ? pair.toReversed() : pair.with(side, picked);
        this.#chosen = swapped.map((each) => each.solver);
        this.show(summary);
        this.#controls.querySelectorAll("select")[side].focus();
      };
      return html(
        "select",
        { onchange, "aria-label": `${["first", "second"][side]} solver` },
        options,
      );
    });
    fill(this.#controls, menus[0], "against", menus[1]);
    fill(this.#results, ratios(summary, pair), byProblem(summary, pair));
  }

  choose(solvers) {
    this.#chosen = solvers;
    this.show(this.#summary);
    this.#section.scrollIntoView();
    this.#controls.querySelector("select").focus({ preventScroll: true });
  }
}

function ratios(summary, pair) {
  const { run, isByPoints } = summary;
  if (!run.isComplete) {
    const flags = pair.map(({ solver }) => `-s ${quoted(solver.label)}`).join(" ");
    const command = `${run.exportCommand} ${flags} --table pairs --format markdown`;
    return [aside("This command prints their ratio over the whole run:"), commandOf(command)];
  }
  const [ahead, behind] = sortedBy(pair, (standing) => standing.rank);
  const said =
    `How many times as long ${behind.solver.label} takes as ${ahead.solver.label}, ` +
    "with a 95% interval for the median ratio if there are enough samples." +
    (isByPoints ? ` ${ahead.solver.label} is ahead on points, which reward objectives too.` : "");
  return [tableOf(pairsTable(summary, [pairOf(summary, ahead, behind)])), aside(said)];
}

function byProblem(summary, pair) {
  const { selection, noun } = summary;
  const batched = pair.find((standing) => standing.isAmortised);
  if (batched) {
    return aside(
      `${batched.solver.label} is timed by the batch, so it has no time for one ${noun}.`,
    );
  }
  const [a, b] = pair.map((standing) => standing.solver);
  const bothTook = selection.judged.filter(
    (_, at) => !Number.isNaN(pair[0].times[at] + pair[1].times[at]),
  );
  if (!bothTook.length) return aside(`They took no ${noun} in common.`);
  const wins = [winsOf(summary, a, b, bothTook), winsOf(summary, b, a, bothTook)];
  const largest = wins.flatMap((each) => each.largest);
  return html("div", { class: "figures" }, [
    figureOf(scatterFigure(summary, [a, b], bothTook, largest)),
    html(
      "div",
      { class: "wins" },
      wins.map((each) => each.shown),
    ),
  ]);
}

function winsOf({ run, noun }, winner, loser, problems) {
  const [ours, theirs] = [run.pooled(winner), run.pooled(loser)];
  // Where neither finished, only the objectives can tell them apart.
  const hasBetterObjective = (problem) => {
    const reached = ours[problem] === Infinity && run.optimisedOf(problem)?.solvers;
    return reached && quality(reached[winner.position]) < quality(reached[loser.position]);
  };
  const theirsAtLeast = (problem) =>
    theirs[problem] === Infinity ? run.pooledAtLeast(loser, problem) : theirs[problem];
  const margin = (problem) =>
    hasBetterObjective(problem)
      ? Infinity
      : theirsAtLeast(problem) / Math.max(ours[problem], FLOOR);
  const marginText = (problem) =>
    hasBetterObjective(problem)
      ? "objective"
      : `${theirs[problem] === Infinity ? "> " : ""}${threeDigits(margin(problem))}×`;
  const won = problems.filter((each) => ours[each] < theirs[each] || hasBetterObjective(each));
  const largest = sortedBy(won, (problem) => -margin(problem)).slice(0, WINS_LISTED);
  const table = tabulate(largest, [
    [noun, (problem) => ({ text: run.nameOf(problem), target: { problem, solver: winner } })],
    ...[winner, loser].map((it) => [solverCell(it), (problem) => resultCell(run, it, problem)]),
    ["wins by", marginText],
  ]);
  const title = `${winner.label} wins on ${whole(won.length)} of ${counted(problems.length, noun)}`;
  const most = won.length > largest.length ? ", most of all on these" : "";
  return { largest, shown: [html("h3", {}, title + most), won.length > 0 && tableOf(table)] };
}
