// A talk's keyboard shortcuts, notes and buttons, for the live app and the exported file.
import { createButton, createElement } from "../../../../render/web/dom.js";
import { createIconButton } from "./icons.js";
import { createMarkdownElement } from "./markdown.js";
import { createSceneFitter } from "./scene_fit.js";

const SCENE_OFFSETS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
const TEXT_FIELDS = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])";
const ARROW_KEY_CONTROLS = "input, [role=application], [role=slider], [role=radio], [role=combobox]";
const SPACE_KEY_CONTROLS = "button, summary, [type=checkbox], [type=radio]";

/** Whether the control that has the focus uses this key itself. */
function isControlKey(event) {
  const [target] = event.composedPath();
  if (event.key === " ") return target.matches?.(SPACE_KEY_CONTROLS);
  return event.key.startsWith("Arrow") && target.matches?.(ARROW_KEY_CONTROLS);
}

/** A drop-down list keeps the focus after a choice, but needs the keys only while it is open. */
function isTyping(event) {
  const [target] = event.composedPath();
  const isClosedList = target.matches?.("[role=combobox]:not([aria-expanded=true])");
  return target.matches?.(TEXT_FIELDS) && !isClosedList && !event.key.startsWith("Page");
}

export function enterFullScreen() {
  // A browser that refuses still shows the talk, in its window.
  document.documentElement.requestFullscreen?.().catch(() => {});
}

/** Makes the Tab key that is being pressed continue from `element`. */
function setTabStart(element) {
  if (!element) return;
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/**
 * `onSelect(index)` requests a scene, and `showScene(scenes, index)` sets the current one.
 * `findFigure()` returns the element from which the first Tab of a scene starts.
 */
export function createTalkControls(onSelect, { findFigure, onStop, onPrint }) {
  let scenes = [];
  let currentIndex = null;
  let notesWindow = null;
  let isFocusFromTab = false; // A control that was only clicked leaves the arrow keys to the talk.

  const observeScene = createSceneFitter();
  const counter = createElement("span", { class: "count" });
  const notesText = createMarkdownElement("div", "");
  const notes = createElement(
    "aside",
    { class: "notes", hidden: "" },
    notesText,
    createButton("Open in a window", openNotesWindow),
  );
  const toggleNotes = () => (notes.hidden = !notes.hidden);
  const toggleFullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : enterFullScreen());
  const buttons = [
    createIconButton("Notes (N)", toggleNotes, "notes"),
    createIconButton("Full screen (F)", toggleFullScreen, "full"),
    onPrint ? createIconButton("Print (P)", onPrint, "print") : "",
    onStop ? createIconButton("Stop presenting (Esc)", onStop, "close") : "",
    createIconButton("Previous scene", () => selectScene(currentIndex - 1), "left"),
    createIconButton("Next scene", () => selectScene(currentIndex + 1), "right"),
  ];
  const node = createElement(
    "div",
    { class: "talk", hidden: "" },
    notes,
    createElement("nav", {}, ...buttons, counter),
  );

  function selectScene(index) {
    if (index === currentIndex || !(index in scenes)) return;
    isFocusFromTab = false;
    showScene(scenes, index);
    onSelect(index);
  }

  const actions = {
    " ": () => dispatchEvent(new Event("otviz-pause")),
    Home: () => selectScene(0),
    End: () => selectScene(scenes.length - 1),
    n: toggleNotes,
    N: toggleNotes,
    f: toggleFullScreen,
    F: toggleFullScreen,
    p: onPrint,
    P: onPrint,
    F5: enterFullScreen, // a clicker's start button
    Escape: onStop,
  };

  function getKeyAction({ key, shiftKey }) {
    const offset = SCENE_OFFSETS[key];
    if (!offset) return actions[key];
    if (!shiftKey) return () => selectScene(currentIndex + offset);
    return () => (findFigure()?.closest(".stMain") ?? window).scrollBy(0, (offset * innerHeight) / 2);
  }

  function handleKey(event) {
    if (event.key === "Tab" && event.type === "keydown" && currentIndex !== null) {
      if (!isFocusFromTab && !isTyping(event)) setTabStart(findFigure());
      isFocusFromTab = true;
    }
    if (isFocusFromTab && isControlKey(event)) return;
    const action = getKeyAction(event);
    if (currentIndex === null || !action || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey)
      return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keydown") action();
  }

  /** For the laptop's own screen, while the projector shows the scene. */
  function openNotesWindow() {
    notesWindow = open("", "otviz-notes", "width=720,height=520");
    if (!notesWindow) return;
    notes.hidden = true;
    notesWindow.document.title = "Notes";
    notesWindow.document.body.style = "margin: 2rem; font: 24px/1.45 system-ui";
    notesWindow.onkeydown = handleKey;
    showScene(scenes, currentIndex);
  }

  function showScene(newScenes, index) {
    [scenes, currentIndex] = [newScenes, index];
    node.hidden = currentIndex === null;
    observeScene(node.hidden ? null : document.querySelector(".stMainBlockContainer, body > main"));
    if (currentIndex === null) return notesWindow?.close();
    counter.textContent = `${currentIndex + 1} / ${scenes.length}`;
    // The live app has the texts of only the scenes near the last one that the server showed.
    const { titleHtml = "", notesHtml = "…" } = scenes[currentIndex];
    notesText.innerHTML = notesHtml || "This scene has no notes.";
    if (!notesWindow || notesWindow.closed) return;
    const next = scenes[currentIndex + 1]
      ? `Next: ${scenes[currentIndex + 1].titleHtml ?? "…"}`
      : "This is the last scene.";
    const heading = createMarkdownElement("h2", `${counter.textContent}&ensp;${titleHtml}`);
    notesWindow.document.body.replaceChildren(
      heading,
      notesText.cloneNode(true),
      createMarkdownElement("small", next),
    );
  }

  addEventListener("pointerdown", () => (isFocusFromTab = false), true);
  addEventListener("keydown", handleKey, true);
  addEventListener("keyup", handleKey, true);
  return { node, showScene };
}
