// A picture that changes its colors, beside the geodesic and the mixture of the two palettes.
// Playback runs from 0 to the strength, so the end of the clock shows what is downloaded.
import { createSurface } from "../../../../render/web/canvas.js";
import { createChoice, createElement, createSlider } from "../../../../render/web/dom.js";
import { decodeImage } from "../../../../render/web/payload.js";
import { createClock } from "../../../../render/web/player/clock.js";
import { createPlayButtons } from "../../../../render/web/player/controls.js";
import { createPanel } from "../../../../render/web/player/player.js";
import { decodeRasters, drawPrimitives } from "../../../../render/web/player/primitives.js";
import { applyTheme, formatCssColor, prefersReducedMotion } from "../../../../render/web/theme.js";
import { createEditTracker, defineComponent } from "../../../components/web/mount.js";

const DEBOUNCE_MS = 200;
const formatPercent = (fraction) => `${Math.round(100 * fraction)}%`;

export const render = defineComponent((root, send, { palette, channel }) => {
  const editTracker = createEditTracker();
  let theme = applyTheme(root, palette);
  let settings = { strength: 1, view: null };
  let [animations, requestedId, viewChoice] = [null, null, null];
  let sendTimer = 0;

  const drawMixture = createCrossFader();
  const clock = createClock(root, drawFrame);
  const playButtons = createPlayButtons(clock);
  const picture = createSurface("The source picture in its new colors", drawFrame);
  const geodesic = createSurface("Its colors on the Wasserstein geodesic", drawFrame);
  const mixture = createSurface("The Euclidean mixture of the two palettes", drawFrame);
  const slider = createSlider("Strength", { min: 0, max: 100, step: 1, value: 100 }, (percent) => {
    updateSettings({ strength: percent / 100 });
    showResult();
  });
  const [progressText, strengthText] = [createElement("span"), createElement("span", { class: "time" })];
  const insets = createElement("div", { class: "insets" });
  const viewContainer = createElement("div", { class: "views" });
  const placeholder = createElement("p", { class: "hint" }, "Preparing the first picture…");
  slider.addEventListener("keydown", (event) => event.key === " " && playButtons.togglePlayback());
  root.classList.add("player", "colors");
  root.append(
    createElement(
      "div",
      { class: "panels" },
      createPanel(picture, "Recolored", progressText, placeholder, insets),
      createPanel(geodesic, "Wasserstein geodesic", ""),
      createPanel(mixture, "Euclidean mixture", ""),
      createElement(
        "div",
        { class: "bar" },
        createElement(
          "div",
          { class: "controls" },
          ...playButtons.nodes,
          createElement("label", {}, "Strength", slider),
          strengthText,
        ),
        viewContainer,
      ),
    ),
  );
  // The download menu offers the result, so opening it shows that.
  addEventListener("click", function handleClick({ target }) {
    if (!root.isConnected) removeEventListener("click", handleClick);
    else if (target.closest?.(".st-key-downloads")) showResult();
  });

  function showResult() {
    clock.seek(1);
    clock.pause();
  }

  function updateSettings(changes) {
    settings = { ...settings, ...changes };
    drawFrame();
    clearTimeout(sendTimer);
    sendTimer = setTimeout(() => {
      editTracker.recordEdit(JSON.stringify(settings));
      send("settings", settings);
    }, DEBOUNCE_MS);
  }

  function drawFrame() {
    const t = clock.t * settings.strength;
    playButtons.showState();
    strengthText.textContent = formatPercent(settings.strength);
    slider.style.setProperty("--thumb", formatCssColor(theme.blend(settings.strength)));
    slider.style.setProperty("--progress", `${100 * t}%`);
    if (!animations) return;
    progressText.textContent = `${clock.playing || clock.t === 1 ? "" : "paused "}${formatPercent(t)} of the way`;
    const { views } = animations.palettes;
    const view = views.find(({ name }) => name === settings.view) ?? views[0];
    viewChoice.select(view.name);
    drawPrimitives(picture.begin(), animations.picture, animations.picture.views[0].geodesic, { t, theme });
    drawPrimitives(geodesic.begin(), animations.palettes, view.geodesic, { t, theme });
    drawMixture(mixture.begin(), animations.palettes, view.mixture, { t, theme });
  }

  async function showAnimations(newAnimations) {
    requestedId = newAnimations.id;
    // An exported page has no editors to show the two inputs.
    const thumbnails = channel ? [] : Object.entries(newAnimations.thumbnails);
    const insetNodes = await Promise.all(thumbnails.map(createInset));
    await decodeRasters(newAnimations.picture);
    if (newAnimations.id !== requestedId) return;
    const isFirst = !animations;
    animations = newAnimations;
    insets.replaceChildren(...insetNodes);
    root.dataset.clip = animations.id;
    root.style.setProperty("--picture-ratio", animations.picture.aspect_ratio);
    if (!isFirst) return drawFrame();
    const options = animations.palettes.views.map(({ name, label }) => ({ value: name, label }));
    viewChoice = createChoice("View of the colors", options, (view) => updateSettings({ view }));
    viewContainer.append(viewChoice.node);
    placeholder.remove();
    if (prefersReducedMotion()) clock.seek(0.5);
    else clock.play();
  }

  return (data) => {
    theme = applyTheme(root, palette);
    root.classList.toggle("idle", data.isIdle);
    const storedSettings = { strength: data.strength, view: data.settings.view ?? null };
    if (editTracker.isExternalChange(JSON.stringify(storedSettings))) {
      settings = storedSettings;
      slider.value = 100 * settings.strength;
    }
    if (data.animations && data.animations.id !== requestedId) showAnimations(data.animations);
    drawFrame();
  };
});

async function createInset([label, bytes]) {
  const image = await decodeImage(bytes);
  const canvas = createElement("canvas", { width: image.width, height: image.height });
  canvas.getContext("2d").drawImage(image, 0, 0);
  return createElement("div", {}, canvas, label);
}

/** A `drawPrimitives` for primitives that only fade. It draws both ends once, and blends those images. */
function createCrossFader() {
  let [cachedPrimitives, cachedSize, ends] = [null, "", []];
  return ({ context, width, height }, animation, primitives, { t, theme }) => {
    const { width: pixelWidth, height: pixelHeight } = context.canvas;
    if (primitives !== cachedPrimitives || cachedSize !== `${width} ${height} ${pixelWidth}`) {
      [cachedPrimitives, cachedSize] = [primitives, `${width} ${height} ${pixelWidth}`];
      ends = [0, 1].map((end) => {
        const layer = createElement("canvas", { width: pixelWidth, height: pixelHeight }).getContext("2d");
        layer.setTransform(context.getTransform());
        drawPrimitives({ context: layer, width, height }, animation, primitives, { t: end, theme });
        return layer.canvas;
      });
    }
    context.resetTransform();
    context.globalCompositeOperation = "lighter";
    ends.forEach((image, end) => {
      context.globalAlpha = end ? t : 1 - t;
      context.drawImage(image, 0, 0);
    });
  };
}
