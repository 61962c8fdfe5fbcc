// An editor for the true distribution, and a histogram trained on its samples with each loss.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { applyTheme } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { hasServer } from "../../web/settings.js";
import { createBarEditor } from "../../scores/web/bar_editor.js";
import { createBinPlot, drawBadge } from "../../scores/web/drawing.js";
import { createPlayback, createScoreLabel } from "../../scores/web/common.js";

export const render = defineComponent((root, sendEvent, initialData) => {
  let [data, theme] = [initialData, applyTheme(root, initialData.palette)];
  const { clock, startPlayback, playButtons, scrubber } = createPlayback(root, drawFigure, {
    bounce: false,
    speed: 0.45,
  });
  const editor = createBarEditor("The truth", sendEvent, "truth", "target");
  const stepLabel = createElement("span", { class: "step-label" });
  const description = createElement("p", { class: "muted" });
  const columns = initialData.runs.map(({ name }) => {
    const [scoreLabel, chart] = [createScoreLabel(), createSurface(name, drawFigure)];
    chart.canvas.className = "bars";
    return { scoreLabel, chart, node: createElement("div", {}, scoreLabel.node, chart.canvas) };
  });
  const truth = createElement(
    "div",
    {},
    createElement("div", { class: "score" }, createElement("h3", {}, "The truth"), description),
    editor.canvas,
  );
  root.append(
    createElement("div", { class: "training" }, truth, ...columns.map(({ node }) => node)),
    createElement("div", { class: "row playback" }, playButtons, scrubber, stepLabel),
  );

  function drawFigure() {
    const { frequencies, steps } = data;
    const frameIndex = Math.round(clock.t * (steps.length - 1));
    stepLabel.textContent = `step ${steps[frameIndex]}`;
    columns.forEach(({ scoreLabel, chart }, index) => {
      const run = data.runs[index];
      const masses = run.forecasts.subarray(
        frameIndex * frequencies.length,
        (frameIndex + 1) * frequencies.length,
      );
      const surface = chart.begin();
      const binPlot = createBinPlot(surface, theme, {
        axis: data.truth.axis,
        binCount: frequencies.length,
        maxValue: data.maxValue,
      });
      scoreLabel.showScore(run, run.values[frameIndex]);
      binPlot.drawBars(masses, theme.source);
      binPlot.drawOutline(frequencies, theme.target);
      const maxMass = Math.max(...masses);
      if (binPlot.massToY(maxMass) > 0) return;
      const x = (masses.indexOf(maxMass) + 0.5) * binPlot.binWidth;
      drawBadge(surface, theme, `↑ ${Math.round(100 * maxMass)}%`, [x, 15], theme.foreground);
    });
  }

  startPlayback();
  return (nextData) => {
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    description.textContent = `${data.truth.isEditable && hasServer() ? "Draw on it. " : ""}Its ${data.sampleCountLabel} draws are outlined.`;
    editor.showBars(data.truth, theme);
    drawFigure();
  };
});
