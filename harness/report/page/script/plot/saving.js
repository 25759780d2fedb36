/** Saving a figure or a drawing as a file, with its title and its key, in light colours for paper. */

import { button, filled, html, svg } from "../dom.js";
import { FONT, LINE_HEIGHT, label, widthOf } from "./plot.js";

const PNG_SCALE = 3;
const MARGIN = 12;
const SAMPLE = { width: 72, height: 26 };

/**
 * `find` returns the SVG `element`, which may have been drawn again since, with its `title` and its
 * `key`. An entry of a key `says` something, and may have a `sample`.
 */
export function savingButtons(find) {
  const save = (kind, link) =>
    button(`Save ${kind.toUpperCase()}`, async () => {
      const name = find()
        .title.match(/[\p{L}\p{N}]+/gu)
        .join("-")
        .toLowerCase()
        .slice(-100);
      html("a", { download: `${name}.${kind}`, href: await link(find()) }).click();
    });
  return html("span", { class: "saving" }, save("svg", asSvg), save("png", asPng));
}

function asSvg(figure) {
  const sheet = sheetOf(figure);
  sheet.querySelector(".ring")?.remove();
  sheet.style.colorScheme = "light";
  document.body.append(sheet);
  for (const paint of ["fill", "stroke"]) {
    for (const part of sheet.querySelectorAll(`[${paint}^="var("]`)) {
      part.setAttribute(paint, getComputedStyle(part)[paint]);
    }
  }
  sheet.remove();
  filled(sheet, { style: "background: white" });
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(sheet))}`;
}

/** The title, a copy of the figure, and the key, one below the other. */
function sheetOf({ element, title, key }) {
  const { width, height } = element.getBoundingClientRect();
  const sheet = svg("svg", { "font-family": FONT.family, "font-size": FONT.size });
  let top = MARGIN;
  const place = (part, size) =>
    sheet.append(filled(part.cloneNode(true), { x: MARGIN, y: top, ...size }));
  const write = (text, indent, room, style) => {
    for (const line of wrapped(text, room)) {
      sheet.append(label(line, MARGIN + indent, top + LINE_HEIGHT / 2, "start", style));
      top += LINE_HEIGHT;
    }
  };
  write(title, 0, 0.85 * width, { "font-weight": "bold" });
  place(element, { width, height });
  top += height;
  for (const { sample, says } of key) {
    const [indent, bottom] = sample ? [SAMPLE.width + 8, top + SAMPLE.height + 4] : [0, top];
    if (sample) place(sample, SAMPLE);
    write(says, indent, width - indent);
    top = Math.max(top, bottom);
  }
  return filled(sheet, { width: Math.ceil(width) + 2 * MARGIN, height: Math.ceil(top) + MARGIN });
}

function wrapped(text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

async function asPng(figure) {
  const image = html("img", { src: asSvg(figure) });
  await image.decode();
  const [width, height] = [image.width * PNG_SCALE, image.height * PNG_SCALE];
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return canvas.toDataURL();
}
