import type { Dataset } from "../../data/dataset/dataset.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import type { PopulationState } from "../../evolution/types.js";
import type { RulesDetector } from "../../rules/detector.js";
import { measureRules } from "../../rules/measure.js";
import { aimOf, withinBudget } from "./budget.js";
import { signatureFitness } from "./fitness.js";
import { type FrontPoint, frontOf, smallestAsGood, tidySets } from "./front.js";
import type { SignatureSet } from "./genotype.js";
import { parseSignaturesOptions, type SignaturesOptions } from "./options.js";
import { prepareProblem } from "./problem.js";
import { signatureSearch } from "./search.js";

/** A trained set of `alert` rules. */
export interface SignaturesDetector extends RulesDetector {
  /** The best set of each size that beats all smaller ones, the smallest first. It is not saved. */
  readonly front: readonly FrontPoint[];
}

/** The search behind {@link trainSignatures}, to step through, checkpoint or spread over islands. */
export function signaturesTraining(
  dataset: Dataset,
  options: SignaturesOptions = {},
): Training<PopulationState<SignatureSet>, SignaturesDetector> {
  const settings = parseSignaturesOptions(options);
  const { totalConditions, fitness = signatureFitness } = settings;
  return defineTraining({
    method: "signatures",
    dataset,
    settings,
    extendable: ["generations"],
    search(fit, random, budget) {
      const falsePositiveRate = budget && aimOf(budget);
      const problem = prepareProblem(fit, { ...settings, falsePositiveRate }, random);
      return {
        ...signatureSearch(problem, settings),
        finish({ population }) {
          const tidied = tidySets(population, problem);
          const sets = budget ? withinBudget(tidied, problem, budget) : tidied;
          const front = frontOf(sets, problem, fitness(problem));
          const chosen = totalConditions ? front[front.length - 1] : smallestAsGood(front, problem);
          return { ...measureRules(chosen.detector, dataset), front };
        },
      };
    },
  });
}

/**
 * Evolves a small set of rules that each stand alone: if one holds, the row is an attack. It returns
 * the smallest set that is as good as the best within sampling error or, given `totalConditions`, the
 * best set within that size.
 *
 * @example
 * const detector = trainSignatures(train, { falsePositiveRate: 0.001 });
 * console.log(printRules(detector));
 */
export function trainSignatures(
  dataset: Dataset,
  options: SignaturesOptions = {},
): SignaturesDetector {
  return runTraining(signaturesTraining(dataset, options), options);
}
