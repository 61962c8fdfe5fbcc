// Bar editors for P and Q, each above the terms of the KL divergence that it weights.
import { createSurface, drawText, fillBars, strokePolyline } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { applyTheme, formatCssColor } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { createBarEditor } from "../../scores/web/bar_editor.js";
import { createScoreLabel } from "../../scores/web/common.js";

const SIDES = [
  { name: "p", title: "P", otherTitle: "Q", color: "source" },
  { name: "q", title: "Q", otherTitle: "P", color: "target" },
];
const MARGIN = 20;

export const render = defineComponent((root, sendEvent, initialData) => {
  let [data, theme] = [initialData, applyTheme(root, initialData.palette)];
  const columns = SIDES.map(({ name, title, otherTitle, color }) => {
    const editor = createBarEditor(`The bars of ${title}`, sendEvent, name, color);
    const [scoreLabel, terms] = [createScoreLabel(), createSurface("Each bin’s term of the sum", drawFigure)];
    const heading = createElement(
      "h3",
      { class: color },
      title,
      " ",
      createElement("small", {}, `with ${otherTitle} in outline`),
    );
    terms.canvas.className = "bars";
    return {
      editor,
      scoreLabel,
      terms,
      node: createElement("div", { class: "column" }, heading, editor.canvas, scoreLabel.node, terms.canvas),
    };
  });
  root.append(createElement("div", { class: "panels" }, ...columns.map(({ node }) => node)));

  function drawTerms({ context, width, height }, terms, color) {
    const [low, high] = data.range;
    const binWidth = width / terms.length;
    const valueToY = (term) =>
      MARGIN + ((high - Math.min(term, high)) / (high - low)) * (height - 2 * MARGIN);
    strokePolyline(
      context,
      [
        [0, valueToY(0)],
        [width, valueToY(0)],
      ],
      formatCssColor(theme.line),
      { width: 1 },
    );
    terms.forEach((term, bin) => {
      const [x, y] = [(bin + 0.5) * binWidth, valueToY(term)];
      const isInfinite = term === Infinity;
      fillBars(
        context,
        [[x, y]],
        binWidth,
        valueToY(0),
        isInfinite ? theme.foreground : color,
        isInfinite ? 0.15 : 0.55,
      );
      if (isInfinite && (binWidth > 14 || terms[bin - 1] !== Infinity)) {
        drawText(context, theme, "∞", [Math.max(8, x), y - 10], { size: 17, color: theme.foreground });
      } else if (binWidth > 30) {
        drawText(
          context,
          theme,
          term
            .toFixed(2)
            .replace(/^-(0\.00)$/, "$1")
            .replace("-", "−"),
          [x, y + (term < 0 ? 10 : -10)],
        );
      }
    });
  }

  function drawFigure() {
    columns.forEach(({ terms }, index) =>
      drawTerms(terms.begin(), data.sides[index].terms, theme[SIDES[index].color]),
    );
  }

  return (nextData) => {
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    columns.forEach(({ editor, scoreLabel }, index) => {
      const side = data.sides[index];
      editor.showBars(side.bars, theme);
      scoreLabel.showScore(side, side.total[0]);
    });
    drawFigure();
  };
});
