// Records Canvas 2D calls as SVG elements.
import { createElement } from "../dom.js";
import { createSvgElement, formatFont, formatPaint, roundLength } from "./elements.js";

const TEXT_ANCHORS = { center: "middle", right: "end", end: "end" };
const FULL_TURN = 2 * Math.PI;

/**
 * Returns a proxy that draws on `context` as usual, and appends the same shapes to `group`, in CSS pixels.
 * `createId()` returns an id that is unique in the document.
 */
export function createRecordingContext(context, group, createId) {
  const path = createPathRecorder(getMatrix);
  const parents = [group]; // one for each saved state; `clip` replaces the last

  function getMatrix() {
    return new DOMMatrix().scale(1 / devicePixelRatio).multiply(context.getTransform());
  }

  function appendTransformed(tag, attributes, ...children) {
    const { a, b, c, d, e, f } = getMatrix();
    const values = [a, b, c, d, e, f].map(roundLength).join(" ");
    const transform = values === "1 0 0 1 0 0" ? undefined : `matrix(${values})`;
    parents.at(-1).append(createSvgElement(tag, { ...attributes, transform }, ...children));
  }

  function getFill() {
    return formatPaint("fill", context.fillStyle, context.globalAlpha);
  }

  function getStroke(scale = 1) {
    return {
      fill: "none",
      ...formatPaint("stroke", context.strokeStyle, context.globalAlpha),
      "stroke-width": scale * context.lineWidth,
      "stroke-linecap": context.lineCap,
      "stroke-linejoin": context.lineJoin,
      "stroke-dasharray":
        context
          .getLineDash()
          .map((length) => scale * length)
          .join(" ") || undefined,
    };
  }

  function appendText(text, x, y, paint) {
    const { style } = createElement("span");
    style.font = context.font;
    // Few programs read `dominant-baseline`, so the position moves to the alphabetic baseline.
    const { textBaseline } = context;
    const ascent = context.measureText("M").actualBoundingBoxAscent;
    context.textBaseline = "alphabetic";
    const baselineY = y + context.measureText("M").actualBoundingBoxAscent - ascent;
    context.textBaseline = textBaseline;
    const anchor = TEXT_ANCHORS[context.textAlign];
    appendTransformed(
      "text",
      { x, y: baselineY, "text-anchor": anchor, ...formatFont(style), ...paint },
      text,
    );
  }

  const appendPath = (paint) =>
    parents.at(-1).append(createSvgElement("path", { d: path.format(), ...paint }));
  const recorders = {
    ...path.recorders,
    save: () => parents.push(parents.at(-1)),
    restore: () => parents.length > 1 && parents.pop(),
    fill: (rule) => appendPath({ ...getFill(), "fill-rule": rule }),
    stroke: () => appendPath(getStroke(Math.hypot(getMatrix().a, getMatrix().b))),
    fillRect: (...box) => appendTransformed("rect", { ...normalizeBox(...box), ...getFill() }),
    strokeRect: (...box) => appendTransformed("rect", { ...normalizeBox(...box), ...getStroke() }),
    fillText: (text, x, y) => appendText(text, x, y, getFill()),
    strokeText: (text, x, y) => appendText(text, x, y, getStroke()),
    drawImage: (image, ...coordinates) =>
      appendTransformed("image", encodeImage(context, image, coordinates)),
    clip() {
      const id = createId();
      const clippedGroup = createSvgElement("g", { "clip-path": `url(#${id})` });
      const clipPath = createSvgElement("clipPath", { id }, createSvgElement("path", { d: path.format() }));
      parents.pop().append(clipPath, clippedGroup);
      parents.push(clippedGroup);
    },
  };
  return new Proxy(context, {
    get(target, name) {
      if (typeof target[name] !== "function") return target[name];
      return (...values) => {
        recorders[name]?.(...values);
        return target[name](...values);
      };
    },
    set: (target, name, value) => Reflect.set(target, name, value),
  });
}

