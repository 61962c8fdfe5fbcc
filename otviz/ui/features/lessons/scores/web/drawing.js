// Canvas drawing for the score figures: histograms on an axis of bins, and score curves.
import { drawText, drawTicks, fillBars, fillDots, strokePolyline } from "../../../../../render/web/canvas.js";
import { clamp } from "../../../../../render/web/pointer.js";
import { formatCssColor } from "../../../../../render/web/theme.js";

export const AXIS_HEIGHT = 22;
export const TOP_MARGIN = 34;

/** Draws `text` on a colored badge at [x, y], clamped to the canvas. */
export function drawBadge({ context, width }, theme, text, [x, y], color) {
  context.font = `600 13px ${theme.font}`;
  const halfWidth = context.measureText(text).width / 2 + 9;
  const center = clamp(x, halfWidth + 2, width - halfWidth - 2);
  context.beginPath();
  context.roundRect(center - halfWidth, y - 11, 2 * halfWidth, 22, 11);
  context.fillStyle = formatCssColor(color);
  context.fill();
  drawText(context, theme, text, [center, y], { color: theme.page, size: 13, weight: 600 });
}

export function drawAxis(surface, theme, axis) {
  const { context, width, height } = surface;
  context.fillStyle = formatCssColor(theme.line);
  context.fillRect(0, height - AXIS_HEIGHT, width, 1);
  drawTicks(surface, theme, axis, (fraction) => [fraction * width, height - AXIS_HEIGHT / 2 + 1]);
}

/** Draws an axis of `binCount` bins and returns functions that draw masses on it. `maxValue` fills the height. */
export function createBinPlot(surface, theme, { axis, binCount, maxValue }) {
  const { context, width, height } = surface;
  const [binWidth, baselineY] = [width / binCount, height - AXIS_HEIGHT];
  const massToY = (mass) => Math.max(0, baselineY - (mass / maxValue) * (baselineY - TOP_MARGIN));
  const computeBarTops = (masses, firstBin) =>
    Array.from(masses, (mass, bin) => [(firstBin + bin + 0.5) * binWidth, massToY(mass)]);
  drawAxis(surface, theme, axis);
  return {
    binWidth,
    baselineY,
    massToY,
    drawBars: (masses, color, firstBin = 0) =>
      fillBars(context, computeBarTops(masses, firstBin), binWidth, baselineY, color),
    drawCurve: (masses, color, firstBin) =>
      strokePolyline(context, computeBarTops(masses, firstBin), formatCssColor(color), { width: 3 }),
    drawPointer: (x, y) => fillDots(context, [[x, y, 4]], formatCssColor(theme.foreground, 0.5)),
    drawOutline(masses, color, firstBin = 0) {
      const vertices = computeBarTops(masses, firstBin).flatMap(([x, y]) => [
        [x - binWidth / 2, y],
        [x + binWidth / 2, y],
      ]);
      strokePolyline(context, vertices, formatCssColor(color, 0.8), { width: 1.25 });
    },
  };
}

/** Draws the result of `create_histograms_data`, with a movable shape for each { index, row, label, color }. */
export function drawHistograms(surface, theme, histograms, movables) {
  const { context } = surface;
  const binPlot = createBinPlot(surface, theme, histograms);
  const { fixedMasses, movableShapes, firstBin, meanOffset, style } = histograms;
  binPlot.drawBars(fixedMasses, theme.source);
  const maxMass = Math.max(...fixedMasses);
  const labelMargin = 5 * histograms.fixedLabel.length;
  const labelX = clamp(
    (fixedMasses.indexOf(maxMass) + 0.5) * binPlot.binWidth,
    labelMargin,
    surface.width - labelMargin,
  );
  const labelPosition = [labelX, binPlot.massToY(maxMass) - 13];
  drawText(context, theme, histograms.fixedLabel, labelPosition, {
    color: theme.source,
    size: 15,
    weight: 600,
  });
  for (const { index, row = 0, label = histograms.movableLabel, color = theme.target } of movables) {
    const x = (meanOffset + index) * binPlot.binWidth;
    const y =
      style === "marker"
        ? binPlot.baselineY / 2
        : Math.max(13, binPlot.massToY(Math.max(...movableShapes[row])) - 17);
    if (style === "marker")
      strokePolyline(
        context,
        [
          [x, y],
          [x, binPlot.baselineY],
        ],
        formatCssColor(color),
        { width: 2.5 },
      );
    else
      (style === "bars" ? binPlot.drawBars : binPlot.drawCurve)(movableShapes[row], color, firstBin + index);
    drawBadge(surface, theme, `‹ ${label} ›`, [x, y], color);
  }
  return binPlot;
}

