import * as z from "zod/mini";
import { type FeatureOptions, featureOptionsShape } from "../../data/dataset/choose-features.js";
import type { Dataset } from "../../data/dataset/dataset.js";
import type { Table } from "../../data/table/table.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import { subsetRows, trainingRows } from "../../fitting/training-rows.js";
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
import { pointsFromColumns, splitCenters } from "../clusters/points.js";
import { drawSample } from "../clusters/sample.js";
import { fitSpace, varies } from "../clusters/space.js";
import { type NoveltyDetector, noveltyDetector } from "./detector.js";
import { normalTraffic } from "./normal-traffic.js";
import { priceNewValues, profileClusters, vocabularies } from "./profiles.js";

const DEFAULT_CLUSTERS = 32;
/** By default a cluster has this many distinct rows on average, so that its spread can be measured. */
const ROWS_PER_CLUSTER = 25;

interface NoveltySettings extends CMeansSettings {
  /** The most clusters. Default 32, or one for every 25 distinct rows if that is fewer. */
  readonly clusters?: number;
  /** With more distinct rows than this, a weighted sample of this many is fitted. Default 20,000. */
  readonly maxRows: number;
}

/**
 * Options of {@link trainNovelty}. Defaults: a `falsePositiveRate` of 0.01, fuzzifier 1.25,
 * 20 iterations, tolerance 0.01. `features` and `ignore` choose among the columns of a table.
 */
export interface NoveltyOptions extends TrainerOptions, FeatureOptions, Partial<NoveltySettings> {}

function noveltySearch(normal: Dataset, settings: NoveltySettings, random: Random) {
  checkClusterCount("trainNovelty", settings.clusters ?? 0, normal.rowCount);
  const all = trainingRows(normal);
  const vocabulary = vocabularies(all);
  const isMeasured = all.columns.map(varies);
  // Repeats count by their square root, or one heartbeat could take every centre.
  const sample = drawSample(all.weights.map(Math.sqrt), settings.maxRows, random);
  const rows = { ...subsetRows(all, sample.rows), weights: sample.weights };
  const space = fitSpace(rows, { scaling: "standard", compressed: true });
  const points = pointsFromColumns(space.columns, rows.weights);
  const axes = [...space.inputs.keys()].filter(
    (axis) => !("category" in space.inputs[axis]) && isMeasured[space.inputs[axis].feature],
  );
  const inputs = axes.map((axis) => space.inputs[axis]);
  const count =
    settings.clusters ?? Math.min(DEFAULT_CLUSTERS, Math.ceil(rows.rowCount / ROWS_PER_CLUSTER));
  return {
    ...cMeansSearch(points, (stream) => kMeansPlusPlus(points, count, stream), settings),
    // Version 1 kept no random stream, which c-means does not use after its start.
    migrate: (state: CMeansState) => ({ ...state, random: random.state() }),
    finish({ centers }: CMeansState) {
      const numericCenters = splitCenters(centers, points.dimensions).map((center) =>
        axes.map((axis) => center[axis]),
      );
      const clusterOf = nearestCenters(points, centers);
      const clusters = profileClusters(rows, inputs, numericCenters, clusterOf);
      const known = priceNewValues(vocabulary, { inputs, clusters }, rows);
      return noveltyDetector({ features: rows.features, inputs, clusters, known });
    },
  };
}

/** {@link trainNovelty} as a training, with one iteration of c-means to a step. */
export function noveltyTraining(
  data: Dataset | Table,
  options: NoveltyOptions = {},
): Training<CMeansState, NoveltyDetector> {
  const shape = {
    ...cMeansShape({ fuzzifier: 1.25, maxIterations: 20, tolerance: 0.01 }),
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
