// How the two cluster detectors turn training rows into points, and points into stored numbers.

import { usualRange } from "../../data/encoding/fit-features.js";
import {
  compress,
  decompress,
  fitInputs,
  type Input,
  type InputOptions,
} from "../../data/encoding/inputs.js";
import type { TrainingRows } from "../../fitting/training-rows.js";

/** Inputs that all categorical features get between them, so that wide data stays affordable. */
const CATEGORY_INPUTS = 256;
const MOST_CATEGORIES = 16;

/** Whether a column has more than one value. */
export function varies(column: Float64Array): boolean {
  return column.some((value) => value !== column[0]);
}

/** The inputs of some rows: their scaled numbers, and their most frequent categories one-hot. */
export function spaceInputs(
  rows: TrainingRows,
  options: Omit<InputOptions, "maxCategories">,
): Input[] {
  const categorical = rows.features.filter(({ kind }) => kind === "categorical").length;
  const each = Math.min(Math.max(Math.floor(CATEGORY_INPUTS / categorical), 2), MOST_CATEGORIES);
  return fitInputs(rows, { ...options, maxCategories: each });
}

/**
 * The rows with each outlier moved in to one range beyond the usual values. It stays apart from them,
 * but no longer decides every mean, variance and principal component.
 */
export function winsorized(rows: TrainingRows, compressed: boolean): TrainingRows {
  const columns = rows.columns.map((values, feature) => {
    if (rows.features[feature].kind !== "numeric") return values;
    const [least, most] = usualRange(compressed ? values.map(compress) : values);
    const width = most - least || 1;
    const [low, high] = [least - width, most + width].map((end) =>
      compressed ? decompress(end) : end,
    );
    return values.map((value) => Math.min(Math.max(value, low), high));
  });
  return { ...rows, columns };
}

/**
 * A scaled number to six decimals. That keeps models and exports short, and turns the likes of
 * 1e-200 into 0: their squares underflow, which some SQL engines treat as an error.
 */
export function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6 + 0;
}
