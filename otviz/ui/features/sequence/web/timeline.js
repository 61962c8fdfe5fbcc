// The distance of each step and the total mass of each input, along the player's time. A click seeks.
import {
  createSurface,
  drawText,
  drawTicks,
  fillDots,
  strokePolyline,
} from "../../../../render/web/canvas.js";
import { createElement } from "../../../../render/web/dom.js";
import { addDragListeners, clamp } from "../../../../render/web/pointer.js";
import { applyTheme, formatCssColor } from "../../../../render/web/theme.js";
import { createSvgButton } from "../../../components/web/mount.js";

const MARGIN_PX = 12;
const TITLE_HEIGHT_PX = 22;
const AXIS_HEIGHT_PX = 22;
const LABEL_GAP_PX = 20;
const MAX_DOT_COUNT = 40;
const KEY_DIRECTIONS = { ArrowLeft: -1, ArrowRight: 1 };

function formatNumber(value, maximumSignificantDigits = 6) {
  const isExtreme = value !== 0 && !(Math.abs(value) >= 1e-4 && Math.abs(value) < 1e15);
  const notation = isExtreme ? "scientific" : "standard";
  return value.toLocaleString("en-US", { maximumSignificantDigits, notation });
}

export function createTimeline(clock, palette) {
  let [sequence, summaries, theme, errorMessage] = [null, [], null, ""];
  const surface = createSurface(
    "Timeline of the steps. The left and right arrows go from input to input.",
    drawTimeline,
  );
  const { canvas } = surface;
  const [value, unitLabel, status, detail] = ["b", "span", "mark", "span"].map((tag) => createElement(tag));
  const symbol = [createElement("i", {}, "W"), "₂ = "];
  const equation = createElement("span", { class: "equation" }, ...symbol, value, " ", unitLabel);
  const statusLink = createElement("a", { target: "_blank" }, status);
  const chart = createElement("div", {}, canvas);
  const readout = createElement("div", { class: "readout" }, equation, statusLink, detail);
  const node = createElement("div", { class: "timeline" }, readout, chart);
  readout.append(createSvgButton(chart, "sequence-timeline.svg"));
  detail.className = "detail";
  canvas.tabIndex = 0;
  canvas.setAttribute("role", "application");

  function seekTime(t) {
    clock.seek(clamp(t));
    clock.pause();
  }
  const seekPoint = ({ x }) =>
    seekTime((x * canvas.clientWidth - MARGIN_PX) / (canvas.clientWidth - 2 * MARGIN_PX));
  addDragListeners(canvas, { start: seekPoint, move: seekPoint, tap: seekPoint, end: () => {} });
  canvas.addEventListener("keydown", (event) => {
    const direction = KEY_DIRECTIONS[event.key];
    if (!direction || !sequence) return;
    event.preventDefault();
    event.stopPropagation();
    const position = clock.t * sequence.stepCount + direction * 0.501;
    seekTime(Math.round(position) / sequence.stepCount);
  });

  function drawTimeline() {
    if (!sequence || node.hidden) return;
    const { labels, stepCount, totals } = sequence;
    const drawing = surface.begin();
    const { context, width, height } = drawing;
    const toX = (t) => MARGIN_PX + t * (width - 2 * MARGIN_PX);
    const stepIndex = Math.min(stepCount - 1, Math.floor(clock.t * stepCount + 1e-9));
    const rowHeight = (height - AXIS_HEIGHT_PX) / (totals.length ? 2 : 1);
    const drawRow = (rowIndex, title, values) => {
      const top = rowIndex * rowHeight;
      const maxValue = Math.max(...values);
      drawText(context, theme, title, [MARGIN_PX, top + 13], { align: "left", color: theme.foreground });
      const range = `0 to ${formatNumber(maxValue, 3)}`;
      if (maxValue) drawText(context, theme, range, [toX(1), top + 13], { align: "right" });
      context.fillStyle = formatCssColor(theme.line);
      context.fillRect(toX(0), top + rowHeight, toX(1) - toX(0), 1);
      return values.map(
        (value) => top + rowHeight - ((rowHeight - TITLE_HEIGHT_PX) * value) / (maxValue || 1),
      );
    };

    const distances = summaries.map((summary) => summary?.distance ?? 0);
    const stepWidth = toX(1 / stepCount) - toX(0);
    const gap = Math.min(3, stepWidth / 5);
    drawRow(0, `Distance of each step (${sequence.unit})`, distances).forEach((top, index) => {
      context.fillStyle = formatCssColor(
        theme.blend((index + 0.5) / stepCount),
        index === stepIndex ? 1 : 0.55,
      );
      context.fillRect(toX(index / stepCount) + gap / 2, top, stepWidth - gap, rowHeight - top);
    });
    const times = Array.from({ length: stepCount + 1 }, (_, index) => index / stepCount);
    if (totals.length) {
      const values = times.map((_, index) => totals[index % totals.length]);
      const points = drawRow(1, "Total mass", values).map((y, index) => [toX(times[index]), y]);
      const style = formatCssColor(theme.middle);
      strokePolyline(context, points, style);
      if (points.length <= MAX_DOT_COUNT)
        fillDots(
          context,
          points.map(([x, y]) => [x, y, 3]),
          style,
        );
    }
    const allTicks = times.map((t, index) => [t, truncateLabel(labels[index % labels.length])]);
    const labelWidth = Math.max(...allTicks.map(([, label]) => context.measureText(label).width));
    const stride = Math.ceil((labelWidth + LABEL_GAP_PX) / stepWidth);
    const ticks = allTicks.filter((_, index) => index % stride === 0);
    drawTicks(drawing, theme, { ticks }, (t) => [toX(t), height - AXIS_HEIGHT_PX / 2]);
    for (const top of totals.length ? [0, rowHeight] : [0]) {
      const playhead = [top + TITLE_HEIGHT_PX, top + rowHeight].map((y) => [toX(clock.t), y]);
      strokePolyline(context, playhead, formatCssColor(theme.foreground, 0.6), { width: 1 });
    }
    showReadout(stepIndex);
  }

  function showReadout(index) {
    const { labels, stepCount, totals, unit, lengthUnit, hasMaxDistance, isNormalized } = sequence;
    const [summary, nextIndex] = [summaries[index], (index + 1) % labels.length];
    const solvedCount = summaries.filter(Boolean).length;
    const sentences = [`From ${labels[index]} to ${labels[nextIndex]}.`];
    if (summary && hasMaxDistance) {
      const formatMass = (mass) => (isNormalized ? `${formatNumber(100 * mass, 3)}%` : formatNumber(mass, 4));
      sentences.push(
        `Lost: ${formatMass(summary.destroyed_mass)}. Gained: ${formatMass(summary.created_mass)}.`,
      );
      sentences.push(`Mean move: ${formatNumber(summary.mean_displacement, 3)} ${lengthUnit}.`);
    } else if (totals.length) {
      sentences.push(`Mass: ${formatNumber(totals[index], 4)} to ${formatNumber(totals[nextIndex], 4)}.`);
    }
    setText(value, summary ? formatNumber(summary.distance) : "…");
    setText(unitLabel, unit);
    setText(status, solvedCount < stepCount ? `${solvedCount} of ${stepCount} solved` : "exact");
    setText(detail, errorMessage || sentences.join(" "));
    node.toggleAttribute("data-solved", solvedCount === stepCount);
  }

  return {
    node,
    drawTimeline,
    refreshTheme() {
      applyTheme(chart, palette); // The SVG takes its background from it.
      theme = applyTheme(node, palette);
    },
    showError(error) {
      errorMessage = error.message;
      drawTimeline();
    },
    /** `newSummaries` is filled in as steps are solved. Without it, the steps are the same as before. */
    setSequence(newSequence, newSummaries) {
      sequence = newSequence;
      if (sequence.url) Object.assign(statusLink, { href: "duality#exact", title: "Why is it exact?" });
      if (newSummaries) [summaries, errorMessage] = [newSummaries, ""];
      drawTimeline();
    },
  };
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Keeps the end of a long `label`, where the names of a sequence differ. */
function truncateLabel(label) {
  return label.length > 16 ? `…${label.slice(-15)}` : label;
}
