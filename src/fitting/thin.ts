import { rowsWhere } from "../data/dataset/dataset.js";
import type { Random } from "../evolution/random/random.js";
import { classTotals } from "./totals.js";
import { subsetRows, type TrainingRows } from "./training-rows.js";

/** The most rows that any one class may keep, if together they keep `maxRows`. */
function classQuota(sizes: readonly number[], maxRows: number): number {
  let left = maxRows;
  for (const [index, size] of Float64Array.from(sizes).sort().entries()) {
    const quota = left / (sizes.length - index);
    if (size > quota) return quota;
    left -= size;
  }
  return Infinity;
}

/**
 * A sample of up to about `maxRows` rows, in which rare classes keep all of theirs. A row's weight
 * is divided by its chance of being kept, so that sums over the sample are unbiased.
 */
export function thinRows(rows: TrainingRows, maxRows: number, random: Random): TrainingRows {
  const { rowCount, classes, weights } = rows;
  if (rowCount <= maxRows) return rows;
  const sizes = classTotals(rows, new Float64Array(rowCount).fill(1));
  const totals = classTotals(rows);
  const quota = classQuota(sizes, maxRows);
  const chances = weights.map((weight, row) =>
    sizes[classes[row]] <= quota ? 1 : Math.min(1, (quota * weight) / totals[classes[row]]),
  );
  const reweighted = { ...rows, weights: weights.map((weight, row) => weight / chances[row]) };
  return subsetRows(
    reweighted,
    rowsWhere(rowCount, (row) => random.chance(chances[row])),
  );
}
