// The editor for images. It paints a layer over the preset or upload: see otviz/ui/inputs/layers.py.
import { createChoice, createElement, createSlider } from "../../../render/web/dom.js";
import { decodeImage } from "../../../render/web/payload.js";
import { interpolatePoints } from "../../../render/web/pointer.js";
import { formatCssColor, lerp } from "../../../render/web/theme.js";
import { MAX_ZOOM, addPinchListeners, createCropper } from "./cropper.js";
import { defineEditor } from "./editor.js";

const TOOLS = [
  { value: "move", label: "Move and zoom", symbol: "move" },
  { value: "brush", label: "Brush", symbol: "brush" },
  { value: "eraser", label: "Eraser", symbol: "eraser" },
  { value: "text", label: "Type text", symbol: "text" },
];
const DEBOUNCE_MS = 250;

export const render = defineEditor(({ root, requestRedraw, commitEdit }) => {
  const layer = createElement("canvas").getContext("2d", { willReadFrequently: true });
  const [tintBackdrop, tintOriginal, tintLayer] = [createTinter(), createTinter(), createTinter()];
  const cropper = createCropper();
  let layerVersion = 0;
  let backdrop = null;
  let original = null; // the backdrop of an upload without its crop
  let isFramed = false;
  let hasChosenTool = false;
  let loadQueue = Promise.resolve();
  let tool = "brush";
  let radius = 0.055;
  let commitTimer = 0;
  let isPinching = () => false;

  const textInput = createElement("input", {
    type: "text",
    maxlength: 24,
    placeholder: "Type a letter or word",
    "aria-label": "Text to draw",
    hidden: "",
    oninput() {
      drawText(layer, textInput.value, getComputedStyle(textInput).fontFamily);
      layerVersion++;
      requestRedraw();
      commitAfterPause(() => getLayer(true));
    },
    onkeydown: (event) => ["Enter", "Escape"].includes(event.key) && selectTool("brush"),
  });
  const tools = createChoice("Tool", TOOLS, (next) => ((hasChosenTool = true), selectTool(next)));
  const moveButton = tools.node.firstChild;
  const sizeSlider = createSlider(
    "Brush size",
    { min: 0.015, max: 0.16, step: 0.005, value: radius },
    (size) => (radius = size),
  );
  const zoomSlider = createSlider("Zoom", { min: 0, max: 1, step: 0.02, value: 0 }, (level) =>
    setZoom(MAX_ZOOM ** level),
  );
  moveButton.hidden = zoomSlider.hidden = true;
  tools.select(tool);

  function commitAfterPause(getEdit) {
    clearTimeout(commitTimer);
    commitTimer = setTimeout(() => commitEdit(getEdit()), DEBOUNCE_MS);
  }

  function setZoom(zoom) {
    cropper.setZoom(zoom);
    requestRedraw();
    commitAfterPause(() => ({ crop: cropper.getCrop() }));
  }

  /** The part of the image under the pinch's center stays under it. */
  function handlePinch(factor, from, to) {
    const previousZoom = cropper.getZoom();
    setZoom(factor * previousZoom);
    cropper.panImage(...to.map((value, axis) => value - (from[axis] * cropper.getZoom()) / previousZoom));
  }

  function selectTool(next) {
    tool = next;
    tools.select(tool);
    textInput.hidden = tool !== "text";
    sizeSlider.hidden = tool === "move";
    zoomSlider.hidden = tool !== "move";
    root.classList.toggle("moving", tool === "move");
    requestRedraw();
    if (tool === "text") (textInput.focus(), textInput.select());
  }

  const getLayer = (coversAll = false) => ({ png: layer.canvas.toDataURL().split(",")[1], coversAll });
  const getLayerPixels = () => layer.getImageData(0, 0, layer.canvas.width, layer.canvas.height);

  /** Whether the layer over the backdrop gives another mass anywhere than `snapshot` does. */
  function layerDiffersFrom({ data: before, width }) {
    const context = createElement("canvas", { width, height: width }).getContext("2d", {
      willReadFrequently: true,
    });
    if (backdrop) context.drawImage(backdrop.mass, ...backdrop.box.map((fraction) => fraction * width));
    const [backdropPixels, after] = [context.getImageData(0, 0, width, width).data, getLayerPixels().data];
    const getMass = (pixels, index) => lerp(backdropPixels[index], pixels[index], pixels[index + 3] / 255);
    for (let index = 0; index < after.length; index += 4) {
      if (Math.abs(getMass(after, index) - getMass(before, index)) > 0.5) return true;
    }
    return false;
  }

  function stampBrush({ x, y }) {
    const side = layer.canvas.width;
    const intensity = tool === "eraser" ? 0 : 255;
    const center = [x * side, y * side];
    const gradient = layer.createRadialGradient(...center, 0, ...center, radius * side);
    gradient.addColorStop(intensity ? 0.35 : 0.8, formatCssColor([intensity, intensity, intensity]));
    gradient.addColorStop(1, formatCssColor([intensity, intensity, intensity], 0));
    layerVersion++;
    layer.fillStyle = gradient;
    layer.fillRect((x - radius) * side, (y - radius) * side, 2 * radius * side, 2 * radius * side);
  }

  async function loadContent({ backdrop: next, drawing, size, cropping, frame }, isExternalChange) {
    const isNewImage = cropping?.original.id !== original?.id;
    [backdrop, original] = await Promise.all([
      decodeBackdrop(next, backdrop),
      decodeBackdrop(cropping?.original, original),
    ]);
    if (original)
      cropper.loadCrop(cropping.crop, original.mass.width / original.mass.height, frame, !isExternalChange);
    moveButton.hidden = !original;
    isFramed = Boolean(original && frame);
    if (isNewImage) hasChosenTool = false;
    // Dragging a photograph moves it, unless the user has chosen a tool for it.
    if (isFramed && !hasChosenTool) selectTool("move");
    else if (tool === "move" && !(original && hasChosenTool)) selectTool("brush");
    // A drawing lies on the square of its crop, so the answer to a move replaces it too.
    if (!isExternalChange && tool !== "move") return;
    const bitmap = drawing && (await decodeImage(drawing));
    layer.canvas.width = layer.canvas.height = size;
    if (bitmap) layer.drawImage(bitmap, 0, 0, size, size);
    layerVersion++;
  }

  return {
    kind: "grid",
    hint: "Draw here, or pick an example",
    tools: [tools.node, sizeSlider, zoomSlider],
    overlay: textInput,
    attachCanvas: (canvas) => (isPinching = addPinchListeners(canvas, () => tool === "move", handlePinch)),
    getPointerRadius: () => (tool === "move" ? 0.01 : radius),
    start(point) {
      if (tool === "text") selectTool("brush");
      if (tool !== "move") stampBrush(point);
    },
    move(point, previous) {
      if (tool !== "move") interpolatePoints(previous, point, radius / 4).forEach(stampBrush);
      else if (!isPinching()) cropper.panImage(point.x - previous.x, point.y - previous.y);
    },
    getDrawing: () => (tool === "move" ? { crop: cropper.getCrop() } : getLayer()),
    getSnapshot: () => ({ pixels: getLayerPixels(), box: cropper.getBox() }),
    differsFrom: ({ pixels, box }) =>
      tool === "move"
        ? box.some((edge, index) => Math.abs(edge - cropper.getBox()[index]) > 1e-4)
        : layerDiffersFrom(pixels),
    restoreSnapshot({ pixels, box }) {
      layer.putImageData(pixels, 0, 0);
      layerVersion++;
      cropper.restoreBox(box);
    },
    loadContent: (content, isExternalChange) =>
      (loadQueue = loadQueue.then(() => loadContent(content, isExternalChange))),
    drawContent({ context, width }, theme, color) {
      const background = backdrop?.background ?? theme.background;
      const foreground = backdrop?.foreground ?? color;
      const isMoving = tool === "move";
      const boxes = original ? cropper.locateBoxes(isMoving) : { storedSquare: [0, 0, 1, 1] };
      const toPixels = (box) => box.map((fraction) => fraction * width);
      const getImage = ({ image, mass, id }, tint) => image ?? tint(mass, id, background, foreground);
      context.fillStyle = formatCssColor(background);
      context.fillRect(0, 0, width, width);
      if (isMoving) context.drawImage(getImage(original, tintOriginal), ...toPixels(boxes.original));
      const [left, top, side] = toPixels(boxes.storedSquare);
      if (backdrop) {
        const [x, y, ...size] = backdrop.box.map((fraction) => fraction * side);
        context.drawImage(getImage(backdrop, tintBackdrop), left + x, top + y, ...size);
      }
      context.drawImage(tintLayer(layer.canvas, layerVersion, background, foreground), left, top, side, side);
      zoomSlider.value = Math.log(cropper.getZoom()) / Math.log(MAX_ZOOM);
      if (!isMoving && !isFramed) return;
      context.beginPath();
      context.rect(0, 0, width, width);
      context.rect(...toPixels(boxes.used));
      context.fillStyle = formatCssColor(theme.background, 0.75);
      context.fill("evenodd");
    },
  };
});

