// The optimal critic of the user's pair, under their histograms.
import {
  createSurface,
  drawText,
  drawTicks,
  fillBars,
  fillCurve,
  strokePolyline,
} from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { applyTheme, formatCssColor, lerp } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { italicizeDistances } from "../../web/labels.js";
import { createPanel } from "./common.js";

const MARGIN_PX = 14;
const [MIN_BAR_PX, MAX_THIN_BAR_COUNT] = [5, 30]; // More and thinner bars are drawn as a curve.
const SIDE_NAMES = { source: "first", target: "second" };

export const render = defineComponent((root) => {
  let [theme, solution] = [];
  const surface = createSurface("Both distributions and their critic", drawFigure);
  const equation = createElement("p", { class: "equation" });
  const hint = createElement("p", { class: "hint" });
  root.classList.add("duality", "critic");
  root.append(
    createPanel("The best critic u", "and its mean under each curve", surface.canvas),
    equation,
    hint,
  );

  function drawFigure() {
    if (!solution) return;
    const { context, width, height } = surface.begin();
    const sides = Object.entries(solution.sides);
    const toX = (fraction) => lerp(MARGIN_PX, width - MARGIN_PX, fraction);
    const toY = (value) => lerp(height - 2 * MARGIN_PX, 0.55 * height, value);
    const baselineY = 0.4 * height;
    const maxDensity = Math.max(...sides.flatMap(([, { densities }]) => densities));
    const curve = Array.from(solution.positions, (position, index) => [
      toX(position),
      toY(solution.values[index]),
    ]);
    drawTicks({ context, width }, theme, solution.axis, (fraction) => [toX(fraction), baselineY + 13]);
    strokePolyline(context, curve, formatCssColor(theme.middle), { width: 3 });
    for (const [side, { centers, barWidth, densities, mean }] of sides) {
      const tops = centers.map((center, index) => [
        toX(center),
        lerp(baselineY, MARGIN_PX, densities[index] / maxDensity),
      ]);
      const step = toX(barWidth) - toX(0);
      if (step < MIN_BAR_PX && tops.length > MAX_THIN_BAR_COUNT)
        fillCurve(context, tops, baselineY, theme[side]);
      else fillBars(context, tops, Math.max(step, 2), baselineY, theme[side], 0.4);
      const meanLine = [0, 1].map((fraction) => [toX(fraction), toY(mean)]);
      strokePolyline(context, meanLine, formatCssColor(theme[side]), { width: 1.5, dash: [5, 5] });
      // The label goes to the end at which the curve is farther from the line.
      const isLeft = Math.abs(solution.values[0] - mean) > Math.abs(solution.values.at(-1) - mean);
      const position = [toX(isLeft ? 0 : 1), toY(mean) + (side === "source" ? -11 : 12)];
      const options = { size: 13, align: isLeft ? "left" : "right" };
      drawText(context, theme, `mean under the ${SIDE_NAMES[side]}`, position, options);
    }
  }

  return (data) => {
    theme = applyTheme(root, data.palette);
    root.classList.toggle("pending", !data.solution);
    hint.textContent = data.solution ? "" : (data.problem ?? "Solving…");
    solution = data.solution ?? solution;
    if (!solution) return;
    const [sourceMean, targetMean] = Object.keys(SIDE_NAMES).map((side) =>
      createElement("span", { class: side }, solution.sides[side].meanText),
    );
    equation.replaceChildren(
      sourceMean,
      " − ",
      targetMean,
      ...italicizeDistances(" = W₁ = "),
      createElement("output", {}, solution.distanceText),
      " ",
      createElement("mark", {}, "exact"),
    );
    drawFigure();
  };
});
