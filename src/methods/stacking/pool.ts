// The first level of a stack: which rows each side sees, and each learner as a job.

import { type Dataset, subsetDataset, withFeaturesOnly } from "../../data/dataset/dataset.js";
import { groupDataset } from "../../data/dataset/split.js";
import type { Detector } from "../../detector/detector.js";
import type { Training } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import { holdOutRows } from "../../fitting/training-rows.js";
import { InputError, showValue } from "../../internal/errors.js";
import { sumOf } from "../../internal/vectors.js";
import { cacheRows } from "../learners/rows.js";
import {
  columnDetector,
  readsSelection,
  type StackLearner,
  type StackTrainer,
  selectFeatures,
} from "./learners.js";

const USUAL_SHARE = 0.2;
/** More held-out rows than this would slow the combiner and teach it nothing. */
const ENOUGH_HELD_OUT = 200_000;
/** With fewer rows, each that is held out is a case that the learners needed to see. */
const FEWEST_ROWS = 30;

/** One learner of a pool. */
interface Job {
  /** What the stack calls it, if not by its kind. */
  readonly label?: string;
  /** Gives the learner, or the training that ends in it. It depends on no other job. */
  open(): Detector | Training;
}

/** A stack's learners, and the rows that none of them is trained on. */
export interface Pool {
  readonly jobs: readonly Job[];
  readonly heldOut: Dataset;
}

/** What {@link createPool} needs. */
export interface PoolSettings {
  readonly learners: readonly StackLearner[];
  /** The columns that trainers may read. */
  readonly features: readonly string[];
  readonly holdOutShare?: number;
  /** Gives learners the data that a version 1 checkpoint's had: equal rows on one side, and every feature. */
  readonly isVersion1?: boolean;
}

/** Whether a value has a detector's methods. */
export function isDetector(value: unknown): value is Detector {
  return typeof Object(value).detect === "function" && typeof Object(value).score === "function";
}

/** The learners' rows and the combiner's, as a stratified sample. */
function splitRows(dataset: Dataset, settings: PoolSettings, random: Random) {
  const { rowCount, labels, classes } = dataset;
  const share = settings.holdOutShare ?? Math.min(USUAL_SHARE, ENOUGH_HELD_OUT / rowCount);
  const groupOf = settings.isVersion1
    ? groupDataset({ ...dataset, features: settings.features }).groupOf
    : classes.map((_, row) => row);
  const narrow = withFeaturesOnly(dataset);
  // Where every attack class is too small to spare a row, the attacks together may not be.
  for (const strata of [classes, Int32Array.from(labels)]) {
    const { fit, validation } = holdOutRows({ groupOf, classes: strata }, share, random);
    const parts = [fit, validation];
    const hasBoth = (rows: Int32Array) => rows.some((row) => labels[row] !== labels[rows[0]]);
    if (rowCount >= FEWEST_ROWS && parts.every(hasBoth)) {
      return parts.map((rows) => subsetDataset(narrow, rows));
    }
  }
  const attacks = sumOf(labels);
  throw new InputError(
    `Too few rows to split for a stack: it needs ${FEWEST_ROWS}, and both classes on each side, but there are ${rowCount - attacks} normal rows and ${attacks} attacks. Train one learner, such as trainBoosting`,
  );
}

function checked(learner: Detector | Training, index: number): Detector | Training {
  if (isDetector(learner) || typeof Object(learner).step === "function") return learner;
  throw new InputError(
    `trainStack: learner ${index + 1} must return a detector or a training, but returned ${showValue(learner)}`,
  );
}

/** Splits the rows and makes a job of each learner. With no trainer, the combiner gets every row. */
export function createPool(dataset: Dataset, settings: PoolSettings, random: Random): Pool {
  const { learners, features } = settings;
  const hasTrainers = learners.some((learner) => typeof learner === "function");
  if (hasTrainers && features.length === 0) {
    throw new InputError(
      'trainStack: every feature is a column of scores, so list only those under "learners"',
    );
  }
  const [fit, heldOut] = hasTrainers
    ? splitRows(dataset, settings, random.fork("split"))
    : [dataset, dataset];
  const shared = cacheRows({ ...fit, features });
  let selected: Dataset | undefined;
  function datasetFor(learner: StackTrainer): Dataset {
    if (settings.isVersion1 || !readsSelection(learner)) return shared;
    selected ??= selectFeatures(shared, random.fork("features").int(2 ** 32));
    return selected;
  }
  const jobs = learners.map((learner, index): Job => {
    if (typeof learner === "string")
      return { label: learner, open: () => columnDetector(learner, fit) };
    if (typeof learner !== "function") return { open: () => learner };
    const seed = random.fork(index).int(2 ** 32);
    return { open: () => checked(learner(datasetFor(learner), { seed }), index) };
  });
  return { jobs, heldOut };
}
