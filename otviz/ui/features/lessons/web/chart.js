// Line charts with a reference line. Coordinates are fractions of the axes.
import { drawText, fillDots, strokePolyline } from "../../../../render/web/canvas.js";
import { clamp } from "../../../../render/web/pointer.js";
import { formatCssColor, lerp } from "../../../../render/web/theme.js";

const [MARGIN_LEFT, MARGIN_RIGHT, MARGIN_TOP, MARGIN_BOTTOM] = [54, 22, 16, 42];

/** A logarithmic axis from `low` to `high`, with ticks at `values` in the format of otviz/render/axes.py. */
export function createLogAxis(low, high, values, formatLabel) {
  const valueToFraction = (value) => clamp(Math.log(value / low) / Math.log(high / low));
  return { valueToFraction, ticks: values.map((value) => [valueToFraction(value), formatLabel(value)]) };
}

/** The index of the entry of `fractions` that is horizontally nearest to the pointer `point`. */
export function findNearestIndex(canvas, point, fractions) {
  const fraction =
    (point.x * canvas.clientWidth - MARGIN_LEFT) / (canvas.clientWidth - MARGIN_LEFT - MARGIN_RIGHT);
  const distances = fractions.map((candidate) => Math.abs(candidate - fraction));
  return distances.lastIndexOf(Math.min(...distances));
}

/** Each of `series` is a list of points { x, y, color, isHollow? }. `referenceLine` is { y, label, isOnLeft?, isBelow? }. */
export function drawChart(
  { context, width, height },
  theme,
  { title, xAxis, yAxis, series, selectedIndex, referenceLine },
) {
  const fractionToX = (fraction) => lerp(MARGIN_LEFT, width - MARGIN_RIGHT, fraction);
  const fractionToY = (fraction) => lerp(height - MARGIN_BOTTOM, MARGIN_TOP, fraction);
  for (const [fraction, label] of yAxis.ticks) {
    context.fillStyle = formatCssColor(theme.line, 0.7);
    context.fillRect(MARGIN_LEFT, Math.round(fractionToY(fraction)), width - MARGIN_LEFT - MARGIN_RIGHT, 1);
    drawText(context, theme, label, [MARGIN_LEFT - 8, fractionToY(fraction)], {
      align: "right",
      size: label.length > 6 ? 10.5 : 12,
    });
  }
  for (const [fraction, label] of xAxis.ticks)
    drawText(context, theme, label, [fractionToX(fraction), height - MARGIN_BOTTOM + 13]);
  drawText(context, theme, title, [fractionToX(0.5), height - 12], { size: 13 });

  const drawLine = (line, style, dash) =>
    strokePolyline(
      context,
      line.map((point) => [fractionToX(point.x), fractionToY(point.y)]),
      style,
      { width: 1.5, dash },
    );
  drawLine(
    [0, 1].map((end) => ({ x: end, y: referenceLine.y })),
    formatCssColor(theme.foreground, 0.7),
    [4, 5],
  );
  const [end, align] = referenceLine.isOnLeft ? [0, "left"] : [1, "right"];
  const labelPosition = [fractionToX(end), fractionToY(referenceLine.y) + (referenceLine.isBelow ? 10 : -10)];
  drawText(context, theme, referenceLine.label, labelPosition, { color: theme.foreground, align, size: 13 });
  for (const points of series) drawLine(points, formatCssColor(theme.muted, 0.6));
  for (const points of series) points.forEach(drawPoint);

  function drawPoint(point, index, points) {
    const drawDot = (radius, style) =>
      fillDots(context, [[fractionToX(point.x), fractionToY(point.y), radius]], style);
    const radius = index === selectedIndex ? 6.5 : points.length > 20 ? 2.4 : 3.8;
    if (index === selectedIndex) drawDot(12, formatCssColor(point.color, 0.22));
    drawDot(radius, formatCssColor(point.color));
    if (point.isHollow) drawDot(radius - 1.6, formatCssColor(theme.background));
  }
}
