// The Laguerre cells that are drawn during a drag. Sites are [x, y] in the unit square.

const UNIT_SQUARE = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

const computeReducedCost = (x, y, site, price) => (x - site[0]) ** 2 + (y - site[1]) ** 2 - price;

/** Returns the polygon of each cell, which may be empty. */
export function computeCellPolygons(sites, prices) {
  return sites.map((site, index) =>
    sites.reduce((polygon, other, otherIndex) => {
      const computeExcess = ([x, y]) =>
        computeReducedCost(x, y, site, prices[index]) - computeReducedCost(x, y, other, prices[otherIndex]);
      return clipPolygon(polygon, computeExcess);
    }, UNIT_SQUARE),
  );
}

/** Returns the fraction of `samples`, a flat array of x and y, in each cell. */
export function computeCellMasses(samples, sites, prices) {
  const counts = sites.map(() => 0);
  for (let offset = 0; offset < samples.length; offset += 2) {
    let [cheapest, minCost] = [0, Infinity];
    for (let index = 0; index < sites.length; index++) {
      const cost = computeReducedCost(samples[offset], samples[offset + 1], sites[index], prices[index]);
      if (cost < minCost) [cheapest, minCost] = [index, cost];
    }
    counts[cheapest]++;
  }
  return counts.map((count) => (2 * count) / samples.length);
}

/** The part of the convex `polygon` on which the affine function `computeExcess` is at most 0. */
function clipPolygon(polygon, computeExcess) {
  return polygon.flatMap((point, index) => {
    const next = polygon[(index + 1) % polygon.length];
    const [excess, nextExcess] = [computeExcess(point), computeExcess(next)];
    const crossing = point.map(
      (value, axis) => value + ((next[axis] - value) * excess) / (excess - nextExcess),
    );
    return [...(excess <= 0 ? [point] : []), ...(excess * nextExcess < 0 ? [crossing] : [])];
  });
}
