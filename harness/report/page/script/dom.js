/** Making elements. Text only ever becomes a text node, so a user's text cannot become markup. */

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replace an element's children. Lists are flattened, and null or false is left out. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity).filter(isGiven)) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

/** Call `fit` with an element's width once it is in place, and again whenever that changes. */
export function keepFitted(element, fit) {
  let width = 0;
  const refit = () => {
    if (!element.clientWidth || element.clientWidth === width) return;
    width = element.clientWidth;
    fit(width);
  };
  queueMicrotask(refit);
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(element);
}

export function button(text, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, text);
}

export function aside(text) {
  return html("p", { class: "aside" }, text);
}

/** A list of names and values. One whose value is missing is left out. */
export function factsOf(facts) {
  const given = facts.filter(([, value]) => value);
  const rows = given.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
  return html("dl", { class: "facts" }, rows);
}

export function swatch(solver) {
  return html("span", { class: "swatch", style: `background: ${solver.colour}` });
}

/** Set an element's attributes. A function, such as `onclick`, becomes a listener. */
export function filled(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (isGiven(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return children.length ? fill(element, children) : element;
}

function isGiven(value) {
  return value !== null && value !== undefined && value !== false;
}
