// Sinkhorn's plan at the selected blur, beside the exact plan.
import { drawText, strokePolyline } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { addDragListeners } from "../../../../../render/web/pointer.js";
import { formatCssColor } from "../../../../../render/web/theme.js";
import {
  createBlurStepper,
  createEstimateLabel,
  createPanel,
  createPanelRow,
  createPlayback,
  defineFigure,
} from "./figure.js";
import { beginPlane } from "./plane.js";

const SELECTION_RADIUS_PX = 30;

export const render = defineFigure((root, figure) => {
  let [selectedRow, plane] = [null];
  const [costLabel, exactLabel] = [
    createEstimateLabel("Cost"),
    createEstimateLabel("W₂²", { isExact: true }),
  ];
  const panels = [
    createPanel(figure, "Sinkhorn’s plan", "each point spreads out", costLabel.node),
    createPanel(figure, "The exact plan", "no blur", exactLabel.node),
  ];
  const [blurStepper, playback] = [createBlurStepper(figure), createPlayback(root, figure, 0.5)];
  root.classList.add("entropic");
  root.append(
    createElement("div", { class: "row" }, playback.node, blurStepper.node),
    createPanelRow(...panels),
  );

  function selectNearestPoint({ x, y }) {
    if (!plane) return;
    const distances = plane.pixels.source.map((pixel) =>
      Math.hypot(pixel[0] - x * plane.width, pixel[1] - y * plane.height),
    );
    const minDistance = Math.min(...distances);
    selectedRow = minDistance < SELECTION_RADIUS_PX ? distances.indexOf(minDistance) : null;
    figure.drawFigure();
  }
  const handlers = {
    start: selectNearestPoint,
    move: selectNearestPoint,
    end() {},
    hover: (point) => point && selectNearestPoint(point),
  };
  const clearSelection = () => ((selectedRow = null), figure.drawFigure());
  for (const { canvas } of panels) {
    addDragListeners(canvas, handlers, { keys: true });
    // A finger leaves when it lifts, so its selection stays until the focus moves.
    canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && clearSelection());
    canvas.addEventListener("blur", clearSelection);
  }

  return {
    updateLabels() {
      const run = blurStepper.getRun();
      if (selectedRow >= figure.data.source.masses.length) selectedRow = null;
      blurStepper.showValue();
      costLabel.showValue(run.cost, run.converged);
      exactLabel.showValue(figure.data.exact);
    },
    drawFigure() {
      const [{ data, theme }, run] = [figure, blurStepper.getRun()];
      beginPlane(panels[1], theme, data).drawPlan(data.exactPlan, playback.clock.t, selectedRow);
      plane = beginPlane(panels[0], theme, data);
      plane.drawPlan(run.plan, playback.clock.t, selectedRow);
      const scaleBar = [0, run.viewBlur * plane.scale].map((x) => [12 + x, plane.height - 10]);
      strokePolyline(plane.context, scaleBar, formatCssColor(theme.foreground));
      drawText(plane.context, theme, "blur", [11, plane.height - 21], { align: "left" });
    },
  };
});
