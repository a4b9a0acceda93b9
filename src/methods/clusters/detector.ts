import type { PrincipalAxes } from "../../data/encoding/pca.js";
import { defineDetector } from "../../detector/define.js";
import type { Detector } from "../../detector/detector.js";
import { numberText } from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { clustersGraph } from "./graph.js";
import { type ClustersModel, clustersModelSchema, type LabelledCluster } from "./model.js";
import { attackClassesOf, clusterLocator, marginOf } from "./scoring.js";
import { clusterName, clusterTraits, describeClusters } from "./text.js";

/** A detector that gives a row the label of the cluster that it belongs to most. */
export interface ClustersDetector extends Detector {
  /** The largest first. */
  readonly clusters: readonly LabelledCluster[];
  /** The analysis of the scaled features, with the variance that each component explains. */
  readonly pca: PrincipalAxes;
}

/**
 * The detector of a model. A row's highest membership is in the cluster with the nearest centre,
 * whatever the fuzzifier, so scoring needs distances alone.
 */
export function clustersDetector(model: ClustersModel): ClustersDetector {
  const { features, clusters, pca } = model;
  const locate = clusterLocator(model);
  const names = attackClassesOf(model);
  const classOf = clusters.map(({ attackClass }) => names.indexOf(attackClass as string));
  const detector = defineDetector({
    kind: "clusters",
    model,
    features,
    score(row) {
      const { normal, attack } = locate(row);
      return marginOf(normal, attack);
    },
    category: { names, index: (row) => classOf[locate(row).attack.cluster] },
    reasons: (row) =>
      Object.values(locate(row))
        .sort((a, b) => a.distance - b.distance)
        .map(({ cluster, distance }) => ({
          text: `${numberText(Math.sqrt(distance), 3)} from ${clusterName(model, cluster)}: ${clusterTraits(model, cluster)}`,
        })),
    describe: () => describeClusters(model),
    graph: () => clustersGraph(model),
  });
  return { ...detector, clusters, pca };
}

/** Loads what a cluster detector saved. */
export const clustersKind: ModelKind<ClustersDetector> = {
  kind: "clusters",
  load: (model) => clustersDetector(parseModel("clusters", clustersModelSchema(), model)),
};
