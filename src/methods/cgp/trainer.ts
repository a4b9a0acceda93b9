import type { Dataset } from "../../data/dataset/dataset.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { evolutionStrategy } from "../../evolution/strategy.js";
import type { PopulationState } from "../../evolution/types.js";
import { trainingRows } from "../../fitting/training-rows.js";
import { InputError } from "../../internal/errors.js";
import { type CgpDetector, cgpDetector } from "./detector.js";
import { fitCgpInputs } from "./fit-inputs.js";
import { cgpFitness } from "./fitness.js";
import { type CgpGenotype, cgpShape, randomCgpGenotype } from "./genotype.js";
import { type CgpOptions, parseCgpOptions } from "./options.js";
import { cgpModel } from "./phenotype.js";
import { sampleRows } from "./sample.js";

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
      const rows = sampleRows(trainingRows(fit), settings.maxRows, random);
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
      return {
        ...evolutionStrategy({
          goal: "minimize",
          create: (stream) => randomCgpGenotype(shape, stream),
          mutate,
          fitness: cgpFitness(rows, vocabulary, { cost, parsimony, grading }),
          parents,
          children,
          generations,
          target,
        }),
        finish: ({ best }) => cgpDetector(cgpModel(best.genotype, vocabulary), vocabulary),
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
