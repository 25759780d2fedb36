/** The times by whichever fields the reader ticks. At first, those that `--by` named. */

import { scalingRecords, stepsBy } from "../analysis/scaling.js";
import { valuesOf } from "../data/selection.js";
import { fill, html } from "../dom.js";
import { scalingFigures } from "../figures/scaling.js";
import { scalingTable } from "../tables/by-problem.js";
import { figureOf } from "../widgets/figure.js";
import { showTable } from "./overview.js";

export class Scaling {
  #section = document.getElementById("scaling");
  #boxes = new Map();
  #summary;

  constructor(run) {
    for (const { dataset } of this.#section.querySelectorAll("[data-field]")) {
      const { field } = dataset;
      const checked = run.by.includes(field);
      if (checked || (run.isComplete && valuesOf(run.kinds, field).length > 1)) {
        const onchange = () => this.#showField(field);
        this.#boxes.set(field, html("input", { type: "checkbox", checked, onchange }));
      }
    }
    const choices = [...this.#boxes].map(([field, box]) => html("label", {}, box, ` ${field}`));
    if (run.isComplete)
      fill(this.#section.querySelector(".controls"), "Show the times by", choices);
    this.#section.hidden = !choices.length;
  }

  show(summary) {
    this.#summary = summary;
    for (const field of this.#boxes.keys()) this.#showField(field);
  }

  #showField(field) {
    const { run } = this.#summary;
    let records = run.figures?.by[field];
    if (run.isComplete) {
      const steps = this.#boxes.get(field).checked ? stepsBy(this.#summary, field) : [];
      showTable(`by-${field}`, scalingTable(this.#summary, steps, field));
      records = scalingRecords(steps, field);
    }
    const figures = this.#section.querySelector(`[data-field="${field}"] .figures`);
    fill(figures, scalingFigures(run, field, records).map(figureOf));
  }
}
