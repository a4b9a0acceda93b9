import type { Dataset } from "../../data/dataset/dataset.js";
import type { Detector } from "../../detector/detector.js";
import type { Training } from "../../detector/training/training.js";
import type { Seed } from "../../evolution/random/random.js";
import { checkInteger } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import { boostingTraining } from "../learners/boosting.js";
import { extraTreesTraining, forestTraining } from "../learners/forest.js";
import { logisticTraining } from "../learners/logistic.js";
import { networkTraining } from "../learners/network.js";
import type { LearnerOptions } from "../learners/rows.js";

/**
 * Trains a learner from these rows and this seed alone. Any `trainX` will do. Any `xTraining` does
 * better, since the stack can then stop and resume in the middle of it.
 */
export type StackTrainer = (dataset: Dataset, options: { seed: Seed }) => Detector | Training;

/** A trainer, a detector that is already trained, or the name of a column of scores. */
export type StackLearner = StackTrainer | Detector | string;

/** Each learner draws a sample of its own, so together they see more. */
const MAX_ROWS = 150_000;

function preset<Options extends LearnerOptions>(
  family: string,
  training: (dataset: Dataset, options?: Options) => Training,
  options: NoInfer<Options>,
): StackTrainer {
  return identified<StackTrainer>(`${family}(${JSON.stringify(options)})`, (dataset, { seed }) =>
    training(dataset, { ...options, maxRows: MAX_ROWS, seed }),
  );
}

/**
 * The first `count` learners of the default pool. The first five are the paper's five families.
 *
 * @example
 * trainStack(train, { learners: [...defaultStackLearners(5), trainScorecard, "vendor_score"] });
 */
export function defaultStackLearners(count = 10): StackTrainer[] {
  const pool = [
    preset("boosting", boostingTraining, { rounds: 200, maxLeaves: 63, learningRate: 0.1 }),
    preset("extraTrees", extraTreesTraining, { trees: 50 }),
    preset("forest", forestTraining, { trees: 60 }),
    preset("network", networkTraining, {}),
    preset("logistic", logisticTraining, { epochs: 50 }),
    preset("boosting", boostingTraining, { rounds: 150, maxLeaves: 8, learningRate: 0.3 }),
    preset("boosting", boostingTraining, { rounds: 150, maxLeaves: 127, featureShare: 0.5 }),
    preset("boosting", boostingTraining, {}),
    preset("forest", forestTraining, { trees: 30, featureShare: 0.4, minLeafRows: 4 }),
    preset("network", networkTraining, { units: 16 }),
  ];
  checkInteger("count", count, 1, pool.length);
  return pool.slice(0, count);
}
