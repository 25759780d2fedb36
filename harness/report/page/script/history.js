/** Starts the page of a history, and draws each solver's time over its versions. */

import { pageData } from "./data/unpacking.js";
import { fill, html } from "./dom.js";
import { pictureOf } from "./drawing/picture.js";
import { distinct } from "./lists.js";
import { linearAxis } from "./plot/axes.js";
import { Plot } from "./plot/plot.js";
import { commandOf } from "./widgets/command.js";
import { figureOf } from "./widgets/figure.js";
import { fitted } from "./widgets/table.js";
import { addThemeButton } from "./widgets/theme.js";
import { factor, plain } from "./words.js";

const REGRESSIONS = { wrong: "var(--alarm)", slower: "var(--warning)" };
const LINE = { colour: "var(--solver-0)" };

function trend(versions, threshold, width) {
  const ratios = versions.flatMap(({ ratio, low, high }) => [ratio, low, high].filter(Boolean));
  const span = [1, 1 + threshold, ...ratios];
  const places = versions.map((_, at) => at);
  const x = linearAxis(places, { ticks: places, text: (at) => versions[at].version });
  const y = linearAxis(span, {
    title: "time over the first version's",
    text: (it) => `${plain(it)}×`,
  });
  const kinds = distinct(versions.map((each) => each.regression)).filter((it) => it in REGRESSIONS);
  const bandOf = (label) => ({ label, colour: REGRESSIONS[label], width: 14, opacity: 0.4 });
  const plot = new Plot({ width, x, y, legend: kinds.map(bandOf) });
  const upright = (at, ...ends) => ends.map((end) => [at, end]);
  plot.bar(0, versions.length - 1, 1 + threshold, {
    colour: "var(--ink)",
    width: 1,
    dashes: [7, 3],
  });
  const timed = versions.flatMap(({ ratio }, at) => (ratio ? [[at, ratio]] : []));
  if (timed.length) plot.line(timed, LINE);
  versions.forEach(({ version, about, ratio, low, high, regression }, at) => {
    const band = upright(at, Math.min(...span), Math.max(...span));
    if (kinds.includes(regression)) plot.line(band, bandOf(regression));
    if (low) plot.line(upright(at, low, high), { ...LINE, width: 1 });
    if (ratio) plot.mark(at, ratio, LINE);
    const time = ratio ? factor({ value: ratio, low: low ?? undefined, high }) : "not timed";
    plot.point(at, ratio ?? 1, `${version} (${about}): ${time}`);
  });
  return plot;
}

/** A failure that a version brought, as `history_page.py` describes it. */
function exampleOf({ name, reason, attempt, form, where }) {
  const said = [html("pre", {}, reason), commandOf(attempt.replay, where)];
  const parts = [said, pictureOf(name, form, attempt)].map((part) => html("div", {}, part));
  return html("div", { class: "shown" }, parts);
}

const { threshold, trends, examples } = pageData();
document.querySelectorAll("#regressions li").forEach((item, at) => {
  if (examples[at]) item.append(exampleOf(examples[at]));
});
addThemeButton();
document.querySelectorAll(".scroll").forEach(fitted);
document.querySelectorAll(".trend").forEach((slot, at) => {
  const [solver, versions] = trends[at];
  const figure = figureOf({
    name: "history",
    title: `Time of ${solver} against its first version`,
    caption: "With 95% intervals. Lower is faster. The dashed line is the threshold.",
    draw: (width) => trend(versions, threshold, width),
  });
  fill(slot, figure);
});
