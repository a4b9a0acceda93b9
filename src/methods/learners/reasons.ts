import type { Feature } from "../../data/encoding/features.js";
import type { Reason } from "../../detector/detector.js";
import { categoryText, nameText, numberText } from "../../detector/expression/text.js";

function valueText(feature: Feature, encoded: number): string {
  if (feature.kind === "numeric") return numberText(encoded, 6);
  return encoded < 0 ? "an unseen category" : categoryText(feature, encoded);
}

/** Each feature's part of a row's score, the largest first, and then the part that is no feature's. */
export function featureReasons(
  features: readonly Feature[],
  row: Float64Array,
  points: Float64Array,
  baseline: number,
): Reason[] {
  const reasons = features
    .map((feature, index) => ({
      text: `${nameText(feature.name)} = ${valueText(feature, row[index])}`,
      points: points[index],
    }))
    .filter((reason) => reason.points !== 0)
    .sort((a, b) => Math.abs(b.points) - Math.abs(a.points));
  return [...reasons, { text: "baseline", points: baseline }];
}
