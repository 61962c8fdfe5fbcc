// A shape to drag along an axis, and each score as a curve over its position. The drag's height selects the shape's row.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createButton, createElement } from "../../../../../render/web/dom.js";
import { clamp, addArrowKeyListener, addDragListeners } from "../../../../../render/web/pointer.js";
import { applyTheme } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { AXIS_HEIGHT, TOP_MARGIN, drawCurves, drawHistograms } from "./drawing.js";
import { createValueBinding, createPlayback, createScoreLabel } from "./common.js";

export const render = defineComponent((root, sendEvent, initialData) => {
  let [data, theme] = [initialData, applyTheme(root, initialData.palette)];
  let [index, row, dragOffset] = [0, 0, 0];
  let panels = [];
  const getLastIndex = () => data.captions.length - 1;
  const { clock, startPlayback, playButtons } = createPlayback(root, handleClockTick, {
    bounce: true,
    speed: 0.4,
  });
  const binding = createValueBinding(sendEvent, "moved", (selection) => {
    if (selection) selectPosition(...selection);
    else startPlayback(data.defaultIndex / getLastIndex(), data.defaultIndex / getLastIndex());
  });
  const commitValue = () => binding.sendValue([index, row]);

  const histograms = createSurface(initialData.label, drawFigure);
  const caption = createElement("span", { class: "note" });
  const shortcut = createButton("", () => (selectPosition(...data.shortcut.selection), commitValue()));
  const grid = createElement("div", { class: "curves" });
  shortcut.className = "outlined align-end";
  histograms.canvas.className = "histograms draggable";
  root.append(
    histograms.canvas,
    createElement("div", { class: "row caption" }, playButtons, caption, shortcut),
    grid,
  );

  function handleClockTick() {
    if (clock.playing && data.bestSelection) return clock.pause(); // a fit has no playback, even for a presenter's space bar
    index = Math.round(clock.t * getLastIndex());
    drawFigure();
  }

  function selectPosition(nextIndex, nextRow = row) {
    row = clamp(nextRow, 0, data.histograms.movableShapes.length - 1);
    clock.seek(clamp(Math.round(nextIndex), 0, getLastIndex()) / getLastIndex());
    clock.pause();
    handleClockTick();
  }

  function handleDrag({ x, y }) {
    const { binCount, meanOffset, movableShapes, maxValue } = data.histograms;
    const height = histograms.canvas.clientHeight;
    const peak = (maxValue * (height - AXIS_HEIGHT - y * height - 17)) / (height - AXIS_HEIGHT - TOP_MARGIN);
    const peakErrors = movableShapes.map((shape) => Math.abs(Math.max(...shape) - peak));
    selectPosition(x * binCount - meanOffset - dragOffset, peakErrors.indexOf(Math.min(...peakErrors)));
  }

  function handleDragStart(point) {
    const pointerOffset = point.x * data.histograms.binCount - data.histograms.meanOffset - index;
    dragOffset =
      data.histograms.style === "bars" && Math.abs(pointerOffset) < data.histograms.binCount / 8
        ? pointerOffset
        : 0;
    handleDrag(point);
  }
  addDragListeners(histograms.canvas, { start: handleDragStart, move: handleDrag, end: commitValue });
  addArrowKeyListener(histograms.canvas, (dx, dy) => selectPosition(index + dx, row + dy), commitValue);

  function createPanel() {
    const [scoreLabel, plot] = [createScoreLabel(), createSurface("The score at every position", drawFigure)];
    const handlePlotDrag = ({ x }) => selectPosition(x * getLastIndex());
    plot.canvas.className = "plot draggable";
    addDragListeners(plot.canvas, { start: handlePlotDrag, move: handlePlotDrag, end: commitValue });
    return { scoreLabel, plot, node: createElement("div", {}, scoreLabel.node, plot.canvas) };
  }

  function drawFigure() {
    drawHistograms(histograms.begin(), theme, data.histograms, [{ index, row }]);
    caption.textContent = data.captions[index] + (data.rowCaptions?.[row] ?? "");
    shortcut.disabled = String([index, row]) === String(data.shortcut?.selection);
    panels.forEach(({ scoreLabel, plot }, scoreIndex) => {
      const score = data.scores[scoreIndex];
      const values = score.values[row];
      const optimum = data.bestSelection && {
        index: data.bestSelection[0],
        value: score.values[data.bestSelection[1]][data.bestSelection[0]],
      };
      const plotOptions = { axis: data.axis, maxValue: score.maxValue, isShaded: data.isDisjoint, optimum };
      scoreLabel.showScore(score, values[index]);
      drawCurves(plot.begin(), theme, plotOptions, [
        { values, color: theme.middle, dots: [{ index, value: values[index] }] },
      ]);
    });
  }

  return (nextData) => {
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    [index, row] = [Math.min(index, getLastIndex()), Math.min(row, data.histograms.movableShapes.length - 1)];
    if (panels.length !== data.scores.length) {
      panels = data.scores.map(createPanel);
      grid.replaceChildren(...panels.map(({ node }) => node));
    }
    shortcut.hidden = !data.shortcut;
    shortcut.textContent = data.shortcut?.label ?? "";
    playButtons.hidden = Boolean(data.bestSelection);
    binding.receiveValue(data.selection, data.dataId);
    drawFigure();
  };
});
