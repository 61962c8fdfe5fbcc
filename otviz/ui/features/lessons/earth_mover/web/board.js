// The canvas on which blocks are dragged. It draws a board state and reports drags.
import { createSurface, fillDots } from "../../../../../render/web/canvas.js";
import { clamp, addDragListeners } from "../../../../../render/web/pointer.js";
import { formatCssColor, prefersReducedMotion } from "../../../../../render/web/theme.js";
import { createLayout, createTween, drawBlock, drawTargetPiles, drawArrows } from "./block_canvas.js";

const HINT_PERIOD_MS = 1900;

/**
 * `showState(theme, boardState)` takes { stacks, target, origins, costs?, hint?, levelCount, hasNewPiles }.
 * Without `costs` a drag calls `onEditPile(pile, height)`. With them, `onDragStart()` may return false to
 * decline the drag, which otherwise ends in `onMove(block, pile)`.
 */
export function createBoard({ onDragStart, onMove, onEditPile }) {
  let [theme, boardState, layout, draggedBlock, pointer] = [];
  let tweens = [];
  let frameRequest = 0;
  const requestDraw = () => (frameRequest ||= requestAnimationFrame(drawFigure));
  const surface = createSurface("Piles of blocks", requestDraw);
  surface.canvas.classList.add("draggable", "block-canvas");

  function editPile(point) {
    const { pile, level } = layout.pointToPosition(point);
    onEditPile(Math.round(pile), clamp(Math.round(level) + 1, 0, boardState.levelCount));
  }

  function handleDragStart(point) {
    if (!layout) return false;
    if (!boardState.costs) return editPile(point);
    const position = layout.pointToPosition(point);
    const blocks = boardState.stacks[Math.round(position.pile)];
    if (!onDragStart() || !blocks.length) return false;
    draggedBlock = { block: blocks[clamp(Math.round(position.level), 0, blocks.length - 1)], position };
    requestDraw();
  }

  function handleDragMove(point) {
    if (draggedBlock) draggedBlock.position = layout.pointToPosition(point);
    else if (!boardState.costs) editPile(point);
  }

  function handleDragEnd() {
    if (!draggedBlock) return;
    const { block, position } = draggedBlock;
    const { to } = tweens[block];
    draggedBlock = null;
    tweens[block] = createTween(position, to);
    if (Math.round(position.pile) !== to.pile) onMove(block, Math.abs(Math.round(position.pile)));
    requestDraw();
  }
  addDragListeners(
    surface.canvas,
    {
      start: handleDragStart,
      move: handleDragMove,
      end: handleDragEnd,
      hover: (point) => ((pointer = point), requestDraw()),
    },
    { keys: true },
  );

  function drawFigure() {
    frameRequest = 0;
    if (!boardState || !surface.canvas.isConnected) return;
    const now = performance.now();
    const { context, width, height } = surface.begin();
    const { stacks, target, origins, costs, hint, levelCount } = boardState;
    layout = createLayout({ width, height }, target.length, levelCount);
    const paintBlock = (block, position, opacity) => {
      const cost = costs?.[origins[block]][Math.abs(Math.round(position.pile))];
      drawBlock(context, theme, layout, position, { isMoved: cost > 0, label: cost && `+${cost}`, opacity });
    };

    if (pointer) {
      context.fillStyle = formatCssColor(theme.line, 0.4);
      const pile = Math.round(layout.pointToPosition(pointer).pile);
      context.fillRect(layout.pileToX(pile - 0.5), 0, layout.pileSpacing, layout.baselineY + 2);
    }
    drawTargetPiles(context, theme, layout, target);
    const routes = stacks.flatMap((blocks, pile) => blocks.map((block) => [origins[block], pile]));
    const movedRoutes = routes.filter(([from, to]) => from !== to);
    drawArrows(
      context,
      theme,
      movedRoutes,
      layout.pileToX,
      layout.baselineY + 29,
      height - layout.baselineY - 38,
    );
    const tweensByEndTime = [...tweens.entries()].sort(([, first], [, second]) => first.end - second.end);
    for (const [block, tween] of tweensByEndTime)
      paintBlock(block, tween.getPosition(now), block === draggedBlock?.block ? 0.2 : 1);

    const isHinting = hint && !draggedBlock && !prefersReducedMotion();
    if (isHinting) {
      const [block, pile] = hint;
      const elapsedMs = now % HINT_PERIOD_MS;
      const hintTween = createTween(tweens[block].to, { pile, level: stacks[pile].length }, 0);
      paintBlock(
        block,
        hintTween.getPosition(elapsedMs / 2),
        0.6 * clamp((HINT_PERIOD_MS - elapsedMs) / 400),
      );
    }
    if (draggedBlock) paintBlock(draggedBlock.block, draggedBlock.position, 1);
    if (pointer && surface.canvas.matches(":focus-visible")) {
      fillDots(context, [[pointer.x * width, pointer.y * height, 5]], formatCssColor(theme.foreground));
    }
    if (isHinting || tweens.some((tween) => tween.end > now)) requestDraw();
  }

  function showState(nextTheme, nextBoardState) {
    [theme, boardState] = [nextTheme, nextBoardState];
    if (boardState.hasNewPiles) [tweens, draggedBlock] = [[], null];
    const now = performance.now();
    boardState.stacks.forEach((blocks, pile) =>
      blocks.forEach((block, level) => {
        const [tween, to] = [tweens[block], { pile, level }];
        if (tween?.to.pile !== pile || tween.to.level !== level)
          tweens[block] = createTween(tween?.getPosition(now) ?? to, to);
      }),
    );
    requestDraw();
  }
  return { node: surface.canvas, showState };
}