/**
 * Draws curves { values, color, dots: [{ index, value }] } from 0 to `maxValue`, over the fractions `span` of `axis`.
 * Infinity is drawn above the scale. `isShaded` has a flag for each index, and `optimum` is { index, value }.
 */
export function drawCurves(surface, theme, { axis, maxValue, span = [0, 1], isShaded, optimum }, curves) {
  const { context, width, height } = surface;
  const lastIndex = curves[0].values.length - 1;
  const [infinityY, baselineY] = [12, height - AXIS_HEIGHT];
  const hasInfinity = curves.some(({ values }) => values.includes(Infinity));
  const maxValueY = hasInfinity ? 36 : 20;
  const indexToX = (index) => (span[0] + ((span[1] - span[0]) * index) / lastIndex) * width;
  const valueToY = (value) =>
    value === Infinity ? infinityY : baselineY - (value / maxValue) * (baselineY - maxValueY);
  context.beginPath();
  isShaded?.forEach(
    (isSet, index) => isSet && context.rect(indexToX(index - 0.5), 0, indexToX(1) - indexToX(0), baselineY),
  );
  context.fillStyle = formatCssColor(theme.line, 0.55);
  context.fill();
  drawAxis(surface, theme, axis);
  strokePolyline(
    context,
    [
      [0, maxValueY],
      [width, maxValueY],
    ],
    formatCssColor(theme.line),
    { width: 1 },
  );
  if (optimum) {
    strokePolyline(
      context,
      [
        [indexToX(optimum.index), 0],
        [indexToX(optimum.index), baselineY],
      ],
      formatCssColor(theme.muted),
      { width: 1, dash: [3, 4] },
    );
    fillDots(
      context,
      [[indexToX(optimum.index), valueToY(optimum.value), 3.5]],
      formatCssColor(theme.foreground),
    );
  }
  for (const { values, color, dots } of curves) {
    for (const run of splitFiniteRuns(values)) {
      const points = run.map((index) => [indexToX(index), valueToY(values[index])]);
      const dash = values[run[0]] === Infinity ? [1, 5] : [];
      if (run.length === 1) fillDots(context, [[...points[0], 2.5]], formatCssColor(color));
      else strokePolyline(context, points, formatCssColor(color), { width: 2.5, dash });
    }
    for (const { index, value } of dots) {
      const center = [indexToX(index), Math.max(3, valueToY(value))];
      fillDots(context, [[...center, 7]], formatCssColor(theme.background));
      fillDots(context, [[...center, 5]], formatCssColor(theme.target));
    }
  }
  const maxLabel = maxValue.toLocaleString("en", { maximumSignificantDigits: 3 });
  drawText(context, theme, maxLabel, [width - 5, maxValueY - 8], { align: "right", size: 11 });
  if (hasInfinity) {
    context.clearRect(width - 22, infinityY - 8, 20, 16);
    drawText(context, theme, "∞", [width - 5, infinityY], {
      align: "right",
      size: 17,
      color: theme.foreground,
    });
  }
}

/** The indices of `values`, split wherever they change between finite and infinite. */
function splitFiniteRuns(values) {
  const runs = [];
  values.forEach((value, index) => {
    if (index === 0 || (value === Infinity) !== (values[index - 1] === Infinity)) runs.push([]);
    runs.at(-1).push(index);
  });
  return runs;
}
