import { checkDataset, type Dataset } from "../../data/dataset/dataset.js";
import type { Table } from "../../data/table/table.js";
import { InputError } from "../../internal/errors.js";
import {
  accuracy,
  balancedErrorRate,
  type Confusion,
  confusionMatrix,
  detectionRate,
  f1Score,
  falseNegativeRate,
  falsePositiveRate,
  matthewsCorrelation,
  precision,
} from "./confusion.js";

/** How one attack class fared. A row counts as detected if it alarms, whichever class is named. */
export interface ClassDetection {
  readonly name: string;
  readonly rows: number;
  readonly detected: number;
  readonly detectionRate: number;
}

/** A detector's counts on a dataset, and the rates that follow from them, each from 0 to 1. */
export interface Evaluation extends Confusion {
  readonly accuracy: number;
  readonly detectionRate: number;
  readonly falsePositiveRate: number;
  readonly falseNegativeRate: number;
  /** The 2018 paper's FAR. */
  readonly balancedErrorRate: number;
  readonly precision: number;
  readonly f1: number;
  /** From −1 to 1. */
  readonly mcc: number;
  /** The attack classes that have rows, the largest first. */
  readonly byClass: readonly ClassDetection[];
}

function detectionByClass(dataset: Dataset, verdicts: ArrayLike<number>): ClassDetection[] {
  const tallies = dataset.classNames.map((name) => ({ name, rows: 0, detected: 0 }));
  for (let row = 0; row < dataset.rowCount; row++) {
    const tally = tallies[dataset.classes[row]];
    tally.rows++;
    tally.detected += +(verdicts[row] > 0);
  }
  return tallies
    .filter(({ rows }, index) => index > 0 && rows > 0)
    .map((tally) => ({ ...tally, detectionRate: tally.detected / tally.rows }))
    .sort((a, b) => b.rows - a.rows);
}

/** Like {@link evaluate}, for verdicts or scores that are already computed. Above 0 is an attack. */
export function evaluateVerdicts(verdicts: ArrayLike<number>, dataset: Dataset): Evaluation {
  if (dataset.rowCount === 0) throw new InputError("The dataset has no rows to evaluate on");
  const counts = confusionMatrix(dataset.labels, verdicts);
  return {
    ...counts,
    accuracy: accuracy(counts),
    detectionRate: detectionRate(counts),
    falsePositiveRate: falsePositiveRate(counts),
    falseNegativeRate: falseNegativeRate(counts),
    balancedErrorRate: balancedErrorRate(counts),
    precision: precision(counts),
    f1: f1Score(counts),
    mcc: matthewsCorrelation(counts),
    byClass: detectionByClass(dataset, verdicts),
  };
}

/**
 * Measures a detector on labelled rows, which should be ones that it was not trained on.
 *
 * @example
 * const { detectionRate, falsePositiveRate, byClass } = evaluate(detector, test);
 */
export function evaluate(
  detector: { predict(table: Table): Uint8Array },
  dataset: Dataset,
): Evaluation {
  checkDataset(dataset);
  return evaluateVerdicts(detector.predict(dataset.table), dataset);
}
