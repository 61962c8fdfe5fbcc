// The price game: the user sets dual potentials. Costs and optimal solutions come from Python.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createButton, createElement, setPressed } from "../../../../../render/web/dom.js";
import { clamp } from "../../../../../render/web/pointer.js";
import { applyTheme, lerp } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { scrollToSection } from "../../../decks/web/sections.js";
import { createPowerChoice } from "../../earth_mover/web/optimal_plans.js";
import {
  arePilesEqual,
  computeSum,
  createActions,
  createDraftSettings,
  createExampleChoice,
  createPanel,
  createStatus,
  createTransition,
  formatInteger,
} from "./common.js";
import { createHandles } from "./handles.js";
import { drawGap, drawPrices, drawSlacks } from "./price_charts.js";

const SIDES = ["source", "target"];
const HANDLE_NAMES = { source: "Pick-up price", target: "Drop-off price" };
const MIN_PRICE_RANGE = 4;
const SECTION_INDEX = 1;

// The "exact" badge links to this section. Autosave rewrites `location`, so the initial URL is read.
let hasPendingAnchor = performance.getEntriesByType("navigation")[0]?.name.endsWith("/duality#exact");

const mapSides = (getValues) => Object.fromEntries(SIDES.map((side) => [side, getValues(side)]));
const computeMaxMagnitude = ({ source, target }) => Math.max(...[...source, ...target].map(Math.abs));

