// The editor for 1D: sketch a curve or drag bars. otviz/ui/inputs/bars.py describes the entries of `bars`.
import { drawTicks, fillBars, fillCurve } from "../../../render/web/canvas.js";
import { createChoice } from "../../../render/web/dom.js";
import { splitRows } from "../../../render/web/payload.js";
import { clamp } from "../../../render/web/pointer.js";
import { formatCssColor, lerp } from "../../../render/web/theme.js";
import { defineEditor } from "./editor.js";

const TOOLS = [
  { value: "curve", label: "Sketch a curve", symbol: "curve" },
  { value: "bars", label: "Drag bars", symbol: "bars" },
];
const BAR_COUNT = 20;
const MAX_BAR_COUNT = 100;
const [TOP_Y, BASELINE_Y] = [0.04, 0.83]; // where heights 1 and 0 lie on the canvas

const computeSum = (values) => values.reduce((total, value) => total + value, 0);

export const render = defineEditor(({ requestRedraw }) => {
  let content = null;
  let bars = [];
  let sampleMasses = []; // for each bar, the mass of the upload in each of its cells
  let tool = "curve";

  const isCurve = () => bars.length > MAX_BAR_COUNT;
  const isEmpty = () => bars.flat().every((height) => height === 0);
  const getCellCount = () => sampleMasses[0].length;
  /** How many entries of `bars` the bars tool sets at once. */
  const getGroupSize = () => (isCurve() ? Math.round(bars.length / BAR_COUNT) : 1);
  const tools = createChoice("Tool", TOOLS, selectTool);

  /** A tool only sets the width of a stroke. If the editor is empty, it also sets the bar count. */
  function selectTool(next) {
    tool = next;
    tools.select(tool);
    if (isEmpty()) {
      bars = Array(tool === "bars" ? BAR_COUNT : content.curveBarCount).fill(0);
      sampleMasses = bars.map(() => Array(content.curveBarCount / bars.length).fill(0));
    }
    requestRedraw();
  }

  function setGroup(index, height) {
    bars.fill(height, index * getGroupSize(), (index + 1) * getGroupSize());
  }

  function setCell(index, height) {
    const cellCount = getCellCount();
    const barIndex = Math.floor(index / cellCount);
    if (cellCount === 1) bars[barIndex] = height;
    else if (Array.isArray(bars[barIndex])) bars[barIndex][index % cellCount] = height;
    else if (height !== (bars[barIndex] ?? computeSum(sampleMasses[barIndex]))) {
      bars[barIndex] = Array(cellCount)
        .fill(bars[barIndex])
        .with(index % cellCount, height);
    }
  }

  function applyStroke(point, previous = point) {
    const count = tool === "bars" ? bars.length / getGroupSize() : bars.length * getCellCount();
    const [from, to] = [previous, point].map(({ x }) =>
      Math.min(Math.ceil(count) - 1, Math.floor(x * count)),
    );
    for (let index = Math.min(from, to); index <= Math.max(from, to); index++) {
      const y = from === to ? point.y : lerp(previous.y, point.y, (index - from) / (to - from));
      (tool === "bars" ? setGroup : setCell)(
        index,
        +clamp((BASELINE_Y - y) / (BASELINE_Y - TOP_Y)).toFixed(4),
      );
    }
  }

  /** The shown height of each cell of a bar. Retained samples keep their height until few of them are left. */
  function getCellHeights(bar, barIndex) {
    const masses = sampleMasses[barIndex];
    const cells = Array.isArray(bar) ? bar : masses.map(() => bar);
    const retained = masses.filter((_, index) => cells[index] === null);
    const sampleHeight = Math.min(
      computeSum(masses),
      computeSum(retained) * (masses.length / retained.length),
    );
    return cells.map((height) => height ?? sampleHeight);
  }

  return {
    kind: "line",
    hint: "Sketch here, or pick an example",
    tools: [tools.node],
    getPointerRadius: () => 0.012,
    start: applyStroke,
    move: applyStroke,
    getSnapshot: () => structuredClone(bars),
    differsFrom: (snapshot) => String(snapshot.map(getCellHeights)) !== String(bars.map(getCellHeights)),
    restoreSnapshot: (snapshot) => (bars = snapshot),
    getDrawing: () => ({ heights: structuredClone(bars), range: content.range }),
    loadContent(next, isExternalChange) {
      if (!isExternalChange) return;
      const keepsTool = next.bars.length === bars.length;
      content = next;
      bars = next.bars;
      sampleMasses = splitRows(next.sampleMasses, next.sampleMasses.length / bars.length);
      selectTool(keepsTool || isEmpty() ? tool : isCurve() ? "curve" : "bars");
    },
    drawContent(surface, theme, color) {
      if (!content) return;
      const { context, width, height } = surface;
      const [barWidth, baselineY] = [width / bars.length, BASELINE_Y * height];
      const convertToY = (value) => lerp(BASELINE_Y, TOP_Y, value) * height;
      if (tool === "bars" && (isCurve() || isEmpty())) {
        context.fillStyle = formatCssColor(theme.line, 0.6);
        for (let index = getGroupSize(); index < bars.length; index += getGroupSize()) {
          context.fillRect(Math.round(index * barWidth), 0, 1, baselineY);
        }
      }
      const cellHeights = bars.map(getCellHeights);
      const cellWidth = barWidth / getCellCount();
      for (const { start, stop, isSketched } of findRuns(bars, getCellCount(), isCurve())) {
        const getY = (index) =>
          convertToY(cellHeights[Math.floor(index / getCellCount())][index % getCellCount()]);
        if (isSketched) {
          const tops = Array.from({ length: stop - start }, (_, index) => [
            (start + index + 0.5) * cellWidth,
            getY(start + index),
          ]);
          fillCurve(
            context,
            [[start * cellWidth, getY(start)], ...tops, [stop * cellWidth, getY(stop - 1)]],
            baselineY,
            color,
          );
        } else {
          fillBars(
            context,
            [[((start + stop) / 2) * cellWidth, getY(start)]],
            (stop - start) * cellWidth,
            baselineY,
            color,
          );
        }
      }
      drawTicks(surface, theme, content.axis, (fraction) => [
        fraction * width,
        ((1 + BASELINE_Y) / 2) * height + 1,
      ]);
    },
  };
});

/** Ranges of cells that are drawn as one mark: a sketched curve, a bar, or what is left of a bar. */
function findRuns(bars, cellCount, isCurve) {
  const runs = [];
  for (let index = 0; index < bars.length * cellCount; index++) {
    const bar = bars[Math.floor(index / cellCount)];
    const isSketched = isCurve || (Array.isArray(bar) && bar[index % cellCount] !== null);
    const run = runs.at(-1);
    if (run?.isSketched === isSketched && (isSketched || index % cellCount > 0)) run.stop++;
    else runs.push({ start: index, stop: index + 1, isSketched });
  }
  return runs;
}