function createPathRecorder(getMatrix) {
  let commands = [];

  function addCommand(letter, ...coordinates) {
    if (!coordinates.every(Number.isFinite)) return; // as on a canvas
    const [matrix, points] = [getMatrix(), []];
    for (let index = 0; index < coordinates.length; index += 2) {
      const { x, y } = matrix.transformPoint({ x: coordinates[index], y: coordinates[index + 1] });
      points.push(`${roundLength(x)},${roundLength(y)}`);
    }
    commands.push((commands.length ? letter : "M") + points.join(" "));
  }

  /** As cubic curves of at most a quarter turn, which stay right under any transform. */
  function addEllipse(x, y, xRadius, yRadius, rotation, start, end, isCounterclockwise = false) {
    const sign = isCounterclockwise ? -1 : 1;
    const span = sign * (end - start);
    const sweep = sign * (span >= FULL_TURN ? FULL_TURN : ((span % FULL_TURN) + FULL_TURN) % FULL_TURN);
    const curveCount = Math.ceil((4 * Math.abs(sweep)) / FULL_TURN);
    const [step, cosine, sine] = [sweep / curveCount, Math.cos(rotation), Math.sin(rotation)];
    const computePoint = (angle, tangentLength = 0) => {
      const u = xRadius * (Math.cos(angle) - tangentLength * Math.sin(angle));
      const v = yRadius * (Math.sin(angle) + tangentLength * Math.cos(angle));
      return [x + cosine * u - sine * v, y + sine * u + cosine * v];
    };
    const handleLength = (4 / 3) * Math.tan(step / 4);
    addCommand("L", ...computePoint(start));
    for (let index = 0; index < curveCount; index++) {
      const [from, to] = [start + index * step, start + (index + 1) * step];
      addCommand(
        "C",
        ...computePoint(from, handleLength),
        ...computePoint(to, -handleLength),
        ...computePoint(to),
      );
    }
  }

  function addRectangle(left, top, signedWidth, signedHeight, radii = 0) {
    const { x, y, width, height } = normalizeBox(left, top, signedWidth, signedHeight);
    [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ].forEach(([u, v], index) => {
      const radius = Math.min(radii.at?.(index % radii.length) ?? radii, width / 2, height / 2);
      const center = [x + radius + u * (width - 2 * radius), y + radius + v * (height - 2 * radius)];
      const angle = ((index + 2) * FULL_TURN) / 4;
      if (index === 0) addCommand("M", x, center[1]);
      addEllipse(...center, radius, radius, 0, angle, radius ? angle + FULL_TURN / 4 : angle);
    });
    commands.push("Z");
  }

  const recorders = {
    beginPath: () => (commands = []),
    closePath: () => commands.length && commands.push("Z"),
    moveTo: (...point) => addCommand("M", ...point),
    lineTo: (...point) => addCommand("L", ...point),
    quadraticCurveTo: (...points) => addCommand("Q", ...points),
    bezierCurveTo: (...points) => addCommand("C", ...points),
    arc: (x, y, radius, ...angles) => addEllipse(x, y, radius, radius, 0, ...angles),
    ellipse: addEllipse,
    rect: addRectangle,
    roundRect: addRectangle,
  };
  return { recorders, format: () => commands.join("") };
}

function normalizeBox(x, y, width, height) {
  return {
    x: Math.min(x, x + width),
    y: Math.min(y, y + height),
    width: Math.abs(width),
    height: Math.abs(height),
  };
}

/** Returns the attributes of an image, resampled as `context` shows it. `coordinates` are those of `drawImage`. */
function encodeImage(context, image, coordinates) {
  const [x, y, width = image.width, height = image.height] = coordinates.slice(-4);
  const sourceBox = coordinates.length === 8 ? coordinates.slice(0, 4) : [];
  const canvas = createElement("canvas", { width: Math.ceil(2 * width), height: Math.ceil(2 * height) });
  const { imageSmoothingEnabled, imageSmoothingQuality, globalAlpha } = context;
  Object.assign(canvas.getContext("2d"), {
    imageSmoothingEnabled,
    imageSmoothingQuality,
    globalAlpha,
  }).drawImage(image, ...sourceBox, 0, 0, canvas.width, canvas.height);
  return { x, y, width, height, preserveAspectRatio: "none", href: canvas.toDataURL() };
}
