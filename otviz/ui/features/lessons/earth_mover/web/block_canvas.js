// Draws the piles: blocks and their tweens, the target's outline, and arrows below the baseline.
import { drawText } from "../../../../../render/web/canvas.js";
import { clamp } from "../../../../../render/web/pointer.js";
import { formatCssColor, lerp, prefersReducedMotion } from "../../../../../render/web/theme.js";

const BASELINE_FRACTION = 0.76; // of the canvas height, from the top
const TWEEN_DURATION_MS = 480;

/** The block indices on each pile, bottom first, after `moves` of [block, pile]. */
export function computeStacks(pileCount, origins, moves) {
  const stacks = Array.from({ length: pileCount }, () => []);
  const blockPiles = new Map(origins.entries());
  for (const [block, pile] of moves) {
    blockPiles.delete(block);
    blockPiles.set(block, pile);
  }
  for (const [block, pile] of blockPiles) stacks[pile].push(block);
  return stacks;
}

/** Converts between canvas coordinates and positions { pile, level }, which are integers at a block's center. */
export function createLayout({ width, height }, pileCount, levelCount) {
  const pileSpacing = Math.min((width - 16) / pileCount, 160);
  const blockHeight = (BASELINE_FRACTION * height - 8) / levelCount;
  const pileToX = (pile) => width / 2 + (pile - (pileCount - 1) / 2) * pileSpacing;
  return {
    pileToX,
    levelToY: (level) => BASELINE_FRACTION * height - (level + 0.5) * blockHeight,
    baselineY: BASELINE_FRACTION * height,
    pileSpacing,
    blockHeight,
    blockWidth: Math.min(0.74 * pileSpacing, 2.2 * blockHeight + 24),
    pointToPosition: (point) => ({
      pile: clamp((point.x * width - pileToX(0)) / pileSpacing, -0.4, pileCount - 0.6),
      level: ((BASELINE_FRACTION - point.y) * height) / blockHeight - 0.5,
    }),
  };
}

/** Animates a block between two positions. `getPosition(now)` interpolates along an arc. */
export function createTween(from, to, start = performance.now()) {
  const arcHeight = Math.min(1.4, Math.abs(to.pile - from.pile));
  const duration = prefersReducedMotion() ? 0 : lerp(0.4, 1, Math.min(1, arcHeight)) * TWEEN_DURATION_MS;
  return {
    to,
    end: start + duration,
    getPosition(now) {
      const t = duration ? clamp((now - start) / duration) : 1;
      const eased = t * t * (3 - 2 * t);
      const level = lerp(from.level, to.level, eased) + arcHeight * 4 * t * (1 - t);
      return { pile: lerp(from.pile, to.pile, eased), level };
    },
  };
}

export function drawTargetPiles(context, theme, layout, target) {
  const { pileToX, levelToY, baselineY, pileSpacing, blockHeight, blockWidth } = layout;
  context.fillStyle = formatCssColor(theme.line);
  context.fillRect(pileToX(-0.5), baselineY + 2, target.length * pileSpacing, 2);
  target.forEach((height, pile) => {
    drawText(context, theme, pile, [pileToX(pile), baselineY + 15], { size: 14 });
    if (!height) return;
    const top = levelToY(height - 0.5) - 2;
    context.beginPath();
    context.roundRect(
      pileToX(pile) - blockWidth / 2 - 2,
      top,
      blockWidth + 4,
      height * blockHeight + 4,
      [7, 7, 0, 0],
    );
    context.fillStyle = formatCssColor(theme.target, 0.13);
    context.strokeStyle = formatCssColor(theme.target);
    context.lineWidth = 2;
    context.fill();
    context.stroke();
    context.fillStyle = formatCssColor(theme.target, 0.3);
    for (let level = 1; level < height; level++) {
      context.fillRect(pileToX(pile) - blockWidth / 2 + 6, levelToY(level - 0.5) - 0.5, blockWidth - 12, 1);
    }
  });
}

export function drawBlock(context, theme, layout, { pile, level }, { isMoved, label, opacity = 1 }) {
  const { pileToX, levelToY, blockHeight, blockWidth } = layout;
  const gap = Math.min(2, blockHeight / 8);
  context.globalAlpha = opacity;
  context.beginPath();
  context.roundRect(
    pileToX(pile) - blockWidth / 2 + 2,
    levelToY(level) - blockHeight / 2 + gap,
    blockWidth - 4,
    blockHeight - 2 * gap,
    5,
  );
  context.fillStyle = formatCssColor(isMoved ? theme.middle : theme.source);
  context.fill();
  if (label && blockHeight > 15) {
    drawText(context, theme, label, [pileToX(pile), levelToY(level) + 1], {
      color: theme.page,
      size: 15,
      weight: 600,
    });
  }
  context.globalAlpha = 1;
}

/** Draws an arrow for each [from, to] of `routes`, as an arc from y = `top` down by at most `depth`. */
export function drawArrows(context, theme, routes, pileToX, top, depth, lineWidth = 1.8) {
  const routeCounts = new Map();
  const arcDepths = routes.map(([from, to]) => {
    routeCounts.set(`${from} ${to}`, (routeCounts.get(`${from} ${to}`) ?? 0) + 1);
    return Math.abs(to - from) ** 0.7 + 0.55 * (routeCounts.get(`${from} ${to}`) - 1);
  });
  const scale = depth / Math.max(2, ...arcDepths);
  context.strokeStyle = context.fillStyle = formatCssColor(theme.middle, 0.9);
  context.lineWidth = lineWidth;
  routes.forEach(([from, to], index) => {
    const inset = Math.sign(to - from) * 0.09 * (pileToX(1) - pileToX(0));
    const [start, end, controlY] = [
      pileToX(from) + inset,
      pileToX(to) - inset,
      top + 1.33 * scale * arcDepths[index],
    ];
    context.beginPath();
    context.moveTo(start, top);
    context.bezierCurveTo(start, controlY, end, controlY, end, top);
    context.stroke();
    context.beginPath();
    for (const [dx, dy] of [
      [0, -2.2],
      [2.2, 1.8],
      [-2.2, 1.8],
    ]) {
      context.lineTo(end + dx * lineWidth, top + dy * lineWidth);
    }
    context.fill();
  });
}
