// A map that the user chooses, beside the optimal plan. Blocks travel from the source, above, to the target.
import { createSurface, drawText } from "../../../../../render/web/canvas.js";
import { createElement } from "../../../../../render/web/dom.js";
import { clamp } from "../../../../../render/web/pointer.js";
import { applyTheme, lerp } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { createLayout, drawBlock, drawTargetPiles } from "../../earth_mover/web/block_canvas.js";
import {
  arePilesEqual,
  computeSum,
  createActions,
  createDraftSettings,
  createExampleChoice,
  createPanel,
  createStatus,
  createTransition,
  drawArrow,
} from "./common.js";
import { createHandles } from "./handles.js";

const [MARGIN_PX, AXIS_PX, MAX_BLOCK_HEIGHT_PX] = [14, 30, 30];
const STACK_FRACTION = 0.62; // of the canvas height, for both rows of piles together

const countArrivals = (plan) => plan.map((_, target) => computeSum(plan.map((row) => row[target])));
const convertToPlan = (pileMap, heights) =>
  heights.map((height, source) => heights.map((_, target) => (pileMap[source] === target ? height : 0)));

export const render = defineComponent((root, sendEvent, { examples }) => {
  let [data, theme, layout] = [];
  const settings = createDraftSettings(sendEvent, drawFigure);
  const [mapTransition, planTransition] = [0, 1].map(() => createTransition(1300, drawFigure));
  const [mapSurface, planSurface] = ["Your map", "The optimal plan"].map((name) =>
    createSurface(name, drawFigure),
  );
  const [mapStatus, planStatus] = [createStatus(), createStatus()];
  const hasCurrentData = () =>
    data?.solution && arePilesEqual(data.settings.piles, settings.getValues().piles);
  const getMap = () => settings.getValues().pileMap ?? data.settings.piles.source.map((_, pile) => pile);
  let isImpossibilityShown = false;

  function setTarget(source, target) {
    if (!hasCurrentData()) return;
    mapTransition.finish();
    isImpossibilityShown = false;
    settings.edit({ pileMap: getMap().with(source, clamp(Math.round(target), 0, getMap().length - 1)) });
  }

  function showMap(pileMap) {
    mapTransition.startTransition();
    settings.commitChanges({ pileMap });
  }

  function showOptimalMap() {
    if (!hasCurrentData()) return;
    isImpossibilityShown = !data.solution.optimalMap;
    showMap(data.solution.optimalMap ?? settings.getValues().pileMap);
  }

  const handles = createHandles(mapSurface.canvas, {
    drag: (source, [x]) => setTarget(source, (x - layout.pileToX(0)) / layout.pileSpacing),
    step: (source, dx) => setTarget(source, getMap()[source] + dx),
    end: () => settings.commitChanges(),
  });
  const exampleChoice = createExampleChoice(examples, (piles) =>
    settings.commitChanges({ piles, pileMap: null }),
  );
  const resetMap = () => ((isImpossibilityShown = false), showMap(null));
  root.classList.add("duality", "monge");
  root.append(
    createElement(
      "div",
      { class: "row" },
      exampleChoice.node,
      createActions("Best map", showOptimalMap, resetMap),
    ),
    createElement(
      "div",
      { class: "panels" },
      createPanel("Monge’s map", "one arrow from each pile", handles.node, mapStatus.node),
      createPanel("Kantorovich’s plan", "as many as it needs", planSurface.canvas, planStatus.node),
    ),
  );

  function drawFigure() {
    if (!hasCurrentData()) return;
    const { piles } = data.settings;
    const { plan, minWork } = data.solution;
    const mapPlan = convertToPlan(getMap(), piles.source);
    const levelCounts = [Math.max(...piles.source), Math.max(...piles.target, ...countArrivals(mapPlan))];
    const drawing = { theme, piles, levelCounts, violationColor: data.violationColor };
    drawPlan(planSurface.begin(), plan, planTransition.getProgress(), drawing);
    layout = drawPlan(mapSurface.begin(), mapPlan, mapTransition.getProgress(), drawing);
    handles.updateHandles(
      piles.source.map((count, pile) => {
        const height = Math.max(40, count * layout.blockHeight);
        const label = `Pile ${pile} goes to ${getMap()[pile]}`;
        const [x, y] = [layout.pileToX(pile), layout.baselineY - height / 2];
        return count ? { x, y, width: layout.blockWidth, height, label } : null;
      }),
    );
    exampleChoice.select(piles);
    const splitCount = plan.filter((row) => row.filter(Boolean).length > 1).length;
    const splitText = ["no pile splits", "1 pile splits"][splitCount] ?? `${splitCount} piles split`;
    planStatus.showStatus(`Work ${minWork}, the least possible: ${splitText}`, true);
    mapStatus.showStatus(...describeMap(mapPlan, piles, data.solution, isImpossibilityShown));
  }

  return (nextData) => {
    const hasNewPiles = !data?.solution || !arePilesEqual(data.settings.piles, nextData.settings.piles);
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    settings.receiveData(data);
    if (hasNewPiles) {
      isImpossibilityShown = false;
      for (const transition of [mapTransition, planTransition]) transition.startTransition();
    }
    drawFigure();
  };
});

