// Canvases that follow their CSS size and the device pixel ratio, and drawing functions for them.
import { createElement } from "./dom.js";
import { formatCssColor } from "./theme.js";

const surfaceHooks = new WeakMap();

/** Creates a canvas sized by CSS. `begin()` clears it and returns { context, width, height } in CSS pixels. */
export function createSurface(label, onResize) {
  const canvas = createElement("canvas", { role: "img", "aria-label": label });
  const context = canvas.getContext("2d");
  const hooks = { redraw: onResize, wrapContext: null };
  surfaceHooks.set(canvas, hooks);
  let [width, height] = [0, 0];
  new ResizeObserver(([{ contentRect }]) => {
    ({ width, height } = contentRect);
    onResize();
  }).observe(canvas);

  function begin() {
    const [pixelWidth, pixelHeight] = [width, height].map(
      (sideLength) => Math.round(sideLength * devicePixelRatio) || 1,
    );
    if (canvas.width !== pixelWidth || canvas.height !== pixelHeight) {
      [canvas.width, canvas.height] = [pixelWidth, pixelHeight];
    }
    // Returns to the state saved by the previous call, since Safari has no `reset` method before 17.2.
    context.restore();
    context.save();
    context.clearRect(0, 0, pixelWidth, pixelHeight);
    context.beginPath();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingQuality = "high";
    context.lineJoin = context.lineCap = "round";
    return { context: hooks.wrapContext?.(context) ?? context, width, height };
  }
  return { canvas, begin };
}

/** Redraws the surface of `canvas`, whose `begin()` meanwhile returns `wrapContext(context)`. */
export async function redrawWithContext(canvas, wrapContext) {
  const hooks = surfaceHooks.get(canvas);
  if (!hooks) return;
  hooks.wrapContext = wrapContext;
  await null; // The other surfaces of the figure, which `redraw` may draw too, are wrapped first.
  hooks.redraw();
  await new Promise(requestAnimationFrame); // Some figures draw in the next frame.
  hooks.wrapContext = null;
}

/** Returns a function `(intensities, colormap) => canvas` for 8-bit images. `colormap` maps 0..1 to [r, g, b]. */
export function createRaster(width, height) {
  const canvas = createElement("canvas", { width, height });
  const context = canvas.getContext("2d");
  const image = context.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const lookupTable = new Uint8ClampedArray(4 * 256).fill(255);
  const colors = new Uint32Array(lookupTable.buffer);
  return (intensities, colormap) => {
    for (let intensity = 0; intensity < 256; intensity++)
      lookupTable.set(colormap(intensity / 255), 4 * intensity);
    for (let index = 0; index < pixels.length; index++) pixels[index] = colors[intensities[index]];
    context.putImageData(image, 0, 0);
    return canvas;
  };
}

/** Fills discs given as [x, y, radius]. Those with a radius below 1.6 px are squares, which draw much faster. */
export function fillDots(context, dots, style) {
  context.fillStyle = style;
  for (const [x, y, radius] of dots) {
    if (radius < 1.6) {
      context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/** Returns the radius of a dot with area proportional to `mass`. That of `maxMass` is limited to 5% of `sideLength`. */
export function computeDotRadius(mass, sideLength, maxMass = mass) {
  return Math.max(1, Math.min(0.12, 0.05 / Math.sqrt(maxMass)) * Math.sqrt(mass) * sideLength);
}

/** Strokes a line through [x, y] `points`. It remains the current path, so that callers can fill it. */
export function strokePolyline(context, points, style, { width = 2, dash = [] } = {}) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  context.strokeStyle = style;
  context.lineWidth = width;
  context.setLineDash(dash);
  context.stroke();
  context.setLineDash([]);
}

/** Fills and outlines a curve of [x, y] points down to `baselineY`. */
export function fillCurve(context, points, baselineY, color) {
  strokePolyline(context, points, formatCssColor(color));
  context.lineTo(points.at(-1)[0], baselineY);
  context.lineTo(points[0][0], baselineY);
  context.fillStyle = formatCssColor(color, 0.55);
  context.fill();
}

/** Fills bars from `baselineY` to `tops`, which are [x, y] centers `step` apart. */
export function fillBars(context, tops, step, baselineY, color, opacity = 0.55) {
  const barWidth = step > 5 ? step - 1.5 : step;
  for (const [x, y] of tops) {
    context.fillStyle = formatCssColor(color, opacity);
    context.fillRect(x - barWidth / 2, y, barWidth, baselineY - y);
    context.fillStyle = formatCssColor(color);
    if (y !== baselineY) context.fillRect(x - barWidth / 2, y - 1, barWidth, 2);
  }
}

/** Draws `text`, vertically centered on `y`. */
export function drawText(context, theme, text, [x, y], options = {}) {
  const { color = theme.muted, size = 12, weight = 400, align = "center" } = options;
  context.font = `${weight} ${size}px ${theme.font}`;
  context.fillStyle = formatCssColor(color);
  context.textAlign = align;
  context.textBaseline = "middle";
  context.fillText(text, x, y);
  context.textAlign = "start";
}

/** Draws the tick labels of an `axis` from otviz/render/axes.py. `toPixels` maps a fraction of its range to [x, y]. */
export function drawTicks({ context, width }, theme, axis, toPixels, align = "center") {
  context.font = `12px ${theme.font}`;
  context.fillStyle = formatCssColor(theme.muted);
  context.textBaseline = "middle";
  let minLeft = -Infinity;
  for (const [fraction, label] of axis.ticks) {
    const [x, y] = toPixels(fraction);
    const labelWidth = context.measureText(label).width;
    const left = align === "left" ? x : Math.max(3, Math.min(x - labelWidth / 2, width - labelWidth - 3));
    if (align !== "left" && left < minLeft) continue;
    context.fillText(label, left, y);
    minLeft = left + labelWidth + 8;
  }
}

/** Draws grid lines and tick labels for two axes that span `surface`, with y pointing up. */
export function drawGraticule(surface, theme, [xAxis, yAxis]) {
  const { context, width, height } = surface;
  context.fillStyle = formatCssColor(theme.line, 0.6);
  for (const [fraction] of xAxis.ticks) context.fillRect(Math.round(fraction * width), 0, 1, height);
  for (const [fraction] of yAxis.ticks) context.fillRect(0, Math.round((1 - fraction) * height), width, 1);
  const dropEdgeTicks = ({ ticks }) => ({
    ticks: ticks.filter(([fraction]) => fraction > 0.09 && fraction < 0.96),
  });
  drawTicks(surface, theme, dropEdgeTicks(xAxis), (fraction) => [fraction * width, height - 9]);
  drawTicks(surface, theme, dropEdgeTicks(yAxis), (fraction) => [5, (1 - fraction) * height], "left");
}
