import assert from "node:assert/strict";
import { test } from "node:test";

import {
  computePosition,
  computeSum,
  computeWeights,
  CORNERS,
  createOneHot,
  findLargestFraction,
  normalizeWeights,
} from "../../otviz/ui/features/barycenter/web/weight_geometry.js";
import "./fake_browser.js";

test("normalizeWeights scales to a sum of 1, and returns equal weights for a zero sum", () => {
  assert.deepEqual(normalizeWeights([1, 3, 0]), [0.25, 0.75, 0]);
  assert.deepEqual(normalizeWeights([0, 0]), [0.5, 0.5]);
});

test("each corner gives all the weight to its input", () => {
  for (const count of [2, 3, 4]) {
    CORNERS[count].forEach(([x, y], index) =>
      assert.deepEqual(computeWeights(count, x, y), createOneHot(count, index)),
    );
  }
});

test("computeWeights inverts computePosition for linear, barycentric and bilinear weights", () => {
  for (const weights of [
    [0.3, 0.7],
    [0.2, 0.3, 0.5],
    [0.5, 0, 0.5],
    [0.48, 0.12, 0.32, 0.08],
  ]) {
    assert.deepEqual(computeWeights(weights.length, ...computePosition(weights)), weights);
  }
});

test("positions outside the polygon give non-negative weights that sum to 1", () => {
  const coordinates = [-1, 0, 0.3, 0.5, 1, 2];
  for (const count of [2, 3, 4]) {
    for (const weights of coordinates.flatMap((x) => coordinates.map((y) => computeWeights(count, x, y)))) {
      assert.ok(Math.min(...weights) >= 0 && Math.abs(computeSum(weights) - 1) <= 0.002, String(weights));
    }
  }
});

test("a position near an edge snaps to it", () => {
  assert.deepEqual(computeWeights(3, ...computePosition([0.01, 0.495, 0.495])), [0, 0.5, 0.5]);
});

test("findLargestFraction returns the index and the margin over the second largest", () => {
  assert.deepEqual(findLargestFraction([0.125, 0.625, 0.25]), { index: 1, margin: 0.375 });
  assert.deepEqual(findLargestFraction([1]), { index: 0, margin: 1 });
});
