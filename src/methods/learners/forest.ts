// Random forests (Breiman, 2001) and extremely randomised trees (Geurts, Ernst and Wehenkel, 2006).

import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import type { Detector } from "../../detector/detector.js";
import { parseTrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { type StepwiseState, stepwiseSearch } from "../../evolution/stepwise.js";
import { attackShare } from "../../fitting/totals.js";
import { subsetRows, type TrainingRows } from "../../fitting/training-rows.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema } from "../../internal/schemas.js";
import { spacedIndices } from "../../internal/vectors.js";
import { type Binning, binRows } from "./bins.js";
import { bootstrapper } from "./bootstrap.js";
import { TreeBuilder } from "./grow.js";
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
export type TreeTraining = Training<StepwiseState<{ fit: readonly Tree[] }>, Detector>;

const PROBE_ROWS = 128;

/** A forest's score is its mean vote, from −1 to 1. Before the first tree, it is the mean label. */
function voteScale(trees: number, prior: number): { base: number; scale: number } {
  return trees === 0 ? { base: 2 * prior - 1, scale: 0 } : { base: 0, scale: VALUE_UNIT / trees };
}

/** The Brier score on a few evenly spaced training rows: enough to show progress, and nearly free. */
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
        minMass: settings.minLeafRows - 0.5,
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
      const loss = probeLoss(rows, builder.binnings, prior);
      const scored = (fit: readonly Tree[]) => ({ fit, fitness: loss(fit) });
      return stepwiseSearch<{ fit: readonly Tree[] }, Detector>({
        goal: "minimize",
        generations: settings.trees,
        start: () => scored([]),
        step({ fit: trees }, random) {
          includeRows(builder, rows.labels, sample(random));
          return scored([...trees, builder.grow(random)]);
        },
        finish: ({ fit: trees }) =>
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
