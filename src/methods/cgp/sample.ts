import { withTwoClasses } from "../../data/dataset/labels.js";
import type { Random } from "../../evolution/random/random.js";
import { thinRows } from "../../fitting/thin.js";
import type { TrainingRows } from "../../fitting/training-rows.js";

/** Weights are whole multiples of this power of two, so that their sums are exact in any order. */
const WEIGHT_UNIT = 2 ** -10;

/** About `maxRows` rows at most, shared evenly between the labels and weighted to stand for all. */
export function sampleRows(rows: TrainingRows, maxRows: number, random: Random): TrainingRows {
  if (rows.rowCount <= maxRows) return rows;
  const sample = thinRows(withTwoClasses(rows), maxRows, random);
  const weights = sample.weights.map((weight) => Math.round(weight / WEIGHT_UNIT) * WEIGHT_UNIT);
  return { ...sample, weights };
}
