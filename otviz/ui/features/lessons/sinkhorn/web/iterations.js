// Sinkhorn's iterations, one half step at a time, beside the exact plan. Every value comes from `solverData`.
import { createSurface } from "../../../../../render/web/canvas.js";
import { createButton, createElement, createSlider } from "../../../../../render/web/dom.js";
import { clamp, addDragListeners } from "../../../../../render/web/pointer.js";
import { applyTheme, lerp, prefersReducedMotion } from "../../../../../render/web/theme.js";
import { defineComponent } from "../../../../components/web/mount.js";
import { drawChart, createLogAxis, findNearestIndex } from "../../web/chart.js";
import { createProblemNotice, formatNumber } from "../../web/labels.js";
import { createSettings } from "../../web/settings.js";
import { createDataLoader, drawPlan } from "./plan.js";

const LOOP_DELAY_MS = 3000;
const getStepDurationMs = (stepIndex) => Math.max(110, 1300 * 0.84 ** stepIndex); // decreases with the step index
const formatPercent = (fraction) =>
  fraction < 1e-8 ? "under 0.000001%" : `${formatNumber(100 * fraction, 2)}%`;

export const render = defineComponent((root, sendEvent) => {
  const settings = createSettings(sendEvent);
  let [solverData, theme, data, run, transition, drawnIntensities, timer] = [];
  let [stepIndex, frameRequest, isPlaying] = [0, 0, false];

  const requestDraw = () => (frameRequest ||= requestAnimationFrame(drawFigure));
  const [planSurface, exactSurface, errorSurface] = [
    "Sinkhorn’s plan",
    "The best plan",
    "The marginal error by iteration",
  ].map((label) => createSurface(label, requestDraw));
  const commitSettings = () => {
    // The last step stays the last when the distributions change.
    const step =
      stepIndex === run.steps.length - 1 ? 2 * solverData.maxIterations : run.steps[stepIndex].halfSteps;
    settings.applyChanges({ blur: run.relativeBlur, step: isPlaying ? null : step });
  };
  const seekStep = (nextIndex) => ((isPlaying = false), showStep(clamp(nextIndex, 0, run.steps.length - 1)));
  const togglePlayback = () => (
    (isPlaying = !isPlaying),
    showStep(isPlaying && stepIndex === run.steps.length - 1 ? 0 : stepIndex),
    commitSettings()
  );
  const [playButton, pauseButton] = [
    createButton("Play", togglePlayback, "play"),
    createButton("Pause", togglePlayback, "pause"),
  ];
  const previousButton = createButton(
    "Previous step",
    () => (seekStep(stepIndex - 1), commitSettings()),
    "previous",
  );
  const nextButton = createButton("Next step", () => (seekStep(stepIndex + 1), commitSettings()), "next");
  const restartButton = createButton("Back to the start", () => (seekStep(0), commitSettings()), "restart");
  const blurSlider = createSlider("Blur", { min: 0, max: 1, step: 1, value: 0 }, (runIndex) => {
    run = solverData.runs[runIndex];
    seekStep(Infinity);
  });
  blurSlider.addEventListener("change", commitSettings);
  const handleScrub = (point) =>
    seekStep(findNearestIndex(errorSurface.canvas, point, run.steps.map(stepToFraction)));
  addDragListeners(errorSurface.canvas, { start: handleScrub, move: handleScrub, end: commitSettings });

  const [stepOutput, blurOutput, costOutput, exactCostOutput, errorOutput] = [
    "Step",
    "Blur length",
    "Cost",
    "Exact cost",
    "Marginal error",
  ].map((name) => createElement("output", { "aria-label": name, "aria-live": "off" }));
  const [costNote, exactNote, unit] = [0, 1, 2].map(() => createElement("span", { class: "muted" }));
  const statusBadge = createElement("mark");
  const [costName, optimumTitle] = [0, 1].map(() => createElement("span"));
  const createPanel = (title, caption, { canvas }, equation, note) =>
    createElement(
      "div",
      {},
      createElement("h3", {}, title, " ", createElement("small", {}, caption)),
      canvas,
      createElement("div", { class: "equation" }, ...equation),
      note,
    );
  const squaredDistanceLabel = [createElement("i", {}, "W"), createElement("sub", {}, "2"), "² = "];
  const blurControl = createElement(
    "span",
    { class: "blur align-end" },
    "Blur",
    blurSlider,
    blurOutput,
    unit,
  );
  for (const node of [playButton, pauseButton]) node.classList.add("primary");
  errorSurface.canvas.classList.add("scrub");
  root.classList.add("iterations");
  root.append(
    createElement(
      "div",
      { class: "row" },
      playButton,
      pauseButton,
      restartButton,
      previousButton,
      nextButton,
      stepOutput,
      blurControl,
    ),
    createElement(
      "div",
      { class: "panels" },
      createPanel(
        "Sinkhorn’s plan",
        "bars should fill the outlines",
        planSurface,
        [costName, " = ", costOutput],
        costNote,
      ),
      createPanel(
        optimumTitle,
        "no blur",
        exactSurface,
        ["Exact ", ...squaredDistanceLabel, exactCostOutput],
        exactNote,
      ),
      createPanel("Marginal error", "drag to scrub", errorSurface, ["Error = ", errorOutput], statusBadge),
    ),
  );
  const showProblem = createProblemNotice(root);
  addEventListener("otviz-pause", () => root.isConnected && solverData && togglePlayback());

  const stepToFraction = ({ halfSteps }) =>
    createLogAxis(1, solverData.maxIterations + 1, []).valueToFraction(halfSteps / 2 + 1);
  const getScaledSide = ({ halfSteps }) => halfSteps > 0 && (halfSteps % 2 ? "source" : "target");

  function computeCurrentFrame() {
    const intensities = solverData.getFrame(run.steps[stepIndex].frame);
    const t = transition ? clamp((performance.now() - transition.start) / transition.duration) : 1;
    if (t === 1) transition = null;
    return transition
      ? intensities.map((intensity, cell) => lerp(transition.from[cell], intensity, t * (2 - t)))
      : intensities;
  }

  function showStep(nextIndex) {
    clearTimeout(timer);
    stepIndex = nextIndex;
    const duration = isPlaying ? 0.6 * getStepDurationMs(stepIndex) : 220;
    transition = drawnIntensities &&
      !prefersReducedMotion() && { from: drawnIntensities, start: performance.now(), duration };
    const isLast = stepIndex === run.steps.length - 1;
    if (isPlaying) {
      timer = setTimeout(
        () => root.isConnected && showStep(isLast ? 0 : stepIndex + 1),
        isLast ? LOOP_DELAY_MS : getStepDurationMs(stepIndex),
      );
    }
    updateLabels(run.steps[stepIndex], isLast);
    requestDraw();
  }

  function updateLabels(step, isLast) {
    const hadFocus = playButton.matches(":focus") || pauseButton.matches(":focus");
    [playButton.hidden, pauseButton.hidden] = [isPlaying, !isPlaying];
    if (hadFocus) (isPlaying ? pauseButton : playButton).focus();
    const scaledSideLabel = createElement(
      "b",
      { class: getScaledSide(step) },
      step.halfSteps % 2 ? "rows" : "columns",
    );
    if (step.newtonSteps)
      stepOutput.replaceChildren(`Iteration ${formatNumber(step.iteration)}, then Newton’s method to finish`);
    else if (step.halfSteps)
      stepOutput.replaceChildren(`Iteration ${formatNumber(step.iteration)}: scale the `, scaledSideLabel);
    else stepOutput.replaceChildren("The start: a blurred band");
    blurSlider.max = solverData.runs.length - 1;
    blurSlider.value = solverData.runs.indexOf(run);
    blurSlider.setAttribute("aria-valuetext", `${run.blur} ${data.unit}`);
    blurOutput.textContent = formatNumber(run.blur);
    costOutput.textContent = formatNumber(step.cost);
    exactCostOutput.textContent = formatNumber(solverData.exact.cost);
    errorOutput.textContent = formatPercent(step.error);
    costNote.textContent = step.converged
      ? "Blurred, so not the distance."
      : "Not yet a plan: its sums are off.";
    const bins = `${solverData.shape.join(" × ")} bins`;
    const binning = solverData.isBinned
      ? `unbinned. On these ${bins} the least cost is ${formatNumber(solverData.optimum.cost)}`
      : `on ${bins}`;
    costName.textContent = solverData.isBinned ? "Binned cost" : "Cost";
    optimumTitle.textContent = solverData.isBinned ? "The best binned plan" : "The exact plan";
    exactNote.textContent = `W₂ = ${formatNumber(solverData.exact.distance)} ${data.unit}, ${binning}.`;
    const status = isLast
      ? `not converged after ${formatNumber(step.iteration)} iterations`
      : "not converged yet";
    statusBadge.textContent = step.converged ? "converged" : status;
    statusBadge.className = step.converged ? "converged" : isLast ? "not-converged" : "";
  }

  function drawFigure() {
    frameRequest = 0;
    if (!solverData) return;
    drawnIntensities = computeCurrentFrame();
    drawPlan(planSurface.begin(), theme, solverData, drawnIntensities, {
      activeSide: getScaledSide(run.steps[stepIndex]),
    });
    drawPlan(exactSurface.begin(), theme, solverData, solverData.getFrame(solverData.optimum.frame));
    const yAxis = createLogAxis(solverData.tolerance / 4, 4, [1e-6, 1e-4, 0.01, 1], formatPercent);
    drawChart(errorSurface.begin(), theme, {
      title: "iterations",
      xAxis: {
        ticks: [0, 1, 10, 100, 1000, 10000].map((count) => [
          stepToFraction({ halfSteps: 2 * count }),
          formatNumber(count),
        ]),
      },
      yAxis,
      series: [
        run.steps.map((step) => ({
          x: stepToFraction(step),
          y: yAxis.valueToFraction(step.error),
          color: theme[getScaledSide(step) || "muted"],
        })),
      ],
      selectedIndex: stepIndex,
      referenceLine: { y: yAxis.valueToFraction(solverData.tolerance), label: "converged", isOnLeft: true },
    });
    if (transition) requestDraw();
  }

  function applySettings() {
    const { blur: relativeBlur, step } = settings.current;
    run = solverData.runs.find((candidate) => candidate.relativeBlur === relativeBlur);
    isPlaying = step === null && !prefersReducedMotion();
    showStep(isPlaying ? 0 : run.steps.findLastIndex(({ halfSteps }) => halfSteps <= (step ?? Infinity)));
  }
  const loadData = createDataLoader(
    (nextData) => (([solverData, drawnIntensities] = [nextData, null]), applySettings()),
  );

  return (nextData) => {
    data = { ...data, ...nextData };
    theme = applyTheme(root, data.palette);
    showProblem(nextData);
    unit.textContent = data.unit ?? "";
    if (settings.receiveData(data) && solverData) applySettings();
    loadData(data);
    requestDraw();
  };
});
