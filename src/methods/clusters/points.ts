// Rows and centres, laid out for c-means.

import { finiteColumns, rowWeights } from "../../data/table/numeric.js";
import type { Table } from "../../data/table/table.js";
import { gather } from "../../internal/vectors.js";
import { BLOCK } from "./kernels.js";

/** Cluster centres as one vector, each centre's coordinates after the last's (Ye and Han, 3.1.1). */
export type Centers = Float64Array;

/** A list of centres as one vector. */
export function joinCenters(centers: readonly (readonly number[])[]): Centers {
  return Float64Array.from(centers.flat());
}

/** A vector of centres as a list. */
export function splitCenters(centers: Centers, dimensions: number): number[][] {
  return Array.from({ length: centers.length / dimensions }, (_, cluster) =>
    Array.from(centers.subarray(cluster * dimensions, (cluster + 1) * dimensions)),
  );
}

/** Rows of numbers, one after another. */
export interface RowMajor {
  readonly dimensions: number;
  readonly values: Float64Array;
}

/**
 * Rows with their axes reordered, so that those which are mostly 0 come last. Rare events and rare
 * categories make many such axes, and a loop over a row can end where only zeros are left.
 */
export interface PackedRows extends RowMajor {
  /** The axis that each place in a row holds. */
  readonly axes: Int32Array;
  /** Each row's length without the zeros at its end. */
  readonly lengths: Int32Array;
}

const SURVEYED_ROWS = 1024;

/** Axes that are not 0 in half the rows keep their order. The others follow, the emptiest last. */
function axesByUse({ values, dimensions }: RowMajor): Int32Array {
  const step = dimensions * Math.ceil(values.length / dimensions / SURVEYED_ROWS);
  const half = values.length / step / 2;
  const axes = new Int32Array(dimensions).map((_, axis) => axis);
  const uses = Array.from(axes, (axis) => {
    let count = 0;
    for (let at = axis; at < values.length; at += step) count += +(values[at] !== 0);
    return Math.min(count, half);
  });
  return axes.sort((a, b) => uses[b] - uses[a]);
}

function reordered(values: Float64Array, axes: Int32Array): Float64Array {
  if (axes.every((axis, place) => axis === place)) return values;
  const copy = new Float64Array(values.length);
  const width = axes.length;
  for (let from = 0; from < values.length; from += width) {
    for (let place = 0; place < width; place++) copy[from + place] = values[from + axes[place]];
  }
  return copy;
}

/** Packs rows. They are copied only if an axis has to move. */
export function packRows(rows: RowMajor): PackedRows {
  const { dimensions } = rows;
  const axes = axesByUse(rows);
  const values = reordered(rows.values, axes);
  const lengths = new Int32Array(values.length / dimensions);
  for (let row = 0; row < lengths.length; row++) {
    let length = dimensions;
    while (length > 0 && values[row * dimensions + length - 1] === 0) length--;
    lengths[row] = length;
  }
  return { dimensions, values, axes, lengths };
}

/** Weighted rows of numbers, laid out for clustering. */
export interface Points extends RowMajor {
  readonly rowCount: number;
  readonly weights: Float64Array;
  /** The same rows, as c-means reads them. */
  readonly packed: PackedRows;
}

function createPoints(rows: RowMajor, weights: Float64Array): Points {
  return { ...rows, rowCount: weights.length, weights, packed: packRows(rows) };
}

/** Lays columns of equal length out as rows. */
export function pointsFromColumns(columns: readonly Float64Array[], weights: Float64Array): Points {
  const [rowCount, dimensions] = [weights.length, columns.length];
  const values = new Float64Array(rowCount * dimensions);
  for (let start = 0; start < rowCount; start += BLOCK) {
    const end = Math.min(start + BLOCK, rowCount);
    for (let axis = 0; axis < dimensions; axis++) {
      const column = columns[axis];
      for (let row = start; row < end; row++) values[row * dimensions + axis] = column[row];
    }
  }
  return createPoints({ dimensions, values }, weights);
}

/** A table's numbers as they are, with no scaling. Categories, gaps and infinities are errors. */
export function pointsFromTable(table: Table, weights?: ArrayLike<number>): Points {
  return pointsFromColumns(finiteColumns(table), rowWeights(weights, table.rowCount));
}

/** One row's coordinates, without a copy. */
export function pointAt({ values, dimensions }: RowMajor, row: number): Float64Array {
  return values.subarray(row * dimensions, (row + 1) * dimensions);
}

/** A copy of the given rows, with their own weights or new ones. */
export function subsetPoints(
  points: Points,
  rows: ArrayLike<number>,
  weights: Float64Array = gather(points.weights, rows, new Float64Array(rows.length)),
): Points {
  const { dimensions } = points;
  const values = new Float64Array(rows.length * dimensions);
  for (let index = 0; index < rows.length; index++) {
    values.set(pointAt(points, rows[index]), index * dimensions);
  }
  return createPoints({ dimensions, values }, weights);
}
