// The icons of the deck's controls, on the 20 by 20 grid of render/web/icons.js.
import { createElement } from "../../../../render/web/dom.js";
import { createIcon } from "../../../../render/web/icons.js";

const PATHS = {
  share: "M8.5 11.5l3-3M7 9l-2.3 2.3a2.8 2.8 0 004 4L11 13M13 11l2.3-2.3a2.8 2.8 0 00-4-4L9 7",
  deck: "M3 7h11v9H3zM6 4h11v9",
  present: "M3 4h14v9.5H3zM10 13.5V17M7 17h6M8.7 6.8v4l3.3-2z",
  add: "M10 4v12M4 10h12",
  up: "M5.5 12L10 7.5l4.5 4.5",
  down: "M5.5 8l4.5 4.5L14.5 8",
  left: "M12 5l-5 5 5 5",
  right: "M8 5l5 5-5 5",
  close: "M5 5l10 10M15 5L5 15",
  notes: "M4 5.5h12M4 10h12M4 14.5h7",
  print: "M6 7.5v-4h8v4M6 14H3.5V7.5h13V14H14M6 11.5h8v5H6z",
  full: "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
};

/** A button with an icon, and with `hasVisibleLabel` its `label` too. */
export function createIconButton(label, onclick, name, hasVisibleLabel = false) {
  const icon = createIcon(name in PATHS ? "undo" : name);
  if (name in PATHS) icon.firstChild.setAttribute("d", PATHS[name]);
  const attributes = {
    type: "button",
    class: hasVisibleLabel ? "labeled" : "icon",
    title: label,
    "aria-label": label,
  };
  return createElement(
    "button",
    { ...attributes, onclick },
    icon,
    hasVisibleLabel ? createElement("span", {}, label) : "",
  );
}
