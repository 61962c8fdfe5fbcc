// The plans that Sinkhorn's algorithm ends with, from a large blur down to the exact plan.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { applyTheme } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { createProblemNotice, formatNumber } from "../../web/labels.js";
import { createDataLoader, drawPlan } from "./plan.js";

const RUN_INDICES = [11, 8, 6, 4, 2, null]; // null is the exact plan

export const render = defineComponent((root) => {
  let [solverData, theme] = [];
  const cards = RUN_INDICES.map(() => ({
    surface: createSurface("A plan", drawFigure),
    title: createElement("b"),
    note: createElement("small"),
  }));
  const nodes = cards.map(({ surface, title, note }) =>
    createElement("div", {}, createElement("h3", {}, title, " ", note), surface.canvas),
  );
  root.append(createElement("div", { class: "blur-series" }, ...nodes));
  const showProblem = createProblemNotice(root);

  function drawFigure() {
    if (!solverData) return;
    cards.forEach(({ surface, title, note }, index) => {
      const run = solverData.runs[RUN_INDICES[index]];
      const { frame, cost, converged = true } = run?.steps.at(-1) ?? solverData.optimum;
      drawPlan(surface.begin(), theme, solverData, solverData.getFrame(frame), { hasLabels: false });
      title.textContent = run ? `Blur ${formatNumber(run.blur)}` : solverData.isBinned ? "No blur" : "Exact";
      const costName = solverData.isBinned ? "binned cost" : run ? "cost" : "W₂² =";
      note.textContent = converged ? `${costName} ${formatNumber(cost)}` : "not converged";
    });
  }
  const loadData = createDataLoader((loadedData) => ((solverData = loadedData), drawFigure()));

  return (data) => {
    theme = applyTheme(root, data.palette);
    showProblem(data);
    loadData(data);
    drawFigure();
  };
});
