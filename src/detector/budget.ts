// Thresholds for a false-positive budget, by the Neyman-Pearson rule of Tong, Feng and Li (2018).
import { hasLabels, readLabels } from "../data/dataset/create-dataset.js";
import type { Dataset } from "../data/dataset/dataset.js";
import type { Table } from "../data/table/table.js";
import { InputError, showValue } from "../internal/errors.js";
import { withThreshold } from "./assemble.js";
import { anyOf, type CombinedDetector } from "./combine.js";
import type { Detector } from "./detector.js";

/** The chance that a threshold lets more than its budget of new normal rows alarm. */
const RISK = 0.1;

/** The fewest normal rows that a budget can be measured on. */
export function normalRowsNeeded(falsePositiveRate: number): number {
  if (!(falsePositiveRate > 0 && falsePositiveRate < 1)) {
    throw new InputError(
      `falsePositiveRate must be between 0 and 1 (0.01 is 1%), but is ${showValue(falsePositiveRate)}`,
    );
  }
  return Math.ceil(1 / falsePositiveRate - 1e-9);
}

/**
 * How many of n held-out normal rows may alarm. A threshold that k of them pass breaks the budget r
 * with chance P(Binomial(n, r) ≤ k), so this is the largest k that keeps that within the risk, or 0.
 * Where the best of several `tries` will be kept, they share the risk.
 */
export function allowedAlarms(normalRows: number, falsePositiveRate: number, tries = 1): number {
  const needed = normalRowsNeeded(falsePositiveRate);
  if (normalRows < needed) {
    throw new InputError(
      `A falsePositiveRate of ${falsePositiveRate} needs at least ${needed} normal rows to measure, but there are ${normalRows}`,
    );
  }
  // Each term follows from the last. They are kept as logarithms, since the first may underflow.
  const odds = falsePositiveRate / (1 - falsePositiveRate);
  let logTerm = normalRows * Math.log1p(-falsePositiveRate);
  let chance = 0;
  for (let alarms = 0; alarms < normalRows; alarms++) {
    chance += Math.exp(logTerm);
    if (chance > RISK / tries) return Math.max(alarms - 1, 0);
    logTerm += Math.log((odds * (normalRows - alarms)) / (alarms + 1));
  }
  return normalRows - 1;
}

/** Each detector's own scores of the normal rows. In a table with no label, those are all rows. */
function normalScores(detectors: readonly Detector[], heldOut: Dataset | Table): Float64Array[] {
  const dataset = "labels" in Object(heldOut) ? (heldOut as Dataset) : undefined;
  const table = dataset?.table ?? (heldOut as Table);
  const classes = dataset?.classes ?? (hasLabels(table) ? readLabels(table).classes : undefined);
  return detectors.map((detector) =>
    withThreshold(detector, 0)
      .score(table)
      .filter((_, row) => !classes || classes[row] === 0),
  );
}

/**
 * Given the scores of held-out normal rows, the lowest threshold that keeps new ones within the
 * budget in 9 runs of 10. Under about 2.3 / rate scores are too few for that, and give the highest.
 */
export function budgetThreshold(scores: ArrayLike<number>, falsePositiveRate: number): number {
  const allowed = allowedAlarms(scores.length, falsePositiveRate);
  const sorted = Float64Array.from(scores).sort();
  if (Number.isNaN(sorted.at(-1))) throw new InputError("budgetThreshold: a score is NaN");
  return sorted[scores.length - 1 - allowed];
}

/**
 * Sets the threshold by {@link budgetThreshold}. Pass a dataset or a table that the detector was not
 * trained on. Rows that are labelled as attacks are not counted.
 */
export function withFalsePositiveRate<Kind extends Detector>(
  detector: Kind,
  heldOut: Dataset | Table,
  falsePositiveRate: number,
): Kind {
  const [scores] = normalScores([detector], heldOut);
  return withThreshold(detector, budgetThreshold(scores, falsePositiveRate));
}

/**
 * {@link anyOf} under one budget. Each member may raise the same number of false alarms, as many as
 * keeps them all together within `falsePositiveRate` in 9 runs of 10.
 */
export function anyOfWithin(
  detectors: readonly Detector[],
  heldOut: Dataset | Table,
  falsePositiveRate: number,
): CombinedDetector {
  const scores = normalScores(anyOf(...detectors).members, heldOut);
  const descending = scores.map((values) => values.slice().sort().reverse());
  // Each threshold rests on a held-out row that only just passes, so each further one costs an alarm.
  const allowed = allowedAlarms(scores[0].length, falsePositiveRate) - (scores.length - 1);
  const jointAlarms = (each: number) =>
    scores[0].filter((_, row) =>
      scores.some((values, member) => values[row] > descending[member][each]),
    ).length;
  let [fits, tooMany] = [0, allowed + 1];
  while (tooMany - fits > 1) {
    const middle = (fits + tooMany) >> 1;
    if (jointAlarms(middle) <= allowed) fits = middle;
    else tooMany = middle;
  }
  return anyOf(...detectors.map((member, index) => withThreshold(member, descending[index][fits])));
}
