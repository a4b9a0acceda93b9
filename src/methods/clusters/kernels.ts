// The two loops in which c-means spends its time. What costs most in them is reading typed arrays,
// so both work on several rows and four centres at once, and use each number read several times.
// Where that hangs over an edge, the last row is repeated and the centres are padded with zeros.
// `| 0` spares the engine an overflow check on each index.
import type { PackedRows } from "./points.js";

/** How many centres are taken at once. */
const TILE = 4;

/** Rows in a block: few enough to stay in cache, and a multiple of what each loop takes at once. */
export const BLOCK = 120;

/** The length of a row of a block: the number of clusters, rounded up to a multiple of 4. */
export function strideFor(clusters: number): number {
  return TILE * Math.ceil(clusters / TILE);
}

/** Centres as the kernels read them: `stride` numbers for each place of a packed row. */
export interface PackedCenters {
  readonly coordinates: Float64Array;
  /** Sums of squares from that place on: the distance still to go from a row that ends there. */
  readonly rests: Float64Array;
}

/** Lays centres out to match these rows. */
export function packCenters(
  centers: ArrayLike<number>,
  { axes, dimensions }: PackedRows,
): PackedCenters {
  const clusters = centers.length / dimensions;
  const stride = strideFor(clusters);
  const coordinates = new Float64Array(dimensions * stride);
  const rests = new Float64Array((dimensions + 1) * stride);
  for (let cluster = 0; cluster < clusters; cluster++) {
    for (let place = dimensions - 1; place >= 0; place--) {
      const at = place * stride + cluster;
      coordinates[at] = centers[cluster * dimensions + axes[place]];
      rests[at] = rests[at + stride] + coordinates[at] * coordinates[at];
    }
  }
  return { coordinates, rests };
}

/** Fills `block` with the squared distances from `count` rows, from `start` on, to each centre. */
export function squaredDistances(
  { values, dimensions, lengths }: PackedRows,
  start: number,
  count: number,
  { coordinates, rests }: PackedCenters,
  block: Float64Array,
): void {
  const width = dimensions | 0;
  const stride = (coordinates.length / width) | 0;
  for (let rowA = 0; rowA < count; rowA += 2) {
    const rowB = rowA + 1 < count ? rowA + 1 : rowA;
    const fromA = Math.imul(start + rowA, width);
    const fromB = Math.imul(start + rowB, width);
    const length = Math.max(lengths[start + rowA], lengths[start + rowB]);
    for (let first = 0; first < stride; first += TILE) {
      const rest = (Math.imul(length, stride) + first) | 0;
      // biome-ignore format: the sums of rows a and b with centres 0 to 3
      let a0 = rests[rest], a1 = rests[rest + 1], a2 = rests[rest + 2], a3 = rests[rest + 3],
          b0 = a0, b1 = a1, b2 = a2, b3 = a3;
      for (let place = 0, at = first; place < length; place++, at = (at + stride) | 0) {
        const a = values[(fromA + place) | 0];
        const b = values[(fromB + place) | 0];
        const c0 = coordinates[at];
        const c1 = coordinates[(at + 1) | 0];
        const c2 = coordinates[(at + 2) | 0];
        const c3 = coordinates[(at + 3) | 0];
        a0 += (a - c0) * (a - c0);
        b0 += (b - c0) * (b - c0);
        a1 += (a - c1) * (a - c1);
        b1 += (b - c1) * (b - c1);
        a2 += (a - c2) * (a - c2);
        b2 += (b - c2) * (b - c2);
        a3 += (a - c3) * (a - c3);
        b3 += (b - c3) * (b - c3);
      }
      const toA = (Math.imul(rowA, stride) + first) | 0;
      const toB = (Math.imul(rowB, stride) + first) | 0;
      block[toA] = a0;
      block[(toA + 1) | 0] = a1;
      block[(toA + 2) | 0] = a2;
      block[(toA + 3) | 0] = a3;
      block[toB] = b0;
      block[(toB + 1) | 0] = b1;
      block[(toB + 2) | 0] = b2;
      block[(toB + 3) | 0] = b3;
    }
  }
}

