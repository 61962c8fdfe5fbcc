// One scene of an exported deck. The figures are the app's own components, whose events go nowhere.
import { createElement } from "../../../../render/web/dom.js";

/** `components` maps a name to { render, styles }. `figure` comes from export.py. */
export function appendFigure(parent, figure, components) {
  const { key, children, html, component, data } = figure;
  const node = parent.appendChild(createElement("div", { class: children ? `block st-key-${key}` : "" }));
  if (children) children.forEach((child) => appendFigure(node, child, components));
  else if (!component)
    node.innerHTML = html; // built by the page, which has escaped users' text
  else {
    const parentElement = node.attachShadow({ mode: "open" });
    parentElement.append(createElement("style", {}, components[component].styles));
    components[component].render({ parentElement, data });
  }
}

/** Instantiates each module with `globals` in place of the window's, and passes its styles through `adaptStyles`. */
export function createComponents(moduleFactories, styles, globals = {}, adaptStyles = (css) => css) {
  return Object.fromEntries(
    Object.entries(moduleFactories).map(([name, createModule]) => [
      name,
      { render: createModule(globals).render, styles: adaptStyles(styles[name]) },
    ]),
  );
}
