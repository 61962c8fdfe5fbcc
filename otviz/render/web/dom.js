// Elements and buttons. Strings always become text, never markup.
import { createIcon } from "./icons.js";

const SLIDER_SLOP_PX = 10;

/** `createElement("p", { class: "hint", onclick }, "text", child)` */
export function createElement(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

/** Creates a button that shows the icon `iconName`, or `label` if there is none. */
export function createButton(label, onclick, iconName) {
  if (!iconName) return createElement("button", { type: "button", onclick }, label);
  const attributes = { type: "button", class: "icon", title: label, "aria-label": label, onclick };
  return createElement("button", attributes, createIcon(iconName));
}

/** Saves `content`, a string or bytes, as a file called `fileName`. */
export function downloadFileContent(content, fileName) {
  const href = URL.createObjectURL(new Blob([content]));
  createElement("a", { href, download: fileName }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

export function setPressed(node, pressed) {
  node.setAttribute("aria-pressed", String(pressed));
}

/** Creates a single-selection button group. `options` are { value, label, symbol? }. */
export function createChoice(label, options, onChoose) {
  const select = (selectedValue) =>
    buttons.forEach((node, index) => setPressed(node, options[index].value === selectedValue));
  const buttons = options.map(({ value, label, symbol }) =>
    createButton(label, () => (select(value), onChoose(value)), symbol),
  );
  const node = createElement("div", { class: "choice", role: "group", "aria-label": label }, ...buttons);
  return { node, select };
}

/** Creates a range input. A touch that scrolls the page does not change its value. */
export function createSlider(label, { min, max, step, value }, onInput) {
  const node = createElement("input", {
    type: "range",
    min,
    max,
    step,
    value,
    title: label,
    "aria-label": label,
  });
  let touch = null; // { x, value } of a touch that may become a scroll; Chromium moves the thumb on pointerdown
  function acceptTouch() {
    const hasChanged = touch && node.value !== touch.value;
    touch = null;
    if (hasChanged) onInput(node.valueAsNumber);
  }
  node.addEventListener("input", () => touch || onInput(node.valueAsNumber));
  node.addEventListener("pointerdown", ({ pointerType, clientX }) => {
    touch = pointerType === "touch" ? { x: clientX, value: node.value } : null;
  });
  node.addEventListener(
    "pointermove",
    ({ clientX }) => touch && Math.abs(clientX - touch.x) > SLIDER_SLOP_PX && acceptTouch(),
  );
  node.addEventListener("pointerup", acceptTouch);
  node.addEventListener("pointercancel", () => {
    if (touch) node.value = touch.value;
    touch = null;
  });
  return node;
}
