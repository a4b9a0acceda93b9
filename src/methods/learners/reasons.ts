import type { RecordValue } from "../../data/encoding/encode.js";
import type { Feature } from "../../data/encoding/features.js";
import type { Reason } from "../../detector/detector.js";
import { valueText } from "../../detector/expression/text.js";

/** Each field's part of a record's score, the largest first, and then the part that is no field's. */
export function featureReasons(
  features: readonly Feature[],
  values: readonly RecordValue[],
  points: Float64Array,
  baseline: number,
): Reason[] {
  // A field with gaps has two features, its value and its presence, but gives one reason.
  const parts = new Map<string, number>();
  features.forEach(({ name }, index) => {
    const text = valueText(name, values[index]);
    parts.set(text, (parts.get(text) ?? 0) + points[index]);
  });
  const reasons = Array.from(parts, ([text, points]) => ({ text, points }))
    .filter((reason) => reason.points !== 0)
    .sort((a, b) => Math.abs(b.points) - Math.abs(a.points));
  return [...reasons, { text: "baseline", points: baseline }];
}
