// Two candidates to drag, and which of them each score prefers.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { clamp, addArrowKeyListener, addDragListeners } from "../../../../../render/web/pointer.js";
import { applyTheme } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { drawHistograms } from "../../scores/web/drawing.js";
import { createValueBinding, formatScore } from "../../scores/web/common.js";

const NAMES = ["A", "B"];
const COLORS = ["middle", "target"];

export const render = defineComponent((root, sendEvent, initialData) => {
  let [data, theme] = [initialData, applyTheme(root, initialData.palette)];
  let indices = initialData.indices;
  let activeCandidate = 0;
  const binding = createValueBinding(sendEvent, "moved", (nextIndices) => (indices = nextIndices));
  const commitValue = () => binding.sendValue(indices);
  const histograms = createSurface("P, and two candidates to drag. Up and down choose one.", drawFigure);
  const table = createElement("table", { class: "ranking" });
  histograms.canvas.className = "histograms draggable";
  root.append(createElement("div", { class: "side-by-side" }, histograms.canvas, table));

  function selectIndex(index) {
    indices = indices.with(activeCandidate, clamp(Math.round(index), 0, data.captions.length - 1));
    drawFigure();
  }
  const pointToIndex = ({ x }) => x * data.histograms.binCount - data.histograms.meanOffset;
  function handleDragStart(point) {
    const [distanceToA, distanceToB] = indices.map((index) => Math.abs(index - pointToIndex(point)));
    activeCandidate = distanceToA <= distanceToB ? 0 : 1;
    selectIndex(pointToIndex(point));
  }
  addDragListeners(histograms.canvas, {
    start: handleDragStart,
    move: (point) => selectIndex(pointToIndex(point)),
    end: commitValue,
  });
  addArrowKeyListener(
    histograms.canvas,
    (dx, dy) => (dy ? (activeCandidate = 1 - activeCandidate) : selectIndex(indices[activeCandidate] + dx)),
    commitValue,
  );

  function createScoreRow({ name, unit, values: [values] }) {
    const [a, b] = indices.map((index) => values[index]);
    const closerCandidate = formatScore(a) === formatScore(b) ? -1 : Number(b < a);
    const comparison =
      closerCandidate < 0
        ? ["muted", "cannot tell"]
        : [COLORS[closerCandidate], `${NAMES[closerCandidate]} is closer`];
    return createElement(
      "tr",
      {},
      createElement("th", { scope: "row" }, name, " ", createElement("small", {}, unit)),
      ...[a, b].map((value) => createElement("td", {}, formatScore(value))),
      createElement("td", { class: comparison[0] }, comparison[1]),
    );
  }

  function drawFigure() {
    const movables = indices.map((index, candidate) => ({
      index,
      label: NAMES[candidate],
      color: theme[COLORS[candidate]],
    }));
    drawHistograms(histograms.begin(), theme, data.histograms, movables);
    const headerCells = NAMES.map((name, index) =>
      createElement("th", { class: COLORS[index] }, `Q = ${name}`),
    );
    table.replaceChildren(
      createElement("tr", {}, createElement("td"), ...headerCells, createElement("td")),
      ...data.scores.map(createScoreRow),
    );
  }

  return (nextData) => {
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    binding.receiveValue(data.indices, data.dataId);
    drawFigure();
  };
});
