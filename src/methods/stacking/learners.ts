import type { Dataset } from "../../data/dataset/dataset.js";
import { encodeTable } from "../../data/encoding/encode.js";
import { numericFeature, presenceFeature } from "../../data/encoding/features.js";
import type { Detector } from "../../detector/detector.js";
import { rocCurve } from "../../detector/metrics/curves.js";
import type { Training } from "../../detector/training/training.js";
import type { Seed } from "../../evolution/random/random.js";
import { runSearch } from "../../evolution/run.js";
import { checkInteger, InputError, showValue } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import { sumOf } from "../../internal/vectors.js";
import { boostingTraining } from "../learners/boosting.js";
import { extraTreesTraining, forestTraining } from "../learners/forest.js";
import { logisticTraining } from "../learners/logistic.js";
import { logisticDetector } from "../learners/logistic-detector.js";
import { networkTraining } from "../learners/network.js";
import { cacheRows, type LearnerOptions } from "../learners/rows.js";

/**
 * Trains a learner from these rows and this seed alone. Any `trainX` will do. Any `xTraining` does
 * better, since the stack can then stop and resume in the middle of it.
 */
export type StackTrainer = (dataset: Dataset, options: { seed: Seed }) => Detector | Training;

/** A trainer, a detector that is already trained, or the name of a column of scores. */
export type StackLearner = StackTrainer | Detector | string;

/** Each learner draws a sample of its own, so together they see more. */
const MAX_ROWS = 150_000;

/** Past this many features, the default trees and networks read only those that {@link selectFeatures} keeps. */
const MANY_FEATURES = 100;

function preset<Options extends LearnerOptions>(
  family: string,
  training: (dataset: Dataset, options?: Options) => Training,
  options: NoInfer<Options>,
): StackTrainer {
  const trainer = identified<StackTrainer>(
    `${family}(${JSON.stringify(options)})`,
    (dataset, { seed }) => training(dataset, { ...options, maxRows: MAX_ROWS, seed }),
  );
  // The logistic model is quick, and best where the signal is spread thinly over very many features.
  return Object.assign(trainer, { readsSelection: family !== "logistic" });
}

/** Whether a learner trains on what {@link selectFeatures} keeps. Only default ones do. */
export function readsSelection(learner: StackTrainer): boolean {
  return Object(learner).readsSelection === true;
}

/** Embedded feature selection: a wide dataset with only the features that some shallow boosted trees split on. */
export function selectFeatures(dataset: Dataset, seed: Seed): Dataset {
  if (dataset.features.length <= MANY_FEATURES) return dataset;
  const options = { rounds: 25, maxLeaves: 8, learningRate: 0.3, maxRows: 20_000, seed };
  const used = runSearch(boostingTraining(dataset, options)).features;
  const features = dataset.features.filter((name) => used.includes(name));
  return features.length > 0 ? cacheRows({ ...dataset, features }) : dataset;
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

/**
 * The detector of a column of scores from elsewhere, which may be on any scale and point either way.
 * Its border is where the rows have the fewest errors, and a missing score abstains.
 */
export function columnDetector(name: string, { table, labels }: Dataset): Detector {
  const [values] = encodeTable([numericFeature(name)], table);
  const [gaps] = encodeTable([presenceFeature(name)], table);
  const isGiven = (_: number, row: number) => gaps[row] === 0;
  const given = labels.filter(isGiven);
  const attacks = sumOf(given);
  if (attacks === 0 || attacks === given.length) {
    throw new InputError(
      `The column ${showValue(name)} needs scores for both normal rows and attacks`,
    );
  }
  const { points, area } = rocCurve(given, values.filter(isGiven));
  const direction = area < 0.5 ? -1 : 1;
  let best = { border: points[0].threshold, errors: Infinity };
  // The first point alarms on no row, and the last on all.
  for (let index = 1; index < points.length - 1; index++) {
    const { threshold, detectionRate, falsePositiveRate } = points[index];
    const errors =
      direction * ((given.length - attacks) * falsePositiveRate - attacks * detectionRate);
    if (errors < best.errors)
      best = { border: (threshold + points[index - 1].threshold) / 2, errors };
  }
  return logisticDetector({
    features: [numericFeature(name, best.border)],
    inputs: [{ feature: 0, compressed: false, offset: best.border, factor: 1 }],
    output: { bias: 0, weights: [direction] },
  });
}
