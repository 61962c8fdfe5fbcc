// The final plan's cost and the iteration count, each against the blur.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { addDragListeners } from "../../../../../render/web/pointer.js";
import { applyTheme } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { drawChart, createLogAxis, findNearestIndex } from "../../web/chart.js";
import { createProblemNotice, formatNumber } from "../../web/labels.js";

export const render = defineComponent((root, sendEvent) => {
  let [solverData, unit, theme, xAxis, storedBlur, relativeBlur] = [];
  const [costSurface, iterationSurface] = ["Cost against blur", "Iterations against blur"].map((label) =>
    createSurface(label, drawFigure),
  );
  const summary = createElement("div", { class: "row equation" });
  const createPanel = (title, caption, { canvas }) => {
    const selectBlur = (point) => {
      ({ relativeBlur } =
        solverData.runs[
          findNearestIndex(
            canvas,
            point,
            solverData.runs.map(({ blur }) => xAxis.valueToFraction(blur)),
          )
        ]);
      drawFigure();
    };
    canvas.classList.add("scrub");
    addDragListeners(canvas, {
      start: selectBlur,
      move: selectBlur,
      end: () => sendEvent("blur", relativeBlur),
    });
    return createElement(
      "div",
      {},
      createElement("h3", {}, `${title} `, createElement("small", {}, caption)),
      canvas,
    );
  };
  const panels = [
    createPanel("Cost", "of the last plan", costSurface),
    createPanel("Iterations", "hollow: finished by Newton’s method", iterationSurface),
  ];
  root.classList.add("trade-off");
  root.append(createElement("div", { class: "panels" }, ...panels), summary);
  const showProblem = createProblemNotice(root);

  function drawFigure() {
    if (!solverData) return;
    const { runs, costAxis, exact, optimum, isBinned, maxIterations } = solverData;
    const selectedIndex = runs.findIndex((run) => run.relativeBlur === relativeBlur);
    const blurs = runs.map(({ blur }) => blur);
    xAxis = createLogAxis(
      blurs[0],
      blurs.at(-1),
      blurs.filter((_, runIndex) => runIndex % 3 === 0),
      formatNumber,
    );
    const drawRuns = (surface, yAxis, stepToY, referenceLine) => {
      const points = runs.map(({ blur, steps }) => ({
        x: xAxis.valueToFraction(blur),
        y: stepToY(steps.at(-1)),
        color: theme.middle,
        isHollow: steps.at(-1).newtonSteps > 0,
      }));
      drawChart(surface.begin(), theme, {
        title: `blur, in ${unit}`,
        xAxis,
        yAxis,
        series: [points],
        selectedIndex,
        referenceLine,
      });
    };
    const valueToFraction = (cost) => (cost - costAxis.low) / (costAxis.high - costAxis.low);
    const label = isBinned
      ? `least on the bins: ${formatNumber(optimum.cost)}`
      : `exact: W₂² = ${formatNumber(exact.cost)}`;
    drawRuns(costSurface, costAxis, ({ cost }) => valueToFraction(cost), {
      y: valueToFraction(optimum.cost),
      label,
      isBelow: true,
    });
    const yAxis = createLogAxis(1, 3 * maxIterations, [1, 10, 100, 1000, 10000], formatNumber);
    drawRuns(iterationSurface, yAxis, ({ iteration }) => yAxis.valueToFraction(iteration), {
      y: yAxis.valueToFraction(maxIterations),
      label: "Newton takes over",
    });

    const { cost, iteration, converged, newtonSteps } = runs[selectedIndex].steps.at(-1);
    const [blur, costOutput, countOutput] = [blurs[selectedIndex], cost, iteration].map((value) =>
      createElement("output", {}, formatNumber(value)),
    );
    const outcome = converged
      ? [" costs ", costOutput, isBinned ? " on the bins, after " : " after "]
      : [" has not converged after "];
    const finish = newtonSteps ? ` and ${newtonSteps} Newton ${newtonSteps === 1 ? "step" : "steps"}` : "";
    const noun = `${iteration === 1 ? " iteration" : " iterations"}${finish}.`;
    summary.replaceChildren(createElement("span", {}, "A blur of ", blur, ...outcome, countOutput, noun));
    if (isBinned)
      summary.append(
        createElement("span", { class: "muted" }, `Unbinned, the exact W₂² is ${formatNumber(exact.cost)}.`),
      );
  }

  return (data) => {
    theme = applyTheme(root, data.palette);
    showProblem(data);
    if (data.solverData) ({ solverData, unit } = data);
    if (data.blur !== storedBlur) storedBlur = relativeBlur = data.blur;
    drawFigure();
  };
});
