import { InputError } from "../../internal/errors.js";

/** Counts of a detector's verdicts. An attack is a positive. */
export interface Confusion {
  readonly truePositives: number;
  readonly falsePositives: number;
  readonly trueNegatives: number;
  readonly falseNegatives: number;
}

/** Throws unless there is one result for each label. */
export function checkSameLength(labels: ArrayLike<unknown>, results: ArrayLike<unknown>): void {
  if (labels.length === results.length) return;
  throw new InputError(`There are ${labels.length} labels but ${results.length} results`);
}

/** Counts verdicts against labels. In both, a value above 0 is an attack, so scores will do. */
export function confusionMatrix(
  labels: ArrayLike<number>,
  verdicts: ArrayLike<number>,
  weights?: ArrayLike<number>,
): Confusion {
  checkSameLength(labels, verdicts);
  const counts = new Float64Array(4);
  for (let row = 0; row < labels.length; row++) {
    if (Number.isNaN(verdicts[row])) throw new InputError(`The verdict on row ${row + 1} is NaN`);
    counts[2 * +(labels[row] > 0) + +(verdicts[row] > 0)] += weights ? weights[row] : 1;
  }
  const [trueNegatives, falsePositives, falseNegatives, truePositives] = counts;
  return { truePositives, falsePositives, trueNegatives, falseNegatives };
}

/** `part / whole`. It is 0 over no rows, so that a fitness stays finite. `evaluate` reports NaN there. */
export function rate(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

/** The share of attacks that alarm: TP / (TP + FN). Also called recall or sensitivity. */
export function detectionRate({ truePositives, falseNegatives }: Confusion): number {
  return rate(truePositives, truePositives + falseNegatives);
}

/** The share of normal rows that alarm: FP / (FP + TN). */
export function falsePositiveRate({ falsePositives, trueNegatives }: Confusion): number {
  return rate(falsePositives, falsePositives + trueNegatives);
}

/** The share of attacks that are missed: FN / (TP + FN). */
export function falseNegativeRate({ truePositives, falseNegatives }: Confusion): number {
  return rate(falseNegatives, truePositives + falseNegatives);
}

/**
 * The mean of the two error rates. Alyasiri et al. (2018) call this the "false alarm rate", FAR;
 * it is not the {@link falsePositiveRate}.
 */
export function balancedErrorRate(confusion: Confusion): number {
  return (falsePositiveRate(confusion) + falseNegativeRate(confusion)) / 2;
}

/** The share of all rows with the right verdict. */
export function accuracy(confusion: Confusion): number {
  const right = confusion.truePositives + confusion.trueNegatives;
  return rate(right, right + confusion.falsePositives + confusion.falseNegatives);
}

/** The share of alarms that are attacks: TP / (TP + FP). */
export function precision({ truePositives, falsePositives }: Confusion): number {
  return rate(truePositives, truePositives + falsePositives);
}

/** The harmonic mean of precision and detection rate. */
export function f1Score({ truePositives, falsePositives, falseNegatives }: Confusion): number {
  return rate(2 * truePositives, 2 * truePositives + falsePositives + falseNegatives);
}

/** The Matthews correlation coefficient, MCC: 1 is perfect, and 0 is no better than chance. */
export function matthewsCorrelation(confusion: Confusion): number {
  const {
    truePositives: tp,
    falsePositives: fp,
    trueNegatives: tn,
    falseNegatives: fn,
  } = confusion;
  return rate(tp * tn - fp * fn, Math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)));
}
