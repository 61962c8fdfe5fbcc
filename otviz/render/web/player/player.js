// Plays an Animation from otviz/render/primitives.py, with the geodesic and the mixture on one clock.
import { createSurface } from "../canvas.js";
import { createButton, createChoice, createElement, setPressed } from "../dom.js";
import { clamp } from "../pointer.js";
import { applyTheme, formatCssColor, prefersReducedMotion } from "../theme.js";
import { createClock } from "./clock.js";
import { SPEEDS, createControls } from "./controls.js";
import { decodeRasters, drawPrimitives } from "./primitives.js";
import { createRegionSelector } from "./region.js";

const DEFAULT_SETTINGS = { view: null, speed: 1, bounce: true, region: [] };

/** `onSettings` is called with all settings whenever the user changes one. */
export function createPlayer(root, palette, onSettings = () => {}) {
  let theme = applyTheme(root, palette);
  let settings = DEFAULT_SETTINGS;
  let animation = null;
  let viewChoice = null;
  let requestedAnimation = null;
  let playlist = null;
  let stepIndex = 0; // of `animation` in `playlist`
  let onTime = null;

  const clock = createClock(root, drawFrame);
  const controls = createControls(clock, updateSettings);
  const geodesic = createSurface("The Wasserstein geodesic at time t", drawFrame);
  const mixture = createSurface("The Euclidean mixture at time t", drawFrame);
  const regionSelector = createRegionSelector(geodesic.canvas, clock, drawFrame, (region) =>
    updateSettings({ region }),
  );
  const subtitles = [createElement("span"), createElement("span")];
  const viewContainer = createElement("div");
  const placeholder = createElement("p", { class: "hint" }, "Preparing the first picture…");
  const panels = [
    createPanel(geodesic, "Wasserstein geodesic", subtitles[0], regionSelector.status, placeholder),
    createPanel(mixture, "Euclidean mixture", subtitles[1]),
  ];
  panels.forEach((panel, index) =>
    panel.append(createEnlargeButton(root, panel, index ? "mixture" : "geodesic")),
  );
  root.classList.add("otviz", "player");
  root.append(
    createElement("div", { class: "panels" }, ...panels),
    createElement(
      "div",
      { class: "bar" },
      controls.node,
      createElement("div", { class: "views" }, viewContainer, regionSelector.button),
    ),
  );

  function getCurrentView() {
    return animation.views.find(({ name }) => name === settings.view) ?? animation.views[0];
  }

  function drawFrame() {
    const t = playlist ? selectStep() : clock.t;
    controls.showTime(formatCssColor(theme.blend(clock.t)), playlist?.formatTime(clock.t));
    onTime?.();
    if (!animation) return;
    const view = getCurrentView();
    const surface = geodesic.begin();
    drawPrimitives(surface, animation, view.geodesic, { t, theme });
    regionSelector.drawOverlay(surface, { t, theme });
    drawPrimitives(mixture.begin(), animation, view.mixture, { t, theme });
  }

  /** Displays the playlist's step at the clock, or else keeps the last one. Returns the time in that step. */
  function selectStep() {
    const index = playlist.findStepIndex(clock.t);
    const step = playlist.requestStep(index, clock.direction, clock.isLoop || !clock.bounce);
    clock.isBuffering = !step;
    root.classList.toggle("buffering", !step && !playlist.error);
    if (step) stepIndex = index;
    if (step && step !== animation) setAnimation(step);
    const hasWrapped = Math.abs(index - stepIndex) > 1 && clock.playing;
    return hasWrapped ? 1 : clamp(clock.t * playlist.stepCount - stepIndex);
  }

  /** Sets view, speed, bounce and region. Omitted settings return to their defaults. */
  function configure(newSettings) {
    settings = { ...DEFAULT_SETTINGS, ...newSettings };
    // Settings from a link may be invalid.
    if (!SPEEDS.includes(settings.speed)) settings.speed = DEFAULT_SETTINGS.speed;
    if (!Array.isArray(settings.region) || !settings.region.every(Array.isArray)) settings.region = [];
    Object.assign(clock, { speed: settings.speed, bounce: settings.bounce });
    controls.showSettings();
    regionSelector.setRegion(settings.region);
    viewChoice?.select(getCurrentView().name);
    drawFrame();
  }

  function updateSettings(changes) {
    configure({ ...settings, ...changes });
    onSettings(settings);
  }

  /** Displays `newAnimation` once it is decoded, without resetting the clock. */
  async function showAnimation(newAnimation) {
    requestedAnimation = newAnimation;
    await decodeRasters(newAnimation);
    if (newAnimation === requestedAnimation) setAnimation(newAnimation);
  }

  /** Plays a playlist from playlist.js in place of one animation. `handleTime` is called for each frame. */
  function showPlaylist(newPlaylist, handleTime) {
    [playlist, onTime] = [newPlaylist, handleTime];
    Object.assign(clock, { duration: playlist.duration, isLoop: playlist.isLoop });
    playlist.onChange = drawFrame;
    root.classList.add("playlist");
    configure(settings);
  }

  function setAnimation(newAnimation) {
    const isFirst = !animation;
    const options = listViewOptions(newAnimation);
    if (isFirst || JSON.stringify(options) !== JSON.stringify(listViewOptions(animation))) {
      viewChoice = createChoice("View", options, (view) => updateSettings({ view }));
      viewContainer.replaceChildren(viewChoice.node);
    }
    animation = newAnimation;
    placeholder.remove();
    subtitles.forEach((node, index) => (node.textContent = animation.subtitles[index]));
    root.dataset.kind = animation.kind;
    root.classList.toggle("photograph", animation.is_photograph);
    root.style.setProperty("--picture-ratio", animation.aspect_ratio);
    regionSelector.setAnimation(animation);
    configure(settings);
    if (!isFirst) return;
    if (prefersReducedMotion()) clock.seek(0.5 / (playlist?.stepCount ?? 1));
    else clock.play();
  }

  function refreshTheme() {
    theme = applyTheme(root, palette);
    drawFrame();
  }

  configure({});
  return { showAnimation, showPlaylist, configure, refreshTheme, clock };
}

/** Toggles between `panel` alone and both panels. This is not a setting, so it is never stored. */
function createEnlargeButton(root, panel, name) {
  function toggleEnlarged() {
    const isEnlarged = panel.classList.toggle("enlarged");
    setPressed(button, isEnlarged);
    root.classList.toggle("single-panel", isEnlarged);
    root.dispatchEvent(new Event("layoutchange"));
  }
  const button = createButton(`Enlarge the ${name}`, toggleEnlarged, "enlarge");
  button.classList.add("enlarge-button");
  setPressed(button, false);
  return button;
}

function listViewOptions({ views }) {
  return views.length > 1 ? views.map(({ name, label }) => ({ value: name, label })) : [];
}

export function createPanel({ canvas }, title, subtitle, ...overlays) {
  const caption = createElement("figcaption", {}, createElement("b", {}, title), subtitle);
  return createElement("figure", {}, caption, canvas, ...overlays);
}
