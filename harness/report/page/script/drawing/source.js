/** One of the files that state a problem, as `views/files.py` cuts it. */

import { html } from "../dom.js";

/** `broken` has the file and the line of a constraint that the answer breaks, if it does. */
export function sourceOf({ name, text, lines, goesOn }, broken, isOpen) {
  const [file, brokenLine] = broken ?? [];
  const gap = () => html("span", { class: "line" }, "…");
  const rows = lines?.map(([number, line], at) => {
    const tag = name === file && number === brokenLine ? "mark" : "span";
    const row = html(tag, { class: "line", "data-line": number }, line);
    return [at > 0 && number > lines[at - 1][0] + 1 && gap(), row];
  });
  const listing = html("pre", { class: lines && "source" }, text, rows, goesOn && gap());
  const mark = listing.querySelector("mark");
  if (mark) requestAnimationFrame(() => listing.scrollTo(0, mark.offsetTop - 60));
  const title = html("summary", {}, name, mark && `: the answer breaks line ${brokenLine}`);
  return html("details", { open: broken ? Boolean(mark) : isOpen }, title, listing);
}
