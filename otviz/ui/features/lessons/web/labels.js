// Numbers and notices in the lessons.
import { createElement } from "../../../../render/web/dom.js";

/** Adds a hint to `root`. The returned function shows `problem` and dims the figure while `solverData` is null. */
export function createProblemNotice(root) {
  const hint = root.appendChild(createElement("p", { class: "hint" }));
  return ({ solverData, problem = "" }) => {
    hint.textContent = problem;
    root.classList.toggle("idle", !solverData);
    for (const child of root.children) child.inert = !solverData && child !== hint;
  };
}

/** Returns the children of an equation's `text`, with the W of each distance in italics. */
export function italicizeDistances(text) {
  return text.split(/(W)(?=[₁₂])/).map((part, index) => (index % 2 ? createElement("i", {}, part) : part));
}

/** Rounds `value` to `digits` significant digits, but keeps all integer digits. Extreme values get an exponent. */
export function formatNumber(value, digits = 5) {
  const magnitude = Math.abs(value);
  if (magnitude >= 1e12 || (magnitude > 0 && magnitude < 1e-6))
    return Number(value.toPrecision(digits)).toExponential();
  const precision = { maximumSignificantDigits: digits, maximumFractionDigits: 0 };
  return value.toLocaleString("en", { ...precision, roundingPriority: "morePrecision" });
}
