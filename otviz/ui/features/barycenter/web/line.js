// Draws the barycenter and the mean in 1D, from kinds/line.py: densities above, quantile functions below.
import { drawTicks, fillCurve, fillDots, strokePolyline } from "../../../../render/web/canvas.js";
import { formatCssColor, lerp } from "../../../../render/web/theme.js";
import { computeWeightedSum } from "./weight_geometry.js";

const COLUMN_COUNT = 400;
const CONNECTOR_LEVELS = [0.1, 0.3, 0.5, 0.7, 0.9];
const LEVEL_AXIS = { ticks: [0, 0.25, 0.5, 0.75, 1].map((level) => [level, `${100 * level}%`]) };

export function createLineRenderer({ axis, levels, inputs }) {
  /** Returns the CDF at each column edge, given the positions `outline` at `levels`. */
  function computeCdf(outline) {
    let next = 0;
    return Float64Array.from({ length: COLUMN_COUNT + 1 }, (_, edge) => {
      const x = edge / COLUMN_COUNT;
      while (next < outline.length && outline[next] <= x) next++;
      if (next === 0 || next === outline.length) return Math.sign(next);
      return lerp(
        levels[next - 1],
        levels[next],
        (x - outline[next - 1]) / (outline[next] - outline[next - 1]),
      );
    });
  }
  const computeMasses = (cdf) => Array.from(cdf.subarray(1), (total, index) => total - cdf[index]);
  const [outlines, quantiles] = ["outline", "quantiles"].map((name) => inputs.map((input) => input[name]));
  const cdfs = outlines.map(computeCdf);
  const densities = cdfs.map(computeMasses);
  const maxMass = Math.max(...densities.map((masses) => Math.max(...masses)));
  const createCurve = (values) =>
    Array.from(values, (value, index) => [(index + 0.5) / values.length, value]);

  function drawDensities(surface, { theme, color, colors }, masses) {
    const { context, width, height, isSmall } = surface;
    const [margin, top, baseline] = isSmall
      ? [3, 0.15 * height, 0.85 * height]
      : [14, 26, 0.42 * height - 14];
    const toPixelX = (position) => lerp(margin, width - margin, position);
    const toPixels = (values) =>
      createCurve(values).map(([position, mass]) => [
        toPixelX(position),
        lerp(baseline, top, mass / maxMass),
      ]);
    context.globalAlpha = 0.28;
    if (!isSmall)
      densities.forEach((values, index) => fillCurve(context, toPixels(values), baseline, colors[index]));
    context.globalAlpha = 1;
    fillCurve(context, toPixels(masses), baseline, color);
    context.fillStyle = formatCssColor(theme.line);
    context.fillRect(margin - 1, baseline - 1, width - 2 * margin + 2, 2);
    if (isSmall) return;
    drawTicks(surface, theme, axis, (position) => [toPixelX(position), baseline + 14]);
    drawTicks(surface, theme, { ticks: [[0, "Density"]] }, () => [margin, 15], "left");
  }

  /** `curve` holds [level, position] pairs. Each connector joins a point of `curve` to the points it averages. */
  function drawQuantiles(surface, { theme, color, colors }, curve, connectors, title) {
    const { context, width, height } = surface;
    const [left, top, bottom] = [width < 260 ? 14 : 48, 0.42 * height + 40, height - 26];
    const toPixels = ([level, position]) => [lerp(left, width - 14, level), lerp(bottom, top, position)];
    const strokeCurve = (points, style, thickness) =>
      strokePolyline(context, points.map(toPixels), style, { width: thickness });
    for (const [position] of axis.ticks)
      strokeCurve(
        [
          [0, position],
          [1, position],
        ],
        formatCssColor(theme.line, 0.7),
        1,
      );
    if (left > 14) drawTicks(surface, theme, axis, (position) => [12, toPixels([0, position])[1]], "left");
    drawTicks(surface, theme, LEVEL_AXIS, (level) => [toPixels([level, 0])[0], bottom + 14]);
    const heading = width < 260 ? "Quantiles" : `Quantile functions: ${title}`;
    drawTicks(surface, theme, { ticks: [[0, heading]] }, () => [14, top - 16], "left");
    quantiles.forEach((values, index) =>
      strokeCurve(createCurve(values), formatCssColor(colors[index], 0.7), 1.5),
    );
    for (const connector of connectors) strokeCurve(connector, formatCssColor(theme.muted, 0.6), 1);
    strokeCurve(curve, formatCssColor(color), 3.5);
    for (const connector of connectors) {
      connector.forEach((point, index) => {
        fillDots(
          context,
          [[...toPixels(point), index ? 2.6 : 4.5]],
          formatCssColor(index ? colors[index - 1] : color),
        );
      });
    }
  }

  return {
    inputs,
    isAlwaysExact: true,
    decodeDistribution: (encoded) => encoded,
    drawDistribution(surface, frame) {
      drawDensities(surface, frame, computeMasses(computeCdf(computeWeightedSum(outlines, frame.fractions))));
      if (surface.isSmall) return;
      const mean = computeWeightedSum(quantiles, frame.fractions);
      const createConnector = (level) =>
        [mean, ...quantiles].map((values) => [level, values[Math.floor(level * values.length)]]);
      drawQuantiles(
        surface,
        frame,
        createCurve(mean),
        CONNECTOR_LEVELS.map(createConnector),
        "their heights are averaged",
      );
    },
    drawMean(surface, frame) {
      const mean = computeWeightedSum(cdfs, frame.fractions);
      drawDensities(surface, frame, computeMasses(mean));
      if (surface.isSmall) return;
      const curve = Array.from(mean, (level, edge) => [level, edge / COLUMN_COUNT]);
      const createConnector = (position) =>
        [mean, ...cdfs].map((values) => [values[Math.round(position * COLUMN_COUNT)], position]);
      const interiorCurve = curve.filter(([level]) => level > 1e-4 && level < 1 - 1e-4);
      drawQuantiles(
        surface,
        frame,
        interiorCurve,
        [0.25, 0.5, 0.75].map(createConnector),
        "they are averaged sideways",
      );
    },
  };
}
