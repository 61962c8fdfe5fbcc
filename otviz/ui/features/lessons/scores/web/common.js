// Shared by the score figures: number formatting, score labels, value bindings and playback.
import { createButton, createElement, createSlider } from "../../../../../render/web/dom.js";
import { createClock } from "../../../../../render/web/player/clock.js";
import { prefersReducedMotion } from "../../../../../render/web/theme.js";
import { createEditTracker } from "../../../../components/web/mount.js";

export function formatScore(value) {
  const magnitude = Math.abs(value);
  if (magnitude === Infinity) return "∞";
  if (magnitude === 0) return "0";
  const digits = magnitude < 1 ? 3 : 4;
  const notation = magnitude < 1e-4 || magnitude >= 1e9 ? "scientific" : "standard";
  const options = { minimumSignificantDigits: digits, maximumSignificantDigits: digits, notation };
  return value.toLocaleString("en", options).replace("E", "e").replaceAll("-", "−");
}

/** A score's name over its value and unit. */
export function createScoreLabel() {
  const [name, value, unit] = ["h3", "output", "small"].map((tag) => createElement(tag));
  value.setAttribute("aria-live", "off");
  const node = createElement(
    "div",
    { class: "score" },
    name,
    createElement("p", { class: "equation" }, value, " ", unit),
  );
  function showScore(score, scoreValue) {
    name.textContent = node.dataset.score = score.name;
    value.textContent = formatScore(scoreValue);
    unit.textContent = score.unit;
  }
  return { node, showScore };
}

/** Binds a value that the user edits to Python's event `name`. Echoes of edits do not call `onExternalChange`. */
export function createValueBinding(sendEvent, name, onExternalChange) {
  const editTracker = createEditTracker();
  let [latestId, currentDataId] = [undefined, ""];
  return {
    sendValue(value) {
      const id = JSON.stringify(value);
      if (id === latestId) return;
      editTracker.recordEdit((latestId = id));
      sendEvent(name, { value, dataId: currentDataId });
    },
    /** `dataId` identifies the figure data that `value` refers to. Python ignores an event with a stale one. */
    receiveValue(value, dataId = "") {
      currentDataId = dataId;
      const id = JSON.stringify(value);
      if (!editTracker.isExternalChange(dataId + id, id)) return;
      latestId = id;
      onExternalChange(value);
    },
  };
}

/** A clock with play buttons and a scrubber. It animates only while visible, and without `bounce` restarts then. */
export function createPlayback(root, onFrame, { bounce, speed }) {
  let isVisible = true;
  const clock = createClock(root, () => {
    playButton.hidden = clock.playing;
    pauseButton.hidden = !clock.playing;
    scrubber.value = clock.t;
    if (isVisible || !clock.playing) onFrame();
  });
  Object.assign(clock, { bounce, speed });
  const playButton = createButton("Play", () => (clock.play(), pauseButton.focus()), "play");
  const pauseButton = createButton("Pause", () => (clock.pause(), playButton.focus()), "pause");
  pauseButton.hidden = true;
  const scrubber = createSlider("Step", { min: 0, max: 1, step: 0.005, value: 0 }, (t) => {
    clock.seek(t);
    clock.pause();
  });
  new IntersectionObserver((entries) => {
    isVisible = entries.at(-1).isIntersecting;
    if (isVisible && clock.playing && !bounce) clock.seek(0);
    if (isVisible) onFrame();
  }).observe(root);

  /** Plays from `t`, or shows `reducedMotionT` if the user prefers reduced motion. */
  function startPlayback(t = 0, reducedMotionT = 1) {
    clock.seek(prefersReducedMotion() ? reducedMotionT : t);
    if (!prefersReducedMotion()) clock.play();
  }
  return {
    clock,
    startPlayback,
    scrubber,
    playButtons: createElement("span", { class: "toggle" }, playButton, pauseButton),
  };
}
