// Draws the primitives of otviz/render/primitives.py. otviz/render/raster/canvas.py is Pillow's equivalent.
import { createRaster, drawTicks, fillCurve, fillDots } from "../canvas.js";
import { decodeImage, inflate } from "../payload.js";
import { clamp } from "../pointer.js";
import { formatCssColor, lerp } from "../theme.js";

// The decoded form of each raster's bytes. Primitives that share bytes share the entry.
const decodedData = new WeakMap();
const scalarRasterBuffers = new WeakMap();
const MAX_LEVEL = 65535;

/** Decodes the rasters of `animation`. It must resolve before the animation is drawn. */
export async function decodeRasters(animation) {
  const decoders = new Map();
  for (const primitive of animation.views.flatMap((view) => [...view.geodesic, ...view.mixture])) {
    if (primitive.$type === "ScalarRaster") decoders.set(primitive.frames, inflate);
    if (primitive.$type === "ColorRaster")
      primitive.keyframes.forEach((bytes) => decoders.set(bytes, decodeImage));
  }
  await Promise.all(
    Array.from(decoders, async ([bytes, decode]) => decodedData.set(bytes, await decode(bytes))),
  );
}

/** Returns the plot area of `animation` in a panel of the given size. `toPixels(x, y)` maps positions to it. */
export function computePlotArea(animation, panel) {
  const [paddingLeft, paddingTop, paddingRight, paddingBottom] = animation.padding_px;
  const [maxWidth, maxHeight] = [
    panel.width - paddingLeft - paddingRight,
    panel.height - paddingTop - paddingBottom,
  ];
  const ratio = animation.aspect_ratio;
  const [width, height] = animation.preserves_aspect_ratio
    ? [Math.min(maxWidth, maxHeight * ratio), Math.min(maxHeight, maxWidth / ratio)]
    : [maxWidth, maxHeight];
  const [left, top] = [paddingLeft + (maxWidth - width) / 2, paddingTop + (maxHeight - height) / 2];
  return { left, top, width, height, toPixels: (x, y) => [left + x * width, top + y * height] };
}

/** Draws `primitives` at time `t`. If `pointIndices` is given, only those rows of each Points are drawn. */
export function drawPrimitives(surface, animation, primitives, { t, theme, pointIndices }) {
  const plot = computePlotArea(animation, surface);
  const blend = theme.blend(lerp(...animation.blend_range, t));
  const colors = { ...theme, blend, highlight: theme.shade(blend, 0.9) };
  for (const primitive of primitives) {
    if (t < primitive.time_range[0] || t > primitive.time_range[1]) continue;
    const [color, opacity] = [colors[primitive.color], lerp(...primitive.opacity, t)];
    const style = formatCssColor(color, opacity);
    DRAW_FUNCTIONS[primitive.$type](primitive, {
      ...surface,
      plot,
      t,
      theme,
      color,
      opacity,
      style,
      pointIndices,
    });
    surface.context.globalAlpha = 1;
  }
}

const DRAW_FUNCTIONS = {
  Fill: drawFill,
  ColorRaster: drawColorRaster,
  ScalarRaster: drawScalarRaster,
  Points: drawPoints,
  Segments: drawSegments,
  Area: drawArea,
  Axis: drawAxis,
};

function drawFill(_, { context, width, height, style }) {
  context.fillStyle = style;
  context.fillRect(0, 0, width, height);
}

function drawColorRaster({ keyframes }, { context, plot, t }) {
  const [previous, next, fraction] = selectKeyframes(keyframes, t);
  drawImage(context, decodedData.get(previous), plot);
  context.globalAlpha = fraction;
  drawImage(context, decodedData.get(next), plot);
}

function drawScalarRaster(
  { frames, shape: [height, width], gamma, keyframes },
  { context, plot, t, theme, color },
) {
  const pixelCount = width * height;
  if (!scalarRasterBuffers.has(frames)) {
    scalarRasterBuffers.set(frames, {
      values: Float32Array.from(
        { length: 256 },
        (_, intensity) => MAX_LEVEL * (intensity / 255) ** (1 / gamma),
      ),
      levelIntensities: new Uint8Array(MAX_LEVEL + 1).map(
        (_, level) => 255 * (level / MAX_LEVEL) ** gamma + 0.5,
      ),
      intensities: new Uint8Array(pixelCount),
      renderImage: createRaster(width, height),
    });
  }
  const buffers = scalarRasterBuffers.get(frames);
  const { intensities, renderImage } = buffers;
  const [previous, next, fraction] = selectKeyframes(keyframes, t);
  const getFrame = (index) => decodedData.get(frames).subarray(index * pixelCount, (index + 1) * pixelCount);
  interpolateIntensities(getFrame(previous), getFrame(next), fraction, buffers);
  drawImage(
    context,
    renderImage(intensities, (intensity) => theme.shade(color, intensity)),
    plot,
  );
}

