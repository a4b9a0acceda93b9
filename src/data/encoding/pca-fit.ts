// Apart from pca.ts, so that code which only applies an analysis does not bundle ml-matrix.

import { EigenvalueDecomposition } from "ml-matrix";
import * as z from "zod/mini";
import { InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, parseWith, positiveShareSchema } from "../../internal/schemas.js";
import { dot, sumOf } from "../../internal/vectors.js";
import { finiteColumns, rowWeights } from "../table/numeric.js";
import type { Table } from "../table/table.js";
import type { Pca, PrincipalAxes } from "./pca.js";

const BLOCK_ROWS = 256;

/** How many principal components to keep. Give one of the two. */
export interface ComponentChoice {
  /** This many. */
  readonly components?: number;
  /** The fewest that explain this share of the variance, such as 0.95. */
  readonly variance?: number;
}

/** Options of {@link fitPca}. By default every component is kept. */
export interface PcaOptions extends ComponentChoice {
  /** How many rows each row stands for. Default 1. */
  readonly weights?: ArrayLike<number>;
}

/** The schemas of a {@link ComponentChoice}. */
export function componentChoiceShape() {
  return {
    components: z.optional(integerSchema(1, limits.pcaColumns)),
    variance: z.optional(positiveShareSchema()),
  };
}

/** Measured from the first value, so that a constant column's mean is exact. */
function meanOf(values: Float64Array, weights: Float64Array, total: number): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += weights[row] * (values[row] - values[0]);
  return values[0] + sum / total;
}

/** The weighted sums of products of the centred columns. */
function scatterMatrix(
  columns: readonly Float64Array[],
  weights: Float64Array,
  mean: readonly number[],
): number[][] {
  const scatter = columns.map(() => columns.map(() => 0));
  const blocks = columns.map(() => new Float64Array(BLOCK_ROWS));
  const roots = weights.map(Math.sqrt);
  for (let start = 0; start < weights.length; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, weights.length - start);
    for (let column = 0; column < columns.length; column++) {
      const [values, block, center] = [columns[column], blocks[column], mean[column]];
      for (let row = 0; row < count; row++) {
        block[row] = (values[start + row] - center) * roots[start + row];
      }
      for (let other = 0; other <= column; other++) {
        scatter[column][other] += dot(block, blocks[other], count);
        scatter[other][column] = scatter[column][other];
      }
    }
  }
  return scatter;
}

/** An eigenvector's sign is arbitrary. This is scikit-learn's choice. */
function withLargestPositive(vector: number[]): number[] {
  const largest = vector.reduce((most, entry) => (Math.abs(entry) > Math.abs(most) ? entry : most));
  return vector.map((entry) => (largest < 0 ? -entry : entry) + 0);
}

function componentsFor(variance: number, explained: readonly number[]): number {
  let count = 1;
  // The slack lets a share of 1 stop at the matrix's rank, in spite of rounding.
  let missing = variance - explained[0] - 1e-12;
  while (missing > 0 && explained[count] > 0) missing -= explained[count++];
  return count;
}

/** {@link fitPca} for checked columns. It keeps at most as many components as there are columns. */
export function principalAxes(
  columns: readonly Float64Array[],
  weights: Float64Array,
  { components, variance }: ComponentChoice,
): PrincipalAxes {
  if (components !== undefined && variance !== undefined) {
    throw new InputError(
      "Give either components or variance, not both. To drop a preset's, pass components: undefined",
    );
  }
  if (columns.length > limits.pcaColumns) {
    throw new InputError(
      `A principal component analysis takes at most ${limits.pcaColumns} columns, not ${columns.length}`,
    );
  }
  const total = sumOf(weights);
  const mean = columns.map((values) => meanOf(values, weights, total));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(
    scatterMatrix(columns, weights, mean),
    { assumeSymmetric: true },
  );
  const widestFirst = realEigenvalues
    .map((value, index) => ({ scatter: Math.max(value, 0), index }))
    .sort((a, b) => b.scatter - a.scatter);
  const totalScatter = sumOf(widestFirst.map(({ scatter }) => scatter));
  const explained = widestFirst.map(({ scatter }) => (scatter > 0 ? scatter / totalScatter : 0));
  const kept = widestFirst.slice(0, variance ? componentsFor(variance, explained) : components);
  return {
    mean,
    components: kept.map(({ index }) => withLargestPositive(eigenvectorMatrix.getColumn(index))),
    variances: kept.map(({ scatter }) => scatter / (total > 1 ? total - 1 : total)),
    explained: explained.slice(0, kept.length),
  };
}

/**
 * Principal component analysis: finds the directions in which a table's numbers vary most. They are
 * centred but not scaled, so a column of bytes outweighs a column of rates.
 *
 * @example
 * const pca = fitPca(table, { variance: 0.95 });
 * pca.explained; // [0.81, 0.12, 0.05]
 * projectPca(pca, table); // a table of pc1, pc2 and pc3
 */
export function fitPca(table: Table, options: PcaOptions = {}): Pca {
  const schema = z.strictObject({ ...componentChoiceShape(), weights: z.optional(z.unknown()) });
  const choice = parseWith(schema, options, "fitPca");
  const columns = finiteColumns(table);
  if (table.rowCount === 0) throw new InputError("fitPca: the table has no rows");
  if ((choice.components ?? 0) > columns.length) {
    throw new InputError(
      `fitPca: components is ${choice.components}, but the table has ${columns.length} columns`,
    );
  }
  const axes = principalAxes(columns, rowWeights(options.weights, table.rowCount), choice);
  return { columnNames: table.columnNames, ...axes };
}