async function decodeBackdrop(next, previous) {
  if (next?.id === previous?.id) return previous;
  const [image, mass] = await Promise.all(
    [next?.image, next?.mass].map((bytes) => bytes && decodeImage(bytes)),
  );
  return next && { ...next, image, mass };
}

/** Fills the layer with black and writes `text` on it, as large as fits. */
function drawText(layer, text, fontFamily) {
  const side = layer.canvas.width;
  const measureText = (size) => {
    layer.font = `700 ${size}px ${fontFamily}`;
    const box = layer.measureText(text);
    const [left, top] = [box.actualBoundingBoxLeft, box.actualBoundingBoxAscent];
    return {
      left,
      top,
      width: left + box.actualBoundingBoxRight,
      height: top + box.actualBoundingBoxDescent,
    };
  };
  const referenceBox = measureText(100);
  const { left, top, width, height } = measureText(
    (100 * side) / Math.max(referenceBox.width / 0.88, referenceBox.height / 0.74, 50),
  );
  layer.fillStyle = "black";
  layer.fillRect(0, 0, side, side);
  layer.fillStyle = "white";
  layer.fillText(text, (side - width) / 2 + left, (side - height) / 2 + top);
}

/** Shows black as `background` and white as `foreground`, keeping opacity. The result is cached by `version` and colors. */
function createTinter() {
  const context = createElement("canvas").getContext("2d", { willReadFrequently: true });
  let cachedKey;
  return (image, version, background, foreground) => {
    const cacheKey = String([version, background, foreground]);
    if (cacheKey === cachedKey) return context.canvas;
    cachedKey = cacheKey;
    const { width, height } = image;
    Object.assign(context.canvas, { width, height });
    context.drawImage(image, 0, 0);
    const pixels = context.getImageData(0, 0, width, height);
    const { data } = pixels;
    for (let offset = 0; offset < data.length; offset += 4) {
      if (!data[offset + 3]) continue;
      const intensity = (0.299 * data[offset] + 0.587 * data[offset + 1] + 0.114 * data[offset + 2]) / 255;
      for (let channel = 0; channel < 3; channel++) {
        data[offset + channel] =
          background[channel] + intensity * (foreground[channel] - background[channel]);
      }
    }
    context.putImageData(pixels, 0, 0);
    return context.canvas;
  };
}
