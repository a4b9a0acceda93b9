import fc from "fast-check";
import { type BitChromosome, bitsFrom } from "../evolution/chromosomes/bits.js";
import { clampGene, type RealBounds, type RealChromosome } from "../evolution/chromosomes/reals.js";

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
