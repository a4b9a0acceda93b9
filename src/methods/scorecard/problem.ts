import type { Random } from "../../evolution/random/random.js";
import { type Draw, drawRows } from "../../fitting/sampling.js";
import { classTotals } from "../../fitting/totals.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { holdOutRows } from "../../fitting/training-rows.js";
import { gather, sumOf } from "../../internal/vectors.js";
import { type BinnedRows, binRows, fitScales } from "./bins.js";
import type { Stakes } from "./stakes.js";

/** A choice among outcomes, to be learnt from binned rows: first those to fit, then validation. */
export interface Problem extends BinnedRows {
  readonly fitCount: number;
  readonly classes: Int32Array;
  readonly weights: Float64Array;
  /** `stakes[outcome][class]`. */
  readonly stakes: readonly Float64Array[];
  /** Each row's weight times its stakes in all outcomes. All above 0. */
  readonly masses: Float64Array;
  /** How many future rows each fitted row stands for, namely those that repeat a training row. */
  readonly fitScale: number;
  /** How many future rows each validation row stands for, namely the new ones. */
  readonly validationScale: number;
}

/** Rounds cost rows × outcomes, so a problem holds this many at most, or else `FEWEST_ROWS` rows. */
const MOST_CELLS = 262144;
const FEWEST_ROWS = 16384;

/** How many rows the thresholds are chosen by. */
const TYPICAL_ROWS = 8192;

/** The same draw with the validation rows last. Identical rows stay on one side. */
function heldOutLast(
  rows: TrainingRows,
  draw: Draw,
  share: number,
  random: Random,
): Draw & { fitCount: number } {
  const { length } = draw.rows;
  const groupOf = gather(rows.groupOf, draw.rows, new Int32Array(length));
  const classes = gather(rows.classes, draw.rows, new Int32Array(length));
  const { fit, validation } = holdOutRows({ groupOf, classes }, share, random);
  const order = [...fit, ...validation];
  return {
    rows: gather(draw.rows, order, new Int32Array(length)),
    factors: gather(draw.factors, order, new Float64Array(length)),
    fitCount: fit.length,
  };
}

/**
 * Bins the rows that have something at stake, or a weighted sample where there are many. Rare
 * classes have a greater claim on the sample and on the thresholds, and usually keep all their rows.
 */
export function createProblem(
  rows: TrainingRows,
  stakes: Stakes,
  validationShare: number,
  random: Random,
): Problem {
  const totals = stakes.map(sumOf);
  const claims = classTotals(rows).map((size, index) => Math.sqrt(totals[index] / size));
  const importance = rows.weights.map((weight, row) => weight * claims[rows.classes[row]]);
  const scales = fitScales(rows, drawRows(importance, TYPICAL_ROWS, random).rows);
  const size = Math.max(Math.floor(MOST_CELLS / stakes[0].length), FEWEST_ROWS);
  const drawn = heldOutLast(rows, drawRows(importance, size, random), validationShare, random);
  const classes = drawn.rows.map((row) => rows.classes[row]);
  const weights = drawn.factors.map((factor, place) => factor * rows.weights[drawn.rows[place]]);

  // New rows will be as common as those that were seen just once (Good, 1953).
  const once = drawn.factors.filter((_, place) => rows.weights[drawn.rows[place]] === 1);
  const validated = sumOf(weights.subarray(drawn.fitCount));
  const novel = validated > 0 ? sumOf(once) : 0;
  return {
    ...binRows(rows.columns, scales, drawn.rows),
    fitCount: drawn.fitCount,
    classes,
    weights,
    stakes: stakes[0].map((_, outcome) => Float64Array.from(stakes, (row) => row[outcome])),
    masses: weights.map((weight, row) => weight * totals[classes[row]]),
    fitScale: (sumOf(weights) - novel) / (sumOf(weights) - validated || 1),
    validationScale: novel / (validated || 1),
  };
}
