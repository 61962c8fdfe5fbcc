// The geodesic between the two fitted Gaussians, beside the exact one.
import { strokePolyline } from "../../../../../render/web/canvas.js";
import { createChoice, createElement } from "../../../../../render/web/dom.js";
import { formatCssColor } from "../../../../../render/web/theme.js";
import { createEstimateLabel, createPanel, createPanelRow, createPlayback, defineFigure } from "./figure.js";
import { beginPlane, interpolatePoint } from "./plane.js";

const CASES = [
  { value: "pair", label: "This pair" },
  { value: "misleading", label: "A case that misleads" },
];

export const render = defineFigure((root, figure) => {
  const gaussianLabel = createEstimateLabel("Gaussian");
  const exactLabel = createEstimateLabel("W₂²", { isExact: true });
  const gaussianPanel = createPanel(figure, "Between the ellipses", "shift and stretch", gaussianLabel.node);
  const exactPanel = createPanel(figure, "The exact plan", "between the points", exactLabel.node);
  const choice = createChoice(
    "Example",
    CASES,
    (value) => (figure.setSelection(value), figure.commitSelection()),
  );
  const playback = createPlayback(root, figure, 0.5);
  root.classList.add("gaussian");
  root.append(
    createElement("div", { class: "row" }, playback.node, choice.node),
    createPanelRow(gaussianPanel, exactPanel),
  );
  const getShownData = () => (figure.selection === "misleading" ? figure.data.misleading : figure.data);

  function drawEllipse(context, vertices, color, fillOpacity, options) {
    strokePolyline(context, [...vertices, vertices[0]], formatCssColor(color), options);
    context.fillStyle = formatCssColor(color, fillOpacity);
    context.fill();
  }

  return {
    getShownData,
    updateLabels() {
      choice.select(figure.selection);
      gaussianLabel.showValue(getShownData().gaussian.estimate);
      exactLabel.showValue(getShownData().exact);
    },
    drawFigure() {
      const [data, { theme }, { t }] = [getShownData(), figure, playback.clock];
      const { outlines, mappedSource } = data.gaussian;
      const pointArrays = [data.source.points, data.target.points, mappedSource, ...outlines];
      const plane = beginPlane(gaussianPanel, theme, data, pointArrays);
      const [start, end] = outlines.map(plane.convertToPixels);
      const interpolateToTime = (from, to) =>
        from.map((point, index) => interpolatePoint(point, to[index], t));
      drawEllipse(plane.context, start, theme.source, 0.05, { width: 1.2, dash: [5, 5] });
      drawEllipse(plane.context, end, theme.target, 0.05, { width: 1.2, dash: [5, 5] });
      drawEllipse(plane.context, interpolateToTime(start, end), theme.blend(t), 0.1);
      plane.drawClouds(0.6);
      const positions = interpolateToTime(plane.pixels.source, plane.convertToPixels(mappedSource));
      plane.drawDots(positions, data.source.masses, theme.blend(t), 0.9);
      beginPlane(exactPanel, theme, data, pointArrays).drawPlan(data.exactPlan, t);
    },
  };
});
