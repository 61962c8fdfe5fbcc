// The tool that moves and zooms an upload. A box is [left, top, right, bottom] in fractions of the uncropped image.
import { clamp } from "../../../render/web/pointer.js";

export const MAX_ZOOM = 8;

export function createCropper() {
  let [imageRatio, frameRatio] = [1, null]; // width over height
  let storedCrop = [0, 0, 1, 1];
  let box = storedCrop; // the part that is used: the crop, narrowed to the frame

  const getSize = ([left, top, right, bottom]) => [right - left, bottom - top];
  const getCenter = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

  /** The side of the square around `bounds`, on each axis. The editor shows that square. */
  function getSquareSize(bounds) {
    const [width, height] = getSize(bounds);
    return [Math.max(width, height / imageRatio), Math.max(height, width * imageRatio)];
  }

  function setBox(center, size) {
    const [left, top] = size.map((length, axis) => clamp(center[axis] - length / 2, 0, 1 - length));
    box = [left, top, left + size[0], top + size[1]];
  }

  const getZoom = () => 1 / Math.max(...getSize(box));

  return {
    /** `keepsBox` is true while the user may have moved on from `crop`. */
    loadCrop(crop, newImageRatio, frame, keepsBox) {
      const newFrameRatio = frame?.ratio ?? null;
      const hasNewFrame = newFrameRatio !== frameRatio;
      [storedCrop, imageRatio, frameRatio] = [crop, newImageRatio, newFrameRatio];
      if (keepsBox && !hasNewFrame) return;
      const [width, height] = getSize(crop);
      const ratio = frameRatio ? frameRatio / imageRatio : width / height;
      const size = [Math.min(width, height * ratio), Math.min(height, width / ratio)];
      const top = crop[1] + (height - size[1]) * (frame?.topFraction ?? 0);
      setBox([getCenter(crop)[0], top + size[1] / 2], size);
    },
    getBox: () => box,
    restoreBox: (previous) => (box = previous),
    getCrop: () => box.map((edge) => clamp(+edge.toFixed(5))),
    getZoom,
    setZoom(zoom) {
      const factor = getZoom() / clamp(zoom, 1, MAX_ZOOM);
      setBox(
        getCenter(box),
        getSize(box).map((length) => Math.min(1, factor * length)),
      );
    },
    /** Moves the image by fractions of the editor. */
    panImage(...offsets) {
      const side = getSquareSize(box);
      setBox(
        getCenter(box).map((center, axis) => center - offsets[axis] * side[axis]),
        getSize(box),
      );
    },
    /** Returns [left, top, width, height] in fractions of the editor, which follows the box if `isMoving`. */
    locateBoxes(isMoving) {
      const view = isMoving ? box : storedCrop;
      const [center, side] = [getCenter(view), getSquareSize(view)];
      const locateRectangle = (middle, size) => [
        ...middle.map((value, axis) => 0.5 + (value - size[axis] / 2 - center[axis]) / side[axis]),
        ...size.map((length, axis) => length / side[axis]),
      ];
      return {
        original: locateRectangle([0.5, 0.5], [1, 1]),
        storedSquare: locateRectangle(getCenter(storedCrop), getSquareSize(storedCrop)),
        used: locateRectangle(getCenter(box), getSize(box)),
      };
    },
  };
}

/**
 * Calls `onPinch(factor, from, to)` for a pinch on `node`, by two fingers or on a trackpad, which sends Ctrl and the
 * wheel. `from` and `to` are its previous and current center, as [x, y] in fractions of `node` from its center.
 * Returns a function that tells whether the current touch has been a pinch.
 */
export function addPinchListeners(node, isEnabled, onPinch) {
  let previous = null;
  let hasPinched = false;

  function computeCenter(...points) {
    const { left, top, width, height } = node.getBoundingClientRect();
    const computeMean = (key) => points.reduce((total, point) => total + point[key], 0) / points.length;
    return [(computeMean("clientX") - left) / width - 0.5, (computeMean("clientY") - top) / height - 0.5];
  }

  function handleTouch(event) {
    const [first, second] = event.targetTouches;
    if (!first) hasPinched = false;
    if (!second || !isEnabled()) return (previous = null);
    if (event.cancelable) event.preventDefault();
    const span = Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
    const center = computeCenter(first, second);
    if (previous?.span && event.type === "touchmove") onPinch(span / previous.span, previous.center, center);
    [previous, hasPinched] = [{ span, center }, true];
  }

  function handleWheel(event) {
    if (!event.ctrlKey || !isEnabled()) return;
    event.preventDefault();
    onPinch(Math.exp(-clamp(event.deltaY, -20, 20) / 100), computeCenter(event), computeCenter(event));
  }

  node.addEventListener("wheel", handleWheel, { passive: false });
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"])
    node.addEventListener(type, handleTouch, { passive: false });
  return () => hasPinched;
}
