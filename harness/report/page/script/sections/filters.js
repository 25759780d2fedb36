/** The filter bar: a menu of ticks for each field, and one for the solvers. */

import { choicesOf, isFiltered } from "../data/selection.js";
import { button, fill, html, swatch } from "../dom.js";
import { capitalised, fieldValue } from "../words.js";

export class FilterBar {
  #menus;
  #clearing;

  /** `choose` is called with the values to keep, by field. An empty list keeps them all. */
  constructor(run, choose) {
    const choices = run.isComplete ? choicesOf(run).filter(([, values]) => values.length > 1) : [];
    this.#menus = choices.map(([field, values]) => menuOf(run, field, values, choose));
    const everything = Object.fromEntries(choices.map(([field]) => [field, []]));
    this.#clearing = button("Show all", () => choose(everything));
    if (!choices.length) return;
    const menus = this.#menus.map((menu) => menu.element);
    const title = html("span", { class: "aside" }, "Filter by");
    fill(document.getElementById("filters"), title, menus, this.#clearing);
    const closeMenus = (inside) => {
      for (const menu of menus) if (!menu.contains(inside)) menu.open = false;
    };
    document.addEventListener("click", (event) => closeMenus(event.target));
    document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));
  }

  show(filter) {
    for (const menu of this.#menus) menu.show(filter[menu.field]);
    this.#clearing.hidden = !isFiltered(filter);
  }
}

function menuOf(run, field, values, choose) {
  const keep = (kept) => choose({ [field]: kept.length < values.length ? kept : [] });
  const onchange = () => keep(values.filter((_, at) => boxes[at].checked));
  const boxes = values.map(() => html("input", { type: "checkbox", onchange }));
  const choices = values.map((value, at) => {
    const text = value === null ? "none" : fieldValue(value);
    const dot = field === "solver" && swatch(run.solvers[at]);
    const only = button("only", () => keep([value]), { class: "link" });
    return html("div", {}, html("label", {}, boxes[at], " ", dot, text), only);
  });
  const title = html("summary");
  const element = html("details", { "data-field": field }, title, [
    html("div", { class: "choices" }, choices),
  ]);
  const show = (kept) => {
    boxes.forEach((box, at) => {
      box.checked = !kept.length || kept.includes(values[at]);
      box.disabled = box.checked && kept.length === 1;
    });
    fill(title, capitalised(field), kept.length > 0 && ` (${kept.length} of ${values.length})`);
    element.classList.toggle("chosen", kept.length > 0);
  };
  return { field, element, show };
}
