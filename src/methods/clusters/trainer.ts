// Ye and Han (2013): PCA, c-means on subsets, a GA over their centres, a last c-means, and labels.

import type { Dataset } from "../../data/dataset/dataset.js";
import { inputColumn } from "../../data/encoding/inputs.js";
import { type PrincipalAxes, projectColumns } from "../../data/encoding/pca.js";
import { principalAxes } from "../../data/encoding/pca-fit.js";
import {
  type Confusion,
  detectionRate,
  falseNegativeRate,
  falsePositiveRate,
} from "../../detector/metrics/confusion.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import { fittest } from "../../evolution/replacement.js";
import type { PopulationState } from "../../evolution/types.js";
import { drawRows } from "../../fitting/sampling.js";
import { screenFeatures } from "../../fitting/screen.js";
import {
  subsetRows,
  type TrainingRows,
  trainingRows,
  withFeatures,
} from "../../fitting/training-rows.js";
import { attackShare, labelTotals, stakeFactors, temperedWeights } from "../../fitting/weights.js";
import { sumOf } from "../../internal/vectors.js";
import { checkClusterCount, runCMeans } from "./c-means.js";
import { type ClustersDetector, clustersDetector, type LabelledCluster } from "./detector.js";
import { evolveCenters } from "./genetic.js";
import { cMeansObjective, nearestCenters } from "./iteration.js";
import { type ClustersOptions, parseClustersOptions } from "./options.js";
import {
  type Centers,
  joinCenters,
  type Points,
  pointsFromColumns,
  splitCenters,
} from "./points.js";
import { rounded, spaceInputs, varies, winsorized } from "./space.js";

const DEFAULT_CLUSTERS = 48;
const DEFAULT_COMPONENTS = 12;
/** When `balanced`, the power to which rare attacks are weighted up in a cluster's vote. */
const RARE_ATTACK_LIFT = 0.5;
/**
 * With numbers from 0 to 1, a change of category outweighs them, and clusters split by categories.
 * Rare attacks cannot fill a cluster for each, so below this share numbers get a longer range.
 */
const RARE_SHARE = 0.05;
const RARE_NUMBER_RANGE = 4;

/** The features that vary, or else the first, since a model needs one. */
function withoutConstants(rows: TrainingRows): TrainingRows {
  const varying = [...rows.columns.keys()].filter((feature) => varies(rows.columns[feature]));
  return withFeatures(rows, varying.length > 0 ? varying : [0]);
}

/**
 * A sample, and the weights that place centres in it. If `balanced`, attacks and normal rows weigh
 * the same there and repeats count by their root. Otherwise rare attacks get no centre, and a flood
 * takes the components that others need.
 */
function fittedRows(all: TrainingRows, balanced: boolean, maxRows: number, random: Random) {
  const importance = balanced ? temperedWeights(all, { repeats: 0.5, labels: 0 }) : all.weights;
  const { rows: kept, factors } = drawRows(importance, maxRows, random);
  const inSample = (weights: Float64Array) =>
    factors.map((factor, at) => factor * weights[kept[at]]);
  const rows = withoutConstants({ ...subsetRows(all, kept), weights: inSample(all.weights) });
  return { rows, weights: inSample(importance) };
}

function roundedAxes(axes: PrincipalAxes): PrincipalAxes {
  const components = axes.components.map((loadings) => loadings.map(rounded));
  return { ...axes, mean: axes.mean.map(rounded), components };
}

/** The name of the attack class that weighs most in a tally. */
function commonestAttack(tally: Float64Array, classNames: readonly string[]): string {
  return classNames[tally.indexOf(Math.max(...tally.subarray(1)), 1)];
}

/**
 * Labels each cluster by the majority of the rows that belong to it most, and drops those that have
 * no rows. If one side wins them all, the other gets the cluster where it is strongest, so that rare
 * attacks never give a detector that cannot alarm. `rows` and `points` are the same rows.
 */
