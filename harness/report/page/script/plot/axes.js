/** An axis has a `title` and `ticks`. It gives a value's `text`, and its `share` of the way along. */

import { highest, lowest, range } from "../lists.js";
import { plain, roundSeconds } from "../words.js";

/** No time is drawn lower, so that 0 has a place on a logarithmic axis. */
export const FLOOR = 1e-9;

/** It covers the values, with a `margin` at each end that is a share of its length. */
export function linearAxis(values, { title, text = plain, margin = 0.04, isWhole, ticks } = {}) {
  const [least, most] = [lowest(values), highest(values)];
  // Ticks that lie too close together for their size would be rounded to one number.
  const room = Math.max((most - least) * margin, Number(least === most), 1e-12 * Math.abs(most));
  const [low, high] = [least - room, most + room];
  const share = (value) => (value - low) / (high - low);
  const valueAt = (along) => low + along * (high - low);
  return { title, text, share, valueAt, ticks: ticks ?? roundValues(low, high, isWhole) };
}

export function timeAxis(times, title) {
  return logAxis(times, title, roundSeconds);
}

export function factorAxis(factors, title) {
  return logAxis([1, 1.5, ...factors], title, (value) => `${value.toLocaleString("en-US")}×`);
}

/** From 0 to 1. It is logarithmic but for the smallest gaps, so that 0 has a place. */
export function gapAxis(title) {
  const share = (gap) => 0.03 + (0.94 * Math.log1p(gap / 5e-4)) / Math.log1p(1 / 5e-4);
  return { title, text: (gap) => `${plain(100 * gap)}%`, share, ticks: [0, 0.001, 0.01, 0.1, 1] };
}

/** A row for each name, from the top. A value is a row's number. */
export function rowsAxis(names) {
  const share = (row) => 1 - (row + 0.5) / names.length;
  return { isRows: true, text: (row) => names[row], share, ticks: range(names.length) };
}

function logAxis(values, title, text) {
  const log = (value) => Math.log10(Math.max(value, FLOOR));
  const [least, most] = [log(lowest(values)), log(highest(values))];
  const room = Math.max(0.04 * (most - least), 0.03);
  const [low, high] = [least - room, most + room];
  const within = (multiples) =>
    range(Math.ceil(high) - Math.floor(low))
      .flatMap((decade) => multiples.map((each) => Number(`${each}e${Math.floor(low) + decade}`)))
      .filter((value) => low <= Math.log10(value) && Math.log10(value) <= high);
  const ticks =
    [within([1]), within([1, 2, 5])].find((enough) => enough.length >= 3) ??
    roundValues(10 ** low, 10 ** high);
  return { title, text, share: (value) => (log(value) - low) / (high - low), ticks };
}

/** About five evenly spaced values, whose step is 1, 2 or 5 times a power of ten. */
function roundValues(low, high, isWhole = false) {
  const least = Math.max((high - low) / 6, isWhole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= least);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((at) => (first + at) * step + 0);
}
