// Ye and Han (2013): PCA, c-means on subsets, a GA over their centres, a last c-means, and labels.

import type { Dataset } from "../../data/dataset/dataset.js";
import { type PrincipalAxes, projectColumns } from "../../data/encoding/pca.js";
import { principalAxes } from "../../data/encoding/pca-fit.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import type { PopulationState } from "../../evolution/types.js";
import { screenFeatures } from "../../fitting/screen.js";
import { labelTotals } from "../../fitting/totals.js";
import {
  subsetRows,
  type TrainingRows,
  trainingRows,
  withFeatures,
} from "../../fitting/training-rows.js";
import { checkClusterCount, runCMeans } from "./c-means.js";
import { type ClustersDetector, clustersDetector } from "./detector.js";
import { centerSearch } from "./genetic.js";
import type { Centers } from "./genotype.js";
import { labelClusters } from "./labelling.js";
import { type ClustersOptions, parseClustersOptions } from "./options.js";
import { pointsFromColumns } from "./points.js";
import { drawSample } from "./sample.js";
import { fitSpace, rounded, varies } from "./space.js";

const DEFAULT_CLUSTERS = 48;
const DEFAULT_COMPONENTS = 12;

/** The features that vary, or else the first, since a model needs one. */
function withoutConstants(rows: TrainingRows): TrainingRows {
  const varying = [...rows.columns.keys()].filter((feature) => varies(rows.columns[feature]));
  return withFeatures(rows, varying.length > 0 ? varying : [0]);
}

/**
 * Weights under which attacks and normal rows weigh the same, and repeats count by their square
 * root. Otherwise rare attacks get no centre, and a flood takes the components that others need.
 */
function balancedWeights(rows: TrainingRows): Float64Array {
  const roots = rows.weights.map(Math.sqrt);
  const totals = labelTotals(rows, roots);
  return roots.map((root, row) => root / totals[rows.labels[row]]);
}

/** A sample with two sets of weights: its own for labels, and `pulls` for placing centres. */
function sampleRows(all: TrainingRows, balanced: boolean, maxRows: number, random: Random) {
  const wanted = balanced ? balancedWeights(all) : all.weights;
  const { rows: kept, weights } = drawSample(all.weights, maxRows, random, wanted);
  const pulls = weights.map((weight, at) => (weight * wanted[kept[at]]) / all.weights[kept[at]]);
  return { rows: withoutConstants({ ...subsetRows(all, kept), weights }), pulls };
}

function roundedAxes(axes: PrincipalAxes): PrincipalAxes {
  const components = axes.components.map((loadings) => loadings.map(rounded));
  return { ...axes, mean: axes.mean.map(rounded), components };
}

/** {@link trainClusters} as a training, with one generation to a step. The last c-means is in `finish`. */
export function clustersTraining(
  dataset: Dataset,
  options: ClustersOptions = {},
): Training<PopulationState<Centers>, ClustersDetector> {
  const settings = parseClustersOptions(options);
  const { compressed, variance, components = variance ? undefined : DEFAULT_COMPONENTS } = settings;
  return defineTraining({
    method: "clusters",
    dataset,
    settings,
    extendable: ["generations"],
    search(fit, random) {
      checkClusterCount("trainClusters", settings.clusters ?? 0, fit.rowCount);
      const merged = trainingRows(fit);
      const all = settings.screened ? screenFeatures(merged) : merged;
      const { rows, pulls } = sampleRows(all, settings.balanced, settings.maxRows, random);
      const { inputs, columns } = fitSpace(rows, { scaling: "range", compressed });
      const pca = roundedAxes(principalAxes(columns, pulls, { components, variance }));
      const points = pointsFromColumns(projectColumns(pca, columns), pulls);
      const count = Math.min(settings.clusters ?? DEFAULT_CLUSTERS, rows.rowCount);
      return {
        ...centerSearch(points, { ...settings, clusters: count }, random),
        finish({ best }) {
          const clusters = labelClusters(rows, points, runCMeans(points, best.genotype, settings));
          return clustersDetector({ features: rows.features, inputs, pca, clusters });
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
