// Converts between weights and positions in a segment, triangle or square. Lengths are in control widths.
import { clamp } from "../../../../render/web/pointer.js";

export const CONTROL_HEIGHT = 0.77;
export const CORNERS = {
  2: [
    [0.23, 0.385],
    [0.77, 0.385],
  ],
  3: [
    [0.5, 0.225],
    [0.215, 0.7186],
    [0.785, 0.7186],
  ],
  4: [
    [0.22, 0.105],
    [0.78, 0.105],
    [0.22, 0.665],
    [0.78, 0.665],
  ],
};
const SNAP_THRESHOLD = 0.015;

export const computeSum = (values) => values.reduce((total, value) => total + value, 0);

/** Returns `weights` scaled to sum to 1, or equal fractions if their sum is not positive. */
export function normalizeWeights(weights) {
  const total = computeSum(weights);
  return weights.map((weight) => (total > 0 ? weight / total : 1 / weights.length));
}

export function areFractionsEqual(first, second) {
  return (
    first.length === second.length &&
    first.every((fraction, index) => Math.abs(fraction - second[index]) < 1e-9)
  );
}

export const createOneHot = (count, index) =>
  Array.from({ length: count }, (_, other) => Number(other === index));

/** The weighted sum of arrays of equal length. */
export function computeWeightedSum(arrays, fractions) {
  const total = new Float64Array(arrays[0].length);
  arrays.forEach((array, index) => {
    const fraction = fractions[index];
    if (fraction) for (let item = 0; item < total.length; item++) total[item] += fraction * array[item];
  });
  return total;
}

export const computePosition = (fractions) => computeWeightedSum(CORNERS[fractions.length], fractions);

/** Returns the weights of `count` inputs for the position (x, y), which may lie outside the polygon. */
export function computeWeights(count, x, y) {
  const corners = CORNERS[count];
  const [[left, top], [right, bottom]] = [corners[count === 3 ? 1 : 0], corners.at(-1)];
  const relativeX = (x - left) / (right - left);
  let weights = [1 - relativeX, relativeX];
  if (count === 3) {
    const relativeY = (bottom - y) / (bottom - corners[0][1]);
    weights = [relativeY, 1 - relativeX - relativeY / 2, relativeX - relativeY / 2];
  } else if (count === 4) {
    const [u, v] = [clamp(relativeX), clamp((y - top) / (bottom - top))];
    weights = [(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v];
  }
  return roundFractions(
    normalizeWeights(weights.map((weight) => (weight < SNAP_THRESHOLD && count < 4 ? 0 : weight))),
  );
}

export const roundFractions = (fractions) => fractions.map((fraction) => Number(fraction.toFixed(3)));

/** Returns the `index` of the largest fraction and its `margin` over the second largest. */
export function findLargestFraction(fractions) {
  const [first, second = 0] = fractions.toSorted((a, b) => b - a);
  return { index: fractions.indexOf(first), margin: first - second };
}

export const formatPercentage = (fraction) => `${Math.round(100 * fraction)}%`;
