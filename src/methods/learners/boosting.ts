// Gradient boosting of the logistic loss (Friedman, 2001), with Newton steps in the leaves.

import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import type { Detector } from "../../detector/detector.js";
import { parseTrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import { drawCapped } from "../../fitting/sampling.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { attackShare } from "../../fitting/weights.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema, positiveShareSchema } from "../../internal/schemas.js";
import type { TreeTraining } from "./forest.js";
import { TreeBuilder, treeSearch } from "./grow.js";
import { logOddsOf, probabilityOf } from "./log-odds.js";
import { type LearnerOptions, learnerOptionsShape, learnerRows } from "./rows.js";
import { MAX_DEPTH, runningSums, type Tree, VALUE_UNIT } from "./tree.js";
import { treeDetector } from "./tree-detector.js";
import { compactTreeModel } from "./tree-model.js";

/** Options of {@link trainBoosting}. */
export interface BoostingOptions extends LearnerOptions {
  /** The number of trees. Default 100. */
  readonly rounds?: number;
  /** The share of each tree's Newton step that is taken. Default 0.15. */
  readonly learningRate?: number;
  /** Default 31. */
  readonly maxLeaves?: number;
  /** Default 64, which is also the limit. */
  readonly maxDepth?: number;
  /** The penalty on the square of a leaf's output. Default 1. */
  readonly l2?: number;
  /** The share of the features that each tree may use. Default 0.8. */
  readonly featureShare?: number;
  /** The most rows that a tree is fitted on, as a share. 1 turns sampling off. Default 0.3. */
  readonly rowShare?: number;
}

/** Sampling never aims at fewer rows than this. */
const LEAST_SAMPLE = 4096;
const LEAST_LEAF_HESSIAN = 0.01;
/** Splits that lower the summed loss by less than half this only make the model larger. */
const LEAST_GAIN = 0.05;
/** Keeps a row that is confidently wrong from counting for nothing. */
const LEAST_HESSIAN = 1e-6;

/** Each row's label less its probability of attack. */
interface Residuals {
  readonly values: Float64Array;
  /** The weighted mean of their squares. */
  readonly brierScore: number;
}

function residualsOf(
  { labels, weights }: TrainingRows,
  sums: Float64Array,
  { base, scale }: { base: number; scale: number },
  values: Float64Array,
): Residuals {
  let squares = 0;
  let total = 0;
  for (let row = 0; row < values.length; row++) {
    const residual = labels[row] - probabilityOf(base + scale * sums[row]);
    values[row] = residual;
    squares += weights[row] * residual * residual;
    total += weights[row];
  }
  return { values, brierScore: squares / total };
}

/**
 * Includes each row with a chance in proportion to its gradient, and weights it by the inverse, which
 * leaves all sums unbiased (Ibragimov and Gusev, 2019). Most traffic is soon easy, and is skipped.
 */
function includeSample(
  builder: TreeBuilder,
  weights: Float64Array,
  { values }: Residuals,
  sampleSize: number,
  random: Random,
): void {
  const importance = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) {
    importance[row] = weights[row] * Math.max(Math.abs(values[row]), Number.EPSILON);
  }
  const { rows, factors } = drawCapped(importance, sampleSize, random);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const weight = factors[index] * weights[row];
    const size = Math.abs(values[row]);
    // The logistic loss has the negative gradient y − p and the Hessian p(1 − p).
    builder.include(row, weight * values[row], weight * Math.max(size * (1 - size), LEAST_HESSIAN));
  }
}

/** The training of {@link trainBoosting}. A step adds a tree. */
export function boostingTraining(dataset: Dataset, options: BoostingOptions = {}): TreeTraining {
  const share = positiveShareSchema();
  const shape = {
    rounds: z._default(integerSchema(1, limits.trees), 100),
    learningRate: z._default(share, 0.15),
    maxLeaves: z._default(integerSchema(2, limits.leaves), 31),
    maxDepth: z._default(integerSchema(1, MAX_DEPTH), MAX_DEPTH),
    l2: z._default(numberSchema(0), 1),
    featureShare: z._default(numberSchema(0, 1), 0.8),
    rowShare: z._default(share, 0.3),
    ...learnerOptionsShape(),
  };
  const settings = parseTrainerOptions("trainBoosting", shape, options);
  return defineTraining({
    method: "boosting",
    dataset,
    settings,
    extendable: ["rounds"],
    search(fit, preparation) {
      const rows = learnerRows(fit, settings.maxRows, preparation);
      const growth = {
        ...settings,
        minHessian: LEAST_LEAF_HESSIAN,
        minGain: LEAST_GAIN,
        drawFor: "tree",
      } as const;
      const builder = new TreeBuilder(rows, growth);
      const model = {
        features: rows.features,
        binnings: builder.binnings,
        base: logOddsOf(attackShare(rows)),
        scale: settings.learningRate * VALUE_UNIT,
      };
      const sampleSize = Math.max(LEAST_SAMPLE, Math.ceil(settings.rowShare * rows.rowCount));
      const sumsOf = runningSums(builder.binned, rows.rowCount);
      const buffer = new Float64Array(rows.rowCount);
      let latest: { trees: readonly Tree[]; residuals: Residuals } | undefined;
      function residualsAfter(trees: readonly Tree[]): Residuals {
        if (latest?.trees !== trees) {
          latest = { trees, residuals: residualsOf(rows, sumsOf(trees), model, buffer) };
        }
        return latest.residuals;
      }
      return treeSearch(builder, {
        count: settings.rounds,
        include: (trees, random) =>
          includeSample(builder, rows.weights, residualsAfter(trees), sampleSize, random),
        loss: (trees) => residualsAfter(trees).brierScore,
        finish: (trees) => treeDetector("boosting", compactTreeModel({ ...model, trees })),
      });
    },
  });
}

/**
 * Trains gradient-boosted trees: each small tree corrects those before it. The score is the log-odds
 * of an attack.
 *
 * @example
 * const boosted = trainBoosting(train, { rounds: 200, falsePositiveRate: 0.01 });
 */
export function trainBoosting(dataset: Dataset, options: BoostingOptions = {}): Detector {
  return runTraining(boostingTraining(dataset, options), options);
}
