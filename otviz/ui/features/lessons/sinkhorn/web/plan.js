// Loads and draws the frames of Sinkhorn's iterations: a plan with its row and column sums.
import { drawText } from "../../../../../render/web/canvas.js";
import { inflate } from "../../../../../render/web/payload.js";
import { formatCssColor, lerp } from "../../../../../render/web/theme.js";

/** The returned function decompresses new `solverData`, adds `getFrame(index)`, and calls `onLoad` unless it is stale. */
export function createDataLoader(onLoad) {
  let latestDataId;
  return async ({ solverData, dataId }) => {
    if (!solverData || dataId === latestDataId) return;
    latestDataId = dataId;
    const frames = await inflate(solverData.frames);
    const [rowCount, columnCount] = solverData.shape;
    const size = rowCount * columnCount + rowCount + columnCount;
    if (dataId === latestDataId)
      onLoad({ ...solverData, getFrame: (frame) => frames.subarray(frame * size, (frame + 1) * size) });
  };
}

/** Draws the plan, with its row sums on the left and column sums on top. Outlines show the required marginals. */
export function drawPlan(
  { context, width, height },
  theme,
  solverData,
  intensities,
  { hasLabels = true, activeSide } = {},
) {
  const [rowCount, columnCount] = solverData.shape;
  const [marginalSize, axisMargin] = [0.19 * width, hasLabels ? 24 : 6];
  const [cellWidth, cellHeight] = [
    (width - marginalSize - axisMargin) / columnCount,
    (height - marginalSize - axisMargin) / rowCount,
  ];
  const columnToX = (column) => Math.round(marginalSize + column * cellWidth);
  const rowToY = (row) => Math.round(marginalSize + row * cellHeight);
  for (let row = 0; row < rowCount; row++) {
    for (let column = 0; column < columnCount; column++) {
      const intensity = intensities[row * columnCount + column] / 255;
      context.fillStyle = formatCssColor(theme.shade(theme.middle, intensity));
      if (intensity)
        context.fillRect(
          columnToX(column),
          rowToY(row),
          columnToX(column + 1) - columnToX(column),
          rowToY(row + 1) - rowToY(row),
        );
    }
  }
  context.strokeStyle = formatCssColor(theme.line);
  context.strokeRect(
    columnToX(0) - 0.5,
    rowToY(0) - 0.5,
    columnToX(columnCount) - columnToX(0) + 1,
    rowToY(rowCount) - rowToY(0) + 1,
  );

  const exactIntensities = solverData.getFrame(solverData.optimum.frame);
  function drawMarginal(side, offset, count, binToPixel) {
    const intensityToPixel = (intensity) => lerp(marginalSize - 3, 2, intensity / 255);
    const orientPair = (first, second) => (side === "source" ? [second, first] : [first, second]);
    context.fillStyle = formatCssColor(theme[side], activeSide === side ? 0.85 : 0.45);
    context.beginPath();
    for (let bin = 0; bin < count; bin++) {
      const [start, stop, top] = [
        binToPixel(bin),
        binToPixel(bin + 1),
        intensityToPixel(intensities[offset + bin]),
      ];
      context.fillRect(
        ...orientPair(start, top),
        ...orientPair(stop - start - (hasLabels ? 1 : 0), intensityToPixel(0) - top),
      );
      for (const end of [start, stop])
        context.lineTo(...orientPair(end, intensityToPixel(exactIntensities[offset + bin])));
    }
    context.strokeStyle = formatCssColor(theme.foreground, 0.75);
    if (hasLabels) context.stroke();
  }
  drawMarginal("source", rowCount * columnCount, rowCount, rowToY);
  drawMarginal("target", rowCount * columnCount + rowCount, columnCount, columnToX);
  if (!hasLabels) return;

  const size = Math.min(12, marginalSize / 3.6);
  for (const [label, side, lineOffset] of [
    ["to →", "target", 2.3],
    ["from ↓", "source", 1],
  ]) {
    const position = [marginalSize - size / 3, marginalSize - lineOffset * size];
    drawText(context, theme, label, position, { color: theme[side], align: "right", size });
  }
  const [sourceTicks, targetTicks] = solverData.axes.map(({ ticks }) =>
    ticks.some(([, label]) => label.length > 5) ? [ticks[ticks.length >> 1]] : ticks,
  );
  for (const [fraction, label] of targetTicks)
    drawText(context, theme, label, [columnToX(fraction * columnCount), height - 11]);
  context.save();
  context.rotate(Math.PI / 2);
  for (const [fraction, label] of sourceTicks)
    drawText(context, theme, label, [rowToY(fraction * rowCount), 12 - width]);
  context.restore();
}
