// Every method's value, error and time in one table, under the exact plan.
import { createElement } from "../../../../../render/web/dom.js";
import { formatNumber } from "../../web/labels.js";
import { createBlurStepper, createPanel, defineFigure, formatDuration, formatError } from "./figure.js";
import { beginPlane } from "./plane.js";

export const render = defineFigure((root, figure) => {
  const panel = createPanel(figure, "The exact plan", "");
  const blurStepper = createBlurStepper(figure);
  const createRow = (name, ...cells) =>
    createElement(
      "tr",
      {},
      createElement("th", { scope: "row" }, name),
      ...cells.map((text) => createElement("td", {}, text)),
    );
  const headers = ["Method", "Value", "Error", "Time"].map((name) =>
    createElement("th", { scope: "col" }, name),
  );
  const head = createElement("thead", {}, createElement("tr", {}, ...headers));
  const body = createElement("tbody");
  root.classList.add("summary");
  root.append(
    panel.node,
    createElement("table", { "aria-label": "The methods compared" }, head, body),
    createElement("div", { class: "row" }, blurStepper.node),
  );

  return {
    updateLabels() {
      const [{ exact, sliced, gaussian }, run] = [figure.data, blurStepper.getRun()];
      const estimates = [
        ["Exact W₂²", exact],
        ["Cost of Sinkhorn’s plan", run.cost, run.converged],
        ["Sinkhorn’s loss", run.regularized, run.converged],
        ["Debiased", run.debiased, run.converged],
        ["Sliced mean", sliced.estimate],
        ["Sliced mean, doubled", sliced.doubled],
        ["Gaussian", gaussian.estimate],
      ];
      blurStepper.showValue();
      body.replaceChildren(
        ...estimates.map(([name, estimate, converged = true]) =>
          createRow(
            name,
            formatNumber(estimate.value, 4),
            converged ? formatError(estimate) : "not converged",
            formatDuration(estimate.seconds),
          ),
        ),
      );
    },
    drawFigure: () => beginPlane(panel, figure.theme, figure.data).drawPlan(figure.data.exactPlan),
  };
});