/**
 * Adds `count` rows, from `start` on, to each cluster's `sums`, in the amounts that `block` gives
 * times each row's scale, and adds those amounts to `totals`. The rest of the scales are cleared.
 */
export function addWeightedRows(
  { values, dimensions, lengths }: PackedRows,
  start: number,
  count: number,
  block: Float64Array,
  scales: Float64Array,
  { sums, totals }: { sums: Float64Array; totals: Float64Array },
): void {
  const width = dimensions | 0;
  const stride = totals.length | 0;
  const last = Math.imul(start + count - 1, width);
  scales.fill(0, count);
  for (let row = 0; row < count; row += 6) {
    const fromA = Math.imul(start + row, width);
    const fromB = Math.min(fromA + width, last);
    const fromC = Math.min(fromB + width, last);
    const fromD = Math.min(fromC + width, last);
    const fromE = Math.min(fromD + width, last);
    const fromF = Math.min(fromE + width, last);
    // biome-ignore format: the scales of rows a to f
    const sA = scales[row], sB = scales[row + 1], sC = scales[row + 2],
          sD = scales[row + 3], sE = scales[row + 4], sF = scales[row + 5];
    let length = 0;
    for (let other = Math.min(row + 6, count) - 1; other >= row; other--) {
      length = Math.max(length, lengths[start + other]);
    }
    for (let first = 0; first < stride; first += TILE) {
      const toA = Math.imul(row, stride) + first;
      const toB = toA + stride;
      const toC = toB + stride;
      const toD = toC + stride;
      const toE = toD + stride;
      const toF = toE + stride;
      // biome-ignore format: the amounts of rows a to f for clusters 0 to 3
      const a0 = sA * block[toA], a1 = sA * block[toA + 1], a2 = sA * block[toA + 2], a3 = sA * block[toA + 3],
            b0 = sB * block[toB], b1 = sB * block[toB + 1], b2 = sB * block[toB + 2], b3 = sB * block[toB + 3],
            c0 = sC * block[toC], c1 = sC * block[toC + 1], c2 = sC * block[toC + 2], c3 = sC * block[toC + 3],
            d0 = sD * block[toD], d1 = sD * block[toD + 1], d2 = sD * block[toD + 2], d3 = sD * block[toD + 3],
            e0 = sE * block[toE], e1 = sE * block[toE + 1], e2 = sE * block[toE + 2], e3 = sE * block[toE + 3],
            f0 = sF * block[toF], f1 = sF * block[toF + 1], f2 = sF * block[toF + 2], f3 = sF * block[toF + 3];
      totals[first] += a0 + b0 + c0 + d0 + e0 + f0;
      totals[first + 1] += a1 + b1 + c1 + d1 + e1 + f1;
      totals[first + 2] += a2 + b2 + c2 + d2 + e2 + f2;
      totals[first + 3] += a3 + b3 + c3 + d3 + e3 + f3;
      for (let place = 0, at = first; place < length; place++, at = (at + stride) | 0) {
        const a = values[(fromA + place) | 0];
        const b = values[(fromB + place) | 0];
        const c = values[(fromC + place) | 0];
        const d = values[(fromD + place) | 0];
        const e = values[(fromE + place) | 0];
        const f = values[(fromF + place) | 0];
        sums[at] += a * a0 + b * b0 + c * c0 + d * d0 + e * e0 + f * f0;
        sums[(at + 1) | 0] += a * a1 + b * b1 + c * c1 + d * d1 + e * e1 + f * f1;
        sums[(at + 2) | 0] += a * a2 + b * b2 + c * c2 + d * d2 + e * e2 + f * f2;
        sums[(at + 3) | 0] += a * a3 + b * b3 + c * c3 + d * d3 + e * e3 + f * f3;
      }
    }
  }
}
