// Invisible, focusable drag targets over a canvas. A touch elsewhere on the canvas scrolls the page.
import { createElement } from "../../../../../render/web/dom.js";
import { addArrowKeyListener, clamp } from "../../../../../render/web/pointer.js";

/**
 * Calls `drag(index, [x, y])` with canvas pixels, `step(index, dx, dy)` for an arrow key, and `end()` after
 * either. `updateHandles(boxes)` takes a { x, y, width, height, label } around (x, y) for each handle, or null to hide it.
 */
export function createHandles(canvas, { drag, step, end }) {
  const node = createElement("div", { class: "handle-frame" }, canvas);
  const handles = [];

  function createHandle(index) {
    const handle = node.appendChild(createElement("div", { class: "drag-handle" }));
    addArrowKeyListener(handle, (dx, dy) => step(index, dx, dy), end);
    handle.addEventListener(
      "pointerdown",
      (event) => event.button || handle.setPointerCapture(event.pointerId),
    );
    handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (!handle.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = canvas.getBoundingClientRect();
      drag(index, [clamp(clientX - left, 0, width), clamp(clientY - top, 0, height)]);
    });
    handle.addEventListener("lostpointercapture", end);
    return handle;
  }

  function updateHandles(boxes) {
    while (handles.length < boxes.length) handles.push(createHandle(handles.length));
    handles.forEach((handle, index) => {
      handle.hidden = !boxes[index];
      if (handle.hidden) return;
      const { x, y, width, height, label } = boxes[index];
      const lengths = { left: x - width / 2, top: y - height / 2, width, height };
      for (const [name, length] of Object.entries(lengths)) handle.style[name] = `${length}px`;
      handle.setAttribute("aria-label", label);
    });
  }
  return { node, updateHandles };
}
