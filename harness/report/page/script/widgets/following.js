/**
 * Following a number or a point down to what is behind it. A *target* is one of:
 *
 * - `{problem, solver, ending, status}`: open that problem. The others choose the attempt to show.
 * - `{pair}`: put two solvers head to head.
 * - `{solver, status, ending, where, only}`, each of them optional: list such problems. `only`
 *   has a `test` of a problem, and `says` it in words.
 */

import { button } from "../dom.js";

export function follow(target) {
  document.dispatchEvent(new CustomEvent("follow", { detail: target }));
}

export function whenFollowed(listener) {
  document.addEventListener("follow", (event) => listener(event.detail));
}

export function link(text, target) {
  return button(text, () => follow(target), { class: "link" });
}
