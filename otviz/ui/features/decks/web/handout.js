// The printed form of an exported deck: one scene a page, light and still.
// Figures draw asynchronously and printing does not wait, so they are laid out beforehand, out of sight.
import { createElement } from "../../../../render/web/dom.js";
import { applyTheme } from "../../../../render/web/theme.js";
import { createMarkdownElement } from "./markdown.js";
import { trackDecodes } from "./pending_decodes.js";
import { appendFigure, createComponents } from "./scene_view.js";

const PIXELS_PER_UNIT = { vw: 11, vh: 7.2, svh: 7.2, rem: 16 }; // a window of 1100 by 720
const STILL_GLOBALS = {
  matchMedia: (query) => matchMedia(query.includes("prefers-reduced-motion: reduce") ? "all" : query),
  addEventListener: () => {}, // The talk's keys are not for these figures.
  devicePixelRatio: 1.5,
};
const NOT_READY_TEXT =
  "The figures are still being drawn. Cancel, and this dialog reopens when they are ready.";
const HIDDEN_CONTROLS_STYLE = "button.main, .controls button, .enlarge-button { display: none !important; }";

/** Removes every dependence on the window's size, which changes when printing starts. */
function freezeStyles(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(
    css.replace(/(\d*\.?\d+)(vw|s?vh|rem)\b/g, (_, number, unit) => `${number * PIXELS_PER_UNIT[unit]}px`),
  );
  const rules = [...sheet.cssRules].filter((rule) => !(rule instanceof CSSMediaRule));
  return rules.map((rule) => rule.cssText).join("\n");
}

/** Returns { prepareHandout, printHandout }. Both lay out every page once, and wait until they are drawn. */
export function createHandout(
  { title, scenes, styles, mathematics, handoutStyles, palette },
  moduleFactories,
) {
  const host = document.body.appendChild(createElement("div", { class: "handout" }));
  // Closed, so that the deck's text and controls are in the document only once.
  const root = host.attachShadow({ mode: "closed" });
  root.append(createElement("style", {}, freezeStyles(handoutStyles.replaceAll(":root", ":host"))));
  const notice = root.appendChild(createElement("p", { class: "not-ready" }, NOT_READY_TEXT));
  const { globals, waitUntilDrawn } = trackDecodes();
  const components = createComponents(moduleFactories, styles, { ...STILL_GLOBALS, ...globals }, (css) =>
    freezeStyles(css + HIDDEN_CONTROLS_STYLE),
  );
  const contents = [];
  let preparation = null;
  let printRequest = null;

  function fitToPage(content) {
    const { clientWidth, clientHeight } = content.parentElement;
    const scale = Math.min(clientWidth / content.offsetWidth, clientHeight / content.offsetHeight);
    content.style.transform = `scale(${scale})`;
  }
  const observer = new ResizeObserver((entries) => entries.forEach(({ target }) => fitToPage(target)));

  function appendPage() {
    const index = contents.length;
    const { page, nodes, notesHtml } = scenes[index];
    const content = (contents[index] = createElement("div", { class: "content block" }));
    const footer = createElement(
      "footer",
      {},
      createElement("span", {}, title),
      `${index + 1} / ${scenes.length}`,
    );
    root.append(createElement("section", {}, createElement("div", { class: "frame" }, content), footer));
    nodes.forEach((node) => appendFigure(content, node, components));
    const appendText = (heading, html) =>
      content.append(
        createElement("aside", {}, createElement("h2", {}, heading), createMarkdownElement("div", html)),
      );
    if (notesHtml) appendText("Notes", notesHtml);
    const isLastOfPage = scenes.findLastIndex((scene) => scene.page === page) === index;
    if (isLastOfPage && mathematics[page]) appendText("The mathematics", mathematics[page]);
    observer.observe(content);
  }

  async function appendPages() {
    while (contents.length < scenes.length) {
      appendPage();
      await new Promise((resolve) => setTimeout(resolve));
    }
    await waitUntilDrawn();
    notice.remove();
    host.dataset.ready = "";
  }

  const prepareHandout = () => (preparation ??= appendPages());
  const printHandout = () => (printRequest ??= prepareHandout().then(() => ((printRequest = null), print())));

  applyTheme(host, palette);
  // The browser's menu prints at once, and a page cannot delay it.
  addEventListener("beforeprint", () => {
    while (contents.length < scenes.length) appendPage();
    contents.forEach(fitToPage);
    if (notice.isConnected) addEventListener("afterprint", printHandout, { once: true });
  });
  return { prepareHandout, printHandout };
}
