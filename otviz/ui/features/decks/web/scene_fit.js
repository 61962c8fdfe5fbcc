// Shrinks a presented scene's panels by what its caption and controls would push off the screen.

const MAX_PASS_COUNT = 3; // Narrower panels can wrap their controls onto another line.

/** Returns `observeScene(content)`. `content` holds the scene, and is null outside a talk. */
export function createSceneFitter() {
  const { style } = document.documentElement;
  let observed = null;
  let frameRequestId = 0;
  let isPointerDown = false;
  const requestFit = () => (frameRequestId ||= requestAnimationFrame(fitScene));
  const observer = new ResizeObserver(requestFit);

  function fitScene() {
    frameRequestId = 0;
    if (isPointerDown) return; // An editor must not move under a stroke.
    style.removeProperty("--panel-reduction");
    if (!observed) return;
    const measureOverflow = () => observed.offsetHeight - innerHeight;
    let reduction = 0;
    for (let pass = 0; pass < MAX_PASS_COUNT && measureOverflow() > 0; pass++) {
      reduction += measureOverflow();
      style.setProperty("--panel-reduction", `${reduction}px`);
    }
    // A scene that must scroll anyway keeps its large panels.
    if (measureOverflow() > 0) style.removeProperty("--panel-reduction");
  }

  addEventListener("resize", requestFit);
  addEventListener("pointerdown", () => (isPointerDown = true), true);
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => ((isPointerDown = false), requestFit()), true);
  return function observeScene(content) {
    observer.disconnect();
    observed = content;
    if (content) observer.observe(content);
    requestFit();
  };
}
