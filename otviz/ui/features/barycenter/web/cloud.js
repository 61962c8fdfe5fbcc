// Draws the barycenter and the mean of point clouds. kinds/cloud.py encodes their data.
import { computeDotRadius, drawGraticule, fillDots } from "../../../../render/web/canvas.js";
import { splitRows } from "../../../../render/web/payload.js";
import { formatCssColor } from "../../../../render/web/theme.js";
import { computeWeightedSum } from "./weight_geometry.js";

export function createCloudRenderer(inputData) {
  const inputs = inputData.inputs.map(decodeDistribution);
  const maxMass = Math.max(...inputs.map(({ points }) => Math.max(...points.map(([, , mass]) => mass))));
  const [normalizeX, normalizeY] = inputData.axes.map(
    ({ low, high }) =>
      (value) =>
        (value - low) / (high - low),
  );

  function drawDots(surface, points, color, fraction = 1) {
    const { context, width, height, isSmall } = surface;
    const computeRadius = (mass) =>
      computeDotRadius(mass * fraction, isSmall ? 4 * width : width, maxMass) / (isSmall ? 3 : 1);
    const dots = points.map(([x, y, mass]) => [
      normalizeX(x) * width,
      (1 - normalizeY(y)) * height,
      computeRadius(mass),
    ]);
    fillDots(context, dots, formatCssColor(color, 0.85));
  }

  function drawDistribution(surface, { theme, color }, { points }) {
    if (!surface.isSmall) drawGraticule(surface, theme, inputData.axes);
    drawDots(surface, points, color);
  }

  return {
    inputs,
    decodeDistribution,
    drawDistribution,
    drawMean(surface, frame) {
      drawDistribution(surface, frame, { points: [] });
      inputs.forEach(({ points }, index) => {
        const fraction = frame.fractions[index];
        // Dots have a minimum radius, so an input whose weight approaches 0 must also fade out.
        surface.context.globalAlpha = Math.min(1, 3 * inputs.length * fraction);
        drawDots(surface, points, frame.colors[index], fraction);
      });
      surface.context.globalAlpha = 1;
    },
    drawPreview(surface, frame, [{ points, displacements }]) {
      const shifts = computeWeightedSum(displacements, frame.fractions);
      const movedPoints = points.map(([x, y, mass], index) => [
        x + shifts[2 * index],
        y + shifts[2 * index + 1],
        mass,
      ]);
      drawDistribution(surface, frame, { points: movedPoints });
    },
  };
}

function decodeDistribution(encoded) {
  const points = splitRows(encoded.points, 3);
  return {
    ...encoded,
    points,
    displacements: encoded.displacements && splitRows(encoded.displacements, 2 * points.length),
  };
}
