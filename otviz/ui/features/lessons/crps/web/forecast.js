// A forecast's CDF against the step at an observed value, with CRPS and W1 as areas.
import { createSurface, drawText, strokePolyline } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { clamp, addArrowKeyListener, addDragListeners } from "../../../../../render/web/pointer.js";
import { applyTheme, formatCssColor } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { AXIS_HEIGHT, TOP_MARGIN, drawAxis, drawCurves, drawBadge } from "../../scores/web/drawing.js";
import { createValueBinding, createPlayback, createScoreLabel } from "../../scores/web/common.js";

export const render = defineComponent((root, sendEvent, initialData) => {
  let [data, theme] = [initialData, applyTheme(root, initialData.palette)];
  let selectedValue = null; // the observed value that was dragged or typed
  const getLastIndex = () => data.positions.length - 1;
  const valueToFraction = (value) => clamp((value - data.axis.low) / (data.axis.high - data.axis.low));
  const { clock, startPlayback, playButtons } = createPlayback(root, drawFigure, {
    bounce: true,
    speed: 0.3,
  });
  const binding = createValueBinding(sendEvent, "moved", (value) => {
    selectedValue = value;
    if (value === null) startPlayback(data.defaultIndex / getLastIndex(), data.defaultIndex / getLastIndex());
    else selectValue(value);
  });
  const commitValue = () => selectedValue !== null && binding.sendValue(selectedValue);

  const cdfSurface = createSurface("The forecast’s CDF. Drag the observed value.", drawFigure);
  const scoreSurface = createSurface("CRPS and W₁ for every observed value", drawFigure);
  const termLabels = [createScoreLabel(), createScoreLabel(), createScoreLabel()];
  const createOperator = (text) => createElement("span", { class: "equation" }, text);
  const createLegendItem = (name, text) => createElement("span", { class: `legend-item ${name}` }, text);
  cdfSurface.canvas.className = "histograms large draggable";
  scoreSurface.canvas.className = "plot small draggable";
  root.append(
    createElement(
      "div",
      { class: "terms" },
      termLabels[0].node,
      createOperator("="),
      termLabels[1].node,
      createOperator("−"),
      termLabels[2].node,
    ),
    cdfSurface.canvas,
    createElement(
      "div",
      { class: "row" },
      playButtons,
      createLegendItem("light", "the gap: area W₁"),
      createLegendItem("dark", "its square: area CRPS"),
    ),
    scoreSurface.canvas,
  );

  /** The displayed observation, as an index into `observations`. Playback does not change `selectedValue`. */
  function getObservation() {
    if (clock.playing || selectedValue === null)
      return { observations: data, index: Math.round(clock.t * getLastIndex()) };
    if (selectedValue === data.observation?.positions[0]) return { observations: data.observation, index: 0 };
    return { observations: data, index: Math.round(valueToFraction(selectedValue) * getLastIndex()) };
  }
  function getFraction() {
    const { observations, index } = getObservation();
    return valueToFraction(observations.positions[index]);
  }
  function selectValue(value) {
    selectedValue = value;
    clock.seek(valueToFraction(value));
    clock.pause();
  }
  const selectIndex = (index) => selectValue(data.positions[clamp(Math.round(index), 0, getLastIndex())]);
  const handleDrag = ({ x }) => selectIndex(x * getLastIndex());
  for (const { canvas } of [cdfSurface, scoreSurface])
    addDragListeners(canvas, { start: handleDrag, move: handleDrag, end: commitValue });
  addArrowKeyListener(
    cdfSurface.canvas,
    (dx) => dx && selectIndex(getFraction() * getLastIndex() + 5 * dx),
    commitValue,
  );

  function drawCdfAreas(surface, label) {
    const { context, width, height } = surface;
    const baselineY = height - AXIS_HEIGHT;
    const valueToY = (level) => baselineY - level * (baselineY - TOP_MARGIN);
    const x = getFraction() * width;
    const computeStepVertices = (levels) =>
      Array.from(levels).flatMap((level, index) =>
        [0, 1].map((end) => [data.breakpoints[index + end] * width, valueToY(level)]),
      );
    function fillArea(levels, level, [left, right], opacity) {
      context.beginPath();
      for (const [vertexX, y] of [
        [0, valueToY(level)],
        ...computeStepVertices(levels),
        [width, valueToY(level)],
      ]) {
        context.lineTo(clamp(vertexX, left, right), y);
      }
      context.fillStyle = formatCssColor(theme.middle, opacity);
      context.fill();
    }
    drawAxis(surface, theme, data.axis);
    fillArea(data.cdf, 0, [0, x], 0.2);
    fillArea(data.cdf, 1, [x, width], 0.2);
    fillArea(data.squaredBelow, 0, [0, x], 0.75);
    fillArea(data.squaredAbove, 1, [x, width], 0.75);
    strokePolyline(context, computeStepVertices(data.cdf), formatCssColor(theme.source), { width: 3 });
    strokePolyline(
      context,
      [
        [0, baselineY],
        [x, baselineY],
        [x, valueToY(1)],
        [width, valueToY(1)],
      ],
      formatCssColor(theme.target),
      { width: 2.5 },
    );
    drawText(context, theme, "1", [6, valueToY(1)], { align: "left" });
    drawText(context, theme, "0", [6, baselineY - 10], { align: "left" });
    drawText(context, theme, "the forecast’s CDF", [width - 8, baselineY - 14], {
      align: "right",
      size: 13,
      weight: 600,
      color: theme.source,
    });
    drawBadge(surface, theme, `‹ observed ${label} ›`, [x, 16], theme.target);
  }

  function drawFigure() {
    const [crps, w1] = data.terms;
    const { observations, index } = getObservation();
    const scores = observations.terms.map(({ values }) => values[index]);
    data.terms.forEach((term, termIndex) => termLabels[termIndex].showScore(term, scores[termIndex]));
    drawCdfAreas(cdfSurface.begin(), observations.labels[index]);
    const surface = scoreSurface.begin();
    const createCurve = ({ values }, value, color) => ({
      values,
      color,
      dots: [{ index: getFraction() * getLastIndex(), value }],
    });
    const lightColor = theme.shade(theme.middle, 0.35);
    const curves = [createCurve(w1, scores[1], lightColor), createCurve(crps, scores[0], theme.middle)];
    drawCurves(surface, theme, { axis: data.axis, maxValue: w1.maxValue }, curves);
    drawText(surface.context, theme, "W₁ above and CRPS below, for every observed value", [8, 11], {
      align: "left",
    });
  }

  return (nextData) => {
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    binding.receiveValue(data.observation?.positions[0] ?? null, data.dataId);
    drawFigure();
  };
});
