/** Text in a figure. It is measured, so that none runs off the edge. */

import { svg } from "../dom.js";

export const FONT = { family: "Helvetica, Arial, Liberation Sans, sans-serif", size: 12 };

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT.size}px ${FONT.family}`;

export function widthOf(text) {
  return ruler.measureText(text).width;
}

/** If it is too wide, its middle is left out, since names often differ only at their ends. */
export function shortened(text, width) {
  const letters = [...text];
  let short = text;
  for (let kept = Math.min(letters.length >> 1, 100); kept && widthOf(short) > width; kept--) {
    short = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  }
  return short;
}

/** `y` is the height of the text's middle. */
export function label(text, x, y, anchor, attributes = {}) {
  const place = { x, y, dy: "0.35em", "text-anchor": anchor };
  return svg("text", { ...place, fill: "var(--ink)", ...attributes }, text);
}
