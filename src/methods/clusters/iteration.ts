// One pass of fuzzy c-means (Bezdek, 1981) over the rows, a block at a time.
//
// Take a row's squared distances d, the fuzzifier m and any unit n. With r = (n / d)^(1 / (m − 1))
// and S = Σr, a membership is u = r / S, the row's weight in a centre is uᵐ = r · (n / d) / Sᵐ, and the row
// adds n · S / Sᵐ to the objective. That is one power for each distance, not two.
import { leastOf } from "../../internal/vectors.js";
import { addWeightedRows, BLOCK, packCenters, squaredDistances, strideFor } from "./kernels.js";
import type { Centers, PackedRows, Points } from "./points.js";

/** Added to squared distances, so that a row on a centre needs no case of its own. */
const TINY = 1e-100;

/** `base ** exponent`, for a base of at least 0. The usual fuzzifiers need no logarithm. */
function power(base: number, exponent: number): number {
  if (exponent === 1) return base;
  if (exponent === 2) return base * base;
  if (exponent === 4) return base * base * (base * base);
  if (exponent === 0.5) return Math.sqrt(base);
  if (exponent === 0.25) return Math.sqrt(Math.sqrt(base));
  return Math.exp(exponent * Math.log(base));
}

/** Calls `visit` with the squared distances of each block of rows: `strideFor(clusters)` to a row. */
function forEachBlock(
  rows: PackedRows,
  centers: Centers,
  visit: (block: Float64Array, start: number, count: number) => void,
): void {
  const packedCenters = packCenters(centers, rows);
  const block = new Float64Array(BLOCK * strideFor(centers.length / rows.dimensions));
  const rowCount = rows.lengths.length;
  for (let start = 0; start < rowCount; start += BLOCK) {
    const count = Math.min(BLOCK, rowCount - start);
    squaredDistances(rows, start, count, packedCenters, block);
    visit(block, start, count);
  }
}

/** Calls `visit` with each row's squared distances to the centres, in an array that is reused. */
export function forEachRow(
  rows: PackedRows,
  centers: Centers,
  visit: (distances: Float64Array, row: number) => void,
): void {
  const distances = new Float64Array(centers.length / rows.dimensions);
  const stride = strideFor(distances.length);
  forEachBlock(rows, centers, (block, start, count) => {
    for (let row = 0; row < count; row++) {
      for (let at = 0; at < distances.length; at++) distances[at] = block[row * stride + at];
      visit(distances, start + row);
    }
  });
}

/** The cluster that each row belongs to most. The first wins a tie. */
export function nearestCenters(points: Points, centers: Centers): Int32Array {
  const nearest = new Int32Array(points.rowCount);
  forEachRow(points.packed, centers, (distances, row) => {
    nearest[row] = distances.indexOf(leastOf(distances));
  });
  return nearest;
}

/** Turns one row's squared distances into its memberships, in place. */
export function toMemberships(distances: Float64Array, fuzzifier: number): Float64Array {
  const unit = leastOf(distances) + TINY;
  let sum = 0;
  for (let at = 0; at < distances.length; at++) {
    distances[at] = power(unit / (distances[at] + TINY), 1 / (fuzzifier - 1));
    sum += distances[at];
  }
  for (let at = 0; at < distances.length; at++) distances[at] /= sum;
  return distances;
}

/** Turns a block's distances into r · (n / d) and `scales` into weight / Sᵐ, and returns its objective. */
function toPowers(
  block: Float64Array,
  weights: Float64Array,
  fuzzifier: number,
  clusters: number,
  scales: Float64Array,
): number {
  const stride = strideFor(clusters) | 0;
  const exponent = 1 / (fuzzifier - 1);
  let objective = 0;
  for (let row = 0, from = 0; row < weights.length; row++, from += stride) {
    // A high power would overflow, unless the unit is the least distance and so no r is above 1.
    const unit = exponent > 1 ? leastOf(block, from, from + clusters) + TINY : 1;
    let sum = 0;
    for (let at = from; at < from + clusters; at++) {
      const ratio = unit / (block[at] + TINY);
      const closeness = power(ratio, exponent);
      sum += closeness;
      block[at] = closeness * ratio;
    }
    const scale = weights[row] / (sum * power(sum, fuzzifier - 1));
    objective += unit * sum * scale;
    scales[row] = scale;
  }
  return objective;
}

/** Returns the objective, and gives `visit` the two factors of weight · uᵐ for each block of rows. */
function forEachPower(
  { packed, weights, dimensions }: Points,
  centers: Centers,
  fuzzifier: number,
  visit?: (start: number, count: number, block: Float64Array, scales: Float64Array) => void,
): number {
  const clusters = (centers.length / dimensions) | 0;
  const scales = new Float64Array(BLOCK);
  let objective = 0;
  forEachBlock(packed, centers, (block, start, count) => {
    objective += toPowers(
      block,
      weights.subarray(start, start + count),
      fuzzifier,
      clusters,
      scales,
    );
    visit?.(start, count, block, scales);
  });
  return objective;
}

/** The objective Jm = Σ Σ weight · uᵐ · ‖x − c‖² of some centres, with the best memberships for them. */
export function cMeansObjective(points: Points, centers: Centers, fuzzifier: number): number {
  return forEachPower(points, centers, fuzzifier);
}

/** One iteration: the objective of the given centres, and where they move to, which is no worse. */
export function cMeansStep(
  points: Points,
  centers: Centers,
  fuzzifier: number,
): { objective: number; moved: Centers } {
  const { dimensions, packed } = points;
  const clusters = centers.length / dimensions;
  const stride = strideFor(clusters);
  const totals = new Float64Array(stride);
  const sums = new Float64Array(dimensions * stride);
  const objective = forEachPower(points, centers, fuzzifier, (start, count, block, scales) =>
    addWeightedRows(packed, start, count, block, scales, { sums, totals }),
  );
  const moved = centers.slice();
  totals.subarray(0, clusters).forEach((total, cluster) => {
    // With a fuzzifier near 1, a centre that is no row's nearest has no weight. It stays.
    if (total < 1e-290) return;
    for (let place = 0; place < dimensions; place++) {
      const axis = packed.axes[place];
      moved[cluster * dimensions + axis] = sums[place * stride + cluster] / total;
    }
  });
  return { objective, moved };
}
