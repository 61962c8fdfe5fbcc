// One direction of the sliced distance: the projections onto it, their 1D plan, and its cost by angle.
import { fillBars, fillDots, strokePolyline } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { addArrowKeyListener, addDragListeners, clamp } from "../../../../../render/web/pointer.js";
import { formatCssColor } from "../../../../../render/web/theme.js";
import { drawChart, findNearestIndex } from "../../web/chart.js";
import { formatNumber } from "../../web/labels.js";
import {
  createEstimateLabel,
  createOutput,
  createPanel,
  createPanelRow,
  createStepper,
  defineFigure,
} from "./figure.js";
import { beginPlane, computeBounds, strokeSegments } from "./plane.js";

const SIDES = ["source", "target"];
const BAR_COUNT = 48;

export const render = defineFigure((root, figure) => {
  const sliceCost = createOutput("Cost in this direction");
  const [meanLabel, exactLabel] = [
    createEstimateLabel("Sliced mean"),
    createEstimateLabel("W₂²", { isExact: true }),
  ];
  const sliceLabel = createElement("div", { class: "estimate equation" }, "This direction = ", sliceCost);
  const directionPanel = createPanel(figure, "One direction", "drag to turn it", sliceLabel);
  const chartPanel = createPanel(figure, "Cost by direction", "", meanLabel.node);
  const matchingPanel = createPanel(figure, "The projections, matched", "", chartPanel.node);
  const exactPanel = createPanel(figure, "The exact plan", "in the plane", exactLabel.node);
  const listAngles = () => figure.data.sliced.slices.map(({ angle }) => angle);
  const stepper = createStepper(figure, "Direction", ["Turn clockwise", "Turn anticlockwise"], listAngles);
  root.classList.add("sliced");
  matchingPanel.node.classList.add("stacked");
  root.append(
    createElement("div", { class: "row" }, stepper.node),
    createPanelRow(directionPanel, matchingPanel, exactPanel),
  );

  const getIndex = () => listAngles().indexOf(figure.selection);
  const selectIndex = (index) => figure.setSelection(listAngles().at(index % listAngles().length));
  function turnToward({ x, y }) {
    const { clientWidth, clientHeight } = directionPanel.canvas;
    const radians = Math.atan2((0.5 - y) * clientHeight, (x - 0.5) * clientWidth);
    selectIndex(Math.round((radians / Math.PI) * listAngles().length));
  }
  const scrubChart = (point) =>
    selectIndex(
      findNearestIndex(
        chartPanel.canvas,
        point,
        listAngles().map((angle) => angle / 180),
      ),
    );
  directionPanel.canvas.classList.add("draggable");
  chartPanel.canvas.classList.add("scrub");
  addDragListeners(directionPanel.canvas, {
    start: turnToward,
    move: turnToward,
    end: figure.commitSelection,
  });
  addDragListeners(chartPanel.canvas, { start: scrubChart, move: scrubChart, end: figure.commitSelection });
  addArrowKeyListener(
    directionPanel.canvas,
    (dx, dy) => selectIndex(getIndex() - dx - dy),
    figure.commitSelection,
    "The arrow keys turn the direction.",
  );

  function drawDirection({ data, theme }, direction, coordinates) {
    const plane = beginPlane(directionPanel, theme, data);
    const convertToLinePixels = (values) =>
      plane.convertToPixels(values.flatMap((value) => direction.map((component) => value * component)));
    const line = convertToLinePixels([-plane.width / plane.scale, plane.width / plane.scale]);
    strokePolyline(plane.context, line, formatCssColor(theme.foreground), { width: 1.5 });
    plane.drawClouds(0.45);
    for (const side of SIDES) {
      const projections = convertToLinePixels(coordinates[side]);
      const segments = projections.map((projection, index) => [plane.pixels[side][index], projection]);
      strokeSegments(plane.context, segments, data[side].masses, theme[side], 0.45);
      // Each side's dots sit beside the line, so that neither hides the other.
      const offset = side === "source" ? 4 : -4;
      const dots = projections.map(([x, y]) => [x - offset * direction[1], y - offset * direction[0]]);
      plane.drawDots(dots, data[side].masses, theme[side], 0.8);
    }
    const [handle] = convertToLinePixels([(Math.min(plane.width, plane.height) / 2 - 14) / plane.scale]);
    fillDots(plane.context, [[...handle, 10]], formatCssColor(theme.foreground));
    fillDots(plane.context, [[...handle, 5]], formatCssColor(theme.background));
  }

  function drawMatching({ data, theme }, { rows, columns, masses }, coordinates) {
    const { context, width, height } = matchingPanel.begin();
    const { size } = computeBounds([data.source.points, data.target.points]);
    const valueToX = (value) => width * (0.5 + (0.96 * value) / Math.hypot(...size));
    const baselines = { source: 0.3 * height, target: 0.7 * height };
    const segments = Array.from(rows, (row, index) => [
      [valueToX(coordinates.source[row]), baselines.source],
      [valueToX(coordinates.target[columns[index]]), baselines.target],
    ]);
    strokeSegments(context, segments, masses, theme.muted);
    const histograms = SIDES.map((side) => {
      const heights = Array(BAR_COUNT).fill(0);
      coordinates[side].forEach((value, index) => {
        heights[Math.floor(clamp(valueToX(value) / width) * BAR_COUNT) || 0] += data[side].masses[index];
      });
      return heights;
    });
    const [step, barScale] = [width / BAR_COUNT, (0.26 * height) / Math.max(...histograms.flat())];
    SIDES.forEach((side, sideIndex) => {
      const tops = histograms[sideIndex].map((mass, bar) => [
        (bar + 0.5) * step,
        baselines[side] + (sideIndex ? 1 : -1) * barScale * mass,
      ]);
      fillBars(context, tops, step, baselines[side], theme[side]);
    });
  }

  function drawCosts({ data: { sliced, exact }, theme }) {
    const surface = chartPanel.begin();
    const valueToFraction = (value) => value / sliced.costAxis.high;
    drawChart(surface, theme, {
      title: "direction",
      xAxis: { ticks: [0, 45, 90, 135, 180].map((angle) => [angle / 180, `${angle}°`]) },
      yAxis: sliced.costAxis,
      series: [
        sliced.slices.map(({ angle, cost }) => ({
          x: angle / 180,
          y: valueToFraction(cost),
          color: theme.middle,
        })),
      ],
      selectedIndex: getIndex(),
      referenceLine: { y: valueToFraction(exact.value), label: "exact W₂²" },
    });
  }

  return {
    updateLabels() {
      const { sliced, exact } = figure.data;
      stepper.showValue(`${figure.selection}°`);
      sliceCost.textContent = formatNumber(sliced.slices[getIndex()].cost, 4);
      meanLabel.showValue(sliced.estimate);
      exactLabel.showValue(exact);
    },
    drawFigure() {
      const { data, theme } = figure;
      const radians = (figure.selection * Math.PI) / 180;
      const direction = [Math.cos(radians), Math.sin(radians)];
      const projectCloud = ({ points, masses }) =>
        Array.from(
          masses,
          (_, index) => points[2 * index] * direction[0] + points[2 * index + 1] * direction[1],
        );
      const coordinates = { source: projectCloud(data.source), target: projectCloud(data.target) };
      drawDirection(figure, direction, coordinates);
      drawMatching(figure, data.sliced.slices[getIndex()].plan, coordinates);
      drawCosts(figure);
      beginPlane(exactPanel, theme, data).drawPlan(data.exactPlan);
    },
  };
});
