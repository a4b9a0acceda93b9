import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { stochasticUniversalSelection } from "../../evolution/selection.js";
import { gather, sumOf } from "../../internal/vectors.js";

/** Rows in random order, with weights under which they stand for all the rows. */
export interface Sample {
  readonly rows: Int32Array;
  readonly weights: Float64Array;
}

/**
 * At most `size` rows, drawn in proportion to their `importance`; all of them if there are no more.
 * A row that is drawn more readily than its weight warrants weighs that much less, so that sums
 * over the sample are unbiased.
 */
export function drawSample(
  weights: Float64Array,
  size: number,
  random: Random,
  importance: Float64Array = weights,
): Sample {
  if (weights.length <= size) {
    const rows = permutation(weights.length, random);
    return { rows, weights: gather(weights, rows, new Float64Array(rows.length)) };
  }
  const share = sumOf(importance) / size;
  const drawn = new Map<number, number>();
  for (const row of stochasticUniversalSelection()(importance, size, "maximize", random)) {
    drawn.set(row, (drawn.get(row) ?? 0) + (share * weights[row]) / importance[row]);
  }
  return { rows: Int32Array.from(drawn.keys()), weights: Float64Array.from(drawn.values()) };
}
