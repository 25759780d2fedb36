/** A problem with one attempt's answer: drawn if its family can be, and as it was stated. */

import { button, factsOf, fill, filled, html } from "../dom.js";
import { savingButtons } from "../plot/saving.js";
import { drawColouring } from "./colouring.js";
import { drawQueens } from "./queens.js";
import { drawJobShop, drawProject } from "./schedule.js";
import { sourceOf } from "./source.js";
import { drawSudoku } from "./sudoku.js";
import { drawTour } from "./tour.js";

/** Each returns a `drawing` and its `key`, or null if it has nothing to draw. */
const FAMILIES = {
  sudoku: drawSudoku,
  queens: drawQueens,
  colouring: drawColouring,
  jobshop: drawJobShop,
  project: drawProject,
  tsp: drawTour,
};
/** The widest drawing that can be read when it is fitted to a phone. */
const LARGEST_LEGIBLE = 520;

/** `form` is one isomorph of the problem called `name`, as `exhibit.py` describes it. */
export function pictureOf(name, form, attempt) {
  const [answer, refutation] = [attempt.answer, attempt.refutation].map((at) => form.answers[at]);
  const subject = attempt.isomorph ? `${name}, isomorph ${attempt.isomorph}` : name;
  const whose = `The answer of ${attempt.solver.label}`;
  const files = form.files ?? [];
  return [
    form.facts && factsOf(form.facts),
    answerOf(form, subject, whose, answer, attempt.marked ?? []),
    refutation && answerOf(form, subject, "A solution that refutes it", refutation, []),
    files.map((file, at) => sourceOf(file, attempt.broken, at === 0 && !familyOf(form))),
  ];
}

function familyOf(form) {
  return Object.keys(FAMILIES).find((name) => form[name]);
}

function answerOf(form, subject, title, answer, marked) {
  const family = familyOf(form);
  const draw = (values) => FAMILIES[family](form[family], values, values ? marked : []);
  const figure = family && figureOf(draw, answer?.values, subject, title);
  const texts = [answer?.drawn, answer?.text].filter(Boolean).map((text) => html("pre", {}, text));
  if (!texts.length) return figure;
  const heading = html("summary", {}, figure ? "Its values by name" : title);
  return [figure, html("details", { class: "answer", open: !figure }, heading, texts)];
}

function figureOf(draw, values, subject, title) {
  let shown = draw(values);
  if (!shown) return null;
  const [frame, entries] = [html("div"), html("ul", { class: "key" })];
  const enlarge = () => {
    enlarging.textContent = frame.classList.toggle("enlarged") ? "Shrink" : "Enlarge";
  };
  const enlarging = button("Enlarge", enlarge);
  const show = () => {
    const { drawing, key } = shown;
    fill(frame, filled(drawing, { role: "img", "aria-label": values ? title : subject }));
    const { width } = drawing.viewBox.baseVal;
    frame.style.setProperty("--full-width", `${width}px`);
    enlarging.hidden = width <= LARGEST_LEGIBLE;
    fill(
      entries,
      key.map(({ sample, says }) => html("li", {}, sample, html("span", {}, says))),
    );
  };
  show();
  const onchange = () => {
    shown = draw(hiding.checked ? undefined : values);
    show();
  };
  const hiding = html("input", { type: "checkbox", onchange });
  const saving = savingButtons(() => ({
    element: shown.drawing,
    title: values && !hiding.checked ? `${subject}: ${title}` : subject,
    key: shown.key,
  }));
  saving.prepend(enlarging);
  const caption = html("figcaption", {}, [
    saving,
    html("h3", {}, values ? title : "The problem"),
    values && draw(undefined) && html("label", {}, hiding, " show only the problem"),
  ]);
  return html("figure", {}, caption, frame, entries);
}
