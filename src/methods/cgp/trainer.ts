import type { Dataset } from "../../data/dataset/dataset.js";
import { withTwoClasses } from "../../data/dataset/labels.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { bestFirst } from "../../evolution/fitness.js";
import { type Random, restoreRandom } from "../../evolution/random/random.js";
import { evolutionStrategy } from "../../evolution/strategy.js";
import type { PopulationState } from "../../evolution/types.js";
import { thinRows } from "../../fitting/sampling.js";
import { type TrainingRows, trainingRows } from "../../fitting/training-rows.js";
import { InputError } from "../../internal/errors.js";
import { type CgpDetector, cgpDetector } from "./detector.js";
import { fitCgpInputs } from "./fit-inputs.js";
import { cgpFitness } from "./fitness.js";
import { type CgpGenotype, cgpShape, randomCgpGenotype } from "./genotype.js";
import { type CgpOptions, parseCgpOptions } from "./options.js";
import { cgpModel } from "./phenotype.js";

/** Weights are whole multiples of this power of two, so that their sums are exact in any order. */
const WEIGHT_UNIT = 2 ** -10;

/** A stored rule whose fitness has risen by less than this is as good as it was. */
const SLIGHT_LOSS = 0.005;

/** About `maxRows` rows at most, shared evenly between the labels and weighted to stand for all. */
export function balancedSample(rows: TrainingRows, maxRows: number, random: Random): TrainingRows {
  if (rows.rowCount <= maxRows) return rows;
  const sample = thinRows(withTwoClasses(rows), maxRows, random);
  const weights = sample.weights.map((weight) => Math.round(weight / WEIGHT_UNIT) * WEIGHT_UNIT);
  return { ...sample, weights };
}

/** The search behind {@link trainCgp}, to step through, checkpoint or spread over islands. */
export function cgpTraining(
  dataset: Dataset,
  options: CgpOptions = {},
): Training<PopulationState<CgpGenotype>, CgpDetector> {
  const settings = parseCgpOptions(options);
  const { functions, thresholds, categories, constants, cost, parsimony, grading } = settings;
  const { columns, levelsBack, outputs, generations, target, parents, children, mutate } = settings;
  return defineTraining({
    method: "cgp",
    dataset,
    settings,
    extendable: ["generations", "target"],
    search(fit, random) {
      const rows = balancedSample(trainingRows(fit), settings.maxRows, random);
      const inputs = fitCgpInputs(rows, { thresholds, categories, constants });
      if (inputs.every(({ kind }) => kind === "constant")) {
        throw new InputError(
          'trainCgp: no feature is numeric, and "categories" is 0, so a rule has nothing to read',
        );
      }
      const vocabulary = { features: rows.features, inputs, functions };
      const arities = functions.map(({ arity }) => arity);
      const shape = cgpShape({
        inputs: inputs.length,
        arities,
        columns,
        rows: settings.rows,
        levelsBack,
        outputs,
      });
      const fitness = cgpFitness(rows, vocabulary, { cost, parsimony, grading });
      const search = evolutionStrategy({
        goal: "minimize",
        create: (stream) => randomCgpGenotype(shape, stream),
        mutate,
        fitness,
        parents,
        children,
        generations,
        target,
      });
      return {
        ...search,
        finish: ({ best }) => cgpDetector(cgpModel(best.genotype, vocabulary), vocabulary),
        // Genes are addresses among fitted inputs, and rounding can move a threshold of no gain. A
        // rule that this has harmed gets all its generations again.
        migrate(state: PopulationState<CgpGenotype>) {
          if (state.best.genotype.shape.inputs !== inputs.length)
            return search.start(restoreRandom(state.random));
          const population = state.population
            .map(({ genotype }) => ({ genotype, fitness: fitness(genotype) }))
            .sort(bestFirst("minimize"));
          const [best] = population;
          const restart = best.fitness > state.bestFitness + SLIGHT_LOSS && {
            generation: 0,
            improvedAt: 0,
          };
          return { ...state, population, best, bestFitness: best.fitness, ...restart };
        },
      };
    },
  });
}

/**
 * Evolves one detection rule by Cartesian genetic programming.
 *
 * @example
 * console.log(trainCgp(train, { seed: 1 }).describe());
 */
export function trainCgp(dataset: Dataset, options: CgpOptions = {}): CgpDetector {
  return runTraining(cgpTraining(dataset, options), options);
}