export const render = defineComponent((root, sendEvent, { examples }) => {
  let [data, theme, game, scale, startPrices] = [];
  const settings = createDraftSettings(sendEvent, drawFigure);
  const transition = createTransition(900, drawFigure);
  const labels = ["The piles and their prices", "The slack of each route", "The gap"];
  const [priceSurface, slackSurface, gapSurface] = labels.map((label) => createSurface(label, drawFigure));
  const status = createStatus();
  const hasCurrentData = () => data && arePilesEqual(data.settings.piles, settings.getValues().piles);

  function getPrices() {
    const { piles, p, critic, prices } = settings.getValues();
    const presets = {
      zero: mapSides((side) => piles[side].map(() => 0)),
      optimal: data.solutions[p].optimalPrices,
    };
    const { source, target } = presets[prices] ?? prices;
    return { source, target: critic && p === 1 ? source.map((price) => 0 - price) : target };
  }

  /** Handles alternate between the sides, from left to right. */
  function updatePrice(handleIndex, getPrice) {
    if (!hasCurrentData()) return;
    const [side, pile, prices] = [SIDES[handleIndex % 2], Math.floor(handleIndex / 2), getPrices()];
    const price = clamp(Math.round(getPrice(prices[side][pile])), -game.maxPrice, game.maxPrice);
    transition.finish();
    settings.edit({ prices: { ...prices, [side]: prices[side].with(pile, price) } });
  }

  function showPreset(prices) {
    startPrices = game.prices;
    transition.startTransition();
    settings.commitChanges({ prices });
  }

  function restartGame(changes) {
    transition.finish();
    settings.commitChanges({
      ...changes,
      prices: settings.getValues().prices === "optimal" ? "optimal" : "zero",
    });
  }

  const handles = createHandles(priceSurface.canvas, {
    drag: (index, [, y]) => updatePrice(index, () => scale.toPrice(y)),
    step: (index, dx, dy) => updatePrice(index, (price) => price + dx - dy),
    end: () => settings.commitChanges(),
  });
  const exampleChoice = createExampleChoice(examples, (piles) => restartGame({ piles }));
  const powerChoice = createPowerChoice((p) => p === settings.getValues().p || restartGame({ p }));
  const criticButton = createButton("One critic: v = −u", () => {
    const { p, critic } = settings.getValues();
    if (p === 1) settings.commitChanges({ critic: !critic });
    else restartGame({ p: 1, critic: true });
  });
  const [earningsOutput, minWorkOutput] = ["Earnings", "Least work"].map((name) =>
    createElement("output", { "aria-label": name }),
  );
  const pricePanel = createPanel("Your prices", "", handles.node);
  const actions = createActions(
    "Show me",
    () => showPreset("optimal"),
    () => showPreset("zero"),
  );
  const equation = createElement(
    "span",
    { class: "equation" },
    "You earn ",
    earningsOutput,
    createElement("small", {}, "least work "),
    minWorkOutput,
  );
  powerChoice.node.classList.add("align-end");
  gapSurface.canvas.classList.add("gap-chart");
  root.classList.add("duality", "prices");
  root.append(
    createElement("div", { class: "row" }, exampleChoice.node, powerChoice.node, criticButton),
    createElement(
      "div",
      { class: "panels" },
      pricePanel,
      createPanel("Slack of each route", "cost − u − v", slackSurface.canvas),
    ),
    gapSurface.canvas,
    createElement("div", { class: "row" }, equation, status.node, actions),
  );

  if (hasPendingAnchor) scrollToSection(SECTION_INDEX);
  hasPendingAnchor = false;

  function computeGame() {
    const { piles, p, critic } = settings.getValues();
    const { costs, plan, optimalPrices, minWork } = data.solutions[p];
    const [progress, endPrices] = [transition.getProgress(), getPrices()];
    const prices = mapSides((side) =>
      endPrices[side].map((price, pile) =>
        progress < 1 ? Math.round(lerp(startPrices[side][pile], price, progress)) : price,
      ),
    );
    const slacks = costs.map((row, i) => row.map((cost, j) => cost - prices.source[i] - prices.target[j]));
    const violationCount = slacks.flat().filter((slack) => slack < 0).length;
    return {
      piles,
      prices,
      slacks,
      plan,
      minWork,
      violationCount,
      isFeasible: !violationCount,
      earnings: computeSum(
        SIDES.flatMap((side) => piles[side].map((count, pile) => count * prices[side][pile])),
      ),
      isCritic: critic && p === 1,
      maxPrice: Math.max(
        MIN_PRICE_RANGE,
        computeMaxMagnitude(optimalPrices) + 1,
        computeMaxMagnitude(prices),
      ),
      violationColor: data.violationColor,
    };
  }

  function drawFigure() {
    if (!hasCurrentData()) return;
    game = computeGame();
    const { piles, prices, earnings, minWork, isCritic } = game;
    const isOptimal = game.isFeasible && earnings === minWork;
    scale = drawPrices(priceSurface.begin(), theme, game);
    drawSlacks(slackSurface.begin(), theme, game, isOptimal);
    drawGap(gapSurface.begin(), theme, game);
    const createBox = (side, pile) => {
      const [x, y] = scale.getKnob(side, pile);
      const label = `${HANDLE_NAMES[side]} at ${pile}: ${prices[side][pile]}`;
      return isCritic && side === "target" ? null : { x, y, width: scale.knobWidth, height: 44, label };
    };
    handles.updateHandles(piles.source.flatMap((_, pile) => SIDES.map((side) => createBox(side, pile))));
    pricePanel.querySelector("small").textContent = isCritic
      ? "a Wasserstein GAN’s critic: keep its slope within ±1"
      : "drag blue u and orange v up or down";
    earningsOutput.textContent = formatInteger(earnings);
    minWorkOutput.textContent = minWork;
    status.showStatus(describeGame(game), isOptimal);
    exampleChoice.select(piles);
    powerChoice.select(settings.getValues().p);
    setPressed(criticButton, isCritic);
  }

  return (nextData) => {
    const hasNewPiles = data && !arePilesEqual(data.settings.piles, nextData.settings.piles);
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    // A button further down the page has changed the piles while this figure is outside the viewport.
    if (settings.receiveData(data) && hasNewPiles) root.scrollIntoView({ block: "center" });
    if (hasNewPiles) transition.finish();
    drawFigure();
  };
});

function describeGame({ violationCount, earnings, minWork }) {
  if (violationCount)
    return `Not allowed: you overcharge on ${violationCount} ${violationCount === 1 ? "route" : "routes"}`;
  return earnings < minWork ? `Allowed, with a gap of ${minWork - earnings}` : `No gap: ${minWork} is exact`;
}
