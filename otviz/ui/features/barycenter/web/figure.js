// The barycenter beside the mean, at weights that the user or the autoplay sets. Animation needs no server.
import { createSurface } from "../../../../render/web/canvas.js";
import { createButton, createChoice, createElement } from "../../../../render/web/dom.js";
import { applyTheme, prefersReducedMotion } from "../../../../render/web/theme.js";
import { createCaption } from "./caption.js";
import { decodeFigureData, drawPanels, drawInput, createFrame } from "./figure_data.js";
import { roundFractions, areFractionsEqual, normalizeWeights } from "./weight_geometry.js";
import { computeLatticeCells } from "./lattice.js";
import { createAutoplay } from "./autoplay.js";
import { createGallery, createWeightControl } from "./weights.js";

const TITLES = ["Wasserstein barycenter", "Euclidean mean"];
const VIEWS = [
  { value: "one", label: "One average" },
  { value: "sheet", label: "Sheet" },
];

/** `notify(name, value)` reports changes of "weights", "paused", "view", "autoplay" and "select". */
export function createBarycenterFigure(root, palette, notify) {
  // Only an edit changes `weights`. Pausing, or opening a lattice cell, shows `paused` in their place.
  const settings = { weights: [], paused: null, view: "one", autoplay: false };
  let theme = applyTheme(root, palette);
  let figure = { data: {} };
  let loading = Promise.resolve();
  let autoplayFractions = null; // the animated fractions, or null while the user's weights are shown
  let isDragging = false;
  let isMotionAllowed = !prefersReducedMotion();
  let control = null;
  let frameRequestId = 0;
  let inputsAreStale = true;

  const requestRedraw = () => (frameRequestId ||= requestAnimationFrame(drawFigure));
  const redrawAll = () => ((inputsAreStale = true), requestRedraw());
  const isLatticeView = () =>
    settings.view === "sheet" && Boolean(figure.data.lattice) && !figure.data.isMenuOpen;
  const isPlaying = () => settings.autoplay && isMotionAllowed && !isLatticeView() && !settings.paused;
  const canPreview = () => !figure.data.error && Boolean(figure.references || figure.renderer?.isAlwaysExact);
  const autoplay = createAutoplay(
    root,
    () => isPlaying() && !isDragging && !figure.data.isMenuOpen && canPreview(),
    (fractions) => ((autoplayFractions = fractions), drawFigure()),
  );
  const actions = {
    moveHandle(weights) {
      if (isLatticeView()) changeSetting("view", "one");
      [settings.weights, autoplayFractions, isDragging] = [weights, null, true];
      requestRedraw();
    },
    setWeight: (index, weight) => actions.moveHandle(settings.weights.with(index, weight)),
    releaseHandle() {
      if (!isDragging) return;
      isDragging = false;
      showUserWeights(true);
      notify("weights", settings.weights);
      setPaused(null);
    },
    selectInput: (index) => (showUserWeights(true), notify("select", index)),
    requestRedraw: redrawAll,
  };
  const commitWeights = (weights) => (actions.moveHandle(weights), actions.releaseHandle());

  const surfaces = TITLES.map((title) => createSurface(`The ${title}`, requestRedraw));
  const caption = createCaption();
  const status = createElement("p", { class: "status" });
  const sidebar = createElement("div", { class: "sidebar" });
  const viewChoice = createChoice("View", VIEWS, (view) => changeSetting("view", view));
  const playButton = createButton("Tour the weights", startAutoplay, "play");
  const pauseButton = createButton("Stop here", stopAutoplay, "pause");
  const equalWeightsButton = createButton("Equal weights", () =>
    commitWeights(settings.weights.map(() => 1)),
  );
  const resetButton = createButton("Back to your weights", () => (setPaused(null), showUserWeights(true)));
  const buttons = [playButton, pauseButton, resetButton, equalWeightsButton];
  const tools = createElement("div", { class: "tools" }, ...buttons, viewChoice.node);
  for (const node of [playButton, pauseButton]) node.classList.add("main");
  const createPanel = (index, subtitle, ...overlays) => {
    const heading = createElement(
      "figcaption",
      {},
      createElement("b", {}, TITLES[index]),
      createElement("span", {}, subtitle),
    );
    const canvasFrame = createElement("div", { class: "canvas-frame" }, surfaces[index].canvas, ...overlays);
    return createElement("figure", {}, heading, canvasFrame, caption.objectives[index]);
  };
  const panels = [createPanel(0, "averages places", status), createPanel(1, "averages amounts")];
  const bar = createElement("div", { class: "bar" }, tools, caption.detail);
  root.classList.add("otviz", "player", "barycenter");
  root.append(
    createElement(
      "div",
      { class: "layout" },
      sidebar,
      createElement("div", { class: "panels" }, ...panels),
      bar,
    ),
  );

  for (const { canvas } of surfaces) {
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const containsClick = ({ corner: [x, y], size }) =>
        [offsetX - x, offsetY - y].every((offset) => offset >= 0 && offset < size);
      const cell =
        isLatticeView() && computeLatticeCells(figure.data.lattice, canvas.clientWidth).find(containsClick);
      if (!cell) return;
      changeSetting("view", "one");
      pauseAt(cell.fractions);
    });
  }

  // Dispatched by the space bar in presentation mode.
  addEventListener("otviz-pause", function toggleAutoplay() {
    if (!root.isConnected) removeEventListener("otviz-pause", toggleAutoplay);
    else if (!tools.hidden) (isPlaying() ? pauseButton : playButton).click();
  });

  function showUserWeights(isUserAction) {
    autoplayFractions = null;
    autoplay.restartAutoplay(normalizeWeights(settings.weights), isUserAction);
    autoplay.requestFrame();
    requestRedraw();
  }

  function changeSetting(name, value) {
    updateSetting(name, value);
    showUserWeights(false);
  }

  function updateSetting(name, value) {
    if (JSON.stringify(value) === JSON.stringify(settings[name])) return;
    settings[name] = value;
    notify(name, value);
    requestRedraw();
  }

  function setPaused(fractions) {
    updateSetting("paused", fractions);
  }

  function pauseAt(fractions) {
    const isAtUserWeights = areFractionsEqual(fractions, normalizeWeights(settings.weights));
    autoplayFractions = null;
    setPaused(isAtUserWeights ? null : roundFractions(fractions));
    updateSetting("autoplay", false);
    requestRedraw();
  }

  function startAutoplay() {
    isMotionAllowed = true;
    if (isLatticeView()) changeSetting("view", "one");
    autoplayFractions = normalizeWeights(settings.paused ?? settings.weights);
    setPaused(null);
    updateSetting("autoplay", true);
    autoplay.resumeFrom(autoplayFractions);
    requestRedraw();
    pauseButton.hidden = false;
    pauseButton.focus();
  }

  function stopAutoplay() {
    pauseAt(autoplayFractions ?? normalizeWeights(settings.weights));
    playButton.hidden = false;
    playButton.focus();
  }

  function drawFigure() {
    frameRequestId = 0;
    const { data, renderer, solution } = figure;
    const userFractions = normalizeWeights(settings.weights);
    const paused =
      !isDragging && settings.paused?.length === userFractions.length
        ? normalizeWeights(settings.paused)
        : null;
    const overrideFractions = autoplayFractions ?? paused;
    const fractions = overrideFractions ?? userFractions;
    resetButton.hidden = !paused;
    [playButton.hidden, pauseButton.hidden] = [isPlaying(), !isPlaying()];
    viewChoice.select(settings.view);
    root.classList.toggle("lattice", isLatticeView());
    if (fractions.length === data.entries?.length) {
      const controlState = {
        userFractions,
        weights: settings.weights,
        isOverridden: Boolean(overrideFractions),
        isDragging,
      };
      control.drawWeights({ ...createFrame(figure, theme, fractions), ...controlState });
    }
    const drawThumbnail = (surface, index) => drawInput(figure, theme, surface, index);
    if (inputsAreStale) control?.drawInputs(drawThumbnail, { theme, selected: data.selected });
    inputsAreStale = false;
    status.hidden = Boolean(data.error) || renderer?.inputs.length !== fractions.length;
    if (status.hidden) return;
    const isSolved = drawPanels(
      figure,
      theme,
      surfaces.map(({ begin }) => begin()),
      isLatticeView() ? null : fractions,
    );
    const isCurrent = Boolean(solution) && areFractionsEqual(solution.fractions, fractions);
    const isWaiting = isLatticeView() || !(solution || autoplayFractions || isDragging);
    let statusText = figure.references ? `Preview${isWaiting ? ", solving…" : ""}` : "Solving…";
    if (isSolved) statusText = isLatticeView() ? "All solved" : "Solved";
    if (isCurrent && !isLatticeView() && !data.solution.converged) statusText = "Not converged";
    if (status.textContent !== statusText) status.textContent = statusText;
    root.dataset.status = isSolved ? "solved" : "preview";
    root.classList.toggle("stale", !isCurrent || isLatticeView());
  }

  async function applyData(data, changedSettings) {
    const decoded = await decodeFigureData(data, figure, palette);
    if (!control || computeControlKey(data) !== computeControlKey(figure.data)) {
      const count = data.inputData?.inputs.length ?? 0;
      control = data.entries ? createWeightControl(data.entries, actions) : createGallery(count, redrawAll);
      sidebar.replaceChildren(control.node);
    }
    const isFirst = !figure.data.inputsId;
    const isKindChanged = data.inputData?.kind !== figure.data.inputData?.kind;
    const isEdited = data.inputsId !== figure.data.inputsId;
    const isMenuToggled = data.isMenuOpen !== figure.data.isMenuOpen;
    figure = decoded;
    Object.assign(settings, changedSettings);
    theme = applyTheme(root, palette);
    root.classList.toggle("idle", Boolean(data.error));
    root.classList.toggle("lines", data.inputData?.kind === "line");
    root.classList.toggle("no-sidebar", !data.entries && !data.gallery);
    Object.assign(root.dataset, { clip: data.inputsId, preview: data.preview?.isFinal ? "final" : "coarse" });
    tools.hidden = !data.entries;
    viewChoice.node.hidden = !data.lattice;
    caption.updateCaption(data);
    if (isEdited || Object.keys(changedSettings).length)
      showUserWeights(!isFirst && !isKindChanged && !changedSettings.autoplay);
    else if (isMenuToggled) showUserWeights(true);
    autoplay.requestFrame();
    redrawAll();
  }

  /** `changedSettings` holds the settings that were changed outside this figure. */
  return {
    updateFigure: (data, changedSettings) =>
      (loading = loading.finally(() => applyData(data, changedSettings))),
  };
}

/** Returns a key that changes when the weight control must be rebuilt. */
function computeControlKey({ entries, inputData }) {
  return JSON.stringify(
    entries?.map(({ name, shortName, color }) => [name, shortName, color]) ?? inputData?.inputs.length,
  );
}
