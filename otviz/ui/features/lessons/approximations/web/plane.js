// Draws clouds and plans. Points are flat arrays of x and y, around the origin and with y pointing up.
import { computeDotRadius, fillDots, strokePolyline } from "../../../../../render/web/canvas.js";
import { formatCssColor, lerp } from "../../../../../render/web/theme.js";

const FILL_FRACTION = 0.88;
const DOT_SCALE = 0.8;

export function interpolatePoint([startX, startY], [endX, endY], t) {
  return [lerp(startX, endX, t), lerp(startY, endY, t)];
}

/** The center and the side lengths of the box around each of `pointArrays`. */
export function computeBounds(pointArrays) {
  const ranges = [0, 1].map((axis) => {
    const values = pointArrays.flatMap((points) => [...points].filter((_, index) => index % 2 === axis));
    return [Math.min(...values), Math.max(...values)];
  });
  const size = ranges.map(([low, high]) => high - low);
  return { center: ranges.map(([low, high]) => (low + high) / 2), size: size.some(Boolean) ? size : [1, 1] };
}

/** Clears `surface`, and returns drawing functions under which `pointArrays` fill it. */
export function beginPlane(surface, theme, { source, target }, pointArrays = [source.points, target.points]) {
  const { center, size } = computeBounds(pointArrays);
  const { context, width, height } = surface.begin();
  const scale = FILL_FRACTION * Math.min(width / (size[0] || 1e-9), height / (size[1] || 1e-9));
  const maxMass = Math.max(...source.masses, ...target.masses);
  const getRadius = (mass) => computeDotRadius(mass, DOT_SCALE * Math.min(width, height), maxMass);
  const convertToPixels = (points) =>
    Array.from({ length: points.length / 2 }, (_, index) => [
      width / 2 + scale * (points[2 * index] - center[0]),
      height / 2 - scale * (points[2 * index + 1] - center[1]),
    ]);
  const pixels = { source: convertToPixels(source.points), target: convertToPixels(target.points) };

  function drawDots(positions, masses, color, opacity = 1, magnification = 1) {
    const dots = positions.map(([x, y], index) => [x, y, magnification * getRadius(masses[index])]);
    fillDots(context, dots, formatCssColor(color, opacity));
  }

  function drawClouds(opacity) {
    drawDots(pixels.source, source.masses, theme.source, opacity);
    drawDots(pixels.target, target.masses, theme.target, opacity);
  }

  /** Draws the clouds, the plan's segments, and its mass at time `t` if given. `selectedRow` stands out. */
  function drawPlan({ rows, columns, masses }, t, selectedRow = null) {
    const segments = Array.from(rows, (row, index) => [pixels.source[row], pixels.target[columns[index]]]);
    strokeSegments(context, segments, masses, theme.muted, selectedRow === null ? 1 : 0.4);
    drawClouds(t === undefined ? 1 : 0.6);
    if (t !== undefined) {
      const positions = segments.map((segment) => interpolatePoint(...segment, t));
      drawDots(positions, masses, theme.blend(t), selectedRow === null ? 0.9 : 0.3);
    }
    if (selectedRow === null) return;
    for (const segment of segments.filter((_, index) => rows[index] === selectedRow))
      strokePolyline(context, segment, formatCssColor(theme.foreground, 0.7), { width: 1.2 });
    fillDots(context, [[...pixels.source[selectedRow], 5]], formatCssColor(theme.foreground));
  }

  return { context, width, height, scale, pixels, convertToPixels, drawDots, drawClouds, drawPlan };
}

/** Each segment's width times its opacity is proportional to its mass, up to a limit. */
export function strokeSegments(context, segments, masses, color, strength = 1) {
  context.strokeStyle = formatCssColor(color);
  segments.forEach(([start, end], index) => {
    const coverage = 36 * masses[index];
    context.globalAlpha = strength * Math.min(0.45, coverage);
    context.lineWidth = Math.min(5, Math.max(1, coverage / 0.45));
    context.beginPath();
    context.moveTo(...start);
    context.lineTo(...end);
    context.stroke();
  });
  context.globalAlpha = 1;
}
