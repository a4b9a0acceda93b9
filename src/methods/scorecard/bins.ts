// While rules evolve, a value is one byte: its bin. A condition's `value` is then a bin too.

import { quantileThresholds } from "../../fitting/cuts.js";
import { createRowSet, type RowSet } from "../../fitting/row-sets.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { countBelow, gather } from "../../internal/vectors.js";
import { type Condition, type Formula, isNegated, isThreshold, mapConditions } from "./formula.js";

/** The most bins of one feature. */
export const MAX_BINS = 256;

/** How one feature is binned. */
export interface Scale {
  readonly isNumeric: boolean;
  /** The threshold that ends each bin, or each bin's category. One more bin holds all the rest. */
  readonly values: readonly number[];
}

/** Rows of bins, one row after another. */
export interface BinnedRows {
  readonly scales: readonly Scale[];
  readonly rowCount: number;
  readonly bins: Uint8Array;
}

function commonestCategories(codes: Float64Array): number[] {
  const counts = new Map<number, number>();
  for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  return ranked.slice(0, MAX_BINS - 1).map(([code]) => code);
}

/** Chooses each feature's thresholds or categories by the values of the given rows. */
export function fitScales({ features, columns }: TrainingRows, typical: Int32Array): Scale[] {
  return features.map(({ kind }, feature) => {
    const values = gather(columns[feature], typical, new Float64Array(typical.length));
    return kind === "numeric"
      ? { isNumeric: true, values: quantileThresholds(values, MAX_BINS - 2) }
      : { isNumeric: false, values: commonestCategories(values) };
  });
}

function binner({ isNumeric, values }: Scale): (value: number) => number {
  if (!isNumeric) {
    const binOf = new Map(values.map((code, bin) => [code, bin]));
    return (code) => binOf.get(code) ?? values.length;
  }
  const thresholds = Float64Array.from(values);
  return (value) => countBelow(thresholds, value);
}

/** Bins the given rows, in that order. */
export function binRows(
  columns: readonly Float64Array[],
  scales: readonly Scale[],
  rows: Int32Array,
): BinnedRows {
  const width = scales.length;
  const bins = new Uint8Array(rows.length * width);
  scales.forEach((scale, feature) => {
    const [binOf, column] = [binner(scale), columns[feature]];
    for (let row = 0; row < rows.length; row++)
      bins[row * width + feature] = binOf(column[rows[row]]);
  });
  return { scales, rowCount: rows.length, bins };
}

/** A copy of the given binned rows. */
export function selectBinned({ scales, bins }: BinnedRows, rows: Int32Array): BinnedRows {
  const width = scales.length;
  const selected = new Uint8Array(rows.length * width);
  for (let row = 0, to = 0; row < rows.length; row++) {
    for (let from = rows[row] * width, left = width; left > 0; left--)
      selected[to++] = bins[from++];
  }
  return { scales, rowCount: rows.length, bins: selected };
}

/** The rows that pass a condition on bins. */
export function binnedRowsOf({ scales, rowCount, bins }: BinnedRows, condition: Condition): RowSet {
  const { feature, value } = condition;
  const width = scales.length;
  // Both kinds of test ask for a range of bins, which one unsigned comparison checks.
  const [lowest, span] = isThreshold(condition) ? [value + 1, MAX_BINS] : [value, 1];
  const flip = isNegated(condition) ? -1 : 0;
  const set = createRowSet(rowCount);
  for (let first = 0; first < rowCount; first += 32) {
    let word = 0;
    for (let row = Math.min(first + 32, rowCount) - 1; row >= first; row--) {
      word = (word << 1) | +((bins[row * width + feature] - lowest) >>> 0 < span);
    }
    set[first >> 5] = word ^ flip;
  }
  return set;
}

/** A formula over bins, put in the data's own units. */
export function inDataUnits(formula: Formula, scales: readonly Scale[]): Formula {
  return mapConditions(formula, ({ feature, test, value }) => ({
    feature,
    test,
    value: scales[feature].values[value],
  }));
}
