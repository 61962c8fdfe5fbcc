// The canvases of the price game. `game` is { piles, prices, slacks, plan, isCritic, maxPrice, violationColor }.
import { drawText, strokePolyline } from "../../../../../render/web/canvas.js";
import { clamp } from "../../../../../render/web/pointer.js";
import { formatCssColor, mixColors } from "../../../../../render/web/theme.js";
import { drawKnob, formatInteger } from "./common.js";

const SIDES = ["source", "target"];
const STACK_FRACTION = 0.22; // of the canvas height
const [LEFT_PX, RIGHT_PX, MARGIN_PX, LABEL_PX] = [44, 6, 10, 26];

/** Draws the piles over their prices. Returns the mapping between prices and canvas pixels. */
export function drawPrices({ context, width, height }, theme, game) {
  const { piles, prices, slacks, isCritic, maxPrice } = game;
  const pileSpacing = (width - LEFT_PX - RIGHT_PX) / piles.source.length;
  const barWidth = Math.min(34, 0.4 * pileSpacing);
  const radius = clamp(0.24 * pileSpacing, 7, 14);
  const stackBottom = MARGIN_PX + STACK_FRACTION * height;
  const [top, bottom] = [stackBottom + LABEL_PX + radius, height - radius - 6];
  const pileToX = (pile) => LEFT_PX + (pile + 0.5) * pileSpacing;
  const toX = (side, pile) => pileToX(pile) + (side === "source" ? -1 : 1) * (barWidth / 2 + 1);
  const toKnobX = (side, pile) => (isCritic ? pileToX(pile) : toX(side, pile));
  const toY = (price) => (top + bottom) / 2 - ((price / maxPrice) * (bottom - top)) / 2;

  const blockHeight = (STACK_FRACTION * height) / Math.max(...piles.source, ...piles.target);
  const blockGap = Math.min(2, blockHeight / 5);
  for (const side of SIDES) {
    context.fillStyle = formatCssColor(theme[side], 0.8);
    piles[side].forEach((count, pile) => {
      for (let level = 1; level <= count; level++)
        context.fillRect(
          toX(side, pile) - barWidth / 2,
          stackBottom - level * blockHeight,
          barWidth,
          blockHeight - blockGap,
        );
    });
  }
  piles.source.forEach((_, pile) =>
    drawText(context, theme, pile, [pileToX(pile), stackBottom + 12], { size: 13 }),
  );
  drawText(context, theme, "blocks", [8, stackBottom - 8], { align: "left" });
  drawText(context, theme, "price", [8, toY(0)], { align: "left" });
  const priceStep = Math.ceil(maxPrice / 6);
  for (let price = -priceStep * Math.floor(maxPrice / priceStep); price <= maxPrice; price += priceStep) {
    context.fillStyle = formatCssColor(price ? theme.line : theme.muted, 0.7);
    context.fillRect(LEFT_PX, toY(price) - 0.5, width - LEFT_PX - RIGHT_PX, 1);
  }

  const getKnob = (side, pile) => [toKnobX(side, pile), toY(prices[side][pile])];
  for (let pile = 1; isCritic && pile < piles.source.length; pile++) {
    const slack = Math.min(slacks[pile - 1][pile], slacks[pile][pile - 1]);
    const color = [game.violationColor, theme.middle, theme.muted][Math.sign(slack) + 1];
    strokePolyline(context, [getKnob("source", pile - 1), getKnob("source", pile)], formatCssColor(color), {
      width: 4,
      dash: slack < 0 ? [3, 8] : [],
    });
  }
  for (const side of isCritic ? ["source"] : SIDES) {
    prices[side].forEach((price, pile) => {
      const [x, y] = getKnob(side, pile);
      context.fillStyle = formatCssColor(theme[side], 0.35);
      if (!isCritic) context.fillRect(x - radius / 2, y, radius, toY(0) - y);
      drawKnob(context, theme, [x, y], radius, theme[side]);
      const options = { color: theme.page, size: Math.min(14, radius + 2), weight: 700 };
      drawText(context, theme, formatInteger(price), [x, y + 0.5], options);
    });
  }
  return {
    getKnob,
    knobWidth: isCritic ? Math.min(44, pileSpacing) : barWidth + 2,
    toPrice: (y) => (2 * maxPrice * (toY(0) - y)) / (bottom - top),
  };
}

