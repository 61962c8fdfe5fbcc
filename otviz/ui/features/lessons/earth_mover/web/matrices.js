// The plan, the costs and their product as three tables. Hovering a cell highlights it in all three.
import { createButton, createElement } from "../../../../../render/web/dom.js";
import { applyTheme, formatCssColor } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { createPowerChoice } from "./optimal_plans.js";
import { hasServer } from "../../web/settings.js";

export const render = defineComponent((root, sendEvent) => {
  let data;
  const stepPlan = (delta) =>
    sendEvent(
      "planIndex",
      data.planIndex === null ? 0 : (data.planIndex + delta + data.planCount) % data.planCount,
    );
  const planLabel = createElement("b");
  const powerChoice = createPowerChoice((p) => sendEvent("p", p));
  const tables = createElement("div", { class: "matrices" });
  const workEquation = createElement("span", { class: "equation" });
  const note = createElement("span", { class: "muted" });
  const [previousButton, nextButton] = [-1, 1].map((delta) =>
    createButton(
      delta < 0 ? "Previous plan" : "Next plan",
      () => stepPlan(delta),
      delta < 0 ? "previous" : "next",
    ),
  );
  for (const control of [previousButton, nextButton, powerChoice.node]) control.hidden = !hasServer();
  powerChoice.node.classList.add("align-end");
  root.append(
    createElement("div", { class: "row" }, previousButton, planLabel, nextButton, powerChoice.node),
    tables,
    createElement("div", { class: "row result" }, workEquation, note),
  );

  function highlightRoute(route) {
    for (const cell of tables.querySelectorAll("[data-route]")) {
      cell.classList.toggle("highlighted", cell.dataset.route === route);
    }
    if (route) {
      const [from, to] = route.split(" ");
      const [blockCount, cost, work] = [data.plan, data.costs, data.products].map((table) => table[from][to]);
      note.textContent = `From ${from} to ${to}: ${blockCount} × ${cost} = ${work}.`;
    } else if (`${data.columnSums}` !== `${data.target}`) {
      note.textContent = "The columns do not add up to Q yet: there are blocks left to move.";
    } else {
      const { p, work, minWork, blockCount, distance } = data;
      const formula = p === 1 ? `W₁ = ${minWork} / ${blockCount}` : `W₂ = √(${minWork} / ${blockCount})`;
      const comparison = work === minWork ? "No plan takes less" : `The least is ${minWork}`;
      note.textContent = `${comparison}, so ${formula} = ${+distance.toPrecision(4)}.`;
    }
  }
  tables.addEventListener("pointerover", (event) => highlightRoute(event.target.dataset.route));
  tables.addEventListener("pointerleave", () => highlightRoute());

  return (nextData) => {
    data = nextData;
    const theme = applyTheme(root, data.palette);
    const { plan, costs, products, rowSums, columnSums, target, p, planIndex } = data;
    const planTable = createMatrixTable("Plan", "blocks from row to column", plan, theme.middle);
    const [headerRow, ...bodyRows] = planTable.querySelectorAll("tr");
    headerRow.append(createElement("th", { class: "source" }, "P"));
    bodyRows.forEach((row, from) => row.append(createElement("td", { class: "sum source" }, rowSums[from])));
    const sums = columnSums.map((blockCount, to) =>
      createElement("td", { class: blockCount === target[to] ? "sum target" : "sum mismatch" }, blockCount),
    );
    headerRow.parentNode.append(
      createElement("tr", {}, createElement("th", { class: "target" }, "Q"), ...sums),
    );

    tables.style.setProperty("--count", plan.length);
    tables.replaceChildren(
      planTable,
      createMatrixTable("× Cost", p === 1 ? "distance" : "distance squared", costs, theme.muted),
      createMatrixTable("= Work", "cell by cell", products, theme.middle),
    );
    const terms = products.flat().filter(Boolean);
    workEquation.replaceChildren(
      "Work = ",
      terms.length > 1 ? `${terms.join(" + ")} = ` : "",
      createElement("output", {}, data.work),
    );
    const planCount = data.hasAllPlans ? data.planCount : `more than ${data.planCount}`;
    planLabel.textContent = planIndex === null ? "Your plan" : `Plan ${planIndex + 1} of ${planCount}`;
    previousButton.disabled = nextButton.disabled = planIndex !== null && data.planCount === 1;
    powerChoice.select(p);
    highlightRoute();
  };
});

function createMatrixTable(title, caption, values, color) {
  const maxValue = Math.max(1, ...values.flat());
  const createCell = (value, from, to) => {
    const node = createElement("td", { "data-route": `${from} ${to}`, class: value ? "" : "zero" }, value);
    if (value) node.style.background = formatCssColor(color, 0.14 + (0.42 * value) / maxValue);
    return node;
  };
  const headerCells = values.map((_, to) => createElement("th", { scope: "col" }, to));
  const bodyRows = values.map((row, from) =>
    createElement(
      "tr",
      {},
      createElement("th", { scope: "row" }, from),
      ...row.map((value, to) => createCell(value, from, to)),
    ),
  );
  return createElement(
    "div",
    {},
    createElement("h3", {}, `${title} `, createElement("small", {}, caption)),
    createElement(
      "table",
      { "aria-label": title },
      createElement("tr", {}, createElement("th"), ...headerCells),
      ...bodyRows,
    ),
  );
}
