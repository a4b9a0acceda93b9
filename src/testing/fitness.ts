import fc from "fast-check";
import type { Confusion } from "../detector/metrics/confusion.js";

/** Whatever a fitness function may return: small numbers that often tie, any double, and NaN. */
export function fitnessArbitrary(): fc.Arbitrary<number> {
  return fc.oneof(
    { weight: 3, arbitrary: fc.integer({ min: -5, max: 5 }) },
    { weight: 2, arbitrary: fc.double() },
    { weight: 1, arbitrary: fc.constantFrom(NaN, Infinity, -Infinity) },
  );
}

/** Confusion matrices with counts up to `maxCount` (default a million). Empty cells are common. */
export function confusionArbitrary({ maxCount = 1_000_000 } = {}): fc.Arbitrary<Confusion> {
  const count = fc.oneof(fc.constant(0), fc.nat(Math.min(maxCount, 10)), fc.nat(maxCount));
  return fc.record(
    { truePositives: count, falsePositives: count, trueNegatives: count, falseNegatives: count },
    { noNullPrototype: true },
  );
}
