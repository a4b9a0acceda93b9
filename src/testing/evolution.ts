import fc from "fast-check";
import type { Confusion } from "../detector/metrics/confusion.js";
import { type BitChromosome, bitsFrom } from "../evolution/chromosomes/bits.js";
import { clampGene, type RealBounds, type RealChromosome } from "../evolution/chromosomes/reals.js";
import { checkOptions } from "../internal/errors.js";

/** Whatever a fitness function may return: small numbers that often tie, any double, and NaN. */
export function fitnessArbitrary(): fc.Arbitrary<number> {
  return fc.oneof(
    { weight: 3, arbitrary: fc.integer({ min: -5, max: 5 }) },
    { weight: 2, arbitrary: fc.double() },
    { weight: 1, arbitrary: fc.constantFrom(NaN, Infinity, -Infinity) },
  );
}

/** Confusion matrices with counts up to `maxCount` (default a million). Empty cells are common. */
export function confusionArbitrary(
  options: { readonly maxCount?: number } = {},
): fc.Arbitrary<Confusion> {
  checkOptions("confusionArbitrary", options, ["maxCount"]);
  const { maxCount = 1_000_000 } = options;
  const count = fc.oneof(fc.constant(0), fc.nat(Math.min(maxCount, 10)), fc.nat(maxCount));
  return fc.record(
    { truePositives: count, falsePositives: count, trueNegatives: count, falseNegatives: count },
    { noNullPrototype: true },
  );
}

/** Bit chromosomes of one length. They shrink towards all zeros. */
export function bitsArbitrary(length: number): fc.Arbitrary<BitChromosome> {
  return fc.array(fc.boolean(), { minLength: length, maxLength: length }).map(bitsFrom);
}

/** Real chromosomes within the bounds, and often on them. They shrink towards the lower ones. */
export function realsArbitrary(bounds: RealBounds): fc.Arbitrary<RealChromosome> {
  const { low, high } = bounds;
  // `fc.double` draws evenly from the doubles, nearly all of which are tiny.
  const steps = 2 ** 30;
  const place = fc.oneof(fc.nat(steps), fc.constantFrom(0, steps), fc.nat(steps));
  return fc
    .array(place, { minLength: low.length, maxLength: low.length })
    .map((places) =>
      places.map((step, gene) =>
        clampGene(bounds, gene, low[gene] + (step / steps) * (high[gene] - low[gene])),
      ),
    );
}
