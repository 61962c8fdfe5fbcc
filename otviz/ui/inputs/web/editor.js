// The parts that all editors share: heading, tools, undo, clear and presets.
import { createSurface } from "../../../render/web/canvas.js";
import { createButton, createElement, setPressed } from "../../../render/web/dom.js";
import { addDragListeners } from "../../../render/web/pointer.js";
import { applyTheme, formatCssColor } from "../../../render/web/theme.js";
import { defineComponent, createEditTracker } from "../../components/web/mount.js";
import { createTouchMode } from "./touch_mode.js";

/**
 * Defines an editor component. `createEditor({ root, redraw, commit })` returns
 * - `kind`, `hint`, `tools` and optionally `overlay`: its parts, and optionally `attachCanvas(canvas)`;
 * - `loadContent(content, isExternalChange)`, `drawContent(surface, theme, color)` and `getPointerRadius()`;
 *   `isExternalChange` is false when `content` only acknowledges an edit that was made here;
 * - `start(point)`, `move(point, previous)` and optionally `end()` and `hover(point)`, which edit locally;
 * - `getSnapshot()`, `differsFrom(snapshot)` and `restoreSnapshot(snapshot)`, by which a gesture that is
 *   cancelled or changes nothing is dropped, and `getDrawing()`, which is sent for any other.
 * An editor without `start` only shows its input, and needs only its parts, `loadContent` and `drawContent`.
 * `commitEdit(drawing)` sends an edit that is no gesture.
 */
export function defineEditor(createEditor) {
  return defineComponent((root, send, initialData) => {
    const editTracker = createEditTracker();
    let { color } = initialData;
    let theme = applyTheme(root, initialData.palette);
    let pointer = null;
    let frameRequestId = 0;
    let snapshot = null; // the editor's state before the current gesture
    let tappedPoint = null; // stands in for the pointer after a finger has lifted
    let isEmpty = false;

    const requestRedraw = () => (frameRequestId ||= requestAnimationFrame(drawEditor));
    const editor = createEditor({ root, requestRedraw, commitEdit });
    const surface = createSurface(
      `${initialData.label} ${editor.start ? "drawing pad" : "picture"}`,
      requestRedraw,
    );
    editor.attachCanvas?.(surface.canvas);
    const name = createElement("b");
    const title = createElement("span");
    const hint = createElement("p", { class: "hint" }, editor.hint);
    const undoButton = createButton("Undo", () => send("undo"), "undo");
    const presetButtons = Object.entries(initialData.presets).map(([preset, thumbnail]) =>
      createPresetButton(preset, thumbnail, () => send("preset", preset)),
    );

    const touchMode = createTouchMode(root, surface.canvas);
    const tools = createElement("div", { class: "tools" }, ...editor.tools);
    editor.tools.forEach((tool) => tool.addEventListener("click", touchMode.activate));
    tools.append(
      undoButton,
      createButton("Clear", () => (send("clear"), touchMode.activate()), "clear"),
    );

    root.classList.add("editor", editor.kind);
    root.setAttribute("role", "group");
    root.append(
      createElement("div", { class: "heading" }, name, title),
      createElement(
        "div",
        { class: "canvas-area" },
        surface.canvas,
        hint,
        editor.overlay ?? "",
        touchMode.node,
      ),
      createElement("div", { class: "presets", role: "group", "aria-label": "Examples" }, ...presetButtons),
      tools,
    );
    root.addEventListener("keydown", (event) => {
      if ((event.ctrlKey || event.metaKey) && event.key === "z") undoButton.click();
    });
    if (editor.start) {
      addDragListeners(
        surface.canvas,
        {
          start: startGesture,
          move: editor.move,
          end: () => endGesture(false),
          cancel: () => endGesture(true),
          tap: (point) => ((tappedPoint = point), touchMode.activate()),
          hover: (point) => ((pointer = point), editor.hover?.(point ?? tappedPoint), requestRedraw()),
        },
        { keys: true },
      );
    }

    function startGesture(point) {
      const before = editor.getSnapshot();
      if (editor.start(point) === false) return false;
      snapshot = before;
      tappedPoint = null;
      hint.hidden = true;
      requestRedraw();
    }

    function endGesture(isCancelled) {
      editor.end?.();
      if (!isCancelled) touchMode.activate();
      if (!isCancelled && editor.differsFrom(snapshot)) commitEdit(editor.getDrawing());
      else editor.restoreSnapshot(snapshot);
      snapshot = null;
      hint.hidden = !isEmpty;
      requestRedraw();
    }

    function commitEdit(drawing) {
      isEmpty = false;
      hint.hidden = true;
      send("edit", { id: editTracker.recordEdit(), drawing });
    }

    function drawEditor() {
      frameRequestId = 0;
      const frame = surface.begin();
      editor.drawContent(frame, theme, color);
      if (!pointer) return;
      const { context, width, height } = frame;
      context.beginPath();
      context.arc(pointer.x * width, pointer.y * height, editor.getPointerRadius() * width, 0, 2 * Math.PI);
      context.lineWidth = 1;
      context.strokeStyle = formatCssColor(theme.muted);
      context.stroke();
    }

    return async (data) => {
      theme = applyTheme(root, data.palette);
      color = data.color;
      root.style.setProperty("--input-color", formatCssColor(color));
      root.setAttribute("aria-label", data.label);
      name.textContent = data.label;
      title.textContent = title.title = data.title;
      undoButton.disabled = !data.canUndo;
      isEmpty = data.isEmpty;
      hint.hidden = !isEmpty || snapshot !== null;
      presetButtons.forEach((node) => setPressed(node, node.title === data.preset));
      const isExternalChange = editTracker.isExternalChange(data.revision, data.editId);
      await editor.loadContent(data.content, isExternalChange);
      if (isExternalChange && data.title) touchMode.deactivate(); // A new upload starts out protected.
      if (isExternalChange && snapshot) snapshot = editor.getSnapshot();
      requestRedraw();
    };
  });
}

function createPresetButton(name, { url, isMask }, onclick) {
  const image = createElement("span");
  if (isMask) Object.assign(image.style, { maskImage: `url(${url})`, backgroundColor: "currentColor" });
  else image.style.backgroundImage = `url(${url})`;
  return createElement("button", { type: "button", title: name, "aria-label": name, onclick }, image);
}
