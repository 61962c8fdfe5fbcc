// The elements, drawing functions and settings that the figures of the lesson share.
import { strokePolyline } from "../../../../../render/web/canvas.js";
import { createButton, createChoice, createElement } from "../../../../../render/web/dom.js";
import { formatCssColor, prefersReducedMotion } from "../../../../../render/web/theme.js";
import { createSettings, hasServer } from "../../web/settings.js";

export const computeSum = (values) => values.reduce((sum, value) => sum + value, 0);
export const areEqual = (first, second) => JSON.stringify(first) === JSON.stringify(second);
export const arePilesEqual = (first, second) =>
  areEqual([first.source, first.target], [second.source, second.target]);
export const formatInteger = (value) => `${value}`.replace("-", "−");

/** `createSettings` with a draft: `edit(changes)` holds them during a drag, and `commitChanges(changes)` stores them. */
export function createDraftSettings(sendEvent, onChange) {
  const stored = createSettings(sendEvent);
  let draft = {};
  return {
    receiveData: (data) => stored.receiveData({ revision: "exported", ...data }), // A file has no revisions.
    getValues: () => ({ ...stored.current, ...draft }),
    edit: (changes) => (Object.assign(draft, changes), onChange()),
    commitChanges(changes = {}) {
      const values = { ...stored.current, ...draft, ...changes };
      draft = {};
      if (!areEqual(values, stored.current)) stored.applyChanges(values);
      onChange();
    },
  };
}

/** `start()` calls `onFrame` until `getProgress()` has eased from 0 to 1. */
export function createTransition(durationMs, onFrame) {
  let [startTime, frameRequestId] = [-Infinity, 0];
  function getProgress() {
    const t = prefersReducedMotion() ? 1 : Math.min(1, (performance.now() - startTime) / durationMs);
    return t * t * (3 - 2 * t);
  }
  function runFrame() {
    frameRequestId = getProgress() < 1 ? requestAnimationFrame(runFrame) : 0;
    onFrame();
  }
  return {
    getProgress,
    startTransition() {
      startTime = performance.now();
      frameRequestId ||= requestAnimationFrame(runFrame);
    },
    finish: () => (startTime = -Infinity),
  };
}

/** `select(piles)` marks the example that equals `piles`, if any. */
export function createExampleChoice(examples, onChoose) {
  const names = Object.keys(examples);
  const options = names.map((value) => ({ value, label: value }));
  const { node, select } = createChoice("Piles", options, (name) => onChoose(examples[name]));
  node.hidden = !hasServer();
  return { node, select: (piles) => select(names.find((name) => arePilesEqual(examples[name], piles))) };
}

/** The buttons at the end of a toolbar. */
export function createActions(solveLabel, onSolve, onReset) {
  const solveButton = createButton(solveLabel, onSolve);
  solveButton.classList.add("primary");
  const resetButton = createButton("Start again", onReset, "restart");
  return createElement("div", { class: "actions align-end" }, resetButton, solveButton);
}

export function createPanel(title, subtitle, ...children) {
  const heading = createElement("h3", {}, `${title} `, createElement("small", {}, subtitle));
  return createElement("div", {}, heading, ...children);
}

/** `showStatus(text, isOptimal)` changes the text only if it differs, since a screen reader announces each change. */
export function createStatus() {
  const node = createElement("p", { class: "status", role: "status" });
  function showStatus(text, isOptimal = false) {
    if (node.textContent !== text) node.textContent = text;
    node.classList.toggle("optimal", isOptimal);
  }
  return { node, showStatus };
}

export function drawArrow(context, [startX, startY], [x, y], color, width, barbLength = 5 + 2 * width) {
  const angle = Math.atan2(y - startY, x - startX);
  const length = Math.min(barbLength, Math.hypot(x - startX, y - startY));
  const getBarb = (offset) => [x - length * Math.cos(angle + offset), y - length * Math.sin(angle + offset)];
  const style = formatCssColor(color);
  strokePolyline(
    context,
    [
      [startX, startY],
      [x, y],
    ],
    style,
    { width },
  );
  strokePolyline(context, [getBarb(-0.5), [x, y], getBarb(0.5)], style, { width });
}

/** A disc with a rim in the page's color. */
export function drawKnob(context, theme, [x, y], radius, color) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = formatCssColor(color);
  context.strokeStyle = formatCssColor(theme.page);
  context.lineWidth = 2;
  context.fill();
  context.stroke();
}
