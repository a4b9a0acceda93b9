import { InputError } from "../../internal/errors.js";
import { sumOf } from "../../internal/vectors.js";

/** The centre and spread of a figure over repeated runs. */
export interface Summary {
  readonly runs: number;
  readonly mean: number;
  /** Of the sample, with n − 1 below the line. 0 for a single run. */
  readonly standardDeviation: number;
  readonly min: number;
  readonly median: number;
  readonly max: number;
}

/**
 * Summarises one figure from each of several runs.
 *
 * @example
 * summarize([0.91, 0.93, 0.95]); // { runs: 3, mean: 0.93, standardDeviation: 0.02, … }
 */
export function summarize(values: ArrayLike<number>): Summary {
  const sorted = Float64Array.from(values).sort();
  const runs = sorted.length;
  if (runs === 0 || !sorted.every(Number.isFinite)) {
    throw new InputError("summarize needs at least one value, and only finite ones");
  }
  const mean = sumOf(sorted) / runs;
  const squares = sorted.reduce((total, value) => total + (value - mean) ** 2, 0);
  return {
    runs,
    mean,
    standardDeviation: Math.sqrt(squares / Math.max(runs - 1, 1)),
    min: sorted[0],
    median: (sorted[(runs - 1) >> 1] + sorted[runs >> 1]) / 2,
    max: sorted[runs - 1],
  };
}
