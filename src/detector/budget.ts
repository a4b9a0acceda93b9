import type { Dataset } from "../data/dataset/dataset.js";
import type { Table } from "../data/table/table.js";
import { InputError, showValue } from "../internal/errors.js";
import { withThreshold } from "./assemble.js";
import { anyOf, type CombinedDetector } from "./combine.js";
import type { Detector } from "./detector.js";

/** How far the rate to be expected on new rows may pass the budget. */
const TOLERANCE = 1.1;

/** How many normal rows it takes to measure a budget. */
export function normalRowsNeeded(falsePositiveRate: number): number {
  if (!(falsePositiveRate > 0 && falsePositiveRate < 1)) {
    throw new InputError(
      `falsePositiveRate must be between 0 and 1 (0.01 is 1%), but is ${showValue(falsePositiveRate)}`,
    );
  }
  return Math.ceil(1 / falsePositiveRate - 1e-9);
}

/** How many of so many held-out normal rows may alarm. */
export function allowedAlarms(normalRows: number, falsePositiveRate: number): number {
  const needed = normalRowsNeeded(falsePositiveRate);
  if (normalRows < needed) {
    throw new InputError(
      `A falsePositiveRate of ${falsePositiveRate} needs at least ${needed} normal rows to measure, but there are ${normalRows}`,
    );
  }
  // The slack is for products such as 0.29 × 100, which fall just short in binary.
  const measured = Math.floor(falsePositiveRate * normalRows + 1e-9);
  // A threshold that k of n rows pass is passed by a new row with chance (k + 1) / (n + 1). On few
  // rows, that one more would double the rate.
  const expected = Math.floor(TOLERANCE * falsePositiveRate * (normalRows + 1)) - 1;
  return Math.min(measured, expected, normalRows - 1);
}

function normalScores(detector: Detector, heldOut: Dataset | Table): Float64Array {
  const unshifted = withThreshold(detector, 0);
  if (!("labels" in heldOut)) return unshifted.score(heldOut);
  return unshifted.score(heldOut.table).filter((_, row) => heldOut.labels[row] === 0);
}

/**
 * The lowest threshold that at most that share of normal rows score above. Ties never exceed it.
 * Where the share is under ten rows, one fewer may alarm, so that it also holds on new rows.
 */
export function budgetThreshold(scores: ArrayLike<number>, falsePositiveRate: number): number {
  const allowed = allowedAlarms(scores.length, falsePositiveRate);
  return Float64Array.from(scores).sort()[scores.length - 1 - allowed];
}

/**
 * Sets the threshold so that at most `falsePositiveRate` of the held-out normal rows alarm. Pass a
 * dataset, or a table of normal traffic, that the detector was not trained on.
 */
export function withFalsePositiveRate<Kind extends Detector>(
  detector: Kind,
  heldOut: Dataset | Table,
  falsePositiveRate: number,
): Kind {
  const threshold = budgetThreshold(normalScores(detector, heldOut), falsePositiveRate);
  return withThreshold(detector, threshold);
}

/**
 * {@link anyOf} under one budget. Each member may raise the same number of false alarms, as many as
 * keeps them all together within `falsePositiveRate` on the held-out normal rows.
 */
export function anyOfWithin(
  detectors: readonly Detector[],
  heldOut: Dataset | Table,
  falsePositiveRate: number,
): CombinedDetector {
  const scores = anyOf(...detectors).members.map((member) => normalScores(member, heldOut));
  const descending = scores.map((values) => values.slice().sort().reverse());
  const allowed = allowedAlarms(scores[0].length, falsePositiveRate);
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
