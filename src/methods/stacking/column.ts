import type { Dataset } from "../../data/dataset/dataset.js";
import { encodeTable } from "../../data/encoding/encode.js";
import { numericFeature, presenceFeature } from "../../data/encoding/features.js";
import type { Detector } from "../../detector/detector.js";
import { rocCurve } from "../../detector/metrics/curves.js";
import { InputError, showValue } from "../../internal/errors.js";
import { sumOf } from "../../internal/vectors.js";
import { logisticDetector } from "../learners/logistic-detector.js";

/**
 * The detector of a column of scores from elsewhere, which may be on any scale and point either way.
 * Its border is where the rows have the fewest errors, and a missing score abstains.
 */
export function columnDetector(name: string, { table, labels }: Dataset): Detector {
  const [values] = encodeTable([numericFeature(name)], table);
  const [gaps] = encodeTable([presenceFeature(name)], table);
  const isGiven = (_: number, row: number) => gaps[row] === 0;
  const given = labels.filter(isGiven);
  const attacks = sumOf(given);
  if (attacks === 0 || attacks === given.length) {
    throw new InputError(
      `The column ${showValue(name)} needs scores for both normal rows and attacks`,
    );
  }
  const { points, area } = rocCurve(given, values.filter(isGiven));
  const direction = area < 0.5 ? -1 : 1;
  let best = { border: points[0].threshold, errors: Infinity };
  // The first point alarms on no row, and the last on all.
  for (let index = 1; index < points.length - 1; index++) {
    const { threshold, detectionRate, falsePositiveRate } = points[index];
    const errors =
      direction * ((given.length - attacks) * falsePositiveRate - attacks * detectionRate);
    if (errors < best.errors)
      best = { border: (threshold + points[index - 1].threshold) / 2, errors };
  }
  return logisticDetector({
    features: [numericFeature(name, best.border)],
    inputs: [{ feature: 0, compressed: false, offset: best.border, factor: 1 }],
    output: { bias: 0, weights: [direction] },
  });
}
