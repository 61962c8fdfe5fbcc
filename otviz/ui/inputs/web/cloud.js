// The editor for point clouds: click, drag, spray and erase. Points are [x, y, weight, row number] in data units.
import { computeDotRadius, drawGraticule, fillDots } from "../../../render/web/canvas.js";
import { createChoice, createElement } from "../../../render/web/dom.js";
import { splitRows } from "../../../render/web/payload.js";
import { clamp, interpolatePoints } from "../../../render/web/pointer.js";
import { formatCssColor, lerp } from "../../../render/web/theme.js";
import { defineEditor } from "./editor.js";

const TOOLS = [
  { value: "point", label: "Add or drag a point", symbol: "point" },
  { value: "spray", label: "Spray", symbol: "spray" },
  { value: "eraser", label: "Eraser", symbol: "eraser" },
];
const TOOL_RADII = { point: 0.035, spray: 0.08, eraser: 0.07 };
const DAY_MS = 86_400_000;

export const render = defineEditor(() => {
  let content = null;
  let points = [];
  let tool = "point";
  let draggedPoint = null;
  let pressPosition = null; // where a point was pressed, until it is dragged
  let pointer = null;

  const tools = createChoice("Tool", TOOLS, (next) => (tool = next));
  const notice = createElement("p", { class: "notice", role: "status", hidden: "" });
  const tooltip = createElement("p", { class: "tooltip", role: "status" });
  tools.select(tool);

  function convertToData({ x, y }) {
    const [xAxis, yAxis] = content.axes;
    return [lerp(xAxis.low, xAxis.high, clamp(x)), lerp(yAxis.high, yAxis.low, clamp(y))];
  }
  function convertToCanvas([x, y]) {
    const [xAxis, yAxis] = content.axes;
    return { x: (x - xAxis.low) / (xAxis.high - xAxis.low), y: (yAxis.high - y) / (yAxis.high - yAxis.low) };
  }
  const getDistance = (from, to) => Math.hypot(from.x - to.x, from.y - to.y);

  function addPoint(position) {
    if (points.length >= content.maxPointCount) return null;
    points.push([...convertToData(position), content.unitWeight, 0]);
    return points.at(-1);
  }

  function applyAreaTool(position) {
    if (tool === "eraser") {
      points = points.filter((point) => getDistance(convertToCanvas(point), position) > TOOL_RADII.eraser);
    } else {
      const [radius, angle] = [TOOL_RADII.spray * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
      addPoint({ x: position.x + radius * Math.cos(angle), y: position.y + radius * Math.sin(angle) });
    }
  }

  function findNearest(position) {
    const distances = points.map((point) => getDistance(convertToCanvas(point), position));
    const minDistance = Math.min(...distances);
    return minDistance < TOOL_RADII.point ? points[distances.indexOf(minDistance)] : null;
  }

  function startDrag(position) {
    const nearest = findNearest(position);
    pressPosition = nearest && position;
    draggedPoint = nearest ?? addPoint(position);
  }

  function showTooltip(point, totalWeight) {
    const text = point ? describePoint(point, totalWeight, content.dated) : "";
    if (tooltip.textContent !== text) tooltip.textContent = text;
    if (point)
      Object.assign(
        tooltip.style,
        convertToCanvas(point).y < 0.5 ? { top: "", bottom: "6px" } : { top: "6px", bottom: "" },
      );
  }

  return {
    kind: "cloud",
    hint: "Click here, or pick an example",
    tools: [tools.node],
    overlay: createElement("div", {}, notice, tooltip),
    getPointerRadius: () => TOOL_RADII[tool],
    start(position) {
      notice.hidden = !content.isSample;
      if (content.isSample) return false;
      if (tool === "point") startDrag(position);
      else for (let index = 0; index < 5; index++) applyAreaTool(position);
    },
    move(position, previous) {
      if (tool !== "point") return interpolatePoints(previous, position, 0.015).forEach(applyAreaTool);
      if (!draggedPoint || (pressPosition && getDistance(position, pressPosition) < 0.015)) return;
      pressPosition = null;
      draggedPoint.splice(0, 2, ...convertToData(position));
    },
    end() {
      if (draggedPoint && pressPosition) draggedPoint[2] += Math.max(content.unitWeight, draggedPoint[2] / 2);
      draggedPoint = pressPosition = null;
    },
    hover: (position) => (pointer = position),
    getSnapshot: () => structuredClone(points),
    differsFrom: (snapshot) => String(snapshot) !== String(points),
    restoreSnapshot: (snapshot) => (points = snapshot),
    getDrawing() {
      const rowNumbers = points.map((point) => point[3]);
      return {
        points: points.map((point) => point.slice(0, 3)),
        frame: content.axes.map(({ low, high }) => [low, high]),
        ...(rowNumbers.some(Boolean) && { row_numbers: rowNumbers }),
      };
    },
    loadContent(next, isExternalChange) {
      if (!isExternalChange) return;
      content = next;
      points = splitRows(next.points, 4);
      notice.hidden = true;
      notice.textContent = `Only clouds of up to ${next.maxPointCount.toLocaleString("en")} points can be edited.`;
    },
    drawContent(surface, theme, color) {
      if (!content) return;
      const { context, width, height } = surface;
      const totalWeight = content.isSample
        ? content.totalWeight
        : points.reduce((sum, point) => sum + point[2], 0);
      // The points of a sample are drawn in proportion to their weights, so each stands for the same mass.
      const getMassFraction = (point) => (content.isSample ? 1 / points.length : point[2] / totalWeight);
      const maxFraction = Math.max(...points.map(getMassFraction));
      function createDot(point) {
        const { x, y } = convertToCanvas(point);
        return [x * width, y * height, computeDotRadius(getMassFraction(point), width, maxFraction)];
      }
      drawGraticule(surface, theme, content.axes);
      fillDots(context, points.map(createDot), formatCssColor(color, 0.9));
      const hovered = draggedPoint ?? (pointer && findNearest(pointer));
      if (hovered) fillDots(context, [createDot(hovered)], formatCssColor(theme.foreground));
      showTooltip(hovered, totalWeight);
    },
  };
});

function describePoint([x, y, weight, rowNumber], totalWeight, dated) {
  const formatNumber = (value, digits) => value.toLocaleString("en", { maximumSignificantDigits: digits });
  const formatDate = (days) => new Date(days * DAY_MS).toJSON()?.slice(0, 10);
  const coordinates = [x, y]
    .map((value, axis) => (dated[axis] ? formatDate(value) : formatNumber(value, 6)))
    .join("; ");
  const percent = formatNumber((100 * weight) / totalWeight, 3);
  const row = rowNumber ? `Row ${rowNumber} at` : "At";
  return `Weight ${formatNumber(weight, 10)} (${percent}%)\n${row} ${coordinates}`;
}
