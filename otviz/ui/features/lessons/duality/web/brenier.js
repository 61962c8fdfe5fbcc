// The level sets of Brenier's potential on the source, beside a grid that its gradient carries to the target.
import { createSurface, drawText, strokePolyline } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { splitRows } from "../../../../../render/web/payload.js";
import { createClock } from "../../../../../render/web/player/clock.js";
import { SPEEDS, createControls } from "../../../../../render/web/player/controls.js";
import {
  computePlotArea,
  decodeRasters,
  drawPrimitives,
} from "../../../../../render/web/player/primitives.js";
import { clamp } from "../../../../../render/web/pointer.js";
import { applyTheme, formatCssColor, lerp, prefersReducedMotion } from "../../../../../render/web/theme.js";
import { createEditTracker, defineComponent } from "../../../../components/web/mount.js";
import { createPanel, drawArrow, drawKnob } from "./common.js";
import { createHandles } from "./handles.js";

const GRID_SPACING = 5; // in pixels of the image
const KEY_STEP = 0.025;
const VEIL_OPACITY = 0.55;

export const render = defineComponent((root, sendEvent) => {
  let [theme, solution, requestedId, plot] = [];
  let isVisible = true;
  let probe = [0.72, 0.42]; // in fractions of the image; it snaps to the nearest pixel with mass
  let probePixel = 0;
  const editTracker = createEditTracker();
  const clock = createClock(root, () => (isVisible || !clock.playing) && drawGridPanel());
  const controls = createControls(clock, (changes) => {
    const settings = { speed: clock.speed, bounce: clock.bounce, ...changes };
    configureClock(settings);
    editTracker.recordEdit(JSON.stringify(settings));
    sendEvent("settings", settings);
  });
  const potentialSurface = createSurface("The level sets of the potential on the source", drawFigure);
  const gridSurface = createSurface("A grid that the map warps", drawFigure);
  const handles = createHandles(potentialSurface.canvas, {
    drag: (_, [x, y]) => moveProbe((x - plot.left) / plot.width, (y - plot.top) / plot.height),
    step: (_, dx, dy) => moveProbe(probe[0] + KEY_STEP * dx, probe[1] + KEY_STEP * dy),
    end() {},
  });
  const hint = createElement("p", { class: "hint" });
  root.classList.add("duality", "player", "brenier");
  root.append(
    createElement(
      "div",
      { class: "panels" },
      createPanel("The potential φ", "its level sets", handles.node),
      createPanel("The map ∇φ", "a grid that it warps", gridSurface.canvas),
    ),
    createElement("div", { class: "bar" }, controls.node),
    hint,
  );
  new IntersectionObserver((entries) => (isVisible = entries.at(-1).isIntersecting)).observe(root);

  function configureClock({ speed, bounce }) {
    Object.assign(clock, { speed: SPEEDS.includes(speed) ? speed : 1, bounce: bounce !== false });
    controls.showSettings();
  }

  function moveProbe(x, y) {
    probe = [clamp(x), clamp(y)];
    probePixel = findNearestPixel(solution, probe);
    drawFigure();
  }

  /** Clears `surface` and draws the geodesic at `t` faintly. */
  function drawBackground({ begin }, t) {
    const [surface, { animation }] = [begin(), solution];
    drawPrimitives(surface, animation, animation.views[0].geodesic, { t, theme });
    surface.context.fillStyle = formatCssColor(theme.background, VEIL_OPACITY);
    surface.context.fillRect(0, 0, surface.width, surface.height);
    plot = computePlotArea(animation, surface);
    return surface.context;
  }

  const toCanvas = (pixel, t) => plot.toPixels(...getPosition(solution, pixel, t));

  function drawFigure() {
    if (!solution) return;
    const context = drawBackground(potentialSurface, 0);
    for (const levelSet of solution.levelSets) {
      const points = splitRows(levelSet, 2).map((point) => plot.toPixels(...point));
      strokePolyline(context, [...points, points[0]], formatCssColor(theme.foreground, 0.5), { width: 1 });
    }
    const [[x, y], center, end] = [
      toCanvas(probePixel, 0),
      plot.toPixels(...solution.center),
      toCanvas(probePixel, 1),
    ];
    // The arrow is centered on the dot, so that it stays on the canvas.
    const [dx, dy] = end.map((value, axis) => (value - center[axis]) / 2);
    drawGradient(context, theme, [x - dx, y - dy], [x + dx, y + dy]);
    drawKnob(context, theme, [x, y], 8, theme.source);
    handles.updateHandles([{ x, y, width: 44, height: 44, label: "The dot whose gradient is shown" }]);
    drawGridPanel();
  }

  function drawGridPanel() {
    const { t } = clock;
    if (!solution) return;
    controls.showTime(formatCssColor(theme.blend(t)));
    const context = drawBackground(gridSurface, t);
    traceGrid(context, solution, t, plot);
    context.strokeStyle = formatCssColor(theme.shade(theme.blend(t), 1));
    context.lineWidth = 1;
    context.stroke();
    const center = plot.toPixels(...solution.center);
    drawGradient(context, theme, center, toCanvas(probePixel, 1));
    drawKnob(context, theme, center, 4, theme.foreground);
    drawKnob(context, theme, toCanvas(probePixel, t), 7, theme.blend(t));
  }

  async function showSolution(nextSolution, dataId) {
    requestedId = dataId;
    await decodeRasters(nextSolution.animation);
    if (requestedId !== dataId) return;
    const isFirst = !solution;
    solution = nextSolution;
    root.dataset.clip = dataId;
    moveProbe(...probe);
    if (isFirst && prefersReducedMotion()) clock.seek(1);
    else if (isFirst) clock.play();
  }

  return (data) => {
    theme = applyTheme(root, data.palette);
    if (editTracker.isExternalChange(JSON.stringify(data.settings))) configureClock(data.settings);
    root.classList.toggle("pending", !data.solution);
    hint.textContent = data.solution ? "" : (data.problem ?? "Solving…");
    if (data.solution && data.dataId !== requestedId) showSolution(data.solution, data.dataId);
    controls.showTime(formatCssColor(theme.blend(clock.t)));
    drawFigure();
  };
});

