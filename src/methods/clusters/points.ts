import { finiteColumns, rowWeights } from "../../data/table/numeric.js";
import type { Table } from "../../data/table/table.js";
import { gather } from "../../internal/vectors.js";
import { BLOCK } from "./kernels.js";
import { type PackedRows, packRows, type RowMajor } from "./packed-rows.js";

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
