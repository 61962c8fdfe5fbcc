// The source's points descending five losses toward the target, on one clock.
import { strokePolyline } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { formatCssColor } from "../../../../../render/web/theme.js";
import { formatNumber, italicizeDistances } from "../../web/labels.js";
import {
  createBlurStepper,
  createOutput,
  createPanel,
  createPanelRow,
  createPlayback,
  defineFigure,
  formatDuration,
} from "./figure.js";
import { beginPlane, interpolatePoint } from "./plane.js";

const TITLES = {
  wasserstein: "Exact W₂",
  sinkhorn: "Sinkhorn",
  debiased: "Debiased",
  sliced: "Sliced",
  gaussian: "Gaussian",
};
const MAX_TRAIL_COUNT = 50;

export const render = defineFigure((root, figure) => {
  const panels = Object.entries(TITLES).map(([loss, title]) => {
    const cost = createOutput(`W₂² left, ${title}`);
    const [finalLoss, duration] = [0, 1].map(() => createElement("div", { class: "muted" }));
    const equation = createElement("div", { class: "equation" }, ...italicizeDistances("W₂² left: "), cost);
    const label = createElement("div", { class: "estimate" }, equation, finalLoss, duration);
    return { ...createPanel(figure, title, "", label), loss, cost, finalLoss, duration };
  });
  const [stepOutput, blurStepper] = [createOutput("Step"), createBlurStepper(figure)];
  const playback = createPlayback(root, figure, 1, { bounce: false, speed: 0.5 });
  root.classList.add("descent");
  root.append(
    createElement("div", { class: "row" }, playback.node, stepOutput, blurStepper.node),
    createPanelRow(...panels),
  );

  function drawPath(panel, positions, step, pointArrays) {
    const { data, theme } = figure;
    const plane = beginPlane(panel, theme, data, pointArrays);
    const length = data.source.points.length;
    const frames = Array.from({ length: Math.ceil(step) + 1 }, (_, index) =>
      plane.convertToPixels(positions.subarray(index * length, (index + 1) * length)),
    );
    const next = frames.pop();
    const fraction = step - frames.length + 1;
    const current = next.map((end, index) => interpolatePoint(frames.at(-1)?.[index] ?? end, end, fraction));
    const stride = Math.ceil(current.length / MAX_TRAIL_COUNT);
    for (let index = 0; index < current.length; index += stride) {
      const trail = [...frames.map((frame) => frame[index]), current[index]];
      strokePolyline(plane.context, trail, formatCssColor(theme.source, 0.2), { width: 1 });
    }
    plane.drawDots(plane.pixels.target, data.target.masses, theme.target, 0.45, 1.7);
    plane.drawDots(current, data.source.masses, theme.source, 1, 1.2);
  }

  return {
    updateLabels() {
      blurStepper.showValue();
      for (const { loss, finalLoss, duration } of panels) {
        const path = blurStepper.getRun().paths[loss];
        finalLoss.textContent = `Its loss ends at ${formatNumber(path.finalLoss, 2)}`;
        duration.textContent = `${figure.data.stepCount} steps in ${formatDuration(path.seconds)}`;
      }
    },
    drawFigure() {
      // The first steps are the longest, so they get more of the time.
      const step = figure.data.stepCount * playback.clock.t ** 2;
      stepOutput.textContent = `Step ${Math.round(step)}`;
      const [{ source, target }, { paths }] = [figure.data, blurStepper.getRun()];
      // The Gaussian loss can send points beyond both clouds.
      const pointArrays = [
        source.points,
        target.points,
        paths.gaussian.positions.slice(-source.points.length),
      ];
      for (const panel of panels) {
        const { positions, exactCosts } = paths[panel.loss];
        panel.cost.textContent = formatNumber(exactCosts[Math.round(step)], 2);
        drawPath(panel, positions, step, pointArrays);
      }
    },
  };
});