/** The position of the pixel with flat index `pixel` at time `t`, or NaN if it has no mass. */
function getPosition({ shape: [height, width], pixelMap }, pixel, t) {
  return [
    lerp(((pixel % width) + 0.5) / width, pixelMap[2 * pixel], t),
    lerp((Math.floor(pixel / width) + 0.5) / height, pixelMap[2 * pixel + 1], t),
  ];
}

function findNearestPixel(solution, [x, y]) {
  let [nearestPixel, minDistance] = [0, Infinity];
  for (let pixel = 0; pixel < solution.pixelMap.length / 2; pixel++) {
    const position = getPosition(solution, pixel, 0);
    const distance = Math.hypot(position[0] - x, position[1] - y);
    if (distance < minDistance) [nearestPixel, minDistance] = [pixel, distance];
  }
  return nearestPixel;
}

/** Makes the grid's lines the current path. They are cut where there is no mass and where the map jumps. */
function traceGrid(context, solution, t, plot) {
  const [height, width] = solution.shape;
  const maxLength = (solution.maxStep * plot.width) / width;
  function traceLine(firstPixel, stride, count) {
    let previous = [NaN, NaN];
    for (let index = 0; index < count; index++) {
      const [x, y] = plot.toPixels(...getPosition(solution, firstPixel + index * stride, t));
      if (Math.hypot(x - previous[0], y - previous[1]) <= maxLength) context.lineTo(x, y);
      else if (!Number.isNaN(x)) context.moveTo(x, y);
      previous = [x, y];
    }
  }
  context.beginPath();
  const offset = Math.floor(GRID_SPACING / 2);
  for (let row = offset; row < height; row += GRID_SPACING) traceLine(row * width, 1, width);
  for (let column = offset; column < width; column += GRID_SPACING) traceLine(column, width, height);
}

function drawGradient(context, theme, start, end) {
  drawArrow(context, start, end, theme.page, 5, 10);
  drawArrow(context, start, end, theme.foreground, 2.5, 10);
  const length = Math.hypot(end[0] - start[0], end[1] - start[1]) || 1;
  const position = end.map((value, axis) => value + (22 * (value - start[axis])) / length);
  drawText(context, theme, "∇φ", position, { color: theme.foreground, size: 16, weight: 700 });
}
