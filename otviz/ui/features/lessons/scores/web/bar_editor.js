// An editor for bars of integer heights. During a drag it sends them every `SEND_INTERVAL_MS`.
import { createSurface } from "../../../../../render/web/canvas.js";
import { clamp, addDragListeners, interpolatePoints } from "../../../../../render/web/pointer.js";
import { hasServer } from "../../web/settings.js";
import { AXIS_HEIGHT, TOP_MARGIN, createBinPlot } from "./drawing.js";
import { createValueBinding } from "./common.js";

const SEND_INTERVAL_MS = 120;

/** Sends the heights as `eventName`. `showBars` takes { heights, maxValue, axis, isEditable, outlineHeights? }. */
export function createBarEditor(label, sendEvent, eventName, color) {
  let bars, theme, timer;
  let heights = [];
  let pointerPosition = null;
  const surface = createSurface(label, drawFigure);
  const binding = createValueBinding(sendEvent, eventName, (nextHeights) => (heights = nextHeights));

  function commitValue() {
    clearTimeout(timer);
    timer = undefined;
    binding.sendValue(heights);
  }

  const getBinIndex = ({ x }) => Math.min(heights.length - 1, Math.floor(x * heights.length));
  function paintBars(point, previous = point) {
    const { clientHeight } = surface.canvas;
    for (const strokePoint of [...interpolatePoints(previous, point, 0.02), point]) {
      const heightFraction =
        ((1 - strokePoint.y) * clientHeight - AXIS_HEIGHT) / (clientHeight - AXIS_HEIGHT - TOP_MARGIN);
      const nextHeights = heights.with(
        getBinIndex(strokePoint),
        Math.round(clamp(heightFraction) * bars.maxValue),
      );
      if (nextHeights.some(Boolean)) heights = nextHeights;
    }
    timer ??= setTimeout(commitValue, SEND_INTERVAL_MS);
    drawFigure();
  }
  const handleDragStart = (point) => bars.isEditable && paintBars(point);
  const handleHover = (point) => ((pointerPosition = bars.isEditable ? point : null), drawFigure());
  addDragListeners(
    surface.canvas,
    { start: handleDragStart, move: paintBars, end: commitValue, hover: handleHover },
    { keys: true },
  );

  function drawFigure() {
    if (!bars) return;
    const viewport = surface.begin();
    const binPlot = createBinPlot(viewport, theme, { ...bars, binCount: heights.length });
    binPlot.drawBars(heights, theme[color]);
    if (bars.outlineHeights) binPlot.drawOutline(bars.outlineHeights, theme.muted);
    if (pointerPosition)
      binPlot.drawPointer(pointerPosition.x * viewport.width, pointerPosition.y * viewport.height);
  }

  function showBars(nextBars, nextTheme) {
    [bars, theme] = [{ ...nextBars, isEditable: nextBars.isEditable && hasServer() }, nextTheme];
    surface.canvas.className = bars.isEditable ? "bars editable" : "bars";
    binding.receiveValue(bars.heights, bars.isEditable ? "" : "read-only");
    drawFigure();
  }
  return { canvas: surface.canvas, showBars };
}
