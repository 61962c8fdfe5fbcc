// The weight controls: a drag handle for two to four inputs, sliders for more, or a read-only gallery.
import { createSurface, strokePolyline } from "../../../../render/web/canvas.js";
import { createElement, setPressed, createSlider } from "../../../../render/web/dom.js";
import { addArrowKeyListener, addDragListeners } from "../../../../render/web/pointer.js";
import { formatCssColor } from "../../../../render/web/theme.js";
import {
  CORNERS,
  CONTROL_HEIGHT,
  formatPercentage,
  computePosition,
  computeWeights,
} from "./weight_geometry.js";
import { drawInCell } from "./lattice.js";

const KEY_STEP = 0.02;
const THUMBNAIL_OFFSET = 0.125;
const SLIDER_MAX = 3; // equal weights are 1, so one weight can be tripled

/**
 * Returns { node, drawWeights(frame), drawInputs(drawThumbnail, { selected }) }; see `drawInput` for thumbnails.
 * `actions` has moveHandle(weights), setWeight(index, weight), releaseHandle(), selectInput(index) and requestRedraw().
 */
export function createWeightControl(entries, actions) {
  const thumbnails = entries.map(({ name, color }, index) => {
    const surface = createSurface(name, actions.requestRedraw);
    const onclick = () => actions.selectInput(index);
    const attributes = {
      type: "button",
      class: "thumbnail",
      title: `Edit ${name}`,
      "aria-label": `Edit ${name}`,
    };
    const node = createElement("button", { ...attributes, onclick }, surface.canvas);
    node.style.setProperty("--input-color", formatCssColor(color));
    return { node, surface, percentage: createElement("span", { class: "percentage" }) };
  });
  const control = (entries.length in CORNERS ? createHandle : createSliders)(entries, thumbnails, actions);
  return {
    node: control.node,
    drawWeights(frame) {
      thumbnails.forEach(
        ({ percentage }, index) => (percentage.textContent = formatPercentage(frame.fractions[index])),
      );
      control.drawWeights(frame);
    },
    drawInputs(drawThumbnail, { selected }) {
      thumbnails.forEach(({ node, surface }, index) => {
        setPressed(node, index === selected);
        drawThumbnail(surface.begin(), index);
      });
    },
  };
}

function createHandle(entries, thumbnails, actions) {
  const corners = CORNERS[entries.length];
  const surface = createSurface("Weights", actions.requestRedraw);
  const { canvas } = surface;
  let position = [0, 0];

  const moveHandle = (x, y) => actions.moveHandle(computeWeights(corners.length, x, y));
  const followPointer = ({ x, y }) => moveHandle(x, y * CONTROL_HEIGHT);
  addDragListeners(canvas, { start: followPointer, move: followPointer, end: actions.releaseHandle });
  addArrowKeyListener(
    canvas,
    (dx, dy) => moveHandle(position[0] + dx * KEY_STEP, position[1] + dy * KEY_STEP),
    actions.releaseHandle,
  );
  canvas.addEventListener("blur", actions.releaseHandle);

  const vertices = thumbnails.map(({ node, percentage }, index) => {
    const [x, y] = corners[index];
    const alignment = x === 0.5 ? "apex" : y > 0.5 ? "bottom" : "top";
    const { isUpload, shortName } = entries[index];
    const label = createElement(
      "div",
      { class: "vertex-label" },
      createElement("small", {}, isUpload ? shortName : ""),
      percentage,
    );
    const vertex = createElement("div", { class: `vertex ${alignment}` }, node, label);
    vertex.style.left = `${100 * (x + Math.sign(x - 0.5) * THUMBNAIL_OFFSET)}%`;
    vertex.style.top = `${(100 * (alignment === "apex" ? y - THUMBNAIL_OFFSET : Math.min(y, 0.675))) / CONTROL_HEIGHT}%`;
    return vertex;
  });

  function drawWeights({ fractions, userFractions, theme, color }) {
    const { context, width } = surface.begin();
    const traceCircle = ([x, y], radius) => {
      context.beginPath();
      context.arc(x * width, y * width, radius, 0, 2 * Math.PI);
    };
    const strokePolygon = (points, style, thickness) =>
      strokePolyline(
        context,
        [...points, points[0]].map(([x, y]) => [x * width, y * width]),
        style,
        { width: thickness },
      );
    const fillPath = (style) => Object.assign(context, { fillStyle: style }).fill();
    position = computePosition(fractions);
    strokePolygon(
      corners.length === 4 ? [0, 1, 3, 2].map((index) => corners[index]) : corners,
      formatCssColor(theme.line),
      3,
    );
    fillPath(formatCssColor(theme.background));
    corners.forEach((corner, index) => {
      strokePolygon(
        [corner, position],
        formatCssColor(entries[index].color, 0.25 + 0.6 * fractions[index]),
        1 + 7 * fractions[index],
      );
      traceCircle(corner, 4.5);
      fillPath(formatCssColor(entries[index].color));
    });
    traceCircle(computePosition(userFractions), 4);
    Object.assign(context, { strokeStyle: formatCssColor(theme.muted), lineWidth: 1.5 }).stroke();
    for (const [radius, style] of [
      [17, formatCssColor(color, 0.2)],
      [12, formatCssColor(theme.page)],
      [9.5, formatCssColor(color)],
    ]) {
      traceCircle(position, radius);
      fillPath(style);
    }
  }
  return { node: createElement("div", { class: "handle" }, canvas, ...vertices), drawWeights };
}

