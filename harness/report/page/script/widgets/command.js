/** Shell commands, each with a button that copies it. */

import { aside, button, html } from "../dom.js";

export function commandOf(text, where) {
  return withCopyButton(html("div", { class: "command" }, html("code", {}, text)), where);
}

export function withCopyButton(box, where = "Run it in the run's folder.") {
  const code = box.querySelector("code");
  const copy = async ({ target }) => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      target.textContent = "Copied";
    } catch {
      // A page that is served without HTTPS has no clipboard.
      getSelection().selectAllChildren(code);
      target.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
    }
    setTimeout(() => target.replaceChildren("Copy"), 2000);
  };
  box.append(button("Copy", copy), aside(where));
  return box;
}

/** One word of a command, in quotes unless the shell would leave it as it is. */
export function quoted(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}
