import type { Random } from "../evolution/random/random.js";

/** Rows drawn from more rows. */
export interface Draw {
  /** In ascending order. */
  readonly rows: Int32Array;
  /** One over each one's chance of being drawn. Sums weighted by it are unbiased. */
  readonly factors: Float64Array;
}

const SCALING_PASSES = 6;

/** The scale at which chances of min(1, scale × importance) add up to nearly `size`, and no more. */
function scaleFor(importance: Float64Array, size: number): number {
  let scale = 0;
  for (let pass = 0; pass < SCALING_PASSES; pass++) {
    let [certain, rest, candidates] = [0, 0, 0];
    for (let row = 0; row < importance.length; row++) {
      if (importance[row] * scale >= 1) certain++;
      else rest += importance[row];
      if (importance[row] > 0) candidates++;
    }
    if (candidates <= size) return Infinity;
    if (certain + rest * scale > 0.95 * size) break;
    scale = (size - certain) / rest;
  }
  return scale;
}

/**
 * Draws up to `size` rows without repeats, each with a chance in proportion to its importance
 * (systematic sampling). Rows of no importance are never drawn; if the others fit, all are.
 */
export function drawRows(importance: Float64Array, size: number, random: Random): Draw {
  const scale = scaleFor(importance, size);
  const rows = new Int32Array(size);
  const factors = new Float64Array(size);
  let drawn = 0;
  let credit = random.next();
  for (let row = 0; row < importance.length && drawn < size; row++) {
    const chance = importance[row] > 0 ? Math.min(importance[row] * scale, 1) : 0;
    credit += chance;
    if (credit < 1) continue;
    credit -= 1;
    rows[drawn] = row;
    factors[drawn++] = 1 / chance;
  }
  return { rows: rows.subarray(0, drawn), factors: factors.subarray(0, drawn) };
}
