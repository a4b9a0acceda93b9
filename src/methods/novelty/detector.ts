import { defineDetector } from "../../detector/define.js";
import type { Detector } from "../../detector/detector.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { noveltyGraph } from "./graph.js";
import { type NormalCluster, type NoveltyModel, noveltyModelSchema } from "./model.js";
import { normalLocator, unknownCost } from "./scoring.js";
import { describeNovelty, noveltyReasons } from "./text.js";

/** A detector that alarms on rows far from every cluster of normal traffic. */
export interface NoveltyDetector extends Detector {
  /** The largest first. */
  readonly clusters: readonly NormalCluster[];
}

/**
 * The detector of a model. Its own score is a distance and never negative, so it needs a threshold,
 * which `trainNovelty` sets from the false-positive budget.
 */
export function noveltyDetector(model: NoveltyModel): NoveltyDetector {
  const { features, clusters, known } = model;
  const locate = normalLocator(model);
  const detector = defineDetector({
    kind: "novelty",
    model,
    features,
    score(row) {
      let score = locate(row).distance;
      for (const values of known) score += unknownCost(values, row[values.feature]);
      return score;
    },
    reasons: (row) => noveltyReasons(model, locate(row).index, row),
    describe: () => describeNovelty(model),
    graph: () => noveltyGraph(model),
  });
  return { ...detector, clusters };
}

/** Loads what a novelty detector saved. */
export const noveltyKind: ModelKind<NoveltyDetector> = {
  kind: "novelty",
  load: (model) => noveltyDetector(parseModel("novelty", noveltyModelSchema(), model)),
};
