// Training of a novelty detector: which rows count as normal, and c-means on their dependent features.

import * as z from "zod/mini";
import {
  chooseFeatures,
  type FeatureOptions,
  featureOptionsShape,
} from "../../data/dataset/choose-features.js";
import { createDataset } from "../../data/dataset/create-dataset.js";
import {
  checkDataset,
  type Dataset,
  rowsLabelled,
  subsetDataset,
  withFeaturesOnly,
} from "../../data/dataset/dataset.js";
import { obviousLabelColumn } from "../../data/dataset/find-label.js";
import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import { inputColumn } from "../../data/encoding/inputs.js";
import { recognizeLayout } from "../../data/layouts/layouts.js";
import type { Table } from "../../data/table/table.js";
import { budgetThreshold } from "../../detector/budget.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import { sampleRows } from "../../fitting/sampling.js";
import { trainingRows } from "../../fitting/training-rows.js";
import { temperedWeights } from "../../fitting/weights.js";
import { InputError, showValue } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, maxRowsSchema, shareSchema } from "../../internal/schemas.js";
import {
  type CMeansSettings,
  type CMeansState,
  checkClusterCount,
  cMeansSearch,
  cMeansShape,
  kMeansPlusPlus,
} from "../clusters/c-means.js";
import { nearestCenters } from "../clusters/iteration.js";
import { joinCenters, pointsFromColumns, splitCenters } from "../clusters/points.js";
import { spaceInputs, varies, winsorized } from "../clusters/space.js";
import { type NoveltyDetector, noveltyDetector } from "./detector.js";
import {
  independentFeatures,
  knownValues,
  type Measured,
  profileClusters,
  profileIndependent,
} from "./profiles.js";

const DEFAULT_CLUSTERS = 64;
/** By default a cluster has this many distinct rows on average, so that its spread can be measured. */
const ROWS_PER_CLUSTER = 12;
/** How many times the next score the highest must be to count as a corrupt row's. */
const OUTLYING_SCORE = 10;

interface NoveltySettings extends CMeansSettings {
  /** The most clusters. Default 64, or one for every 12 distinct rows if that is fewer. */
  readonly clusters?: number;
  /** With more distinct rows than this, a weighted sample of this many is fitted. Default 20,000. */
  readonly maxRows: number;
}

/**
 * Options of {@link trainNovelty}. Defaults: a `falsePositiveRate` of 0.01, fuzzifier 1.25,
 * 6 iterations, tolerance 0.01. `features` and `ignore` choose among the columns of a table.
 */
export interface NoveltyOptions extends TrainerOptions, FeatureOptions, Partial<NoveltySettings> {}

function datasetOf(table: Table, options: FeatureOptions): Dataset {
  const choice = chooseFeatures(table, options);
  const label = obviousLabelColumn(table, recognizeLayout(table.columnNames));
  const { rowCount } = table;
  if (label === undefined) {
    const [labels, classes] = [new Uint8Array(rowCount), new Int32Array(rowCount)];
    const classNames = [NORMAL_CLASS];
    return { table, rowCount, ...choice, labels, classes, classNames, unlabelledRows: 0 };
  }
  try {
    return createDataset(table, { features: choice.features });
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(
      `Column ${showValue(label)} looks like a label, but does not say which rows are normal. If all are, leave it out with selectColumns. Otherwise pass a dataset from createDataset, which says: ${cause.message}`,
      { cause },
    );
  }
}

/**
 * The normal rows of a dataset or a table. A table's rows all count as normal, unless it has an
 * obvious label column: attacks that are marked as such must not be learnt.
 */
function normalTraffic(data: Dataset | Table, { features, ignore }: FeatureOptions): Dataset {
  const isTable = Array.isArray((data as Table | undefined)?.columns);
  const dataset = isTable ? datasetOf(data as Table, { features, ignore }) : (data as Dataset);
  checkDataset(dataset);
  if (!isTable && (features ?? ignore)) {
    throw new InputError(
      '"features" and "ignore" are for a table. A dataset\'s features are chosen by createDataset',
    );
  }
  const normal = rowsLabelled(dataset, 0);
  // With no normal rows, the training's own check gives the error.
  if (normal.length === 0 || normal.length === dataset.rowCount) return dataset;
  return subsetDataset(withFeaturesOnly(dataset), normal);
}