/** The interpolation is linear in the values, not in the intensities. Tables replace a power for each pixel. */
function interpolateIntensities(previous, next, fraction, { values, levelIntensities, intensities }) {
  intensities.set(previous);
  for (let index = 0; index < previous.length; index++) {
    const from = previous[index];
    const to = next[index];
    if (from !== to)
      intensities[index] =
        levelIntensities[(values[from] + fraction * (values[to] - values[from]) + 0.5) | 0];
  }
}

function drawPoints({ start, end, radii, radius_range_px: [minRadius, maxRadius], rgb }, drawing) {
  const { context, plot, t, style, opacity, pointIndices } = drawing;
  const createDot = (index) => [
    plot.left + plot.width * lerp(start[2 * index], end[2 * index], t),
    plot.top + plot.height * lerp(start[2 * index + 1], end[2 * index + 1], t),
    clamp(getBroadcastValue(radii, index) * Math.max(plot.width, plot.height), minRadius, maxRadius),
  ];
  const indices = pointIndices ?? Array.from({ length: start.length / 2 }, (_, index) => index);
  if (!rgb) return fillDots(context, indices.map(createDot), style);
  context.globalAlpha = opacity;
  const getChannel = (offset) => Math.round(lerp(rgb[0][offset], rgb[1][offset], t));
  for (const index of indices) {
    const color = `rgb(${getChannel(3 * index)},${getChannel(3 * index + 1)},${getChannel(3 * index + 2)})`;
    fillDots(context, [createDot(index)], color);
  }
}

function drawSegments({ start, end, widths_px: widths }, { context, plot, style }) {
  context.strokeStyle = style;
  for (let index = 0; index < start.length / 2; index++) {
    context.lineWidth = getBroadcastValue(widths, index);
    context.beginPath();
    context.moveTo(...plot.toPixels(start[2 * index], start[2 * index + 1]));
    context.lineTo(...plot.toPixels(end[2 * index], end[2 * index + 1]));
    context.stroke();
  }
}

function drawArea({ terms, column_count: columnCount }, { context, plot, t, color, opacity }) {
  const heights = new Float64Array(columnCount);
  for (const { start, end, areas, weight } of terms) {
    const scale = columnCount * lerp(...weight, t);
    areas.forEach((area, index) => {
      const left = clamp(columnCount * lerp(start[2 * index], end[2 * index], t), 0, columnCount - 1e-6);
      const right = Math.max(columnCount * lerp(start[2 * index + 1], end[2 * index + 1], t), left + 1e-6);
      for (let column = Math.floor(left); column < Math.min(right, columnCount); column++) {
        const overlap = Math.min(right, column + 1) - Math.max(left, column);
        heights[column] += (scale * area * overlap) / (right - left);
      }
    });
  }
  const outline = Array.from(heights, (height, column) =>
    plot.toPixels((column + 0.5) / columnCount, 1 - height),
  );
  context.globalAlpha = opacity;
  fillCurve(context, outline, plot.top + plot.height, color);
}

function drawAxis({ direction, grid_lines: gridLines, labels, label_offset_px: offset }, drawing) {
  const { context, plot, theme, style } = drawing;
  const isHorizontal = direction === "x";
  context.fillStyle = style;
  for (const value of gridLines) {
    const [x, y] = plot.toPixels(value, value).map(Math.round);
    if (isHorizontal) context.fillRect(x, plot.top, 1, plot.height);
    else context.fillRect(plot.left, y, plot.width, 1);
  }
  const getLabelPosition = (value) => {
    const [x, y] = plot.toPixels(value, value);
    return isHorizontal ? [x, plot.top + plot.height + offset] : [plot.left + offset, y];
  };
  drawTicks(drawing, theme, { ticks: labels }, getLabelPosition, isHorizontal ? "center" : "left");
}

function drawImage(context, image, { left, top, width, height }) {
  // Near its own size, bilinear filtering looks the same and is several times faster without a GPU.
  const scale = (width * devicePixelRatio) / image.width;
  context.imageSmoothingQuality = scale > 0.55 && scale < 2.2 ? "low" : "high";
  context.drawImage(image, left, top, width, height);
}

/** Returns the two `keyframes` around `t`, and the weight of the second. */
function selectKeyframes(keyframes, t) {
  const position = t * (keyframes.length - 1);
  const index = Math.min(keyframes.length - 2, Math.floor(position));
  return [keyframes[index], keyframes[index + 1], position - index];
}

function getBroadcastValue(values, index) {
  return typeof values === "number" ? values : values[index];
}
