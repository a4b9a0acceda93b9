import fc from "fast-check";
import type { FuzzyChromosome, FuzzyVocabulary } from "../methods/fuzzy/chromosome.js";

/** Rule chromosomes of `genes` genes over a vocabulary. They shrink towards one plain condition. */
export function fuzzyChromosomeArbitrary(
  vocabulary: FuzzyVocabulary,
  genes: number,
): fc.Arbitrary<FuzzyChromosome> {
  const gene = fc.record(
    {
      word: fc.nat(vocabulary.words.length - 1),
      negated: fc.boolean(),
      or: fc.boolean(),
      active: fc.boolean(),
    },
    { noNullPrototype: true },
  );
  return fc.array(gene, { minLength: genes, maxLength: genes });
}
