import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import { usualRange } from "../../data/encoding/fit-features.js";
import { classCosts } from "../../detector/metrics/classes.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { thinRows } from "../../fitting/sampling.js";
import { type ScreenOptions, screenFeatures, screenOptionsShape } from "../../fitting/screen.js";
import { trainingRows } from "../../fitting/training-rows.js";
import { InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, maxRowsSchema, numberSchema } from "../../internal/schemas.js";
import {
  type ClassOptions,
  classOptionsShape,
  temperedRows,
  WRONG_NAME_COST,
  withClasses,
} from "../fuzzy/classes.js";
import { MAX_COPIES, type PrototypesDetector, prototypesDetector } from "./detector.js";
import { type PrototypesState, prototypeGrowth } from "./growth.js";
import { axisOf } from "./space.js";

/** Options of {@link trainPrototypes}. */
export interface PrototypesOptions extends TrainerOptions, ClassOptions, ScreenOptions {
  /** Steps of the training. Each adds a prototype to the one that each class has. Default 150. */
  readonly generations?: number;
  /**
   * Above 1, a record is classified as in the paper, by the survivor of this many mutated copies.
   * That is slower and no more accurate. Default 1, or 8 if `mutationSize` is given.
   */
  readonly populationSize?: number;
  /** How far a mutated number may move in its range, and a category's chance to. Default 0.02. */
  readonly mutationSize?: number;
  /** With more distinct rows than this, a weighted sample is fitted. Default 15,000. */
  readonly maxRows?: number;
}

/** {@link trainPrototypes} as a training, to step, run asynchronously or checkpoint. */
export function prototypesTraining(
  dataset: Dataset,
  options: PrototypesOptions = {},
): Training<PrototypesState, PrototypesDetector> {
  const shape = {
    ...classOptionsShape(),
    generations: z._default(integerSchema(0, limits.prototypes - limits.classes - 1), 150),
    populationSize: z._default(
      integerSchema(1, MAX_COPIES),
      options?.mutationSize === undefined ? 1 : 8,
    ),
    mutationSize: z._default(numberSchema(0, 1), 0.02),
    ...screenOptionsShape(),
    maxRows: maxRowsSchema(15_000),
  };
  const settings = parseTrainerOptions("trainPrototypes", shape, options);
  const { classes, costs, generations, populationSize, mutationSize, maxRows, seed } = settings;
  if (populationSize === 1 && options.mutationSize !== undefined) {
    throw new InputError('trainPrototypes: "mutationSize" needs a "populationSize" above 1');
  }
  return defineTraining({
    method: "prototypes",
    dataset,
    settings,
    formerDefaults: { populationSize: 8 },
    extendable: ["generations"],
    search(fit, random) {
      const merged = trainingRows(withClasses(fit, classes));
      const all = settings.screened ? screenFeatures(merged) : merged;
      const rows = thinRows(costs ? all : temperedRows(all), maxRows, random);
      const { features, columns, classNames } = rows;
      const ranges = columns.map((values) => usualRange(values));
      const axes = features.map((feature, at) => axisOf(feature, ranges[at]));
      const search = prototypeGrowth(
        rows,
        axes,
        classCosts(classNames, costs, WRONG_NAME_COST),
        generations,
      );
      return {
        ...search,
        finish(state) {
          const prototypes = search.finish(state).map((row) => ({
            category: classNames[rows.classes[row]],
            values: columns.map((values) => values[row]),
          }));
          const evolution = { populationSize, mutationSize, seed };
          return prototypesDetector({ features, ranges, prototypes, ...evolution });
        },
      };
    },
  });
}

/**
 * The second classifier of Hassan (2013): each class has prototypes, and a record gets the class of
 * the nearest.
 *
 * @example
 * trainPrototypes(train, { seed: 1 }).classify(test.table); // ["normal", "smurf", …]
 */
export function trainPrototypes(
  dataset: Dataset,
  options: PrototypesOptions = {},
): PrototypesDetector {
  return runTraining(prototypesTraining(dataset, options), options);
}
