import { checkDataset, type Dataset } from "../../data/dataset/dataset.js";
import { findUnseenRows } from "../../data/dataset/split.js";
import type { Table } from "../../data/table/table.js";
import { checkOptions, InputError } from "../../internal/errors.js";
import { type Confusion, confusionMatrix, matthewsCorrelation } from "./confusion.js";

/** Where the true rate lies, with 95% confidence, if the rows are independent. */
export type Interval = readonly [low: number, high: number];

/** How one attack class fared. A row counts as detected if it alarms, whichever class is named. */
export interface ClassDetection {
  readonly name: string;
  readonly rows: number;
  readonly detected: number;
  readonly detectionRate: number;
  readonly interval: Interval;
}

type RateName =
  "accuracy" | "detectionRate" | "falsePositiveRate" | "falseNegativeRate" | "precision";

/** A detector's counts on a dataset, and the rates that follow, from 0 to 1. One over no rows is NaN. */
export interface Evaluation extends Confusion, Readonly<Record<RateName, number>> {
  readonly rows: number;
  /** The 2018 paper's FAR. */
  readonly balancedErrorRate: number;
  readonly f1: number;
  /** From −1 to 1. */
  readonly mcc: number;
  readonly intervals: Readonly<Record<RateName, Interval>>;
  /** The attack classes that have rows, the largest first. */
  readonly byClass: readonly ClassDetection[];
  /** With the option `train`: the same figures for the rows that repeat no training row. */
  readonly unseenRows?: Evaluation;
}

/** Options of {@link evaluate}. */
export interface EvaluationOptions {
  /** The rows that the detector was trained on. Traffic repeats itself, and a repeat tests only memory. */
  readonly train?: Dataset;
}

const Z_95 = 1.959963984540054;

/** Wilson's score interval, which unlike p ± z·σ has a width at 0 and at 1. */
function wilsonInterval(part: number, whole: number): Interval {
  if (whole === 0) return [0, 1];
  const squared = Z_95 * Z_95;
  const centre = (part + squared / 2) / (whole + squared);
  const radius =
    (Z_95 * Math.sqrt((part * (whole - part)) / whole + squared / 4)) / (whole + squared);
  return [part === 0 ? 0 : centre - radius, part === whole ? 1 : centre + radius];
}

/** `counted` is 1 for each row to count. Without it, all rows are. */
function detectionByClass(
  verdicts: ArrayLike<number>,
  dataset: Dataset,
  counted?: Uint8Array,
): ClassDetection[] {
  const tallies = dataset.classNames.map((name) => ({ name, rows: 0, detected: 0 }));
  for (let row = 0; row < dataset.rowCount; row++) {
    if (counted?.[row] === 0) continue;
    const tally = tallies[dataset.classes[row]];
    tally.rows++;
    tally.detected += +(verdicts[row] > 0);
  }
  return tallies
    .filter(({ rows }, index) => index > 0 && rows > 0)
    .map(({ name, rows, detected }) => {
      return {
        name,
        rows,
        detected,
        detectionRate: detected / rows,
        interval: wilsonInterval(detected, rows),
      };
    })
    .sort((a, b) => b.rows - a.rows);
}

function evaluateRows(
  verdicts: ArrayLike<number>,
  dataset: Dataset,
  counted?: Uint8Array,
): Evaluation {
  const counts = confusionMatrix(dataset.labels, verdicts, counted);
  const { truePositives: tp, falsePositives: fp, trueNegatives: tn, falseNegatives: fn } = counts;
  const rows = tp + fp + tn + fn;
  const each = <Figure>(figure: (part: number, whole: number) => Figure) => ({
    accuracy: figure(tp + tn, rows),
    detectionRate: figure(tp, tp + fn),
    falsePositiveRate: figure(fp, fp + tn),
    falseNegativeRate: figure(fn, tp + fn),
    precision: figure(tp, tp + fp),
  });
  const rates = each((part, whole) => part / whole);
  return {
    rows,
    ...counts,
    ...rates,
    balancedErrorRate: (rates.falsePositiveRate + rates.falseNegativeRate) / 2,
    f1: (2 * tp) / (2 * tp + fp + fn),
    mcc: tp + fn > 0 && tn + fp > 0 ? matthewsCorrelation(counts) : NaN,
    intervals: each(wilsonInterval),
    byClass: detectionByClass(verdicts, dataset, counted),
  };
}

/** Like {@link evaluate}, for verdicts or scores that are already computed. Above 0 is an attack. */
export function evaluateVerdicts(
  verdicts: ArrayLike<number>,
  dataset: Dataset,
  options: EvaluationOptions = {},
): Evaluation {
  checkDataset(dataset);
  checkOptions("evaluate", options, ["train"]);
  if (dataset.rowCount === 0) throw new InputError("The dataset has no rows to evaluate on");
  const overall = evaluateRows(verdicts, dataset);
  if (options.train === undefined) return overall;
  return {
    ...overall,
    unseenRows: evaluateRows(verdicts, dataset, findUnseenRows(dataset, options.train)),
  };
}

/**
 * Measures a detector on labelled rows, which should be ones that it was not trained on.
 *
 * @example
 * const { detectionRate, intervals, unseenRows } = evaluate(detector, test, { train });
 */
export function evaluate(
  detector: { predict(table: Table): Uint8Array },
  dataset: Dataset,
  options?: EvaluationOptions,
): Evaluation {
  checkDataset(dataset);
  return evaluateVerdicts(detector.predict(dataset.table), dataset, options);
}