function createSliders(entries, thumbnails, actions) {
  let scale = 1; // weight per slider unit; constant during a drag
  const sliders = entries.map(({ name, color }, index) => {
    const range = { min: 0, max: SLIDER_MAX, step: "any", value: 1 };
    const onInput = (value) => actions.setWeight(index, Number((value * scale).toPrecision(3)));
    const node = createSlider(`Weight of ${name}`, range, onInput);
    node.addEventListener("change", actions.releaseHandle);
    node.addEventListener("pointerup", actions.releaseHandle);
    node.style.setProperty("--thumb", formatCssColor(color));
    return node;
  });
  const rows = thumbnails.map(({ node, percentage }, index) => {
    const { name, shortName } = entries[index];
    return createElement(
      "div",
      {},
      node,
      createElement("small", { title: name }, shortName),
      sliders[index],
      percentage,
    );
  });
  const computeScale = (weights) => Math.max(SLIDER_MAX, ...weights) / SLIDER_MAX;
  function drawWeights({ weights, fractions, isOverridden, isDragging }) {
    if (!isDragging) scale = computeScale(weights);
    const shown = isOverridden ? fractions.map((fraction) => fraction * fractions.length) : weights;
    const shownScale = isOverridden ? computeScale(shown) : scale;
    sliders.forEach((node, index) => (node.value = shown[index] / shownScale));
  }
  return { node: createElement("div", { class: "sliders" }, ...rows), drawWeights };
}

/** A grid of thumbnails, for inputs whose weights are fixed. */
export function createGallery(count, requestRedraw) {
  const surface = createSurface(`The ${count} inputs`, requestRedraw);
  const columnCount = Math.ceil(Math.sqrt(count));
  return {
    node: createElement("div", { class: "gallery" }, surface.canvas),
    drawWeights() {},
    drawInputs(drawThumbnail, { theme }) {
      const gallerySurface = surface.begin();
      const size = gallerySurface.width / columnCount;
      for (let index = 0; index < count; index++) {
        const corner = [(index % columnCount) * size, Math.floor(index / columnCount) * size];
        Object.assign(gallerySurface.context, { fillStyle: formatCssColor(theme.background) }).fillRect(
          ...corner,
          size - 2,
          size - 2,
        );
        drawInCell(gallerySurface, { corner, size: size - 2 }, (cell) => drawThumbnail(cell, index));
      }
    },
  };
}
