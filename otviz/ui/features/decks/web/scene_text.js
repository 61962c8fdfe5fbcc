// A scene's title and caption. They are a component because `st.html` removes MathML.
import { createElement } from "../../../../render/web/dom.js";
import { defineComponent } from "../../../components/web/mount.js";
import { createMarkdownElement } from "./markdown.js";

export const render = defineComponent((root) => {
  let shownKey = null;
  return ({ titleHtml, captionHtml, isTextOnly }) => {
    const key = JSON.stringify([titleHtml, captionHtml, isTextOnly]);
    if (key === shownKey) return; // A rerun keeps the selection and the focus.
    shownKey = key;
    root.replaceChildren(
      createElement(
        "div",
        { class: isTextOnly ? "otviz-scene text-only" : "otviz-scene" },
        titleHtml && createMarkdownElement("h1", titleHtml),
        createMarkdownElement("div", captionHtml),
      ),
    );
  };
});
