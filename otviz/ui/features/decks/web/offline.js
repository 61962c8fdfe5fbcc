// Plays an exported deck.
import { createElement } from "../../../../render/web/dom.js";
import { applyTheme } from "../../../../render/web/theme.js";
import { createHandout } from "./handout.js";
import { createMarkdownElement } from "./markdown.js";
import { appendFigure, createComponents } from "./scene_view.js";
import { createTalkControls } from "./talk.js";

// A phone has little memory for canvases, so it draws a longer deck for paper only on request.
const MAX_PHONE_SCENE_COUNT = 12;

export function start(root, deck, moduleFactories) {
  const { scenes, styles, mathematics, palette } = deck;
  const components = createComponents(moduleFactories, styles);
  const { prepareHandout, printHandout } = createHandout(deck, moduleFactories);
  const talk = createTalkControls((index) => (location.hash = index + 1), {
    findFigure: () => root,
    onPrint: printHandout,
  });
  const controls = document.body.appendChild(createElement("div", { class: "otviz" }, talk.node));

  function showScene() {
    const index = Math.min(Math.max(parseInt(location.hash.slice(1)) || 1, 1), scenes.length) - 1;
    const { page, nodes } = scenes[index];
    root.dataset.page = page;
    document.documentElement.toggleAttribute("data-presenting", true);
    applyTheme(document.body, palette);
    applyTheme(controls, palette);
    root.replaceChildren();
    nodes.forEach((node) => appendFigure(root, node, components));
    if (mathematics[page]) {
      const summary = createElement("summary", {}, "The mathematics");
      root.append(createElement("details", {}, summary, createMarkdownElement("div", mathematics[page])));
    }
    scrollTo(0, 0);
    talk.showScene(scenes, index);
  }

  addEventListener("keydown", (event) => {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault(); // The browser's own shortcut would not wait for the figures.
    printHandout();
  });
  addEventListener("hashchange", showScene);
  // Printing switches to the light scheme, and that must not rebuild the scene.
  matchMedia("(prefers-color-scheme: dark)").addEventListener(
    "change",
    () => matchMedia("print").matches || showScene(),
  );
  showScene();
  const isTooLarge = matchMedia("(pointer: coarse)").matches && scenes.length > MAX_PHONE_SCENE_COUNT;
  if (!isTooLarge) setTimeout(prepareHandout);
}
