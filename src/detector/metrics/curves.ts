import { InputError } from "../../internal/errors.js";
import { checkSameLength, rate } from "./confusion.js";

/** What a detector does when it alarms on every score above `threshold`. */
export interface OperatingPoint {
  readonly threshold: number;
  readonly detectionRate: number;
  readonly falsePositiveRate: number;
  /** 1 where nothing alarms. */
  readonly precision: number;
}

/** Operating points from no alarms to all, and the area under them. */
export interface Curve {
  readonly points: readonly OperatingPoint[];
  readonly area: number;
}

function sortedScores(labels: ArrayLike<number>, scores: Float64Array, attack: boolean) {
  const sorted = scores.filter((_, row) => labels[row] > 0 === attack).sort();
  if (sorted.length > 0) return sorted;
  throw new InputError(
    `A curve needs both classes, but no row is ${attack ? "an attack" : "normal"}`,
  );
}

/** One point for each distinct score, since no threshold can part tied rows. */
function operatingPoints(labels: ArrayLike<number>, scores: ArrayLike<number>): OperatingPoint[] {
  checkSameLength(labels, scores);
  const all = Float64Array.from(scores);
  const bad = all.findIndex((score) => !Number.isFinite(score));
  if (bad >= 0) throw new InputError(`The score of row ${bad + 1} is ${all[bad]}`);
  const attacks = sortedScores(labels, all, true);
  const normals = sortedScores(labels, all, false);
  const points: OperatingPoint[] = [];
  let [missed, passed] = [attacks.length, normals.length];
  for (;;) {
    const threshold = Math.max(attacks[missed - 1] ?? -Infinity, normals[passed - 1] ?? -Infinity);
    const [caught, falseAlarms] = [attacks.length - missed, normals.length - passed];
    points.push({
      threshold,
      detectionRate: caught / attacks.length,
      falsePositiveRate: falseAlarms / normals.length,
      precision: points.length === 0 ? 1 : rate(caught, caught + falseAlarms),
    });
    if (threshold === -Infinity) return points;
    while (missed > 0 && attacks[missed - 1] === threshold) missed--;
    while (passed > 0 && normals[passed - 1] === threshold) passed--;
  }
}

function curve(
  points: OperatingPoint[],
  slice: (previous: OperatingPoint, point: OperatingPoint) => number,
): Curve {
  let area = 0;
  for (let index = 1; index < points.length; index++)
    area += slice(points[index - 1], points[index]);
  return { points, area };
}

/** Detection rate against false-positive rate. The area is the chance that an attack outscores a normal row. */
export function rocCurve(labels: ArrayLike<number>, scores: ArrayLike<number>): Curve {
  return curve(
    operatingPoints(labels, scores),
    (a, b) =>
      ((b.falsePositiveRate - a.falsePositiveRate) * (a.detectionRate + b.detectionRate)) / 2,
  );
}

/** Precision against detection rate. The area is the average precision: steps, since trapezoids flatter. */
export function precisionRecallCurve(labels: ArrayLike<number>, scores: ArrayLike<number>): Curve {
  return curve(
    operatingPoints(labels, scores),
    (a, b) => (b.detectionRate - a.detectionRate) * b.precision,
  );
}

/** The highest detection rate on a curve with at most that false-positive rate. */
export function detectionRateAt({ points }: Curve, falsePositiveRate: number): number {
  return points.reduce(
    (best, point) => (point.falsePositiveRate <= falsePositiveRate ? point.detectionRate : best),
    0,
  );
}
