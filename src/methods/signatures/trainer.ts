import type { Dataset } from "../../data/dataset/dataset.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { selectAndVary } from "../../evolution/breeding.js";
import { geneticAlgorithm } from "../../evolution/genetic.js";
import { tournamentSelection } from "../../evolution/selection.js";
import type { PopulationState } from "../../evolution/types.js";
import type { RulesDetector } from "../../rules/detector.js";
import { measureRules } from "../../rules/measure.js";
import { signatureFitness } from "./fitness.js";
import { bestOfEachSize, type FrontPoint, frontOf, smallestAsGood } from "./front.js";
import type { SignatureSet } from "./genotype.js";
import { grownSignatureSet, ruleCrossover, signatureMutation } from "./operators.js";
import { parseSignaturesOptions, type SignaturesOptions, usualGenerations } from "./options.js";
import { signatureProblem } from "./problem.js";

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
  const { seed: _, generations, mutate, crossover, fitness: scorer, ...bounds } = settings;
  return defineTraining({
    method: "signatures",
    dataset,
    settings,
    extendable: ["generations"],
    search(fit, random, budget) {
      // Aim at the rate that the held-out rows will let pass, which is below the budget.
      const falsePositiveRate = budget && (budget.allowedAlarms + 0.5) / budget.heldOut.rowCount;
      const problem = signatureProblem(fit, { ...bounds, falsePositiveRate }, random);
      const fitness = (scorer ?? signatureFitness)(problem);
      return {
        ...geneticAlgorithm({
          goal: "minimize",
          populationSize: 8,
          create: grownSignatureSet(problem),
          breed: selectAndVary({
            select: tournamentSelection({ size: 5, independent: true }),
            crossover: (crossover ?? ruleCrossover)(problem),
            crossoverRate: 0.7,
            mutate: (mutate ?? signatureMutation)(problem),
            children: 8,
          }),
          replace: bestOfEachSize(),
          fitness,
          generations: generations ?? usualGenerations(problem),
        }),
        finish({ population }) {
          const front = frontOf(population, problem, fitness, budget);
          const isSizeGiven = bounds.totalConditions !== undefined;
          const { detector } = isSizeGiven
            ? front[front.length - 1]
            : smallestAsGood(front, problem);
          return { ...measureRules(detector, dataset), front };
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
