/** The page follows the system's theme, until this button is pressed. */

import { button } from "../dom.js";

export function addThemeButton() {
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const name = () => (isDark ? "Light theme" : "Dark theme");
  const change = ({ target }) => {
    isDark = !isDark;
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
    target.textContent = name();
  };
  document.querySelector("header").prepend(button(name(), change, { id: "theme" }));
}
