// Draws the barycenter and the mean of images. kinds/grid.py encodes their data.
import { createRaster } from "../../../../render/web/canvas.js";
import { inflate } from "../../../../render/web/payload.js";
import { clamp } from "../../../../render/web/pointer.js";
import { createColorBuffer, decodeColors } from "./grid_colors.js";
import {
  CORNERS,
  findLargestFraction,
  computePosition,
  computeSum,
  computeWeightedSum,
} from "./weight_geometry.js";

export async function createGridRenderer(inputData, { fullTone }) {
  const decodeDistribution = async (encoded) => ({
    ...(await decodeMasses(encoded)),
    ...(inputData.isColored && encoded.colors && (await decodeColors(encoded))),
  });
  const inputs = await Promise.all(inputData.inputs.map(decodeDistribution));
  const rasters = new Map();
  const colorBuffer = createColorBuffer();
  const gamma = inputs.length > 4 ? 0.7 : 1; // the mean of many is faint
  // The typical density that the barycenter would have if all inputs were copies of one shape.
  const computeTypicalDensity = (fractions) =>
    computeSum(inputs.map(({ typicalDensity }, index) => fractions[index] / Math.sqrt(typicalDensity))) ** -2;

  function renderMasses({ fractions, theme, color }, { width, height, masses }) {
    const size = `${width} ${height}`;
    if (!rasters.has(size)) rasters.set(size, [createRaster(width, height), new Uint8Array(width * height)]);
    const [renderRaster, intensities] = rasters.get(size);
    const typicalDensity = computeTypicalDensity(fractions);
    for (let pixel = 0; pixel < intensities.length; pixel++) {
      const density = masses[pixel] / typicalDensity;
      if (density >= 1) intensities[pixel] = 255 * (1 - (1 - fullTone) / density) + 0.5;
      else intensities[pixel] = 255 * fullTone * (density && gamma < 1 ? density ** gamma : density) + 0.5;
    }
    return renderRaster(intensities, (intensity) => theme.shade(color, intensity));
  }

  function drawDistribution(surface, frame, distribution, opacity = 1) {
    const image = distribution.image ?? renderMasses(frame, distribution);
    const scale = surface.width / Math.max(image.width, image.height);
    const [drawnWidth, drawnHeight] = [image.width * scale, image.height * scale];
    surface.context.globalAlpha = opacity;
    surface.context.drawImage(
      image,
      (surface.width - drawnWidth) / 2,
      (surface.height - drawnHeight) / 2,
      drawnWidth,
      drawnHeight,
    );
    surface.context.globalAlpha = 1;
  }

  function computeMean(fractions) {
    const listValues = (name) => inputs.map((input) => input[name]);
    if (inputData.isColored) return { image: colorBuffer.renderMean(listValues("image"), fractions) };
    return { ...inputs[0], masses: computeWeightedSum(listValues("masses"), fractions) };
  }

  function computePreview(references, fractions) {
    const { width, height } = references[0];
    const isColored = references.every(({ foreground }) => foreground);
    const outputs = Array.from({ length: isColored ? 3 : 1 }, () => new Float32Array(width * height));
    computeBlendWeights(references, fractions).forEach((blendWeight, index) => {
      const reference = references[index];
      const planes = isColored ? reference.foreground : [reference.masses];
      if (blendWeight > 0) splatReference(reference, planes, fractions, blendWeight, outputs);
    });
    if (!isColored) return { width, height, masses: outputs[0] };
    const backgrounds = inputs.map(({ background }) => background);
    return {
      image: colorBuffer.renderForeground(width, height, outputs, computeWeightedSum(backgrounds, fractions)),
    };
  }

  return {
    inputs,
    decodeDistribution,
    drawDistribution,
    drawMean: (surface, frame) => drawDistribution(surface, frame, computeMean(frame.fractions)),
    drawPreview(surface, frame, references) {
      drawDistribution(surface, frame, computePreview(references, frame.fractions));
      // Near a vertex, fade to the input, which is sharper than the preview.
      const { index, margin } = findLargestFraction(frame.fractions);
      const fadeRange = references.length > 1 ? 0.06 : 0.4;
      if (margin > 1 - fadeRange)
        drawDistribution(surface, frame, inputs[index], 1 - (1 - margin) / fadeRange);
    },
  };
}

async function decodeMasses(encoded) {
  const intensities = await inflate(encoded.intensities);
  const masses = new Float32Array(intensities).map(
    (intensity) => encoded.maxDensity * (intensity / 255) ** 2,
  );
  if (!encoded.displacements) return { ...encoded, masses };
  const differences = new Int16Array((await inflate(encoded.displacements)).buffer);
  let total = 0;
  const displacements = Float32Array.from(differences, (step) => (total += step) / encoded.stepsPerPixel);
  const length = displacements.length / encoded.fractions.length;
  const byInput = encoded.fractions.map((_, index) =>
    displacements.subarray(index * length, (index + 1) * length),
  );
  return { ...encoded, masses, displacements: byInput };
}

/** Returns the blend weight of each reference, which falls to 0 at the neighboring references. */
function computeBlendWeights(references, fractions) {
  if (references.length === 1 || !(fractions.length in CORNERS)) return [1];
  const computeDistance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
  const positions = references.map((reference) => computePosition(reference.fractions));
  const [handlePosition, spacing] = [computePosition(fractions), computeDistance(positions[0], positions[1])];
  const blendWeights = positions.map(
    (position) => Math.max(0, 1 - computeDistance(position, handlePosition) / spacing) ** 2,
  );
  return blendWeights.map((blendWeight) => blendWeight / computeSum(blendWeights));
}

/** Adds a reference's `planes` to `outputs`, displaced for `fractions`. Quadratic splatting avoids moiré. */
function splatReference(
  { width, height, masses, displacements, fractions: referenceFractions },
  planes,
  fractions,
  blendWeight,
  outputs,
) {
  const shifts = computeWeightedSum(
    displacements,
    fractions.map((fraction, index) => fraction - referenceFractions[index]),
  );
  const count = shifts.length / 2;
  const [xCoefficients, yCoefficients] = [new Float32Array(3), new Float32Array(3)];
  for (let pixel = 0, occupiedIndex = 0; pixel < masses.length; pixel++) {
    if (!masses[pixel]) continue;
    const left = computeSplineCoefficients((pixel % width) + shifts[occupiedIndex], xCoefficients);
    const top = computeSplineCoefficients(
      Math.floor(pixel / width) + shifts[count + occupiedIndex++],
      yCoefficients,
    );
    for (let row = 0; row < 3; row++) {
      const start = clamp(top + row, 0, height - 1) * width;
      for (let column = 0; column < 3; column++) {
        const outputPixel = start + clamp(left + column, 0, width - 1);
        const weight = blendWeight * yCoefficients[row] * xCoefficients[column];
        for (let plane = 0; plane < planes.length; plane++)
          outputs[plane][outputPixel] += weight * planes[plane][pixel];
      }
    }
  }
}

/** Fills `coefficients` with the quadratic B-spline at `position`. Returns the index of its first pixel. */
function computeSplineCoefficients(position, coefficients) {
  const nearest = Math.round(position);
  const offset = position - nearest;
  coefficients[0] = (0.5 - offset) ** 2 / 2;
  coefficients[2] = (0.5 + offset) ** 2 / 2;
  coefficients[1] = 1 - coefficients[0] - coefficients[2];
  return nearest - 1;
}
