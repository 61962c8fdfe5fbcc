import assert from "node:assert/strict";
import { test } from "node:test";
import {
  computeCellMasses,
  computeCellPolygons,
} from "../../otviz/ui/features/lessons/duality/web/laguerre.js";

const SIDE = 200;
const UNIFORM_SAMPLES = Float32Array.from({ length: 2 * SIDE ** 2 }, (_, offset) => {
  const pixel = Math.floor(offset / 2);
  return ((offset % 2 ? Math.floor(pixel / SIDE) : pixel % SIDE) + 0.5) / SIDE;
});

function computeArea(polygon) {
  const products = polygon.map(
    ([x, y], index) => x * polygon.at(index - 1)[1] - y * polygon.at(index - 1)[0],
  );
  return Math.abs(products.reduce((sum, product) => sum + product, 0)) / 2;
}

function assertClose(actual, expected) {
  actual.forEach((value, index) =>
    assert.ok(Math.abs(value - expected[index]) < 2e-3, `${actual} != ${expected}`),
  );
}

test("two cells meet where the reduced costs are equal", () => {
  const sites = [
    [0.1, 0.5],
    [0.3, 0.5],
  ];
  for (const [prices, expected] of [
    [
      [0, 0],
      [0.2, 0.8],
    ],
    [
      [0.12, 0],
      [0.5, 0.5],
    ],
    [
      [0, 1],
      [0, 1],
    ],
  ]) {
    assertClose(computeCellPolygons(sites, prices).map(computeArea), expected);
    assertClose(computeCellMasses(UNIFORM_SAMPLES, sites, prices), expected);
  }
});

test("the drawn polygons hold the counted masses", () => {
  const sites = [
    [0.36, 0.4],
    [0.6, 0.47],
    [0.84, 0.18],
    [0.3, 0.8],
    [0.9, 0.93],
  ];
  const prices = [0, 0.03, 0.11, 0.09, 0.2];
  assertClose(
    computeCellPolygons(sites, prices).map(computeArea),
    computeCellMasses(UNIFORM_SAMPLES, sites, prices),
  );
});
