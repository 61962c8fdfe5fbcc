// The two cumulative sums as step functions. Their difference is the number of blocks that cross each step.
import { createSurface, drawText } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { addDragListeners } from "../../../../../render/web/pointer.js";
import { applyTheme, formatCssColor } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";

export const render = defineComponent((root) => {
  let [data, theme, highlightedPile] = [];
  const surface = createSurface("The running totals of the source and the target", drawFigure);
  const table = createElement("table", { class: "cumulative-sums", "aria-label": "Running totals" });
  const [sumEquation, distanceEquation] = [0, 1].map(() => createElement("p", { class: "equation" }));
  const note = createElement("p", { class: "muted" });
  surface.canvas.classList.add("cumulative-chart");
  root.append(
    createElement(
      "div",
      { class: "panels" },
      surface.canvas,
      createElement("div", {}, table, sumEquation, distanceEquation, note),
    ),
  );

  function highlightPile(pile) {
    highlightedPile = pile;
    for (const row of table.rows) {
      [...row.cells].forEach((cell, column) => cell.classList.toggle("highlighted", column - 1 === pile));
    }
    const difference = data.differences[pile];
    const [from, to] = difference > 0 ? [pile, pile + 1] : [pile + 1, pile];
    if (difference === undefined) note.textContent = "Point at a step to see what must cross it.";
    else if (difference === 0) note.textContent = `The totals agree at ${pile}: nothing has to cross.`;
    else note.textContent = `${Math.abs(difference)} must cross from ${from} to ${to}.`;
    drawFigure();
  }
  const handleHover = (point) =>
    highlightPile(point ? Math.floor(point.x * (data.differences.length + 0.5) - 0.5) : undefined);
  addDragListeners(surface.canvas, { start: (point) => (handleHover(point), false), hover: handleHover });
  table.addEventListener("pointerover", (event) => highlightPile(event.target.cellIndex - 1));
  table.addEventListener("pointerleave", () => highlightPile());

  function drawFigure() {
    if (!data) return;
    const { context, width, height } = surface.begin();
    const { cumulativeSums, differences, blockCount } = data;
    const pileSpacing = width / (differences.length + 0.5);
    const blockHeight = (height - 46) / blockCount;
    const pileToX = (pile) => (pile + 0.5) * pileSpacing;
    const sumToY = (total) => height - 28 - total * blockHeight;
    differences.forEach((difference, pile) => {
      drawText(context, theme, pile, [pileToX(pile), height - 13], { size: 14 });
      const low = Math.min(cumulativeSums.source[pile], cumulativeSums.target[pile]);
      context.fillStyle = formatCssColor(theme.middle, pile === highlightedPile ? 0.6 : 0.28);
      for (let level = low + 1; level <= low + Math.abs(difference); level++) {
        context.fillRect(pileToX(pile) + 1, sumToY(level) + 0.75, pileSpacing - 2, blockHeight - 1.5);
      }
    });
    for (const [side, shift] of [
      ["source", -1],
      ["target", 1],
    ]) {
      context.beginPath();
      context.moveTo(0, sumToY(0) + shift);
      cumulativeSums[side].forEach((total, pile) => {
        context.lineTo(pileToX(pile) + shift, sumToY(cumulativeSums[side][pile - 1] ?? 0) + shift);
        context.lineTo(pileToX(pile) + shift, sumToY(total) + shift);
      });
      context.lineTo(width, sumToY(blockCount) + shift);
      context.strokeStyle = formatCssColor(theme[side]);
      context.lineWidth = 2.5;
      context.stroke();
    }
    differences.forEach((difference, pile) => {
      const labelPosition = [
        pileToX(pile + 0.5),
        sumToY((cumulativeSums.source[pile] + cumulativeSums.target[pile]) / 2) + 1,
      ];
      const label = difference > 0 ? `${difference} →` : `← ${-difference}`;
      if (difference)
        drawText(context, theme, label, labelPosition, { color: theme.foreground, size: 15, weight: 600 });
    });
  }

  return (nextData) => {
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    const { piles, cumulativeSums, work, blockCount, fraction, distance } = data;
    const differences = data.differences.map(Math.abs);
    const createRow = (name, className, values) =>
      createElement(
        "tr",
        { class: className },
        createElement("th", {}, name),
        ...values.map((value) => createElement("td", {}, value)),
      );
    table.replaceChildren(
      createRow("Position", "muted", [...differences.keys()]),
      createRow("P", "source", piles.source),
      createRow("Q", "target", piles.target),
      createRow("Total of P", "source separated", cumulativeSums.source),
      createRow("Total of Q", "target", cumulativeSums.target),
      createRow("Gap", "separated differences", differences),
    );
    const terms = differences.filter(Boolean);
    sumEquation.replaceChildren(
      "Sum of the gaps = ",
      terms.length > 1 ? `${terms.join(" + ")} = ` : "",
      createElement("output", {}, work),
    );
    distanceEquation.replaceChildren(
      createElement("i", {}, "W"),
      createElement("sub", {}, "1"),
      ` = ${work} / ${blockCount} = `,
      createElement("output", {}, fraction),
      Number.isInteger(distance) ? "" : ` ≈ ${distance.toPrecision(4)}`,
      distance === 1 ? " step" : " steps",
    );
    highlightPile();
  };
});
