import { sumOf } from "../internal/vectors.js";
import type { TrainingRows } from "./training-rows.js";

function totalsBy(groups: Int32Array | Uint8Array, count: number, amounts: Float64Array): number[] {
  const totals = new Float64Array(count);
  for (let row = 0; row < groups.length; row++) totals[groups[row]] += amounts[row];
  return Array.from(totals);
}

/** The weight of each class's rows, or their sum of other `amounts`. */
export function classTotals(rows: TrainingRows, amounts = rows.weights): number[] {
  return totalsBy(rows.classes, rows.classNames.length, amounts);
}

/** Like {@link classTotals}, for the normal rows and then the attacks. */
export function labelTotals(rows: TrainingRows, amounts = rows.weights): number[] {
  return totalsBy(rows.labels, 2, amounts);
}

/** The weighted share of rows that are attacks. */
export function attackShare(rows: TrainingRows): number {
  return labelTotals(rows)[1] / sumOf(rows.weights);
}