function labelClusters(
  rows: TrainingRows,
  points: Points,
  centers: Centers,
  rareClassLift: number,
): LabelledCluster[] {
  const [ofNormal, ofAttack] = stakeFactors([1, 1], {
    costs: [],
    sizes: labelTotals(rows),
    rareClassLift,
  });
  const majority = ofNormal / (ofNormal + ofAttack);
  const { classes, classNames, weights } = rows;
  const located = splitCenters(centers, points.dimensions).map((center) => ({
    center: center.map(rounded),
    tally: new Float64Array(classNames.length),
  }));
  nearestCenters(points, centers).forEach((cluster, row) => {
    located[cluster].tally[classes[row]] += weights[row];
  });
  const filled = located.filter(({ tally }) => sumOf(tally) > 0);
  // Where all rows coincide, two copies of their centre score every row 0.
  if (filled.length === 1) filled.push(filled[0]);
  const total = sumOf(filled.map(({ tally }) => sumOf(tally)));
  return filled
    .map((cluster) => ({ ...cluster, attackShare: 1 - cluster.tally[0] / sumOf(cluster.tally) }))
    .sort((a, b) => a.attackShare - b.attackShare)
    .map(({ center, tally, attackShare }, rank) => {
      const isAttack = rank > 0 && (attackShare > majority || rank === filled.length - 1);
      return {
        center,
        attackClass: isAttack ? commonestAttack(tally, classNames) : null,
        share: rounded(sumOf(tally) / total),
        attackShare: rounded(attackShare),
      };
    })
    .sort((a, b) => b.share - a.share);
}

/** {@link trainClusters} as a training, with one generation to a step. The last c-means is in `finish`. */
export function clustersTraining(
  dataset: Dataset,
  options: ClustersOptions = {},
): Training<PopulationState<Centers>, ClustersDetector> {
  const settings = parseClustersOptions(options);
  const { balanced, compressed } = settings;
  const { variance, components = variance ? undefined : DEFAULT_COMPONENTS } = settings;
  return defineTraining({
    method: "clusters",
    dataset,
    settings,
    extendable: ["generations"],
    search(fit, random) {
      checkClusterCount("trainClusters", settings.clusters ?? 0, fit.rowCount);
      const merged = trainingRows(fit);
      const all = settings.screened ? screenFeatures(merged) : merged;
      const { rows, weights } = fittedRows(all, balanced, settings.maxRows, random);
      const numberRange = balanced && attackShare(all) < RARE_SHARE ? RARE_NUMBER_RANGE : 1;
      const inputs = spaceInputs(rows, { scaling: "range", compressed }).map((input) =>
        "factor" in input ? { ...input, factor: numberRange * input.factor } : input,
      );
      const encoded = winsorized(rows, compressed).columns;
      const columns = inputs.map((input) => inputColumn(input, encoded));
      const pca = roundedAxes(principalAxes(columns, weights, { components, variance }));
      const points = pointsFromColumns(projectColumns(pca, columns), weights);
      const count = Math.min(settings.clusters ?? DEFAULT_CLUSTERS, rows.rowCount);
      return {
        ...evolveCenters(points, { ...settings, clusters: count }, random),
        finish({ best }) {
          const { centers } = runCMeans(points, best.genotype, settings);
          const clusters = labelClusters(rows, points, centers, balanced ? RARE_ATTACK_LIFT : 0);
          return clustersDetector({ features: rows.features, inputs, pca, clusters });
        },
        // Version 1 sampled and scaled rows in another way, so its centres are only starts here.
        migrate(state: PopulationState<Centers>) {
          const population = state.population.map((member) => {
            const old = splitCenters(member.genotype, member.genotype.length / count);
            const resized = old.map((center) => pca.components.map((_, axis) => center[axis] ?? 0));
            const genotype = joinCenters(resized);
            return { genotype, fitness: cMeansObjective(points, genotype, settings.fuzzifier) };
          });
          const [best] = fittest(population, 1, "minimize");
          return { ...state, population, best, bestFitness: best.fitness };
        },
      };
    },
  });
}

/**
 * Clusters traffic by GA-seeded fuzzy c-means on its principal components, and labels each cluster
 * by its rows. A record gets the label of the cluster that it belongs to most.
 *
 * @example
 * trainClusters(train, { seed: 1 });
 * trainClusters(train, { ...clustersPaper, seed: 1 });
 */
export function trainClusters(dataset: Dataset, options: ClustersOptions = {}): ClustersDetector {
  return runTraining(clustersTraining(dataset, options), options);
}

/**
 * The score of Ye and Han (2013), DR − OR − FR, from −2 to 1. Their DR is the detection rate, OR (the
 * omission rate) the false-negative rate, and FR the false-positive rate.
 */
export function netDetectionRate(confusion: Confusion): number {
  return detectionRate(confusion) - falseNegativeRate(confusion) - falsePositiveRate(confusion);
}
