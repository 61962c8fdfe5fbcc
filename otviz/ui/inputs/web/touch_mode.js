// Whether a finger on an editor scrolls the page or draws. It scrolls until the editor is activated, and again
// after "Done" or a touch elsewhere. A page that is only for drawing sets `--editor-touch-action: none`.
import { createButton } from "../../../render/web/dom.js";

export function createTouchMode(root, canvas) {
  let isTouch = matchMedia("(pointer: coarse)").matches;
  const isActive = () => root.classList.contains("touch-active");
  const node = createButton("", () => setActive(!isActive()));
  node.className = "touch-mode";

  function setActive(active) {
    root.classList.toggle("touch-active", active && isTouch);
    node.textContent = isActive()
      ? "Done"
      : root.classList.contains("moving")
        ? "Tap to move"
        : "Tap to draw";
    node.hidden = !isTouch || getComputedStyle(canvas).getPropertyValue("--editor-touch-action") !== "";
  }

  function handlePointerDown(event) {
    if (!root.isConnected) return removeEventListener("pointerdown", handlePointerDown, true);
    isTouch = event.pointerType !== "mouse";
    setActive(isActive() && event.composedPath().includes(root));
  }

  addEventListener("pointerdown", handlePointerDown, true);
  node.hidden = true;
  requestAnimationFrame(() => setActive(isActive())); // The page's styles apply once the canvas is attached.
  return { node, activate: () => setActive(true), deactivate: () => setActive(false) };
}
