// Gradient descent on two losses from one start. Python sends the trajectories from every start index.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { clamp, addArrowKeyListener, addDragListeners } from "../../../../../render/web/pointer.js";
import { applyTheme, lerp } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { drawCurves, drawHistograms } from "../../scores/web/drawing.js";
import { createValueBinding, createPlayback, createScoreLabel } from "../../scores/web/common.js";

const SNAP_BINS = 0.01; // descent only approaches its limit

function interpolateValue(values, index) {
  return lerp(values[Math.floor(index)], values[Math.ceil(index)], index % 1);
}

export const render = defineComponent((root, sendEvent, initialData) => {
  let [data, theme] = [initialData, applyTheme(root, initialData.palette)];
  let startIndex = 0;
  const getLastIndex = () => data.runs[0].values.length - 1;
  const { clock, startPlayback, playButtons, scrubber } = createPlayback(root, drawFigure, {
    bounce: false,
    speed: 0.6,
  });
  const binding = createValueBinding(sendEvent, "moved", (index) => ((startIndex = index), startPlayback()));
  const commitValue = () => (binding.sendValue(startIndex), startPlayback());
  const stepLabel = createElement("span", { class: "step-label" });

  function selectStart(index) {
    startIndex = clamp(Math.round(index), 0, getLastIndex());
    clock.seek(0);
    clock.pause();
  }
  const handleDrag = ({ x }) => selectStart(x * data.histograms.binCount - data.histograms.meanOffset);

  const columns = initialData.runs.map(({ name }) => {
    const histograms = createSurface(`${name}. Drag the model to a new start.`, drawFigure);
    const [plot, scoreLabel] = [createSurface("The loss at every position", drawFigure), createScoreLabel()];
    histograms.canvas.className = "histograms small draggable";
    plot.canvas.className = "plot small draggable";
    for (const { canvas } of [histograms, plot])
      addDragListeners(canvas, { start: handleDrag, move: handleDrag, end: commitValue });
    addArrowKeyListener(histograms.canvas, (dx) => selectStart(startIndex + dx), commitValue);
    return {
      histograms,
      plot,
      scoreLabel,
      node: createElement("div", { class: "column" }, scoreLabel.node, histograms.canvas, plot.canvas),
    };
  });
  root.append(
    createElement("div", { class: "panels" }, ...columns.map(({ node }) => node)),
    createElement("div", { class: "row playback" }, playButtons, scrubber, stepLabel),
  );

  function drawFigure() {
    const {
      stepCount,
      histograms: { meanOffset, binCount, axis },
    } = data;
    const span = [meanOffset / binCount, (meanOffset + getLastIndex()) / binCount];
    const step = clock.t ** 2 * stepCount; // the first steps are the longest
    stepLabel.textContent = `step ${Math.round(step)}`;
    columns.forEach(({ histograms, plot, scoreLabel }, runIndex) => {
      const run = data.runs[runIndex];
      const position = interpolateValue(run.trajectories.subarray(startIndex * (stepCount + 1)), step);
      const index = Math.abs(position - Math.round(position)) < SNAP_BINS ? Math.round(position) : position;
      const value = interpolateValue(run.values, index);
      scoreLabel.showScore(run, value);
      const binPlot = drawHistograms(histograms.begin(), theme, data.histograms, [{ index }]);
      binPlot.drawOutline(
        data.histograms.movableShapes[0],
        theme.target,
        data.histograms.firstBin + startIndex,
      );
      const curve = { values: run.values, color: theme.middle, dots: [{ index, value }] };
      drawCurves(plot.begin(), theme, { axis, span, maxValue: run.maxValue }, [curve]);
    });
  }

  return (nextData) => {
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    startIndex = Math.min(startIndex, getLastIndex());
    binding.receiveValue(data.startIndex, data.dataId);
    drawFigure();
  };
});