/** Draws the slack of every route. If `isPlanShown`, the routes of the optimal plan are marked. */
export function drawSlacks({ context, width, height }, theme, game, isPlanShown) {
  const count = game.slacks.length;
  const [headerPx, legendPx] = [42, 34];
  const size = Math.min(width - headerPx - MARGIN_PX, height - headerPx - legendPx) / count;
  if (size < 5) return; // The canvas has no size before its first layout.
  const left = (width + headerPx - MARGIN_PX - count * size) / 2;
  const toCenter = (row, column) => [left + (column + 0.5) * size, headerPx + (row + 0.5) * size];
  const styles = {
    loose: { fill: theme.page, color: theme.muted },
    tight: { fill: mixColors(theme.page, theme.middle, 0.35), color: theme.foreground, label: "0: tight" },
    used: { fill: theme.shade(theme.middle, 0.85), color: theme.page, label: "the best plan uses it" },
    broken: { fill: theme.shade(game.violationColor, 0.85), color: theme.page, label: "below 0: broken" },
  };
  const drawCell = ([x, y], side, { fill }) => {
    context.beginPath();
    context.roundRect(x - side / 2, y - side / 2, side, side, side / 7);
    context.fillStyle = formatCssColor(fill);
    context.fill();
  };
  drawText(context, theme, "to", [left + (count * size) / 2, 13]);
  drawText(context, theme, "from", [left - 21, headerPx - 12]);
  game.slacks.forEach((slacks, row) => {
    drawText(context, theme, row, [left - 12, toCenter(row, 0)[1]], {
      color: theme.source,
      size: 14,
      weight: 600,
    });
    drawText(context, theme, row, [toCenter(0, row)[0], headerPx - 11], {
      color: theme.target,
      size: 14,
      weight: 600,
    });
    slacks.forEach((slack, column) => {
      const isUsed = isPlanShown && game.plan[row][column] > 0;
      const style = isUsed ? styles.used : [styles.broken, styles.tight, styles.loose][Math.sign(slack) + 1];
      drawCell(toCenter(row, column), size - 4, style);
      const options = { color: style.color, size: Math.min(16, size / 2), weight: slack > 0 ? 400 : 700 };
      drawText(context, theme, formatInteger(slack), toCenter(row, column), options);
    });
  });
  [styles.tight, isPlanShown ? styles.used : styles.broken].forEach((style, index) => {
    const [x, y] = [width / 2 - 100 + 84 * index, height - legendPx / 2];
    drawCell([x, y], 13, style);
    drawText(context, theme, style.label, [x + 13, y], { size: 13, align: "left" });
  });
}

/** Draws the earnings on a number line, on which every plan's work is at least `minWork`. */
export function drawGap(
  { context, width, height },
  theme,
  { earnings, minWork, isFeasible, violationColor },
) {
  const unit = Math.max(minWork, 1);
  const toX = (value) => MARGIN_PX + (width - 2 * MARGIN_PX) * clamp((value / unit + 0.25) / 1.75);
  const y = height / 2 + 7;
  const fillRange = (low, high, color, opacity) => {
    context.fillStyle = formatCssColor(color, opacity);
    context.fillRect(toX(low), y - 4, toX(high) - toX(low), 8);
  };
  fillRange(-Infinity, minWork, theme.line, 1);
  fillRange(minWork, Infinity, theme.target, 0.35);
  const color = isFeasible ? theme.middle : violationColor;
  fillRange(-Infinity, earnings, color, 0.6);
  context.fillStyle = formatCssColor(theme.foreground);
  context.fillRect(toX(minWork) - 1, y - 11, 2, 22);
  drawKnob(context, theme, [toX(earnings), y], 8, color);
  drawText(context, theme, "what prices can earn", [toX(minWork) - 10, y - 18], { size: 13, align: "right" });
  drawText(context, theme, "what plans cost", [toX(minWork) + 10, y - 18], { size: 13, align: "left" });
}