function noveltySearch(normal: Dataset, settings: NoveltySettings, random: Random) {
  checkClusterCount("trainNovelty", settings.clusters ?? 0, normal.rowCount);
  const all = trainingRows(normal);
  // Repeats count by their square root, or one heartbeat could take every centre.
  const tempered = { ...all, weights: temperedWeights(all, { repeats: 0.5 }) };
  const sample = sampleRows(tempered, settings.maxRows, random);
  const inputs = spaceInputs(sample, { scaling: "standard", compressed: true });
  const rows = winsorized(sample, true);
  const { features, weights } = rows;
  const columns = inputs.map((input) => inputColumn(input, rows.columns));

  const apart = independentFeatures(inputs, columns, weights);
  const varying = [...features.keys()].filter((feature) => varies(all.columns[feature]));
  const measured = (chosen: number[]): Measured => ({
    inputs: inputs.filter((input) => !("category" in input) && chosen.includes(input.feature)),
    categorical: chosen.filter((feature) => features[feature].kind !== "numeric"),
  });
  const clustered = measured(varying.filter((feature) => !apart.has(feature)));
  const independent = apart.size > 0 && {
    independent: profileIndependent(rows, measured([...apart])),
  };

  const axes = [...inputs.keys()].filter((axis) => !apart.has(inputs[axis].feature));
  // With no feature to cluster by, all rows are one point.
  const space = axes.length > 0 ? axes.map((axis) => columns[axis]) : [weights.map(() => 0)];
  const points = pointsFromColumns(space, weights);
  const count =
    settings.clusters ?? Math.min(DEFAULT_CLUSTERS, Math.ceil(rows.rowCount / ROWS_PER_CLUSTER));
  const { fuzzifier, maxIterations, tolerance } = settings;
  const cMeans = { fuzzifier, maxIterations, tolerance };
  return {
    ...cMeansSearch(points, (stream) => kMeansPlusPlus(points, count, stream), cMeans),
    finish({ centers }: CMeansState) {
      const clusters = profileClusters(rows, clustered, nearestCenters(points, centers));
      const model = { features, inputs: clustered.inputs, clusters, ...independent };
      return noveltyDetector({ ...model, known: knownValues(all, rows, model) });
    },
    // Version 1 clustered every input, and kept no random stream.
    migrate(state: CMeansState): CMeansState {
      const centers = splitCenters(state.centers, inputs.length).map((center) =>
        space.map((_, place) => center[axes[place]] ?? 0),
      );
      return {
        ...cMeansSearch(points, () => joinCenters(centers), cMeans).start(),
        generation: state.generation,
      };
    },
  };
}

/**
 * On a small log the budget's threshold is the highest held-out score, so one corrupt row would blind
 * the detector. A lone score that far above all others is left to alarm.
 */
function noveltyThreshold(scores: Float64Array, falsePositiveRate: number): number {
  const threshold = budgetThreshold(scores, falsePositiveRate);
  const second = scores.slice().sort().at(-2) ?? threshold;
  return threshold > OUTLYING_SCORE * Math.max(second, 1) ? second : threshold;
}

/** {@link trainNovelty} as a training, with one iteration of c-means to a step. */
export function noveltyTraining(
  data: Dataset | Table,
  options: NoveltyOptions = {},
): Training<CMeansState, NoveltyDetector> {
  const shape = {
    ...cMeansShape({ fuzzifier: 1.25, maxIterations: 6, tolerance: 0.01 }),
    ...featureOptionsShape(),
    falsePositiveRate: z._default(shareSchema(), 0.01),
    clusters: z.optional(integerSchema(1, limits.clusters)),
    maxRows: maxRowsSchema(20_000),
  };
  const settings = parseTrainerOptions("trainNovelty", shape, options);
  return defineTraining({
    method: "novelty",
    dataset: normalTraffic(data, settings),
    settings,
    extendable: ["maxIterations"],
    unsupervised: true,
    threshold: noveltyThreshold,
    search: (fit, random) => noveltySearch(fit, settings, random),
  });
}

/**
 * Learns fuzzy clusters of normal traffic, and alarms on rows that are far from all of them. It needs
 * no attacks, and so can catch kinds that nobody has labelled. The threshold lets 1% of held-out
 * normal rows alarm, unless `falsePositiveRate` says otherwise.
 *
 * @example
 * trainNovelty(quietWeek); // a table of normal traffic
 * anyOf(trainScorecard(train), trainNovelty(train)); // known attacks and unknown ones
 */
export function trainNovelty(data: Dataset | Table, options: NoveltyOptions = {}): NoveltyDetector {
  return runTraining(noveltyTraining(data, options), options);
}
