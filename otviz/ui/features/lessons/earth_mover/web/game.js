// The game: move blocks, or replay an optimal plan. Each block's cost is read from Python's cost matrix.
import { createButton, createChoice, createElement } from "../../../../../render/web/dom.js";
import { applyTheme, prefersReducedMotion } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { createBoard } from "./board.js";
import { createPileEditor } from "./pile_editor.js";
import { createPowerChoice, createPlanList } from "./optimal_plans.js";
import { computeStacks } from "./block_canvas.js";
import { createSettings, hasServer } from "../../web/settings.js";

const CUSTOM_PILES_LABEL = "Build your own";
const REPLAY_DURATION_MS = 3600;
const arePilesEqual = (first, second) =>
  ["source", "target"].every((side) => `${first[side]}` === `${second[side]}`);

export const render = defineComponent((root, sendEvent, initialData) => {
  const settings = createSettings(sendEvent);
  let [data, theme, piles, timer] = [];
  let replayedMoveCount = 0; // of the plan at `planIndex`
  let mustRestack = false;

  const changeSettings = (changes) => (settings.applyChanges(changes), updateView());
  const loadPiles = (nextPiles) => {
    if (!arePilesEqual(nextPiles, settings.current.piles))
      settings.applyChanges({ piles: nextPiles, moves: [], planIndex: null });
    if (arePilesEqual(nextPiles, piles)) pileEditor.setDraft(null);
  };
  const showPlan = (planIndex) => (settings.applyChanges({ planIndex }), replayPlan());

  const pileEditor = createPileEditor(initialData.limits, { onChange: updateView, onDone: loadPiles });
  const board = createBoard({
    // Until Python has sent the new piles, a move would be stored for blocks that are not on screen.
    onDragStart: () =>
      arePilesEqual(piles, settings.current.piles) &&
      (settings.current.planIndex === null || void changeSettings({ planIndex: null })),
    onMove: (block, pile) => changeSettings({ moves: [...settings.current.moves, [block, pile]] }),
    onEditPile: pileEditor.setHeight,
  });
  const exampleOptions = [...Object.keys(initialData.examples), CUSTOM_PILES_LABEL].map((value) => ({
    value,
    label: value,
  }));
  const exampleChoice = createChoice("Piles", exampleOptions, (name) =>
    name === CUSTOM_PILES_LABEL ? pileEditor.setDraft(piles) : loadPiles(data.examples[name]),
  );
  const powerChoice = createPowerChoice((p) => changeSettings({ p }));
  const planList = createPlanList(showPlan);
  const undoButton = createButton(
    "Undo",
    () => changeSettings({ moves: settings.current.moves.slice(0, -1) }),
    "undo",
  );
  const resetButton = createButton("Start again", () => changeSettings({ moves: [] }), "restart");
  const solutionButton = createButton("Show me", () =>
    settings.current.planIndex === null ? showPlan(0) : changeSettings({ planIndex: null }),
  );
  const [workOutput, minWorkOutput] = ["Work", "Least work"].map((name) =>
    createElement("output", { "aria-label": name }),
  );
  const status = createElement("p", { class: "game-status", role: "status" });
  const workLabel = createElement(
    "span",
    { class: "equation" },
    "Work ",
    workOutput,
    createElement("small", {}, "least possible "),
    minWorkOutput,
  );
  const toolbar = createElement("div", { class: "row" }, workLabel, undoButton, resetButton, solutionButton);
  exampleChoice.node.hidden = !hasServer();
  undoButton.classList.add("align-end");
  powerChoice.node.classList.add("align-end");
  solutionButton.classList.add("primary");
  root.classList.add("game");
  root.append(
    createElement("div", { class: "row" }, exampleChoice.node, powerChoice.node),
    createElement("div", { class: "canvas-frame" }, board.node, status),
    toolbar,
    pileEditor.node,
    planList.node,
  );
  root.addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key === "z") undoButton.click();
  });

  function replayPlan() {
    clearTimeout(timer);
    const totalMoveCount = data.optimalPlans[settings.current.planIndex]?.moves.length ?? 0;
    const advanceReplay = (moveCount) => {
      replayedMoveCount = moveCount;
      updateView();
      if (moveCount < totalMoveCount)
        timer = setTimeout(
          advanceReplay,
          moveCount ? Math.min(520, REPLAY_DURATION_MS / totalMoveCount) : 650,
          moveCount + 1,
        );
    };
    advanceReplay(prefersReducedMotion() ? totalMoveCount : 0);
  }

  function updateView() {
    const draft = pileEditor.getDraft();
    const example = Object.keys(data.examples).find((name) => arePilesEqual(data.examples[name], piles));
    exampleChoice.select(draft || !example ? CUSTOM_PILES_LABEL : example);
    powerChoice.select(settings.current.p);
    toolbar.hidden = Boolean(draft);
    pileEditor.node.hidden = !draft;
    planList.node.hidden = Boolean(draft) || settings.current.planIndex === null;
    if (draft) showDraft(draft);
    else showGame(mustRestack);
    mustRestack = Boolean(draft);
  }

  function showDraft({ source, target }) {
    const origins = source.flatMap((height, pile) => Array(height).fill(pile));
    const levelCount = Math.max(8, ...piles.source, ...piles.target);
    board.showState(theme, {
      stacks: computeStacks(source.length, origins, []),
      target,
      origins,
      levelCount,
      hasNewPiles: true,
    });
    status.textContent = pileEditor.getStatusText();
  }

  function showGame(hasNewPiles) {
    const { p, planIndex, moves: userMoves } = settings.current;
    const {
      origins,
      costs,
      optimalPlans: [bestPlan],
    } = data;
    const { source, target } = piles;
    const moves =
      planIndex === null ? userMoves : data.optimalPlans[planIndex].moves.slice(0, replayedMoveCount);
    const stacks = computeStacks(target.length, origins, moves);
    const blockCosts = stacks.flatMap((blocks, pile) =>
      blocks.map((block) => costs[p][origins[block]][pile]),
    );
    const totalCost = blockCosts.reduce((sum, cost) => sum + cost);
    const misplacedCount = stacks.flatMap((blocks, pile) => blocks.slice(target[pile])).length;
    const levelCount = Math.max(3, ...source, ...target, ...stacks.map((blocks) => blocks.length)) + 1.3;
    const hint = planIndex === null && !userMoves.length && bestPlan.moves[0];
    board.showState(theme, { stacks, target, origins, costs: costs[p], hint, levelCount, hasNewPiles });

    workOutput.textContent = totalCost;
    minWorkOutput.textContent = bestPlan.work[p];
    status.textContent = formatStatus(misplacedCount, totalCost - bestPlan.work[p], planIndex);
    status.classList.toggle("optimal", !misplacedCount && totalCost === bestPlan.work[p]);
    undoButton.disabled = resetButton.disabled = planIndex !== null || !userMoves.length;
    solutionButton.textContent = planIndex === null ? "Show me" : "Let me try";
    planList.showState(data, settings.current);
  }

  return (nextData) => {
    const hasNewPiles = !piles || !arePilesEqual(piles, nextData.settings.piles);
    const { planIndex } = settings.current;
    const previousTheme = theme;
    [data, theme] = [nextData, applyTheme(root, nextData.palette)];
    const isExternalChange = settings.receiveData(data);
    // A button further down the page has changed the piles while this figure is outside the viewport.
    if (hasNewPiles && isExternalChange && piles) root.scrollIntoView({ block: "center" });
    if (hasNewPiles) settings.current = data.settings;
    piles = data.settings.piles;
    if (hasNewPiles || `${previousTheme.foreground}` !== `${theme.foreground}`)
      planList.loadPlans(theme, data);
    if (hasNewPiles) {
      [mustRestack, replayedMoveCount] = [true, 0];
      pileEditor.setDraft(null);
    }
    if (hasNewPiles || planIndex !== settings.current.planIndex) replayPlan();
    else updateView();
  };
});

function formatStatus(misplacedCount, excessWork, planIndex) {
  const name = planIndex === null ? "Done" : `Plan ${planIndex + 1}`;
  if (misplacedCount)
    return `${misplacedCount} ${misplacedCount === 1 ? "block" : "blocks"} outside the outline`;
  return excessWork
    ? `${name}, but the work is ${excessWork} above the least`
    : `${name}: no plan takes less work`;
}
