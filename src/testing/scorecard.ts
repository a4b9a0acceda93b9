import fc from "fast-check";
import { createRandom } from "../evolution/random/random.js";
import { emptyScorecardGenotype, type ScorecardGenotype } from "../methods/scorecard/genotype.js";
import type { Formula } from "../rules/formula.js";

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
