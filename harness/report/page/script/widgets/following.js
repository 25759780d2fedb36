/**
 * Following a number or a point down to what is behind it. A *target* is one of:
 *
 * - `{problem, solver, ending}`: open that problem. The other two choose the attempt to show.
 * - `{pair}`: put two solvers head to head.
 * - `{solver, status, ending, where}`, each of them optional: list such problems.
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
