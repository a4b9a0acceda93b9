// Random forests (Breiman, 2001) and extremely randomised trees (Geurts, Ernst and Wehenkel, 2006).

import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import type { Detector } from "../../detector/detector.js";
import { parseTrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import { subsetRows, type TrainingRows } from "../../fitting/training-rows.js";
import { attackShare } from "../../fitting/weights.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema } from "../../internal/schemas.js";
import { spacedIndices } from "../../internal/vectors.js";
import { type Binning, binRows } from "./binning.js";
import { TreeBuilder, type TreesState, treeSearch } from "./grow.js";
import { type LearnerOptions, learnerOptionsShape, learnerRows } from "./rows.js";
import { MAX_DEPTH, runningSums, type Tree, VALUE_UNIT } from "./tree.js";
import { treeDetector } from "./tree-detector.js";
import { compactTreeModel } from "./tree-model.js";

/** Options of {@link trainForest} and {@link trainExtraTrees}. */
export interface ForestOptions extends LearnerOptions {
  /** Default 100. */
  readonly trees?: number;
  /** The share of the n features that a split chooses from. Default 1/√n, and 2/√n for extra trees. */
  readonly featureShare?: number;
  /** The most leaves of a tree. The splits that gain most are made first. Default 4,096. */
  readonly maxLeaves?: number;
  /** Default 64, which is also the limit. */
  readonly maxDepth?: number;
  /** The fewest rows in a leaf. Default 1. */
  readonly minLeafRows?: number;
}

/** A training in which each step adds a tree. */
export type TreeTraining = Training<TreesState, Detector>;

const PROBE_ROWS = 128;

/** A forest's score is its mean vote, from −1 to 1. Before the first tree, it is the mean label. */
function voteScale(trees: number, prior: number): { base: number; scale: number } {
  return trees === 0 ? { base: 2 * prior - 1, scale: 0 } : { base: 0, scale: VALUE_UNIT / trees };
}

/** The Brier score on a few training rows: enough to show progress, and nearly free. */
function probeLoss(rows: TrainingRows, binnings: readonly Binning[], prior: number) {
  const length = Math.min(PROBE_ROWS, rows.rowCount);
  const { columns, labels } = subsetRows(rows, spacedIndices(rows.rowCount, length));
  const sumsOf = runningSums(binRows(binnings, columns, length), length);
  return (trees: readonly Tree[]) => {
    const { base, scale } = voteScale(trees.length, prior);
    const errors = sumsOf(trees).map((sum, row) => (1 + base + scale * sum) / 2 - labels[row]);
    return errors.reduce((total, error) => total + error * error, 0) / length;
  };
}

/** A row with this many copies is in every bootstrap sample, about that many times. */
const MANY_COPIES = 16;
const QUANTILES = 256;

/** For each whole mean under `MANY_COPIES`, evenly spaced quantiles of the Poisson distribution. */
function poissonQuantiles(): Uint8Array {
  return new Uint8Array(MANY_COPIES * QUANTILES).map((_, at) => {
    const mean = Math.floor(at / QUANTILES);
    let chance = Math.exp(-mean);
    let times = 0;
    for (let left = ((at % QUANTILES) + 0.5) / QUANTILES - chance; left > 0; left -= chance) {
      chance *= mean / ++times;
    }
    return times;
  });
}

/**
 * Makes a function that draws a bootstrap sample of rows with these weights, and says how often each
 * is in it. The array that it returns is reused.
 */
export function bootstrapper(weights: Float64Array): (random: Random) => Float64Array {
  const quantiles = poissonQuantiles();
  const drawn = weights.slice();
  return (random) => {
    // One random number has a byte for each of four rows.
    for (let row = 0, bytes = 0; row < weights.length; row++, bytes >>= 8) {
      if (row % 4 === 0) bytes = random.int(2 ** 32) | 0;
      const copies = Math.ceil(weights[row]);
      if (copies >= MANY_COPIES) continue;
      drawn[row] = (quantiles[copies * QUANTILES + (bytes & 255)] * weights[row]) / copies;
    }
    return drawn;
  };
}

function includeRows(builder: TreeBuilder, labels: Uint8Array, copies: Float64Array): void {
  for (let row = 0; row < copies.length; row++) {
    builder.include(row, (2 * labels[row] - 1) * copies[row], copies[row]);
  }
}

function votingTraining(
  family: "forest" | "extraTrees",
  dataset: Dataset,
  options: ForestOptions,
): TreeTraining {
  const isExtra = family === "extraTrees";
  const shape = {
    trees: z._default(integerSchema(1, limits.trees), 100),
    featureShare: z.optional(numberSchema(0, 1)),
    maxLeaves: z._default(integerSchema(2, limits.leaves), 4096),
    maxDepth: z._default(integerSchema(1, MAX_DEPTH), MAX_DEPTH),
    minLeafRows: z._default(integerSchema(1), 1),
    ...learnerOptionsShape(),
  };
  const settings = parseTrainerOptions(isExtra ? "trainExtraTrees" : "trainForest", shape, options);
  return defineTraining({
    method: family,
    dataset,
    settings,
    extendable: ["trees"],
    search(fit, preparation) {
      const rows = learnerRows(fit, settings.maxRows, preparation);
      const builder = new TreeBuilder(rows, {
        maxLeaves: settings.maxLeaves,
        maxDepth: settings.maxDepth,
        // Half a row less, since the weights of sampled rows do not add up exactly.
        minHessian: settings.minLeafRows - 0.5,
        // A smaller gain is rounding.
        minGain: 1e-9,
        l2: 0,
        featureShare:
          settings.featureShare ?? Math.min(1, (isExtra ? 2 : 1) / Math.sqrt(rows.features.length)),
        drawFor: "node",
        randomCuts: isExtra,
      });
      const model = { features: rows.features, binnings: builder.binnings };
      const prior = attackShare(rows);
      const sample = isExtra ? () => rows.weights : bootstrapper(rows.weights);
      return treeSearch(builder, {
        count: settings.trees,
        include: (_, random) => includeRows(builder, rows.labels, sample(random)),
        loss: probeLoss(rows, builder.binnings, prior),
        finish: (trees) =>
          treeDetector(
            family,
            compactTreeModel({ ...model, trees, ...voteScale(trees.length, prior) }),
          ),
      });
    },
  });
}

/** The training of {@link trainForest}. A step adds a tree. */
export function forestTraining(dataset: Dataset, options: ForestOptions = {}): TreeTraining {
  return votingTraining("forest", dataset, options);
}

/**
 * Trains a random forest: deep trees, each on a bootstrap sample, whose splits are the best among a
 * few random features. The score is the trees' mean vote, from −1 to 1.
 *
 * @example
 * const forest = trainForest(train, { trees: 100, seed: 1 });
 */
export function trainForest(dataset: Dataset, options: ForestOptions = {}): Detector {
  return runTraining(forestTraining(dataset, options), options);
}

/** The training of {@link trainExtraTrees}. A step adds a tree. */
export function extraTreesTraining(dataset: Dataset, options: ForestOptions = {}): TreeTraining {
  return votingTraining("extraTrees", dataset, options);
}

/**
 * Trains extremely randomised trees: like {@link trainForest}, but every tree sees all rows, and each
 * feature offers one random cut. The borders are smoother, and the trees are larger.
 */
export function trainExtraTrees(dataset: Dataset, options: ForestOptions = {}): Detector {
  return runTraining(extraTreesTraining(dataset, options), options);
}
