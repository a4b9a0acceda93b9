import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import type { Mutation } from "../../evolution/types.js";
import { cgpSingleActiveMutation } from "../cgp/operators.js";
import type { RuleJudge } from "./fitness.js";
import type { Condition, Formula } from "./formula.js";
import { activeInputs, decodeRule, type RuleGenotype, withCondition } from "./genotype.js";

const REWIRE_CHANCE = 0.1;
const DROP_CHANCE = 0.1;

// A refit sees a part of the features, which is quicker and keeps runs from all ending alike.
const FEATURE_SHARE = 0.25;
const FEWEST_FEATURES = 8;
const MOST_FEATURES = 64;

/** Stands in a formula while the condition for its place is chosen. */
const BLANK: Condition = { feature: -1, test: "=", value: 0 };

/** Gives a random input the best condition on a random part of the features. */
export function refitCondition(
  genotype: RuleGenotype,
  judge: RuleJudge,
  random: Random,
): RuleGenotype {
  const width = judge.rows.scales.length;
  const count = Math.min(Math.max(FEATURE_SHARE * width, FEWEST_FEATURES), MOST_FEATURES);
  const features = permutation(width, random).subarray(0, count);
  const input = random.pick(activeInputs(genotype.circuit));
  const formula = decodeRule(withCondition(genotype, input, BLANK)) as Formula;
  return withCondition(genotype, input, judge.bestCondition(formula, BLANK, features));
}

/**
 * May rewire the circuit and may drop a condition, and then refits one. Evolution finds the rule's
 * shape, and is spared guessing among thousands of thresholds.
 */
export function ruleMutation(judge: RuleJudge): Mutation<RuleGenotype> {
  const rewire = cgpSingleActiveMutation();
  return (parent, random) => {
    let child = parent;
    if (random.chance(REWIRE_CHANCE)) child = { ...child, circuit: rewire(child.circuit, random) };
    if (random.chance(DROP_CHANCE)) {
      child = withCondition(child, random.pick(activeInputs(child.circuit)), null);
    }
    return refitCondition(child, judge, random);
  };
}