/** Returns the status text of the map whose plan is `plan`, and whether its work is the least of any plan. */
function describeMap(plan, piles, { costs, minWork, optimalMap }, isImpossibilityShown) {
  const computeWork = (rows) =>
    computeSum(rows.flatMap((row, i) => row.map((count, j) => count * costs[i][j])));
  const excessCount = computeSum(
    countArrivals(plan).map((count, pile) => Math.max(0, count - piles.target[pile])),
  );
  if (isImpossibilityShown) return ["No map fills this outline: some pile must split"];
  if (excessCount) return [`${excessCount} ${excessCount === 1 ? "block" : "blocks"} outside the outline`];
  const work = computeWork(plan);
  if (work === minWork) return [`Work ${work}: this map is as good as any plan`, true];
  const isOptimalMap = work === computeWork(convertToPlan(optimalMap, piles.source));
  return [`Work ${work}: ${isOptimalMap ? "the best map, but the plan beats it" : "a better map exists"}`];
}

/** Draws `plan` with its blocks at `progress` along their way. Returns the layout of the source's row. */
function drawPlan(surface, plan, progress, { theme, piles, levelCounts, violationColor }) {
  const { context, height } = surface;
  const blockHeight = Math.min(MAX_BLOCK_HEIGHT_PX, (STACK_FRACTION * height) / computeSum(levelCounts));
  const createRow = (baselineY) => ({
    ...createLayout(surface, plan.length, computeSum(levelCounts)),
    blockHeight,
    baselineY,
    levelToY: (level) => baselineY - (level + 0.5) * blockHeight,
  });
  const [top, bottom] = [createRow(MARGIN_PX + levelCounts[0] * blockHeight), createRow(height - AXIS_PX)];
  const arrivalCounts = countArrivals(plan);
  const routes = plan.flatMap((row, source) =>
    row.flatMap((count, target) => (count ? [[source, target, count]] : [])),
  );
  drawTargetPiles(context, theme, bottom, piles.target);
  for (const [source, target, count] of routes) {
    const inset = Math.sign(target - source) * Math.min(10, top.blockWidth / 4);
    const endY = bottom.levelToY(Math.max(arrivalCounts[target], piles.target[target])) + blockHeight / 2 - 9;
    const [start, end] = [
      [top.pileToX(source) + inset, top.baselineY + 6],
      [top.pileToX(target) - inset, endY],
    ];
    drawArrow(context, start, end, theme.middle, Math.min(5, 1 + 0.6 * count));
    const fraction = count < piles.source[source] ? 0.6 : 0.2; // Arrows from one pile start close together.
    const labelPosition = [
      lerp(start[0], end[0], fraction) + (inset < 0 ? -18 : 18),
      lerp(start[1], end[1], fraction),
    ];
    drawText(context, theme, count, labelPosition, { color: theme.foreground, size: 14, weight: 600 });
  }
  const [sourceLevels, targetLevels] = [plan.map(() => 0), plan.map(() => 0)];
  for (const [source, target] of routes.flatMap((route) => Array(route[2]).fill(route))) {
    const [sourceLevel, targetLevel] = [sourceLevels[source]++, targetLevels[target]++];
    drawBlock(context, theme, top, { pile: source, level: sourceLevel }, {});
    const startLevel = sourceLevel + (bottom.baselineY - top.baselineY) / blockHeight;
    const position = { pile: lerp(source, target, progress), level: lerp(startLevel, targetLevel, progress) };
    const isExcess = progress === 1 && targetLevel >= piles.target[target];
    const colors = isExcess ? { ...theme, middle: violationColor } : theme;
    drawBlock(context, colors, bottom, position, { isMoved: true, label: isExcess && "×" });
  }
  return top;
}
