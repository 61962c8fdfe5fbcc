// Selection of a source region with a brush on the geodesic's panel, and the overlay that tracks its mass.
import { strokePolyline } from "../canvas.js";
import { createButton, createElement, setPressed } from "../dom.js";
import { splitRows } from "../payload.js";
import { addDragListeners, interpolatePoints } from "../pointer.js";
import { formatCssColor, prefersReducedMotion } from "../theme.js";
import { computePlotArea, drawPrimitives } from "./primitives.js";

/** A region is a list of brush centers [x, y], as fractions of the panel. */
export function createRegionSelector(canvas, clock, requestRedraw, onRegionChange) {
  let animation = null;
  let overlay = null;
  let positions = []; // of the overlay's points, as fractions of the panel
  let region = [];
  let selectedIndices = [];
  let isBrushEnabled = false;
  let isBrushing = false;

  const status = createElement("p", { class: "note", role: "status", hidden: "" });
  const button = createButton("Follow a region", () => {
    isBrushEnabled = !isBrushEnabled && !region.length;
    if (isBrushEnabled) rewindClock();
    else if (!clock.playing) resumeClock();
    onRegionChange([]);
  });
  button.hidden = true;

  const rewindClock = () => (clock.pause(), clock.seek(0));
  const resumeClock = () => (prefersReducedMotion() ? clock.seek(1) : clock.play());
  const isActive = () => isBrushEnabled || region.length > 0;

  function setRegion(centers) {
    region = centers;
    const isSelected = ([x, y]) =>
      region.some(([u, v]) => (x - u) ** 2 + (y - v) ** 2 < overlay.brush_radius ** 2);
    selectedIndices = [...positions.keys()].filter((index) => isSelected(positions[index]));
    setPressed(button, isActive());
    canvas.style.touchAction = isActive() ? "none" : "";
    status.hidden = !isActive() || !overlay;
    status.textContent = selectedIndices.length
      ? `Following about ${Math.max(1, Math.round((100 * selectedIndices.length) / positions.length))}% of the mass`
      : "Brush over part of the source";
  }

  function extendRegion(points) {
    setRegion([...region, ...points.map(({ x, y }) => [+x.toFixed(3), +y.toFixed(3)])]);
    requestRedraw();
  }

  addDragListeners(
    canvas,
    {
      start(point, event) {
        // A touch scrolls the page unless the brush is active.
        if (!overlay || (event.pointerType === "touch" && !isActive())) return false;
        rewindClock();
        isBrushing = true;
        region = [];
        extendRegion([point]);
      },
      move(point) {
        const [x, y] = region.at(-1);
        if (Math.hypot(point.x - x, point.y - y) < overlay.brush_radius / 3) return;
        extendRegion(interpolatePoints({ x, y }, point, overlay.brush_radius / 2));
      },
      end() {
        isBrushing = isBrushEnabled = false;
        onRegionChange(selectedIndices.length ? region : []);
        resumeClock();
      },
    },
    { keys: true },
  );

  function drawOverlay(surface, { t, theme }) {
    if (!isBrushing && !selectedIndices.length) return;
    drawPrimitives(surface, animation, overlay.primitives, { t, theme, pointIndices: selectedIndices });
    if (!isBrushing) return;
    const { context, width, height } = surface;
    const centers = region.map(([x, y]) => [x * width, y * height]);
    // The extra point gives a single center a nonzero length, without which it is not stroked.
    const stroke = [[centers[0][0] + 0.01, centers[0][1]], ...centers];
    strokePolyline(context, stroke, formatCssColor(theme.source, 0.15), {
      width: 2 * overlay.brush_radius * width,
    });
  }

  function setAnimation(newAnimation) {
    animation = newAnimation;
    overlay = animation.region_overlay;
    const { toPixels } = computePlotArea(animation, { width: 1, height: 1 });
    positions = overlay ? splitRows(overlay.positions, 2).map(([x, y]) => toPixels(x, y)) : [];
    button.hidden = !overlay;
    canvas.tabIndex = overlay ? 0 : -1;
    canvas.setAttribute("role", overlay ? "application" : "img");
  }

  return {
    button,
    status,
    drawOverlay,
    setAnimation,
    setRegion: (centers) => isBrushing || setRegion(centers),
  };
}
