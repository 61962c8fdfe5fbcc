// For each site a slider for its price, and a gauge of the mass in its cell.
import { createElement, createSlider } from "../../../../../render/web/dom.js";
import { formatCssColor } from "../../../../../render/web/theme.js";

const SLIDER_STEP_COUNT = 200;

export const getSiteName = (index) => "ABCDEFGH"[index];

/** Calls `onInput(index, price)` while a slider moves, and `onEnd()` after that. */
export function createSiteRows(colors, onInput, onEnd) {
  let priceStep = 0;
  const rows = colors.map((color, index) => {
    const range = { min: 0, max: SLIDER_STEP_COUNT, step: 1, value: 0 };
    const slider = createSlider(`Price at ${getSiteName(index)}`, range, (value) =>
      onInput(index, value * priceStep),
    );
    for (const name of ["change", "pointerup"]) slider.addEventListener(name, onEnd);
    slider.style.setProperty("--thumb", formatCssColor(color));
    const [priceOutput, massOutput, bar] = ["span", "span", "i"].map((tag) => createElement(tag));
    bar.style.background = formatCssColor(color);
    const gauge = createElement("div", { class: "gauge" }, bar, createElement("i", { class: "goal" }));
    const name = createElement("b", {}, getSiteName(index));
    massOutput.classList.add("cell-mass");
    const node = createElement("div", { class: "site-row" }, name, slider, priceOutput, gauge, massOutput);
    return { node, slider, priceOutput, massOutput, bar };
  });
  const goal = createElement("span");
  const header = createElement("div", { class: "site-row muted" }, createElement("span", {}, "Price"), goal);

  function updateRows(prices, maxPrice, masses, isBalanced) {
    priceStep = maxPrice / SLIDER_STEP_COUNT;
    goal.textContent = `Mass, aiming at ${formatPercentage(1 / prices.length)}`;
    rows.forEach(({ node, slider, priceOutput, massOutput, bar }, index) => {
      node.hidden = index >= prices.length;
      if (node.hidden) return;
      slider.value = prices[index] / priceStep;
      priceOutput.textContent = prices[index].toFixed(3);
      massOutput.textContent = `${formatPercentage(masses[index])}${isBalanced[index] ? " ✓" : ""}`;
      slider.setAttribute(
        "aria-valuetext",
        `${priceOutput.textContent}, for ${formatPercentage(masses[index])} of the mass`,
      );
      bar.style.width = `${Math.min(100, 50 * masses[index] * prices.length)}%`;
    });
  }
  return { node: createElement("div", {}, header, ...rows.map(({ node }) => node)), updateRows };
}

function formatPercentage(fraction) {
  return `${Math.round(100 * fraction)}%`;
}
