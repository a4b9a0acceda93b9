// Arbitraries of the methods' genotypes.
import fc from "fast-check";
import { createRandom } from "../evolution/random/random.js";
import {
  type CgpGenotype,
  type CgpShape,
  cgpShape,
  randomCgpGenotype,
} from "../methods/cgp/genotype.js";
import { type Centers, type Points, subsetPoints } from "../methods/clusters/points.js";
import type { FuzzyChromosome, FuzzyVocabulary } from "../methods/fuzzy/chromosome.js";
import { emptyScorecardGenotype, type ScorecardGenotype } from "../methods/scorecard/genotype.js";
import type { Formula } from "../rules/formula.js";

/** Small grids, with any number of rows, levels back and outputs, and arities from 0 to 3. */
export function cgpShapeArbitrary(): fc.Arbitrary<CgpShape> {
  const upTo = (max: number) => fc.integer({ min: 1, max });
  const arities = fc.array(fc.nat(3), { minLength: 1, maxLength: 5 });
  const sizes = {
    inputs: upTo(5),
    rows: upTo(3),
    columns: upTo(12),
    levelsBack: upTo(12),
    outputs: upTo(3),
  };
  return fc.record({ ...sizes, arities }).map(cgpShape);
}

/** Valid genotypes of one shape or, by default, of any small one. */
export function cgpGenotypeArbitrary(shape?: CgpShape): fc.Arbitrary<CgpGenotype> {
  return fc
    .tuple(shape ? fc.constant(shape) : cgpShapeArbitrary(), fc.nat())
    .map(([grid, seed]) => randomCgpGenotype(grid, createRandom(seed)));
}

/** Genotypes of a scorecard's rule whose `inputs` hold some of `conditions`. They shrink towards none. */
export function scorecardGenotypeArbitrary(
  conditions: readonly Formula[],
  inputs = 7,
): fc.Arbitrary<ScorecardGenotype> {
  const slots = fc.array(fc.constantFrom(null, ...conditions), {
    minLength: inputs,
    maxLength: inputs,
  });
  return fc.tuple(fc.nat(), slots).map(([seed, chosen]) => ({
    ...emptyScorecardGenotype(inputs, createRandom(seed)),
    conditions: chosen,
  }));
}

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

/** Centre vectors whose centres lie on the given points, sometimes several on one. */
export function centersArbitrary(points: Points, clusters: number): fc.Arbitrary<Centers> {
  return fc
    .array(fc.nat(points.rowCount - 1), { minLength: clusters, maxLength: clusters })
    .map((rows) => subsetPoints(points, rows).values);
}
