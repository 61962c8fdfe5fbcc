// A density divided among draggable sites by their prices. The optimal prices come from Python.
import { createRaster, createSurface, drawText, strokePolyline } from "../../../../../render/web/canvas.js";
import { createButton, createElement } from "../../../../../render/web/dom.js";
import { inflate } from "../../../../../render/web/payload.js";
import { clamp } from "../../../../../render/web/pointer.js";
import { applyTheme, formatCssColor, lerp } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { hasServer } from "../../web/settings.js";
import {
  areEqual,
  createActions,
  createDraftSettings,
  createPanel,
  createStatus,
  createTransition,
  drawKnob,
} from "./common.js";
import { createHandles } from "./handles.js";
import { computeCellMasses, computeCellPolygons } from "./laguerre.js";
import { createSiteRows, getSiteName } from "./site_rows.js";

const MASS_TOLERANCE = 0.01;
const MIN_PRICE_RANGE = 0.2;
const KEY_STEP = 0.02;
const MAX_INTENSITY = 0.75; // so that the sites stand out

const roundCoordinate = (value) => Math.round(1000 * clamp(value, 0.03, 0.97)) / 1000;

export const render = defineComponent((root, sendEvent, { colors, siteCountRange }) => {
  let [data, theme, density, requestedId] = [];
  let [shownPrices, startPrices, endPrices] = [[], [], []];
  let maxPrice = MIN_PRICE_RANGE;
  let images = []; // by site, for the current density and theme
  const settings = createDraftSettings(sendEvent, drawFigure);
  const transition = createTransition(1100, drawFigure);
  const surface = createSurface("The density, divided into cells", drawFigure);
  const status = createStatus();

  function moveSite(index, position) {
    const { sites, prices } = settings.getValues();
    // An exported deck cannot solve for other sites.
    const keptPrices = hasServer() ? prices : shownPrices;
    settings.edit({ sites: sites.with(index, position.map(roundCoordinate)), prices: keptPrices });
  }

  function setSites(sites) {
    const { prices } = settings.getValues();
    settings.commitChanges({
      sites,
      prices: Array.isArray(prices) ? sites.map((_, index) => prices[index] ?? 0) : prices,
    });
  }

  const handles = createHandles(surface.canvas, {
    drag: (index, point) =>
      moveSite(
        index,
        point.map((value) => value / surface.canvas.clientWidth),
      ),
    step(index, dx, dy) {
      const [x, y] = settings.getValues().sites[index];
      moveSite(index, [x + KEY_STEP * dx, y + KEY_STEP * dy]);
    },
    end: () => settings.commitChanges(),
  });
  const rows = createSiteRows(
    colors,
    (index, price) =>
      settings.edit({ prices: shownPrices.with(index, price).map((value) => +value.toFixed(5)) }),
    () => settings.commitChanges(),
  );
  const removeButton = createButton("Remove one", () => setSites(settings.getValues().sites.slice(0, -1)));
  const addButton = createButton("Add a point", () => setSites(appendSite(settings.getValues().sites)));
  const countButtons = createElement("div", { class: "actions" }, addButton, removeButton);
  const actions = createActions(
    "Let it solve",
    () => settings.commitChanges({ prices: "optimal", ...(!hasServer() && { sites: data.settings.sites }) }),
    () => settings.commitChanges({ prices: "zero" }),
  );
  const hint = createElement("p", { class: "hint" });
  countButtons.hidden = !hasServer();
  root.classList.add("duality", "cells");
  root.append(
    createElement(
      "div",
      { class: "panels" },
      createPanel("Cells", "who gets which grain", handles.node),
      createPanel(
        "Points",
        "and what they pay",
        rows.node,
        status.node,
        createElement("div", { class: "row" }, countButtons, actions),
      ),
    ),
    hint,
  );

  /** Sets `shownPrices`, which ease toward a preset. Returns whether the optimal prices are still awaited. */
  function updatePrices({ sites, prices }) {
    const optimalPrices = areEqual(sites, data.settings.sites) && data.optimalPrices;
    const keptPrices = sites.map((_, index) => shownPrices[index] ?? 0);
    const nextPrices = { zero: sites.map(() => 0), optimal: optimalPrices || keptPrices }[prices] ?? prices;
    if (!areEqual(nextPrices, endPrices)) {
      [startPrices, endPrices] = [keptPrices, nextPrices];
      if (Array.isArray(prices) || !shownPrices.length) transition.finish();
      else transition.startTransition();
    }
    shownPrices = endPrices.map((price, index) => lerp(startPrices[index], price, transition.getProgress()));
    if (optimalPrices) maxPrice = Math.max(MIN_PRICE_RANGE, 1.4 * Math.max(...optimalPrices));
    maxPrice = Math.max(maxPrice, ...shownPrices);
    return prices === "optimal" && !optimalPrices;
  }

  function getImage(index) {
    const {
      shape: [height, width],
      intensities,
    } = density;
    images[index] ??= createRaster(width, height)(intensities, (value) =>
      theme.shade(colors[index], MAX_INTENSITY * value),
    );
    return images[index];
  }

  function drawCells({ context, width }, sites) {
    const toPixels = (point) => point.map((value) => value * width);
    const polygons = computeCellPolygons(sites, shownPrices).map((polygon) => polygon.map(toPixels));
    polygons.forEach((polygon, index) => {
      context.save();
      context.beginPath();
      for (const point of polygon) context.lineTo(...point);
      context.clip();
      context.drawImage(getImage(index), ...toPixels(density.box));
      context.fillStyle = formatCssColor(colors[index], 0.1);
      context.fillRect(0, 0, width, width);
      context.restore();
    });
    for (const polygon of polygons.filter(({ length }) => length))
      strokePolyline(context, [...polygon, polygon[0]], formatCssColor(theme.page), { width: 2 });
    const boxes = sites.map(toPixels).map(([x, y], index) => {
      drawKnob(context, theme, [x, y], 13, theme.shade(colors[index], 0.85));
      drawText(context, theme, getSiteName(index), [x, y + 0.5], {
        color: theme.page,
        size: 14,
        weight: 700,
      });
      return { x, y, width: 44, height: 44, label: `Point ${getSiteName(index)}` };
    });
    handles.updateHandles(boxes);
  }

  function drawFigure() {
    if (!density) return;
    const values = settings.getValues();
    const { sites } = values;
    const isWaiting = updatePrices(values);
    const masses = computeCellMasses(density.samples, sites, shownPrices);
    const isBalanced = masses.map((mass) => Math.abs(mass - 1 / sites.length) <= MASS_TOLERANCE);
    drawCells(surface.begin(), sites);
    rows.updateRows(shownPrices, maxPrice, masses, isBalanced);
    [removeButton.disabled, addButton.disabled] = siteCountRange.map((count) => count === sites.length);
    if (isBalanced.every(Boolean)) status.showStatus("Every cell holds its share", true);
    else if (isWaiting || transition.getProgress() < 1) status.showStatus("Finding the prices…");
    else
      status.showStatus(
        `${getSiteName(masses.indexOf(Math.min(...masses)))} gets too little: raise its price`,
      );
  }

  async function showDensity(nextDensity, dataId) {
    requestedId = dataId;
    const intensities = await inflate(nextDensity.intensities);
    if (requestedId !== dataId) return;
    [density, images] = [{ ...nextDensity, intensities }, []];
    drawFigure();
  }

  return (nextData) => {
    [data, theme, images] = [nextData, applyTheme(root, nextData.palette), []];
    settings.receiveData(data);
    root.classList.toggle("pending", !data.density);
    hint.textContent = data.problem ?? "";
    if (data.density && data.dataId !== requestedId) showDensity(data.density, data.dataId);
    drawFigure();
  };
});

/** Returns `sites` with one more, at the position of a coarse lattice that is farthest from them. */
function appendSite(sites) {
  const coordinates = [0.2, 0.35, 0.5, 0.65, 0.8];
  const candidates = coordinates.flatMap((y) => coordinates.map((x) => [x, y]));
  const distances = candidates.map(([x, y]) =>
    Math.min(...sites.map((site) => Math.hypot(site[0] - x, site[1] - y))),
  );
  return [...sites, candidates[distances.indexOf(Math.max(...distances))]];
}
