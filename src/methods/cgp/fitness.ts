import { type Confusion, rate } from "../../detector/metrics/confusion.js";
import type { Cost } from "../../detector/metrics/costs.js";
import type { FitnessHint } from "../../evolution/strategy.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { labelTotals } from "../../fitting/weights.js";
import { checkOptions, checkRange, InputError, showValue } from "../../internal/errors.js";
import { checkedOperator } from "../../internal/identity.js";
import { ErrorCounter } from "./evaluation/error-counter.js";
import type { CgpGenotype } from "./genotype.js";
import type { CgpVocabulary } from "./inputs.js";

const CACHE_BYTES = 256 * 2 ** 20;

/** The scores above 0 that `grading` looks at, with how many misses a false alarm is worth there. */
const GRADES = [
  { level: 1, falseAlarmPrice: 10 },
  { level: 2, falseAlarmPrice: 100 },
];

/** Options of {@link cgpFitness}. */
export interface CgpFitnessOptions {
  /** The cost of the verdicts. */
  readonly cost: Cost;
  /** What each active node adds. Default 0. */
  readonly parsimony?: number;
  /**
   * The weight of a second cost, which asks that scores above 1 and above 2 be ever surer signs of an
   * attack. It gives a false-positive budget thresholds to choose from. Default 0.
   */
  readonly grading?: number;
  /** The most memory to spend on remembered values. It affects speed alone. Default 256 MiB. */
  readonly cacheBytes?: number;
}

function confusionOf(errors: Float64Array, normals: number, attacks: number): Confusion {
  return {
    truePositives: attacks - errors[1],
    falsePositives: errors[0],
    trueNegatives: normals - errors[0],
    falseNegatives: errors[1],
  };
}

/**
 * Makes the function that counts a genotype's verdicts on the rows, for a fitness of your own.
 *
 * @example
 * const confusion = cgpConfusion(rows, vocabulary);
 * const objectives = (rule) => [balancedErrorRate(confusion(rule)), activeCgpNodes(rule).length];
 */
export function cgpConfusion(
  rows: TrainingRows,
  vocabulary: CgpVocabulary,
): (genotype: CgpGenotype) => Confusion {
  const [normals, attacks] = labelTotals(rows);
  const counter = new ErrorCounter(
    rows,
    vocabulary,
    { levels: [0], fitness: () => 0 },
    CACHE_BYTES,
  );
  return (genotype) => confusionOf(counter.errorsOf(genotype), normals, attacks);
}

/**
 * Makes the fitness of rules on these rows, to be minimised. Given a hint, it computes only what a
 * child does not share with its parent and, if the cost is monotone, stops once the child has lost.
 */
export function cgpFitness(
  rows: TrainingRows,
  vocabulary: CgpVocabulary,
  options: CgpFitnessOptions,
): (genotype: CgpGenotype, hint?: FitnessHint<CgpGenotype>) => number {
  checkOptions("cgpFitness", options, ["cost", "parsimony", "grading", "cacheBytes"]);
  const { parsimony = 0, grading = 0, cacheBytes = CACHE_BYTES } = options;
  const cost = checkedOperator("cost", options.cost);
  for (const [name, value] of Object.entries({ parsimony, grading, cacheBytes })) {
    checkRange(name, value, 0, Number.MAX_VALUE);
  }
  const [normals, attacks] = labelTotals(rows);
  const grades = grading > 0 ? GRADES : [];
  function fitness(errors: Float64Array, activeNodes: number): number {
    const verdicts = cost(confusionOf(errors, normals, attacks));
    if (typeof verdicts !== "number") {
      throw new InputError(`cost must return a number, but returned ${showValue(verdicts)}`);
    }
    let ungraded = 0;
    for (let grade = 0; grade < grades.length; grade++) {
      const falseAlarms = grades[grade].falseAlarmPrice * rate(errors[2 * grade + 2], normals);
      ungraded += falseAlarms + rate(errors[2 * grade + 3], attacks);
    }
    return verdicts + grading * ungraded + parsimony * activeNodes;
  }
  const levels = [0, ...grades.map(({ level }) => level)];
  const counter = new ErrorCounter(rows, vocabulary, { levels, fitness }, cacheBytes);
  return (genotype, hint) =>
    counter.fitnessOf(
      genotype,
      hint?.parent.genotype ?? genotype,
      hint && cost.monotone ? hint.bound : Infinity,
    );
}
