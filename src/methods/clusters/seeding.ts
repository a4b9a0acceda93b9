import type { Random } from "../../evolution/random/random.js";
import { checkInteger } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { sumOf } from "../../internal/vectors.js";
import type { Centers } from "./genotype.js";
import { packCenters, squaredDistances } from "./kernels.js";
import { type Points, pointAt, subsetPoints } from "./points.js";

/** Rows tried for each new centre: as many as the kernel measures at once. */
const CANDIDATES = 4;

/** Draws a row with a chance in proportion to its share. If all are 0, it is the first. */
export function drawRow(shares: Float64Array, random: Random, total = sumOf(shares)): number {
  let left = random.next() * total;
  let drawn = 0;
  for (let row = 0; row < shares.length && left >= 0; row++) {
    if (shares[row] > 0) drawn = row;
    left -= shares[row];
  }
  return drawn;
}

/** The sum of the rows' costs, were the candidate a centre too. */
function costWith(
  candidate: number,
  distances: Float64Array,
  { weights }: Points,
  costs: Float64Array,
): number {
  let total = 0;
  for (let row = 0; row < costs.length; row++) {
    total += Math.min(costs[row], weights[row] * distances[row * CANDIDATES + candidate]);
  }
  return total;
}

/**
 * Greedy k-means++ (Arthur and Vassilvitskii, 2007). For each centre, a few rows are drawn by their
 * squared distance from the centres so far, and the one that lowers those distances most is kept.
 * Centres coincide only if there are fewer distinct rows than clusters.
 */
export function kMeansPlusPlus(points: Points, clusters: number, random: Random): Centers {
  checkInteger("clusters", clusters, 1, limits.clusters);
  const { weights, dimensions, rowCount, packed } = points;
  const centers = new Float64Array(clusters * dimensions);
  // Each row's weight times its squared distance from the nearest centre.
  const costs = new Float64Array(rowCount).fill(Infinity);
  const distances = new Float64Array(rowCount * CANDIDATES);
  let total = 0;
  for (let cluster = 0; cluster < clusters; cluster++) {
    const rows = Array.from({ length: CANDIDATES }, () =>
      total > 0 ? drawRow(costs, random, total) : drawRow(weights, random),
    );
    const candidates = packCenters(subsetPoints(points, rows).values, packed);
    squaredDistances(packed, 0, rowCount, candidates, distances);
    const totals = rows.map((_, candidate) => costWith(candidate, distances, points, costs));
    const best = cluster > 0 ? totals.indexOf(Math.min(...totals)) : 0;
    centers.set(pointAt(points, rows[best]), cluster * dimensions);
    for (let row = 0; row < rowCount; row++) {
      costs[row] = Math.min(costs[row], weights[row] * distances[row * CANDIDATES + best]);
    }
    total = totals[best];
  }
  return centers;
}
