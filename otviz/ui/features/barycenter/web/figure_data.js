// Decodes the payload into a renderer, the solution and the preview's references, and draws them.
import { mixColors } from "../../../../render/web/theme.js";
import { createCloudRenderer } from "./cloud.js";
import { createGridRenderer } from "./grid.js";
import { createLineRenderer } from "./line.js";
import { findLargestFraction, createOneHot, areFractionsEqual } from "./weight_geometry.js";
import { computeLatticeCells, drawInCell } from "./lattice.js";

// A renderer is { inputs, decodeDistribution(encoded), drawDistribution(surface, frame, distribution), drawMean(surface, frame) },
// plus either drawPreview(surface, frame, references) or isAlwaysExact.
const RENDERER_FACTORIES = { grid: createGridRenderer, line: createLineRenderer, cloud: createCloudRenderer };

/** Decodes what changed since `previous`. Its solution is kept as `staleSolution` until a new one arrives. */
export async function decodeFigureData(data, previous, palette) {
  const hasSameInputs = data.inputsId === previous.data.inputsId;
  const renderer = hasSameInputs
    ? previous.renderer
    : data.inputData && (await RENDERER_FACTORIES[data.inputData.kind](data.inputData, palette));
  const figure = { data, renderer, references: hasSameInputs ? previous.references : null };
  if (data.inputData?.kind === previous.data.inputData?.kind)
    figure.staleSolution = previous.solution ?? previous.staleSolution;
  if (data.solution)
    figure.solution = await renderer.decodeDistribution({
      ...data.solution.barycenter,
      fractions: data.solution.fractions,
    });
  if (data.preview && !(hasSameInputs && data.preview.id === previous.data.preview?.id)) {
    figure.references = await Promise.all(data.preview.references.map(renderer.decodeDistribution));
  }
  return figure;
}

/** Returns the drawing parameters. `color` approaches an input's color as that input's weight dominates. */
export function createFrame({ data }, theme, fractions) {
  const entries = data.entries?.filter(({ isBlank }) => !isBlank);
  const colors = entries?.map(({ color }) => color) ?? fractions.map(() => theme.source);
  const { index, margin } = findLargestFraction(fractions);
  return { fractions, theme, colors, color: mixColors(theme.middle, colors[index] ?? theme.middle, margin) };
}

/** Draws both panels at `fractions`, or the lattice if null. Returns false if any preview was drawn. */
export function drawPanels(figure, theme, [barycenterSurface, meanSurface], fractions) {
  const { renderer, solution, references, data } = figure;
  if (fractions) {
    const frame = createFrame(figure, theme, fractions);
    renderer.drawMean(meanSurface, frame);
    return drawBarycenter(figure, barycenterSurface, frame, solution ? [solution] : []);
  }
  let isSolved = true;
  for (const cell of computeLatticeCells(data.lattice, barycenterSurface.width)) {
    const frame = createFrame(figure, theme, cell.fractions);
    const solutions = data.preview?.isFinal ? references : [];
    drawInCell(
      barycenterSurface,
      cell,
      (surface) => (isSolved = drawBarycenter(figure, surface, frame, solutions) && isSolved),
    );
    drawInCell(meanSurface, cell, (surface) => renderer.drawMean(surface, frame));
  }
  return isSolved;
}

function drawBarycenter({ renderer, references, staleSolution }, surface, frame, solutions) {
  const { fractions } = frame;
  const distribution =
    renderer.inputs[fractions.indexOf(1)] ??
    solutions.find((solution) => areFractionsEqual(solution.fractions, fractions));
  const isSolved = Boolean(distribution || renderer.isAlwaysExact);
  if (isSolved) renderer.drawDistribution(surface, frame, distribution);
  else if (references) renderer.drawPreview(surface, frame, references);
  else if (staleSolution) renderer.drawDistribution(surface, frame, staleSolution);
  return isSolved;
}

/** Draws the thumbnail of entry `index`. `renderer.inputs` omits blank entries. */
export function drawInput(figure, theme, surface, index) {
  const { renderer, data } = figure;
  if (!renderer || data.entries?.[index].isBlank) return;
  const inputIndex = data.entries?.slice(0, index).filter(({ isBlank }) => !isBlank).length ?? index;
  const frame = createFrame(figure, theme, createOneHot(renderer.inputs.length, inputIndex));
  renderer.drawDistribution({ ...surface, isSmall: true }, frame, renderer.inputs[inputIndex]);
}
