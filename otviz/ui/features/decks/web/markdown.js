import { createElement } from "../../../../render/web/dom.js";

/** `html` must come from otviz/io/markdown.py, which escapes users' text. */
export function createMarkdownElement(tag, html) {
  return Object.assign(createElement(tag, { class: "markdown" }), { innerHTML: html });
}
