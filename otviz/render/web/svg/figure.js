// A figure as one SVG document: its canvases as shapes, and the titles, numbers and tables around them as text.
import { redrawWithContext } from "../canvas.js";
import { createElement } from "../dom.js";
import { createSvgElement, formatFont, formatPaint, roundLength } from "./elements.js";
import { createRecordingContext } from "./recorder.js";

const CONTROL_SELECTOR = "button:not(:has(canvas)), input, select, textarea, svg, style, .hint";
const MARGIN_PX = 14;

/** Returns the SVG source of what `root` shows, without its controls. */
export async function captureFigure(root) {
  let idCount = 0;
  const createId = () => `clip-${idCount++}`;
  const drawings = new Map();
  await Promise.all(
    Array.from(root.querySelectorAll("canvas"), (canvas) =>
      redrawWithContext(canvas, (context) => {
        drawings.set(canvas, createSvgElement("g"));
        return createRecordingContext(context, drawings.get(canvas), createId);
      }),
    ),
  );
  const boxes = [];
  let previousFragment = null;

  function appendBackground(parent, style, box, opacity = 1) {
    const { x, y, width, height } = box;
    const paint = formatPaint("fill", style.backgroundColor, opacity);
    if (paint["fill-opacity"] === 0 || !width || !height) return;
    const rx = Math.min(parseFloat(style.borderTopLeftRadius), height / 2);
    parent.append(createSvgElement("rect", { x, y, width, height, rx, ...paint }));
    boxes.push(box);
  }

  function appendNode(parent, node) {
    if (node.nodeType === Node.TEXT_NODE) {
      for (const fragment of splitIntoLines(node)) {
        boxes.push(fragment.box);
        previousFragment = appendText(parent, fragment, previousFragment);
      }
      return;
    }
    const [style, box] = [getComputedStyle(node), node.getBoundingClientRect()];
    const isClipped = style.overflow === "hidden" && box.width <= 1;
    if (
      node.matches(CONTROL_SELECTOR) ||
      style.display === "none" ||
      style.visibility === "hidden" ||
      isClipped
    )
      return;
    const group =
      style.opacity < 1 ? parent.appendChild(createSvgElement("g", { opacity: style.opacity })) : parent;
    const { x, y, width, height } = box;
    appendBackground(group, style, box);
    const swatch = getComputedStyle(node, "::before"); // of a legend entry
    if (swatch.content === '""') {
      const [swatchWidth, swatchHeight] = [swatch.width, swatch.height].map(parseFloat);
      const swatchBox = new DOMRect(x, y + (height - swatchHeight) / 2, swatchWidth, swatchHeight);
      appendBackground(group, swatch, swatchBox, +swatch.opacity);
    }
    if (node.tagName === "CANVAS" && width) {
      boxes.push(box);
      const drawing =
        drawings.get(node) ?? createSvgElement("image", { width, height, href: node.toDataURL() });
      group.append(createSvgElement("svg", { x, y, width, height }, drawing));
    }
    for (const child of node.childNodes) appendNode(group, child);
  }

  const content = createSvgElement("g");
  appendNode(content, root);
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])) - MARGIN_PX);
  const [right, bottom] = ["right", "bottom"].map(
    (side) => Math.max(...boxes.map((box) => box[side])) + MARGIN_PX,
  );
  const size = { width: Math.ceil(right - left), height: Math.ceil(bottom - top) };
  content.setAttribute("transform", `translate(${-left} ${-top})`);
  const page = createSvgElement("rect", {
    ...size,
    ...formatPaint("fill", root.style.getPropertyValue("--page")),
  });
  const svg = createSvgElement(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    page,
    content,
  );
  return new XMLSerializer().serializeToString(svg);
}

/** Returns { text, box, style } for each line that the text node `node` covers. */
function splitIntoLines(node) {
  const [range, style, lines] = [document.createRange(), getComputedStyle(node.parentElement), []];
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const [box, line] = [range.getBoundingClientRect(), lines.at(-1)];
    const text = word.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " "); // XML forbids these
    if (line && Math.abs(box.top - line.box.top) < 1) {
      line.text += ` ${text}`;
      line.box.width = box.right - line.box.left;
    } else if (box.width) {
      lines.push({ text, box, style });
    }
  }
  return lines;
}

/** A fragment that continues the line of `previous` joins its element, so that it flows in any font. */
function appendText(parent, { text, box, style }, previous) {
  const context = createElement("canvas").getContext("2d");
  context.font = `${style.fontSize} ${style.fontFamily}`;
  const y = box.top + context.measureText(text).fontBoundingBoxAscent;
  const attributes = { ...formatFont(style), ...formatPaint("fill", style.color) };
  const gap = box.left - previous?.box.right;
  const fontSize = attributes["font-size"];
  const isSameLine = previous?.element.parentNode === parent && Math.abs(y - previous.y) < 0.9 * fontSize;
  if (isSameLine && gap > -1 && gap < 0.6 * fontSize) {
    const span = createSvgElement(
      "tspan",
      { ...attributes, dy: y - previous.y },
      gap > 1 ? ` ${text}` : text,
    );
    previous.element.append(span);
    previous.element.setAttribute("textLength", roundLength(box.right - previous.element.getAttribute("x")));
    return { element: previous.element, box, y };
  }
  const span = createSvgElement("tspan", attributes, text);
  // A reader may lack the page's fonts, and a wider one would overlap its neighbors.
  const layout = { x: box.left, y, textLength: box.width, lengthAdjust: "spacingAndGlyphs" };
  return { element: parent.appendChild(createSvgElement("text", layout, span)), box, y };
}
