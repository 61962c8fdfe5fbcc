// The target's entropic plan to itself, and the biased and debiased values against the blur.
import { drawText } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { addDragListeners } from "../../../../../render/web/pointer.js";
import { createLogAxis, drawChart, findNearestIndex } from "../../web/chart.js";
import { formatNumber } from "../../web/labels.js";
import {
  createBlurStepper,
  createEstimateLabel,
  createOutput,
  createPanel,
  createPanelRow,
  defineFigure,
} from "./figure.js";
import { beginPlane, strokeSegments } from "./plane.js";

const SERIES = [
  { key: "regularized", label: "Sinkhorn’s loss", colorName: "middle" },
  { key: "cost", label: "its plan’s cost", colorName: "middle", isHollow: true },
  { key: "debiased", label: "debiased", colorName: "foreground" },
];

export const render = defineFigure((root, figure) => {
  const [lossLabel, debiasedLabel] = ["Sinkhorn’s loss", "Debiased"].map((name) => createEstimateLabel(name));
  const exactLabel = createEstimateLabel("W₂²", { isExact: true });
  const selfLoss = createOutput("Loss of the target to itself");
  const formula = createElement("div", { class: "muted" });
  debiasedLabel.node.append(formula);
  const selfPanel = createPanel(figure, "The target, sent to itself", "mean destinations");
  const chartPanel = createPanel(figure, "Source to target", "drag across the chart");
  const selfLabel = createElement(
    "div",
    { class: "estimate" },
    createElement("span", { class: "equation" }, "Loss to itself = ", selfLoss),
    createElement("div", { class: "muted" }, "It should be 0"),
  );
  const blurStepper = createBlurStepper(figure);
  root.classList.add("debiasing");
  root.append(
    createElement("div", { class: "row" }, blurStepper.node),
    createPanelRow(selfPanel, chartPanel),
    createElement(
      "div",
      { class: "estimates" },
      selfLabel,
      lossLabel.node,
      debiasedLabel.node,
      exactLabel.node,
    ),
  );

  function createBlurAxis() {
    const blurs = figure.data.runs.map(({ blur }) => blur);
    const ticks = blurs.filter((_, index) => index % 2 === 0);
    const axis = createLogAxis(blurs[0], blurs.at(-1), ticks, formatNumber);
    return { ...axis, fractions: blurs.map(axis.valueToFraction) };
  }
  const selectBlur = (point) =>
    figure.setSelection(
      figure.data.runs[findNearestIndex(chartPanel.canvas, point, createBlurAxis().fractions)].relativeBlur,
    );
  chartPanel.canvas.classList.add("scrub");
  addDragListeners(chartPanel.canvas, { start: selectBlur, move: selectBlur, end: figure.commitSelection });

  function drawSelfPlan({ data, theme }, run) {
    const plane = beginPlane(selfPanel, theme, data, [data.target.points]);
    const ends = plane.convertToPixels(run.shrunkTarget);
    const segments = ends.map((end, index) => [plane.pixels.target[index], end]);
    strokeSegments(plane.context, segments, data.target.masses, theme.muted);
    plane.drawDots(plane.pixels.target, data.target.masses, theme.target, 0.5);
    plane.drawDots(ends, data.target.masses, theme.middle, 0.9);
  }

  function drawValues({ data: { runs, costAxis, exact }, theme }, run) {
    const [surface, xAxis] = [chartPanel.begin(), createBlurAxis()];
    const valueToFraction = (value) => (value - costAxis.low) / (costAxis.high - costAxis.low);
    drawChart(surface, theme, {
      title: `blur, in ${figure.data.unit}`,
      xAxis,
      yAxis: costAxis,
      series: SERIES.map(({ key, colorName, isHollow }) =>
        runs.map((other, index) => ({
          x: xAxis.fractions[index],
          y: valueToFraction(other[key].value),
          color: theme[colorName],
          isHollow,
        })),
      ),
      selectedIndex: runs.indexOf(run),
      referenceLine: { y: valueToFraction(exact.value), label: "exact W₂²" },
    });
    SERIES.forEach(({ label, colorName, isHollow }, index) => {
      const options = { color: theme[colorName], align: "left", size: 13, weight: 600 };
      drawText(surface.context, theme, `${isHollow ? "○" : "●"} ${label}`, [62, 22 + 17 * index], options);
    });
  }

  return {
    updateLabels() {
      const run = blurStepper.getRun();
      const [cross, source, target] = run.terms.map((term) => formatNumber(term, 4));
      blurStepper.showValue();
      selfLoss.textContent = target;
      formula.textContent = `${cross} − (${source} + ${target}) / 2`;
      lossLabel.showValue(run.regularized, run.converged);
      debiasedLabel.showValue(run.debiased, run.converged);
      exactLabel.showValue(figure.data.exact);
    },
    drawFigure() {
      drawSelfPlan(figure, blurStepper.getRun());
      drawValues(figure, blurStepper.getRun());
    },
  };
});
