// Drag handling for mouse, pen, touch and keyboard. Points are { x, y } in 0..1 from the top left.

const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.025;
const TOUCH_SLOP_PX = 10;
const LONG_PRESS_MS = 400;

export function clamp(value, low = 0, high = 1) {
  return Math.min(high, Math.max(low, value));
}

/**
 * Calls start(point, event), move(point, previous) and end() for each drag, and hover(point or
 * null) wherever the pointer is. Returning false from start declines the drag. If the browser
 * interrupts a drag, cancel() is called in place of end().
 * Where `touch-action` allows scrolling, a touch drag starts only after horizontal movement. A touch
 * that does not move calls tap(point). Without `tap` it is a drag too, which a long-press starts.
 * With `keys`, the arrows move a pointer and Enter starts and ends a drag.
 */
export function addDragListeners(
  node,
  { start, move, end, cancel = end, tap, hover },
  { keys = false } = {},
) {
  let position = { x: 0.5, y: 0.5 };
  let activePointerId = null;
  let pendingTouch = null; // { event, hasMoved } of a touch that may yet become a scroll

  function getEventPosition(event) {
    const bounds = node.getBoundingClientRect();
    const x = clamp((event.clientX - bounds.left) / bounds.width);
    return { x, y: clamp((event.clientY - bounds.top) / bounds.height) };
  }
  function startDrag(id, event) {
    if (start(position, event) !== false) activePointerId = id;
  }
  function movePointer(point) {
    if (activePointerId !== null) move(point, position);
    position = point;
    hover?.(position);
  }
  function endDrag(id, callback = end) {
    if (activePointerId !== id) return;
    activePointerId = null;
    callback();
  }
  function startPointerDrag(event) {
    pendingTouch = null;
    position = getEventPosition(event);
    startDrag(event.pointerId, event);
  }
  function resolvePending({ clientX, clientY, pointerType }) {
    const [dx, dy] = [clientX - pendingTouch.event.clientX, clientY - pendingTouch.event.clientY].map(
      Math.abs,
    );
    if (Math.hypot(dx, dy) < TOUCH_SLOP_PX) return;
    pendingTouch.hasMoved = true;
    // A pen scrolls on some systems only, and those cancel its drag.
    if (dx > dy || pointerType === "pen") startPointerDrag(pendingTouch.event);
  }
  const isPending = (event) => pendingTouch?.event.pointerId === event.pointerId;

  node.addEventListener("pointerdown", (event) => {
    endDrag("keys");
    if (activePointerId !== null || event.button !== 0) return;
    if (event.pointerType === "mouse" || getComputedStyle(node).touchAction === "none")
      startPointerDrag(event);
    else pendingTouch = event.isPrimary ? { event, hasMoved: false } : null;
    if (activePointerId !== null || pendingTouch) node.setPointerCapture(event.pointerId);
    if (pendingTouch && !tap)
      setTimeout(
        () => pendingTouch?.event === event && !pendingTouch.hasMoved && startPointerDrag(event),
        LONG_PRESS_MS,
      );
  });
  // A drag that has started must not turn into a scroll.
  node.addEventListener(
    "touchmove",
    (event) => activePointerId !== null && event.cancelable && event.preventDefault(),
    { passive: false },
  );
  node.addEventListener("pointermove", (event) => {
    if (isPending(event)) resolvePending(event);
    if (activePointerId === null ? !isPending(event) : activePointerId === event.pointerId)
      movePointer(getEventPosition(event));
  });
  node.addEventListener("pointerup", (event) => {
    if (isPending(event)) {
      if (!pendingTouch.hasMoved && tap) tap(getEventPosition(event));
      else if (!pendingTouch.hasMoved) startPointerDrag(pendingTouch.event);
      pendingTouch = null;
    }
    endDrag(event.pointerId);
  });
  node.addEventListener("pointercancel", (event) => {
    if (isPending(event)) pendingTouch = null;
    endDrag(event.pointerId, cancel);
  });
  node.addEventListener("pointerleave", () => hover?.(null));
  if (!keys) return;

  const moveByKey = (dx, dy) =>
    movePointer({ x: clamp(position.x + dx * KEY_STEP), y: clamp(position.y + dy * KEY_STEP) });
  addArrowKeyListener(node, moveByKey, () => {}, "Arrow keys move the pointer. Enter presses and lifts it.");
  node.addEventListener("focus", () => node.matches(":focus-visible") && hover?.(position));
  node.addEventListener("blur", () => (endDrag("keys"), hover?.(null)));
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (activePointerId === null) startDrag("keys", event);
    else endDrag("keys");
  });
}

/** Makes `node` focusable. Calls `onStep(dx, dy)` for each arrow keydown, and `onEnd()` on keyup. */
export function addArrowKeyListener(node, onStep, onEnd, description = "The arrow keys move it.") {
  node.tabIndex = 0;
  node.setAttribute("role", "application");
  node.setAttribute("aria-description", description);
  node.addEventListener("keydown", (event) => {
    if (!(event.key in ARROW_DIRECTIONS)) return;
    event.preventDefault();
    onStep(...ARROW_DIRECTIONS[event.key]);
  });
  node.addEventListener("keyup", (event) => event.key in ARROW_DIRECTIONS && onEnd());
}

/** Returns points from `from` (exclusive) to `to` (inclusive), no more than `spacing` apart. */
export function interpolatePoints(from, to, spacing) {
  const count = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / spacing);
  return Array.from({ length: count }, (_, index) => ({
    x: from.x + ((to.x - from.x) * (index + 1)) / count,
    y: from.y + ((to.y - from.y) * (index + 1)) / count,
  }));
}
