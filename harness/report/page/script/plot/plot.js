/** A figure in SVG: two axes, a legend, and marks that are placed by their values. */

import { svg } from "../dom.js";
import { highest } from "../lists.js";

export const FONT = { family: "Helvetica, Arial, Liberation Sans, sans-serif", size: 12 };
export const LINE_HEIGHT = 18;
const SAMPLE_WIDTH = 26;

/** The outline of each shape, around its centre. */
const SHAPES = {
  circle: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  triangle: (r) => `m0 ${-1.4 * r}l${1.3 * r} ${2.3 * r}h${-2.6 * r}z`,
  diamond: (r) =>
    `m0 ${-1.5 * r}l${1.5 * r} ${1.5 * r} ${-1.5 * r} ${1.5 * r} ${-1.5 * r} ${-1.5 * r}z`,
  square: (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
};

/**
 * A *style* has a `colour`, and may have `dashes`, a `width`, an `opacity`, a `shape` and a
 * `radius`. A solver is one. Each entry of `legend` is a style with a `label`.
 */
export class Plot {
  /** What the reader can point at: `{left, top, text, target}`, in pixels. */
  points = [];
  #frame;

  /** `height` is that of the area within the axes. `room` is kept free on its right. */
  constructor({ width, height = 250, x, y, legend = [], room = 14 }) {
    const font = { "font-family": FONT.family, "font-size": FONT.size };
    this.element = svg("svg", { width, ...font });
    const names = y.ticks.map((tick) => shortened(y.text(tick), 0.42 * width));
    const left = Math.max(24, highest(names.map(widthOf)) + 10 + (y.title ? LINE_HEIGHT : 0));
    const top = this.#addLegend(legend, width) + 10;
    const [right, bottom] = [width - room, top + (y.isRows ? 24 * names.length : height)];
    this.left = (value) => left + x.share(value) * (right - left);
    this.top = (value) => bottom - y.share(value) * (bottom - top);
    const frame = { left, right, top, bottom, width };
    this.#frame = frame;
    this.#addAxisAcross(x, frame);
    this.#addAxisUp(y, names, frame);
    this.element.setAttribute("height", bottom + (x.title ? 44 : 26));
  }

  /** `points` are pairs of values. */
  line(points, style) {
    this.element.append(stroke(this.#through(points), style));
  }

  /** A level line between two values. */
  bar(from, to, y, style) {
    const ends = [from, to].map((x) => [x, y]);
    this.line(ends, style);
  }

  /** A line right across the figure, at one value of `x` or of `y`. */
  rule({ x, y }, style) {
    const { left, right, top, bottom } = this.#frame;
    const d =
      x === undefined ? `M${left} ${this.top(y)}H${right}` : `M${this.left(x)} ${top}V${bottom}`;
    this.element.append(stroke(d, style));
  }

  /** A line that stays level until each next point. */
  steps(points, style) {
    const corners = points.flatMap(([x, y], at) => [
      [x, points[Math.max(at - 1, 0)][1]],
      [x, y],
    ]);
    this.line(corners, style);
  }

  area(points, { colour, opacity }) {
    this.element.append(svg("path", { d: `${this.#through(points)}z`, fill: colour, opacity }));
  }

  mark(x, y, style) {
    this.element.append(shape(this.left(x), this.top(y), style));
  }

  /** Text to the right of a mark. */
  note(x, y, text) {
    this.element.append(label(text, this.left(x) + 11, this.top(y), "start"));
  }

  /** Let the reader reach a place, to read `text` and to follow `target`. */
  point(x, y, text, target) {
    this.points.push({ left: this.left(x), top: this.top(y), text, target });
  }

  #through(points) {
    const place = ([x, y]) => `${this.left(x).toFixed(1)} ${this.top(y).toFixed(1)}`;
    return `M${points.map(place).join("L")}`;
  }

  /** The entries wrap like words. Returns the height that they take. */
  #addLegend(entries, width) {
    let [left, top] = [0, LINE_HEIGHT / 2];
    for (const entry of entries) {
      const text = shortened(entry.label, width - SAMPLE_WIDTH - 8);
      const sampleWidth = entry.shape ? 12 : SAMPLE_WIDTH;
      const needed = sampleWidth + 5 + widthOf(text);
      if (left && left + needed > width - 2) [left, top] = [0, top + LINE_HEIGHT];
      const sample = entry.shape
        ? shape(left + 6, top, entry)
        : stroke(`M${left} ${top}h${SAMPLE_WIDTH}`, entry);
      const name = label(text, left + sampleWidth + 5, top, "start");
      this.element.append(svg("g", { class: "legend" }, sample, name));
      left += needed + 14;
    }
    return entries.length ? top + LINE_HEIGHT / 2 : 0;
  }

  #addAxisAcross({ ticks, title, text: textOf }, { left, right, top, bottom, width }) {
    let taken = -Infinity;
    for (const value of ticks) {
      const text = textOf(value);
      const [at, half] = [this.left(value), widthOf(text) / 2];
      const middle = Math.max(half + 1, Math.min(at, width - half - 1));
      this.element.append(stroke(`M${at} ${top}V${bottom + 4}`, GRID));
      if (middle - half < taken + 8) continue;
      this.element.append(label(text, middle, bottom + 14, "middle"));
      taken = middle + half;
    }
    this.element.append(stroke(`M${left} ${bottom}H${right}`, { ...GRID, colour: "var(--quiet)" }));
    if (title) {
      const text = shortened(title, width - 4);
      const middle = Math.min((left + right) / 2, width - widthOf(text) / 2 - 2);
      this.element.append(label(text, middle, bottom + 34, "middle"));
    }
  }

  #addAxisUp({ ticks, title, isRows }, names, { left, right, top, bottom }) {
    ticks.forEach((value, at) => {
      if (!isRows) this.element.append(stroke(`M${left - 4} ${this.top(value)}H${right}`, GRID));
      this.element.append(label(names[at], left - 8, this.top(value), "end"));
    });
    if (title) {
      const transform = `translate(8 ${(top + bottom) / 2}) rotate(-90)`;
      this.element.append(label(shortened(title, bottom - top), 0, 0, "middle", { transform }));
    }
  }
}

const GRID = { colour: "var(--rule)", width: 1 };

function stroke(d, { colour, dashes, width = 2, opacity }) {
  const line = { stroke: colour, "stroke-width": width, "stroke-dasharray": dashes?.join(" ") };
  return svg("path", { d, fill: "none", ...line, "stroke-linejoin": "round", opacity });
}

function shape(left, top, { colour, shape = "circle", radius = 3.5, opacity }) {
  const d = `M${left.toFixed(1)} ${top.toFixed(1)}${SHAPES[shape](radius)}`;
  return svg("path", { class: "mark", d, fill: colour, opacity });
}

/** Text is measured, so that none runs off the edge. */
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT.size}px ${FONT.family}`;

export function widthOf(text) {
  return ruler.measureText(text).width;
}

/** If it is too wide, its middle is left out, since names often differ only at their ends. */
function shortened(text, width) {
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
