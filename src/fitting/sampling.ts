// Weighted sampling of rows. The rows' chances are laid end to end, and one random point is drawn in
// each unit of that line (stratified sampling). That gives the asked size and little variance, and
// unlike evenly spaced points it cannot fall in step with a period in the order of the rows.
import { rowsWhere } from "../data/dataset/dataset.js";
import type { Random } from "../evolution/random/random.js";
import { sumOf } from "../internal/vectors.js";
import { subsetRows, type TrainingRows } from "./training-rows.js";
import { classTotals } from "./weights.js";

/** Rows drawn from more rows. */
export interface Draw {
  /** In ascending order. */
  readonly rows: Int32Array;
  /** How many rows each stands for. Sums weighted by these are unbiased (Horvitz and Thompson). */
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

/** Draws up to `size` rows, each `scale × importance` times on average, or once from `certain` on. */
function drawStratified(
  importance: Float64Array,
  { scale, size, certain }: Record<"scale" | "size" | "certain", number>,
  random: Random,
): Draw {
  const rows = new Int32Array(size);
  const factors = new Float64Array(size);
  let [drawn, reach, stratum, point] = [0, 0, 0, random.next()];
  for (let row = 0; row < importance.length && drawn < size; row++) {
    const chance = importance[row] > 0 ? importance[row] * scale : 0;
    if (chance >= certain) {
      rows[drawn] = row;
      factors[drawn++] = 1;
      continue;
    }
    for (reach += chance; point < reach && drawn < size; point = ++stratum + random.next()) {
      rows[drawn] = row;
      factors[drawn++] = 1 / chance;
    }
  }
  return { rows: rows.subarray(0, drawn), factors: factors.subarray(0, drawn) };
}

/** A row that straddles two strata may be drawn in both. It then stands once, with both factors. */
function withoutRepeats({ rows, factors }: Draw): Draw {
  let kept = 0;
  for (let index = 0; index < rows.length; index++) {
    if (kept > 0 && rows[index] === rows[kept - 1]) {
      factors[kept - 1] += factors[index];
    } else {
      rows[kept] = rows[index];
      factors[kept++] = factors[index];
    }
  }
  return { rows: rows.subarray(0, kept), factors: factors.subarray(0, kept) };
}

/**
 * Draws up to `size` distinct rows, each with a chance in proportion to its importance. Rows of no
 * importance are never drawn; if the others fit, all are.
 */
export function drawRows(importance: Float64Array, size: number, random: Random): Draw {
  const scale = scaleFor(importance, size);
  const room = Math.min(size, importance.length);
  return withoutRepeats(drawStratified(importance, { scale, size: room, certain: 1 }, random));
}

/**
 * Like {@link drawRows}, but what a certain row's share of `size` has above 1 goes to no other row. So
 * the sample shrinks as the importance gathers in a few rows.
 */
export function drawCapped(importance: Float64Array, size: number, random: Random): Draw {
  const scale = size >= importance.length ? Infinity : size / sumOf(importance);
  return withoutRepeats(drawStratified(importance, { scale, size, certain: 1 }, random));
}

/** Makes `size` draws, in which a row comes up as often as its importance says. None if all are 0. */
export function drawWithRepeats(importance: Float64Array, size: number, random: Random): Draw {
  const scale = size / sumOf(importance);
  return drawStratified(importance, { scale, size, certain: Infinity }, random);
}

function reweighted(rows: TrainingRows, draw: Draw): TrainingRows {
  const weights = draw.factors.map((factor, place) => factor * rows.weights[draw.rows[place]]);
  return { ...subsetRows(rows, draw.rows), weights };
}

/** Up to `size` rows, drawn by `importance` and weighted so that they stand for all. */
export function sampleRows(
  rows: TrainingRows,
  size: number,
  random: Random,
  importance: Float64Array = rows.weights,
): TrainingRows {
  return rows.rowCount <= size ? rows : reweighted(rows, drawRows(importance, size, random));
}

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

/** Like {@link sampleRows}, but the classes share the sample evenly, so rare ones keep all their rows. */
export function thinRows(rows: TrainingRows, maxRows: number, random: Random): TrainingRows {
  const { rowCount, classes, weights } = rows;
  if (rowCount <= maxRows) return rows;
  const sizes = classTotals(rows, new Float64Array(rowCount).fill(1));
  const totals = classTotals(rows);
  const quota = classQuota(sizes, maxRows);
  const chances = weights.map((weight, row) =>
    sizes[classes[row]] <= quota ? 1 : (quota * weight) / totals[classes[row]],
  );
  // A coin for each row, since stored checkpoints point into the sample that it gives for a seed.
  const kept = rowsWhere(rowCount, (row) => random.chance(chances[row]));
  const factors = Float64Array.from(kept, (row) => Math.max(1 / chances[row], 1));
  return reweighted(rows, { rows: kept, factors });
}
