// What the lesson's figures share: their life cycle, panels, value labels and controls.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createButton, createElement, createSlider } from "../../../../../render/web/dom.js";
import { createClock } from "../../../../../render/web/player/clock.js";
import { createControls } from "../../../../../render/web/player/controls.js";
import { clamp } from "../../../../../render/web/pointer.js";
import { applyTheme, prefersReducedMotion } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { createProblemNotice, formatNumber, italicizeDistances } from "../../web/labels.js";
import { createSettings, hasServer } from "../../web/settings.js";

/**
 * `create(root, figure)` builds the elements and returns { updateLabels, drawFigure, getShownData? }, which are
 * called only once `figure.data` is set. `figure.setSelection(value)` changes `figure.selection`, the figure's one
 * setting, and `figure.commitSelection()` stores it.
 */
export function defineFigure(create) {
  return defineComponent((root, sendEvent) => {
    const settings = createSettings(sendEvent);
    const figure = {
      drawFigure: () => figure.data && view.drawFigure?.(),
      setSelection(selection) {
        figure.selection = selection;
        if (!figure.data) return;
        view.updateLabels();
        footnote.textContent = formatFootnote(view.getShownData?.() ?? figure.data);
        figure.drawFigure();
      },
      commitSelection: () => settings.applyChanges({ selection: figure.selection }),
    };
    const view = create(root, figure);
    const footnote = root.appendChild(createElement("p", { class: "muted footnote" }));
    const showProblem = createProblemNotice(root);
    return (data) => {
      figure.theme = applyTheme(root, data.palette);
      showProblem(data);
      if (data.isPending) root.lastChild.append(createElement("progress", { "aria-label": "Computing" }));
      figure.data = data.solverData ?? figure.data;
      figure.setSelection(settings.receiveData(data) ? settings.current.selection : figure.selection);
    };
  });
}

function formatFootnote({ source, target, unit, isReduced }) {
  const counts = `${source.masses.length} and ${target.masses.length} points`;
  const subject = isReduced ? `Every number is for your inputs reduced to ${counts}` : `Between ${counts}`;
  return `${subject}. Lengths are in ${unit}, and costs are squared lengths.`;
}

/** Returns a surface with `node`, which holds its heading, its canvas and `children`. */
export function createPanel(figure, title, caption, ...children) {
  const surface = createSurface(title, figure.drawFigure);
  const heading = createElement("h3", {}, title, " ", createElement("small", {}, caption));
  return { ...surface, node: createElement("div", {}, heading, surface.canvas, ...children) };
}

export function createPanelRow(...panels) {
  return createElement("div", { class: "panels" }, ...panels.map(({ node }) => node));
}

export function createOutput(label) {
  return createElement("output", { "aria-label": label, "aria-live": "off" });
}

export function formatDuration(seconds) {
  return seconds < 1 ? `${formatNumber(1000 * seconds, 2)}\u00a0ms` : `${formatNumber(seconds, 2)}\u00a0s`;
}

/** As a percentage of the exact value, unless that is 0. */
export function formatError({ error, relativeError }) {
  if (!error) return "0";
  const magnitude = formatNumber(Math.abs(relativeError === null ? error : 100 * relativeError), 2);
  return `${error > 0 ? "+" : "−"}${magnitude}${relativeError === null ? "" : "%"}`;
}

/** A value with its badge, error and time. `showValue(estimate)` takes a result of estimates.py. */
export function createEstimateLabel(name, { isExact = false } = {}) {
  const [output, detail] = [createOutput(name), createElement("div", { class: "muted" })];
  const mark = createElement("mark", {}, isExact ? "exact" : "approximate");
  const link = { href: "duality#exact", target: "_blank", title: "Why is it exact?" };
  const badge = isExact && hasServer() ? createElement("a", link, mark) : mark;
  const equation = createElement("span", { class: "equation" }, ...italicizeDistances(`${name} = `), output);
  return {
    node: createElement("div", { class: "estimate" }, equation, " ", badge, detail),
    showValue(estimate, converged = true) {
      output.textContent = formatNumber(estimate.value, 4);
      const error = isExact ? "For these points" : `Error ${formatError(estimate)}`;
      detail.textContent = `${converged ? error : "Not converged"}, in ${formatDuration(estimate.seconds)}`;
    },
  };
}

/**
 * A slider over `listValues()`, between two buttons, since a talk takes the arrow keys for its scenes.
 * `showValue(text)` moves it to `figure.selection`, and labels it.
 */
export function createStepper(figure, label, [lessLabel, moreLabel], listValues) {
  const selectIndex = (index) => figure.setSelection(listValues()[clamp(index, 0, listValues().length - 1)]);
  const slider = createSlider(label, { min: 0, max: 1, step: 1, value: 0 }, selectIndex);
  slider.addEventListener("change", figure.commitSelection);
  const createStepButton = (name, offset, icon) =>
    createButton(name, () => (selectIndex(slider.valueAsNumber + offset), figure.commitSelection()), icon);
  const output = createOutput(`${label} value`);
  const controls = [createStepButton(lessLabel, -1, "minus"), slider, createStepButton(moreLabel, 1, "plus")];
  return {
    node: createElement("div", { class: "stepper" }, label, ...controls, output),
    showValue(text) {
      slider.max = listValues().length - 1;
      slider.value = listValues().indexOf(figure.selection);
      slider.setAttribute("aria-valuetext", text);
      output.textContent = text;
    },
  };
}

/** A stepper over `figure.data.runs`. `getRun()` is the selected one. */
export function createBlurStepper(figure) {
  const listBlurs = () => figure.data.runs.map((run) => run.relativeBlur);
  const { node, showValue } = createStepper(figure, "Blur", ["Less blur", "More blur"], listBlurs);
  const getRun = () => figure.data.runs[listBlurs().indexOf(figure.selection)];
  return { node, getRun, showValue: () => showValue(formatNumber(getRun().blur)) };
}

/** A clock with controls. It rests at `stillTime` until `root` is first seen, and draws only while it is. */
export function createPlayback(root, figure, stillTime, clockSettings = {}) {
  let [isVisible, hasStarted] = [false, prefersReducedMotion()];
  const clock = createClock(root, () => {
    if (clock.playing && !isVisible) return;
    controls.showTime("var(--middle)");
    figure.drawFigure();
  });
  const updateSettings = (changes) => (Object.assign(clock, changes), controls.showSettings());
  const controls = createControls(clock, updateSettings);
  updateSettings(clockSettings);
  clock.seek(stillTime);
  new IntersectionObserver((entries) => {
    isVisible = entries.at(-1).isIntersecting;
    if (!isVisible || hasStarted) return;
    hasStarted = true;
    clock.seek(0);
    clock.play();
  }).observe(root);
  return { clock, node: createElement("div", { class: "player" }, controls.node) };
}
