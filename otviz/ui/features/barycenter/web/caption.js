// The objective under each panel, and the line that describes the solver's method.
import { createElement } from "../../../../render/web/dom.js";
import { formatPercentage } from "./weight_geometry.js";

const MAX_LISTED_WEIGHT_COUNT = 4;

/** A unit of several words needs parentheses, or the exponent would apply to the last. */
const formatSquaredUnit = (unit) => (/[\s/]/.test(unit) ? `(${unit})²` : `${unit}²`);

export function createCaption() {
  const outputs = [createElement("output"), createElement("output")];
  const units = [createElement("span"), createElement("span")];
  const detail = createElement("p", { class: "detail" });
  const createObjective = (index) => {
    const formula = [
      "Σ ",
      createElement("i", {}, "w W"),
      createElement("sub", {}, "2"),
      createElement("sup", {}, "2"),
      " = ",
    ];
    const title = "The weighted sum of squared W2 distances to the inputs";
    return createElement("p", { class: "objective", title }, ...formula, outputs[index], units[index]);
  };

  function updateCaption({ solution, error, entries, unit, queuePosition }) {
    outputs.forEach((node, index) => (node.textContent = solution?.objectives?.[index] ?? "…"));
    for (const node of units) node.textContent = solution?.objectives ? ` ${formatSquaredUnit(unit)}` : "";
    detail.classList.toggle("error", Boolean(error));
    detail.setAttribute("role", error ? "alert" : "status");
    if (error || !solution) {
      detail.textContent =
        error || (queuePosition ? `In the queue. Large problems ahead of this one: ${queuePosition}.` : "");
      return;
    }
    const { fractions, method } = solution;
    const isListed = entries && fractions.length <= MAX_LISTED_WEIGHT_COUNT;
    const weights = isListed ? ` at ${fractions.map(formatPercentage).join(", ")}` : "";
    detail.textContent = `Each number is the weighted sum of squared distances to the inputs${weights}. ${method}`;
  }
  return { objectives: [createObjective(0), createObjective(1)], detail, updateCaption };
}
