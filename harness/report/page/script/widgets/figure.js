/** A figure with its caption. It is drawn again whenever its width changes. */

import { aside, fill, filled, html, keepFitted } from "../dom.js";
import { makePointable } from "../plot/pointing.js";
import { savingButtons } from "../plot/saving.js";

/** `draw` takes a width, and returns a `Plot`. */
export function figureOf({ name, title, caption, draw }) {
  const frame = html("div", { class: "plot" });
  const readout = html("p", { class: "readout", "aria-live": "polite" });
  const label = `${title}. Arrow keys read its points. Enter opens one.`;
  keepFitted(frame, (width) => {
    const plot = draw(width);
    makePointable(plot, readout);
    fill(frame, filled(plot.element, { role: "application", "aria-label": label }));
  });
  const key = caption ? [{ says: caption }] : [];
  const saving = savingButtons(() => ({ element: frame.firstChild, title, key }));
  const heading = html("figcaption", {}, saving, html("h3", {}, title), caption && aside(caption));
  return html("figure", { "data-figure": name }, heading, frame, readout);
}
